//! Caches the objects that each shape of clump consists of. Ash has millions of clumps, but few shapes.

use std::sync::Arc;

use fearless_simd::Level;
use rustc_hash::FxHashMap;

use super::object::{Motion, Object};
use super::plane_rule::PlaneRule;
use super::scratch_grid::{Clump, ClumpCells, ScratchGrid};
use super::separate;
use crate::geometry::{Point, Rect};
use crate::memory::Bytes;
use crate::pattern::Cells;

/// The number of generations for which the quick pass follows a clump, to see what it touches.
pub const QUICK_PASS: u64 = 6;
/// The longest period, and the widest clump, that the quick pass recognises. Ruling out an active clump
/// takes this many steps, and a board may have millions of them.
pub const QUICK_PERIOD: u64 = 16;
pub const QUICK_SIDE: i64 = 48;
/// The number of shapes at which the cache is emptied.
pub const SHAPES: usize = 1 << 15;
/// The approximate memory that one census thread uses when its cache of shapes is full.
pub const MEMORY_PER_THREAD: Bytes = Bytes(24 << 20);

/// The independent objects that make up a clump.
pub type Parts = Vec<Arc<Specimen>>;

/// An object that cannot be split into independent parts.
#[derive(Debug)]
pub struct Specimen {
    pub apgcode: Arc<str>,
    pub object: Object,
    /// `bounds` and `population` describe the first phase. `reach` is the box around all phases.
    pub bounds: Rect,
    pub population: u64,
    pub reach: Rect,
    /// An index that all specimens with this apgcode share, within one catalogue.
    pub(super) species: usize,
}

/// Numbers the apgcodes in the order in which they are met.
#[derive(Default)]
pub struct Species(FxHashMap<Arc<str>, usize>);

impl Species {
    pub fn specimen_of(&mut self, object: Object) -> Arc<Specimen> {
        let (apgcode, count) = (Arc::<str>::from(object.apgcode()), self.0.len());
        Arc::new(Specimen {
            species: *self.0.entry(apgcode.clone()).or_insert(count),
            apgcode,
            bounds: object.phases[0].bounds().unwrap_or_default(),
            population: object.phases[0].population() as u64,
            reach: object.reach(),
            object,
        })
    }
}

/// The motion and the parts of a clump that repeats. Positions are relative to the corner of its box.
pub struct Verdict {
    pub motion: Motion,
    pub parts: Parts,
}

/// A cache from the shape of a clump to the objects that it consists of.
pub struct Catalogue {
    scratch: ScratchGrid,
    shape: ClumpCells,
    /// Each shape's index in `verdicts`, or `None` if it was not seen to repeat.
    known: FxHashMap<ClumpCells, Option<usize>>,
    verdicts: Vec<Arc<Verdict>>,
    species: Species,
}

impl Catalogue {
    pub fn new(rule: PlaneRule, level: Level) -> Self {
        let (shape, known, verdicts, species) = Default::default();
        Self { scratch: ScratchGrid::new(rule, level), shape, known, verdicts, species }
    }

    /// Returns the objects that `clump` consists of, if the quick pass can identify them.
    #[inline]
    pub fn quick_verdict(&mut self, clump: &Clump) -> Option<&Arc<Verdict>> {
        if clump.is_wider_than(QUICK_SIDE) {
            return None;
        }
        clump.shape(&mut self.shape);
        let place = match self.known.get(&self.shape) {
            Some(&place) => place,
            None => self.learn(),
        };
        place.map(|place| &self.verdicts[place])
    }

    #[cold]
    fn learn(&mut self) -> Option<usize> {
        if self.known.len() >= SHAPES {
            self.known.clear();
            self.verdicts.clear();
        }
        let place = self.study(&self.shape.words().collect(), QUICK_PERIOD).map(|verdict| {
            self.verdicts.push(verdict.into());
            self.verdicts.len() - 1
        });
        self.known.insert(self.shape.clone(), place);
        place
    }

    /// Splits `cells` into objects, if they repeat within `limit` generations. The parts keep the
    /// coordinates of `cells`.
    pub fn study(&mut self, cells: &Cells, limit: u64) -> Option<Verdict> {
        let whole = Object::of(cells, limit, &mut self.scratch)?;
        let parts = separate::parts(&whole, self.scratch.rule()).into_iter().map(|cells| {
            let object = Object::of(&cells, whole.motion.period, &mut self.scratch)?;
            Some(self.species.specimen_of(object))
        });
        Some(Verdict { motion: whole.motion, parts: parts.collect::<Option<_>>()? })
    }
}

/// An object found on a board. Adding `offset` to the specimen's cells gives their position there.
#[derive(Clone, Debug)]
pub struct Sighting {
    pub specimen: Arc<Specimen>,
    pub offset: Point,
}

/// The object or the active cells at a point that the user chose.
#[derive(Clone, Debug)]
pub enum Finding {
    Object(Sighting),
    /// Cells that do not repeat.
    Active(Cells),
}

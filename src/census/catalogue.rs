//! Remembers what each shape turned out to be. Ash has millions of clumps, but few shapes.

use std::sync::Arc;

use fearless_simd::Level;
use rustc_hash::FxHashMap;

use super::object::{Motion, Object};
use super::scratch_grid::{Clump, ClumpCells, ScratchGrid};
use super::separate;
use crate::geometry::{Point, Rect};
use crate::memory::Bytes;
use crate::pattern::Cells;
use crate::rule::Rule;

/// The generations that a clump is followed for, to see what it touches.
pub const QUICK_PASS: u64 = 6;
/// The longest period, and the widest clump, that the quick pass recognises. A fire costs a period's
/// steps to rule out, and there may be millions.
pub const QUICK_PERIOD: u64 = 16;
pub const QUICK_SIDE: i64 = 48;
/// The shapes that are remembered before all are forgotten.
const SHAPES: usize = 1 << 15;
/// A thread that names things takes about this much once it remembers that many.
pub const MEMORY_PER_THREAD: Bytes = Bytes(24 << 20);

/// An object that does not split.
#[derive(Debug)]
pub struct Specimen {
    pub apgcode: Arc<str>,
    pub object: Object,
    /// The tight box and the population of its first phase, and the box around all.
    pub bounds: Rect,
    pub population: u64,
    pub reach: Rect,
    /// The same for one apgcode, within one catalogue.
    pub(super) species: usize,
}

/// What a clump that repeats is made of, measured from the corner of its box.
pub struct Verdict {
    pub motion: Motion,
    pub parts: Vec<Arc<Specimen>>,
}

pub struct Catalogue {
    scratch: ScratchGrid,
    shape: ClumpCells,
    /// Each shape's place in `verdicts`, if it repeats.
    known: FxHashMap<ClumpCells, Option<usize>>,
    verdicts: Vec<Arc<Verdict>>,
    species: FxHashMap<Arc<str>, usize>,
}

impl Catalogue {
    pub fn new(rule: Rule, level: Level) -> Self {
        let (shape, known, verdicts, species) = Default::default();
        Self { scratch: ScratchGrid::new(rule, level), shape, known, verdicts, species }
    }

    /// What `clump` is, if the quick pass can tell.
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

    /// What `cells` are, measured from where they are, if they repeat within `limit` generations.
    pub fn study(&mut self, cells: &Cells, limit: u64) -> Option<Verdict> {
        let whole = Object::of(cells, limit, &mut self.scratch)?;
        let parts = separate::parts(&whole, self.scratch.rule()).into_iter().map(|cells| {
            let object = Object::of(&cells, whole.motion.period, &mut self.scratch)?;
            let (apgcode, count) = (Arc::<str>::from(object.apgcode()), self.species.len());
            Some(Arc::new(Specimen {
                species: *self.species.entry(apgcode.clone()).or_insert(count),
                apgcode,
                bounds: cells.bounds()?,
                population: cells.population() as u64,
                reach: object.reach(),
                object,
            }))
        });
        Some(Verdict { motion: whole.motion, parts: parts.collect::<Option<_>>()? })
    }
}

/// An object, and what to add to its cells to get their place on the board.
#[derive(Clone, Debug)]
pub struct Sighting {
    pub specimen: Arc<Specimen>,
    pub offset: Point,
}

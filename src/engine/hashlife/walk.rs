//! Reading the tree: its cells in order, its measures, and its blocks for a view.

use super::leaf::Leaf;
use super::memo::Memo;
use super::root::Root;
use super::store::{EMPTY, Id, Store};
use crate::engine::{Result, Survey, WordSink};
use crate::geometry::{Point, Rect};
use crate::memory::{Budget, Bytes};
use crate::pattern::{Digest, Word};
use crate::topology::Topology;
use crate::view::View;

/// A square of the tree at a place on the plane.
#[derive(Clone, Copy)]
struct Square {
    id: Id,
    level: u8,
    corner: Point,
}

impl Square {
    fn of(root: Root) -> Self {
        Self { id: root.id, level: root.level, corner: root.corner() }
    }

    fn cells(self) -> Rect {
        Rect::new(self.corner.x, self.corner.y, 1 << self.level, 1 << self.level)
    }

    fn quarters(self, store: &Store) -> [Self; 4] {
        let (ids, level) = (store.quarters(self.id), self.level - 1);
        std::array::from_fn(|at| {
            let offset = Point::new((at as i64 % 2) << level, (at as i64 / 2) << level);
            Self { id: ids[at], level, corner: self.corner + offset }
        })
    }

    fn shows_in(self, region: Rect) -> bool {
        self.id != EMPTY && self.cells().intersection(region).is_some()
    }

    /// A row of a leaf.
    fn row(self, store: &Store, y: i64) -> Word {
        Word { x: 0, y, bits: store.leaf(self.id).row(y as usize).into() }.moved(self.corner)
    }
}

pub fn read(
    store: &Store,
    root: Root,
    region: Rect,
    budget: &Budget,
    sink: &mut WordSink,
) -> Result<()> {
    let mut reservation = budget.empty_reservation();
    let root = Square::of(root);
    // This stack holds bands of squares side by side, with the topmost band last.
    let mut bands = vec![Vec::from_iter(root.shows_in(region).then_some(root))];
    let mut words = Vec::new();
    while let Some(band) = bands.pop() {
        // A small tree can stand for a band of any length. The band's halves take up to four times its
        // memory.
        let squares = 5 * band.len() + bands.iter().map(Vec::len).sum::<usize>();
        let bytes = (squares * size_of::<Square>()) as u64;
        reservation.resize(Bytes(bytes.saturating_sub(budget.cache_size().0)))?;
        match band.first().map(|square| square.level) {
            None => {}
            Some(Leaf::LEVEL) => {
                for y in (0..16).filter(|y| region.rows().contains(&(band[0].corner.y + y))) {
                    let row = band.iter().map(|leaf| leaf.row(store, y).clipped(region.columns()));
                    words.extend(row.filter(|word| word.bits != 0));
                    sink(&words)?;
                    words.clear();
                }
            }
            Some(_) => bands.extend([2, 0].map(|first| {
                let halves = band
                    .iter()
                    .flat_map(|square| square.quarters(store).into_iter().skip(first).take(2));
                halves.filter(|square| square.shows_in(region)).collect()
            })),
        }
    }
    Ok(())
}

/// The populations of squares that have been asked about.
pub struct Populations(pub Memo<u128>);

impl Populations {
    pub fn of(&mut self, store: &Store, id: Id, level: u8) -> u128 {
        if level == Leaf::LEVEL || id == EMPTY {
            return store.leaf(id).0.iter().map(|word| u128::from(word.count_ones())).sum();
        }
        if let Some(known) = self.0.get(id) {
            return known;
        }
        let population =
            store.quarters(id).into_iter().map(|id| self.of(store, id, level - 1)).sum();
        self.0.insert(id, level, population);
        population
    }

    /// Returns the share of live cells in each block of `view`. `root` must be of a higher level than
    /// the blocks, so that its quarters line up with them.
    pub fn densities(&mut self, store: &Store, root: Root, view: &View) -> Vec<f32> {
        let region = view.cells(view.blocks).moved(Topology::PLANE.anchor());
        let mut densities = vec![0.0; view.blocks.area() as usize];
        let mut add =
            |cell: Point, alive: f64| view.add(&mut densities, cell - region.corner(), alive);
        let mut squares = vec![Square::of(root)];
        while let Some(square) = squares.pop() {
            if !square.shows_in(region) {
                continue;
            }
            if u32::from(square.level) == view.level {
                add(square.corner, self.of(store, square.id, square.level) as f64);
            } else if square.level == Leaf::LEVEL {
                let rows = (0..16)
                    .map(|y| square.row(store, y))
                    .filter(|row| region.rows().contains(&row.y));
                rows.flat_map(|row| row.clipped(region.columns()).points())
                    .for_each(|cell| add(cell, 1.0));
            } else {
                squares.extend(square.quarters(store));
            }
        }
        densities
    }
}

pub fn survey(store: &Store, root: Root, budget: &Budget) -> Survey {
    let moves = |side: i64| {
        [(0, 0), (side, 0), (0, side), (side, side)].map(|(x, y)| Digest::of_cell(Point::new(x, y)))
    };
    let mut surveyor = Surveyor {
        store,
        known: Memo::within(budget.cache_size()),
        quarter_moves: (0..root.level).map(|level| moves(1 << level)).collect(),
    };
    let corner = root.corner();
    surveyor.of(root.id, root.level).moved(corner, Digest::of_cell(corner))
}

struct Surveyor<'a> {
    store: &'a Store,
    known: Memo<Survey>,
    /// For each level, the digests of the corners of four such squares.
    quarter_moves: Vec<[Digest; 4]>,
}

impl Surveyor<'_> {
    /// Surveys a square, measuring from its own corner.
    fn of(&mut self, id: Id, level: u8) -> Survey {
        if let Some(known) = self.known.get(id) {
            return known;
        }
        let square = Square { id, level, corner: Point::default() };
        let mut whole = Survey::default();
        if level == Leaf::LEVEL {
            let rows = (0..16).map(|y| square.row(self.store, y));
            whole = Survey {
                population: rows.clone().map(|row| u128::from(row.bits.count_ones())).sum(),
                bounds: rows
                    .clone()
                    .filter(|row| row.bits != 0)
                    .map(Word::bounds)
                    .reduce(Rect::union),
                digest: Digest::of_column(rows.map(|row| row.bits)),
            };
        } else {
            for (at, part) in square
                .quarters(self.store)
                .into_iter()
                .enumerate()
                .filter(|(_, part)| part.id != EMPTY)
            {
                let factor = self.quarter_moves[usize::from(part.level)][at];
                whole = whole.join(self.of(part.id, part.level).moved(part.corner, factor));
            }
        }
        self.known.insert(id, level, whole);
        whole
    }
}

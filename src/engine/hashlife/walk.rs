//! Reading the tree: its cells in order, its measures, and its blocks for a view.

use std::ops::Add;

use rustc_hash::FxHashMap;

use super::leaf::Leaf;
use super::memo::Memo;
use super::root::Root;
use super::store::{EMPTY, Id, Store};
use crate::engine::{Result, Survey, Tint};
use crate::geometry::{Point, Rect};
use crate::memory::{Budget, Bytes};
use crate::pattern::{Digest, StateWord, Word};
use crate::rule::LiveStates;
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

    fn quarters(self, store: &Store<impl Leaf>) -> [Self; 4] {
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
    #[inline]
    fn row(self, store: &Store<impl Leaf>, y: usize) -> StateWord {
        store.leaf(self.id).row(y).moved(self.corner)
    }
}

/// Streams the rows of the leaves in `region`, as whatever `keep` makes of them.
pub fn read<L: Leaf, T>(
    (store, root): (&Store<L>, Root),
    region: Rect,
    budget: &Budget,
    keep: impl Fn(StateWord) -> Option<T>,
    sink: &mut dyn FnMut(&[T]) -> Result<()>,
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
            Some(level) if level == L::LEVEL => {
                for y in
                    (0..L::SIDE).filter(|&y| region.rows().contains(&(band[0].corner.y + y as i64)))
                {
                    words.extend(band.iter().filter_map(|leaf| keep(leaf.row(store, y))));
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

/// Adds up what `of_leaf` says of each leaf of a square, and remembers the sums of larger squares.
pub fn sum<L: Leaf, T: Copy + Default + Add<Output = T>>(
    known: &mut Memo<T>,
    store: &Store<L>,
    (id, level): (Id, u8),
    of_leaf: &impl Fn(&L) -> T,
) -> T {
    if level == L::LEVEL || id == EMPTY {
        return of_leaf(store.leaf(id));
    }
    if let Some(known) = known.get(id) {
        return known;
    }
    let parts =
        store.quarters(id).into_iter().map(|id| sum(known, store, (id, level - 1), of_leaf));
    let total = parts.fold(T::default(), T::add);
    known.insert(id, level, total);
    total
}

/// Returns the tint of each block of `view`, given that of a cell of each state. `root` must be of a higher level
/// than the blocks, so that its quarters line up with them.
pub fn tints<L: Leaf>(
    known: &mut Memo<Tint>,
    (store, root): (&Store<L>, Root),
    view: &View,
    palette: &[Tint; 256],
) -> Vec<Tint> {
    let region = view.cells(view.blocks).moved(Topology::PLANE.anchor());
    let (mut tints, share) =
        (vec![Tint::default(); view.blocks.area() as usize], (-2.0 * view.level as f32).exp2());
    let mut add = |cell: Point, tint: Tint| {
        let Point { x, y } = cell - region.corner();
        let block =
            &mut tints[((y >> view.level) * view.blocks.width + (x >> view.level)) as usize];
        *block = *block + tint * share;
    };
    let of_leaf = |leaf: &L| match L::HAS_STATES {
        true => (0..L::SIDE)
            .flat_map(|y| leaf.row(y).by_state())
            .fold(Tint::default(), |all, (state, word)| {
                all + palette[usize::from(state)] * word.bits.count_ones() as f32
            }),
        false => palette[1] * leaf.population(LiveStates::AllButEmpty) as f32,
    };
    let mut squares = vec![Square::of(root)];
    while let Some(square) = squares.pop() {
        if !square.shows_in(region) {
            continue;
        }
        if u32::from(square.level) == view.level {
            add(square.corner, sum(known, store, (square.id, square.level), &of_leaf));
        } else if square.level == L::LEVEL {
            let rows = (0..L::SIDE)
                .map(|y| square.row(store, y))
                .filter(|row| region.rows().contains(&row.y));
            for (state, word) in rows.flat_map(|row| row.clipped(region.columns()).by_state()) {
                word.points().for_each(|cell| add(cell, palette[usize::from(state)]));
            }
        } else {
            squares.extend(square.quarters(store));
        }
    }
    tints
}

/// Counts the cells in each state but 0, by working out how often each distinct square occurs, level by level.
pub fn state_counts<L: Leaf>(store: &Store<L>, root: Root) -> [u128; 256] {
    let mut squares = FxHashMap::from_iter([(root.id, 1u128)]);
    for _ in L::LEVEL..root.level {
        for (id, copies) in std::mem::take(&mut squares) {
            let quarters = store.quarters(id).into_iter().filter(|&id| id != EMPTY);
            quarters.for_each(|id| *squares.entry(id).or_default() += copies);
        }
    }
    let mut counts = [0; 256];
    for (id, copies) in squares {
        for (state, word) in (0..L::SIDE).flat_map(|y| store.leaf(id).row(y).by_state()) {
            counts[usize::from(state)] += copies * u128::from(word.bits.count_ones());
        }
    }
    counts
}

/// Surveys the cells in the `live` states.
pub fn survey(store: &Store<impl Leaf>, root: Root, live: LiveStates, budget: &Budget) -> Survey {
    let moves = |side: i64| {
        [(0, 0), (side, 0), (0, side), (side, side)].map(|(x, y)| Digest::of_cell(Point::new(x, y)))
    };
    let mut surveyor = Surveyor {
        store,
        live,
        known: Memo::within(budget.cache_size()),
        quarter_moves: (0..root.level).map(|level| moves(1 << level)).collect(),
    };
    let corner = root.corner();
    surveyor.of(root.id, root.level).moved(corner, Digest::of_cell(corner))
}

struct Surveyor<'a, L> {
    store: &'a Store<L>,
    live: LiveStates,
    known: Memo<Survey>,
    /// For each level, the digests of the corners of four such squares.
    quarter_moves: Vec<[Digest; 4]>,
}

impl<L: Leaf> Surveyor<'_, L> {
    /// Surveys a square, measuring from its own corner.
    fn of(&mut self, id: Id, level: u8) -> Survey {
        if let Some(known) = self.known.get(id) {
            return known;
        }
        let square = Square { id, level, corner: Point::default() };
        let mut whole = Survey::default();
        if level == L::LEVEL {
            let stacks = (0..L::SIDE).map(|y| square.row(self.store, y));
            let rows = stacks.clone().map(|stack| stack.live(self.live));
            // A leaf is so narrow that a row's states add up within a word.
            let weighed = stacks.map(|stack| match self.live {
                LiveStates::AllButEmpty => {
                    stack.digits.iter().rfold(0, |higher, digit| 2 * higher + digit)
                }
                live => stack.live(live).bits,
            });
            whole = Survey {
                population: rows.clone().map(|row| u128::from(row.bits.count_ones())).sum(),
                bounds: rows
                    .clone()
                    .filter(|row| row.bits != 0)
                    .map(Word::bounds)
                    .reduce(Rect::union),
                digest: Digest::of_column(weighed),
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

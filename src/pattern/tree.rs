//! A quadtree with shared branches, as macrocell files hold it. It is measured without expanding it.

use rustc_hash::FxHashMap;

use super::{Cells, CellsBuilder, States, Word};
use crate::geometry::{Point, Rect};
use crate::topology::Topology;

/// A square of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Branch {
    /// A square of 8 by 8 cells. The cell at (x, y) is bit x of byte y.
    Leaf(u64),
    /// The states of 2 by 2 cells, in reading order. A tree of many states has these in the place of leaves.
    States([u8; 4]),
    /// A square of side `2^level`. Quarters (NW, NE, SW, SE) are branch numbers, 0 being empty.
    Fork { level: u8, quarters: [u32; 4] },
}

impl Branch {
    pub fn level(self) -> u8 {
        match self {
            Self::States(_) => 1,
            Self::Leaf(_) => 3,
            Self::Fork { level, .. } => level,
        }
    }
}

/// A quadtree. Its branches are numbered from 1 and refer to earlier ones only. The last is the root, and
/// its south-east quarter starts at the plane's [anchor](Topology::anchor).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tree {
    branches: Vec<Branch>,
    /// Each branch's population, and its tight box from its own corner.
    measures: Vec<(u128, Option<Rect>)>,
}

impl Tree {
    /// The root of a tree this high spans every coordinate.
    pub const MAX_LEVEL: u8 = 62;

    /// Adds a branch and returns its number, unless its quarters are not earlier branches of the
    /// level below or it is too high.
    pub fn push(&mut self, branch: Branch) -> Option<u32> {
        let measure = match branch {
            Branch::Leaf(bits) => {
                let rows = leaf_rows(bits, Point::default());
                (bits.count_ones().into(), rows.map(Word::bounds).reduce(Rect::union))
            }
            Branch::States(states) => {
                let cells = small_rows(states, u8::MAX, Point::default()).flat_map(Word::points);
                (
                    states.iter().filter(|&&it| it != 0).count() as u128,
                    cells.map(Rect::of_cell).reduce(Rect::union),
                )
            }
            Branch::Fork { level, quarters } => {
                (2..=Self::MAX_LEVEL).contains(&level).then_some(())?;
                let (mut population, mut bounds) = (0, None);
                for (number, corner) in occupied(level, quarters) {
                    self.branches.get(number - 1).filter(|part| part.level() == level - 1)?;
                    let (cells, part) = self.measures[number - 1];
                    population += cells;
                    let part = part.map(|part| part.moved(corner));
                    bounds = part.into_iter().chain(bounds).reduce(Rect::union);
                }
                (population, bounds)
            }
        };
        self.branches.push(branch);
        self.measures.push(measure);
        u32::try_from(self.branches.len()).ok()
    }

    pub fn branches(&self) -> &[Branch] {
        &self.branches
    }

    /// Returns the memory that the tree takes.
    pub fn bytes(&self) -> u64 {
        (size_of_val(&*self.branches) + size_of_val(&*self.measures)) as u64
    }

    pub fn population(&self) -> u128 {
        self.measures.last().map_or(0, |root| root.0)
    }

    pub fn bounds(&self) -> Option<Rect> {
        Some(self.measures.last()?.1?.moved(self.corner()))
    }

    fn corner(&self) -> Point {
        let half = self.branches.last().map_or(0, |root| 1 << (root.level() - 1));
        Topology::PLANE.anchor() - Point::new(half, half)
    }

    /// Returns the most words that [`Self::expand_states`] would hold at once.
    pub fn expanded_words(&self) -> u128 {
        let mut words: Vec<u128> = Vec::with_capacity(self.branches.len());
        for branch in &self.branches {
            words.push(match *branch {
                Branch::Leaf(bits) => leaf_rows(bits, Point::default()).count() as u128,
                Branch::States(_) => 2,
                Branch::Fork { level, quarters } => {
                    let sum = occupied(level, quarters).map(|(number, _)| words[number - 1]).sum();
                    if level == 6 { 64.min(sum) } else { sum }
                }
            });
        }
        words.last().copied().unwrap_or(0) * u128::from(self.highest_state().max(1).ilog2() + 1)
    }

    pub fn highest_state(&self) -> u8 {
        let highest = |branch: &Branch| match *branch {
            Branch::Leaf(bits) => (bits != 0).into(),
            Branch::States(states) => states.into_iter().max().unwrap_or(0),
            Branch::Fork { .. } => 0,
        };
        self.branches.iter().map(highest).max().unwrap_or(0)
    }

    /// Whether the tree's smallest branches are all [`Branch::States`] or, if not `has_states`, all leaves.
    pub fn is_in_form(&self, has_states: bool) -> bool {
        self.branches.iter().all(|branch| match branch {
            Branch::Leaf(_) => !has_states,
            Branch::States(_) => has_states,
            Branch::Fork { level, .. } => has_states || *level > 3,
        })
    }

    /// Lists every cell that is not empty. Check [`Self::expanded_words`] first.
    pub fn expand(&self) -> Cells {
        self.cells_with(u8::MAX)
    }

    /// Works like [`Self::expand`], and keeps the states.
    pub fn expand_states(&self) -> States {
        let digits = self.highest_state().max(1).ilog2() + 1;
        States::of_digits((0..digits).map(|k| self.cells_with(1 << k)))
    }

    /// Lists the cells whose state has any of these binary `digits`.
    fn cells_with(&self, digits: u8) -> Cells {
        let mut cells = CellsBuilder::default();
        if !self.branches.is_empty() {
            self.expand_into(
                (self.branches.len(), digits),
                self.corner(),
                &mut FxHashMap::default(),
                &mut cells,
            );
        }
        cells.finish()
    }

    /// Adds the cells of branch `number` at `corner`. `squares` caches expanded branches one word wide.
    fn expand_into(
        &self,
        (number, digits): (usize, u8),
        corner: Point,
        squares: &mut FxHashMap<usize, Cells>,
        cells: &mut CellsBuilder,
    ) {
        match self.branches[number - 1] {
            _ if self.measures[number - 1].0 == 0 => {}
            Branch::Leaf(bits) => cells.extend(leaf_rows(bits * u64::from(digits & 1), corner)),
            Branch::States(states) => cells.extend(small_rows(states, digits, corner)),
            Branch::Fork { level: 6, quarters } => {
                let square = squares.entry(number).or_insert_with(|| {
                    let mut square = CellsBuilder::default();
                    for (part, offset) in occupied(6, quarters) {
                        self.expand_into(
                            (part, digits),
                            offset,
                            &mut FxHashMap::default(),
                            &mut square,
                        );
                    }
                    square.finish()
                });
                cells.extend(square.words().iter().map(|word| word.moved(corner)));
            }
            Branch::Fork { level, quarters } => {
                for (part, offset) in occupied(level, quarters) {
                    self.expand_into((part, digits), corner + offset, squares, cells);
                }
            }
        }
    }
}

/// Returns the number and the corner of each quarter that is not empty.
fn occupied(level: u8, quarters: [u32; 4]) -> impl Iterator<Item = (usize, Point)> {
    let half = 1 << (level - 1);
    (0..4).zip(quarters).filter(|&(_, number)| number != 0).map(move |(quarter, number)| {
        (number as usize, Point::new(quarter % 2 * half, quarter / 2 * half))
    })
}

fn leaf_rows(bits: u64, corner: Point) -> impl Iterator<Item = Word> {
    let rows = (0..8).map(move |y| Word { x: 0, y, bits: bits >> (8 * y) & 0xff }.moved(corner));
    rows.filter(|row| row.bits != 0)
}

/// Returns the two rows of a [`Branch::States`], with the cells whose state has any of these binary `digits`.
fn small_rows(states: [u8; 4], digits: u8, corner: Point) -> impl Iterator<Item = Word> {
    let [nw, ne, sw, se] = states.map(|state| u64::from(state & digits != 0));
    leaf_rows(nw | ne << 1 | sw << 8 | se << 9, corner)
}

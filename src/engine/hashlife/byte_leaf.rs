//! The leaves of a tree of many states, with a byte for each cell.

use fearless_simd::{Level, dispatch};

use super::leaf::{Leaf, states_of_fork};
use crate::engine::FlatTree;
use crate::geometry::{Point, Rect};
use crate::pattern::{StateWord, Tree, TreeBuilder};
use crate::rule::{LiveStates, Parity};

const LEVEL: u8 = 2;
const SIDE: usize = 1 << LEVEL;

/// A square of states, in reading order.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ByteLeaf([[u8; SIDE]; SIDE]);

impl ByteLeaf {
    #[inline(always)]
    fn from_fn(state_at: impl Fn(usize, usize) -> u8) -> Self {
        Self(std::array::from_fn(|y| std::array::from_fn(|x| state_at(x, y))))
    }
}

impl Leaf for ByteLeaf {
    const LEVEL: u8 = LEVEL;
    const HAS_STATES: bool = true;

    type Rule = FlatTree;

    #[inline(always)]
    fn as_bytes(&self) -> &[u8] {
        self.0.as_flattened()
    }

    #[inline]
    fn row(&self, y: usize) -> StateWord {
        StateWord::of_states(Point::new(0, y as i64), &self.0[y])
    }

    fn population(&self, live: LiveStates) -> u32 {
        self.as_bytes().iter().filter(|&&state| live.contains(state)).count() as u32
    }

    fn clipped(&self, region: Rect) -> Self {
        let is_inside = |x, y| region.contains(Rect::new(x as i64, y as i64, 1, 1));
        Self::from_fn(|x, y| if is_inside(x, y) { self.0[y][x] } else { 0 })
    }

    fn edited(&self, other: &Self, lays: bool) -> Self {
        Self::from_fn(|x, y| match other.0[y][x] {
            0 => self.0[y][x],
            state => state * u8::from(lays),
        })
    }

    fn of_fork(tree: &Tree, quarters: [u32; 4]) -> Self {
        Self(states_of_fork(tree, quarters))
    }

    fn number_in(&self, builder: &mut TreeBuilder) -> u32 {
        let occupied: [u64; SIDE] = std::array::from_fn(|y| self.row(y).occupied().bits);
        builder.square_of_states(&occupied, 0, (self.as_bytes(), SIDE))
    }

    fn middle(
        simd: Level,
        (tree, _): (&FlatTree, Parity),
        leaves: [&Self; 4],
        generations: u64,
    ) -> Self {
        dispatch!(simd, _ => middle(tree, leaves, generations))
    }
}

/// The cells in a row of the square that four leaves make.
const STRIDE: usize = 2 * SIDE;

/// A square is stepped as one long row, from the first cell that will matter to the last.
#[inline(always)]
fn middle(tree: &FlatTree, leaves: [&ByteLeaf; 4], generations: u64) -> ByteLeaf {
    // The first generation reads two cells beyond the square.
    let mut square = [0; STRIDE * STRIDE + 2];
    for (y, row) in square.as_chunks_mut::<STRIDE>().0.iter_mut().enumerate() {
        row[..SIDE].copy_from_slice(&leaves[y / SIDE * 2].0[y % SIDE]);
        row[SIDE..].copy_from_slice(&leaves[y / SIDE * 2 + 1].0[y % SIDE]);
    }
    if generations == 2 {
        step::<{ 6 * STRIDE }>(tree, &mut square, STRIDE + 1);
    }
    if generations > 0 {
        step::<{ 4 * STRIDE }>(tree, &mut square, 2 * (STRIDE + 1));
    }
    ByteLeaf::from_fn(|x, y| square[(y + SIDE / 2) * STRIDE + x + SIDE / 2])
}

#[inline(always)]
fn step<const CELLS: usize>(tree: &FlatTree, square: &mut [u8], first: usize) {
    let next = tree.step::<CELLS>(square, STRIDE, first);
    square[first..first + CELLS].copy_from_slice(&next);
}

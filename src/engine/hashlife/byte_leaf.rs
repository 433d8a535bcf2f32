//! The leaves of a tree of many states, with a byte for each cell.

use fearless_simd::{Level, dispatch};

use super::leaf::Leaf;
use crate::engine::FlatTree;
use crate::geometry::{Point, Rect};
use crate::pattern::{Branch, StateWord, Tree, TreeBuilder};
use crate::rule::{LiveStates, Parity};

const LEVEL: u8 = 2;
const SIDE: usize = 1 << LEVEL;
/// The cells that are looked up together.
const PART: usize = 16;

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
        Self::from_fn(|x, y| {
            let quarter = |level: u8| (y >> level & 1) * 2 + (x >> level & 1);
            let mut number = quarters[quarter(LEVEL - 1)];
            loop {
                match tree.branches().get((number as usize).wrapping_sub(1)) {
                    Some(Branch::Fork { level, quarters }) => number = quarters[quarter(level - 1)],
                    Some(Branch::States(states)) => break states[quarter(0)],
                    _ => break 0,
                }
            }
        })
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
        const STRIDE: usize = 2 * SIDE;
        // The last part of a generation may run past the square.
        let mut squares = [[0; STRIDE * STRIDE + PART]; 2];
        for (y, row) in squares[0].as_chunks_mut::<STRIDE>().0.iter_mut().take(STRIDE).enumerate() {
            row[..SIDE].copy_from_slice(&leaves[y / SIDE * 2].0[y % SIDE]);
            row[SIDE..].copy_from_slice(&leaves[y / SIDE * 2 + 1].0[y % SIDE]);
        }
        let [mut now, mut next] = squares.each_mut();
        for left in (0..generations as usize).rev() {
            // The square is stepped as one long row, from the first cell that will matter to the last.
            let first = (SIDE / 2 - left) * (STRIDE + 1);
            dispatch!(simd, _ => for at in (first..STRIDE * STRIDE - first).step_by(PART) {
                next[at..at + PART].copy_from_slice(&tree.step::<PART>(now, STRIDE, at));
            });
            (now, next) = (next, now);
        }
        Self::from_fn(|x, y| now[(y + SIDE / 2) * STRIDE + x + SIDE / 2])
    }
}

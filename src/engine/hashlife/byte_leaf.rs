//! The leaves of a tree of many states, with a byte for each cell.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16};

use super::leaf::{Leaf, states_of_fork};
use crate::engine::FlatTree;
use crate::geometry::{Point, Rect};
use crate::pattern::{StateWord, Tree, TreeBuilder};
use crate::rule::{LiveStates, Parity};

/// The cells that are looked up together.
const PART: usize = 16;

/// A square of states, in reading order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ByteLeaf<const SIDE: usize>([[u8; SIDE]; SIDE]);

impl<const SIDE: usize> Default for ByteLeaf<SIDE> {
    fn default() -> Self {
        Self([[0; SIDE]; SIDE])
    }
}

impl<const SIDE: usize> ByteLeaf<SIDE> {
    #[inline(always)]
    fn from_fn(state_at: impl Fn(usize, usize) -> u8) -> Self {
        Self(std::array::from_fn(|y| std::array::from_fn(|x| state_at(x, y))))
    }
}

impl<const SIDE: usize> Leaf for ByteLeaf<SIDE> {
    const LEVEL: u8 = SIDE.ilog2() as u8;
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
        dispatch!(simd, simd => middle(simd, tree, leaves, generations as usize))
    }
}

/// A cell can change only if one beside it just has, so only the rows near a change are looked up.
#[inline(always)]
fn middle<S: Simd, const SIDE: usize>(
    simd: S,
    tree: &FlatTree,
    leaves: [&ByteLeaf<SIDE>; 4],
    generations: usize,
) -> ByteLeaf<SIDE> {
    let (stride, rows_in_a_part) = (2 * SIDE, PART / (2 * SIDE));
    // The square has a margin, because a part reads one cell beyond each of its ends.
    let place = |y: usize| PART + y * stride;
    let (mut now, mut changed) = ([0; 16 * 16 + 2 * PART], 0u32);
    let now = &mut now[..stride * stride + 2 * PART];
    for y in 0..stride {
        let [west, east] = [0, 1].map(|side| leaves[y / SIDE * 2 + side].0[y % SIDE]);
        now[place(y)..][..SIDE].copy_from_slice(&west);
        now[place(y) + SIDE..][..SIDE].copy_from_slice(&east);
        changed |= u32::from(west != [0; SIDE] || east != [0; SIDE]) << y;
    }
    let mut next = [[0; PART]; 16];
    for left in (0..generations).rev() {
        // Only the cells within `left` of the middle can still affect it.
        let border = SIDE / 2 - left;
        let columns = (1u64 << (stride - border)) - (1 << border);
        let near = changed | changed << 1 | changed >> 1;
        let awake = (border..stride - border)
            .step_by(rows_in_a_part)
            .filter(|y| near >> y & ((1 << rows_in_a_part) - 1) != 0);
        for y in awake.clone() {
            next[y] = tree.step::<PART>(now, stride, place(y));
        }
        changed = 0;
        for y in awake {
            let cells = &mut now[place(y)..][..PART];
            let differs = u8x16::from_slice(simd, cells)
                .simd_ne(u8x16::load_array(simd, next[y]))
                .to_bitmask();
            for row in 0..rows_in_a_part {
                changed |= u32::from(differs >> (row * stride) & columns != 0) << (y + row);
            }
            cells.copy_from_slice(&next[y]);
        }
    }
    ByteLeaf::from_fn(|x, y| now[place(y + SIDE / 2) + x + SIDE / 2])
}

//! What the tree needs of its smallest squares, whether their cells are bits or bytes.

use fearless_simd::Level;

use crate::geometry::Rect;
use crate::pattern::{Branch, StateWord, Tree, TreeBuilder};
use crate::rule::{LiveStates, Parity};

/// A square of cells that the tree does not divide. The default is empty.
pub trait Leaf: Copy + Default + Eq + Send + 'static {
    /// The side is 2 to this power, and at most 16.
    const LEVEL: u8;
    const SIDE: usize = 1 << Self::LEVEL;
    /// The [form](Tree::is_in_form) of the trees that such leaves are read from and written to.
    const HAS_STATES: bool;

    /// The rule in the form that [`Self::middle`] steps.
    type Rule: Send;

    fn as_bytes(&self) -> &[u8];

    /// Returns a row, measured from the leaf's corner.
    fn row(&self, y: usize) -> StateWord;

    fn population(&self, live: LiveStates) -> u32;

    /// Returns only the cells within `region`, which is measured from the leaf's corner.
    fn clipped(&self, region: Rect) -> Self;

    /// Returns this leaf with the cells of `other` laid over it or, unless it `lays` them, emptied.
    fn edited(&self, other: &Self, lays: bool) -> Self;

    /// Makes the leaf of a fork of `tree` that is of this level.
    fn of_fork(tree: &Tree, quarters: [u32; 4]) -> Self;

    /// Returns the number of the leaf's branch in a tree that is being built.
    fn number_in(&self, builder: &mut TreeBuilder) -> u32;

    /// Returns the middle of the square that four leaves make, up to half a side's generations on from one of this
    /// parity.
    fn middle(
        simd: Level,
        rule: (&Self::Rule, Parity),
        leaves: [&Self; 4],
        generations: u64,
    ) -> Self;
}

/// Returns the states of a fork of `tree` that is `SIDE` cells wide, in reading order.
pub fn states_of_fork<const SIDE: usize>(tree: &Tree, quarters: [u32; 4]) -> [[u8; SIDE]; SIDE] {
    let mut states = [[0; SIDE]; SIDE];
    paint_fork(tree, quarters, (0, 0, SIDE / 2), &mut states);
    states
}

fn paint_fork<const SIDE: usize>(
    tree: &Tree,
    quarters: [u32; 4],
    (left, top, half): (usize, usize, usize),
    states: &mut [[u8; SIDE]; SIDE],
) {
    for (at, number) in quarters.into_iter().enumerate() {
        let (x, y) = (left + at % 2 * half, top + at / 2 * half);
        match tree.branches().get((number as usize).wrapping_sub(1)) {
            Some(&Branch::Fork { quarters, .. }) => {
                paint_fork(tree, quarters, (x, y, half / 2), states)
            }
            Some(Branch::States(four)) => {
                states[y][x..x + 2].copy_from_slice(&four[..2]);
                states[y + 1][x..x + 2].copy_from_slice(&four[2..]);
            }
            _ => {}
        }
    }
}

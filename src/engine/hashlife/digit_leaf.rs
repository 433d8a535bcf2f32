//! The leaves of a tree whose rule is a [`StateCircuit`]: a square of bits for each binary digit of a state.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x4};

use super::bit_leaf::{BitLeaf, Square, generation};
use super::leaf::{Leaf, states_of_fork};
use crate::engine::state_circuit::{StateCircuit, VectorCircuit};
use crate::engine::vector::{Vector, VectorRule, with_steppers};
use crate::geometry::{Point, Rect};
use crate::pattern::{StateWord, Tree, TreeBuilder};
use crate::rule::{LiveStates, Parity};

const SIDE: usize = BitLeaf::SIDE;

/// A square of states. A rule may need fewer than `DIGITS`, and the rest then stay empty.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct DigitLeaf<const DIGITS: usize>([BitLeaf; DIGITS]);

impl<const DIGITS: usize> Default for DigitLeaf<DIGITS> {
    fn default() -> Self {
        Self([BitLeaf::default(); DIGITS])
    }
}

impl<const DIGITS: usize> DigitLeaf<DIGITS> {
    fn occupied(&self) -> BitLeaf {
        self.0.iter().fold(BitLeaf::default(), |all, digit| all.edited(digit, true))
    }
}

impl<const DIGITS: usize> Leaf for DigitLeaf<DIGITS> {
    const LEVEL: u8 = BitLeaf::LEVEL;
    const HAS_STATES: bool = true;

    type Rule = VectorCircuit;

    #[inline(always)]
    fn as_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }

    #[inline]
    fn row(&self, y: usize) -> StateWord {
        let digits = std::array::from_fn(|k| self.0.get(k).map_or(0, |digit| digit.bits(y)));
        StateWord { x: 0, y: y as i64, digits }
    }

    fn population(&self, live: LiveStates) -> u32 {
        (0..SIDE).map(|y| self.row(y).live(live).bits.count_ones()).sum()
    }

    fn clipped(&self, region: Rect) -> Self {
        Self(self.0.map(|digit| digit.clipped(region)))
    }

    fn edited(&self, other: &Self, lays: bool) -> Self {
        let emptied = self.0.map(|digit| digit.edited(&other.occupied(), false));
        Self(std::array::from_fn(|k| emptied[k].edited(&other.0[k], lays)))
    }

    fn of_fork(tree: &Tree, quarters: [u32; 4]) -> Self {
        let rows = states_of_fork::<SIDE>(tree, quarters)
            .map(|row| StateWord::of_states(Point::default(), &row).digits);
        Self(std::array::from_fn(|k| BitLeaf::of_rows(rows.map(|digits| digits[k] as u16))))
    }

    fn number_in(&self, builder: &mut TreeBuilder) -> u32 {
        let (occupied, mut states) = (self.occupied(), [[0; SIDE]; SIDE]);
        for (y, row) in states.iter_mut().enumerate() {
            for (k, digit) in self.0.iter().enumerate() {
                for (x, state) in row.iter_mut().enumerate() {
                    *state |= (digit.bits(y) >> x & 1) as u8 * (1 << k);
                }
            }
        }
        let occupied: [u64; SIDE] = std::array::from_fn(|y| occupied.bits(y));
        builder.square_of_states(&occupied, 0, (states.as_flattened(), SIDE))
    }

    fn middle(
        simd: Level,
        (rule, _): (&VectorCircuit, Parity),
        leaves: [&Self; 4],
        generations: u64,
    ) -> Self {
        dispatch!(simd, simd => middle(simd, rule, leaves, generations))
    }
}

#[inline(always)]
fn middle<S: Simd, const DIGITS: usize>(
    simd: S,
    VectorCircuit { circuit, core, touching }: &VectorCircuit,
    [nw, ne, sw, se]: [&DigitLeaf<DIGITS>; 4],
    generations: u64,
) -> DigitLeaf<DIGITS> {
    let none = Vector(simd, u64x4::splat(simd, 0));
    // Each quarter of the square's rows has its digits together, as a circuit takes them.
    let mut stacks = [[none; DIGITS]; 4];
    for k in 0..DIGITS {
        let square = BitLeaf::joined(simd, [&nw.0[k], &ne.0[k], &sw.0[k], &se.0[k]]);
        for (stack, rows) in stacks.iter_mut().zip(square) {
            stack[k] = rows;
        }
    }
    let mut bounded = [none; 4];
    if DIGITS > 2 && *circuit == StateCircuit::History {
        for (rows, stack) in bounded.iter_mut().zip(&stacks) {
            *rows = StateCircuit::boundary(stack);
        }
        if (bounded[0] | bounded[1] | bounded[2] | bounded[3]).1.reduce_max() != 0 {
            bounded = stepped(touching, bounded);
        }
    }
    for _ in 0..generations {
        let mut live = [none; 4];
        for (rows, stack) in live.iter_mut().zip(&stacks) {
            *rows = circuit.live(stack);
        }
        let lives = stepped(core, live);
        for at in 0..4 {
            circuit.step(&mut stacks[at], lives[at], bounded[at]);
        }
    }
    let mut leaf = DigitLeaf::default();
    for (k, digit) in leaf.0.iter_mut().enumerate() {
        *digit = BitLeaf::middle_of([stacks[0][k], stacks[1][k], stacks[2][k], stacks[3][k]]);
    }
    leaf
}

#[inline(always)]
fn stepped<S: Simd>(rule: &VectorRule, square: Square<S>) -> Square<S> {
    with_steppers!(false, rule, steppers => generation(steppers[0], square))
}

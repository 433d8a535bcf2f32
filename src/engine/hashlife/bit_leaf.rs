//! The leaves of a tree of two states, 16 by 16 cells, and the stepping of four of them as one square.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u16x8, u32x8, u64x2, u64x4};

use super::leaf::Leaf;
use crate::engine::vector::{RowStepper, Vector, VectorRule, middle_of_square, with_steppers};
use crate::geometry::Rect;
use crate::pattern::{Branch, StateWord, Tree, TreeBuilder, Word};
use crate::rule::{LiveStates, Parity};

/// A square of 16 by 16 cells. Row y is 16 bits of word y % 4, from bit 16 * (y / 4), so the rows above
/// and below one word's rows are in another word.
#[repr(transparent)]
#[derive(Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct BitLeaf([u64; 4]);

/// Eight rows of 32 cells, as the steppers take them.
type Rows<S> = Vector<S, u64x4<S>>;
/// The square that four leaves make. Vector k holds rows k, k + 4, k + 8 and so on.
pub type Square<S> = [Rows<S>; 4];

impl BitLeaf {
    #[inline]
    pub fn bits(&self, y: usize) -> u64 {
        self.0[y % 4] >> (16 * (y / 4)) & 0xffff
    }

    #[inline(always)]
    pub fn of_rows(rows: [u16; 16]) -> Self {
        let mut leaf = Self::default();
        for (y, row) in rows.into_iter().enumerate() {
            leaf.0[y % 4] |= u64::from(row) << (16 * (y / 4));
        }
        leaf
    }

    #[inline(always)]
    pub fn joined<S: Simd>(simd: S, [nw, ne, sw, se]: [&Self; 4]) -> Square<S> {
        let mut square = [Vector(simd, u64x4::splat(simd, 0)); 4];
        for (k, rows) in square.iter_mut().enumerate() {
            let west: u16x8<S> = u64x2::load_array(simd, [nw.0[k], sw.0[k]]).bitcast();
            let east: u16x8<S> = u64x2::load_array(simd, [ne.0[k], se.0[k]]).bitcast();
            rows.1 = west.zip_low(east).combine(west.zip_high(east)).bitcast();
        }
        square
    }

    #[inline(always)]
    pub fn middle_of<S: Simd>(square: Square<S>) -> Self {
        let mut leaf = Self::default();
        for (word, rows) in leaf.0.iter_mut().zip(square) {
            let (inner, _) = (narrow(rows) >> 8u32).rotate_elements_left::<2>().split();
            let halves: u16x8<S> = inner.bitcast();
            *word = halves.unzip_low(halves).bitcast::<u64x2<S>>()[0];
        }
        leaf
    }
}

impl Leaf for BitLeaf {
    const LEVEL: u8 = 4;
    const HAS_STATES: bool = false;

    type Rule = VectorRule;

    #[inline(always)]
    fn as_bytes(&self) -> &[u8] {
        bytemuck::bytes_of(&self.0)
    }

    #[inline]
    fn row(&self, y: usize) -> StateWord {
        StateWord::of(Word { x: 0, y: y as i64, bits: self.bits(y) }, 1)
    }

    fn population(&self, _: LiveStates) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    fn clipped(&self, region: Rect) -> Self {
        Self::of_rows(std::array::from_fn(|y| {
            let bits = if region.rows().contains(&(y as i64)) { self.bits(y) } else { 0 };
            Word { x: 0, y: 0, bits }.clipped(region.columns()).bits as u16
        }))
    }

    fn edited(&self, Self(theirs): &Self, lays: bool) -> Self {
        Self(std::array::from_fn(
            |k| if lays { self.0[k] | theirs[k] } else { self.0[k] & !theirs[k] },
        ))
    }

    fn of_fork(tree: &Tree, quarters: [u32; 4]) -> Self {
        let quarters =
            quarters.map(|number| match tree.branches().get((number as usize).wrapping_sub(1)) {
                Some(Branch::Leaf(bits)) => bits.to_le_bytes(),
                _ => [0; 8],
            });
        Self::of_rows(std::array::from_fn(|y| {
            u16::from_le_bytes([0, 1].map(|side| quarters[y / 8 * 2 + side][y % 8]))
        }))
    }

    fn number_in(&self, builder: &mut TreeBuilder) -> u32 {
        builder.square(&std::array::from_fn::<_, 16, _>(|y| self.bits(y)), 0)
    }

    #[inline]
    fn middle(
        simd: Level,
        rule: (&VectorRule, Parity),
        leaves: [&Self; 4],
        generations: u64,
    ) -> Self {
        dispatch!(simd, simd => middle(simd, rule, leaves, generations))
    }
}

/// The middle of the square that four leaves make, up to 8 generations on from one of `parity`.
#[inline(always)]
fn middle<S: Simd>(
    simd: S,
    (rule, parity): (&VectorRule, Parity),
    leaves: [&BitLeaf; 4],
    generations: u64,
) -> BitLeaf {
    let mut rows = BitLeaf::joined(simd, leaves);
    if let (VectorRule::Lookup(lookups), 1..) = (rule, generations) {
        let lookups = [&lookups[parity as usize], &lookups[parity.after(1) as usize]];
        let mut in_order = [0; 32];
        for (y, row) in in_order.iter_mut().enumerate() {
            *row = narrow(rows[y % 4])[y / 4];
        }
        return BitLeaf::of_rows(middle_of_square(simd, lookups, &in_order, generations as usize));
    }
    with_steppers!(false, rule, steppers => {
        for taken in 0..generations {
            rows = generation(steppers[parity.after(taken) as usize], rows);
        }
    });
    BitLeaf::middle_of(rows)
}

/// Steps one generation. The results at the edges are wrong, and the caller cuts them away.
#[inline(always)]
pub fn generation<S: Simd>(stepper: impl RowStepper<Rows<S>>, rows: Square<S>) -> Square<S> {
    let [a, b, c, d] = [narrow(rows[0]), narrow(rows[1]), narrow(rows[2]), narrow(rows[3])];
    let [above, below] = [d.rotate_elements_right::<1>(), a.rotate_elements_left::<1>()];
    let spreads = [
        spread(stepper, above),
        spread(stepper, a),
        spread(stepper, b),
        spread(stepper, c),
        spread(stepper, d),
        spread(stepper, below),
    ];
    let [a, b] =
        stepper.step_pair([spreads[0], spreads[1], spreads[2], spreads[3]], [wide(a), wide(b)]);
    let [c, d] =
        stepper.step_pair([spreads[2], spreads[3], spreads[4], spreads[5]], [wide(c), wide(d)]);
    [a, b, c, d]
}

#[inline(always)]
fn narrow<S: Simd>(rows: Rows<S>) -> u32x8<S> {
    rows.1.bitcast()
}

#[inline(always)]
fn wide<S: Simd>(rows: u32x8<S>) -> Rows<S> {
    Vector(rows.simd, rows.bitcast())
}

#[inline(always)]
fn spread<S: Simd, R: RowStepper<Rows<S>>>(stepper: R, row: u32x8<S>) -> R::Spread {
    stepper.spreads([wide(row << 1u32), wide(row), wide(row >> 1u32), wide(row)])[0]
}

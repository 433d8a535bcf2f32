//! The leaves of the tree, 16 by 16 cells, and the stepping of four of them as one square.

use fearless_simd::prelude::*;
use fearless_simd::{u16x8, u32x8, u64x2};

use crate::engine::circuit::{BinaryLife, RuleCircuit, Wire};
use crate::rule::Rule;

/// A square of 16 by 16 cells. Row y is 16 bits of word y % 4, from bit 16 * (y / 4), so the rows above
/// and below one word's rows are in another word.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Leaf(pub [u64; 4]);

impl Leaf {
    pub const LEVEL: u8 = 4;

    pub fn row(&self, y: usize) -> u16 {
        (self.0[y % 4] >> (16 * (y / 4))) as u16
    }

    /// Builds a leaf from four squares of 8 by 8 (byte y, bit x): NW, NE, SW, SE.
    pub fn of_quarters(quarters: [u64; 4]) -> Self {
        let mut leaf = Self::default();
        for y in 0..16 {
            let [west, east] =
                [0, 1].map(|side| quarters[y / 8 * 2 + side] >> (8 * (y % 8)) & 0xff);
            leaf.0[y % 4] |= (west | east << 8) << (16 * (y / 4));
        }
        leaf
    }
}

impl<S: Simd> Wire for u32x8<S> {
    #[inline(always)]
    fn constant(self, bit: bool) -> Self {
        Self::splat(self.simd, u32::from(bit).wrapping_neg())
    }
}

/// The middle of the square that four leaves make, up to 8 generations on.
#[inline(always)]
pub fn middle<S: Simd>(
    simd: S,
    rule: Rule,
    [nw, ne, sw, se]: [&Leaf; 4],
    generations: u64,
) -> Leaf {
    let mut rows = [u32x8::splat(simd, 0); 4];
    for (k, rows) in rows.iter_mut().enumerate() {
        let west: u16x8<S> = u64x2::load_array(simd, [nw.0[k], sw.0[k]]).bitcast();
        let east: u16x8<S> = u64x2::load_array(simd, [ne.0[k], se.0[k]]).bitcast();
        *rows = west.zip_low(east).combine(west.zip_high(east)).bitcast();
    }
    for _ in 0..generations {
        rows =
            if rule == Rule::LIFE { generation(BinaryLife, rows) } else { generation(rule, rows) };
    }
    let mut leaf = Leaf::default();
    for (word, rows) in leaf.0.iter_mut().zip(&rows) {
        let (inner, _) = (*rows >> 8u32).rotate_elements_left::<2>().split();
        let halves: u16x8<S> = inner.bitcast();
        *word = halves.unzip_low(halves).bitcast::<u64x2<S>>()[0];
    }
    leaf
}

/// Steps one generation. Vector k holds rows k, k + 4, k + 8 and so on. The results at the edges are
/// wrong, and the caller cuts them away.
#[inline(always)]
fn generation<S: Simd>(circuit: impl RuleCircuit, rows: [u32x8<S>; 4]) -> [u32x8<S>; 4] {
    let [a, b, c, d] = rows;
    let [above, below] = [d.rotate_elements_right::<1>(), a.rotate_elements_left::<1>()];
    let sums = [
        sum(circuit, above),
        sum(circuit, a),
        sum(circuit, b),
        sum(circuit, c),
        sum(circuit, d),
        sum(circuit, below),
    ];
    let [a, b] = circuit.next_pair([sums[0], sums[1], sums[2], sums[3]], [a, b]);
    let [c, d] = circuit.next_pair([sums[2], sums[3], sums[4], sums[5]], [c, d]);
    [a, b, c, d]
}

#[inline(always)]
fn sum<S: Simd>(circuit: impl RuleCircuit, row: u32x8<S>) -> crate::engine::circuit::Sum<u32x8<S>> {
    circuit.sums([row << 1u32, row, row >> 1u32, row])[0]
}

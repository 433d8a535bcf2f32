//! Steps a batch of windows several generations while they are in cache.
//!
//! A window is up to 152 rows of 256 cells. Each lane of a vector holds a different window, so any
//! tiles can share a batch, and a cell's neighbours are always in whole vectors. Errors creep in
//! from a window's edges at one cell a generation, and never get past its halo.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use fearless_simd::prelude::*;

use crate::engine::circuit::{BinaryLife, Circuit, SelectLife, Sum, TernaryLife, Wire};
use crate::engine::interleave::Row;
use crate::rule::Rule;

/// The windows in a batch.
#[inline(always)]
pub fn lanes<S: Simd>(_: S) -> usize {
    S::u64s::LEN
}

/// Steps `windows`, in which row y of window w is at `y * lanes + w`, by `depth` generations. The
/// number of rows must be even. Each generation loses the first and last, and the rest move up.
#[inline(always)]
pub fn step<S: Simd>(simd: S, rule: Rule, windows: &mut [Row], depth: usize) {
    let (words, row_words) = (windows.as_flattened_mut(), 4 * lanes(simd));
    for row in words.chunks_exact_mut(row_words) {
        let [a, b, c, d] = load(simd, row).map(|wire| wire.1);
        let ((ab_even, ab_odd), (cd_even, cd_odd)) = (a.deinterleave(b), c.deinterleave(d));
        let ((w0, w2), (w1, w3)) = (ab_even.deinterleave(cd_even), ab_odd.deinterleave(cd_odd));
        store([w0, w1, w2, w3].map(|vector| Vector(simd, vector)), row);
    }
    let mut len = words.len();
    for _ in 0..depth {
        match rule {
            Rule::LIFE if has_ternary_logic(simd) => {
                generation(simd, TernaryLife, &mut words[..len])
            }
            Rule::LIFE if cfg!(target_arch = "aarch64") => {
                generation(simd, SelectLife, &mut words[..len])
            }
            Rule::LIFE => generation(simd, BinaryLife, &mut words[..len]),
            _ => generation(simd, rule, &mut words[..len]),
        }
        len -= 2 * row_words;
    }
    for row in words[..len].chunks_exact_mut(row_words) {
        let [w0, w1, w2, w3] = load(simd, row).map(|wire| wire.1);
        let ((ab_even, cd_even), (ab_odd, cd_odd)) = (w0.interleave(w2), w1.interleave(w3));
        let ((a, b), (c, d)) = (ab_even.interleave(ab_odd), cd_even.interleave(cd_odd));
        store([a, b, c, d].map(|vector| Vector(simd, vector)), row);
    }
}

/// One generation in place, two rows at a time: rows 1 and 2 of every four replace rows 0 and 1.
#[inline(always)]
fn generation<S: Simd>(simd: S, circuit: impl Circuit, words: &mut [u64]) {
    let row_words = 4 * lanes(simd);
    let mut pairs = words.chunks_exact_mut(2 * row_words).map(|pair| pair.split_at_mut(row_words));
    let Some(mut last) = pairs.next() else { return };
    let mut above = sums(circuit, load(simd, last.0));
    let mut upper = sums(circuit, load(simd, last.1));
    for pair in pairs {
        let (upper_cells, lower_cells) = (load(simd, last.1), load(simd, pair.0));
        let (lower, below) = (sums(circuit, lower_cells), sums(circuit, load(simd, pair.1)));
        let (mut next_upper, mut next_lower) = (upper_cells, lower_cells);
        for k in 0..4 {
            [next_upper[k], next_lower[k]] = circuit.next_pair(
                [above[k], upper[k], lower[k], below[k]],
                [upper_cells[k], lower_cells[k]],
            );
        }
        store(next_upper, last.0);
        store(next_lower, last.1);
        (above, upper, last) = (lower, below, pair);
    }
}

#[inline(always)]
fn sums<S: Simd>(circuit: impl Circuit, [a, b, c, d]: [Vector<S>; 4]) -> [Sum<Vector<S>>; 4] {
    let [first, second] = circuit.sums([Vector(d.0, d.1 << 1), a, b, c]);
    let [third, fourth] = circuit.sums([b, c, d, Vector(a.0, a.1 >> 1)]);
    [first, second, third, fourth]
}

#[inline(always)]
fn load<S: Simd>(simd: S, row: &[u64]) -> [Vector<S>; 4] {
    let mut vectors = [Vector(simd, S::u64s::splat(simd, 0)); 4];
    for k in 0..4 {
        vectors[k].1 = S::u64s::from_slice(simd, &row[k * lanes(simd)..][..lanes(simd)]);
    }
    vectors
}

#[inline(always)]
fn store<S: Simd>(vectors: [Vector<S>; 4], row: &mut [u64]) {
    for (k, Vector(simd, vector)) in vectors.into_iter().enumerate() {
        vector.store_slice(&mut row[k * lanes(simd)..][..lanes(simd)]);
    }
}

/// The widest vector that the processor has.
#[derive(Clone, Copy)]
pub struct Vector<S: Simd>(pub S, pub S::u64s);

macro_rules! forward_operator {
    ($($operator:ident $method:ident),+) => {$(
        impl<S: Simd> $operator for Vector<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0, self.1.$method(other.1))
            }
        }
    )+};
}
forward_operator!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<S: Simd> Not for Vector<S> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0, !self.1)
    }
}

impl<S: Simd> Wire for Vector<S> {
    #[inline(always)]
    fn constant(self, bit: bool) -> Self {
        Self(self.0, S::u64s::splat(self.0, u64::from(bit).wrapping_neg()))
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn lookup<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        use fearless_simd::{Avx512, u64x8};
        fearless_simd::kernel!(
            #[inline(always)]
            fn ternary<const TABLE: i32>(
                token: Avx512,
                a: &[u64],
                b: &[u64],
                c: &[u64],
            ) -> u64x8<Avx512> {
                let wide = |words| u64x8::from_slice(token, words).into();
                std::arch::x86_64::_mm512_ternarylogic_epi64::<TABLE>(wide(a), wide(b), wide(c))
                    .simd_into(token)
            }
        );
        let token = a.0.level().as_avx512().expect("only AVX-512 runs the ternary circuit");
        let result = ternary::<TABLE>(token, a.1.as_slice(), b.1.as_slice(), c.1.as_slice());
        Self(a.0, S::u64s::from_slice(a.0, result.as_slice()))
    }
}

/// Only AVX-512 has vectors this wide.
#[inline(always)]
pub fn has_ternary_logic<S: Simd>(simd: S) -> bool {
    lanes(simd) == 8
}

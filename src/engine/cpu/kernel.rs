//! Steps a batch of windows several generations while they are in cache.
//!
//! A window is up to 152 rows of 256 cells. Each lane of a vector holds a different window, so any
//! tiles can share a batch, and a cell's neighbours are always in whole vectors. Errors creep in
//! from a window's edges at one cell a generation, and never get past its halo.

use fearless_simd::prelude::*;
use fearless_simd::u64x4;

use crate::engine::circuit::{RuleCircuit, Sum};
use crate::engine::interleave::Row;
use crate::engine::vector::{Vector, with_circuit};
use crate::rule::Rule;

/// Returns the number of windows in a batch.
#[inline(always)]
pub fn lanes<S: Simd>(_: S) -> usize {
    S::u64s::LEN
}

/// The addresses of rows that the next batch will read and write, a tile to an entry. Each
/// generation fetches one entry's into cache as it goes, so that memory works while we compute.
pub type PrefetchList = [[usize; 2]; 12];

/// Steps `windows`, in which row y of window w is at `y * lanes + w`, by `depth` generations. The
/// number of rows must be even. Each generation loses the first and last, and the rest move up.
#[inline(always)]
pub fn step<S: Simd>(
    simd: S,
    rule: Rule,
    windows: &mut [Row],
    depth: usize,
    upcoming: &PrefetchList,
) {
    // A local that must be aligned makes the compiler align the stack, and so its spilled vectors.
    std::hint::black_box(&fearless_simd::u64x8::splat(simd, 0));
    let (words, row_words) = (windows.as_flattened_mut(), 4 * lanes(simd));
    for row in words.chunks_exact_mut(row_words) {
        let [a, b, c, d] = load(simd, row);
        let ((ab_even, ab_odd), (cd_even, cd_odd)) = (a.1.deinterleave(b.1), c.1.deinterleave(d.1));
        let ((w0, w2), (w1, w3)) = (ab_even.deinterleave(cd_even), ab_odd.deinterleave(cd_odd));
        store_row(simd, &[w0, w1, w2, w3], row);
    }
    let mut len = words.len();
    for &fetch in &upcoming[..depth] {
        let words = &mut words[..len];
        with_circuit!(simd, rule, circuit => generation(simd, circuit, words, fetch));
        len -= 2 * row_words;
    }
    for row in words[..len].chunks_exact_mut(row_words) {
        let [w0, w1, w2, w3] = load(simd, row);
        let ((ab_even, cd_even), (ab_odd, cd_odd)) = (w0.1.interleave(w2.1), w1.1.interleave(w3.1));
        let ((a, b), (c, d)) = (ab_even.interleave(ab_odd), cd_even.interleave(cd_odd));
        store_row(simd, &[a, b, c, d], row);
    }
}

/// Steps one generation in place, two rows at a time: rows 1 and 2 of every four replace rows 0 and 1.
#[inline(always)]
fn generation<S: Simd>(
    simd: S,
    circuit: impl RuleCircuit,
    words: &mut [u64],
    mut fetch: [usize; 2],
) {
    let row_words = 4 * lanes(simd);
    let mut pairs = words.chunks_exact_mut(2 * row_words).map(|pair| pair.split_at_mut(row_words));
    let Some(mut last) = pairs.next() else { return };
    let mut west = [sums::<S, 0>(simd, circuit, last.0), sums::<S, 0>(simd, circuit, last.1)];
    let mut east = [sums::<S, 2>(simd, circuit, last.0), sums::<S, 2>(simd, circuit, last.1)];
    for pair in pairs {
        for address in &mut fetch {
            prefetch(simd, *address);
            *address += 2 * size_of::<Row>();
        }
        // Half a row at a time needs half the registers.
        west = step_half::<S, 0>(simd, circuit, west, &mut last, &pair);
        east = step_half::<S, 2>(simd, circuit, east, &mut last, &pair);
        last = pair;
    }
}

/// The sums of two neighbouring words in each of two rows.
type Sums<S> = [[Sum<Vector<S>>; 2]; 2];
type RowPair<'a> = (&'a mut [u64], &'a mut [u64]);

/// Steps words `FIRST` and `FIRST + 1`. Takes their sums in `last`, and returns those in `pair`.
#[inline(always)]
fn step_half<S: Simd, const FIRST: usize>(
    simd: S,
    circuit: impl RuleCircuit,
    [above, upper]: Sums<S>,
    last: &mut RowPair,
    pair: &RowPair,
) -> Sums<S> {
    let (lower, below) =
        (sums::<S, FIRST>(simd, circuit, pair.0), sums::<S, FIRST>(simd, circuit, pair.1));
    for k in 0..2 {
        let cells = [load(simd, last.1)[FIRST + k], load(simd, pair.0)[FIRST + k]];
        let next = circuit.next_pair([above[k], upper[k], lower[k], below[k]], cells);
        store(next[0], last.0, FIRST + k);
        store(next[1], last.1, FIRST + k);
    }
    [lower, below]
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn prefetch<S: Simd>(simd: S, address: usize) {
    use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
    fearless_simd::kernel!(
        #[inline(always)]
        fn into_second_level(_token: Sse2, address: usize) {
            _mm_prefetch::<_MM_HINT_T1>(std::ptr::without_provenance(address));
        }
    );
    if let Some(token) = simd.level().as_sse2() {
        into_second_level(token, address);
    }
}

/// Stable Rust has no prefetch for other processors.
#[cfg(not(target_arch = "x86_64"))]
pub fn prefetch<S: Simd>(_: S, _: usize) {}

#[inline(always)]
fn sums<S: Simd, const FIRST: usize>(
    simd: S,
    circuit: impl RuleCircuit,
    row: &[u64],
) -> [Sum<Vector<S>>; 2] {
    let [a, b, c, d] = load(simd, row);
    circuit.sums(if FIRST == 0 {
        [Vector(simd, d.1 << 1), a, b, c]
    } else {
        [b, c, d, Vector(simd, a.1 >> 1)]
    })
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
fn store<S: Simd>(Vector(simd, vector): Vector<S>, row: &mut [u64], word: usize) {
    vector.store_slice(&mut row[word * lanes(simd)..][..lanes(simd)]);
}

#[inline(always)]
fn store_row<S: Simd>(simd: S, vectors: &[S::u64s; 4], row: &mut [u64]) {
    for (word, &vector) in vectors.iter().enumerate() {
        store(Vector(simd, vector), row, word);
    }
}

#[inline(always)]
pub fn vector<S: Simd>(simd: S, row: &Row) -> u64x4<S> {
    u64x4::load_array_ref(simd, row)
}

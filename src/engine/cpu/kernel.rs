//! Steps a batch of windows several generations while they are in cache.
//!
//! A window is up to 152 rows of 256 cells. Each lane of a vector holds a different window, so any
//! tiles can share a batch, and a cell's neighbours are always in whole vectors. Errors creep in
//! from a window's edges at one cell a generation, and never get past its halo.

use std::ops::Range;
use std::sync::atomic::{Ordering, compiler_fence};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x4};

use crate::engine::interleave::Row;
use crate::engine::vector::{RowStepper, Vector, VectorRule, is_ternary, with_steppers};
use crate::rule::{Parity, Rule};

/// Returns the number of windows in a batch.
#[inline(always)]
pub fn lanes<S: Simd>(_: S) -> usize {
    S::u64s::LEN
}

/// The addresses of rows that the next batch will read and write, a tile to an entry. Each
/// generation fetches one entry's into cache as it goes, so that memory works while we compute.
pub type PrefetchList = [[usize; 2]; 12];

/// What one pass does to every window.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub rule: &'a Rule,
    pub vector_rule: &'a VectorRule,
    /// Whether the cells beyond a wall are alive when the background is, as they are on a finite grid.
    pub is_finite: bool,
    /// The parity of the first generation, and the number of generations.
    pub parity: Parity,
    pub depth: i64,
}

/// Some cells of a window that lie just beyond a wall: the same bits of one word in several rows.
pub struct Wall {
    pub lane: usize,
    pub word: usize,
    pub bits: u64,
    pub rows: Range<usize>,
}

/// Steps `windows`, in which row y of window w is at `y * lanes + w`. The number of rows must be even. Each
/// generation loses the first and last, and the rest move up.
#[inline(always)]
pub fn step<S: Simd>(
    simd: S,
    task: Task,
    windows: &mut [Row],
    walls: &[Wall],
    upcoming: &PrefetchList,
) {
    // A local that must be aligned makes the compiler align the stack, and so its spilled vectors.
    std::hint::black_box(&fearless_simd::u64x8::splat(simd, 0));
    let (words, row_words) = (windows.as_flattened_mut(), 4 * lanes(simd));
    into_vectors(simd, words);
    let mut len = words.len();
    with_steppers!(is_ternary::<S, S::u64s>(), task.vector_rule, steppers => {
        for (taken, &fetch) in upcoming[..task.depth as usize].iter().enumerate() {
            let (words, parity) = (&mut words[..len], task.parity.after(taken as u64));
            for wall in walls {
                let is_alive = task.is_finite && task.rule.is_background_alive(parity);
                wall.build(words, lanes(simd), taken, is_alive);
            }
            generation(simd, steppers[parity as usize], words, fetch);
            len -= 2 * row_words;
        }
    });
    into_rows(simd, &mut words[..len]);
}

/// Regroups the rows of a batch, so that a vector holds the same word of each window.
#[inline(always)]
pub fn into_vectors<S: Simd>(simd: S, words: &mut [u64]) {
    for row in words.chunks_exact_mut(4 * lanes(simd)) {
        let [a, b, c, d] = load(simd, row);
        let ((ab_even, ab_odd), (cd_even, cd_odd)) = (a.1.deinterleave(b.1), c.1.deinterleave(d.1));
        let ((w0, w2), (w1, w3)) = (ab_even.deinterleave(cd_even), ab_odd.deinterleave(cd_odd));
        store_row(simd, &[w0, w1, w2, w3], row);
    }
}

/// Undoes [`into_vectors`].
#[inline(always)]
pub fn into_rows<S: Simd>(simd: S, words: &mut [u64]) {
    for row in words.chunks_exact_mut(4 * lanes(simd)) {
        let [w0, w1, w2, w3] = load(simd, row);
        let ((ab_even, cd_even), (ab_odd, cd_odd)) = (w0.1.interleave(w2.1), w1.1.interleave(w3.1));
        let ((a, b), (c, d)) = (ab_even.interleave(ab_odd), cd_even.interleave(cd_odd));
        store_row(simd, &[a, b, c, d], row);
    }
}

/// Steps windows that have been through [`into_vectors`] by one generation, as [`step`] does.
#[inline(never)]
pub fn step_once(level: Level, rule: &VectorRule, words: &mut [u64]) {
    #[inline(always)]
    fn with<S: Simd>(simd: S, rule: &VectorRule, words: &mut [u64]) {
        std::hint::black_box(&fearless_simd::u64x8::splat(simd, 0));
        let fetch = [words.as_ptr().addr(); 2];
        with_steppers!(is_ternary::<S, S::u64s>(), rule, it => generation(simd, it[0], words, fetch));
    }
    dispatch!(level, simd => with(simd, rule, words));
}

impl Wall {
    /// Puts the wall's cells back as they must be, in windows whose rows have moved up `taken` times. What
    /// lies further out never reaches the board.
    #[inline(always)]
    pub fn build(&self, words: &mut [u64], lanes: usize, taken: usize, is_alive: bool) {
        let cells = if is_alive { self.bits } else { 0 };
        let [start, end] = [self.rows.start, self.rows.end]
            .map(|y| (y.saturating_sub(taken) * 4 * lanes).min(words.len()));
        let place = (self.word * lanes + self.lane) % (4 * lanes);
        for row in words[start..end].chunks_exact_mut(4 * lanes) {
            row[place] = row[place] & !self.bits | cells;
        }
    }
}

/// Steps one generation in place, two rows at a time: rows 1 and 2 of every four replace rows 0 and 1.
#[inline(always)]
fn generation<S: Simd, R: RowStepper<Vector<S>>>(
    simd: S,
    stepper: R,
    words: &mut [u64],
    mut fetch: [usize; 2],
) {
    let row_words = 4 * lanes(simd);
    let mut pairs = words.chunks_exact_mut(2 * row_words).map(|pair| pair.split_at_mut(row_words));
    let Some(mut last) = pairs.next() else { return };
    let mut west =
        [spreads::<S, R, 0>(simd, stepper, last.0), spreads::<S, R, 0>(simd, stepper, last.1)];
    let mut east =
        [spreads::<S, R, 2>(simd, stepper, last.0), spreads::<S, R, 2>(simd, stepper, last.1)];
    for pair in pairs {
        for address in &mut fetch {
            prefetch(simd, *address);
            *address += 2 * size_of::<Row>();
        }
        // Half a row at a time needs half the registers.
        west = step_half::<S, R, 0>(simd, stepper, west, &mut last, &pair);
        if !is_ternary::<S, S::u64s>() {
            // This makes the compiler load the rows again. With 16 registers it would otherwise spill them.
            compiler_fence(Ordering::SeqCst);
        }
        east = step_half::<S, R, 2>(simd, stepper, east, &mut last, &pair);
        last = pair;
    }
}

/// The spreads of two neighbouring words in each of two rows.
type Spreads<S, R> = [[<R as RowStepper<Vector<S>>>::Spread; 2]; 2];
type RowPair<'a> = (&'a mut [u64], &'a mut [u64]);

/// Steps words `FIRST` and `FIRST + 1`. Takes their spreads in `last`, and returns those in `pair`.
#[inline(always)]
fn step_half<S: Simd, R: RowStepper<Vector<S>>, const FIRST: usize>(
    simd: S,
    stepper: R,
    [above, upper]: Spreads<S, R>,
    last: &mut RowPair,
    pair: &RowPair,
) -> Spreads<S, R> {
    let (lower, below) = (
        spreads::<S, R, FIRST>(simd, stepper, pair.0),
        spreads::<S, R, FIRST>(simd, stepper, pair.1),
    );
    for k in 0..2 {
        let cells = [load(simd, last.1)[FIRST + k], load(simd, pair.0)[FIRST + k]];
        let next = stepper.step_pair([above[k], upper[k], lower[k], below[k]], cells);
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
fn spreads<S: Simd, R: RowStepper<Vector<S>>, const FIRST: usize>(
    simd: S,
    stepper: R,
    row: &[u64],
) -> [R::Spread; 2] {
    let [a, b, c, d] = load(simd, row);
    stepper.spreads(if FIRST == 0 {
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

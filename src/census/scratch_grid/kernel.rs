//! Steps one window of 64 by 64 cells up to 8 generations, in registers.
//!
//! In memory a word is a block of 8 by 8 cells, and a vector is a column of blocks. Swapping byte
//! r of vector i with byte i of vector r leaves row `8j + r` in lane j of vector r, so the rows
//! above and below a vector's are another vector's.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::STRIDE;
use crate::engine::vector::{RowStepper, Vector};

/// The side, in blocks, of the part of a window whose result is kept. One ring of blocks around it is
/// the halo.
pub const INNER: usize = 6;
/// The number of words in memory from a window's first block to its last, inclusive.
pub const SPAN: usize = 7 * STRIDE + 8;

type Window<S> = [u64x8<S>; 8];
/// Eight rows of 64 cells, as the steppers take them.
pub type Rows<S> = Vector<S, u64x8<S>>;

/// Steps the window at the start of `from` into `to`, and adds every cell that lived on the way to
/// `trace`. The two `steppers` take turns. Returns the blocks that changed: bit j of byte i for block j of column i.
#[inline(always)]
pub fn step<S: Simd>(
    simd: S,
    steppers: [impl RowStepper<Rows<S>>; 2],
    depth: u64,
    from: &[u64; SPAN],
    to: &mut [u64; SPAN],
    trace: Option<&mut [u64; SPAN]>,
) -> u64 {
    let mut rows = [u64x8::splat(simd, 0); 8];
    for (i, column) in rows.iter_mut().enumerate() {
        *column = load(simd, from, i);
    }
    rows = transposed(rows);
    let mut lived = rows;
    for taken in 0..depth {
        rows = generation(simd, steppers[taken as usize % 2], rows);
        if trace.is_some() {
            for k in 0..8 {
                lived[k] |= rows[k];
            }
        }
    }
    let is_inner = u64x8::from_slice(simd, &[0, !0, !0, !0, !0, !0, !0, 0]);
    if let Some(trace) = trace {
        let lived = transposed(lived);
        for (i, &column) in lived.iter().enumerate().skip(1).take(INNER) {
            store(load(simd, trace, i) | column & is_inner, trace, i);
        }
    }
    let (columns, mut changed) = (transposed(rows), 0);
    for (i, &column) in columns.iter().enumerate().skip(1).take(INNER) {
        changed |= (!column.simd_eq(load(simd, from, i)).to_bitmask() & 0x7e) << (8 * i);
        to[i * STRIDE + 1..][..INNER].copy_from_slice(&column.as_slice()[1..=INNER]);
    }
    changed
}

#[inline(always)]
fn load<S: Simd>(simd: S, blocks: &[u64; SPAN], column: usize) -> u64x8<S> {
    u64x8::from_slice(simd, &blocks[column * STRIDE..][..8])
}

#[inline(always)]
fn store<S: Simd>(vector: u64x8<S>, blocks: &mut [u64; SPAN], column: usize) {
    vector.store_slice(&mut blocks[column * STRIDE..][..8]);
}

#[inline(always)]
fn transposed<S: Simd>(window: Window<S>) -> Window<S> {
    let window = swapped::<S, 4>(window, 0x0000_0000_ffff_ffff);
    let window = swapped::<S, 2>(window, 0x0000_ffff_0000_ffff);
    swapped::<S, 1>(window, 0x00ff_00ff_00ff_00ff)
}

/// Swaps runs of `BYTES` bytes between vectors that are `BYTES` apart. `low` masks every other run.
#[inline(always)]
fn swapped<S: Simd, const BYTES: usize>(mut window: Window<S>, low: u64) -> Window<S> {
    let shift = 8 * BYTES as u32;
    for pair in 0..4 {
        let first = pair / BYTES * 2 * BYTES + pair % BYTES;
        let (a, b) = (window[first], window[first + BYTES]);
        window[first] = a & low | b << shift & !low;
        window[first + BYTES] = a >> shift & low | b & !low;
    }
    window
}

/// Steps the window one generation. Cells at its edges see wrong neighbours, but the errors stay in the halo.
#[inline(always)]
fn generation<S: Simd>(simd: S, stepper: impl RowStepper<Rows<S>>, rows: Window<S>) -> Window<S> {
    let mut spreads = [spread(simd, stepper, rows[0]); 10];
    for k in 1..8 {
        spreads[k + 1] = spread(simd, stepper, rows[k]);
    }
    (spreads[0], spreads[9]) = (spreads[8], spreads[1]);
    for above in spreads[0].as_mut() {
        above.1 = above.1.rotate_elements_right::<1>();
    }
    for below in spreads[9].as_mut() {
        below.1 = below.1.rotate_elements_left::<1>();
    }
    let mut next = rows;
    for k in [0, 2, 4, 6] {
        let around = [spreads[k], spreads[k + 1], spreads[k + 2], spreads[k + 3]];
        let [upper, lower] =
            stepper.step_pair(around, [Vector(simd, rows[k]), Vector(simd, rows[k + 1])]);
        (next[k], next[k + 1]) = (upper.1, lower.1);
    }
    next
}

#[inline(always)]
fn spread<S: Simd, R: RowStepper<Rows<S>>>(simd: S, stepper: R, row: u64x8<S>) -> R::Spread {
    let west = Vector(simd, row << 1u32);
    let own = Vector(simd, row);
    let east = Vector(simd, row >> 1u32);
    stepper.spreads([west, own, east, own])[0]
}

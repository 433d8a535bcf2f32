//! Steps a square of 32 by 32 cells by [`Lookup`], for HashLife.
//!
//! The square is small enough to keep a byte for each cell and a vector for each row. That spares packing
//! the cells again each generation, and lets it leave out the rows that are empty or no longer matter.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u32x8, u64x4};

use super::lookup::{Lookup, PICKED_BITS, pick, repeated, shuffle, top_bits};

const SIDE: usize = 32;
/// The width of the border around the middle, which is also the most generations that can be taken.
const BORDER: usize = 8;

/// Returns the middle 16 by 16 cells of `rows`, in which cell x is bit x, after `generations`. The two `lookups`
/// take turns, and must not have B0.
#[inline(always)]
pub fn middle_of_square<S: Simd>(
    simd: S,
    lookups: [&Lookup; 2],
    rows: &[u32; SIDE],
    generations: usize,
) -> [u16; 16] {
    let occupied = rows.iter().rfold(0u32, |bits, &row| bits << 1 | u32::from(row != 0));
    let (mut top, mut bottom) =
        (occupied.trailing_zeros() as usize, SIDE - occupied.leading_zeros() as usize);
    // A spare row at the end lets an odd number of rows be stepped in pairs.
    let mut cells = [u8x32::splat(simd, 0); SIDE + 1];
    for y in top..bottom {
        cells[y] = unpacked(simd, rows[y]);
    }
    for taken in 0..generations {
        // Only the rows within `reach` of the middle can still affect it.
        let reach = generations - 1 - taken;
        top = top.saturating_sub(1).max(BORDER - reach);
        bottom = (bottom + 1).min(SIDE - BORDER + reach);
        if top >= bottom {
            return [0; 16];
        }
        let tables = &lookups[taken % 2].tables;
        let (mut above, mut upper) = (spread(cells[top - 1]), spread(cells[top]));
        for y in (top..bottom).step_by(2) {
            let (lower, below) = (spread(cells[y + 1]), spread(cells[y + 2]));
            let index = lower | upper << 3 & repeated(8);
            let high_digits = [top_bits(simd, upper << 6), top_bits(simd, upper << 5)];
            for (row, outer) in [above, below].into_iter().enumerate() {
                let found = pick(simd, &tables[row], index, high_digits)
                    & shuffle(simd, &PICKED_BITS, outer);
                cells[y + row] = found.min(u8x32::splat(simd, 1));
            }
            (above, upper) = (lower, below);
        }
        // Rows that have come out empty need not be stepped again. Their cells are zero already.
        while top < bottom && is_empty(cells[top]) {
            top += 1;
        }
        while top < bottom && is_empty(cells[bottom - 1]) {
            bottom -= 1;
        }
    }
    let mut middle = [0; 16];
    for (packed, row) in middle.iter_mut().zip(&cells[BORDER..]) {
        *packed = (row.simd_eq(u8x32::splat(simd, 1)).to_bitmask() >> BORDER) as u16;
    }
    middle
}

#[inline(always)]
fn is_empty<S: Simd>(row: u8x32<S>) -> bool {
    row.simd_eq(u8x32::splat(row.simd, 0)).all_true()
}

/// Returns a byte of 0 or 1 for each bit.
#[inline(always)]
fn unpacked<S: Simd>(simd: S, bits: u32) -> u8x32<S> {
    let sources = u64x4::load_array(simd, [repeated(0), repeated(1), repeated(2), repeated(3)]);
    let bytes = u32x8::splat(simd, bits).to_bytes().swizzle_dyn_within_blocks(sources.to_bytes());
    let own_bits = u64x4::splat(simd, 0x8040_2010_0804_0201).to_bytes();
    (bytes & own_bits).min(u8x32::splat(simd, 1))
}

/// Returns each cell with those west and east of it, in the low three bits of its byte.
#[inline(always)]
fn spread<S: Simd>(row: u8x32<S>) -> u64x4<S> {
    let [west, own, east]: [u64x4<S>; 3] = [
        row.rotate_elements_right::<1>().bitcast(),
        row.bitcast(),
        row.rotate_elements_left::<1>().bitcast(),
    ];
    west | (own + own) | east << 2
}

//! Steps one window under any rule of range 1, with a byte for each cell.
//!
//! A cell can change only if one beside it just has, so only those parts of the window are looked up.

use std::cell::RefCell;

use fearless_simd::prelude::*;
use fearless_simd::u8x32;

use super::atlas::{HALO, HEIGHT};
use super::kernel::{self, Wall};
use crate::engine::FlatTree;
use crate::engine::interleave::{self, Row};

/// The cells that are looked up together. A row of a window has eight such parts, each with a bit in a byte.
const PART: usize = 32;
const STRIDE: usize = 8 * PART;
const ROWS: usize = (HEIGHT + 2 * HALO) as usize;

thread_local! {
    /// Two generations of a window. Each has a margin, because a part reads one cell beyond each of its ends.
    static BYTES: RefCell<Vec<u8>> = RefCell::new(vec![0; 2 * (ROWS * STRIDE + 2 * PART)]);
}

/// Steps the first `height` rows of one `lane` of the windows of the `digits`, in place.
#[inline(always)]
pub fn step<S: Simd>(
    simd: S,
    tree: &FlatTree,
    digits: &mut [&mut [Row]],
    (lane, height): (usize, usize),
    walls: &[Wall],
    depth: usize,
) {
    let (lanes, mut bytes) = (kernel::lanes(simd), BYTES.take());
    let (mut now, mut next) = bytes.split_at_mut(ROWS * STRIDE + 2 * PART);
    let place = |y: usize, part: usize| PART + y * STRIDE + part * PART;
    // At first, every cell that is not empty counts as having changed.
    let (mut changed, mut frozen) = ([0u64; ROWS], [[0; 4]; ROWS]);
    for y in 0..height {
        let mut parts = [u8x32::splat(simd, 0); 8];
        for (k, digit) in
            digits.iter().enumerate().filter(|(_, digit)| digit[y * lanes + lane] != [0; 4])
        {
            let words: [u32; 8] = halves(interleave::plain(digit[y * lanes + lane]));
            for (index, (part, bits)) in parts.iter_mut().zip(words).enumerate() {
                let is_set = <u8x32<S> as SimdBase<S>>::Mask::from_bitmask(simd, bits.into());
                *part |= is_set.select(u8x32::splat(simd, 1 << k), u8x32::splat(simd, 0));
                changed[y] |= summary(bits) << (3 * index);
            }
        }
        for (index, part) in parts.into_iter().enumerate() {
            part.store_slice(&mut now[place(y, index)..][..PART]);
            part.store_slice(&mut next[place(y, index)..][..PART]);
        }
    }
    for wall in walls.iter().filter(|wall| wall.lane == lane) {
        frozen[wall.rows.start..wall.rows.end.min(height)]
            .iter_mut()
            .for_each(|row| row[wall.word] |= wall.bits);
    }
    let mut has_ever_changed = [false; ROWS];
    for taken in 1..=depth {
        let mut above = changed[taken - 1];
        for y in taken..height - taken {
            let near = above | changed[y] | changed[y + 1];
            above = std::mem::take(&mut changed[y]);
            // A change at one end of a part also wakes the part beyond that end.
            let mut awake = (near | near << 2 | near >> 2) & WHOLE_PARTS;
            let walls =
                if frozen[y] == [0; 4] { [0; 8] } else { halves(interleave::plain(frozen[y])) };
            while awake != 0 {
                let index = awake.trailing_zeros() as usize / 3;
                awake &= awake - 1;
                let at = place(y, index);
                let mut cells = u8x32::load_array(simd, tree.step::<PART>(now, STRIDE, at));
                if walls[index] != 0 {
                    let is_wall =
                        <u8x32<S> as SimdBase<S>>::Mask::from_bitmask(simd, walls[index].into());
                    cells = is_wall.select(u8x32::splat(simd, 0), cells);
                }
                let differs =
                    cells.simd_ne(u8x32::from_slice(simd, &now[at..at + PART])).to_bitmask();
                changed[y] |= summary(differs as u32) << (3 * index);
                cells.store_slice(&mut next[at..at + PART]);
            }
            has_ever_changed[y] |= changed[y] != 0;
        }
        (now, next) = (next, now);
    }
    for y in (depth..height - depth).filter(|&y| has_ever_changed[y]) {
        for (k, digit) in digits.iter_mut().enumerate() {
            let mut words = [0; 4];
            for index in 0..8 {
                let part = u8x32::from_slice(simd, &now[place(y, index)..][..PART]) & (1u8 << k);
                words[index / 2] |=
                    part.simd_ne(u8x32::splat(simd, 0)).to_bitmask() << (index % 2 * PART);
            }
            digit[y * lanes + lane] = [0; 4];
            interleave::paint(&mut digit[y * lanes + lane], words, true);
        }
    }
    BYTES.set(bytes);
}

/// The middle bit of each part's [`summary`].
const WHOLE_PARTS: u64 = 0o22222222;

/// Returns three bits: whether the first of a part's `cells` is set, whether any is, and whether the last is.
#[inline(always)]
fn summary(cells: u32) -> u64 {
    u64::from(cells & 1 | u32::from(cells != 0) << 1 | cells >> 31 << 2)
}

#[inline(always)]
fn halves(words: [u64; 4]) -> [u32; 8] {
    std::array::from_fn(|index| (words[index / 2] >> (index % 2 * PART)) as u32)
}

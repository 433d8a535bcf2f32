//! The way both tiled engines store a row: its cells are interleaved across four words.
//!
//! ```text
//! word 0:  0  4  8 12 ...      The cells west of word 2's are word 1's, bit for bit, and so on.
//! word 1:  1  5  9 13 ...      Only the ends need a shift: west of word 0 is word 3 << 1, and
//! word 2:  2  6 10 14 ...      east of word 3 is word 0 >> 1.
//! word 3:  3  7 11 15 ...
//! ```

use std::array::from_fn;
use std::ops::Range;

use crate::geometry::Point;
use crate::pattern::{Word, low_bits};

/// A row of 256 cells on the CPU. A GPU texel is the low half of each word, 128 cells.
pub type Row = [u64; 4];

/// The row in which exactly these cells are set.
#[inline]
pub fn mask(cells: Range<i64>) -> Row {
    from_fn(|word| {
        let before = |cell: i64| low_bits((cell - word as i64 + 3) >> 2);
        before(cells.end) & !before(cells.start)
    })
}

/// Cuts words in reading order into rows of columns `width` cells wide, the first of which starts
/// at x = 0. `take` gets each row's column and y, and its cells in plain order after `halo` others.
#[inline(always)]
pub fn cut_into_rows(
    words: impl Iterator<Item = Word>,
    (width, halo): (i64, i64),
    mut take: impl FnMut(Point, [u64; 4]),
) {
    let (mut place, mut cells) = (Point::default(), [0; 5]);
    for Word { mut x, y, mut bits } in words {
        while bits != 0 {
            let mut within = x - place.x * width;
            if y != place.y || !(0..width).contains(&within) {
                if cells[0] | cells[1] | cells[2] | cells[3] != 0 {
                    take(place, [cells[0], cells[1], cells[2], cells[3]]);
                }
                place = Point::new(x.div_euclid(width), y);
                within = x.rem_euclid(width);
                cells = [0; 5];
            }
            let (room, at) = (width - within, (halo + within) as usize);
            let wide = u128::from(bits & low_bits(room)) << (at % 64);
            cells[at / 64] |= wide as u64;
            cells[at / 64 + 1] |= (wide >> 64) as u64;
            (x, bits) = (x + room, bits.unbounded_shr(room as u32));
        }
    }
    if cells[0] | cells[1] | cells[2] | cells[3] != 0 {
        take(place, [cells[0], cells[1], cells[2], cells[3]]);
    }
}

/// Sets or clears cells that are given in plain order.
#[inline(always)]
pub fn paint(row: &mut Row, cells: [u64; 4], alive: bool) {
    let dealt = transposed(swapped(cells, INTERLEAVE_SWAPS));
    *row = from_fn(|k| if alive { row[k] | dealt[k] } else { row[k] & !dealt[k] });
}

/// The row in plain order: bit i of word k is cell 64k + i.
#[inline(always)]
pub fn plain(row: Row) -> [u64; 4] {
    let [a, b, c, d] = INTERLEAVE_SWAPS;
    swapped(transposed(row), [d, c, b, a])
}

/// Swaps quarter j of word k with quarter k of word j.
#[inline(always)]
fn transposed(mut words: [u64; 4]) -> [u64; 4] {
    let [halves, quarters] = [(0xffff_ffff, 32), (0x0000_ffff_0000_ffff, 16)];
    for (first, second, (mask, distance)) in
        [(0, 2, halves), (1, 3, halves), (0, 1, quarters), (2, 3, quarters)]
    {
        let differ = (words[first] >> distance ^ words[second]) & mask;
        words[first] ^= differ << distance;
        words[second] ^= differ;
    }
    words
}

/// Appends the cells in `columns` of row `y`, whose cell 0 is at x = `left`.
#[inline]
pub fn append_words(words: &mut Vec<Word>, row: Row, left: i64, y: i64, columns: Range<i64>) {
    if row != [0; 4] {
        for (k, bits) in plain(row).into_iter().enumerate() {
            let word = Word { x: left + 64 * k as i64, y, bits }.clipped(columns.clone());
            if word.bits != 0 {
                words.push(word);
            }
        }
    }
}

/// The swaps that interleave 64 cells into four groups of 16, by rotating the six binary digits of a
/// bit's position two places to the right. That is four exchanges of two digits, and each is one delta
/// swap.
const INTERLEAVE_SWAPS: [(u64, u32); 4] =
    [exchange(0, 2), exchange(2, 4), exchange(1, 3), exchange(3, 5)];

/// The mask and the distance that exchange two digits of every bit's position.
const fn exchange(low: usize, high: usize) -> (u64, u32) {
    const HAS_DIGIT: [u64; 6] = [
        0xaaaa_aaaa_aaaa_aaaa,
        0xcccc_cccc_cccc_cccc,
        0xf0f0_f0f0_f0f0_f0f0,
        0xff00_ff00_ff00_ff00,
        0xffff_0000_ffff_0000,
        0xffff_ffff_0000_0000,
    ];
    (HAS_DIGIT[low] & !HAS_DIGIT[high], (1 << high) - (1 << low))
}

#[inline(always)]
fn swapped(mut words: [u64; 4], swaps: [(u64, u32); 4]) -> [u64; 4] {
    for (mask, distance) in swaps {
        for bits in &mut words {
            let differ = (*bits ^ *bits >> distance) & mask;
            *bits ^= differ ^ differ << distance;
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cell_x_is_bit_x_over_4_of_word_x_mod_4() {
        let one_in = |word, bit: i64| from_fn(|k| u64::from(k as i64 == word) << (bit % 64));
        for x in 0..256 {
            let mut row = [0; 4];
            paint(&mut row, one_in(x / 64, x), true);
            assert_eq!((row, row), (one_in(x % 4, x / 4), mask(x..x + 1)));
            assert_eq!(plain(row), one_in(x / 64, x));
        }
    }
}

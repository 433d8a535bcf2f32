//! The way both tiled engines store a row: dealt out in turn to four words.
//!
//! ```text
//! word 0:  0  4  8 12 ...      The cells west of word 2's are word 1's, bit for bit, and so on.
//! word 1:  1  5  9 13 ...      Only the ends need a shift: west of word 0 is word 3 << 1, and
//! word 2:  2  6 10 14 ...      east of word 3 is word 0 >> 1.
//! word 3:  3  7 11 15 ...
//! ```

use std::array::from_fn;
use std::ops::Range;

use crate::pattern::{Word, low_bits};

/// 256 cells on the CPU. A GPU texel is the low half of each word, 128 cells.
pub type Row = [u64; 4];

/// The row in which exactly these cells are set.
#[inline]
pub fn mask(cells: Range<i64>) -> Row {
    from_fn(|word| {
        let before = |cell: i64| low_bits((cell - word as i64 + 3) >> 2);
        before(cells.end) & !before(cells.start)
    })
}

/// Sets or clears the cells of `word` in a row whose cell 0 is at x = `left`.
#[inline]
pub fn paint(row: &mut Row, left: i64, word: Word, alive: bool) {
    let dealt = DEAL.iter().fold(word.bits, swap);
    for hand in 0..4 {
        let (first, bits) = (word.x - left + hand, dealt >> (16 * hand) & 0xffff);
        let bits = match first >> 2 {
            shift @ 0.. => bits.unbounded_shl(shift as u32),
            shift => bits.unbounded_shr(-shift as u32),
        };
        let target = &mut row[(first & 3) as usize];
        *target = if alive { *target | bits } else { *target & !bits };
    }
}

/// The row in plain order: bit i of word k is cell 64k + i.
#[inline]
pub fn plain(row: Row) -> [u64; 4] {
    from_fn(|k| {
        let dealt =
            (0..4).fold(0, |bits, hand| bits | (row[hand] >> (16 * k) & 0xffff) << (16 * hand));
        DEAL.iter().rev().fold(dealt, swap)
    })
}

/// Appends the cells in `columns` of row `y`, whose cell 0 is at x = `left`.
#[inline]
pub fn append_words(words: &mut Vec<Word>, row: Row, left: i64, y: i64, columns: Range<i64>) {
    if row != [0; 4] {
        let all = (0..4).zip(plain(row)).map(|(k, bits)| Word { x: left + 64 * k, y, bits });
        words.extend(all.map(|word| word.clipped(columns.clone())).filter(|word| word.bits != 0));
    }
}

/// Dealing 64 cells to four hands of 16 turns the six binary digits of a bit's position two places
/// to the right. That is four exchanges of two digits, and each is one delta swap.
const DEAL: [(u64, u32); 4] = [exchange(0, 2), exchange(2, 4), exchange(1, 3), exchange(3, 5)];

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

#[inline]
fn swap(bits: u64, &(mask, distance): &(u64, u32)) -> u64 {
    let differ = (bits ^ bits >> distance) & mask;
    bits ^ differ ^ differ << distance
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cell_x_is_bit_x_over_4_of_word_x_mod_4() {
        for (start, bit) in
            [-63, -2, 0, 77, 250].into_iter().flat_map(|x| (0..64).map(move |b| (x, b)))
        {
            let (mut row, x) = ([0; 4], start + bit);
            paint(&mut row, 1000, Word { x: 1000 + start, y: 0, bits: 1 << bit }, true);
            let inside = u64::from((0..256).contains(&x));
            let one_in = |word, bit: i64| {
                from_fn(|k| if k as i64 == word { inside << (bit & 63) } else { 0 })
            };
            assert_eq!(row, one_in(x % 4, x / 4));
            assert_eq!(row, mask(x..x + 1));
            assert_eq!(plain(row), one_in(x / 64, x));
        }
    }
}

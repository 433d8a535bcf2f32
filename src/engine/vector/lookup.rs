//! Steps any rule by looking each cell up in its table, with the shuffles that pick bytes from a vector.
//!
//! Two rows of three cells pick one of 64 bytes, and the third row picks a bit of that byte. The middle
//! two of four rows are looked up together, as both are picked by the same two rows.
//!
//! ```text
//!   above   a a a      upper's next state = bit aaa of byte uuulll of one table
//!   upper   u u u
//!   lower   l l l
//!   below   b b b      lower's next state = bit bbb of byte uuulll of another
//! ```
//!
//! A byte of a word holds eight cells, so each word takes eight such lookups.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use super::{RowStepper, Vector, Words, is_ternary};
use crate::rule::{Configuration, Rule};

/// A rule's table, laid out for shuffles.
#[derive(Clone)]
#[repr(align(64))]
pub struct Lookup {
    /// The bytes for the upper of two rows, and for the lower.
    pub(super) tables: [[u8; 64]; 2],
}

impl Lookup {
    pub fn new(rule: &Rule) -> Self {
        let mut tables = [[0; 64]; 2];
        for cells in Configuration::all().filter(|&cells| rule.next(cells)) {
            let [top, middle, bottom] = [0, 3, 6].map(|bit| usize::from(cells.0 >> bit & 7));
            tables[0][middle << 3 | bottom] |= 1 << top;
            tables[1][top << 3 | middle] |= 1 << bottom;
        }
        Self { tables }
    }
}

/// Runs `$body` with each of the constants as `$name`. A loop would be left rolled, with its indices and shifts variable.
macro_rules! unrolled {
    ($name:ident in [$($value:literal),+] $body:block) => {$({
        let $name = $value;
        $body
    })+};
}

/// A word with `byte` in each of its bytes.
pub(super) const fn repeated(byte: u8) -> u64 {
    u64::from_ne_bytes([byte; 8])
}

/// The bit that each row of three cells picks. The fourth bit of its nibble does not count.
pub(super) const PICKED_BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];

impl<S: Simd, V: Words<S>> RowStepper<Vector<S, V>> for &Lookup {
    /// Nibble n of word k holds, in its low three bits, the cells around the one at bit `4n + k`.
    type Spread = [Vector<S, V>; 4];

    #[inline(always)]
    fn spreads(self, mut words: [Vector<S, V>; 4]) -> [Self::Spread; 2] {
        // This transposes each square of four words by four bits.
        unrolled!(swap in [0, 1, 2, 3] {
            let (first, distance, mask) = [(0, 1, 0x55), (2, 1, 0x55), (0, 2, 0x33), (1, 2, 0x33)][swap];
            let (low, high) = (words[first].1, words[first + distance].1);
            let differ = (low >> distance as u32 ^ high) & repeated(mask);
            words[first].1 = low ^ differ << distance as u32;
            words[first + distance].1 = high ^ differ;
        });
        let mut right = words;
        for word in &mut right {
            word.1 >>= 1;
        }
        [words, right]
    }

    #[inline(always)]
    fn step_pair(self, rows: [Self::Spread; 4], _: [Vector<S, V>; 2]) -> [Vector<S, V>; 2] {
        self.look_up(&rows, is_ternary::<S, V>())
    }
}

impl Lookup {
    /// Returns the next state of the middle two rows. `is_wide` is for vectors whose shuffle reaches 64 bytes.
    #[inline(always)]
    fn look_up<S: Simd, V: Words<S>>(
        &self,
        rows: &[[Vector<S, V>; 4]; 4],
        is_wide: bool,
    ) -> [Vector<S, V>; 2] {
        let simd = rows[0][0].0;
        let none = V::splat(simd, 0);
        let mut next = [none; 2];
        unrolled!(k in [0, 1, 2, 3] {
            let [above, upper, lower, below] = [rows[0][k].1, rows[1][k].1, rows[2][k].1, rows[3][k].1];
            let low_digits = lower & repeated(0x77) | upper << 3 & repeated(0x88);
            unrolled!(nibble in [0u32, 4] {
                let index = match is_wide {
                    true => lower >> nibble & repeated(7) | (upper >> nibble & repeated(7)) << 3,
                    false => low_digits >> nibble & repeated(0xf),
                };
                let high_digits = [top_bits(simd, upper << (6 - nibble)), top_bits(simd, upper << (5 - nibble))];
                unrolled!(row in [0, 1] {
                    let bytes = match is_wide {
                        true => V::ByteVector::from_slice(simd, &self.tables[row]).swizzle_dyn(index.to_bytes()),
                        false => pick(simd, &self.tables[row], index, high_digits),
                    };
                    let picked = shuffle(simd, &PICKED_BITS, [above, below][row] >> nibble & repeated(0xf));
                    let is_dead = (V::from_bytes(bytes) & V::from_bytes(picked)).to_bytes().simd_eq(none.to_bytes());
                    let bit = V::splat(simd, repeated(1 << k << nibble));
                    next[row] |= V::from_bytes(is_dead.select(none.to_bytes(), bit.to_bytes()));
                });
            });
        });
        [Vector(simd, next[0]), Vector(simd, next[1])]
    }
}

type ByteMask<S, V> = <<V as SimdBase<S>>::ByteVector as SimdBase<S>>::Mask;

/// Returns which bytes have their top bit set.
#[inline(always)]
pub(super) fn top_bits<S: Simd, V: Words<S>>(simd: S, words: V) -> ByteMask<S, V> {
    words.to_bytes().simd_gt(V::ByteVector::splat(simd, 0x7f))
}

/// Looks bytes up in a table of 64 with shuffles that reach 16: four digits of each index go to the
/// shuffles, and the other two choose among their results.
#[inline(always)]
pub(super) fn pick<S: Simd, V: Words<S>>(
    simd: S,
    table: &[u8; 64],
    index: V,
    [fifth, sixth]: [ByteMask<S, V>; 2],
) -> V::ByteVector {
    let quarters = table.as_chunks().0;
    let low = fifth.select(shuffle(simd, &quarters[1], index), shuffle(simd, &quarters[0], index));
    let high = fifth.select(shuffle(simd, &quarters[3], index), shuffle(simd, &quarters[2], index));
    sixth.select(high, low)
}

/// Replaces each byte of `index`, which must be below 16, with that entry of `table`.
#[inline(always)]
pub(super) fn shuffle<S: Simd, V: Words<S>>(simd: S, table: &[u8; 16], index: V) -> V::ByteVector {
    let table = V::block_splat(u8x16::load_array_ref(simd, table).bitcast());
    table.to_bytes().swizzle_dyn_within_blocks(index.to_bytes())
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch, u64x8};

    use super::*;
    use crate::rule::Neighbourhood;

    /// The library stands in for the wide shuffle where a processor lacks it, so both ways run everywhere.
    fn looked_up<S: Simd>(
        simd: S,
        lookup: &Lookup,
        cells: &[[[u64; 8]; 4]; 4],
        is_wide: bool,
    ) -> [[u64; 8]; 2] {
        let spread = |row: [[u64; 8]; 4]| {
            lookup.spreads(row.map(|it| Vector(simd, u64x8::load_array(simd, it))))[1]
        };
        lookup.look_up(&cells.map(spread), is_wide).map(|next| next.1.to_array())
    }

    #[test]
    fn narrow_and_wide_shuffles_both_give_the_table() {
        let mut random = fastrand::Rng::with_seed(64);
        for _ in 0..20 {
            let table = [(); 512].map(|()| random.bool());
            let rule = Rule::from_fn(Neighbourhood::Moore, |cells| table[usize::from(cells.0)]);
            let cells = [(); 4].map(|()| [(); 4].map(|()| [(); 8].map(|()| random.u64(..))));
            let next = |top: usize, word: usize, bit: u32| {
                let cell = |at: usize| (cells[top + at / 3][1 + at % 3][word] >> bit & 1) << at;
                u64::from(table[(0..9).map(cell).sum::<u64>() as usize]) << bit
            };
            let expected: [[u64; 8]; 2] = [0, 1].map(|top| {
                std::array::from_fn(|word| (0..64).map(|bit| next(top, word, bit)).sum())
            });
            for is_wide in [false, true] {
                let found = dispatch!(Level::new(), simd => looked_up(simd, &Lookup::new(&rule), &cells, is_wide));
                assert_eq!(found, expected);
            }
        }
    }
}

//! Sets of tiles as bitsets, and tables of what follows from any set.
//!
//! What a set allows beside it, and its entropy, both come from sums over its tiles. So a set is split into
//! digits of 4 or 8 bits, and the sums are tabled for every value of every digit. A set then costs one
//! look-up for each digit of its words that are not 0.

use super::TileSet;

/// Entropy is kept in steps of a 32nd of a nat. Rank 0 is for a set of one tile.
pub const RANKS: usize = 320;
/// Digits have 8 bits if their table then takes no more bytes than this, and otherwise 4.
const CACHE_BYTES: usize = 1 << 20;

/// A block of as many words as the widest SIMD vector holds.
pub type SetBlock = [u64; 8];

pub fn members(set: &[u64]) -> impl Iterator<Item = usize> + Clone {
    set.iter().enumerate().flat_map(|(at, &word)| {
        let rest = std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)));
        rest.take_while(|&word| word != 0).map(move |word| 64 * at + word.trailing_zeros() as usize)
    })
}

#[inline(always)]
pub fn is_decided(set: &[u64]) -> bool {
    set.iter().map(|word| word.count_ones()).sum::<u32>() == 1
}

/// The tables that give the allowed neighbours and the entropy of any set of tiles.
pub struct Sets {
    /// The words in a set, and the bits in a digit of one.
    pub words: usize,
    digit_bits: usize,
    /// The tiles allowed on the four sides, as four sets laid end to end and cut into blocks. It is indexed
    /// by block, and then by a row for each value of each digit.
    supports: Vec<Vec<SetBlock>>,
    /// For each value of each digit, the sums over its tiles of `weight` and of `weight * ln(weight)`.
    terms: Vec<[f32; 2]>,
}

impl Sets {
    pub fn new(tiles: &TileSet) -> Self {
        let words = tiles.count().div_ceil(64);
        let blocks = words.div_ceil(2);
        let digit_bits =
            if tiles.count() * 32 * blocks * size_of::<SetBlock>() <= CACHE_BYTES { 8 } else { 4 };
        let rows = (64 * words / digit_bits) << digit_bits;
        let (mut supports, mut terms) = (vec![vec![[0; 8]; rows]; blocks], vec![[0.0; 2]; rows]);
        for row in (0..rows).filter(|row| row % (1 << digit_bits) != 0) {
            // Each row is built from its lowest tile and the earlier row that lacks that tile.
            let tile = (row >> digit_bits) * digit_bits + row.trailing_zeros() as usize;
            let rest = row & (row - 1);
            let Some(&weight) = tiles.weights.get(tile) else { continue };
            terms[row] = [terms[rest][0] + weight, terms[rest][1] + weight * weight.ln()];
            supports.iter_mut().for_each(|rows| rows[row] = rows[rest]);
            for (number, side) in tiles.sides.iter().enumerate() {
                for partner in side.partners[usize::from(side.labels[tile])]
                    .iter()
                    .map(|&partner| usize::from(partner))
                {
                    let word = number * words + partner / 64;
                    supports[word / 8][row][word % 8] |= 1 << (partner % 64);
                }
            }
        }
        Self { words, digit_bits, supports, terms }
    }

    pub fn of(&self, tiles: impl IntoIterator<Item = usize>) -> Vec<u64> {
        let mut set = vec![0; self.words];
        tiles.into_iter().for_each(|tile| set[tile / 64] |= 1 << (tile % 64));
        set
    }

    /// Calls `take` with the table row of each digit of `set`, skipping words that are 0.
    #[inline(always)]
    fn for_rows(&self, set: &[u64], mut take: impl FnMut(usize)) {
        for (at, &word) in set.iter().enumerate() {
            match self.digit_bits {
                _ if word == 0 => {}
                8 => Self::rows_of::<8>(at, word, &mut take),
                _ => Self::rows_of::<4>(at, word, &mut take),
            }
        }
    }

    #[inline(always)]
    fn rows_of<const BITS: usize>(at: usize, word: u64, take: &mut impl FnMut(usize)) {
        for digit in 0..64 / BITS {
            let value = (word >> (BITS * digit)) as usize % (1 << BITS);
            take((64 / BITS * at + digit) << BITS | value);
        }
    }

    /// Allocates the scratch space for [`Self::support`].
    pub fn blocks(&self) -> Vec<SetBlock> {
        vec![[0; 8]; self.supports.len()]
    }

    /// What may be on each side of a cell that is one of `set`: four sets, one after another.
    #[inline(always)]
    pub fn support<'a>(&self, set: &[u64], blocks: &'a mut [SetBlock]) -> &'a [u64] {
        for (block, rows) in blocks.iter_mut().zip(&self.supports) {
            let mut sum = [0; 8];
            self.for_rows(
                set,
                #[inline(always)]
                |row| {
                    let row = &rows[row];
                    for word in 0..8 {
                        sum[word] |= row[word];
                    }
                },
            );
            *block = sum;
        }
        blocks.as_flattened()
    }

    #[inline(always)]
    pub fn rank(&self, set: &[u64]) -> usize {
        if is_decided(set) {
            return 0;
        }
        let (mut sum, mut logs) = (0.0, 0.0);
        self.for_rows(set, |row| {
            (sum, logs) = (sum + self.terms[row][0], logs + self.terms[row][1])
        });
        ((32.0 * (f32::ln(sum) - logs / sum)) as usize + 1).min(RANKS - 1)
    }
}

//! Words of 64 cells that may be in any state.

use std::ops::Range;

use super::Word;
use crate::geometry::Point;
use crate::rule::LiveStates;

/// 64 cells side by side, as a stack of [`Word`]s: bit i of `digits[k]` is binary digit k of the state of the cell
/// at (`x + i`, `y`).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StateWord {
    pub x: i64,
    pub y: i64,
    pub digits: [u64; 8],
}

impl StateWord {
    /// Puts the cells of `word` in `state`.
    #[inline]
    pub fn of(Word { x, y, bits }: Word, state: u8) -> Self {
        Self { x, y, digits: std::array::from_fn(|k| bits * u64::from(state >> k & 1)) }
    }

    /// Packs up to 64 states, the first of which is at `start`.
    #[inline]
    pub fn of_states(start: Point, states: &[u8]) -> Self {
        let mut digits = [0; 8];
        for (index, chunk) in states.chunks(8).enumerate() {
            let bytes = chunk.iter().rfold(0, |bytes, &state| bytes << 8 | u64::from(state));
            for (k, digit) in digits.iter_mut().enumerate() {
                *digit |= u64::from(lowest_bits(bytes >> k)) << (8 * index);
            }
        }
        Self { x: start.x, y: start.y, digits }
    }

    #[inline]
    fn with(&self, bits: u64) -> Word {
        Word { x: self.x, y: self.y, bits }
    }

    /// The cells whose state has binary digit `k` set.
    #[inline]
    pub fn digit(&self, k: usize) -> Word {
        self.with(self.digits[k])
    }

    /// The cells that are not empty.
    #[inline]
    pub fn occupied(&self) -> Word {
        self.with(self.digits.iter().fold(0, |any, digit| any | digit))
    }

    #[inline]
    pub fn live(&self, live: LiveStates) -> Word {
        match live {
            LiveStates::AllButEmpty => self.occupied(),
            LiveStates::Odd => self.digit(0),
            LiveStates::Only(_) => {
                let parts = self.by_state().filter(|&(state, _)| live.contains(state));
                self.with(parts.fold(0, |bits, (_, word)| bits | word.bits))
            }
        }
    }

    #[inline]
    fn state_of(&self, bit: u32) -> u8 {
        self.digits.iter().rfold(0, |state, digit| state << 1 | (digit >> bit & 1) as u8)
    }

    /// Returns the state of the cell at `bit`, and all the cells that are in that state.
    #[inline]
    fn like(&self, bit: u32) -> (u8, u64) {
        let differing = |all: u64, digit: &u64| all | digit ^ (digit >> bit & 1).wrapping_neg();
        (self.state_of(bit), !self.digits.iter().fold(0, differing))
    }

    /// Yields each state that occurs, other than 0, with its cells.
    #[inline]
    pub fn by_state(self) -> impl Iterator<Item = (u8, Word)> {
        let mut left = self.occupied().bits;
        std::iter::from_fn(move || {
            let (state, bits) = self.like((left != 0).then(|| left.trailing_zeros())?);
            left &= !bits;
            Some((state, self.with(bits)))
        })
    }

    /// Yields the runs of cells that share a state other than 0, from west to east.
    #[inline]
    pub fn runs(self) -> impl Iterator<Item = (Range<i64>, u8)> {
        let mut left = self.occupied().bits;
        std::iter::from_fn(move || {
            let start = (left != 0).then(|| left.trailing_zeros())?;
            let (state, bits) = self.like(start);
            let end = start + (bits >> start).trailing_ones();
            left &= u64::MAX.unbounded_shl(end);
            Some((self.x + i64::from(start)..self.x + i64::from(end), state))
        })
    }

    /// Yields the cells that are not empty, with their states, from west to east.
    pub fn cells(self) -> impl Iterator<Item = (Point, u8)> {
        self.occupied().points().map(move |cell| (cell, self.state_of((cell.x - self.x) as u32)))
    }

    /// Replaces each state but 0 with its entry in `map`.
    pub fn mapped(self, map: &[u8; 256]) -> Self {
        self.by_state().fold(Self { digits: [0; 8], ..self }, |all, (state, word)| {
            let part = Self::of(word, map[usize::from(state)]);
            Self { digits: std::array::from_fn(|k| all.digits[k] | part.digits[k]), ..all }
        })
    }

    #[inline]
    pub fn moved(self, by: Point) -> Self {
        Self { x: self.x + by.x, y: self.y + by.y, ..self }
    }

    /// Empties the cells outside `columns`.
    #[inline]
    pub fn clipped(self, columns: Range<i64>) -> Self {
        let kept = self.with(u64::MAX).clipped(columns).bits;
        Self { digits: self.digits.map(|digit| digit & kept), ..self }
    }
}

/// Gathers the lowest bit of each of eight bytes. The product lays them side by side in its top byte.
#[inline(always)]
fn lowest_bits(bytes: u64) -> u8 {
    ((bytes & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

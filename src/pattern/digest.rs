//! A fingerprint of a set of cells that any engine can compute from the way it stores them.
//!
//! The digest is the sum of `2^x * ROW_FACTOR^y` over the live cells, modulo the product of two
//! primes. Parts add up and a move is a multiplication, so a GPU sums its tiles and HashLife its
//! nodes; and a row of cells is simply the binary number it looks like.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Mul, Sub};
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Word;
use crate::geometry::Point;

/// Safe primes of which 2 and [`ROW_FACTOR`] are primitive roots. Shaders work modulo each in turn.
pub(crate) const PRIMES: [u32; 2] = [1_831_567_667, 1_540_483_739];
pub(crate) const ROW_FACTOR: u32 = 1_234_567_892;
const MODULUS: u64 = PRIMES[0] as u64 * PRIMES[1] as u64;
/// Any factor raised to this power is 1, so a negative coordinate can be used as an exponent modulo this.
const PERIOD: i64 = (PRIMES[0] as i64 - 1) * (PRIMES[1] as i64 - 1);

/// A fingerprint that is equal for equal cells in equal places. It guards against accidents, not forgery.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Digest(u64);

impl Digest {
    /// Returns the digest of one live cell. Multiplying by it moves a digest by that offset.
    pub fn of_cell(Point { x, y }: Point) -> Self {
        Self(2).power(x) * Self(ROW_FACTOR.into()).power(y)
    }

    /// Returns the digest of 64 cells that start at the origin.
    #[inline]
    fn of_bits(bits: u64) -> Self {
        Self(bits % MODULUS)
    }

    pub fn of_word(word: Word) -> Self {
        Self::of_bits(word.bits) * Self::of_cell(Point::new(word.x, word.y))
    }

    /// Returns the digest that leaves these remainders when divided by [`PRIMES`].
    pub(crate) fn from_remainders([first, second]: [u64; 2]) -> Self {
        let [p, q] = PRIMES.map(|prime| Self(prime.into()));
        // By Fermat, q^(p-1) is 1 modulo p; and it is 0 modulo q.
        Self::of_bits(first) * q.power(p.0 as i64 - 1)
            + Self::of_bits(second) * p.power(q.0 as i64 - 1)
    }

    /// Returns the digest of up to 128 words, one above the other, from the origin down.
    #[inline]
    pub(crate) fn of_column(words: impl Iterator<Item = u64>) -> Self {
        static FACTORS: LazyLock<[Digest; 128]> =
            LazyLock::new(|| std::array::from_fn(|y| Digest::of_cell(Point::new(0, y as i64))));
        // Half words leave room to add up the products before dividing.
        let [low, high] = words.zip(&*FACTORS).fold([0; 2], |[low, high], (bits, factor)| {
            let times = |half: u64| u128::from(half) * u128::from(factor.0);
            [low + times(bits & 0xffff_ffff), high + times(bits >> 32)]
        });
        Self::reduced(low) + Self::reduced(high) * Self(1 << 32)
    }

    fn reduced(exact: u128) -> Self {
        Self((exact % u128::from(MODULUS)) as u64)
    }

    fn power(self, exponent: i64) -> Self {
        let (mut result, mut square) = (Self(1), self);
        let mut exponent = exponent.rem_euclid(PERIOD);
        while exponent > 0 {
            if exponent & 1 == 1 {
                result = result * square;
            }
            (square, exponent) = (square * square, exponent >> 1);
        }
        result
    }
}

/// Adds up the digests of many words, which is quickest if they come in reading order.
#[derive(Default)]
pub(crate) struct DigestSum {
    /// The digests of the cells of row 0 at which words have started.
    columns: FxHashMap<i64, Digest>,
    /// The last word's row, and the sum of that row's words as if it were row 0.
    row: (i64, Digest),
    earlier_rows: Digest,
}

impl DigestSum {
    /// Adds a stack of words that start at one cell. Each counts twice as much as the one before.
    pub fn add(&mut self, Point { x, y }: Point, digits: &[u64]) {
        if y != self.row.0 {
            (self.earlier_rows, self.row) = (self.total(), (y, Digest::default()));
        }
        let column = *self.columns.entry(x).or_insert_with(|| Digest::of_cell(Point::new(x, 0)));
        let stack = digits.iter().rfold(0, |higher, &bits| 2 * higher + u128::from(bits));
        self.row.1 = self.row.1 + Digest::reduced(stack) * column;
    }

    pub fn total(&self) -> Digest {
        self.earlier_rows + self.row.1 * Digest::of_cell(Point::new(0, self.row.0))
    }
}

impl Add for Digest {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::of_bits(self.0 + other.0)
    }
}

impl Sub for Digest {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + Self(MODULUS - other.0)
    }
}

impl Mul for Digest {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self::reduced(u128::from(self.0) * u128::from(other.0))
    }
}

impl Sum for Digest {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Add::add)
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl serde::Serialize for Digest {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_the_sum_of_its_cells() {
        let word = Word { x: -70, y: -3, bits: 0xdead_beef_0000_0f0f };
        assert_eq!(Digest::of_word(word), word.points().map(Digest::of_cell).sum());
    }

    #[test]
    fn a_move_and_its_opposite_cancel() {
        let far = Point::new(1 << 59, -12_345);
        assert_eq!(Digest::of_cell(far) * Digest::of_cell(-far), Digest(1));
    }

    #[test]
    fn remainders_determine_the_digest() {
        let digest = Digest::of_cell(Point::new(1234, -99));
        assert_eq!(Digest::from_remainders(PRIMES.map(|p| digest.0 % u64::from(p))), digest);
    }
}

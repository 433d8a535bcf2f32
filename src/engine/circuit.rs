//! Life as logic gates, each of which works on a whole word of cells at once.
//!
//! A circuit is written once, over any [`Wire`]: the CPU runs it on vectors, and the GPU engine
//! runs it on symbols to print it as WGSL. It works in two steps, so that neighbours share gates:
//! add each cell to the cells west and east of it, then add three such sums, one above the other.
//!
//! These circuits came from a simulated-annealing search over gate networks that charged half
//! for a gate which two rows can share. Their inner wires are whatever the search found; the test
//! below tries every input.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// A word of independent bits.
pub trait Wire:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// A wire of this kind with every bit set to `bit`.
    fn constant(self, bit: bool) -> Self;

    /// Computes a three-input gate whose output is bit `4a + 2b + c` of `TABLE`.
    #[inline(always)]
    fn lookup<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        let of_c =
            |at: i32| c.select(c.constant(TABLE >> at & 2 != 0), c.constant(TABLE >> at & 1 != 0));
        a.select(b.select(of_c(6), of_c(4)), b.select(of_c(2), of_c(0)))
    }

    /// Returns `set` where this wire is set and `clear` where it is clear.
    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        (set ^ clear) & self ^ clear
    }
}

impl Wire for u64 {
    #[inline(always)]
    fn constant(self, bit: bool) -> Self {
        Self::from(bit).wrapping_neg()
    }
}

/// The number of live cells among three side by side, in binary.
#[derive(Clone, Copy)]
pub struct Sum<W> {
    pub ones: W,
    pub twos: W,
}

/// A network of gates that computes Life's next generation.
pub trait LifeCircuit: Copy {
    /// The sums around the middle two of four cells side by side.
    #[inline(always)]
    fn sums<W: Wire>(self, [west, left, right, east]: [W; 4]) -> [Sum<W>; 2] {
        let (one, both) = (left ^ right, left & right);
        [
            Sum { ones: one ^ west, twos: both | one & west },
            Sum { ones: one ^ east, twos: both | one & east },
        ]
    }

    /// Whether [`Self::next`] needs the cell's own row first in its pair.
    const OWN_ROW_FIRST: bool = false;

    /// The next state of `cell`. Its own row's sum is one of `pair`, and `outer` is the sum of the
    /// row on its other side.
    fn next<W: Wire>(self, pair: [Sum<W>; 2], outer: Sum<W>, cell: W) -> W;

    /// The next state of the middle two of four rows. Gates that depend on those two alone come out
    /// the same for both, and compilers keep one copy.
    #[inline(always)]
    fn next_pair<W: Wire>(
        self,
        [above, upper, lower, below]: [Sum<W>; 4],
        cells: [W; 2],
    ) -> [W; 2] {
        let second = if Self::OWN_ROW_FIRST { [lower, upper] } else { [upper, lower] };
        [self.next([upper, lower], above, cells[0]), self.next(second, below, cells[1])]
    }
}

/// Life in 16 two-input gates a word: for AVX2 and for GPUs without three-input logic.
#[derive(Clone, Copy)]
pub struct BinaryLife;

impl LifeCircuit for BinaryLife {
    #[inline(always)]
    fn next<W: Wire>(self, [a, b]: [Sum<W>; 2], outer: Sum<W>, cell: W) -> W {
        let ones = a.ones ^ b.ones;
        let partial = b.twos ^ a.ones & b.ones;
        let twos = a.twos ^ partial;
        let two_to_five = partial | a.twos ^ b.twos;

        let any_ones = outer.ones | ones;
        let off_by_two = outer.twos ^ twos ^ any_ones;
        let three_or_four = !off_by_two & (two_to_five ^ !twos & any_ones);
        three_or_four & (cell | outer.ones ^ ones)
    }
}

/// Life in 8 three-input gates a word: for NVIDIA's LOP3.
#[derive(Clone, Copy)]
pub struct TernaryLife;

impl LifeCircuit for TernaryLife {
    #[inline(always)]
    fn sums<W: Wire>(self, [west, left, right, east]: [W; 4]) -> [Sum<W>; 2] {
        [[west, left, right], [left, right, east]].map(|[a, b, c]| Sum {
            ones: W::lookup::<0x96>(a, b, c),
            twos: W::lookup::<0xe8>(a, b, c),
        })
    }

    #[inline(always)]
    fn next<W: Wire>(self, [a, b]: [Sum<W>; 2], outer: Sum<W>, cell: W) -> W {
        // Three wires say all that matters about the pair's total.
        let both_twos = a.twos & b.twos;
        let first = W::lookup::<0x43>(a.ones, b.ones, both_twos);
        let second = W::lookup::<0x93>(b.ones, both_twos, first);
        let third = W::lookup::<0xa9>(a.twos, b.twos, second);

        let low = W::lookup::<0xe5>(outer.ones, cell, first);
        let high = W::lookup::<0x1c>(outer.twos, third, low & !second);
        W::lookup::<0x98>(cell, low, high)
    }
}

/// [`TernaryLife`] for AVX-512, whose three-input gate overwrites an input. Its sums spend half a
/// gate more a word, and save more than that in copies.
#[derive(Clone, Copy)]
pub struct OverwritingLife;

impl LifeCircuit for OverwritingLife {
    #[inline(always)]
    fn sums<W: Wire>(self, [west, left, right, east]: [W; 4]) -> [Sum<W>; 2] {
        let one = left ^ right;
        [
            Sum { ones: one ^ west, twos: W::lookup::<0xca>(one, west, left) },
            Sum { ones: one ^ east, twos: W::lookup::<0xca>(one, east, left) },
        ]
    }

    #[inline(always)]
    fn next<W: Wire>(self, pair: [Sum<W>; 2], outer: Sum<W>, cell: W) -> W {
        TernaryLife.next(pair, outer, cell)
    }
}

/// Life in 12 instructions a word where three-input XOR, OR and AND-OR are one each: for AMD.
#[derive(Clone, Copy)]
pub struct AndOrLife;

impl LifeCircuit for AndOrLife {
    const OWN_ROW_FIRST: bool = true;

    #[inline(always)]
    fn next<W: Wire>(self, [a, b]: [Sum<W>; 2], outer: Sum<W>, cell: W) -> W {
        let odd = a.ones ^ b.ones ^ outer.ones;
        let odd_outer = outer.ones & odd;
        let twos = a.twos ^ b.twos ^ (a.ones | b.ones);
        let off_by_two = outer.twos ^ odd_outer ^ twos;
        let dies = odd_outer & (a.twos & b.ones) | (b.twos & outer.twos | off_by_two);
        dies ^ (cell | odd | dies)
    }
}

/// Life in 11.5 instructions a word where bit-select is one: for NEON, and AMD's newer compilers.
#[derive(Clone, Copy)]
pub struct SelectLife;

impl LifeCircuit for SelectLife {
    #[inline(always)]
    fn sums<W: Wire>(self, [west, left, right, east]: [W; 4]) -> [Sum<W>; 2] {
        let one = left ^ right;
        [
            Sum { ones: one ^ west, twos: one.select(west, left) },
            Sum { ones: one ^ east, twos: one.select(east, left) },
        ]
    }

    #[inline(always)]
    fn next<W: Wire>(self, [a, b]: [Sum<W>; 2], outer: Sum<W>, cell: W) -> W {
        let (ones, one_two) = (a.ones ^ b.ones, a.twos ^ b.twos);
        let carry = a.ones & !ones;
        let (twos, fours) = (carry ^ one_two, one_two.select(carry, b.twos));
        let middling = fours.select(twos, ones);

        let odd_twos = outer.twos ^ twos;
        let one_pair = odd_twos & !fours;
        let low = ones.select(fours, odd_twos).select(outer.ones, cell);
        outer.ones.select(low, middling).select(one_pair, low)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Wire for bool {
        fn constant(self, bit: bool) -> Self {
            bit
        }
    }

    /// Tries every block of 4 by 4 cells.
    fn assert_plays_life(circuit: impl LifeCircuit) {
        for block in 0..1u32 << 16 {
            let cell = |x: usize, y: usize| block >> (4 * y + x) & 1 == 1;
            let rows = [0, 1, 2, 3].map(|y| circuit.sums([0, 1, 2, 3].map(|x| cell(x, y))));
            for x in [1, 2] {
                let expected = [1, 2].map(|y| {
                    let neighbours = (block & 0x757 << (4 * (y - 1) + x - 1)).count_ones();
                    neighbours == 3 || neighbours == 2 && cell(x, y)
                });
                let next = circuit.next_pair(rows.map(|row| row[x - 1]), [cell(x, 1), cell(x, 2)]);
                assert_eq!(next, expected, "{block:#x}");
            }
        }
    }

    #[test]
    fn every_life_circuit_is_life() {
        assert_plays_life(BinaryLife);
        assert_plays_life(TernaryLife);
        assert_plays_life(OverwritingLife);
        assert_plays_life(AndOrLife);
        assert_plays_life(SelectLife);
    }
}

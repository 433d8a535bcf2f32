//! One circuit for every rule that only counts its eight neighbours.
//!
//! The nine cells are added up in binary. For each total, the rule makes the next state one of four
//! *outcomes*: dead, alive, the cell as it is, or its opposite. Written as an exclusive-or of products of
//! the total's digits, the rule is ten terms, each an outcome too:
//!
//! ```text
//! next = t0 ^ ones & t1 ^ twos & (t2 ^ ones & t3) ^ fours & (t4 ^ ...) ^ eights & (t8 ^ ones & t9)
//! ```
//!
//! The four outcomes are kept in memory and each term is loaded from one of them. So a rule is ten addresses,
//! and choosing among them costs no gate.

use std::cell::Cell;

use fearless_simd::prelude::*;

use super::{RowStepper, Vector, Words, is_ternary};
use crate::engine::circuit::{BinaryLife, OverwritingLife, Wire};

/// A rule's terms. Bit 0 of each is the outcome for a dead cell, and bit 1 that for a live one.
#[derive(Clone, Copy)]
pub struct Terms([u8; 10]);

impl Terms {
    /// Takes the masks of [`Rule::counts`](crate::rule::Rule::counts).
    pub fn new([birth, survival]: [u16; 2]) -> Self {
        // No live cell has a total of 0, and no dead one a total of 9. Giving those the outcomes of 8 and of 1
        // empties the last two terms, unless eight neighbours differ from none.
        let [birth, survival] = [birth | (birth & 2) << 8, survival << 1 | survival >> 7 & 1];
        let mut terms =
            std::array::from_fn(|total| (birth >> total & 1 | (survival >> total & 1) << 1) as u8);
        for digit in [1, 2, 4, 8] {
            for total in (0..10).filter(|total| total & digit != 0) {
                terms[total] ^= terms[total ^ digit];
            }
        }
        Self(terms)
    }

    pub fn need_eights(self) -> bool {
        self.0[8..] != [0, 0]
    }
}

/// Room for the widest vector.
type Outcome = [Cell<u64>; 8];

/// The memory for the four outcomes, in the order of the terms' values.
#[repr(align(64))]
pub struct Outcomes([Outcome; 4]);

impl Outcomes {
    #[inline(always)]
    pub fn new() -> Self {
        let none = || [const { Cell::new(0) }; 8];
        Self([none(), none(), none(), [const { Cell::new(!0) }; 8]])
    }
}

/// The stepper for a rule's terms. Without `EIGHTS` it leaves out the last two.
#[derive(Clone, Copy)]
pub struct Totals<'a, const EIGHTS: bool> {
    outcomes: &'a Outcomes,
    terms: [&'a Outcome; 10],
}

impl<'a, const EIGHTS: bool> Totals<'a, EIGHTS> {
    #[inline(always)]
    pub fn new(Terms(terms): Terms, outcomes: &'a Outcomes) -> Self {
        let mut places = [&outcomes.0[0]; 10];
        for (place, term) in places.iter_mut().zip(terms) {
            *place = &outcomes.0[usize::from(term) % 4];
        }
        Self { outcomes, terms: places }
    }

    /// Returns the next state of `cell`, given the sums of its pair of rows and of the third.
    #[inline(always)]
    fn next<S: Simd, V: Words<S>>(
        self,
        [a, b, outer]: [[Vector<S, V>; 2]; 3],
        cell: Vector<S, V>,
    ) -> Vector<S, V> {
        let (ones, carry) = add(a[0], b[0], outer[0]);
        let (twos, fours) = add(a[1], b[1], outer[1]);
        let (twos, fours, eights) = (twos ^ carry, fours ^ twos & carry, fours & (twos & carry));

        for (outcome, cells) in [(1, !cell), (2, cell)] {
            self.outcomes.0[outcome]
                .iter()
                .zip(cells.1.as_slice())
                .for_each(|(word, &it)| word.set(it));
        }
        let mut pairs = [cell; 5];
        for (pair, terms) in pairs.iter_mut().zip(self.terms.as_chunks::<2>().0) {
            *pair = load(cell.0, terms[0]) ^ ones & load(cell.0, terms[1]);
        }
        let below_eight = pairs[0] ^ twos & pairs[1] ^ fours & (pairs[2] ^ twos & pairs[3]);
        if EIGHTS { below_eight ^ eights & pairs[4] } else { below_eight }
    }
}

impl<S: Simd, V: Words<S>, const EIGHTS: bool> RowStepper<Vector<S, V>> for Totals<'_, EIGHTS> {
    /// The two digits of a sum.
    type Spread = [Vector<S, V>; 2];

    #[inline(always)]
    fn spreads(self, cells: [Vector<S, V>; 4]) -> [Self::Spread; 2] {
        if is_ternary::<S, V>() {
            OverwritingLife.spreads(cells)
        } else {
            BinaryLife.spreads(cells)
        }
    }

    #[inline(always)]
    fn step_pair(
        self,
        [above, upper, lower, below]: [Self::Spread; 4],
        cells: [Vector<S, V>; 2],
    ) -> [Vector<S, V>; 2] {
        [self.next([upper, lower, above], cells[0]), self.next([upper, lower, below], cells[1])]
    }
}

#[inline(always)]
fn load<S: Simd, V: Words<S>>(simd: S, outcome: &Outcome) -> Vector<S, V> {
    Vector(simd, V::from_slice(simd, &outcome.each_ref().map(Cell::get)[..V::LEN]))
}

/// Adds three bits. With two-input gates, the two that depend on `a` and `b` alone serve both rows of a pair.
#[inline(always)]
fn add<S: Simd, V: Words<S>>(
    a: Vector<S, V>,
    b: Vector<S, V>,
    c: Vector<S, V>,
) -> (Vector<S, V>, Vector<S, V>) {
    if is_ternary::<S, V>() {
        (Vector::lookup::<0x96>(a, b, c), Vector::lookup::<0xe8>(a, b, c))
    } else {
        (a ^ b ^ c, a & b | (a ^ b) & c)
    }
}

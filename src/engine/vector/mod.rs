//! The processor's vectors as [`Wire`]s, and the fastest way to step each kind of rule on them.
//!
//! | rule | how |
//! |---|---|
//! | Life | the searched circuit that suits the vectors |
//! | any other that counts its eight neighbours | a fixed circuit that the rule configures (`totals.rs`) |
//! | all others | a lookup in the table, a byte for each cell, by the vectors' shuffles (`lookup.rs`, `square.rs`) |
//!
//! The circuits that `compiler` makes for the GPU would have to be interpreted here, which is slower
//! than the lookup.

mod lookup;
mod square;
mod totals;

use std::ops::{BitAnd, BitOr, BitXor, Not};

use fearless_simd::prelude::*;
use fearless_simd::u64x2;

use lookup::Lookup;
pub use square::middle_of_square;
use totals::Terms;
pub use totals::{Outcomes, Totals};

use super::circuit::{LifeCircuit, Sum, Wire};
use crate::rule::{Rule, RulePair};

/// Words of 64 cells, by default as many as the widest register holds.
#[derive(Clone, Copy)]
pub struct Vector<S: Simd, V = <S as Simd>::u64s>(pub S, pub V);

/// A vector of 64-bit words.
pub trait Words<S: Simd>: SimdInt<S, Element = u64, Block = u64x2<S>> {}
impl<S: Simd, V: SimdInt<S, Element = u64, Block = u64x2<S>>> Words<S> for V {}

macro_rules! forward_operator {
    ($($operator:ident $method:ident),+) => {$(
        impl<S: Simd, V: Words<S>> $operator for Vector<S, V> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0, self.1.$method(other.1))
            }
        }
    )+};
}
forward_operator!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<S: Simd, V: Words<S>> Not for Vector<S, V> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0, !self.1)
    }
}

impl<S: Simd, V: Words<S>> Wire for Vector<S, V> {
    #[inline(always)]
    fn constant(self, bit: bool) -> Self {
        Self(self.0, V::splat(self.0, u64::from(bit).wrapping_neg()))
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn lookup<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        use fearless_simd::{Avx512, u64x8};
        fearless_simd::kernel!(
            #[inline(always)]
            fn ternary<const TABLE: i32>(
                token: Avx512,
                a: &[u64],
                b: &[u64],
                c: &[u64],
            ) -> u64x8<Avx512> {
                let wide = |words| u64x8::from_slice(token, words).into();
                std::arch::x86_64::_mm512_ternarylogic_epi64::<TABLE>(wide(a), wide(b), wide(c))
                    .simd_into(token)
            }
        );
        let token = a.0.level().as_avx512().expect("only AVX-512 runs the ternary circuit");
        let result = ternary::<TABLE>(token, a.1.as_slice(), b.1.as_slice(), c.1.as_slice());
        Self(a.0, V::from_slice(a.0, result.as_slice()))
    }
}

/// Whether vectors `V` are AVX-512's widest, which have three-input gates and shuffles that reach 64 bytes. No
/// other processor's own vectors have eight words.
#[inline(always)]
pub fn is_ternary<S: Simd, V: Words<S>>() -> bool {
    S::u64s::LEN == 8 && V::LEN == 8
}

/// Steps rows of cells in two stages, so that neighbours share work: each cell is first combined with those
/// west and east of it, and then three such spreads, one above the other, decide a cell.
pub trait RowStepper<W>: Copy {
    /// What the rule needs to know of three cells side by side.
    type Spread: Copy + AsMut<[W]>;

    /// The spreads around the middle two of four cells side by side.
    fn spreads(self, cells: [W; 4]) -> [Self::Spread; 2];

    /// The next state of the middle two of four rows, whose `cells` are given too.
    fn step_pair(self, rows: [Self::Spread; 4], cells: [W; 2]) -> [W; 2];
}

impl<C: LifeCircuit, W: Wire> RowStepper<W> for C {
    type Spread = [W; 2];

    #[inline(always)]
    fn spreads(self, cells: [W; 4]) -> [[W; 2]; 2] {
        let [left, right] = self.sums(cells);
        [[left.ones, left.twos], [right.ones, right.twos]]
    }

    #[inline(always)]
    fn step_pair(self, rows: [[W; 2]; 4], cells: [W; 2]) -> [W; 2] {
        self.next_pair(rows.map(|[ones, twos]| Sum { ones, twos }), cells)
    }
}

/// A rule in the form that vectors step fastest, for even generations and for odd ones.
#[derive(Clone)]
pub enum VectorRule {
    Life,
    Totals([Terms; 2]),
    Lookup(Box<[Lookup; 2]>),
}

impl VectorRule {
    pub fn new(RulePair(rules): RulePair) -> Self {
        if rules.iter().all(|rule| rule.plays_as(&Rule::LIFE)) {
            return Self::Life;
        }
        match rules.each_ref().map(Rule::counts) {
            [Some(even), Some(odd)] => Self::Totals([even, odd].map(Terms::new)),
            _ => Self::Lookup(rules.each_ref().map(Lookup::new).into()),
        }
    }
}

/// Evaluates `$body` with a [`RowStepper`] for each parity of the [`VectorRule`] `$rule`. `$is_ternary` is
/// [`is_ternary`] for the vectors that it will step.
macro_rules! with_steppers {
    ($is_ternary:expr, $rule:expr, $steppers:ident => $body:expr) => {{
        use $crate::engine::circuit::{BinaryLife, OverwritingLife, SelectLife};
        use $crate::engine::vector::{Outcomes, Totals, VectorRule};
        match $rule {
            VectorRule::Life if $is_ternary => {
                let $steppers = [OverwritingLife; 2];
                $body
            }
            VectorRule::Life if cfg!(target_arch = "aarch64") => {
                let $steppers = [SelectLife; 2];
                $body
            }
            VectorRule::Life => {
                let $steppers = [BinaryLife; 2];
                $body
            }
            &VectorRule::Totals([even, odd]) if even.need_eights() || odd.need_eights() => {
                let outcomes = &Outcomes::new();
                let $steppers = [Totals::<true>::new(even, outcomes), Totals::new(odd, outcomes)];
                $body
            }
            &VectorRule::Totals([even, odd]) => {
                let outcomes = &Outcomes::new();
                let $steppers = [Totals::<false>::new(even, outcomes), Totals::new(odd, outcomes)];
                $body
            }
            VectorRule::Lookup(lookups) => {
                let $steppers = lookups.each_ref();
                $body
            }
        }
    }};
}
pub(crate) use with_steppers;

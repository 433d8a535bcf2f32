//! The processor's vectors as [`Wire`]s, and the circuit that suits each kind.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use fearless_simd::prelude::*;

use super::circuit::Wire;

/// Words of 64 cells, by default as many as the widest register holds.
#[derive(Clone, Copy)]
pub struct Vector<S: Simd, V = <S as Simd>::u64s>(pub S, pub V);

/// A vector of 64-bit words.
pub trait Words<S: Simd>: SimdInt<S, Element = u64> {}
impl<S: Simd, V: SimdInt<S, Element = u64>> Words<S> for V {}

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

/// Whether the vectors have three-input gates. Only AVX-512 does, and only its vectors have eight words.
#[inline(always)]
pub fn has_ternary_logic<S: Simd>(_: S) -> bool {
    S::u64s::LEN == 8
}

/// Evaluates `$body` with the fastest circuit for `$rule` on `$simd`.
macro_rules! with_circuit {
    ($simd:expr, $rule:expr, $circuit:ident => $body:expr) => {{
        use $crate::engine::circuit::{BinaryLife, OverwritingLife, SelectLife};
        match $rule {
            $crate::rule::Rule::LIFE if $crate::engine::vector::has_ternary_logic($simd) => {
                let $circuit = OverwritingLife;
                $body
            }
            $crate::rule::Rule::LIFE if cfg!(target_arch = "aarch64") => {
                let $circuit = SelectLife;
                $body
            }
            $crate::rule::Rule::LIFE => {
                let $circuit = BinaryLife;
                $body
            }
            $circuit => $body,
        }
    }};
}
pub(crate) use with_circuit;

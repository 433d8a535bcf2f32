//! Counts the neighbours of a rectangle of cells by running sums, and tests the counts against the rule.
//!
//! The sums wrap round, in the narrowest lanes that can tell every count from every other. The rows are streamed:
//! only those that a tap can still reach are kept.

use std::ops::Range;

use bytemuck::Pod;
use fearless_simd::prelude::*;

use super::taps::{ACROSS, Taps};
use crate::geometry::{Point, Rect};
use crate::rule::Counts;

/// The number in a lane.
pub trait Lane: Pod + Default + 'static {
    /// For each byte of cells, each cell as a number, and then the running sums of those.
    const SPREAD: &[[[Self; 8]; 256]; 2];

    fn wrapping(number: i64) -> Self;
    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
}

macro_rules! lanes {
    ($($lane:ty)+) => {$(
        impl Lane for $lane {
            const SPREAD: &[[[Self; 8]; 256]; 2] = &{
                let (mut tables, mut at) = ([[[0; 8]; 256]; 2], 0usize);
                while at < 8 * 256 {
                    let (byte, bit) = (at / 8, at % 8);
                    tables[0][byte][bit] = (byte >> bit & 1) as Self;
                    tables[1][byte][bit] = (byte & ((2 << bit) - 1)).count_ones() as Self;
                    at += 1;
                }
                tables
            };

            #[inline(always)]
            fn wrapping(number: i64) -> Self {
                number as Self
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn times(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }
        }
    )+};
}

lanes!(u8 u16 u32);

/// The cells that count, for a rectangle of the unrolled grid.
pub struct Neighbours {
    /// The rectangle, whose width is a multiple of 64.
    pub cells: Rect,
    /// Each factor, and the rows of the cells that have it.
    pub planes: Vec<(i64, Vec<u64>)>,
}

/// Returns the rectangle that the sums must cover, for the cells of `region`. Its columns are whole bytes from those
/// of `region`.
pub fn summed_for(taps: &Taps, region: Rect) -> Rect {
    let reach = taps.reach();
    let whole_bytes = |cells: i64| (cells + 7) & !7;
    Rect::spanning(
        region.x - whole_bytes(-reach.x)..region.right() + whole_bytes(reach.right() - 1),
        region.y + reach.y..region.bottom() + reach.bottom() - 1,
    )
}

/// Returns the cells of `region` that are alive next, unless they are dying. `live` are those that are alive now.
/// `VECTORS` vectors `V` must hold 64 cells, and the width of `region` must be a multiple of that.
#[inline(always)]
pub fn lives<S: Simd, V: SimdInt<S, Element: Lane>, const VECTORS: usize>(
    simd: S,
    (taps, counts): (&Taps, &[Counts; 2]),
    neighbours: &Neighbours,
    (region, live): (Rect, &[u64]),
) -> Vec<u64> {
    let (summed, reach) = (summed_for(taps, region), taps.reach());
    let (width, words) = (summed.width as usize, region.width as usize / 64);
    let (stride, ring_rows) = (width.next_multiple_of(64) + 64, reach.height as usize + 1);
    let is_across = taps.sums.first() == Some(&ACROSS);
    let later_sums = &taps.sums[usize::from(is_across)..];
    let zeros = |lanes| vec![V::Element::default(); lanes];
    // The ring has the rows of the last table. Of each table before it, this row and the last are enough.
    let (mut ring, mut earlier) =
        (zeros(ring_rows * stride), vec![[zeros(stride), zeros(stride)]; later_sums.len()]);
    let mut parts = [zeros(width), zeros(width)];
    let tests = counts
        .each_ref()
        .map(|counts| Vec::from_iter(counts.iter().map(|range| Test::<V>::of(simd, range))));
    // Each tap is a place in the ring, which moves on by a row for each row of the result.
    let place_of = |Point { x, y }: Point| {
        (y - reach.y) as usize * stride + (region.x - summed.x + x) as usize
    };
    let mut places =
        Vec::from_iter(taps.taps.iter().map(|&(offset, weight)| (place_of(offset), weight)));
    let mut lives = Vec::with_capacity(live.len());
    let mut live_rows = live.chunks_exact(words);
    for (index, y) in summed.rows().enumerate() {
        let [last, this] = [index + ring_rows - 1, index].map(|row| row % ring_rows * stride);
        let [last, this] =
            ring.get_disjoint_mut([last..last + stride, this..this + stride]).expect("two rows");
        let first_table = earlier.first_mut().map_or(&mut *this, |[_, row]| row);
        spread(
            neighbours,
            (Point::new(summed.x, y), is_across),
            &mut first_table[..width],
            &mut parts,
        );
        for (number, &way) in later_sums.iter().enumerate() {
            let (done, rest) = earlier.split_at_mut(number + 1);
            let (last, this) = match rest.first_mut() {
                Some([last, this]) => {
                    std::mem::swap(last, this);
                    (&last[..], &mut this[..])
                }
                None => (&*last, &mut *this),
            };
            sum_along(way, &done[number][1][..width], last, this);
        }
        if index + 1 < reach.height as usize {
            continue;
        }
        for (word, &live) in live_rows.next().into_iter().flatten().enumerate() {
            let mut totals = [V::splat(simd, Default::default()); VECTORS];
            for &(place, weight) in &places {
                let lanes = &ring[place + 64 * word..][..64];
                for (k, total) in totals.iter_mut().enumerate() {
                    let sums = V::from_slice(simd, &lanes[k * V::LEN..][..V::LEN]);
                    *total = match weight {
                        1 => *total + sums,
                        -1 => *total - sums,
                        _ => *total + sums * V::splat(simd, Lane::wrapping(weight)),
                    };
                }
            }
            lives.push(passing(&tests[0], &totals) & !live | passing(&tests[1], &totals) & live);
        }
        for (place, _) in &mut places {
            *place = if *place + stride < ring.len() {
                *place + stride
            } else {
                *place + stride - ring.len()
            };
        }
    }
    lives
}

/// A range of counts, for testing lanes that have wrapped round.
struct Test<V> {
    first: V,
    span: V,
}

impl<V> Test<V> {
    #[inline(always)]
    fn of<S: Simd>(simd: S, range: &Range<i64>) -> Self
    where
        V: SimdInt<S, Element: Lane>,
    {
        let (first, span) =
            (Lane::wrapping(range.start), Lane::wrapping(range.end - 1 - range.start));
        Self { first: V::splat(simd, first), span: V::splat(simd, span) }
    }
}

/// Returns a bit for each of 64 totals that passes any of the tests.
#[inline(always)]
fn passing<S: Simd, V: SimdInt<S>, const VECTORS: usize>(
    tests: &[Test<V>],
    totals: &[V; VECTORS],
) -> u64 {
    let mut bits = 0;
    for test in tests {
        for (k, &total) in totals.iter().enumerate() {
            bits |= (total - test.first).simd_le(test.span).to_bitmask() << (k * V::LEN);
        }
    }
    bits
}

/// Fills `row` with the factors of the cells from `start` on or, if `is_summed`, with their running sums.
///
/// Each eight lanes are the sum of two parts: their own from a table, and what is carried from those before. The parts
/// are stored whole and added in a second loop, because a compiler adds eight lanes one at a time.
#[inline(always)]
fn spread<T: Lane>(
    neighbours: &Neighbours,
    (start, is_summed): (Point, bool),
    row: &mut [T],
    [own, carried]: &mut [Vec<T>; 2],
) {
    let (Point { x, y }, table) =
        (start - neighbours.cells.corner(), &T::SPREAD[usize::from(is_summed)]);
    let (words, counted) = (neighbours.cells.width as usize / 64, if is_summed { 0xff } else { 0 });
    let is_plain = matches!(neighbours.planes[..], [(1, _)]);
    if !is_plain {
        row.fill(T::default());
    }
    for (factor, plane) in &neighbours.planes {
        let bytes: &[u8] = bytemuck::cast_slice(&plane[y as usize * words..][..words]);
        let (factor, mut before) = (T::wrapping(*factor), T::default());
        let eights = own.as_chunks_mut().0.iter_mut().zip(carried.as_chunks_mut::<8>().0);
        for ((own, carried), &byte) in eights.zip(&bytes[x as usize / 8..]) {
            (*own, *carried) = (table[usize::from(byte)], [before; 8]);
            before = before.plus(T::wrapping((byte & counted).count_ones().into()));
        }
        let lanes = row.iter_mut().zip(own.iter().zip(&*carried));
        if is_plain {
            for (lane, (own, carried)) in lanes {
                *lane = own.plus(*carried);
            }
        } else {
            for (lane, (own, carried)) in lanes {
                *lane = lane.plus(own.plus(*carried).times(factor));
            }
        }
    }
}

/// Fills `this` with the running sums of `terms` along `way`, given the `last` row of those sums. A sum may start
/// from anything, since the taps cancel it.
#[inline(always)]
fn sum_along<T: Lane>(way: Point, terms: &[T], last: &[T], this: &mut [T]) {
    if way == ACROSS {
        let mut sum = T::default();
        for (lane, &term) in this.iter_mut().zip(terms) {
            sum = sum.plus(term);
            *lane = sum;
        }
        return;
    }
    let (skipped, last) = (usize::from(way.x > 0), &last[usize::from(way.x < 0)..]);
    for ((lane, &term), &before) in this[skipped..].iter_mut().zip(&terms[skipped..]).zip(last) {
        *lane = term.plus(before);
    }
}

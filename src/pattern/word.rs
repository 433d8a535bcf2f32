//! Words of 64 cells side by side, the unit in which cells pass between files and engines.

use std::ops::Range;

use crate::geometry::{Isometry, Point, Rect};

/// 64 cells side by side. Bit i is the cell at (`x + i`, `y`).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Word {
    pub x: i64,
    pub y: i64,
    pub bits: u64,
}

impl Word {
    /// Returns the same word without the cells outside `columns`.
    #[inline]
    pub fn clipped(self, columns: Range<i64>) -> Self {
        if columns.start <= self.x && self.x + 64 <= columns.end {
            return self;
        }
        let west_of = |x: i64| low_bits(x - self.x);
        Self { bits: self.bits & west_of(columns.end) & !west_of(columns.start), ..self }
    }

    #[inline]
    pub fn moved(self, by: Point) -> Self {
        Self { x: self.x + by.x, y: self.y + by.y, bits: self.bits }
    }

    /// Yields the cells to which `isometry` takes these: in one word, unless it turns rows into columns.
    #[inline]
    pub fn placed(self, isometry: Isometry) -> impl Iterator<Item = Self> {
        let mut left = self.bits;
        std::iter::from_fn(move || {
            let lowest = (left != 0).then(|| left.trailing_zeros())?;
            let (first, bits) = match isometry.orientation.east() {
                Point { x: 1, y: 0 } => (0, std::mem::take(&mut left)),
                Point { x: -1, y: 0 } => (63, std::mem::take(&mut left).reverse_bits()),
                _ => {
                    left &= left - 1;
                    (lowest, 1)
                }
            };
            let Point { x, y } = isometry.of(Point::new(self.x + i64::from(first), self.y));
            Some(Self { x, y, bits })
        })
    }

    /// Returns the same cells in two words that start at multiples of 64. Either may be empty.
    #[inline]
    pub fn aligned(self) -> [Self; 2] {
        let (x, wide) = (self.x & !63, u128::from(self.bits) << (self.x & 63));
        [
            Self { x, bits: wide as u64, ..self },
            Self { x: x + 64, bits: (wide >> 64) as u64, ..self },
        ]
    }

    /// Returns the tight box of a word that is not empty.
    #[inline]
    pub fn bounds(self) -> Rect {
        let (first, end) = (self.bits.trailing_zeros(), 64 - self.bits.leading_zeros());
        Rect::new(self.x + i64::from(first), self.y, i64::from(end - first), 1)
    }

    /// Returns the runs of live cells, from west to east.
    #[inline]
    pub fn runs(self) -> impl Iterator<Item = Range<i64>> {
        // A bit that differs from the one below it starts a run or ends one.
        let mut edges = self.bits ^ self.bits << 1;
        let mut next_edge = move || {
            let edge = edges.trailing_zeros();
            edges &= edges.wrapping_sub(1);
            i64::from(edge)
        };
        std::iter::from_fn(move || {
            let start = next_edge();
            (start < 64).then(|| self.x + start..self.x + next_edge())
        })
    }

    pub fn points(self) -> impl Iterator<Item = Point> {
        self.runs().flatten().map(move |x| Point::new(x, self.y))
    }
}

/// Returns a word whose lowest `count` bits are set, for any count.
#[inline]
pub(crate) fn low_bits(count: i64) -> u64 {
    ((1u128 << count.clamp(0, 64)) - 1) as u64
}

//! Points and rectangles, measured in cells, and the ways to turn them. x grows to the east and y to the south.

mod orientation;

use std::ops::{Add, Mul, Neg, Range, Sub};

pub use orientation::{Isometry, Lattice, Orientation};
use serde::{Deserialize, Serialize};

/// No cell lies further than this from the origin on either axis, so that sums and differences of
/// coordinates cannot overflow.
pub const COORDINATE_LIMIT: i64 = 1 << 60;

/// The position of a cell, or the offset from one cell to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    pub x: i64,
    pub y: i64,
}

impl Point {
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul<i64> for Point {
    type Output = Self;

    fn mul(self, factor: i64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Neg for Point {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

/// A block of cells whose top-left cell is (`x`, `y`).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rect {
    pub x: i64,
    pub y: i64,
    pub width: i64,
    pub height: i64,
}

impl Rect {
    /// The rectangle of every cell that has coordinates.
    pub const EVERYWHERE: Self = Self::new(0, 0, 0, 0).grown(COORDINATE_LIMIT);

    pub const fn new(x: i64, y: i64, width: i64, height: i64) -> Self {
        Self { x, y, width, height }
    }

    pub const fn spanning(columns: Range<i64>, rows: Range<i64>) -> Self {
        Self::new(columns.start, rows.start, columns.end - columns.start, rows.end - rows.start)
    }

    pub const fn corner(self) -> Point {
        Point::new(self.x, self.y)
    }

    /// The first column past the rectangle.
    pub const fn right(self) -> i64 {
        self.x + self.width
    }

    /// The first row past the rectangle.
    pub const fn bottom(self) -> i64 {
        self.y + self.height
    }

    pub const fn columns(self) -> Range<i64> {
        self.x..self.right()
    }

    pub const fn rows(self) -> Range<i64> {
        self.y..self.bottom()
    }

    pub const fn area(self) -> u128 {
        self.width as u128 * self.height as u128
    }

    pub const fn grown(self, margin: i64) -> Self {
        Self::spanning(
            self.x - margin..self.right() + margin,
            self.y - margin..self.bottom() + margin,
        )
    }

    pub const fn moved(self, by: Point) -> Self {
        Self::new(self.x + by.x, self.y + by.y, self.width, self.height)
    }

    pub const fn of_cell(cell: Point) -> Self {
        Self::new(cell.x, cell.y, 1, 1)
    }

    /// Returns the box around the rectangle, turned or mirrored about the cell at the origin.
    #[inline]
    pub fn oriented(self, orientation: Orientation) -> Self {
        let corner = |x, y| Self::of_cell(orientation.of(Point::new(x, y)));
        let column = |x| corner(x, self.y).union(corner(x, self.bottom() - 1));
        column(self.x).union(column(self.right() - 1))
    }

    /// Returns the rectangle to which `isometry` takes this one, which must not be empty.
    #[inline]
    pub fn placed(self, Isometry { orientation, offset }: Isometry) -> Self {
        if orientation == Orientation::IDENTITY { self } else { self.oriented(orientation) }
            .moved(offset)
    }

    pub const fn centre(self) -> Point {
        Point::new(self.x + self.width / 2, self.y + self.height / 2)
    }

    pub fn contains(self, other: Self) -> bool {
        self.union(other) == self
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let overlap = Self::spanning(
            self.x.max(other.x)..self.right().min(other.right()),
            self.y.max(other.y)..self.bottom().min(other.bottom()),
        );
        (overlap.width > 0 && overlap.height > 0).then_some(overlap)
    }

    /// Returns the smallest rectangle that holds both rectangles.
    pub fn union(self, other: Self) -> Self {
        Self::spanning(
            self.x.min(other.x)..self.right().max(other.right()),
            self.y.min(other.y)..self.bottom().max(other.bottom()),
        )
    }

    /// Returns the squares that this rectangle touches in a grid of `width` by `height` squares with a
    /// corner at the origin, as a rectangle of column and row numbers.
    #[inline]
    pub fn in_grid(self, width: i64, height: i64) -> Self {
        Self::spanning(
            self.x.div_euclid(width)..(self.right() - 1).div_euclid(width) + 1,
            self.y.div_euclid(height)..(self.bottom() - 1).div_euclid(height) + 1,
        )
    }

    /// Returns every point inside, in reading order.
    pub fn points(self) -> impl Iterator<Item = Point> {
        self.rows().flat_map(move |y| self.columns().map(move |x| Point::new(x, y)))
    }

    /// Cuts the rectangle into full-width bands from top to bottom, each of at most `cells` cells or one row.
    pub fn bands(self, cells: i64) -> impl Iterator<Item = Self> {
        let rows = (cells / self.width.max(1)).max(1);
        self.rows()
            .step_by(rows as usize)
            .map(move |y| Self::spanning(self.columns(), y..self.bottom().min(y + rows)))
    }
}

/// Returns `dividend / divisor` rounded up, for a positive divisor.
pub(crate) const fn div_ceil(dividend: i64, divisor: i64) -> i64 {
    (dividend + divisor - 1).div_euclid(divisor)
}

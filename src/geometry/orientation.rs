//! The ways to turn, mirror and move cells, on squares and on hexagons.

use super::Point;

/// A way to turn and mirror a pattern, stored as the directions that east and south become.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Orientation([Point; 2]);

impl Orientation {
    pub const IDENTITY: Self = Self([Point::new(1, 0), Point::new(0, 1)]);
    pub const CLOCKWISE: Self = Self([Point::new(0, 1), Point::new(-1, 0)]);
    pub const LEFT_TO_RIGHT: Self = Self([Point::new(-1, 0), Point::new(0, 1)]);
    pub const TOP_TO_BOTTOM: Self = Self([Point::new(1, 0), Point::new(0, -1)]);
    pub const HALF_TURN: Self = Self([Point::new(-1, 0), Point::new(0, -1)]);

    /// The orientation in which east and south become these directions.
    #[inline]
    pub(crate) const fn pointing(east: Point, south: Point) -> Self {
        Self([east, south])
    }

    /// The eight orientations of the square lattice.
    pub fn all() -> impl Iterator<Item = Self> {
        Lattice::Square.orientations()
    }

    pub fn then(self, next: Self) -> Self {
        Self(self.0.map(|way| next.of(way)))
    }

    #[inline]
    pub fn inverse(self) -> Self {
        let [east, south] = self.0;
        let sign = east.x * south.y - east.y * south.x;
        Self([Point::new(south.y, -east.y) * sign, Point::new(-south.x, east.x) * sign])
    }

    /// The direction that east becomes.
    #[inline]
    pub fn east(self) -> Point {
        self.0[0]
    }

    /// The direction that south becomes.
    #[inline]
    pub fn south(self) -> Point {
        self.0[1]
    }

    #[inline]
    pub fn of(self, point: Point) -> Point {
        self.0[0] * point.x + self.0[1] * point.y
    }
}

/// A rigid motion of cells: an orientation about the cell at the origin, and then a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Isometry {
    pub orientation: Orientation,
    pub offset: Point,
}

impl Isometry {
    pub const fn moving(offset: Point) -> Self {
        Self { orientation: Orientation::IDENTITY, offset }
    }

    /// Returns the motion with this orientation that takes the cell `from` to the cell `to`.
    #[inline]
    pub fn taking(from: Point, to: Point, orientation: Orientation) -> Self {
        Self { orientation, offset: to - orientation.of(from) }
    }

    #[inline]
    pub fn of(self, cell: Point) -> Point {
        self.orientation.of(cell) + self.offset
    }

    #[inline]
    pub fn inverse(self) -> Self {
        Self::taking(self.offset, Point::default(), self.orientation.inverse())
    }

    /// Returns this motion followed by a move.
    #[inline]
    pub fn moved(self, by: Point) -> Self {
        Self { offset: self.offset + by, ..self }
    }
}

/// The shape of the cells. Hexagons have square coordinates too, as in Golly: each row stands half a
/// cell west of the row above, so the cells to the north-east and south-west are not neighbours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Lattice {
    #[default]
    Square,
    Hexagonal,
}

impl Lattice {
    /// The distance between rows of hexagons that are one unit wide.
    const HEXAGON_ROW: f64 = 0.866_025_403_784_438_6;

    /// The smallest turn clockwise that takes cells to cells.
    pub fn clockwise(self) -> Orientation {
        match self {
            Self::Square => Orientation::CLOCKWISE,
            Self::Hexagonal => Orientation([Point::new(1, 1), Point::new(-1, 0)]),
        }
    }

    /// The orientation that swaps the left and the right of a picture of the cells.
    pub fn left_to_right(self) -> Orientation {
        match self {
            Self::Square => Orientation::LEFT_TO_RIGHT,
            Self::Hexagonal => Orientation([Point::new(-1, 0), Point::new(1, 1)]),
        }
    }

    pub fn top_to_bottom(self) -> Orientation {
        self.left_to_right().then(Orientation::HALF_TURN)
    }

    /// Yields the 8 orientations of squares, or the 12 of hexagons. The first is the identity.
    pub fn orientations(self) -> impl Iterator<Item = Orientation> {
        let turns = move |first| {
            std::iter::successors(Some(first), move |last: &Orientation| {
                Some(last.then(self.clockwise())).filter(|next| *next != first)
            })
        };
        [Orientation::IDENTITY, self.left_to_right()].into_iter().flat_map(turns)
    }

    /// Converts an offset in coordinates to one in a picture, in which a cell is one unit wide.
    pub fn to_picture(self, [x, y]: [f64; 2]) -> [f64; 2] {
        match self {
            Self::Square => [x, y],
            Self::Hexagonal => [x - y / 2.0, y * Self::HEXAGON_ROW],
        }
    }

    /// Returns the whole coordinates of the cell that covers a place. A cell's centre is at half past its own.
    pub fn cell_at(self, place: [f64; 2]) -> [f64; 2] {
        if self == Self::Square {
            return place.map(f64::floor);
        }
        let [left, top] = place.map(|at| (at - 0.5).floor());
        let distance = |[x, y]: &[f64; 2]| {
            let [across, down] = self.to_picture([x + 0.5 - place[0], y + 0.5 - place[1]]);
            across.hypot(down)
        };
        let around = [[left, top], [left + 1.0, top], [left, top + 1.0], [left + 1.0, top + 1.0]];
        around.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or_default()
    }

    /// The reverse of [`Self::to_picture`].
    pub fn to_coordinates(self, [x, y]: [f64; 2]) -> [f64; 2] {
        match self {
            Self::Square => [x, y],
            Self::Hexagonal => [x + y / Self::HEXAGON_ROW / 2.0, y / Self::HEXAGON_ROW],
        }
    }
}

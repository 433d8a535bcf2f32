//! The grids that a board can have: the unbounded plane, and all of Golly's bounded grids.
//!
//! A grid whose edges are joined is seen *unrolled*: as a plane that is covered with copies of the
//! board, each turned or mirrored so that it meets its neighbours as the edges are joined.

mod finite;
mod pieces;
mod suffix;

use std::fmt;

pub use finite::FiniteGrid;
pub use pieces::Piece;
pub use suffix::MisspeltGrid;

use crate::geometry::{Isometry, Orientation, Point, Rect};

/// The space that cells live in: a size along each axis, and what lies beyond the edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Topology {
    /// The width and the height. A side of `None` is infinite.
    sides: [Option<i64>; 2],
    edges: Edges,
}

/// What lies beyond the edges of a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edges {
    /// Nothing does: the cells there are always empty space.
    Walls,
    /// Each edge is joined to the opposite one.
    Joined {
        /// What leaves the bottom at column x enters the top at `x + shift.x`, and what leaves the
        /// right at row y enters the left at `y + shift.y`. A twist comes after the shift.
        shift: Point,
        /// Whether crossing the top or bottom reverses x, and whether crossing a side reverses y.
        twists: [bool; 2],
    },
    /// The top is joined to the left, and the bottom to the right.
    Sphere,
}

impl Edges {
    pub const TORUS: Self = Self::Joined { shift: Point::new(0, 0), twists: [false; 2] };
    /// A Klein bottle whose top and bottom are twisted.
    pub const KLEIN_BOTTLE: Self = Self::Joined { shift: Point::new(0, 0), twists: [true, false] };
    pub const CROSS_SURFACE: Self = Self::Joined { shift: Point::new(0, 0), twists: [true; 2] };

    /// Yields the ways in which crossing a seam turns or mirrors a pattern, if it does.
    pub fn turns(self) -> impl Iterator<Item = Orientation> {
        let [reverses_x, reverses_y] = self.twists();
        let ways = [
            (reverses_x, Orientation::LEFT_TO_RIGHT),
            (reverses_y, Orientation::TOP_TO_BOTTOM),
            (self == Self::Sphere, Orientation::CLOCKWISE),
        ];
        ways.into_iter().filter_map(|(applies, way)| applies.then_some(way))
    }

    pub fn has_turns(self) -> bool {
        self.turns().next().is_some()
    }

    /// Whether the edges are those of a torus or a tube, which only move what crosses them.
    pub fn only_wrap(self) -> bool {
        self != Self::Walls && !self.has_turns()
    }

    pub fn shift(self) -> Point {
        if let Self::Joined { shift, .. } = self { shift } else { Point::default() }
    }

    pub fn twists(self) -> [bool; 2] {
        if let Self::Joined { twists, .. } = self { twists } else { [false; 2] }
    }
}

/// The grids that have names, for messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GridKind {
    Plane,
    WalledPlane,
    /// A grid with walls on two sides, which is infinite along them.
    Strip,
    Tube,
    Torus,
    KleinBottle,
    CrossSurface,
    Sphere,
}

impl fmt::Display for GridKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Plane => "unbounded plane",
            Self::WalledPlane => "walled plane",
            Self::Strip => "walled strip",
            Self::Tube => "tube",
            Self::Torus => "torus",
            Self::KleinBottle => "Klein bottle",
            Self::CrossSurface => "cross-surface",
            Self::Sphere => "sphere",
        })
    }
}

/// The reason why a grid or a size was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TopologyError {
    #[error("each side of a grid must be from 1 to {} cells", Topology::MAX_SIDE)]
    Side,
    #[error("a {0} cannot have an infinite side")]
    Infinite(GridKind),
    #[error("a sphere must be as high as it is wide")]
    UnevenSphere,
    #[error("a {0} cannot be shifted")]
    Shift(GridKind),
    #[error("a grid may be shifted along one edge only")]
    TwoShifts,
    #[error("a Klein bottle can be shifted only along its twisted edges")]
    UntwistedShift,
    #[error("a * marks the one twisted side of a Klein bottle")]
    Twist,
    #[error("expected a kind of grid: P, T, K, C or S")]
    Kind,
    #[error("expected a grid such as :T64, :P59,44, :T30+5,20 or :K30*,20")]
    Suffix,
    #[error("expected a size such as 4096 or 1920x1080")]
    Size,
}

impl Default for Topology {
    fn default() -> Self {
        Self::PLANE
    }
}

impl Topology {
    /// The unbounded plane.
    pub const PLANE: Self = Self { sides: [None; 2], edges: Edges::TORUS };
    /// The longest finite side. It is limited because shaders add two coordinates in an `i32`.
    pub const MAX_SIDE: i64 = 1 << 30;

    /// Makes a grid of this width and height. As in Golly, any shift of a Klein bottle is one of 1 if
    /// its side is even, and none if that is odd.
    pub fn new(sides: [Option<i64>; 2], edges: Edges) -> Result<Self, TopologyError> {
        if !sides.iter().flatten().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            return Err(TopologyError::Side);
        }
        let (kind, twists) = (Self { sides, edges }.kind(), edges.twists());
        let shifts = [edges.shift().x, edges.shift().y];
        let is_shifted = shifts.map(|shift| shift != 0);
        let [Some(width), Some(height)] = sides else {
            return match () {
                () if edges.has_turns() => Err(TopologyError::Infinite(kind)),
                () if is_shifted != [false; 2] => Err(TopologyError::Shift(kind)),
                () if sides == [None; 2] => Ok(Self::PLANE),
                () => Ok(Self { sides, edges }),
            };
        };
        match kind {
            GridKind::Sphere if width != height => return Err(TopologyError::UnevenSphere),
            _ if is_shifted == [false; 2] => return Ok(Self { sides, edges }),
            GridKind::CrossSurface => return Err(TopologyError::Shift(kind)),
            _ if is_shifted == [true; 2] => return Err(TopologyError::TwoShifts),
            GridKind::KleinBottle if is_shifted != twists => {
                return Err(TopologyError::UntwistedShift);
            }
            _ => {}
        }
        let reduced = |axis: usize, side: i64| match shifts[axis] % side {
            shift if twists[axis] => i64::from(shift != 0 && side % 2 == 0),
            shift => shift,
        };
        let shift = Point::new(reduced(0, width), reduced(1, height));
        Ok(Self { sides, edges: Edges::Joined { shift, twists } })
    }

    /// The width and the height. A side of `None` is infinite.
    #[inline]
    pub fn sides(self) -> [Option<i64>; 2] {
        self.sides
    }

    #[inline]
    pub fn edges(self) -> Edges {
        self.edges
    }

    pub fn kind(self) -> GridKind {
        match (self.edges, self.sides) {
            (Edges::Sphere, _) => GridKind::Sphere,
            (Edges::Joined { twists: [true, true], .. }, _) => GridKind::CrossSurface,
            (edges, _) if edges.has_turns() => GridKind::KleinBottle,
            (_, [None, None]) => GridKind::Plane,
            (Edges::Walls, [Some(_), Some(_)]) => GridKind::WalledPlane,
            (Edges::Walls, _) => GridKind::Strip,
            (_, [Some(_), Some(_)]) => GridKind::Torus,
            _ => GridKind::Tube,
        }
    }

    /// Whether the grid has any edge, as all but the unbounded plane have.
    #[inline]
    pub fn has_edges(self) -> bool {
        self.sides != [None; 2]
    }

    #[inline]
    pub fn has_walls(self) -> bool {
        self.edges == Edges::Walls
    }

    #[inline]
    pub fn is_finite(self) -> bool {
        matches!(self.sides, [Some(_), Some(_)])
    }

    /// Returns the rectangle that holds each cell of the board exactly once. It is centred on the origin,
    /// as in Golly.
    #[inline]
    pub fn bounds(self) -> Rect {
        let all = Rect::EVERYWHERE.columns();
        let [columns, rows] =
            self.sides.map(|side| side.map_or(all.clone(), |side| -(side / 2)..side - side / 2));
        Rect::spanning(columns, rows)
    }

    /// Returns the board's bounds, with the extent of `rect` along each infinite axis.
    #[inline]
    pub(crate) fn bounds_along(self, rect: Rect) -> Rect {
        let (board, [width, height]) = (self.bounds(), self.sides);
        Rect::spanning(
            width.map_or(rect, |_| board).columns(),
            height.map_or(rect, |_| board).rows(),
        )
    }

    /// Returns the board's top-left cell, which is at 0 along an infinite axis.
    pub(crate) fn corner(self) -> Point {
        self.bounds_along(Rect::default()).corner()
    }

    /// Returns the cell at which every grid of tiles, blocks or tree nodes has a corner. Along an infinite
    /// axis that is where Golly centres a macrocell tree, so such a tree loads as it is.
    #[inline]
    pub fn anchor(self) -> Point {
        let [width, height] = self.sides;
        Point::new(width.map_or(0, |side| -(side / 2)), height.map_or(1, |side| -(side / 2)))
    }

    /// Returns the cell of the board that is at `point` of the unrolled grid, unless that is beyond a wall.
    #[inline]
    pub fn wrap(self, point: Point) -> Option<Point> {
        Some(self.to_board(point)?.of(point))
    }

    /// Returns the copy of `rect` in which its `cell` is on the board. Beyond a wall that is `rect` itself.
    #[inline]
    pub(crate) fn wrap_rect(self, rect: Rect, cell: Point) -> Rect {
        self.to_board(cell).map_or(rect, |way| rect.placed(way))
    }

    /// Returns the motion that lays the copy of the board that holds `point` on the board itself, unless
    /// `point` is beyond a wall.
    #[inline]
    pub fn to_board(self, point: Point) -> Option<Isometry> {
        let Point { x, y } = point - self.anchor();
        let is_within =
            |at: i64, side: Option<i64>| side.is_none_or(|side| (0..side).contains(&at));
        if is_within(x, self.sides[0]) && is_within(y, self.sides[1]) {
            return Some(Isometry::moving(Point::default()));
        }
        let (cell, orientation) = self.cross_seams(Point::new(x, y))?;
        Some(Isometry::taking(point, cell + self.anchor(), orientation))
    }

    /// Returns the cell of the board that `point` shows, both measured from the anchor, and how steps
    /// from the one are turned into steps from the other.
    fn cross_seams(self, Point { x, y }: Point) -> Option<(Point, Orientation)> {
        let [width, height] = self.sides;
        let (across, down) = (
            width.map_or(0, |side| x.div_euclid(side)),
            height.map_or(0, |side| y.div_euclid(side)),
        );
        let (cell, orientation) = match self.edges {
            Edges::Walls => return None,
            Edges::Sphere => {
                let quarter_turns = [[0, 3], [1, 2]][(down & 1) as usize][(across & 1) as usize];
                let orientation = Orientation::all().nth(quarter_turns)?;
                // Turning about the corner of the cell at the anchor also moves that cell.
                let turned = |at: i64| (at - 1) / 2;
                let Point { x, y } = orientation.of(Point::new(2 * x + 1, 2 * y + 1));
                (Point::new(turned(x), turned(y)), orientation)
            }
            Edges::Joined { shift, twists } => {
                let along = |at: i64, crossings: i64, shift: i64, side: Option<i64>, is_twisted| {
                    match is_twisted {
                        true if crossings & 1 == 1 => (-1 - at - shift, true),
                        true => (at, false),
                        false => (at + crossings % side.unwrap_or(1) * shift, false),
                    }
                };
                let (x, reverses_x) = along(x, down, shift.x, width, twists[0]);
                let (y, reverses_y) = along(y, across, shift.y, height, twists[1]);
                let mirrors = Edges::Joined { shift, twists: [reverses_x, reverses_y] }.turns();
                (Point::new(x, y), mirrors.fold(Orientation::IDENTITY, Orientation::then))
            }
        };
        let inside = |at: i64, side: Option<i64>| side.map_or(at, |side| at.rem_euclid(side));
        Some((Point::new(inside(cell.x, width), inside(cell.y, height)), orientation))
    }
}

impl fmt::Display for Topology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.sides, self.kind()) {
            ([None, None], kind) => write!(f, "{kind}"),
            ([Some(width), None], kind) => write!(f, "{kind} {width} wide"),
            ([None, Some(height)], kind) => write!(f, "{kind} {height} high"),
            ([Some(width), Some(height)], kind) => write!(f, "{width}x{height} {kind}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The frames are those of the diagrams in Golly's help. The board's cells are lettered in reading order.
    #[test]
    fn the_cells_around_each_grid_are_gollys() {
        for (suffix, top, left, right, bottom) in [
            ("P4,3", "......", "...", "...", "......"),
            ("T4,3", "LIJKLI", "DHL", "AEI", "DABCDA"),
            ("T4+1,3", "KLIJKL", "DHL", "AEI", "ABCDAB"),
            ("T4,3+1", "HIJKLA", "LDH", "EIA", "LABCDE"),
            ("K4*,3", "ILKJIL", "DHL", "AEI", "ADCBAD"),
            ("K4,3*", "DIJKLA", "LHD", "IEA", "LABCDI"),
            // Golly's diagrams of these two are two cells off from what Golly does.
            ("K4*+1,3", "LKJILK", "DHL", "AEI", "DCBADC"),
            ("K3,4*+1", "LJKLJ", "IFCL", "GDAJ", "IABCG"),
            ("C4,3", "ALKJID", "LHD", "IEA", "IDCBAL"),
            ("S3", "AADGC", "ABC", "GHI", "GCFII"),
        ] {
            let topology: Topology = suffix.parse().unwrap();
            let (board, frame) = (topology.bounds(), topology.bounds().grown(1));
            let letters = |line: Rect| -> String {
                let letter = |cell| (b'A'..).zip(board.points()).find(|it| it.1 == cell).unwrap().0;
                line.points()
                    .map(|at| topology.wrap(at).map_or('.', |it| letter(it).into()))
                    .collect()
            };
            let row = |y| letters(Rect::new(frame.x, y, frame.width, 1));
            let column = |x| letters(Rect::new(x, board.y, 1, board.height));
            let found = [row(frame.y), column(frame.x), column(board.right()), row(board.bottom())];
            assert_eq!(found, [top, left, right, bottom], "{suffix}");
        }
    }
}

//! The shapes a board can have: a torus of any size, possibly shifted, or the unbounded plane.

use std::fmt;
use std::str::FromStr;

use crate::geometry::{Point, Rect, div_ceil};

/// The space that cells live in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Topology {
    #[default]
    Plane,
    Torus(Torus),
}

impl Topology {
    pub fn torus(self) -> Option<Torus> {
        match self {
            Self::Plane => None,
            Self::Torus(torus) => Some(torus),
        }
    }

    /// Returns the rectangle that holds each cell of the board exactly once.
    pub fn bounds(self) -> Rect {
        self.torus().map_or(Rect::EVERYWHERE, Torus::bounds)
    }

    /// Returns the cell at which every grid of tiles, blocks or tree nodes has a corner. On the plane
    /// that is where Golly centres a macrocell tree, so such a tree loads as it is.
    pub fn anchor(self) -> Point {
        self.torus().map_or(Point::new(0, 1), |torus| torus.bounds().corner())
    }

    /// Cuts a rectangle that may cross seams into pieces that do not.
    #[inline]
    pub fn pieces(self, rect: Rect) -> impl Iterator<Item = Piece> {
        self.sampled_pieces(rect, 1)
    }

    /// Works like [`Self::pieces`], for the blocks of `stride` by `stride` cells that make up `rect`. A
    /// block belongs to the piece that holds its top-left cell, so pieces may overhang the board.
    #[inline]
    pub(crate) fn sampled_pieces(self, rect: Rect, stride: i64) -> impl Iterator<Item = Piece> {
        let bounds = self.bounds();
        let whole_blocks = move |cells| div_ceil(cells, stride) * stride;
        let mut at = rect.corner();
        std::iter::from_fn(move || {
            if at.x >= rect.right() || at.y >= rect.bottom() {
                return None;
            }
            let Some(torus) = self.torus() else {
                at.y = rect.bottom();
                return Some(Piece { at: rect.corner(), board: rect });
            };
            let corner = torus.wrap(at);
            let width = (rect.right() - at.x).min(whole_blocks(bounds.right() - corner.x));
            let height = (rect.bottom() - at.y).min(whole_blocks(bounds.bottom() - corner.y));
            let piece = Piece { at, board: Rect::new(corner.x, corner.y, width, height) };
            let (east, south) = (at.x + width, at.y + height);
            // A shift staggers the seams across one axis, so the inner loop runs along that axis.
            at = match torus.shift.y {
                0 if east < rect.right() => Point::new(east, at.y),
                0 => Point::new(rect.x, south),
                _ if south < rect.bottom() => Point::new(at.x, south),
                _ => Point::new(east, rect.y),
            };
            Some(piece)
        })
    }
}

impl fmt::Display for Topology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plane => write!(f, "unbounded plane"),
            Self::Torus(torus) => write!(f, "{}x{} torus", torus.width, torus.height),
        }
    }
}

/// Part of a rectangle that lies between seams.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    /// The piece's top-left cell, in the coordinates of the rectangle it was cut from.
    pub at: Point,
    /// The same cells within the board's bounds.
    pub board: Rect,
}

impl Piece {
    /// Returns the offset to add to a cell of the board to get its place in the rectangle.
    pub fn offset(self) -> Point {
        self.at - self.board.corner()
    }
}

/// A board whose opposite edges are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Torus {
    width: i64,
    height: i64,
    shift: Point,
}

/// The reason why a topology or a torus size was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TopologyError {
    #[error("{0} is not supported, only the torus and the unbounded plane")]
    Unsupported(&'static str),
    #[error("each side of a torus must be from 1 to {} cells", Torus::MAX_SIDE)]
    Side,
    #[error("a torus may be shifted along one edge only")]
    TwoShifts,
    #[error("expected a torus such as :T64, :T59,44 or :T30+5,20")]
    Suffix,
    #[error("expected a size such as 4096 or 1920x1080")]
    Size,
}

impl Torus {
    /// The longest side of a torus. It is limited because shaders add two coordinates in an `i32`.
    pub const MAX_SIDE: i64 = 1 << 30;

    pub fn new(width: i64, height: i64) -> Result<Self, TopologyError> {
        Self::shifted(width, height, Point::default())
    }

    /// Makes a torus on which what leaves the bottom at column x enters the top at `x + shift.x`, or what
    /// leaves the right at row y enters the left at `y + shift.y`.
    pub fn shifted(width: i64, height: i64, shift: Point) -> Result<Self, TopologyError> {
        if ![width, height].iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            return Err(TopologyError::Side);
        }
        if shift.x != 0 && shift.y != 0 {
            return Err(TopologyError::TwoShifts);
        }
        Ok(Self { width, height, shift: Point::new(shift.x % width, shift.y % height) })
    }

    pub fn width(self) -> i64 {
        self.width
    }

    pub fn height(self) -> i64 {
        self.height
    }

    pub fn shift(self) -> Point {
        self.shift
    }

    /// Returns the rectangle of the board's cells, centred on the origin as in Golly.
    pub fn bounds(self) -> Rect {
        Rect::new(-(self.width / 2), -(self.height / 2), self.width, self.height)
    }

    /// Returns the cell within [`Self::bounds`] that is the same cell as `point`.
    pub fn wrap(self, point: Point) -> Point {
        let corner = self.bounds().corner();
        let Point { x, y } = point - corner;
        if (0..self.width).contains(&x) && (0..self.height).contains(&y) {
            return point;
        }
        let across = x.div_euclid(self.width) % self.height;
        let down = y.div_euclid(self.height) % self.width;
        corner
            + Point::new(
                (x + down * self.shift.x).rem_euclid(self.width),
                (y + across * self.shift.y).rem_euclid(self.height),
            )
    }

    /// Returns the suffix that names this torus after a rule, such as `:T30+5,20`.
    pub fn suffix(self) -> String {
        let signed = |shift: i64| if shift == 0 { String::new() } else { format!("{shift:+}") };
        format!(":T{}{},{}{}", self.width, signed(self.shift.x), self.height, signed(self.shift.y))
    }
}

/// Reads a size: `4096` or `1920x1080`.
impl FromStr for Torus {
    type Err = TopologyError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let side = |text: &str| text.trim().parse().map_err(|_| TopologyError::Size);
        Self::new(side(width)?, side(height)?)
    }
}

/// Reads what follows the colon in a rule.
impl FromStr for Topology {
    type Err = TopologyError;

    fn from_str(suffix: &str) -> Result<Self, Self::Err> {
        let (kind, sides) = suffix.split_at_checked(1).ok_or(TopologyError::Suffix)?;
        let unsupported = |name| Err(TopologyError::Unsupported(name));
        match kind {
            "T" | "t" => {}
            "P" | "p" => return unsupported("a walled plane (:P)"),
            "K" | "k" => return unsupported("a Klein bottle (:K)"),
            "C" | "c" => return unsupported("a cross-surface (:C)"),
            "S" | "s" => return unsupported("a sphere (:S)"),
            _ => return Err(TopologyError::Suffix),
        }
        let (width, shift_x) = side_and_shift(sides.split(',').next().unwrap_or(sides))?;
        let (height, shift_y) = match sides.split_once(',') {
            Some((_, height)) => side_and_shift(height)?,
            None => (width, 0),
        };
        match (width, height) {
            (0, 0) => Ok(Self::Plane),
            (0, _) | (_, 0) => unsupported("a tube (a torus with a side of 0)"),
            _ => Torus::shifted(width, height, Point::new(shift_x, shift_y)).map(Self::Torus),
        }
    }
}

fn side_and_shift(text: &str) -> Result<(i64, i64), TopologyError> {
    let number = |text: &str| text.parse().map_err(|_| TopologyError::Suffix);
    match text.find(['+', '-']) {
        Some(sign) => Ok((number(&text[..sign])?, number(&text[sign..])?)),
        None => Ok((number(text)?, 0)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn torus(suffix: &str) -> Torus {
        suffix.parse::<Topology>().unwrap().torus().unwrap()
    }

    #[test]
    fn a_shift_moves_what_crosses_the_seam() {
        assert_eq!(torus("T30+5,20").wrap(Point::new(0, 10)), Point::new(5, -10));
        assert_eq!(torus("T30+5,20").wrap(Point::new(0, -11)), Point::new(-5, 9));
        assert_eq!(torus("T30,20-3").wrap(Point::new(15, 0)), Point::new(-15, -3));
    }

    #[test]
    fn suffixes_round_trip() {
        for suffix in ["T59,44", "T30+5,20", "T30,20-5", "T1,1"] {
            assert_eq!(torus(suffix).suffix(), format!(":{suffix}"));
        }
        assert_eq!(torus("t64").suffix(), ":T64,64");
    }

    #[test]
    fn pieces_cover_a_rectangle_once_and_agree_with_wrap() {
        for suffix in ["T7,5", "T7+3,5", "T7,5-2", "T1,1"] {
            let (torus, rect) = (torus(suffix), Rect::new(-20, -9, 33, 17));
            let mut seen = std::collections::HashSet::new();
            for piece in Topology::Torus(torus).pieces(rect) {
                for cell in piece.board.points() {
                    let at = cell + piece.offset();
                    assert_eq!(torus.wrap(at), cell);
                    assert!(seen.insert(at));
                }
            }
            assert_eq!(seen, rect.points().collect());
        }
    }

    #[test]
    fn other_topologies_are_refused_by_name() {
        for (suffix, name) in [("K10*,10", "Klein"), ("T0,7", "tube"), ("S9", "sphere")] {
            assert!(suffix.parse::<Topology>().unwrap_err().to_string().contains(name));
        }
        assert_eq!("T9+1,9+1".parse::<Topology>(), Err(TopologyError::TwoShifts));
    }
}

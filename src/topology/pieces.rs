//! Cuts a rectangle of the unrolled grid at the seams.

use super::Topology;
use crate::geometry::{Isometry, Point, Rect, div_ceil};

/// Part of a rectangle that lies between seams.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    /// The piece's cells, in the coordinates of the rectangle it was cut from.
    pub unrolled: Rect,
    /// The motion that takes those cells to their places within the board's bounds.
    pub to_board: Isometry,
}

impl Piece {
    /// The piece's cells within the board's bounds.
    #[inline]
    pub fn board(self) -> Rect {
        self.unrolled.placed(self.to_board)
    }

    /// The motion that takes a cell of the board to its place in the rectangle.
    #[inline]
    pub fn to_unrolled(self) -> Isometry {
        self.to_board.inverse()
    }
}

impl Topology {
    /// Cuts a rectangle that may cross seams into pieces that do not. What is beyond a wall is left out.
    /// Of the pieces that share a row, the westmost comes first.
    #[inline]
    pub fn pieces(self, rect: Rect) -> impl Iterator<Item = Piece> {
        self.sampled_pieces(rect, 1)
    }

    /// Works like [`Self::pieces`], for the blocks of `stride` by `stride` cells that make up `rect`. A
    /// block belongs to the piece that holds its top-left cell, so pieces may overhang the board.
    #[inline]
    pub(crate) fn sampled_pieces(self, rect: Rect, stride: i64) -> impl Iterator<Item = Piece> {
        let whole_blocks = move |cells| div_ceil(cells, stride) * stride;
        let board = self.bounds_along(rect);
        let rect = if self.has_walls() {
            let [width, height] = [board.width, board.height].map(whole_blocks);
            rect.intersection(Rect { width, height, ..board }).unwrap_or_default()
        } else {
            rect
        };
        let mut at = rect.corner();
        std::iter::from_fn(move || {
            if at.x >= rect.right() || at.y >= rect.bottom() {
                return None;
            }
            let to_board = self.to_board(at)?;
            let copy = board.placed(to_board.inverse());
            let width = (rect.right() - at.x).min(whole_blocks(copy.right() - at.x));
            let height = (rect.bottom() - at.y).min(whole_blocks(copy.bottom() - at.y));
            let unrolled = Rect::new(at.x, at.y, width, height);
            let (east, south) = (unrolled.right(), unrolled.bottom());
            // A shift staggers the seams across one axis, so the inner loop runs along that axis.
            at = match self.edges.shift().y {
                0 if east < rect.right() => Point::new(east, at.y),
                0 => Point::new(rect.x, south),
                _ if south < rect.bottom() => Point::new(at.x, south),
                _ => Point::new(east, rect.y),
            };
            Some(Piece { unrolled, to_board })
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn pieces_cover_a_rectangle_once_and_agree_with_wrap() {
        let grids = "T0 T7,5 T7+3,5 T7,5-2 T1 T0,4 T3,0 P7,5 P0,3 K7*,5 K6*+1,5 K7,4*+1 C7,5 S6 S1";
        for suffix in grids.split(' ') {
            let (topology, rect) =
                (suffix.parse::<Topology>().unwrap(), Rect::new(-20, -9, 33, 17));
            let mut seen = HashSet::new();
            for piece in topology.pieces(rect) {
                for cell in piece.board().points() {
                    let at = piece.to_unrolled().of(cell);
                    assert_eq!(topology.wrap(at), Some(cell), "{suffix}");
                    assert!(seen.insert(at));
                }
            }
            assert_eq!(seen, rect.points().filter(|&at| topology.wrap(at).is_some()).collect());
        }
    }
}

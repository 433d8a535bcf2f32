//! Views, which are the regions that a world is asked to show, and the targets that it shades them into.
//!
//! A view is a grid of square blocks, each at least a pixel wide, fixed to the board and not to the
//! screen: panning never moves a cell from one block to another, so nothing shimmers.

use std::any::Any;

use crate::geometry::{Point, Rect};
use crate::topology::Topology;

/// A rectangle of blocks of `2^level` by `2^level` cells. On a torus it may cross seams.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    pub level: u32,
    /// Block (0, 0) starts at the topology's [anchor](Topology::anchor).
    pub blocks: Rect,
}

/// Part of a view that lies between seams.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    /// The place of its first block in the view's grid.
    pub texel: Point,
    /// The blocks of the board that it shows.
    pub blocks: Rect,
}

impl View {
    /// The cells of some blocks, measured from the anchor.
    pub(crate) fn cells(&self, Rect { x, y, width, height }: Rect) -> Rect {
        Rect::new(x << self.level, y << self.level, width << self.level, height << self.level)
    }

    /// Cuts the view at the seams. Where a side of the torus is not a multiple of the block's, a copy
    /// beyond the seam shows the board's own blocks, displaced by less than one block.
    pub(crate) fn spans(&self, topology: Topology) -> impl Iterator<Item = Span> {
        let (anchor, level) = (topology.anchor(), self.level);
        let cells = self.cells(self.blocks).moved(anchor);
        topology.sampled_pieces(cells, 1 << level).map(move |piece| {
            let Point { x, y } = piece.at - cells.corner();
            let board = piece.board.moved(-anchor);
            let [left, top, width, height] =
                [board.x, board.y, board.width, board.height].map(|cells| cells >> level);
            Span {
                texel: Point::new(x >> level, y >> level),
                blocks: Rect::new(left, top, width, height),
            }
        })
    }

    /// Adds `alive` cells to the density of the block that holds a cell, measured from the view's corner.
    #[inline]
    pub(crate) fn add(&self, densities: &mut [f32], Point { x, y }: Point, alive: f64) {
        let texel = (y >> self.level) * self.blocks.width + (x >> self.level);
        densities[texel as usize] += (alive / ((1u64 << self.level) as f64).powi(2)) as f32;
    }

    /// Returns the rectangle of the whole grid, with its corner at (0, 0).
    pub(crate) fn texels(&self) -> Rect {
        Rect::new(0, 0, self.blocks.width, self.blocks.height)
    }
}

/// What a canvas holds for each block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channels {
    /// The share of live cells, as a float.
    Density,
    /// The share of each thing in a garden, packed in 32 bits.
    Garden,
    /// Red, green, blue and opacity, a byte each from the lowest.
    Colour,
}

/// Receives shaded views. A world on a GPU downcasts the target to a `Canvas`, if it can, to shade in place.
pub trait ShadeTarget: Any {
    /// Takes four bytes for each block of `view`, in reading order.
    fn upload(&mut self, view: &View, channels: Channels, texels: &[u32]);
}

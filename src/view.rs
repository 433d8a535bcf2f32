//! Views, which are the regions that a world is asked to show, and the targets that it shades them into.
//!
//! A view is a grid of square blocks, each at least a pixel wide, fixed to the board and not to the
//! screen: panning never moves a cell from one block to another, so nothing shimmers.

use std::any::Any;
use std::sync::Arc;

use crate::geometry::{Isometry, Point, Rect};
use crate::rule::Appearance;
use crate::topology::{Piece, Topology};

/// A rectangle of blocks of `2^level` by `2^level` cells. It may cross seams and walls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    pub level: u32,
    /// Block (0, 0) starts at the topology's [anchor](Topology::anchor).
    pub blocks: Rect,
}

/// Part of a view that lies between seams.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    /// Its place in the view's grid.
    pub texels: Rect,
    /// The blocks of the board that it shows.
    pub blocks: Rect,
    /// The motion that takes each of those blocks to its texel.
    pub to_texel: Isometry,
}

impl View {
    /// The cells of some blocks, measured from the anchor.
    pub(crate) fn cells(&self, Rect { x, y, width, height }: Rect) -> Rect {
        Rect::new(x << self.level, y << self.level, width << self.level, height << self.level)
    }

    /// Cuts the view at the seams, and leaves out what is beyond a wall. Where a side of the board is not a
    /// multiple of the block's, a copy beyond the seam shows the board's own blocks, displaced by less than
    /// one block.
    pub(crate) fn spans(&self, topology: Topology) -> impl Iterator<Item = Span> {
        let (anchor, side) = (topology.anchor(), 1 << self.level);
        let cells = self.cells(self.blocks).moved(anchor);
        topology.sampled_pieces(cells, side).map(move |Piece { unrolled, to_board }| {
            let texels = unrolled.moved(-cells.corner()).in_grid(side, side);
            let first = Rect::of_cell(to_board.of(unrolled.corner()) - anchor).in_grid(side, side);
            let to_block = Isometry::taking(texels.corner(), first.corner(), to_board.orientation);
            Span { texels, blocks: texels.placed(to_block), to_texel: to_block.inverse() }
        })
    }

    /// Returns the position in reading order of the texel at which `span` shows a block of the board.
    #[inline]
    pub(crate) fn index_of(&self, span: &Span, block: Point) -> usize {
        let Point { x, y } = span.to_texel.of(block);
        (y * self.blocks.width + x) as usize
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
    /// Red, green and blue, a byte each from the lowest. Where a block is one cell, the last byte is its state.
    /// Otherwise the colour is the mean of the cells that are not empty, and that byte is the root of their share.
    States,
    /// The share of each thing in a garden, packed in 32 bits.
    Garden,
    /// Red, green, blue and opacity, a byte each from the lowest.
    Colour,
}

/// Receives shaded views. A world on a GPU downcasts the target to a `Canvas`, if it can, to shade in place.
pub trait ShadeTarget: Any {
    /// Takes four bytes for each block of `view`, in reading order.
    fn upload(&mut self, view: &View, channels: Channels, texels: &[u32]);

    /// Is told how the states look, after an upload of [`Channels::States`].
    fn set_appearance(&mut self, _appearance: Arc<Appearance>) {}
}

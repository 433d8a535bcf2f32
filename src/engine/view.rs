//! What an engine is asked to show, and the texture it shows it in.
//!
//! A view is a grid of square blocks, each at least a pixel wide, fixed to the board and not to the
//! screen: panning never moves a cell from one block to another, so nothing shimmers.

use crate::geometry::{Point, Rect};
use crate::gpu::{Gpu, GpuError};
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

    /// Where a side of the torus is no multiple of the block's, a copy beyond the seam shows the
    /// board's own blocks, displaced by less than one.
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

    /// Counts `alive` cells in the block that holds a cell, measured from the view's corner.
    #[inline]
    pub(crate) fn add(&self, densities: &mut [f32], Point { x, y }: Point, alive: f64) {
        let texel = (y >> self.level) * self.blocks.width + (x >> self.level);
        densities[texel as usize] += (alive / ((1u64 << self.level) as f64).powi(2)) as f32;
    }

    /// The whole grid, from its own corner.
    pub(crate) fn texels(&self) -> Rect {
        Rect::new(0, 0, self.blocks.width, self.blocks.height)
    }
}

/// A texture whose top-left texels hold the share of live cells in each block of a view.
pub struct Canvas {
    gpu: Gpu,
    texture: wgpu::TextureView,
    view: Option<View>,
}

impl Canvas {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), texture: Self::allocate(gpu, [1, 1]), view: None }
    }

    fn allocate(gpu: &Gpu, size: [u32; 2]) -> wgpu::TextureView {
        gpu.texture(
            "canvas",
            size,
            wgpu::TextureFormat::R32Float,
            wgpu::TextureUsages::STORAGE_BINDING,
        )
    }

    pub fn texture(&self) -> &wgpu::TextureView {
        &self.texture
    }

    /// The view that was last shaded.
    pub fn view(&self) -> Option<View> {
        self.view
    }

    /// Makes room for `view`, which the caller then shades.
    pub(crate) fn prepare(&mut self, view: &View) {
        let size = self.texture.texture().size();
        let (width, height) = (view.blocks.width as u32, view.blocks.height as u32);
        if size.width < width || size.height < height {
            let size = [width.max(size.width), height.max(size.height)];
            self.texture = Self::allocate(&self.gpu, size.map(|side| side.next_multiple_of(128)));
        }
        self.view = Some(*view);
    }

    pub(crate) fn upload(&mut self, view: &View, densities: &[f32]) {
        self.prepare(view);
        self.gpu.write_texels(&self.texture, view.texels(), densities);
        // Uploads wait in memory until the next submission, and a hidden window makes none.
        self.gpu.submit(self.gpu.encoder());
    }

    pub(crate) fn read(&self, view: &View) -> Result<Vec<f32>, GpuError> {
        self.gpu.read_texels(self.gpu.encoder(), &self.texture, view.texels()).finish(&self.gpu)
    }
}

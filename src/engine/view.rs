//! What an engine is asked to show, and the texture it shows it in.
//!
//! A view is a grid of square blocks, each at least a pixel wide, fixed to the board and not to the
//! screen: panning never moves a cell from one block to another, so nothing shimmers.

use bytemuck::{Pod, Zeroable};
use wgpu::TextureFormat::{R32Float, R32Uint, Rg8Unorm};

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

/// This is the twin of `Span` in `shared/span.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct SpanJob {
    texel: [u32; 2],
    first_block: [u32; 2],
    blocks: [u32; 2],
    level: u32,
    padding: u32,
}

impl Span {
    pub(crate) fn job(&self, view: &View) -> SpanJob {
        let (Point { x, y }, blocks) = (self.texel, self.blocks);
        let [texel, first_block, blocks] =
            [[x, y], [blocks.x, blocks.y], [blocks.width, blocks.height]]
                .map(|it| it.map(|n| n as u32));
        SpanJob { texel, first_block, blocks, level: view.level, padding: 0 }
    }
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

/// A texture whose top-left texels hold what is in each block of a view.
pub struct Canvas {
    gpu: Gpu,
    texture: wgpu::TextureView,
    channels: Channels,
    view: Option<View>,
    /// For each block, whether it has a cell that is alive only here, and one that is alive only in
    /// another world. It counts until the next view is shaded.
    marks: Option<wgpu::TextureView>,
    is_marked: bool,
}

impl Canvas {
    pub fn new(gpu: &Gpu) -> Self {
        let (texture, channels) = (allocate(gpu, [1, 1], R32Float), Channels::Density);
        Self { gpu: gpu.clone(), texture, channels, view: None, marks: None, is_marked: false }
    }

    pub fn texture(&self) -> &wgpu::TextureView {
        &self.texture
    }

    pub fn channels(&self) -> Channels {
        self.channels
    }

    pub fn marks(&self) -> Option<&wgpu::TextureView> {
        self.marks.as_ref().filter(|_| self.is_marked)
    }

    /// The view that was last shaded.
    pub fn view(&self) -> Option<View> {
        self.view
    }

    /// Makes room for `view`, which the caller then shades.
    pub(crate) fn prepare(&mut self, view: &View, channels: Channels) {
        let size = self.texture.texture().size();
        let (width, height) = (view.blocks.width as u32, view.blocks.height as u32);
        if size.width < width || size.height < height || channels != self.channels {
            let size = [width.max(size.width), height.max(size.height)]
                .map(|side| side.next_multiple_of(128));
            let format = if channels == Channels::Density { R32Float } else { R32Uint };
            (self.texture, self.marks) = (allocate(&self.gpu, size, format), None);
        }
        (self.view, self.channels, self.is_marked) = (Some(*view), channels, false);
    }

    pub(crate) fn upload<T: Pod>(&mut self, view: &View, channels: Channels, texels: &[T]) {
        self.prepare(view, channels);
        self.write(&self.texture, view, texels);
    }

    /// Lets `shade` fill it with shaders that run on `gpu`, which need not be its own device.
    pub(crate) fn shade_on(
        &mut self,
        gpu: &Gpu,
        view: &View,
        shade: impl FnOnce(&mut Self) -> Result<(), GpuError>,
    ) -> Result<(), GpuError> {
        if self.gpu.is(gpu) {
            return shade(self);
        }
        let mut other = Self::new(gpu);
        shade(&mut other)?;
        self.upload(view, other.channels, &other.read::<u32>()?);
        Ok(())
    }

    /// Marks the view that was last shaded.
    pub(crate) fn mark(&mut self, view: &View, marks: &[[u8; 2]]) {
        let size = self.texture.texture().size();
        let texture = self.marks.take().unwrap_or_else(|| {
            self.gpu.texture(
                "marks",
                [size.width, size.height],
                Rg8Unorm,
                wgpu::TextureUsages::empty(),
            )
        });
        self.write(&texture, view, marks);
        (self.marks, self.is_marked) = (Some(texture), true);
    }

    fn write<T: Pod>(&self, texture: &wgpu::TextureView, view: &View, texels: &[T]) {
        self.gpu.write_texels(texture, view.texels(), texels);
        // Uploads wait in memory until the next submission, and a hidden window makes none.
        self.gpu.submit(self.gpu.encoder());
    }

    /// Reads back what was last shaded, four bytes to a block.
    pub fn read<T: Pod>(&self) -> Result<Vec<T>, GpuError> {
        let Some(view) = self.view else { return Ok(Vec::new()) };
        self.gpu.read_texels(self.gpu.encoder(), &self.texture, view.texels()).wait()
    }
}

fn allocate(gpu: &Gpu, size: [u32; 2], format: wgpu::TextureFormat) -> wgpu::TextureView {
    gpu.texture("canvas", size, format, wgpu::TextureUsages::STORAGE_BINDING)
}

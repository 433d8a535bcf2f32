//! The texture that a view is shaded into.

use std::any::Any;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use wgpu::TextureFormat::{R32Float, R32Uint, Rg8Unorm};

use super::{Gpu, GpuError};
use crate::geometry::Point;
use crate::rule::Appearance;
use crate::view::{Channels, ShadeTarget, Span, View};

/// The immediates for one span, which mirror `Span` in `shared/span.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct SpanJob {
    texel: [u32; 2],
    first_block: [u32; 2],
    blocks: [u32; 2],
    east: [u32; 2],
    south: [u32; 2],
    level: u32,
    padding: u32,
}

impl Span {
    pub(crate) fn job(&self, view: &View) -> SpanJob {
        let (blocks, way) = (self.blocks, self.to_texel.orientation);
        let size = Point::new(blocks.width, blocks.height);
        let [texel, first_block, blocks, east, south] =
            [self.to_texel.of(blocks.corner()), blocks.corner(), size, way.east(), way.south()]
                .map(|Point { x, y }| [x as u32, y as u32]);
        SpanJob { texel, first_block, blocks, east, south, level: view.level, padding: 0 }
    }
}

impl SpanJob {
    /// Returns the same span for a target whose rows of `width` texels lie end to end.
    pub fn in_one_row(self, width: u32) -> Self {
        let [texel, east, south] = [self.texel, self.east, self.south]
            .map(|[x, y]| [x.wrapping_add(y.wrapping_mul(width)), 0]);
        Self { texel, east, south, ..self }
    }
}

/// A texture whose top-left texels hold what is in each block of a view.
pub struct Canvas {
    gpu: Gpu,
    texture: wgpu::TextureView,
    channels: Channels,
    view: Option<View>,
    /// Two flags for each block: whether it has a cell that is alive only here, and one that is alive
    /// only in another world. They are valid until the next view is shaded.
    marks: Option<wgpu::TextureView>,
    is_marked: bool,
    appearance: Option<Arc<Appearance>>,
}

impl Canvas {
    pub fn new(gpu: &Gpu) -> Self {
        let (texture, channels) = (allocate(gpu, [1, 1], R32Float), Channels::Density);
        Self {
            gpu: gpu.clone(),
            texture,
            channels,
            view: None,
            marks: None,
            is_marked: false,
            appearance: None,
        }
    }

    pub fn texture(&self) -> &wgpu::TextureView {
        &self.texture
    }

    pub fn channels(&self) -> Channels {
        self.channels
    }

    /// How the states look, if the view that was last shaded has any.
    pub fn appearance(&self) -> Option<&Arc<Appearance>> {
        self.appearance.as_ref().filter(|_| self.channels == Channels::States)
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

    /// Lets `shade` fill `target` with shaders that run on `gpu`. If the target is not a canvas on that
    /// device, the texels pass through the host.
    pub(crate) fn shade_on(
        gpu: &Gpu,
        view: &View,
        target: &mut dyn ShadeTarget,
        shade: impl FnOnce(&mut Self) -> Result<(), GpuError>,
    ) -> Result<(), GpuError> {
        let canvas = (&mut *target as &mut dyn Any).downcast_mut::<Self>();
        if let Some(canvas) = canvas.filter(|canvas| canvas.gpu.is(gpu)) {
            return shade(canvas);
        }
        let mut canvas = Self::new(gpu);
        shade(&mut canvas)?;
        target.upload(view, canvas.channels, &canvas.read()?);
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

impl ShadeTarget for Canvas {
    fn upload(&mut self, view: &View, channels: Channels, texels: &[u32]) {
        self.prepare(view, channels);
        self.write(&self.texture, view, texels);
    }

    fn set_appearance(&mut self, appearance: Arc<Appearance>) {
        self.appearance = Some(appearance);
    }
}

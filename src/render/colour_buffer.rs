//! The colours of a view's blocks. Age, trails and averages build up here, not on the board.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use wgpu::TextureFormat::{Rgba8Unorm, Rgba16Float};

use super::pass::{self, FullscreenPass};
use super::theme::{Theme, rgba};
use crate::geometry::Rect;
use crate::gpu::{Bindable, Canvas, Gpu, GpuError, Shader, shader_text};
use crate::rule::{Appearance, Icons};
use crate::topology::Topology;
use crate::view::{Channels, View};

const PLAIN: FullscreenPass = FullscreenPass {
    shader: || Shader {
        name: "colourize",
        text: shader_text!("shared/fullscreen", "colourize").into(),
    },
    entry_point: "colourize_plain",
    formats: &[Rgba8Unorm],
};
const WITH_MEMORY: FullscreenPass = FullscreenPass {
    entry_point: "colourize_with_memory",
    formats: &[Rgba8Unorm, Rgba16Float],
    ..PLAIN
};
const GARDEN: FullscreenPass = FullscreenPass {
    shader: || Shader {
        name: "colourize_painted",
        text: shader_text!("shared/fullscreen", "colourize_painted").into(),
    },
    entry_point: "colourize_garden",
    ..PLAIN
};
const COLOUR: FullscreenPass = FullscreenPass { entry_point: "colourize_picture", ..GARDEN };
const MARKS: FullscreenPass = FullscreenPass {
    shader: || Shader { name: "mark", text: shader_text!("shared/fullscreen", "mark").into() },
    entry_point: "mark",
    ..PLAIN
};
const STATES: FullscreenPass = FullscreenPass {
    shader: || Shader {
        name: "colourize_states",
        text: shader_text!("shared/fullscreen", "colourize_states").into(),
    },
    entry_point: "colourize_states",
    ..PLAIN
};
pub const PASSES: [FullscreenPass; 6] = [PLAIN, WITH_MEMORY, GARDEN, COLOUR, STATES, MARKS];

/// The uniform that `shaders/colourize_states.wgsl` reads.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct StatesUniform {
    space: [f32; 4],
    faintest: f32,
    gain: f32,
    is_close: u32,
    padding: u32,
}

/// The uniform that `shaders/colourize.wgsl` reads.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct Uniform {
    ramp: [[f32; 4]; 5],
    young: [f32; 4],
    trail: [f32; 4],
    last_corner: [f32; 2],
    last_blocks: [f32; 2],
    last_scale: f32,
    faintest: f32,
    gain: f32,
    weight: f32,
    activity_kept: f32,
    trail_kept: f32,
    padding: [f32; 2],
}

/// The settings for colouring a newly shaded view.
#[derive(Clone, Copy)]
pub struct Colouring {
    pub theme: Theme,
    pub topology: Topology,
    pub population: u128,
    /// The width of a cell in pixels.
    pub scale: f64,
    /// How many frames' worth the board has moved on since the last view: 0 if it has not.
    pub frames: f32,
    /// When several views are averaged, the number that came before this one.
    pub averaged_with: Option<u32>,
}

/// A texture with a colour for each block of a view, and the history that some themes need.
pub struct ColourBuffer {
    gpu: Gpu,
    pub(super) channels: Channels,
    uniform: wgpu::Buffer,
    pub(super) colours: wgpu::TextureView,
    /// The history (age, trails and averages) that the last view left, and a spare texture for the next.
    memories: [wgpu::TextureView; 2],
    pub(super) shown: Option<(View, Colouring)>,
    remembered: Option<View>,
    /// How the states of the shown view look, if it has any, and their icons one above the other.
    appearance: Option<Arc<Appearance>>,
    pub(super) icons: Option<wgpu::TextureView>,
}

impl ColourBuffer {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            channels: Channels::Density,
            uniform: gpu.buffer(
                "colouring",
                size_of::<Uniform>() as u64,
                wgpu::BufferUsages::UNIFORM,
            ),
            colours: texture(gpu, [1, 1], Rgba8Unorm),
            memories: [(); 2].map(|()| texture(gpu, [1, 1], Rgba16Float)),
            shown: None,
            remembered: None,
            appearance: None,
            icons: None,
        }
    }

    /// Colours the view that `canvas` holds.
    pub fn colourize(&mut self, canvas: &Canvas, colouring: Colouring) {
        let Some(view) = canvas.view() else { return };
        self.take_appearance(canvas.appearance());
        let gpu = &self.gpu;
        self.channels = canvas.channels();
        // Only two-state rules have themes.
        let is_life = self.channels == Channels::Density;
        let colouring = if is_life {
            colouring
        } else {
            Colouring { theme: Theme::default(), averaged_with: None, ..colouring }
        };
        let has_memory = colouring.theme.has_memory() || colouring.averaged_with.is_some();
        let uniform = self.uniform_for(view, colouring);
        let for_states = self.space().map(|space| StatesUniform {
            space,
            // Thin wires and lone ships must not be lost among dark colours.
            faintest: uniform.faintest.max(0.3),
            gain: uniform.gain.sqrt(),
            is_close: (view.level == 0).into(),
            padding: 0,
        });
        let bytes = for_states.as_ref().map_or(bytemuck::bytes_of(&uniform), bytemuck::bytes_of);
        gpu.queue.write_buffer(&self.uniform, 0, bytes);
        // The window's two canvases may differ in size, so the colour buffer only ever grows.
        let size_of = |view: &wgpu::TextureView| [view.texture().width(), view.texture().height()];
        let size =
            [0, 1].map(|axis| size_of(canvas.texture())[axis].max(size_of(&self.colours)[axis]));
        if size_of(&self.colours) != size {
            self.colours = texture(gpu, size, Rgba8Unorm);
        }
        if has_memory && size_of(&self.memories[1]) != size {
            self.memories[1] = texture(gpu, size, Rgba16Float);
        }

        let mut encoder = gpu.encoder();
        let targets = [&self.colours, &self.memories[1]];
        let mut pass = pass::begin(&mut encoder, &targets[..1 + usize::from(has_memory)], None);
        let resources: [&dyn Bindable; 3] = [&self.uniform, canvas.texture(), &self.memories[0]];
        let (fullscreen, resources) = match self.channels {
            Channels::Density if has_memory => (WITH_MEMORY, &resources[..]),
            Channels::Density => (PLAIN, &resources[..2]),
            Channels::States => (STATES, &resources[..2]),
            Channels::Garden => (GARDEN, &resources[1..2]),
            Channels::Colour => (COLOUR, &resources[1..2]),
        };
        fullscreen.draw(gpu, &mut pass, resources, [view.texels()]);
        if let Some(marks) = canvas.marks() {
            drop(pass);
            pass = pass::begin(&mut encoder, &targets[..1], None);
            MARKS.draw(gpu, &mut pass, &[marks], [view.texels()]);
        }
        drop(pass);
        gpu.submit(encoder);
        self.memories.swap(0, 1);
        (self.shown, self.remembered) = (Some((view, colouring)), has_memory.then_some(view));
    }

    fn take_appearance(&mut self, appearance: Option<&Arc<Appearance>>) {
        if appearance == self.appearance.as_ref() {
            return;
        }
        self.appearance = appearance.cloned();
        self.icons = appearance.and_then(|it| it.icons.as_ref()).map(|Icons { side, pixels }| {
            let size = [*side, pixels.len() / side].map(|side| side as u32);
            let atlas = self.gpu.texture("icons", size, Rgba8Unorm, wgpu::TextureUsages::empty());
            let texels =
                Vec::from_iter(pixels.iter().map(|&[red, green, blue]| [red, green, blue, 255]));
            self.gpu.write_texels(&atlas, Rect::new(0, 0, size[0].into(), size[1].into()), &texels);
            atlas
        });
    }

    /// The colour of empty space, if the rule says what that is.
    pub(super) fn space(&self) -> Option<[f32; 4]> {
        let [red, green, blue] = self.appearance.as_ref()?.colours[0];
        Some(rgba(u32::from_be_bytes([red, green, blue, 255])))
    }

    /// Reads back the colours of `view`, which must be the view that the buffer holds.
    pub(super) fn read(&self, view: View) -> Result<Vec<u32>, GpuError> {
        self.gpu.read_texels(self.gpu.encoder(), &self.colours, view.texels()).wait()
    }

    fn uniform_for(&self, view: View, colouring: Colouring) -> Uniform {
        let palette = colouring.theme.palette();
        // Sparse patterns are drawn bright however thin they are, and dense ones dimmer so that shades show.
        // Measuring by pixels, not blocks, keeps the brightness steady through a zoom.
        let cells_seen = view.cells(view.blocks).area().min(colouring.topology.bounds().area());
        let density = colouring.population as f64 / cells_seen as f64;
        let per_pixel = density / colouring.scale.powi(2);
        let mut uniform = Uniform {
            ramp: palette.ramp.map(rgba),
            young: rgba(palette.young),
            trail: rgba(palette.trail),
            faintest: (0.14 + 0.66 / (1.0 + 6.0 * per_pixel)) as f32,
            gain: (10.0 * density).clamp(0.03, 0.5).recip() as f32,
            weight: 1.0 / (1 + colouring.averaged_with.unwrap_or(0)) as f32,
            activity_kept: 0.88f32.powf(colouring.frames),
            trail_kept: 0.93f32.powf(colouring.frames),
            ..Uniform::default()
        };
        if let Some(last) = self.remembered {
            let offset = view.cells(view.blocks).corner() - last.cells(last.blocks).corner();
            let last_side = f64::from(last.level).exp2();
            uniform.last_corner =
                [offset.x, offset.y].map(|cells| (cells as f64 / last_side) as f32);
            uniform.last_blocks = [last.blocks.width as f32, last.blocks.height as f32];
            uniform.last_scale = (f64::from(view.level).exp2() / last_side) as f32;
        }
        uniform
    }
}

fn texture(gpu: &Gpu, size: [u32; 2], format: wgpu::TextureFormat) -> wgpu::TextureView {
    gpu.texture("colour buffer", size, format, wgpu::TextureUsages::RENDER_ATTACHMENT)
}

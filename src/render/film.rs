//! The colours of a view's blocks. Age, trails and averages build up here, not on the board.

use bytemuck::{Pod, Zeroable};
use wgpu::TextureFormat::{Rgba8Unorm, Rgba16Float};

use super::pass::{self, Cover};
use super::theme::{Theme, rgba};
use crate::engine::{Canvas, Channels, View};
use crate::gpu::{Bindable, Gpu, GpuError, Shader, shader_text};
use crate::topology::Topology;

const PLAIN: Cover = Cover {
    shader: || Shader { name: "develop", text: shader_text!("shared/cover", "develop").into() },
    entry_point: "develop_plain",
    formats: &[Rgba8Unorm],
};
const WITH_MEMORY: Cover =
    Cover { entry_point: "develop_with_memory", formats: &[Rgba8Unorm, Rgba16Float], ..PLAIN };
const GARDEN: Cover = Cover {
    shader: || Shader {
        name: "develop_painted",
        text: shader_text!("shared/cover", "develop_painted").into(),
    },
    entry_point: "develop_garden",
    ..PLAIN
};
const COLOUR: Cover = Cover { entry_point: "develop_colour", ..GARDEN };
const MARKS: Cover = Cover {
    shader: || Shader { name: "mark", text: shader_text!("shared/cover", "mark").into() },
    entry_point: "mark",
    ..PLAIN
};
pub const COVERS: [Cover; 5] = [PLAIN, WITH_MEMORY, GARDEN, COLOUR, MARKS];

/// See `shaders/develop.wgsl`.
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

/// How to take in a newly shaded view.
#[derive(Clone, Copy)]
pub struct Exposure {
    pub theme: Theme,
    pub topology: Topology,
    pub population: u128,
    /// Pixels to a cell.
    pub scale: f64,
    /// How many frames' worth the board has moved on since the last view: 0 if it has not.
    pub frames: f32,
    /// Of several views that are averaged, how many came before this one.
    pub averaged_with: Option<u32>,
}

pub struct Film {
    gpu: Gpu,
    pub(super) channels: Channels,
    uniform: wgpu::Buffer,
    pub(super) colours: wgpu::TextureView,
    /// The last view's memory, then a spare.
    memories: [wgpu::TextureView; 2],
    pub(super) shown: Option<(View, Exposure)>,
    remembered: Option<View>,
}

impl Film {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            channels: Channels::Density,
            uniform: gpu.buffer(
                "exposure",
                size_of::<Uniform>() as u64,
                wgpu::BufferUsages::UNIFORM,
            ),
            colours: texture(gpu, [1, 1], Rgba8Unorm),
            memories: [(); 2].map(|()| texture(gpu, [1, 1], Rgba16Float)),
            shown: None,
            remembered: None,
        }
    }

    /// Colours the view that `canvas` holds.
    pub fn develop(&mut self, canvas: &Canvas, exposure: Exposure) {
        let Some(view) = canvas.view() else { return };
        let gpu = &self.gpu;
        self.channels = canvas.channels();
        // Only Life has themes.
        let is_life = self.channels == Channels::Density;
        let exposure = if is_life {
            exposure
        } else {
            Exposure { theme: Theme::default(), averaged_with: None, ..exposure }
        };
        let has_memory = exposure.theme.has_memory() || exposure.averaged_with.is_some();
        gpu.queue.write_buffer(
            &self.uniform,
            0,
            bytemuck::bytes_of(&self.uniform_for(view, exposure)),
        );
        // The window's two canvases may differ in size, so the film only ever grows.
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
        let (cover, resources) = match self.channels {
            Channels::Density if has_memory => (WITH_MEMORY, &resources[..]),
            Channels::Density => (PLAIN, &resources[..2]),
            Channels::Garden => (GARDEN, &resources[1..2]),
            Channels::Colour => (COLOUR, &resources[1..2]),
        };
        cover.draw(gpu, &mut pass, resources, [view.texels()]);
        if let Some(marks) = canvas.marks() {
            drop(pass);
            pass = pass::begin(&mut encoder, &targets[..1], None);
            MARKS.draw(gpu, &mut pass, &[marks], [view.texels()]);
        }
        drop(pass);
        gpu.submit(encoder);
        self.memories.swap(0, 1);
        (self.shown, self.remembered) = (Some((view, exposure)), has_memory.then_some(view));
    }

    /// The colours of `view`, which is the one that it holds.
    pub(super) fn read(&self, view: View) -> Result<Vec<u32>, GpuError> {
        self.gpu.read_texels(self.gpu.encoder(), &self.colours, view.texels()).wait()
    }

    fn uniform_for(&self, view: View, exposure: Exposure) -> Uniform {
        let palette = exposure.theme.palette();
        // Sparse life is drawn bright however thin it is; a crowd leaves room for shades. Going by
        // pixels, not blocks, keeps that steady through a zoom.
        let cells_seen = view.cells(view.blocks).area().min(exposure.topology.bounds().area());
        let density = exposure.population as f64 / cells_seen as f64;
        let per_pixel = density / exposure.scale.powi(2);
        let mut uniform = Uniform {
            ramp: palette.ramp.map(rgba),
            young: rgba(palette.young),
            trail: rgba(palette.trail),
            faintest: (0.14 + 0.66 / (1.0 + 6.0 * per_pixel)) as f32,
            gain: (10.0 * density).clamp(0.03, 0.5).recip() as f32,
            weight: 1.0 / (1 + exposure.averaged_with.unwrap_or(0)) as f32,
            activity_kept: 0.88f32.powf(exposure.frames),
            trail_kept: 0.93f32.powf(exposure.frames),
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
    gpu.texture("film", size, format, wgpu::TextureUsages::RENDER_ATTACHMENT)
}

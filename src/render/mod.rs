//! Turns a shaded view into a picture. It knows nothing of engines, so all of them look the same,
//! in the window and in recordings.

mod camera;
mod colour_buffer;
mod damage;
mod pass;
mod scene;
mod theme;

pub use camera::{Camera, Pixels};
pub use colour_buffer::{ColourBuffer, Colouring};
pub(crate) use damage::Damage;
use pass::FullscreenPass;
use scene::PresentUniform;
pub use theme::Theme;
use theme::rgba;

use crate::background::Background;
use crate::geometry::{Lattice, Rect};
use crate::gpu::{AdapterClass, Bindable, Gpu, Shader, shader_text};
use crate::view::Channels;

/// Returns the passes that draw a colour buffer on a target: as the plane, as a torus, as any other grid,
/// as a garden's sprites, and as the icons of states.
fn present_passes(formats: &[wgpu::TextureFormat]) -> [FullscreenPass<'_>; 5] {
    let shader = || Shader {
        name: "present",
        text: shader_text!("shared/fullscreen", "shared/sprites", "present").into(),
    };
    ["paint_plane", "paint_torus", "paint_any_grid", "paint_sprites", "paint_icons"]
        .map(|entry_point| FullscreenPass { shader, entry_point, formats })
}

pub fn shaders() -> Vec<Shader> {
    let covers = colour_buffer::PASSES.into_iter().chain(present_passes(&[]));
    let mut shaders: Vec<_> = covers.map(|fullscreen| (fullscreen.shader)()).collect();
    shaders.dedup_by_key(|shader| shader.name);
    shaders
}

/// Compiles every pipeline that a window may need, so that no frame has to. A software adapter would
/// do that on the very cores that draw the first frames, so there it is left until each is needed.
pub(crate) fn compile_ahead(gpu: &Gpu, format: wgpu::TextureFormat) -> Option<Background<()>> {
    if gpu.facts.class == AdapterClass::Software {
        return None;
    }
    let (gpu, formats) = (gpu.clone(), [format]);
    Some(Background::spawn(move |progress| {
        let covers = colour_buffer::PASSES.into_iter().chain(present_passes(&formats));
        covers
            .take_while(|_| progress.keep_going())
            .for_each(|fullscreen| _ = fullscreen.pipeline(&gpu));
    }))
}

/// A colour buffer and the camera that sees it. The buffer may have been coloured for an earlier camera; its
/// contents are drawn where this camera sees them.
#[derive(Clone, Copy)]
pub struct PlacedBuffer<'a> {
    pub colour_buffer: &'a ColourBuffer,
    pub camera: Camera,
}

/// A placed buffer, and the part of the target that it is drawn in.
#[derive(Clone, Copy)]
pub struct Pane<'a> {
    pub placed: PlacedBuffer<'a>,
    pub pixels: Rect,
}

/// What egui drew, to go on top of the board.
pub struct EguiShapes {
    meshes: Vec<egui::ClippedPrimitive>,
    textures: egui::TexturesDelta,
    pixels_per_point: f32,
}

impl EguiShapes {
    /// Takes the drawing out of `output`.
    pub fn take(context: &egui::Context, output: &mut egui::FullOutput) -> Self {
        let shapes = std::mem::take(&mut output.shapes);
        let pixels_per_point = output.pixels_per_point;
        let textures = std::mem::take(&mut output.textures_delta);
        Self { meshes: context.tessellate(shapes, pixels_per_point), textures, pixels_per_point }
    }
}

/// Draws colour buffers and egui's shapes on a target texture.
pub struct Renderer {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    /// The uniform buffer of each pane.
    scenes: Vec<wgpu::Buffer>,
    sampler: wgpu::Sampler,
    egui: egui_wgpu::Renderer,
    /// Textures that egui has finished with.
    unused: Vec<egui::TextureId>,
}

impl Renderer {
    /// `format` must not be an sRGB one: colours are written as they are to be shown.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        Self {
            gpu: gpu.clone(),
            format,
            scenes: Vec::new(),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter,
                min_filter,
                ..Default::default()
            }),
            egui: egui_wgpu::Renderer::new(&gpu.device, format, options),
            unused: Vec::new(),
        }
    }

    /// Records a whole picture. Submit it before drawing another.
    pub fn draw(
        &mut self,
        target: &wgpu::TextureView,
        placed: Option<PlacedBuffer>,
        lettering: Option<EguiShapes>,
    ) -> wgpu::CommandEncoder {
        let pane = placed.map(|placed| Pane { placed, pixels: pixels_of(target) });
        self.draw_panes(target, pane.as_slice(), lettering)
    }

    /// Draws as [`Self::draw`] does, but only within `patches`. The rest of the target stays as it is.
    pub(crate) fn draw_patches(
        &mut self,
        target: &wgpu::TextureView,
        placed: PlacedBuffer,
        patches: &[Rect],
    ) -> wgpu::CommandEncoder {
        let (mut encoder, pane) = (self.gpu.encoder(), Pane { placed, pixels: pixels_of(target) });
        self.paint(&mut pass::begin(&mut encoder, &[target], None), 0, pane, patches);
        encoder
    }

    /// Draws the parts of a pane that lie within `patches`. Each pane of a picture needs its own `number`.
    fn paint(
        &mut self,
        pass: &mut wgpu::RenderPass,
        number: usize,
        Pane { placed, pixels }: Pane,
        patches: &[Rect],
    ) {
        let (gpu, Some((view, colouring))) = (&self.gpu, placed.colour_buffer.shown) else {
            return;
        };
        while self.scenes.len() <= number {
            let size = size_of::<PresentUniform>() as u64;
            self.scenes.push(gpu.buffer("scene", size, wgpu::BufferUsages::UNIFORM));
        }
        let (uniform, size) = (&self.scenes[number], [pixels.width as f64, pixels.height as f64]);
        let scene = PresentUniform::of(placed, view, colouring, size).at(pixels.corner());
        gpu.queue.write_buffer(uniform, 0, bytemuck::bytes_of(&scene));
        let is_close = view.level == 0 && placed.camera.scale() > 6.0;
        let formats = [self.format];
        let [plane, torus, any_grid, sprites, with_icons] = present_passes(&formats);
        let topology = colouring.topology;
        let icons = placed
            .colour_buffer
            .icons
            .as_ref()
            .filter(|_| is_close && placed.camera.lattice() == Lattice::Square);
        let fullscreen = match placed.camera.lattice() {
            _ if icons.is_some() => with_icons,
            _ if is_close && placed.colour_buffer.channels == Channels::Garden => sprites,
            Lattice::Square if !topology.has_edges() => plane,
            Lattice::Square if topology.edges().only_wrap() => torus,
            _ => any_grid,
        };
        let patches = patches.iter().filter_map(|patch| patch.intersection(pixels));
        let mut resources: Vec<&dyn Bindable> =
            vec![uniform, &placed.colour_buffer.colours, &self.sampler];
        resources.extend(icons.map(|it| it as &dyn Bindable));
        fullscreen.draw(gpu, pass, &resources, patches);
    }

    /// Draws several panes, as [`Self::draw`] does one. They must cover the target between them, and later
    /// ones go on top.
    pub fn draw_panes(
        &mut self,
        target: &wgpu::TextureView,
        panes: &[Pane],
        lettering: Option<EguiShapes>,
    ) -> wgpu::CommandEncoder {
        let mut encoder = self.gpu.encoder();
        let is_covered =
            !panes.is_empty() && panes.iter().all(|pane| pane.placed.colour_buffer.shown.is_some());
        let space = (!is_covered).then(|| rgba(Theme::default().palette().ramp[0]));
        let mut pass = pass::begin(&mut encoder, &[target], space);
        for (number, &pane) in panes.iter().enumerate() {
            self.paint(&mut pass, number, pane, &[pixels_of(target)]);
        }
        let gpu = &self.gpu;
        if let Some(EguiShapes { meshes, mut textures, pixels_per_point }) = lettering {
            for (id, changes) in textures.set.drain() {
                changes.iter().for_each(|change| {
                    self.egui.update_texture(&gpu.device, &gpu.queue, id, change)
                });
            }
            let size_in_pixels = [target.texture().width(), target.texture().height()];
            let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point };
            // Only paint callbacks, of which we have none, record anything in this encoder.
            self.egui.update_buffers(&gpu.device, &gpu.queue, &mut gpu.encoder(), &meshes, &screen);
            self.egui.render(&mut pass, &meshes, &screen);
            // These textures may be in use until the picture is submitted, so they are freed with the next.
            std::mem::replace(&mut self.unused, textures.free.drain().collect())
                .iter()
                .for_each(|id| self.egui.free_texture(id));
        }
        drop(pass);
        encoder
    }
}

fn pixels_of(target: &wgpu::TextureView) -> Rect {
    Rect::new(0, 0, target.texture().width().into(), target.texture().height().into())
}

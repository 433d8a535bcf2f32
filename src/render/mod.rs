//! Turns a shaded view into a picture. It knows nothing of engines, so all of them look the same,
//! in the window and in recordings.

mod camera;
mod film;
mod pass;
mod theme;

use bytemuck::{Pod, Zeroable};
pub use camera::{Camera, Pixels};
pub use film::{Exposure, Film};
use pass::Covers;
pub use theme::Theme;
use theme::rgba;

use crate::engine::{Channels, View};
use crate::geometry::{Point, Rect};
use crate::gpu::{Gpu, Shader, shader_text};

fn present_shader() -> Shader {
    Shader {
        name: "present",
        text: shader_text!("shared/cover", "shared/sprites", "present").into(),
    }
}

pub fn shaders() -> Vec<Shader> {
    film::shaders().into_iter().chain([present_shader()]).collect()
}

/// See `shaders/present.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct Scene {
    space: [f32; 4],
    grid: [f32; 4],
    seam_line: [f32; 4],
    corner: [f32; 2],
    blocks: [f32; 2],
    centre: [f32; 2],
    seam: [f32; 2],
    period: [f32; 2],
    shift: [f32; 2],
    film_scale: [f32; 2],
    blocks_per_pixel: f32,
    pixels_per_block: f32,
}

/// A film as a camera sees it. It may have been exposed for an earlier camera; what it holds is
/// drawn where it now belongs.
#[derive(Clone, Copy)]
pub struct Shot<'a> {
    pub film: &'a Film,
    pub camera: Camera,
}

/// A shot in part of the target.
#[derive(Clone, Copy)]
pub struct Pane<'a> {
    pub shot: Shot<'a>,
    pub pixels: Rect,
}

/// What egui drew, to go on top of the board.
pub struct Lettering {
    meshes: Vec<egui::ClippedPrimitive>,
    textures: egui::TexturesDelta,
    pixels_per_point: f32,
}

impl Lettering {
    /// Takes the drawing out of `output`.
    pub fn take(context: &egui::Context, output: &mut egui::FullOutput) -> Self {
        let shapes = std::mem::take(&mut output.shapes);
        let pixels_per_point = output.pixels_per_point;
        let textures = std::mem::take(&mut output.textures_delta);
        Self { meshes: context.tessellate(shapes, pixels_per_point), textures, pixels_per_point }
    }
}

pub struct Renderer {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    covers: Covers,
    /// One for each pane.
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
            covers: Covers::new(present_shader()),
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
        shot: Option<Shot>,
        lettering: Option<Lettering>,
    ) -> wgpu::CommandEncoder {
        let pixels =
            Rect::new(0, 0, target.texture().width().into(), target.texture().height().into());
        self.draw_panes(target, shot.map(|shot| Pane { shot, pixels }).as_slice(), lettering)
    }

    /// As [`Self::draw`]. The panes must cover the target between them, and later ones go on top.
    pub fn draw_panes(
        &mut self,
        target: &wgpu::TextureView,
        panes: &[Pane],
        lettering: Option<Lettering>,
    ) -> wgpu::CommandEncoder {
        let (gpu, mut encoder) = (&self.gpu, self.gpu.encoder());
        let size_in_pixels = [target.texture().width(), target.texture().height()];
        let whole = Rect::new(0, 0, size_in_pixels[0].into(), size_in_pixels[1].into());
        let is_covered =
            !panes.is_empty() && panes.iter().all(|pane| pane.shot.film.shown.is_some());
        let space = (!is_covered).then(|| rgba(Theme::default().palette().ramp[0]));
        let mut pass = pass::begin(&mut encoder, &[target], space);
        while self.scenes.len() < panes.len() {
            self.scenes.push(gpu.buffer(
                "scene",
                size_of::<Scene>() as u64,
                wgpu::BufferUsages::UNIFORM,
            ));
        }
        for (&Pane { shot, pixels }, uniform) in panes.iter().zip(&self.scenes) {
            let (Some((view, exposure)), Some(seen)) =
                (shot.film.shown, pixels.intersection(whole))
            else {
                continue;
            };
            let scene =
                Scene::of(shot, view, exposure, [pixels.width as f64, pixels.height as f64])
                    .at(pixels.corner());
            gpu.queue.write_buffer(uniform, 0, bytemuck::bytes_of(&scene));
            let entry_point = match exposure.topology.torus() {
                _ if shot.film.channels == Channels::Garden
                    && view.level == 0
                    && shot.camera.scale() > 6.0 =>
                {
                    "paint_sprites"
                }
                Some(_) => "paint_torus",
                None => "paint_plane",
            };
            pass.set_scissor_rect(
                seen.x as u32,
                seen.y as u32,
                seen.width as u32,
                seen.height as u32,
            );
            self.covers.get(gpu, entry_point, &[self.format]).draw(
                gpu,
                &mut pass,
                &[uniform, &shot.film.colours, &self.sampler],
            );
        }
        if let Some(Lettering { meshes, mut textures, pixels_per_point }) = lettering {
            for (id, changes) in textures.set.drain() {
                changes.iter().for_each(|change| {
                    self.egui.update_texture(&gpu.device, &gpu.queue, id, change)
                });
            }
            let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point };
            // Only paint callbacks, of which we have none, record anything in this encoder.
            self.egui.update_buffers(&gpu.device, &gpu.queue, &mut gpu.encoder(), &meshes, &screen);
            self.egui.render(&mut pass, &meshes, &screen);
            // These may be in use until the picture is submitted, so they go with the next.
            std::mem::replace(&mut self.unused, textures.free.drain().collect())
                .iter()
                .for_each(|id| self.egui.free_texture(id));
        }
        drop(pass);
        encoder
    }
}

impl Scene {
    /// The same scene, drawn from `corner` and not from the target's.
    fn at(mut self, corner: Point) -> Self {
        for (axis, pixels) in [corner.x as f32, corner.y as f32].into_iter().enumerate() {
            self.corner[axis] -= pixels * self.blocks_per_pixel;
            self.centre[axis] += pixels;
            self.seam[axis] += pixels;
        }
        self
    }

    fn of(
        Shot { film, camera }: Shot,
        view: View,
        Exposure { theme, topology, .. }: Exposure,
        size: Pixels,
    ) -> Self {
        let narrow = |pixels: Pixels| pixels.map(|value| value as f32);
        let faded = |colour, alpha: f64| {
            let [r, g, b, _] = rgba(colour);
            [r, g, b, alpha.clamp(0.0, 1.0) as f32]
        };
        let (palette, texture) = (theme.palette(), film.colours.texture());
        let block_pixels = camera.scale() * f64::from(view.level).exp2();
        let first_cell = view.cells(view.blocks).corner() + topology.anchor();
        let mut scene = Self {
            space: rgba(palette.ramp[0]),
            grid: faded(
                palette.grid,
                if view.level == 0 && film.channels == Channels::Density {
                    (camera.scale() - 4.0) / 6.0
                } else {
                    0.0
                },
            ),
            seam_line: faded(palette.ramp[2], 0.45),
            corner: narrow(camera.pixel_of(first_cell, size).map(|pixels| -pixels / block_pixels)),
            blocks: [view.blocks.width as f32, view.blocks.height as f32],
            centre: narrow(size.map(|side| side / 2.0)),
            film_scale: [texture.width(), texture.height()].map(|side| (side as f32).recip()),
            pixels_per_block: block_pixels as f32,
            blocks_per_pixel: block_pixels.recip() as f32,
            ..Self::default()
        };
        if let Some(torus) = topology.torus() {
            let in_pixels =
                |Point { x, y }| narrow([x, y].map(|cells| cells as f64 * camera.scale()));
            let middle = camera.cell_at(size.map(|side| side / 2.0), size);
            // The nearest corner, since a far one would not be exact in 32 bits.
            let inside = torus.wrap(middle) - topology.anchor();
            let (across, down) = (2 * inside.x / torus.width(), 2 * inside.y / torus.height());
            let shift = torus.shift();
            let nearest = Point::new(
                if shift.y == 0 { across * torus.width() } else { 0 },
                if shift.x == 0 { down * torus.height() } else { 0 },
            );
            scene.seam = narrow(camera.pixel_of(middle - inside + nearest, size));
            scene.period = in_pixels(Point::new(torus.width(), torus.height()));
            scene.shift = in_pixels(shift);
        }
        scene
    }
}

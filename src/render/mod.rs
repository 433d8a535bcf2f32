//! Turns a shaded view into a picture. It knows nothing of engines, so all of them look the same.

mod camera;

use bytemuck::{Pod, Zeroable};
pub use camera::{Camera, Pixels};

use crate::engine::{Canvas, View};
use crate::geometry::Point;
use crate::gpu::{Gpu, Shader, shader_text};
use crate::topology::Topology;

/// From empty space to full life, in sRGB.
const RAMP: [u32; 5] = [0x0a0d14, 0x16305c, 0x1f7a9e, 0x6fdcc8, 0xf6f4e0];
const LINE_COLOUR: u32 = 0x1c2433;

pub fn shader() -> Shader {
    Shader { name: "present", text: shader_text!("present").into() }
}

/// See `shaders/present.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct Scene {
    ramp: [[f32; 4]; 5],
    line_colour: [f32; 4],
    corner: [f32; 2],
    texels: [f32; 2],
    centre: [f32; 2],
    seam: [f32; 2],
    period: [f32; 2],
    shift: [f32; 2],
    texels_per_pixel: f32,
    faintest: f32,
    grid_strength: f32,
    padding: f32,
}

/// What to draw.
pub struct Shot<'a> {
    /// It may have been shaded for an earlier camera; what it holds is drawn where it now belongs.
    pub canvas: &'a Canvas,
    pub camera: Camera,
    pub size: Pixels,
    pub topology: Topology,
    pub population: u128,
}

pub struct Renderer {
    gpu: Gpu,
    pipeline: wgpu::RenderPipeline,
    scene: wgpu::Buffer,
}

impl Renderer {
    /// `format` must not be an sRGB one: colours are written as they are to be shown.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let module = &shader().module(gpu);
        let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("present"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let scene = gpu.buffer("scene", size_of::<Scene>() as u64, wgpu::BufferUsages::UNIFORM);
        Self { gpu: gpu.clone(), pipeline, scene }
    }

    /// Starts a pass that fills `target` with the shot, or with empty space. More may be drawn on top.
    pub fn draw<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        shot: Option<&Shot>,
    ) -> wgpu::RenderPass<'a> {
        let [r, g, b, a] = rgba(RAMP[0]).map(f64::from);
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        });
        if let Some((shot, view)) = shot.and_then(|shot| Some((shot, shot.canvas.view()?))) {
            self.gpu.queue.write_buffer(&self.scene, 0, bytemuck::bytes_of(&Scene::of(shot, view)));
            let layout = self.pipeline.get_bind_group_layout(0);
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(
                0,
                &self.gpu.bind(&layout, &[&self.scene, shot.canvas.texture()]),
                &[],
            );
            pass.draw(0..3, 0..1);
        }
        pass
    }
}

impl Scene {
    fn of(&Shot { camera, size, topology, population, .. }: &Shot, view: View) -> Self {
        let narrow = |pixels: Pixels| pixels.map(|value| value as f32);
        let block_pixels = camera.scale() * f64::from(view.level).exp2();
        let first_cell = view.cells(view.blocks).corner() + topology.anchor();
        // Sparse life is drawn bright however thin it is; a crowd leaves room for shades.
        let cells_seen = view.cells(view.blocks).area().min(topology.bounds().area()) as f64;
        let crowding = (population as f64 * 4f64.powi(view.level as i32) / cells_seen).min(1.0);
        let mut scene = Self {
            ramp: RAMP.map(rgba),
            line_colour: rgba(LINE_COLOUR),
            corner: narrow(camera.pixel_of(first_cell, size).map(|pixels| -pixels / block_pixels)),
            texels: [view.blocks.width as f32, view.blocks.height as f32],
            centre: narrow(size.map(|side| side / 2.0)),
            texels_per_pixel: block_pixels.recip() as f32,
            faintest: (0.8 - 0.66 * crowding) as f32,
            grid_strength: if view.level == 0 {
                ((camera.scale() - 4.0) / 6.0).clamp(0.0, 1.0) as f32
            } else {
                0.0
            },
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

fn rgba(colour: u32) -> [f32; 4] {
    (colour << 8 | 0xff).to_be_bytes().map(|channel| f32::from(channel) / 255.0)
}

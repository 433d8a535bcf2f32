//! Passes that run one fragment shader over parts of a target.

use crate::geometry::Rect;
use crate::gpu::{Bindable, Gpu, Shader};

/// The pipelines of one module, each made when it is first needed.
pub struct Covers {
    shader: Shader,
    made: Vec<(&'static str, Cover)>,
}

impl Covers {
    pub fn new(shader: Shader) -> Self {
        Self { shader, made: Vec::new() }
    }

    pub fn get(
        &mut self,
        gpu: &Gpu,
        entry_point: &'static str,
        formats: &[wgpu::TextureFormat],
    ) -> &Cover {
        let at = self.made.iter().position(|&(name, _)| name == entry_point).unwrap_or_else(|| {
            self.made.push((entry_point, Cover::new(gpu, &self.shader, entry_point, formats)));
            self.made.len() - 1
        });
        &self.made[at].1
    }
}

pub struct Cover(wgpu::RenderPipeline);

impl Cover {
    fn new(gpu: &Gpu, shader: &Shader, entry_point: &str, formats: &[wgpu::TextureFormat]) -> Self {
        let module = &shader.module(gpu);
        let targets: Vec<_> = formats.iter().map(|&format| Some(format.into())).collect();
        Self(gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(entry_point),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                targets: &targets,
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        }))
    }

    pub fn draw(
        &self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        resources: &[&dyn Bindable],
        patches: impl IntoIterator<Item = Rect>,
    ) {
        pass.set_pipeline(&self.0);
        pass.set_bind_group(0, &gpu.bind(&self.0.get_bind_group_layout(0), resources), &[]);
        for Rect { x, y, width, height } in patches {
            pass.set_scissor_rect(x as u32, y as u32, width as u32, height as u32);
            pass.draw(0..3, 0..1);
        }
    }
}

/// Starts a pass on `targets`, cleared to `colour` if there is one.
pub fn begin(
    encoder: &mut wgpu::CommandEncoder,
    targets: &[&wgpu::TextureView],
    colour: Option<[f32; 4]>,
) -> wgpu::RenderPass<'static> {
    let clear = |[r, g, b, a]: [f64; 4]| wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a });
    let load = colour.map_or(wgpu::LoadOp::Load, |colour| clear(colour.map(f64::from)));
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    let attach = |&view| {
        Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
    };
    let attachments: Vec<_> = targets.iter().map(attach).collect();
    encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &attachments,
            ..Default::default()
        })
        .forget_lifetime()
}

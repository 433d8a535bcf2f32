//! Passes that run one fragment shader over parts of a target.

use wgpu::TextureFormat;

use crate::geometry::Rect;
use crate::gpu::{Bindable, Gpu, Shader};

/// A fragment shader, and the formats of its targets.
#[derive(Clone, Copy)]
pub struct FullscreenPass<'a> {
    pub shader: fn() -> Shader,
    pub entry_point: &'static str,
    pub formats: &'a [TextureFormat],
}

impl FullscreenPass<'_> {
    /// Compiles the pipeline, unless the device has it already.
    pub fn pipeline(self, gpu: &Gpu) -> wgpu::RenderPipeline {
        let key = format!("{} {:?}", self.entry_point, self.formats);
        gpu.render_pipeline(&key, |cache| self.compile(gpu, cache))
    }

    fn compile(self, gpu: &Gpu, cache: Option<&wgpu::PipelineCache>) -> wgpu::RenderPipeline {
        let (module, entry_point) = (&(self.shader)().module(gpu), self.entry_point);
        let targets: Vec<_> = self.formats.iter().map(|&format| Some(format.into())).collect();
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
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
            cache,
        })
    }

    pub fn draw(
        self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        resources: &[&dyn Bindable],
        patches: impl IntoIterator<Item = Rect>,
    ) {
        let pipeline = self.pipeline(gpu);
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &gpu.bind(&pipeline.get_bind_group_layout(0), resources), &[]);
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

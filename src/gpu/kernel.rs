//! Compute pipelines, and the resources that are bound to them.

use bytemuck::Pod;

use super::{Gpu, Shader};

impl Shader {
    pub(crate) fn module(&self, gpu: &Gpu) -> wgpu::ShaderModule {
        gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(self.name),
            source: wgpu::ShaderSource::Wgsl(self.text.as_str().into()),
        })
    }
}

/// A compute shader with one entry point, whose bindings are numbered from 0 in group 0.
#[derive(Clone)]
pub struct Kernel {
    pipeline: wgpu::ComputePipeline,
}

impl Kernel {
    /// The workgroup size of every shader that [`Self::run`] dispatches: see `shared/dispatch.wgsl`.
    pub const WORKGROUP: u32 = 64;
    const ROW_OF_WORKGROUPS: u32 = 1024;

    pub(super) fn new(gpu: &Gpu, shader: &Shader, cache: Option<&wgpu::PipelineCache>) -> Self {
        let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(shader.name),
            layout: None,
            module: &shader.module(gpu),
            entry_point: None,
            // On Metal and DirectX one invocation would clear it all while the others wait. So each
            // of our shaders writes its workgroup memory before reading it.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache,
        });
        Self { pipeline }
    }

    pub(crate) fn bind(&self, gpu: &Gpu, resources: &[&dyn Bindable]) -> wgpu::BindGroup {
        gpu.bind(&self.pipeline.get_bind_group_layout(0), resources)
    }

    /// Runs at least `invocations` invocations.
    pub fn run(
        &self,
        pass: &mut wgpu::ComputePass,
        bindings: &wgpu::BindGroup,
        immediates: impl Pod,
        invocations: u32,
    ) {
        self.select(pass, bindings, immediates);
        Self::dispatch(pass, invocations.div_ceil(Self::WORKGROUP));
    }

    /// Runs at least `workgroups` workgroups of the kernel that has been selected.
    pub fn dispatch(pass: &mut wgpu::ComputePass, workgroups: u32) {
        let rows = workgroups.div_ceil(Self::ROW_OF_WORKGROUPS);
        pass.dispatch_workgroups(workgroups.min(Self::ROW_OF_WORKGROUPS), rows, 1);
    }

    /// Makes this the kernel of the pass's next dispatch.
    pub fn select(
        &self,
        pass: &mut wgpu::ComputePass,
        bindings: &wgpu::BindGroup,
        immediates: impl Pod,
    ) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, bindings, &[]);
        if size_of_val(&immediates) > 0 {
            pass.set_immediates(0, bytemuck::bytes_of(&immediates));
        }
    }
}

/// A resource that can be bound to a shader.
pub trait Bindable {
    fn resource(&self) -> wgpu::BindingResource<'_>;
}

impl Bindable for wgpu::Buffer {
    fn resource(&self) -> wgpu::BindingResource<'_> {
        self.as_entire_binding()
    }
}

impl Bindable for wgpu::TextureView {
    fn resource(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::TextureView(self)
    }
}

impl Bindable for wgpu::Sampler {
    fn resource(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::Sampler(self)
    }
}

impl Gpu {
    /// Binds `resources` to the numbers 0, 1, 2 and so on.
    pub(crate) fn bind(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: &[&dyn Bindable],
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, item)| wgpu::BindGroupEntry { binding, resource: item.resource() })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    }
}

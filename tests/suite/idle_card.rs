//! A device on wgpu's back end that does nothing. `benches/host.rs` uses it too.

use toruslife::gpu::{self, AdapterClass, Gpu};

/// A large discrete card that accepts all work and does none, as a failed one does on Metal.
pub fn idle_card() -> Gpu {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    (descriptor.backends, descriptor.flags) = (wgpu::Backends::NOOP, wgpu::InstanceFlags::empty());
    let limits = wgpu::Limits {
        max_texture_dimension_2d: 32768,
        max_buffer_size: 4 << 30,
        max_storage_buffer_binding_size: 1 << 30,
        max_immediate_size: 128,
        ..Default::default()
    };
    descriptor.backend_options.noop =
        wgpu::NoopBackendOptions { limits: Some(limits), ..wgpu::NoopBackendOptions::enabled() };
    let adapter = gpu::adapters(&wgpu::Instance::new(descriptor)).remove(0);
    let mut gpu = Gpu::on(adapter).expect("a device that needs no hardware");
    (gpu.facts.class, gpu.facts.memory) = (AdapterClass::Discrete, 80 << 30);
    gpu
}

//! Compiles each pipeline once for a device, on whichever thread asks first.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::disk_cache::DiskCache;
use super::{Gpu, GpuError, Kernel, Shader};
use crate::background::Background;

/// Pipelines of one kind, by a key that names all that went into each.
pub(super) struct Compiled<T>(Mutex<HashMap<String, Arc<OnceLock<T>>>>);

impl<T> Default for Compiled<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Compiled<T> {
    fn slot(&self, key: &str) -> Arc<OnceLock<T>> {
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        slots.get(key).cloned().unwrap_or_else(|| slots.entry(key.to_owned()).or_default().clone())
    }
}

#[derive(Default)]
pub(super) struct Pipelines {
    kernels: Compiled<Result<Kernel, GpuError>>,
    drawing: Compiled<wgpu::RenderPipeline>,
    disk_cache: OnceLock<Option<DiskCache>>,
}

impl Gpu {
    /// Compiles a compute shader, or waits for the thread that is compiling it. A shader that the
    /// driver refuses is an error that leaves the device usable.
    pub(crate) fn kernel(&self, shader: &Shader) -> Result<Kernel, GpuError> {
        let compile = || self.compiling(|cache| self.catching(|| Kernel::new(self, shader, cache)));
        self.shared.pipelines.kernels.slot(&shader.text).get_or_init(compile).clone()
    }

    /// The kernel of a shader, if it has been compiled already.
    pub(crate) fn kernel_if_ready(&self, shader: &Shader) -> Option<Result<Kernel, GpuError>> {
        self.shared.pipelines.kernels.slot(&shader.text).get().cloned()
    }

    /// Compiles shaders in order on another thread, unless that has all been done.
    pub(crate) fn compile_ahead(&self, mut shaders: Vec<Shader>) -> Option<Background<()>> {
        shaders.retain(|shader| self.kernel_if_ready(shader).is_none());
        let gpu = self.clone();
        (!shaders.is_empty()).then(|| {
            Background::spawn(move |progress| {
                // Whoever needs a kernel that failed is given its error.
                let wanted = shaders.iter().take_while(|_| progress.keep_going());
                wanted.for_each(|shader| _ = gpu.kernel(shader));
            })
        })
    }

    /// Compiles a render pipeline once, as [`Self::kernel`] does a compute pipeline.
    pub(crate) fn render_pipeline(
        &self,
        key: &str,
        compile: impl FnOnce(Option<&wgpu::PipelineCache>) -> wgpu::RenderPipeline,
    ) -> wgpu::RenderPipeline {
        self.shared.pipelines.drawing.slot(key).get_or_init(|| self.compiling(compile)).clone()
    }

    fn compiling<T>(&self, compile: impl FnOnce(Option<&wgpu::PipelineCache>) -> T) -> T {
        let cache = self.shared.pipelines.disk_cache.get_or_init(|| DiskCache::open(self)).as_ref();
        let pipeline = compile(cache.map(DiskCache::cache));
        cache.inspect(|cache| cache.save());
        pipeline
    }
}

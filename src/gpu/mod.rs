//! The graphics device: opening it, allocating on it, and turning its failures into errors.

mod adapters;
mod backup;
mod canvas;
mod card_memory;
mod disk_cache;
mod error;
mod kernel;
mod pacer;
mod pipelines;
mod readback;
mod shader;
mod submission;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

pub(crate) use adapters::find_adapter;
pub use adapters::{AdapterClass, AdapterFacts, adapters, instance};
pub(crate) use backup::{Backup, Region};
pub use canvas::Canvas;
pub use error::GpuError;
pub(crate) use kernel::{Bindable, Kernel};
pub(crate) use pacer::Pacer;
pub(crate) use readback::Readback;
pub use shader::Shader;
pub(crate) use shader::shader_text;
pub use submission::{Commands, receipt_shader};

use crate::memory::Bytes;
use crate::panics;

const FEATURES: wgpu::Features = wgpu::Features::IMMEDIATES;
/// An allocation must leave this many bytes free on a card, for pictures and readbacks.
const HEADROOM: u64 = 64 << 20;

/// An open device. Clones share it, across threads too.
#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub facts: AdapterFacts,
    /// The loss of the device, and the first other failure, which may be a symptom of it. wgpu reports
    /// them through callbacks, and panics if no callback is set.
    faults: Arc<[OnceLock<GpuError>; 2]>,
    shared: Arc<DeviceState>,
}

#[derive(Default)]
struct DeviceState {
    submissions: submission::Submissions,
    pipelines: pipelines::Pipelines,
    has_window: AtomicBool,
}

impl Gpu {
    /// Opens the adapter named by `choice` (a number or part of a name), or the best one.
    pub fn open(choice: Option<&str>) -> Result<Self, GpuError> {
        Self::on(find_adapter(&instance(), choice, None)?)
    }

    /// Opens a device on `adapter`.
    pub fn on(adapter: wgpu::Adapter) -> Result<Self, GpuError> {
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            label: Some("toruslife"),
            required_features: FEATURES | adapter.features() & wgpu::Features::PIPELINE_CACHE,
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        }))
        .map_err(|error| GpuError::Open(error.to_string()))?;

        let faults = Arc::new([OnceLock::new(), OnceLock::new()]);
        let (on_error, on_loss) = (faults.clone(), faults.clone());
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error[1].get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => GpuError::OutOfMemory,
                other => GpuError::Driver(other.to_string()),
            });
        }));
        device.set_device_lost_callback(move |reason, message| {
            on_loss[0]
                .get_or_init(|| GpuError::Lost(format!("{reason:?} {message}").trim().into()));
        });
        let facts = AdapterFacts::of(&adapter);
        Ok(Self { adapter, device, queue, facts, faults, shared: Arc::default() })
    }

    /// The adapter, as users should see it.
    pub(crate) fn label(&self) -> String {
        self.facts.label()
    }

    pub(crate) fn max_texture_side(&self) -> u32 {
        self.facts.max_texture_side
    }

    /// Opens a device that will draw to `surface`.
    pub(crate) fn for_window(
        instance: &wgpu::Instance,
        choice: Option<&str>,
        surface: &wgpu::Surface,
    ) -> Result<Self, GpuError> {
        let gpu = Self::on(find_adapter(instance, choice, Some(surface))?)?;
        gpu.shared.has_window.store(true, Ordering::Relaxed);
        Ok(gpu)
    }

    /// Returns a device on the same adapter whose work can be timed. A window's device is held up for
    /// most of each frame by drivers that wait for the display.
    pub(crate) fn undisturbed(&self) -> Result<Self, GpuError> {
        match self.shared.has_window.load(Ordering::Relaxed) {
            true => Ok(Self { facts: self.facts.clone(), ..Self::on(self.adapter.clone())? }),
            false => Ok(self.clone()),
        }
    }

    /// Whether both are the same device, so that one can use the other's textures.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared)
    }

    /// Fails if the device has reported anything wrong.
    pub fn check(&self) -> Result<(), GpuError> {
        if self.faults[1].get().is_some() {
            // wgpu reports the loss of a device only when it is polled.
            self.poll(wgpu::PollType::wait_indefinitely());
        }
        self.faults.iter().find_map(OnceLock::get).cloned().map_or(Ok(()), Err)
    }

    /// Marks the device as failed for good. Returns the error that every later check will return.
    fn fail(&self, error: GpuError) -> GpuError {
        self.faults[0].get_or_init(|| error).clone()
    }

    /// Runs `allocate`, which takes about `bytes`. If a card has not that much free, or refuses it,
    /// that is an error which leaves the device usable.
    pub(crate) fn allocating<T>(
        &self,
        bytes: Bytes,
        allocate: impl FnOnce() -> T,
    ) -> Result<T, GpuError> {
        let is_card = self.facts.class == AdapterClass::Discrete;
        match is_card.then(|| card_memory::of(&self.adapter).free).flatten() {
            Some(free) if bytes.0 + HEADROOM > free.0 => Err(GpuError::OutOfMemory),
            _ => self.catching(allocate),
        }
    }

    /// Runs `make`, and returns any error that it causes instead of failing the device.
    fn catching<T>(&self, make: impl FnOnce() -> T) -> Result<T, GpuError> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes = [OutOfMemory, Internal, Validation].map(|it| self.device.push_error_scope(it));
        let made = make();
        // Whatever is built on a failure is invalid in turn, so the last of these is the cause.
        let errors = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop()));
        match errors.last() {
            Some(wgpu::Error::OutOfMemory { .. }) => Err(GpuError::OutOfMemory),
            Some(error) => self.check().and(Err(GpuError::Driver(error.to_string()))),
            None => self.check().map(|()| made),
        }
    }

    /// Polls the device, and returns whether that succeeded. `Device::poll` reports a lost device by
    /// panicking.
    fn poll(&self, until: wgpu::PollType) -> bool {
        matches!(panics::expected(|| self.device.poll(until)), Some(Ok(_)))
    }

    /// A zeroed buffer that shaders and copies can read and write, and that serves for `usage`.
    pub(crate) fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        use wgpu::BufferUsages as Usage;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage: usage | Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST,
            mapped_at_creation: false,
        })
    }

    /// Creates a buffer as [`Self::buffer`] does, and fills it with `items`.
    pub(crate) fn buffer_of<T: bytemuck::Pod>(
        &self,
        label: &str,
        items: &[T],
        usage: wgpu::BufferUsages,
    ) -> wgpu::Buffer {
        let buffer = self.buffer(label, size_of_val(items) as u64, usage);
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(items));
        buffer
    }

    /// A zeroed texture that copies and shaders can read, and that serves for `usage`.
    pub fn texture(
        &self,
        label: &str,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureView {
        use wgpu::TextureUsages as Usage;
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | Usage::TEXTURE_BINDING | Usage::COPY_SRC | Usage::COPY_DST,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }
}

#[cfg(all(test, feature = "window"))]
impl Gpu {
    /// A device that does no work, for tests that show nothing.
    pub(crate) fn idle() -> Self {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.backends = wgpu::Backends::NOOP;
        let limits = Some(wgpu::Limits { max_immediate_size: 128, ..Default::default() });
        descriptor.backend_options.noop =
            wgpu::NoopBackendOptions { limits, ..wgpu::NoopBackendOptions::enabled() };

        Self::on(adapters(&wgpu::Instance::new(descriptor)).remove(0)).unwrap()
    }
}

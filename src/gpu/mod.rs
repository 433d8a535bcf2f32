//! The graphics device: opening it, submitting to it, and turning its failures into errors.

mod adapters;
mod kernel;
mod readback;

use std::sync::{Arc, OnceLock, RwLock};

pub use adapters::{AdapterFacts, Class, adapters, instance};
pub use kernel::Shader;
pub(crate) use kernel::{Bindable, Kernel, shader_text};
pub(crate) use readback::Readback;

use crate::panics;

const FEATURES: wgpu::Features = wgpu::Features::IMMEDIATES;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GpuError {
    #[error(
        "no graphics adapter was found; install a Vulkan, Metal or DirectX 12 driver (on Linux, \
         mesa-vulkan-drivers includes a software one)"
    )]
    NoAdapter,
    #[error("no usable adapter matches {0:?}; `toruslife adapters` lists them")]
    NoSuchAdapter(String),
    #[error("the graphics adapter could not be opened: {0}")]
    Open(String),
    #[error("the GPU ran out of memory; try a smaller --size, or --engine cpu")]
    OutOfMemory,
    #[error("the graphics device was lost; its driver may have been reset ({0})")]
    Lost(String),
    #[error("the graphics driver reported an error: {0}")]
    Driver(String),
}

/// An open device. Clones share it, across threads too.
#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub facts: AdapterFacts,
    /// The loss of the device, and the first other failure, which may be a symptom of it. wgpu
    /// reports them through callbacks, and panics if there are none.
    faults: Arc<[OnceLock<GpuError>; 2]>,
    /// Held for writing while a surface is configured, which fails if anything is submitted.
    submissions: Arc<RwLock<()>>,
}

impl Gpu {
    /// Opens the adapter named by `choice` (a number or part of a name), or the best one.
    pub fn open(choice: Option<&str>) -> Result<Self, GpuError> {
        Self::open_for(&instance(), choice, None)
    }

    /// As [`Self::open`], among the adapters that can draw to `surface`.
    pub(crate) fn open_for(
        instance: &wgpu::Instance,
        choice: Option<&str>,
        surface: Option<&wgpu::Surface>,
    ) -> Result<Self, GpuError> {
        let adapter = adapters::choose(adapters(instance), choice, |adapter| {
            surface.is_none_or(|surface| adapter.is_surface_supported(surface))
        })?;
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            label: Some("toruslife"),
            required_features: FEATURES,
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
        Ok(Self { adapter, device, queue, facts, faults, submissions: Arc::default() })
    }

    /// Fails if the device has reported anything wrong.
    pub fn check(&self) -> Result<(), GpuError> {
        if self.faults[1].get().is_some() {
            // Only polling delivers the news of a loss.
            self.poll(wgpu::PollType::wait_indefinitely());
        }
        self.faults.iter().find_map(OnceLock::get).cloned().map_or(Ok(()), Err)
    }

    /// Runs `allocate`. Running out of memory in it is an error that leaves the device usable.
    pub(crate) fn allocating<T>(&self, allocate: impl FnOnce() -> T) -> Result<T, GpuError> {
        let out_of_memory = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        // Whatever is built on a failed allocation is invalid in turn.
        let invalid = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let made = allocate();
        match (pollster::block_on(invalid.pop()), pollster::block_on(out_of_memory.pop())) {
            (_, Some(_)) => Err(GpuError::OutOfMemory),
            (Some(error), None) => self.check().and(Err(GpuError::Driver(error.to_string()))),
            (None, None) => self.check().map(|()| made),
        }
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// An encoder holding one compute pass that `record` fills.
    pub(crate) fn compute(
        &self,
        record: impl FnOnce(&mut wgpu::ComputePass),
    ) -> wgpu::CommandEncoder {
        let mut encoder = self.encoder();
        record(&mut encoder.begin_compute_pass(&Default::default()));
        encoder
    }

    pub fn submit(&self, encoder: wgpu::CommandEncoder) -> wgpu::SubmissionIndex {
        let _shared = self.submissions.read();
        self.queue.submit([encoder.finish()])
    }

    /// Blocks until a submission has run.
    pub fn wait(&self, submission: wgpu::SubmissionIndex) -> Result<(), GpuError> {
        let answered =
            self.poll(wgpu::PollType::Wait { submission_index: Some(submission), timeout: None });
        self.check()?;
        if answered { Ok(()) } else { Err(GpuError::Lost("it stopped answering".into())) }
    }

    /// `Device::poll` reports a lost device by panicking.
    fn poll(&self, until: wgpu::PollType) -> bool {
        matches!(panics::expected(|| self.device.poll(until)), Some(Ok(_)))
    }

    pub(crate) fn configure(
        &self,
        surface: &wgpu::Surface,
        configuration: &wgpu::SurfaceConfiguration,
    ) {
        let _exclusive = self.submissions.write();
        surface.configure(&self.device, configuration);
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

    /// As [`Self::buffer`], holding `items`.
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

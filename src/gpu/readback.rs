//! Copies data between the host and the device.

use std::ops::Range;
use std::sync::{Arc, OnceLock};
use std::task::Poll;
use std::time::{Duration, Instant};

use bytemuck::Pod;

use super::submission::SUM_BYTES;
use super::{Commands, Gpu, GpuError};
use crate::geometry::Rect;

/// A wait sleeps for a sixteenth of the time that it has taken so far, within these limits.
const SLEEP_LIMITS: Range<Duration> = Duration::from_micros(20)..Duration::from_micros(500);

/// Data on its way back from the device.
#[must_use]
pub struct Readback {
    gpu: Gpu,
    /// The buffer that holds the data, and then the receipt that `submission.rs` describes.
    staging: wgpu::Buffer,
    expected_sum: u32,
    /// Whether the buffer could be mapped, once that is known.
    is_mapped: Arc<OnceLock<bool>>,
    /// The bytes wanted from each row, and the bytes in each. They differ because texture copies pad rows.
    row_bytes: (usize, usize),
    timing: Timing,
}

/// When some work was submitted and when it finished, as far as the host can tell.
#[derive(Clone, Debug)]
pub struct Timing {
    pub submitted: Instant,
    /// The work was last seen unfinished at the start of this range, and first seen finished at its end.
    pub finished: Range<Instant>,
}

impl Readback {
    /// Looks whether the data has come, without waiting. It is an error if any work was lost.
    pub fn poll<T: Pod>(&mut self) -> Poll<Result<Vec<T>, GpuError>> {
        let asked = Instant::now();
        let is_answering = self.gpu.poll(wgpu::PollType::Poll);
        self.gpu.check()?;
        self.timing.finished.end = Instant::now();
        match self.is_mapped.get() {
            Some(true) => Poll::Ready(self.data()),
            None if is_answering => {
                self.timing.finished.start = asked;
                Poll::Pending
            }
            _ => Poll::Ready(Err(self.gpu.fail(GpuError::Lost("it stopped answering".into())))),
        }
    }

    /// Polls until the data has come. Waiting inside wgpu would hold a lock that a window needs in
    /// order to present a frame.
    pub fn wait<T: Pod>(&mut self) -> Result<Vec<T>, GpuError> {
        let started = Instant::now();
        loop {
            match self.poll() {
                Poll::Ready(data) => return data,
                Poll::Pending => std::thread::sleep(
                    (started.elapsed() / 16).clamp(SLEEP_LIMITS.start, SLEEP_LIMITS.end),
                ),
            }
        }
    }

    pub fn timing(&self) -> &Timing {
        &self.timing
    }

    fn data<T: Pod>(&self) -> Result<Vec<T>, GpuError> {
        let lost = |why: &str| self.gpu.fail(GpuError::Lost(why.into()));
        let mapped = self.staging.get_mapped_range(..).map_err(|_| lost("a readback failed"))?;
        let (bytes, sum) = mapped.split_at(mapped.len() - SUM_BYTES as usize);
        if sum != bytemuck::bytes_of(&self.expected_sum) {
            return Err(lost("it did not do all of the work that it was given"));
        }
        let (wanted, padded) = self.row_bytes;
        let mut items = vec![T::zeroed(); bytes.len() / padded * wanted / size_of::<T>()];
        let rows = bytemuck::cast_slice_mut::<T, u8>(&mut items).chunks_exact_mut(wanted);
        for (row, source) in rows.zip(bytes.chunks_exact(padded)) {
            row.copy_from_slice(&source[..wanted]);
        }
        Ok(items)
    }
}

impl Gpu {
    /// Submits work, and waits until it has been done.
    pub fn run(&self, commands: impl Into<Commands>) -> Result<(), GpuError> {
        self.start_readback(commands.into(), self.staging(0), (1, 1)).wait::<u8>().map(drop)
    }

    /// Submits work, and then reads the first `bytes` of a buffer.
    pub(crate) fn read_buffer(
        &self,
        commands: impl Into<Commands>,
        buffer: &wgpu::Buffer,
        bytes: u64,
    ) -> Readback {
        let (mut commands, staging) = (commands.into(), self.staging(bytes));
        commands.encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, bytes);
        self.start_readback(commands, staging, (bytes as usize, bytes as usize))
    }

    /// Submits work, and then reads a rectangle of texels in reading order.
    pub(crate) fn read_texels(
        &self,
        commands: impl Into<Commands>,
        view: &wgpu::TextureView,
        texels: Rect,
    ) -> Readback {
        let mut commands = commands.into();
        let (source, extent, wanted) = region(view, texels);
        let padded = wanted.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let staging = self.staging(u64::from(padded) * u64::from(extent.height));
        let target = wgpu::TexelCopyBufferInfo { buffer: &staging, layout: layout(padded) };
        commands.encoder.copy_texture_to_buffer(source, target, extent);
        self.start_readback(commands, staging, (wanted as usize, padded as usize))
    }

    /// Replaces a rectangle of texels, ahead of the next submission.
    pub(crate) fn write_texels<T: Pod>(&self, view: &wgpu::TextureView, texels: Rect, data: &[T]) {
        let (target, extent, row_bytes) = region(view, texels);
        self.queue.write_texture(target, bytemuck::cast_slice(data), layout(row_bytes), extent);
    }

    fn staging(&self, bytes: u64) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("readback"),
            size: bytes + SUM_BYTES,
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    fn start_readback(
        &self,
        commands: Commands,
        staging: wgpu::Buffer,
        row_bytes: (usize, usize),
    ) -> Readback {
        let expected_sum =
            self.submit_with_receipt(commands, Some((&staging, staging.size() - SUM_BYTES)));
        let (now, is_mapped) = (Instant::now(), Arc::new(OnceLock::new()));
        let answer = is_mapped.clone();
        staging.map_async(wgpu::MapMode::Read, .., move |outcome| _ = answer.set(outcome.is_ok()));
        let timing = Timing { submitted: now, finished: now..now };
        Readback { gpu: self.clone(), staging, expected_sum, is_mapped, row_bytes, timing }
    }
}

/// Where a rectangle of texels starts, its size, and the bytes in one of its rows.
fn region(
    view: &wgpu::TextureView,
    texels: Rect,
) -> (wgpu::TexelCopyTextureInfo<'_>, wgpu::Extent3d, u32) {
    let [x, y, width, height] = [texels.x, texels.y, texels.width, texels.height].map(|n| n as u32);
    let texture = view.texture();
    let texel_bytes = texture.format().block_copy_size(None).expect("a colour format");
    (
        wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x, y, z: 0 },
            ..texture.as_image_copy()
        },
        wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        width * texel_bytes,
    )
}

fn layout(row_bytes: u32) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None }
}

//! Copying data between the host and the device.

use bytemuck::Pod;

use super::{Gpu, GpuError};
use crate::geometry::Rect;

/// Data on its way back from the device. Other work can be done before [`Self::finish`].
#[must_use]
pub struct Readback {
    staging: wgpu::Buffer,
    submission: wgpu::SubmissionIndex,
    mapped: std::sync::mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
    /// Texture copies pad their rows: the bytes wanted from each, and the bytes in each.
    row_bytes: (usize, usize),
}

impl Readback {
    pub fn finish<T: Pod>(self, gpu: &Gpu) -> Result<Vec<T>, GpuError> {
        let lost = || GpuError::Lost("a readback failed".into());
        gpu.wait(self.submission)?;
        // Another thread's poll may be the one that runs the callback.
        self.mapped.recv().map_err(|_| lost())?.map_err(|_| lost())?;
        let bytes = self.staging.get_mapped_range(..).map_err(|_| lost())?;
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
    /// Submits `encoder`, then reads the first `bytes` of each buffer, end to end.
    pub(crate) fn read_buffers(
        &self,
        mut encoder: wgpu::CommandEncoder,
        buffers: &[(&wgpu::Buffer, u64)],
    ) -> Readback {
        let size = buffers.iter().map(|(_, bytes)| bytes).sum();
        let staging = self.staging(size);
        let mut offset = 0;
        for &(buffer, bytes) in buffers {
            encoder.copy_buffer_to_buffer(buffer, 0, &staging, offset, bytes);
            offset += bytes;
        }
        self.start_readback(encoder, staging, (size as usize, size as usize))
    }

    /// Submits `encoder`, then reads a rectangle of texels in reading order.
    pub(crate) fn read_texels(
        &self,
        mut encoder: wgpu::CommandEncoder,
        view: &wgpu::TextureView,
        texels: Rect,
    ) -> Readback {
        let (source, extent, wanted) = region(view, texels);
        let padded = wanted.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let staging = self.staging(u64::from(padded) * u64::from(extent.height));
        let target = wgpu::TexelCopyBufferInfo { buffer: &staging, layout: layout(padded) };
        encoder.copy_texture_to_buffer(source, target, extent);
        self.start_readback(encoder, staging, (wanted as usize, padded as usize))
    }

    /// Replaces a rectangle of texels, ahead of the next submission.
    pub(crate) fn write_texels<T: Pod>(&self, view: &wgpu::TextureView, texels: Rect, data: &[T]) {
        let (target, extent, row_bytes) = region(view, texels);
        self.queue.write_texture(target, bytemuck::cast_slice(data), layout(row_bytes), extent);
    }

    fn staging(&self, size: u64) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("readback"),
            size,
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    fn start_readback(
        &self,
        encoder: wgpu::CommandEncoder,
        staging: wgpu::Buffer,
        row_bytes: (usize, usize),
    ) -> Readback {
        let submission = self.submit(encoder);
        let (done, mapped) = std::sync::mpsc::channel();
        // Nobody listens if the readback was dropped.
        staging.map_async(wgpu::MapMode::Read, .., move |outcome| _ = done.send(outcome));
        Readback { staging, submission, mapped, row_bytes }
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

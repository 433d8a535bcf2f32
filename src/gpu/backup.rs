//! A copy of some textures that takes almost none of the calling thread's time.
//!
//! The copy is made on the device. If it must outlast the device, another thread then moves its raw
//! texels to the host and packs them.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use bytemuck::Pod;
use wgpu::TextureView;

use super::{Gpu, GpuError, Readback};
use crate::background::Background;
use crate::geometry::Rect;
use crate::memory::{Budget, Bytes, Reservation};
use crate::progress::Progress;

/// A rectangle of one of the textures, which moves to the host and back as a unit.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    pub texture: usize,
    pub texels: Rect,
}

/// A copy of some textures, held on the device, on the host or on both.
pub struct Backup {
    gpu: Gpu,
    regions: Arc<[Region]>,
    host_memory: Budget,
    on_device: Mutex<Option<Arc<DeviceCopy>>>,
    /// The outcome of the move to the host, and how long that took.
    on_host: Arc<OnceLock<(Result<HostCopy, GpuError>, Duration)>>,
    mover: OnceLock<Background<()>>,
}

struct DeviceCopy {
    gpu: Gpu,
    textures: Vec<TextureView>,
    _reservation: Reservation,
}

struct HostCopy {
    /// Each region is one block of LZ4.
    blocks: Vec<Box<[u8]>>,
    reservation: Reservation,
}

impl Backup {
    /// Copies `textures`, of which `regions` cover all that matters. If that would take over half of what
    /// the device's `budget` leaves, the texels are read back at once.
    pub fn new(
        gpu: &Gpu,
        textures: &[&TextureView],
        regions: Vec<Region>,
        budget: &Budget,
    ) -> Result<Self, GpuError> {
        let raw_bytes: u64 = textures.iter().map(|view| bytes_of(view)).sum();
        let has_room = 2 * raw_bytes <= budget.available().0;
        let reservation = has_room.then(|| budget.reserve(Bytes(raw_bytes)).ok()).flatten();
        let on_device = match reservation.map(|it| DeviceCopy::new(gpu, textures, it)) {
            None | Some(Err(GpuError::OutOfMemory)) => None,
            Some(copy) => Some(Arc::new(copy?)),
        };
        let on_host = match on_device {
            Some(_) => OnceLock::new(),
            None => {
                let copy =
                    HostCopy::new(gpu, textures, &regions, budget.host(), Progress::UNWATCHED)?;
                (Ok(copy), Duration::ZERO).into()
            }
        };
        Ok(Self {
            gpu: gpu.clone(),
            regions: regions.into(),
            host_memory: budget.host().clone(),
            on_device: Mutex::new(on_device),
            on_host: Arc::new(on_host),
            mover: OnceLock::new(),
        })
    }

    fn device_copy(&self) -> MutexGuard<'_, Option<Arc<DeviceCopy>>> {
        self.on_device.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts moving the texels to the host, unless that has been done.
    pub fn send_to_host(&self) {
        let Some(copy) = self.device_copy().clone() else { return };
        let (regions, on_host) = (self.regions.clone(), self.on_host.clone());
        let memory = self.host_memory.clone();
        self.mover.get_or_init(|| {
            Background::spawn(move |progress| {
                let (started, textures) = (Instant::now(), Vec::from_iter(&copy.textures));
                let outcome = HostCopy::new(&copy.gpu, &textures, &regions, &memory, progress);
                _ = on_host.set((outcome, started.elapsed()));
            })
        });
    }

    /// Starts the move as [`Self::send_to_host`] does, and frees the device's memory when it is done.
    pub fn leave_device(&self) {
        self.send_to_host();
        *self.device_copy() = None;
    }

    /// Waits until the texels are on the host, where they outlast the device.
    pub fn move_to_host(&self) -> Result<(), GpuError> {
        self.host_copy().map(drop)
    }

    fn host_copy(&self) -> Result<&HostCopy, GpuError> {
        self.send_to_host();
        self.on_host.wait().0.as_ref().map_err(GpuError::clone)
    }

    /// How long the move to the host took, once it is over.
    pub fn time_to_host(&self) -> Option<Duration> {
        Some(self.on_host.get()?.1)
    }

    /// Whether a move to the host was tried and failed.
    pub fn has_failed(&self) -> bool {
        matches!(self.on_host.get(), Some((Err(_), _)))
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Returns the host memory that the backup takes.
    pub fn size(&self) -> Bytes {
        let copy = self.on_host.get().and_then(|(copy, _)| copy.as_ref().ok());
        copy.map_or(Bytes(0), |copy| copy.reservation.size())
    }

    /// The texels of one of the regions, in reading order.
    pub fn read<T: Pod>(&self, number: usize) -> Result<Vec<T>, GpuError> {
        let Region { texture, texels } = self.regions[number];
        let copy = self.device_copy().clone();
        if let Some(copy) = copy.filter(|_| !matches!(self.on_host.get(), Some((Ok(_), _)))) {
            return self
                .gpu
                .read_texels(self.gpu.encoder(), &copy.textures[texture], texels)
                .wait();
        }
        let mut items = vec![T::zeroed(); texels.area() as usize];
        let block = &self.host_copy()?.blocks[number];
        lz4_flex::block::decompress_into(block, bytemuck::cast_slice_mut(&mut items))
            .expect("a block that was packed here");
        Ok(items)
    }

    /// Puts the texels, each a `T`, back in textures like those that they came from.
    pub fn restore<T: Pod>(&self, gpu: &Gpu, textures: &[&TextureView]) -> Result<(), GpuError> {
        let copy = self.device_copy().clone();
        if let Some(copy) = copy.filter(|copy| copy.gpu.is(gpu)) {
            return copy_textures(gpu, copy.textures.iter().zip(textures.iter().copied()));
        }
        self.regions.iter().enumerate().try_for_each(|(number, region)| {
            gpu.write_texels(textures[region.texture], region.texels, &self.read::<T>(number)?);
            // Uploads wait in memory until they have been done.
            gpu.run(gpu.encoder())
        })
    }
}

impl DeviceCopy {
    fn new(
        gpu: &Gpu,
        sources: &[&TextureView],
        reservation: Reservation,
    ) -> Result<Self, GpuError> {
        let like = |view: &&TextureView| {
            let texture = view.texture();
            let size = [texture.width(), texture.height()];
            gpu.texture("backup", size, texture.format(), wgpu::TextureUsages::empty())
        };
        let textures: Vec<_> =
            gpu.allocating(reservation.size(), || sources.iter().map(like).collect())?;
        copy_textures(gpu, sources.iter().copied().zip(&textures))?;
        Ok(Self { gpu: gpu.clone(), textures, _reservation: reservation })
    }
}

impl HostCopy {
    fn new(
        gpu: &Gpu,
        textures: &[&TextureView],
        regions: &[Region],
        budget: &Budget,
        progress: Progress,
    ) -> Result<Self, GpuError> {
        let fetch = |region: &Region| -> Readback {
            gpu.read_texels(gpu.encoder(), textures[region.texture], region.texels)
        };
        // Looking ahead starts the next readback while this one is packed.
        let mut readbacks =
            regions.iter().take_while(|_| progress.keep_going()).map(fetch).peekable();
        let (mut blocks, mut reservation) = (Vec::new(), budget.empty_reservation());
        while let Some(mut readback) = readbacks.next() {
            _ = readbacks.peek();
            let block = Box::<[u8]>::from(&*lz4_flex::block::compress(&readback.wait()?));
            // A card may well have more memory than its host.
            let bytes = Bytes(reservation.size().0 + block.len() as u64);
            reservation.resize(bytes).map_err(|_| GpuError::NoRoomOnHost)?;
            blocks.push(block);
        }
        Ok(Self { blocks, reservation })
    }
}

fn bytes_of(view: &TextureView) -> u64 {
    view.texture().format().theoretical_memory_footprint(view.texture().size())
}

fn copy_textures<'a>(
    gpu: &Gpu,
    pairs: impl Iterator<Item = (&'a TextureView, &'a TextureView)>,
) -> Result<(), GpuError> {
    let mut encoder = gpu.encoder();
    for (from, to) in pairs.map(|(from, to)| (from.texture(), to.texture())) {
        encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size());
    }
    gpu.submit(encoder);
    gpu.check()
}

//! The textures and buffers of one sheet.

use std::collections::BTreeSet;
use std::ops::Range;

use wgpu::{Buffer, BufferUsages, TextureView};

use super::ghosts::GhostTables;
use super::layout::Layout;
use crate::gpu::{Class, Gpu, GpuError, Kernel};

pub struct Sheet {
    pub uniform: Buffer,
    /// The source and the destination of a pass, by turns.
    pub textures: [TextureView; 2],
    pub tiles: u32,
    /// See `shaders/shared/flags.wgsl`.
    pub flags: Buffer,
    /// See `shaders/plan.wgsl`.
    pub work: Buffer,
    pub ghosts: Buffer,
    pub ghost_count: u32,
    pub scraps: Buffer,
    pub slots: Buffer,
    /// The sheets that this one's ghosts come from.
    pub sources: BTreeSet<usize>,
}

impl Sheet {
    /// The start of `work`: the running total, then two empty dispatches.
    const WORK_HEADER: [u32; 9] = [0, 0, 1, 1, 0, 0, 1, 1, 0];

    pub fn new(gpu: &Gpu, layout: &Layout, number: usize) -> Self {
        let plain = BufferUsages::empty();
        let tables = GhostTables::new(layout, number);
        let tiles = layout.tiles(number);
        let flag_words = u64::from(tiles.div_ceil(32));
        let work_words = Self::WORK_HEADER.len() as u64 + 32 * flag_words;
        let work = gpu.buffer("work", 4 * work_words, BufferUsages::INDIRECT);
        gpu.queue.write_buffer(&work, 0, bytemuck::cast_slice(&Self::WORK_HEADER));
        Self {
            uniform: gpu.buffer_of("sheet", &layout.uniform(number), BufferUsages::UNIFORM),
            textures: [(); 2].map(|()| {
                let (size, format) = (layout.texture_size(number), wgpu::TextureFormat::Rgba32Uint);
                gpu.texture("cells", size, format, wgpu::TextureUsages::STORAGE_BINDING)
            }),
            tiles,
            flags: gpu.buffer("flags", 4 * 4 * flag_words, plain),
            work,
            ghosts: gpu.buffer_of("ghosts", &tables.ghosts, plain),
            ghost_count: tables.ghosts.len() as u32,
            scraps: gpu.buffer_of("scraps", &tables.scraps, plain),
            slots: gpu.buffer("slots", 16 * u64::from(tables.slots), plain),
            sources: tables.sources,
        }
    }

    /// The length of one plane of flags, 32 tiles to a word.
    pub fn flag_words(&self) -> u32 {
        self.tiles.div_ceil(32)
    }

    /// Where the arguments of one of the two dispatches start in `work`.
    pub fn dispatch_offset(dispatch: u32) -> u64 {
        4 + 16 * u64::from(dispatch)
    }

    /// Wakes `tiles`, and the others that share their words of flags.
    pub fn wake(&self, gpu: &Gpu, plane: usize, tiles: Range<u32>) {
        let words = tiles.start / 32..tiles.end.div_ceil(32);
        let offset = 4 * u64::from(plane as u32 * self.flag_words() + words.start);
        gpu.queue.write_buffer(&self.flags, offset, &vec![0xff; 4 * words.len()]);
    }
}

/// Sheets, and which of their textures is current. That also names the plane of awake flags.
pub struct Board {
    pub gpu: Gpu,
    pub layout: Layout,
    pub sheets: Vec<Sheet>,
    pub front: usize,
}

impl Board {
    /// How many runs of 32 tiles the device can go through in some milliseconds.
    pub fn cautious_words(&self) -> u32 {
        if self.gpu.facts.class == Class::Software { 128 } else { 4096 }
    }

    /// Runs `kernel` on every tile of a sheet, a slice at a time so that frames can be drawn in
    /// between. Its immediates are the slice's first tile, and then `job`.
    pub fn for_each_tile(
        &self,
        sheet: &Sheet,
        kernel: &Kernel,
        bindings: &wgpu::BindGroup,
        job: &[u32],
    ) -> Result<(), GpuError> {
        let slice = 32 * self.cautious_words();
        (0..sheet.tiles).step_by(slice as usize).try_for_each(|first| {
            let (job, tiles) = ([&[first], job].concat(), slice.min(sheet.tiles - first));
            self.gpu.wait(
                self.gpu.submit(self.gpu.compute(|pass| kernel.run(pass, bindings, &job, tiles))),
            )
        })
    }

    pub fn wake_all(&self) {
        for sheet in &self.sheets {
            sheet.wake(&self.gpu, self.front, 0..sheet.tiles);
        }
    }
}

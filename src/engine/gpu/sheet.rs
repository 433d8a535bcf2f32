//! The textures and buffers of a board, and of each of its sheets.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use wgpu::{Buffer, BufferUsages, TextureView};

use super::layout::Layout;
use super::seams::Seams;
use crate::engine::texels::{HALO, Texel};
use crate::geometry::Rect;
use crate::gpu::{AdapterClass, Gpu, GpuError, Kernel};

/// A pair of textures that holds some panels, with the buffers that go with them.
pub struct Sheet {
    pub uniform: Buffer,
    /// The source and the destination of a pass, by turns.
    pub textures: [TextureView; 2],
    pub tiles: u32,
    /// See `shaders/plan.wgsl`.
    pub work: Buffer,
    /// The tables of [`Seams`], in this field and the four after it.
    pub segments_of_tiles: Buffer,
    pub segments: Buffer,
    pub import_places: Buffer,
    pub imports: Buffer,
    pub sources: Vec<(usize, Range<u32>)>,
}

impl Sheet {
    /// The start of `work` is two empty dispatches.
    const WORK_HEADER: [u32; 8] = [0, 0, 1, 0, 0, 0, 1, 0];

    fn new(gpu: &Gpu, layout: &Layout, number: usize) -> Self {
        let seams = Seams::new(layout, number);
        let work_words = Self::WORK_HEADER.len() as u64 + 32 * u64::from(layout.flag_words(number));
        let work = gpu.buffer("work", 4 * work_words, BufferUsages::INDIRECT);
        gpu.queue.write_buffer(&work, 0, bytemuck::cast_slice(&Self::WORK_HEADER));
        let import_bytes = seams.imports.len().max(1) * size_of::<Texel>();
        Self {
            uniform: gpu.buffer_of("sheet", &layout.uniform(number), BufferUsages::UNIFORM),
            textures: [(); 2].map(|()| {
                let (size, format) = (layout.texture_size(number), wgpu::TextureFormat::Rgba32Uint);
                gpu.texture("cells", size, format, wgpu::TextureUsages::STORAGE_BINDING)
            }),
            tiles: layout.tiles(number),
            work,
            segments_of_tiles: table(gpu, "halo segments of tiles", &seams.segments_of_tiles),
            segments: table(gpu, "halo segments", &seams.segments),
            import_places: table(gpu, "import places", &seams.imports),
            imports: gpu.buffer("imports", import_bytes as u64, BufferUsages::empty()),
            sources: seams.sources,
        }
    }

    /// The sheet's share of one plane of flags, 32 tiles to a word.
    pub fn flag_words(&self) -> u32 {
        self.tiles.div_ceil(32)
    }

    /// Where the arguments of one of the two dispatches start in `work`.
    pub fn dispatch_offset(dispatch: u32) -> u64 {
        16 * u64::from(dispatch)
    }
}

/// Uploads a table. An empty one gets a blank item, as a buffer cannot be bound unless it holds one.
fn table<T: Pod>(gpu: &Gpu, label: &str, items: &[T]) -> Buffer {
    let blank = [Zeroable::zeroed()];
    gpu.buffer_of(label, if items.is_empty() { &blank } else { items }, BufferUsages::empty())
}

/// A board on the device: its sheets and the flags of its tiles.
pub struct GpuBoard {
    pub gpu: Gpu,
    pub layout: Layout,
    pub sheets: Vec<Sheet>,
    /// See `shaders/shared/flags.wgsl`.
    pub flags: Buffer,
    /// Which texture of each sheet is current. That also names the plane of awake flags.
    pub front: usize,
}

impl GpuBoard {
    pub fn new(gpu: &Gpu, layout: Layout) -> Result<Self, GpuError> {
        gpu.allocating(layout.memory(), || {
            let bytes = 4 + 4 * 4 * u64::from(layout.all_flag_words());
            let flags = gpu.buffer("flags", bytes, BufferUsages::empty());
            let sheets = (0..layout.sheets()).map(|it| Sheet::new(gpu, &layout, it)).collect();
            Self { gpu: gpu.clone(), layout, sheets, flags, front: 0 }
        })
    }

    pub fn tiles(&self) -> u32 {
        self.sheets.iter().map(|sheet| sheet.tiles).sum()
    }

    /// The current texture of each sheet.
    pub fn cells(&self) -> Vec<&TextureView> {
        self.sheets.iter().map(|sheet| &sheet.textures[self.front]).collect()
    }

    /// How many runs of 32 tiles the device can go through in some milliseconds.
    pub fn cautious_words(&self) -> u32 {
        if self.gpu.facts.class == AdapterClass::Software { 128 } else { 4096 }
    }

    /// Runs `kernel` on every tile of a sheet, a slice at a time so that frames can be drawn in
    /// between. The last slice of a board of one sheet is not waited for. `job` is given the
    /// slice's first tile.
    pub fn for_each_tile<J: bytemuck::Pod>(
        &self,
        sheet: &Sheet,
        kernel: &Kernel,
        bindings: &wgpu::BindGroup,
        job: impl Fn(u32) -> J,
    ) -> Result<(), GpuError> {
        let slice = 32 * self.cautious_words();
        (0..sheet.tiles).step_by(slice as usize).try_for_each(|first| {
            let (job, tiles) = (job(first), slice.min(sheet.tiles - first));
            let commands = self.gpu.compute(|pass| kernel.run(pass, bindings, job, tiles));
            if first + tiles < sheet.tiles || self.sheets.len() > 1 {
                return self.gpu.run(commands);
            }
            self.gpu.submit(commands);
            Ok(())
        })
    }

    pub fn wake_all(&self) {
        self.wake(0..self.layout.all_flag_words());
    }

    /// Wakes the tiles that can see `cells`, and the others that share their words of flags.
    pub fn wake_around(&self, cells: Rect) {
        let (layout, anchor) = (&self.layout, self.layout.grid.bounds().corner());
        let pieces = layout.grid.topology().pieces(cells.grown(HALO).moved(anchor));
        let parts = pieces.flat_map(|piece| layout.by_panel(piece.board().moved(-anchor)));
        let rows = parts.flat_map(|part| layout.rows_of_tiles(part));
        let mut runs: Vec<_> = rows.map(|tiles| tiles.start / 32..tiles.end.div_ceil(32)).collect();
        runs.sort_unstable_by_key(|words| words.start);
        runs.dedup_by(|next, kept| {
            let is_joined = next.start <= kept.end;
            kept.end = if is_joined { kept.end.max(next.end) } else { kept.end };
            is_joined
        });
        runs.into_iter().for_each(|words| self.wake(words));
    }

    fn wake(&self, words: Range<u32>) {
        let first = 1 + self.front as u32 * self.layout.all_flag_words() + words.start;
        self.gpu.queue.write_buffer(
            &self.flags,
            4 * u64::from(first),
            &vec![0xff; 4 * words.len()],
        );
    }
}

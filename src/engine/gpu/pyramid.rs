//! Counts of live cells by block, kept up to date tile by tile. They give the population and the
//! zoomed-out view without a look at the cells that have not changed.

use wgpu::{Buffer, BufferUsages};

use super::immediates::CountJob;
use super::shaders;
use super::sheet::GpuBoard;
use crate::geometry::{Isometry, Point};
use crate::gpu::{Canvas, GpuError, Kernel};
use crate::memory::Bytes;
use crate::topology::Topology;
use crate::view::{Channels, Span, View};

const SHARES: u64 = 4096;

/// The counts of live cells by block, on the device.
pub struct Pyramid {
    count: Kernel,
    shade: Kernel,
    /// The counts of blocks of 16 by 16 cells, in one buffer for each sheet.
    fine: Vec<Buffer>,
    coarse: Buffer,
    shares: Buffer,
    /// Whether the board may have changed since it was counted.
    pub stale: bool,
}

impl Pyramid {
    pub fn new(board: &GpuBoard) -> Result<Self, GpuError> {
        let GpuBoard { gpu, layout, .. } = board;
        let counts = |label, bytes| gpu.buffer(label, bytes, BufferUsages::empty());
        let (count, shade) = (gpu.kernel(&shaders::count())?, gpu.kernel(&shaders::shade())?);
        let bytes = (0..layout.sheets()).map(|sheet| layout.fine_bytes(sheet)).sum();
        gpu.allocating(Bytes(bytes), || Self {
            count,
            shade,
            fine: (0..layout.sheets())
                .map(|sheet| counts("fine", layout.fine_bytes(sheet)))
                .collect(),
            coarse: counts("coarse", 4 * layout.coarse_blocks()),
            shares: counts("shares", 4 * SHARES),
            stale: true,
        })
    }

    fn refresh(&mut self, board: &GpuBoard) -> Result<(), GpuError> {
        if std::mem::take(&mut self.stale) {
            for (sheet, fine) in board.sheets.iter().zip(&self.fine) {
                let (uniform, flags) = (&sheet.uniform, &board.flags);
                let cells = &sheet.textures[board.front];
                let bindings = self
                    .count
                    .bind(&board.gpu, &[uniform, flags, cells, fine, &self.coarse, &self.shares]);
                let job = |first_tile| CountJob { first_tile, awake_plane: board.front as u32 };
                board.for_each_tile(sheet, &self.count, &bindings, job)?;
            }
        }
        Ok(())
    }

    pub fn population(&mut self, board: &GpuBoard) -> Result<u128, GpuError> {
        self.refresh(board)?;
        let gpu = &board.gpu;
        let shares = gpu.read_buffer(gpu.encoder(), &self.shares, 4 * SHARES).wait::<u32>()?;
        Ok(shares.into_iter().map(u128::from).sum())
    }

    pub fn shade(
        &mut self,
        board: &GpuBoard,
        view: &View,
        canvas: &mut Canvas,
    ) -> Result<(), GpuError> {
        // Smaller blocks are counted from the cells.
        if view.level >= 4 {
            self.refresh(board)?;
        }
        canvas.prepare(view, Channels::Density);
        let (gpu, topology) = (&board.gpu, board.layout.grid.topology());
        // No span covers what is beyond a wall, so the whole view first gets cells from beyond the board.
        let to_texel = Isometry::moving(Point::new(-Topology::MAX_SIDE, 0));
        let (texels, blocks) = (view.texels(), view.texels().placed(to_texel.inverse()));
        let blank = Span { texels, blocks, to_texel }.job(&View { level: 0, ..*view });
        let mut blank = topology.has_walls().then_some(blank);
        gpu.submit(gpu.compute(|pass| {
            for (sheet, fine) in board.sheets.iter().zip(&self.fine) {
                let cells = &sheet.textures[board.front];
                let bindings = self
                    .shade
                    .bind(gpu, &[&sheet.uniform, cells, fine, &self.coarse, canvas.texture()]);
                if let Some(job) = blank.take() {
                    self.shade.run(pass, &bindings, job, texels.area() as u32);
                }
                for span in view.spans(topology) {
                    self.shade.run(pass, &bindings, span.job(view), span.blocks.area() as u32);
                }
            }
        }));
        gpu.check()
    }
}

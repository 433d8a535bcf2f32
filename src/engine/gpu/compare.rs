//! Finds where two boards differ, without either leaving the device.

use super::immediates::CompareJob;
use super::{GpuEngine, shaders};
use crate::engine::Result;
use crate::geometry::{Rect, div_ceil};

/// The board is cut into this many bands, each of which gets one box.
const BANDS: i64 = 256;

impl GpuEngine {
    /// Finds boxes around the differences. Returns `None` unless both boards have one layout and one device.
    pub(super) fn compare(&self, other: &Self) -> Result<Option<Vec<Rect>>> {
        let (ours, theirs, gpu) = (&self.board, &other.board, &self.board.gpu);
        if !gpu.is(&theirs.gpu) || !ours.layout.has_the_texels_of(&theirs.layout) {
            return Ok(None);
        }
        let (kernel, bounds) = (gpu.kernel(&shaders::compare())?, ours.layout.grid.bounds());
        let boxes = gpu.buffer("boxes", 16 * BANDS as u64, wgpu::BufferUsages::empty());
        let band_rows = div_ceil(bounds.height, BANDS) as u32;
        for (sheet, other_cells) in ours.sheets.iter().zip(theirs.cells()) {
            let cells = &sheet.textures[ours.front];
            let bindings = kernel.bind(gpu, &[&sheet.uniform, cells, other_cells, &boxes]);
            ours.for_each_tile(sheet, &kernel, &bindings, |first_tile| CompareJob {
                first_tile,
                band_rows,
            })?;
        }
        let boxes = gpu.read_buffer(gpu.encoder(), &boxes, boxes.size()).wait::<[u32; 4]>()?;
        let found = boxes.into_iter().filter(|edges| *edges != [0; 4]);
        let on_the_board = |[left, top, right, bottom]: [u32; 4]| {
            let [left, top, right, bottom] = [!left, !top, right, bottom].map(i64::from);
            Rect::spanning(left..right, top..bottom).moved(bounds.corner())
        };
        Ok(Some(found.map(on_the_board).collect()))
    }
}

//! Moves cells of many states between the host and the device.

use super::GpuStatesEngine;
use crate::engine::{Result, StateSink};
use crate::geometry::{Point, Rect};
use crate::pattern::{Cells, StateWord, States};

/// About how many words go to the device, or come back, at a time.
const WORDS_AT_A_TIME: usize = 1 << 20;

impl GpuStatesEngine {
    /// Puts `cells` in the `states` that are given for them, and empties the others.
    pub(super) fn replace(&mut self, cells: &Cells, states: &States) -> Result<()> {
        self.before_edit();
        let (gpu, layout, board) = (&self.gpu, self.layout, self.layout.grid.bounds());
        let (cells, states) = (cells.moved(-board.corner()), states.moved(-board.corner()));
        let mut stacks = states.words().peekable();
        for words in cells.words().chunks(WORDS_AT_A_TIME / 16) {
            let mut edits = Vec::new();
            for word in words {
                let stack =
                    stacks.next_if(|it| (it.x, it.y) == (word.x, word.y)).unwrap_or_default();
                for half in [0, 32].into_iter().filter(|half| (word.bits >> half) as u32 != 0) {
                    edits.extend([
                        layout.index(Point::new(word.x + half, word.y)) as u32,
                        (word.bits >> half) as u32,
                    ]);
                    edits.extend(
                        stack.digits[..layout.digits].iter().map(|digit| (digit >> half) as u32),
                    );
                }
            }
            let (count, edits) = (
                (edits.len() / (2 + layout.digits)) as u32,
                gpu.buffer_of("edits", &edits, wgpu::BufferUsages::empty()),
            );
            let bindings = self.bind(&self.paint, &[&edits]);
            gpu.run(gpu.compute(|pass| self.paint.run(pass, &bindings, count, count)))?;
        }
        Ok(())
    }

    /// Implements [`Engine::read_states`](crate::engine::Engine::read_states). Whole rows are copied.
    pub(super) fn read_back(&self, region: Rect, sink: &mut StateSink) -> Result<()> {
        let (gpu, layout, board) = (&self.gpu, self.layout, self.layout.grid.bounds());
        let Some(region) = region.intersection(board).map(|it| it.moved(-board.corner())) else {
            return Ok(());
        };
        let rows_at_a_time = (WORDS_AT_A_TIME / layout.digits) as i64 / layout.stride;
        for band in region.bands(rows_at_a_time.max(1) * region.width) {
            let (first, words) = (layout.index(Point::new(0, band.y)), band.height * layout.stride);
            let (bytes, mut encoder) = (4 * words as u64, gpu.encoder());
            let copy =
                gpu.buffer("rows", bytes * layout.digits as u64, wgpu::BufferUsages::empty());
            for k in 0..layout.digits as u64 {
                let from = 4 * (first as u64 + k * layout.plane() as u64);
                encoder.copy_buffer_to_buffer(self.stepper.cells(), from, &copy, k * bytes, bytes);
            }
            let planes: Vec<u32> = gpu.read_buffer(encoder, &copy, copy.size()).wait()?;
            for y in band.rows() {
                let row = (band.x & !63..band.right()).step_by(64).map(|x| {
                    let (mut word, at) = (
                        StateWord { x, y, digits: [0; 8] },
                        (layout.index(Point::new(x, y)) - first) as usize,
                    );
                    for (digit, plane) in
                        word.digits.iter_mut().zip(planes.chunks_exact(words as usize))
                    {
                        *digit = u64::from(plane[at]) | u64::from(plane[at + 1]) << 32;
                    }
                    word.clipped(band.columns()).moved(board.corner())
                });
                sink(&Vec::from_iter(row.filter(|word| word.occupied().bits != 0)))?;
            }
        }
        Ok(())
    }
}

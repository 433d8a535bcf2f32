//! Submits passes in batches, and learns from each how busy the board is and whether it has settled.

use std::time::Instant;

use super::GpuOptions;
use super::passes::Passes;
use super::sheet::GpuBoard;
use crate::gpu::{GpuError, Pacer, Readback};
use crate::rule::Rule;

/// The least that a slice counts against the quota, in words of flags, to cover its dispatches.
const SLICE_CHARGE: u32 = 16;
/// A batch covers fewer than 2^32 tiles, so the count of those that changed cannot wrap all the way round.
const MOST_WORDS: u32 = 1 << 25;

/// Submits passes to the device in batches that are sized by their measured time.
pub struct PassSubmitter {
    pub passes: Passes,
    /// The pacer, whose quota is the words of flags that the next batch may cover.
    pacer: Pacer,
    /// A quota that is safe when every tile is awake.
    cautious_quota: u32,
    sleep: bool,
    /// The device's count of the tiles that have ever changed.
    changed_tiles: u32,
    /// The tiles that changed and the words that were covered since the passes last adapted.
    sample: (u64, u64),
    /// The depth at which a whole pass changed nothing, so that no later pass of that depth will.
    settled_at: Option<u32>,
}

/// A batch that the GPU has been given.
struct Batch {
    changed_tiles: Readback,
    depth: u32,
    /// The words of flags that the batch covers, and what it counts against the quota.
    words: u32,
    charge: u32,
    /// Whether it holds a pass from start to finish.
    has_whole_pass: bool,
}

impl PassSubmitter {
    pub fn new(board: &GpuBoard, rule: Rule, options: &GpuOptions) -> Result<Self, GpuError> {
        let cautious_quota = options.first_batch.unwrap_or(board.cautious_words());
        Ok(Self {
            passes: Passes::new(board, rule, options)?,
            pacer: Pacer::new(cautious_quota, SLICE_CHARGE..MOST_WORDS),
            cautious_quota,
            sleep: options.sleep,
            changed_tiles: 0,
            sample: (0, 0),
            settled_at: None,
        })
    }

    /// Drops any unfinished pass and lowers the quota. Call it before cells are edited.
    pub fn before_edit(&mut self, board: &GpuBoard) {
        self.passes.abandon(board);
        self.pacer.hold_to(self.cautious_quota);
        (self.settled_at, self.sample) = (None, (0, 0));
    }

    /// Wakes every tile and expects all to be busy. Call it before every cell is replaced.
    pub fn start_afresh(&mut self, board: &GpuBoard) {
        self.before_edit(board);
        self.passes.expect_all_busy();
        board.wake_all();
    }

    pub fn advance(
        &mut self,
        board: &mut GpuBoard,
        generations: u64,
        deadline: Instant,
    ) -> Result<u64, GpuError> {
        let mut remaining = generations;
        // The next batch is recorded while the last one runs.
        let mut running: Option<Batch> = None;
        while remaining > 0 {
            let depth = self.passes.depth_for(remaining);
            if depth != self.passes.depth() {
                self.finish_batch(board, running.take())?;
                self.before_edit(board);
            }
            if self.settled_at == Some(depth) && self.passes.is_between_passes() {
                let skipped = remaining - remaining % u64::from(depth);
                (remaining, self.passes.parity) =
                    (remaining - skipped, self.passes.parity.after(skipped));
                continue;
            }
            self.passes.look_for_kernel(board)?;
            let next = self.submit(board, &mut remaining);
            self.finish_batch(board, running.replace(next))?;
            if Instant::now() + Pacer::BATCH >= deadline {
                break;
            }
        }
        self.finish_batch(board, running)?;
        Ok(generations - remaining)
    }

    /// Submits passes of one depth until the quota or the generations run out.
    fn submit(&mut self, board: &mut GpuBoard, remaining: &mut u64) -> Batch {
        let (gpu, quota) = (board.gpu.clone(), self.pacer.quota());
        let (depth, of_a_pass) = (self.passes.depth_for(*remaining), board.layout.all_flag_words());
        let (mut words, mut charge, mut has_whole_pass) = (0, 0, false);
        let commands = gpu.compute(|pass| {
            let mut from_the_start = self.passes.is_between_passes();
            while charge < quota && self.passes.depth_for(*remaining) == depth {
                let slice = self.passes.record(pass, board, depth, quota - charge);
                (words, charge) = (words + slice, charge + slice.max(SLICE_CHARGE));
                if self.passes.is_between_passes() {
                    *remaining -= u64::from(depth);
                    has_whole_pass = std::mem::replace(&mut from_the_start, true);
                    // A short batch is better than a small part of a pass, which cannot fill the GPU.
                    if of_a_pass <= quota && charge + of_a_pass > quota {
                        break;
                    }
                }
            }
        });
        let changed_tiles = gpu.read_buffer(commands, &board.flags, 4);
        Batch { changed_tiles, depth, words, charge, has_whole_pass }
    }

    /// Waits for a batch, and learns from it.
    fn finish_batch(&mut self, board: &GpuBoard, batch: Option<Batch>) -> Result<(), GpuError> {
        let Some(mut batch) = batch else { return Ok(()) };
        let total: u32 = batch.changed_tiles.wait()?[0];
        self.pacer.learn(batch.charge, batch.changed_tiles.timing());
        let changed = total.wrapping_sub(std::mem::replace(&mut self.changed_tiles, total));
        if changed == 0
            && batch.has_whole_pass
            && self.sleep
            && self.passes.are_alike_at(batch.depth)
        {
            self.settled_at = Some(batch.depth);
        }
        self.sample = (self.sample.0 + u64::from(changed), self.sample.1 + u64::from(batch.words));
        let passes = self.sample.1 as f64 / f64::from(board.layout.all_flag_words());
        if passes >= 1.0 {
            self.passes.adapt(batch.depth, std::mem::take(&mut self.sample).0 as f64 / passes);
        }
        Ok(())
    }
}

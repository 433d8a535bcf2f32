//! Submits passes in batches sized by measured time, so that the queue is never blocked for long:
//! it also draws the window, and desktops reset a GPU that is busy for two seconds.

use std::time::{Duration, Instant};

use super::Shape;
use super::passes::Passes;
use super::sheet::Board;
use crate::gpu::{GpuError, Readback};
use crate::rule::Rule;

/// How long a batch should take.
const BATCH: Duration = Duration::from_millis(8);
/// What a slice is charged at least, in words of flags, for its dispatches.
const SLICE_CHARGE: u32 = 16;

pub struct Stepper {
    passes: Passes,
    /// The words of flags that the next batch may cover.
    quota: u32,
    /// A quota that is safe when every tile is awake.
    cautious_quota: u32,
    /// Each sheet's count of the tiles it has ever listed.
    listed: Vec<u32>,
    /// A whole pass of this depth found nothing awake, so no later one will.
    settled_at: Option<u32>,
}

/// A batch that the GPU has been given.
struct Batch {
    listed: Readback,
    started: Instant,
    words: u32,
    /// Its depth, if it holds a pass from start to finish.
    whole_pass: Option<u32>,
    /// The tiles that it would step if all were awake, unless a change of depth has roused them.
    tiles: Option<u32>,
}

impl Stepper {
    pub fn new(board: &Board, rule: Rule, shape: Shape, sleep: bool, slice: Option<u32>) -> Self {
        let cautious_quota = slice.unwrap_or(board.cautious_words());
        Self {
            passes: Passes::new(board, rule, shape, sleep),
            quota: cautious_quota,
            cautious_quota,
            listed: vec![0; board.sheets.len()],
            settled_at: None,
        }
    }

    /// To be called before cells are changed by hand.
    pub fn disturb(&mut self, board: &Board) {
        self.passes.abandon(board);
        self.quota = self.quota.min(self.cautious_quota);
        self.settled_at = None;
    }

    /// To be called before every cell is replaced.
    pub fn start_afresh(&mut self, board: &Board) {
        self.disturb(board);
        self.passes.adapt(board, 1.0);
    }

    pub fn advance(
        &mut self,
        board: &mut Board,
        generations: u64,
        deadline: Instant,
    ) -> Result<u64, GpuError> {
        let mut remaining = generations;
        // The next batch is recorded while the last one runs.
        let mut running: Option<Batch> = None;
        let mut idle_since = Instant::now();
        while remaining > 0 {
            let depth = self.passes.depth_for(remaining);
            if depth != self.passes.depth() {
                self.land(board, running.take(), &mut idle_since)?;
                self.disturb(board);
            }
            if self.settled_at == Some(depth) && self.passes.is_between_passes() {
                remaining %= u64::from(depth);
                continue;
            }
            let next = self.submit(board, depth, &mut remaining);
            self.land(board, running.replace(next), &mut idle_since)?;
            if Instant::now() + BATCH >= deadline {
                break;
            }
        }
        self.land(board, running, &mut idle_since)?;
        Ok(generations - remaining)
    }

    /// Submits passes of one depth until the quota or the generations run out.
    fn submit(&mut self, board: &mut Board, depth: u32, remaining: &mut u64) -> Batch {
        let (started, gpu) = (Instant::now(), board.gpu.clone());
        let (mut words, mut covered, mut whole_pass) = (0, 0, None);
        let is_steady =
            self.passes.is_between_passes() && depth == self.passes.depth() && depth > 1;
        let encoder = gpu.compute(|pass| {
            let mut from_the_start = self.passes.is_between_passes();
            while words < self.quota && *remaining > 0 && self.passes.depth_for(*remaining) == depth
            {
                let slice = self.passes.record(pass, board, depth, self.quota - words);
                (words, covered) = (words + slice.max(SLICE_CHARGE), covered + slice);
                if self.passes.is_between_passes() {
                    *remaining -= u64::from(depth);
                    whole_pass = from_the_start.then_some(depth);
                    from_the_start = true;
                    // Better a short batch than a sliver of a pass, which cannot fill the GPU.
                    let of_a_pass: u32 = board.sheets.iter().map(|sheet| sheet.flag_words()).sum();
                    if of_a_pass <= self.quota && words + of_a_pass > self.quota {
                        break;
                    }
                }
            }
        });
        let tiles = (is_steady && whole_pass.is_some()).then_some(32 * covered);
        let totals: Vec<_> = board.sheets.iter().map(|sheet| (&sheet.work, 4)).collect();
        Batch { listed: gpu.read_buffers(encoder, &totals), started, words, whole_pass, tiles }
    }

    /// Waits for a batch, and learns from it.
    fn land(
        &mut self,
        board: &Board,
        batch: Option<Batch>,
        idle_since: &mut Instant,
    ) -> Result<(), GpuError> {
        let Some(batch) = batch else { return Ok(()) };
        let listed: Vec<u32> = batch.listed.finish(&board.gpu)?;
        self.settled_at = self.settled_at.or(batch.whole_pass.filter(|_| listed == self.listed));
        let stepped = listed
            .iter()
            .zip(&self.listed)
            .map(|(now, before)| f64::from(now.wrapping_sub(*before)));
        if let Some(tiles) = batch.tiles.filter(|_| self.settled_at.is_none()) {
            self.passes.adapt(board, stepped.sum::<f64>() / f64::from(tiles));
        }
        self.listed = listed;

        let took = batch.started.max(*idle_since).elapsed();
        *idle_since = Instant::now();
        let would_fit = f64::from(batch.words) * BATCH.div_duration_f64(took);
        // A batch that was short of work and of time says nothing against the quota.
        if took > BATCH || would_fit > self.quota.into() {
            self.quota =
                (would_fit as u32).clamp(SLICE_CHARGE, 2 * self.quota.clamp(SLICE_CHARGE, 1 << 24));
        }
        Ok(())
    }
}

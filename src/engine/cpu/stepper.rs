//! Runs passes over the awake rows, in batches of like height, until a deadline.

use std::cell::RefCell;
use std::time::Instant;

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::atlas::{Slot, WIDTH};
use super::kernel::{PrefetchList, Task};
use super::rows::Rows;
use super::tiles::{CurrentTiles, RowsToStep, StepTarget};
use super::window::{self, SCRATCH_ROWS};
use super::{CpuEngine, RuleKernel, Workers};
use crate::engine::{EngineError, Result};
use crate::geometry::Rect;
use crate::rule::Parity;

/// The tiles that a thread steps between looks at the clock: some milliseconds' worth.
const SLICE: usize = 8192;
/// The fewest window rows that are worth the microseconds it takes to share them among threads.
const WORTH_SHARING: i64 = 3000;

thread_local! {
    static SCRATCH: RefCell<Rows> = RefCell::new(Rows::zeroed(SCRATCH_ROWS));
}

/// The pass under way.
#[derive(Default)]
pub struct Pass {
    /// The depth of this pass or, between passes, of the last.
    depth: u64,
    /// The parity at which that pass began, if what it did depends on that.
    parity: Option<Parity>,
    /// The rows that this pass steps. The list is empty between passes.
    jobs: Vec<RowsToStep>,
    done: usize,
    /// The number of cells in the pass's jobs.
    pub busy_cells: u64,
}

impl CpuEngine {
    pub(super) fn run_passes(&mut self, generations: u64, deadline: Instant) -> Result<u64> {
        if self.pass.depth > generations {
            self.abandon_pass();
        }
        let mut remaining = generations;
        while remaining > 0 {
            if self.pass.jobs.is_empty() {
                // Generations already taken are reported before any error.
                match self.begin_pass(remaining.min(self.full_depth)) {
                    Err(_) if remaining < generations => break,
                    outcome => outcome?,
                }
            }
            if self.pass.jobs.is_empty() {
                // Nothing is awake, so no pass of this depth will change anything.
                let skipped = remaining - remaining % self.pass.depth;
                (remaining, self.parity) = (remaining - skipped, self.parity.after(skipped));
                continue;
            }
            self.run_slice();
            if self.pass.done == self.pass.jobs.len() {
                match self.end_pass() {
                    Err(_) if remaining < generations => break,
                    outcome => outcome?,
                }
                remaining -= self.pass.depth;
                self.parity = self.parity.after(self.pass.depth);
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        Ok(generations - remaining)
    }

    /// Makes a finished pass the current generation, unless an infinite board has no room for what it wakes.
    fn end_pass(&mut self) -> Result<()> {
        if self.is_infinite() {
            let changes = self.pass.jobs.iter().filter_map(|job| Some((job.slot, job.change?)));
            let missing = changes.map(|(slot, cells)| self.tiles.missing_around(slot, cells)).sum();
            self.make_room_to_grow(missing).inspect_err(|_| self.abandon_pass())?;
        }
        self.tiles.commit(&self.pass.jobs, self.sleeps());
        self.pass.jobs.clear();
        Ok(())
    }

    /// Forgets a pass that was begun. Its rows are awake again.
    pub(super) fn abandon_pass(&mut self) {
        for job in self.pass.jobs.drain(..) {
            self.tiles.wake(job.slot, job.rows);
        }
    }

    /// Whether unchanged rows sleep. On an infinite board they always do, as it finds new tiles by waking them.
    fn sleeps(&self) -> bool {
        self.options.sleep || self.is_infinite()
    }

    fn begin_pass(&mut self, depth: u64) -> Result<()> {
        let topology = self.tiles.atlas.topology;
        let parity = self.rule.depends_on_parity(topology).then_some(self.parity);
        let is_unlike_the_last = (depth, parity) != (self.pass.depth, self.pass.parity);
        let has_b0 = self.rule.two_state().is_some_and(|rule| rule.has_b0());
        if !self.sleeps() || is_unlike_the_last && has_b0 && topology.is_finite() {
            self.tiles.wake_all();
        } else if is_unlike_the_last {
            // Rows that slept through one kind of pass may change in another, except in empty space.
            self.summarise()?;
            for slot in 1..self.tiles.states.len() {
                if let Some(live) =
                    self.tiles.states[slot].summary.and_then(|summary| summary.bounds())
                {
                    if self.is_infinite() {
                        self.make_room_to_grow(self.tiles.missing_around(slot as Slot, live))?;
                    }
                    self.tiles.wake_around(slot as Slot, live);
                }
            }
        }
        self.tiles.take_awake(&mut self.pass.jobs);
        (self.pass.depth, self.pass.parity, self.pass.done) = (depth, parity, 0);

        let rows: i64 = self.pass.jobs.iter().map(|job| job.rows.end - job.rows.start).sum();
        self.pass.busy_cells = (rows * WIDTH) as u64;

        let atlas = &self.tiles.atlas;
        // A batch takes as long with idle lanes, so a few jobs are split to fill the lanes.
        let parts = self.options.workers.lanes() / self.pass.jobs.len().max(1);
        if parts > 1 && self.kernel.fills_lanes() {
            self.pass.jobs =
                self.pass.jobs.drain(..).flat_map(|job| job.cut(atlas, parts)).collect();
        }
        let is_on_the_plane = |job: &RowsToStep| {
            Rect::EVERYWHERE.contains(atlas.cells_at(atlas.place(job.slot)).grown(1))
        };
        if !topology.is_finite() && !self.pass.jobs.iter().all(is_on_the_plane) {
            self.abandon_pass();
            return Err(EngineError::EdgeOfPlane);
        }
        Ok(())
    }

    fn run_slice(&mut self) {
        let Pass { depth, jobs, done, .. } = &mut self.pass;
        let workers = &self.options.workers;
        let end = jobs.len().min(*done + SLICE / self.kernel.cost() * workers.threads());
        let (jobs, depth) = (&mut jobs[std::mem::replace(done, end)..end], *depth as i64);
        let (is_finite, parity) = (self.tiles.atlas.topology.is_finite(), self.parity);
        let (sources, mut places): (Vec<_>, Vec<_>) = self.tiles.split().unzip();
        match &self.kernel {
            RuleKernel::TwoState(rule, vector_rule) => {
                let targets =
                    jobs.iter_mut().map(|job| (places[0](job), job)).map(|(rows, job)| (job, rows));
                let task = Task { rule, vector_rule, is_finite, parity, depth };
                share_out(workers, targets.collect(), depth, |it| {
                    step_share(workers, sources[0], it, task)
                });
            }
            RuleKernel::States(kernel) => {
                let targets = jobs.iter_mut().map(|job| {
                    let rows = places.iter_mut().map(|place_of| place_of(job)).collect();
                    (job, rows)
                });
                share_out(workers, targets.collect(), depth, |targets| {
                    kernel.step(workers, &sources, targets, depth)
                });
            }
        }
    }
}

/// Sorts jobs into batches of like height, and has the threads `step` a share of them at a time.
fn share_out<'a, T: Send>(
    workers: &Workers,
    mut targets: Vec<(&'a mut RowsToStep, T)>,
    depth: i64,
    step: impl Fn(&mut [(&'a mut RowsToStep, T)]) + Send + Sync,
) {
    // A batch takes as long as its tallest window.
    targets.sort_by_key(|(job, _)| -((job.height + 7) / 8));
    let rows: i64 = targets.iter().map(|(job, _)| job.rows.end - job.rows.start + depth).sum();
    let shares =
        if workers.is_on_pool() && rows >= WORTH_SHARING { 4 * workers.threads() } else { 1 };
    let lanes = workers.lanes();
    let share = targets.len().div_ceil(shares).min(16 * lanes).next_multiple_of(lanes);
    if shares > 1 { targets.par_chunks_mut(share).for_each(step) } else { step(&mut targets) }
}

fn step_share(workers: &Workers, source: CurrentTiles, mut targets: &mut [StepTarget], task: Task) {
    let lanes = workers.lanes();
    SCRATCH.with_borrow_mut(|scratch| {
        while let Some(batch) =
            targets.split_off_mut(..lanes.min(targets.len())).filter(|batch| !batch.is_empty())
        {
            // Spare entries fetch what is in cache anyway.
            let mut upcoming: PrefetchList = [[scratch.as_ptr().addr(); 2]; _];
            for (entry, (job, next)) in upcoming.iter_mut().zip(targets.iter().take(lanes + 1)) {
                *entry =
                    [source.rows(job.slot, job.rows.clone()).as_ptr().addr(), next.as_ptr().addr()];
            }
            dispatch!(workers.level, simd => {
                for (job, _) in targets.iter().take(lanes) {
                    window::prefetch_halo(simd, source, job);
                }
                window::step_batch(simd, source, batch, task, scratch, &upcoming);
            });
        }
    });
}

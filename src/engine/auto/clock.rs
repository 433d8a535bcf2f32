//! Measures what stepping costs. Every choice between engines rests on this measure alone.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Racer;
use crate::engine::{EngineKind, Result};

/// A stretch of stepping that has just been done.
#[derive(Clone, Copy, Debug)]
pub struct Work {
    pub engine: EngineKind,
    pub generations: u64,
    /// See [`Engine::busy_cells`](crate::engine::Engine::busy_cells).
    pub busy_cells: u64,
    pub elapsed: Duration,
}

/// The measure of what work costs. By default, work costs the time that it took.
#[derive(Clone, Default)]
pub struct Clock(Option<Arc<dyn Fn(Work) -> f64 + Send + Sync>>);

/// The totals of several stretches of stepping.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WorkTotals {
    pub generations: u64,
    pub updates: f64,
    pub seconds: f64,
}

impl WorkTotals {
    /// Returns the generations a second.
    pub fn rate(self) -> f64 {
        (self.generations as f64).max(1.0) / self.seconds
    }

    pub fn add(&mut self, more: Self) {
        self.generations = self.generations.saturating_add(more.generations);
        self.updates += more.updates;
        self.seconds += more.seconds;
    }
}

impl Clock {
    /// A clock by which work costs as many seconds as `cost` says. With one, a test can have any
    /// processor be the faster.
    pub fn new(cost: impl Fn(Work) -> f64 + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(cost)))
    }

    /// Steps as [`Racer::advance`] does, and returns the work done and its cost.
    pub(crate) fn advance(
        &self,
        racer: &mut impl Racer,
        generations: u64,
        deadline: Instant,
    ) -> Result<WorkTotals> {
        let started = Instant::now();
        let generations = racer.advance(generations, deadline)?;
        let (engine, busy_cells, elapsed) = (racer.kind(), racer.busy_cells(), started.elapsed());
        let work = Work { engine, generations, busy_cells, elapsed };
        let seconds = self.0.as_ref().map_or(elapsed.as_secs_f64(), |cost| cost(work));
        Ok(WorkTotals { generations, updates: generations as f64 * busy_cells as f64, seconds })
    }

    /// Steps exactly `generations`, and returns their cost in seconds.
    pub(crate) fn time(&self, racer: &mut impl Racer, generations: u64) -> Result<f64> {
        let mut totals = WorkTotals::default();
        while totals.generations < generations {
            let deadline = Instant::now() + Duration::from_millis(200);
            totals.add(self.advance(racer, generations - totals.generations, deadline)?);
        }
        Ok(totals.seconds.max(1e-9))
    }

    /// Measures generations a second, over a multiple of `stride` that is long enough to time.
    pub(crate) fn rate_of(&self, racer: &mut impl Racer, stride: u64) -> Result<f64> {
        const ENOUGH_SECONDS: f64 = 0.001;
        // The first steps include work that the driver deferred, and other work can delay any step.
        let mut best_of_three = |generations| {
            (0..3)
                .try_fold(f64::MAX, |best, _| self.time(racer, generations).map(|it| it.min(best)))
        };
        let mut generations = stride;
        loop {
            let seconds = best_of_three(generations)?;
            if seconds >= ENOUGH_SECONDS || generations >= 64 * stride {
                return Ok(generations as f64 / seconds);
            }
            generations *= 4;
        }
    }
}

/// Whether a board was large enough to show a device's speed: a generation took more than `seconds`,
/// and clearly longer than on the board before, which had a quarter of the cells.
pub(crate) fn has_filled_device(rate: f64, rate_before: f64, seconds: f64) -> bool {
    rate * seconds < 1.0 && rate < rate_before / 2.0
}

//! Finds the exact generation at which a board settled, by going back from where that was noticed.

use super::board::Census;
use super::watch::{AtLook, CountedRun, LONGEST_CYCLE, STRIDES, SteadyState, Watch};
use super::{Classifier, Result};
use crate::engine::{Checkpoint, Engine, EngineError};
use crate::progress::Progress;

/// Returns how far to watch a board that may settle at `generation`, since that is noticed some looks late.
pub(super) fn seen_by(generation: u64) -> u64 {
    generation.saturating_add((generation / 2).clamp(8 * STRIDES[0], 8 * STRIDES[1]))
}

/// The generation at which a board settled, and a summary of its final state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Settled {
    pub generation: u64,
    /// The period of the objects that stay in place, or of the ships if there are no others. It is
    /// `None` if it is in the millions.
    pub period: Option<u64>,
    /// The number of ships that fly off.
    pub ships: usize,
}

impl Classifier {
    /// Steps to the generation at which the board settles, or to generation `limit`.
    /// `at_look` is shown the board now and then on the way.
    pub fn settle(
        &self,
        run: &mut CountedRun,
        limit: u64,
        at_look: AtLook,
    ) -> Result<Option<Settled>> {
        let mut marks = KeptBoards::default();
        let steady = self.watch(run, &mut Watch::default(), seen_by(limit), |run| {
            if run.generation <= limit {
                at_look(run);
            }
            marks.keep_up(run, limit)
        })?;
        let settled = steady.map(|steady| self.rewind(run, &steady, &marks)).transpose()?;
        let settled = settled.filter(|settled| settled.generation <= limit);
        if settled.is_none() {
            self.go_back(run, marks.kept.last().expect("the start is marked"))?;
            run.step_to(limit)?;
        }
        Ok(settled)
    }

    /// Returns when a pattern on the plane settles and what it leaves, if it does so within `DEFAULT_LIMIT`
    /// generations.
    pub fn outcome(&self, engine: &mut dyn Engine) -> Result<Option<(Settled, Census)>> {
        let mut run = CountedRun { engine, generation: 0, progress: Progress::UNWATCHED };
        let mut marks = KeptBoards::default();
        let steady = self.watch(&mut run, &mut Watch::default(), Self::DEFAULT_LIMIT, |run| {
            marks.keep_up(run, Self::DEFAULT_LIMIT)
        })?;
        let settled =
            steady.as_ref().map(|steady| self.rewind(&mut run, steady, &marks)).transpose()?;
        Ok(settled.zip(steady.and_then(|steady| steady.census)))
    }

    fn go_back(&self, run: &mut CountedRun, (generation, checkpoint): &KeptBoard) -> Result<()> {
        run.engine.restore(checkpoint)?;
        run.generation = *generation;
        Ok(())
    }

    /// Takes a settled board back to the first generation at which it was settled, by bisection.
    pub(super) fn rewind(
        &self,
        run: &mut CountedRun,
        steady: &SteadyState,
        marks: &KeptBoards,
    ) -> Result<Settled> {
        let ships = steady.ships().len();
        if steady.cycle == LONGEST_CYCLE {
            return Ok(Settled { generation: run.generation, period: None, ships });
        }
        let mut cycle = steady.cycle;
        for prime in prime_factors(cycle).filter(|_| {
            steady.census.as_ref().is_none_or(|census| census.layout.stationary_bounds.is_some())
        }) {
            if steady.holds(run, cycle / prime)? {
                cycle /= prime;
            }
        }
        let (mut settled_by, mut unsettled) = (steady.seen_at, None);
        for mark in marks.kept.iter().rev() {
            self.go_back(run, mark)?;
            if !steady.holds(run, cycle)? {
                unsettled = Some(mark.clone());
                break;
            }
            settled_by = mark.0;
        }
        while let Some(mark) = unsettled.as_mut().filter(|mark| settled_by - mark.0 > 1) {
            self.go_back(run, mark)?;
            run.step_to(mark.0.midpoint(settled_by))?;
            let middle = (run.generation, run.engine.checkpoint()?);
            if steady.holds(run, cycle)? { settled_by = middle.0 } else { *mark = middle }
        }
        self.go_back(run, unsettled.as_ref().unwrap_or(&marks.kept[0]))?;
        run.step_to(settled_by)?;
        Ok(Settled { generation: settled_by, period: Some(cycle), ships })
    }
}

type KeptBoard = (u64, Checkpoint);

/// Checkpoints of the board at the start, and at the last two times that the generation had doubled.
#[derive(Default)]
pub(super) struct KeptBoards {
    kept: Vec<KeptBoard>,
    is_out_of_room: bool,
}

impl KeptBoards {
    pub fn keep_up(&mut self, run: &mut CountedRun, limit: u64) -> Result<()> {
        if !self.is_out_of_room
            && self
                .kept
                .last()
                .is_none_or(|mark| ((2 * mark.0).max(1024)..=limit).contains(&run.generation))
        {
            if self.kept.len() == 3 {
                self.kept.remove(1);
            }
            match run.engine.checkpoint() {
                // Later checkpoints only speed up the rewind, so it can do without them.
                Err(EngineError::Outgrown(_)) if !self.kept.is_empty() => {
                    self.is_out_of_room = true
                }
                checkpoint => self.kept.push((run.generation, checkpoint?)),
            }
        }
        Ok(())
    }
}

/// Yields the prime factors of `number`, each as often as it divides it.
fn prime_factors(mut number: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let small = (2..=number.isqrt()).find(|&divisor| number.is_multiple_of(divisor));
        let prime = small.or((number > 1).then_some(number))?;
        number /= prime;
        Some(prime)
    })
}

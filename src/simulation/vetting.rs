//! No driver is trusted. The first time that an adapter, a driver and some shaders meet, the shaders
//! are checked against the CPU and timed, and what that shows is remembered.

use std::time::Instant;

use super::known_adapters::fingerprint;
use super::{Error, Settings};
use crate::background::IsWanted;
use crate::engine::EngineError;
use crate::engine::auto::Speed;
use crate::engine::gpu::trial::{Effort, Tuner};
use crate::engine::gpu::{self, GpuOptions, Shape};
use crate::garden;
use crate::gpu::{AdapterFacts, Gpu, GpuError, Shader};
use crate::rule::Rule;

/// What a GPU is wanted for.
#[derive(Clone, Copy)]
pub(super) enum Task {
    Life(Rule),
    Garden,
}

impl Task {
    pub fn shaders(self, shape: Shape) -> Vec<Shader> {
        match self {
            Self::Life(rule) => gpu::shaders::all(rule, shape),
            Self::Garden => garden::shaders().into(),
        }
    }

    fn passes_check(self, gpu: &Gpu, shape: Shape) -> Result<bool, Error> {
        // The check starts on the first shaders while the last are compiled beside it.
        let _compiler = gpu.compile_ahead(self.shaders(shape).into_iter().rev().collect());
        Ok(match self {
            Self::Life(rule) => gpu::check::passes_check(gpu, rule, shape)?,
            Self::Garden => garden::trial::passes_check(gpu)?,
        })
    }
}

impl Settings {
    /// How fast an adapter was at a kind of task, if it has been timed.
    pub(super) fn known_speed(&self, facts: &AdapterFacts, task: Task) -> Option<Speed> {
        let record = self.known_adapters.recall(facts);
        if let Task::Life(_) = task { record.life } else { record.garden }
    }

    /// The same, if it has also passed the check for this very task.
    pub(super) fn vetted_speed(&self, facts: &AdapterFacts, task: Task) -> Option<Speed> {
        let shaders = fingerprint(&task.shaders(self.known_adapters.shape(facts)));
        let has_passed = self.known_adapters.recall(facts).checks.get(&shaders) == Some(&true);
        self.known_speed(facts, task).filter(|_| has_passed)
    }

    /// Checks and times what has not been. It is an error if the adapter fails, or has failed before.
    /// There is no speed if the answer ceased to be wanted.
    pub(super) fn vet(
        &self,
        gpu: &Gpu,
        task: Task,
        is_wanted: IsWanted,
    ) -> Result<Option<Speed>, Error> {
        let (known, facts) = (&self.known_adapters, &gpu.facts);
        if let Some(speed) = self.vetted_speed(facts, task) {
            return Ok(Some(speed));
        }
        let (_alone, started) = (known.lock_trials(), Instant::now());
        if !self.is_right(gpu, task, known.shape(facts))? {
            let failure = GpuError::FailedCheck { adapter: facts.label() };
            return Err(EngineError::from(failure).into());
        }
        match task {
            _ if self.known_speed(facts, task).is_some() || !is_wanted() => {}
            Task::Life(_) => self.find_shape(gpu, task, started, is_wanted)?,
            Task::Garden => {
                let speed = garden::trial::speed(gpu, &self.clock)?;
                known.revise(facts, |record| record.garden = Some(speed));
            }
        }
        Ok(self.known_speed(facts, task))
    }

    fn is_right(&self, gpu: &Gpu, task: Task, shape: Shape) -> Result<bool, Error> {
        let shaders = fingerprint(&task.shaders(shape));
        if let Some(&has_passed) = self.known_adapters.recall(&gpu.facts).checks.get(&shaders) {
            return Ok(has_passed);
        }
        let has_passed = task.passes_check(gpu, shape)?;
        self.known_adapters.revise(&gpu.facts, |it| _ = it.checks.insert(shaders, has_passed));
        Ok(has_passed)
    }

    fn find_shape(
        &self,
        gpu: &Gpu,
        task: Task,
        started: Instant,
        is_wanted: IsWanted,
    ) -> Result<(), Error> {
        let (known, facts) = (&self.known_adapters, &gpu.facts);
        let (first, is_tuned) = (known.shape(facts), known.tuned_shape(facts).is_some());
        let options = GpuOptions { shape: first, ..GpuOptions::for_device(gpu) };
        // The check's time comes out of the trial's, but a slow compiler must leave it some.
        let whole = Effort::QUICK.time;
        let effort = Effort {
            time: whole.saturating_sub(started.elapsed()).max(whole / 2),
            ..Effort::QUICK
        };
        let tuner = Tuner { gpu, options, clock: &self.clock, effort };
        let found = tuner.run(None, &mut |_| !is_tuned && is_wanted())?;
        let is_usable = !is_tuned && self.is_right(gpu, task, found.best)?;
        let shape = if is_usable { found.best } else { first };
        known
            .revise(facts, |record| (record.shape, record.life) = (Some(shape), Some(found.speed)));
        Ok(())
    }
}

//! Checks graphics drivers before they are trusted. The first time that a combination of adapter, driver and
//! shaders is used, the shaders are checked against the CPU and timed, and the results are remembered.

use std::time::Instant;

use super::known_adapters::fingerprint;
use super::{Devices, Error};
use crate::engine::EngineError;
use crate::engine::auto::CardSpeed;
use crate::engine::gpu::trial::{Effort, Tuner};
use crate::engine::gpu::{self, GpuOptions, Shape, Variant};
use crate::engine::gpu_states::{self, Program};
use crate::garden;
use crate::gpu::{AdapterFacts, Gpu, GpuError, Shader};
use crate::progress::Progress;
use crate::rule::{AnyRule, Rule};
use crate::topology::Edges;

/// What a GPU is wanted for.
#[derive(Clone)]
pub(super) enum GpuUse {
    Life(Variant),
    /// A board under any rule but a plain two-state one.
    States(AnyRule, Edges),
    Garden,
}

impl GpuUse {
    pub fn of_a_board(rule: &AnyRule, edges: Edges) -> Self {
        rule.two_state().map_or_else(
            || Self::States(rule.clone(), edges),
            |rule| Self::Life(Variant { rule, edges }),
        )
    }

    pub fn shaders(&self, shape: Shape) -> Vec<Shader> {
        match self {
            Self::Life(variant) => gpu::shaders::all(*variant, shape),
            Self::States(rule, edges) => Program::of(rule, *edges, shape).shaders(),
            Self::Garden => garden::shaders().into(),
        }
    }

    /// Compiles the shaders on two threads, one from each end of the list, until `progress` stops it.
    pub fn compile(&self, gpu: &Gpu, shape: Shape, progress: Progress) -> Result<(), Error> {
        let shaders = self.shaders(shape);
        let _compiler = gpu.compile_ahead(shaders.iter().rev().cloned().collect());
        let mut wanted = shaders.iter().take_while(|_| progress.keep_going());
        Ok(wanted.try_for_each(|shader| gpu.kernel(shader).map(drop)).map_err(EngineError::from)?)
    }

    fn passes_check(&self, gpu: &Gpu, shape: Shape) -> Result<bool, Error> {
        Ok(match self {
            Self::Life(variant) => gpu::check::passes_check(gpu, *variant, shape)?,
            Self::States(rule, edges) => gpu_states::passes_check(gpu, rule, *edges, shape)?,
            Self::Garden => garden::trial::passes_check(gpu)?,
        })
    }
}

impl Devices {
    /// How fast an adapter was at a kind of task, if it has been timed. Its speed at Life stands for every rule.
    pub(super) fn known_speed(&self, facts: &AdapterFacts, task: &GpuUse) -> Option<CardSpeed> {
        let record = self.known_adapters.recall(facts);
        if let GpuUse::Garden = task { record.garden } else { record.life }
    }

    /// As `known_speed`, but only if the adapter's trial ran to its end.
    fn final_speed(&self, facts: &AdapterFacts, task: &GpuUse) -> Option<CardSpeed> {
        let has_shape = || self.known_adapters.recall(facts).shape.is_some();
        self.known_speed(facts, task).filter(|_| matches!(task, GpuUse::Garden) || has_shape())
    }

    /// As `final_speed`, but only if the adapter has also passed the check for this exact task.
    pub(super) fn vetted_speed(&self, facts: &AdapterFacts, task: &GpuUse) -> Option<CardSpeed> {
        let has_passed = self.verdict(facts, task, self.known_adapters.shape(facts)) == Some(true);
        self.final_speed(facts, task).filter(|_| has_passed)
    }

    fn verdict(&self, facts: &AdapterFacts, task: &GpuUse, shape: Shape) -> Option<bool> {
        self.known_adapters.recall(facts).checks.remove(&fingerprint(&task.shaders(shape)))
    }

    /// Checks and times the adapter, unless that has been done, and returns its speed. Fails if the adapter
    /// fails the check, or has failed it before. Returns `None` if `progress` stopped the work.
    pub(super) fn vet(
        &self,
        gpu: &Gpu,
        task: &GpuUse,
        progress: Progress,
    ) -> Result<Option<CardSpeed>, Error> {
        let (known, facts) = (&self.known_adapters, &gpu.facts);
        if let Some(speed) = self.vetted_speed(facts, task) {
            return Ok(Some(speed));
        }
        if let GpuUse::States(..) = task {
            self.vet(gpu, &GpuUse::Life(Rule::LIFE.into()), progress)?;
        }
        let (_alone, started) = (known.lock_trials(), Instant::now());
        let is_timed = self.final_speed(facts, task).is_some();
        let gpu =
            &if is_timed { gpu.clone() } else { gpu.undisturbed().map_err(EngineError::from)? };
        if self.check(gpu, task, known.shape(facts), progress)? == Some(false) {
            let failure = GpuError::FailedCheck { adapter: facts.label() };
            return Err(EngineError::from(failure).into());
        }
        match task {
            _ if is_timed || !progress.keep_going() => {}
            GpuUse::States(..) => {}
            GpuUse::Life(_) => self.find_shape(gpu, task, started, progress)?,
            GpuUse::Garden => {
                let speed = garden::trial::speed(gpu, &self.clock, progress)?;
                known.revise(facts, |record| record.garden = speed);
            }
        }
        Ok(self.vetted_speed(facts, task))
    }

    /// Returns whether the shaders give the CPU's results, or `None` if `progress` stopped the check.
    fn check(
        &self,
        gpu: &Gpu,
        task: &GpuUse,
        shape: Shape,
        progress: Progress,
    ) -> Result<Option<bool>, Error> {
        if let Some(verdict) = self.verdict(&gpu.facts, task, shape) {
            return Ok(Some(verdict));
        }
        task.compile(gpu, shape, progress)?;
        let verdict = progress.keep_going().then(|| task.passes_check(gpu, shape)).transpose()?;
        let found = verdict.map(|has_passed| (fingerprint(&task.shaders(shape)), has_passed));
        self.known_adapters.revise(&gpu.facts, |record| record.checks.extend(found));
        Ok(verdict)
    }

    /// Finds and records the fastest kernel shape. A trial that is cut short records only the speed, so the
    /// adapter's next use runs it again.
    fn find_shape(
        &self,
        gpu: &Gpu,
        task: &GpuUse,
        started: Instant,
        progress: Progress,
    ) -> Result<(), Error> {
        let (known, facts) = (&self.known_adapters, &gpu.facts);
        let (first, is_tuned) = (known.shape(facts), known.tuned_shape(facts).is_some());
        let options = GpuOptions { shape: first, ..GpuOptions::for_device(gpu) };
        // The time spent checking is taken from the trial, which keeps at least half of its time however slow
        // the compiler is.
        let whole = Effort::QUICK.time;
        let time = whole.saturating_sub(started.elapsed()).max(whole / 2);
        let effort = Effort { time, ..Effort::QUICK };
        let tuner = Tuner { gpu, options, clock: &self.clock, effort, progress };
        let Some(found) = tuner.run(None, &mut |_| !is_tuned && progress.keep_going())? else {
            return Ok(());
        };
        let best = if is_tuned { first } else { found.best };
        let verdict = self.check(gpu, task, best, progress)?.filter(|_| progress.keep_going());
        let shape = verdict.map(|has_passed| if has_passed { best } else { first });
        known.revise(facts, |record| (record.shape, record.life) = (shape, Some(found.speed)));
        Ok(())
    }
}

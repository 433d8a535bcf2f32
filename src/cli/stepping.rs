//! Steps a board for `run` and `census`: with a progress bar, saving as it goes, and resuming.

use std::path::Path;
use std::time::Instant;

use super::progress_file::{ProgressFile, Saving};
use super::saving::{self, rescued};
use super::terminal::Bar;
use super::{advice, signals};
use crate::census::Settled;
use crate::figures::grouped;
use crate::pattern::Generation;
use crate::progress::{Done, Progress};
use crate::simulation::{BoardInUse, Error, Settings, Simulation, Source};

/// What may end a run before its last generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Until {
    TheEnd,
    /// The run stops at the exact generation at which the board settles.
    Settled,
    /// The run stops as soon as the board is seen to have settled.
    SteadyState,
}

/// A run of one board, which saves its progress and can be resumed.
pub struct Job<'a> {
    until: Until,
    generations: u64,
    first: Generation,
    output: Option<&'a Path>,
    file: ProgressFile,
}

/// How a job's run ended, and how much it did.
#[derive(Default)]
pub struct Outcome {
    pub settled: Option<Settled>,
    pub is_steady: bool,
    pub is_interrupted: bool,
    pub resumed_from: Option<Generation>,
    /// The number of generations that this process stepped, which took `seconds`.
    pub steps: u64,
    pub seconds: f64,
}

impl<'a> Job<'a> {
    pub fn new(
        simulation: &mut Simulation,
        until: Until,
        generations: u64,
        output: Option<&'a Path>,
        saving: &Saving,
    ) -> anyhow::Result<Self> {
        if until != Until::TheEnd {
            simulation.grow_field_for(generations)?;
        }
        let (first, rule) = (simulation.generation(), simulation.header().rulestring());
        let file = ProgressFile::beside(output, saving, || {
            let start = simulation.survey()?;
            let (digest, population) = (start.digest, start.population);
            Ok(format!("{digest} {population} {rule} {first} {until:?} {generations}"))
        })?;
        Ok(Self { until, generations, first, output, file })
    }

    pub fn run(
        &mut self,
        simulation: &mut Simulation,
        settings: &Settings,
    ) -> anyhow::Result<Outcome> {
        let may_start_again = self.until == Until::Settled && self.file.exists();
        let start = may_start_again.then(|| simulation.snapshot()).transpose()?;
        let resumed_from = self.file.resume(&["tlife", "mc"], |path| {
            let saved = Source::Named(path.into()).read_for(settings)?;
            simulation.resume(saved.into_life()?)?;
            let steps = simulation.generation().0.checked_sub(self.first.0);
            anyhow::ensure!(
                steps.is_some_and(|it| it <= self.generations.into()),
                "it is of another run"
            );
            Ok(simulation.generation())
        })?;
        signals::catch(|_| {})?;
        let outcome = Outcome { resumed_from, ..self.step(simulation)? };
        // Settling is seen some time after it happens, so it may have happened before the file was saved.
        match start.filter(|_| outcome.settled.is_some_and(|settled| settled.generation == 0)) {
            Some(start) => {
                simulation.restore(&start)?;
                self.step(simulation)
            }
            None => Ok(outcome),
        }
    }

    fn step(&mut self, simulation: &mut Simulation) -> anyhow::Result<Outcome> {
        let (started, from) = (Instant::now(), simulation.generation());
        let mut outcome = Outcome::default();
        let ended = self.step_to_the_end(simulation, &mut outcome);
        outcome.seconds = started.elapsed().as_secs_f64();
        outcome.steps = (simulation.generation().0 - from.0) as u64;
        match ended {
            Ok(()) => {}
            Err(error) if error.was_stopped() => outcome.is_interrupted = true,
            Err(error) => return Err(self.rescued(error, simulation)),
        }
        Ok(outcome)
    }

    fn step_to_the_end(
        &mut self,
        simulation: &mut Simulation,
        outcome: &mut Outcome,
    ) -> Result<(), Error> {
        let (bar, last) =
            (Bar::new(self.generations, "generations"), self.first + self.generations);
        let left = |simulation: &Simulation| (last.0 - simulation.generation().0) as u64;
        let (limit, file) = (left(simulation), &mut self.file);
        let before = self.generations - limit;
        let show = |done: Done| bar.update(before.saturating_add(done.count));
        let progress = Progress::new(&show);
        let mut at_look = |board: BoardInUse| {
            if file.is_due() {
                save_progress(file, board);
            }
        };
        match self.until {
            Until::Settled => {
                outcome.settled = simulation.settle_in_view(limit, progress, &mut at_look)?
            }
            Until::SteadyState => {
                outcome.is_steady =
                    simulation.run_until_steady_in_view(limit, progress, &mut at_look)?
            }
            Until::TheEnd => {
                while left(simulation) > 0 && !outcome.is_interrupted {
                    at_look(simulation.in_use());
                    outcome.is_interrupted = !progress.at(limit - left(simulation)).keep_going();
                    if !outcome.is_interrupted {
                        simulation.advance(left(simulation), Instant::now() + super::SLICE)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Ends the job once its output is safe. An interrupted job keeps its progress file so that it can be
    /// resumed, unless its output has replaced its `source`.
    pub fn finish(mut self, simulation: &mut Simulation, outcome: &Outcome, source: &Path) {
        if !outcome.is_interrupted || saving::is_the_same_file(source, self.output) {
            return self.file.remove();
        }
        if self.file.is_worth_keeping() && simulation.generation() <= self.first + self.generations
        {
            save_progress(&mut self.file, simulation.in_use());
        }
        self.file.say_how_to_resume();
    }

    /// Keeps the board of a job that has failed, and adds where it is to the `error`.
    pub fn rescued(&self, error: Error, simulation: &mut Simulation) -> anyhow::Error {
        self.file.say_how_to_resume();
        let has_work_to_lose =
            simulation.generation() > self.first && error.is_for_lack_of_memory();
        if self.output.is_some() || has_work_to_lose {
            return rescued(error, simulation.generation(), |it| {
                simulation.rescue(self.output, it)
            });
        }
        anyhow::anyhow!(
            "{}\nthe run ended at generation {}",
            advice::with(&error),
            grouped(simulation.generation().0)
        )
    }
}

fn save_progress(file: &mut ProgressFile, mut board: BoardInUse) {
    file.save(&[board.safest_extension()], |path| board.save(path, signals::UNTIL_GIVEN_UP));
}

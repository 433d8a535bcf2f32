//! Keeps a board running at the speed that was chosen, until it is paused or settles.

use std::time::{Duration, Instant};

use super::Worker;
use crate::app::pace::{DueGenerations, RateMeter, Speed};
use crate::app::protocol::Event;
use crate::census::Watch;
use crate::engine::{EngineKind, STRIDE};
use crate::simulation::Error;

pub(super) enum RunMode {
    Paused,
    Steady(DueGenerations),
    /// Runs as fast as possible. The number is the generations to ask for in a frame, which doubles for as
    /// long as they fit in one.
    FlatOut(u64),
}

impl Worker {
    pub fn play(&mut self, speed: Option<Speed>) {
        let now = Instant::now();
        self.meter = RateMeter::new(now);
        self.run_mode = match speed.map(Speed::rate) {
            None => RunMode::Paused,
            Some(Some(rate)) => RunMode::Steady(DueGenerations::new(rate, now)),
            Some(None) => RunMode::FlatOut(STRIDE),
        };
        self.timeline.stop_seeking_ahead();
    }

    pub fn pause_when_settled(&mut self, pauses: bool) {
        self.pauses_when_settled = pauses;
        self.restart_watch();
    }

    pub(super) fn restart_watch(&mut self) {
        let now = self.timeline.status().goal.unwrap_or(self.timeline.generation());
        self.watch = self.pauses_when_settled.then(|| (Watch::default(), now));
    }

    /// Replays, or steps the generations that are due, until soon after `deadline`. Returns how long it will
    /// be until more are due.
    pub(super) fn step(&mut self, deadline: Instant) -> Result<Duration, Error> {
        let (now, generation) = (Instant::now(), self.timeline.generation());
        // The twin keeps up even while no picture is wanted.
        let is_seeking = self.timeline.status().goal.is_some();
        if let Some((fork, _)) = &mut self.fork
            && (fork.twin.generation() < generation || !is_seeking)
        {
            let is_there = fork.follow(generation, deadline)?;
            // The board does not step on until the twin has caught up, and any replay or waiting request has
            // been finished.
            if !is_there || !is_seeking && (self.replay_began.is_some() || !self.queue.is_empty()) {
                return Ok(Duration::ZERO);
            }
        }
        if is_seeking {
            self.is_behind = true;
            return self.timeline.seek_until(deadline).map(|_| Duration::ZERO);
        }
        let due = match &mut self.run_mode {
            RunMode::Paused => return Ok(Duration::MAX),
            RunMode::Steady(due_generations) => due_generations.due(now),
            RunMode::FlatOut(stride) => *stride,
        };
        if generation == self.timeline.status().furthest
            && let Some(weaving) = self.timeline.world().weave()
            && weaving.solver.undecided() == 0
        {
            (self.run_mode, self.is_behind) = (RunMode::Paused, true);
            self.outbox.report(Event::WeaveFinished);
            return Ok(Duration::MAX);
        }
        let Some(until_look) = self.check_settled()? else { return Ok(Duration::ZERO) };
        let taken = self.timeline.advance(due.min(until_look), deadline)?;
        self.is_behind |= taken > 0;
        self.meter.count(taken, Instant::now());
        let left_of_frame = deadline.saturating_duration_since(Instant::now());
        // Only HashLife gains anything from strides of more than `STRIDE << 14` generations.
        let longest = STRIDE
            << if self.timeline.world().engine_kind() == EngineKind::HashLife { 36 } else { 14 };
        Ok(match &mut self.run_mode {
            RunMode::Steady(due_generations) => {
                due_generations.take(taken);
                if taken < due {
                    Duration::ZERO
                } else {
                    due_generations.until_next().max(left_of_frame)
                }
            }
            RunMode::FlatOut(stride) if taken == due && *stride >= longest => left_of_frame,
            RunMode::FlatOut(stride) => {
                *stride <<= u32::from(taken == due);
                Duration::ZERO
            }
            RunMode::Paused => Duration::MAX,
        })
    }

    /// Checks whether the board has settled, if a check is due. Returns the generations until the next check,
    /// or `None` if the run has paused or the checks have started afresh.
    fn check_settled(&mut self) -> Result<Option<u64>, Error> {
        let now = self.timeline.generation();
        let (Some((watch, began)), Some(life)) = (&mut self.watch, self.timeline.world().life())
        else {
            return Ok(Some(u64::MAX));
        };
        let Some(elapsed) =
            now.0.checked_sub(began.0).filter(|&elapsed| elapsed <= watch.due().into())
        else {
            self.restart_watch();
            return Ok(None);
        };
        if elapsed == watch.due().into() && life.look(watch)? {
            (self.watch, self.run_mode, self.is_behind) = (None, RunMode::Paused, true);
            self.outbox.report(Event::Settled);
            return Ok(None);
        }
        Ok(Some(watch.due() - elapsed as u64))
    }
}

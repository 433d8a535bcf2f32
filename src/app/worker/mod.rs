//! The worker owns the world. The window only sends it requests and draws what it last published, so no board
//! is large enough to make the window wait.
//!
//! The worker has no thread or loop of its own: its caller gives it requests, and calls `tick` with a
//! deadline.

mod board;
mod publishing;
mod recovery;
mod running;
mod saving;
mod selection;
mod tasks;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use publishing::Publisher;
use running::RunMode;
use selection::MovedSelection;

use crate::app::opening::Opening;
use crate::app::pace::RateMeter;
use crate::app::protocol::{
    BoardId, Event, Failure, JobId, JobRequest, Needs, Opened, Outbox, SaveOptions, Task,
};
use crate::app::series::Series;
use crate::app::status::ShadedView;
use crate::census::{Sighting, Watch};
use crate::geometry::Rect;
use crate::gpu::Gpu;
use crate::panics;
use crate::pattern::Generation;
use crate::simulation::{Error, Fork, Settings, SourceOptions, Timeline};

/// The usual length of a tick, and the shortest time between two pictures of a running board.
pub const FRAME: Duration = Duration::from_millis(16);
/// The generations that a replay passes through are not shown unless it takes longer than this.
const UNSEEN_REPLAY: Duration = Duration::from_millis(150);

/// Runs `work`, and turns a panic into an error so that the thread survives to report it.
pub fn unpanicked<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    panics::caught(work).map_err(Error::Panicked)?
}

/// The owner of the board, which does the window's tasks and publishes its pictures.
pub struct Worker {
    timeline: Timeline,
    /// The settings with which later boards are opened.
    settings: Settings,
    board: BoardId,
    outbox: Outbox,
    /// The requests that are still to be done, in order. The first may be waiting for a replay.
    queue: VecDeque<JobRequest>,
    last_job: JobId,
    publisher: Publisher,
    /// Whether the board or the view has changed since the last picture.
    is_behind: bool,
    replay_began: Option<Instant>,
    /// Whether stepping or drawing has failed since the last request, other than one for a view.
    has_halted: bool,
    meter: RateMeter,
    run_mode: RunMode,
    series: Series,
    fork: Option<(Fork, Series)>,
    /// The object that was clicked on, and the generation at which it was seen.
    object: Option<(Sighting, Generation)>,
    probe: Option<Rect>,
    moved_selection: Option<MovedSelection>,
    /// The file that the board was last saved in, or else opened from.
    file: Option<PathBuf>,
    /// The revision that was last saved.
    saved: Option<u64>,
    /// The last revision that was rescued, and the file that holds it.
    rescued: Option<(u64, PathBuf)>,
    /// Whether the board as it was opened can be opened again. A save may have replaced its file.
    is_start_safe: bool,
    pauses_when_settled: bool,
    /// The check for a settled board, and the generation at which it began. It is `None` if the check is
    /// switched off, or once the board has been seen to settle.
    watch: Option<(Watch, Generation)>,
}

impl Worker {
    /// Opens the `first` board, on the device of `settings`.
    pub fn new(
        first: Opening,
        settings: Settings,
        (gpu, published): (&Gpu, Arc<Mutex<ShadedView>>),
        outbox: Outbox,
    ) -> Result<(Self, Opened), Error> {
        let (mut timeline, opened) = board::open(first, &settings, BoardId(1))?;
        // These settings apply to the first board alone, so they are reset for later ones.
        let (size, rule, engine, terrain, rings) = Default::default();
        let source_options = SourceOptions { terrain, rings, ..settings.source_options };
        let worker = Self {
            file: board::file_of(&mut timeline),
            timeline,
            settings: Settings { size, rule, engine, source_options, ..settings },
            board: opened.board,
            outbox,
            queue: VecDeque::new(),
            last_job: JobId::default(),
            publisher: Publisher::new(gpu, published),
            is_behind: false,
            replay_began: None,
            has_halted: false,
            meter: RateMeter::new(Instant::now()),
            run_mode: RunMode::Paused,
            series: Series::default(),
            fork: None,
            object: None,
            probe: None,
            moved_selection: None,
            saved: None,
            rescued: None,
            is_start_safe: true,
            pauses_when_settled: false,
            watch: None,
        };
        Ok((worker, opened))
    }

    pub fn receive(&mut self, request: JobRequest) {
        self.last_job = request.job;
        self.has_halted &= matches!(request.task, Task::Show(_));
        match request.task {
            Task::Show(_) | Task::Cancel => self.answer(request),
            _ => self.queue.push_back(request),
        }
    }

    pub fn has_requests(&self) -> bool {
        !self.queue.is_empty()
    }

    /// The latest job that has been done, along with all before it.
    fn done(&self) -> JobId {
        self.queue.front().map_or(self.last_job, |waiting| JobId(waiting.job.0 - 1))
    }

    /// Answers the requests that need not wait, steps or replays until soon after `deadline`, and
    /// publishes a picture if one is due. Returns how long there will be nothing more to do.
    pub fn tick(&mut self, deadline: Instant) -> Duration {
        let mut has_answered = false;
        while self.is_next_request_ready()
            && let Some(request) = self.queue.pop_front()
        {
            self.answer(request);
            has_answered = true;
        }
        let rest = match unpanicked(|| self.step_and_publish(has_answered, deadline)) {
            Ok(rest) => rest,
            Err(error) => self.halt_after(error),
        };
        if self.has_requests() { Duration::ZERO } else { rest }
    }

    /// Whether the next request can be done now. If it must wait, the timeline is left heading for the
    /// generation that it needs.
    fn is_next_request_ready(&mut self) -> bool {
        let Some(JobRequest { board, task, .. }) = self.queue.front() else { return false };
        if task.needs() != Needs::ItsGeneration || *board != self.board {
            return true;
        }
        match task {
            Task::Save(_, SaveOptions { is_last: true, .. }) => self.timeline.seek_last_edit(),
            _ => self.timeline.stop_seeking_ahead(),
        }
        self.timeline.status().goal.is_none() && self.is_twin_in_step()
    }

    /// Whether the other world of a fork, if there is one, is at the same generation.
    fn is_twin_in_step(&self) -> bool {
        self.fork.as_ref().is_none_or(|(Fork { twin, .. }, _)| {
            twin.generation() == self.timeline.generation().max(twin.status().first)
        })
    }

    fn answer(&mut self, JobRequest { job, board, task }: JobRequest) {
        let outcome = match task.needs() {
            Needs::ItsBoard | Needs::ItsGeneration if board != self.board => {
                Err(Failure::OtherBoard)
            }
            _ => unpanicked(|| self.perform(task)).map_err(|error| self.handle_error(error)),
        };
        self.outbox.reply(job, board, outcome);
    }

    fn cancel(&mut self) {
        self.seek(self.timeline.generation());
        self.refuse_waiting();
    }

    /// Refuses the requests that were counting on a replay, which will now not arrive where they expect.
    fn refuse_waiting(&mut self) {
        let is_waiting = |JobRequest { task, .. }: &JobRequest| {
            task.needs() == Needs::ItsGeneration
                || matches!(task, Task::Undo | Task::Redo | Task::Seek(_) | Task::SeekBy(_))
        };
        let (waiting, others) = std::mem::take(&mut self.queue).into_iter().partition(is_waiting);
        self.queue = others;
        for JobRequest { job, board, .. } in VecDeque::into_iter(waiting) {
            self.outbox.reply(job, board, Err(Failure::Cancelled));
        }
    }

    fn step_and_publish(&mut self, is_urgent: bool, deadline: Instant) -> Result<Duration, Error> {
        let was_seeking = self.timeline.status().goal.is_some() || self.replay_began.is_some();
        if is_urgent && !was_seeking {
            self.publish()?;
        }
        let began = self.replay_began.unwrap_or_else(Instant::now);
        let rest = self.step(deadline.max(Instant::now() + FRAME / 2))?;
        let is_seeking =
            self.timeline.status().goal.is_some() || was_seeking && !self.is_twin_in_step();
        self.replay_began = is_seeking.then_some(began);
        let is_due = match is_seeking {
            true => began.elapsed() > UNSEEN_REPLAY && self.is_picture_wanted(),
            false => was_seeking || self.is_behind && (rest > FRAME || self.is_picture_wanted()),
        };
        if is_due {
            self.publish()?;
        }
        Ok(if is_seeking { rest } else { rest.min(self.update_minimap()?) })
    }

    /// Pauses after stepping or drawing has failed, unless the CPU can take over. Returns how long to rest.
    fn halt_after(&mut self, error: Error) -> Duration {
        let can_go_on = error.is_of_the_device();
        let failure = self.handle_error(error);
        if let Failure::DeviceLost = failure {
            return FRAME;
        }
        (self.run_mode, self.fork, self.replay_began) = (RunMode::Paused, None, None);
        self.timeline.stop_seeking_ahead();
        if !can_go_on {
            self.refuse_waiting();
        }
        // The next tick tries to finish any replay. The same fault is likely to recur, so if that fails too,
        // nothing more is reported or tried until the user asks for something.
        let is_first = !std::mem::replace(&mut self.has_halted, true);
        if is_first {
            self.outbox.report(Event::Halted(failure));
        }
        _ = unpanicked(|| self.publish());
        if can_go_on || is_first && self.timeline.status().goal.is_some() {
            FRAME
        } else {
            Duration::MAX
        }
    }
}

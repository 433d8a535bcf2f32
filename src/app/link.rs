//! The window's end of its other threads: it numbers jobs, sends them, and collects what comes back.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::worker::Worker;
use crate::app::background_job::BackgroundJob;
use crate::app::opening::Opening;
use crate::app::protocol::{
    Answer, BoardId, Event, Failure, JobId, JobRequest, Message, Outbox, Task,
};
use crate::app::status::{ShadedView, Status};
use crate::app::worker::{FRAME, unpanicked};
use crate::gpu::Gpu;
use crate::progress::Progress;
use crate::simulation::{Error, Settings};

/// The window's connection to the worker. Dropping it ends the worker's thread, once that has done what it
/// was sent.
pub struct Link {
    /// The board that the window shows. Jobs are sent for this board by default.
    board: BoardId,
    /// The numbers of the last job of any kind, the last task sent to the worker, and the last edit.
    last_job: JobId,
    last_task: JobId,
    last_edit: JobId,
    requests: Option<Sender<JobRequest>>,
    outbox: Outbox,
    inbox: Receiver<Message>,
    /// Messages that arrived while [`Self::wait_for`] was waiting for a different one.
    put_aside: VecDeque<Message>,
    picture: Arc<Mutex<ShadedView>>,
    settings: Settings,
    /// This is replaced with each new board. Dropping it tells the old board's background jobs to stop.
    board_token: Arc<()>,
    thread: Option<JoinHandle<()>>,
}

impl Link {
    /// The job whose reply announces the first board. No request is ever sent for it.
    pub const FIRST_OPENING: JobId = JobId(0);

    /// Starts the worker's thread. `wake` is called whenever there is a new message or picture.
    pub fn spawn(
        gpu: &Gpu,
        first: Opening,
        mut settings: Settings,
        wake: Arc<dyn Fn() + Send + Sync>,
    ) -> Self {
        let ((requests, worker_inbox), (messages, inbox)) = (mpsc::channel(), mpsc::channel());
        let outbox = Outbox { messages, wake };
        let for_warnings = outbox.clone();
        let warn = move |cause: &Error| for_warnings.report(Event::GpuRejected(cause.to_string()));
        settings.devices.on_gpu_rejected = Arc::new(warn);
        let picture = Arc::new(Mutex::new(ShadedView::new(gpu)));
        let for_thread = (settings.clone(), gpu.clone(), picture.clone(), outbox.clone());
        let thread = std::thread::spawn(move || {
            let (settings, gpu, picture, outbox) = for_thread;
            match unpanicked(|| Worker::new(first, settings, (&gpu, picture), outbox.clone())) {
                Ok((worker, opened)) => {
                    outbox.reply(Self::FIRST_OPENING, BoardId(0), Ok(Answer::Opened(opened)));
                    serve(worker, &worker_inbox)
                }
                Err(error) => outbox.report(Event::NoBoard(error)),
            }
        });
        let (board, last_job, last_task, last_edit, put_aside, board_token) = Default::default();
        Self {
            board,
            last_job,
            last_task,
            last_edit,
            requests: Some(requests),
            outbox,
            inbox,
            put_aside,
            picture,
            settings,
            board_token,
            thread: Some(thread),
        }
    }

    /// The board that is shown, unless the first has yet to open.
    pub fn board(&self) -> Option<BoardId> {
        Some(self.board).filter(|board| board.0 > 0)
    }

    pub fn switch_to(&mut self, board: BoardId) {
        (self.board, self.board_token) = (board, Arc::default());
    }

    pub fn last_edit(&self) -> JobId {
        self.last_edit
    }

    /// Whether the worker had done all that it has been sent when it published `status`.
    pub fn is_answered_by(&self, status: &Status) -> bool {
        status.done == self.last_task
    }

    fn next_job(&mut self) -> JobId {
        self.last_job.0 += 1;
        self.last_job
    }

    pub fn send(&mut self, task: Task) -> JobId {
        self.send_for(self.board, task)
    }

    /// As [`Self::send`], for a task that the user began on a `board` that may since have gone.
    pub fn send_for(&mut self, board: BoardId, task: Task) -> JobId {
        let job = self.next_job();
        self.last_task = job;
        if task.is_an_edit() {
            self.last_edit = job;
        }
        if let Some(sender) = &self.requests {
            // A worker that has ended has already reported why.
            _ = sender.send(JobRequest { job, board, task });
        }
        job
    }

    /// Does a job on a thread of its own.
    pub fn spawn_job(&mut self, task: BackgroundJob) -> JobId {
        let (job, board, lease) = (self.next_job(), self.board, Arc::downgrade(&self.board_token));
        let (outbox, settings) = (self.outbox.clone(), self.settings.clone());
        std::thread::spawn(move || {
            let is_wanted = |_| lease.strong_count() > 0;
            let outcome = match unpanicked(|| task.run(&settings, Progress::new(&is_wanted))) {
                Err(error) if error.was_stopped() => Err(Failure::OtherBoard),
                outcome => outcome.map_err(Failure::Error),
            };
            outbox.reply(job, board, outcome);
        });
        job
    }

    pub fn next_message(&mut self) -> Option<Message> {
        self.put_aside.pop_front().or_else(|| self.inbox.try_recv().ok())
    }

    /// Has the worker do a task, and blocks until it has. There is no outcome if there is no worker.
    pub fn wait_for(&mut self, task: Task) -> Option<Result<Answer, Failure>> {
        let job = self.send(task);
        loop {
            let has_ended = self.thread.as_ref().is_none_or(JoinHandle::is_finished);
            match self.inbox.recv_timeout(FRAME) {
                Ok(Message::Reply(reply)) if reply.job == job => return Some(reply.outcome),
                Ok(other) => self.put_aside.push_back(other),
                Err(_) if has_ended => return None,
                Err(_) => {}
            }
        }
    }

    /// Locks the published picture. Hold the lock until any GPU work that reads its canvases is submitted,
    /// because the worker reuses the canvases that it swaps out.
    pub fn picture(&self) -> MutexGuard<'_, ShadedView> {
        self.picture.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether there are edits that are in no file, or that the worker has yet to make.
    pub fn is_dirty(&self) -> bool {
        let status = &self.picture().status;
        status.as_ref().is_some_and(|status| status.is_dirty || status.done < self.last_edit)
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.requests = None;
        // Drivers may crash if the process ends while another thread is inside them.
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn serve(mut worker: Worker, requests: &Receiver<JobRequest>) {
    let mut rest = Duration::ZERO;
    loop {
        let first = match requests.recv_timeout(rest) {
            Err(RecvTimeoutError::Disconnected) if !worker.has_requests() => return,
            received => received.ok(),
        };
        first.into_iter().chain(requests.try_iter()).for_each(|request| worker.receive(request));
        rest = worker.tick(Instant::now() + FRAME);
    }
}

//! These tests call `tick` themselves, so the order of events does not depend on the machine's speed.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver};

use super::*;
use crate::app::protocol::{Answer, Message};
use crate::engine::auto::Clock;
use crate::geometry::Point;
use crate::simulation::Edit;

struct Harness {
    worker: Worker,
    inbox: Receiver<Message>,
    jobs: u64,
}

impl Harness {
    /// Opens a soup on the CPU. Nothing is shown, so a graphics device that does no work will do.
    fn new() -> Self {
        Self::on(Settings { size: "64".parse().ok(), ..Settings::default() }, "soup")
    }

    fn on(settings: Settings, source: &str) -> Self {
        let gpu = Gpu::idle();
        let (messages, inbox) = mpsc::channel();
        let picture = (&gpu, Arc::new(Mutex::new(ShadedView::new(&gpu))));
        let outbox = Outbox { messages, wake: Arc::new(|| {}) };
        let (worker, _) = Worker::new(Opening::of(source), settings, picture, outbox).unwrap();
        Self { worker, inbox, jobs: 0 }
    }

    fn send(&mut self, tasks: impl IntoIterator<Item = Task>) {
        for task in tasks {
            self.jobs += 1;
            self.worker.receive(JobRequest { job: JobId(self.jobs), board: BoardId(1), task });
        }
    }

    /// Ticks until nothing is left to do. Returns each reply's job and a word for its outcome.
    fn finish(&mut self) -> Vec<(u64, &'static str)> {
        while self.worker.has_requests() || self.worker.timeline.status().goal.is_some() {
            self.worker.tick(Instant::now() + FRAME);
        }
        let replies = self.inbox.try_iter().filter_map(|message| match message {
            Message::Reply(reply) => Some(reply),
            Message::Event(_) => None,
        });
        let word = |outcome| match outcome {
            Ok(Answer::Done) => "done",
            Ok(_) => "answered",
            Err(Failure::Cancelled) => "cancelled",
            Err(Failure::OtherBoard) => "other board",
            Err(_) => "failed",
        };
        replies.map(|reply| (reply.job.0, word(reply.outcome))).collect()
    }
}

fn edit(edit: Edit) -> Task {
    Task::Edit { edit, continues: false }
}

#[test]
fn an_edit_waits_for_a_replay_and_is_made_where_that_arrives() {
    let mut harness = Harness::new();
    harness.send([Task::Seek(Generation(500))]);
    harness.finish();
    harness.send([Task::Seek(Generation(200)), edit(Edit::Clear)]);
    assert_eq!(harness.finish(), [(2, "done"), (3, "done")]);
    assert_eq!(harness.worker.timeline.status().furthest, Generation(200));
}

#[test]
fn cancelling_a_replay_refuses_what_was_waiting_for_it() {
    let mut harness = Harness::new();
    harness.send([Task::Seek(Generation(500))]);
    harness.finish();
    harness.send([Task::Seek(Generation(200)), edit(Edit::Clear), Task::Fit, Task::Undo]);
    harness.worker.tick(Instant::now());
    harness.send([Task::Cancel]);
    assert_eq!(
        harness.finish(),
        [(2, "done"), (3, "cancelled"), (5, "cancelled"), (6, "done"), (4, "answered")]
    );
    assert!(
        !harness.worker.is_dirty() && harness.worker.timeline.status().furthest == Generation(500)
    );
}

#[test]
fn each_request_gets_one_reply_and_a_failure_ends_only_its_own_job() {
    let mut harness = Harness::new();
    let (pin, opening) = (Edit::Pin(Point::default(), 0), Opening::of("glider").into());
    harness.send([edit(pin), edit(Edit::Clear), Task::Open(opening), Task::Undo, Task::Rescue]);
    let outcomes =
        [(1, "failed"), (2, "done"), (3, "answered"), (4, "other board"), (5, "answered")];
    assert_eq!(harness.finish(), outcomes);
}

#[test]
fn an_edit_in_the_past_of_a_fork_waits_for_both_worlds() {
    let mut harness = Harness::new();
    harness.send([Task::Seek(Generation(100))]);
    harness.finish();
    harness.send([Task::Fork(Some(Point::default()))]);
    harness.finish();
    harness.send([Task::Seek(Generation(500))]);
    harness.finish();
    harness.send([Task::Seek(Generation(200)), edit(Edit::Clear)]);
    assert_eq!(harness.finish(), [(4, "done"), (5, "done")]);
    let twin = &mut harness.worker.fork.as_mut().unwrap().0.twin;
    assert_eq!((twin.generation(), twin.world().population().unwrap()), (Generation(200), 0));

    harness.send([Task::Seek(Generation(50)), edit(Edit::Clear)]);
    assert_eq!(harness.finish(), [(6, "done"), (7, "done")]);
    assert_eq!(harness.worker.timeline.status().furthest, Generation(50));
}

/// The clock is asked about each stretch of stepping, so it can be made to panic in a replay.
#[test]
fn an_edit_that_waits_for_a_replay_that_fails_is_refused_and_the_worker_rests() {
    let is_broken = Arc::new(AtomicBool::new(false));
    let (mut settings, breaks) = (Settings::default(), is_broken.clone());
    settings.devices.clock = Clock::new(move |_| {
        assert!(!breaks.load(Relaxed), "a planted fault");
        1e-6
    });
    let mut harness = Harness::on(settings, "r-pentomino");
    harness.send([Task::Seek(Generation(500))]);
    harness.finish();
    is_broken.store(true, Relaxed);
    harness.send([Task::Seek(Generation(201)), edit(Edit::Clear)]);
    assert!((0..100).any(|_| harness.worker.tick(Instant::now() + FRAME) > FRAME));
    assert_eq!(harness.finish(), [(2, "done"), (3, "cancelled")]);
    assert!(!harness.worker.is_dirty());
    assert_eq!(harness.worker.timeline.status().furthest, Generation(500));
}

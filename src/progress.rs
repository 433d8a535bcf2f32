//! Lets long-running work report its progress and be stopped.

/// How far some work has come, in its own units: generations, soups or frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Done {
    pub count: u64,
    /// The count at which the work will end, if the work knows it better than its caller.
    pub total: Option<u64>,
}

/// The error that work returns when it has stopped on request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it was stopped")]
pub struct Stopped;

/// Every function that may take long is given one of these, and checks it several times a second.
///
/// ```
/// use toruslife::progress::{Done, Progress};
/// use toruslife::simulation::{Settings, Simulation};
///
/// let mut acorn = Simulation::open("acorn", &Settings::default())?;
/// let until_1000 = |done: Done| done.count < 1000;
/// assert!(acorn.settle(100_000, Progress::new(&until_1000)).unwrap_err().was_stopped());
/// assert!(acorn.settle(100_000, Progress::UNWATCHED)?.is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct Progress<'a> {
    keep_going: &'a (dyn Fn(Done) -> bool + Sync),
    done: Done,
    /// Whether `done` is fixed, so that a part of some larger work reports that work's count, not its own.
    is_pinned: bool,
}

impl<'a> Progress<'a> {
    /// The `Progress` for work that nobody watches or stops.
    pub const UNWATCHED: Progress<'static> = Progress::new(&|_| true);

    /// `keep_going` is told how far the work has come, from any thread. Returning false stops it.
    pub const fn new(keep_going: &'a (dyn Fn(Done) -> bool + Sync)) -> Self {
        Self { keep_going, done: Done { count: 0, total: None }, is_pinned: false }
    }

    /// Returns a copy that reports `count` as done.
    pub fn at(self, count: u64) -> Self {
        if self.is_pinned { self } else { Self { done: Done { count, ..self.done }, ..self } }
    }

    pub fn out_of(self, total: u64) -> Self {
        let done = Done { total: Some(total), ..self.done };
        if self.is_pinned { self } else { Self { done, ..self } }
    }

    /// Returns a copy for a part of the work that counts in other units. The copy ignores `at` and `out_of`,
    /// and keeps reporting the current count.
    pub fn for_a_part(self) -> Self {
        Self { is_pinned: true, ..self }
    }

    /// Reports the progress, and returns whether the work should go on.
    pub fn keep_going(self) -> bool {
        (self.keep_going)(self.done)
    }

    /// Reports the progress, and fails if the work should stop.
    pub fn check(self) -> Result<(), Stopped> {
        if self.keep_going() { Ok(()) } else { Err(Stopped) }
    }
}

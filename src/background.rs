//! Work on a thread of its own, which never outlives its owner.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;

use crate::progress::Progress;

/// A handle to work on another thread. Dropping it asks the work to stop and waits until it has, because
/// graphics drivers may crash if the process ends while another thread is inside them.
pub struct Background<T> {
    thread: Option<JoinHandle<T>>,
    is_wanted: Arc<AtomicBool>,
}

impl<T: Send + 'static> Background<T> {
    pub fn spawn(work: impl FnOnce(Progress) -> T + Send + 'static) -> Self {
        let is_wanted = Arc::new(AtomicBool::new(true));
        let flag = is_wanted.clone();
        let thread =
            std::thread::spawn(move || work(Progress::new(&|_| flag.load(Ordering::Relaxed))));
        Self { thread: Some(thread), is_wanted }
    }

    pub fn is_finished(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Waits for the result. There is none if the work panicked, or if it has been taken already.
    pub fn take(&mut self) -> Option<T> {
        self.thread.take()?.join().ok()
    }
}

impl<T> Drop for Background<T> {
    fn drop(&mut self) {
        self.is_wanted.store(false, Ordering::Relaxed);
        _ = self.thread.take().map(JoinHandle::join);
    }
}

//! wgpu reports a lost device by panicking, and winit a window that has been destroyed. This turns
//! such a panic into a value.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

thread_local! {
    static IS_EXPECTED: Cell<bool> = const { Cell::new(false) };
}

/// `None` if `call` panics.
pub fn expected<T>(call: impl FnOnce() -> T) -> Option<T> {
    IS_EXPECTED.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(call));
    IS_EXPECTED.set(false);
    outcome.ok()
}

/// Keeps [`expected`] panics off standard error. It wraps the process's panic hook, so only the
/// program calls it.
pub fn hush() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !IS_EXPECTED.get() {
            report(panic);
        }
    }));
}

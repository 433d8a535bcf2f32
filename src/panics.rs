//! Turns panics into values. wgpu panics when a device is lost, and winit when a window has been destroyed.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

thread_local! {
    static IS_EXPECTED: Cell<bool> = const { Cell::new(false) };
}

/// Runs `call`, which is known to panic at times, and returns `None` if it does.
pub fn expected<T>(call: impl FnOnce() -> T) -> Option<T> {
    let before = IS_EXPECTED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(call));
    IS_EXPECTED.set(before);
    outcome.ok()
}

/// Catches a panic in `call`, so that a bug of ours does not cost the user their work. The error is the
/// panic's message.
pub fn caught<T>(call: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(call)).map_err(|panic| {
        let words = panic.downcast_ref::<&str>().copied();
        words.or(panic.downcast_ref::<String>().map(String::as_str)).unwrap_or_default().to_owned()
    })
}

/// Keeps [`expected`] panics off standard error. It wraps the process's panic hook, so only the
/// program calls it.
pub fn silence_expected() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !IS_EXPECTED.get() {
            report(panic);
        }
    }));
}

//! Memory that has been freed, but that the allocator has not given back to the system.
//!
//! The GNU C library keeps freed blocks of up to 32 MiB for later. A board's tiles are mapped apart from
//! those, so they would come on top of all that a dropped rival or checkpoint had taken.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Budget;

/// The heap belongs to the whole process, and so does this count.
static FREED_BYTES: AtomicU64 = AtomicU64::new(0);

pub fn note_freed(bytes: u64) {
    FREED_BYTES.fetch_add(bytes, Relaxed);
}

/// Gives back what has been freed, if it could take the process well over `budget`.
pub fn trim_if_crowded(budget: &Budget) {
    if FREED_BYTES.load(Relaxed) > budget.available().0.saturating_add(budget.cache_size().0) {
        FREED_BYTES.store(0, Relaxed);
        trim();
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "no library wraps this call")]
fn trim() {
    // SAFETY: it takes no pointer, touches only free blocks, and may be called on any thread.
    unsafe { nix::libc::malloc_trim(0) };
}

/// Other allocators give large blocks back of their own accord.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn trim() {}

//! Memory that has been freed, but that the allocator has not given back to the system.
//!
//! The GNU C library keeps freed blocks of up to 32 MiB for reuse. A board's tiles are mapped separately
//! and cannot reuse them, so they would add to the memory that a dropped engine or checkpoint had taken.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// The heap belongs to the whole process, and so does this count.
static FREED_BYTES: AtomicU64 = AtomicU64::new(0);

pub fn note_freed(bytes: u64) {
    FREED_BYTES.fetch_add(bytes, Relaxed);
}

/// Returns freed memory to the system, if more than `spare_bytes` has been freed since the last trim.
pub fn trim_if_freed_exceeds(spare_bytes: u64) {
    if FREED_BYTES.load(Relaxed) > spare_bytes {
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

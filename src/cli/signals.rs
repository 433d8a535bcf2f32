//! Requests to stop: Ctrl-C, and the signals that a scheduler, a logout or a closed terminal sends.

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32};

use crate::app::Closing;
use crate::progress::Progress;

static REQUESTS: AtomicU32 = AtomicU32::new(0);
static FIRST_SIGNAL: AtomicU8 = AtomicU8::new(0);

/// The signal number of Ctrl-C, which is the same on every system.
const CTRL_C: u8 = 2;

/// How many times the user has asked to stop. The first request ends the work, and the second gives up saving
/// it.
pub fn requests() -> u32 {
    REQUESTS.load(Relaxed)
}

/// The `Progress` for a save or a final count, which goes on until the second request to stop.
pub const UNTIL_GIVEN_UP: Progress = Progress::new(&|_| !is_save_given_up());

pub fn is_save_given_up() -> bool {
    requests() > 1
}

/// The exit status that a shell would report if the first signal had ended the process.
pub fn exit_status() -> Option<u8> {
    (requests() > 0).then(|| 128 + FIRST_SIGNAL.load(Relaxed))
}

/// Counts a request to stop. Only Ctrl-C counts more than once: other signals often come two or three
/// together, as at a logout, and must not cancel a save.
fn count(signal: u8) -> Closing {
    _ = FIRST_SIGNAL.compare_exchange(0, signal, Relaxed, Relaxed);
    if signal != CTRL_C {
        REQUESTS.fetch_max(1, Relaxed);
        return Closing::Unattended;
    }
    if REQUESTS.fetch_add(1, Relaxed) >= 2 {
        std::process::exit((128 + CTRL_C).into());
    }
    Closing::Asking
}

/// From now on a request to stop is counted, and calls `notify`, instead of ending the process. The
/// third Ctrl-C still does that.
#[cfg(unix)]
pub fn catch(notify: impl Fn(Closing) + Send + 'static) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXCPU};
    // A run that was started with `nohup` is meant to outlive its terminal.
    let others = [SIGHUP, SIGTERM, SIGXCPU].into_iter().filter(|&signal| !is_ignored(signal));
    let mut signals = signal_hook::iterator::Signals::new(others.chain([SIGINT]))?;
    let listen = move || signals.forever().for_each(|signal| notify(count(signal as u8)));
    std::thread::Builder::new().spawn(listen).map(drop)
}

#[cfg(windows)]
pub fn catch(notify: impl Fn(Closing) + Send + 'static) -> io::Result<()> {
    ctrlc::set_handler(move || notify(count(CTRL_C))).map_err(io::Error::other)
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "no library reads a signal's action without also setting it")]
fn is_ignored(signal: std::ffi::c_int) -> bool {
    use nix::libc;
    let mut action = std::mem::MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: with no new action the call only fills in `action`, for which all zeros are valid too.
    unsafe {
        libc::sigaction(signal, std::ptr::null(), action.as_mut_ptr());
        action.assume_init().sa_sigaction == libc::SIG_IGN
    }
}

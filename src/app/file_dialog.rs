//! The desktop's own file dialog, where there is one.
//!
//! `rfd` answers `None` both when the user cancels and when Linux has neither a portal nor zenity. The
//! difference is only in its log: the module that tries one and then the other logs an error when both have
//! failed. So that log is listened to, unless the program that opened the window has a logger of its own.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use log::{Level, LevelFilter, Log, Metadata, Record};

/// Counts the dialogs that could not be shown.
struct FailureCounter(AtomicU64);

static FAILURES: FailureCounter = FailureCounter(AtomicU64::new(0));

impl Log for FailureCounter {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.level() == Level::Error && metadata.target() == "rfd::backend::xdg_desktop_portal"
    }

    fn log(&self, record: &Record) {
        self.0.fetch_add(self.enabled(record.metadata()).into(), Relaxed);
    }

    fn flush(&self) {}
}

/// A file dialog that has been opened. Only the window's thread may open one, but any may wait for it.
pub struct FileDialog {
    answer: Pin<Box<dyn Future<Output = Option<rfd::FileHandle>> + Send>>,
    failures_before: u64,
}

/// How a dialog ended.
pub enum FileChoice {
    Chosen(PathBuf),
    Cancelled,
    NoDialog,
}

impl FileDialog {
    /// Asks for a file to open or, given a `name` to suggest, for one to save in.
    pub fn show(folder: Option<&Path>, name: Option<&str>) -> Self {
        if log::set_logger(&FAILURES).is_ok() {
            log::set_max_level(LevelFilter::Error);
        }
        let failures_before = FAILURES.0.load(Relaxed);
        let dialog = folder
            .into_iter()
            .fold(rfd::AsyncFileDialog::new(), |it, folder| it.set_directory(folder));
        let answer: Pin<Box<dyn Future<Output = _> + Send>> = match name {
            Some(name) => Box::pin(dialog.set_file_name(name).save_file()),
            None => Box::pin(dialog.pick_file()),
        };
        Self { answer, failures_before }
    }

    pub fn wait(self) -> FileChoice {
        match pollster::block_on(self.answer) {
            Some(file) => FileChoice::Chosen(file.path().to_owned()),
            None if FAILURES.0.load(Relaxed) > self.failures_before => FileChoice::NoDialog,
            None => FileChoice::Cancelled,
        }
    }
}

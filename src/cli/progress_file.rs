//! The file in which a long job saves as it goes, so that the same command can resume it after a kill.
//!
//! It lies beside the output, and is an ordinary board or search. Its name holds a hash of all that
//! decides the job's result, so no other job can mistake it for its own.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use sha2::{Digest, Sha256};

use super::terminal;

const EXTENSIONS: [&str; 4] = ["tlife", "mc", "json", "csv"];
/// The time between two saves grows from the first of these to the second as a job goes on.
const INTERVALS: [Duration; 2] = [Duration::from_secs(10), Duration::from_secs(300)];
/// A job that is stopped sooner than this leaves no progress file.
const WORTH_KEEPING: Duration = Duration::from_secs(3);
/// A job steps at least this many times as long as it saves.
const WORK_PER_SAVE: u32 = 20;

#[derive(clap::Args)]
pub struct Saving {
    /// Replace the output even if it holds more than the result will
    #[arg(long, requires = "output")]
    pub force: bool,
    /// How often a long job saves its progress beside the output; 0 never does [default: from 10 to 300, as it goes on]
    #[arg(long, value_name = "SECONDS", value_parser = super::values::seconds)]
    save_every: Option<Duration>,
}

/// A job's progress file, and the schedule for saving it. The default value saves nothing.
#[derive(Default)]
pub struct ProgressFile(Option<Schedule>);

struct Schedule {
    /// The file's path without its extension.
    stem: PathBuf,
    interval: Option<Duration>,
    started: Instant,
    due: Instant,
    has_warned: bool,
}

impl ProgressFile {
    /// Sets up a progress file beside `output`. `job` returns any text that covers all that decides the
    /// result, and its hash goes in the file's name.
    pub fn beside(
        output: Option<&Path>,
        Saving { save_every: interval, .. }: &Saving,
        job: impl FnOnce() -> anyhow::Result<String>,
    ) -> anyhow::Result<Self> {
        let Some(output) = output.filter(|_| *interval != Some(Duration::ZERO)) else {
            return Ok(Self(None));
        };
        let hash = Sha256::digest(job()?);
        let hash = String::from_iter(hash[..6].iter().map(|byte| format!("{byte:02x}")));
        let (stem, started) =
            (output.with_added_extension(format!("progress-{hash}")), Instant::now());
        let due = started + interval.unwrap_or(INTERVALS[0]);
        Ok(Self(Some(Schedule { stem, interval: *interval, started, due, has_warned: false })))
    }

    /// The file with this extension, if one has been saved.
    pub fn find(&self, extension: &str) -> Option<PathBuf> {
        Some(self.0.as_ref()?.stem.with_added_extension(extension)).filter(|path| path.is_file())
    }

    pub fn exists(&self) -> bool {
        EXTENSIONS.iter().any(|extension| self.find(extension).is_some())
    }

    /// Whether a job that is stopped now has run long enough to be worth resuming instead of starting again.
    pub fn is_worth_keeping(&self) -> bool {
        self.exists() || self.0.as_ref().is_some_and(|it| it.started.elapsed() >= WORTH_KEEPING)
    }

    /// Reads the file, if there is one with any of these extensions.
    pub fn resume<T>(
        &self,
        extensions: &[&str],
        read: impl FnOnce(&Path) -> anyhow::Result<T>,
    ) -> anyhow::Result<Option<T>> {
        let Some(path) = extensions.iter().find_map(|extension| self.find(extension)) else {
            return Ok(None);
        };
        terminal::note(format_args!("resuming from {}", path.display()));
        let advice = || format!("cannot resume from {}; delete it to start again", path.display());
        read(&path).map(Some).map_err(|error| error.context(advice()))
    }

    pub fn is_due(&self) -> bool {
        self.0.as_ref().is_some_and(|schedule| Instant::now() >= schedule.due)
    }

    /// Calls `write` on the file with each of `extensions` in turn, and removes those with others. A
    /// failure does not end the job, whose output may yet be saved.
    pub fn save<E: Display>(
        &mut self,
        extensions: &[&str],
        mut write: impl FnMut(&Path) -> Result<(), E>,
    ) {
        let Some(schedule) = &mut self.0 else { return };
        let began = Instant::now();
        let outcome =
            extensions.iter().try_for_each(|it| write(&schedule.stem.with_added_extension(it)));
        let usual = (schedule.started.elapsed() / WORK_PER_SAVE).clamp(INTERVALS[0], INTERVALS[1]);
        let interval = schedule.interval.unwrap_or(usual.max(WORK_PER_SAVE * began.elapsed()));
        schedule.due = Instant::now() + interval;
        match outcome {
            Ok(()) => self.remove_all_but(extensions),
            Err(_) if std::mem::replace(&mut schedule.has_warned, true) => {}
            Err(cause) => {
                terminal::note(format_args!("warning: progress is not being saved: {cause}"))
            }
        }
    }

    /// Removes the progress files, once the job is done.
    pub fn remove(&self) {
        self.remove_all_but(&[]);
    }

    fn remove_all_but(&self, kept: &[&str]) {
        let others = EXTENSIONS.iter().filter(|extension| !kept.contains(extension));
        // A failure to remove a file is harmless, because the file still holds a valid state of this job.
        others
            .filter_map(|extension| self.find(extension))
            .for_each(|it| _ = std::fs::remove_file(it));
    }

    pub fn say_how_to_resume(&self) {
        if self.exists() {
            terminal::note("progress is saved; the same command resumes from there");
        }
    }
}

//! Prints results, notes and progress to the terminal.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::Once;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde::Serialize;
use tabled::builder::Builder;
use tabled::settings::object::Columns;
use tabled::settings::{Alignment, Padding, Style};

use super::signals;
use crate::progress::Done;

/// Replaces control characters other than newline and tab, so that text from a file or a name cannot control
/// the terminal.
pub fn without_control_characters(text: impl Display) -> String {
    text.to_string().replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}

/// Prints a result.
pub fn say(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{}", without_control_characters(text))
}

/// Prints to standard error. If that fails there is nowhere left to say so.
pub fn note(text: impl Display) {
    _ = writeln!(io::stderr(), "{}", without_control_characters(text));
}

/// Returns `data` as JSON if `json` is set, and otherwise `text`.
pub fn either(json: bool, data: &impl Serialize, text: impl Display) -> io::Result<String> {
    Ok(if json { serde_json::to_string(data)? } else { text.to_string() })
}

/// Formats a table whose columns are as wide as their widest cell. Columns from `first_number` on are aligned
/// to the right.
pub fn table(rows: &[Vec<String>], first_number: usize) -> String {
    let mut table = Builder::from_iter(rows.iter().cloned()).build();
    table.with(Style::empty()).with(Padding::new(0, 2, 0, 0));
    table.modify(Columns::new(first_number..), Alignment::right());
    Vec::from_iter(table.to_string().lines().map(str::trim_end)).join("\n")
}

/// Formats a table of names, each with its value beside it.
pub fn facts<'a>(lines: impl IntoIterator<Item = (&'a str, String)>) -> String {
    table(&Vec::from_iter(lines.into_iter().map(|(name, value)| vec![name.to_owned(), value])), 2)
}

/// A progress bar on standard error, if that is a terminal. It appears only after half a second of work.
pub struct Bar {
    bar: ProgressBar,
    created: Instant,
    appears: Once,
}

impl Bar {
    pub fn new(total: u64, unit: &str) -> Self {
        let template =
            format!("{{wide_bar:.cyan/blue}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left");
        let style = ProgressStyle::with_template(&template)
            .expect("a valid template")
            .progress_chars("━╸─");
        Self {
            bar: ProgressBar::with_draw_target(Some(total), ProgressDrawTarget::hidden())
                .with_style(style),
            created: Instant::now(),
            appears: Once::new(),
        }
    }

    /// Shows how far the work has come, and returns whether it should go on.
    pub fn show(&self, Done { count, total }: Done) -> bool {
        if let Some(total) = total {
            self.bar.set_length(total);
        }
        self.update(count)
    }

    /// As [`Self::show`], for a loop of the caller's own.
    pub fn update(&self, done: u64) -> bool {
        if self.created.elapsed() >= Duration::from_millis(500) {
            self.appears.call_once(|| self.bar.set_draw_target(ProgressDrawTarget::stderr()));
        }
        self.bar.set_position(done);
        signals::requests() == 0
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// A line on standard error, if that is a terminal, that says what is being done.
pub struct Spinner(ProgressBar);

impl Spinner {
    pub fn new() -> Self {
        Self(ProgressBar::new_spinner().with_finish(indicatif::ProgressFinish::AndClear))
    }

    /// Shows `message` and turns the spinner. Nothing else turns it, because a thread for that would disturb
    /// timings.
    pub fn show(&self, message: &str) {
        self.0.set_message(message.to_owned());
        self.0.tick();
    }
}

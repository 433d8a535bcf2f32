//! The line over the board that says what has happened, or what has gone wrong.

use std::time::{Duration, Instant};

use egui::Context;

use crate::app::panels;
use crate::app::protocol::Failure;
use crate::app::text::{t, with_advice};

const SHOWN_FOR: Duration = Duration::from_secs(5);

/// The one notice on show, and the time at which it disappears unless it waits to be dismissed.
#[derive(Default)]
pub struct Notices(Option<(String, Option<Instant>)>);

impl Notices {
    pub fn say(&mut self, text: String) {
        self.0 = Some((text, Some(Instant::now() + SHOWN_FOR)));
    }

    /// As [`Self::say`], but it stays until it is dismissed or replaced.
    pub fn warn(&mut self, text: String) {
        self.0 = Some((text, None));
    }

    /// Removes the notice, and returns whether there was one.
    pub fn dismiss(&mut self) -> bool {
        self.0.take().is_some()
    }

    pub fn report(&mut self, failure: Failure) {
        self.warn(match failure {
            Failure::OtherBoard | Failure::Cancelled => return,
            Failure::Error(error) => with_advice(&error),
            Failure::DeviceLost => t!("interrupted"),
            Failure::Panicked { cause, rescued: Ok(None) } => cause,
            Failure::Panicked { cause, rescued: Ok(Some(path)) } => {
                t!("edits-kept", cause = cause, path = path.display())
            }
            Failure::Panicked { cause, rescued: Err(why) } => {
                t!("edits-not-kept", cause = cause, why = why)
            }
        });
    }

    /// Shows what is `under_way`, or else the notice. It shows even when the overlay is hidden.
    pub fn show(&mut self, context: &Context, under_way: Option<String>) {
        self.0.take_if(|(_, until)| until.is_some_and(|until| Instant::now() >= until));
        if let Some((_, Some(until))) = self.0 {
            context.request_repaint_after(until.saturating_duration_since(Instant::now()));
        }
        let is_error = under_way.is_none() && matches!(self.0, Some((_, None)));
        if let Some(text) = under_way.or(self.0.as_ref().map(|(text, _)| text.clone()))
            && !panels::notice(context, &text, is_error)
        {
            self.0 = None;
        }
    }
}

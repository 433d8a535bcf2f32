//! The built-in patterns, to search, open or stamp.

use std::collections::HashMap;

use egui::{Ui, vec2};

use super::widgets;
use crate::app::intent::Intent;
use crate::app::opening::Opening;
use crate::app::sketch::{HeldCells, Sketch};
use crate::app::text::t;
use crate::library::{self, Entry};
use crate::pattern::Pattern;
use crate::simulation::{Start, WorldKind};

/// The state of the library panel.
#[derive(Default)]
pub struct Library {
    words: String,
    /// Whether the search box is to take the focus.
    pub wants_focus: bool,
    /// The entries that match `words`, or `None` until the search has been run.
    found: Option<Vec<Entry>>,
    sketches: HashMap<&'static str, Sketch>,
}

/// Opens an entry, even if a file has its name.
pub fn opening(entry: &Entry) -> Opening {
    Opening::of_origin(Start::of(entry.name, entry.pattern()))
}

/// Searches the library. With no search words, the most active kinds come first, and the smallest patterns
/// first within each kind.
fn search(words: &str) -> Vec<Entry> {
    const KINDS: [&str; 8] =
        ["gun", "methuselah", "spaceship", "machine", "breeder", "puffer", "rake", "oscillator"];
    let mut found = library::search(&Vec::from_iter(words.split_whitespace().map(str::to_owned)));
    if words.trim().is_empty() {
        found.sort_by_cached_key(|entry| {
            (
                KINDS.iter().position(|&kind| kind == entry.kind).unwrap_or(KINDS.len()),
                entry.cells().population(),
            )
        });
    }
    found
}

impl Library {
    pub fn show(&mut self, ui: &mut Ui, kind: WorldKind, intents: &mut Vec<Intent>) {
        let field = egui::TextEdit::singleline(&mut self.words)
            .hint_text(t!("library-search"))
            .desired_width(f32::INFINITY);
        let field = ui.add(field.margin(vec2(8.0, 5.0)));
        // A panel's first frame only measures it, and nothing in it can take the focus.
        if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
            field.request_focus();
        }
        if field.changed() {
            self.found = None;
        }
        let found = self.found.get_or_insert_with(|| search(&self.words));
        if found.is_empty() {
            widgets::quiet(ui, t!("library-nothing"));
        }
        let list =
            egui::ScrollArea::vertical().id_salt(&self.words).max_height(ui.available_height());
        list.show_rows(ui, 42.0, found.len(), |ui, rows| {
            for entry in &found[rows] {
                let sketch = || {
                    self.sketches
                        .entry(entry.name)
                        .or_insert_with(|| Sketch::thumbnail(&entry.cells()))
                        .clone()
                };
                let behaviour = t!(format!("kind-{}", entry.kind.replace(' ', "-")));
                let detail = entry.period.map_or(behaviour.clone(), |period| {
                    t!("library-period", kind = behaviour, period = period)
                });
                let row = widgets::entry(ui, sketch, entry.name, &detail, 56.0);
                let place = egui::Rect::from_center_size(
                    row.rect.right_center() - vec2(32.0, 0.0),
                    vec2(54.0, 22.0),
                );
                let button = egui::Button::new(
                    egui::RichText::new(t!("library-stamp")).size(12.0).color(widgets::QUIET),
                )
                .frame_when_inactive(false);
                if kind == WorldKind::LIFE
                    && ui.place(place, button).on_hover_text(t!("library-stamp-hint")).clicked()
                {
                    let Pattern { header, body, .. } = entry.pattern();
                    intents.push(Intent::Hold(HeldCells::new(&body.into_states()), header.rule));
                }
                intents.extend(
                    row.on_hover_text(entry.description)
                        .clicked()
                        .then(|| Intent::open(opening(entry))),
                );
            }
        });
    }
}

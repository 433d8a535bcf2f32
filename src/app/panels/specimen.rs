//! The panel that names the object that was clicked on, and animates it on its own.

use std::time::Duration;

use egui::{Sense, Ui, vec2};

use super::widgets::{self, TEXT, WARNING};
use crate::app::actions::Action;
use crate::app::intent::Intent;
use crate::app::sketch::Sketch;
use crate::app::status::Status;
use crate::app::text::t;
use crate::census::PatternKind;
use crate::census::{self, Finding, Motion};
use crate::geometry::{Lattice, Rect};
use crate::library::Entry;

/// How long each phase is shown, in seconds. Objects with long periods are shown faster.
const PHASE_SECONDS: f64 = 0.16;

/// What was found at the click, and its library entry if it has one.
pub struct SpecimenPanel {
    finding: Finding,
    entry: Option<&'static Entry>,
}

/// Describes an object in a few words: a still life, an oscillator or a spaceship.
pub fn behaviour(motion: Motion, lattice: Lattice) -> String {
    match motion.kind() {
        PatternKind::Spaceship => {
            t!("spaceship", speed = motion.speed(lattice).split(' ').next().unwrap_or_default())
        }
        PatternKind::StillLife => t!("still-life"),
        _ => t!("oscillator", period = motion.period),
    }
}

impl SpecimenPanel {
    pub fn of(finding: Finding) -> Self {
        let entry = if let Finding::Object(sighting) = &finding {
            census::entry_of(&sighting.specimen.apgcode)
                .filter(|_| sighting.specimen.object.may_have_a_name())
        } else {
            None
        };
        Self { finding, entry }
    }

    /// Returns the bounds of the cells that were clicked on, if they are still active and do not repeat.
    pub fn active_bounds(&self) -> Option<Rect> {
        if let Finding::Active(cells) = &self.finding { cells.bounds() } else { None }
    }

    pub fn title(&self) -> String {
        match (self.entry, &self.finding) {
            (Some(entry), _) => entry.name.into(),
            (None, Finding::Object(_)) => t!("unnamed"),
            (None, Finding::Active(_)) => t!("active"),
        }
    }

    pub fn show(&self, ui: &mut Ui, status: &Status, follows: bool, intents: &mut Vec<Intent>) {
        let Finding::Object(sighting) = &self.finding else {
            widgets::quiet(ui, t!("active-explained"));
            return;
        };
        let (specimen, motion) = (&sighting.specimen, sighting.specimen.object.motion);
        ui.horizontal_top(|ui| {
            let beat = PHASE_SECONDS / (motion.period as f64 / 16.0).clamp(1.0, 5.0);
            let phase = &specimen.object.phases
                [(ui.input(|input| input.time) / beat) as usize % specimen.object.phases.len()];
            let (area, _) = ui.allocate_exact_size(vec2(76.0, 76.0), Sense::hover());
            widgets::tile(
                ui,
                area,
                &Sketch::new(phase, specimen.reach, 76).on(status.lattice()),
                TEXT,
            );
            if motion.period > 1 {
                ui.ctx().request_repaint_after(Duration::from_secs_f64(beat));
            }
            ui.vertical(|ui| {
                ui.label(behaviour(motion, status.lattice()));
                ui.add(
                    egui::Label::new(
                        egui::RichText::new(&*specimen.apgcode)
                            .monospace()
                            .size(11.0)
                            .color(widgets::QUIET),
                    )
                    .truncate(),
                );
                if let Some((discoverer, year)) =
                    self.entry.and_then(|entry| entry.discoverer.zip(entry.year))
                {
                    widgets::fine_print(ui, format!("{discoverer}, {year}"));
                }
                if status.object.is_none() {
                    ui.colored_label(WARNING, t!("object-gone"));
                } else if motion.is_ship()
                    && ui.add(egui::Button::new(t!("follow-it")).selected(follows)).clicked()
                {
                    intents.push(Intent::Do(Action::Follow));
                }
            });
        });
        self.entry.into_iter().for_each(|entry| _ = widgets::fine_print(ui, entry.description));
    }
}

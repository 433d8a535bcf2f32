//! The engines' rates on the current board, and the choice between them.

use egui::{Sense, Ui, vec2};

use super::widgets::{self, ACCENT, QUIET, WARNING};
use crate::app::intent::Intent;
use crate::app::protocol::JobId;
use crate::app::status::Status;
use crate::app::text::{t, with_advice};
use crate::engine::EngineKind;
use crate::figures::metric;
use crate::simulation::Error;

/// The state of the engines panel.
#[derive(Default)]
pub struct Engines {
    /// The job that is measuring the engines, if one is under way.
    pub job: Option<JobId>,
    /// Each engine's rate, in generations a second.
    pub rates: Vec<(EngineKind, Result<f64, Error>)>,
}

impl Engines {
    pub fn show(&self, ui: &mut Ui, status: &Status, intents: &mut Vec<Intent>) {
        widgets::fine_print(ui, t!("engines-hint"));
        let best = self
            .rates
            .iter()
            .filter_map(|(_, rate)| rate.as_ref().ok().copied())
            .fold(0.0, f64::max);
        for (engine, rate) in &self.rates {
            ui.add_space(4.0);
            let figure =
                rate.as_ref().map_or("–".into(), |&rate| t!("speed", rate = metric(rate)));
            let choose =
                |ui: &mut Ui| ui.radio(*engine == status.engine, engine.to_string()).clicked();
            let (is_chosen, _) = egui::Sides::new().show(ui, choose, |ui| ui.monospace(figure));
            intents.extend(
                (is_chosen && *engine != status.engine).then_some(Intent::UseEngine(Some(*engine))),
            );
            match rate {
                Ok(rate) => {
                    let (area, _) =
                        ui.allocate_exact_size(vec2(ui.available_width(), 6.0), Sense::hover());
                    let bar = area
                        .with_max_x(area.left() + (area.width() * (rate / best) as f32).max(2.0));
                    ui.painter().rect_filled(bar, 3.0, if *rate == best { ACCENT } else { QUIET });
                }
                Err(cause) => {
                    _ = ui.label(egui::RichText::new(with_advice(cause)).size(11.0).color(WARNING))
                }
            }
        }
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            let again = egui::Button::new(t!(if self.job.is_some() {
                "engines-racing"
            } else {
                "engines-again"
            }));
            intents.extend(
                ui.add_enabled(self.job.is_none(), again).clicked().then_some(Intent::RaceEngines),
            );
            intents
                .extend(ui.button(t!("engines-auto")).clicked().then_some(Intent::UseEngine(None)));
        });
    }
}

//! Gardens to plant, how they work, and the species table on sliders.

use egui::{Slider, Ui};

use super::widgets;
use crate::app::intent::Intent;
use crate::app::opening::{Opening, Overrides};
use crate::app::protocol::BoardId;
use crate::app::status::{Details, GardenDetails, Status};
use crate::app::text::t;
use crate::garden::{Plan, Rules, Value};
use crate::simulation::{Edit, Source};
use crate::topology::FiniteGrid;

/// The sides of the gardens on offer. A side of 0 stands for the fenced plot.
const SIDES: [i64; 5] = [0, 64, 256, 1024, 4096];

/// The state of the garden panel.
#[derive(Default)]
pub struct GardenPanel {
    /// The board that was last seen. If it is a garden, new gardens get its size until the user picks one.
    board: BoardId,
    side: i64,
    /// The rules as set by a slider that is being dragged. The worker may not have them yet.
    dragged: Option<Rules>,
}

impl GardenPanel {
    pub fn show(&mut self, ui: &mut Ui, status: &Status, intents: &mut Vec<Intent>) {
        if self.board != status.board {
            self.board = status.board;
            if let Details::Garden(_) = status.details {
                self.side = status.topology.finite().map_or(0, FiniteGrid::width);
            }
        }
        widgets::fine_print(ui, t!("garden-choose"));
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for side in SIDES {
                ui.selectable_value(
                    &mut self.side,
                    side,
                    if side == 0 { t!("garden-fenced") } else { side.to_string() },
                );
            }
        });
        ui.horizontal_wrapped(|ui| {
            for preset in Plan::presets() {
                let size = FiniteGrid::torus(self.side, self.side).ok();
                let hint = t!(format!("preset-{preset}-hint"));
                if ui.button(t!(format!("preset-{preset}"))).on_hover_text(hint).clicked() {
                    let opening = Opening::of(Source::Garden(preset.into()));
                    intents.push(Intent::open(
                        opening.with(Overrides { size, ..Overrides::default() }),
                    ));
                }
            }
        });
        ui.separator();
        egui::CollapsingHeader::new(t!("garden-how")).default_open(true).show_unindented(
            ui,
            |ui| {
                for part in ["garden-how-plants", "garden-how-animals", "garden-how-outside"] {
                    ui.label(egui::RichText::new(t!(part)).size(12.0).color(widgets::QUIET));
                }
            },
        );
        if let Details::Garden(GardenDetails { rules, .. }) = &status.details {
            self.sliders(ui, **rules, intents);
        }
    }

    fn sliders(&mut self, ui: &mut Ui, current: Rules, intents: &mut Vec<Intent>) {
        self.dragged.take_if(|_| !ui.input(|input| input.pointer.any_down()));
        let before = self.dragged.unwrap_or(current);
        let mut rules = before;
        ui.spacing_mut().slider_width = 74.0;
        for group in rules.parameters().chunk_by_mut(|a, b| a.group == b.group) {
            let title = if group[0].group == "plants" {
                t!("plants")
            } else {
                t!(format!("tool-{}", group[0].group))
            };
            egui::CollapsingHeader::new(title).show_unindented(ui, |ui| {
                for parameter in group {
                    let name = t!(format!("parameter-{}", parameter.name.replace('_', "-")));
                    match &mut parameter.value {
                        Value::Whole(value, range) => ui.add(
                            Slider::new(*value, range.clone())
                                .logarithmic(*range.end() > 100)
                                .text(name),
                        ),
                        Value::Chance(value, range) => ui.add(
                            Slider::new(*value, range.clone())
                                .logarithmic(true)
                                .smallest_positive(0.001)
                                .clamping(egui::SliderClamping::Edits)
                                .text(name),
                        ),
                        Value::Switch(value) => ui.checkbox(value, name),
                    };
                }
            });
        }
        if ui
            .add_enabled(current != Rules::default(), egui::Button::new(t!("garden-usual")))
            .clicked()
        {
            rules = Rules::default();
        }
        if rules != before {
            let continues = self.dragged.replace(rules).is_some();
            intents.push(Intent::Edit { edit: Edit::Species(rules.into()), continues });
        }
    }
}

//! Samples to weave, and the tiles to place in a weave.

use egui::{Color32, Sense, Stroke, StrokeKind, Ui, vec2};

use super::widgets::{self, WARNING};
use crate::app::intent::Intent;
use crate::app::opening::{Opening, Overrides};
use crate::app::status::{Details, Status, WeaveDetails};
use crate::app::text::t;
use crate::simulation::Source;
use crate::soup::Soup;
use crate::weave::{Picture, SAMPLES};

/// The largest number of brushes that the panel has room for.
const BRUSHES: usize = 64;

/// The state of the weave panel.
#[derive(Default)]
pub struct WeavePanel {
    pub brush: usize,
    /// The seed of the last weave. It goes up each time, so that every weave is different.
    seed: u64,
}

fn paint(ui: &Ui, area: egui::Rect, picture: &Picture) {
    let (mut mesh, side) = (egui::Mesh::default(), picture.width.min(16));
    let pitch = area.size() / side as f32;
    for (x, y) in (0..side * side).map(|at| (at % side, at / side)) {
        let [red, green, blue, opacity] =
            picture.at(x * picture.width / side, y * picture.width / side);
        let pixel = egui::Rect::from_min_size(area.min + pitch * vec2(x as f32, y as f32), pitch);
        mesh.add_colored_rect(pixel, Color32::from_rgba_unmultiplied(red, green, blue, opacity));
    }
    ui.painter().add(mesh);
}

impl WeavePanel {
    pub fn show(&mut self, ui: &mut Ui, status: &Status, intents: &mut Vec<Intent>) {
        widgets::fine_print(ui, t!("weave-explained"));
        ui.horizontal_wrapped(|ui| {
            for name in SAMPLES.iter().map(|&(name, _)| name).chain(["still-life"]) {
                if ui.button(t!(format!("sample-{name}"))).clicked() {
                    self.seed += 1;
                    let soup = Soup::new(&self.seed.to_string(), 0.5);
                    let overrides = Overrides { soup: Some(soup), ..Overrides::default() };
                    intents.push(Intent::open(
                        Opening::of(Source::Weave(name.into())).with(overrides),
                    ));
                }
            }
        });
        let Details::Weave(WeaveDetails { tiles, is_life }) = &status.details else { return };
        ui.separator();
        ui.label(t!("weave-brushes"));
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(7.0, 7.0);
            for (number, brush) in tiles.brushes.iter().enumerate().take(BRUSHES) {
                let (area, response) = ui.allocate_exact_size(vec2(35.0, 35.0), Sense::CLICK);
                response.widget_info(|| {
                    egui::WidgetInfo::labeled(egui::Role::Button, true, &brush.name)
                });
                paint(ui, area, &brush.picture);
                let stroke = if number == self.brush {
                    Stroke::new(3.0, WARNING)
                } else {
                    Stroke::new(1.0, Color32::from_white_alpha(24))
                };
                ui.painter().rect_stroke(area, 0.0, stroke, StrokeKind::Outside);
                self.brush =
                    if response.on_hover_text(&brush.name).clicked() { number } else { self.brush };
            }
        });
        if *is_life
            && ui
                .add_enabled(status.population == 0, egui::Button::new(t!("weave-bring-to-life")))
                .clicked()
        {
            intents.push(Intent::BringToLife);
        }
    }
}

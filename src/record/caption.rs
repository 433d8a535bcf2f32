//! The line of text in the corner of a recording.

use egui::{Align2, FontId, Rect, pos2, vec2};

use super::{Error, Request};
use crate::figures::grouped;
use crate::render::{EguiShapes, Theme};
use crate::simulation::{Simulation, World};

/// Lays out the user's text and the generation for each frame.
pub struct Caption {
    context: egui::Context,
    text: String,
    size: egui::Vec2,
    theme: Theme,
}

impl Caption {
    pub fn new(text: String, request: &Request) -> Self {
        let [width, height] = request.output.size.map(|side| side as f32);
        Self {
            context: egui::Context::default(),
            text,
            size: vec2(width, height),
            theme: request.theme,
        }
    }

    pub fn lettering(&mut self, world: &mut World) -> Result<EguiShapes, Error> {
        let outer = world
            .life()
            .map(Simulation::outer)
            .transpose()?
            .flatten()
            .map(|outer| format!("outer generation {}", grouped(outer.generation)));
        let parts = [
            self.text.clone(),
            format!("generation {}", grouped(world.generation().0)),
            outer.unwrap_or_default(),
        ];
        let line =
            parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("  ·  ");

        let input = egui::RawInput {
            screen_rect: Some(Rect::from_min_size(pos2(0.0, 0.0), self.size)),
            ..Default::default()
        };
        let [paper, ink] = self.theme.background_and_text();
        let em = (self.size.min_elem() / 36.0).max(12.0);
        let mut output = self.context.run_ui(input, |ui| {
            let painter = ui.painter();
            let text =
                painter.layout(line.clone(), FontId::monospace(em), ink, self.size.x - 2.0 * em);
            let place = Align2::LEFT_BOTTOM.anchor_size(pos2(em, self.size.y - em), text.size());
            painter.rect_filled(place.expand2(vec2(0.6, 0.35) * em), 0.4 * em, paper);
            painter.galley(place.min, text, ink);
        });
        Ok(EguiShapes::take(&self.context, &mut output))
    }
}

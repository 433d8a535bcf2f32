//! What is drawn on the board itself: the selection, ghosts, outlines, and what the pointer is over.

use egui::{Color32, Painter, Stroke, StrokeKind, Ui, vec2};

use super::hand::Gesture;
use super::{Tool, Workbench};
use crate::app::actions::Panel;
use crate::app::panels::{self, ACCENT, FORK_COLOURS, Specimen, WARNING};
use crate::app::worker::{CloseUp, Subject};
use crate::geometry::{Point, Rect};
use crate::render::Theme;

/// From this many points to a cell, the rule is worked out under the pointer.
const EXPLAINED_PITCH: f32 = 14.0;

fn outline(painter: &Painter, area: egui::Rect, colour: Color32) {
    // Never too small to see.
    let area = egui::Rect::from_center_size(area.center(), area.size().max(vec2(6.0, 6.0)));
    painter.rect_stroke(area.expand(4.0), 5.0, Stroke::new(1.5, colour), StrokeKind::Outside);
}

impl Workbench {
    pub(super) fn paint_marks(&self, ui: &Ui) {
        let Some(status) = self.status() else { return };
        let (eye, points) = (&self.eye, ui.ctx().pixels_per_point().recip());
        let accent =
            if self.theme == Theme::Light { Color32::from_rgb(0x0b, 0x8f, 0x7e) } else { ACCENT };
        let pointer = self.pointer(ui.ctx()).filter(|_| self.dialog.is_none());
        let cell = pointer.map(|pointer| eye.cell_at(pointer));
        for pane in (0..eye.panes).map(|number| eye.pane(number)) {
            let offset = vec2(pane.x as f32 * points, 0.0);
            let clip = egui::Rect::from_min_size(
                offset.to_pos2(),
                vec2(pane.width as f32, pane.height as f32) * points,
            );
            let painter = &ui.painter().with_clip_rect(clip);
            let area_of = |cells| eye.area_of(cells).translate(offset);
            if pane.x > 0 {
                painter.vline(offset.x + 1.0, clip.y_range(), Stroke::new(2.0, panels::QUIET));
            }
            if let Some(mut selection) = self.selection {
                if let Some(Gesture::Move { by, ghost, .. }) = &self.gesture {
                    selection = selection.moved(*by);
                    ghost.iter().for_each(|ghost| {
                        ghost.sketch.paint(painter, area_of(selection), accent.gamma_multiply(0.8))
                    });
                }
                painter.rect(
                    area_of(selection),
                    0.0,
                    accent.gamma_multiply(0.12),
                    Stroke::new(1.0, accent),
                    StrokeKind::Outside,
                );
            }
            if let (Some(ghost), Some(cell)) = (&self.held, cell) {
                let area = area_of(ghost.around(cell));
                painter.rect(
                    area,
                    0.0,
                    WARNING.gamma_multiply(0.08),
                    Stroke::new(1.0, WARNING.gamma_multiply(0.6)),
                    StrokeKind::Outside,
                );
                ghost.sketch.paint(painter, area, WARNING.gamma_multiply(0.85));
            } else if let Some(cell) = cell
                .filter(|_| !matches!(self.tool, Tool::Look | Tool::Select) && eye.pitch() >= 5.0)
            {
                painter.rect_stroke(
                    area_of(Rect::of_cell(cell)),
                    0.0,
                    Stroke::new(1.0, accent),
                    StrokeKind::Inside,
                );
            }
            if !self.shows_overlay {
                continue;
            }
            let burning =
                self.panels.specimen.as_ref().and_then(Specimen::fire).filter(|_| !self.is_playing);
            status
                .object
                .or(burning)
                .into_iter()
                .for_each(|cells| outline(painter, area_of(eye.nearest(cells)), accent));
            panels::annotate(painter, &self.staging, status, area_of);
            if let Some(fork) = &status.fork {
                let area = area_of(eye.nearest(Rect::of_cell(fork.cell)));
                painter.circle_stroke(
                    area.center(),
                    (0.8 * area.width()).max(6.0),
                    Stroke::new(1.0, FORK_COLOURS[1]),
                );
            }
        }

        let (Some(cell), Some((region, close_up))) = (cell, &status.close_up) else { return };
        if !region.contains(Rect::of_cell(cell).grown(1))
            || !self.shows_overlay
            || self.gesture.is_some()
            || self.held.is_some()
        {
            return;
        }
        match (close_up, &status.subject) {
            (CloseUp::Life(cells), &Subject::Life { rule, .. })
                if (self.preferences.explainer || self.panel == Some(Panel::Tour))
                    && self.tool == Tool::Look
                    && eye.pitch() >= EXPLAINED_PITCH
                    && eye.panes == 1 =>
            {
                panels::explain_rule(ui, rule, eye.area_of(Rect::of_cell(cell)), |by| {
                    cells.contains(cell + by)
                });
            }
            (CloseUp::Garden(cells), Subject::Garden(rules)) => {
                let Point { x, y } = cell - region.corner();
                panels::explain_animal(
                    ui,
                    rules,
                    eye.area_of(Rect::of_cell(cell)),
                    cells[(y * region.width + x) as usize],
                );
            }
            _ => {}
        }
    }
}

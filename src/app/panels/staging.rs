//! What the lab and the tour write on a board.

use egui::{Align2, Color32, FontId, Painter, Stroke, StrokeKind, vec2};

use super::widgets::{ACCENT, QUIET, WARNING};
use crate::app::opening::BoardAnnotations;
use crate::app::status::Status;
use crate::app::text::t;
use crate::geometry::Rect;

/// Whether the lamp is lit, once it can be read.
pub fn lamp(staging: &BoardAnnotations, status: &Status) -> Option<bool> {
    let ((_, warm_up), cells) = staging.lamp.zip(status.probed.as_ref())?;
    (status.generation.0 >= warm_up.into()).then(|| !cells.is_empty())
}

/// Writes a staged board's labels on it, and lights its lamp.
pub fn annotate(
    painter: &Painter,
    staging: &BoardAnnotations,
    status: &Status,
    area_of: impl Fn(Rect) -> egui::Rect,
) {
    if let Some((cells, _)) = staging.lamp {
        let (is_lit, area) = (lamp(staging, status) == Some(true), area_of(cells));
        let colour = if is_lit { WARNING } else { QUIET };
        painter.rect(
            area,
            6.0,
            colour.gamma_multiply(if is_lit { 0.4 } else { 0.06 }),
            Stroke::new(1.5, colour),
            StrokeKind::Outside,
        );
    }
    for &(name, cells) in &staging.labels {
        let galley = painter.layout_no_wrap(t!(name), FontId::proportional(12.0), ACCENT);
        let area = Align2::CENTER_BOTTOM
            .anchor_size(area_of(cells).center_top() - vec2(0.0, 5.0), galley.size());
        painter.rect_filled(area.expand2(vec2(5.0, 2.0)), 4.0, Color32::from_black_alpha(215));
        painter.galley(area.min, galley, ACCENT);
    }
}

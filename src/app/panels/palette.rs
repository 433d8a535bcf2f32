//! The states of a rule, with how many cells are in each. A click chooses the one to draw with.

use egui::{Align2, Color32, FontId, Sense, Stroke, StrokeKind, Ui, vec2};

use super::widgets::{ACCENT, QUIET, TEXT, count};
use crate::app::intent::Intent;
use crate::app::text::t;
use crate::rule::Appearance;

const ROW_HEIGHT: f32 = 20.0;
const SWATCH: f32 = 14.0;

/// Lists every state but the empty one. `counts` has a number for each, and `pen` is the chosen one.
pub fn palette(
    ui: &mut Ui,
    appearance: &Appearance,
    counts: &[u128],
    pen: u8,
    intents: &mut Vec<Intent>,
) {
    ui.spacing_mut().item_spacing.y = 0.0;
    for (state, &cells) in (0..=u8::MAX).zip(counts).skip(1) {
        let (row, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);
        if !ui.is_rect_visible(row) {
            continue;
        }
        let name = match appearance.names[usize::from(state)].as_str() {
            "" => t!("state-number", number = state),
            name => format!("{state} {name}"),
        };
        response.widget_info(|| {
            egui::WidgetInfo::selected(egui::Role::RadioButton, true, state == pen, &name)
        });
        let glow =
            if state == pen { 0.16 } else { 0.0 } + if response.hovered() { 0.08 } else { 0.0 };
        let painter = ui.painter();
        painter.rect_filled(row, 3.0, ACCENT.gamma_multiply(glow));
        let swatch =
            egui::Rect::from_center_size(row.left_center() + vec2(11.0, 0.0), vec2(SWATCH, SWATCH));
        paint_swatch(painter, swatch, appearance, state.into());
        let ink = if cells > 0 || state == pen { TEXT } else { QUIET };
        let figure = painter.text(
            row.right_center() - vec2(4.0, 0.0),
            Align2::RIGHT_CENTER,
            count(cells),
            FontId::monospace(12.0),
            ink,
        );
        let room = row.with_max_x(figure.left() - 6.0);
        painter.with_clip_rect(room).text(
            swatch.right_center() + vec2(7.0, 0.0),
            Align2::LEFT_CENTER,
            &name,
            FontId::proportional(12.5),
            ink,
        );
        intents.extend(response.on_hover_text(name).clicked().then_some(Intent::Pen(state)));
    }
}

/// Paints a state's icon or, if it has none, its colour.
fn paint_swatch(painter: &egui::Painter, area: egui::Rect, appearance: &Appearance, state: usize) {
    let (side, pixels) = match &appearance.icons {
        Some(icons) => (icons.side, &icons.pixels[state * icons.side.pow(2)..]),
        None => (1, &appearance.colours[state..]),
    };
    let (dots, mut mesh) = (side.min(SWATCH as usize), egui::Mesh::default());
    let (pitch, within) =
        (area.width() / dots as f32, |dot: usize| (2 * dot + 1) * side / (2 * dots));
    for (x, y) in (0..dots * dots).map(|at| (at % dots, at / dots)) {
        let [red, green, blue] = pixels[within(y) * side + within(x)];
        let dot = egui::Rect::from_min_size(
            area.min + vec2(x as f32, y as f32) * pitch,
            vec2(pitch, pitch),
        );
        mesh.add_colored_rect(dot, Color32::from_rgb(red, green, blue));
    }
    painter.add(mesh);
    painter.rect_stroke(
        area,
        0.0,
        Stroke::new(1.0, Color32::from_white_alpha(24)),
        StrokeKind::Outside,
    );
}

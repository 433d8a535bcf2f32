//! What is drawn on the board itself: the selection, held cells, outlines, and what the pointer is over.

use egui::{Color32, Painter, Stroke, StrokeKind, Ui, vec2};

use crate::app::actions::Panel;
use crate::app::footprint::cell_shape;
use crate::app::panels::{self, ACCENT, FORK_COLOURS, SpecimenPanel, WARNING};
use crate::app::status::{Details, GardenDetails, LifeDetails};
use crate::app::tool::Tool;
use crate::app::workbench::overlay::Overlay;
use crate::app::workbench::pointer::Gesture;
use crate::app::workbench::scene::Scene;
use crate::geometry::{Point, Rect};
use crate::render::Theme;
use crate::rule::{AnyRule, Configuration};

/// At this many points to a cell or more, the rule is explained for the cell under the pointer.
const EXPLAINED_PITCH: f32 = 14.0;

fn outline(painter: &Painter, area: egui::Rect, colour: Color32) {
    // The outline has a minimum size, so that it can always be seen.
    let area = egui::Rect::from_center_size(area.center(), area.size().max(vec2(6.0, 6.0)));
    painter.rect_stroke(area.expand(4.0), 5.0, Stroke::new(1.5, colour), StrokeKind::Outside);
}

pub fn paint(ui: &Ui, scene: &Scene, overlay: &Overlay) {
    let status = scene.status;
    let (viewport, points) = (scene.viewport, ui.ctx().pixels_per_point().recip());
    let accent =
        if scene.theme == Theme::Light { Color32::from_rgb(0x0b, 0x8f, 0x7e) } else { ACCENT };
    let pointer = scene.pointer.place(ui.ctx()).filter(|_| overlay.dialog.is_none());
    let cell = pointer.map(|pointer| viewport.cell_at(pointer));
    for pane in (0..viewport.panes).map(|number| viewport.pane(number)) {
        let offset = vec2(pane.x as f32 * points, 0.0);
        let clip = egui::Rect::from_min_size(
            offset.to_pos2(),
            vec2(pane.width as f32, pane.height as f32) * points,
        );
        let painter = &ui.painter().with_clip_rect(clip);
        let footprint_of = |cells| viewport.footprint_of(cells).moved(offset);
        let area_of = |cells| footprint_of(cells).bounds();
        if pane.x > 0 {
            painter.vline(offset.x + 1.0, clip.y_range(), Stroke::new(2.0, panels::QUIET));
        }
        if let Some(mut selection) = scene.pointer.selection {
            if let Some(Gesture::Move { by, held, .. }) = &scene.pointer.gesture {
                selection = selection.moved(*by);
                held.iter().for_each(|held| {
                    held.sketch.paint(painter, footprint_of(selection), accent.gamma_multiply(0.8))
                });
            }
            footprint_of(selection).paint(
                painter,
                accent.gamma_multiply(0.12),
                Stroke::new(1.0, accent),
            );
        }
        if let (Some(held), Some(cell)) = (&scene.pointer.held, cell) {
            let area = footprint_of(held.around(cell));
            area.paint(
                painter,
                WARNING.gamma_multiply(0.08),
                Stroke::new(1.0, WARNING.gamma_multiply(0.6)),
            );
            held.sketch.paint(painter, area, WARNING.gamma_multiply(0.85));
        } else if let Some(cell) = cell.filter(|_| {
            !matches!(scene.pointer.tool, Tool::Look | Tool::Select) && viewport.pitch() >= 5.0
        }) {
            let (centre, stroke) =
                (area_of(Rect::of_cell(cell)).center(), Stroke::new(1.0, accent));
            painter.add(cell_shape(
                viewport.lattice(),
                centre,
                viewport.pitch(),
                Color32::TRANSPARENT,
                stroke,
            ));
        }
        if overlay.is_hidden {
            continue;
        }
        let active = overlay
            .panels
            .specimen
            .as_ref()
            .and_then(SpecimenPanel::active_bounds)
            .filter(|_| !scene.playback.is_playing);
        status
            .object
            .or(active)
            .into_iter()
            .for_each(|cells| outline(painter, area_of(viewport.nearest(cells)), accent));
        panels::annotate(painter, &overlay.staging, status, area_of);
        if let Some(fork) = &status.fork {
            let area = area_of(viewport.nearest(Rect::of_cell(fork.cell)));
            painter.circle_stroke(
                area.center(),
                (0.8 * area.width()).max(6.0),
                Stroke::new(1.0, FORK_COLOURS[1]),
            );
        }
    }

    let (Some(cell), Some(region)) = (cell, status.close_up) else { return };
    if !region.contains(Rect::of_cell(cell).grown(1))
        || overlay.is_hidden
        || scene.pointer.gesture.is_some()
        || scene.pointer.held.is_some()
    {
        return;
    }
    match &status.details {
        Details::Life(LifeDetails { rule: AnyRule::TwoState(rule), cells, .. })
            if (scene.preferences.explainer || overlay.panel == Some(Panel::Tour))
                && scene.pointer.tool == Tool::Look
                && viewport.pitch() >= EXPLAINED_PITCH
                && viewport.panes == 1 =>
        {
            let (topology, parity) = (status.topology, status.generation.parity());
            let beyond_a_wall = topology.is_finite() && rule.is_background_alive(parity);
            let is_alive = |&by: &Point| {
                topology.wrap(cell + by).map_or(beyond_a_wall, |_| cells.state_at(cell + by) != 0)
            };
            // Beyond a twisted seam the rule sees the cells as they lie on the board.
            if let Some(to_board) = topology.to_board(cell) {
                let around = Configuration::FULL.cells().filter(is_alive).collect();
                let area = viewport.footprint_of(Rect::of_cell(cell));
                panels::explain_rule(
                    ui,
                    rule.on(topology).at(parity),
                    area,
                    (around, to_board.orientation),
                );
            }
        }
        Details::Garden(GardenDetails { rules, cells }) => {
            let Point { x, y } = cell - region.corner();
            panels::explain_animal(
                ui,
                rules,
                viewport.footprint_of(Rect::of_cell(cell)).bounds(),
                cells[(y * region.width + x) as usize],
            );
        }
        _ => {}
    }
}

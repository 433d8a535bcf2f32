//! The minimap and the scale bar.

use egui::{Align2, Context, Sense, Stroke, StrokeKind, vec2};

use crate::app::footprint::in_widths;
use crate::app::intent::Intent;
use crate::app::panels::{self, EDGE, QUIET, WARNING};
use crate::app::status::Details;
use crate::app::text::t;
use crate::app::workbench::display::BoardDisplay;
use crate::app::workbench::scene::Scene;
use crate::geometry::Rect;
use crate::render::Pixels;

/// The length of the minimap's longer side, in points.
const MINIMAP: f32 = 132.0;

/// Shows the scale bar, and over it the minimap unless all the board is in sight already. Returns the size of
/// the minimap, if one is wanted.
pub fn show(
    context: &Context,
    scene: &Scene,
    display: &mut BoardDisplay,
    room: egui::Rect,
    intents: &mut Vec<Intent>,
) -> Option<Pixels> {
    let seen = scene.viewport.cells_seen();
    let board = scene.viewport.topology.finite().map(|grid| grid.bounds());
    let pixels_per_point = context.pixels_per_point();
    let shape = board.map_or(vec2(4.0, 3.0), |board| {
        in_widths(scene.viewport.lattice(), vec2(board.width as f32, -board.height as f32)).abs()
    });
    let size =
        ((shape * MINIMAP / shape.max_elem()).max(vec2(12.0, 12.0)) * pixels_per_point).round();
    let has_room = room.width() > MINIMAP + EDGE && room.height() > MINIMAP + 5.0 * EDGE;
    let is_wanted = scene.preferences.minimap
        && has_room
        && board.map_or(scene.status.life().is_some(), |board| {
            seen.width < board.width || seen.height < board.height
        });
    let pixels = [size.x, size.y].map(f64::from);
    let camera = display.minimap_camera.filter(|camera| {
        is_wanted
            && (board.is_some()
                || !seen.contains(camera.cells_seen(pixels.map(|side| side * 0.99)).grown(-8)))
    });
    let area =
        egui::Area::new(egui::Id::unique("map")).fade_in(false).interactable(camera.is_some());
    area.anchor(Align2::LEFT_BOTTOM, vec2(EDGE, -EDGE)).show(context, |ui| {
        if let Some(camera) = camera {
            let (area, response) =
                ui.allocate_exact_size(size / pixels_per_point, Sense::CLICK | Sense::DRAG);
            response.widget_info(|| {
                egui::WidgetInfo::labeled(egui::Role::Image, true, t!("do-minimap"))
            });
            let corner = (area.min.to_vec2() * pixels_per_point).round();
            display.minimap_pixels =
                Some(Rect::new(corner.x as i64, corner.y as i64, size.x as i64, size.y as i64));
            ui.painter().rect_stroke(area, 0.0, Stroke::new(1.0, QUIET), StrokeKind::Outside);
            let seen = scene.viewport.topology.wrap_rect(seen, seen.centre());
            let seen = super::viewport::footprint_of(seen, camera, pixels, pixels_per_point)
                .moved(area.min.to_vec2());
            // On hexagons the picture is the upright rectangle within the slanted cells that it shows.
            let [top_left, _, bottom_right, _] = seen.corners();
            let frame = egui::Rect::from_two_pos(top_left, bottom_right);
            let frame = egui::Rect::from_center_size(
                area.clamp(frame.center()),
                frame.size().max(vec2(7.0, 7.0)),
            );
            ui.painter().rect_stroke(
                frame.intersect(area),
                0.0,
                Stroke::new(1.5, WARNING),
                StrokeKind::Inside,
            );
            if let Some(place) = response.interact_pointer_pos() {
                let pixel = (area.clamp(place) - area.min) * pixels_per_point;
                intents.push(Intent::LookAt(
                    camera.cell_at([pixel.x, pixel.y].map(f64::from), pixels),
                ));
            }
        }
        if room.width() > MINIMAP + EDGE {
            // A weave's cells are tiles, each some pixels of its picture wide.
            let side = if let Details::Weave(weave) = &scene.status.details {
                weave.tiles.side()
            } else {
                1
            };
            panels::scale_bar(ui, scene.viewport.pitch() * side as f32);
        }
    });
    is_wanted.then_some(pixels)
}

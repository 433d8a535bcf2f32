//! Which panels are shown, and where.

use std::time::Instant;

use egui::{Align2, Context, Sense, Stroke, StrokeKind, vec2};

use super::{Workbench, eye, file_name};
use crate::app::actions::{Action, Panel};
use crate::app::command::{BoardKind, Command};
use crate::app::panels::{self, EDGE, QUIET, Sheet, WARNING, card};
use crate::app::text::t;
use crate::app::worker::{Status, Subject};
use crate::geometry::Rect;
use crate::render::Pixels;

/// The minimap's longer side, in points.
const MINIMAP: f32 = 132.0;

impl Workbench {
    /// Returns the size of the minimap, if one is wanted.
    pub(super) fn lay_out(
        &mut self,
        context: &Context,
        commands: &mut Vec<Command>,
    ) -> Option<Pixels> {
        self.stage.minimap_pixels = None;
        self.show_notice(context);
        if let Some(dialog) = &mut self.dialog
            && !dialog.show(context, commands)
        {
            self.dialog = None;
        }
        let status = self.status().cloned().filter(|_| self.shows_overlay)?;
        // In a narrow window there is no room beside the figures.
        let is_roomy = context.content_rect().width() >= 1000.0;
        let bottom = card(context, "transport", Align2::CENTER_BOTTOM, |ui| {
            if !is_roomy {
                panels::toolbar(ui, self.kind, self.tool, commands);
            }
            panels::transport(ui, &status, self.is_playing, self.speed, commands);
        });
        if is_roomy {
            card(context, "tools", Align2::CENTER_TOP, |ui| {
                panels::toolbar(ui, self.kind, self.tool, commands)
            });
        }
        // A column stops short of the transport if it is over it, and the left one of the scale bar.
        let floor = |width: f32, gap: f32| {
            if bottom.left() > width + 30.0 + EDGE {
                bottom.bottom() - gap
            } else {
                bottom.top() - 8.0
            }
        };
        let left = self.show_left(context, &status, floor(panels::CARD_WIDTH, 40.0), commands);
        self.show_right(context, &status, floor(panels::SHEET_WIDTH, 0.0), commands);
        let room = egui::Rect::from_min_max(
            left.left_bottom(),
            egui::pos2(bottom.left(), bottom.bottom()),
        );
        self.show_map(context, room, commands)
    }

    fn is_on(&mut self, action: Action) -> bool {
        match action {
            Action::Toggle(switch) => *self.switch(switch),
            Action::Follow => self.eye.follows,
            _ => false,
        }
    }

    fn can(&self, action: Action, status: &Status) -> bool {
        match action {
            _ if action.is_only_for_life() && self.kind != BoardKind::Life => false,
            Action::Undo => status.standing.can_undo,
            Action::Redo => status.standing.can_redo,
            Action::Cut | Action::Copy | Action::Delete | Action::Fill => self.selection.is_some(),
            Action::Rotate | Action::FlipAcross | Action::FlipDown => {
                self.selection.is_some() || self.held.is_some()
            }
            _ => true,
        }
    }

    /// It shows even when the overlay is hidden.
    fn show_notice(&mut self, context: &Context) {
        self.notice.take_if(|(_, until)| until.is_some_and(|until| Instant::now() >= until));
        if let Some((_, Some(until))) = self.notice {
            context.request_repaint_after(until.saturating_duration_since(Instant::now()));
        }
        let passing = self.stage.capture.notice().or(self.busy.clone());
        let is_error = passing.is_none() && matches!(self.notice, Some((_, None)));
        if let Some(text) = passing.or(self.notice.as_ref().map(|(text, _)| text.clone()))
            && !panels::notice(context, &text, is_error)
        {
            self.notice = None;
        }
    }

    /// The figures, and under them whatever else is known of the board. Returns where they are.
    fn show_left(
        &mut self,
        context: &Context,
        status: &Status,
        floor: f32,
        commands: &mut Vec<Command>,
    ) -> egui::Rect {
        let states: Vec<_> =
            panels::switches().map(|action| (action, self.is_on(action))).collect();
        let has_company = self.panels.specimen.is_some() || status.fork.is_some();
        let plot = self.preferences.plot && floor >= if has_company { 660.0 } else { 420.0 };
        let figures = panels::Figures {
            title: &file_name(&status.title),
            adapter: &self.stage.adapter,
            status,
            is_playing: self.is_playing,
            plot,
        };
        panels::column(context, "figures", Align2::LEFT_TOP, |ui| {
            panels::frame().show(ui, |ui| {
                panels::menus(ui, &states, |action| self.can(action, status), commands);
                figures.show(ui);
            });
            let sheet = |title, close| Sheet { title, close, width: panels::CARD_WIDTH, floor };
            if let Some(fork) = &status.fork {
                sheet(t!("tool-fork"), Command::EndFork).show(ui, commands, |ui, commands| {
                    panels::fork(ui, fork, status.generation, self.side_by_side, commands)
                });
            }
            if let Some(specimen) = &self.panels.specimen {
                sheet(specimen.title(), Command::ForgetObject).show(
                    ui,
                    commands,
                    |ui, commands| specimen.show(ui, status, self.eye.follows, commands),
                );
            }
        })
    }

    fn show_right(
        &mut self,
        context: &Context,
        status: &Status,
        floor: f32,
        commands: &mut Vec<Command>,
    ) {
        let Some(panel) = self.panel else { return };
        let title =
            Action::Show(panel).binding().map(|binding| binding.label()).unwrap_or_default();
        let sheet = Sheet {
            title,
            close: Command::Do(Action::Show(panel)),
            width: panels::SHEET_WIDTH,
            floor,
        };
        let (shown, caught, staging) = (&mut self.panels, &self.preferences.caught, &self.staging);
        panels::column(context, "column", Align2::RIGHT_TOP, |ui| {
            sheet.show(ui, commands, |ui, commands| match panel {
                Panel::Library => shown.library.show(ui, self.kind, commands),
                Panel::Census => shown.census.show(ui, self.kind, commands),
                Panel::Collection => shown.collection.show(ui, caught, commands),
                Panel::Garden => shown.garden.show(ui, status, commands),
                Panel::Engines => shown.engines.show(ui, status, commands),
                Panel::Weave => shown.weave.show(ui, status, commands),
                Panel::Lab => shown.lab.show(ui, status, staging, commands),
                Panel::Tour => shown.show_tour(ui, status, staging, caught, commands),
                Panel::Keys => panels::keys(ui),
            });
        });
    }

    /// The scale bar, and over it the minimap unless all the board is in sight already.
    fn show_map(
        &mut self,
        context: &Context,
        room: egui::Rect,
        commands: &mut Vec<Command>,
    ) -> Option<Pixels> {
        let seen = self.eye.cells_seen();
        let board = self.eye.topology.torus().map(|torus| torus.bounds());
        let pixels_per_point = context.pixels_per_point();
        let shape =
            board.map_or(vec2(4.0, 3.0), |board| vec2(board.width as f32, board.height as f32));
        let size =
            ((shape * MINIMAP / shape.max_elem()).max(vec2(12.0, 12.0)) * pixels_per_point).round();
        let has_room = room.width() > MINIMAP + EDGE && room.height() > MINIMAP + 5.0 * EDGE;
        let is_wanted = self.preferences.minimap
            && has_room
            && board.map_or(self.kind == BoardKind::Life, |board| {
                seen.width < board.width || seen.height < board.height
            });
        let pixels = [size.x, size.y].map(f64::from);
        let camera = self.stage.minimap_camera.filter(|camera| {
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
                self.stage.minimap_pixels =
                    Some(Rect::new(corner.x as i64, corner.y as i64, size.x as i64, size.y as i64));
                ui.painter().rect_stroke(area, 0.0, Stroke::new(1.0, QUIET), StrokeKind::Outside);
                let middle = seen.centre();
                let seen = seen.moved(
                    self.eye.topology.torus().map_or(middle, |torus| torus.wrap(middle)) - middle,
                );
                let frame = eye::area_of(seen, camera, pixels, pixels_per_point)
                    .translate(area.min.to_vec2());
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
                    commands.push(Command::LookAt(
                        camera.cell_at([pixel.x, pixel.y].map(f64::from), pixels),
                    ));
                }
            }
            if room.width() > MINIMAP + EDGE {
                // A weave's cells are tiles, each some pixels of its picture wide.
                let side = match self.status().map(|status| &status.subject) {
                    Some(Subject::Weave { tiles, .. }) => tiles.side(),
                    _ => 1,
                };
                panels::scale_bar(ui, self.eye.pitch() * side as f32);
            }
        });
        is_wanted.then_some(pixels)
    }
}

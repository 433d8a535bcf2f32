//! The pointer on the board: panning, zooming, and what each tool does.
//!
//! It goes by events and not by where the pointer is in each frame, so that a stroke is whole
//! however slow the frames are.

use std::sync::Arc;

use egui::{Context, CursorIcon, Event, MouseWheelUnit, PointerButton, Pos2};

use super::Workbench;
use crate::app::command::{BoardKind, Command};
use crate::app::sketch::Ghost;
use crate::app::text::t;
use crate::app::worker::CloseUp;
use crate::garden::{Kind, Stage, Thing};
use crate::geometry::{Orientation, Point, Rect};
use crate::pattern::Cells;
use crate::simulation::Edit;

/// Scrolling this many points doubles the zoom.
const POINTS_PER_DOUBLING: f64 = 120.0;
/// A press that moves less than this is a click, which may miss a cell by as much.
const CLICK_SLOP: f32 = 5.0;
/// Further out, a flick of the pointer would draw millions of cells.
const FINEST_STROKE: f32 = 1.0 / 64.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    /// Drag to pan, and click to name.
    Look,
    Draw,
    Erase,
    Select,
    Fork,
    Place(Thing),
    Pin,
}

impl Tool {
    /// In the order of their keys, with the names of their messages.
    pub fn all_for(kind: BoardKind) -> &'static [(Self, &'static str)] {
        match kind {
            BoardKind::Life => &[
                (Self::Look, "tool-look"),
                (Self::Draw, "tool-draw"),
                (Self::Erase, "tool-erase"),
                (Self::Select, "tool-select"),
                (Self::Fork, "tool-fork"),
            ],
            BoardKind::Weave => &[(Self::Pin, "tool-pin"), (Self::Look, "tool-pan")],
            BoardKind::Garden => &[
                (Self::Place(Thing::Ground(Stage::Grass)), "tool-grass"),
                (Self::Place(Thing::Animal(Kind::Bee)), "tool-bee"),
                (Self::Place(Thing::Animal(Kind::Rabbit)), "tool-rabbit"),
                (Self::Place(Thing::Animal(Kind::Fox)), "tool-fox"),
                (Self::Place(Thing::Ground(Stage::Rock)), "tool-rock"),
                (Self::Place(Thing::Ground(Stage::Bare)), "tool-erase"),
                (Self::Look, "tool-pan"),
            ],
        }
    }
}

/// What a button that is down is doing.
pub enum Gesture {
    Pan { pressed_at: Pos2, last: Pos2, is_click: bool },
    Stroke { tool: Tool, last: Point, unsent: Vec<Point>, continues: bool },
    Select { from: Point, pressed_at: Pos2 },
    Move { from: Point, by: Point, ghost: Option<Ghost> },
}

/// The cells after `from`, up to `to`, each touching the last.
fn line(from: Point, to: Point) -> impl Iterator<Item = Point> {
    let way = to - from;
    let steps = way.x.abs().max(way.y.abs());
    let along = move |cells: i64, step: i64| (2 * cells * step + steps).div_euclid(2 * steps);
    (1..=steps).map(move |step| from + Point::new(along(way.x, step), along(way.y, step)))
}

fn is_on_the_board(context: &Context, place: Pos2) -> bool {
    context.layer_id_at(place).is_none_or(|layer| layer.order == egui::Order::Background)
}

impl Workbench {
    /// The pointer, if it is over the board.
    pub(super) fn pointer(&self, context: &Context) -> Option<Pos2> {
        context
            .pointer_hover_pos()
            .filter(|&place| self.gesture.is_some() || is_on_the_board(context, place))
    }

    pub(super) fn follow_pointer(&mut self, context: &Context, commands: &mut Vec<Command>) {
        for event in context.input(|input| input.events.clone()) {
            match event {
                Event::PointerButton { pos, button, pressed: true, .. }
                    if is_on_the_board(context, pos) && !egui::Popup::is_any_open(context) =>
                {
                    self.release(pos, commands);
                    self.press(pos, button, commands);
                }
                Event::PointerButton { pos, pressed: false, .. } => self.release(pos, commands),
                Event::PointerMoved(place) => self.drag(place),
                Event::MouseWheel { unit, .. } => self.has_touchpad = unit == MouseWheelUnit::Point,
                _ => {}
            }
        }
        self.send_stroke(commands);

        let Some(pointer) = self.pointer(context) else { return };
        let (scroll, pinch, fingers) = context
            .input(|input| (input.smooth_scroll_delta, input.zoom_delta(), input.multi_touch()));
        // Two fingers pan and pinch. A wheel has only one way to turn, and zooms.
        let (pan, wheel) =
            if self.has_touchpad { (scroll, 0.0) } else { (egui::Vec2::ZERO, scroll.y) };
        if let Some(fingers) = fingers {
            self.gesture = None;
            self.eye.pan(fingers.translation_delta);
        }
        self.eye.pan(pan);
        if wheel != 0.0 || pinch != 1.0 {
            self.eye.zoom(
                (f64::from(wheel) / POINTS_PER_DOUBLING).exp2() * f64::from(pinch),
                Some(pointer),
            );
        }
        context.set_cursor_icon(match (&self.gesture, self.tool) {
            (Some(Gesture::Pan { is_click: false, .. } | Gesture::Move { .. }), _) => {
                CursorIcon::Grabbing
            }
            (None, Tool::Select) if self.is_selected(self.eye.cell_at(pointer)) => CursorIcon::Move,
            (_, Tool::Look) => CursorIcon::Default,
            _ => CursorIcon::Crosshair,
        });
    }

    fn is_selected(&self, cell: Point) -> bool {
        self.selection.is_some_and(|selection| selection.contains(Rect::of_cell(cell)))
    }

    fn press(&mut self, place: Pos2, button: PointerButton, commands: &mut Vec<Command>) {
        let (cell, is_primary) = (self.eye.cell_at(place), button == PointerButton::Primary);
        if let Some(ghost) = self.held.take_if(|_| is_primary) {
            let region = ghost.around(cell);
            self.selection = Some(region).filter(|_| self.tool == Tool::Select);
            return commands.push(Command::Edit(
                Edit::Paint(ghost.cells.moved(region.corner()).into(), true),
                false,
            ));
        }
        self.gesture = match self.tool {
            tool if tool == Tool::Look || !is_primary => {
                Some(Gesture::Pan { pressed_at: place, last: place, is_click: is_primary })
            }
            Tool::Select => match self.selection.filter(|_| self.is_selected(cell)) {
                Some(region) => {
                    self.link.ask(move |session| {
                        let cells = session.selected_cells(region).ok();
                        Ok(cells.map(|cells| Command::Lifted(Ghost::within(&cells, region))))
                    });
                    Some(Gesture::Move { from: cell, by: Point::default(), ghost: None })
                }
                None => {
                    self.selection = None;
                    self.link.set(|session| session.carried = None);
                    Some(Gesture::Select { from: cell, pressed_at: place })
                }
            },
            Tool::Pin => {
                commands.push(Command::Edit(Edit::Pin(cell, self.panels.weave.brush), false));
                None
            }
            Tool::Fork => {
                self.link.tell(move |session| session.fork(Some(cell)));
                self.tool = Tool::Look;
                None
            }
            _ if self.eye.pitch() < FINEST_STROKE => {
                self.say(t!("zoom-in-to-draw"));
                None
            }
            // As in Golly, a stroke that starts on a live cell rubs out.
            tool => {
                let close_up =
                    self.stage.status.as_ref().and_then(|status| status.close_up.as_ref());
                let is_alive =
                    matches!(close_up, Some((_, CloseUp::Life(cells))) if cells.contains(cell));
                let tool = if is_alive && !self.is_playing { Tool::Erase } else { tool };
                Some(Gesture::Stroke { tool, last: cell, unsent: vec![cell], continues: false })
            }
        };
    }

    fn drag(&mut self, place: Pos2) {
        let cell = self.eye.cell_at(place);
        match &mut self.gesture {
            Some(Gesture::Pan { pressed_at, last, is_click }) => {
                *is_click &= place.distance(*pressed_at) < CLICK_SLOP;
                if !*is_click {
                    self.eye.pan(place - std::mem::replace(last, place));
                }
            }
            Some(Gesture::Stroke { last, unsent, .. }) if self.eye.pitch() >= FINEST_STROKE => {
                // The camera may have jumped, and what lies between was never drawn over.
                let is_in_sight =
                    self.eye.cells_seen().grown(1 << 17).contains(Rect::of_cell(*last));
                let from = std::mem::replace(last, cell);
                unsent.extend(line(if is_in_sight { from } else { cell }, cell));
            }
            Some(Gesture::Select { from, pressed_at })
                if self.selection.is_some() || place.distance(*pressed_at) >= CLICK_SLOP =>
            {
                // It may cross a seam, but not overlap itself.
                let (board, way) = (self.eye.topology.bounds(), cell - *from);
                let way = Point::new(
                    way.x.clamp(1 - board.width, board.width - 1),
                    way.y.clamp(1 - board.height, board.height - 1),
                );
                self.selection = Rect::of_cell(*from)
                    .union(Rect::of_cell(*from + way))
                    .intersection(Rect::EVERYWHERE);
            }
            Some(Gesture::Move { from, by, .. }) => *by = cell - *from,
            _ => {}
        }
    }

    fn release(&mut self, place: Pos2, commands: &mut Vec<Command>) {
        self.drag(place);
        self.send_stroke(commands);
        match (self.gesture.take(), self.selection) {
            (Some(Gesture::Pan { is_click: true, .. }), _) if self.kind == BoardKind::Life => {
                let slack = ((CLICK_SLOP / self.eye.pitch()) as i64).clamp(2, 200);
                commands.push(Command::Inspect(self.eye.cell_at(place), slack));
            }
            (Some(Gesture::Move { by, .. }), Some(region)) if by != Point::default() => {
                self.selection = Some(region.moved(by));
                commands.push(Command::Carry(region, Orientation::AS_IT_IS, region.corner() + by));
            }
            _ => {}
        }
    }

    fn send_stroke(&mut self, commands: &mut Vec<Command>) {
        let Some(Gesture::Stroke { tool, unsent, continues, .. }) = &mut self.gesture else {
            return;
        };
        if !unsent.is_empty() {
            let cells: Arc<Cells> = Arc::new(unsent.drain(..).collect());
            let edit = if let Tool::Place(thing) = *tool {
                Edit::Place(cells, thing)
            } else {
                Edit::Paint(cells, *tool == Tool::Draw)
            };
            commands.push(Command::Edit(edit, std::mem::replace(continues, true)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_has_no_gaps_and_ends_where_it_should() {
        for to in Rect::new(-9, -9, 19, 19).points().filter(|&to| to != Point::default()) {
            let cells: Vec<_> =
                [Point::default()].into_iter().chain(line(Point::default(), to)).collect();
            assert_eq!(cells.last(), Some(&to));
            assert!(
                cells.windows(2).map(|pair| pair[1] - pair[0]).all(|step| step
                    .x
                    .abs()
                    .max(step.y.abs())
                    == 1)
            );
        }
    }
}

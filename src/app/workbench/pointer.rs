//! The pointer on the board: panning, zooming, and what each tool does.
//!
//! This code follows the pointer's events, not its position in each frame, so that a stroke has no gaps
//! however slow the frames are.

use std::sync::Arc;

use egui::{Context, CursorIcon, Event, MouseWheelUnit, PointerButton, Pos2};

use crate::app::intent::Intent;
use crate::app::protocol::SelectionMove;
use crate::app::sketch::HeldCells;
use crate::app::status::Status;
use crate::app::text::t;
use crate::app::tool::Tool;
use crate::app::workbench::notices::Notices;
use crate::app::workbench::viewport::Viewport;
use crate::geometry::{Orientation, Point, Rect};
use crate::pattern::{Cells, States};
use crate::rule::AnyRule;
use crate::simulation::{Edit, WorldKind};

/// Scrolling this many points doubles the zoom.
const POINTS_PER_DOUBLING: f64 = 120.0;
/// A press that moves fewer points than this is a click. A click may miss an object by as much.
const CLICK_SLOP: f32 = 5.0;
/// The fewest points to a cell at which drawing is allowed. Further out, a flick of the pointer would draw
/// millions of cells.
const FINEST_STROKE: f32 = 1.0 / 64.0;

/// The pointer's tool, and what it has selected or holds.
pub struct Pointer {
    pub tool: Tool,
    /// The state that is drawn, if the rule has it.
    pub pen: u8,
    pub gesture: Option<Gesture>,
    pub selection: Option<Rect>,
    /// The cells that the next click lays down.
    pub held: Option<HeldCells>,
    has_touchpad: bool,
}

/// What the pointer acts on, in one frame.
pub struct PointerContext<'a> {
    pub viewport: &'a mut Viewport,
    pub notices: &'a mut Notices,
    pub intents: &'a mut Vec<Intent>,
    pub status: Option<&'a Status>,
    pub kind: WorldKind,
    pub is_playing: bool,
    /// The index of the weave's chosen brush.
    pub brush: usize,
}

/// What the pointer is doing while a button is down.
pub enum Gesture {
    Pan { pressed_at: Pos2, last: Pos2, is_click: bool },
    Stroke { tool: Tool, last: Point, unsent: Vec<Point>, continues: bool },
    Select { from: Point, pressed_at: Pos2 },
    Move { from: Point, by: Point, held: Option<HeldCells> },
}

/// Returns the line of cells after `from`, up to and including `to`. Each touches the one before.
fn line(from: Point, to: Point) -> impl Iterator<Item = Point> {
    let way = to - from;
    let steps = way.x.abs().max(way.y.abs());
    let along = move |cells: i64, step: i64| (2 * cells * step + steps).div_euclid(2 * steps);
    (1..=steps).map(move |step| from + Point::new(along(way.x, step), along(way.y, step)))
}

fn is_on_the_board(context: &Context, place: Pos2) -> bool {
    context.layer_id_at(place).is_none_or(|layer| layer.order == egui::Order::Background)
}

impl Pointer {
    pub fn new(kind: WorldKind) -> Self {
        let (tool, _) = Tool::all_for(kind)[0];
        Self { tool, pen: 1, gesture: None, selection: None, held: None, has_touchpad: false }
    }

    pub fn pen_for(&self, rule: &AnyRule) -> u8 {
        if usize::from(self.pen) < rule.states() { self.pen } else { 1 }
    }

    /// Drops the held cells or, if there are none, ends the gesture. Returns whether there was either.
    pub fn drop_held(&mut self) -> bool {
        self.held.take().is_some() || self.gesture.take().is_some()
    }

    /// Returns the pointer's position, if it is over the board or in the middle of a gesture.
    pub fn place(&self, context: &Context) -> Option<Pos2> {
        context
            .pointer_hover_pos()
            .filter(|&place| self.gesture.is_some() || is_on_the_board(context, place))
    }

    pub fn follow(&mut self, context: &Context, around: &mut PointerContext) {
        for event in context.input(|input| input.events.clone()) {
            match event {
                Event::PointerButton { pos, button, pressed: true, .. }
                    if is_on_the_board(context, pos) && !egui::Popup::is_any_open(context) =>
                {
                    self.release(pos, around);
                    self.press(pos, button, around);
                }
                Event::PointerButton { pos, pressed: false, .. } => self.release(pos, around),
                Event::PointerMoved(place) => self.drag(place, around),
                Event::MouseWheel { unit, .. } => self.has_touchpad = unit == MouseWheelUnit::Point,
                _ => {}
            }
        }
        self.send_stroke(around);

        let Some(pointer) = self.place(context) else { return };
        let (scroll, pinch, fingers) = context
            .input(|input| (input.smooth_scroll_delta, input.zoom_delta(), input.multi_touch()));
        // A touchpad pans and pinches with two fingers. A mouse wheel has only one axis, so it zooms.
        let (pan, wheel) =
            if self.has_touchpad { (scroll, 0.0) } else { (egui::Vec2::ZERO, scroll.y) };
        if let Some(fingers) = fingers {
            self.gesture = None;
            around.viewport.pan(fingers.translation_delta);
        }
        around.viewport.pan(pan);
        if wheel != 0.0 || pinch != 1.0 {
            around.viewport.zoom(
                (f64::from(wheel) / POINTS_PER_DOUBLING).exp2() * f64::from(pinch),
                Some(pointer),
            );
        }
        context.set_cursor_icon(match (&self.gesture, self.tool) {
            (Some(Gesture::Pan { is_click: false, .. } | Gesture::Move { .. }), _) => {
                CursorIcon::Grabbing
            }
            (None, Tool::Select) if self.is_selected(around.viewport.cell_at(pointer)) => {
                CursorIcon::Move
            }
            (_, Tool::Look) => CursorIcon::Default,
            _ => CursorIcon::Crosshair,
        });
    }

    fn is_selected(&self, cell: Point) -> bool {
        self.selection.is_some_and(|selection| selection.contains(Rect::of_cell(cell)))
    }

    fn press(&mut self, place: Pos2, button: PointerButton, around: &mut PointerContext) {
        let (cell, is_primary) = (around.viewport.cell_at(place), button == PointerButton::Primary);
        if let Some(held) = self.held.take_if(|_| is_primary) {
            let region = held.around(cell);
            self.selection = (self.tool == Tool::Select).then_some(region);
            let cells = held.cells.moved(region.corner());
            return around.intents.push(Intent::edit(Edit::Lay(cells.into())));
        }
        self.gesture = match self.tool {
            tool if tool == Tool::Look || !is_primary => {
                Some(Gesture::Pan { pressed_at: place, last: place, is_click: is_primary })
            }
            Tool::Select => match self.selection.filter(|_| self.is_selected(cell)) {
                Some(region) => {
                    around.intents.push(Intent::LiftSelection(region));
                    Some(Gesture::Move { from: cell, by: Point::default(), held: None })
                }
                None => {
                    self.selection = None;
                    around.intents.push(Intent::DropSelection);
                    Some(Gesture::Select { from: cell, pressed_at: place })
                }
            },
            Tool::Pin => {
                around.intents.push(Intent::edit(Edit::Pin(cell, around.brush)));
                None
            }
            Tool::Fork => {
                around.intents.push(Intent::Fork(Some(cell)));
                self.tool = Tool::Look;
                None
            }
            _ if around.viewport.pitch() < FINEST_STROKE => {
                around.notices.say(t!("zoom-in-to-draw"));
                None
            }
            // As in Golly, a stroke that starts on a cell of the pen's state rubs out.
            tool => {
                let life = around.status.and_then(Status::life);
                let is_drawn =
                    life.is_some_and(|life| life.cells.state_at(cell) == self.pen_for(&life.rule));
                let tool = if is_drawn && !around.is_playing { Tool::Erase } else { tool };
                Some(Gesture::Stroke { tool, last: cell, unsent: vec![cell], continues: false })
            }
        };
    }

    fn drag(&mut self, place: Pos2, around: &mut PointerContext) {
        let cell = around.viewport.cell_at(place);
        match &mut self.gesture {
            Some(Gesture::Pan { pressed_at, last, is_click }) => {
                *is_click &= place.distance(*pressed_at) < CLICK_SLOP;
                if !*is_click {
                    around.viewport.pan(place - std::mem::replace(last, place));
                }
            }
            Some(Gesture::Stroke { last, unsent, .. })
                if around.viewport.pitch() >= FINEST_STROKE =>
            {
                // The camera may have jumped, and what lies between was never drawn over.
                let is_in_sight =
                    around.viewport.cells_seen().grown(1 << 17).contains(Rect::of_cell(*last));
                let from = std::mem::replace(last, cell);
                unsent.extend(line(if is_in_sight { from } else { cell }, cell));
            }
            Some(Gesture::Select { from, pressed_at })
                if self.selection.is_some() || place.distance(*pressed_at) >= CLICK_SLOP =>
            {
                // A selection may cross a seam, but must not overlap itself.
                let (board, way) = (around.viewport.topology.bounds(), cell - *from);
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

    fn release(&mut self, place: Pos2, around: &mut PointerContext) {
        self.drag(place, around);
        self.send_stroke(around);
        match (self.gesture.take(), self.selection) {
            (Some(Gesture::Pan { is_click: true, .. }), _) if around.kind == WorldKind::LIFE => {
                let slack = ((CLICK_SLOP / around.viewport.pitch()) as i64).clamp(2, 200);
                around
                    .intents
                    .push(Intent::Inspect { cell: around.viewport.cell_at(place), slack });
            }
            (Some(Gesture::Move { by, .. }), Some(region)) if by != Point::default() => {
                self.selection = Some(region.moved(by));
                let (orientation, corner) = (Orientation::IDENTITY, region.corner() + by);
                around.intents.push(Intent::MoveSelection(SelectionMove {
                    region,
                    orientation,
                    corner,
                }));
            }
            _ => {}
        }
    }

    fn send_stroke(&mut self, around: &mut PointerContext) {
        let Some(Gesture::Stroke { tool, unsent, continues, .. }) = &mut self.gesture else {
            return;
        };
        if !unsent.is_empty() {
            let cells: Arc<Cells> = Arc::new(unsent.drain(..).collect());
            let edit = match *tool {
                Tool::Place(thing) => Edit::Place(cells, thing),
                Tool::Draw if self.pen > 1 => Edit::Lay(States::of(&cells, self.pen).into()),
                tool => Edit::Paint(cells, tool == Tool::Draw),
            };
            around
                .intents
                .push(Intent::Edit { edit, continues: std::mem::replace(continues, true) });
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

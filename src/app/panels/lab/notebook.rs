//! A square for each way that two gliders can meet, which shows what they leave once it is tried.

use std::collections::HashMap;

use egui::{Color32, Sense, Stroke, StrokeKind, Ui, vec2};

use crate::app::intent::Intent;
use crate::app::lab_job::LabJob;
use crate::app::opening::{BoardAnnotations, Opening};
use crate::app::pace::Speed;
use crate::app::panels::census::Sketches;
use crate::app::panels::widgets::{self, ACCENT, QUIET, TEXT, WARNING};
use crate::app::text::t;
use crate::formats;
use crate::geometry::Rect;
use crate::lab::{Collision, Geometry, Meeting};
use crate::rule::Rule;

/// The state of the lab's collisions page.
#[derive(Default)]
pub struct Notebook {
    geometry: Geometry,
    tried: HashMap<Meeting, Collision>,
    chosen: Option<Meeting>,
    sketches: Sketches,
}

fn collide(meetings: Vec<Meeting>) -> Intent {
    Intent::Lab(LabJob::Collide(meetings))
}

fn opening(meeting: Meeting) -> Opening {
    Opening {
        speed: Some(Speed::at_least(30)),
        staging: BoardAnnotations::of(Rect::new(-24, -24, 50, 50)),
        ..Opening::of_cells(t!("chapter-collide"), meeting.cells())
    }
}

fn outcome(collision: &Collision) -> String {
    match collision.generations {
        None => t!("collide-miss"),
        Some(generations) if collision.objects.is_empty() => {
            t!("collide-nothing", generations = generations)
        }
        Some(generations) => {
            t!("collide-leaves", generations = generations, objects = collision.outcome())
        }
    }
}

impl Notebook {
    pub fn set_up(&self) -> Intent {
        let meeting = self.chosen.unwrap_or(Meeting { geometry: self.geometry, lane: 0, phase: 0 });
        Intent::open(Opening { speed: None, ..opening(meeting) })
    }

    pub fn note(&mut self, collisions: Vec<Collision>) {
        self.tried.extend(collisions.into_iter().map(|collision| (collision.meeting, collision)));
    }

    pub fn show(&mut self, ui: &mut Ui, intents: &mut Vec<Intent>) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.selectable_value(
                &mut self.geometry,
                Geometry::RightAngle,
                t!("collide-right-angle"),
            );
            ui.selectable_value(&mut self.geometry, Geometry::HeadOn, t!("collide-head-on"));
            if ui.button(t!("collide-try-all")).clicked() {
                intents.push(collide(Meeting::all(self.geometry).collect()));
            }
        });
        widgets::fine_print(ui, t!("collide-axes"));
        let lanes = self.geometry.lanes();
        let meetings = Vec::from_iter(Meeting::all(self.geometry));
        let pitch = (ui.available_width() / lanes as f32).floor();
        let size = vec2(lanes as f32, Meeting::PHASES as f32) * pitch;
        let (grid, _) = ui.allocate_exact_size(size, Sense::hover());
        for &meeting in &meetings {
            let corner = grid.min + vec2(meeting.lane as f32, meeting.phase as f32) * pitch;
            let area = egui::Rect::from_min_size(corner, vec2(pitch, pitch)).shrink(1.0);
            if self.square(ui, area, meeting) {
                self.chosen = Some(meeting);
                intents.extend([Intent::open(opening(meeting)), collide(vec![meeting])]);
            }
        }
        let tried = meetings.iter().filter(|meeting| self.tried.contains_key(meeting)).count();
        widgets::fine_print(ui, t!("collide-tried", tried = tried, all = meetings.len()));
        if let Some(collision) = self.chosen.and_then(|meeting| self.tried.get(&meeting)) {
            ui.label(outcome(collision));
            if ui.button(t!("collide-copy")).clicked() {
                intents
                    .push(Intent::CopyText(formats::rle_of(collision.meeting.cells(), Rule::LIFE)));
            }
        }
    }

    /// Shows the square for one meeting, and returns whether it was clicked.
    fn square(&mut self, ui: &Ui, area: egui::Rect, meeting: Meeting) -> bool {
        let response = ui.interact(area, ui.scope_id().with(meeting), Sense::CLICK);
        let name = t!("collide-square", lane = meeting.lane, phase = meeting.phase);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &name));
        let (painter, tried) = (ui.painter(), self.tried.get(&meeting));
        let light = match tried {
            Some(_) => 3,
            None if response.hovered() => 50,
            None => 22,
        };
        painter.rect_filled(area, 3.0, Color32::from_white_alpha(light));
        match tried.map(|collision| (collision.generations, &collision.objects[..])) {
            Some((_, [first, rest @ ..])) => {
                let colour = if first.count == 1 && rest.is_empty() { ACCENT } else { WARNING };
                let sketch = self.sketches.of(&first.apgcode);
                sketch.paint_within(painter, area.shrink(3.0), 3.0, colour);
            }
            Some((Some(_), [])) => {
                painter.circle_stroke(area.center(), 3.0, Stroke::new(1.0, QUIET));
            }
            _ => {}
        }
        if self.chosen == Some(meeting) {
            painter.rect_stroke(area, 3.0, Stroke::new(1.0, TEXT), StrokeKind::Outside);
        }
        let hint = tried.map_or(name.clone(), |tried| format!("{name}\n{}", outcome(tried)));
        response.on_hover_text(hint).clicked()
    }
}

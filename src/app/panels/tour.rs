//! The tour: eight short chapters, each a live board with one thing to do.

use std::collections::BTreeSet;

use egui::{RichText, Ui};

use super::Panels;
use super::census::fresh_soup;
use super::lab::LabPage;
use super::widgets::{self, QUIET, WARNING};
use crate::app::actions::Action;
use crate::app::intent::Intent;
use crate::app::opening::{BoardAnnotations, Opening, Overrides};
use crate::app::pace::Speed;
use crate::app::status::Status;
use crate::app::text::t;
use crate::geometry::{Point, Rect};
use crate::library;
use crate::meta::Rings;
use crate::record::Key;
use crate::simulation::Start;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Chapter {
    ThreeLines,
    Fork,
    Collect,
    Lab(LabPage),
    Computer,
    Inside,
}

/// The chapters in order, each with the prefix of its message names.
const CHAPTERS: [(Chapter, &str); 8] = [
    (Chapter::ThreeLines, "chapter-three-lines"),
    (Chapter::Fork, "chapter-fork"),
    (Chapter::Collect, "chapter-collect"),
    (Chapter::Lab(LabPage::Collide), "chapter-collide"),
    (Chapter::Lab(LabPage::Signal), "chapter-signal"),
    (Chapter::Lab(LabPage::Remember), "chapter-remember"),
    (Chapter::Computer, "chapter-computer"),
    (Chapter::Inside, "chapter-inside"),
];

/// The parts of Paul Rendell's Turing machine.
const MACHINE: [(&str, Rect); 8] = [
    ("label-tape", Rect::new(200, 40, 500, 500)),
    ("label-tape", Rect::new(1350, 1080, 360, 500)),
    ("label-stack-control", Rect::new(620, 520, 320, 280)),
    ("label-stack-control", Rect::new(1000, 730, 360, 400)),
    ("label-detector", Rect::new(770, 1040, 130, 1)),
    ("label-table", Rect::new(330, 1060, 330, 350)),
    ("label-state", Rect::new(0, 880, 280, 540)),
    ("label-symbol", Rect::new(330, 1750, 580, 1)),
];

/// The state of the tour's current chapter.
#[derive(Default)]
pub struct Tour {
    pub chapter: usize,
    /// The keyframes of the zoom from a cell out to the metapixels, and the slider's time in that zoom.
    zoom: Vec<Key>,
    seconds: f64,
}

/// Describes a board with a pattern from the library, even if a file has the same name.
fn built_in(name: &'static str, is_meta: bool) -> Opening {
    let pattern = library::find(name).map(|entry| entry.pattern()).unwrap_or_default();
    let overrides = Overrides { rings: Some(Rings::Growing(3)), ..Overrides::default() };
    Opening::of_origin(Start { is_meta, ..Start::of(name, pattern) }).with(overrides)
}

impl Tour {
    pub fn handle_reply(&mut self, zoom: Vec<Key>) -> Option<Intent> {
        (self.zoom, self.seconds) = (zoom, 0.0);
        self.zoom.first().copied().map(Intent::Aim)
    }

    fn show_slider(&mut self, ui: &mut Ui, intents: &mut Vec<Intent>) {
        let Some(last) = self.zoom.iter().rev().nth(1) else { return };
        ui.spacing_mut().slider_width = ui.available_width() - 4.0;
        let slider =
            ui.add(egui::Slider::new(&mut self.seconds, 0.0..=last.seconds).show_value(false));
        slider.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Slider, true, t!("keys-zoom")));
        intents.extend(
            slider.changed().then(|| Intent::Aim(Key::between(&self.zoom, self.seconds, 1.0))),
        );
        egui::Sides::new().show(
            ui,
            |ui| widgets::fine_print(ui, t!("inside-near")),
            |ui| widgets::fine_print(ui, t!("inside-far")),
        );
    }
}

impl Panels {
    /// Goes to a chapter, and returns the intents that set it up.
    pub fn turn_to(&mut self, number: usize) -> Vec<Intent> {
        self.tour = Tour { chapter: number, ..Tour::default() };
        let (chapter, name) = CHAPTERS[number];
        let staged = |opening, frame| Opening { staging: BoardAnnotations::of(frame), ..opening };
        let opening = match chapter {
            Chapter::ThreeLines => {
                let things = [("block", 0, 1), ("blinker", 7, 1), ("glider", 4, 8)];
                let cells = things.iter().filter_map(|&(name, x, y)| {
                    Some(library::find(name)?.cells().moved(Point::new(x, y)))
                });
                staged(
                    Opening::of_cells(
                        t!(name),
                        cells.fold(Default::default(), |all, cells| cells.union(&all)),
                    ),
                    Rect::new(-3, -3, 16, 18),
                )
            }
            Chapter::Fork => staged(built_in("acorn", false), Rect::new(-32, -32, 71, 67)),
            Chapter::Collect => fresh_soup(),
            Chapter::Lab(page) => return self.lab.set_up(page),
            Chapter::Computer => {
                let staging = Some(BoardAnnotations {
                    frame: Rect::new(-60, -60, 1834, 1830),
                    labels: MACHINE.into(),
                    ..BoardAnnotations::default()
                });
                Opening {
                    staging,
                    speed: Some(Speed::at_least(1000)),
                    ..built_in("Turing machine", false)
                }
            }
            Chapter::Inside => built_in("glider", true),
        };
        vec![Intent::open(opening)]
    }

    /// Returns the intents that the chapter needs once its board is open.
    pub fn follow_up(&self) -> Vec<Intent> {
        let chapter = CHAPTERS[self.tour.chapter].0;
        let tool = Intent::Do(Action::Tool(if chapter == Chapter::Fork { 4 } else { 0 }));
        [tool].into_iter().chain((chapter == Chapter::Inside).then_some(Intent::PlanZoom)).collect()
    }

    pub fn show_tour(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        staging: &BoardAnnotations,
        caught: &BTreeSet<String>,
        intents: &mut Vec<Intent>,
    ) {
        let (number, (chapter, name)) = (self.tour.chapter, CHAPTERS[self.tour.chapter]);
        let turn = |ui: &mut Ui| {
            let next = ui
                .add_enabled(
                    number + 1 < CHAPTERS.len(),
                    egui::Button::new(t!("tour-next")).selected(true),
                )
                .clicked();
            let back = ui.add_enabled(number > 0, egui::Button::new(t!("tour-back"))).clicked();
            (next || back).then(|| Intent::Chapter(if next { number + 1 } else { number - 1 }))
        };
        let place =
            |ui: &mut Ui| widgets::quiet(ui, format!("{} / {}", number + 1, CHAPTERS.len()));
        intents.extend(egui::Sides::new().show(ui, place, turn).1);
        ui.label(RichText::new(t!(name)).size(18.0));
        for paragraph in t!(format!("{name}-text")).split("\n\n") {
            ui.label(
                RichText::new(paragraph).size(12.5).color(QUIET.lerp_to_gamma(widgets::TEXT, 0.55)),
            );
        }
        ui.label(RichText::new(t!(format!("{name}-task"))).size(12.5).color(WARNING));
        ui.add_space(2.0);
        match chapter {
            Chapter::Collect => self.collection.show(ui, caught, intents),
            Chapter::Lab(_) => self.lab.show_bench(ui, status, staging, intents),
            Chapter::Inside => self.tour.show_slider(ui, intents),
            _ => {}
        }
    }
}

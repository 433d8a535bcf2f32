//! The census of the board, and the collection of objects that the user has found.

use std::collections::{BTreeSet, HashMap};

use egui::{Sense, Ui, vec2};

use super::widgets::{self, ACCENT, QUIET, count, line};
use crate::app::intent::Intent;
use crate::app::opening::{BoardAnnotations, Opening};
use crate::app::pace::Speed;
use crate::app::protocol::JobId;
use crate::app::sketch::Sketch;
use crate::app::status::Status;
use crate::app::text::t;
use crate::census::{self, Census};
use crate::formats::apgcode;
use crate::geometry::Rect;
use crate::pattern::Generation;
use crate::simulation::Source;

/// The commonest objects of 16 by 16 soups, in order.
const COMMON: [&str; 25] = [
    "xs4_33",
    "xp2_7",
    "xs6_696",
    "xq4_153",
    "xs7_2596",
    "xs5_253",
    "xs6_356",
    "xs4_252",
    "xs8_6996",
    "xs7_25ac",
    "xp2_7e",
    "xs12_g8o653z11",
    "xp2_318c",
    "xs6_25a4",
    "xs14_g88m952z121",
    "xs8_69ic",
    "xs7_178c",
    "xq4_6frc",
    "xs8_25ak8",
    "xs6_39c",
    "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401",
    "xs14_69bqic",
    "xq4_27dee6",
    "xs8_35ac",
    "xs9_31ego",
];

/// Thumbnails by apgcode.
#[derive(Default)]
pub struct Sketches(HashMap<String, Sketch>);

impl Sketches {
    pub fn of(&mut self, code: &str) -> Sketch {
        self.0
            .entry(code.to_owned())
            .or_insert_with(|| Sketch::thumbnail(&apgcode::cells(code).unwrap_or_default()))
            .clone()
    }
}

/// The state of the census panel.
#[derive(Default)]
pub struct CensusPanel {
    /// The job of the census that is under way.
    pub job: Option<JobId>,
    pub counted: Option<(Census, Generation)>,
    sketches: Sketches,
    /// The number of clicks on rows so far, so that each click goes to the next example.
    clicks: usize,
}

impl CensusPanel {
    pub fn show(&mut self, ui: &mut Ui, status: &Status, intents: &mut Vec<Intent>) {
        if status.life().is_none() {
            widgets::quiet(ui, t!("census-needs-life"));
            return;
        }
        let button = egui::Button::new(t!(if self.job.is_some() {
            "census-counting"
        } else {
            "census-again"
        }));
        intents
            .extend(ui.add_enabled(self.job.is_none(), button).clicked().then_some(Intent::Count));
        let Some((census, generation)) = &self.counted else { return };
        line(ui, t!("generation"), count(generation.0));
        line(ui, t!("census-objects"), count(census.total().into()));
        if census.active_cells > 0 {
            line(ui, t!("census-active"), count(census.active_cells.into()));
        }
        widgets::fine_print(ui, t!("census-hint"));
        for kind in &census.objects {
            let share = crate::figures::percent(kind.count as f64 / census.total() as f64);
            let detail = format!("{} · {share}", count(kind.count.into()));
            let row = widgets::entry(
                ui,
                || self.sketches.of(&kind.apgcode).on(status.lattice()),
                kind.name.as_ref().unwrap_or(&kind.apgcode),
                &detail,
                0.0,
            );
            if let Some(example) =
                row.clicked().then(|| kind.examples.iter().cycle().nth(self.clicks)).flatten()
            {
                self.clicks += 1;
                intents.extend([
                    Intent::FlyTo(example.bounds()),
                    Intent::Inspect {
                        cell: example.bounds().centre(),
                        slack: example.width.max(example.height),
                    },
                ]);
            }
        }
    }
}

/// The panel that shows which of the common objects the user has found.
#[derive(Default)]
pub struct Collection {
    sketches: Sketches,
    names: Vec<&'static str>,
}

/// Describes a new soup of the kind that Catagolue makes, seeded from the clock.
pub fn fresh_soup() -> Opening {
    let number = std::time::SystemTime::UNIX_EPOCH
        .elapsed()
        .map_or(0, |time| time.as_millis() as u64 % 1_000_000);
    let staging = BoardAnnotations::of(Rect::new(0, 0, 16, 16).grown(32));
    Opening {
        speed: Some(Speed::at_least(60)),
        staging,
        ..Opening::of(Source::Numbered("catch".into(), number))
    }
}

impl Collection {
    pub fn show(&mut self, ui: &mut Ui, caught: &BTreeSet<String>, intents: &mut Vec<Intent>) {
        if self.names.is_empty() {
            self.names = COMMON.map(|code| census::name_of(code).unwrap_or(code)).into();
        }
        let common = COMMON.iter().filter(|&&code| caught.contains(code)).count();
        ui.label(t!("collection-progress", caught = common, all = COMMON.len()));
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(5.0, 5.0);
            for (code, name) in COMMON.into_iter().zip(&self.names) {
                let (area, response) = ui.allocate_exact_size(vec2(45.0, 45.0), Sense::hover());
                let is_caught = caught.contains(code);
                let label = t!(
                    if is_caught { "collection-caught" } else { "collection-missing" },
                    name = name
                );
                widgets::tile(
                    ui,
                    area,
                    &self.sketches.of(code),
                    if is_caught { ACCENT } else { QUIET.gamma_multiply(0.25) },
                );
                response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, &label));
                response.on_hover_text(label);
            }
        });
        if caught.len() > common {
            widgets::quiet(ui, t!("collection-rarer", count = caught.len() - common));
        }
        widgets::fine_print(ui, t!("collection-hint"));
        intents
            .extend(ui.button(t!("collection-soup")).clicked().then(|| Intent::open(fresh_soup())));
    }
}

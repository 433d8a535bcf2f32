//! The dialog for a new board.

use egui::Ui;

use super::rule_field::RuleField;
use super::widgets::{self, show_error};
use crate::app::opening::{Opening, Overrides};
use crate::app::text::{name_of_grid, t};
use crate::engine::cpu::CpuEngine;
use crate::pattern::Pattern;
use crate::rule::{AnyRule, Rulestring};
use crate::simulation::Start;
use crate::soup::Soup;
use crate::topology::{Edges, FiniteGrid, GridKind, Topology};

/// The grids on offer, with their edges and which of their sides are finite.
const GRIDS: [(GridKind, Edges, [bool; 2]); 8] = [
    (GridKind::Torus, Edges::TORUS, [true; 2]),
    (GridKind::Plane, Edges::TORUS, [false; 2]),
    (GridKind::WalledPlane, Edges::Walls, [true; 2]),
    (GridKind::KleinBottle, Edges::KLEIN_BOTTLE, [true; 2]),
    (GridKind::CrossSurface, Edges::CROSS_SURFACE, [true; 2]),
    (GridKind::Sphere, Edges::Sphere, [true; 2]),
    (GridKind::Tube, Edges::TORUS, [false, true]),
    (GridKind::Strip, Edges::Walls, [false, true]),
];
const SIDES: [&str; 5] = ["64", "256", "1024", "4096", "16384"];

/// The fields of the dialog for a new board.
pub struct NewBoard {
    /// An index into `GRIDS`.
    grid: usize,
    size: String,
    has_soup: bool,
    percent: u32,
    seed: String,
    rule: RuleField,
    /// The last valid rule, which the soup and the estimate of memory are for.
    shown_rule: AnyRule,
}

fn usual_percent(rule: &AnyRule) -> u32 {
    (Soup::of_usual_density("").suited_to(rule).chance * 100 + (1 << 15)) >> 16
}

impl NewBoard {
    pub fn new(rule: RuleField) -> Self {
        Self {
            grid: 0,
            size: "1024".into(),
            has_soup: true,
            percent: 50,
            seed: "1".into(),
            rule,
            shown_rule: AnyRule::LIFE,
        }
    }

    /// Shows the fields, and returns the board that they describe if they are all valid.
    pub fn show(&mut self, ui: &mut Ui) -> Option<Opening> {
        let chosen = self.show_grid(ui);
        if GRIDS[self.grid].2 == [true; 2] {
            self.show_soup(ui);
        }
        // A grid that is typed after the rule takes the place of the chosen one.
        let typed = self.rule.show(ui)?;
        if typed.rule != self.shown_rule {
            // The slider follows the rule until the user moves it.
            if self.percent == usual_percent(&self.shown_rule) {
                self.percent = usual_percent(&typed.rule);
            }
            self.shown_rule = typed.rule.clone();
        }
        let topology = Some(typed.topology).filter(|typed| typed.has_edges()).or(chosen)?;
        let soup = (topology.is_finite() && self.has_soup)
            .then(|| Soup::new(&self.seed, f64::from(self.percent) / 100.0));
        let start = if soup.is_some() {
            Start::soup()
        } else {
            Start::of(t!("untitled"), Pattern::default())
        };
        Some(Opening::of_origin(start).with(Overrides {
            size: topology.finite(),
            rule: Some(Rulestring { topology, ..typed }),
            soup,
            rings: None,
        }))
    }

    fn show_grid(&mut self, ui: &mut Ui) -> Option<Topology> {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(2.0, 4.0);
            for (index, (kind, ..)) in GRIDS.into_iter().enumerate() {
                ui.selectable_value(&mut self.grid, index, name_of_grid(kind));
            }
        });
        let (_, edges, [has_width, has_height]) = GRIDS[self.grid];
        if !has_height {
            return Some(Topology::PLANE);
        }
        ui.horizontal(|ui| {
            let label = ui.label(t!(if has_width { "new-size" } else { "new-height" }));
            ui.add(egui::TextEdit::singleline(&mut self.size).desired_width(84.0))
                .labelled_by(label.id);
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (1.0, 5.0);
            SIDES
                .into_iter()
                .for_each(|side| _ = ui.selectable_value(&mut self.size, side.into(), side));
        });
        let sized = self.size.parse().and_then(|size: FiniteGrid| {
            Topology::new([has_width.then_some(size.width()), Some(size.height())], edges)
        });
        let topology = sized.inspect_err(|cause| show_error(ui, cause)).ok()?;
        if let Some(grid) = topology.finite() {
            widgets::fine_print(
                ui,
                t!("new-memory", memory = CpuEngine::memory_under(&self.shown_rule, grid)),
            );
        }
        Some(topology)
    }

    fn show_soup(&mut self, ui: &mut Ui) {
        ui.checkbox(&mut self.has_soup, t!("new-soup"));
        ui.add_enabled_ui(self.has_soup, |ui| {
            ui.horizontal(|ui| {
                ui.add(egui::Slider::new(&mut self.percent, 0..=100).suffix("%"));
                let label = ui.label(t!("new-seed"));
                ui.add(egui::TextEdit::singleline(&mut self.seed).desired_width(90.0))
                    .labelled_by(label.id);
            });
        });
    }
}

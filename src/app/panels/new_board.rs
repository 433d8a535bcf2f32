//! The dialog for a new board, and the rule field that it shares with the dialog for changing the rule.

use egui::{RichText, Ui};

use super::widgets::{self, WARNING};
use crate::app::opening::{Opening, Overrides};
use crate::app::text::t;
use crate::engine::cpu::CpuEngine;
use crate::pattern::Pattern;
use crate::rule::{Rule, Rulestring};
use crate::simulation::Start;
use crate::soup::Soup;
use crate::topology::Torus;

const SIDES: [&str; 5] = ["64", "256", "1024", "4096", "16384"];

/// The fields of the dialog for a new board.
pub struct NewBoard {
    is_torus: bool,
    size: String,
    has_soup: bool,
    percent: u32,
    seed: String,
    rule: String,
}

pub fn show_error(ui: &mut Ui, text: impl ToString) {
    ui.label(RichText::new(text.to_string()).size(12.0).color(WARNING));
}

/// Shows a field in which a rule is typed, or picked by name. Returns the rule if the text is valid.
pub fn rule_field(ui: &mut Ui, text: &mut String, is_alone: bool) -> Option<Rule> {
    ui.horizontal(|ui| {
        let label = ui.label(t!("rule"));
        let field = egui::TextEdit::singleline(text).desired_width(130.0).show(ui);
        egui::Response::clone(&field.response).labelled_by(label.id);
        if is_alone {
            super::widgets::focus_if_free(field, ui);
        }
        let named = Rule::NAMED.iter().find(|(_, rule)| text.parse() == Ok(*rule));
        egui::ComboBox::from_id_salt("rules")
            .selected_text(named.map_or_else(|| t!("rule-other"), |(name, _)| (*name).into()))
            .show_ui(ui, |ui| {
                for (name, rule) in Rule::NAMED {
                    ui.selectable_value(text, rule.to_string(), name);
                }
            });
    });
    text.parse().inspect_err(|cause| show_error(ui, cause)).ok()
}

impl NewBoard {
    pub fn new(rule: Rule) -> Self {
        Self {
            is_torus: true,
            size: "1024".into(),
            has_soup: true,
            percent: 50,
            seed: "1".into(),
            rule: rule.to_string(),
        }
    }

    /// Shows the fields, and returns the board that they describe if they are all valid.
    pub fn show(&mut self, ui: &mut Ui) -> Option<Opening> {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.is_torus, true, t!("new-torus"));
            ui.selectable_value(&mut self.is_torus, false, t!("new-plane"));
        });
        let size = if self.is_torus { self.show_torus(ui).map(Some) } else { Some(None) };
        let rule =
            Rulestring { rule: rule_field(ui, &mut self.rule, false)?, ..Rulestring::default() };
        let size = size?;
        let soup = (self.is_torus && self.has_soup)
            .then(|| Soup::new(&self.seed, f64::from(self.percent) / 100.0));
        let start = if soup.is_some() {
            Start::soup()
        } else {
            Start::of(t!("untitled"), Pattern::default())
        };
        Some(Opening::of_origin(start).with(Overrides {
            size,
            rule: Some(rule),
            soup,
            rings: None,
        }))
    }

    fn show_torus(&mut self, ui: &mut Ui) -> Option<Torus> {
        ui.horizontal(|ui| {
            let label = ui.label(t!("new-size"));
            ui.add(egui::TextEdit::singleline(&mut self.size).desired_width(84.0))
                .labelled_by(label.id);
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (1.0, 5.0);
            SIDES
                .into_iter()
                .for_each(|side| _ = ui.selectable_value(&mut self.size, side.into(), side));
        });
        let torus = self.size.parse().inspect_err(|cause| show_error(ui, cause)).ok();
        if let Some(torus) = torus {
            widgets::fine_print(ui, t!("new-memory", memory = CpuEngine::memory_for(torus)));
        }
        ui.checkbox(&mut self.has_soup, t!("new-soup"));
        ui.add_enabled_ui(self.has_soup, |ui| {
            ui.horizontal(|ui| {
                ui.add(egui::Slider::new(&mut self.percent, 0..=100).suffix("%"));
                let label = ui.label(t!("new-seed"));
                ui.add(egui::TextEdit::singleline(&mut self.seed).desired_width(90.0))
                    .labelled_by(label.id);
            });
        });
        torus
    }
}

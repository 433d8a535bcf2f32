//! Explains what the pointer is over: the rule for a cell of Life, or an animal's state.

use egui::{Align2, Color32, FontId, RichText, Stroke, StrokeKind, Ui, vec2};

use super::widgets::{self, ACCENT, QUIET, TEXT, WARNING};
use crate::app::text::t;
use crate::garden::{Cell, LastAction, Rules};
use crate::geometry::{Point, Rect};
use crate::rule::Rule;

/// Shows a card beside `area`, on whichever side has more room.
fn beside(ui: &Ui, area: egui::Rect, contents: impl FnOnce(&mut Ui)) {
    let is_right = area.center().x < ui.ctx().content_rect().center().x + 60.0;
    let (pivot, place) = if is_right {
        (Align2::LEFT_CENTER, area.right_center() + vec2(10.0, 0.0))
    } else {
        (Align2::RIGHT_CENTER, area.left_center() - vec2(10.0, 0.0))
    };
    let card = egui::Area::new(egui::Id::unique("explanation"))
        .order(egui::Order::Tooltip)
        .interactable(false)
        .fade_in(false);
    card.pivot(pivot).fixed_pos(place).show(ui.ctx(), |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.spacing_mut().item_spacing.y = 3.0;
        widgets::frame().inner_margin(egui::Margin::symmetric(11, 8)).show(ui, contents)
    });
}

/// Marks and counts the neighbours of the cell in `area`, and highlights the part of the rule that decides
/// its next state. Nothing is shown for a dead cell with no live neighbours.
pub fn explain_rule(ui: &Ui, rule: Rule, area: egui::Rect, is_alive_at: impl Fn(Point) -> bool) {
    let around =
        Rect::new(-1, -1, 3, 3).points().filter(|&by| by != Point::default() && is_alive_at(by));
    let (neighbours, is_alive): (Vec<_>, _) = (around.collect(), is_alive_at(Point::default()));
    if neighbours.is_empty() && !is_alive {
        return;
    }
    let (painter, block) = (ui.painter(), area.expand2(area.size()));
    painter.rect_stroke(block, 3.0, Stroke::new(1.0, QUIET), StrokeKind::Outside);
    for (number, by) in (1..).zip(&neighbours) {
        let centre = area.center() + area.size() * vec2(by.x as f32, by.y as f32);
        painter.circle_filled(centre, 0.4 * area.width(), Color32::from_rgb(0x12, 0x5e, 0x62));
        painter.text(
            centre,
            Align2::CENTER_CENTER,
            number,
            FontId::proportional((0.55 * area.width()).clamp(9.0, 40.0).round()),
            TEXT,
        );
    }
    painter.rect_stroke(area, 2.0, Stroke::new(2.0, WARNING), StrokeKind::Inside);

    let lives = rule.next(is_alive, neighbours.len() as u32);
    let counts = |alive| {
        let counts: Vec<_> = (0..=8)
            .filter(|&count| rule.next(alive, count))
            .map(|count| count.to_string())
            .collect();
        if counts.is_empty() { "–".into() } else { counts.join(&t!("explain-or")) }
    };
    beside(ui, block, |ui| {
        ui.label(t!(
            if is_alive { "explain-alive" } else { "explain-dead" },
            count = neighbours.len()
        ));
        let lines = [
            (t!("explain-birth", counts = counts(false)), lives && !is_alive),
            (t!("explain-survival", counts = counts(true)), lives && is_alive),
            (t!("explain-otherwise"), !lives),
        ];
        for (line, decides) in lines {
            ui.label(RichText::new(line).size(12.0).color(if decides {
                ACCENT
            } else {
                QUIET.gamma_multiply(0.7)
            }));
        }
        let fate = [["explain-stays-dead", "explain-born"], ["explain-dies", "explain-survives"]]
            [usize::from(is_alive)][usize::from(lives)];
        ui.label(RichText::new(t!(fate)).color(WARNING));
    });
}

pub fn explain_animal(ui: &Ui, rules: &Rules, area: egui::Rect, cell: Cell) {
    let Some(animal) = cell.animal() else { return };
    let species = rules.species[animal.kind.index()];
    let sight = area.expand2(area.size() * species.sees as f32);
    ui.painter().rect(
        sight,
        6.0,
        Color32::from_white_alpha(8),
        Stroke::new(1.0, Color32::from_white_alpha(50)),
        StrokeKind::Inside,
    );
    let doing = match animal.doing {
        LastAction::Arriving => "doing-arriving",
        LastAction::Wandering => "doing-wandering",
        LastAction::Seeking => "doing-seeking",
        LastAction::Eating => "doing-eating",
        LastAction::Digesting => "doing-digesting",
        LastAction::Fleeing => "doing-fleeing",
        LastAction::BeingBorn => "doing-being-born",
    };
    beside(ui, area, |ui| {
        ui.label(RichText::new(t!(format!("tool-{}", animal.kind.name()))).color(ACCENT));
        ui.label(t!(doing));
        widgets::quiet(ui, t!("animal-energy", energy = animal.energy, splits = species.splits));
        if animal.digests > 0 {
            widgets::quiet(ui, t!("animal-digests", generations = animal.digests));
        }
    });
}

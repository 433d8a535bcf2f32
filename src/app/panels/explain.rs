//! Explains what the pointer is over: the rule for a cell of Life, or an animal's state.

use egui::{Align2, Color32, FontId, RichText, Stroke, StrokeKind, Ui, vec2};

use super::widgets::{self, ACCENT, QUIET, TEXT, WARNING};
use crate::app::footprint::{Footprint, cell_shape};
use crate::app::text::t;
use crate::garden::{Cell, LastAction, Rules};
use crate::geometry::{Orientation, Point};
use crate::rule::{Configuration, Neighbourhood, Rule};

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
/// its next state. The cells are as they are `shown`, and `to_board` turns them as the rule sees them. Nothing
/// is shown for a dead cell that stays dead with no live neighbours.
pub fn explain_rule(
    ui: &Ui,
    rule: &Rule,
    area: Footprint,
    (shown, to_board): (Configuration, Orientation),
) {
    let (cells, neighbourhood) = (shown.oriented(to_board), rule.neighbourhood());
    let (class, is_alive, lives) =
        (neighbourhood.class_of(cells), cells.is_alive(), rule.next(cells));
    if class.count == 0 && !is_alive && !lives {
        return;
    }
    let (painter, pitch) = (ui.painter(), area.across.x);
    let centre_of = |by: Point| area.at(vec2(by.x as f32 + 0.5, by.y as f32 + 0.5));
    let outline =
        |by, stroke| cell_shape(area.lattice, centre_of(by), pitch, Color32::TRANSPARENT, stroke);
    let neighbours = neighbourhood.neighbours().oriented(to_board.inverse());
    let block =
        egui::Rect::from_center_size(centre_of(Point::default()), egui::Vec2::splat(3.0 * pitch));
    match neighbourhood {
        Neighbourhood::Moore => {
            _ = painter.rect_stroke(block, 3.0, Stroke::new(1.0, QUIET), StrokeKind::Outside)
        }
        _ => painter.extend(neighbours.cells().map(|by| outline(by, Stroke::new(1.0, QUIET)))),
    }
    for (number, by) in (1..).zip(Configuration(shown.0 & neighbours.0).cells()) {
        painter.circle_filled(centre_of(by), 0.4 * pitch, Color32::from_rgb(0x12, 0x5e, 0x62));
        let font = FontId::proportional((0.55 * pitch).clamp(9.0, 40.0).round());
        painter.text(centre_of(by), Align2::CENTER_CENTER, number, font, TEXT);
    }
    painter.add(outline(Point::default(), Stroke::new(2.0, WARNING)));

    let listed = |alive| {
        let items = Vec::from_iter(rule.listed(alive));
        if items.is_empty() { "–".into() } else { items.join(&t!("explain-or")) }
    };
    let has_letters =
        [false, true].into_iter().flat_map(|alive| rule.listed(alive)).any(|item| item.len() > 1);
    beside(ui, block, |ui| {
        ui.set_max_width(300.0);
        ui.label(t!(if is_alive { "explain-alive" } else { "explain-dead" }, count = class.count));
        let lines = if rule.is_isotropic() {
            if has_letters && class.letter.is_some() {
                ui.label(t!("explain-class", class = class));
            }
            vec![
                (t!("explain-birth", counts = listed(false)), lives && !is_alive),
                (t!("explain-survival", counts = listed(true)), lives && is_alive),
                (t!("explain-otherwise"), !lives),
            ]
        } else {
            vec![(t!("explain-table"), true)]
        };
        for (line, decides) in lines {
            let colour = if decides { ACCENT } else { QUIET.gamma_multiply(0.7) };
            ui.add(egui::Label::new(RichText::new(line).size(12.0).color(colour)).wrap());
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

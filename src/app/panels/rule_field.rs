//! The field in which a rule is typed, picked by name, or put together from pictures of neighbours.

use egui::{Align2, Color32, FontId, Response, Sense, Stroke, Ui, vec2};

use super::widgets::{self, ACCENT, QUIET, TEXT, WARNING};
use crate::app::footprint::{cell_shape, in_widths};
use crate::app::text::t;
use crate::rule::{AnyRule, Class, Neighbourhood, Rule, Rulestring};
use crate::simulation::RuleFolders;

/// The size of the picture of a class, with its letter.
const TILE: egui::Vec2 = vec2(23.0, 33.0);
/// The width of a cell in such a picture.
const PITCH: f32 = 6.0;

/// The text of a rule, and the state of its picker.
pub struct RuleField {
    pub text: String,
    folders: RuleFolders,
    /// The text that was last read, and what came of it.
    read: Option<(String, Result<Rulestring, String>)>,
    /// Whether the field is all that its dialog asks for. It then has the focus, and its picker is open.
    is_alone: bool,
    /// Whether the picker shows the list for survival, and not that for birth.
    shows_survival: bool,
}

impl RuleField {
    pub fn new(rule: &AnyRule, folders: RuleFolders, is_alone: bool) -> Self {
        Self { text: rule.to_string(), folders, read: None, is_alone, shows_survival: false }
    }

    /// Reads the text once for each change, since it may name a large file.
    fn typed(&mut self) -> Result<Rulestring, String> {
        self.read.take_if(|(text, _)| *text != self.text);
        let read = || {
            (self.text.clone(), self.folders.read(&self.text).map_err(|cause| cause.to_string()))
        };
        self.read.get_or_insert_with(read).1.clone()
    }

    /// Shows the field. Returns the rule that it holds, with any grid, if that is valid.
    pub fn show(&mut self, ui: &mut Ui) -> Option<Rulestring> {
        ui.horizontal(|ui| self.show_text_and_names(ui));
        let typed = self.typed().inspect_err(|cause| widgets::show_error(ui, cause)).ok();
        let picker = egui::CollapsingHeader::new(t!("rule-picker")).default_open(self.is_alone);
        picker.show_unindented(ui, |ui| {
            let Some(mut typed) = typed.clone() else { return };
            match &mut typed.rule {
                AnyRule::TwoState(rule)
                | AnyRule::Generations(rule, _)
                | AnyRule::Marked(rule, _)
                    if rule.is_isotropic() =>
                {
                    if let Some(picked) = self.show_picker(ui, *rule) {
                        *rule = picked;
                        self.text = typed.to_string();
                    }
                }
                AnyRule::Table(_) | AnyRule::LargerThanLife(_) => {
                    _ = widgets::fine_print(ui, t!("rule-has-no-picker"))
                }
                _ => _ = widgets::fine_print(ui, t!("rule-has-no-letters")),
            }
        });
        typed
    }

    fn show_text_and_names(&mut self, ui: &mut Ui) {
        let label = ui.label(t!("rule"));
        let field = egui::TextEdit::singleline(&mut self.text).desired_width(150.0).show(ui);
        Response::clone(&field.response).labelled_by(label.id);
        if self.is_alone {
            widgets::focus_if_free(field, ui);
        }
        let name = self.typed().ok().and_then(|typed| typed.rule.name());
        let names = egui::ComboBox::from_id_salt("rules").width(130.0).truncate();
        names.selected_text(name.map_or_else(|| t!("rule-other"), str::to_owned)).show_ui(
            ui,
            |ui| {
                for (name, spelling) in Rule::well_known() {
                    ui.selectable_value(&mut self.text, spelling.into(), name);
                }
            },
        );
    }

    /// Shows a row of pictures for each count of neighbours. Returns the rule that a click has made.
    fn show_picker(&mut self, ui: &mut Ui, rule: Rule) -> Option<Rule> {
        let (own, mut picked) = (rule.neighbourhood(), None);
        ui.horizontal(|ui| {
            for (neighbourhood, name) in
                Neighbourhood::ALL.into_iter().zip(["moore", "hexagonal", "von-neumann"])
            {
                if ui.selectable_label(neighbourhood == own, t!(name)).clicked()
                    && neighbourhood != own
                {
                    picked = Some(with_neighbourhood(rule, neighbourhood));
                }
            }
        });
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.shows_survival, false, t!("rule-birth"));
            ui.selectable_value(&mut self.shows_survival, true, t!("rule-survival"));
        });
        let is_alive = self.shows_survival;
        // A click on a count sets all of its classes, or clears them if all are set.
        let toggled = |is_meant: &dyn Fn(Class) -> bool| {
            let is_set =
                own.classes().iter().all(|&it| !is_meant(it) || rule.next_for(is_alive, it));
            Some(Rule::isotropic(own, |alive, class| match alive == is_alive && is_meant(class) {
                true => !is_set,
                false => rule.next_for(alive, class),
            }))
        };
        let room = (ui.ctx().content_rect().height() - if self.is_alone { 250.0 } else { 460.0 })
            .max(80.0);
        egui::ScrollArea::vertical().min_scrolled_height(room).max_height(room).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(1.0, 1.0);
            for count in 0..=own.size() {
                ui.horizontal(|ui| {
                    let is_whole = rule.next_for_count(is_alive, count);
                    let button = egui::Button::selectable(is_whole, count.to_string());
                    if ui.add_sized(vec2(26.0, TILE.y), button).clicked() {
                        picked = toggled(&|class| class.count == count);
                    }
                    for class in own.classes_of(count) {
                        if class_tile(ui, own, (is_alive, class), rule.next_for(is_alive, class))
                            .clicked()
                        {
                            picked = toggled(&|other| other == class);
                        }
                    }
                });
            }
        });
        picked
    }
}

/// Returns the rule with other neighbours, and those of its counts that it has whole.
fn with_neighbourhood(rule: Rule, neighbourhood: Neighbourhood) -> Rule {
    Rule::isotropic(neighbourhood, |is_alive, Class { count, .. }| {
        count <= rule.neighbourhood().size() && rule.next_for_count(is_alive, count)
    })
}

/// Shows a button with a picture of a cell among neighbours of `class`.
fn class_tile(
    ui: &mut Ui,
    neighbourhood: Neighbourhood,
    (is_alive, class): (bool, Class),
    is_set: bool,
) -> Response {
    let (area, response) = ui.allocate_exact_size(TILE, Sense::CLICK);
    let name = format!("{}{class}", if is_alive { 'S' } else { 'B' });
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::CheckBox, true, is_set, &name));
    let (painter, lattice) = (ui.painter(), neighbourhood.lattice());
    let glow = if is_set { 0.2 } else { 0.0 } + if response.hovered() { 0.12 } else { 0.0 };
    painter.rect_filled(area, 3.0, ACCENT.gamma_multiply(glow));
    let centre = (area.center_top() + vec2(0.0, TILE.x / 2.0)).floor() + vec2(0.5, 0.5);
    let live = class.example.with_centre(is_alive);
    for cell in neighbourhood.neighbours().with_centre(true).cells() {
        let colour = match live.cells().any(|it| it == cell) {
            true if cell == Default::default() => WARNING,
            true if is_set => TEXT,
            true => QUIET,
            false => Color32::from_white_alpha(14),
        };
        let place = centre + in_widths(lattice, vec2(cell.x as f32, cell.y as f32)) * PITCH;
        painter.add(cell_shape(lattice, place, PITCH - 1.0, colour, Stroke::NONE));
    }
    let (letter, colour) = (String::from_iter(class.letter), if is_set { ACCENT } else { QUIET });
    painter.text(
        area.center_bottom(),
        Align2::CENTER_BOTTOM,
        letter,
        FontId::proportional(11.0),
        colour,
    );
    response.on_hover_text(name)
}

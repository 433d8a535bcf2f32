//! The panels over the board: functions from what is known to what the user asked for.

use egui::{
    Align2, Color32, Context, CornerRadius, Margin, Pos2, RichText, Sense, Stroke, Ui, vec2,
};

use super::actions::{Action, BINDINGS};
use super::pace::Speed;
use super::worker::Status;
use crate::engine::EngineKind;
use crate::figures::{grouped, metric};

const TEXT: Color32 = Color32::from_rgb(0xe8, 0xec, 0xf1);
const QUIET: Color32 = Color32::from_rgb(0x8c, 0x98, 0xab);
const ACCENT: Color32 = Color32::from_rgb(0x6f, 0xdc, 0xc8);
const WARNING: Color32 = Color32::from_rgb(0xf2, 0xb8, 0x66);
const EDGE: f32 = 14.0;
const CARD_WIDTH: f32 = 236.0;

pub struct Overlay<'a> {
    pub title: &'a str,
    pub adapter: &'a str,
    /// `None` until the board is ready.
    pub status: Option<&'a Status>,
    pub is_playing: bool,
    pub speed: Speed,
    /// Pixels to a cell.
    pub scale: f64,
    pub shows_help: bool,
}

pub fn style(context: &Context) {
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.visuals.override_text_color = Some(TEXT);
        let widgets = &mut style.visuals.widgets;
        for (state, light) in
            [(&mut widgets.inactive, 0), (&mut widgets.hovered, 22), (&mut widgets.active, 40)]
        {
            state.weak_bg_fill = Color32::from_white_alpha(light);
            state.bg_stroke = Stroke::NONE;
            state.corner_radius = CornerRadius::same(6);
        }
    });
}

impl Overlay<'_> {
    pub fn show(&self, context: &Context, actions: &mut Vec<Action>) {
        let Some(status) = self.status else {
            card(context, "opening", Align2::CENTER_CENTER, |ui| {
                ui.label(format!("Opening {}…", self.title))
            });
            return;
        };
        card(context, "figures", Align2::LEFT_TOP, |ui| self.figures(ui, status));
        card(context, "transport", Align2::CENTER_BOTTOM, |ui| {
            ui.horizontal(|ui| self.transport(ui, actions))
        });
        if self.shows_help {
            card(context, "help", Align2::RIGHT_TOP, help);
        }
    }

    fn figures(&self, ui: &mut Ui, status: &Status) {
        ui.set_width(CARD_WIDTH);
        ui.add(egui::Label::new(RichText::new(self.title).size(16.0).color(ACCENT)).truncate());
        ui.label(RichText::new(format!("{} · {}", status.rule, status.topology)).color(QUIET));
        ui.add_space(5.0);
        let measured =
            |value: f64| if self.is_playing && value > 0.0 { metric(value) } else { "–".into() };
        let count = |value: u128| {
            if value < 10u128.pow(15) { grouped(value) } else { format!("{:.6e}", value as f64) }
        };
        line(ui, "Generation", count(status.generation.0));
        line(ui, "Population", count(status.population));
        line(ui, "Generations/s", measured(status.rate));
        if let Some(torus) = status.topology.torus() {
            line(ui, "Cell updates/s", measured(status.rate * torus.bounds().area() as f64))
                .on_hover_text("Effective: cells in sleeping tiles count too");
        }
        if let Some(outer) = &status.outer {
            line(ui, "Outer generation", count(outer.generation));
            line(ui, "Outer population", count(outer.cells.population()));
            if outer.reached_edge_at.is_some() {
                ui.colored_label(
                    WARNING,
                    "It has run over the edge of its metapixels: --ring gives it more room.",
                );
            }
        }
        let zoom = match self.scale {
            scale if scale >= 1.0 => format!("{} px/cell", metric(scale)),
            scale => format!("{} cells/px", metric(scale.recip())),
        };
        line(ui, "Zoom", zoom);
        ui.add_space(5.0);
        let mut engine = format!("{}: {}", status.engine, status.processor);
        if status.engine != EngineKind::Gpu {
            engine += &format!("\nDrawn by {}", self.adapter);
        }
        ui.label(RichText::new(engine).size(11.0).color(QUIET));
    }

    fn transport(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let mut button = |ui: &mut Ui, label: &str, action: Action| {
            // Not focusable, or Space would press it as well.
            let button = egui::Button::new(RichText::new(label).size(15.0)).sense(Sense::CLICK);
            let response = ui.add_sized([34.0, 26.0], button).on_hover_text(action.hint());
            actions.extend(response.clicked().then_some(action));
            response.rect.center()
        };
        let play = button(ui, "", Action::PlayOrPause);
        if self.is_playing {
            bar(ui, play - vec2(3.0, 0.0));
            bar(ui, play + vec2(3.0, 0.0));
        } else {
            triangle(ui, play + vec2(1.0, 0.0));
        }
        let step = button(ui, "", Action::Step);
        triangle(ui, step - vec2(2.0, 0.0));
        bar(ui, step + vec2(5.0, 0.0));
        ui.separator();
        button(ui, "−", Action::Slower);
        ui.add_sized([104.0, 26.0], egui::Label::new(self.speed.to_string()));
        button(ui, "+", Action::Faster);
        ui.separator();
        button(ui, "Fit", Action::Fit);
        button(ui, "?", Action::ToggleHelp);
    }
}

/// A passing message. It shows even when the overlay is hidden.
pub fn notice(context: &Context, text: &str) {
    card(context, "notice", Align2::CENTER_TOP, |ui| {
        ui.set_max_width(2.0 * CARD_WIDTH);
        ui.add(egui::Label::new(RichText::new(text).color(WARNING)).extend());
    });
}

fn bar(ui: &Ui, centre: Pos2) {
    ui.painter().rect_filled(egui::Rect::from_center_size(centre, vec2(3.0, 12.0)), 0.5, TEXT);
}

fn triangle(ui: &Ui, centre: Pos2) {
    let corners = [vec2(-5.0, -6.0), vec2(5.0, 0.0), vec2(-5.0, 6.0)].map(|corner| centre + corner);
    ui.painter().add(egui::Shape::convex_polygon(corners.to_vec(), TEXT, Stroke::NONE));
}

fn help(ui: &mut Ui) {
    ui.set_width(CARD_WIDTH);
    let keys = BINDINGS.iter().map(|binding| (binding.meaning, binding.key_name));
    for (meaning, key) in [("Pan", "Drag"), ("Zoom", "Scroll")].into_iter().chain(keys) {
        line(ui, meaning, key.to_owned());
    }
}

fn line(ui: &mut Ui, name: &str, value: String) -> egui::Response {
    let row = ui.horizontal(|ui| {
        ui.label(RichText::new(name).color(QUIET));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.label(RichText::new(value).monospace().size(12.5));
        });
    });
    row.response
}

fn card<R>(context: &Context, name: &str, corner: Align2, contents: impl FnOnce(&mut Ui) -> R) {
    let frame = egui::Frame::new()
        .fill(Color32::from_rgba_unmultiplied(0x0e, 0x12, 0x1b, 248))
        .stroke(Stroke::new(1.0, Color32::from_white_alpha(18)))
        .corner_radius(10)
        .inner_margin(Margin::symmetric(14, if corner.y() == egui::Align::Max { 6 } else { 11 }));
    egui::Area::new(egui::Id::unique(name))
        .fade_in(false)
        .anchor(corner, -EDGE * corner.to_sign())
        .show(context, |ui| frame.show(ui, contents));
}

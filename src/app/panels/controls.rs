//! The menus, the toolbar, the playback controls with their timeline, and the list of keys.

use egui::{Pos2, RichText, Stroke, Ui, vec2};

use super::widgets::{self, ACCENT, QUIET, TEXT};
use crate::app::actions::{Action, Menu, Panel};
use crate::app::intent::Intent;
use crate::app::pace::Speed;
use crate::app::status::Status;
use crate::app::text::t;
use crate::app::tool::Tool;
use crate::figures::grouped;
use crate::pattern::Generation;
use crate::simulation::WorldKind;

/// The actions that menus show as on or off.
pub fn switches() -> impl Iterator<Item = Action> {
    let actions = Menu::ALL.into_iter().flat_map(Menu::bindings).map(|binding| binding.action);
    actions.filter(|action| matches!(action, Action::Toggle(_) | Action::Follow))
}

pub fn menus(
    ui: &mut Ui,
    switches: &[(Action, bool)],
    can: impl Fn(Action) -> bool,
    intents: &mut Vec<Intent>,
) {
    ui.set_width(widgets::CARD_WIDTH);
    ui.spacing_mut().item_spacing.y = 5.0;
    egui::MenuBar::new().ui(ui, |ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding) = (2.0, vec2(6.0, 2.0));
        for menu in Menu::ALL {
            ui.menu_button(menu.title(), |ui| {
                ui.set_min_width(230.0);
                for binding in menu.bindings() {
                    let is_on = switches.contains(&(binding.action, true));
                    let button = egui::Button::new(binding.label())
                        .selected(is_on)
                        .shortcut_text(binding.key_name());
                    intents.extend(
                        ui.add_enabled(can(binding.action), button)
                            .clicked()
                            .then_some(Intent::Do(binding.action)),
                    );
                }
            });
        }
    });
    ui.separator();
}

pub fn toolbar(ui: &mut Ui, kind: WorldKind, chosen: Tool, intents: &mut Vec<Intent>) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (number, &(tool, name)) in Tool::all_for(kind).iter().enumerate() {
            let hint = format!("{} ({})", t!(format!("{name}-hint")), number + 1);
            let button =
                egui::Button::selectable(tool == chosen, t!(name)).min_size(vec2(44.0, 26.0));
            intents.extend(
                ui.add(button)
                    .on_hover_text(hint)
                    .clicked()
                    .then_some(Intent::Do(Action::Tool(number))),
            );
        }
    });
}

fn bar(ui: &Ui, centre: Pos2) {
    ui.painter().rect_filled(egui::Rect::from_center_size(centre, vec2(2.6, 12.0)), 0.5, TEXT);
}

/// Paints a triangle that points right if `way` is positive, and left if negative. `way` also scales it.
fn triangle(ui: &Ui, centre: Pos2, way: f32) {
    let corners =
        [vec2(-4.5, -6.0), vec2(4.5, 0.0), vec2(-4.5, 6.0)].map(|corner| centre + corner * way);
    ui.painter().add(egui::Shape::convex_polygon(corners.to_vec(), TEXT, Stroke::NONE));
}

fn icon(ui: &Ui, centre: Pos2, action: Action, is_playing: bool) {
    let at = |x: f32| centre + vec2(x, 0.0);
    let letters = |text: &str| {
        _ = ui.painter().text(
            centre,
            egui::Align2::CENTER_CENTER,
            text,
            egui::FontId::proportional(15.0),
            TEXT,
        )
    };
    match action {
        Action::Play if is_playing => [-3.0, 3.0].into_iter().for_each(|x| bar(ui, at(x))),
        Action::Play => triangle(ui, at(1.0), 1.25),
        Action::Step | Action::Back => {
            let way = if action == Action::Step { 1.0 } else { -1.0 };
            triangle(ui, at(2.5 * way), way);
            bar(ui, at(-5.0 * way));
        }
        Action::Reset => {
            bar(ui, at(-8.0));
            [-2.0, 6.0].into_iter().for_each(|x| triangle(ui, at(x), -0.9));
        }
        Action::Fit => {
            for way in [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)] {
                let corner = [vec2(2.5, 6.0), vec2(6.0, 6.0), vec2(6.0, 2.5)]
                    .map(|point| centre + point * way);
                ui.painter().line(corner.to_vec(), Stroke::new(1.4, TEXT));
            }
        }
        Action::Slower => letters("−"),
        Action::Faster => letters("+"),
        _ => letters("?"),
    }
}

pub fn transport(
    ui: &mut Ui,
    status: &Status,
    is_playing: bool,
    speed: Speed,
    intents: &mut Vec<Intent>,
) {
    let mut buttons = |ui: &mut Ui, actions: &[Action]| {
        for binding in actions.iter().filter_map(|action| action.binding()) {
            let response =
                widgets::icon_button(ui, &binding.label(), vec2(30.0, 26.0), |ui, centre| {
                    icon(ui, centre, binding.action, is_playing)
                });
            let response =
                response.on_hover_text(format!("{} ({})", binding.label(), binding.key_name()));
            intents.extend(response.clicked().then_some(Intent::Do(binding.action)));
        }
    };
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        buttons(ui, &[Action::Reset, Action::Back, Action::Play, Action::Step]);
        ui.separator();
        buttons(ui, &[Action::Slower]);
        let speed =
            speed.rate().map_or_else(|| t!("flat-out"), |rate| t!("speed", rate = grouped(rate)));
        ui.add_sized([104.0, 26.0], egui::Label::new(speed));
        buttons(ui, &[Action::Faster]);
        ui.separator();
        buttons(ui, &[Action::Fit, Action::Show(Panel::Keys)]);
    });
    timeline(ui, row.response.rect.width(), status, intents);
}

/// Shows a slider over the generations that have been reached.
fn timeline(ui: &mut Ui, width: f32, status: &Status, intents: &mut Vec<Intent>) {
    let (area, response) =
        ui.allocate_exact_size(vec2(width, 14.0), egui::Sense::CLICK | egui::Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Slider, true, t!("timeline")));
    let (track, timeline_status) = (area.shrink2(vec2(9.0, 5.5)), status.timeline_status);
    let span = (timeline_status.furthest.0 - timeline_status.first.0) as f64;
    let generation_at = |place: Pos2| {
        let share = f64::from((place.x - track.left()) / track.width()).clamp(0.0, 1.0);
        Generation(timeline_status.first.0 + (share * span).round() as u128)
            .min(timeline_status.furthest)
    };
    let wanted = response.interact_pointer_pos().map(generation_at);
    let shown = wanted.or(timeline_status.goal).unwrap_or(status.generation);
    let share =
        if span > 0.0 { ((shown.0 - timeline_status.first.0) as f64 / span).min(1.0) } else { 0.0 };
    let handle = track.lerp_inside(vec2(share as f32, 0.5));
    ui.painter().rect_filled(track, 1.5, QUIET.gamma_multiply(0.35));
    ui.painter().rect_filled(track.with_max_x(handle.x), 1.5, ACCENT.gamma_multiply(0.7));
    ui.painter().circle_filled(
        handle,
        if response.hovered() || wanted.is_some() { 6.0 } else { 4.5 },
        ACCENT,
    );
    let has_moved = ui.input(|input| {
        input.pointer.any_pressed()
            || input.pointer.any_released()
            || input.pointer.delta().x != 0.0
    });
    intents.extend(wanted.filter(|_| has_moved).map(Intent::Seek));
    if let Some(place) = response.hover_pos() {
        response.on_hover_text_at_pointer(t!(
            "timeline-hint",
            generation = widgets::count(generation_at(place).0)
        ));
    }
}

pub fn keys(ui: &mut Ui) {
    ui.spacing_mut().item_spacing.y = 1.0;
    for name in ["keys-pan", "keys-zoom", "keys-tools"] {
        widgets::line(ui, t!(name), t!(format!("{name}-how")));
    }
    for menu in Menu::ALL {
        ui.add_space(7.0);
        ui.label(RichText::new(menu.title()));
        for binding in menu.bindings().iter().filter(|binding| !binding.key_name().is_empty()) {
            widgets::line(ui, binding.label(), binding.key_name());
        }
    }
}

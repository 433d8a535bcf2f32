//! The look of the overlay, and the small parts that its panels are made of.

use egui::{
    Align, Align2, Color32, Context, CornerRadius, Layout, Margin, Response, RichText, Sense,
    Stroke, Ui, vec2,
};

use crate::app::intent::Intent;
use crate::app::sketch::Sketch;
use crate::app::text::t;
use crate::figures::grouped;

pub const TEXT: Color32 = Color32::from_rgb(0xe8, 0xec, 0xf1);
pub const QUIET: Color32 = Color32::from_rgb(0x8c, 0x98, 0xab);
pub const ACCENT: Color32 = Color32::from_rgb(0x6f, 0xdc, 0xc8);
pub const WARNING: Color32 = Color32::from_rgb(0xf2, 0xb8, 0x66);
const PANEL_FILL: Color32 = Color32::from_rgb(0x0e, 0x12, 0x1b);
const RAISED: Color32 = Color32::from_rgb(0x18, 0x1e, 0x2b);
const INSET_FILL: Color32 = Color32::from_rgb(0x07, 0x09, 0x0f);
/// The gap from the window's edge to a card, and the widths of the contents of the left and right cards.
pub const EDGE: f32 = 14.0;
pub const CARD_WIDTH: f32 = 226.0;
pub const SIDE_PANEL_WIDTH: f32 = 258.0;

pub fn style(context: &Context) {
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.scroll = egui::style::ScrollStyle::thin();
        let visuals = &mut style.visuals;
        visuals.window_fill = RAISED;
        visuals.window_stroke = Stroke::new(1.0, Color32::from_white_alpha(36));
        (visuals.extreme_bg_color, visuals.slider_trailing_fill) = (INSET_FILL, true);
        (visuals.window_shadow, visuals.popup_shadow) = Default::default();
        visuals.selection.bg_fill = Color32::from_rgb(0x1b, 0x5a, 0x5c);
        visuals.selection.stroke = Stroke::new(1.0, TEXT);
        visuals.weak_text_color = Some(QUIET);
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = TEXT;
        widgets.noninteractive.bg_stroke.color = Color32::from_white_alpha(18);
        for (state, light) in [
            (&mut widgets.inactive, 14),
            (&mut widgets.hovered, 30),
            (&mut widgets.active, 46),
            (&mut widgets.open, 30),
        ] {
            state.weak_bg_fill = Color32::from_white_alpha(light);
            state.bg_fill = PANEL_FILL.blend(Color32::from_white_alpha(light + 12));
            (state.bg_stroke, state.fg_stroke.color) = (Stroke::NONE, TEXT);
            state.corner_radius = CornerRadius::same(6);
        }
    });
}

pub fn frame() -> egui::Frame {
    egui::Frame::new()
        .fill(PANEL_FILL)
        .stroke(Stroke::new(1.0, Color32::from_white_alpha(18)))
        .corner_radius(10)
        .inner_margin(Margin::symmetric(14, 11))
}

fn area(name: &str, corner: Align2) -> egui::Area {
    egui::Area::new(egui::Id::unique(name)).fade_in(false).anchor(corner, -EDGE * corner.to_sign())
}

/// Returns the area of every card, from the bottom layer up.
pub fn places(context: &Context) -> Vec<egui::Rect> {
    context.memory(|memory| {
        memory.layer_ids().filter_map(|layer| memory.area_rect(layer.id)).collect()
    })
}

/// Shows a bar of controls, and returns its area.
pub fn card(
    context: &Context,
    name: &str,
    corner: Align2,
    contents: impl FnOnce(&mut Ui),
) -> egui::Rect {
    let frame = frame().inner_margin(Margin::symmetric(8, 6));
    area(name, corner).show(context, |ui| frame.show(ui, contents)).response.rect
}

/// Shows cards one under another, and returns their area.
pub fn column(
    context: &Context,
    name: &str,
    corner: Align2,
    contents: impl FnOnce(&mut Ui),
) -> egui::Rect {
    let column = area(name, corner).show(context, |ui| {
        ui.set_max_height(context.content_rect().height());
        ui.spacing_mut().item_spacing.y = 8.0;
        contents(ui);
    });
    column.response.rect
}

/// A card with a title and a button that closes it. It scrolls rather than go below `floor`.
pub struct SidePanel {
    pub title: String,
    pub close: Intent,
    pub width: f32,
    pub floor: f32,
}

impl SidePanel {
    pub fn show(
        self,
        ui: &mut Ui,
        intents: &mut Vec<Intent>,
        contents: impl FnOnce(&mut Ui, &mut Vec<Intent>),
    ) {
        frame().show(ui, |ui| {
            ui.set_width(self.width);
            ui.set_max_height((self.floor - ui.cursor().top() - 12.0).max(70.0));
            ui.spacing_mut().item_spacing.y = 5.0;
            let heading =
                egui::Label::new(RichText::new(&self.title).size(15.0).color(ACCENT)).truncate();
            let (_, is_closed) = egui::Sides::new().shrink_left().truncate().show(
                ui,
                |ui| ui.add(heading),
                close_button,
            );
            egui::ScrollArea::vertical()
                .id_salt(&self.title)
                .min_scrolled_height(24.0)
                .show(ui, |ui| contents(ui, intents));
            intents.extend(is_closed.then_some(self.close));
        });
    }
}

fn close_button(ui: &mut Ui) -> bool {
    icon_button(ui, &t!("close"), vec2(20.0, 20.0), |ui, centre| {
        for way in [vec2(4.0, 4.0), vec2(4.0, -4.0)] {
            ui.painter().line_segment([centre - way, centre + way], Stroke::new(1.3, QUIET));
        }
    })
    .clicked()
}

/// Shows a button with no frame. `paint` draws its icon, given the button's centre.
pub fn icon_button(
    ui: &mut Ui,
    label: &str,
    size: egui::Vec2,
    paint: impl FnOnce(&Ui, egui::Pos2),
) -> Response {
    let response = ui.add_sized(size, egui::Button::new("").frame_when_inactive(false));
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, label));
    paint(ui, response.rect.center());
    response
}

/// Shows a notice, and returns whether it is to stay. Only an error can be dismissed.
pub fn notice(context: &Context, text: &str, is_error: bool) -> bool {
    let area = area("notice", Align2::CENTER_TOP)
        .anchor(Align2::CENTER_TOP, vec2(0.0, 62.0))
        .order(egui::Order::Foreground)
        .interactable(is_error);
    let show = |ui: &mut Ui| {
        ui.set_max_width(400.0);
        // Any later lines may point to a place in a file, so they are set in monospace.
        let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
        ui.add(
            egui::Label::new(RichText::new(first).color(if is_error { WARNING } else { TEXT }))
                .wrap(),
        );
        if !rest.is_empty() {
            ui.add(
                egui::Label::new(RichText::new(rest).monospace().size(11.0).color(QUIET)).wrap(),
            );
        }
        !is_error || !ui.button(t!("dismiss")).clicked()
    };
    area.show(context, |ui| frame().show(ui, show).inner).inner
}

pub fn quiet(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).color(QUIET))
}

pub fn fine_print(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).size(11.0).color(QUIET))
}

/// Shows a name at the left, and its value at the right.
pub fn line(ui: &mut Ui, name: impl Into<String>, value: impl Into<String>) -> Response {
    tinted_line(ui, name, QUIET, value)
}

pub fn tinted_line(
    ui: &mut Ui,
    name: impl Into<String>,
    colour: Color32,
    value: impl Into<String>,
) -> Response {
    let row = ui.horizontal(|ui| {
        ui.label(RichText::new(name).color(colour));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(RichText::new(value).monospace().size(12.5))
        });
    });
    row.response
}

pub fn count(value: u128) -> String {
    if value < 10u128.pow(13) { grouped(value) } else { format!("{:.6e}", value as f64) }
}

/// Paints a sketch on a dark square.
pub fn tile(ui: &Ui, area: egui::Rect, sketch: &Sketch, colour: Color32) {
    ui.painter().rect_filled(area, 5.0, INSET_FILL);
    sketch.paint_within(ui.painter(), area.shrink(area.width() / 9.0), area.width() / 7.0, colour);
}

/// Shows a clickable row of a list: a sketch, a name and a line under it. `spare` points are left free at its
/// right.
pub fn entry(
    ui: &mut Ui,
    sketch: impl FnOnce() -> Sketch,
    name: &str,
    detail: &str,
    spare: f32,
) -> Response {
    let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), 42.0), Sense::CLICK);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name));
    if ui.is_rect_visible(area) {
        if response.contains_pointer() {
            ui.painter().rect_filled(area, 6.0, Color32::from_white_alpha(12));
        }
        tile(ui, egui::Rect::from_min_size(area.min, vec2(42.0, 42.0)), &sketch(), TEXT);
        for (text, y, size, colour) in [(name, 4.0, 13.0, TEXT), (detail, 23.0, 11.0, QUIET)] {
            let mut job = egui::text::LayoutJob::simple_singleline(
                text.into(),
                egui::FontId::proportional(size),
                colour,
            );
            job.wrap = egui::text::TextWrapping::truncate_at_width(area.width() - 54.0 - spare);
            ui.painter().galley(area.min + vec2(50.0, y), ui.painter().layout_job(job), colour);
        }
    }
    response
}

/// Gives a field the focus and selects its text, unless something else has the focus.
pub fn focus_if_free(mut field: egui::text_edit::TextEditOutput, ui: &Ui) {
    if ui.memory(|memory| memory.focused().is_none()) {
        field.response.request_focus();
        let all = egui::text::CCursorRange::select_all(&field.galley);
        field.state.cursor.set_char_range(Some(all));
        field.state.store(ui.ctx(), field.response.id);
    }
}

pub fn show_error(ui: &mut Ui, text: impl ToString) {
    ui.label(RichText::new(text.to_string()).size(12.0).color(WARNING));
}

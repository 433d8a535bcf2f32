//! The figures of the board, their plots, and the scale bar.

use egui::{Color32, RichText, Stroke, Ui, vec2};
use egui_plot::{HoverPosition, Line, Plot, VLine};

use super::widgets::{self, ACCENT, QUIET, TEXT, WARNING, count, line};
use crate::app::intent::Intent;
use crate::app::series::Series;
use crate::app::status::{Details, ForkStatus, LifeDetails, Status};
use crate::app::text::name_of_grid;
use crate::app::text::{counted, t};
use crate::engine::EngineKind;
use crate::figures::metric;
use crate::pattern::Generation;
use crate::rule::Parity;

/// The colours of a fork's two kinds of difference. They must match `shaders/mark.wgsl`.
pub const FORK_COLOURS: [Color32; 2] =
    [Color32::from_rgb(79, 158, 255), Color32::from_rgb(255, 97, 107)];
/// The colours of plants, blooms, bees, rabbits and foxes.
const GARDEN_COLOURS: [Color32; 5] = [
    Color32::from_rgb(107, 184, 84),
    Color32::from_rgb(232, 150, 200),
    Color32::from_rgb(255, 209, 64),
    Color32::from_rgb(242, 237, 227),
    Color32::from_rgb(247, 120, 50),
];

/// The most characters of a rule that the card shows. The rest are in its tooltip.
const LONGEST_RULE: usize = 26;

/// The card that shows the board's title, generation, population and speed.
pub struct Figures<'a> {
    pub title: &'a str,
    pub adapter: &'a str,
    pub status: &'a Status,
    pub is_playing: bool,
    pub plot: bool,
}

impl Figures<'_> {
    pub fn show(&self, ui: &mut Ui) {
        let status = self.status;
        ui.add(egui::Label::new(RichText::new(self.title).size(16.0).color(ACCENT)).truncate());
        let [width, height] =
            status.topology.sides().map(|side| side.map_or("∞".into(), |it| it.to_string()));
        let board = match &status.details {
            _ if status.topology.has_edges() => {
                t!(
                    "sized-grid",
                    width = width,
                    height = height,
                    kind = name_of_grid(status.topology.kind())
                )
            }
            Details::Life(_) => t!("plane"),
            Details::Weave(_) => t!("woven"),
            Details::Garden(_) => t!("fenced"),
        };
        match status.life() {
            Some(LifeDetails { rule, .. }) => {
                let spelling = rule.to_string();
                let start =
                    spelling.get(..LONGEST_RULE).filter(|start| start.len() < spelling.len());
                let shown = start.map_or(spelling.clone(), |start| format!("{start}…"));
                let in_full =
                    rule.name().map_or(spelling.clone(), |name| format!("{name}: {spelling}"));
                widgets::quiet(ui, format!("{shown} · {board}")).on_hover_text(in_full);
                if [Parity::Even, Parity::Odd]
                    .into_iter()
                    .any(|it| rule.holds_dead_cells(status.topology, it))
                {
                    widgets::fine_print(ui, t!("against-the-background"));
                }
            }
            None => _ = widgets::quiet(ui, board),
        }
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.add_space(4.0);
        line(ui, t!("generation"), count(status.generation.0));
        let measured =
            |value: f64| if self.is_playing && value > 0.0 { metric(value) } else { "–".into() };
        let colours = if status.populations.len() > 1 { &GARDEN_COLOURS[..] } else { &[ACCENT] };
        let names = status.populations.iter().map(|(name, _)| t!(name));
        let lines = Vec::from_iter(names.zip(colours.iter().copied()));
        for ((name, colour), &(_, population)) in lines.iter().zip(&status.populations) {
            widgets::tinted_line(
                ui,
                name,
                if lines.len() > 1 { *colour } else { QUIET },
                count(population),
            );
        }
        line(ui, t!("generations-a-second"), measured(status.rate));
        if let (Some(grid), Details::Life(_)) = (status.topology.finite(), &status.details) {
            line(ui, t!("updates-a-second"), measured(status.rate * grid.bounds().area() as f64))
                .on_hover_text(t!("updates-hint"));
        }
        if let Some(outer) = status.life().and_then(|life| life.outer.as_ref()) {
            line(ui, t!("outer-generation"), count(outer.generation));
            line(ui, t!("outer-population"), count(outer.cells.population()));
            if outer.reached_edge_at.is_some() {
                ui.colored_label(WARNING, t!("outer-edge"));
            }
        }
        ui.add_space(6.0);
        if self.plot && status.timeline_status.furthest > status.timeline_status.first {
            plot(ui, "populations", &status.series, &lines, status.generation);
            ui.add_space(6.0);
        }
        let engine = widgets::fine_print(ui, format!("{}: {}", status.engine, status.processor));
        if status.engine != EngineKind::Gpu {
            engine.on_hover_text(t!("drawn-by", adapter = self.adapter));
        }
    }
}

/// Plots a series. Several lines are drawn on a square-root scale, so that foxes show beside grass.
fn plot(ui: &mut Ui, name: &str, series: &Series, lines: &[(String, Color32)], now: Generation) {
    let power = if lines.len() > 1 { 2.0 } else { 1.0 };
    let label = move |hover: &HoverPosition| {
        let HoverPosition::NearDataPoint { plot_name, position, .. } = hover else { return None };
        let [generation, value] =
            [position.x, position.y.powf(power)].map(|value| count(value.round() as u128));
        Some(t!("plot-point", name = plot_name, value = value, generation = generation))
    };
    let plot = Plot::new(name)
        .height(if lines.len() > 1 { 76.0 } else { 52.0 })
        .min_size(vec2(8.0, 8.0))
        .include_y(0.0)
        .set_margin_fraction(vec2(0.01, 0.08));
    let plot = plot
        .show_axes(false)
        .show_grid(false)
        .show_crosshair(false)
        .allow_zoom(false)
        .allow_drag(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false);
    plot.label_formatter(label).show(ui, |plot| {
        for (which, (name, colour)) in lines.iter().enumerate() {
            let points: Vec<_> =
                series.line(which).into_iter().map(|[x, y]| [x, y.powf(power.recip())]).collect();
            plot.line(Line::new(name, points).color(*colour).width(1.3));
        }
        plot.vline(
            VLine::new("", now.0 as f64).color(QUIET.gamma_multiply(0.5)).allow_hover(false),
        );
    });
}

pub fn fork(
    ui: &mut Ui,
    fork: &ForkStatus,
    now: Generation,
    side_by_side: bool,
    intents: &mut Vec<Intent>,
) {
    line(ui, t!("fork-differences"), fork.differences.map_or("–".into(), count));
    plot(ui, "differences", &fork.series, &[(t!("fork-differences"), FORK_COLOURS[1])], now);
    for (name, colour) in ["fork-only-first", "fork-only-twin"].into_iter().zip(FORK_COLOURS) {
        ui.label(RichText::new(t!(name)).size(11.0).color(colour));
    }
    ui.horizontal(|ui| {
        for (name, is_split) in [("fork-side-by-side", true), ("fork-overlaid", false)] {
            intents.extend(
                ui.selectable_label(is_split == side_by_side, t!(name))
                    .clicked()
                    .then_some(Intent::SideBySide(is_split)),
            );
        }
    });
}

/// Shows a bar that is a round number of cells long, at `pitch` points to a cell.
pub fn scale_bar(ui: &mut Ui, pitch: f32) {
    let most = (100.0 / f64::from(pitch)).max(1.0);
    let decade = 10f64.powf(most.log10().floor());
    let cells = [5.0, 2.0, 1.0]
        .map(|digit| digit * decade)
        .into_iter()
        .find(|&cells| cells <= most)
        .unwrap_or(decade);
    let length = cells as f32 * pitch;
    if length > 110.0 {
        return;
    }
    widgets::frame().corner_radius(6).inner_margin(egui::Margin::symmetric(8, 4)).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        let text = counted("cells", cells as u128);
        ui.add(egui::Label::new(RichText::new(text).size(11.0).color(QUIET)).extend());
        let (area, _) = ui.allocate_exact_size(vec2(length, 5.0), egui::Sense::hover());
        ui.painter().line(
            vec![area.left_top(), area.left_bottom(), area.right_bottom(), area.right_top()],
            Stroke::new(1.0, TEXT),
        );
    });
}

//! Draws a report as SVG: a panel for each phase, with dots on a logarithmic axis.

use super::{GardenMeasurement, Measurement, Report, ResultRow};
use crate::figures::metric;
use crate::render::Theme;

const WIDTH: f64 = 900.0;
const AXIS: std::ops::Range<f64> = 360.0..820.0;
const ROW: f64 = 20.0;

#[derive(Clone, Copy)]
struct Colours {
    paper: &'static str,
    ink: &'static str,
    quiet: &'static str,
    grid: &'static str,
    gpu: &'static str,
    cpu: &'static str,
}

const DARK: Colours = Colours {
    paper: "#0a0d14",
    ink: "#e8ecf1",
    quiet: "#8c98ab",
    grid: "#1c2433",
    gpu: "#f2b866",
    cpu: "#6fdcc8",
};
const LIGHT: Colours = Colours {
    paper: "#ffffff",
    ink: "#14213d",
    quiet: "#5d6878",
    grid: "#e3e6eb",
    gpu: "#b45f06",
    cpu: "#0b7f70",
};

pub fn svg(report: &Report, theme: Theme) -> String {
    let colours = if theme == Theme::Light { LIGHT } else { DARK };
    let mut chart = Chart { colours, shapes: Vec::new(), y: 34.0 };
    let adapter = report.adapter.as_ref().map_or("none".into(), |facts| facts.label());
    chart.heading("toruslife: GPU against CPU");
    chart.note(&format!("CPU: {}, {}", report.processor, report.instructions));
    chart.note(&format!("Adapter: {adapter}"));
    chart.note("Further right is faster, on a logarithmic scale. A dot is the median, and its bar the range.");
    for results in report.results.chunk_by(|a, b| a.phase == b.phase) {
        chart.heading(&results[0].phase.title());
        chart.panel(&Vec::from_iter(results.iter().map(Measurement::row)));
    }
    if !report.gardens.is_empty() {
        chart.heading(GardenMeasurement::TITLE);
        chart.panel(&Vec::from_iter(report.gardens.iter().map(GardenMeasurement::row)));
    }
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{}\" font-family=\"sans-serif\" font-size=\"13\" stroke=\"none\">\n\
         <rect width=\"100%\" height=\"100%\" rx=\"10\" fill=\"{}\"/>\n{}\n</svg>\n",
        chart.y,
        colours.paper,
        chart.shapes.join("\n"),
    )
}

struct Chart {
    colours: Colours,
    shapes: Vec<String>,
    /// The middle of the row being drawn.
    y: f64,
}

impl Chart {
    fn text(&mut self, x: f64, anchor: &str, colour: &str, text: &str) {
        let text = text.replace(char::is_control, " ").replace('&', "&amp;").replace('<', "&lt;");
        let y = self.y + 4.5;
        self.shapes.push(format!(
            "<text x=\"{x:.1}\" y=\"{y}\" text-anchor=\"{anchor}\" fill=\"{colour}\">{text}</text>"
        ));
    }

    fn heading(&mut self, text: &str) {
        self.y += if self.shapes.is_empty() { 0.0 } else { ROW / 2.0 };
        self.text(24.0, "start", self.colours.ink, text);
        self.y += ROW;
    }

    fn note(&mut self, text: &str) {
        self.text(24.0, "start", self.colours.quiet, text);
        self.y += ROW;
    }

    fn line(&mut self, [x1, y1, x2, y2]: [f64; 4], colour: &str, width: f64) {
        self.shapes.push(format!(
            "<line x1=\"{x1:.1}\" y1=\"{y1}\" x2=\"{x2:.1}\" y2=\"{y2}\" stroke=\"{colour}\" stroke-width=\"{width}\"/>"
        ));
    }

    /// Each phase has an axis of its own, so raw and effective rates never share one.
    fn panel(&mut self, results: &[ResultRow]) {
        let rates = || results.iter().filter_map(|result| result.rates);
        let low = rates().map(|rates| rates.min.log10().floor()).reduce(f64::min).unwrap_or(0.0);
        let high = rates().map(|rates| rates.max.log10().ceil()).fold(low + 1.0, f64::max);
        let x_of =
            |rate: f64| AXIS.start + (AXIS.end - AXIS.start) * (rate.log10() - low) / (high - low);
        let sizes = results.chunk_by(|a, b| a.size == b.size);

        let bottom = self.y + ROW * (results.len() as f64 + sizes.clone().count() as f64 / 2.0);
        for decade in (low as i32..=high as i32).map(|power| 10f64.powi(power)) {
            self.text(
                x_of(decade),
                "middle",
                self.colours.quiet,
                &metric(decade).replace(".00", "").replace(".0", ""),
            );
            self.line(
                [x_of(decade), self.y + ROW / 2.0, x_of(decade), bottom],
                self.colours.grid,
                1.0,
            );
        }
        self.y += ROW;
        for size in sizes {
            self.text(24.0, "start", self.colours.quiet, size[0].size);
            for result in size {
                self.row(result, x_of);
                self.y += ROW;
            }
            self.y += ROW / 2.0;
        }
    }

    fn row(&mut self, result: &ResultRow, x_of: impl Fn(f64) -> f64) {
        let colour = match &result.contender[..3] {
            "GPU" => self.colours.gpu,
            "CPU" => self.colours.cpu,
            _ => self.colours.quiet,
        };
        self.text(AXIS.start - 14.0, "end", colour, result.contender);
        let Some(rates) = result.rates else {
            return self.text(AXIS.start + 8.0, "start", "#e5484d", "wrong result");
        };
        let (x, y) = (x_of(rates.median), self.y);
        self.line([AXIS.start, y, x, y], colour, 0.5);
        self.line([x_of(rates.min), y, x_of(rates.max), y], colour, 4.0);
        self.shapes.push(format!("<circle cx=\"{x:.1}\" cy=\"{y}\" r=\"4.5\" fill=\"{colour}\"/>"));
        self.text(x_of(rates.max) + 10.0, "start", self.colours.ink, &metric(rates.median));
    }
}

//! Draws a report as SVG: a panel for each phase, with dots on a logarithmic axis.

use super::{Measurement, Report};
use crate::figures::metric;

const WIDTH: f64 = 900.0;
const AXIS: std::ops::Range<f64> = 320.0..820.0;
const ROW: f64 = 20.0;
const INK: &str = "#e8ecf1";
const QUIET: &str = "#8c98ab";

pub fn svg(report: &Report) -> String {
    let mut chart = Chart { shapes: Vec::new(), y: 34.0 };
    let adapter = report.adapter.as_ref().map_or("none".into(), |facts| facts.label());
    for line in [
        format!("CPU: {}, {}", report.processor, report.instructions),
        format!("Adapter: {adapter}"),
    ] {
        chart.text(24.0, "start", QUIET, &line);
        chart.y += ROW;
    }
    for phase in report.results.chunk_by(|a, b| a.phase == b.phase) {
        chart.panel(phase);
    }
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{}\" font-family=\"sans-serif\" font-size=\"13\" stroke=\"none\">\n\
         <rect width=\"100%\" height=\"100%\" rx=\"10\" fill=\"#0a0d14\"/>\n{}\n</svg>\n",
        chart.y,
        chart.shapes.join("\n"),
    )
}

struct Chart {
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

    fn line(&mut self, [x1, y1, x2, y2]: [f64; 4], colour: &str, width: f64) {
        self.shapes.push(format!(
            "<line x1=\"{x1:.1}\" y1=\"{y1}\" x2=\"{x2:.1}\" y2=\"{y2}\" stroke=\"{colour}\" stroke-width=\"{width}\"/>"
        ));
    }

    /// Each phase has an axis of its own, so raw and effective rates never share one.
    fn panel(&mut self, results: &[Measurement]) {
        let rates = || results.iter().filter_map(|result| result.rates);
        let low = rates().map(|rates| rates.min.log10().floor()).reduce(f64::min).unwrap_or(0.0);
        let high = rates().map(|rates| rates.max.log10().ceil()).fold(low + 1.0, f64::max);
        let x_of =
            |rate: f64| AXIS.start + (AXIS.end - AXIS.start) * (rate.log10() - low) / (high - low);
        let sizes = results.chunk_by(|a, b| a.size == b.size);

        self.y += ROW / 2.0;
        self.text(24.0, "start", INK, &results[0].phase.title());
        self.y += ROW;
        let bottom = self.y + ROW * (results.len() as f64 + sizes.clone().count() as f64 / 2.0);
        for decade in (low as i32..=high as i32).map(|power| 10f64.powi(power)) {
            self.text(
                x_of(decade),
                "middle",
                QUIET,
                &metric(decade).replace(".00", "").replace(".0", ""),
            );
            self.line([x_of(decade), self.y + ROW / 2.0, x_of(decade), bottom], "#1c2433", 1.0);
        }
        self.y += ROW;
        for size in sizes {
            self.text(24.0, "start", QUIET, &size[0].size);
            for result in size {
                self.row(result, x_of);
                self.y += ROW;
            }
            self.y += ROW / 2.0;
        }
    }

    fn row(&mut self, result: &Measurement, x_of: impl Fn(f64) -> f64) {
        let colour = match &result.contender[..3] {
            "GPU" => "#f2b866",
            "CPU" => "#6fdcc8",
            _ => QUIET,
        };
        self.text(AXIS.start - 14.0, "end", colour, &result.contender);
        let Some(rates) = result.rates else {
            return self.text(AXIS.start + 8.0, "start", "#ff7b72", "wrong result");
        };
        let (x, y) = (x_of(rates.median), self.y);
        self.line([AXIS.start, y, x, y], colour, 0.5);
        self.line([x_of(rates.min), y, x_of(rates.max), y], colour, 4.0);
        self.shapes.push(format!("<circle cx=\"{x:.1}\" cy=\"{y}\" r=\"4.5\" fill=\"{colour}\"/>"));
        self.text(x_of(rates.max) + 10.0, "start", INK, &metric(rates.median));
    }
}

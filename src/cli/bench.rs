//! `toruslife bench`.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use serde::Serialize;

use super::global_args::GlobalArgs;
use super::terminal::{self, Spinner};
use super::{saving, values};
use crate::bench::tune::Tuning;
use crate::bench::{self, BenchPlan, Ceiling, GardenMeasurement, Measurement, Report, ResultRow};
use crate::engine::{EngineError, EngineKind};
use crate::figures::{grouped, metric};
use crate::gpu::AdapterClass;
use crate::render::Theme;
use crate::simulation::Settings;
use crate::topology::{Edges, FiniteGrid};

#[derive(clap::Args)]
pub struct BenchArgs {
    /// The tori to measure [default: 1024,4096,16384, or --size]
    #[arg(long, value_name = "N|WxH,...", value_delimiter = ',')]
    sizes: Vec<FiniteGrid>,
    /// Timings of each case
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=1000))]
    repeats: u32,
    /// Also draw the results as an SVG chart
    #[arg(long, short = 'o', value_name = "FILE", value_parser = values::path(values::svg))]
    svg: Option<PathBuf>,
    /// The chart's colours: dark or light
    #[arg(long, default_value_t, requires = "svg")]
    theme: Theme,
    /// Try the GPU kernel's shapes, and remember the fastest for this adapter
    #[arg(long, conflicts_with = "svg")]
    tune: bool,
    /// Check the GPU against a naive stepper and the CPU, then tune it, then run the benchmark
    #[arg(long, conflicts_with = "tune")]
    full: bool,
}

/// The results of whichever parts of the command were run.
#[derive(Default, Serialize)]
struct Outcome {
    #[serde(skip_serializing_if = "Option::is_none")]
    checks_passed: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tuning: Option<Tuning>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tuning_file: Option<String>,
    #[serde(flatten)]
    report: Option<Report>,
}

pub fn run(args: &BenchArgs, shared: &GlobalArgs) -> anyhow::Result<()> {
    saving::check_writable(args.svg.as_deref())?;
    let (mut settings, mut outcome) = (shared.headless_settings(), Outcome::default());
    shared.given.refuse_spare_adapter(&settings)?;
    if settings.engine == Some(EngineKind::HashLife) {
        shared
            .given
            .refuse(&["engine"], "hashlife cannot be used with bench, which measures tori")?;
    } else if args.tune {
        let unused = ["sizes", "repeats", "rule", "seed", "density"];
        shared.given.refuse(&unused, "cannot be used with --tune")?;
    }
    let spinner = Spinner::new();
    let progress = &mut |message: &str| spinner.show(message);
    if args.tune || args.full {
        let gpu = settings.devices.open_gpu()?;
        if args.full {
            outcome.checks_passed = Some(bench::check::check(&gpu, &settings, progress)?);
        }
        let found = bench::tune::tune(&gpu, &settings, progress)?;
        let known = &settings.devices.known_adapters;
        let file = known.remember_tuned(&gpu.facts, found.best);
        let file = file.context("cannot remember the fastest shape")?;
        // Whatever failed before is checked again at its next use.
        known.revise(&gpu.facts, |record| {
            record.checks.retain(|_, has_passed| *has_passed);
            (record.shape, record.life) = (Some(found.best), Some(found.speed));
            record.garden = None;
        });
        (outcome.tuning, outcome.tuning_file) = (Some(found), Some(file.display().to_string()));
        settings.devices.gpu = Some(gpu);
    }
    if !args.tune {
        outcome.report = Some(bench::race(&plan(args, settings)?, progress)?);
    }
    drop(spinner);

    let chart = args.svg.as_ref().zip(outcome.report.as_ref());
    let saved = chart.map_or(Ok(()), |(path, report)| {
        saving::save(path, bench::chart::svg(report, args.theme).as_bytes())
    });
    let printed = terminal::say(terminal::either(shared.json, &outcome, outcome.text())?);
    saving::all_of([saved, printed.map_err(Into::into)])?;
    let Some(report) = &outcome.report else { return Ok(()) };
    ensure!(
        report.results.iter().all(|result| result.rates.is_some())
            && report.gardens.iter().all(|result| result.rates.is_some()),
        "the contenders' results differ"
    );
    Ok(())
}

fn plan(args: &BenchArgs, settings: Settings) -> anyhow::Result<BenchPlan> {
    // A grid in the rule is timed itself, and gives its edges to the other sizes.
    let own = settings
        .topology()?
        .map(|asked| asked.finite().ok_or(EngineError::NeedsFiniteGrid("a benchmark")));
    let own = own.transpose()?;
    let edges = own.map_or(Edges::TORUS, FiniteGrid::edges);
    let sized = args.sizes.iter().map(|size| FiniteGrid::new(size.width(), size.height(), edges));
    let named: Vec<FiniteGrid> = sized.chain(own.map(Ok)).collect::<Result<_, _>>()?;
    let is_large_gpu =
        settings.devices.gpu.as_ref().is_some_and(|gpu| gpu.facts.class == AdapterClass::Discrete);
    let has_two_states = settings.rule.as_ref().is_none_or(|it| it.rule.two_state().is_some());
    let sides = [
        (1024, true),
        (4096, true),
        (16384, has_two_states || is_large_gpu),
        (65536, has_two_states && is_large_gpu),
    ];
    let usual = sides.into_iter().filter_map(|(side, is_timed)| is_timed.then_some(side));
    let (sizes, time_limit_seconds) = match named.is_empty() {
        true => (usual.map(|side| FiniteGrid::torus(side, side)).collect::<Result<_, _>>()?, 4.0),
        false => (named, f64::MAX),
    };
    Ok(BenchPlan { settings, sizes, repeats: args.repeats, time_limit_seconds })
}

impl Outcome {
    fn text(&self) -> String {
        let mut parts = Vec::new();
        parts.extend(self.checks_passed.map(|count| format!("The GPU passed all {count} checks.")));
        if let (Some(tuning), Some(file)) = (&self.tuning, &self.tuning_file) {
            let mut rows = vec![vec![
                format!("Kernel shapes at {}", tuning.size),
                "fresh, raw".into(),
                "quiet, effective".into(),
            ]];
            rows.extend(tuning.trials.iter().map(|trial| {
                vec![trial.shape.to_string(), metric(trial.fresh), metric(trial.quiet)]
            }));
            parts.push(terminal::table(&rows, 1));
            parts.push(format!("Fastest: {}. Remembered in {file}.", tuning.best));
        }
        if let Some(report) = &self.report {
            parts.push(machine(report));
            parts.extend(report.results.chunk_by(|a, b| a.phase == b.phase).map(phase_table));
            parts.extend(report.ceiling.map(|Ceiling { rate, share }| {
                let (rate, percent) = (metric(rate), 100.0 * share);
                format!("At its best the GPU made {percent:.0}% of its arithmetic ceiling, {rate}.")
            }));
            let gardens = report.gardens.iter().map(GardenMeasurement::row);
            parts.extend(
                (!report.gardens.is_empty())
                    .then(|| rates_table(GardenMeasurement::TITLE, gardens)),
            );
            parts.extend(
                (!report.skipped.is_empty())
                    .then(|| format!("Left out\n  {}", report.skipped.join("\n  "))),
            );
        }
        parts.join("\n\n")
    }
}

fn machine(report: &Report) -> String {
    let lines = [
        ("CPU", Some(format!("{}, {}", report.processor, report.instructions))),
        (
            "adapter",
            report
                .adapter
                .as_ref()
                .map(|facts| format!("{}, {}, {}", facts.label(), facts.backend, facts.driver)),
        ),
        ("kernel", report.shape.clone()),
        ("bgolly", report.bgolly.clone()),
    ];
    terminal::facts(lines.into_iter().filter_map(|(name, value)| Some((name, value?))))
}

fn phase_table(results: &[Measurement]) -> String {
    rates_table(&results[0].phase.title(), results.iter().map(Measurement::row))
}

fn rates_table<'a>(title: &str, results: impl Iterator<Item = ResultRow<'a>>) -> String {
    let mut rows = vec![
        ["size", "contender", "generations", "median", "spread", "runs"].map(String::from).to_vec(),
    ];
    rows.extend(results.map(|ResultRow { size, contender, generations, rates }| {
        let mut row = vec![size.into(), contender.into(), grouped(generations)];
        match rates {
            Some(rates) => row.extend([
                metric(rates.median),
                format!("{:.0}%", 100.0 * rates.spread()),
                rates.repeats.to_string(),
            ]),
            None => row.push("WRONG RESULT".into()),
        }
        row
    }));
    format!("{title}\n{}", terminal::table(&rows, 2))
}

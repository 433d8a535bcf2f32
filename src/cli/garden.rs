//! `toruslife run` on a garden.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Context;
use serde::Serialize;

use super::args::Shared;
use super::run::Run;
use super::terminal::{self, Progress};
use crate::engine::EngineKind;
use crate::figures::{grouped, metric};
use crate::formats::{AtomicFile, FileKind, Format};
use crate::garden::{Events, Garden, Ground, Kind, Tally};
use crate::simulation::{Error, Origin, Settings};

#[derive(Serialize)]
struct Report {
    generation: u64,
    #[serde(flatten)]
    populations: BTreeMap<&'static str, u32>,
    births: BTreeMap<&'static str, u64>,
    arrivals: BTreeMap<&'static str, u64>,
    deaths: BTreeMap<&'static str, u64>,
    digest: String,
    engine: EngineKind,
    processor: String,
    steps: u64,
    seconds: f64,
    interrupted: bool,
}

pub fn run(origin: Origin, args: &Run, shared: &Shared) -> anyhow::Result<()> {
    let is_snapshot =
        |path: &Path| FileKind::of(path).is_ok_and(|kind| kind.format == Format::Snapshot);
    anyhow::ensure!(args.output.as_deref().is_none_or(is_snapshot), "a garden is saved as .tlife");
    let gens = args.gens.unwrap_or(0);
    let mut world = origin.open(&Settings { horizon: Some(gens), ..shared.headless_settings() })?;
    let garden = world.garden().context("a weave is made with `toruslife weave`, not run")?;
    terminal::catch_interrupts(|| {})?;

    let is_printed = args.csv.as_deref().is_some_and(super::values::is_stdout);
    let path = args.csv.as_deref().filter(|_| !is_printed);
    let failed = Error::saving(path.unwrap_or(Path::new("")));
    let file = path.map(AtomicFile::create).transpose().map_err(failed)?;
    let out: Box<dyn Write> = match &file {
        Some(file) => Box::new(file.file()),
        None if is_printed => Box::new(io::stdout()),
        None => Box::new(io::sink()),
    };
    let mut series = Series { out: io::BufWriter::new(out), outcome: Ok(()) };
    let first = garden.generation();
    // With nothing else to be saved, a series that cannot be written ends the run.
    let seconds = step(garden, gens, &mut series, args.output.is_some())?;
    let written = series.finish();

    let report = Report::of(garden, garden.generation() - first, gens, seconds)?;
    let text = terminal::either(shared.json, &report, report.text(garden))?;
    if let Some(path) = &args.output {
        world.save(path, &|| terminal::interrupts() > 1)?;
    }
    match file {
        Some(file) => written.and_then(|()| file.commit()).map_err(failed)?,
        None => written?,
    }
    match is_printed {
        true => terminal::note(text),
        false => terminal::say(text)?,
    }
    Ok(())
}

/// Rows of populations. The first failure to write one is kept for later.
struct Series<W> {
    out: W,
    outcome: io::Result<()>,
}

impl<W: Write> Series<W> {
    fn finish(mut self) -> io::Result<()> {
        self.outcome.and_then(|()| self.out.flush())
    }

    fn row(&mut self, first: impl ToString, rest: [impl ToString; 5]) {
        if self.outcome.is_ok() {
            self.outcome = writeln!(
                self.out,
                "{},{}",
                first.to_string(),
                rest.map(|field| field.to_string()).join(",")
            );
        }
    }
}

/// Returns the seconds spent stepping.
fn step(
    garden: &mut Garden,
    gens: u64,
    series: &mut Series<impl Write>,
    must_finish: bool,
) -> anyhow::Result<f64> {
    let (progress, mut taken, mut time) = (Progress::new(gens, "generations"), 0, Duration::ZERO);
    series.row("generation", Tally::NAMES);
    series.row(garden.generation(), garden.tally().populations());
    while taken < gens && progress.update(taken) && (must_finish || series.outcome.is_ok()) {
        let (started, next) = (Instant::now(), garden.generation() + 1);
        let tallies = garden.advance(gens - taken, started + Duration::from_millis(100))?;
        (taken, time) = (taken + tallies.len() as u64, time + started.elapsed());
        (next..)
            .zip(tallies)
            .for_each(|(generation, tally)| series.row(generation, tally.populations()));
    }
    Ok(time.as_secs_f64())
}

impl Report {
    fn of(garden: &mut Garden, steps: u64, wanted: u64, seconds: f64) -> anyhow::Result<Self> {
        let Events { births, arrivals, deaths } = garden.events();
        let [births, arrivals, deaths] = [births, arrivals, deaths]
            .map(|counts| Tally::NAMES[2..].iter().copied().zip(counts).collect());
        Ok(Self {
            generation: garden.generation(),
            populations: Tally::NAMES.into_iter().zip(garden.tally().populations()).collect(),
            births,
            arrivals,
            deaths,
            digest: garden.digest()?,
            engine: garden.engine_kind(),
            processor: garden.processor(),
            steps,
            seconds,
            interrupted: steps < wanted,
        })
    }

    fn text(&self, garden: &Garden) -> String {
        let count = |name| grouped(self.populations[name]);
        let mut lines = vec![
            (
                "generation",
                grouped(self.generation) + if self.interrupted { " (interrupted)" } else { "" },
            ),
            ("plants", format!("{}, of which {} in bloom", count("plants"), count("blooms"))),
        ];
        lines.extend(Kind::ALL.map(|kind| Tally::NAMES[2 + kind.index()]).map(|name| {
            let [births, arrivals, deaths] =
                [&self.births, &self.arrivals, &self.deaths].map(|counts| grouped(counts[name]));
            (name, format!("{} ({births} born, {arrivals} arrived, {deaths} died)", count(name)))
        }));
        let ground = match garden.ground() {
            Ground::Fenced => "20x20, fenced".into(),
            ground => ground.topology().to_string(),
        };
        let rate = (self.steps > 0)
            .then(|| format!(", {} generations/s", metric(self.steps as f64 / self.seconds)));
        lines.extend([
            ("digest", self.digest.clone()),
            ("garden", ground),
            ("engine", format!("{}: {}", self.engine, self.processor)),
            ("time", format!("{:.3} s{}", self.seconds, rate.unwrap_or_default())),
        ]);
        terminal::facts(lines)
    }
}

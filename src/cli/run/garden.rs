//! `toruslife run` on a garden.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Context;
use serde::Serialize;

use super::RunArgs;
use super::series::SeriesFile;
use crate::cli::global_args::GlobalArgs;
use crate::cli::progress_file::ProgressFile;
use crate::cli::terminal::{self, Bar};
use crate::cli::{saving, signals};
use crate::engine::EngineKind;
use crate::figures::{grouped, metric};
use crate::formats::{self, FileKind, Format};
use crate::garden::{Events, Garden, GardenShape, Kind, Tally};
use crate::simulation::{Error, Origin, Settings, Source, World};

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
    #[serde(skip_serializing_if = "Option::is_none")]
    resumed_from: Option<u64>,
}

pub fn run(
    origin: Origin,
    args: &RunArgs,
    shared: &GlobalArgs,
    settings: Settings,
) -> anyhow::Result<()> {
    let is_snapshot =
        |path: &Path| FileKind::of(path).is_ok_and(|kind| kind.format == Format::Snapshot);
    let output = args.output.as_deref();
    anyhow::ensure!(output.is_none_or(is_snapshot), "a garden is saved as .tlife");
    let gens = args.gens.unwrap_or(0);
    let mut world = origin.open(&Settings { horizon: Some(gens), ..settings })?;
    let garden = world.garden().context("a weave is made with `toruslife weave`, not run")?;
    let (first, mut series) = (garden.generation(), SeriesFile::new(args.csv.as_deref())?);

    // Rows that have been printed cannot be printed again, so such a run is not resumed.
    let beside = output.or(args.csv.as_deref()).filter(|_| !series.is_printed);
    if beside.is_none() {
        shared.given.refuse(&["save_every"], "needs its outputs to be files")?;
    }
    let job = || Ok(format!("{} {gens} {}", garden.fingerprint()?, args.csv.is_some()));
    let mut file = ProgressFile::beside(beside, &args.saving, job)?;
    let resumed_from = file.resume(&["tlife"], |path| {
        let Origin::SavedGarden(_, frame) = Source::Named(path.into()).read()? else {
            anyhow::bail!("it is not a garden")
        };
        anyhow::ensure!(Garden::shape_of(&frame)? == garden.shape(), "it is of another run");
        garden.reread(*frame)?;
        let steps = garden.generation().checked_sub(first).filter(|&steps| steps <= gens);
        series.resume(file.find("csv"), steps.context("it is of another run")?)?;
        Ok(garden.generation())
    })?;
    if resumed_from.is_none() {
        series.row("generation", Tally::NAMES);
        series.row(first, garden.tally().populations());
    }
    signals::catch(|_| {})?;

    let mut job = Job { world: &mut world, series, file: &mut file, first, gens };
    // With nothing else to be saved, a series that cannot be written ends the run.
    let stepped = job.step(output.is_some());
    let is_resumable =
        stepped.is_ok() && !job.is_done() && !saving::is_the_same_file(&args.source, output);
    if is_resumable && job.file.is_worth_keeping() {
        job.save_progress();
    }
    let (is_printed, series) = (job.series.is_printed, job.series);
    let seconds = match stepped {
        Ok(seconds) => seconds,
        Err(error) => {
            let error = if output.is_some() {
                saving::rescued(error, world.generation(), |it| world.rescue(output, it))
            } else {
                error.into()
            };
            return saving::all_of([Err(error), series.salvage()]);
        }
    };
    let saved = output.map_or(Ok(()), |path| saving::save_world(&mut world, path));
    saving::all_of([saved, series.finish()])?;
    if is_resumable {
        file.say_how_to_resume()
    } else {
        file.remove()
    }

    let garden = world.garden().expect("it was a garden before");
    let steps = garden.generation() - resumed_from.unwrap_or(first);
    let interrupted = garden.generation() - first < gens;
    let report = Report { interrupted, resumed_from, ..Report::of(garden, steps, seconds)? };
    let text = terminal::either(shared.json, &report, report.text(garden))?;
    match is_printed {
        true => terminal::note(text),
        false => terminal::say(text)?,
    }
    Ok(())
}

struct Job<'a> {
    world: &'a mut World,
    series: SeriesFile,
    file: &'a mut ProgressFile,
    first: u64,
    gens: u64,
}

impl Job<'_> {
    fn taken(&self) -> u64 {
        self.world.generation().0 as u64 - self.first
    }

    fn is_done(&self) -> bool {
        self.taken() == self.gens
    }

    /// Returns the seconds spent stepping.
    fn step(&mut self, must_finish: bool) -> Result<f64, Error> {
        let (bar, mut time) = (Bar::new(self.gens, "generations"), Duration::ZERO);
        while !self.is_done() && bar.update(self.taken()) && (must_finish || self.series.is_sound())
        {
            if self.file.is_due() {
                self.save_progress();
            }
            let (started, left) = (Instant::now(), self.gens - self.taken());
            let garden = self.world.garden().expect("it was a garden before");
            let next = garden.generation() + 1;
            let tallies = garden.advance(left, started + crate::cli::SLICE)?;
            time += started.elapsed();
            for (generation, tally) in (next..).zip(tallies) {
                self.series.row(generation, tally.populations());
            }
        }
        Ok(time.as_secs_f64())
    }

    /// Saves the rows before the garden, so that the saved rows always reach the saved garden's generation.
    fn save_progress(&mut self) {
        let extensions: &[&str] =
            if self.series.is_a_file() { &["csv", "tlife"] } else { &["tlife"] };
        self.file.save(extensions, |path| match &*formats::extension(path) {
            "csv" => self.series.copy_to(path).map_err(Error::saving(path)),
            _ => self.world.save(path, signals::UNTIL_GIVEN_UP),
        });
    }
}

impl Report {
    fn of(garden: &mut Garden, steps: u64, seconds: f64) -> anyhow::Result<Self> {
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
            interrupted: false,
            resumed_from: None,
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
        let shape = match garden.shape() {
            GardenShape::Fenced => "20x20, fenced".into(),
            shape => shape.topology().to_string(),
        };
        let rate = (self.steps > 0)
            .then(|| format!(", {} generations/s", metric(self.steps as f64 / self.seconds)));
        lines.extend([
            ("digest", self.digest.clone()),
            ("garden", shape),
            ("engine", format!("{}: {}", self.engine, self.processor)),
            ("time", format!("{:.3} s{}", self.seconds, rate.unwrap_or_default())),
        ]);
        terminal::facts(lines)
    }
}

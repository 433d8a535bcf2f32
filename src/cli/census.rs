//! `toruslife census`: of a board, of many soups, or of searches that were run apart.

use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Context;
use serde::Serialize;

use super::args::{SOURCE_HELP, Shared};
use super::counts::{csv, table};
use super::terminal::{self, Progress};
use super::values;
use crate::census::{self, Haul, Naturalist, Place};
use crate::figures::{counted, grouped, metric, parse_count};
use crate::formats;
use crate::pattern::Generation;
use crate::topology::Topology;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("subject").required(true)))]
pub struct Census {
    #[arg(help = SOURCE_HELP, group = "subject")]
    source: Option<PathBuf>,
    /// Step this many generations first [default: until it has settled, or 100,000]
    #[arg(long, short, value_name = "N", value_parser = parse_count, conflicts_with = "merge")]
    gens: Option<u64>,
    /// Run this many of Catagolue's 16x16 soups for --seed, each until it settles or for --gens
    #[arg(long, value_name = "N", value_parser = parse_count, group = "subject")]
    soups: Option<u64>,
    /// Run only the i-th of n equal parts of the soups. Count from 1 or from 0
    #[arg(long, value_name = "I/N", value_parser = shard, conflicts_with_all = ["source", "merge"])]
    shard: Option<Shard>,
    /// Add up searches that were saved as JSON
    #[arg(long, value_name = "FILE", num_args = 1.., group = "subject")]
    merge: Vec<PathBuf>,
    /// Print the table as CSV
    #[arg(long)]
    csv: bool,
    /// Also save the result, as .json or .csv
    #[arg(long, short, value_name = "FILE", value_parser = values::path(is_csv))]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy)]
struct Shard {
    /// From 0.
    index: u64,
    count: u64,
}

impl Shard {
    fn of(self, soups: u64) -> Range<u64> {
        let edge =
            |index: u64| (u128::from(soups) * u128::from(index) / u128::from(self.count)) as u64;
        edge(self.index)..edge(self.index + 1)
    }
}

/// Part 0 is part n, so that job arrays may count either way.
fn shard(text: &str) -> Result<Shard, &'static str> {
    let numbers = text
        .split_once('/')
        .and_then(|(i, n)| Some((i.parse::<u64>().ok()?, n.parse::<u64>().ok()?)));
    let (index, count) =
        numbers.filter(|&(i, n)| i <= n && n > 0).ok_or("expected a part such as 3/8")?;
    Ok(Shard { index: index.checked_sub(1).unwrap_or(count - 1), count })
}

fn is_csv(path: &Path) -> Result<bool, &'static str> {
    match &*formats::extension(path) {
        "csv" => Ok(true),
        "json" => Ok(false),
        _ => Err("the name must end in .json or .csv"),
    }
}

#[derive(Serialize)]
struct Report<T> {
    #[serde(flatten)]
    subject: T,
    total: u64,
    seconds: f64,
    interrupted: bool,
}

#[derive(Serialize)]
struct Board {
    generation: Generation,
    population: u128,
    rule: String,
    /// Whether it settled, if it was run until it did.
    settled: Option<bool>,
    #[serde(flatten)]
    census: census::Census,
    /// The part of `seconds` that was not spent stepping.
    counting_seconds: f64,
}

#[derive(Serialize)]
struct Search {
    soups: u64,
    #[serde(flatten)]
    haul: Haul,
}

/// A result in each form that it may be asked for.
struct Forms {
    text: String,
    json: String,
    csv: Vec<u8>,
}

/// The options that describe a board, which searches do not have.
const OF_A_BOARD: &[&str] = &["terrain", "size", "density", "engine", "adapter", "ring", "outer"];

pub fn run(args: &Census, shared: &Shared) -> anyhow::Result<()> {
    anyhow::ensure!(!(args.csv && shared.json), "give either --csv or --json");
    super::check_writable(args.output.as_deref())?;
    let forms = match (&args.source, args.soups) {
        (Some(source), _) => of_a_board(source, args.gens, shared)?,
        (_, Some(soups)) => {
            shared.given.refuse(OF_A_BOARD, "cannot be used with --soups")?;
            of_soups(args.shard.map_or(0..soups, |shard| shard.of(soups)), args.gens, shared)?
        }
        _ => {
            let idle = [OF_A_BOARD, &["seed", "rule"]].concat();
            shared.given.refuse(&idle, "cannot be used with --merge")?;
            of_files(&args.merge)?
        }
    };
    // Neither a full disk nor a closed pipe keeps the result from the other.
    let saved = args.output.as_deref().map(|path| match is_csv(path) {
        Ok(true) => super::save(path, &forms.csv),
        _ => super::save(path, format!("{}\n", forms.json).as_bytes()),
    });
    let printed = match () {
        () if args.csv => io::stdout().write_all(&forms.csv),
        () => terminal::say(if shared.json { forms.json } else { forms.text }),
    };
    saved.transpose()?;
    Ok(printed?)
}

fn of_a_board(source: &Path, gens: Option<u64>, shared: &Shared) -> anyhow::Result<Forms> {
    let start = shared.given.read(source)?.into_life()?;
    let gens = if shared.outer { gens.map(super::inner_generations).transpose()? } else { gens };
    let limit = gens.unwrap_or(Naturalist::PATIENCE);
    let mut simulation = super::open_for(start, limit, gens.is_none(), shared)?;
    let rule = simulation.header().rule;
    anyhow::ensure!(!rule.has_b0(), census::Error::B0(rule));
    terminal::catch_interrupts(|| {})?;
    let (progress, started) = (Progress::new(limit, "generations"), Instant::now());
    let settled = match gens {
        Some(gens) => simulation.run(gens, |done| progress.update(done)).map(|_| None)?,
        None => Some(
            super::unless_stopped(simulation.run_until_calm(limit, &|done| progress.update(done)))?
                == Some(true),
        ),
    };
    drop(progress);
    let (interrupts, stepped) = (terminal::interrupts(), Instant::now());
    // The first Ctrl-C ends the run, and what is there is counted.
    let census = simulation.census(&|| terminal::interrupts() <= interrupts)?;
    let counting_seconds = stepped.elapsed().as_secs_f64();

    let generation = simulation.generation();
    let population = simulation.population()?;
    let total = census.total();
    let place = |Place { x, y, .. }: &Place| format!("({x}, {y})");
    let mut text =
        table(&census.objects, |all| all.iter().take(3).map(place).collect::<Vec<_>>().join(" "));
    text += &format!("\n\n{} at generation {}", counted(total, "object"), grouped(generation.0));
    text += match settled {
        _ if interrupts > 0 => " (interrupted)",
        Some(true) => ", by when it had settled",
        Some(false) => ", by when it had not settled",
        None => "",
    };
    text += &format!("; counted in {counting_seconds:.3} s");
    if census.active_cells > 0 {
        text += &format!(
            "\n{} of {} live cells are still active, or in clumps too large to name",
            grouped(census.active_cells),
            grouped(population)
        );
    }
    let csv = csv(&census.objects, census.active_cells, place)?;
    let subject =
        Board { generation, population, rule: rule.to_string(), settled, census, counting_seconds };
    let report = Report {
        subject,
        total,
        seconds: started.elapsed().as_secs_f64(),
        interrupted: interrupts > 0,
    };
    Ok(Forms {
        text: text.trim_start_matches('\n').to_owned(),
        json: serde_json::to_string(&report)?,
        csv,
    })
}

fn of_soups(numbers: Range<u64>, gens: Option<u64>, shared: &Shared) -> anyhow::Result<Forms> {
    let (settings, rule) = (shared.settings(), shared.rule.unwrap_or_default());
    anyhow::ensure!(
        rule.topology == Topology::Plane,
        "Catagolue's soups run on the plane; leave the torus out of --rule"
    );
    let mut naturalist = Naturalist::new(rule.rule, Topology::Plane, settings.cpu_options());
    naturalist.max_period = settings.max_period;
    terminal::catch_interrupts(|| {})?;
    let (progress, started) = (Progress::new(numbers.end - numbers.start, "soups"), Instant::now());
    let limit = gens.unwrap_or(Naturalist::PATIENCE);
    let haul = naturalist.search(&shared.seed, numbers, limit, &|done| progress.update(done))?;
    drop(progress);
    of_a_haul(haul, Some(started.elapsed().as_secs_f64()))
}

fn of_files(paths: &[PathBuf]) -> anyhow::Result<Forms> {
    let mut sum: Option<Haul> = None;
    for path in paths {
        let mut add = || -> anyhow::Result<Haul> {
            let haul = Haul::read(&std::fs::read(path)?)?;
            Ok(sum.take().unwrap_or_else(|| haul.emptied()).merge(haul)?)
        };
        sum = Some(add().with_context(|| format!("cannot merge {}", path.display()))?);
    }
    of_a_haul(sum.context("there is nothing to merge")?, None)
}

fn of_a_haul(haul: Haul, seconds: Option<f64>) -> anyhow::Result<Forms> {
    let (soups, total, interrupted) = (haul.soups(), haul.total(), terminal::interrupts() > 0);
    let source = |number: &u64| format!("soup:{}:{number}", haul.seed);
    let mut text =
        table(&haul.objects, |all| all.iter().take(2).map(source).collect::<Vec<_>>().join(" "));
    let ranges = haul.ranges.iter().filter(|range| !range.is_empty());
    let ranges: Vec<_> =
        ranges.map(|range| format!("{} to {}", range.start, range.end - 1)).collect();
    text += &format!(
        "\n\n{} from {} of seed {:?}",
        counted(total, "object"),
        counted(soups, "soup"),
        haul.seed
    );
    if !ranges.is_empty() {
        text += &format!(" ({})", ranges.join(", "));
    }
    if let Some(seconds) = seconds.filter(|_| soups > 0) {
        text += &format!(" in {seconds:.3} s, {} soups/s", metric(soups as f64 / seconds));
    }
    text += if interrupted { " (interrupted)" } else { "" };
    let csv = csv(&haul.objects, 0, source)?;
    let report = Report {
        subject: Search { soups, haul },
        total,
        seconds: seconds.unwrap_or(0.0),
        interrupted,
    };
    Ok(Forms {
        text: text.trim_start_matches('\n').to_owned(),
        json: serde_json::to_string(&report)?,
        csv,
    })
}

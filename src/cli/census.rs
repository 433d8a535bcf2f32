//! `toruslife census`: counts the objects on a board or from many soups, or merges separate searches.

use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde::Serialize;

use super::counts::{Formatted, Report, csv, table};
use super::global_args::{GlobalArgs, SOURCE_HELP};
use super::progress_file::Saving;
use super::stepping::{Job, Until};
use super::unused_options::{CELL_OPTIONS, ENGINE_OPTIONS, WORK_OPTIONS};
use super::{saving, search, signals, terminal, values};
use crate::census::{self, Classifier, Place};
use crate::figures::{counted, grouped, parse_count};
use crate::formats;
use crate::pattern::Generation;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("subject").required(true)))]
pub struct CensusArgs {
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
    #[command(flatten)]
    saving: Saving,
}

#[derive(Clone, Copy)]
struct Shard {
    /// The number of this part, counted from 0.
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

/// Parses `I/N`. Part 0 means part N, so that job arrays may count from 0 or from 1.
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
struct BoardReport {
    generation: Generation,
    population: u128,
    rule: String,
    /// Whether the board settled, or `None` if it was run for a fixed number of generations.
    settled: Option<bool>,
    #[serde(flatten)]
    census: census::Census,
    /// The part of `seconds` that was not spent stepping.
    counting_seconds: f64,
}

pub fn run(args: &CensusArgs, shared: &GlobalArgs) -> anyhow::Result<()> {
    anyhow::ensure!(!(args.csv && shared.json), "give either --csv or --json");
    let (given, output) = (&shared.given, args.output.as_deref());
    saving::check_writable(output)?;
    if output.is_none() {
        given.refuse(&["save_every"], "needs a file for -o")?;
    }
    let deliver = |forms: Formatted, output: Option<&Path>| {
        // Saving and printing are both tried, so a full disk or a closed pipe loses only one of them.
        let saved = output.map_or(Ok(()), |path| match is_csv(path) {
            Ok(true) => saving::save(path, &forms.csv),
            _ => saving::save(path, format!("{}\n", forms.json).as_bytes()),
        });
        let printed = match () {
            () if args.csv => io::stdout().write_all(&forms.csv),
            () => terminal::say(if shared.json { forms.json } else { forms.text }),
        };
        saving::all_of([saved, printed.map_err(Into::into)])
    };
    match (&args.source, args.soups) {
        (Some(source), _) => of_a_board(source, args, shared, |forms| deliver(forms, output)),
        (_, Some(soups)) => {
            let unused =
                [ENGINE_OPTIONS, &["terrain", "size", "density", "ring", "outer"]].concat();
            given.refuse(&unused, "cannot be used with --soups")?;
            let numbers = args.shard.map_or(0..soups, |shard| shard.of(soups));
            search::run(numbers, args.gens, (output, &args.saving), shared, deliver)
        }
        _ => {
            let unused = [CELL_OPTIONS, ENGINE_OPTIONS, WORK_OPTIONS, &["save_every"]].concat();
            given.refuse(&unused, "cannot be used with --merge")?;
            deliver(search::merge(&args.merge, output.filter(|_| !args.saving.force))?, output)
        }
    }
}

fn of_a_board(
    source: &Path,
    args: &CensusArgs,
    shared: &GlobalArgs,
    deliver: impl FnOnce(Formatted) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let settings = shared.headless_settings();
    shared.given.refuse_spare_adapter(&settings)?;
    shared.given.refuse(&["force"], "is for --soups and --merge")?;
    let start = shared.given.read(source, &settings)?.into_life()?;
    let gens = match args.gens {
        Some(gens) if shared.outer => Some(super::inner_generations(gens)?),
        Some(gens) => Some(gens),
        None => shared.given.refuse(&["outer"], "needs --gens").map(|()| None)?,
    };
    let limit = gens.unwrap_or(Classifier::DEFAULT_LIMIT);
    let mut simulation = super::open_for(start, limit, gens.is_none(), &settings)?;
    simulation.check_census()?;
    let rule = simulation.header().rule.clone();
    let (until, started) =
        (if gens.is_some() { Until::TheEnd } else { Until::SteadyState }, Instant::now());
    let mut job = Job::new(&mut simulation, until, limit, args.output.as_deref(), &args.saving)?;
    let outcome = job.run(&mut simulation, &settings)?;
    let settled = gens.is_none().then_some(outcome.is_steady);
    let stepped = Instant::now();
    // The first request to stop ends the run, and what is there is counted.
    let census = simulation.census(signals::UNTIL_GIVEN_UP);
    let census = census.map_err(|error| job.rescued(error, &mut simulation))?;
    let counting_seconds = stepped.elapsed().as_secs_f64();

    let generation = simulation.generation();
    let population = simulation.population()?;
    let total = census.total();
    let place = |Place { x, y, .. }: &Place| format!("({x}, {y})");
    let mut text =
        table(&census.objects, |all| all.iter().take(3).map(place).collect::<Vec<_>>().join(" "));
    text += &format!("\n\n{} at generation {}", counted(total, "object"), grouped(generation.0));
    text += match settled {
        _ if outcome.is_interrupted => " (interrupted)",
        Some(true) => ", by when it had settled",
        Some(false) => ", by when it had not settled",
        None => "",
    };
    text += &format!("; counted in {counting_seconds:.3} s");
    if census.active_cells > 0 {
        let kind = if simulation.header().is_background_alive() { "dead" } else { "live" };
        let edges = if simulation.header().topology.edges().only_wrap() {
            ""
        } else {
            " at the grid's edges,"
        };
        let counted_cells =
            census.active_cells + census.objects.iter().map(|it| it.cells).sum::<u64>();
        text += &format!(
            "\n{} of {} {kind} cells are still active,{edges} or in clumps too large to name",
            grouped(census.active_cells),
            grouped(counted_cells)
        );
    }
    let csv = csv(&census.objects, census.active_cells, place)?;
    let subject = BoardReport {
        generation,
        population,
        rule: rule.to_string(),
        settled,
        census,
        counting_seconds,
    };
    let report = Report {
        subject,
        total,
        seconds: started.elapsed().as_secs_f64(),
        interrupted: outcome.is_interrupted,
    };
    let delivered = deliver(Formatted {
        text: text.trim_start_matches('\n').to_owned(),
        json: serde_json::to_string(&report)?,
        csv,
    });
    if delivered.as_ref().err().is_none_or(saving::is_a_closed_pipe) {
        job.finish(&mut simulation, &outcome, source);
    }
    delivered
}

//! `toruslife run`.

mod garden;
mod series;

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use serde::Serialize;

use super::global_args::{GlobalArgs, SOURCE_HELP};
use super::progress_file::Saving;
use super::stepping::{Job, Until};
use super::{saving, terminal, values};
use crate::census::Classifier;
use crate::engine::{EngineError, EngineKind, Survey};
use crate::figures::{grouped, metric, parse_count};
use crate::formats::Format;
use crate::geometry::Rect;
use crate::meta::Outer;
use crate::pattern::{Digest, Generation};
use crate::rule::AnyRule;
use crate::simulation::{Origin, Simulation};
use crate::topology::Topology;

#[derive(clap::Args)]
pub struct RunArgs {
    #[arg(help = SOURCE_HELP)]
    pub source: PathBuf,
    /// How many generations to step: 1000, 1e12, 2^40
    #[arg(long, short, value_name = "N", value_parser = parse_count, required_unless_present = "until_settled")]
    pub gens: Option<u64>,
    /// Stop at the generation at which the board settles, or else at --gens, or else at 100,000
    #[arg(long, conflicts_with = "outer")]
    pub until_settled: bool,
    /// Save the result as .rle, .cells, .lif or .mc (each also with .gz) or .tlife; `-` prints RLE
    #[arg(long, short, value_name = "FILE", value_parser = values::path(values::board_or_stdout))]
    pub output: Option<PathBuf>,
    /// For a garden: write each generation's populations to a .csv file; `-` prints them
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-", value_parser = values::path(values::csv_or_stdout))]
    pub csv: Option<PathBuf>,
    #[command(flatten)]
    pub saving: Saving,
}

#[derive(Serialize)]
struct Report {
    generation: Generation,
    #[serde(flatten)]
    survey: Survey,
    /// Whether the survey is of the dead cells, because the rest of an infinite grid is alive.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    background: bool,
    /// The number of cells in each state that has any, if the rule has more than two.
    #[serde(skip_serializing_if = "Option::is_none")]
    states: Option<BTreeMap<u8, u128>>,
    rule: String,
    /// The rule with its grid, as a file would name them.
    rulestring: String,
    engine: EngineKind,
    adapter: Option<String>,
    processor: String,
    /// The generations stepped in this run.
    steps: u64,
    seconds: f64,
    interrupted: bool,
    /// The generation of the progress file that the run resumed from.
    #[serde(skip_serializing_if = "Option::is_none")]
    resumed_from: Option<Generation>,
    #[serde(flatten)]
    settling: Option<Settling>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outer: Option<OuterReport>,
}

#[derive(Serialize)]
struct Settling {
    settled: bool,
    period: Option<u64>,
    escaping_ships: Option<usize>,
}

impl Settling {
    fn text(&self) -> String {
        let period = self.period.map_or("in the millions".into(), grouped);
        match self.escaping_ships {
            None => "not yet".into(),
            Some(0) => format!("at this generation, with period {period}"),
            Some(ships) => {
                format!("at this generation, with period {period}; escaping ships: {ships}")
            }
        }
    }
}

/// What a board of metapixels shows.
#[derive(Serialize)]
struct OuterReport {
    generation: u128,
    population: u128,
    bounds: Option<Rect>,
    digest: Digest,
    cells: Vec<[i64; 2]>,
    grid: Rect,
    turning: bool,
    reached_edge_at: Option<u128>,
}

impl From<Outer> for OuterReport {
    fn from(Outer { generation, cells, grid, is_turning, reached_edge_at }: Outer) -> Self {
        let (population, bounds, digest) = (cells.population(), cells.bounds(), cells.digest());
        let cells = cells.points().map(|cell| [cell.x, cell.y]).collect();
        Self {
            generation,
            population,
            bounds,
            digest,
            cells,
            grid,
            turning: is_turning,
            reached_edge_at,
        }
    }
}

pub fn run(args: &RunArgs, shared: &GlobalArgs) -> anyhow::Result<()> {
    let to_stdout = args.output.as_deref().is_some_and(values::is_stdout);
    let file = args.output.as_deref().filter(|_| !to_stdout);
    saving::check_writable(file)?;
    let settings = shared.headless_settings();
    shared.given.refuse_spare_adapter(&settings)?;
    if !args.until_settled {
        shared.given.refuse(&["max_period"], "is for --until-settled")?;
    }
    let start = match shared.given.read(&args.source, &settings)? {
        Origin::Life(start) => start,
        garden => return garden::run(garden, args, shared, settings),
    };
    shared.given.refuse(&["csv"], "is for gardens")?;
    if file.is_none() {
        shared.given.refuse(&["save_every", "force"], "needs a file for -o")?;
    }
    let gens = args.gens.unwrap_or(Classifier::DEFAULT_LIMIT);
    let gens = if shared.outer { super::inner_generations(gens)? } else { gens };
    let mut simulation = super::open_for(start, gens, args.until_settled, &settings)?;
    if let Some(path) = file.filter(|_| !args.saving.force) {
        let advice = |error| anyhow::anyhow!("{error}; choose another name, or give --force");
        simulation.check_nothing_is_lost_at(path).map_err(advice)?;
    }
    let until = if args.until_settled { Until::Settled } else { Until::TheEnd };
    let mut job = Job::new(&mut simulation, until, gens, file, &args.saving)?;
    let outcome = job.run(&mut simulation, &settings)?;

    if let Some(path) = file {
        if outcome.is_interrupted {
            terminal::note(format_args!(
                "saving {}; press Ctrl-C again to give that up",
                path.display()
            ));
        }
        saving::save_life(&mut simulation, path)?;
    } else if to_stdout {
        print(&mut simulation)?;
    }
    job.finish(&mut simulation, &outcome, &args.source);

    let settled = outcome.settled;
    let (engine, header) = (simulation.engine_kind(), simulation.header().clone());
    let counts = (header.rule.states() > 2).then(|| simulation.state_counts()).transpose()?;
    let report = Report {
        generation: header.generation,
        survey: simulation.survey()?,
        background: header.rule.holds_dead_cells(header.topology, header.generation.parity()),
        states: counts
            .map(|counts| (0..=u8::MAX).zip(counts).filter(|&(_, count)| count > 0).collect()),
        rule: header.rule.to_string(),
        rulestring: header.rulestring().to_string(),
        engine,
        adapter: (engine == EngineKind::Gpu).then(|| simulation.processor()),
        processor: simulation.processor(),
        steps: outcome.steps,
        seconds: outcome.seconds,
        interrupted: outcome.is_interrupted,
        resumed_from: outcome.resumed_from,
        settling: args.until_settled.then(|| Settling {
            settled: settled.is_some(),
            period: settled.and_then(|settled| settled.period),
            escaping_ships: settled.map(|settled| settled.ships),
        }),
        outer: simulation.outer()?.inspect(super::warn_of_edge).map(OuterReport::from),
    };
    let text = terminal::either(shared.json, &report, report.text(&header.rule, header.topology))?;
    match to_stdout {
        true => terminal::note(text),
        false => terminal::say(text)?,
    }
    Ok(())
}

/// Prints the board as RLE. Control characters in its name and comments are always replaced, because even a
/// pipe may lead to a terminal.
fn print(simulation: &mut Simulation) -> anyhow::Result<()> {
    let mut header = simulation.header().clone();
    header
        .name
        .iter_mut()
        .chain(&mut header.comments)
        .for_each(|note| *note = terminal::without_control_characters(&*note));
    if header != *simulation.header() {
        terminal::note(
            "warning: control characters in the comments are replaced; -o FILE keeps them",
        );
    }
    let mut out = BufWriter::new(io::stdout().lock());
    match simulation.write_under(&header, Format::Rle, &mut out) {
        Err(EngineError::Write(cause)) => return Err(cause.into()),
        outcome => outcome?,
    }
    out.flush()?;
    saving::warn_of_what_is_left_out(simulation, Format::Rle, "this RLE")
}

impl Report {
    fn text(&self, rule: &AnyRule, topology: Topology) -> String {
        let bounds = self.survey.bounds.map_or("none".into(), |Rect { x, y, width, height }| {
            format!("{width}x{height} at ({x}, {y})")
        });
        let mut time = format!("{:.3} s", self.seconds);
        if self.steps > 0 && self.seconds > 0.0 {
            let rate = self.steps as f64 / self.seconds;
            time += &format!(", {} generations/s", metric(rate));
            if let Some(grid) = topology.finite() {
                time += &format!(
                    ", {} effective cell updates/s",
                    metric(rate * grid.bounds().area() as f64)
                );
            }
        }
        let lines = [
            (
                "generation",
                grouped(self.generation.0) + if self.interrupted { " (interrupted)" } else { "" },
            ),
            (
                "population",
                grouped(self.survey.population)
                    + if self.background { " dead cells on a live background" } else { "" },
            ),
            ("bounds", bounds),
            ("digest", self.survey.digest.to_string()),
            ("board", format!("{rule}, {topology}")),
            ("engine", format!("{}: {}", self.engine, self.processor)),
            ("time", time),
        ];
        let outer =
            self.outer.as_ref().map(|OuterReport { generation, population, grid, .. }| {
                (
                    "outer board",
                    format!(
                        "generation {generation}, population {population}, {}x{} metapixels",
                        grid.width, grid.height
                    ),
                )
            });
        let settled = self.settling.as_ref().map(|settling| ("settled", settling.text()));
        let states = self.states.as_ref().filter(|states| !states.is_empty()).map(|states| {
            let counts =
                states.iter().map(|(state, &count)| format!("{state}: {}", grouped(count)));
            ("by state", Vec::from_iter(counts).join("; "))
        });
        terminal::facts(lines.into_iter().chain(states).chain(settled).chain(outer))
    }
}

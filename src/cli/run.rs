//! `toruslife run`.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde::Serialize;

use super::args::{SOURCE_HELP, Shared};
use super::terminal::{self, Progress};
use super::values;
use crate::census::Naturalist;
use crate::engine::{EngineError, EngineKind, Survey};
use crate::figures::{grouped, metric, parse_count};
use crate::formats::{self, Format};
use crate::geometry::Rect;
use crate::meta::Outer;
use crate::pattern::{Digest, Generation};
use crate::rule::{Rule, Rulestring};
use crate::simulation::{Error, Origin, Simulation, World};
use crate::topology::Topology;

#[derive(clap::Args)]
pub struct Run {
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
}

#[derive(Serialize)]
struct Report {
    generation: Generation,
    #[serde(flatten)]
    survey: Survey,
    rule: String,
    /// The rule with its torus, as a file would name them.
    rulestring: String,
    engine: EngineKind,
    adapter: Option<String>,
    processor: String,
    /// The generations stepped in this run.
    steps: u64,
    seconds: f64,
    interrupted: bool,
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

pub fn run(args: &Run, shared: &Shared) -> anyhow::Result<()> {
    let to_stdout = args.output.as_deref().is_some_and(values::is_stdout);
    let file = args.output.as_deref().filter(|_| !to_stdout);
    super::check_writable(file)?;
    let start = match shared.given.read(&args.source)? {
        Origin::Life(start) => start,
        garden => return super::garden::run(garden, args, shared),
    };
    shared.given.refuse(&["csv"], "is for gardens")?;
    let gens = args.gens.unwrap_or(Naturalist::PATIENCE);
    let gens = if shared.outer { super::inner_generations(gens)? } else { gens };
    let mut simulation = super::open_for(start, gens, args.until_settled, shared)?;
    terminal::catch_interrupts(|| {})?;

    let progress = Progress::new(gens, "generations");
    let (started, first) = (Instant::now(), simulation.generation());
    let outcome = match args.until_settled {
        true => super::unless_stopped(simulation.settle(gens, &|done| progress.update(done)))
            .map(Option::flatten),
        false => simulation.run(gens, |done| progress.update(done)).map(|_| None),
    };
    let seconds = started.elapsed().as_secs_f64();
    drop(progress);
    let settled = outcome.map_err(|error| rescued(error, &mut simulation, file))?;
    let steps = (simulation.generation().0 - first.0) as u64;
    let interrupted = steps < gens && settled.is_none() || steps > gens;

    if let Some(path) = file {
        if interrupted {
            terminal::note(format_args!(
                "saving {}; press Ctrl-C again to give that up",
                path.display()
            ));
        }
        match simulation.save(path, &|| terminal::interrupts() > 1) {
            Err(error) if is_too_large(&error) => {
                return Err(rescued(error, &mut simulation, file));
            }
            outcome => outcome?,
        }
    } else if to_stdout {
        let mut out = BufWriter::new(io::stdout().lock());
        match simulation.write(Format::Rle, &mut out) {
            Err(EngineError::Sink(cause)) => return Err(cause.into()),
            outcome => outcome?,
        }
        out.flush()?;
    }

    let (engine, header) = (simulation.engine_kind(), simulation.header().clone());
    let report = Report {
        generation: header.generation,
        survey: simulation.survey()?,
        rule: header.rule.to_string(),
        rulestring: Rulestring::of(&header).to_string(),
        engine,
        adapter: (engine == EngineKind::Gpu).then(|| simulation.processor()),
        processor: simulation.processor(),
        steps,
        seconds,
        interrupted,
        settling: args.until_settled.then(|| Settling {
            settled: settled.is_some(),
            period: settled.and_then(|settled| settled.period),
            escaping_ships: settled.map(|settled| settled.ships),
        }),
        outer: simulation.outer()?.inspect(super::warn_of_edge).map(OuterReport::from),
    };
    let text = terminal::either(shared.json, &report, report.text(header.rule, header.topology))?;
    match to_stdout {
        true => terminal::note(text),
        false => terminal::say(text)?,
    }
    Ok(())
}

fn is_too_large(error: &Error) -> bool {
    matches!(error, Error::Save { cause, .. } if cause.kind() == io::ErrorKind::FileTooLarge)
}

/// A run that was to be saved is not lost for ending early or not suiting its format: the board goes
/// to a new file beside `wanted`, in a format that holds any.
fn rescued(error: Error, simulation: &mut Simulation, wanted: Option<&Path>) -> anyhow::Error {
    let generation = grouped(simulation.generation().0);
    let extension = simulation.safest_extension();
    let name = wanted.map(|path| {
        formats::unused_name(|number| path.with_extension(format!("rescued-{number}.{extension}")))
    });
    match name.filter(|path| simulation.save(path, &|| terminal::interrupts() > 1).is_ok()) {
        Some(path) => {
            anyhow::anyhow!("{error}\ngeneration {generation} is kept in {}", path.display())
        }
        None => anyhow::anyhow!("{error}\nthe run ended at generation {generation}"),
    }
}

impl Report {
    fn text(&self, rule: Rule, topology: Topology) -> String {
        let bounds = self.survey.bounds.map_or("none".into(), |Rect { x, y, width, height }| {
            format!("{width}x{height} at ({x}, {y})")
        });
        let mut time = format!("{:.3} s", self.seconds);
        if self.steps > 0 && self.seconds > 0.0 {
            let rate = self.steps as f64 / self.seconds;
            time += &format!(", {} generations/s", metric(rate));
            if let Some(torus) = topology.torus() {
                time += &format!(
                    ", {} effective cell updates/s",
                    metric(rate * torus.bounds().area() as f64)
                );
            }
        }
        let lines = [
            (
                "generation",
                grouped(self.generation.0) + if self.interrupted { " (interrupted)" } else { "" },
            ),
            ("population", grouped(self.survey.population)),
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
        terminal::facts(lines.into_iter().chain(settled).chain(outer))
    }
}

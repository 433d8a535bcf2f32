//! The command line: it parses, calls the library, and prints.

mod adapters;
mod args;
mod bench;
mod census;
mod counts;
mod garden;
mod identify;
mod idle;
mod lab;
mod patterns;
mod progress_file;
mod record;
mod run;
mod search;
mod series;
mod signals;
mod stepping;
mod terminal;
mod values;
mod weave;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use args::{Cli, Command};
use clap::{CommandFactory, FromArgMatches};
use idle::{Given, Idle};

use crate::app::Launch;
use crate::engine::EngineKind;
use crate::formats::{self, AtomicFile, FileKind, Format};
use crate::pattern::LeftOut;
use crate::simulation::{self, Settings, Simulation, Source, Start, World};
use crate::{meta, panics};

/// A world is stepped for this long between two looks at the terminal.
const SLICE: Duration = Duration::from_millis(100);

pub fn main() -> ExitCode {
    panics::hush();
    let matches = Cli::command().get_matches();
    let mut cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    cli.shared.given = Given::of(&matches);
    if let Some(conflict) = cli.conflict() {
        wrong_usage(conflict);
    }
    let status = match dispatch(cli) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<Idle>() => wrong_usage(error),
        // Whoever was reading has all they want.
        Err(error) if is_a_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::note(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    };
    signals::exit_status().map_or(status, ExitCode::from)
}

fn wrong_usage(cause: impl Display) -> ! {
    Cli::command().error(clap::error::ErrorKind::ArgumentConflict, cause).exit()
}

fn dispatch(Cli { command, source, theme, region, shared }: Cli) -> anyhow::Result<()> {
    shared.given.refuse_for(command.as_ref())?;
    match command {
        None => {
            let settings = shared.settings();
            let origin = shared.given.read(source.map_or(Source::Soup, Source::from), &settings)?;
            window(Launch { region, ..Launch::new(origin, settings, theme) })
        }
        Some(Command::Tour) => window(Launch::tour(shared.settings(), theme)),
        Some(Command::Weave(args)) => weave::run(&args, &shared),
        Some(Command::Lab(args)) => lab::run(&args, &shared),
        Some(Command::Run(args)) => run::run(&args, &shared),
        Some(Command::Record(args)) => record::run(&args, &shared),
        Some(Command::Identify(args)) => identify::run(&args, &shared),
        Some(Command::Census(args)) => census::run(&args, &shared),
        Some(Command::Bench(args)) => bench::run(&args, &shared),
        Some(Command::Patterns { words }) => patterns::run(&words, &shared),
        Some(Command::Adapters) => adapters::run(&shared),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "toruslife", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
    }
}

fn window(launch: Launch) -> anyhow::Result<()> {
    // Closing in good order finishes a video. Failing that, a signal simply ends the process.
    Ok(launch.run(|close| _ = signals::catch(close))?)
}

/// Opens a board that is to be stepped `generations`, or fewer if it is run until it settles.
fn open_for(
    start: Start,
    generations: u64,
    until_settled: bool,
    settings: &Settings,
) -> anyhow::Result<Simulation> {
    let horizon = Some(generations).filter(|_| !until_settled);
    anyhow::ensure!(
        !until_settled || settings.engine != Some(EngineKind::Gpu) || start.is_on_a_torus(settings),
        "on the GPU the plane needs a number of generations; give --size for a torus, or use --engine auto"
    );
    Ok(Simulation::new(start, &Settings { horizon, ..settings.clone() })?)
}

/// Better to learn now than after the work that nothing can be written there.
fn check_writable(path: Option<&Path>) -> Result<(), simulation::Error> {
    path.map_or(Ok(()), |path| {
        AtomicFile::create(path).map(drop).map_err(simulation::Error::saving(path))
    })
}

/// Saves a finished result. If that fails, it is kept under another name.
fn save(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let write =
        |path: &Path| AtomicFile::write(path, bytes).map_err(simulation::Error::saving(path));
    let Err(error) = write(path) else { return Ok(()) };
    let kept = (!error.has_kept_the_work())
        .then(|| formats::rescue(Some(path), &formats::extension(path), write));
    match kept {
        Some(Ok(kept)) => anyhow::bail!("{error}\nthe result is kept in {}", kept.display()),
        _ => Err(error.into()),
    }
}

/// Saves a finished world, or else rescues it. Anything that the file cannot hold is named.
fn save_world(world: &mut dyn World, path: &Path) -> anyhow::Result<()> {
    let cancelled = &signals::is_save_given_up;
    let outcome = match world.life() {
        // `run` has asked beforehand whether the old file holds more.
        Some(life) => life.save_over(path, cancelled),
        None => world.save(path, cancelled),
    };
    outcome.map_err(|error| stepping::rescued(error, world, Some(path)))?;
    match world.life().zip(FileKind::of(path).ok()) {
        Some((life, kind)) => warn_of_what_is_left_out(life, kind.format, path.display()),
        None => Ok(()),
    }
}

fn warn_of_what_is_left_out(
    life: &mut Simulation,
    format: Format,
    file: impl Display,
) -> anyhow::Result<()> {
    let left_out = life.left_out_of(format)?;
    if !left_out.is_empty() {
        terminal::note(format_args!("warning: {file} leaves out {}", LeftOut::list(&left_out)));
    }
    Ok(())
}

fn is_the_same_file(source: &Path, output: Option<&Path>) -> bool {
    let output = output.and_then(|path| path.canonicalize().ok());
    output.is_some() && output == source.canonicalize().ok()
}

/// The outcome of several outputs, none of which has kept another from being tried. A closed pipe is
/// no failure, so it never hides one.
fn all_of<const N: usize>(outcomes: [anyhow::Result<()>; N]) -> anyhow::Result<()> {
    let errors = outcomes.into_iter().filter_map(Result::err);
    let (closed, failures): (Vec<_>, Vec<_>) = errors.partition(is_a_closed_pipe);
    let failures = failures.into_iter().reduce(|all, next| anyhow::anyhow!("{all:#}\n{next:#}"));
    failures.or(closed.into_iter().next()).map_or(Ok(()), Err)
}

fn is_a_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// The generations after which new metapixels show outer generation `outer`.
fn inner_generations(outer: u64) -> anyhow::Result<u64> {
    let inner = outer.checked_add(1).and_then(|cycles| cycles.checked_mul(meta::PERIOD));
    inner.ok_or_else(|| anyhow::anyhow!("{outer} outer generations are more than 2^64 inner ones"))
}

fn warn_of_edge(outer: &meta::Outer) {
    if let Some(generation) = outer.reached_edge_at {
        terminal::note(format_args!(
            "warning: the pattern ran over the edge of its --ring at outer generation {generation}, \
             and is cut short from there on; without --ring the field grows"
        ));
    }
}

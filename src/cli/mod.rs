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
mod record;
mod run;
mod terminal;
mod values;
mod weave;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use args::{Cli, Command, Shared};
use clap::{CommandFactory, FromArgMatches};
use idle::{Given, Idle};

use crate::app::Launch;
use crate::engine::EngineKind;
use crate::formats::AtomicFile;
use crate::simulation::{self, Settings, Simulation, Source, Start};
use crate::{meta, panics};

/// The exit status after Ctrl-C.
const INTERRUPTED: u8 = 130;

pub fn main() -> ExitCode {
    panics::hush();
    let matches = Cli::command().get_matches();
    let mut cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    cli.shared.given = Given::of(&matches);
    if let Some(conflict) = cli.conflict() {
        wrong_usage(conflict);
    }
    match dispatch(cli) {
        Ok(()) if terminal::interrupts() > 0 => ExitCode::from(INTERRUPTED),
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<Idle>() => wrong_usage(error),
        // Whoever was reading has all they want.
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            terminal::note(format_args!("error: {error:#}"));
            if terminal::interrupts() > 0 { ExitCode::from(INTERRUPTED) } else { ExitCode::FAILURE }
        }
    }
}

fn wrong_usage(cause: impl Display) -> ! {
    Cli::command().error(clap::error::ErrorKind::ArgumentConflict, cause).exit()
}

fn dispatch(Cli { command, source, theme, region, shared }: Cli) -> anyhow::Result<()> {
    match command {
        None => {
            // Options that are idle for the first board may serve a later one.
            let origin = source.map_or(Source::Soup, Source::from).read()?;
            window(Launch { region, ..Launch::new(origin, shared.settings(), theme) })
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
    // Closing in good order finishes a video. Failing that, Ctrl-C simply ends the process.
    Ok(launch.run(|close| _ = terminal::catch_interrupts(close))?)
}

/// Opens a board that is to be stepped `generations`, or fewer if it is run until it settles.
fn open_for(
    start: Start,
    generations: u64,
    until_settled: bool,
    shared: &Shared,
) -> anyhow::Result<Simulation> {
    let settings = shared.headless_settings();
    let horizon = Some(generations).filter(|_| !until_settled);
    anyhow::ensure!(
        !until_settled
            || settings.engine != Some(EngineKind::Gpu)
            || start.is_on_a_torus(&settings),
        "on the GPU the plane needs a number of generations; give --size for a torus, or use --engine auto"
    );
    Ok(Simulation::new(start, &Settings { horizon, ..settings })?)
}

/// Better to learn now than after the work that nothing can be written there.
fn check_writable(path: Option<&Path>) -> Result<(), simulation::Error> {
    path.map_or(Ok(()), |path| {
        AtomicFile::create(path).map(drop).map_err(simulation::Error::saving(path))
    })
}

fn save(path: &Path, bytes: &[u8]) -> Result<(), simulation::Error> {
    AtomicFile::write(path, bytes).map_err(simulation::Error::saving(path))
}

/// Ctrl-C is no failure.
fn unless_stopped<T>(
    outcome: Result<T, simulation::Error>,
) -> Result<Option<T>, simulation::Error> {
    match outcome {
        Err(simulation::Error::Census(crate::census::Error::Stopped)) => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// The generations after which new metapixels show outer generation `outer`.
fn inner_generations(outer: u64) -> anyhow::Result<u64> {
    let inner = outer.checked_add(1).and_then(|cycles| cycles.checked_mul(meta::PERIOD));
    inner.ok_or_else(|| anyhow::anyhow!("{outer} outer generations are more than 2^64 inner ones"))
}

fn warn_of_edge(outer: &meta::Outer) {
    if let Some(generation) = outer.reached_edge_at {
        terminal::note(format_args!(
            "warning: the pattern ran over the edge of its metapixels at outer generation {generation}, \
             and is cut short from there on; --ring gives it more room"
        ));
    }
}

//! The command line: it parses, calls the library, and prints.

mod adapters;
mod advice;
mod args;
mod bench;
mod census;
mod counts;
mod global_args;
mod identify;
mod lab;
mod patterns;
mod progress_file;
mod record;
mod run;
mod saving;
mod search;
mod signals;
mod stepping;
mod terminal;
mod unused_options;
mod values;
mod weave;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use args::{Cli, Command};
use clap::{CommandFactory, FromArgMatches};
use unused_options::{Given, UnusedOptions};

use crate::app::Launch;
use crate::engine::EngineKind;
use crate::simulation::{Settings, Simulation, Source, Start};
use crate::{meta, panics};

/// A world is stepped for this long between updates of the progress bar and checks for Ctrl-C.
const SLICE: Duration = Duration::from_millis(100);

pub fn main() -> ExitCode {
    panics::silence_expected();
    let matches = Cli::command().get_matches();
    let mut cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    cli.shared.given = Given::of(&matches);
    let levels = std::iter::successors(Some(&matches), |last| Some(last.subcommand()?.1));
    let source = levels.filter_map(|it| it.try_get_raw("source").ok()??.next()).last();
    if let Some(conflict) =
        cli.shared.read_rule(source.map(AsRef::as_ref)).err().or_else(|| cli.conflict())
    {
        wrong_usage(conflict);
    }
    let status = match dispatch(cli) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<UnusedOptions>() => wrong_usage(error),
        // The reader closed the pipe because it had read enough, which is not a failure.
        Err(error) if saving::is_a_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::note(format_args!("error: {}", advice::with_any(&error)));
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
    // A signal closes the window cleanly, which finishes any video. If signals cannot be caught, one simply
    // ends the process.
    Ok(launch.run(|close| _ = signals::catch(close))?)
}

/// Opens a board that is to be stepped `generations`, or fewer if it is run until it settles.
fn open_for(
    start: Start,
    generations: u64,
    until_settled: bool,
    settings: &Settings,
) -> anyhow::Result<Simulation> {
    let horizon = (!until_settled).then_some(generations);
    anyhow::ensure!(
        !until_settled || settings.engine != Some(EngineKind::Gpu) || start.has_edges(settings),
        "on the GPU the plane needs a number of generations; give --size for a torus, or use --engine auto"
    );
    Ok(Simulation::new(start, &Settings { horizon, ..settings.clone() })?)
}

/// The number of inner generations after which newly built metapixels show outer generation `outer`.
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

//! The command line: it parses, calls the library, and prints.

mod adapters;
mod args;
mod bench;
mod patterns;
mod run;
mod terminal;

use std::io::{self, Write};
use std::process::ExitCode;

use args::{Cli, Command};
use clap::{CommandFactory, Parser};

use crate::simulation::Source;
use crate::{app, gpu};

/// The exit status after Ctrl-C.
const INTERRUPTED: u8 = 130;

pub fn main() -> ExitCode {
    gpu::hush_device_loss();
    match dispatch(Cli::parse()) {
        Ok(()) if terminal::interrupts() > 0 => ExitCode::from(INTERRUPTED),
        Ok(()) => ExitCode::SUCCESS,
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
            if terminal::interrupts() > 1 { ExitCode::from(INTERRUPTED) } else { ExitCode::FAILURE }
        }
    }
}

fn dispatch(Cli { command, source, shared }: Cli) -> anyhow::Result<()> {
    match command {
        None => Ok(app::run(Source::from(source).load()?, shared.settings())?),
        Some(Command::Run(args)) => run::run(&args, &shared),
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

//! The commands, and which of the shared options each has a use for.

use std::path::PathBuf;

use clap::{Parser, Subcommand};

use super::bench::BenchArgs;
use super::census::CensusArgs;
use super::global_args::{GlobalArgs, SOURCE_HELP};
use super::identify::IdentifyArgs;
use super::lab::LabArgs;
use super::record::RecordArgs;
use super::run::RunArgs;
use super::unused_options::{CELL_OPTIONS, ENGINE_OPTIONS, Given, UnusedOptions, WORK_OPTIONS};
use super::values;
use super::weave::WeaveArgs;
use crate::geometry::Rect;
use crate::render::Theme;

fn examples(lines: &[&str]) -> String {
    let commands = lines.iter().map(|line| format!("\n  toruslife {line}"));
    format!("Examples:{}", String::from_iter(commands))
}

/// Conway's Game of Life on huge boards, on the GPU and the CPU.
///
/// With no command, opens SOURCE in a window; with no SOURCE, a giant soup.
#[derive(Parser)]
#[command(version, name = "toruslife", after_help = examples(&["", "tour", "gosper-glider-gun", "garden:ecosystem"]))]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[arg(help = SOURCE_HELP)]
    pub source: Option<PathBuf>,
    /// The window's colours: dark, light, heat or trails [default: the last that was chosen]
    #[arg(long)]
    pub theme: Option<Theme>,
    /// Open the window on these cells, such as a place that `census` gave
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, value_parser = values::region)]
    pub region: Option<Rect>,
    #[command(flatten)]
    pub shared: GlobalArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Step a board with no window, report on it, and save it if asked
    #[command(after_help = examples(&["run acorn --gens 5206 -o ash.rle", "run soup --size 1024 --until-settled", "run breeder --gens 2^40 --json"]))]
    Run(RunArgs),
    /// Record a board as video, an animated image or a still
    #[command(after_help = examples(&["record pulsar -o pulsar.gif", "record acorn --start 1000 --theme heat -o acorn.png"]))]
    Record(RecordArgs),
    /// Run a pattern alone, and say what it is
    #[command(after_help = examples(&["identify sir-robin", "identify xq4_153 --json"]))]
    Identify(IdentifyArgs),
    /// Name and count the objects on a board, or those that many small soups leave
    #[command(after_help = examples(&["census acorn", "census soup --size 2048 -o ash.csv", "census --soups 2000 --seed abc"]))]
    Census(CensusArgs),
    /// Find collisions, logic gates and a register by search
    #[command(after_help = examples(&["lab collide --find block", "lab gate and --inputs 10", "lab register --ops ++-+"]))]
    Lab(LabArgs),
    /// Weave a picture or a still life, by wave function collapse
    #[command(after_help = examples(&["weave town", "weave islands --size 256 --wrap -o islands.png", "weave still-life --size 200 --density 0.2 -o still.rle"]))]
    Weave(WeaveArgs),
    /// From one cell to a machine, in eight short chapters
    Tour,
    /// Measure the engines against each other, a naive stepper and bgolly
    #[command(after_help = examples(&["bench --sizes 512 --svg chart.svg"]))]
    Bench(BenchArgs),
    /// List the built-in patterns, or those that match some words
    Patterns { words: Vec<String> },
    /// List the graphics adapters
    Adapters,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

impl Cli {
    /// Describes a conflict between arguments that are each valid alone, if there is one.
    pub fn conflict(&self) -> Option<String> {
        match (&self.command, &self.source) {
            (Some(_), Some(source)) => Some(format!("{source:?} must come after the command")),
            (Some(_), _) if self.region.is_some() => {
                Some("--region must come after the command".into())
            }
            (Some(Command::Record(_) | Command::Bench(_)), _) if self.theme.is_some() => {
                Some("--theme must come after the command".into())
            }
            (Some(command), _) if self.theme.is_some() && !matches!(command, Command::Tour) => {
                Some("--theme is for the window, `tour`, `record` and `bench --svg`".into())
            }
            _ => self.shared.settings().topology().err().map(|error| error.to_string()),
        }
    }
}

impl Given {
    /// Refuses the shared options that `command` has no use for, whatever its source.
    pub fn refuse_for(&self, command: Option<&Command>) -> Result<(), UnusedOptions> {
        let all = [CELL_OPTIONS, ENGINE_OPTIONS, WORK_OPTIONS].concat();
        let (unused, reason) = match command {
            None => (vec!["outer", "json"], "cannot be used with the window"),
            Some(Command::Tour) => (
                [CELL_OPTIONS, &["engine", "no_sleep", "json"]].concat(),
                "cannot be used with tour",
            ),
            Some(Command::Run(_) | Command::Census(_)) => return Ok(()),
            Some(Command::Record(_)) => (vec!["max_period"], "cannot be used with record"),
            // A GPU is of no use for stepping a small pattern one generation at a time.
            Some(Command::Identify(_)) => {
                (vec!["outer", "adapter"], "cannot be used with identify")
            }
            Some(Command::Lab(_)) => (
                vec!["rules", "seed", "density", "terrain", "ring", "outer", "max_period"],
                "cannot be used with lab",
            ),
            Some(Command::Weave(_)) => (
                vec!["terrain", "ring", "outer", "engine", "no_sleep"],
                "cannot be used with weave",
            ),
            Some(Command::Bench(_)) => {
                (vec!["terrain", "ring", "outer", "max_period"], "cannot be used with bench")
            }
            Some(Command::Patterns { .. } | Command::Adapters) => {
                (all, "cannot be used with a listing")
            }
            Some(Command::Completions { .. }) => {
                ([all, vec!["json"]].concat(), "cannot be used with completions")
            }
        };
        self.refuse(&unused, reason)
    }
}

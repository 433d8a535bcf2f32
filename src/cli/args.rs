//! The command line's grammar, and the settings it stands for.

use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, Parser, Subcommand, ValueEnum};

use super::bench::BenchArgs;
use super::census::CensusArgs;
use super::identify::IdentifyArgs;
use super::lab::LabArgs;
use super::record::RecordArgs;
use super::run::RunArgs;
use super::unused_options::Given;
use super::weave::WeaveArgs;
use super::{terminal, values};
use crate::census::Classifier;
use crate::engine::EngineKind;
use crate::engine::cpu::Workers;
use crate::geometry::Rect;
use crate::memory::Bytes;
use crate::meta::Rings;
use crate::render::Theme;
use crate::rule::Rulestring;
use crate::simulation::Settings;
use crate::soup::Soup;
use crate::topology::Torus;

pub const SOURCE_HELP: &str = "A pattern file, `-` for standard input, a library name, an apgcode, `soup`, soup:SEED:NUMBER, meta:SOURCE, garden:PRESET or weave:SAMPLE";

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

#[derive(Args)]
#[command(next_help_heading = "Shared options")]
pub struct GlobalArgs {
    /// Run on a torus of this size
    #[arg(long, global = true, value_name = "N|WxH")]
    pub size: Option<Torus>,
    /// A birth/survival rule such as B36/S23, which may name a torus: B3/S23:T30+5,20
    #[arg(long, global = true)]
    pub rule: Option<Rulestring>,
    /// What steps the board
    #[arg(long, global = true, value_enum, default_value_t = EngineChoice::Auto)]
    engine: EngineChoice,
    /// The number, or part of the name, of a graphics adapter
    #[arg(long, global = true)]
    adapter: Option<String>,
    /// CPU threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The most memory to take, for the board with all its copies, such as 512M or 40G
    #[arg(long, global = true, value_name = "AMOUNT")]
    memory: Option<Bytes>,
    /// Any text; the same seed gives the same soup everywhere
    #[arg(long, global = true, default_value = "1")]
    pub seed: String,
    /// The share of a soup's cells that start alive [default: 0.5, or 0.3 for a still life]
    #[arg(long, global = true, value_parser = values::density)]
    pub density: Option<f64>,
    /// For garden:PRESET: hedges, open, woven, or a sample to weave its rocks from
    #[arg(long, global = true, value_name = "NAME")]
    terrain: Option<PathBuf>,
    /// Step every tile of a torus, settled or not
    #[arg(long, global = true)]
    no_sleep: bool,
    /// For meta:SOURCE on the plane: a fixed field, with so many rings of dead metapixels around the pattern [default: it grows as needed]
    #[arg(long, global = true, value_name = "N")]
    pub ring: Option<u16>,
    /// For meta:SOURCE: count --gens, --step and --start in outer generations
    #[arg(long, global = true)]
    pub outer: bool,
    /// The longest period that is looked for in naming things
    #[arg(long, global = true, value_name = "N", default_value_t = Classifier::MAX_PERIOD, value_parser = clap::value_parser!(u64).range(16..=1 << 20))]
    max_period: u64,
    /// Print the result as one JSON object
    #[arg(long, global = true)]
    pub json: bool,
    #[arg(skip)]
    pub given: Given,
}

#[derive(Clone, Copy, ValueEnum)]
enum EngineChoice {
    Auto,
    Gpu,
    Cpu,
    Hashlife,
}

impl Cli {
    /// What is wrong with a command line whose parts are each fine.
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
            _ => self.shared.settings().torus().err().map(|error| error.to_string()),
        }
    }
}

impl GlobalArgs {
    /// For a command that draws nothing, where naming an adapter is asking for the GPU.
    pub fn headless_settings(&self) -> Settings {
        let settings = self.settings();
        Settings {
            engine: settings.engine.or(self.adapter.as_ref().map(|_| EngineKind::Gpu)),
            ..settings
        }
    }

    /// Each call starts a budget of its own, so a command makes one and shares the result.
    pub fn settings(&self) -> Settings {
        let usual = Settings::default();
        Settings {
            size: self.size,
            rule: self.rule,
            engine: match self.engine {
                EngineChoice::Auto => None,
                EngineChoice::Gpu => Some(EngineKind::Gpu),
                EngineChoice::Cpu => Some(EngineKind::Cpu),
                EngineChoice::Hashlife => Some(EngineKind::HashLife),
            },
            adapter: self.adapter.clone(),
            on_distrust: Arc::new(|cause| {
                terminal::note(format_args!(
                    "warning: the GPU is not used: {}",
                    super::advice::with(cause)
                ))
            }),
            workers: Workers::new(self.threads.map(usize::from)),
            memory: self.memory,
            soup: Soup::new(&self.seed, self.density.unwrap_or(0.5)),
            sleep: !self.no_sleep,
            rings: self.ring.map_or(Rings::default(), Rings::Fixed),
            still_life_density: self.density.unwrap_or(usual.still_life_density),
            horizon: None,
            terrain: self.terrain.clone(),
            max_period: self.max_period,
            ..usual
        }
    }
}

//! The command line's grammar, and the settings it stands for.

use std::path::PathBuf;

use clap::builder::TypedValueParser;
use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::engine::EngineKind;
use crate::engine::cpu::Workers;
use crate::figures::parse_count;
use crate::formats::FileKind;
use crate::memory::Bytes;
use crate::rule::Rulestring;
use crate::simulation::Settings;
use crate::soup::Soup;
use crate::topology::Torus;

const SOURCE_HELP: &str =
    "A pattern file, `-` for standard input, a library name, an apgcode, or `soup`";

/// Conway's Game of Life on huge boards, on the GPU and the CPU.
///
/// With no command, opens SOURCE in a window; with no SOURCE, a giant soup.
#[derive(Parser)]
#[command(version, name = "toruslife")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[arg(help = SOURCE_HELP, default_value = "soup", hide_default_value = true)]
    pub source: PathBuf,
    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Subcommand)]
pub enum Command {
    /// Step a board with no window, report on it, and save it if asked
    Run(Run),
    /// Measure the engines against each other, a naive stepper and bgolly
    Bench(Bench),
    /// List the built-in patterns, or those that match some words
    Patterns { words: Vec<String> },
    /// List the graphics adapters
    Adapters,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Run {
    #[arg(help = SOURCE_HELP)]
    pub source: PathBuf,
    /// How many generations to step: 1000, 1e12, 2^40
    #[arg(long, short, value_name = "N", value_parser = parse_count)]
    pub gens: u64,
    /// Save the result as .rle, .cells, .lif or .mc (each also with .gz) or .tlife; `-` prints RLE
    #[arg(long, short, value_name = "FILE", value_parser = clap::builder::PathBufValueParser::new().try_map(output_path))]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct Bench {
    /// The tori to measure [default: 1024,4096,16384, or --size]
    #[arg(long, value_name = "N|WxH,...", value_delimiter = ',')]
    pub sizes: Vec<Torus>,
    /// Timings of each case
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=1000))]
    pub repeats: u32,
    /// Also draw the results as an SVG chart
    #[arg(long, short = 'o', value_name = "FILE")]
    pub svg: Option<PathBuf>,
    /// Try the GPU kernel's shapes, and remember the fastest for this adapter
    #[arg(long)]
    pub tune: bool,
    /// Check the GPU against a naive stepper and the CPU, then tune it, then run the benchmark
    #[arg(long, conflicts_with = "tune")]
    pub full: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Shared options")]
pub struct Shared {
    /// Run on a torus of this size
    #[arg(long, global = true, value_name = "N|WxH")]
    pub size: Option<Torus>,
    /// A birth/survival rule such as B36/S23, which may name a torus: B3/S23:T30+5,20
    #[arg(long, global = true)]
    rule: Option<Rulestring>,
    /// What steps the board
    #[arg(long, global = true, value_enum, default_value_t = EngineChoice::Auto)]
    engine: EngineChoice,
    /// The number, or part of the name, of a graphics adapter
    #[arg(long, global = true)]
    adapter: Option<String>,
    /// CPU threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The most memory the board may take, such as 512M or 40G
    #[arg(long, global = true, value_name = "AMOUNT")]
    memory: Option<Bytes>,
    /// Any text; the same seed gives the same soup everywhere
    #[arg(long, global = true, default_value = "1")]
    seed: String,
    /// The share of a soup's cells that start alive
    #[arg(long, global = true, default_value_t = 0.5, value_parser = density)]
    density: f64,
    /// Step every tile of a torus, settled or not
    #[arg(long, global = true)]
    no_sleep: bool,
    /// Print the result as one JSON object
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum EngineChoice {
    Auto,
    Gpu,
    Cpu,
    Hashlife,
}

impl Shared {
    pub fn settings(&self) -> Settings {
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
            gpu: None,
            workers: Workers::new(self.threads.map(usize::from)),
            memory: self.memory,
            soup: Soup::new(&self.seed, self.density),
            sleep: !self.no_sleep,
            horizon: None,
        }
    }
}

fn density(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let share = number.parse::<f64>().ok().map(|number| number / whole);
    share
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a share from 0 to 1, or a percentage such as 37%")
}

fn output_path(path: PathBuf) -> Result<PathBuf, crate::formats::UnknownExtension> {
    if path.as_os_str() != "-" {
        FileKind::of(&path)?;
    }
    Ok(path)
}

//! The options that every command shares, and the settings that they stand for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Args, ValueEnum};

use super::unused_options::Given;
use super::{terminal, values};
use crate::census::Classifier;
use crate::engine::EngineKind;
use crate::engine::cpu::Workers;
use crate::memory::Bytes;
use crate::meta::Rings;
use crate::rule::Rulestring;
use crate::simulation::{Devices, RuleFolders, Settings, Source, SourceOptions, Start};
use crate::soup::Soup;
use crate::topology::FiniteGrid;

pub const SOURCE_HELP: &str = "A pattern file, `-` for standard input, a library name, an apgcode, `soup`, soup:SEED:NUMBER, meta:SOURCE, garden:PRESET or weave:SAMPLE";

#[derive(Args)]
#[command(next_help_heading = "Shared options")]
pub struct GlobalArgs {
    /// Run on a torus of this size, or give the source's own walls or twisted seams this size
    #[arg(long, global = true, value_name = "N|WxH")]
    pub size: Option<FiniteGrid>,
    /// A rule such as B36/S23, B2-a/S12, 345/2/4, LifeHistory, WireWorld, Bosco or the name of a .rule file. A grid may follow: B3/S23:P64,48
    #[arg(id = "rule", long, global = true, value_name = "RULE")]
    typed_rule: Option<String>,
    /// A folder of .rule files. It may be given more than once
    #[arg(long, global = true, value_name = "FOLDER", value_parser = values::folder)]
    rules: Vec<PathBuf>,
    /// What `--rule` means, once [`Self::read_rule`] has read it.
    #[arg(skip)]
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
    /// The share of a soup's cells that start alive [default: 0.5, what suits a rule of long range, or 0.3 for a still life]
    #[arg(long, global = true, value_parser = values::density)]
    pub density: Option<f64>,
    /// For garden:PRESET: hedges, open, woven, or a sample to weave its rocks from
    #[arg(long, global = true, value_name = "NAME")]
    terrain: Option<PathBuf>,
    /// Step every tile of a finite grid, settled or not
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

impl GlobalArgs {
    /// Reads `--rule`. Its file may also lie inside or beside the `source`, or in the current folder.
    pub fn read_rule(&mut self, source: Option<&Path>) -> Result<(), String> {
        let Some(text) = &self.typed_rule else { return Ok(()) };
        let file = source.and_then(|source| source.ancestors().find(|it| it.is_file()));
        let folders = RuleFolders::new(self.rules.iter().cloned().chain([".".into()]));
        let folders = file.into_iter().fold(folders, RuleFolders::beside);
        let mut rule = folders.read(text);
        // Only a name can mean the source's own rule, so no other rule costs a second reading of the source.
        if !rule.as_ref().is_ok_and(|it| it.rule.table().is_none())
            && let Some(source) = file.and(source)
            && let Ok(origin) = Source::Named(source.into()).read_for(&self.settings())
            && let Ok(Start { contents: Some(contents), .. }) = origin.into_life()
        {
            rule = folders.knowing(&contents.header().rule).read(text);
        }
        let rule =
            rule.map_err(|cause| format!("invalid value '{text}' for '--rule <RULE>': {cause}"))?;
        self.rule = Some(rule);
        Ok(())
    }

    /// Returns the settings for a command that draws nothing. There, naming an adapter selects the GPU engine
    /// unless another was chosen.
    pub fn headless_settings(&self) -> Settings {
        let settings = self.settings();
        Settings {
            engine: settings.engine.or(self.adapter.as_ref().map(|_| EngineKind::Gpu)),
            ..settings
        }
    }

    /// Returns the settings that the options give. Each call starts a separate memory budget, so a command
    /// calls this once and shares the result.
    pub fn settings(&self) -> Settings {
        let usual = SourceOptions::default();
        Settings {
            size: self.size,
            rule: self.rule.clone(),
            rule_folders: RuleFolders::new(self.rules.iter().cloned()),
            engine: match self.engine {
                EngineChoice::Auto => None,
                EngineChoice::Gpu => Some(EngineKind::Gpu),
                EngineChoice::Cpu => Some(EngineKind::Cpu),
                EngineChoice::Hashlife => Some(EngineKind::HashLife),
            },
            soup: self
                .density
                .map_or(Soup::of_usual_density(&self.seed), |it| Soup::new(&self.seed, it)),
            horizon: None,
            max_period: self.max_period,
            source_options: SourceOptions {
                rings: self.ring.map_or(Rings::default(), Rings::Fixed),
                terrain: self.terrain.clone(),
                still_life_density: self.density.unwrap_or(usual.still_life_density),
            },
            devices: Devices {
                workers: Workers::new(self.threads.map(usize::from)),
                memory: self.memory,
                sleep: !self.no_sleep,
                adapter: self.adapter.clone(),
                on_gpu_rejected: Arc::new(|cause| {
                    let cause = super::advice::with(cause);
                    terminal::note(format_args!("warning: the GPU is not used: {cause}"))
                }),
                ..Devices::default()
            },
        }
    }
}

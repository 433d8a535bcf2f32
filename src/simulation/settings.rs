//! What a user may ask of a simulation.

use std::path::PathBuf;

use super::{Devices, Error, RuleFolders};
use crate::census::Classifier;
use crate::engine::EngineKind;
use crate::engine::cpu::Workers;
#[cfg(feature = "gpu")]
use crate::gpu::Gpu;
use crate::memory::{Budget, Bytes};
use crate::meta::Rings;
use crate::rule::{AnyRule, Marks, Rule, Rulestring};
use crate::soup::Soup;
use crate::topology::{Edges, FiniteGrid, Topology};

/// Choices that override a source's own. The default overrides nothing.
#[derive(Clone)]
pub struct Settings {
    /// The size of the board. It is a torus, unless the rule or the source names other edges.
    pub size: Option<FiniteGrid>,
    pub rule: Option<Rulestring>,
    /// Where a source's rule is looked for, after the source itself and its folder.
    pub rule_folders: RuleFolders,
    /// The seed and density of a soup. A garden and a weave take their seed from this too.
    pub soup: Soup,
    /// The engine to use. With `None`, the board moves to whichever engine is fastest for it.
    pub engine: Option<EngineKind>,
    /// How many generations will be stepped, if that is known.
    pub horizon: Option<u64>,
    /// The longest period that is looked for in naming things.
    pub max_period: u64,
    pub source_options: SourceOptions,
    pub devices: Devices,
}

/// Choices that each mean something for one kind of source only.
#[derive(Clone)]
pub struct SourceOptions {
    /// The dead metapixels around the pattern of `meta:SOURCE`.
    pub rings: Rings,
    /// Where a new garden has rocks: `hedges`, `open`, `woven`, or a sample to weave them from.
    pub terrain: Option<PathBuf>,
    /// The share of a woven still life's cells that are alive.
    pub still_life_density: f64,
}

impl Default for SourceOptions {
    fn default() -> Self {
        Self { rings: Rings::default(), terrain: None, still_life_density: 0.3 }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            size: None,
            rule: None,
            rule_folders: RuleFolders::default(),
            soup: Soup::of_usual_density("1"),
            engine: None,
            horizon: None,
            max_period: Classifier::MAX_PERIOD,
            source_options: SourceOptions::default(),
            devices: Devices::default(),
        }
    }
}

impl Settings {
    /// Uses a device that is open already.
    #[cfg(feature = "gpu")]
    pub fn with_gpu(mut self, gpu: &Gpu) -> Self {
        self.devices.gpu = Some(gpu.clone());
        self
    }

    /// Sets [`Devices::memory`].
    pub fn with_memory(mut self, memory: Bytes) -> Self {
        self.devices.memory = Some(memory);
        self
    }

    /// Sets the threads that step the board.
    pub fn with_workers(mut self, workers: Workers) -> Self {
        self.devices.workers = workers;
        self
    }

    /// Returns the names of the settings that are set and that a source may refuse.
    pub(super) fn overrides(&self) -> impl Iterator<Item = &'static str> {
        let terrain = &self.source_options.terrain;
        [
            self.size.map(|_| "size"),
            self.rule.as_ref().map(|_| "rule"),
            terrain.as_ref().map(|_| "terrain"),
        ]
        .into_iter()
        .flatten()
    }

    /// The rule that was asked for, or Life, for work that needs two states.
    pub(crate) fn two_state_rule(&self) -> Result<Rule, Error> {
        Ok(self.rule.as_ref().map_or(Ok(Rule::LIFE), |it| Rule::try_from(&it.rule))?)
    }

    /// The budget for main memory.
    pub fn budget(&self) -> Budget {
        self.devices.budget()
    }

    /// Settings that override nothing, but share the budget and the threads of these.
    pub(crate) fn for_another_board(&self) -> Self {
        let Devices { memory, ledger, workers, .. } = self.devices.clone();
        Self {
            devices: Devices { memory, ledger, workers, ..Devices::default() },
            rule_folders: self.rule_folders.clone(),
            ..Self::default()
        }
    }

    /// These settings with an engine that needs no GPU. A choice of tiles or HashLife is kept.
    pub(super) fn on_the_cpu(&self, topology: Topology) -> Self {
        let chosen = self.engine.filter(|&engine| engine != EngineKind::Gpu);
        Self { engine: chosen.or(topology.is_finite().then_some(EngineKind::Cpu)), ..self.clone() }
    }

    /// The torus for a soup of no given size. If a GPU is open, as in the window, the size suits that GPU. Rules that
    /// are slower to step get less.
    pub(super) fn default_torus(&self, rule: &AnyRule) -> FiniteGrid {
        let square = |side: i64| FiniteGrid::torus(side, side).expect("a side within range");
        let for_life = self.devices.torus_for_open_gpu().unwrap_or(square(4096));
        match rule {
            AnyRule::TwoState(_) => for_life,
            AnyRule::Generations(..) | AnyRule::Marked(_, Marks::History) => {
                square(for_life.width() / 2)
            }
            _ => square((for_life.width() / 8).max(1024).max(4 * rule.range())),
        }
    }

    fn grid_in_the_rule(&self) -> Option<Topology> {
        self.rule
            .as_ref()
            .filter(|it| it.topology.has_edges() || it.names_the_plane)
            .map(|it| it.topology)
    }

    /// The grid that the user asked for, with `--size` or in the rule.
    pub fn topology(&self) -> Result<Option<Topology>, Error> {
        match (self.size.map(Topology::from), self.grid_in_the_rule()) {
            (Some(size), Some(named)) if size.sides() != named.sides() => {
                Err(Error::TwoSizes(named))
            }
            (size, named) => Ok(named.or(size)),
        }
    }

    /// The grid for a source whose own is `own`. A size alone makes a torus, unless the source has walls or
    /// twisted seams, which it keeps.
    pub(super) fn topology_for(&self, own: Topology) -> Result<Topology, Error> {
        let is_named = self.grid_in_the_rule().is_some();
        Ok(match self.topology()? {
            Some(sized)
                if !is_named && !own.edges().only_wrap() && sized.edges() == Edges::TORUS =>
            {
                Topology::new(sized.sides(), own.edges())?
            }
            asked => asked.unwrap_or(own),
        })
    }
}

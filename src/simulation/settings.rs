//! What a user may ask of a simulation.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Error, KnownAdapters, Start};
use crate::census::Classifier;
use crate::engine::auto::Clock;
use crate::engine::cpu::{CpuOptions, Workers};
use crate::engine::gpu::GpuOptions;
use crate::engine::{EngineError, EngineKind};
use crate::gpu::{AdapterClass, Gpu};
use crate::memory::{Budget, Bytes, Ledger};
use crate::meta::Rings;
use crate::rule::Rulestring;
use crate::soup::Soup;
use crate::topology::Torus;

/// Choices that override a source's own. The default overrides nothing.
#[derive(Clone)]
pub struct Settings {
    pub size: Option<Torus>,
    pub rule: Option<Rulestring>,
    /// `None` follows the board to whichever is fastest for it.
    pub engine: Option<EngineKind>,
    /// The number, or part of the name, of the adapter to open.
    pub adapter: Option<String>,
    /// A device that is open already, such as a window's.
    pub gpu: Option<Gpu>,
    pub known_adapters: KnownAdapters,
    /// This is told, from any thread, why a card is passed over when no engine has been named.
    pub on_distrust: Arc<dyn Fn(&Error) + Send + Sync>,
    /// Engines are compared by this.
    pub clock: Clock,
    pub workers: Workers,
    /// This is the most that all boards opened with these settings, or with clones of them, may take
    /// together. That includes their rivals, forks and checkpoints.
    pub memory: Option<Bytes>,
    pub ledger: Ledger,
    pub soup: Soup,
    /// This is the share of a woven still life's cells that are alive.
    pub still_life_density: f64,
    pub sleep: bool,
    pub rings: Rings,
    /// How many generations will be stepped, if that is known.
    pub horizon: Option<u64>,
    /// The longest period that is looked for in naming things.
    pub max_period: u64,
    /// Where a new garden has rocks: `hedges`, `open`, `woven`, or a sample to weave them from.
    pub terrain: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            size: None,
            rule: None,
            engine: None,
            adapter: None,
            gpu: None,
            known_adapters: KnownAdapters::default(),
            on_distrust: Arc::new(|_| {}),
            clock: Clock::default(),
            workers: Workers::new(None),
            memory: None,
            ledger: Ledger::default(),
            soup: Soup::new("1", 0.5),
            still_life_density: 0.3,
            sleep: true,
            rings: Rings::default(),
            horizon: None,
            terrain: None,
            max_period: Classifier::MAX_PERIOD,
        }
    }
}

impl Settings {
    /// The budget for main memory.
    pub fn budget(&self) -> Budget {
        self.ledger.budget(self.memory)
    }

    pub(crate) fn budget_on(&self, gpu: &Gpu) -> Budget {
        gpu.facts.budget(&self.ledger, self.memory)
    }

    /// These override nothing, and share the budget and the threads.
    pub(crate) fn for_another_board(&self) -> Self {
        let Self { memory, ledger, workers, .. } = self.clone();
        Self { memory, ledger, workers, ..Self::default() }
    }

    pub fn cpu_options(&self) -> CpuOptions {
        CpuOptions { workers: self.workers.clone(), memory: self.budget(), sleep: self.sleep }
    }

    /// These have the best shape that is known for the adapter.
    pub fn gpu_options(&self, gpu: &Gpu) -> GpuOptions {
        GpuOptions {
            shape: self.known_adapters.shape(&gpu.facts),
            sleep: self.sleep,
            ..GpuOptions::within(gpu, self.budget_on(gpu))
        }
    }

    pub fn open_gpu(&self) -> Result<Gpu, EngineError> {
        Ok(self.gpu.clone().map_or_else(|| Gpu::open(self.adapter.as_deref()), Ok)?)
    }

    /// The torus that the user asked for, with `--size` or in the rule.
    pub fn torus(&self) -> Result<Option<Torus>, Error> {
        match (self.size, self.rule.and_then(|rule| rule.topology.torus())) {
            (Some(size), Some(named)) if size.bounds() != named.bounds() => Err(Error::TwoSizes),
            (size, named) => Ok(named.or(size)),
        }
    }

    /// `--size`; or `usual`, if `start` is a soup and nothing else gives it a size.
    pub(crate) fn size_or(&self, start: &Start, usual: [i64; 2]) -> Option<Torus> {
        let is_unsized = start.contents.is_none() && matches!(self.torus(), Ok(None));
        self.size.or(Torus::new(usual[0], usual[1]).ok().filter(|_| is_unsized))
    }

    /// The torus for a soup of no given size: for a window, one to suit its adapter.
    pub(super) fn default_torus(&self) -> Torus {
        let square = |side| Torus::new(side, side).expect("a side within range");
        let Some(gpu) = &self.gpu else { return square(4096) };
        let largest = match gpu.facts.class {
            AdapterClass::Discrete => 32768,
            AdapterClass::Integrated => 16384,
            AdapterClass::Software => 8192,
        };
        let options = self.gpu_options(gpu);
        let sizes = (0..8).map(|halvings| square(largest >> halvings));
        sizes
            .clone()
            .find(|&torus| options.memory_for(torus) <= options.memory.available())
            .unwrap_or(square(64))
    }
}

//! What a user may ask of a simulation, and the engine that follows from it.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::{Error, Start, tuning};
use crate::census::Naturalist;
use crate::engine::cpu::{CpuEngine, CpuOptions, Workers};
use crate::engine::gpu::{GpuEngine, GpuOptions};
use crate::engine::hashlife::HashLife;
use crate::engine::relay::Relay;
use crate::engine::{self, Engine, EngineError, EngineKind};
use crate::gpu::{Class, Gpu};
use crate::memory::Bytes;
use crate::rule::{Rule, Rulestring};
use crate::soup::Soup;
use crate::topology::{Topology, Torus};

/// Choices that override a source's own. The default overrides nothing.
#[derive(Clone)]
pub struct Settings {
    pub size: Option<Torus>,
    pub rule: Option<Rulestring>,
    /// `None` takes the fastest for the machine and the board.
    pub engine: Option<EngineKind>,
    /// The number, or part of the name, of the adapter to open.
    pub adapter: Option<String>,
    /// A device that is open already, such as a window's.
    pub gpu: Option<Gpu>,
    pub workers: Workers,
    /// The most that the board may take.
    pub memory: Option<Bytes>,
    pub soup: Soup,
    pub sleep: bool,
    /// The rings of dead metapixels around a pattern on the plane.
    pub ring: u16,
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
            workers: Workers::new(None),
            memory: None,
            soup: Soup::new("1", 0.5),
            sleep: true,
            ring: 1,
            horizon: None,
            terrain: None,
            max_period: Naturalist::MAX_PERIOD,
        }
    }
}

/// Below this many cells a GPU has too little to do in a pass.
const GPU_CELLS: u128 = 1 << 22;
/// A thread makes this many cell updates in the time it takes to open a GPU and compile for it.
const GPU_UPDATES_PER_THREAD: u128 = 1 << 37;

impl Settings {
    pub fn cpu_options(&self) -> CpuOptions {
        let memory = self.memory.unwrap_or_else(Bytes::spare);
        CpuOptions { workers: self.workers.clone(), memory, sleep: self.sleep }
    }

    /// With the shape that `bench --tune` found, if it has been run on this adapter.
    pub fn gpu_options(&self, gpu: &Gpu) -> GpuOptions {
        let defaults = GpuOptions::for_device(gpu);
        GpuOptions {
            shape: tuning::recall(&gpu.facts).unwrap_or(defaults.shape),
            memory: self.memory.unwrap_or(defaults.memory),
            sleep: self.sleep,
            ..defaults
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
            Class::Discrete => 32768,
            Class::Integrated => 16384,
            Class::Software => 8192,
        };
        let options = self.gpu_options(gpu);
        let sizes = (0..8).map(|halvings| square(largest >> halvings));
        sizes
            .clone()
            .find(|&torus| options.memory_for(torus) <= options.memory)
            .unwrap_or(square(64))
    }

    /// An empty board on the engine that was asked for, or else on the fastest.
    pub(super) fn engine_for(
        &self,
        rule: Rule,
        topology: Topology,
    ) -> Result<Box<dyn Engine>, Error> {
        let cpu = || -> Result<Box<dyn Engine>, Error> {
            Ok(Box::new(CpuEngine::new(rule, topology, self.cpu_options())?))
        };
        let Topology::Torus(torus) = topology else {
            return match self.engine {
                _ if rule.has_b0() => Err(Error::B0OnThePlane(rule)),
                Some(EngineKind::HashLife) => {
                    Ok(Box::new(HashLife::new(rule, &self.cpu_options())?))
                }
                Some(EngineKind::Gpu) => Err(EngineError::NeedsTorus("the GPU").into()),
                Some(EngineKind::Cpu) => cpu(),
                None => Ok(Box::new(Relay::new(rule, self.cpu_options(), self.horizon.is_none())?)),
            };
        };
        let on = |gpu: &Gpu| GpuEngine::new(gpu, rule, torus, self.gpu_options(gpu));
        match self.engine {
            Some(EngineKind::Cpu) => cpu(),
            Some(EngineKind::HashLife) => Err(Error::HashLifeOnTorus),
            None => {
                // Whatever stands in the GPU's way, the CPU is there.
                match self.faster_gpu(rule, torus).and_then(|gpu| on(&gpu).ok()) {
                    Some(engine) => Ok(Box::new(engine)),
                    None => cpu(),
                }
            }
            Some(EngineKind::Gpu) => Ok(Box::new(on(&self.open_gpu()?)?)),
        }
    }

    /// The GPU, if the job is large enough for it and it beats the CPU in a short trial.
    fn faster_gpu(&self, rule: Rule, torus: Torus) -> Option<Gpu> {
        let cells = torus.bounds().area();
        let updates = cells.saturating_mul(self.horizon.unwrap_or(u64::MAX).into());
        if cells < GPU_CELLS || updates < GPU_UPDATES_PER_THREAD * self.workers.threads() as u128 {
            return None;
        }
        let gpu = self.open_gpu().ok().filter(|gpu| gpu.facts.class != Class::Software)?;
        self.gpu_wins_trial(&gpu, rule, torus).ok()?.then_some(gpu)
    }

    /// Races both engines on a soup the size of the board, or of a sample of a giant one.
    fn gpu_wins_trial(&self, gpu: &Gpu, rule: Rule, torus: Torus) -> engine::Result<bool> {
        let sample =
            Torus::new(torus.width().min(16384), torus.height().min(16384)).unwrap_or(torus);
        let rate = |engine: &mut dyn Engine| -> engine::Result<f64> {
            engine.sow(&Soup::new("trial", 0.5))?;
            engine.step(24)?;
            let start = Instant::now();
            let generations = engine.advance(960, start + Duration::from_millis(40))?;
            Ok(generations as f64 / start.elapsed().as_secs_f64())
        };
        let on_gpu = rate(&mut GpuEngine::new(gpu, rule, sample, self.gpu_options(gpu))?)?;
        Ok(on_gpu > rate(&mut CpuEngine::new(rule, Topology::Torus(sample), self.cpu_options())?)?)
    }
}

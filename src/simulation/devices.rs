//! The processors and the memory that boards may use. Nothing here changes a result.

#[cfg(feature = "gpu")]
use std::sync::Arc;

#[cfg(feature = "gpu")]
use super::{Error, KnownAdapters};
use crate::engine::auto::Clock;
use crate::engine::cpu::{CpuOptions, Workers};
use crate::engine::{self, Engine, EngineError};
use crate::garden::GardenOptions;
use crate::gpu::Gpu;
use crate::memory::{Budget, Bytes, Ledger};
use crate::rule::AnyRule;
use crate::topology::Topology;

#[cfg(feature = "gpu")]
use crate::engine::gpu::GpuOptions;

/// The hardware that boards run on. Clones share their threads, their device and their budget.
#[derive(Clone)]
pub struct Devices {
    pub workers: Workers,
    /// The most memory that all boards on these devices may take together, including their forks, their
    /// checkpoints and the copies made to race engines.
    pub memory: Option<Bytes>,
    pub ledger: Ledger,
    /// Whether tiles that have stopped changing are skipped.
    pub sleep: bool,
    /// The clock that times engines when they are compared.
    pub clock: Clock,
    /// The number, or part of the name, of the adapter to open.
    #[cfg(feature = "gpu")]
    pub adapter: Option<String>,
    /// A device that is open already, such as a window's.
    pub gpu: Option<Gpu>,
    #[cfg(feature = "gpu")]
    pub known_adapters: KnownAdapters,
    /// Called, from any thread, with the reason why a card is not used when no engine has been named.
    #[cfg(feature = "gpu")]
    pub on_gpu_rejected: Arc<dyn Fn(&Error) + Send + Sync>,
}

impl Default for Devices {
    fn default() -> Self {
        Self {
            workers: Workers::new(None),
            memory: None,
            ledger: Ledger::default(),
            sleep: true,
            clock: Clock::default(),
            #[cfg(feature = "gpu")]
            adapter: None,
            gpu: None,
            #[cfg(feature = "gpu")]
            known_adapters: KnownAdapters::default(),
            #[cfg(feature = "gpu")]
            on_gpu_rejected: Arc::new(|_| {}),
        }
    }
}

impl Devices {
    /// The budget for main memory.
    pub fn budget(&self) -> Budget {
        self.ledger.budget(self.memory)
    }

    pub fn cpu_options(&self) -> CpuOptions {
        CpuOptions { workers: self.workers.clone(), memory: self.budget(), sleep: self.sleep }
    }

    pub(crate) fn cpu_engine(
        &self,
        rule: &AnyRule,
        topology: Topology,
    ) -> Result<Box<dyn Engine>, EngineError> {
        engine::on_the_cpu(rule, topology, self.cpu_options())
    }

    pub(crate) fn garden_options_on(&self, gpu: Option<&Gpu>) -> GardenOptions {
        let memory = gpu.map_or_else(|| self.budget(), |gpu| self.budget_on(gpu));
        GardenOptions { gpu: gpu.cloned(), workers: self.workers.clone(), memory }
    }
}

#[cfg(feature = "gpu")]
impl Devices {
    pub(crate) fn budget_on(&self, gpu: &Gpu) -> Budget {
        gpu.facts.budget(&self.ledger, self.memory)
    }

    /// Returns GPU options with the best kernel shape that is known for the adapter.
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
}

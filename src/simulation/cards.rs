//! Puts a board or a garden on a graphics card, and under `auto` sets up the race between card and CPU.

use super::vetting::GpuUse;
use super::{Devices, Error, Settings};
use crate::engine::auto::{AutoEngine, Card, CardSpeed, CardState, Processors, Race, Racer};
use crate::engine::gpu::{GpuEngine, GpuOptions};
use crate::engine::gpu_states::GpuStatesEngine;
use crate::engine::{self, Engine, EngineError};
use crate::garden::{self, Garden, GardenOptions, GardenShape, Stepper};
use crate::gpu::{self, AdapterClass, AdapterFacts, Backup, Gpu};
use crate::memory::Bytes;
use crate::progress::Progress;
use crate::rule::{AnyRule, Rule};
use crate::topology::FiniteGrid;

/// Rough costs of a kind of board, used only to decide when a race is worth holding.
struct Costs {
    /// Below this many cells a GPU has too little to do in a dispatch.
    least_cells: u128,
    /// The seconds that a cell takes to pass from one processor to the other.
    copy_seconds: f64,
    /// The cell updates that a thread makes in a second.
    thread_speed: f64,
}

const LIFE: Costs = Costs { least_cells: 1 << 20, copy_seconds: 0.12e-9, thread_speed: 150e9 };
const STATES: Costs = Costs { least_cells: 1 << 18, copy_seconds: 1e-9, thread_speed: 10e9 };
const GARDEN: Costs = Costs { least_cells: 1 << 18, copy_seconds: 4e-9, thread_speed: 200e6 };

/// Loading a graphics driver may take this much memory. If the budget leaves less, none is loaded unless the
/// user asked for the GPU.
const DRIVER_MEMORY: Bytes = Bytes(256 << 20);

impl Settings {
    pub(super) fn on_the_gpu(
        &self,
        rule: &AnyRule,
        grid: FiniteGrid,
        from: Option<&Backup>,
    ) -> Result<Box<dyn Engine>, Error> {
        let gpu = self.devices.vetted_gpu(&GpuUse::of_a_board(rule, grid.edges()), from)?;
        Ok(self.devices.engine_on(Some(&gpu), rule, grid)?)
    }

    pub(super) fn on_either_processor(
        &self,
        rule: &AnyRule,
        grid: FiniteGrid,
        from: Option<&Backup>,
    ) -> Result<Box<dyn Engine>, Error> {
        let (task, cells) = (GpuUse::of_a_board(rule, grid.edges()), grid.bounds().area());
        let costs = if rule.two_state().is_some() { &LIFE } else { &STATES };
        let make = |gpu: Option<&Gpu>| self.devices.engine_on(gpu, rule, grid);
        if cells < costs.least_cells {
            return Ok(make(None)?);
        }
        let (first, card) = self.devices.start(&task, from, make)?;
        let (devices, rule) = (self.devices.clone(), rule.clone());
        let copy = move |gpu: Option<&Gpu>, leader: &mut Box<dyn Engine>| {
            if let Some((gpu, rule)) = gpu.zip(rule.two_state()) {
                let mut rival = devices.gpu_engine(gpu, rule, grid)?;
                rival.copy_from(&mut **leader)?;
                return Ok(Box::new(rival) as Box<dyn Engine>);
            }
            let mut rival = devices.engine_on(gpu, &rule, grid)?;
            match rule.two_state() {
                Some(_) => rival.restore(&leader.checkpoint()?)?,
                None => engine::copy_cells(&mut **leader, &mut *rival)?,
            }
            Ok(rival)
        };
        let mut race = Race::new(first);
        self.admit(&mut race, task, (costs, cells), card, copy);
        Ok(Box::new(AutoEngine::of_a_race(race)))
    }

    pub(super) fn garden_on_gpu(
        &self,
        from: Option<&Backup>,
        mut make: impl FnMut(&GardenOptions) -> Result<Garden, garden::Error>,
    ) -> Result<Garden, Error> {
        let gpu = self.devices.vetted_gpu(&GpuUse::Garden, from)?;
        Ok(make(&self.devices.garden_options_on(Some(&gpu)))?)
    }

    pub(super) fn auto_garden(
        &self,
        shape: GardenShape,
        from: Option<&Backup>,
        mut make: impl FnMut(&GardenOptions) -> Result<Garden, garden::Error>,
    ) -> Result<Garden, Error> {
        let mut make = |gpu: Option<&Gpu>| make(&self.devices.garden_options_on(gpu));
        let cells = shape.bounds().area();
        if cells < GARDEN.least_cells {
            return Ok(make(None)?);
        }
        let (mut garden, card) = self.devices.start(&GpuUse::Garden, from, make)?;
        let devices = self.devices.clone();
        let copy = move |gpu: Option<&Gpu>, leader: &mut Stepper| {
            leader.copy_to(&devices.garden_options_on(gpu))
        };
        self.admit(garden.race(), GpuUse::Garden, (&GARDEN, cells), card, copy);
        Ok(garden)
    }

    /// Lets the CPU and a card race. `copy` puts the leader's board on a GPU, or else on the CPU.
    fn admit<R: Racer + 'static>(
        &self,
        race: &mut Race<R>,
        task: GpuUse,
        (costs, cells): (&Costs, u128),
        card: Option<(Gpu, CardSpeed)>,
        copy: impl Fn(Option<&Gpu>, &mut R) -> engine::Result<R> + Clone + Send + 'static,
    ) {
        let (devices, copy_to_cpu) = (self.devices.clone(), copy.clone());
        let ready = move |(gpu, speed): (Gpu, CardSpeed)| Card {
            speed,
            copy_to: Box::new(move |leader| copy(Some(&gpu), leader)),
        };
        let card = match card {
            Some(card) => CardState::Ready(ready(card)),
            None => CardState::Unopened {
                open: Box::new(move |cpu, progress| {
                    devices.find_card(&task, cpu, progress).map(ready)
                }),
                is_open: self.devices.gpu.is_some(),
            },
        };
        let rivals = Processors {
            card,
            copy_to_cpu: Box::new(move |leader| copy_to_cpu(None, leader)),
            copy_seconds: 0.005 + costs.copy_seconds * cells as f64,
            cpu_guess: costs.thread_speed * self.devices.workers.threads() as f64,
            cpu_best: None,
        };
        race.admit(rivals, self.devices.clock.clone(), self.horizon.is_none());
    }
}

impl Devices {
    /// Returns a torus size for a soup that suits the open GPU, or `None` if no GPU is open.
    pub(super) fn torus_for_open_gpu(&self) -> Option<FiniteGrid> {
        let square = |side| FiniteGrid::torus(side, side).expect("a side within range");
        let gpu = self.gpu.as_ref()?;
        let largest = match gpu.facts.class {
            AdapterClass::Discrete => 32768,
            AdapterClass::Integrated => 16384,
            AdapterClass::Software => 8192,
        };
        let options = self.gpu_options(gpu);
        let mut sizes = (0..8).map(|halvings| square(largest >> halvings));
        sizes
            .find(|&grid| options.memory_for(grid) <= options.memory.available())
            .or(Some(square(64)))
    }

    /// Makes an empty board on a GPU or, given none, on the CPU's tiles.
    pub(crate) fn engine_on(
        &self,
        gpu: Option<&Gpu>,
        rule: &AnyRule,
        grid: FiniteGrid,
    ) -> engine::Result<Box<dyn Engine>> {
        Ok(match (gpu, rule.two_state()) {
            (None, _) => self.cpu_engine(rule, grid.topology())?,
            (Some(gpu), Some(rule)) => Box::new(self.gpu_engine(gpu, rule, grid)?),
            (Some(gpu), None) => {
                Box::new(GpuStatesEngine::new(gpu, rule.clone(), grid, self.gpu_options(gpu))?)
            }
        })
    }

    fn gpu_engine(&self, gpu: &Gpu, rule: Rule, grid: FiniteGrid) -> engine::Result<GpuEngine> {
        // A software adapter would step on the very cores that are compiling.
        let starts_early = gpu.facts.class != AdapterClass::Software;
        GpuEngine::new(gpu, rule, grid, GpuOptions { starts_early, ..self.gpu_options(gpu) })
    }

    /// Returns the GPU to use when the GPU engine was asked for, once it has passed its check.
    fn vetted_gpu(&self, task: &GpuUse, from: Option<&Backup>) -> Result<Gpu, Error> {
        let gpu = self.device_of(from).map_or_else(|| self.open_gpu(), Ok)?;
        self.vet(&gpu, task, Progress::UNWATCHED).map(|_| gpu)
    }

    /// Returns the GPU that holds a backup, unless it has failed or `self` names another.
    fn device_of(&self, backup: Option<&Backup>) -> Option<Gpu> {
        let gpu = backup?.gpu();
        let is_allowed = self.gpu.as_ref().map_or(self.adapter.is_none(), |ours| ours.is(gpu));
        (is_allowed && gpu.check().is_ok()).then(|| gpu.clone())
    }

    /// Makes the first stepper of a race, and also returns the card if the stepper is on one. It starts on a
    /// card if the cells are there already, or if only the card has room for them.
    fn start<T, E: Refusal>(
        &self,
        task: &GpuUse,
        from: Option<&Backup>,
        mut make: impl FnMut(Option<&Gpu>) -> Result<T, E>,
    ) -> Result<(T, Option<(Gpu, CardSpeed)>), E> {
        let holder = self.device_of(from).filter(|gpu| gpu.facts.class != AdapterClass::Software);
        if let Some(gpu) = holder
            && let Some(speed) = self.vetted_speed(&gpu.facts, task)
            && let Ok(first) = make(Some(&gpu))
        {
            return Ok((first, Some((gpu, speed))));
        }
        match make(None) {
            Err(refusal) if refusal.is_for_size() => {
                let card = self.find_card(task, 0.0, Progress::UNWATCHED);
                let first = card.as_ref().and_then(|(gpu, _)| make(Some(gpu)).ok());
                Ok((first.ok_or(refusal)?, card))
            }
            outcome => Ok((outcome?, None)),
        }
    }

    /// Returns a card that has passed its check and compiled its shaders, unless it is known not to beat a
    /// CPU that makes `cpu_speed` cell updates a second. Any failure gives `None`, as the CPU can do the
    /// work.
    fn find_card(
        &self,
        task: &GpuUse,
        cpu_speed: f64,
        progress: Progress,
    ) -> Option<(Gpu, CardSpeed)> {
        let has_a_chance = |facts: &AdapterFacts| {
            facts.class != AdapterClass::Software
                && self.known_speed(facts, task).is_none_or(|speed| speed.could_beat(cpu_speed))
        };
        let gpu =
            match &self.gpu {
                Some(gpu) => has_a_chance(&gpu.facts).then(|| gpu.clone())?,
                None if self.budget().available() < DRIVER_MEMORY => return None,
                None => {
                    let adapter =
                        gpu::find_adapter(&gpu::instance(), self.adapter.as_deref(), None).ok();
                    Gpu::on(adapter.filter(|it| {
                        has_a_chance(&AdapterFacts::of(it)) && progress.keep_going()
                    })?)
                    .ok()?
                }
            };
        let vetted = self.vet(&gpu, task, progress).and_then(|speed| {
            task.compile(&gpu, self.known_adapters.shape(&gpu.facts), progress)?;
            Ok(speed)
        });
        match vetted {
            Ok(speed) => Some((gpu, speed?)),
            Err(cause) if cause.is_for_lack_of_memory() => None,
            Err(cause) => {
                (self.on_gpu_rejected)(&cause);
                None
            }
        }
    }
}

/// An error that can tell whether it means only that the board is too large.
trait Refusal {
    fn is_for_size(&self) -> bool;
}

impl Refusal for EngineError {
    fn is_for_size(&self) -> bool {
        matches!(self, Self::TooBig { .. })
    }
}

impl Refusal for garden::Error {
    fn is_for_size(&self) -> bool {
        matches!(self, Self::TooBig { .. })
    }
}

//! The Life Garden: plants as a cellular automaton, and bees, rabbits and foxes that live on them.
//!
//! All chance is a hash of the seed, the generation and the place, so the GPU and the CPU agree bit
//! for bit. `docs/garden.md` has the rules.

mod backend;
mod cell;
mod checkpoint;
mod cpu;
mod file;
#[cfg(feature = "gpu")]
mod gpu;
mod plan;
mod rules;
mod shade;
mod shape;
mod sow;
mod stepper;
pub(crate) mod table;
#[cfg(feature = "gpu")]
pub(crate) mod trial;

use std::time::Instant;

pub use cell::{Animal, Cell, Kind, LastAction, Placeable, PlantStage};
pub(crate) use checkpoint::Checkpoint;
use fearless_simd::dispatch;
pub use plan::{Plan, Terrain};
pub use rules::{Parameter, Plants, Rules, Species, Value};
use serde::{Deserialize, Serialize};
pub use shape::GardenShape;
use shape::SIDE_MULTIPLE;
pub(crate) use stepper::Stepper;
use table::Table;
pub use table::Tally;

use crate::engine::auto::{Race, Racer};
use crate::engine::cpu::Workers;
use crate::engine::{EngineError, EngineKind};
use crate::formats::FormatError;
use crate::geometry::{Point, Rect};
use crate::gpu::Gpu;
use crate::memory::{Budget, Bytes, Reservation};
use crate::pattern::Cells;
use crate::remedy::{HasRemedy, Remedy};
use crate::soup::Soup;
use crate::view::{ShadeTarget, View};

#[cfg(feature = "gpu")]
pub use gpu::shaders;

/// The number of cells that are read from or written to a backend at a time.
const BAND_CELLS: i64 = 1 << 20;
/// A GPU has two textures, with four bytes for a cell in each.
const GPU_BYTES_PER_CELL: u64 = 8;
/// The most generations whose tallies are returned at once.
const MOST_TALLIES: u64 = 1 << 16;

/// Why a garden could not be made, read, written or stepped.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{name} must be {expected}")]
    Setting { name: String, expected: String },
    #[error("there is no setting called {name}{}", nearest.as_ref().map(|known| format!("; did you mean {known}?")).unwrap_or_default())]
    UnknownSetting { name: String, nearest: Option<String> },
    #[error("there is no garden called {0}; there are {all}, or name a .toml file", all = Plan::presets().collect::<Vec<_>>().join(", "))]
    Preset(String),
    #[error("a garden's sides are multiples of {SIDE_MULTIPLE}, up to {}; the nearest size is {}x{}", GardenShape::MAX_SIDE, .0[0], .0[1])]
    Size([i64; 2]),
    #[error("a garden of this size needs {needed}, but the budget leaves {budget}")]
    TooBig { needed: Bytes, budget: Bytes },
    #[error("this GPU holds a garden of at most {0} a side")]
    TooWideForGpu(u32),
    #[error("start.picture is {}x{}, and does not fit the garden", .0[0], .0[1])]
    Picture([i64; 2]),
    #[error(transparent)]
    Toml(#[from] toml::de::Error),
    #[error(transparent)]
    Format(#[from] FormatError),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Engine(#[from] EngineError),
}

impl HasRemedy for Error {
    fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::TooBig { .. } => Some(Remedy::MoreMemory),
            Self::TooWideForGpu(_) => Some(Remedy::UseCpu),
            Self::Picture(_) => Some(Remedy::LargerBoard),
            Self::Engine(cause) => cause.remedy(),
            _ => None,
        }
    }
}

/// The processor that steps a garden, and the memory that it may use.
#[derive(Clone)]
pub struct GardenOptions {
    /// The GPU to step on, or `None` for the CPU.
    pub gpu: Option<Gpu>,
    pub workers: Workers,
    pub memory: Budget,
}

impl GardenShape {
    /// Returns the memory that a garden of this shape takes on the CPU or on a GPU.
    pub fn memory(self, on_gpu: bool) -> Bytes {
        let each = if on_gpu { GPU_BYTES_PER_CELL } else { cpu::CpuGarden::BYTES_PER_CELL };
        Bytes(self.stored().area() as u64 * each)
    }
}

impl GardenOptions {
    fn reserve_for(&self, shape: GardenShape) -> Result<Reservation, Error> {
        let (needed, [width, height]) = (shape.memory(self.gpu.is_some()), shape.size());
        let too_big = |_| Error::TooBig { needed, budget: self.memory.available() };
        let reservation = self.memory.reserve(needed).map_err(too_big)?;
        match self.gpu.as_ref().map(|gpu| gpu.max_texture_side()) {
            Some(widest) if width.max(height) > widest => Err(Error::TooWideForGpu(widest)),
            _ => Ok(reservation),
        }
    }
}

/// What has happened to each kind of animal since the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Events {
    pub births: [u64; 3],
    pub arrivals: [u64; 3],
    pub deaths: [u64; 3],
}

/// A running garden: its rules, its cells and the totals of what has happened in it.
pub struct Garden {
    rules: Rules,
    events: Events,
    race: Race<Stepper>,
}

impl Rules {
    /// Returns `cell` with `thing` put in it. `turn` is the parity of the current generation.
    fn put(&self, thing: Placeable, cell: Cell, turn: bool) -> Cell {
        match thing {
            Placeable::Ground(stage @ (PlantStage::Bare | PlantStage::Rock)) => Cell::new(stage, 0),
            Placeable::Ground(stage) => cell.with_plant(Cell::new(stage, 0)),
            Placeable::Animal(_) if cell.stage() == PlantStage::Rock => cell,
            Placeable::Animal(kind) => {
                let energy = self.species[kind.index()].starts;
                cell.with_animal(Some(Animal {
                    kind,
                    energy,
                    digests: 0,
                    doing: LastAction::Arriving,
                    turn,
                }))
            }
        }
    }
}

impl Garden {
    /// The latest generation that a file may name.
    const LAST_GENERATION: u64 = 1 << 62;

    /// Creates the garden that `plan` describes. Only the seed of `soup` is used.
    pub fn new(
        plan: &Plan,
        shape: GardenShape,
        soup: &Soup,
        options: &GardenOptions,
    ) -> Result<Self, Error> {
        let (plot, picture) = (shape.plot(), plan.picture_size());
        if picture[0] > plot.width || picture[1] > plot.height {
            return Err(Error::Picture(picture));
        }
        let mut garden = Self::bare(shape, plan.rules, options)?;
        let (stepper, mut cells) = (garden.race.edit(), Vec::new());
        stepper.seed = soup.key;
        for band in stepper.bands() {
            cells.resize(band.area() as usize, Cell::default());
            options.workers.for_chunks(&mut cells, band.width as usize, |y, row| {
                let y = band.y + y as i64;
                dispatch!(options.workers.level, _ => plan.sow(shape, soup.key, y, row))
            })?;
            stepper.backend.write(band, &cells)?;
        }
        stepper.recount()?;
        Ok(garden)
    }

    /// Creates a garden with nothing in it, not even rocks.
    pub(crate) fn bare(
        shape: GardenShape,
        rules: Rules,
        options: &GardenOptions,
    ) -> Result<Self, Error> {
        let rules = rules.check()?;
        let race = Race::new(Stepper::new(shape, &rules, options)?);
        Ok(Self { rules, events: Events::default(), race })
    }

    /// Returns the race between steppers. The garden stays on its first processor unless rivals are admitted
    /// to the race.
    pub(crate) fn race(&mut self) -> &mut Race<Stepper> {
        &mut self.race
    }

    pub fn shape(&self) -> GardenShape {
        self.race.leader().shape
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn generation(&self) -> u64 {
        self.race.leader().generation
    }

    /// Returns what is in the garden now, and what happened in the last generation.
    pub fn tally(&self) -> Tally {
        self.race.leader().tally
    }

    pub fn events(&self) -> Events {
        self.events
    }

    pub fn engine_kind(&self) -> EngineKind {
        self.race.leader().kind()
    }

    pub fn processor(&self) -> String {
        let GardenOptions { gpu, workers, .. } = &self.race.leader().options;
        gpu.as_ref().map_or_else(|| workers.to_string(), |gpu| gpu.label())
    }

    /// Steps at least one and at most `generations`, stopping soon after `deadline`. Returns the
    /// tally of each.
    pub fn advance(&mut self, generations: u64, deadline: Instant) -> Result<Vec<Tally>, Error> {
        let taken = self.race.advance(generations.min(MOST_TALLIES), deadline)?;
        // A stepper that has just taken the lead has also logged the generations that it caught up on.
        let mut log = std::mem::take(&mut self.race.inspect().log);
        let tallies = log.split_off(log.len() - taken as usize);
        for tally in &tallies {
            let Events { births, arrivals, deaths } = &mut self.events;
            for (sums, counts) in
                [(births, tally.births), (arrivals, tally.arrivals), (deaths, tally.deaths)]
            {
                sums.iter_mut()
                    .zip(counts)
                    .for_each(|(sum, count)| *sum = sum.saturating_add(count.into()));
            }
        }
        Ok(tallies)
    }

    pub fn set_rules(&mut self, rules: Rules) -> Result<(), Error> {
        self.rules = rules.check()?;
        self.race.edit().table = Table::new(&rules, self.shape());
        Ok(())
    }

    /// The cells of `region`, which may cross seams, in reading order. Beyond a fence is rock.
    pub fn cells(&mut self, region: Rect) -> Result<Vec<Cell>, Error> {
        let mut cells = vec![Cell::new(PlantStage::Rock, 0); region.area() as usize];
        let (topology, bounds) = (self.shape().topology(), self.shape().bounds());
        for piece in topology.pieces(region) {
            let Some(part) = piece.board().intersection(bounds) else { continue };
            for (place, cell) in
                part.points().zip(self.race.inspect().backend.read(part.moved(-topology.anchor()))?)
            {
                let Point { x, y } = piece.to_unrolled().of(place) - region.corner();
                cells[(y * region.width + x) as usize] = cell;
            }
        }
        Ok(cells)
    }

    /// Replaces each cell of `region` that is in the garden with what `change` makes of it.
    fn change(
        &mut self,
        region: Option<Rect>,
        change: impl Fn(Point, Cell) -> Cell,
    ) -> Result<(), Error> {
        let anchor = self.shape().topology().anchor();
        let region = region.and_then(|region| region.intersection(self.shape().bounds()));
        let stepper = self.race.edit();
        for band in region.into_iter().flat_map(|region| region.bands(BAND_CELLS)) {
            let cells = band.points().zip(stepper.backend.read(band.moved(-anchor))?);
            let cells: Vec<_> = cells.map(|(place, cell)| change(place, cell)).collect();
            stepper.backend.write(band.moved(-anchor), &cells)?;
        }
        Ok(stepper.recount()?)
    }

    /// Puts `thing` in each of `places` that is in the garden.
    pub fn place(&mut self, places: &Cells, thing: Placeable) -> Result<(), Error> {
        let (rules, turn) = (self.rules, self.generation() % 2 == 1);
        self.change(places.bounds(), |place, cell| {
            if places.contains(place) { rules.put(thing, cell, turn) } else { cell }
        })
    }

    /// Leaves only the rocks, and forgets what has lived here, so that nothing comes back by itself.
    pub fn clear(&mut self) -> Result<(), Error> {
        self.race.edit().tally.lived = 0;
        self.change(Some(self.shape().bounds()), |_, cell| {
            if cell.stage() == PlantStage::Rock { cell } else { Cell::default() }
        })
    }

    /// Returns a hash of every cell, down to each animal's energy. It is the same on every engine and
    /// machine.
    pub fn digest(&mut self) -> Result<String, Error> {
        let mut digest = 0u64;
        for band in self.race.leader().bands() {
            let change = |digest: u64, cell: &Cell| {
                (digest.rotate_left(23) ^ u64::from(cell.0))
                    .wrapping_add(1)
                    .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            };
            digest = self.race.inspect().backend.read(band)?.iter().fold(digest, change);
        }
        Ok(format!("{digest:016x}"))
    }

    pub fn shade(&mut self, view: &View, target: &mut dyn ShadeTarget) -> Result<(), Error> {
        let Stepper { backend, table, shape, .. } = self.race.inspect();
        Ok(backend.shade(table, shape.topology(), view, target)?)
    }
}

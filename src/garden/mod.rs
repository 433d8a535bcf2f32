//! The Life Garden: plants as a cellular automaton, and bees, rabbits and foxes that live on them.
//!
//! All chance is a hash of the seed, the generation and the place, so the GPU and the CPU agree bit
//! for bit. `docs/garden.md` has the rules.

mod cell;
mod cpu;
mod file;
mod gpu;
mod ground;
mod plan;
mod rules;
mod shade;
mod sow;
pub(crate) mod table;

use std::time::{Duration, Instant};

pub use cell::{Animal, Cell, Doing, Kind, Stage, Thing};
use fearless_simd::dispatch;
pub use gpu::shaders;
use ground::GRAIN;
pub use ground::Ground;
pub use plan::{Plan, Terrain};
pub use rules::{Knob, Plants, Rules, Species, Value};
use serde::{Deserialize, Serialize};
pub use table::Tally;
use table::{Day, Table};

use crate::engine::cpu::Workers;
use crate::engine::{self, Canvas, EngineError, EngineKind, View};
use crate::formats::FormatError;
use crate::geometry::{Point, Rect};
use crate::gpu::Gpu;
use crate::memory::Bytes;
use crate::pattern::Cells;
use crate::soup::Soup;
use crate::topology::Topology;

/// The cells that are moved to or from a bed at a time.
const BAND_CELLS: i64 = 1 << 20;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{name} must be {expected}")]
    Setting { name: String, expected: String },
    #[error("there is no setting called {name}{}", nearest.as_ref().map(|known| format!("; did you mean {known}?")).unwrap_or_default())]
    UnknownSetting { name: String, nearest: Option<String> },
    #[error("there is no garden called {0}; there are {all}, or name a .toml file", all = Plan::presets().collect::<Vec<_>>().join(", "))]
    Preset(String),
    #[error("a garden's sides are multiples of {GRAIN}, up to {}; the nearest size is {}x{}", Ground::MAX_SIDE, .0[0], .0[1])]
    Size([i64; 2]),
    #[error(
        "a garden of this size needs {needed}, but the budget is {budget} (--memory changes the budget)"
    )]
    TooBig { needed: Bytes, budget: Bytes },
    #[error("this GPU holds a garden of at most {0} a side; use --engine cpu")]
    TooWideForGpu(u32),
    #[error("start.picture is {}x{}, and does not fit the garden; give a larger --size", .0[0], .0[1])]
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

/// What a garden is stepped by.
#[derive(Clone)]
pub struct Home {
    /// `None` for the CPU.
    pub gpu: Option<Gpu>,
    pub workers: Workers,
    pub memory: Bytes,
}

/// Holds and steps a garden's cells. Regions are measured from the top-left one.
trait Bed: Send {
    /// Returns a tally for each of `days`.
    fn step(&mut self, table: &Table, before: Tally, days: &[Day]) -> engine::Result<Vec<Tally>>;
    fn count(&mut self, table: &Table, before: Tally) -> engine::Result<Tally>;
    fn read(&mut self, region: Rect) -> engine::Result<Vec<Cell>>;
    fn write(&mut self, region: Rect, cells: &[Cell]) -> engine::Result<()>;
    fn shade(
        &mut self,
        table: &Table,
        topology: Topology,
        view: &View,
        canvas: &mut Canvas,
    ) -> engine::Result<()>;
}

/// What has happened to each kind of animal since the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Events {
    pub births: [u64; 3],
    pub arrivals: [u64; 3],
    pub deaths: [u64; 3],
}

pub struct Garden {
    ground: Ground,
    rules: Rules,
    table: Table,
    seed: [u32; 2],
    generation: u64,
    tally: Tally,
    events: Events,
    bed: Box<dyn Bed>,
    home: Home,
    /// How long a generation took in the last batch.
    pace: Duration,
}

impl Rules {
    /// `cell` with `thing` in it, when the generation's parity is `turn`.
    fn put(&self, thing: Thing, cell: Cell, turn: bool) -> Cell {
        match thing {
            Thing::Ground(stage @ (Stage::Bare | Stage::Rock)) => Cell::new(stage, 0),
            Thing::Ground(stage) => cell.with_plant(Cell::new(stage, 0)),
            Thing::Animal(_) if cell.stage() == Stage::Rock => cell,
            Thing::Animal(kind) => {
                let energy = self.species[kind.index()].starts;
                cell.with_animal(Some(Animal {
                    kind,
                    energy,
                    digests: 0,
                    doing: Doing::Arriving,
                    turn,
                }))
            }
        }
    }
}

impl Garden {
    /// The latest generation that a file may name.
    const LAST_GENERATION: u64 = 1 << 62;

    /// Only the seed of `soup` counts.
    pub fn new(plan: &Plan, ground: Ground, soup: &Soup, home: &Home) -> Result<Self, Error> {
        let (plot, picture) = (ground.plot(), plan.picture_size());
        if picture[0] > plot.width || picture[1] > plot.height {
            return Err(Error::Picture(picture));
        }
        let mut garden = Self::bare(ground, plan.rules, soup.key, home)?;
        let mut cells = Vec::new();
        for band in ground.stored().bands(BAND_CELLS) {
            cells.resize(band.area() as usize, Cell::default());
            home.workers.for_chunks(&mut cells, band.width as usize, |y, row| {
                let y = band.y + y as i64;
                dispatch!(home.workers.level, _ => plan.sow(ground, soup.key, y, row))
            })?;
            garden.bed.write(band, &cells)?;
        }
        garden.recount()?;
        Ok(garden)
    }

    fn bare(ground: Ground, rules: Rules, seed: [u32; 2], home: &Home) -> Result<Self, Error> {
        let rules = rules.check()?;
        let size = ground.size();
        let needed = ground.memory(home.gpu.is_some());
        let bed: Box<dyn Bed> = match &home.gpu {
            _ if needed > home.memory => return Err(Error::TooBig { needed, budget: home.memory }),
            Some(gpu) if size[0].max(size[1]) > gpu.facts.max_texture_side => {
                return Err(Error::TooWideForGpu(gpu.facts.max_texture_side));
            }
            Some(gpu) => Box::new(gpu::GpuBed::new(gpu, size)?),
            None => Box::new(cpu::CpuBed::new(size, home.workers.clone())),
        };
        let (generation, tally, events) = Default::default();
        let (table, home) = (Table::new(&rules, ground), home.clone());
        Ok(Self {
            ground,
            rules,
            table,
            seed,
            generation,
            tally,
            events,
            bed,
            home,
            pace: Duration::MAX,
        })
    }

    pub fn ground(&self) -> Ground {
        self.ground
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// What is in it now, and what happened in the last generation.
    pub fn tally(&self) -> Tally {
        self.tally
    }

    pub fn events(&self) -> Events {
        self.events
    }

    pub fn engine_kind(&self) -> EngineKind {
        if self.home.gpu.is_some() { EngineKind::Gpu } else { EngineKind::Cpu }
    }

    pub fn processor(&self) -> String {
        self.home
            .gpu
            .as_ref()
            .map_or_else(|| self.home.workers.to_string(), |gpu| gpu.facts.label())
    }

    fn turn(&self) -> bool {
        self.generation % 2 == 1
    }

    /// Steps at least one and at most `generations`, stopping soon after `deadline`. Returns the
    /// tally of each.
    pub fn advance(&mut self, generations: u64, deadline: Instant) -> Result<Vec<Tally>, Error> {
        let started = Instant::now();
        let fits =
            deadline.saturating_duration_since(started).as_nanos() / self.pace.as_nanos().max(1);
        let count = (fits.clamp(1, gpu::BATCH as u128) as u64).min(generations);
        let days: Vec<_> = (self.generation..self.generation + count)
            .map(|generation| Day::new(self.seed, generation))
            .collect();
        let tallies = self.bed.step(&self.table, self.tally, &days)?;
        for tally in &tallies {
            let Events { births, arrivals, deaths } = &mut self.events;
            for (sums, counts) in
                [(births, tally.births), (arrivals, tally.arrivals), (deaths, tally.deaths)]
            {
                sums.iter_mut()
                    .zip(counts)
                    .for_each(|(sum, count)| *sum = sum.saturating_add(count.into()));
            }
            (self.tally, self.pace) = (*tally, started.elapsed() / count as u32);
        }
        self.generation += count;
        Ok(tallies)
    }

    pub fn set_rules(&mut self, rules: Rules) -> Result<(), Error> {
        self.rules = rules.check()?;
        self.table = Table::new(&rules, self.ground);
        Ok(())
    }

    fn recount(&mut self) -> Result<(), Error> {
        self.tally = self.bed.count(&self.table, self.tally)?;
        Ok(())
    }

    /// The cells of `region`, which may cross seams, in reading order. Beyond a fence is rock.
    pub fn cells(&mut self, region: Rect) -> Result<Vec<Cell>, Error> {
        let mut cells = vec![Cell::new(Stage::Rock, 0); region.area() as usize];
        let (topology, bounds) = (self.ground.topology(), self.ground.bounds());
        for piece in topology.pieces(region) {
            let Some(part) = piece.board.intersection(bounds) else { continue };
            for (place, cell) in part.points().zip(self.bed.read(part.moved(-topology.anchor()))?) {
                let Point { x, y } = place + piece.offset() - region.corner();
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
        let anchor = self.ground.topology().anchor();
        let region = region.and_then(|region| region.intersection(self.ground.bounds()));
        for band in region.into_iter().flat_map(|region| region.bands(BAND_CELLS)) {
            let cells = band.points().zip(self.bed.read(band.moved(-anchor))?);
            let cells: Vec<_> = cells.map(|(place, cell)| change(place, cell)).collect();
            self.bed.write(band.moved(-anchor), &cells)?;
        }
        self.recount()
    }

    /// Puts `thing` in each of `places` that is in the garden.
    pub fn place(&mut self, places: &Cells, thing: Thing) -> Result<(), Error> {
        let (rules, turn) = (self.rules, self.turn());
        self.change(places.bounds(), |place, cell| {
            if places.contains(place) { rules.put(thing, cell, turn) } else { cell }
        })
    }

    /// Leaves only the rocks, and forgets what has lived here, so that nothing comes back by itself.
    pub fn clear(&mut self) -> Result<(), Error> {
        self.tally.lived = 0;
        self.change(Some(self.ground.bounds()), |_, cell| {
            if cell.stage() == Stage::Rock { cell } else { Cell::default() }
        })
    }

    /// Of every cell, down to each animal's energy. It is equal on every engine and machine.
    pub fn digest(&mut self) -> Result<String, Error> {
        let mut digest = 0u64;
        for band in self.ground.stored().bands(BAND_CELLS) {
            let stir = |digest: u64, cell: &Cell| {
                (digest.rotate_left(23) ^ u64::from(cell.0))
                    .wrapping_add(1)
                    .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            };
            digest = self.bed.read(band)?.iter().fold(digest, stir);
        }
        Ok(format!("{digest:016x}"))
    }

    pub fn shade(&mut self, view: &View, canvas: &mut Canvas) -> Result<(), Error> {
        Ok(self.bed.shade(&self.table, self.ground.topology(), view, canvas)?)
    }
}

//! The CPU engine: bit-sliced tiles, stepped 12 generations at a time while they are in cache, on
//! any grid.

mod archive;
mod atlas;
mod kernel;
mod measure;
mod read;
mod rows;
mod shade;
mod state_kernel;
mod states;
mod stepper;
mod tiles;
mod tree_kernel;
mod window;
mod workers;

use std::any::Any;
use std::ops::Range;
use std::sync::Weak;
use std::time::Instant;

pub(super) use archive::Archive;
use atlas::{HALO, HEIGHT, Slot, WIDTH};
use fearless_simd::dispatch;
use measure::Summary;
use rustc_hash::{FxHashMap, FxHashSet};
use shade::BlockCache;
use state_kernel::StateKernel;
use states::StateCounts;
use stepper::Pass;
use tiles::Tiles;
pub use workers::Workers;

use super::checkpoint::Checkpoint;
use super::copying::paint_soup;
use super::interleave::{self, Row};
use super::texels::Patch;
use super::vector::VectorRule;
use super::{
    Engine, EngineError, EngineKind, Result, StateSink, Survey, WordSink, halo_lifetime, reading,
    reserve_for,
};
use crate::geometry::{Point, Rect};
use crate::memory::{Budget, Bytes, Reservation};
use crate::pattern::{Cells, States, Word};
use crate::rule::{AnyRule, Parity, Rule};
use crate::soup::Soup;
use crate::topology::{FiniteGrid, Topology};
use crate::view::View;

/// How a [`CpuEngine`] goes about its work. None of it changes a result.
#[derive(Clone, Debug)]
pub struct CpuOptions {
    pub workers: Workers,
    pub memory: Budget,
    /// Whether the rows of a finite board that have stopped changing are skipped, and whether a board of Larger
    /// than Life that repeats leaps over its periods.
    pub sleep: bool,
}

impl Default for CpuOptions {
    fn default() -> Self {
        Self { workers: Workers::new(None), memory: Budget::new(Bytes::spare()), sleep: true }
    }
}

/// A rule in the form that tiles step.
enum RuleKernel {
    TwoState(Rule, VectorRule),
    States(StateKernel),
}

impl RuleKernel {
    /// About how many times as long as under Life a tile takes.
    fn cost(&self) -> usize {
        if let Self::States(kernel) = self { kernel.cost() } else { 1 }
    }

    /// Whether the windows of a batch are stepped together, one to a vector lane.
    fn fills_lanes(&self) -> bool {
        !matches!(self, Self::States(kernel) if kernel.has_tree())
    }
}

/// The engine that steps tiles on the CPU, under any rule of range 1.
pub struct CpuEngine {
    rule: AnyRule,
    kernel: RuleKernel,
    /// The generations in a full pass.
    full_depth: u64,
    parity: Parity,
    options: CpuOptions,
    tiles: Tiles,
    pass: Pass,
    blocks: BlockCache,
    state_counts: StateCounts,
    last_archive: Weak<Archive>,
    /// The memory reserved for the tiles.
    reservation: Reservation,
}

impl CpuEngine {
    /// Creates an empty board.
    pub fn new(rule: impl Into<AnyRule>, topology: Topology, options: CpuOptions) -> Result<Self> {
        let rule = rule.into();
        let kernel = match rule.two_state() {
            Some(rule) => RuleKernel::TwoState(rule, VectorRule::new(rule.on(topology))),
            None => RuleKernel::States(StateKernel::of(&rule)?),
        };
        let reservation = match topology.finite() {
            Some(grid) => reserve_for(grid, &options.memory, |it| Self::memory_under(&rule, it))?,
            None => options.memory.empty_reservation(),
        };
        Ok(Self {
            kernel,
            full_depth: halo_lifetime(&rule, topology.edges(), HALO as u64),
            parity: Parity::Even,
            options,
            tiles: Tiles::new(topology, rule.digits()),
            rule,
            state_counts: StateCounts::default(),
            pass: Pass::default(),
            blocks: BlockCache::default(),
            last_archive: Weak::new(),
            reservation,
        })
    }

    /// The memory of a board of two states.
    pub fn memory_for(grid: FiniteGrid) -> Bytes {
        Self::memory_under(&AnyRule::LIFE, grid)
    }

    pub fn memory_under(rule: &AnyRule, grid: FiniteGrid) -> Bytes {
        let tiles = Rect::new(0, 0, grid.width(), grid.height()).in_grid(WIDTH, HEIGHT);
        memory_of(
            grid.topology(),
            rule.digits(),
            tiles.area() as u64,
            2 * (tiles.width + tiles.height) as u64,
        )
    }

    fn is_infinite(&self) -> bool {
        !self.tiles.atlas.topology.is_finite()
    }

    /// Estimates the memory that `cells` would take on an infinite grid.
    pub(crate) fn memory_for_cells(cells: &Cells, topology: Topology, digits: usize) -> Bytes {
        memory_of(topology, digits, tiles_under(cells) as u64, 0)
    }

    /// Returns the memory that an infinite board would take with `more` extra tiles in use.
    fn memory_with(&self, more: usize) -> Bytes {
        let (topology, tiles) =
            (self.tiles.atlas.topology, self.tiles.atlas.slots_with(more) as u64);
        memory_of(topology, self.rule.digits(), tiles, if topology.has_edges() { tiles } else { 0 })
    }

    /// Reserves the `missing` tiles that an infinite board must add as it is stepped.
    fn make_room_to_grow(&mut self, missing: usize) -> Result<()> {
        let needed = self.memory_with(missing);
        if needed <= self.reservation.size() {
            Ok(())
        } else if needed > self.reservation.room_to_grow() {
            Err(EngineError::Outgrown(self.options.memory.limit()))
        } else {
            Ok(self.reservation.resize(needed)?)
        }
    }

    /// Reserves the tiles that an infinite board must add for `cells`, and those that editing them wakes.
    fn make_room_for(&mut self, cells: &Cells) -> Result<()> {
        let (anchor, mut missing) = (self.tiles.atlas.topology.anchor(), FxHashSet::default());
        let band_of = |word: &Word| (word.y - anchor.y).div_euclid(HEIGHT);
        for band in cells.words().chunk_by(|a, b| band_of(a) == band_of(b)) {
            let mut edited: FxHashMap<i64, Rect> = FxHashMap::default();
            for cells in band.iter().map(|word| word.bounds().moved(-anchor)) {
                let known = edited.entry(cells.x.div_euclid(WIDTH)).or_insert(cells);
                *known = known.union(cells);
            }
            for cells in edited.into_values() {
                let (columns, bands) = (
                    cells.in_grid(WIDTH, HEIGHT).grown(1),
                    cells.grown(HALO).in_grid(WIDTH, HEIGHT),
                );
                let places = Rect::spanning(columns.columns(), bands.rows()).points();
                missing.extend(places.filter(|&place| self.tiles.atlas.lacks_a_tile_at(place)));
            }
            self.reservation.resize(self.memory_with(missing.len())).inspect_err(|_| {
                self.reservation.record(self.memory_with(0));
            })?;
        }
        self.tiles.make_rows_for(self.tiles.atlas.slots_with(missing.len()));
        Ok(())
    }

    /// Brings every tile's summary up to date.
    fn summarise(&mut self) -> Result<()> {
        let unknown = (0..).zip(&self.tiles.states).filter(|(_, states)| states.summary.is_none());
        let slots: Vec<Slot> = unknown.map(|(slot, _)| slot).collect();
        let (digits, workers) = (self.tiles.digits(), &self.options.workers);
        let summaries = workers.map(&slots, 1024, |&slot| {
            dispatch!(workers.level, simd => Summary::of(simd, &states::occupied(&digits, slot)))
        })?;
        for (slot, summary) in slots.into_iter().zip(summaries) {
            self.tiles.states[slot as usize].summary = Some(summary);
        }
        Ok(())
    }

    /// Sets or clears one digit of `cells`. An infinite board must have room for them.
    fn paint(&mut self, digit: usize, cells: &Cells, is_set: bool) {
        let topology = self.tiles.atlas.topology;
        let (anchor, bounds) = (topology.anchor(), topology.bounds());
        let words = cells.rows(bounds.rows()).iter();
        let words = words.map(|word| word.clipped(bounds.columns()).moved(-anchor));
        // This maps each edited tile to its slot and its edited rows.
        let mut painted: FxHashMap<Point, (Slot, Range<i64>)> = FxHashMap::default();
        interleave::cut_into_rows(words, (WIDTH, HALO), |Point { x, y }, cells| {
            let (place, y) = (Point::new(x, y.div_euclid(HEIGHT)), y.rem_euclid(HEIGHT));
            let (slot, rows) =
                painted.entry(place).or_insert_with(|| (self.tiles.claim(place), y..y));
            rows.end = y + 1;
            interleave::paint(self.tiles.row_mut(digit, *slot, y), cells, is_set);
        });
        for (slot, rows) in painted.into_values() {
            self.tiles.note_edit(slot, rows);
        }
    }

    fn has_states(&self) -> bool {
        self.rule.states() > 2
    }

    /// Returns a rectangle of a finite board's cells as GPU texels.
    pub(super) fn patch(&self, cells: Rect) -> Patch {
        let (source, mut patch) = (self.tiles.source(), Patch::blank(cells));
        for (tile, rows) in source.atlas.slots_under(cells).into_iter().map(|it| source.tile(it)) {
            patch.copy_from(tile, HALO, rows);
        }
        patch
    }
}

/// About how many tiles of the plane hold some of `cells`.
fn tiles_under(cells: &Cells) -> usize {
    let bands = cells.words().chunk_by(|a, b| a.y.div_euclid(HEIGHT) == b.y.div_euclid(HEIGHT));
    bands
        .map(|band| {
            band.iter().map(|word| word.x.div_euclid(WIDTH)).collect::<FxHashSet<_>>().len()
        })
        .sum()
}

/// Returns the memory of some `tiles`, of which some are `at_an_edge`.
fn memory_of(topology: Topology, digits: usize, tiles: u64, at_an_edge: u64) -> Bytes {
    let Rect { width, height, .. } = topology.bounds();
    let rows = 2 * digits as u64 * height.min(HEIGHT) as u64 * size_of::<Row>() as u64;
    // Tiles at an edge list the halo segments of their windows, and a thin board has many.
    let segments = ((2 * HALO / width + 3) * (2 * HALO / height + 3)) as u64;
    let lists = at_an_edge * segments * size_of::<atlas::HaloSegment>() as u64;
    Bytes(tiles * (rows + Tiles::OVERHEAD_BYTES) + lists)
}

impl Engine for CpuEngine {
    fn rule(&self) -> &AnyRule {
        &self.rule
    }

    fn topology(&self) -> Topology {
        self.tiles.atlas.topology
    }

    fn kind(&self) -> EngineKind {
        EngineKind::Cpu
    }

    fn processor(&self) -> String {
        self.options.workers.to_string()
    }

    fn budget(&self) -> &Budget {
        &self.options.memory
    }

    fn busy_cells(&self) -> u64 {
        self.pass.busy_cells
    }

    fn as_any(&self) -> Option<&dyn Any> {
        Some(self)
    }

    fn parity(&self) -> Parity {
        self.parity
    }

    fn set_parity(&mut self, parity: Parity) -> Result<()> {
        self.abandon_pass();
        self.parity = parity;
        Ok(())
    }

    fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64> {
        // Staying on the pool between passes keeps its threads from going to sleep. Entering the pool
        // takes as long as a generation of some hundred tiles.
        let (workers, tiles) = (self.options.workers.clone(), self.tiles.atlas.slots() as u64);
        let work = tiles * self.kernel.cost().min(4) as u64;
        let is_worthwhile = work > 24 && work.saturating_mul(generations) > 400;
        workers.enter(is_worthwhile, || self.run_passes(generations, deadline))?
    }

    fn fill_with_soup(&mut self, soup: &Soup) -> Result<()> {
        self.tiles.atlas.topology.finite().ok_or(EngineError::NeedsFiniteGrid("a soup"))?;
        if Soup::mixes_states_under(&self.rule) {
            return paint_soup(self, soup);
        } else if self.has_states() {
            self.clear()?;
        }
        self.abandon_pass();
        self.tiles.wake_all();
        self.tiles.touch_back_pages();
        let (atlas, rows) = self.tiles.rewrite();
        let (stride, workers) = (atlas.tile_rows(), &self.options.workers);
        workers.for_chunks(&mut rows[stride..atlas.slots() * stride], stride, |index, rows| {
            let tile = atlas.cells_at(atlas.place(index as Slot + 1));
            dispatch!(workers.level, _ => fill_tile_with_soup(soup, tile, rows));
        })
    }

    fn clear(&mut self) -> Result<()> {
        (self.pass, self.blocks, self.state_counts, self.last_archive) = Default::default();
        self.tiles = Tiles::new(self.tiles.atlas.topology, self.rule.digits());
        if self.is_infinite() {
            self.reservation.record(Bytes(0));
        }
        Ok(())
    }

    fn set(&mut self, cells: &Cells, alive: bool) -> Result<()> {
        self.abandon_pass();
        if self.is_infinite() {
            self.make_room_for(cells)?;
        }
        (0..self.rule.digits()).for_each(|digit| self.paint(digit, cells, alive && digit == 0));
        Ok(())
    }

    fn set_states(&mut self, cells: &States) -> Result<()> {
        if let [only] = cells.digits() {
            return self.set(only, true);
        }
        self.set(&cells.occupied(), false)?;
        let digits = cells.digits().iter().take(self.rule.digits());
        digits.enumerate().for_each(|(digit, cells)| self.paint(digit, cells, true));
        Ok(())
    }

    fn read_states(&mut self, region: Rect, sink: &mut StateSink) -> Result<()> {
        states::read(&self.tiles.digits(), region, sink)
    }

    fn state_counts(&mut self) -> Result<Vec<u128>> {
        if self.has_states() { self.count_states() } else { Ok(vec![0, self.population()?]) }
    }

    fn read(&mut self, region: Rect, sink: &mut WordSink) -> Result<()> {
        if self.has_states() {
            return reading::live_cells(self, region, sink);
        }
        let source = self.tiles.source();
        let atlas = source.atlas;
        let slots = atlas.slots_under(region.moved(-atlas.topology.anchor()));
        let bands = slots.chunk_by(|&a, &b| atlas.place(a).y == atlas.place(b).y);
        let bands = bands.map(|band| band.iter().map(|&slot| source.tile(slot)).collect());
        read::words(bands, atlas.topology, region, 1 << 14, sink)
    }

    fn checkpoint(&mut self) -> Result<Checkpoint> {
        if self.has_states() {
            return Checkpoint::packed(self);
        }
        Ok(Checkpoint::of(self.archive()?, self.parity))
    }

    fn restore(&mut self, cells: &Checkpoint) -> Result<()> {
        let topology = self.tiles.atlas.topology;
        self.set_parity(cells.parity())?;
        match (cells.native::<Archive>(), topology.finite().and_then(|it| cells.texels(it))) {
            (Some(tiles), _) if tiles.topology == topology => self.unpack(&tiles),
            (_, Some(bands)) => self.copy_texels(bands),
            _ => cells.stream_into(self),
        }
    }

    fn population(&mut self) -> Result<u128> {
        if matches!(self.rule, AnyRule::Marked(..)) {
            return reading::population(self);
        }
        self.summarise()?;
        let summaries = self.tiles.states.iter().filter_map(|states| states.summary);
        Ok(summaries.map(|summary| u128::from(summary.population)).sum())
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        self.summarise()?;
        let atlas = &self.tiles.atlas;
        let parts = (0..).zip(&self.tiles.states).filter_map(|(slot, states)| {
            Some(states.summary?.bounds()?.moved(atlas.cells_at(atlas.place(slot)).corner()))
        });
        Ok(parts.reduce(Rect::union).map(|bounds| bounds.moved(atlas.topology.anchor())))
    }

    fn survey(&mut self) -> Result<Survey> {
        if self.has_states() {
            return reading::survey(self);
        }
        let (population, bounds) = (self.population()?, self.bounds()?);
        let (source, workers) = (self.tiles.source(), &self.options.workers);
        let live = (0..).zip(&self.tiles.states).filter(|(_, states)| states.has_life());
        let digests = workers.map(&Vec::from_iter(live.map(|(slot, _)| slot)), 64, |&slot| {
            let (tile, rows) = source.tile(slot);
            let corner = tile.corner() + source.atlas.topology.anchor();
            dispatch!(workers.level, _ => measure::digest(rows, corner))
        })?;
        Ok(Survey { population, bounds, digest: digests.into_iter().sum() })
    }

    fn densities(&mut self, view: &View) -> Result<Vec<f32>> {
        if self.has_states() { reading::densities(self, view) } else { self.block_densities(view) }
    }
}

#[inline(always)]
fn fill_tile_with_soup(soup: &Soup, tile: Rect, rows: &mut [Row]) {
    let own = interleave::mask(HALO..HALO + tile.width);
    let (first_word, bit) = (tile.x as u32 / 128 * 4, tile.x / 4 % 32);
    for (y, row) in tile.rows().zip(rows) {
        // A tile's 58 bits of each word straddle up to three of the soup's.
        let words: [u32; 12] = soup.words(first_word, y as u32);
        for k in 0..4 {
            let wide =
                (0..3).fold(0, |wide, part| wide | u128::from(words[4 * part + k]) << (32 * part));
            row[k] = ((wide >> bit) as u64) << (HALO / 4) & own[k];
        }
    }
}

//! The CPU's engine for Larger than Life, on any grid.
//!
//! A generation has two stages. The first works out, for the awake part of each tile, which cells would live. The
//! second changes the tiles in place, and wakes whatever can see a change.

mod counter;
mod kernel;
mod recurrence;
mod taps;
mod tiles;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use counter::Counter;
use fearless_simd::dispatch;
use recurrence::{Cycle, Recurrence};
use rustc_hash::{FxHashMap, FxHashSet};
use tiles::{Change, TileShape, Tiles, in_words};

use super::copying::paint_soup;
use super::cpu::CpuOptions;
use super::{
    Engine, EngineError, EngineKind, Result, StateSink, Survey, WordSink, reading, reserve_for,
};
use crate::geometry::{Point, Rect};
use crate::memory::{Budget, Bytes, Reservation};
use crate::pattern::{Cells, States, StatesBuilder};
use crate::rule::{AnyRule, LargerThanLife, Parity};
use crate::soup::Soup;
use crate::topology::{FiniteGrid, Topology};
use crate::view::View;

/// The taps that a thread reads between looks at the clock: some milliseconds' worth.
const SLICE: u128 = 1 << 26;
/// The fewest cells that are worth sharing among threads.
const WORTH_SHARING: u64 = 1 << 18;
/// A board whose tiles take more than this is not watched for repeats, because that needs a copy of it.
const LARGEST_WATCHED: Bytes = Bytes(32 << 20);

/// The engine that steps a Larger than Life rule on the CPU.
pub struct LargerEngine {
    any_rule: AnyRule,
    rule: Arc<LargerThanLife>,
    counter: Counter,
    parity: Parity,
    options: CpuOptions,
    tiles: Tiles,
    /// For each tile, a box around the cells that may change in the next generation.
    awake: FxHashMap<Point, Rect>,
    /// The work of the generation that is under way, and the results of as much as has been done.
    jobs: Vec<(Point, Rect)>,
    results: Vec<Vec<u64>>,
    busy_cells: u64,
    recurrence: Recurrence,
    reservation: Reservation,
}

impl LargerEngine {
    /// Creates an empty board.
    pub fn new(rule: Arc<LargerThanLife>, topology: Topology, options: CpuOptions) -> Result<Self> {
        let any_rule = AnyRule::LargerThanLife(rule.clone());
        let shape_of = |topology| TileShape::new(topology, rule.range(), any_rule.digits());
        let memory_for = |grid: FiniteGrid| {
            let shape = shape_of(grid.topology());
            shape.memory(
                shape.places_under(Rect::new(0, 0, grid.width(), grid.height())).area() as u64
            )
        };
        let reservation = match topology.finite() {
            Some(grid) => reserve_for(grid, &options.memory, memory_for)?,
            None => options.memory.empty_reservation(),
        };
        let counter = Counter::new(&rule);
        let (tiles, (awake, jobs, results)) =
            (Tiles { shape: shape_of(topology), tiles: FxHashMap::default() }, Default::default());
        Ok(Self {
            any_rule,
            rule,
            counter,
            parity: Parity::Even,
            options,
            tiles,
            awake,
            jobs,
            results,
            busy_cells: 0,
            recurrence: Recurrence::default(),
            reservation,
        })
    }

    /// Wakes every cell that can see `cells`, which are measured from the anchor.
    fn wake_around(&mut self, cells: Rect) {
        let (shape, anchor) = (self.tiles.shape, self.topology().anchor());
        for piece in shape.topology.pieces(cells.grown(self.rule.range()).moved(anchor)) {
            let seen = piece.board().moved(-anchor);
            for place in shape.places_under(seen).points() {
                let part =
                    seen.intersection(shape.cells_at(place)).expect("a tile under the piece");
                self.awake
                    .entry(place)
                    .and_modify(|known| *known = known.union(part))
                    .or_insert(part);
            }
        }
    }

    /// Reserves room on an infinite board for the tiles that it has, and for `more`.
    fn make_room_for(&mut self, more: usize) -> Result<()> {
        let needed = self.tiles.shape.memory((self.tiles.tiles.len() + more) as u64);
        Ok(if self.topology().is_finite() { Ok(()) } else { self.reservation.resize(needed) }?)
    }

    /// Drops the tiles that have become empty.
    fn drop_empty_tiles(&mut self) {
        let shape = self.tiles.shape;
        self.tiles.tiles.retain(|place, tile| {
            self.awake.contains_key(place) || tile.measure(shape, *place).1.is_some()
        });
    }

    fn begin_generation(&mut self) -> Result<()> {
        let (board, anchor) = (self.topology().bounds(), self.topology().anchor());
        if !self.options.sleep && self.topology().is_finite() {
            self.wake_around(board.moved(-anchor));
        }
        if !self
            .awake
            .values()
            .all(|part| Rect::EVERYWHERE.contains(part.grown(4 * self.rule.range())))
        {
            return Err(EngineError::EdgeOfPlane);
        }
        let missing =
            self.awake.keys().filter(|place| !self.tiles.tiles.contains_key(place)).count();
        if missing > 0 {
            self.drop_empty_tiles();
            self.make_room_for(missing)?;
        }
        self.jobs = self.awake.iter().map(|(&place, &part)| (place, part)).collect();
        self.jobs.sort_unstable_by_key(|(place, _)| (place.y, place.x));
        self.busy_cells = self.jobs.iter().map(|(_, part)| part.area() as u64).sum();
        Ok(())
    }

    fn run_slice(&mut self) -> Result<()> {
        let (workers, left) = (&self.options.workers, &self.jobs[self.results.len()..]);
        let (taps, mut work) = (self.counter.cost() as u128, 0);
        let fits = left.iter().take_while(|(_, part)| {
            work += part.area() * taps;
            work < SLICE * workers.threads() as u128
        });
        let slice = &left[..fits.count().max(workers.threads()).min(left.len())];
        let lives = |&(_, part): &(Point, Rect)| dispatch!(workers.level, simd => self.counter.lives(simd, &self.tiles, part, self.parity));
        let results = workers.map(slice, self.fewest_to_share(), lives)?;
        self.results.extend(results);
        Ok(())
    }

    fn fewest_to_share(&self) -> usize {
        if self.busy_cells >= WORTH_SHARING { 2 } else { usize::MAX }
    }

    fn end_generation(&mut self) -> Result<()> {
        let (shape, states, strobes) = (self.tiles.shape, self.rule.states(), self.rule.strobes());
        let (jobs, results) = (std::mem::take(&mut self.jobs), std::mem::take(&mut self.results));
        let with_its_tile = |((place, part), lives): (_, Vec<u64>)| {
            let is_born_into = || lives.iter().any(|&word| word != 0).then(|| shape.empty_tile());
            let tile = self.tiles.tiles.remove(&place).or_else(is_born_into)?;
            Some((place, Mutex::new(tile), in_words(part), lives))
        };
        let work = Vec::from_iter(jobs.into_iter().zip(results).filter_map(with_its_tile));
        let workers = &self.options.workers;
        let changes = workers.map(&work, self.fewest_to_share(), |(place, tile, region, lives)| {
            let mut tile = tile.lock().unwrap_or_else(PoisonError::into_inner);
            macro_rules! with_digits {
                ($($digits:literal)+) => {
                    match shape.digits {
                        $($digits => dispatch!(workers.level, _ => tile.step::<$digits>((shape, states), *place, (*region, lives), strobes)),)+
                        _ => unreachable!("a state is a byte"),
                    }
                };
            }
            with_digits!(1 2 3 4 5 6 7 8)
        });
        let tiles = work.into_iter().map(|(place, tile, ..)| {
            (place, tile.into_inner().unwrap_or_else(PoisonError::into_inner))
        });
        self.tiles.tiles.extend(tiles);
        let changes = changes?;
        self.awake.clear();
        changes.iter().flatten().for_each(|change| self.wake_around(change.bounds));
        self.parity = self.parity.after(1);
        match changes.into_iter().flatten().reduce(Change::join) {
            Some(change) if self.options.sleep && shape.topology == Topology::PLANE => {
                self.watch_for_a_cycle(change)
            }
            _ => Ok(()),
        }
    }

    fn watch_for_a_cycle(&mut self, change: Change) -> Result<()> {
        let (rule, tiles) = (&self.rule, &self.tiles);
        // Triangles point in two ways, and a rule that strobes takes two turns.
        let keeps_the_rule = |Cycle { generations, offset }| {
            (!rule.has_triangles() || (offset.x + offset.y) % 2 == 0)
                && (!rule.strobes() || generations % 2 == 0)
        };
        self.recurrence.observe(change, keeps_the_rule, || {
            if tiles.shape.memory(tiles.tiles.len() as u64) > LARGEST_WATCHED {
                return Ok(None);
            }
            let mut cells = StatesBuilder::default();
            tiles.read(Rect::EVERYWHERE, &mut |words| {
                words.iter().for_each(|word| cells.add(word));
                Ok(())
            })?;
            Ok(Some(cells.finish()))
        })
    }

    /// Leaps over as many of the `generations` as a known cycle allows, and returns how many that was.
    fn leap(&mut self, generations: u64) -> Result<u64> {
        // A spaceship's other phases may reach a little further than this one.
        let bounds = || self.tiles.bounds().unwrap_or_default().grown(8 * self.rule.range());
        let Some(leap) = self.recurrence.leap(generations, bounds) else { return Ok(0) };
        if leap.offset != Point::default() {
            let cells = self.states(Rect::EVERYWHERE)?.moved(leap.offset);
            // Each tile may come to lie across four. If there is no room for that, the board is stepped.
            if self.make_room_for(3 * self.tiles.tiles.len()).is_err() {
                return Ok(0);
            }
            let recurrence = std::mem::take(&mut self.recurrence);
            (self.tiles.tiles, self.awake) = Default::default();
            self.set_states(&cells)?;
            self.recurrence = recurrence;
        }
        self.parity = self.parity.after(leap.generations);
        Ok(leap.generations)
    }

    /// Puts `cells` in the `states` that are given for them, and empties the others.
    fn paint(&mut self, cells: &Cells, states: &States) -> Result<()> {
        (self.jobs, self.results, self.recurrence) = Default::default();
        let (shape, back) = (self.tiles.shape, -self.topology().anchor());
        let (cells, states) = (cells.moved(back), states.moved(back));
        let mut edited = FxHashMap::<Point, Rect>::default();
        for bounds in cells.words().iter().map(|word| word.bounds()) {
            edited
                .entry(shape.places_under(bounds).corner())
                .and_modify(|it| *it = it.union(bounds))
                .or_insert(bounds);
        }
        let missing = FxHashSet::from_iter(
            edited.keys().filter(|place| !self.tiles.tiles.contains_key(place)),
        );
        self.make_room_for(if states.is_empty() { 0 } else { missing.len() })?;
        let mut stacks = states.words().peekable();
        for &word in cells.words() {
            let stack = stacks.next_if(|stack| (stack.x, stack.y) == (word.x, word.y));
            self.tiles.paint(word, stack.unwrap_or_default().digits);
        }
        edited.into_values().for_each(|bounds| self.wake_around(bounds));
        Ok(())
    }
}

impl Engine for LargerEngine {
    fn rule(&self) -> &AnyRule {
        &self.any_rule
    }

    fn topology(&self) -> Topology {
        self.tiles.shape.topology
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
        self.busy_cells
    }

    fn parity(&self) -> Parity {
        self.parity
    }

    fn set_parity(&mut self, parity: Parity) -> Result<()> {
        self.parity = parity;
        (self.jobs, self.results, self.recurrence) = Default::default();
        Ok(())
    }

    fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64> {
        let mut taken = 0;
        while taken < generations {
            if self.jobs.is_empty() {
                taken += self.leap(generations - taken)?;
                if taken == generations {
                    break;
                }
                // Generations already taken are reported before any error.
                match self.begin_generation() {
                    Err(_) if taken > 0 => break,
                    outcome => outcome?,
                }
            }
            if self.jobs.is_empty() {
                self.parity = self.parity.after(generations - taken);
                return Ok(generations);
            }
            self.run_slice()?;
            if self.results.len() == self.jobs.len() {
                self.end_generation()?;
                taken += 1;
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        Ok(taken)
    }

    fn fill_with_soup(&mut self, soup: &Soup) -> Result<()> {
        paint_soup(self, soup)
    }

    fn clear(&mut self) -> Result<()> {
        (self.tiles.tiles, self.awake, self.jobs, self.results, self.recurrence) =
            Default::default();
        self.make_room_for(0)
    }

    fn set(&mut self, cells: &Cells, alive: bool) -> Result<()> {
        self.paint(cells, &States::of(cells, alive.into()))
    }

    fn set_states(&mut self, cells: &States) -> Result<()> {
        self.paint(&cells.occupied(), cells)
    }

    fn read_states(&mut self, region: Rect, sink: &mut StateSink) -> Result<()> {
        self.tiles.read(region, sink)
    }

    fn state_counts(&mut self) -> Result<Vec<u128>> {
        let mut totals = vec![0; self.rule.states()];
        for (&place, tile) in &mut self.tiles.tiles {
            let (counts, _) = tile.measure(self.tiles.shape, place);
            totals.iter_mut().zip(counts).for_each(|(total, &count)| *total += u128::from(count));
        }
        Ok(totals)
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.tiles.bounds())
    }

    fn read(&mut self, region: Rect, sink: &mut WordSink) -> Result<()> {
        reading::live_cells(self, region, sink)
    }

    fn population(&mut self) -> Result<u128> {
        reading::population(self)
    }

    fn survey(&mut self) -> Result<Survey> {
        reading::survey(self)
    }

    fn densities(&mut self, view: &View) -> Result<Vec<f32>> {
        reading::densities(self, view)
    }
}

//! The CPU's engine for Larger than Life, on any grid.
//!
//! A generation has two stages. The first works out, for the awake part of each tile, which cells would live. The
//! second changes the tiles in place, and wakes whatever can see a change.

mod kernel;
mod taps;
mod tiles;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u16x16, u32x8};
use rustc_hash::{FxHashMap, FxHashSet};
use taps::Taps;
use tiles::{TileShape, Tiles, in_words};

use super::copying::paint_soup;
use super::cpu::CpuOptions;
use super::{
    Engine, EngineError, EngineKind, Result, StateSink, Survey, WordSink, reading, reserve_for,
};
use crate::geometry::{Point, Rect};
use crate::memory::{Budget, Reservation};
use crate::pattern::{Cells, States, Word};
use crate::rule::{AnyRule, Counts, LargerThanLife, Parity};
use crate::soup::Soup;
use crate::topology::{FiniteGrid, Topology};
use crate::view::View;

/// The taps that a thread reads between looks at the clock: some milliseconds' worth.
const SLICE: u128 = 1 << 26;
/// The fewest cells that are worth sharing among threads.
const WORTH_SHARING: u64 = 1 << 18;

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
    reservation: Reservation,
}

/// The rule in the form that the kernel needs.
struct Counter {
    /// The taps of the neighbourhood and, if the cells are triangles, those of its mirror image.
    taps: Vec<Taps>,
    factors: Vec<(i64, Vec<u8>)>,
    /// The counts for birth and survival, at an even generation and at an odd one.
    counts: [[Counts; 2]; 2],
    /// The number of different counts that a cell can have.
    spread: i64,
}

impl Counter {
    /// Returns the cells that would live, for `part` of a tile widened to whole words.
    #[inline(always)]
    fn lives<S: Simd>(&self, simd: S, tiles: &Tiles, part: Rect, parity: Parity) -> Vec<u64> {
        let region = in_words(part);
        let summed =
            self.taps.iter().fold(region, |all, taps| all.union(kernel::summed_for(taps, region)));
        let (neighbours, live) =
            (tiles.neighbours(summed, &self.factors), tiles.gather(region, &[1]));
        let mut answers = Vec::new();
        for taps in &self.taps {
            let (rule, cells) = ((taps, &self.counts[parity as usize]), (region, &live[..]));
            answers.push(match self.spread {
                ..=0x100 => kernel::lives::<S, u8x32<S>, 2>(simd, rule, &neighbours, cells),
                ..=0x1_0000 => kernel::lives::<S, u16x16<S>, 4>(simd, rule, &neighbours, cells),
                _ => kernel::lives::<S, u32x8<S>, 8>(simd, rule, &neighbours, cells),
            });
        }
        let (mut lives, words) = (answers.swap_remove(0), region.width as usize / 64);
        let (anchor, board) = (tiles.shape.topology.anchor(), tiles.shape.topology.bounds());
        let first = if tiles.shape.topology.is_finite() { 0 } else { anchor.x + anchor.y };
        for (index, (y, row)) in region.rows().zip(lives.chunks_exact_mut(words)).enumerate() {
            if let Some(flipped) = answers.first() {
                let odd = 0xaaaa_aaaa_aaaa_aaaa >> ((y + first) & 1);
                row.iter_mut()
                    .zip(&flipped[index * words..])
                    .for_each(|(word, other)| *word ^= (*word ^ other) & odd);
            }
            // The last word may reach past the board's edge.
            let last = Word { x: region.right() - 64 + anchor.x, y, bits: row[words - 1] };
            row[words - 1] = last.clipped(board.columns()).bits;
        }
        lives
    }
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
        let (ways, possible) =
            (&[false, true][..1 + usize::from(rule.has_triangles())], rule.possible_counts());
        let counter = Counter {
            taps: ways.iter().map(|&is_flipped| Taps::of(rule.runs(), is_flipped)).collect(),
            factors: rule.factors(),
            counts: [Parity::Even, Parity::Odd].map(|parity| rule.counts(parity)),
            spread: possible.end - possible.start,
        };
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
        let (taps, mut work) = (self.counter.taps[0].taps.len() as u128, 0);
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
        changes.into_iter().flatten().for_each(|changed| self.wake_around(changed));
        self.parity = self.parity.after(1);
        Ok(())
    }

    /// Puts `cells` in the `states` that are given for them, and empties the others.
    fn paint(&mut self, cells: &Cells, states: &States) -> Result<()> {
        (self.jobs, self.results) = Default::default();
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
        (self.parity, self.jobs, self.results) = (parity, Vec::new(), Vec::new());
        Ok(())
    }

    fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64> {
        let mut taken = 0;
        while taken < generations {
            if self.jobs.is_empty() {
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
        (self.tiles.tiles, self.awake, self.jobs, self.results) = Default::default();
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
        let shape = self.tiles.shape;
        let parts =
            self.tiles.tiles.iter_mut().filter_map(|(&place, tile)| tile.measure(shape, place).1);
        Ok(parts.reduce(Rect::union).map(|bounds| bounds.moved(shape.topology.anchor())))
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

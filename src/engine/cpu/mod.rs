//! The CPU engine: bit-sliced tiles, stepped 12 generations at a time while they are in cache, on
//! a torus or on the unbounded plane.

mod atlas;
mod kernel;
mod measure;
mod rows;
mod shade;
mod stepper;
mod tiles;
mod window;
mod workers;

use std::time::Instant;

use atlas::{HALO, HEIGHT, Slot, WIDTH};
use fearless_simd::dispatch;
use measure::Summary;
use shade::BlockCache;
use stepper::Pass;
use tiles::Tiles;
pub use workers::Workers;

use super::interleave::{self, Row};
use super::{Engine, EngineError, EngineKind, Result, Survey, View, WordSink, check_budget};
use crate::geometry::{Point, Rect};
use crate::memory::Bytes;
use crate::pattern::{Cells, Word};
use crate::rule::Rule;
use crate::soup::Soup;
use crate::topology::{Topology, Torus};

/// How a [`CpuEngine`] goes about its work. None of it changes a result.
#[derive(Clone, Debug)]
pub struct CpuOptions {
    pub workers: Workers,
    pub memory: Bytes,
    /// Whether the rows of a torus that have stopped changing are skipped.
    pub sleep: bool,
}

impl Default for CpuOptions {
    fn default() -> Self {
        Self { workers: Workers::new(None), memory: Bytes::spare(), sleep: true }
    }
}

pub struct CpuEngine {
    rule: Rule,
    options: CpuOptions,
    tiles: Tiles,
    pass: Pass,
    blocks: BlockCache,
}

impl CpuEngine {
    /// An empty board.
    pub fn new(rule: Rule, topology: Topology, options: CpuOptions) -> Result<Self> {
        match topology {
            Topology::Torus(torus) => check_budget(torus, options.memory, Self::memory_for)?,
            Topology::Plane if rule.has_b0() => return Err(EngineError::NeedsTorus("a B0 rule")),
            Topology::Plane => {}
        }
        let (pass, blocks) = Default::default();
        Ok(Self { rule, options, tiles: Tiles::new(topology), pass, blocks })
    }

    pub fn memory_for(torus: Torus) -> Bytes {
        let tiles = Rect::new(0, 0, torus.width(), torus.height()).in_grid(WIDTH, HEIGHT).area();
        memory_of(tiles as u64, torus.height().min(HEIGHT))
    }

    /// Fails if the plane has no room for `more` tiles.
    fn check_growth(&self, more: usize) -> Result<()> {
        let (tiles, budget) = (self.tiles.atlas.slots() + more, self.options.memory);
        // Growing holds a third copy of the rows for a moment.
        if memory_of(tiles as u64 * 3 / 2, HEIGHT) > budget {
            return Err(EngineError::Outgrown(budget));
        }
        Ok(())
    }

    /// Brings every tile's summary up to date.
    fn summarise(&mut self) -> Result<()> {
        let unknown = (0..).zip(&self.tiles.notes).filter(|(_, notes)| notes.summary.is_none());
        let slots: Vec<Slot> = unknown.map(|(slot, _)| slot).collect();
        let (source, workers) = (self.tiles.source(), &self.options.workers);
        let summaries = workers.map(
            &slots,
            |&slot| dispatch!(workers.level, simd => Summary::of(simd, source.tile(slot).1)),
        )?;
        for (slot, summary) in slots.into_iter().zip(summaries) {
            self.tiles.notes[slot as usize].summary = Some(summary);
        }
        Ok(())
    }
}

fn memory_of(tiles: u64, rows: i64) -> Bytes {
    Bytes(tiles * (2 * rows as u64 * size_of::<Row>() as u64 + Tiles::OVERHEAD_BYTES))
}

impl Engine for CpuEngine {
    fn kind(&self) -> EngineKind {
        EngineKind::Cpu
    }

    fn processor(&self) -> String {
        let workers = &self.options.workers;
        let plural = if workers.threads() == 1 { "" } else { "s" };
        format!("{}, {} thread{plural}", workers.instructions(), workers.threads())
    }

    fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64> {
        // Staying on the pool between passes keeps its threads from going to sleep.
        let workers = self.options.workers.clone();
        workers.enter(self.tiles.atlas.slots() > 24, || self.run_passes(generations, deadline))?
    }

    fn sow(&mut self, soup: &Soup) -> Result<()> {
        self.tiles.atlas.topology.torus().ok_or(EngineError::NeedsTorus("a soup"))?;
        self.abandon_pass();
        let (atlas, rows) = self.tiles.rewrite();
        let (stride, workers) = (atlas.tile_rows(), &self.options.workers);
        workers.for_chunks(&mut rows[stride..atlas.slots() * stride], stride, |index, rows| {
            let tile = atlas.cells_at(atlas.place(index as Slot + 1));
            dispatch!(workers.level, _ => sow_tile(soup, tile, rows));
        })
    }

    fn set(&mut self, cells: &Cells, alive: bool) -> Result<()> {
        self.abandon_pass();
        let topology = self.tiles.atlas.topology;
        let (anchor, bounds) = (topology.anchor(), topology.bounds());
        let band = |word: &Word| (word.y - anchor.y).div_euclid(HEIGHT);
        let mut parts = Vec::new();
        for words in cells.rows(bounds.rows()).chunk_by(|a, b| band(a) == band(b)) {
            for word in words.iter().map(|word| word.clipped(bounds.columns()).moved(-anchor)) {
                for column in Rect::new(word.x, 0, 64, 1).in_grid(WIDTH, 1).columns() {
                    let corner = Point::new(column * WIDTH, band(&words[0]) * HEIGHT);
                    let part = word.moved(-corner).clipped(0..WIDTH);
                    parts.extend((part.bits != 0).then_some((column, part)));
                }
            }
            parts.sort_unstable_by_key(|&(column, _)| column);
            for parts in parts.chunk_by(|a, b| a.0 == b.0) {
                if topology == Topology::Plane {
                    self.check_growth(1)?;
                }
                let touched = parts.iter().map(|(_, part)| part.bounds()).reduce(Rect::union);
                let place = Point::new(parts[0].0, band(&words[0]));
                self.tiles.edit(place, touched.unwrap_or_default(), |rows| {
                    for &(_, part) in parts {
                        interleave::paint(&mut rows[part.y as usize], -HALO, part, alive);
                    }
                });
            }
            parts.clear();
        }
        Ok(())
    }

    fn read(&mut self, region: Rect, sink: &mut WordSink) -> Result<()> {
        let source = self.tiles.source();
        let anchor = source.atlas.topology.anchor();
        let slots = source.atlas.slots_under(region.moved(-anchor));
        let mut words = Vec::new();
        for band in slots.chunk_by(|&a, &b| source.atlas.place(a).y == source.atlas.place(b).y) {
            let tiles: Vec<_> = band.iter().map(|&slot| source.tile(slot)).collect();
            let cells = tiles[0].0.moved(anchor);
            for y in cells.y.max(region.y)..cells.bottom().min(region.bottom()) {
                for (tile, rows) in &tiles {
                    let (row, left) = (rows[(y - cells.y) as usize], tile.x + anchor.x - HALO);
                    interleave::append_words(&mut words, row, left, y, region.columns());
                }
            }
            sink(&words)?;
            words.clear();
        }
        Ok(())
    }

    fn population(&mut self) -> Result<u128> {
        self.summarise()?;
        let summaries = self.tiles.notes.iter().filter_map(|notes| notes.summary);
        Ok(summaries.map(|summary| u128::from(summary.population)).sum())
    }

    fn survey(&mut self) -> Result<Survey> {
        self.summarise()?;
        let source = self.tiles.source();
        let live: Vec<(Slot, Summary)> = (0..)
            .zip(&self.tiles.notes)
            .filter_map(|(slot, notes)| Some((slot, notes.summary.filter(|s| s.population > 0)?)))
            .collect();
        let parts = self.options.workers.map(&live, |&(slot, summary)| {
            let (tile, rows) = source.tile(slot);
            let corner = tile.corner() + source.atlas.topology.anchor();
            Survey {
                population: summary.population.into(),
                bounds: summary.bounds().map(|bounds| bounds.moved(corner)),
                digest: measure::digest(rows, corner),
            }
        })?;
        Ok(parts.into_iter().fold(Survey::default(), Survey::join))
    }

    fn densities(&mut self, view: &View) -> Result<Vec<f32>> {
        self.block_densities(view)
    }
}

#[inline(always)]
fn sow_tile(soup: &Soup, tile: Rect, rows: &mut [Row]) {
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

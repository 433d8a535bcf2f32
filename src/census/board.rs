//! Names everything on a board, a chunk at a time, on every thread.
//!
//! Each chunk is read with a margin, across any seam, and counts the clumps whose corners are in it.
//! The margin is wider than any clump that the quick pass names, so each of those is seen whole.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use serde::Serialize;

use super::catalogue::{Catalogue, MEMORY_PER_THREAD, QUICK_PASS, QUICK_SIDE, Specimen};
use super::chunk_counts::{ChunkCounts, LISTED, ObjectPlaces, widen};
use super::generations::Study;
use super::scratch_grid::ScratchGrid;
use super::tally::{Count, Place};
use super::unclaimed::{UnclaimedCells, repeated_cells};
use super::{Classifier, Error, Result, names, slow_pass};
use crate::engine::Engine;
use crate::geometry::{Point, Rect};
use crate::pattern::Cells;
use crate::progress::{Progress, Stopped};
use crate::rule::{AnyRule, Parity};
use crate::topology::Topology;

const MARGIN: i64 = (QUICK_SIDE + QUICK_PASS as i64 + 2 + 7) / 8 * 8;
const CHUNK: i64 = ScratchGrid::BOUNDS.width - 2 * MARGIN;
/// The most live cells that a census of the plane accepts, since a quadtree can hold any number.
const PLANE_CELLS: u128 = 1 << 33;
/// The most cells that a census accepts under a Generations rule, where it holds them all at once.
const GENERATIONS_CELLS: u128 = 1 << 28;

/// The counts of the objects on a board.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Census {
    /// The count of each kind of object, commonest first.
    pub objects: Vec<Count<Place>>,
    /// The number of live cells in no known object: those that are still active, or in something too
    /// large to name.
    pub active_cells: u64,
    #[serde(skip)]
    pub(super) layout: ObjectPlaces,
}

impl Census {
    pub(super) fn of(specimens: &[Arc<Specimen>], rule: &AnyRule) -> Self {
        let mut counts = ChunkCounts::new(Topology::PLANE);
        specimens.iter().for_each(|specimen| counts.add(specimen, Point::default()));
        total([counts].into_iter(), rule)
    }

    /// The number of objects.
    pub fn total(&self) -> u64 {
        self.objects.iter().map(|kind| kind.count).sum()
    }
}

/// One thread's working state and counts during a census.
struct Counter {
    scratch: ScratchGrid,
    catalogue: Catalogue,
    counts: ChunkCounts,
}

impl Counter {
    /// Counts the objects of `chunk`. The scratch grid must hold the chunk and its margin, starting at
    /// the grid's corner. Objects must keep within `open_space`, if there is a limit to that.
    fn count(&mut self, chunk: Rect, open_space: Option<Rect>) {
        let Self { scratch, catalogue, counts } = self;
        let offset = chunk.grown(MARGIN).corner();
        let (own, topology) = (chunk.moved(-offset), counts.topology);
        let has_turns = topology.edges().has_turns();
        scratch.clumps(QUICK_PASS, QUICK_SIDE, |clump| {
            let is_at_a_twist =
                has_turns && !topology.bounds().contains(clump.bounds.moved(offset));
            let unrolled = is_at_a_twist.then(|| clump.cells().moved(offset));
            let is_own = match &unrolled {
                Some(cells) => first_cell(cells, topology)
                    .is_some_and(|first| chunk.contains(Rect::of_cell(first))),
                None => own.contains(Rect::of_cell(clump.bounds.corner())),
            };
            let is_large = clump.is_wider_than(QUICK_SIDE);
            if !is_own && !is_large {
                return;
            }
            let corner = clump.bounds.corner() + offset;
            // A clump around a corner holds several images of each of its parts, of which one is counted.
            let images = unrolled.map_or(0, |cells| repeated_cells(&cells, topology));
            let cells_of = |part: &Specimen| part.object.phases[0].moved(corner);
            let has_room = |part: &Arc<Specimen>| {
                open_space.is_none_or(|it| it.contains(part.reach.moved(corner)))
                    && (images == 0 || repeated_cells(&cells_of(part), topology) == 0)
            };
            if let Some(verdict) =
                catalogue.quick_verdict(clump).filter(|it| it.parts.iter().all(has_room))
            {
                let parts = verdict.parts.iter();
                return parts
                    .filter(|part| images == 0 || first_cell(&cells_of(part), topology).is_some())
                    .for_each(|part| counts.add(part, corner));
            }
            // Each chunk takes its own part of a large clump.
            let share = if is_large { own } else { clump.bounds };
            let words = clump.words().filter(|word| share.rows().contains(&word.y));
            let mut words = words
                .map(|word| word.clipped(share.columns()))
                .filter(|word| word.bits != 0)
                .peekable();
            if let Some(site) = words.peek().map(|word| word.bounds().corner() + offset) {
                let bounds = share.intersection(clump.bounds).map(|it| it.moved(offset));
                let seen = words.map(|word| u64::from(word.bits.count_ones())).sum::<u64>();
                counts.add_active(site, bounds, if is_large { seen } else { seen - images });
            }
        });
    }
}

/// Returns the one of these unrolled `cells` that comes first on the board, if this is the image of them that holds it
/// there. That picks one image of a clump across a twisted seam, where each has another top-left corner.
fn first_cell(cells: &Cells, topology: Topology) -> Option<Point> {
    let first = cells.wrapped(Point::default(), topology).points().next();
    first.filter(|&first| cells.contains(first))
}

impl UnclaimedCells<'_> {
    fn chunks(&mut self) -> Result<Vec<Rect>> {
        // Chunks start at the board's first edges, so none is cut short but the last.
        let (board, origin) = (self.topology.bounds(), self.topology.corner());
        let chunks = board.moved(-origin).in_grid(CHUNK, CHUNK);
        let chunk = |place: Point| {
            Rect::new(place.x * CHUNK, place.y * CHUNK, CHUNK, CHUNK)
                .moved(origin)
                .intersection(board)
        };
        if self.topology.is_finite() {
            return Ok(chunks.points().filter_map(chunk).collect());
        }
        let population = self.engine.population()?;
        if population > PLANE_CELLS {
            return Err(Error::TooManyCells(population));
        }
        let mut places = BTreeSet::new();
        self.engine.read(Rect::EVERYWHERE, &mut |words| {
            // A clump's corner may be in a chunk that holds none of its cells.
            let mut near: Vec<_> = words
                .iter()
                .filter(|word| word.bits != 0)
                .map(|word| {
                    let Rect { x, y, width, .. } = word.bounds().moved(-origin);
                    Rect::spanning(x - QUICK_SIDE..x + width, y - QUICK_SIDE..y + 1)
                        .in_grid(CHUNK, CHUNK)
                })
                .collect();
            near.dedup();
            // Before a tube's first chunk comes its last.
            let round = |at: i64, first: i64, count: i64| first + (at - first).rem_euclid(count);
            places.extend(near.into_iter().flat_map(Rect::points).map(|place| {
                (round(place.y, chunks.y, chunks.height), round(place.x, chunks.x, chunks.width))
            }));
            Ok(())
        })?;
        Ok(places.into_iter().filter_map(|(y, x)| chunk(Point::new(x, y))).collect())
    }
}

impl Classifier {
    /// Counts the objects on the board as it is.
    pub fn census(&self, engine: &mut dyn Engine, progress: Progress) -> Result<Census> {
        self.check_objects()?;
        let mut reader = UnclaimedCells::new(engine, &self.rule, self.topology);
        if let Some(mut study) = Study::under(&self.rule) {
            let population = reader.engine.population()?;
            if population > GENERATIONS_CELLS {
                return Err(Error::TooManyStates(population));
            }
            let counts = study.count(&mut reader, self.max_period, progress)?;
            return Ok(total([counts].into_iter(), &self.rule));
        }
        let chunks = reader.chunks()?;
        let mut counters = self.count_chunks(&mut reader, &chunks, progress)?;
        let sites: BTreeSet<_> =
            counters.iter().flat_map(|counter| counter.counts.sites.iter().copied()).collect();
        if !sites.is_empty() && self.max_period > 0 {
            let sites = sites.into_iter().take(LISTED).map(|(y, x)| Point::new(x, y)).collect();
            let mut last = self.counter(reader.engine.parity())?;
            let found = slow_pass::explain(
                sites,
                &mut reader,
                &mut last.scratch,
                &mut last.catalogue,
                self.max_period,
                progress,
            )?;
            if !found.is_empty() {
                // Count again, because parts of the newly found objects were counted as objects of their own.
                counters = self.count_chunks(&mut reader, &chunks, progress)?;
                found.iter().for_each(|specimen| last.counts.add(specimen, Point::default()));
                counters.push(last);
            }
        }
        Ok(total(counters.into_iter().map(|counter| counter.counts), &self.rule))
    }

    fn counter(&self, parity: Parity) -> Result<Counter> {
        let (scratch, catalogue) = self.tools(parity)?;
        Ok(Counter { scratch, catalogue, counts: ChunkCounts::new(self.topology) })
    }

    fn count_chunks(
        &self,
        reader: &mut UnclaimedCells,
        chunks: &[Rect],
        progress: Progress,
    ) -> Result<Vec<Counter>> {
        let (parity, open_space) = (reader.engine.parity(), reader.open_space);
        let shared = Mutex::new((reader, chunks.iter()));
        let count = || {
            let (mut counter, mut words) = (self.counter(parity)?, Vec::new());
            while progress.keep_going() {
                let mut guard = shared.lock().unwrap_or_else(PoisonError::into_inner);
                let Some(&chunk) = guard.1.next() else { return Ok(counter) };
                guard.0.read(chunk.grown(MARGIN), &mut words)?;
                drop(guard);
                counter.scratch.clear();
                words.iter().for_each(|&(word, alive)| counter.scratch.paint(word, alive));
                counter.count(chunk, open_space);
            }
            Err(Stopped.into())
        };
        let memory = (&self.memory, MEMORY_PER_THREAD);
        self.workers.on_each_thread(chunks.len() > 8, memory, count)?.into_iter().collect()
    }
}

fn total(shares: impl Iterator<Item = ChunkCounts>, rule: &AnyRule) -> Census {
    let mut census = Census::default();
    for ChunkCounts { tally, active_cells, layout, .. } in shares {
        census.objects.extend(tally.0);
        census.active_cells += active_cells;
        widen(&mut census.layout.stationary_bounds, layout.stationary_bounds);
        widen(&mut census.layout.active_bounds, layout.active_bounds);
        census.layout.periods.extend(layout.periods);
        census.layout.ships.extend(layout.ships);
        census.layout.ship_count += layout.ship_count;
    }
    if census.layout.ship_count > LISTED {
        census.layout.ships.clear();
    }
    Census { objects: Count::merged(census.objects, names::names_suit(rule)), ..census }
}

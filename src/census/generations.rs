//! Finds the objects on a board of a Generations rule, where dying cells are part of an object too.
//!
//! Cells that are near enough to share a neighbour make a clump, which is run alone to see whether it repeats. A
//! clump that does not is tried again with what stands further off, since an object may have gaps.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::catalogue::{Parts, QUICK_PERIOD, QUICK_SIDE, SHAPES, Species, Specimen};
use super::chunk_counts::ChunkCounts;
use super::object::{Motion, Object};
use super::patch::Patch;
use super::plane_rule::PlaneRule;
use super::unclaimed::UnclaimedCells;
use super::{Finding, Result, Sighting, separate};
use crate::engine::FlatTree;
use crate::geometry::{Point, Rect};
use crate::pattern::{Cells, States};
use crate::progress::Progress;
use crate::rule::AnyRule;
use crate::topology::Topology;

/// How far apart the cells of a clump may be, at the first try and at each later one.
const GAPS: [i64; 4] = [2, 2, 5, 10];
/// The widest clump that is tried again, and the most cells that it may have.
const WIDEST: i64 = 256;
const MOST_CELLS: usize = 1 << 12;
/// The cell updates that failed tries may use at each gap. After that, the rest of the board is taken to be active.
const WASTED_UPDATES: u64 = 1 << 27;

/// Runs clumps to see which objects they are.
pub struct Study {
    tree: FlatTree,
    rule: PlaneRule,
    species: Species,
    /// The cells that were stepped so far.
    updates: u64,
}

impl Study {
    /// Returns `None` for a rule of another family.
    pub fn under(rule: &AnyRule) -> Option<Self> {
        let &AnyRule::Generations(of_live_cells, _) = rule else { return None };
        let (tree, rule) = (FlatTree::new(&*rule.tree()?), PlaneRule::from(of_live_cells));
        Some(Self { tree, rule, species: Species::default(), updates: 0 })
    }

    /// Returns `first` as an object, if it repeats within `limit` generations.
    pub fn object(&mut self, first: &Patch, limit: u64) -> Option<Object> {
        let (mut now, mut seen) = (first.clone(), FxHashSet::default());
        let widest = 2 * first.bounds.width.max(first.bounds.height) + QUICK_SIDE;
        let period = (1..=limit).find_map(|period| {
            now = now.stepped(&self.tree);
            self.updates += now.area();
            let is_back = now.is_like(first);
            // A clump that dies, spreads or falls into a cycle of other shapes will not come back.
            let is_lost = now.bounds.width.max(now.bounds.height) > widest
                || !seen.insert(now.hash_of_shape());
            (is_back || is_lost).then(|| is_back.then_some(period))
        })??;
        let motion = Motion { period, shift: now.bounds.corner() - first.bounds.corner() };
        let phases = std::iter::successors(Some(first.clone()), |it| Some(it.stepped(&self.tree)));
        let phases = Vec::from_iter(phases.take(period as usize).map(|phase| phase.states()));
        Some(Object::with_states(motion, phases, self.tree.states.into(), self.rule.symmetries))
    }

    /// Splits `clump` into objects, if it repeats within `limit` generations.
    pub fn parts(&mut self, clump: &Patch, limit: u64) -> Option<Parts> {
        let (whole, states) = (self.object(clump, limit)?, clump.states());
        let parts = separate::parts(&whole, &self.rule).into_iter().map(|cells| {
            let object =
                self.object(&states.only(&cells).cells().collect(), whole.motion.period)?;
            Some(self.species.specimen_of(object))
        });
        parts.collect()
    }

    /// Returns the clump at `site` with gaps up to `gap`, and its objects if it repeats and has room.
    fn examine(
        &mut self,
        site: Point,
        (gap, limit): (i64, u64),
        board: &mut Board,
        room: &UnclaimedCells,
    ) -> (Vec<(Point, u8)>, Option<Parts>) {
        let clump = board.take_clump(site, gap, MOST_CELLS);
        self.updates += clump.len() as u64 * (2 * gap as u64 + 1).pow(2) * 8;
        let is_small = clump.len() <= MOST_CELLS && is_within(&clump, WIDEST);
        let parts = is_small.then(|| self.parts(&clump.iter().copied().collect(), limit)).flatten();
        let parts = parts.filter(|parts| parts.iter().all(|part| room.has_room_for(part.reach)));
        board.put(&clump);
        (clump, parts)
    }

    /// Counts the objects on the board, with periods of up to `max_period` for those that the first try misses.
    pub fn count(
        &mut self,
        reader: &mut UnclaimedCells,
        max_period: u64,
        progress: Progress,
    ) -> Result<ChunkCounts> {
        let states = reader.engine.states(Rect::EVERYWHERE)?;
        let mut board = Board::of(&states, reader.topology);
        let quick = self.count_quickly(&states, board.clone(), reader, progress)?;
        let (mut sites, mut found) = (quick.sites(), Vec::new());
        for gap in GAPS.into_iter().skip(1).filter(|_| max_period > 0) {
            let (mut failed, mut wasted) = (Vec::new(), 0);
            for site in sites {
                progress.check()?;
                if wasted > WASTED_UPDATES {
                    break;
                }
                let before = self.updates;
                match self.examine(site, (gap, max_period), &mut board, reader) {
                    (clump, _) if clump.is_empty() => {}
                    (clump, Some(parts)) => {
                        clump.iter().for_each(|&(cell, _)| _ = board.take(cell));
                        found.extend(parts);
                    }
                    _ => {
                        failed.push(site);
                        wasted += self.updates - before;
                    }
                }
            }
            sites = failed;
        }
        if found.is_empty() {
            return Ok(quick);
        }
        // Count again, because parts of the newly found objects were counted as objects of their own.
        let mut counts = self.count_quickly(&states, board, reader, progress)?;
        found.iter().for_each(|specimen| counts.add(specimen, Point::default()));
        Ok(counts)
    }

    fn count_quickly(
        &mut self,
        states: &States,
        mut board: Board,
        room: &UnclaimedCells,
        progress: Progress,
    ) -> Result<ChunkCounts> {
        let (mut counts, mut known) = (ChunkCounts::new(board.topology), FxHashMap::default());
        for (site, _) in states.cells() {
            let clump = board.take_clump(site, GAPS[0], usize::MAX);
            let Some(bounds) = bounds_of(&clump) else { continue };
            progress.check()?;
            if known.len() >= SHAPES {
                known.clear();
            }
            let corner = bounds.corner();
            let parts = is_within(&clump, QUICK_SIDE).then(|| {
                let shape =
                    Patch::from_iter(clump.iter().map(|&(cell, state)| (cell - corner, state)));
                &*known.entry(shape).or_insert_with_key(|shape| self.parts(shape, QUICK_PERIOD))
            });
            let has_room = |part: &Arc<Specimen>| room.has_room_for(part.reach.moved(corner));
            match parts.and_then(Option::as_ref).filter(|parts| parts.iter().all(has_room)) {
                Some(parts) => parts.iter().for_each(|part| counts.add(part, corner)),
                None => counts.add_active(site, Some(bounds), clump.len() as u64),
            }
        }
        Ok(counts)
    }

    /// Returns the object that holds the cell `site`, or else the clump there.
    pub fn object_at(
        &mut self,
        site: Point,
        reader: &mut UnclaimedCells,
        max_period: u64,
    ) -> Result<Finding> {
        let mut near = Vec::new();
        reader.read(Rect::of_cell(site).grown(WIDEST), &mut near)?;
        let corner = site - Point::new(WIDEST, WIDEST);
        let near = Cells::from_iter(near.iter().map(|(word, _)| word.moved(corner)));
        let around = near.wrapped(Point::default(), reader.topology).bounds().unwrap_or_default();
        let mut board = Board::of(&reader.engine.states(around)?, reader.topology);
        let mut tries =
            GAPS[1..].iter().map(|&gap| self.examine(site, (gap, max_period), &mut board, reader));
        let (clump, parts) = tries.next().unwrap_or_default();
        let parts = parts.or_else(|| tries.find_map(|(_, parts)| parts));
        Ok(match parts.into_iter().flatten().find(|part| part.object.phases[0].contains(site)) {
            Some(specimen) => Finding::Object(Sighting { specimen, offset: Point::default() }),
            None => Finding::Active(clump.into_iter().map(|(cell, _)| cell).collect()),
        })
    }
}

fn bounds_of(clump: &[(Point, u8)]) -> Option<Rect> {
    clump.iter().map(|&(cell, _)| Rect::of_cell(cell)).reduce(Rect::union)
}

fn is_within(clump: &[(Point, u8)], side: i64) -> bool {
    bounds_of(clump).is_some_and(|bounds| bounds.width.max(bounds.height) <= side)
}

/// The cells that are in no clump yet, in blocks of 8 by 8. They can be reached across any seam.
#[derive(Clone)]
struct Board {
    blocks: FxHashMap<(i64, i64), [u8; 64]>,
    topology: Topology,
}

impl Board {
    fn of(states: &States, topology: Topology) -> Self {
        let mut board = Self { blocks: FxHashMap::default(), topology };
        states.cells().for_each(|cell| board.put(&[cell]));
        board
    }

    fn place_of(&self, cell: Point) -> Option<((i64, i64), usize)> {
        let Point { x, y } = self.topology.wrap(cell)?;
        Some(((x >> 3, y >> 3), ((y & 7) * 8 + (x & 7)) as usize))
    }

    fn put(&mut self, cells: &[(Point, u8)]) {
        for &(cell, state) in cells {
            if let Some((block, at)) = self.place_of(cell) {
                self.blocks.entry(block).or_insert([0; 64])[at] = state;
            }
        }
    }

    fn take(&mut self, cell: Point) -> Option<(Point, u8)> {
        let (block, at) = self.place_of(cell)?;
        let state = std::mem::take(&mut self.blocks.get_mut(&block)?[at]);
        (state != 0).then_some((cell, state))
    }

    /// Takes the cells that can be reached from `site` in steps of up to `gap`. It stops once it has more than `most`.
    fn take_clump(&mut self, site: Point, gap: i64, most: usize) -> Vec<(Point, u8)> {
        let (mut clump, mut next) = (Vec::from_iter(self.take(site)), 0);
        while next < clump.len() && clump.len() <= most {
            let near = Rect::of_cell(clump[next].0).grown(gap).points();
            clump.extend(near.filter_map(|cell| self.take(cell)));
            next += 1;
        }
        clump
    }
}

//! The grid of what each cell may still be, kept so that every tile left has a neighbour that fits
//! it on every side. Changes stand only once they are committed.

use std::collections::VecDeque;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use rustc_hash::FxHashMap;

use crate::weave::sets::{self, RANKS, SetBlock, Sets};
use crate::weave::{Grid, TileSet};

/// The tiles that each cell may still be, with what is needed to propagate and undo changes.
#[derive(Clone)]
pub struct Wave {
    pub grid: Grid,
    pub sets: Arc<Sets>,
    level: Level,
    /// A set for each cell.
    cells: Vec<u64>,
    /// For each cell, the index in `limits` of the most that it may be. The first limit allows every tile.
    pub limit_of: Vec<u16>,
    pub limits: Vec<Vec<u64>>,
    pub pins: FxHashMap<u32, Vec<u64>>,
    pub undecided: usize,
    /// Each cell that has changed since the last commit, once, and the sets that they had.
    trail: Vec<u32>,
    trail_sets: Vec<u64>,
    /// The cells whose changes have yet to be propagated to their neighbours.
    pending: VecDeque<u32>,
    flags: Vec<u8>,
    /// Each cell's rank of entropy, if a choice has touched it.
    rank_of: Vec<u16>,
    /// For each rank, the cells that have had it, oldest first. `lowest` is the lowest rank that may have
    /// any.
    ranks: Vec<VecDeque<u32>>,
    lowest: usize,
    /// Where to look for a cell that nothing has touched.
    cursor: u32,
    scratch: Vec<SetBlock>,
}

const ON_TRAIL: u8 = 1;
const PENDING: u8 = 2;
const UNTOUCHED: u16 = u16::MAX;

impl Wave {
    /// Returns `None` if the tiles cannot fill the grid. The first choice is made at cell `cursor`.
    pub fn new(tiles: &TileSet, grid: Grid, cursor: u32) -> Option<Self> {
        let (count, sets) = (grid.width * grid.height, Arc::new(Sets::new(tiles)));
        let (everything, mut scratch) = (sets.of(0..tiles.count()), sets.blocks());
        let is_at_rest = sets.support(&everything, &mut scratch).starts_with(&everything.repeat(4));
        let mut wave = Self {
            grid,
            sets,
            level: Level::new(),
            cells: everything.repeat(count),
            limit_of: vec![0; count],
            limits: vec![everything],
            pins: FxHashMap::default(),
            undecided: if tiles.count() > 1 { count } else { 0 },
            trail: Vec::new(),
            trail_sets: Vec::new(),
            pending: VecDeque::new(),
            flags: vec![0; count],
            rank_of: vec![UNTOUCHED; count],
            ranks: vec![VecDeque::new(); RANKS],
            lowest: RANKS,
            cursor,
            scratch,
        };
        if !is_at_rest {
            (0..count as u32).for_each(|cell| wave.enqueue(cell));
            wave.propagate()?;
            wave.commit(|_, _, _| {});
            // No choice has been made yet, so every cell must still count as untouched.
            wave.ranks.fill(VecDeque::new());
            wave.rank_of.fill(UNTOUCHED);
            (wave.trail_sets, wave.trail) = Default::default();
        }
        Some(wave)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.cells) + 16 * self.flags.len()
    }

    #[inline(always)]
    pub fn cell(&self, cell: u32) -> &[u64] {
        &self.cells[cell as usize * self.sets.words..][..self.sets.words]
    }

    #[inline(always)]
    fn enqueue(&mut self, cell: u32) {
        if self.flags[cell as usize] & PENDING == 0 {
            self.flags[cell as usize] |= PENDING;
            self.pending.push_back(cell);
        }
    }

    /// Returns a cell's set for changing, after saving it on the trail and queueing the cell for propagation.
    #[inline(always)]
    fn open(&mut self, cell: u32) -> &mut [u64] {
        self.enqueue(cell);
        let set = &mut self.cells[cell as usize * self.sets.words..][..self.sets.words];
        if self.flags[cell as usize] & ON_TRAIL == 0 {
            self.flags[cell as usize] |= ON_TRAIL;
            self.trail.push(cell);
            self.trail_sets.extend_from_slice(set);
        }
        set
    }

    /// Removes from a cell the tiles that are not in `set`. If none would be left, changes nothing and
    /// returns `None`.
    #[inline(always)]
    fn keep(&mut self, cell: u32, set: &[u64]) -> Option<()> {
        let (mut kept, mut lost) = (0, 0);
        for (&own, &allowed) in self.cell(cell).iter().zip(set) {
            (kept, lost) = (kept | own & allowed, lost | own & !allowed);
        }
        if lost != 0 && kept != 0 {
            self.open(cell).iter_mut().zip(set).for_each(|(own, allowed)| *own &= allowed);
        }
        (kept != 0).then_some(())
    }

    /// Restricts a cell to `set`, and propagates the change. Returns `None` on a contradiction, after which
    /// the caller must [take back](Self::take_back).
    pub fn narrow(&mut self, cell: u32, set: &[u64]) -> Option<()> {
        self.keep(cell, set)?;
        self.propagate()
    }

    fn propagate(&mut self) -> Option<()> {
        let (sets, mut scratch) = (self.sets.clone(), std::mem::take(&mut self.scratch));
        // Loops of a known length are unrolled.
        let outcome = dispatch!(self.level, _ => match sets.words {
            1 => self.spread(&sets, 1, &mut scratch),
            2 => self.spread(&sets, 2, &mut scratch),
            3 => self.spread(&sets, 3, &mut scratch),
            4 => self.spread(&sets, 4, &mut scratch),
            5 => self.spread(&sets, 5, &mut scratch),
            words => self.spread(&sets, words, &mut scratch),
        });
        self.scratch = scratch;
        outcome
    }

    #[inline(always)]
    fn spread(&mut self, sets: &Sets, words: usize, scratch: &mut [SetBlock]) -> Option<()> {
        let width = self.grid.width as u32;
        let count = self.flags.len() as u32;
        let wraps = self.grid.wraps;
        while let Some(cell) = self.pending.pop_front() {
            self.flags[cell as usize] &= !PENDING;
            let x = cell % width;
            // For each side: whether the neighbour is inside the grid, its index if so, and its index across
            // the edge if not.
            let neighbours = [
                (cell >= width, cell.wrapping_sub(width), cell + count - width),
                (x + 1 < width, cell + 1, cell - x),
                (cell + width < count, cell + width, x),
                (x > 0, cell.wrapping_sub(1), cell + width - 1),
            ];
            let supports = sets.support(&self.cell(cell)[..words], scratch);
            for (side, (is_inside, inside, across)) in neighbours.into_iter().enumerate() {
                if is_inside || wraps {
                    self.keep(
                        if is_inside { inside } else { across },
                        &supports[side * words..][..words],
                    )?;
                }
            }
        }
        Some(())
    }

    /// Resets the cells within `radius` of `centre` to every tile that their limits, pins and neighbours
    /// allow.
    pub fn reset_around(&mut self, centre: u32, radius: usize) -> Option<()> {
        let Grid { width, height, wraps } = self.grid;
        let span = |middle: usize, side: usize, radius: usize| -> Vec<usize> {
            match wraps {
                true => (0..side.min(2 * radius + 1))
                    .map(|step| (middle + side - radius % side + step) % side)
                    .collect(),
                false => (middle.saturating_sub(radius)..side.min(middle + radius + 1)).collect(),
            }
        };
        let square = |radius| {
            let columns = span(centre as usize % width, width, radius);
            span(centre as usize / width, height, radius)
                .into_iter()
                .flat_map(move |y| columns.clone().into_iter().map(move |x| (y * width + x) as u32))
        };
        for cell in square(radius) {
            let limit = self.limits[usize::from(self.limit_of[cell as usize])].clone();
            self.open(cell).copy_from_slice(&limit);
            if let Some(pin) = self.pins.get(&cell).cloned() {
                self.keep(cell, &pin)?;
            }
        }
        square(radius + 1).for_each(|cell| self.enqueue(cell));
        self.propagate()
    }

    /// Goes back to the last commit. Returns how many cells that changes.
    pub fn take_back(&mut self) -> usize {
        self.pending.drain(..).for_each(|cell| self.flags[cell as usize] = 0);
        let (count, words) = (self.trail.len(), self.sets.words);
        for (cell, old) in self.trail.drain(..).zip(self.trail_sets.chunks_exact(words)) {
            self.cells[cell as usize * words..][..words].copy_from_slice(old);
            self.flags[cell as usize] = 0;
        }
        self.trail_sets.clear();
        count
    }

    /// Makes the changes since the last commit permanent. Calls `decided` with 1 for each cell that has
    /// become one tile, and with -1 for each that has ceased to be one.
    pub fn commit(&mut self, decided: impl FnMut(u32, usize, f64)) {
        dispatch!(self.level, _ => self.rank_the_trail(decided));
        self.trail_sets.clear();
    }

    #[inline(always)]
    fn rank_the_trail(&mut self, mut decided: impl FnMut(u32, usize, f64)) {
        let words = self.sets.words;
        for (cell, old) in self.trail.drain(..).zip(self.trail_sets.chunks_exact(words)) {
            let new = &self.cells[cell as usize * words..][..words];
            for (set, change) in [(old, -1), (new, 1)] {
                if sets::is_decided(set) {
                    self.undecided = self.undecided.wrapping_add_signed(-change);
                    sets::members(set).for_each(|tile| decided(cell, tile, change as f64));
                }
            }
            let rank = self.sets.rank(new);
            let old_rank = std::mem::replace(&mut self.rank_of[cell as usize], rank as u16);
            if rank > 0 && rank != usize::from(old_rank) {
                self.ranks[rank].push_back(cell);
                self.lowest = self.lowest.min(rank);
            }
            self.flags[cell as usize] = 0;
        }
    }

    /// The undecided cell of least entropy among those that a choice has touched, or else any.
    pub fn most_certain(&mut self) -> Option<u32> {
        while self.lowest < RANKS {
            match self.ranks[self.lowest].front() {
                Some(&cell) if usize::from(self.rank_of[cell as usize]) == self.lowest => {
                    return Some(cell);
                }
                Some(_) => _ = self.ranks[self.lowest].pop_front(),
                None => self.lowest += 1,
            }
        }
        while self.undecided > 0 && sets::is_decided(self.cell(self.cursor)) {
            self.cursor = (self.cursor + 1) % self.flags.len() as u32;
        }
        (self.undecided > 0).then_some(self.cursor)
    }
}

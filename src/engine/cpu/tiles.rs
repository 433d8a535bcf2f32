//! The tiles of a board: their cells, and which of their rows are awake.
//!
//! Rows whose cells and halo came out of a pass unchanged will come out of the next unchanged, and
//! both buffers already hold them, so they sleep. That holds between passes of one depth only.

use std::ops::Range;

use super::atlas::{Atlas, HALO, HEIGHT, HaloMap, Slot, VOID, WIDTH, direction};
use super::measure::Summary;
use super::rows::Rows;
use crate::engine::interleave::Row;
use crate::geometry::{Point, Rect};
use crate::topology::Topology;

/// A board's tiles in two buffers, with the state of each tile.
pub struct Tiles {
    pub atlas: Atlas,
    /// The current generation, with a buffer for each binary digit of a state. Halo bits, and cells beyond the
    /// board, are always clear.
    front: Vec<Rows>,
    /// The buffers that a pass writes to.
    back: Vec<Rows>,
    pub states: Vec<TileState>,
    /// One bit for each slot that has awake rows.
    awake: Vec<u64>,
    /// Counts changes, to give each state of each tile a version of its own.
    last_version: u64,
}

/// The awake rows, version and summary of one tile.
#[derive(Clone)]
pub struct TileState {
    /// The start and end of the awake rows, in the wrong order if no row is awake.
    awake: (u8, u8),
    pub version: u64,
    /// The tile's summary, or `None` if the tile has changed since it was made.
    pub summary: Option<Summary>,
}

impl TileState {
    const ASLEEP: (u8, u8) = (u8::MAX, 0);
    const EMPTY: Self = Self { awake: Self::ASLEEP, version: 0, summary: Some(Summary::EMPTY) };

    /// Whether the summary is known and shows live cells.
    pub fn has_life(&self) -> bool {
        self.summary.is_some_and(|summary| summary.population > 0)
    }
}

/// The current generation, for reading from any thread.
#[derive(Clone, Copy)]
pub struct CurrentTiles<'a> {
    pub atlas: &'a Atlas,
    cells: &'a [Row],
    stride: usize,
}

impl<'a> CurrentTiles<'a> {
    #[inline(always)]
    pub fn rows(self, slot: Slot, rows: Range<i64>) -> &'a [Row] {
        &self.cells[slot as usize * self.stride..][rows.start as usize..rows.end as usize]
    }

    /// A tile's cells, measured from the anchor, and all its rows.
    #[inline(always)]
    pub fn tile(self, slot: Slot) -> (Rect, &'a [Row]) {
        let cells = self.atlas.cells_at(self.atlas.place(slot));
        (cells, self.rows(slot, 0..cells.height))
    }
}

impl Tiles {
    /// The bytes that a slot takes besides its rows: its state, its entries in the atlas, and a job.
    pub const OVERHEAD_BYTES: u64 = 240;

    pub fn new(topology: Topology, digits: usize) -> Self {
        let [front, back] = [(); 2].map(|()| Vec::from_iter((0..digits).map(|_| Rows::default())));
        let (states, awake) = Default::default();
        let mut tiles =
            Self { atlas: Atlas::new(topology), front, back, states, awake, last_version: 0 };
        tiles.fit_atlas();
        tiles
    }

    fn fit_atlas(&mut self) {
        let slots = self.atlas.slots();
        self.make_rows_for(slots);
        self.states.resize(slots, TileState::EMPTY);
        self.awake.resize(slots.div_ceil(64), 0);
    }

    /// Grows both buffers to hold `slots` tiles. No pass may be under way.
    pub fn make_rows_for(&mut self, slots: usize) {
        let needed = slots * self.atlas.tile_rows();
        let used = self.states.len() * self.atlas.tile_rows();
        for (front, back) in
            self.front.iter_mut().zip(&mut self.back).filter(|it| needed > it.0.len())
        {
            // Between passes, the back rows matter only where they equal the front ones. So they are
            // let go first, and growing never holds a third copy.
            *back = Rows::default();
            let len = needed.max(front.len() / 2 * 3);
            *front = Rows::starting_with(&front[..used], len);
            *back = Rows::starting_with(&front[..used], len);
        }
    }

    /// Returns the lowest digit of the current generation, which is all of it if there are two states.
    pub fn source(&self) -> CurrentTiles<'_> {
        CurrentTiles { atlas: &self.atlas, cells: &self.front[0], stride: self.atlas.tile_rows() }
    }

    /// Returns each digit of the current generation.
    pub fn digits(&self) -> Vec<CurrentTiles<'_>> {
        self.front.iter().map(|cells| CurrentTiles { cells, ..self.source() }).collect()
    }

    /// Returns each digit of the current generation, and for each a function that gives the place of a job's new
    /// rows. It must be given the jobs in order of slot and row.
    pub fn split<'a>(
        &'a mut self,
    ) -> impl Iterator<Item = (CurrentTiles<'a>, impl FnMut(&RowsToStep) -> &'a mut [Row])> {
        let (atlas, stride) = (&self.atlas, self.atlas.tile_rows());
        self.front.iter().zip(&mut self.back).map(move |(cells, back)| {
            let (mut rest, mut passed) = (&mut **back, 0);
            let target_of = move |job: &RowsToStep| {
                let [start, end] =
                    [job.rows.start, job.rows.end].map(|y| job.slot as usize * stride + y as usize);
                let taken = rest.split_off_mut(..end - passed).expect("jobs in order");
                &mut taken[start - std::mem::replace(&mut passed, end)..]
            };
            (CurrentTiles { atlas, cells, stride }, target_of)
        })
    }

    /// Notes that a slot is being filled with a tile as it was at `version`.
    pub fn adopt(&mut self, slot: Slot, version: u64) {
        self.states[slot as usize] = TileState { version, summary: None, ..TileState::EMPTY };
        self.last_version = self.last_version.max(version);
    }

    pub fn all_rows(&mut self) -> &mut [Row] {
        &mut self.front[0][..self.atlas.slots() * self.atlas.tile_rows()]
    }

    /// Marks every tile as changed, and returns the rows of the lowest digit for the caller to replace.
    pub fn rewrite(&mut self) -> (&Atlas, &mut [Row]) {
        for slot in 1..self.atlas.slots() as Slot {
            self.touch(slot);
        }
        (&self.atlas, &mut self.front[0])
    }

    /// Touches the pages that a pass writes to, which keeps the first pass as quick as the rest.
    pub fn touch_back_pages(&mut self) {
        self.back
            .iter_mut()
            .flat_map(|rows| rows.iter_mut().step_by(128))
            .for_each(|row| *row = [0; 4]);
    }

    /// Returns a row for the caller to change, after which [`Self::note_edit`] must be called.
    #[inline]
    pub fn row_mut(&mut self, digit: usize, slot: Slot, y: i64) -> &mut Row {
        &mut self.front[digit][slot as usize * self.atlas.tile_rows() + y as usize]
    }

    pub fn note_edit(&mut self, slot: Slot, rows: Range<i64>) {
        self.touch(slot);
        self.wake_around(
            slot,
            Rect::spanning(0..self.atlas.cells_at(self.atlas.place(slot)).width, rows),
        );
    }

    /// The tile at `place`, which an infinite board adds if it has none.
    pub fn claim(&mut self, place: Point) -> Slot {
        let slot = self.atlas.claim(place);
        if slot as usize == self.states.len() {
            self.fit_atlas();
        }
        slot
    }

    #[inline]
    fn touch(&mut self, slot: Slot) {
        self.last_version += 1;
        let states = &mut self.states[slot as usize];
        (states.version, states.summary) = (self.last_version, None);
    }

    #[inline]
    pub fn wake(&mut self, slot: Slot, rows: Range<i64>) {
        wake(&mut self.states, &mut self.awake, slot, rows);
    }

    /// Wakes every tile of a finite board.
    pub fn wake_all(&mut self) {
        for slot in 1..self.atlas.slots() as Slot {
            self.wake(slot, 0..self.atlas.cells_at(self.atlas.place(slot)).height);
        }
    }

    /// Wakes every row that can see `cells`, which are measured from the corner of the tile in `slot`.
    #[inline]
    pub fn wake_around(&mut self, slot: Slot, cells: Rect) {
        let (place, seen) = (self.atlas.place(slot), cells.grown(HALO));
        let around = match self.atlas.halo_map(slot) {
            HaloMap::Grid(around) => *around,
            HaloMap::Segments(segments) => {
                let mut missing = Vec::new();
                for segment in segments {
                    if let Some(part) = segment.cells().intersection(seen) {
                        let rows = part.placed(segment.to_holder()).rows();
                        match segment.slot {
                            VOID => missing.push((place + segment.holder(), rows)),
                            holder => wake(&mut self.states, &mut self.awake, holder, rows),
                        }
                    }
                }
                for (place, rows) in missing {
                    let holder = self.claim(place);
                    self.wake(holder, rows);
                }
                return;
            }
        };
        let columns = neighbours_under(seen.columns(), WIDTH);
        for (band, top) in [-HEIGHT, 0, HEIGHT].into_iter().enumerate() {
            let rows = (seen.y - top).max(0)..(seen.bottom() - top).min(HEIGHT);
            for index in
                columns.clone().map(|column| 3 * band + column).filter(|_| !rows.is_empty())
            {
                let neighbour = match around[index] {
                    VOID => self.claim(place + direction(index)),
                    neighbour => neighbour,
                };
                self.wake(neighbour, rows.clone());
            }
        }
    }

    /// Returns at least the number of tiles that [`Self::wake_around`] would add.
    #[inline]
    pub fn missing_around(&self, slot: Slot, cells: Rect) -> usize {
        let seen = cells.grown(HALO);
        let around = match self.atlas.halo_map(slot) {
            HaloMap::Grid(around) => around,
            HaloMap::Segments(segments) => {
                let missing = segments.iter().filter(|segment| segment.slot == VOID);
                return missing.filter_map(|segment| segment.cells().intersection(seen)).count();
            }
        };
        let in_band = |band: usize| &around[3 * band..][neighbours_under(seen.columns(), WIDTH)];
        neighbours_under(seen.rows(), HEIGHT).flat_map(in_band).filter(|&&it| it == VOID).count()
    }

    /// Moves the awake rows into `jobs`, in slot order.
    pub fn take_awake(&mut self, jobs: &mut Vec<RowsToStep>) {
        for (first, word) in (0..).step_by(64).zip(&mut self.awake) {
            while *word != 0 {
                let slot = first + word.trailing_zeros();
                *word &= *word - 1;
                let (start, end) =
                    std::mem::replace(&mut self.states[slot as usize].awake, TileState::ASLEEP);
                jobs.push(RowsToStep::new(&self.atlas, slot, start.into()..end.into()));
            }
        }
    }

    /// Makes the finished `jobs` the current generation, and wakes what their changes touch.
    pub fn commit(&mut self, jobs: &[RowsToStep], sleep: bool) {
        std::mem::swap(&mut self.front, &mut self.back);
        for job in jobs {
            if let Some(change) = job.change {
                self.touch(job.slot);
                if sleep {
                    self.wake_around(job.slot, change);
                }
            }
        }
        if !self.atlas.topology.is_finite() {
            for slot in jobs.chunk_by(|a, b| a.slot == b.slot).map(|jobs| jobs[0].slot) {
                let is_asleep = self.states[slot as usize].awake == TileState::ASLEEP;
                let is_empty =
                    |digit: &CurrentTiles| digit.tile(slot).1.iter().all(|row| *row == [0; 4]);
                if is_asleep && self.digits().iter().all(is_empty) {
                    self.atlas.release(slot);
                    self.states[slot as usize] = TileState::EMPTY;
                }
            }
        }
    }
}

/// Returns which of three tiles in a line, each `size` long, hold `cells`, which are measured from the
/// middle tile.
#[inline]
fn neighbours_under(cells: Range<i64>, size: i64) -> Range<usize> {
    usize::from(cells.start >= 0)..2 + usize::from(cells.end > size)
}

#[inline]
fn wake(states: &mut [TileState], awake: &mut [u64], slot: Slot, rows: Range<i64>) {
    let (start, end) = &mut states[slot as usize].awake;
    (*start, *end) = ((*start).min(rows.start as u8), (*end).max(rows.end as u8));
    awake[slot as usize / 64] |= 1 << (slot % 64);
}

/// Some rows of one tile that a pass must step.
pub struct RowsToStep {
    pub slot: Slot,
    pub rows: Range<i64>,
    /// The number of rows that the job takes in a window, without the halo.
    pub height: i64,
    /// A box around what changed, measured from the tile's corner and set once the job is stepped. It
    /// reaches within a halo of the tile's west or east edge only if a change does.
    pub change: Option<Rect>,
}

/// A job, and where its rows go.
pub type StepTarget<'a> = (&'a mut RowsToStep, &'a mut [Row]);

/// A job, and where each digit of its rows goes.
pub type StatesTarget<'a> = (&'a mut RowsToStep, Vec<&'a mut [Row]>);

//! Copies rows of tiles into the kernel's windows with their halos, and the results out again.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u64x4;

use super::atlas::{Atlas, HALO, HEIGHT, HaloMap, HaloSegment, Slot, TilesAround, WIDTH};
use super::kernel::{self, PrefetchList, Task, Wall, vector};
use super::tiles::{CurrentTiles, RowsToStep, StepTarget};
use crate::engine::interleave::{Row, mask};
use crate::geometry::{Orientation, Point, Rect, div_ceil};

/// The rows of scratch space that the largest batch needs.
pub const SCRATCH_ROWS: usize = 8 * (HEIGHT + 2 * HALO) as usize;

/// A narrow tile's window is folded: its lower rows stand this many cells east of its upper ones.
const FOLD: i64 = 128;

impl RowsToStep {
    #[inline]
    pub fn new(atlas: &Atlas, slot: Slot, rows: Range<i64>) -> Self {
        let is_narrow = atlas.cells_at(atlas.place(slot)).width + 2 * HALO <= FOLD;
        let count = rows.end - rows.start;
        Self {
            slot,
            rows,
            height: if is_narrow { div_ceil(count, 2) } else { count },
            change: None,
        }
    }

    /// Splits the rows into at most `parts` jobs.
    pub fn cut(self, atlas: &Atlas, parts: usize) -> impl Iterator<Item = Self> {
        let Self { slot, rows: Range { start, end }, .. } = self;
        let each = div_ceil(end - start, parts as i64);
        (start..end)
            .step_by(each as usize)
            .map(move |top| Self::new(atlas, slot, top..end.min(top + each)))
    }
}

/// Steps each job's rows.
#[inline(always)]
pub fn step_batch<S: Simd>(
    simd: S,
    source: CurrentTiles,
    batch: &mut [StepTarget],
    task: Task,
    scratch: &mut [Row],
    upcoming: &PrefetchList,
) {
    let mut walls = Vec::new();
    let height = window_height(batch.iter().map(|(job, _)| &**job), task.depth);
    let windows = &mut scratch[..height * kernel::lanes(simd)];
    for (lane, (job, _)) in batch.iter().enumerate() {
        Window { simd, rows: windows, lane }.load(source, job, task.depth, &mut walls);
    }
    kernel::step(simd, task, windows, &walls, upcoming);
    for (lane, (job, next)) in batch.iter_mut().enumerate() {
        job.change = Window { simd, rows: windows, lane }.store(source, job, next);
    }
}

/// Returns the rows in each window of a batch.
#[inline(always)]
pub fn window_height<'a>(jobs: impl Iterator<Item = &'a RowsToStep>, depth: i64) -> usize {
    let tallest = jobs.map(|job| job.height).max().unwrap_or(0);
    ((tallest + 2 * depth) as usize).next_multiple_of(2)
}

/// Yields the walls among the cells that a window has `seen`, which are measured from its `tile` and stand
/// `east` of their usual place.
fn walls_within(
    atlas: &Atlas,
    tile: Rect,
    seen: Rect,
    east: i64,
    lane: usize,
) -> impl Iterator<Item = Wall> {
    let parts = atlas.walls().filter_map(move |wall| wall.moved(-tile.corner()).intersection(seen));
    parts.flat_map(move |part| {
        let part = part.moved(Point::new(HALO + east, -seen.y));
        let words = mask(part.columns()).into_iter().enumerate().filter(|&(_, bits)| bits != 0);
        words.map(move |(word, bits)| Wall {
            lane,
            word,
            bits,
            rows: part.y as usize..part.bottom() as usize,
        })
    })
}

/// Starts fetching the rows below a job that its window will need, if they are another tile's.
#[inline(always)]
pub fn prefetch_halo<S: Simd>(simd: S, source: CurrentTiles, job: &RowsToStep) {
    if let (&HaloMap::Grid([.., south_east]), HEIGHT) =
        (source.atlas.halo_map(job.slot), job.rows.end)
    {
        for line in source.rows(south_east, 0..HALO).as_chunks::<2>().0 {
            kernel::prefetch(simd, line.as_ptr().addr());
        }
    }
}

/// One lane of a batch.
pub struct Window<'a, S> {
    pub simd: S,
    pub rows: &'a mut [Row],
    pub lane: usize,
}

impl<S: Simd> Window<'_, S> {
    #[inline(always)]
    pub fn rows_from(&mut self, first: i64) -> impl Iterator<Item = &mut Row> {
        let lanes = kernel::lanes(self.simd);
        let lane = self.lane % lanes;
        self.rows[first as usize * lanes..].chunks_exact_mut(lanes).map(move |row| &mut row[lane])
    }

    /// Loads a job's rows with a halo of `depth`, and adds the walls among them to `walls`.
    #[inline(always)]
    pub fn load(
        &mut self,
        source: CurrentTiles,
        job: &RowsToStep,
        depth: i64,
        walls: &mut Vec<Wall>,
    ) {
        match source.atlas.halo_map(job.slot) {
            HaloMap::Grid(around) => {
                self.load_from_grid(source, around, job.rows.start - depth..job.rows.end + depth);
            }
            HaloMap::Segments(segments) => {
                if !source.atlas.topology.edges().only_wrap() {
                    self.rows_from(0).for_each(|row| *row = [0; 4]);
                }
                let tile = source.atlas.cells_at(source.atlas.place(job.slot));
                let fold = job.rows.start + job.height;
                let halves = [(job.rows.start..fold, 0), (fold..job.rows.end, FOLD)];
                for (rows, east) in halves.into_iter().filter(|(rows, _)| !rows.is_empty()) {
                    let seen = Rect::spanning(0..tile.width, rows).grown(depth);
                    self.load_segments(source, segments, seen, east);
                    walls.extend(walls_within(source.atlas, tile, seen, east, self.lane));
                }
            }
        }
    }

    #[inline(always)]
    fn load_from_grid(&mut self, source: CurrentTiles, around: &TilesAround, rows: Range<i64>) {
        const ACROSS: u32 = WIDTH as u32 / 4;
        let simd = self.simd;
        for (top, slots) in [-HEIGHT, 0, HEIGHT].into_iter().zip(around.as_chunks::<3>().0) {
            let (start, end) = (rows.start.max(top), rows.end.min(top + HEIGHT));
            if start >= end {
                continue;
            }
            let [west, own, east] = slots.map(|slot| source.rows(slot, start - top..end - top));
            for (((row, west), own), east) in
                self.rows_from(start - rows.start).zip(west).zip(own).zip(east)
            {
                *row = (vector(simd, west) >> ACROSS
                    | vector(simd, own)
                    | vector(simd, east) << ACROSS)
                    .to_array();
            }
        }
    }

    /// Loads the cells that the window must have `seen`, which are measured from its tile, `east` of their
    /// usual place.
    #[inline(always)]
    fn load_segments(
        &mut self,
        source: CurrentTiles,
        segments: &[HaloSegment],
        seen: Rect,
        east: i64,
    ) {
        let (east, rows) = (Point::new(east, 0), seen.rows());
        for segment in segments {
            let to_holder = segment.to_holder();
            if to_holder.orientation != Orientation::IDENTITY {
                self.add_turned_segment(source, segment, seen, east);
                continue;
            }
            let (cells, offset) = (segment.cells().moved(east), to_holder.offset - east);
            let (start, end) = (cells.y.max(rows.start), cells.bottom().min(rows.end));
            if start < end {
                let from = source.rows(segment.slot, start + offset.y..end + offset.y);
                let (first, columns) = (start - rows.start, HALO + cells.x..HALO + cells.right());
                match offset.x & 3 {
                    0 => self.add_segment::<0>(from, offset.x, first, columns),
                    1 => self.add_segment::<1>(from, offset.x, first, columns),
                    2 => self.add_segment::<2>(from, offset.x, first, columns),
                    _ => self.add_segment::<3>(from, offset.x, first, columns),
                }
            }
        }
    }

    /// Adds a segment from beyond a twisted seam, one live cell at a time.
    #[inline(always)]
    fn add_turned_segment(
        &mut self,
        source: CurrentTiles,
        segment: &HaloSegment,
        seen: Rect,
        east: Point,
    ) {
        let Some(part) = segment.cells().intersection(seen) else { return };
        let (held, lanes) = (part.placed(segment.to_holder()), kernel::lanes(self.simd));
        let to_window = segment.to_holder().inverse().moved(east + Point::new(HALO, -seen.y));
        let (wanted, along) =
            (mask(HALO + held.x..HALO + held.right()), to_window.orientation.east());
        for (y, cells) in held.rows().zip(source.rows(segment.slot, held.rows())) {
            for word in 0..4 {
                let first = to_window.of(Point::new(word as i64 - HALO, y));
                let mut bits = cells[word] & wanted[word];
                while bits != 0 {
                    let Point { x, y } = first + along * i64::from(4 * bits.trailing_zeros());
                    self.rows[y as usize * lanes + self.lane][x as usize % 4] |= 1 << (x >> 2);
                    bits &= bits - 1;
                }
            }
        }
    }

    /// Fills `columns` from row `first` down with cells moved west by `offset`. That takes each word
    /// from the one `TURN = offset % 4` further on, shifted by about a quarter of the offset.
    #[inline(always)]
    fn add_segment<const TURN: usize>(
        &mut self,
        from: &[Row],
        offset: i64,
        first: i64,
        columns: Range<i64>,
    ) {
        let simd = self.simd;
        let right = vector(simd, &[0, 1, 2, 3].map(|word| ((offset + word) >> 2 & 63) as u64));
        let left = (u64x4::splat(simd, 64) - right) & 63;
        let (is_first, wanted) = (columns.start == 0, vector(simd, &mask(columns)));
        let kept = u64x4::splat(simd, if is_first { 0 } else { !0 });
        for (row, cells) in self.rows_from(first).zip(from) {
            let turned = vector(simd, cells).rotate_elements_left::<TURN>();
            let moved = (turned >> right | turned << left) & wanted;
            *row = (moved | vector(simd, row) & kept).to_array();
        }
    }

    /// Copies the window's first rows to `next`, and returns a box around what has changed.
    #[inline(always)]
    pub fn store(
        &mut self,
        source: CurrentTiles,
        job: &RowsToStep,
        next: &mut [Row],
    ) -> Option<Rect> {
        let simd = self.simd;
        let width = source.atlas.cells_at(source.atlas.place(job.slot)).width;
        let own = vector(simd, &mask(HALO..HALO + width));
        let old = source.rows(job.slot, job.rows.clone());
        let mut changed = u64x4::splat(simd, 0);
        let fold = job.height as usize;
        for (rows, shift) in [(0..fold, 0), (fold..old.len(), FOLD as u32 / 4)] {
            let pairs = next[rows.clone()].iter_mut().zip(&old[rows]);
            for ((next, old), row) in pairs.zip(self.rows_from(0)) {
                let cells = vector(simd, row) >> shift & own;
                changed |= cells ^ vector(simd, old);
                *next = cells.to_array();
            }
        }
        let changed = changed.to_array().into_iter().fold(0, |all, word| all | word);
        if changed == 0 {
            return None;
        }
        let differs = |(next, old): (&Row, &Row)| next != old;
        let first = next.iter().zip(old).position(differs)? as i64;
        let last = next.iter().zip(old).rposition(differs)? as i64;
        // One bit of `changed` stands for four cells, and halos are whole bits.
        let (west, east) = (changed.trailing_zeros(), 64 - changed.leading_zeros());
        let columns = 4 * i64::from(west)..(4 * i64::from(east)).min(HALO + width);
        Some(Rect::spanning(columns, first..last + 1).moved(Point::new(-HALO, job.rows.start)))
    }
}

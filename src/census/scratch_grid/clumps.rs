//! Cuts a scratch grid into clumps: cells that come near enough, at some time, to share a neighbour.

use super::{STRIDE, ScratchGrid, column, index};
use crate::geometry::{Point, Rect};
use crate::pattern::{Cells, Word};

const WEST_COLUMN: u64 = 0x0101_0101_0101_0101;

/// The shape of a clump at most 64 cells wide, with its bounding box moved to the origin. Cell (x, y)
/// is bit x of word y.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ClumpCells(Vec<u64>);

impl ClumpCells {
    /// Replaces this shape with that of the cells in `blocks`, whose bounding box is `bounds`.
    #[inline]
    pub fn read(&mut self, blocks: impl Iterator<Item = (Point, u64)>, bounds: Rect) {
        self.0.clear();
        self.0.resize(bounds.height as usize, 0);
        for Word { x, y, bits } in words(blocks) {
            self.0[(y - bounds.y) as usize] |= bits.rotate_left((x - bounds.x) as u32);
        }
    }

    pub fn words(&self) -> impl Iterator<Item = Word> {
        (0..).zip(&self.0).map(|(y, &bits)| Word { x: 0, y, bits })
    }
}

#[inline]
pub(super) fn words(blocks: impl Iterator<Item = (Point, u64)>) -> impl Iterator<Item = Word> {
    blocks.flat_map(|(block, mut cells)| {
        std::iter::from_fn(move || {
            let row = (cells != 0).then(|| cells.trailing_zeros() & 56)?;
            let bits = cells >> row & 0xff;
            cells ^= bits << row;
            Some(Word { x: 8 * block.x, y: 8 * block.y + i64::from(row / 8), bits })
        })
    })
}

/// Returns the bounding box of a block's live cells. The block must not be empty.
#[inline]
fn bounds_of((block, cells): (Point, u64)) -> Rect {
    let columns = [32, 16, 8].into_iter().fold(cells, |cells, by| cells | cells >> by) as u8;
    let span = |first: u32, last: u32| i64::from(first)..i64::from(last) + 1;
    let rows = span(cells.trailing_zeros() / 8, cells.ilog2() / 8);
    Rect::spanning(span(columns.trailing_zeros(), columns.ilog2()), rows).moved(block * 8)
}

/// A group of live cells in a scratch grid, and what became of them while they were followed.
#[derive(Default)]
pub struct Clump {
    /// The clump's cells, by block. A block may appear more than once, with different cells.
    blocks: Vec<(Point, u64)>,
    pub bounds: Rect,
    /// The box around every cell that lived while the clump was followed.
    reach: Rect,
    /// Whether the clump still had live cells after it was followed.
    pub survives: bool,
    /// Every cell that lived while the clump was followed, by block.
    trace: Vec<(Point, u64)>,
}

impl Clump {
    /// Replaces this clump with the cells that are now in `blocks` of the scratch grid.
    pub fn gather(&mut self, scratch: &ScratchGrid, blocks: Rect) {
        self.blocks.clear();
        self.blocks.extend(scratch.blocks(blocks));
        self.measure();
        self.reach = self.bounds;
    }

    #[inline]
    fn measure(&mut self) {
        self.bounds =
            self.blocks.iter().copied().map(bounds_of).reduce(Rect::union).unwrap_or_default();
    }

    pub fn is_wider_than(&self, cells: i64) -> bool {
        self.reach.width.max(self.reach.height) > cells
    }

    pub fn words(&self) -> impl Iterator<Item = Word> {
        words(self.blocks.iter().copied())
    }

    pub fn cells(&self) -> Cells {
        self.words().collect()
    }

    pub fn contains(&self, cell: Point) -> bool {
        let (place, bit) = (Point::new(cell.x >> 3, cell.y >> 3), 8 * (cell.y & 7) + (cell.x & 7));
        self.blocks.iter().any(|&(block, cells)| block == place && cells >> bit & 1 == 1)
    }

    /// Writes the clump's shape to `shape`. The clump must be at most 64 cells wide.
    #[inline]
    pub fn shape(&self, shape: &mut ClumpCells) {
        shape.read(self.blocks.iter().copied(), self.bounds);
    }
}

impl ScratchGrid {
    /// Steps `generations`, and calls `take` with each clump as it was before the steps. No clump
    /// affects another in that time, with one exception: a clump wider than `widest` is cut further,
    /// into groups of cells that touch, so that a long row of blinkers is many clumps.
    pub fn clumps(&mut self, generations: u64, widest: i64, mut take: impl FnMut(&Clump)) {
        let first = self.hull();
        for x in first.columns() {
            let (at, cells) = (index(Point::new(x, first.y)), column(&self.now, x, first));
            self.start[at..][..cells.len()].copy_from_slice(cells);
        }
        // Wake every block, because a sleeping one would not be added to the trace.
        self.depth = 0;
        (0..generations).step_by(Self::DEPTH as usize).for_each(|taken| {
            self.dispatch::<true>((generations - taken).min(Self::DEPTH));
        });

        let mut take = |clump: &Clump| {
            if !clump.blocks.is_empty() {
                take(clump);
            }
        };
        let (hull, mut clump, mut pending) = (self.hull(), Clump::default(), Vec::new());
        for x in hull.columns() {
            let mut y = hull.y;
            while let Some(skipped) = column(&self.trace, x, Rect::spanning(0..0, y..hull.bottom()))
                .iter()
                .position(|&cells| cells != 0)
            {
                y += skipped as i64;
                let block = Point::new(x, y);
                self.flood::<2>((block, self.trace[index(block)]), &mut pending, &mut clump);
                if !clump.is_wider_than(widest) {
                    take(&clump);
                    continue;
                }
                clump.blocks.iter().for_each(|&(block, cells)| self.start[index(block)] |= cells);
                clump.trace.iter().for_each(|&(block, cells)| self.trace[index(block)] |= cells);
                for (block, cells) in std::mem::take(&mut clump.trace) {
                    while self.trace[index(block)] & cells != 0 {
                        self.flood::<1>(
                            (block, self.trace[index(block)] & cells),
                            &mut pending,
                            &mut clump,
                        );
                        take(&clump);
                    }
                }
            }
        }
    }

    /// Moves the cells that are connected to `seed`, by steps of up to `STEP` cells, from the trace to
    /// `clump`.
    #[inline]
    fn flood<const STEP: u32>(
        &mut self,
        seed: (Point, u64),
        pending: &mut Vec<(Point, u64)>,
        clump: &mut Clump,
    ) {
        pending.push((seed.0, seed.1 & seed.1.wrapping_neg()));
        clump.trace.clear();
        clump.survives = false;
        clump.blocks.clear();
        clump.reach = bounds_of(pending[0]);
        while let Some((block, seeds)) = pending.pop() {
            let at = index(block);
            let (trace, mut cells) = (self.trace[at], 0);
            let mut grown = seeds & trace;
            while grown != cells {
                (cells, grown) = (grown, spread_down::<STEP>(spread_across::<STEP>(grown)) & trace);
            }
            if cells == 0 {
                continue;
            }
            self.trace[at] ^= cells;
            clump.trace.push((block, cells));
            clump.survives |= self.now[at] & cells != 0;
            clump.reach = clump.reach.union(bounds_of((block, cells)));
            let live = self.start[at] & cells;
            if live != 0 {
                self.start[at] ^= live;
                clump.blocks.push((block, live));
            }

            // Cells within `STEP` of the block's edge spread into the neighbouring block.
            let (mut west, mut east) = ((cells & WEST_COLUMN) << 7, cells >> 7 & WEST_COLUMN);
            if STEP == 2 {
                west |= west >> 1 | (cells & WEST_COLUMN << 1) << 6;
                east |= east << 1 | cells >> 6 & WEST_COLUMN;
            }
            for (x, across) in [(-1, west), (0, spread_across::<STEP>(cells)), (1, east)] {
                let beside = if x == 0 { 0 } else { spread_down::<STEP>(across) };
                let north = across << 56 | across << (64 - 8 * STEP);
                let south = across >> 56 | across >> (64 - 8 * STEP);
                let spills = [(-1, north), (0, beside), (1, south)];
                for (y, seeds) in spills {
                    if self.trace[at.wrapping_add_signed(x * STRIDE as isize + y)] & seeds != 0 {
                        pending.push((block + Point::new(x as i64, y as i64), seeds));
                    }
                }
            }
        }
        clump.measure();
    }
}

/// Spreads each live cell `STEP` cells west and east, within the block.
#[inline(always)]
fn spread_across<const STEP: u32>(cells: u64) -> u64 {
    (0..STEP)
        .fold(cells, |cells, _| cells | cells << 1 & !WEST_COLUMN | (cells & !WEST_COLUMN) >> 1)
}

/// Spreads each live cell `STEP` cells north and south, within the block.
#[inline(always)]
fn spread_down<const STEP: u32>(cells: u64) -> u64 {
    (0..STEP).fold(cells, |cells, _| cells | cells << 8 | cells >> 8)
}

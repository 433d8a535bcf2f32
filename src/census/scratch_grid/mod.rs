//! A small square of the plane, for the millions of short runs that identifying objects takes.
//!
//! An engine's tiles are fixed to the board, and a small reaction wakes several. A scratch grid places
//! its windows wherever cells change, to the nearest 8 cells, so that most reactions need only one
//! window.

mod clumps;
mod kernel;

use std::hash::Hasher;
use std::ops::Range;

pub use clumps::{Clump, ClumpCells};
use fearless_simd::{Level, Simd, dispatch, u64x8};
use kernel::{INNER, Rows, SPAN};

use super::plane_rule::PlaneRule;
use crate::engine::vector::{RowStepper, is_ternary, with_steppers};
use crate::geometry::{Point, Rect};
use crate::pattern::{Cells, Word};

/// The number of blocks along a side. A block is 8 by 8 cells in one word: cell (x, y) is bit x of byte y.
const SIDE: usize = u128::BITS as usize;
/// The number of words from one column of blocks to the next, with room for an empty border.
const STRIDE: usize = SIDE + 8;

/// All the blocks of a grid, stored column by column.
type Plane = Box<[u64]>;

#[inline(always)]
fn index(block: Point) -> usize {
    (block.x + 1) as usize * STRIDE + (block.y + 1) as usize
}

fn column(plane: &[u64], x: i64, blocks: Rect) -> &[u64] {
    &plane[index(Point::new(x, blocks.y))..][..blocks.height as usize]
}

/// The blocks that changed in one window.
#[derive(Clone, Copy, Hash)]
pub struct ChangedBlocks {
    corner: Point,
    changed: u64,
}

impl ChangedBlocks {
    pub fn blocks(self) -> u32 {
        self.changed.count_ones()
    }

    pub fn points(self) -> impl Iterator<Item = Point> {
        let bits = Word { x: 0, y: 0, bits: self.changed }.points();
        bits.map(move |bit| self.corner + Point::new(bit.x / 8, bit.x % 8))
    }
}

/// A grid of 1024 by 1024 cells that steps only the blocks near a change.
pub struct ScratchGrid {
    rule: PlaneRule,
    /// The generations since the grid was cleared.
    generations: u64,
    level: Level,
    now: Plane,
    /// The cells before the last pass. A sleeping block is the same here as in `now`.
    before: Plane,
    /// `start` holds the cells from which a trace began, and `trace` every cell that has lived since.
    start: Plane,
    trace: Plane,
    /// The blocks to step, as one mask for each column x at index x + 1. The second array collects the
    /// masks for the next pass.
    awake: [Box<[u128; SIDE + 2]>; 2],
    /// A mask of the columns that have a block to step.
    awake_columns: u128,
    /// Masks of the columns and the rows of blocks that have been used.
    used: [u128; 2],
    /// The number of generations in the last pass, or 0 after an edit or a pass that the next cannot be like.
    /// Blocks stay asleep only between passes of the same depth.
    depth: u64,
    changes: Vec<ChangedBlocks>,
}

impl ScratchGrid {
    /// The rectangle of cells that a scratch grid covers.
    pub const BOUNDS: Rect = Rect::new(0, 0, 8 * SIDE as i64, 8 * SIDE as i64);
    /// The most generations in a pass.
    pub const DEPTH: u64 = 8;

    /// Creates an empty grid.
    pub fn new(rule: impl Into<PlaneRule>, level: Level) -> Self {
        let [now, before, start, trace] = [(); 4].map(|()| vec![0; (SIDE + 2) * STRIDE].into());
        let awake = [(); 2].map(|()| Box::new([0; SIDE + 2]));
        let (generations, awake_columns, used, depth, changes) = Default::default();
        let rule = rule.into();
        Self {
            rule,
            generations,
            level,
            now,
            before,
            start,
            trace,
            awake,
            awake_columns,
            used,
            depth,
            changes,
        }
    }

    pub fn rule(&self) -> &PlaneRule {
        &self.rule
    }

    /// A box around every block that has been used since the scratch grid was cleared.
    pub fn hull(&self) -> Rect {
        Rect::spanning(span(self.used[0]), span(self.used[1]))
    }

    pub fn clear(&mut self) {
        let hull = self.hull();
        for x in hull.columns() {
            for plane in [&mut self.now, &mut self.before] {
                plane[index(Point::new(x, hull.y))..][..hull.height as usize].fill(0);
            }
        }
        self.awake[0].fill(0);
        (self.generations, self.awake_columns, self.used, self.depth) = Default::default();
    }

    /// Clears the scratch grid and lays `cells` in the middle. Returns how far they moved, if they fit.
    pub fn load(&mut self, cells: &Cells) -> Option<Point> {
        let bounds = cells.bounds().unwrap_or_default();
        let offset = Self::BOUNDS.centre() - bounds.centre();
        self.clear();
        Self::BOUNDS.grown(-64).contains(bounds.moved(offset)).then_some(())?;
        cells.words().iter().for_each(|word| self.paint(word.moved(offset), true));
        Some(offset)
    }

    /// Sets or clears the live cells of `word`, which must lie within [`Self::BOUNDS`].
    #[inline]
    pub fn paint(&mut self, Word { x, y, bits }: Word, alive: bool) {
        let (mut bytes, mut block) = (u128::from(bits) << (x & 7), Point::new(x >> 3, y >> 3));
        while bytes != 0 {
            let skipped = bytes.trailing_zeros() / 8;
            (bytes, block.x) = (bytes >> (8 * skipped), block.x + i64::from(skipped));
            let cells = u64::from(bytes as u8) << (8 * (y & 7));
            let now = &mut self.now[index(block)];
            *now = if alive { *now | cells } else { *now & !cells };
            self.used[0] |= 1 << block.x;
            bytes &= !0xff;
        }
        self.used[1] |= u128::from(bits != 0) << (block.y & 127);
        self.depth = 0;
    }

    /// Empties `blocks`, which must all have [changed](Self::has_changed) or be empty already.
    pub fn clear_blocks(&mut self, blocks: Rect) {
        blocks.points().for_each(|block| self.now[index(block)] = 0);
    }

    pub fn is_asleep(&self) -> bool {
        self.awake_columns == 0 && self.depth > 0
    }

    /// Whether something has come so near the edge that further passes may be wrong.
    pub fn has_reached_edge(&self) -> bool {
        (self.used[0] | self.used[1]) & (1 | 1 << (SIDE - 1)) != 0
    }

    /// Returns the blocks that the last pass changed, window by window.
    pub fn changes(&self) -> &[ChangedBlocks] {
        &self.changes
    }

    pub fn is_empty(&self, block: Point) -> bool {
        self.now[index(block)] == 0
    }

    /// Whether the last pass changed a block.
    pub fn has_changed(&self, block: Point) -> bool {
        self.now[index(block)] != self.before[index(block)]
    }

    /// The box around those of `blocks` that are not empty.
    #[inline]
    pub fn occupied(&self, blocks: Rect) -> Option<Rect> {
        let blocks = blocks.intersection(self.hull())?;
        let mut masks = [0; 2];
        for x in blocks.columns() {
            let rows = occupancy(column(&self.now, x, blocks).iter().copied());
            masks = [masks[0] | u128::from(rows != 0) << x, masks[1] | rows];
        }
        (masks[0] != 0).then(|| Rect::spanning(span(masks[0]), span(masks[1] << blocks.y)))
    }

    /// Whether all of `blocks` are empty.
    #[inline]
    pub fn is_vacant(&self, blocks: Rect) -> bool {
        let Some(blocks) = blocks.intersection(self.hull()) else { return true };
        // A run of fixed length needs no loop. The border makes room for it.
        blocks.rows().step_by(8).all(|y| {
            let mut any = [0; 8];
            for x in blocks.columns() {
                let run = &self.now[index(Point::new(x, y))..][..8];
                any = std::array::from_fn(|row| any[row] | run[row]);
            }
            occupancy(any.into_iter()).trailing_zeros() as i64 >= (blocks.bottom() - y).min(8)
        })
    }

    /// Yields the position and the cells of each of `blocks` that is not empty.
    pub fn blocks(&self, blocks: Rect) -> impl Iterator<Item = (Point, u64)> + Clone {
        let columns = blocks.columns().map(move |x| (x, column(&self.now, x, blocks)));
        let all = columns.flat_map(move |(x, column)| {
            (blocks.y..).zip(column).map(move |(y, &cells)| (Point::new(x, y), cells))
        });
        all.filter(|&(_, cells)| cells != 0)
    }

    pub fn cells(&self) -> Cells {
        clumps::words(self.blocks(self.hull())).collect()
    }

    pub fn population(&self) -> u32 {
        let hull = self.hull();
        dispatch!(self.level, _ => {
            let columns = hull.columns().map(|x| column(&self.now, x, hull));
            columns.map(|column| column.iter().map(|cells| cells.count_ones()).sum::<u32>()).sum()
        })
    }

    /// Returns a hash of the live cells and their positions.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = std::hash::DefaultHasher::new();
        for (block, cells) in self.blocks(self.hull()) {
            hasher.write_u128((index(block) as u128) << 64 | u128::from(cells));
        }
        hasher.finish()
    }

    /// Steps from 1 to [`Self::DEPTH`] generations.
    pub fn pass(&mut self, depth: u64) {
        self.dispatch::<false>(depth);
    }

    #[inline]
    fn dispatch<const TRACES: bool>(&mut self, depth: u64) {
        if std::mem::replace(&mut self.depth, depth) != depth {
            self.wake_all();
        }
        dispatch!(self.level, simd => self.step_by_the_rule::<_, TRACES>(simd));
        self.generations += depth;
        if !self.rule.repeats_after(depth) {
            self.depth = 0;
        }
    }

    #[inline(always)]
    fn step_by_the_rule<S: Simd, const TRACES: bool>(&mut self, simd: S) {
        let (vectors, first) = (self.rule.vectors.clone(), self.generations as usize % 2);
        with_steppers!(is_ternary::<S, u64x8<S>>(), &*vectors, steppers => {
            self.step_awake::<_, TRACES>(simd, [steppers[first], steppers[1 - first]])
        });
    }

    fn wake_all(&mut self) {
        let hull = self.hull();
        for x in hull.columns() {
            let pairs = column(&self.now, x, hull).iter().zip(column(&self.before, x, hull));
            let mask = occupancy(pairs.map(|(now, before)| now | before)) << hull.y;
            for awake in &mut self.awake[0][x as usize..][..3] {
                *awake |= mask | mask << 1 | mask >> 1;
            }
        }
        let columns = self.awake[0][1..=SIDE].iter();
        self.awake_columns = columns.rfold(0, |mask, &awake| mask << 1 | u128::from(awake != 0));
    }

    #[inline(always)]
    fn step_awake<S: Simd, const TRACES: bool>(
        &mut self,
        simd: S,
        steppers: [impl RowStepper<Rows<S>>; 2],
    ) {
        const RUN: u128 = (1 << INNER) - 1;
        let [awake, next] = &mut self.awake;
        let mut columns = std::mem::take(&mut self.awake_columns);
        self.changes.clear();
        while columns != 0 {
            // Place the window over the first awake block of the first column, and as many others as fit.
            let first = columns.trailing_zeros() as usize;
            let x = first.min(SIDE - INNER);
            let highest = awake[first + 1].trailing_zeros().saturating_sub(INNER as u32 - 1);
            let masks = &mut awake[x + 1..][..INNER];
            let near = masks.iter().fold(0, |near, mask| near | mask) >> highest;
            let y = ((highest + near.trailing_zeros()) as usize).min(SIDE - INNER);
            let mut left = 0u8;
            for (i, mask) in masks.iter_mut().enumerate() {
                *mask &= !(RUN << y);
                left |= u8::from(*mask != 0) << i;
            }
            columns = columns & !(RUN << x) | u128::from(left) << x;
            self.used = [self.used[0] | RUN << x, self.used[1] | RUN << y];

            let corner = Point::new(x as i64 - 1, y as i64 - 1);
            let at = index(corner);
            let from = self.now[at..].first_chunk::<SPAN>().expect("a border");
            let to = self.before[at..].first_chunk_mut().expect("a border");
            let trace = self.trace[at..].first_chunk_mut().filter(|_| TRACES);
            let changed = kernel::step(simd, steppers, self.depth, from, to, trace);
            if changed != 0 {
                self.changes.push(ChangedBlocks { corner, changed });
            }
        }
        for &ChangedBlocks { corner, changed } in &self.changes {
            let changed = changed | changed << 1 | changed >> 1;
            let woken = (changed | changed << 8 | changed >> 8).to_le_bytes();
            let mut any = 0u8;
            for (i, mask) in next[(corner.x + 1) as usize..][..8].iter_mut().enumerate() {
                *mask |= placed(woken[i], corner.y);
                any |= u8::from(woken[i] != 0) << i;
            }
            self.awake_columns |= placed(any, corner.x);
        }
        self.awake.swap(0, 1);
        std::mem::swap(&mut self.now, &mut self.before);
    }
}

/// Returns a mask with a bit set for each of `blocks` that is not empty.
#[inline(always)]
fn occupancy(blocks: impl DoubleEndedIterator<Item = u64>) -> u128 {
    blocks.rfold(0, |mask, cells| mask << 1 | u128::from(cells != 0))
}

/// Returns the range from the lowest set bit of `mask` to the highest.
#[inline(always)]
fn span(mask: u128) -> Range<i64> {
    mask.checked_ilog2().map_or(0..0, |last| mask.trailing_zeros().into()..i64::from(last) + 1)
}

/// Shifts `bits` so that their lowest bit is at position `first`. If that is -1, the bit is dropped.
#[inline(always)]
fn placed(bits: u8, first: i64) -> u128 {
    if first < 0 { u128::from(bits >> 1) } else { u128::from(bits) << first }
}

//! Pairs of gliders that move a block, and leave nothing else.

use std::ops::RangeInclusive;

use serde::Serialize;

use super::{Glider, Lab, Result};
use crate::geometry::{Point, Rect};
use crate::pattern::Cells;

const LANES: RangeInclusive<i64> = -8..=8;
const GAPS: RangeInclusive<i64> = 0..=40;
/// The first glider starts this many cells up the diagonal, clear of the block on every lane.
const STAND_OFF: i64 = 14;
/// A move must be done in this many generations.
const MOST_GENERATIONS: u64 = 1200;

/// Returns a block with its top-left cell at the given point.
pub(super) fn block(Point { x, y }: Point) -> Cells {
    Rect::new(x, y, 2, 2).points().collect()
}

/// Two gliders that head south-east for a block at the origin, and where they leave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Move {
    /// How many cells east of the block's diagonal each glider flies.
    pub lanes: [i64; 2],
    /// The second glider follows the first by `gap` cells, plus `phase` generations.
    pub gap: i64,
    pub phase: i64,
    pub dx: i64,
    pub dy: i64,
    /// The number of generations until only the block is left, rounded up to a multiple of 8.
    pub generations: u64,
}

impl Move {
    pub fn shift(self) -> Point {
        Point::new(self.dx, self.dy)
    }

    pub fn gliders(self) -> [Glider; 2] {
        let place = |lane| Point::new(lane - STAND_OFF, -STAND_OFF);
        [
            Glider::south_east(place(self.lanes[0]), 0),
            Glider::south_east(place(self.lanes[1]), 4 * self.gap + self.phase),
        ]
    }

    /// Returns the cells of the block and the gliders at the start of the move.
    pub fn cells(self) -> Cells {
        Glider::all_at(&self.gliders(), 0).union(&block(Point::default()))
    }
}

impl Lab {
    /// How many pairs [`Self::salvo`] tries.
    pub fn pairs() -> usize {
        Self::every_pair().count()
    }

    fn every_pair() -> impl Iterator<Item = Move> {
        let lanes = LANES.flat_map(|first| LANES.map(move |second| [first, second]));
        lanes.flat_map(|lanes| {
            GAPS.flat_map(move |gap| {
                (0..4).map(move |phase| Move { lanes, gap, phase, dx: 0, dy: 0, generations: 0 })
            })
        })
    }

    /// Returns every move that leaves only a block, including those that put it back where it was.
    pub fn salvo(&self) -> Result<Vec<Move>> {
        self.try_all(&Vec::from_iter(Self::every_pair()), |runner, &pair| {
            let (left, generations) = runner.remains(&pair.cells(), MOST_GENERATIONS, 4)?;
            let Point { x: dx, y: dy } = left.bounds()?.corner();
            let is_clean =
                left == block(Point::new(dx, dy)) && Glider::can_fly_in(&pair.gliders(), 0, runner);
            is_clean.then_some(Move { dx, dy, generations, ..pair })
        })
    }
}

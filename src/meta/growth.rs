//! Adds metapixels around a field that may be running.
//!
//! In its first cycle, a metapixel burns fuses that seal each side where it has no neighbour. So new
//! ones cannot simply be laid beside it. But at the start of a cycle, the cells of a rim of dead
//! metapixels depend only on which sides are sealed. So the field grows by swapping its old rim for the
//! new one, both copied from a small field of dead metapixels.

use std::collections::HashMap;

use super::{Machine, PERIOD, PITCH, cells_of};
use crate::engine::cpu::CpuOptions;
use crate::engine::hashlife::HashLife;
use crate::engine::{Engine, Result};
use crate::geometry::{Point, Rect};
use crate::pattern::{Cells, CellsBuilder, Generation, Tree, TreeBuilder};
use crate::rule::Rule;
use crate::topology::Topology;

/// The smallest field that has corners, sides and a middle.
const SAMPLE: Rect = Rect::new(0, 0, 3, 3);

/// The cells of each square in and around a small field of dead metapixels, relative to that square's corner.
pub struct DeadField(HashMap<Point, Cells>);

/// The cells that a field gains and loses as it grows.
pub struct FieldGrowth {
    pub gained: Tree,
    pub lost: Cells,
}

/// The place in [`SAMPLE`] that has the same neighbours as `place` has in `grid`.
fn like(place: Point, grid: Rect) -> Point {
    let along = |at: i64, side: i64| if at <= 0 { at.max(-2) } else { (at - side + 3).clamp(1, 4) };
    Point::new(along(place.x - grid.x, grid.width), along(place.y - grid.y, grid.height))
}

impl DeadField {
    fn after(generations: u64, machine: &Machine, options: &CpuOptions) -> Result<Self> {
        let mut engine = HashLife::new(Rule::LIFE, options)?;
        engine.load_tree(&machine.build(&Cells::default(), Topology::PLANE, SAMPLE))?;
        engine.step(generations)?;
        let squares = SAMPLE.grown(2).points().map(|place| {
            Ok((place, engine.cells(cells_of(place))?.moved(-cells_of(place).corner())))
        });
        squares.collect::<Result<_>>().map(Self)
    }

    fn growth(&self, built: Rect, grid: Rect) -> FieldGrowth {
        let (mut builder, mut known) = (TreeBuilder::default(), HashMap::new());
        let (mut squares, mut lost) = (Vec::new(), CellsBuilder::default());
        for place in grid.grown(1).points() {
            let [old, new] = [built, grid].map(|grid| like(place, grid));
            if old != new {
                let (gained, lost_here) = known.entry((old, new)).or_insert_with(|| {
                    let (old, new) = (&self.0[&old], &self.0[&new]);
                    (builder.square_of(&new.without(old), PITCH.ilog2() as u8), old.without(new))
                });
                squares.push((place, *gained));
                lost.extend(lost_here.words().iter().map(|it| it.moved(cells_of(place).corner())));
            }
        }
        builder.join_at_the_anchor(squares, PITCH.ilog2() as u8);
        FieldGrowth { gained: builder.finish(), lost: lost.finish() }
    }
}

impl Machine {
    /// Returns whether the machine can go on after `region` is edited at `now`. A field that may still
    /// grow needs its rim as it was built.
    pub fn outlasts_edit(&self, region: Rect, now: Generation) -> bool {
        let within_the_rim = self.field.grid_at(now).grown(-1);
        let squares = region.moved(-Topology::PLANE.anchor()).in_grid(PITCH, PITCH);
        !self.field.may_grow(now) || within_the_rim.contains(squares)
    }

    /// Returns the cells to add and remove to grow from `built`, whose rim must be dead, to `grid`. A
    /// cycle must start at `now`.
    pub fn growth(
        &self,
        [built, grid]: [Rect; 2],
        now: Generation,
        options: &CpuOptions,
    ) -> Result<FieldGrowth> {
        if now == Generation(0) {
            return Ok(DeadField::after(0, self, options)?.growth(built, grid));
        }
        let running = match self.running.get() {
            Some(running) => running,
            None => {
                let running = DeadField::after(PERIOD, self, options)?;
                self.running.get_or_init(|| running)
            }
        };
        Ok(running.growth(built, grid))
    }
}

//! Notices when a whole board repeats, in place or moved, so that a run can leap over its periods.
//!
//! This is Brent's method. The board is kept at every power of two, and is compared with later ones only when
//! they change in the same way as it did.

use super::tiles::Change;
use crate::engine::Result;
use crate::geometry::{Point, Rect};
use crate::pattern::States;

/// The comparisons that one landmark may cost. Turned or mirrored phases of an oscillator use up to eight.
const COMPARISONS: u8 = 16;

#[derive(Default)]
pub struct Recurrence {
    /// The generations since the board was last edited.
    age: u64,
    landmark: Option<Landmark>,
    cycle: Option<Cycle>,
}

struct Landmark {
    age: u64,
    change: Change,
    cells: States,
    comparisons_left: u8,
}

/// So many generations that have no effect but to move the board.
#[derive(Clone, Copy)]
pub struct Cycle {
    pub generations: u64,
    pub offset: Point,
}

impl Recurrence {
    /// Takes note of one more generation, which made `change`. `read` may decline to read a board that is too large.
    pub fn observe(
        &mut self,
        change: Change,
        keeps_the_rule: impl Fn(Cycle) -> bool,
        read: impl Fn() -> Result<Option<States>>,
    ) -> Result<()> {
        if self.cycle.is_some() {
            return Ok(());
        }
        self.age += 1;
        if let Some(landmark) = &mut self.landmark {
            let offset = change.bounds.corner() - landmark.change.bounds.corner();
            let cycle = Cycle { generations: self.age - landmark.age, offset };
            let is_alike = change.cells == landmark.change.cells
                && change.bounds == landmark.change.bounds.moved(offset);
            if is_alike && landmark.comparisons_left > 0 && keeps_the_rule(cycle) {
                landmark.comparisons_left -= 1;
                if read()?.is_some_and(|cells| cells == landmark.cells.moved(offset)) {
                    (self.cycle, self.landmark) = (Some(cycle), None);
                    return Ok(());
                }
            }
        }
        if self.age.is_power_of_two() {
            let (age, comparisons_left) = (self.age, COMPARISONS);
            self.landmark = read()?.map(|cells| Landmark { age, change, cells, comparisons_left });
        }
        Ok(())
    }

    /// Returns whole cycles, of at most so many `generations` together, after which `bounds` are still on the plane.
    pub fn leap(&self, generations: u64, bounds: impl FnOnce() -> Rect) -> Option<Cycle> {
        let cycle = self.cycle.filter(|cycle| cycle.generations <= generations)?;
        let (bounds, plane) = (bounds(), Rect::EVERYWHERE);
        let fitting = |step: i64, back: i64, ahead: i64| {
            let room = if step < 0 { back } else { ahead };
            (room.max(0) as u64).checked_div(step.unsigned_abs()).unwrap_or(u64::MAX)
        };
        let count = (generations / cycle.generations)
            .min(fitting(cycle.offset.x, bounds.x - plane.x, plane.right() - bounds.right()))
            .min(fitting(cycle.offset.y, bounds.y - plane.y, plane.bottom() - bounds.bottom()));
        // Only a cycle with no offset can be repeated more often than an `i64` holds.
        let offset = cycle.offset * count as i64;
        (count > 0).then_some(Cycle { generations: count * cycle.generations, offset })
    }
}

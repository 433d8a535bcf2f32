//! Calculates where a glider would be at any generation, if nothing were in its way.

use std::sync::LazyLock;

use crate::census::{Object, SoupRunner};
use crate::geometry::{Orientation, Point};
use crate::pattern::Cells;
use crate::rule::Rule;

/// The glider that heads south-east, in the box of 3 by 3 at the origin.
static SOUTH_EAST: LazyLock<Object> = LazyLock::new(|| {
    let mut runner = SoupRunner::new(Rule::LIFE, fearless_simd::Level::new());
    let mut ways = Orientation::all()
        .filter_map(|way| runner.object(&super::part("glider").oriented(way).at_origin(), 4));
    ways.find(|object| object.motion.shift == Point::new(1, 1)).expect("a glider flies four ways")
});

/// The direction, path and timing of a glider.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Glider {
    /// The orientation that turns a glider heading south-east into this one.
    pub way: Orientation,
    /// The point that the glider passes through at generation `delay`.
    pub place: Point,
    pub delay: i64,
}

impl Glider {
    pub const fn south_east(place: Point, delay: i64) -> Self {
        Self { way: Orientation::IDENTITY, place, delay }
    }

    pub fn at(self, generation: i64) -> Cells {
        let cells = SOUTH_EAST.after(generation - self.delay);
        let turned =
            if self.way == Orientation::IDENTITY { cells } else { cells.oriented(self.way) };
        turned.moved(self.place)
    }

    pub fn all_at(gliders: &[Self], generation: i64) -> Cells {
        gliders.iter().flat_map(|glider| glider.at(generation).words().to_vec()).collect()
    }

    /// The last generation before `gliders` affect each other, if they do so between `from` and `until`.
    pub(super) fn contact(
        gliders: &[Self],
        from: i64,
        until: i64,
        runner: &mut SoupRunner,
    ) -> Option<i64> {
        let mut cells = Self::all_at(gliders, from);
        (from..until).find(|&generation| {
            cells = runner.after(&cells, 1);
            cells.population() != 5 * gliders.len() as u128
                || cells != Self::all_at(gliders, generation + 1)
        })
    }

    /// Whether `gliders` can have come from afar to where they are at `generation`, without touching.
    pub(super) fn can_fly_in(gliders: &[Self], generation: i64, runner: &mut SoupRunner) -> bool {
        let there = Self::all_at(gliders, generation);
        let bounds = there.bounds().unwrap_or_default();
        // Before that, gliders with different headings were only ever further apart.
        let flight = 4 * (bounds.width.max(bounds.height) + 8);
        there.population() == 5 * gliders.len() as u128
            && runner.after(&Self::all_at(gliders, generation - flight), flight as u64) == there
    }
}

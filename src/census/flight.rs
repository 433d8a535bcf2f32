//! Predicts whether objects that move in straight lines will meet.

use super::object::Motion;
use crate::geometry::Rect;
use crate::topology::Topology;

/// A box that moves at an object's velocity and always contains the object.
#[derive(Clone, Copy, Debug)]
pub struct Course {
    bounds: Rect,
    /// The velocity along x and y, in cells per generation.
    velocity: [f64; 2],
}

impl Course {
    pub fn at_rest(bounds: Rect) -> Self {
        Self { bounds, velocity: [0.0; 2] }
    }

    /// Returns the course of an object. `reach` is the box around the phases of one period.
    pub fn of(reach: Rect, Motion { period, shift }: Motion) -> Self {
        let bounds = reach.union(reach.moved(-shift));
        Self { bounds, velocity: [shift.x, shift.y].map(|cells| cells as f64 / period as f64) }
    }

    /// Returns whether the two objects could come to share a neighbour, now or later. Objects with the
    /// same velocity are assumed never to meet.
    pub fn may_meet(self, other: Self) -> bool {
        self.may_meet_on(Topology::PLANE, other)
    }

    /// Whether this is a ship that cannot escape: it flies at the wall of a strip, or straight round a tube.
    pub fn is_trapped_on(self, topology: Topology) -> bool {
        let axes = || topology.sides().into_iter().zip(self.velocity);
        let moves =
            |across: bool| axes().any(|(side, speed)| side.is_some() == across && speed != 0.0);
        moves(true) && (topology.has_walls() || !moves(false))
    }

    /// As [`Self::may_meet`], on any infinite grid. Only a gap along a tube keeps objects apart, as they may circle it.
    pub fn may_meet_on(self, topology: Topology, other: Self) -> bool {
        if self.velocity == other.velocity {
            return false;
        }
        let (own, other_box) = (self.bounds.grown(2), other.bounds);
        let gaps = [
            [other_box.x - own.right(), other_box.right() - own.x],
            [other_box.y - own.bottom(), other_box.bottom() - own.y],
        ];
        let (mut first, mut last) = (0.0, f64::INFINITY);
        for (axis, [near, far]) in gaps.into_iter().enumerate() {
            let speed = self.velocity[axis] - other.velocity[axis];
            if topology.sides()[axis].is_some() && !topology.has_walls() {
                continue;
            } else if speed != 0.0 {
                let [a, b] = [near, far].map(|gap| gap as f64 / speed);
                (first, last) = (a.min(b).max(first), a.max(b).min(last));
            } else if near > 0 || far < 0 {
                return false;
            }
        }
        first <= last
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Point;

    fn glider(x: i64, y: i64, east: i64, south: i64) -> Course {
        Course::of(Rect::new(x, y, 4, 4), Motion { period: 4, shift: Point::new(east, south) })
    }

    #[test]
    fn paths_that_cross_meet_only_if_the_timing_agrees() {
        assert!(glider(0, 0, 1, 1).may_meet(glider(1000, 0, -1, 1)));
        assert!(!glider(0, 0, 1, 1).may_meet(glider(1000, 40, -1, 1)));
        assert!(!glider(0, 0, -1, 1).may_meet(glider(1000, 0, 1, 1)));
        assert!(glider(0, 0, 1, 1).may_meet(Course::at_rest(Rect::new(500, 500, 2, 2))));
        assert!(!glider(0, 0, 1, 1).may_meet(Course::at_rest(Rect::new(500, 520, 2, 2))));
    }
}

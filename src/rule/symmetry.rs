//! The turns and mirrorings under which a rule stays the same.

use super::{Configuration, Rule};
use crate::geometry::{Lattice, Orientation};
use crate::topology::Edges;

/// The orientations in which every pattern does the same under some rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetries {
    lattice: Lattice,
    /// A bit for each of the lattice's orientations that is not a symmetry.
    missing: u16,
}

impl Symmetries {
    /// Those of Life: all four turns, and their mirror images.
    pub const OF_A_SQUARE: Self = Self { lattice: Lattice::Square, missing: 0 };

    pub fn iter(self) -> impl Iterator<Item = Orientation> {
        let all = (0..).zip(self.lattice.orientations());
        all.filter_map(move |(bit, way)| (self.missing >> bit & 1 == 0).then_some(way))
    }

    pub fn contains(self, orientation: Orientation) -> bool {
        self.iter().any(|way| way == orientation)
    }
}

impl Rule {
    /// Whether a pattern that is seen across any seam of these `edges` does there what it does where it is.
    pub fn looks_the_same_across(&self, edges: Edges) -> bool {
        edges.turns().all(|way| self.symmetries().contains(way))
    }

    pub fn symmetries(&self) -> Symmetries {
        let lattice = self.lattice();
        if self.is_isotropic() {
            return Symmetries { lattice, missing: 0 };
        }
        let holds =
            |way| Configuration::all().all(|it| self.next(it) == self.next(it.oriented(way)));
        let ways = (0..).zip(lattice.orientations());
        let missing = ways.fold(0, |missing, (bit, way)| missing | u16::from(!holds(way)) << bit);
        Symmetries { lattice, missing }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Point;
    use crate::rule::Neighbourhood;

    #[test]
    fn each_kind_of_rule_has_its_own_symmetries() {
        let count = |rule: Rule| rule.symmetries().iter().count();
        let rules = ["B3/S2-i34q", "B2/S34H", "B2o/S2m34H", "B1/S1V", "W22", "W30"];
        assert_eq!(rules.map(|rule| count(rule.parse().unwrap())), [8, 12, 12, 8, 2, 1]);
        // Of the hexagon's orientations, only one mirror leaves a neighbour in its place.
        let east = Configuration::of_cell(Point::new(1, 0));
        assert_eq!(count(Rule::from_fn(Neighbourhood::Hexagonal, |cells| cells == east)), 2);
    }
}

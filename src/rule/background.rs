//! Rules with B0, under which empty space comes alive.
//!
//! Golly plays them by keeping only the cells that differ from empty space, the *background*. If a cell
//! survives among live neighbours alone, the background is taken to be alive from the start. Otherwise it
//! *strobes*: it is dead at even generations and alive at odd ones.
//!
//! A finite grid holds its live cells here, under every rule. An infinite one holds those that differ
//! from the background, as do pattern files. The cells beyond a wall are always background.

use super::{Configuration, Notation, Rule};
use crate::topology::Topology;

/// Whether a generation is even or odd.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Parity {
    #[default]
    Even,
    Odd,
}

impl Parity {
    #[inline]
    pub fn after(self, generations: u64) -> Self {
        if (self == Self::Odd) == generations.is_multiple_of(2) { Self::Odd } else { Self::Even }
    }
}

/// The tables that turn a board's cells into those of the next generation, from an even generation and
/// from an odd one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RulePair(pub [Rule; 2]);

impl RulePair {
    pub fn at(&self, parity: Parity) -> &Rule {
        &self.0[parity as usize]
    }
}

impl Rule {
    /// Whether empty space comes alive.
    pub const fn has_b0(&self) -> bool {
        self.next(Configuration(0))
    }

    /// Whether empty space is dead and alive by turns.
    pub const fn strobes(&self) -> bool {
        self.has_b0() && !self.next(Configuration::FULL)
    }

    pub fn is_background_alive(&self, parity: Parity) -> bool {
        self.has_b0() && (!self.strobes() || parity == Parity::Odd)
    }

    /// Whether the next generation on this grid depends on the parity of this one, and not only on its cells.
    pub fn depends_on_parity(&self, topology: Topology) -> bool {
        self.strobes() && (topology.has_walls() || !topology.is_finite())
    }

    /// The tables that step the cells of a board with this grid.
    pub fn on(&self, topology: Topology) -> RulePair {
        RulePair([Parity::Even, Parity::Odd].map(|parity| match topology.is_finite() {
            false if self.has_b0() => self.against_the_background(parity),
            _ => *self,
        }))
    }

    /// Returns the rule for the cells that differ from the background. It has no B0.
    fn against_the_background(&self, parity: Parity) -> Self {
        let before = if self.is_background_alive(parity) { Configuration::FULL.0 } else { 0 };
        let after = self.is_background_alive(parity.after(1));
        let differs = |cells: Configuration| self.next(Configuration(cells.0 ^ before)) != after;
        let notation = if self.is_isotropic() { Notation::BirthAndSurvival } else { Notation::Map };
        Self { notation, ..Self::from_fn(self.neighbourhood, differs) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The examples are those of Golly's help.
    #[test]
    fn b0_rules_are_played_on_the_plane_as_golly_plays_them() {
        for (rule, even, odd) in [
            ("B0123478/S01234678", "B3/S23", "B3/S23"),
            ("B03/S23", "B1245678/S0145678", "B56/S58"),
            ("B0124-k/S1c25", "B34k5678/S01e34678", "B367c/S4-k678"),
        ] {
            let pair = rule.parse::<Rule>().unwrap().on(Topology::PLANE);
            assert_eq!(pair.0.map(|rule| rule.to_string()), [even, odd]);
        }
    }
}

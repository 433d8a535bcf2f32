//! The fixed first parts of circuits. Each reduces nine cells to wires that take few enough values between
//! them for the search.

use std::collections::HashMap;

use super::network::{Inputs, Network};
use crate::rule::{Configuration, Rule};

/// The most wires of which the search can take every combination.
const FREE_WIRES: usize = 7;
/// The cell's own wire among [`Inputs::Cells`].
const CENTRE: usize = 4;

/// The start of a circuit, and the wires that the rest of it may use.
#[derive(Clone)]
pub struct Summary {
    pub network: Network,
    /// These take at most 128 combinations of values.
    pub wires: Vec<usize>,
    /// The rest is found separately for each value of these wires, which then select among the answers.
    pub selectors: Vec<usize>,
}

impl Summary {
    /// Returns the summaries that say all that `rule` depends on, the most promising first.
    pub fn all_for(rule: &Rule) -> Vec<Self> {
        if rule.counts().is_some() {
            return vec![Self::of_the_total()];
        }
        let cells = Self::of_the_cells(rule);
        // Each of the three adds to the one before it, so the first that is enough is the cheapest.
        let classes = Self::of_the_class().into_iter().find(|summary| summary.decides(rule));
        classes.into_iter().chain([cells]).collect()
    }

    /// Returns one configuration for each combination of values that [`Self::wires`] take.
    pub fn examples(&self, among: impl Iterator<Item = Configuration>) -> Vec<Configuration> {
        let mut examples = Vec::from_iter(among);
        examples.sort_by_cached_key(|&cells| self.values(cells));
        examples.dedup_by_key(|cells| self.values(*cells));
        examples
    }

    fn values(&self, cells: Configuration) -> u32 {
        let bit = |wire: &usize| u32::from(self.network.carries(*wire, cells));
        self.wires.iter().fold(0, |values, wire| values << 1 | bit(wire))
    }

    fn decides(&self, rule: &Rule) -> bool {
        let mut answers = HashMap::new();
        Configuration::all()
            .all(|it| *answers.entry(self.values(it)).or_insert(rule.next(it)) == rule.next(it))
    }

    /// The cells that the rule looks at, as they are.
    fn of_the_cells(rule: &Rule) -> Self {
        let matters = |&bit: &usize| {
            Configuration::all()
                .any(|it| rule.next(it) != rule.next(Configuration(it.0 ^ 1 << bit)))
        };
        let mut wires =
            Vec::from_iter([0, 2, 6, 8, 1, 3, 5, 7, CENTRE].into_iter().filter(matters));
        let selectors = wires.split_off(wires.len().min(FREE_WIRES));
        Self { network: Network::new(Inputs::Cells), wires, selectors }
    }

    /// The cell, and the total of the three rows' sums as a one, two twos and a four.
    fn of_the_total() -> Self {
        let mut network = Network::new(Inputs::Sums);
        let wires = [add(&mut network, [0, 2, 4]), add(&mut network, [1, 3, 5])].concat();
        Self { network, wires: [wires, vec![6]].concat(), selectors: Vec::new() }
    }

    /// Wires that no turn or mirroring changes. The last of these three summaries tells all 51 classes of
    /// neighbours apart.
    fn of_the_class() -> [Self; 3] {
        let (corners, edges) = ([0, 2, 8, 6], [1, 5, 7, 3]);
        let mut network = Network::new(Inputs::Cells);
        let (of_corners, of_edges) =
            (Ring::of(&mut network, corners), Ring::of(&mut network, edges));
        let mut wires = [&[CENTRE][..], &of_corners.wires(), &of_edges.wires()].concat();
        let summary = |network: &Network, wires: &[usize]| Self {
            network: network.clone(),
            wires: wires.to_vec(),
            selectors: Vec::new(),
        };
        let rings = summary(&network, &wires);

        // How the two rings lie to each other shows in the sides of the block. An edge cell adds one to this
        // count if one of its corners is alive, and takes one off if both are.
        let [north, east, south, west] = [0, 1, 2, 3].map(|side| {
            let cells = [edges[side], corners[side], corners[(side + 1) % 4]];
            network.gate(cells, |edge, left, right| edge & (left ^ right) | !edge & left & right)
        });
        let [ones, twos] = add(&mut network, [north, east, south]);
        wires.push(network.gate([ones, west, west], |ones, west, _| ones ^ west));
        wires.push(network.gate([ones, west, twos], |ones, west, twos| twos ^ ones & west));
        wires.push(network.gate([ones, west, twos], |ones, west, twos| twos & ones & west));
        let sides = summary(&network, &wires);

        // That leaves 4q and 4w, in which every side has one live corner.
        let parts = [of_corners.has_one_diagonal, of_corners.is_odd, of_edges.is_two_in_a_row];
        let is_either = network.gate(parts, |diagonal, odd, in_a_row| diagonal & !odd & in_a_row);
        let lie = network.gate([corners[0], edges[0], edges[3]], |a, b, c| a ^ b ^ c);
        wires.push(network.gate([is_either, lie, lie], |is_either, lie, _| is_either & lie));
        [rings, sides, summary(&network, &wires)]
    }
}

/// Adds three wires, and returns the two binary digits of their sum.
fn add(network: &mut Network, wires: [usize; 3]) -> [usize; 2] {
    [network.gate(wires, |a, b, c| a ^ b ^ c), network.gate(wires, |a, b, c| a & b | c & (a | b))]
}

/// Wires that tell apart the six ways in which four cells in a ring can be alive.
struct Ring {
    is_odd: usize,
    is_two_in_a_row: usize,
    /// Whether exactly one pair of opposite cells is alive.
    has_one_diagonal: usize,
    is_full: usize,
}

impl Ring {
    fn of(network: &mut Network, [a, b, c, d]: [usize; 4]) -> Self {
        let one = network.gate([a, c, c], |a, c, _| a ^ c);
        let both = network.gate([a, c, c], |a, c, _| a & c);
        Self {
            is_odd: network.gate([one, b, d], |one, b, d| one ^ b ^ d),
            is_two_in_a_row: network.gate([one, b, d], |one, b, d| one & (b ^ d)),
            has_one_diagonal: network.gate([both, b, d], |both, b, d| both ^ b & d),
            is_full: network.gate([both, b, d], |both, b, d| both & b & d),
        }
    }

    fn wires(&self) -> [usize; 4] {
        [self.is_odd, self.is_two_in_a_row, self.has_one_diagonal, self.is_full]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_summary_of_the_class_has_one_case_for_each_class_and_state() {
        let [.., longest] = Summary::of_the_class();
        assert_eq!(longest.examples(Configuration::all()).len(), 2 * 51);
    }
}

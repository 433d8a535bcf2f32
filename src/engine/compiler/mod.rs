//! Compiles a rule's table to a small circuit of three-input gates, which the GPU engine prints as WGSL.
//!
//! A circuit has two parts. A fixed *summary* reduces the nine cells to a few wires that say all that a
//! kind of rule can depend on. A search then finds the gates from those wires to this rule's answer. Every
//! summary that suits the rule is tried, and the smallest circuit wins.

mod network;
mod search;
mod summaries;

use std::sync::{Arc, Mutex, PoisonError};

pub use network::{Gate, Inputs};
use network::{Network, truth_of};
use summaries::Summary;

use crate::rule::Rule;

/// Gates that compute a rule. Wires are numbered from the inputs on through the gates, and the last gate
/// gives the answer.
#[derive(Clone, Debug)]
pub struct Circuit {
    pub inputs: Inputs,
    pub gates: Vec<Gate>,
}

impl Circuit {
    /// Compiles `rule`, which takes some milliseconds and always gives the same circuit.
    ///
    /// # Panics
    /// If the circuit differs from the rule in any of the table's 512 entries, which would be a fault here.
    pub fn of(rule: &Rule) -> Arc<Self> {
        // An engine asks for its rule's circuit several times over.
        static LAST: Mutex<Option<(Rule, Arc<Circuit>)>> = Mutex::new(None);
        let last = || LAST.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, circuit)) = last().as_ref().filter(|(last, _)| last.plays_as(rule)) {
            return circuit.clone();
        }
        let circuit = Arc::new(Self::smallest_for(rule));
        assert!(circuit.plays(rule), "the circuit for {rule} is wrong");
        *last() = Some((*rule, circuit.clone()));
        circuit
    }

    fn smallest_for(rule: &Rule) -> Self {
        let mut random = fastrand::Rng::with_seed(0);
        let mut best: Option<Self> = None;
        for summary in Summary::all_for(rule) {
            let limit = best.as_ref().map_or(usize::MAX, |best| best.gates.len());
            best = search::complete(&summary, rule, limit, &mut random).or(best);
        }
        best.expect("the cells themselves are a summary of every rule")
    }

    /// Whether the circuit gives the rule's answer for every configuration.
    fn plays(&self, rule: &Rule) -> bool {
        let mut network = Network::new(self.inputs);
        let answer = self.gates.iter().map(|&gate| network.add(gate)).last();
        answer.is_some_and(|wire| network.truth(wire) == truth_of(|cells| rule.next(cells)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::{Configuration, Neighbourhood};

    /// Runs the circuit a gate at a time on single bits, which shares nothing with the compiler's own check.
    fn answer(circuit: &Circuit, Configuration(cells): Configuration) -> bool {
        let count = |row: u16| (cells >> (3 * row) & 7).count_ones() as u16;
        let mut wires = match circuit.inputs {
            Inputs::Cells => Vec::from_iter((0..9).map(|bit| cells >> bit & 1)),
            Inputs::Sums => {
                let digits =
                    [1, 2, 0].into_iter().flat_map(|row| [count(row) & 1, count(row) >> 1]);
                digits.chain([cells >> 4 & 1]).collect()
            }
        };
        for &Gate { table, inputs: [a, b, c] } in &circuit.gates {
            wires.push(u16::from(table >> (4 * wires[a] + 2 * wires[b] + wires[c]) & 1));
        }
        wires.last() == Some(&1)
    }

    #[test]
    fn random_rules_of_each_kind_compile_to_small_circuits_that_play_them() {
        let mut random = fastrand::Rng::with_seed(19);
        for turn in 0..24 {
            let chance = [0.5, 0.2, 0.02, 0.0, 1.0, 0.5][turn % 6];
            let table: [bool; 512] = std::array::from_fn(|_| random.f64() < chance);
            let entry = |cells: Configuration| table[usize::from(cells.0)];
            let isotropic =
                |it| Rule::isotropic(it, |alive, class| entry(class.example.with_centre(alive)));
            for (rule, most) in [
                (Rule::totalistic(random.u16(..512), random.u16(..512)), 11),
                (isotropic(Neighbourhood::Moore), 55),
                (isotropic(Neighbourhood::Hexagonal), 30),
                (Rule::from_fn(Neighbourhood::VonNeumann, entry), 9),
                (Rule::from_fn(Neighbourhood::Moore, entry), 110),
            ] {
                let circuit = Circuit::of(&rule);
                assert!(
                    Configuration::all().all(|it| answer(&circuit, it) == rule.next(it)),
                    "{rule}"
                );
                assert!(circuit.gates.len() <= most, "{rule}: {} gates", circuit.gates.len());
            }
        }
    }

    #[test]
    fn the_check_finds_a_circuit_that_is_wrong_in_one_entry() {
        let circuit = Circuit::of(&"B36/S23".parse().unwrap());
        assert!(!circuit.plays(&"B368/S23".parse().unwrap()));
    }
}

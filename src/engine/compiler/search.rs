//! Finds gates that lead from a summary's wires to a rule's answer.
//!
//! A *case* is one combination of values of those wires. There are at most 128, so what a wire carries is one
//! `u128`. The search works back from the answer, for the cases that are still open:
//!
//! 1. A wire, or one gate on three wires, may give it already.
//! 2. Two wires cut the cases into four groups. A last gate on them settles each group that has one answer,
//!    and leaves fewer cases to its third input, which is searched for in turn.
//! 3. If no two wires settle enough to be worth a gate, the answer is first found for the cases on one side
//!    of a wire. That gives step 2 a pair that settles them.
//!
//! Choices are greedy, with some noise, and the best of several attempts is kept.

use std::sync::LazyLock;

use fastrand::Rng;

use super::Circuit;
use super::network::{Gate, Network};
use super::summaries::Summary;
use crate::rule::{Configuration, Rule};

/// The pairs of wires that may be looked at for one summary, after which no new attempt is begun.
const EFFORT: usize = 60_000;
const MOST_ATTEMPTS: usize = 64;
/// The range of bits that an attempt may think a gate is worth.
const WORTH_OF_A_GATE: std::ops::Range<f32> = 3.0..7.0;
/// The most noise in a choice, in bits.
const NOISE: f32 = 1.0;

/// Returns the smallest circuit that is found for `rule` from `summary`, if it has fewer gates than `limit`.
pub fn complete(
    summary: &Summary,
    rule: &Rule,
    mut limit: usize,
    random: &mut Rng,
) -> Option<Circuit> {
    let Summary { network, wires, selectors } = summary;
    let selected = |cells| {
        selectors.iter().fold(0, |it, &wire| it << 1 | usize::from(network.carries(wire, cells)))
    };
    // The cases are in the same order for each value of the selectors.
    let examples = Vec::from_iter((0..1 << selectors.len()).map(|value| {
        summary.examples(Configuration::all().filter(|&cells| selected(cells) == value))
    }));
    let over = |examples: &[Configuration], holds: &dyn Fn(Configuration) -> bool| {
        examples.iter().fold(0, |cases, &cells| cases << 1 | u128::from(holds(cells)))
    };
    let wires = Vec::from_iter(
        wires.iter().map(|&id| (id, over(&examples[0], &|it| network.carries(id, it)))),
    );
    let answers =
        Vec::from_iter(examples.iter().map(|examples| over(examples, &|it| rule.next(it))));
    let cases = over(&examples[0], &|_| true);

    let (mut best, mut effort) = (None, 0);
    for _ in 0..MOST_ATTEMPTS {
        let worth =
            WORTH_OF_A_GATE.start + random.f32() * (WORTH_OF_A_GATE.end - WORTH_OF_A_GATE.start);
        let (network, wires) = (network.clone(), wires.clone());
        let mut attempt = Attempt { network, wires, limit, worth, random, effort: &mut effort };
        let answer = attempt.select(selectors, &answers, cases);
        let circuit = answer.map(|answer| attempt.finish(answer));
        if let Some(circuit) = circuit.filter(|circuit| circuit.gates.len() < limit) {
            (limit, best) = (circuit.gates.len(), Some(circuit));
        }
        if effort > EFFORT {
            break;
        }
    }
    best
}

/// What a wire must carry in the `open` cases. Its opposite will do as well, since any gate can take either.
#[derive(Clone, Copy)]
struct Goal {
    answer: u128,
    open: u128,
}

impl Goal {
    #[inline]
    fn is_met_by(self, wire: u128) -> bool {
        let wrong = (wire ^ self.answer) & self.open;
        wrong == 0 || wrong == self.open
    }

    #[inline]
    fn within(self, cases: u128) -> Self {
        Self { open: self.open & cases, ..self }
    }

    /// Returns how many bits it takes to say in which of the open cases the answer is yes.
    #[inline]
    fn bits(self) -> f32 {
        static LOG_FACTORIALS: LazyLock<[f32; 129]> =
            LazyLock::new(|| std::array::from_fn(|n| (1..=n).map(|k| (k as f32).log2()).sum()));
        let [all, yes] = [self.open, self.open & self.answer].map(|it| it.count_ones() as usize);
        let logs = &*LOG_FACTORIALS;
        logs[all] - logs[yes] - logs[all - yes]
    }

    /// Returns the parts of this goal in the four groups that two wires make, with no open case in a group
    /// that has one answer.
    #[inline]
    fn groups(self, a: u128, b: u128) -> [Self; 4] {
        [a & b, a & !b, !a & b, !a & !b].map(|cases| {
            let group = self.within(cases);
            if group.is_met_by(0) { self.within(0) } else { group }
        })
    }

    /// Returns the goal of a gate's third input. The gate can invert it in each group, which is used to make
    /// yes the rarer answer in all of them.
    #[inline]
    fn of_the_rest(groups: [Self; 4]) -> Self {
        groups.into_iter().fold(Self { answer: 0, open: 0 }, |rest, Self { answer, open }| {
            let is_mostly_yes = 2 * (answer & open).count_ones() > open.count_ones();
            let answer = if is_mostly_yes { !answer } else { answer };
            Self { answer: rest.answer | answer & open, open: rest.open | open }
        })
    }
}

/// A wire's number in the network, and what it carries in each case.
type Wire = (usize, u128);

/// A wire that gives an answer, and whether it has to be inverted for that.
type Answer = (usize, bool);

struct Attempt<'a> {
    network: Network,
    /// The wires that gates may use.
    wires: Vec<Wire>,
    /// The number of gates at which the attempt is given up.
    limit: usize,
    /// The bits that a gate must settle in step 2.
    worth: f32,
    random: &'a mut Rng,
    effort: &'a mut usize,
}

impl Attempt<'_> {
    /// Finds a wire for each of `answers`, and lets the `selectors` choose among those.
    fn select(&mut self, selectors: &[usize], answers: &[u128], cases: u128) -> Option<Answer> {
        let Some((&selector, others)) = selectors.split_first() else {
            let goal = Goal { answer: answers[0], open: cases };
            if goal.is_met_by(0) {
                return Some((self.network.gate([0; 3], |_, _, _| 0), goal.answer != 0));
            }
            return self.meet(goal).map(|(id, wire)| (id, (wire ^ goal.answer) & cases != 0));
        };
        let (if_clear, if_set) = answers.split_at(answers.len() / 2);
        // The second half is found as it is, or as its difference from the first, whichever looks simpler.
        let differences = Vec::from_iter(if_clear.iter().zip(if_set).map(|(a, b)| a ^ b));
        let bits = |answers: &[u128]| {
            answers.iter().map(|&answer| Goal { answer, open: cases }.bits()).sum::<f32>()
        };
        let is_difference = bits(&differences) < bits(if_set);
        let first = self.select(others, if_clear, cases)?;
        let second =
            self.select(others, if is_difference { &differences } else { if_set }, cases)?;
        let wire = self.network.gate([selector, first.0, second.0], |selector, a, b| {
            let [a, b] = [(a, first.1), (b, second.1)]
                .map(|(it, is_inverted)| if is_inverted { !it } else { it });
            a ^ selector & if is_difference { b } else { a ^ b }
        });
        Some((wire, false))
    }

    /// Ends the circuit with a gate that gives `answer` the right way up.
    fn finish(mut self, (wire, is_inverted): Answer) -> Circuit {
        let copy = Gate { table: Gate::INPUTS[0], inputs: [wire; 3] };
        let last = self.network.gate_of(wire).unwrap_or(copy);
        self.network
            .add(Gate { table: if is_inverted { !last.table } else { last.table }, ..last });
        self.network.into_circuit()
    }

    /// Returns a wire that meets `goal`, after adding what gates it needs. Returns `None` past the limit.
    fn meet(&mut self, goal: Goal) -> Option<Wire> {
        if let Some(&wire) = self.wires.iter().find(|wire| goal.is_met_by(wire.1)) {
            return Some(wire);
        }
        if self.network.gates() >= self.limit {
            return None;
        }
        let (mut best, mut least) = (None, f32::INFINITY);
        for (index, &b) in self.wires.iter().enumerate() {
            *self.effort += index;
            for (before, &a) in self.wires[..index].iter().enumerate() {
                let groups = goal.groups(a.1, b.1);
                let rest = Goal::of_the_rest(groups);
                let completes = |c: &&Wire| groups.iter().all(|group| group.is_met_by(c.1));
                if let Some(&c) = self.wires[..=before].iter().find(completes) {
                    return Some(self.add_gate([a, b, c], goal));
                }
                let bits = rest.bits() + NOISE * self.random.f32();
                if bits < least && rest.open != goal.open {
                    (best, least) = (Some((a, b, rest)), bits);
                }
            }
        }
        if let Some((a, b, rest)) =
            best.filter(|_| least < goal.bits() - self.worth.min(goal.bits() / 2.0))
        {
            let c = self.meet(rest)?;
            return Some(self.add_gate([a, b, c], goal));
        }

        let sides =
            self.wires.iter().map(|&wire| (wire, [goal.within(wire.1), goal.within(!wire.1)]));
        let sides = sides.filter(|(_, sides)| sides.iter().all(|side| side.open != 0));
        let scored = sides.map(|(wire, [a, b])| {
            let imbalance = a.open.count_ones().abs_diff(b.open.count_ones()) as f32
                / goal.open.count_ones() as f32;
            (a.bits() + b.bits() + 4.0 * imbalance + NOISE * self.random.f32(), wire, [a, b])
        });
        let (_, selector, sides) = scored.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let side = sides[self.random.usize(..2)];
        let first = self.meet(side)?;
        let second = self.meet(Goal::of_the_rest(goal.groups(selector.1, first.1)))?;
        Some(self.add_gate([selector, first, second], goal))
    }

    /// Adds the gate on `inputs` that meets `goal`.
    fn add_gate(&mut self, inputs: [Wire; 3], goal: Goal) -> Wire {
        let values = inputs.map(|(_, wire)| wire);
        let says_yes = |row: &u8| Gate::matching(*row, values) & goal.open & goal.answer != 0;
        let table = (0..8).filter(says_yes).fold(0, |table, row| table | 1 << row);
        let wire = (
            self.network.add(Gate { table, inputs: inputs.map(|(id, _)| id) }),
            Gate::apply(table, values),
        );
        self.wires.push(wire);
        wire
    }
}

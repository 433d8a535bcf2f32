//! The gates that the simplest families of many states add to a two-state rule.
//!
//! Such a rule picks the live cells out of the binary digits of the states, steps those as two states, and works the
//! answer back into the digits. Like Life's, these circuits are written once, for vectors and for WGSL.

use super::circuit::Wire;
use super::vector::VectorRule;
use crate::rule::{AnyRule, Marks, Rule, RulePair};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateCircuit {
    Generations { states: usize },
    History,
    WireWorld,
}

/// A circuit with its two-state rules in the form that the CPU steps.
pub struct VectorCircuit {
    pub circuit: StateCircuit,
    pub core: VectorRule,
    /// See [`StateCircuit::touching`].
    pub touching: VectorRule,
}

impl VectorCircuit {
    pub fn of(rule: &AnyRule) -> Option<Self> {
        StateCircuit::of(rule).map(|(circuit, core)| Self::new(circuit, core))
    }

    /// Returns a circuit for the lowest states of a rule, where those never give rise to the others. Most of a board
    /// under Super is History, and most of one under Investigator has two states.
    pub fn of_low_states(rule: &AnyRule) -> Option<Self> {
        let circuit = match rule {
            AnyRule::Marked(_, Marks::Super) => StateCircuit::History,
            AnyRule::Marked(_, Marks::Investigator) => StateCircuit::Generations { states: 2 },
            _ => return None,
        };
        Some(Self::new(circuit, rule.of_live_cells()?))
    }

    fn new(circuit: StateCircuit, core: Rule) -> Self {
        let [core, touching] =
            [core, StateCircuit::touching(&core)].map(|it| VectorRule::new(RulePair([it; 2])));
        Self { circuit, core, touching }
    }
}

impl StateCircuit {
    /// Returns the circuit of a rule of range 1 and the two-state rule within it, if it has them.
    pub fn of(rule: &AnyRule) -> Option<(Self, Rule)> {
        Some(match rule {
            AnyRule::Generations(core, _) => (Self::Generations { states: rule.states() }, *core),
            AnyRule::Marked(_, Marks::History) => (Self::History, rule.of_live_cells()?),
            AnyRule::Table(table) if table.plays_wireworld() => {
                (Self::WireWorld, Rule::totalistic(0b110, 0b110))
            }
            _ => return None,
        })
    }

    pub fn digits(self) -> usize {
        match self {
            Self::Generations { states } => states.next_power_of_two().ilog2() as usize,
            Self::History => 3,
            Self::WireWorld => 2,
        }
    }

    /// Returns the cells that count as neighbours.
    #[inline(always)]
    pub fn live<W: Wire>(self, digits: &[W]) -> W {
        if self == Self::History { digits[0] } else { digits[0] & !above_one(digits) }
    }

    /// Returns History's boundary cells, which never change.
    #[inline(always)]
    pub fn boundary<W: Wire>(digits: &[W]) -> W {
        digits[1] & digits[2]
    }

    /// Returns the rule that finds the cells which have any neighbour, among those that `core` looks at.
    pub fn touching(core: &Rule) -> Rule {
        Rule::isotropic(core.neighbourhood(), |_, class| class.count > 0)
    }

    /// Steps `digits`. `lives` is the answer of the two-state rule, and `is_bounded` says which cells touch a
    /// [boundary](Self::boundary).
    #[inline(always)]
    pub fn step<W: Wire>(self, digits: &mut [W], lives: W, is_bounded: W) {
        match (self, digits) {
            (Self::Generations { states }, digits) => {
                let (is_dying, last) = (above_one(digits), states - 1);
                // No state is above the last, so one that has all of its digits is the last.
                let mut is_last = lives.constant(true);
                for (k, &digit) in digits.iter().enumerate() {
                    is_last = is_last & (digit | lives.constant(last >> k & 1 == 0));
                }
                let is_alive = lives & !is_dying;
                let ages = (digits[0] | is_dying) & !(is_alive | is_last);
                let mut carry = lives.constant(true);
                for digit in digits.iter_mut() {
                    (*digit, carry) = ((*digit ^ carry) & ages, *digit & carry);
                }
                digits[0] = digits[0] | is_alive;
            }
            // From 0 to 6 the states are empty, alive, has been alive, marked and alive, marked and dead, alive
            // from the start, and boundary.
            (Self::History, [ones, twos, fours, ..]) => {
                let is_alive = lives & !(*twos & *fours | *ones & is_bounded);
                let is_three = *ones & *twos;
                let twos_if_alive = is_three | *fours & !*ones;
                let twos_if_dead = *twos ^ *ones & !*fours;
                (*ones, *twos, *fours) = (
                    is_alive,
                    is_alive.select(twos_if_alive, twos_if_dead),
                    is_alive.select(*ones & *fours, *fours | is_three),
                );
            }
            // A head is 1, a tail is 2 and wire is 3.
            (Self::WireWorld, [ones, twos]) => {
                (*ones, *twos) = (*twos, *ones ^ *twos | *ones & !lives);
            }
            _ => unreachable!("a circuit is given the digits of its own rule"),
        }
    }
}

#[inline(always)]
fn above_one<W: Wire>(digits: &[W]) -> W {
    let mut any = digits[0].constant(false);
    for &digit in &digits[1..] {
        any = any | digit;
    }
    any
}

//! A rule as the census plays it: on the plane, from a generation of known parity.

use std::sync::Arc;

use crate::engine::vector::VectorRule;
use crate::rule::{Parity, Rule, RulePair, Symmetries};
use crate::topology::Topology;

/// What the census needs to know of a rule. Generations are counted from that of the cells that it is shown.
#[derive(Clone)]
pub struct PlaneRule {
    /// The tables for that generation and for the next.
    tables: RulePair,
    pub vectors: Arc<VectorRule>,
    pub symmetries: Symmetries,
    /// If the rule strobes, the parity of that generation.
    pub strobe: Option<Parity>,
}

impl PlaneRule {
    pub fn new(rule: Rule, parity: Parity) -> Self {
        let all = rule.on(Topology::PLANE);
        let tables = RulePair([0, 1].map(|later| *all.at(parity.after(later))));
        Self {
            tables,
            vectors: VectorRule::new(tables).into(),
            symmetries: rule.symmetries(),
            strobe: rule.strobes().then_some(parity),
        }
    }

    /// The table that steps the cells `generations` on.
    pub fn table_after(&self, generations: u64) -> &Rule {
        self.tables.at(Parity::Even.after(generations))
    }

    /// Whether the same cells would do the same `generations` later. Under a rule that strobes, they would
    /// only if that is an even number.
    pub fn repeats_after(&self, generations: u64) -> bool {
        self.strobe.is_none() || generations.is_multiple_of(2)
    }
}

/// The rule from an even generation, as a soup starts at.
impl From<Rule> for PlaneRule {
    fn from(rule: Rule) -> Self {
        Self::new(rule, Parity::Even)
    }
}

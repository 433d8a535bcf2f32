//! A rule of any family, whatever its states and its reach.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use super::{
    Appearance, LargerThanLife, LiveStates, Marks, Parity, Rule, RuleTable, RuleTree, generations,
    names,
};
use crate::geometry::Lattice;
use crate::topology::{Edges, Topology};

/// Any rule that a board can have. Empty space is state 0 in all of them.
#[derive(Clone, PartialEq, Eq)]
pub enum AnyRule {
    TwoState(Rule),
    /// A cell that would die under the two-state rule passes through each further state instead, and only
    /// state 1 counts as a neighbour. There are from 3 to 256 states.
    Generations(Rule, u16),
    /// A two-state rule with more states that mark cells, as in LifeHistory.
    Marked(Rule, Marks),
    Table(Arc<RuleTable>),
    LargerThanLife(Arc<LargerThanLife>),
}

impl AnyRule {
    pub const LIFE: Self = Self::TwoState(Rule::LIFE);

    /// The number of states, with empty space.
    pub fn states(&self) -> usize {
        match self {
            Self::TwoState(_) => 2,
            Self::Generations(_, states) => usize::from(*states),
            Self::Marked(_, marks) => marks.states(),
            Self::Table(table) => table.tree().states(),
            Self::LargerThanLife(rule) => rule.states(),
        }
    }

    /// The number of binary digits in a state, which is the number of planes that an engine keeps.
    pub fn digits(&self) -> usize {
        self.states().next_power_of_two().ilog2() as usize
    }

    /// How far a cell sees along either axis.
    pub fn range(&self) -> i64 {
        if let Self::LargerThanLife(rule) = self { rule.range() } else { 1 }
    }

    pub fn lattice(&self) -> Lattice {
        match self {
            Self::TwoState(rule) | Self::Generations(rule, _) | Self::Marked(rule, _) => {
                rule.lattice()
            }
            Self::Table(table) => table.lattice(),
            Self::LargerThanLife(rule) => rule.lattice(),
        }
    }

    pub fn two_state(&self) -> Option<Rule> {
        if let Self::TwoState(rule) = self { Some(*rule) } else { None }
    }

    pub fn table(&self) -> Option<&RuleTable> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    /// The two-state rule that the live cells follow, unless a mark interferes with them.
    pub fn of_live_cells(&self) -> Option<Rule> {
        match self {
            Self::Marked(rule, _) => Some(*rule.on(Topology::PLANE).at(Parity::Even)),
            _ => self.two_state(),
        }
    }

    /// Returns the History rule of a two-state rule without B0, or the plain rule of one with marks.
    pub fn with_history_toggled(&self) -> Option<Self> {
        match *self {
            Self::TwoState(rule) if !rule.has_b0() => Some(Self::Marked(rule, Marks::History)),
            Self::Marked(..) => self.of_live_cells().map(Self::TwoState),
            _ => None,
        }
    }

    pub fn live_states(&self) -> LiveStates {
        if let Self::Marked(_, marks) = self {
            marks.live_states()
        } else {
            LiveStates::AllButEmpty
        }
    }

    /// Names the rule's family, with its article, for messages.
    pub fn family(&self) -> &'static str {
        match self {
            Self::TwoState(_) => "a two-state rule",
            Self::Generations(..) => "a Generations rule",
            Self::Marked(_, Marks::History) => "a History rule",
            Self::Marked(_, Marks::Super) => "a Super rule",
            Self::Marked(_, Marks::Investigator) => "an Investigator rule",
            Self::Table(_) => "a rule table",
            Self::LargerThanLife(_) => "a Larger than Life rule",
        }
    }

    /// The name that people know the rule by, if it has one besides its spelling.
    pub fn name(&self) -> Option<&'static str> {
        names::name_of(&self.to_string())
    }

    /// Whether a finite grid has to be inverted to give the cells that a file lists. That is so only under a
    /// two-state rule: under any other, every grid holds the cells that differ from the background.
    pub fn is_background_alive(&self, parity: Parity) -> bool {
        self.two_state().is_some_and(|rule| rule.is_background_alive(parity))
    }

    /// Whether a board with this grid holds dead cells on a live background at this parity.
    pub fn holds_dead_cells(&self, topology: Topology, parity: Parity) -> bool {
        match self {
            Self::TwoState(rule) => !topology.is_finite() && rule.is_background_alive(parity),
            Self::Marked(rule, _) => rule.has_b0(),
            Self::LargerThanLife(rule) => rule.is_background_alive(parity),
            Self::Generations(..) | Self::Table(_) => false,
        }
    }

    /// See [`Rule::depends_on_parity`].
    pub fn depends_on_parity(&self, topology: Topology) -> bool {
        match self {
            Self::TwoState(rule) => rule.depends_on_parity(topology),
            Self::LargerThanLife(rule) => rule.strobes(),
            _ => false,
        }
    }

    /// See [`Rule::looks_the_same_across`]. Nothing is known of the symmetries of a table.
    pub fn looks_the_same_across(&self, edges: Edges) -> bool {
        match self {
            Self::TwoState(rule) | Self::Generations(rule, _) | Self::Marked(rule, _) => {
                rule.looks_the_same_across(edges)
            }
            Self::Table(_) | Self::LargerThanLife(_) => !edges.has_turns(),
        }
    }

    /// Returns the tree that decides a cell, for a rule of range 1 that is not a plain two-state one.
    pub fn tree(&self) -> Option<Arc<RuleTree>> {
        // A board asks for its rule's tree once for each engine that it tries.
        static LAST: Mutex<Option<(AnyRule, Arc<RuleTree>)>> = Mutex::new(None);
        let last = || LAST.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, tree)) = last().as_ref().filter(|(rule, _)| rule == self) {
            return Some(tree.clone());
        }
        let tree = Arc::new(match self {
            Self::TwoState(_) | Self::LargerThanLife(_) => return None,
            Self::Table(table) => return Some(table.tree().clone()),
            Self::Generations(rule, states) => generations::tree(rule, usize::from(*states)),
            Self::Marked(_, marks) => marks.tree(&self.of_live_cells()?),
        });
        *last() = Some((self.clone(), tree.clone()));
        Some(tree)
    }

    /// Returns the colours, names and icons of the states. A rule of two states has none, unless it is a table.
    pub fn appearance(&self) -> Option<Arc<Appearance>> {
        match self {
            Self::Table(table) => Some(table.appearance().clone()),
            Self::Marked(_, marks) => Some(marks.appearance().into()),
            _ => (self.states() > 2).then(|| Appearance::fading(self.states()).into()),
        }
    }

    /// Returns what becomes of each state when a board or a pattern of this rule is put under `other`.
    ///
    /// Marks are dropped unless `other` has the same ones, and so are dying cells in states that it lacks or that
    /// are marks there. Any other state that `other` lacks becomes state 1.
    pub fn states_under(&self, other: &Self) -> [u8; 256] {
        let has_dying_cells = matches!(self, Self::Generations(..) | Self::LargerThanLife(_));
        let keeps_marks = match (self, other) {
            (Self::Marked(_, ours), Self::Marked(_, theirs)) => {
                (*ours == Marks::Investigator) == (*theirs == Marks::Investigator)
            }
            (_, other) => matches!(other, Self::Table(_)) && other.states() > 2,
        };
        std::array::from_fn(|state| {
            let exists = state < other.states();
            match self {
                Self::Marked(..) if !keeps_marks || !exists => {
                    self.live_states().contains(state as u8).into()
                }
                _ if has_dying_cells && (!exists || matches!(other, Self::Marked(..))) => {
                    (state == 1).into()
                }
                _ if exists => state as u8,
                _ => 1,
            }
        })
    }
}

impl Default for AnyRule {
    fn default() -> Self {
        Self::LIFE
    }
}

impl From<Rule> for AnyRule {
    fn from(rule: Rule) -> Self {
        Self::TwoState(rule)
    }
}

impl PartialEq<Rule> for AnyRule {
    fn eq(&self, other: &Rule) -> bool {
        self.two_state() == Some(*other)
    }
}

/// Writes the rule as Golly does.
impl fmt::Display for AnyRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TwoState(rule) => write!(f, "{rule}"),
            Self::Generations(rule, states) => f.write_str(&generations::write(rule, *states)),
            Self::Marked(Rule::LIFE, marks) => write!(f, "Life{marks:?}"),
            Self::Marked(rule, marks) => write!(f, "{rule}{marks:?}"),
            Self::Table(table) => f.write_str(table.name()),
            Self::LargerThanLife(rule) => write!(f, "{rule}"),
        }
    }
}

impl fmt::Debug for AnyRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}

//! Identifies objects: one pattern, everything on a board, or the ash of many soups.
//!
//! A pattern is always identified by running it. Objects are separated as in Catagolue: those that do
//! not need each other are counted separately, however close they stand.

mod board;
mod catalogue;
mod chunk_counts;
mod flight;
mod generations;
mod growth;
mod haul;
mod identify;
mod names;
mod object;
mod patch;
mod plane_rule;
mod scratch_grid;
mod search;
mod separate;
mod settle;
mod slow_pass;
mod soup_runner;
mod tally;
mod unclaimed;
mod watch;

pub use board::Census;
pub(crate) use catalogue::MEMORY_PER_THREAD;
pub use catalogue::{Finding, Sighting, Specimen};
pub use growth::{Growth, GrowthKind};
pub use haul::{Haul, HaulError};
pub use identify::{Behaviour, Identity};
pub use names::{entry_of, name_of};
pub use object::{Motion, Object, PatternKind};
pub use settle::Settled;
pub use soup_runner::SoupRunner;
pub use tally::{Count, Place};
pub use watch::{AtLook, CountedRun, SteadyState, Watch};

use crate::engine::EngineError;
use crate::engine::cpu::{CpuOptions, Workers};
use crate::memory::Budget;
use crate::progress::Stopped;
use crate::remedy::{HasRemedy, Remedy};
use crate::rule::{AnyRule, Parity};
use crate::topology::Topology;
use catalogue::Catalogue;
use plane_rule::PlaneRule;
use scratch_grid::ScratchGrid;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a census, an identification or a soup search failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0} live cells are too many to count one by one; the limit on the plane is 2^33")]
    TooManyCells(u128),
    #[error(
        "{0} cells are too many to count one by one; the limit under a Generations rule is 2^28"
    )]
    TooManyStates(u128),
    #[error("objects are counted under two-state and Generations rules, and {rule} is {family}")]
    NoObjects { rule: String, family: &'static str },
    #[error("a soup search needs a two-state rule, which {0} is not")]
    NoSoupSearch(String),
    #[error(transparent)]
    Stopped(#[from] Stopped),
    #[error(transparent)]
    Engine(#[from] EngineError),
}

impl HasRemedy for Error {
    fn remedy(&self) -> Option<Remedy> {
        if let Self::Engine(cause) = self { cause.remedy() } else { None }
    }
}

/// Identifies and counts the objects on boards of one rule and topology.
#[derive(Clone, Debug)]
pub struct Classifier {
    rule: AnyRule,
    topology: Topology,
    workers: Workers,
    memory: Budget,
    /// The longest period that is looked for.
    pub max_period: u64,
}

impl Classifier {
    pub const MAX_PERIOD: u64 = 4096;
    /// How long to wait for a pattern to settle, unless told otherwise. The longest-lived soups
    /// that are known last about half as long.
    pub const DEFAULT_LIMIT: u64 = 100_000;

    /// Accepts any rule. Under B0, objects are made of the cells that differ from the background.
    pub fn new(
        rule: impl Into<AnyRule>,
        topology: Topology,
        CpuOptions { workers, memory, .. }: CpuOptions,
    ) -> Self {
        Self { rule: rule.into(), topology, workers, memory, max_period: Self::MAX_PERIOD }
    }

    /// Fails unless the rule has objects to count. Under any other, only the board as a whole is seen to repeat.
    pub fn check_objects(&self) -> Result<()> {
        match &self.rule {
            AnyRule::TwoState(_) | AnyRule::Generations(..) => Ok(()),
            AnyRule::Marked(..) => {
                Err(self.no_objects("here bent by marks that act on live cells"))
            }
            other => Err(self.no_objects(other.family())),
        }
    }

    fn no_objects(&self, family: &'static str) -> Error {
        Error::NoObjects { rule: self.rule.to_string(), family }
    }

    /// Returns a scratch grid and a catalogue for the cells of a generation of this `parity`, under a two-state rule.
    fn tools(&self, parity: Parity) -> Result<(ScratchGrid, Catalogue)> {
        let rule = self.rule.two_state().ok_or_else(|| self.no_objects(self.rule.family()))?;
        let (rule, level) = (PlaneRule::new(rule, parity), self.workers.level);
        Ok((ScratchGrid::new(rule.clone(), level), Catalogue::new(rule, level)))
    }
}

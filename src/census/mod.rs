//! Identifies objects: one pattern, everything on a board, or the ash of many soups.
//!
//! A pattern is always identified by running it. Objects are separated as in Catagolue: those that do
//! not need each other are counted separately, however close they stand.

mod board;
mod catalogue;
mod flight;
mod growth;
mod haul;
mod identify;
mod names;
mod object;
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
pub use catalogue::{Sighting, Specimen};
pub use growth::{Growth, GrowthKind};
pub use haul::{Haul, HaulError};
pub use identify::{Behaviour, Identity};
pub use names::{entry_of, name_of};
pub use object::{Motion, Object, PatternKind};
pub use settle::Settled;
pub use slow_pass::Finding;
pub use soup_runner::SoupRunner;
pub use tally::{Count, Place};
pub use watch::{AtLook, CountedRun, SteadyState, Watch};

use crate::engine::EngineError;
use crate::engine::cpu::{CpuOptions, Workers};
use crate::memory::Budget;
use crate::progress::Stopped;
use crate::remedy::{HasRemedy, Remedy};
use crate::rule::{Parity, Rule};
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
    rule: Rule,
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
        rule: Rule,
        topology: Topology,
        CpuOptions { workers, memory, .. }: CpuOptions,
    ) -> Self {
        Self { rule, topology, workers, memory, max_period: Self::MAX_PERIOD }
    }

    /// Returns a scratch grid and a catalogue for the cells of a generation of this `parity`.
    fn tools(&self, parity: Parity) -> (ScratchGrid, Catalogue) {
        let (rule, level) = (PlaneRule::new(self.rule, parity), self.workers.level);
        (ScratchGrid::new(rule.clone(), level), Catalogue::new(rule, level))
    }
}

//! Rediscovers known Life constructions by search: collisions, logic gates and a register.
//!
//! Nothing here is looked up or drawn. Every result comes from running Life.

mod circuit;
mod collide;
mod glider;
mod recipe;
mod register;
mod salvo;
mod wiring;

use std::sync::atomic::{AtomicUsize, Ordering};

pub use circuit::{Circuit, Fault, Part, Reading, Role};
pub use collide::{Collision, Geometry, Meeting};
pub use glider::Glider;
pub use recipe::Recipe;
pub use register::{Operation, Register};
pub use salvo::Move;
pub use wiring::{Gate, Wiring};

use crate::census::{self, SoupRunner};
use crate::engine::cpu::{CpuEngine, CpuOptions};
use crate::engine::{Engine, EngineError};
use crate::library;
use crate::pattern::Cells;
use crate::rule::Rule;
use crate::topology::Topology;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a search, a circuit or a register operation failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the search found no {0}")]
    NotFound(&'static str),
    #[error("this circuit has {wanted}, and was given {given}")]
    Inputs { wanted: &'static str, given: usize },
    #[error("the circuit does not work: {0}")]
    Fault(#[from] Fault),
    #[error("the register holds 0, so there is nothing to pull")]
    Empty,
    #[error("the register's board holds something other than one block on its diagonal")]
    Broken,
    #[error(transparent)]
    Census(#[from] census::Error),
    #[error(transparent)]
    Engine(#[from] EngineError),
}

/// Runs the searches, with the threads and the memory budget of its options.
#[derive(Clone, Debug, Default)]
pub struct Lab(pub CpuOptions);

impl Lab {
    /// Runs `attempt` on each of `candidates` in parallel, and returns the successes in the candidates'
    /// order.
    fn try_all<C: Sync, T: Send>(
        &self,
        candidates: &[C],
        attempt: impl Fn(&mut SoupRunner, &C) -> Option<T> + Sync,
    ) -> Result<Vec<T>> {
        let next = AtomicUsize::new(0);
        let memory = (&self.0.memory, crate::census::MEMORY_PER_THREAD);
        let shares = self.0.workers.on_each_thread(candidates.len() > 16, memory, || {
            let mut runner = self.runner();
            let places = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                .take_while(|&at| at < candidates.len());
            Vec::from_iter(
                places.filter_map(|at| Some((at, attempt(&mut runner, &candidates[at])?))),
            )
        })?;
        let mut found: Vec<_> = shares.into_iter().flatten().collect();
        found.sort_by_key(|&(at, _)| at);
        Ok(found.into_iter().map(|(_, found)| found).collect())
    }

    fn runner(&self) -> SoupRunner {
        SoupRunner::new(Rule::LIFE, self.0.workers.level)
    }

    fn board(&self, cells: &Cells) -> Result<CpuEngine> {
        let mut engine = CpuEngine::new(Rule::LIFE, Topology::PLANE, self.0.clone())?;
        engine.set(cells, true)?;
        Ok(engine)
    }
}

fn part(name: &str) -> Cells {
    library::find(name).expect("the library has the lab's parts").cells()
}

//! The interface that a race needs of a stepper, whether an engine or a garden.

use std::time::Instant;

use crate::engine::{Engine, EngineKind, Result};

/// Something that steps a board.
pub(crate) trait Racer: Send {
    fn kind(&self) -> EngineKind;
    /// See [`Engine::advance`].
    fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64>;
    /// See [`Engine::busy_cells`].
    fn busy_cells(&self) -> u64;
}

impl Racer for Box<dyn Engine> {
    fn kind(&self) -> EngineKind {
        (**self).kind()
    }

    fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64> {
        (**self).advance(generations, deadline)
    }

    fn busy_cells(&self) -> u64 {
        (**self).busy_cells()
    }
}

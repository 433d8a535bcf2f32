//! The rivals on an infinite grid: tiles and HashLife.

use super::race::{Prospect, Rivals, RunProgress};
use crate::engine::cpu::{CpuEngine, CpuOptions};
use crate::engine::hashlife::HashLife;
use crate::engine::{Engine, EngineError, EngineKind, Result, copy_cells};
use crate::pattern::Cells;
use crate::rule::{AnyRule, Marks};
use crate::topology::Topology;

/// The seconds it takes to copy a live cell from one engine to the other, at worst.
const COPY_SECONDS: f64 = 40e-9;
/// The seconds that tiles spend on a live cell in a generation, in a typical machine or soup, under a rule that
/// counts and under one that is looked up.
const TILE_SECONDS: [f64; 2] = [0.2e-9, 1.0e-9];

/// The rule, grid and options from which either engine is made.
#[derive(Clone)]
pub struct Algorithms {
    pub rule: AnyRule,
    pub topology: Topology,
    pub options: CpuOptions,
}

impl Algorithms {
    /// Whether the rule is looked up. That slows tiles far more than HashLife, which skips empty rows and
    /// whatever it has seen before.
    fn is_looked_up(&self) -> bool {
        match &self.rule {
            AnyRule::TwoState(rule) => rule.counts().is_none(),
            rule => !matches!(rule, AnyRule::Generations(..) | AnyRule::Marked(_, Marks::History)),
        }
    }

    /// Returns the engine that more patterns are faster on.
    pub fn favourite(&self) -> Result<Box<dyn Engine>> {
        // Under many states, patterns tend to throw out ships without end, which only HashLife keeps up with.
        let has_states = self.rule.two_state().is_none();
        if has_states || self.is_looked_up() { self.hashlife() } else { self.tiles() }
    }

    fn tiles(&self) -> Result<Box<dyn Engine>> {
        Ok(Box::new(CpuEngine::new(self.rule.clone(), self.topology, self.options.clone())?))
    }

    fn hashlife(&self) -> Result<Box<dyn Engine>> {
        HashLife::on(self.topology, self.rule.clone(), &self.options)
    }

    /// Whether tiles would waste memory on `cells`. A long thin line or a few scattered cells would
    /// take a tile for every few words.
    pub fn is_too_thin_for_tiles(&self, cells: &Cells) -> bool {
        let tiles = CpuEngine::memory_for_cells(cells, self.topology, self.rule.digits()).0;
        tiles > (256 << 20).max(4 * size_of_val(cells.words()) as u64)
    }
}

impl Rivals<Box<dyn Engine>> for Algorithms {
    fn prospect(
        &mut self,
        leader: &mut Box<dyn Engine>,
        run: RunProgress,
    ) -> Result<Option<Prospect>> {
        let population = leader.state_counts()?.iter().sum::<u128>() as f64;
        let tile_seconds = TILE_SECONDS[usize::from(self.is_looked_up())];
        let has_a_chance =
            leader.kind() == EngineKind::Cpu || run.recent.rate() * population * tile_seconds < 0.5;
        let copy_seconds = population * COPY_SECONDS;
        Ok(has_a_chance.then_some(Prospect {
            copy_seconds,
            trial_seconds: None,
            is_promising: false,
        }))
    }

    fn copy(&mut self, leader: &mut Box<dyn Engine>) -> Result<Box<dyn Engine>> {
        let is_hashlife = leader.kind() == EngineKind::HashLife;
        let memory = &self.options.memory;
        // Tiles take two bits a cell at the least, and a tree may stand for any number of cells.
        if is_hashlife
            && leader.state_counts()?.iter().sum::<u128>() / 4 > memory.available().0.into()
        {
            return Err(EngineError::Outgrown(memory.limit()));
        }
        let mut other = if is_hashlife { self.tiles() } else { self.hashlife() }?;
        copy_cells(&mut **leader, &mut *other)?;
        Ok(other)
    }

    /// Sets no limit, because a prospect counts the population, which costs too much to do regularly.
    fn look_interval(&self) -> f64 {
        f64::INFINITY
    }
}

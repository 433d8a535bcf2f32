//! The engine called `auto`, which moves its board to whichever other engine is fastest for it.

mod clock;
mod plane;
mod processors;
mod race;
mod racer;
#[cfg(test)]
mod tests;

use std::any::Any;
use std::time::Instant;

#[cfg(feature = "gpu")]
pub(crate) use clock::has_filled_device;
pub use clock::{Clock, Work};
use plane::Algorithms;
pub use processors::CardSpeed;
#[cfg(any(test, feature = "gpu"))]
pub(crate) use processors::{Card, CardState, Processors};
pub(crate) use race::Race;
pub(crate) use racer::Racer;

use super::checkpoint::Checkpoint;
use super::cpu::{Archive, CpuOptions};
use super::{
    BranchSink, Engine, EngineError, EngineKind, Result, StateSink, Survey, Tint, WordSink,
};
use crate::geometry::Rect;
use crate::memory::Budget;
use crate::pattern::{Cells, States, Tree};
use crate::rule::{AnyRule, Parity};
use crate::soup::Soup;
use crate::topology::Topology;
use crate::view::{ShadeTarget, View};

/// An engine that races two others and keeps its board on the faster.
pub struct AutoEngine {
    race: Race<Box<dyn Engine>>,
    /// On the plane, some patterns show which engine they need before any race.
    plane: Option<Algorithms>,
}

impl AutoEngine {
    /// Creates an empty board that runs on tiles or HashLife, which suits an infinite grid. A run
    /// `is_open_ended` if each request is only its next few steps, as in a window.
    pub fn on_tiles_or_hashlife(
        rule: impl Into<AnyRule>,
        topology: Topology,
        options: CpuOptions,
        clock: Clock,
        is_open_ended: bool,
    ) -> Result<Self> {
        let algorithms = Algorithms { rule: rule.into(), topology, options };
        let mut race = Race::new(algorithms.favourite()?);
        race.admit(algorithms.clone(), clock, is_open_ended);
        if race.leader().kind() == EngineKind::HashLife {
            // It starts slowly and gains, so it would lose an early challenge on almost any pattern.
            race.delay_next_challenge();
        }
        Ok(Self { race, plane: Some(algorithms) })
    }

    pub(crate) fn of_a_race(race: Race<Box<dyn Engine>>) -> Self {
        Self { race, plane: None }
    }

    fn leader(&self) -> &dyn Engine {
        &**self.race.leader()
    }

    /// Makes an edit of these `cells`, on HashLife if tiles would waste memory or run out of it.
    fn paint(
        &mut self,
        cells: &[Cells],
        edit: impl Fn(&mut dyn Engine) -> Result<()>,
    ) -> Result<()> {
        let tiles = self.plane.as_ref().filter(|_| self.kind() == EngineKind::Cpu);
        match tiles.map(|plane| cells.iter().any(|cells| plane.is_too_thin_for_tiles(cells))) {
            None => return edit(&mut **self.race.edit()),
            Some(true) => {}
            // The tiled engine refuses before it sets any cell, so the edit can be tried again.
            Some(false) => match edit(&mut **self.race.edit()) {
                Err(EngineError::Outgrown(_)) => {}
                outcome => return outcome,
            },
        }
        self.race.hand_over()?;
        edit(&mut **self.race.edit())
    }
}

impl Engine for AutoEngine {
    fn rule(&self) -> &AnyRule {
        self.leader().rule()
    }

    fn topology(&self) -> Topology {
        self.leader().topology()
    }

    fn kind(&self) -> EngineKind {
        self.leader().kind()
    }

    fn processor(&self) -> String {
        self.leader().processor()
    }

    fn budget(&self) -> &Budget {
        self.leader().budget()
    }

    fn as_any(&self) -> Option<&dyn Any> {
        self.leader().as_any()
    }

    fn boxes_of_differences(&self, other: &dyn Engine) -> Result<Option<Vec<Rect>>> {
        self.leader().boxes_of_differences(other)
    }

    fn busy_cells(&self) -> u64 {
        self.leader().busy_cells()
    }

    fn parity(&self) -> Parity {
        self.leader().parity()
    }

    fn set_parity(&mut self, parity: Parity) -> Result<()> {
        self.race.edit().set_parity(parity)
    }

    fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64> {
        self.race.advance(generations, deadline)
    }

    fn fill_with_soup(&mut self, soup: &Soup) -> Result<()> {
        self.race.edit().fill_with_soup(soup)
    }

    fn clear(&mut self) -> Result<()> {
        self.race.edit().clear()
    }

    fn set(&mut self, cells: &Cells, alive: bool) -> Result<()> {
        self.paint(std::slice::from_ref(cells), |engine| engine.set(cells, alive))
    }

    fn set_states(&mut self, cells: &States) -> Result<()> {
        self.paint(cells.digits(), |engine| engine.set_states(cells))
    }

    fn read_states(&mut self, region: Rect, sink: &mut StateSink) -> Result<()> {
        self.race.inspect().read_states(region, sink)
    }

    fn state_counts(&mut self) -> Result<Vec<u128>> {
        self.race.inspect().state_counts()
    }

    fn tints(&mut self, view: &View) -> Result<Vec<Tint>> {
        self.race.inspect().tints(view)
    }

    /// Switches to HashLife on the plane: a pattern saved as a tree most likely suits it.
    fn load_tree(&mut self, tree: &Tree) -> Result<()> {
        if self.plane.is_some() && self.kind() != EngineKind::HashLife {
            self.race.hand_over()?;
            self.race.delay_next_challenge();
        }
        self.race.edit().load_tree(tree)
    }

    fn restore(&mut self, cells: &Checkpoint) -> Result<()> {
        let is_own_form = cells.native::<Archive>().is_some() && self.kind() == EngineKind::Cpu;
        let is_direct = is_own_form || self.plane.is_none();
        match is_direct.then(|| self.race.edit().restore(cells)) {
            Some(Err(EngineError::Outgrown(_))) | None => cells.stream_into(self),
            Some(outcome) => outcome,
        }
    }

    fn branches(&mut self, sink: &mut BranchSink) -> Result<()> {
        self.race.inspect().branches(sink)
    }

    /// Drops the rival if there is no room for both it and the checkpoint.
    fn checkpoint(&mut self) -> Result<Checkpoint> {
        match self.race.inspect().checkpoint() {
            Err(EngineError::Outgrown(_)) if self.race.end_challenge() => self.checkpoint(),
            outcome => outcome,
        }
    }

    fn read(&mut self, region: Rect, sink: &mut WordSink) -> Result<()> {
        self.race.inspect().read(region, sink)
    }

    fn population(&mut self) -> Result<u128> {
        self.race.inspect().population()
    }

    fn survey(&mut self) -> Result<Survey> {
        self.race.inspect().survey()
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        self.race.inspect().bounds()
    }

    fn densities(&mut self, view: &View) -> Result<Vec<f32>> {
        self.race.inspect().densities(view)
    }

    fn shade(&mut self, view: &View, target: &mut dyn ShadeTarget) -> Result<()> {
        self.race.inspect().shade(view, target)
    }
}

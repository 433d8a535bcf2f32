//! Emulates the plane on a torus, so that the GPU can run a pattern that names no torus.

use std::time::Instant;

use super::{Error, Settings, Simulation};
use crate::engine::{
    self, Engine, EngineError, EngineKind, Inverted, Result, StateSink, Survey, WordSink,
};
use crate::geometry::{Point, Rect};
use crate::memory::Budget;
use crate::pattern::{Cells, Digest, Generation, StateWord, States, Word};
use crate::rule::{AnyRule, Parity, Rule};
use crate::soup::Soup;
use crate::topology::{FiniteGrid, Topology};
use crate::view::View;

/// Returns a torus with room to spare around a pattern, for a run of unknown length.
pub fn roomy_torus(
    pattern: Rect,
    rule: &AnyRule,
    settings: &Settings,
) -> Result<FiniteGrid, Error> {
    let least = settings.default_torus(rule);
    torus_of(
        least.width().max(2 * pattern.width) as u128,
        least.height().max(2 * pattern.height) as u128,
    )
}

fn torus_of(width: u128, height: u128) -> Result<FiniteGrid, Error> {
    let clamp = |side: u128| side.min(i64::MAX as u128) as i64;
    FiniteGrid::torus(clamp(width), clamp(height))
        .map_err(|_| Error::TooWideForGpu(width.max(height)))
}

/// The generation and the region up to which a torus is sure to agree with the plane.
#[derive(Clone, Copy)]
pub struct Horizon {
    pub last: Generation,
    /// The part of the plane that the torus holds.
    pub region: Rect,
}

/// The part of the plane that a pattern can reach within some generations.
pub fn reach(pattern: Rect, rule: &AnyRule, generations: u64) -> Result<Rect, Error> {
    let (generations, range) = (u128::from(generations), rule.range() as u128);
    let is_life = rule.two_state().is_some_and(|rule| rule.plays_as(&Rule::LIFE));
    let side = |along: i64, across: i64| {
        // Nothing moves further in a generation than the rule's range. In Life nothing advances past a diagonal line at
        // more than half that speed, and a pattern's corners are within `across / 2` of two such lines.
        let life = generations / 2 + across as u128 / 2 + 2;
        along as u128 + 2 * range * (2 + if is_life { life.min(generations) } else { generations })
    };
    let torus = torus_of(side(pattern.width, pattern.height), side(pattern.height, pattern.width))?;
    Ok(torus.bounds().moved(pattern.centre()))
}

/// An engine that holds a region of the plane on a torus, and translates between their coordinates.
pub struct PlaneOnTorus {
    torus: Box<dyn Engine>,
    /// The cell of the plane at the torus's origin.
    centre: Point,
}

impl PlaneOnTorus {
    pub fn new(region: Rect, rule: &AnyRule, settings: &Settings) -> Result<Self, Error> {
        // A triangle keeps its way up only if it moves an even number of cells. That goes for the torus's corner too,
        // from which its triangles are counted.
        let [width, height] =
            [region.width, region.height].map(|side| (side as u128 + 2).next_multiple_of(4));
        let torus = torus_of(width, height)?;
        let centre = Point::new(region.centre().x & !1, region.centre().y & !1);
        let engine = settings.engine_for(rule, torus.topology(), None)?;
        Ok(Self { torus: Inverted::around(engine, torus)?, centre })
    }
}

impl Simulation {
    /// If the plane is emulated on a torus, moves the board to a larger one when cells painted in `painted`
    /// could reach its edge.
    pub(super) fn widen_torus(&mut self, painted: Rect) -> Result<(), Error> {
        let Some(Horizon { last, region }) = self.horizon else { return Ok(()) };
        let live = self.bounds()?.map_or(painted, |live| live.union(painted));
        let wanted = reach(live, &self.header.rule, (last.0 - self.generation().0) as u64)?;
        if !region.contains(wanted) {
            // The new region includes the old one, because a timeline may go back to before the edit.
            let region = region.union(wanted);
            let mut wider = PlaneOnTorus::new(region, &self.header.rule, &self.settings)?;
            engine::copy_cells(&mut *self.engine, &mut wider)?;
            (self.engine, self.horizon) = (Box::new(wider), Some(Horizon { last, region }));
        }
        Ok(())
    }
}

impl Engine for PlaneOnTorus {
    fn rule(&self) -> &AnyRule {
        self.torus.rule()
    }

    fn topology(&self) -> Topology {
        Topology::PLANE
    }

    fn kind(&self) -> EngineKind {
        self.torus.kind()
    }

    fn processor(&self) -> String {
        self.torus.processor()
    }

    fn budget(&self) -> &Budget {
        self.torus.budget()
    }

    fn parity(&self) -> Parity {
        self.torus.parity()
    }

    fn set_parity(&mut self, parity: Parity) -> Result<()> {
        self.torus.set_parity(parity)
    }

    fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64> {
        self.torus.advance(generations, deadline)
    }

    fn fill_with_soup(&mut self, _: &Soup) -> Result<()> {
        Err(EngineError::NeedsFiniteGrid("a soup"))
    }

    fn clear(&mut self) -> Result<()> {
        self.torus.clear()
    }

    fn set(&mut self, cells: &Cells, alive: bool) -> Result<()> {
        self.torus.set(&cells.moved(-self.centre), alive)
    }

    fn read(&mut self, region: Rect, sink: &mut WordSink) -> Result<()> {
        let centre = self.centre;
        let moved =
            |words: &[Word]| words.iter().map(|word| word.moved(centre)).collect::<Vec<_>>();
        self.torus.read(region.moved(-centre), &mut |words| sink(&moved(words)))
    }

    fn set_states(&mut self, cells: &States) -> Result<()> {
        self.torus.set_states(&cells.moved(-self.centre))
    }

    fn read_states(&mut self, region: Rect, sink: &mut StateSink) -> Result<()> {
        let centre = self.centre;
        let moved =
            |words: &[StateWord]| Vec::from_iter(words.iter().map(|word| word.moved(centre)));
        self.torus.read_states(region.moved(-centre), &mut |words| sink(&moved(words)))
    }

    fn state_counts(&mut self) -> Result<Vec<u128>> {
        self.torus.state_counts()
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.torus.bounds()?.map(|bounds| bounds.moved(self.centre)))
    }

    fn population(&mut self) -> Result<u128> {
        self.torus.population()
    }

    fn survey(&mut self) -> Result<Survey> {
        Ok(self.torus.survey()?.moved(self.centre, Digest::of_cell(self.centre)))
    }

    /// The torus's blocks do not line up with the plane's, so the cells are counted here.
    fn densities(&mut self, view: &View) -> Result<Vec<f32>> {
        let region = view.cells(view.blocks).moved(Topology::PLANE.anchor());
        let mut densities = vec![0.0; view.blocks.area() as usize];
        for cell in self.states(region)?.into_occupied().points() {
            view.add(&mut densities, cell - region.corner(), 1.0);
        }
        Ok(densities)
    }
}

//! A torus that stands in for the plane, so that the GPU can run a pattern that names none.

use std::time::Instant;

use super::{Error, Settings};
use crate::engine::{Engine, EngineError, EngineKind, Result, Survey, View, WordSink};
use crate::geometry::{Point, Rect};
use crate::pattern::{Cells, Digest, Word};
use crate::rule::Rule;
use crate::soup::Soup;
use crate::topology::{Topology, Torus};

/// A torus with room to spare for a pattern, when there is no telling how long it will run.
pub fn roomy_torus(pattern: Rect, settings: &Settings) -> Result<Torus, Error> {
    let least = settings.default_torus();
    torus_of(
        least.width().max(2 * pattern.width) as u128,
        least.height().max(2 * pattern.height) as u128,
    )
}

fn torus_of(width: u128, height: u128) -> Result<Torus, Error> {
    let clamp = |side: u128| side.min(i64::MAX as u128) as i64;
    Torus::new(clamp(width), clamp(height)).map_err(|_| Error::TooWideForGpu(width.max(height)))
}

/// The part of the plane that a pattern can reach within some generations.
pub struct StandIn {
    torus: Box<dyn Engine>,
    /// The cell of the plane at the torus's origin.
    centre: Point,
}

impl StandIn {
    pub fn new(
        pattern: Rect,
        rule: Rule,
        horizon: u64,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let horizon = u128::from(horizon);
        let side = |along: i64, across: i64| {
            // Nothing outruns a cell a generation. In Life nothing gains on a diagonal line at more
            // than half that, and a pattern's corners are within `across / 2` of two such lines.
            let life = horizon / 2 + across as u128 / 2 + 2;
            along as u128 + 2 * (2 + if rule == Rule::LIFE { life.min(horizon) } else { horizon })
        };
        let torus =
            torus_of(side(pattern.width, pattern.height), side(pattern.height, pattern.width))?;
        let centre = pattern.corner() + Point::new(pattern.width / 2, pattern.height / 2);
        Ok(Self { torus: settings.engine_for(rule, Topology::Torus(torus), None)?, centre })
    }
}

impl Engine for StandIn {
    fn kind(&self) -> EngineKind {
        self.torus.kind()
    }

    fn processor(&self) -> String {
        self.torus.processor()
    }

    fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64> {
        self.torus.advance(generations, deadline)
    }

    fn sow(&mut self, _: &Soup) -> Result<()> {
        Err(EngineError::NeedsTorus("a soup"))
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

    fn population(&mut self) -> Result<u128> {
        self.torus.population()
    }

    fn survey(&mut self) -> Result<Survey> {
        Ok(self.torus.survey()?.moved(self.centre, Digest::of_cell(self.centre)))
    }

    /// The torus's blocks do not line up with the plane's, so the cells are counted here.
    fn densities(&mut self, view: &View) -> Result<Vec<f32>> {
        let region = view.cells(view.blocks).moved(Topology::Plane.anchor());
        let mut densities = vec![0.0; view.blocks.area() as usize];
        for cell in self.cells(region)?.points() {
            view.add(&mut densities, cell - region.corner(), 1.0);
        }
        Ok(densities)
    }
}

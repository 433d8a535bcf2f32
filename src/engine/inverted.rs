//! Turns live cells into those that differ from the background, or the other way round.
//!
//! Under B0 a finite grid has the one kind of cells and an infinite grid the other. So this is needed
//! wherever one kind of grid is played on the other: a finite grid on HashLife, and the plane on the GPU.

use std::time::Instant;

use super::copying::paint_soup;
use super::{Engine, EngineKind, Result, Survey, WordSink};
use crate::geometry::Rect;
use crate::memory::Budget;
use crate::pattern::Cells;
use crate::rule::{AnyRule, Parity};
use crate::soup::Soup;
use crate::topology::{FiniteGrid, Topology};
use crate::view::View;

/// The cells that are inverted at a time.
const BAND_CELLS: i64 = 1 << 22;

/// Shows another engine's board with every cell inverted, whenever the background is alive.
pub struct Inverted {
    inner: Box<dyn Engine>,
    grid: FiniteGrid,
}

impl Inverted {
    /// Returns an empty board that `inner` steps. Without B0 and two states, that is `inner` itself.
    pub fn around(inner: Box<dyn Engine>, grid: FiniteGrid) -> Result<Box<dyn Engine>> {
        if !inner.rule().two_state().is_some_and(|rule| rule.has_b0()) {
            return Ok(inner);
        }
        let mut inverted = Self::view_of(inner, grid);
        inverted.clear()?;
        Ok(inverted)
    }

    /// Shows the cells that `inner` has already.
    pub fn view_of(inner: Box<dyn Engine>, grid: FiniteGrid) -> Box<dyn Engine> {
        Box::new(Self { inner, grid })
    }

    fn is_inverted(&self) -> bool {
        self.rule().is_background_alive(self.parity())
    }
}

impl Engine for Inverted {
    fn rule(&self) -> &AnyRule {
        self.inner.rule()
    }

    fn topology(&self) -> Topology {
        self.grid.topology()
    }

    fn kind(&self) -> EngineKind {
        self.inner.kind()
    }

    fn processor(&self) -> String {
        self.inner.processor()
    }

    fn budget(&self) -> &Budget {
        self.inner.budget()
    }

    fn parity(&self) -> Parity {
        self.inner.parity()
    }

    fn set_parity(&mut self, parity: Parity) -> Result<()> {
        self.inner.set_parity(parity)?;
        self.clear()
    }

    fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64> {
        self.inner.advance(generations, deadline)
    }

    fn fill_with_soup(&mut self, soup: &Soup) -> Result<()> {
        match self.is_inverted() {
            true => paint_soup(self, soup),
            false => self.inner.fill_with_soup(soup),
        }
    }

    fn clear(&mut self) -> Result<()> {
        match self.is_inverted() {
            true => self.inner.fill_with_soup(&Soup::new("", 1.0)),
            false => self.inner.clear(),
        }
    }

    fn set(&mut self, cells: &Cells, alive: bool) -> Result<()> {
        self.inner.set(cells, alive != self.is_inverted())
    }

    fn read(&mut self, region: Rect, sink: &mut WordSink) -> Result<()> {
        if !self.is_inverted() {
            return self.inner.read(region, sink);
        }
        let region = region.intersection(self.grid.bounds()).unwrap_or_default();
        let mut bands = region.bands(BAND_CELLS);
        bands.try_for_each(|band| sink(self.inner.cells(band)?.complement(band).words()))
    }

    fn population(&mut self) -> Result<u128> {
        let population = self.inner.population()?;
        Ok(if self.is_inverted() { self.grid.bounds().area() - population } else { population })
    }

    fn survey(&mut self) -> Result<Survey> {
        if !self.is_inverted() {
            return self.inner.survey();
        }
        self.grid.bounds().bands(BAND_CELLS).try_fold(Survey::default(), |whole, band| {
            let cells = self.cells(band)?;
            let (population, bounds, digest) = (cells.population(), cells.bounds(), cells.digest());
            Ok(whole.join(Survey { population, bounds, digest }))
        })
    }

    fn densities(&mut self, view: &View) -> Result<Vec<f32>> {
        let mut densities = self.inner.densities(view)?;
        for span in view.spans(self.grid.topology()).filter(|_| self.is_inverted()) {
            for index in span.blocks.points().map(|block| view.index_of(&span, block)) {
                // A full block may have been summed to a hair under 1, and must not be left glowing.
                densities[index] =
                    Some(1.0 - densities[index]).filter(|&it| it > 1e-6).unwrap_or(0.0);
            }
        }
        Ok(densities)
    }
}

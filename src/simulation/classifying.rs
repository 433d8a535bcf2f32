//! Asks the census about a simulation's board.

use super::{BoardInUse, Error, Horizon, Simulation};
use crate::census::{
    self, AtLook, Census, Classifier, CountedRun, Finding, Identity, Motion, Settled, Watch,
};
use crate::engine::Inverted;
use crate::geometry::Point;
use crate::progress::Progress;
use crate::rule::{AnyRule, Parity};
use crate::topology::Topology;

impl Simulation {
    /// Whether the board has marks, such as History's boundary, that make its live cells stray from their rule.
    pub(super) fn has_interfering_marks(&mut self) -> Result<bool, Error> {
        let AnyRule::Marked(_, marks) = self.header.rule else { return Ok(false) };
        Ok((0..=255)
            .zip(self.state_counts()?)
            .any(|(state, count)| count > 0 && marks.interferes(state)))
    }

    /// Returns the rule of the objects on the board. Marks are no part of an object, unless they interfere with it.
    fn rule_of_objects(&mut self) -> Result<AnyRule, Error> {
        let of_live_cells =
            if self.has_interfering_marks()? { None } else { self.header.rule.of_live_cells() };
        Ok(of_live_cells.map_or(self.header.rule.clone(), AnyRule::from))
    }

    fn classifier(&mut self) -> Result<Classifier, Error> {
        let mut classifier = Classifier::new(
            self.rule_of_objects()?,
            self.header.topology,
            self.settings.devices.cpu_options(),
        );
        classifier.max_period = self.settings.max_period;
        Ok(classifier)
    }

    /// Fails unless [`Self::census`] can count the objects of this board.
    pub fn check_census(&mut self) -> Result<(), Error> {
        Ok(self.classifier()?.check_objects()?)
    }

    /// Lets `work` step the engine for about `limit` generations, and updates the generation count even if it
    /// fails. `at_look` is called with the board now and then.
    fn with_engine<T>(
        &mut self,
        limit: u64,
        progress: Progress,
        at_look: &mut dyn FnMut(BoardInUse),
        work: impl FnOnce(&Classifier, &mut CountedRun, AtLook) -> census::Result<T>,
    ) -> Result<T, Error> {
        if let Some(Horizon { last, .. }) = self.horizon {
            return Err(Error::PastHorizon(last));
        }
        self.grow_field_for(limit)?;
        let (classifier, first) = (self.classifier()?, self.generation());
        self.untouched_soup = None;
        let mut run = CountedRun { engine: &mut *self.engine, generation: 0, progress };
        let outcome = work(&classifier, &mut run, &mut |run| {
            self.header.generation = first + run.generation;
            at_look(BoardInUse { engine: run.engine, header: &self.header })
        });
        self.header.generation = first + run.generation;
        Ok(outcome?)
    }

    /// Steps to the generation at which the board settles or, failing that, `limit` generations.
    /// [`Settled::generation`] counts from now.
    pub fn settle(&mut self, limit: u64, progress: Progress) -> Result<Option<Settled>, Error> {
        self.settle_in_view(limit, progress, &mut |_| {})
    }

    pub(crate) fn settle_in_view(
        &mut self,
        limit: u64,
        progress: Progress,
        at_look: &mut dyn FnMut(BoardInUse),
    ) -> Result<Option<Settled>, Error> {
        self.with_engine(limit, progress, at_look, |it, run, at_look| {
            it.settle(run, limit, at_look)
        })
    }

    /// As [`Self::settle`], but stops as soon as the board is seen to have settled. That ends at a later
    /// generation, but takes less time. Returns whether the board has settled.
    pub fn run_until_steady(&mut self, limit: u64, progress: Progress) -> Result<bool, Error> {
        self.run_until_steady_in_view(limit, progress, &mut |_| {})
    }

    pub(crate) fn run_until_steady_in_view(
        &mut self,
        limit: u64,
        progress: Progress,
        at_look: &mut dyn FnMut(BoardInUse),
    ) -> Result<bool, Error> {
        self.with_engine(limit, progress, at_look, |it, run, at_look| {
            it.run_until_steady(run, limit, at_look)
        })
    }

    /// Counts the objects on the board as it is.
    pub fn census(&mut self, progress: Progress) -> Result<Census, Error> {
        Ok(self.classifier()?.census(&mut *self.engine, progress)?)
    }

    /// See [`Watch::look`]. Returns whether the board has settled.
    pub fn look(&mut self, watch: &mut Watch) -> Result<bool, Error> {
        Ok(watch.look(&self.classifier()?, &mut *self.engine, Progress::UNWATCHED)?.is_some())
    }

    /// See [`Classifier::object_at`].
    pub fn object_at(&mut self, point: Point, slack: i64) -> Result<Option<Finding>, Error> {
        Ok(self.classifier()?.object_at(&mut *self.engine, point, slack)?)
    }

    /// Identifies the pattern by running a copy alone for at most about `limit` generations. A pattern on a
    /// bounded grid is run on the plane, unless it touches an edge or, on a torus or a tube, itself.
    pub fn identify(&mut self, limit: u64, progress: Progress) -> Result<Identity, Error> {
        let mut alone = self.copy_that_stands_alone()?;
        alone.with_engine(limit, progress, &mut |_| {}, |it, run, _| it.identify(run, limit))
    }

    /// Copies the pattern to the plane if it is clear of its grid's edges, or else to the same grid.
    fn copy_that_stands_alone(&mut self) -> Result<Self, Error> {
        let (rule, own) = (self.rule_of_objects()?, self.header.topology);
        // The live cells are quicker to run without their marks, unless that would bring a background to life.
        if rule != self.header.rule && !self.header.rule.holds_dead_cells(own, Parity::Even) {
            let mut plain = self.copy()?;
            plain.change_rule(&rule)?;
            return plain.copy_that_stands_alone();
        }
        // The plane holds the cells that differ from the background, which are not always a finite board's live ones.
        let mut inverted = None;
        if let Some(grid) = own.finite().filter(|_| self.header.is_background_alive()) {
            let copy = self.copy()?;
            inverted = Some(Self { engine: Inverted::view_of(copy.engine, grid), ..copy });
        }
        let pattern = inverted.as_mut().unwrap_or(&mut *self);
        let seen = pattern.bounds()?.unwrap_or_default().grown(rule.range());
        let is_clear_of_edges = match own.edges().only_wrap() {
            true => seen.width <= own.bounds().width && seen.height <= own.bounds().height,
            false => own.bounds().contains(seen),
        };
        if is_clear_of_edges { pattern.copy_on(Topology::PLANE) } else { self.copy() }
    }

    /// See [`Motion::of`]. A copy is stepped.
    pub fn motion(
        &mut self,
        limits: (u64, u128),
        progress: Progress,
    ) -> Result<Option<Motion>, Error> {
        Ok(Motion::of(&mut *self.copy()?.engine, limits, progress)?)
    }
}

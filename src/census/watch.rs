//! Notices that a running board has settled.
//!
//! A board with edges has settled when all of it repeats. An infinite one has settled when it holds nothing but
//! objects, and its ships will never meet anything.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use num_integer::lcm;

use super::board::Census;
use super::catalogue::Sighting;
use super::flight::Course;
use super::{Classifier, Result};
use crate::engine::{Engine, STRIDE};
use crate::pattern::Digest;
use crate::progress::Progress;
use crate::topology::Topology;

/// The least and the most generations between two looks at the board; the interval grows over time.
/// Both are whole strides, so that no engine has to wake its sleeping tiles.
pub(super) const STRIDES: [u64; 2] = [STRIDE, 16 * STRIDE];
/// The longest cycle that is stepped through to check it.
pub(super) const LONGEST_CYCLE: u64 = 1 << 22;

/// A callback for each look at a running board. It may read the board, but must not change it.
pub type AtLook<'a> = &'a mut dyn FnMut(&mut CountedRun);

/// An engine, and how far it has been stepped.
pub struct CountedRun<'a> {
    pub engine: &'a mut dyn Engine,
    pub generation: u64,
    pub progress: Progress<'a>,
}

impl CountedRun<'_> {
    pub(super) fn step_to(&mut self, goal: u64) -> Result<()> {
        while self.generation < goal {
            self.progress.at(self.generation).check()?;
            let deadline = Instant::now() + Duration::from_millis(100);
            self.generation += self.engine.advance(goal - self.generation, deadline)?;
        }
        Ok(())
    }

    fn digest(&mut self) -> Result<Digest> {
        Ok(self.engine.survey()?.digest)
    }
}

/// A description of a board that has settled.
#[derive(Clone, Debug)]
pub struct SteadyState {
    /// The generation at which the board was seen to have settled.
    pub seen_at: u64,
    /// A number of generations after which everything except the ships repeats.
    pub cycle: u64,
    /// The census at `seen_at`. It is `None` if the whole board was seen to repeat, which needs none.
    pub census: Option<Census>,
    topology: Topology,
}

impl SteadyState {
    pub(super) fn ships(&self) -> &[Sighting] {
        self.census.as_ref().map_or(&[], |census| &census.layout.ships)
    }

    /// Returns the board's digest minus that of the ships, placed as if they had always flown freely.
    fn digest_of_the_rest(&self, run: &mut CountedRun) -> Result<Digest> {
        let time = run.generation as i64 - self.seen_at as i64;
        let ships = self.ships().iter().map(|ship| {
            ship.specimen.object.states_after(time).wrapped(ship.offset, self.topology).digest()
        });
        Ok(run.digest()? - ships.sum())
    }

    /// Steps the board by `cycle`, and returns whether it repeated apart from the flight of the ships.
    pub(super) fn holds(&self, run: &mut CountedRun, cycle: u64) -> Result<bool> {
        let before = self.digest_of_the_rest(run)?;
        run.step_to(run.generation + cycle)?;
        Ok(self.digest_of_the_rest(run)? == before)
    }
}

/// Looks at a running board now and then, to see whether it has settled. A look only counts the
/// population, until the counts start to repeat.
#[derive(Default)]
pub struct Watch {
    due: u64,
    recent: [u128; 3],
    populations: HashSet<[u128; 3]>,
    digests: HashMap<Digest, u64>,
    next_census: u64,
}

impl Watch {
    /// The generation of the next look, counted from the start of the watch.
    pub fn due(&self) -> u64 {
        self.due
    }

    /// Looks at `engine`, which must be at the generation that is due.
    pub fn look(
        &mut self,
        classifier: &Classifier,
        engine: &mut dyn Engine,
        progress: Progress,
    ) -> Result<Option<SteadyState>> {
        let (now, [least, most]) = (self.due, STRIDES);
        let stride = (least << (now / (16 * least)).max(1).ilog2()).min(most);
        self.due = (now + 1).next_multiple_of(stride);
        self.recent = [self.recent[1], self.recent[2], engine.population()?];
        // Forget the history once it is long, to limit the memory of a long run.
        if self.populations.len().max(self.digests.len()) >= 1 << 20 {
            (self.populations, self.digests) = Default::default();
        }
        let is_familiar = !self.populations.insert(self.recent);
        let topology = classifier.topology;
        let has_objects = classifier.check_objects().is_ok();
        if (topology.has_edges() || !has_objects)
            && is_familiar
            && let Some(then) = self.digests.insert(engine.survey()?.digest, now)
        {
            return Ok(Some(SteadyState {
                seen_at: now,
                cycle: now - then,
                census: None,
                topology,
            }));
        }
        if topology.is_finite() || !has_objects {
            return Ok(None);
        }
        // Small patterns are often settled from the start, with periods too long to wait for.
        let is_worth_it = is_familiar || now == 0 && self.recent[2] < 1 << 14;
        if !is_worth_it || now < self.next_census {
            return Ok(None);
        }
        self.next_census = now + now / 4;
        Ok(steady_state_of(classifier.census(engine, progress)?, topology, now))
    }
}

fn steady_state_of(census: Census, topology: Topology, seen_at: u64) -> Option<SteadyState> {
    let layout = &census.layout;
    let courses: Vec<_> = layout
        .ships
        .iter()
        .map(Sighting::course)
        .chain(layout.stationary_bounds.map(Course::at_rest))
        .collect();
    let is_clear = |(at, course): (usize, &Course)| {
        !course.is_trapped_on(topology)
            && !courses[..at].iter().any(|other| course.may_meet_on(topology, *other))
    };
    let is_settled = census.active_cells == 0
        && layout.ship_count == layout.ships.len()
        && courses.iter().enumerate().all(is_clear);
    let periods = layout
        .periods
        .iter()
        .copied()
        .chain(layout.ships.iter().map(|ship| ship.specimen.object.motion.period));
    let cycle = periods.fold(1, |cycle, period| lcm(cycle, period).min(LONGEST_CYCLE));
    is_settled.then_some(SteadyState { seen_at, cycle, census: Some(census), topology })
}

impl Sighting {
    pub(super) fn course(&self) -> Course {
        Course::of(self.specimen.reach.moved(self.offset), self.specimen.object.motion)
    }
}

impl Classifier {
    /// Steps until the board is seen to have settled, or to generation `limit`. `at_look` is called
    /// before each look.
    pub(super) fn watch(
        &self,
        run: &mut CountedRun,
        watch: &mut Watch,
        limit: u64,
        mut at_look: impl FnMut(&mut CountedRun) -> Result<()>,
    ) -> Result<Option<SteadyState>> {
        while watch.due() <= limit {
            if watch.due() < run.generation {
                watch.due = run.generation;
            }
            run.step_to(watch.due())?;
            at_look(run)?;
            let progress = run.progress.at(run.generation);
            let Some(steady) = watch.look(self, run.engine, progress)? else { continue };
            // Objects that the quick pass found apart may yet meet, late in a long period.
            let is_known = steady.census.is_none() || steady.cycle == LONGEST_CYCLE;
            if is_known || steady.holds(run, steady.cycle)? {
                return Ok(Some(steady));
            }
        }
        run.step_to(limit).map(|()| None)
    }

    /// Steps until some time after the board has settled, or to generation `limit`. Returns whether
    /// it has settled.
    pub fn run_until_steady(
        &self,
        run: &mut CountedRun,
        limit: u64,
        at_look: AtLook,
    ) -> Result<bool> {
        let steady = self.watch(run, &mut Watch::default(), limit, |run| {
            at_look(run);
            Ok(())
        });
        Ok(steady?.is_some())
    }
}

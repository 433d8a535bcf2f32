//! Notices that a running board has settled.
//!
//! A torus has settled when all of it repeats. The plane has when it holds nothing but objects, and
//! its ships will never meet anything.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use num_integer::lcm;

use super::board::{Census, Sighting};
use super::flight::Course;
use super::{Naturalist, Result};
use crate::engine::{Engine, STRIDE};
use crate::pattern::Digest;
use crate::progress::Progress;
use crate::topology::Topology;

/// The generations between two looks grow from the first of these to the second. Whole strides
/// leave every engine's tiles asleep.
pub(super) const STRIDES: [u64; 2] = [STRIDE, 16 * STRIDE];
/// The longest cycle that is stepped through to check it.
pub(super) const LONGEST_CYCLE: u64 = 1 << 22;

/// This may read a running board, but must not change it.
pub type AtLook<'a> = &'a mut dyn FnMut(&mut Run);

/// An engine, and how far it has been stepped.
pub struct Run<'a> {
    pub engine: &'a mut dyn Engine,
    pub generation: u64,
    pub progress: Progress<'a>,
}

impl Run<'_> {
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

/// A board that will do nothing new.
#[derive(Clone, Debug)]
pub struct Calm {
    /// When it was seen to be so.
    pub seen_at: u64,
    /// A number of generations after which all is back, ships apart.
    pub cycle: u64,
    /// What is on the plane, at `seen_at`. A torus needs no census to tell.
    pub census: Option<Census>,
}

impl Calm {
    pub(super) fn ships(&self) -> &[Sighting] {
        self.census.as_ref().map_or(&[], |census| &census.layout.ships)
    }

    /// The digest of the board, less that of the ships if they had always flown as they do.
    fn digest_of_the_rest(&self, run: &mut Run) -> Result<Digest> {
        let time = run.generation as i64 - self.seen_at as i64;
        let ships = self
            .ships()
            .iter()
            .map(|ship| ship.specimen.object.after(time).moved(ship.offset).digest());
        Ok(run.digest()? - ships.sum())
    }

    /// Whether the board is calm already. Steps it by `cycle`.
    pub(super) fn holds(&self, run: &mut Run, cycle: u64) -> Result<bool> {
        let before = self.digest_of_the_rest(run)?;
        run.step_to(run.generation + cycle)?;
        Ok(self.digest_of_the_rest(run)? == before)
    }
}

/// Looks at a running board now and then. A look costs a count of the population, until that
/// starts to repeat.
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
        naturalist: &Naturalist,
        engine: &mut dyn Engine,
        progress: Progress,
    ) -> Result<Option<Calm>> {
        let (now, [least, most]) = (self.due, STRIDES);
        let stride = (least << (now / (16 * least)).max(1).ilog2()).min(most);
        self.due = (now + 1).next_multiple_of(stride);
        self.recent = [self.recent[1], self.recent[2], engine.population()?];
        // Memory stays flat however long a window runs.
        if self.populations.len() >= 1 << 20 {
            (self.populations, self.digests) = Default::default();
        }
        let is_familiar = !self.populations.insert(self.recent);
        if naturalist.topology != Topology::Plane {
            let then =
                if is_familiar { self.digests.insert(engine.survey()?.digest, now) } else { None };
            return Ok(then.map(|then| Calm { seen_at: now, cycle: now - then, census: None }));
        }
        // Small patterns are often settled from the start, with periods too long to wait for.
        let is_worth_it = is_familiar || now == 0 && self.recent[2] < 1 << 14;
        if !is_worth_it || now < self.next_census {
            return Ok(None);
        }
        self.next_census = now + now / 4;
        Ok(calm_of(naturalist.census(engine, progress)?, now))
    }
}

fn calm_of(census: Census, seen_at: u64) -> Option<Calm> {
    let layout = &census.layout;
    let courses: Vec<_> = layout
        .ships
        .iter()
        .map(Sighting::course)
        .chain(layout.ground.map(Course::at_rest))
        .collect();
    let is_clear =
        |(at, course): (usize, &Course)| !courses[..at].iter().any(|other| course.may_meet(*other));
    let is_calm = census.active_cells == 0
        && layout.ship_count == layout.ships.len()
        && courses.iter().enumerate().all(is_clear);
    let periods = layout
        .periods
        .iter()
        .copied()
        .chain(layout.ships.iter().map(|ship| ship.specimen.object.motion.period));
    let cycle = periods.fold(1, |cycle, period| lcm(cycle, period).min(LONGEST_CYCLE));
    is_calm.then_some(Calm { seen_at, cycle, census: Some(census) })
}

impl Sighting {
    pub(super) fn course(&self) -> Course {
        Course::of(self.specimen.reach.moved(self.offset), self.specimen.object.motion)
    }
}

impl Naturalist {
    /// Steps until the board is seen to be calm, or to generation `limit`. `at_look` is called
    /// before each look.
    pub(super) fn watch(
        &self,
        run: &mut Run,
        watch: &mut Watch,
        limit: u64,
        mut at_look: impl FnMut(&mut Run) -> Result<()>,
    ) -> Result<Option<Calm>> {
        while watch.due() <= limit {
            if watch.due() < run.generation {
                watch.due = run.generation;
            }
            run.step_to(watch.due())?;
            at_look(run)?;
            let progress = run.progress.at(run.generation);
            let Some(calm) = watch.look(self, run.engine, progress)? else { continue };
            // Objects that a glance found apart may yet meet, late in a long period.
            let is_known = calm.census.is_none() || calm.cycle == LONGEST_CYCLE;
            if is_known || calm.holds(run, calm.cycle)? {
                return Ok(Some(calm));
            }
        }
        run.step_to(limit).map(|()| None)
    }

    /// Steps until some time after the board has settled, or to generation `limit`. Returns whether
    /// it has settled.
    pub fn run_until_calm(&self, run: &mut Run, limit: u64, at_look: AtLook) -> Result<bool> {
        let calm = self.watch(run, &mut Watch::default(), limit, |run| {
            at_look(run);
            Ok(())
        });
        Ok(calm?.is_some())
    }
}

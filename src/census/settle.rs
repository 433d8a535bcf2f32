//! Finds out when a board has settled, and the very generation at which it did.
//!
//! A torus has settled when all of it repeats. The plane has when it holds nothing but objects, and
//! its ships will never meet anything.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use num_integer::lcm;

use super::board::{Census, Sighting};
use super::flight::Course;
use super::{Error, KeepGoing, Naturalist, Result};
use crate::engine::{Checkpoint, Engine};
use crate::pattern::Digest;
use crate::topology::Topology;

/// The generations between two looks grow from the first of these to the second. Multiples of 24
/// leave every engine's tiles asleep.
const STRIDES: [u64; 2] = [24, 384];
/// The longest cycle that is stepped through to check it.
const LONGEST_CYCLE: u64 = 1 << 22;

/// Settling is seen some looks after it happens.
pub(super) fn seen_by(generation: u64) -> u64 {
    generation.saturating_add((generation / 2).clamp(8 * STRIDES[0], 8 * STRIDES[1]))
}

/// An engine, and how far it has been stepped.
pub struct Run<'a> {
    pub engine: &'a mut dyn Engine,
    pub generation: u64,
    /// Told the generation several times a second. It may stop the run.
    pub progress: &'a (dyn Fn(u64) -> bool + Sync),
}

impl Run<'_> {
    pub(super) fn step_to(&mut self, goal: u64) -> Result<()> {
        while self.generation < goal {
            if !(self.progress)(self.generation) {
                return Err(Error::Stopped);
            }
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
    fn ships(&self) -> &[Sighting] {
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
    fn holds(&self, run: &mut Run, cycle: u64) -> Result<bool> {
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
        keep_going: KeepGoing,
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
        Ok(calm_of(naturalist.census(engine, keep_going)?, now))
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

/// When a board settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Settled {
    pub generation: u64,
    /// Of what stays in place; or of the ships, if nothing does. `None` if it is in the millions.
    pub period: Option<u64>,
    /// The ships that fly off.
    pub ships: usize,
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
            let (progress, now) = (run.progress, run.generation);
            let Some(calm) = watch.look(self, run.engine, &|| progress(now))? else { continue };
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
    pub fn run_until_calm(&self, run: &mut Run, limit: u64) -> Result<bool> {
        Ok(self.watch(run, &mut Watch::default(), limit, |_| Ok(()))?.is_some())
    }

    /// Steps to the generation at which the board settles, or to generation `limit`.
    pub fn settle(&self, run: &mut Run, limit: u64) -> Result<Option<Settled>> {
        let mut marks = Marks::default();
        let calm = self
            .watch(run, &mut Watch::default(), seen_by(limit), |run| marks.keep_up(run, limit))?;
        let settled = calm.map(|calm| self.rewind(run, &calm, &marks)).transpose()?;
        let settled = settled.filter(|settled| settled.generation <= limit);
        if settled.is_none() {
            self.go_back(run, marks.0.last().expect("the start is marked"))?;
            run.step_to(limit)?;
        }
        Ok(settled)
    }

    /// When the plane settles and what it then holds, if it does within the usual time.
    pub fn outcome(&self, engine: &mut dyn Engine) -> Result<Option<(Settled, Census)>> {
        let (mut run, mut marks) =
            (Run { engine, generation: 0, progress: &|_| true }, Marks::default());
        let calm = self.watch(&mut run, &mut Watch::default(), Self::PATIENCE, |run| {
            marks.keep_up(run, Self::PATIENCE)
        })?;
        let settled = calm.as_ref().map(|calm| self.rewind(&mut run, calm, &marks)).transpose()?;
        Ok(settled.zip(calm.and_then(|calm| calm.census)))
    }

    fn go_back(&self, run: &mut Run, (generation, checkpoint): &Mark) -> Result<()> {
        run.engine.restore(checkpoint, self.memory)?;
        run.generation = *generation;
        Ok(())
    }

    /// Takes a calm board back to the first generation at which it was, by bisection.
    pub(super) fn rewind(&self, run: &mut Run, calm: &Calm, marks: &Marks) -> Result<Settled> {
        let ships = calm.ships().len();
        if calm.cycle == LONGEST_CYCLE {
            return Ok(Settled { generation: run.generation, period: None, ships });
        }
        let mut cycle = calm.cycle;
        for prime in prime_factors(cycle)
            .filter(|_| calm.census.as_ref().is_none_or(|census| census.layout.ground.is_some()))
        {
            if calm.holds(run, cycle / prime)? {
                cycle /= prime;
            }
        }
        let (mut calm_by, mut restless) = (calm.seen_at, None);
        for mark in marks.0.iter().rev() {
            self.go_back(run, mark)?;
            if !calm.holds(run, cycle)? {
                restless = Some(mark.clone());
                break;
            }
            calm_by = mark.0;
        }
        while let Some(mark) = restless.as_mut().filter(|mark| calm_by - mark.0 > 1) {
            self.go_back(run, mark)?;
            run.step_to(mark.0.midpoint(calm_by))?;
            let middle = (run.generation, run.engine.checkpoint()?);
            if calm.holds(run, cycle)? { calm_by = middle.0 } else { *mark = middle }
        }
        self.go_back(run, restless.as_ref().unwrap_or(&marks.0[0]))?;
        run.step_to(calm_by)?;
        Ok(Settled { generation: calm_by, period: Some(cycle), ships })
    }
}

type Mark = (u64, Checkpoint);

/// The board at the start, and at the last two times that the generation had doubled.
#[derive(Default)]
pub(super) struct Marks(Vec<Mark>);

impl Marks {
    pub fn keep_up(&mut self, run: &mut Run, limit: u64) -> Result<()> {
        if self
            .0
            .last()
            .is_none_or(|mark| ((2 * mark.0).max(1024)..=limit).contains(&run.generation))
        {
            if self.0.len() == 3 {
                self.0.remove(1);
            }
            self.0.push((run.generation, run.engine.checkpoint()?));
        }
        Ok(())
    }
}

/// With repeats.
fn prime_factors(mut number: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let small = (2..=number.isqrt()).find(|&divisor| number.is_multiple_of(divisor));
        let prime = small.or((number > 1).then_some(number))?;
        number /= prime;
        Some(prime)
    })
}

//! Decides which cells of the outer pattern have a metapixel, and from which generation.
//!
//! On the plane the outer pattern is also stepped directly, ahead of the metapixels. Their displays
//! cannot show where the pattern is going, or that it touched the edge and died back between two
//! readings.

use super::{MAX_PIXELS, PERIOD, PITCH};
use crate::engine::cpu::{CpuEngine, CpuOptions};
use crate::engine::{Engine, Result};
use crate::geometry::{COORDINATE_LIMIT, Rect};
use crate::pattern::{Cells, Digest, Generation};
use crate::rule::Rule;
use crate::topology::Topology;

/// The outer pattern is stepped at least this far at a time, and at most this far for one request.
const LOOK_AHEAD: [u128; 2] = [64, 1 << 16];

/// How many rings of dead metapixels a pattern on the plane has around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rings {
    /// This many rings surround every cell that has ever lived, and the field grows to keep it so.
    Growing(u16),
    /// This many rings surround the starting pattern, which is cut off where it grows beyond them.
    Fixed(u16),
}

impl Default for Rings {
    fn default() -> Self {
        Self::Growing(1)
    }
}

impl Rings {
    fn around(self, live: Rect) -> Rect {
        match self {
            Self::Growing(rings) => live.grown(rings.max(1).into()),
            Self::Fixed(rings) => live.grown(rings.into()),
        }
    }
}

/// The rectangle of outer cells that have metapixels, and the schedule on which it grows.
#[derive(Clone)]
pub struct Field {
    first: Rect,
    /// Each entry is a larger grid, and the generation at whose end it takes over. That is always the
    /// start of a cycle, when a new metapixel falls in step with the others.
    growth: Vec<(Generation, Rect)>,
    /// The outer pattern, stepped ahead. It is `None` on a torus, and once the field can change no more.
    forecast: Option<GrowthForecast>,
    /// See [`Outer::reached_edge_at`](super::Outer::reached_edge_at).
    pub reached_edge_at: Option<u128>,
}

#[derive(Clone)]
struct GrowthForecast {
    rule: Rule,
    rings: Rings,
    cells: Cells,
    generation: u128,
    /// The digest at the last generation that was a power of two. Any cycle eventually returns to such
    /// a digest.
    remembered: Digest,
}

/// Whether a machine can be built for `grid`.
pub fn is_buildable(grid: Rect) -> bool {
    grid.area() <= MAX_PIXELS && Rect::default().grown(COORDINATE_LIMIT / PITCH / 2).contains(grid)
}

impl Field {
    pub fn new(cells: &Cells, rule: Rule, topology: Topology, rings: Rings) -> Self {
        let around = || rings.around(cells.bounds().unwrap_or(Rect::new(0, 0, 1, 1)));
        let forecast = GrowthForecast {
            rule,
            rings,
            cells: cells.clone(),
            generation: 0,
            remembered: cells.digest(),
        };
        Self {
            first: topology.finite().map_or_else(around, |torus| torus.bounds()),
            growth: Vec::new(),
            forecast: (!topology.has_edges()).then_some(forecast),
            reached_edge_at: None,
        }
    }

    pub fn grid_at(&self, now: Generation) -> Rect {
        let past = self.growth.partition_point(|&(when, _)| when < now);
        self.growth[..past].last().map_or(self.first, |&(_, grid)| grid)
    }

    pub fn may_grow(&self, now: Generation) -> bool {
        self.growth.last().is_some_and(|&(when, _)| when >= now)
            || self.forecast.as_ref().is_some_and(|it| matches!(it.rings, Rings::Growing(_)))
    }

    /// The first generation after `now` that the machine must stop at, to grow or to look further.
    pub fn next_stop(&self, now: Generation) -> Option<Generation> {
        let next = self.growth.get(self.growth.partition_point(|&(when, _)| when <= now));
        let unseen =
            self.forecast.as_ref().map(|it| Generation(it.generation * u128::from(PERIOD)));
        next.map(|&(when, _)| when).or(unseen)
    }

    /// Finds all growth up to the end of generation `now`, and some beyond.
    pub fn look_past(&mut self, now: Generation, options: &CpuOptions) -> Result<()> {
        let wanted = now.0 / u128::from(PERIOD) + 1;
        let Some(mut forecast) = self.forecast.clone().filter(|it| it.generation < wanted) else {
            return Ok(());
        };
        let mut engine = CpuEngine::new(forecast.rule, Topology::PLANE, options.clone())?;
        engine.set(&forecast.cells, true)?;
        let (mut grid, mut growth) = (self.grid_at(Generation(u128::MAX)), Vec::new());
        let goal = wanted.max(forecast.generation + LOOK_AHEAD[0]);
        let mut has_ended = false;
        while forecast.generation < goal && !has_ended {
            engine.step(1)?;
            let (survey, before) = (engine.survey()?, forecast.generation);
            forecast.generation += 1;
            has_ended = survey.digest == forecast.remembered;
            if forecast.generation.is_power_of_two() {
                forecast.remembered = survey.digest;
            }
            match (forecast.rings, survey.bounds) {
                (Rings::Fixed(_), Some(live)) if !grid.contains(live) => {
                    (self.reached_edge_at, has_ended) = (Some(forecast.generation), true)
                }
                // The field grows a cycle early, while all of its rim is still dead.
                (rings @ Rings::Growing(_), Some(live)) if !grid.contains(rings.around(live)) => {
                    grid = grid.union(rings.around(live));
                    growth.push((Generation(before * u128::from(PERIOD)), grid));
                    has_ended = !is_buildable(grid);
                }
                _ => {}
            }
        }
        forecast.cells = engine.cells(Rect::EVERYWHERE)?;
        self.growth.append(&mut growth);
        self.forecast = (!has_ended).then_some(forecast);
        Ok(())
    }

    /// Brings all growth that is due in the next `generations` forward to `now`, if a cycle starts
    /// then. Returns whether those generations can then be run without a stop.
    pub fn grow_early(
        &mut self,
        now: Generation,
        generations: u64,
        options: &CpuOptions,
    ) -> Result<bool> {
        let seen = u128::from(generations).min(LOOK_AHEAD[1] * u128::from(PERIOD));
        self.look_past(Generation(now.0 + seen), options)?;
        let end = now + generations;
        if now.0.is_multiple_of(PERIOD.into()) {
            let due = self.growth.iter_mut().filter(|(when, _)| (now..end).contains(when));
            due.for_each(|(when, _)| *when = now);
        }
        Ok(self.next_stop(now).is_none_or(|stop| stop >= end))
    }

    /// Counts the growth at generation 0 as there from the start.
    pub fn begin(&mut self) {
        self.first = self.grid_at(Generation(1));
        self.growth.retain(|&(when, _)| when > Generation(0));
    }
}

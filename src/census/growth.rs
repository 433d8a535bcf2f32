//! Recognises patterns that grow steadily for ever, such as guns and puffers.

use serde::Serialize;

use super::board::Census;
use super::flight::Course;
use super::watch::CountedRun;
use super::{Classifier, Result};
use crate::geometry::Rect;
use crate::pattern::Digest;

/// The way in which a pattern grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum GrowthKind {
    /// The pattern stays in place and sends out ships.
    Gun,
    /// The pattern moves and sends out ships.
    Rake,
    /// The pattern moves and leaves objects behind.
    Puffer,
    /// The growing part is one piece, such as a wick.
    Stretcher,
    /// The rate of growth itself rises steadily.
    Quadratic,
}

/// The kind and the rate of a pattern's steady growth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Growth {
    pub habit: GrowthKind,
    /// For a gun, its full period. For other kinds, the period of the population's rise, which may be a
    /// fraction of the pattern's own period.
    pub period: u64,
    /// The mean number of cells gained in a period. For quadratic growth, how much that gain rises each
    /// period.
    pub cells: u64,
    /// The number of generations after which the gain repeats. It varies if the trail oscillates, as
    /// beacons do.
    #[serde(skip)]
    gain_period: u64,
    /// The sum of the gains measured from each of `gain_period` consecutive generations.
    #[serde(skip)]
    gains: u64,
}

impl Growth {
    /// Returns a code for the growth. For linear growth it is Catagolue's code without the final hash.
    pub fn apgcode(self) -> String {
        match self.habit {
            GrowthKind::Quadratic => "zz_QUADRATIC".into(),
            _ => format!("yl{}_{}_{}", self.period, self.gain_period, self.gains),
        }
    }

    /// Detects growth in a series of populations. The period is the least lag at which the second
    /// differences are constant. Returns `None` if there is no such lag, or the population does not
    /// rise.
    fn of(populations: &[i128]) -> Option<Self> {
        let gain = |lag: usize, at: usize| populations[at + lag] - populations[at];
        let (lag, second_difference) = (1..=populations.len() / 4).find_map(|lag| {
            let mut bends =
                (0..populations.len() - 2 * lag).map(|at| gain(lag, at + lag) - gain(lag, at));
            let first = bends.next()?;
            bends.all(|second_difference| second_difference == first).then_some((lag, first))
        })?;
        let repeats = |after: &usize| (0..lag).all(|at| gain(lag, at) == gain(lag, at + after));
        let gain_period = (1..=lag).find(repeats).unwrap_or(1);
        let gains: i128 = (0..gain_period).map(|at| gain(lag, at)).sum();
        let (habit, cells) = if second_difference == 0 {
            (GrowthKind::Stretcher, gains / gain_period as i128)
        } else {
            (GrowthKind::Quadratic, second_difference)
        };
        let [period, cells, gain_period, gains] =
            [lag as i128, cells, gain_period as i128, gains].map(|number| number.max(0) as u64);
        (cells > 0).then_some(Self { habit, period, cells, gain_period, gains })
    }
}

impl Classifier {
    /// Records the population for `generations`, and looks for growth with a period of up to a quarter
    /// of that. It may then step up to four more periods to tell the kind of growth.
    pub(super) fn growth(&self, run: &mut CountedRun, generations: u64) -> Result<Option<Growth>> {
        let mut populations = Vec::new();
        for _ in 0..generations {
            populations.push(run.engine.population()? as i128);
            run.step_to(run.generation + 1)?;
        }
        let growth = match Growth::of(&populations) {
            Some(growth) if growth.habit != GrowthKind::Quadratic => growth,
            other => return Ok(other),
        };

        let (first, rest) = self.without_ships(run)?;
        let mut last = Census::default();
        // A population repeats sooner than a pattern that turns or mirrors itself.
        for multiple in 1..=4 {
            run.step_to(run.generation + growth.period)?;
            let digest;
            (last, digest) = self.without_ships(run)?;
            if digest == rest {
                let (period, cells) = (multiple * growth.period, multiple * growth.cells);
                let gun = Growth { habit: GrowthKind::Gun, period, cells, ..growth };
                return Ok(has_escaped_ship(&last).then_some(gun));
            }
        }
        let stationary = |census: &Census| census.total() - census.layout.ship_count as u64;
        let habit = match () {
            () if stationary(&last) >= stationary(&first) + 2 => GrowthKind::Puffer,
            () if last.layout.ship_count > first.layout.ship_count => GrowthKind::Rake,
            () => GrowthKind::Stretcher,
        };
        Ok(Some(Growth { habit, ..growth }))
    }

    /// Takes a census without the slow pass. Returns it and the digest of everything except the ships.
    fn without_ships(&self, run: &mut CountedRun) -> Result<(Census, Digest)> {
        let progress = run.progress.at(run.generation);
        let census = Self { max_period: 0, ..self.clone() }.census(run.engine, progress)?;
        let ships = census
            .layout
            .ships
            .iter()
            .map(|ship| ship.specimen.object.states_after(0).moved(ship.offset).digest());
        let rest = run.engine.survey()?.digest - ships.sum();
        Ok((census, rest))
    }
}

/// Whether some ship has left a gun for good. Until then its stream may be about to hit something.
fn has_escaped_ship(Census { layout, .. }: &Census) -> bool {
    let body = layout
        .stationary_bounds
        .into_iter()
        .chain(layout.active_bounds)
        .reduce(Rect::union)
        .map(Course::at_rest);
    let courses: Vec<_> = layout.ships.iter().map(|ship| ship.course()).chain(body).collect();
    layout.ships.iter().any(|ship| !courses.iter().any(|other| ship.course().may_meet(*other)))
}

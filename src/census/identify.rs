//! Runs a pattern until it is clear what it is.

use super::board::Census;
use super::catalogue::Parts;
use super::generations::Study;
use super::growth::Growth;
use super::object::{Motion, Object};
use super::scratch_grid::ScratchGrid;
use super::settle::{KeptBoards, Settled, seen_by};
use super::watch::{CountedRun, SteadyState, Watch};
use super::{Classifier, Result, names};
use super::{GrowthKind, PatternKind};
use crate::engine::Engine;
use crate::geometry::Rect;
use crate::library::Entry;
use crate::pattern::States;
use crate::progress::Progress;
use crate::rule::{Parity, Rule};

/// The budget for one search for a period, as the sum of the populations of the generations that it steps.
const EFFORT: u128 = 1 << 29;
/// A pattern that has grown by this many cells is given up on.
const MAX_GROWTH: u128 = 1 << 19;
/// The largest population at which a pattern is compared with those in the library.
const NAMED_CELLS: u128 = 1 << 16;

/// What a pattern does when it is run.
#[derive(Clone, Debug)]
pub enum Behaviour {
    /// A still life, an oscillator or a spaceship.
    Repeats {
        motion: Motion,
        apgcode: String,
        /// The pattern's parts, if it consists of several objects that do not need each other.
        parts: Option<Census>,
    },
    Grows(Growth),
    /// The pattern settles into the objects of `census`, which may be none. If it is settled from the
    /// start, it consists of several objects that do not repeat as a whole.
    Settles {
        settled: Settled,
        census: Census,
    },
    /// The pattern did not repeat, grow steadily or settle in the generations that it was run for.
    Unknown {
        generations: u64,
    },
}

impl Behaviour {
    pub fn kind(&self) -> PatternKind {
        match self {
            Self::Repeats { motion, .. } => motion.kind(),
            Self::Grows(Growth { habit: GrowthKind::Gun, .. }) => PatternKind::Gun,
            Self::Settles { census, .. }
                if census.objects.is_empty() && census.active_cells == 0 =>
            {
                PatternKind::Dies
            }
            Self::Settles { settled, .. } if settled.generation > 0 => PatternKind::Methuselah,
            _ => PatternKind::Unknown,
        }
    }
}

/// The result of identifying a pattern.
#[derive(Clone, Debug)]
pub struct Identity {
    pub behaviour: Behaviour,
    /// The library's entry for the pattern, if it has one.
    pub entry: Option<&'static Entry>,
}

pub(super) enum RunOutcome {
    SteadyState(SteadyState),
    Grows(Growth),
    Unknown,
}

impl Classifier {
    /// Identifies the whole board as one pattern, stepping it at most about `limit` generations.
    pub fn identify(&self, run: &mut CountedRun, limit: u64) -> Result<Identity> {
        let is_plane = !self.topology.has_edges();
        let population = run.engine.population()?;
        let is_small = is_plane && population <= NAMED_CELLS;
        let cells = is_small.then(|| run.engine.states(Rect::EVERYWHERE)).transpose()?;
        let progress = run.progress;

        let start = run.engine.checkpoint()?;
        let motion = Motion::of(run.engine, (self.max_period, EFFORT), progress)?;
        if let Some(motion) = motion.filter(|_| population > 0) {
            let (object, parts) = match &cells {
                Some(cells) => self.object_and_parts(cells, motion.period, run.engine.parity())?,
                None => (None, None),
            };
            let apgcode =
                object.map_or_else(|| motion.oversized_code(population), |object| object.apgcode());
            let parts = match parts {
                Some(parts) => Census::of(&parts, &self.rule),
                None => self.census_or_active_cells(run.engine, progress)?,
            };
            let parts = Some(parts).filter(|parts| parts.total() > 1 && parts.active_cells == 0);
            return Ok(Identity {
                entry: names::entry_of(&apgcode).filter(|_| names::names_suit(&self.rule)),
                behaviour: Behaviour::Repeats { motion, apgcode, parts },
            });
        }
        run.engine.restore(&start)?;
        drop(start);

        let mut marks = KeptBoards::default();
        let behaviour = match self
            .run_outcome(run, seen_by(limit), |run| marks.keep_up(run, limit))?
        {
            RunOutcome::SteadyState(steady) => {
                let settled = self.rewind(run, &steady, &marks)?;
                // At the moment of settling, a glider may still be too near the rest to tell apart.
                let census = steady.census.map_or_else(
                    || self.census_or_active_cells(run.engine, progress.at(settled.generation)),
                    Ok,
                )?;
                Behaviour::Settles { settled, census }
            }
            RunOutcome::Grows(growth) => Behaviour::Grows(growth),
            RunOutcome::Unknown => Behaviour::Unknown { generations: run.generation.min(limit) },
        };
        let period =
            if let Behaviour::Grows(growth) = behaviour { Some(growth.period) } else { None };
        let entry = cells
            .filter(|_| self.rule.two_state().is_some_and(|rule| rule.plays_as(&Rule::LIFE)))
            .and_then(|cells| names::entry_like(&cells.into_occupied(), period));
        Ok(Identity { behaviour, entry })
    }

    /// Returns `cells`, which have this `period`, as one object and as its parts, as far as the rule has objects.
    fn object_and_parts(
        &self,
        cells: &States,
        period: u64,
        parity: Parity,
    ) -> Result<(Option<Object>, Option<Parts>)> {
        if let Some(mut study) = Study::under(&self.rule) {
            let is_small = cells
                .bounds()
                .is_some_and(|it| it.width.max(it.height) <= ScratchGrid::BOUNDS.width);
            let Some(patch) = is_small.then(|| cells.cells().collect()) else {
                return Ok((None, None));
            };
            return Ok((study.object(&patch, period), study.parts(&patch, period)));
        }
        if self.check_objects().is_err() {
            return Ok((None, None));
        }
        let ((mut scratch, mut catalogue), cells) = (self.tools(parity)?, cells.occupied());
        Ok((
            Object::of(&cells, period, &mut scratch),
            catalogue.study(&cells, period).map(|it| it.parts),
        ))
    }

    /// Takes a census. Under a rule that has no objects, all the cells count as active.
    fn census_or_active_cells(
        &self,
        engine: &mut dyn Engine,
        progress: Progress,
    ) -> Result<Census> {
        match self.check_objects() {
            Ok(()) => self.census(engine, progress),
            Err(_) => Ok(Census {
                active_cells: engine.population()?.try_into().unwrap_or(u64::MAX),
                ..Census::default()
            }),
        }
    }

    /// Runs the board until it settles, and checks for steady growth each time the generation doubles.
    pub(super) fn run_outcome(
        &self,
        run: &mut CountedRun,
        limit: u64,
        mut at_look: impl FnMut(&mut CountedRun) -> Result<()>,
    ) -> Result<RunOutcome> {
        let (mut watch, first) = (Watch::default(), run.engine.population()?);
        let mut stage = 256;
        loop {
            let before = run.engine.population()?;
            if let Some(steady) = self.watch(run, &mut watch, stage.min(limit), &mut at_look)? {
                return Ok(RunOutcome::SteadyState(steady));
            }
            let population = run.engine.population()?;
            let affordable = (EFFORT / population.max(1)) as u64;
            let generations = (stage / 2).max(256).min(4 * self.max_period).min(affordable);
            if !self.topology.has_edges()
                && self.check_objects().is_ok()
                && population > before
                && generations >= 128
                && let Some(growth) = self.growth(run, generations)?
            {
                return Ok(RunOutcome::Grows(growth));
            }
            if stage >= limit || population > first + MAX_GROWTH {
                return Ok(RunOutcome::Unknown);
            }
            stage = stage.saturating_mul(2);
        }
    }
}

//! Patterns that repeat: their period, their speed and their apgcode (Catagolue's name for them).

use std::fmt;

use num_integer::gcd;

use super::plane_rule::PlaneRule;
use super::scratch_grid::ScratchGrid;
use crate::engine::{Engine, Result};
use crate::formats::apgcode;
use crate::geometry::{Lattice, Point, Rect};
use crate::pattern::{Cells, Digest, States};
use crate::progress::Progress;
use crate::rule::{Parity, Symmetries};
use serde::Serialize;

/// The most live cells, summed over all its phases, that an object may have and get a full apgcode.
const SPELLED_CELLS: u128 = 1 << 21;

/// How a pattern repeats: after `period` generations, and no sooner, it is back, moved by `shift`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Motion {
    pub period: u64,
    pub shift: Point,
}

/// What a pattern is, in a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum PatternKind {
    StillLife,
    Oscillator,
    Spaceship,
    Gun,
    Dies,
    Methuselah,
    /// The pattern is none of the others, or was not run for long enough to tell.
    #[default]
    Unknown,
}

impl Motion {
    pub fn is_ship(self) -> bool {
        self.shift != Point::default()
    }

    /// Returns `StillLife`, `Oscillator` or `Spaceship`.
    pub fn kind(self) -> PatternKind {
        match self.period {
            _ if self.is_ship() => PatternKind::Spaceship,
            1 => PatternKind::StillLife,
            _ => PatternKind::Oscillator,
        }
    }

    /// Steps `engine` until its pattern repeats. Gives up after `limit` generations, or once their
    /// populations add up to `effort`. A pattern that has moved counts as a repeat only if that was along an
    /// infinite axis.
    pub fn of(
        engine: &mut dyn Engine,
        (limit, mut effort): (u64, u128),
        progress: Progress,
    ) -> Result<Option<Self>> {
        let (first, topology) = (engine.survey()?, engine.topology());
        let depends_on_parity = engine.rule().depends_on_parity(topology);
        for period in 1..=limit {
            engine.step(1)?;
            let population = engine.population()?;
            if population == first.population && (period % 2 == 0 || !depends_on_parity) {
                let now = engine.survey()?;
                let corner = |bounds: Option<Rect>| bounds.unwrap_or_default().corner();
                let (Point { x, y }, [width, height]) =
                    (corner(now.bounds) - corner(first.bounds), topology.sides());
                let shift = Point::new(width.map_or(x, |_| 0), height.map_or(y, |_| 0));
                if now.digest == first.digest * Digest::of_cell(shift) {
                    return Ok(Some(Self { period, shift }));
                }
            }
            progress.check()?;
            effort = effort.saturating_sub(population);
            if effort == 0 || population == 0 {
                break;
            }
        }
        Ok(None)
    }

    /// Writes the speed of a ship: `c/4 diagonal`, `2c/5 orthogonal` or `(2,1)c/6 oblique`. On hexagons a ship
    /// is orthogonal if it heads for a neighbour, and diagonal if it heads midway between two.
    pub fn speed(self, lattice: Lattice) -> String {
        // Turned and mirrored, every heading lies between east and the diagonal after it.
        let headings = lattice.orientations().map(|way| way.of(self.shift)).filter(|it| it.y >= 0);
        let Point { x, y } = headings.max_by_key(|it| (it.x, -it.y)).unwrap_or_default();
        let factor = gcd(gcd(x, y) as u64, self.period);
        let [far, near, period] = [x as u64, y as u64, self.period].map(|number| number / factor);
        let diagonal = if lattice == Lattice::Square { near } else { 2 * near };
        let (cells, way) = match far {
            _ if near != 0 && far != diagonal => (format!("({far},{near})"), "oblique"),
            1 => (String::new(), if near == 0 { "orthogonal" } else { "diagonal" }),
            _ => (far.to_string(), if near == 0 { "orthogonal" } else { "diagonal" }),
        };
        if period == 1 { format!("{cells}c {way}") } else { format!("{cells}c/{period} {way}") }
    }

    /// Returns the start of the apgcode without its `x`: `s4`, `p2` or `q4`.
    fn prefix(self, population: u128) -> String {
        match self.period {
            period if self.is_ship() => format!("q{period}"),
            1 => format!("s{population}"),
            period => format!("p{period}"),
        }
    }

    /// Returns Catagolue's code for an object that is too large for a full apgcode.
    pub(super) fn oversized_code(self, population: u128) -> String {
        format!("ov_{}", self.prefix(population))
    }
}

/// Writes the speed of a ship on squares. See [`Motion::speed`].
impl fmt::Display for Motion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.speed(Lattice::Square))
    }
}

/// A pattern that repeats when it is left alone. It may consist of several smaller objects.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Object {
    pub motion: Motion,
    /// The cells in each generation of the period, at their position in that generation.
    pub phases: Vec<Cells>,
    /// The orientations in which it is the same object.
    pub symmetries: Symmetries,
    /// If its rule strobes, the parity of its first phase.
    pub(super) strobe: Option<Parity>,
    /// Under a Generations rule, its number of states, and the phases with their states.
    states: Option<(usize, Vec<States>)>,
}

impl Object {
    /// Returns an object of a Generations rule with so many `states`.
    pub(super) fn with_states(
        motion: Motion,
        phases: Vec<States>,
        states: usize,
        symmetries: Symmetries,
    ) -> Self {
        let occupied = phases.iter().map(States::occupied).collect();
        Self { motion, phases: occupied, symmetries, strobe: None, states: Some((states, phases)) }
    }

    pub(super) fn has_states(&self) -> bool {
        self.states.is_some()
    }

    /// Whether a `cell` of some `phase` is alive, and not dying.
    pub(super) fn is_alive(&self, phase: usize, cell: Point) -> bool {
        self.states.as_ref().is_none_or(|(_, phases)| phases[phase].state_at(cell) == 1)
    }

    /// Returns `cells` as an object, if they fit a scratch grid and repeat within `limit` generations.
    pub(super) fn of(cells: &Cells, limit: u64, scratch: &mut ScratchGrid) -> Option<Self> {
        let (corner, offset) = (cells.bounds()?.corner(), scratch.load(cells)?);
        let population = scratch.population();
        let mut motion = None;
        for period in 1..=limit.min((SPELLED_CELLS / u128::from(population)) as u64) {
            scratch.pass(1);
            if scratch.has_reached_edge() {
                return None;
            }
            if scratch.population() == population && scratch.rule().repeats_after(period) {
                let now = scratch.cells();
                let moved = now.bounds()?.corner() - corner;
                if now == cells.moved(moved) {
                    motion = Some(Motion { period, shift: moved - offset });
                    break;
                }
            }
            if scratch.is_asleep() {
                return None;
            }
        }
        let motion = motion?;
        let phases = (0..motion.period).map(|_| {
            let phase = scratch.cells().moved(-offset - motion.shift);
            scratch.pass(1);
            phase
        });
        let (phases, PlaneRule { symmetries, strobe, .. }) = (phases.collect(), scratch.rule());
        let object =
            Self { motion, phases, symmetries: *symmetries, strobe: *strobe, states: None };
        (!scratch.has_reached_edge()).then_some(object)
    }

    /// Returns the object's code, which is the same in each of its rule's orientations. Under a rule that
    /// strobes it spells an even generation, as a pattern file starts at.
    pub fn apgcode(&self) -> String {
        let prefix = self.motion.prefix(self.phases[0].population());
        let (first, step) = self.strobe.map_or((0, 1), |parity| (parity as usize, 2));
        let strips = match &self.states {
            None => apgcode::canonical_strips(
                self.phases[first..].chunks(1).step_by(step),
                self.symmetries,
            ),
            Some((states, phases)) => {
                let layers =
                    Vec::from_iter(phases.iter().map(|it| apgcode::layers_of(it, *states)));
                apgcode::canonical_strips(layers.iter().map(Vec::as_slice), self.symmetries)
            }
        };
        format!("x{prefix}_{strips}")
    }

    /// Returns the bounding box of all the phases together.
    pub fn reach(&self) -> Rect {
        self.phases.iter().filter_map(Cells::bounds).reduce(Rect::union).unwrap_or_default()
    }

    /// Returns the object's cells `generations` after its first phase, or before it if that is negative.
    pub fn after(&self, generations: i64) -> Cells {
        let period = self.motion.period as i64;
        let phase = &self.phases[generations.rem_euclid(period) as usize];
        phase.moved(self.motion.shift * generations.div_euclid(period))
    }

    /// Works like [`Self::after`], and gives the cells their states.
    pub fn states_after(&self, generations: i64) -> States {
        let Some((_, phases)) = &self.states else { return self.after(generations).into() };
        let period = self.motion.period as i64;
        phases[generations.rem_euclid(period) as usize]
            .moved(self.motion.shift * generations.div_euclid(period))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speeds_are_written_as_people_say_them() {
        for (x, y, period, speed) in [
            (1, -1, 4, "c/4 diagonal"),
            (0, -2, 4, "c/2 orthogonal"),
            (2, 0, 5, "2c/5 orthogonal"),
            (8, 8, 96, "c/12 diagonal"),
            (-1, 2, 6, "(2,1)c/6 oblique"),
            (1, 0, 1, "c orthogonal"),
        ] {
            assert_eq!(Motion { period, shift: Point::new(x, y) }.to_string(), speed);
        }
        for (x, y, speed) in
            [(1, 1, "c/5 orthogonal"), (-1, 1, "2c/5 diagonal"), (-2, -3, "(3,1)c/5 oblique")]
        {
            assert_eq!(
                Motion { period: 5, shift: Point::new(x, y) }.speed(Lattice::Hexagonal),
                speed
            );
        }
    }
}

//! Larger than Life: rules that add up the cells within a range of up to 500, each with a weight.

mod notation;
mod shapes;

use std::fmt;
use std::ops::Range;

pub(super) use notation::read;

use super::Parity;
use crate::geometry::Lattice;

/// A rule that decides a cell by a weighted count of those around it. With more than two states, cells die as
/// under [Generations](super::AnyRule::Generations).
#[derive(Clone, Debug)]
pub struct LargerThanLife {
    spelling: String,
    states: usize,
    shape: shapes::Shape,
    /// The counts at which an empty cell is born, and those at which a live one survives.
    counts: [Counts; 2],
}

/// Some cells of a neighbourhood that lie side by side and have one weight. The cell itself is at the origin.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WeightedRun {
    pub columns: Range<i64>,
    pub y: i64,
    pub weight: i64,
}

/// A set of counts, as ranges in rising order that do not touch.
pub type Counts = Vec<Range<i64>>;

impl PartialEq for LargerThanLife {
    fn eq(&self, other: &Self) -> bool {
        self.spelling == other.spelling
    }
}

impl Eq for LargerThanLife {}

impl fmt::Display for LargerThanLife {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelling)
    }
}

fn contains(counts: &Counts, count: i64) -> bool {
    counts.iter().any(|range| range.contains(&count))
}

impl LargerThanLife {
    pub fn states(&self) -> usize {
        self.states
    }

    /// How far a cell sees along either axis.
    pub fn range(&self) -> i64 {
        self.shape.range
    }

    pub fn lattice(&self) -> Lattice {
        self.shape.lattice
    }

    /// The neighbourhood, in reading order. It includes the cell itself.
    pub fn runs(&self) -> &[WeightedRun] {
        &self.shape.runs
    }

    /// Whether cells are triangles. The neighbourhood is then upside down wherever x + y is odd. As in Golly, a
    /// finite grid counts those from its corner.
    pub fn has_triangles(&self) -> bool {
        self.shape.has_triangles
    }

    /// Returns each factor by which some states multiply a cell's weight, with those states. Usually state 1
    /// has a factor of 1, and no other counts. Empty space never does.
    pub fn factors(&self) -> Vec<(i64, Vec<u8>)> {
        let factors = &self.shape.state_factors;
        let with =
            |factor: i64| (0..=255).zip(factors).filter(move |it| it.1 - factors[0] == factor);
        let all = (-15..=15).map(|factor| (factor, Vec::from_iter(with(factor).map(|it| it.0))));
        all.filter(|(factor, states)| *factor != 0 && !states.is_empty()).collect()
    }

    /// Returns the range of all the counts that a cell can have.
    pub fn possible_counts(&self) -> Range<i64> {
        let factors = self.factors();
        let extremes = |pick: fn(i64, i64) -> i64| -> i64 {
            let of_run = |run: &WeightedRun| {
                let each = factors.iter().fold(0, |extreme, it| pick(extreme, it.0 * run.weight));
                each * (run.columns.end - run.columns.start)
            };
            self.runs().iter().map(of_run).sum()
        };
        extremes(i64::min)..extremes(i64::max) + 1
    }

    /// The count of a cell when all that it sees are alive.
    fn full_count(&self) -> i64 {
        self.shape.total_weight() * (self.shape.state_factors[1] - self.shape.state_factors[0])
    }

    fn has_b0(&self) -> bool {
        contains(&self.counts[0], 0)
    }

    /// See [`Rule::strobes`](super::Rule::strobes).
    pub fn strobes(&self) -> bool {
        self.has_b0() && !contains(&self.counts[1], self.full_count())
    }

    pub fn is_background_alive(&self, parity: Parity) -> bool {
        self.has_b0() && (!self.strobes() || parity == Parity::Odd)
    }

    /// Returns the counts for birth and for survival, among the cells that differ from the background.
    pub fn counts(&self, parity: Parity) -> [Counts; 2] {
        let (possible, full) = (self.possible_counts(), self.full_count());
        [0, 1].map(|state| {
            let mut counts = self.counts[state].clone();
            if self.is_background_alive(parity) {
                let mirrored = |range: &Range<i64>| full + 1 - range.end..full + 1 - range.start;
                counts = self.counts[1 - state].iter().rev().map(mirrored).collect();
            }
            if self.is_background_alive(parity.after(1)) {
                let starts = [i64::MIN].into_iter().chain(counts.iter().map(|range| range.end));
                let ends = counts.iter().map(|range| range.start).chain([i64::MAX]);
                counts = starts.zip(ends).map(|(start, end)| start..end).collect();
            }
            let clipped =
                counts.iter().map(|it| it.start.max(possible.start)..it.end.min(possible.end));
            clipped.filter(|range| !range.is_empty()).collect()
        })
    }

    /// Returns a share of live cells at which a soup comes to something. Over a long range every cell of a soup
    /// has nearly the same count, so that must be on the verge of birth.
    pub fn soup_density(&self) -> f64 {
        let births = &self.counts(Parity::Even)[0];
        let least =
            births.first().map_or(0.5, |it| it.start as f64 / self.full_count().max(1) as f64);
        least.clamp(0.001, 0.5)
    }
}

//! Finds a short way to add up a neighbourhood.
//!
//! If the cells are first summed along some direction, a run of equal weights along it needs only its two ends. So
//! the count of any cell is a few *taps* into a table of running sums: four for a square of any size, after sums
//! across and down, and eight for a diamond, after sums along both diagonals. A curved edge, a checkerboard
//! and triangles need more taps as they grow.

use crate::geometry::{Point, Rect};
use crate::rule::WeightedRun;

pub const ACROSS: Point = Point::new(1, 0);

/// The directions that are tried, in the order in which their sums are taken. A direction that comes twice also
/// flattens weights that rise evenly along it.
const DIRECTIONS: [Point; 6] =
    [ACROSS, ACROSS, Point::new(0, 1), Point::new(0, 1), Point::new(1, 1), Point::new(-1, 1)];

/// The time of a running sum, counted in taps.
const TAPS_TO_A_SUM: usize = 3;

#[derive(Clone, Debug)]
pub struct Taps {
    /// Each sum adds to a cell the sum so far at the cell one step back.
    pub sums: Vec<Point>,
    /// The offsets at which the last table is read, in reading order, each with its weight.
    pub taps: Vec<(Point, i64)>,
}

impl Taps {
    /// Finds the quickest taps for a neighbourhood, or for that neighbourhood upside down.
    pub fn of(runs: &[WeightedRun], is_flipped: bool) -> Self {
        let y_of = |run: &WeightedRun| if is_flipped { -run.y } else { run.y };
        // Long runs start from their ends, so that a large neighbourhood is never listed cell by cell.
        let ends = runs.iter().flat_map(|run| {
            [(run.columns.start - 1, -run.weight), (run.columns.end - 1, run.weight)]
                .map(|(x, weight)| (Point::new(x, y_of(run)), weight))
        });
        let mut best =
            Self { sums: vec![ACROSS], taps: combined(ends.collect()) }.best_with(&DIRECTIONS[1..]);
        if runs.iter().all(|run| run.columns.end - run.columns.start <= 2)
            || runs.len() < 128 && best.cost() > 12
        {
            let cells = runs.iter().flat_map(|run| {
                run.columns.clone().map(|x| (Point::new(x, y_of(run)), run.weight))
            });
            let plain = Self { sums: Vec::new(), taps: combined(cells.collect()) }
                .best_with(&DIRECTIONS[2..]);
            best = if plain.cost() < best.cost() { plain } else { best };
        }
        best
    }

    fn cost(&self) -> usize {
        self.taps.len() + TAPS_TO_A_SUM * self.sums.len()
    }

    /// Returns the best of these taps and those that come of adding any of `directions`.
    fn best_with(self, directions: &[Point]) -> Self {
        let others = (0..directions.len()).filter_map(|at| {
            let back = self.taps.iter().map(|&(offset, weight)| (offset - directions[at], -weight));
            let taps = combined(self.taps.iter().copied().chain(back).collect());
            // Taps that double at each sum have no pattern for a later one to find.
            let has_promise = taps.len() < 2 * self.taps.len();
            has_promise.then(|| {
                Self { sums: [&self.sums[..], &directions[at..=at]].concat(), taps }
                    .best_with(&directions[at + 1..])
            })
        });
        others.min_by_key(Self::cost).filter(|other| other.cost() < self.cost()).unwrap_or(self)
    }

    /// Returns the box around the taps and the cell itself.
    pub fn reach(&self) -> Rect {
        self.taps
            .iter()
            .fold(Rect::of_cell(Point::default()), |all, tap| all.union(Rect::of_cell(tap.0)))
    }
}

/// Adds up the weights at each offset, and drops those that cancel.
fn combined(mut taps: Vec<(Point, i64)>) -> Vec<(Point, i64)> {
    taps.sort_by_key(|(offset, _)| (offset.y, offset.x));
    let sums =
        taps.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|it| it.1).sum()));
    sums.filter(|&(_, weight)| weight != 0).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::AnyRule;

    #[test]
    fn a_neighbourhood_with_straight_edges_has_as_many_taps_at_any_range() {
        let taps = |letter: char, range: u32| {
            let Ok(AnyRule::LargerThanLife(rule)) = format!("R{range},C0,S1,B1,N{letter}").parse()
            else {
                panic!()
            };
            Taps::of(rule.runs(), false).taps.len()
        };
        assert_eq!([taps('M', 5), taps('M', 500)], [4, 4]);
        for letter in "N+X*#HA3".chars() {
            assert_eq!(taps(letter, 100), taps(letter, 200), "{letter}");
        }
    }
}

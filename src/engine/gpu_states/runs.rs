//! A Larger than Life rule as the lines of WGSL that `shaders/states_larger.wgsl` lacks.

use std::collections::BTreeMap;

use crate::rule::{LargerThanLife, Parity, WeightedRun};

/// A list of up to this many items is written out, so that a compiler can fold its numbers into the gates. A longer
/// one is a loop over a buffer.
const WRITTEN_OUT: usize = 8;

/// The shader's lines, and the numbers that their loops read.
#[derive(Default)]
pub struct RunLists {
    pub numbers: Vec<i32>,
    /// The lines for each of the shader's gaps.
    pub gaps: Vec<(&'static str, Vec<String>)>,
    pub constants: Vec<String>,
    /// The binary digits of a count.
    pub bits: u32,
    /// Whether a row's counts are worked out from those of the row above.
    pub keeps_counts: bool,
    /// The runs that are added for most rows.
    pub runs_to_a_row: usize,
}

impl RunLists {
    pub fn of(rule: &LargerThanLife) -> Self {
        let (whole, factors, possible) = (rule.runs(), rule.factors(), rule.possible_counts());
        let flipped =
            Vec::from_iter(whole.iter().map(|run| WeightedRun { y: -run.y, ..run.clone() }));
        let changes = changes_from_the_row_above(whole);
        let keeps_counts = changes.len() < whole.len() && !rule.has_triangles();
        let runs_to_a_row = if keeps_counts { changes.len() } else { whole.len() } * factors.len();
        let bits = bits_of(possible.end - possible.start);
        let mut lists = Self { bits, keeps_counts, runs_to_a_row, ..Self::default() };

        // A run is its first column, the column past it, its row, its weight and the number of its factor.
        let of_each_factor = |runs: &[WeightedRun], is_used: bool| {
            let used = (0..).zip(&factors).filter(|_| is_used);
            Vec::from_iter(used.flat_map(|(source, (factor, _))| {
                runs.iter().map(move |run| {
                    [run.columns.start, run.columns.end, run.y, run.weight * factor, source]
                })
            }))
        };
        let changes = of_each_factor(&changes, keeps_counts);
        let most_change = |sign: i64| -> i64 {
            changes
                .iter()
                .map(|[start, end, _, weight, _]| (end - start) * (sign * weight).max(0))
                .sum()
        };
        lists.constants = vec![
            format!("const LOWEST = {}i;", possible.start),
            format!("const CHANGE_BITS = {}u;", bits_of(most_change(1).max(most_change(-1))) + 1),
            format!("const KEEPS_COUNTS = {keeps_counts};"),
            format!("const HAS_TRIANGLES = {};", rule.has_triangles()),
        ];
        for (gap, runs) in [
            ("whole", of_each_factor(whole, true)),
            ("flipped", of_each_factor(&flipped, rule.has_triangles())),
            ("changes", changes),
        ] {
            let lines = lists.for_each(&runs, |run| format!("add_run(&sum, word, y, {run});"));
            lists.gaps.push((gap, lines));
        }
        for (gap, parity) in [("even", Parity::Even), ("odd", Parity::Odd)] {
            let mut lines = Vec::new();
            for (cells, counts) in ["born", "surviving"].into_iter().zip(rule.counts(parity)) {
                let ends = counts.iter().flat_map(|range| [range.start, range.end]);
                let ends = Vec::from_iter(ends.map(|end| [end - possible.start]));
                lines.extend(
                    lists.for_each(&ends, |end| format!("{cells} ^= at_least(counts, {end});")),
                );
            }
            lists.gaps.push((gap, lines));
        }
        lists
    }

    /// Returns lines that carry out a `statement` with the numbers of each item as its arguments.
    fn for_each<const N: usize>(
        &mut self,
        items: &[[i64; N]],
        statement: impl Fn(String) -> String,
    ) -> Vec<String> {
        // The shader works modulo 2^32.
        let items = items.iter().map(|item| item.map(|number| number as i32));
        if items.len() <= WRITTEN_OUT {
            return items.map(|item| statement(item.map(|it| it.to_string()).join(", "))).collect();
        }
        let start = self.numbers.len();
        self.numbers.extend(items.flatten());
        let (end, item) = (self.numbers.len(), (0..N).map(|k| format!("lists[at + {k}u]")));
        let body = statement(Vec::from_iter(item).join(", "));
        vec![format!("for (var at = {start}u; at < {end}u; at += {N}u) {{ {body} }}")]
    }
}

fn bits_of(number: i64) -> u32 {
    i64::BITS - number.leading_zeros()
}

/// Returns the runs that turn the count of a cell into that of the cell below it.
fn changes_from_the_row_above(runs: &[WeightedRun]) -> Vec<WeightedRun> {
    let mut weights = BTreeMap::new();
    for WeightedRun { columns, y, weight } in runs {
        *weights.entry((*y, columns.start, columns.end)).or_insert(0) += weight;
        *weights.entry((y - 1, columns.start, columns.end)).or_insert(0) -= weight;
    }
    let left = weights.into_iter().filter(|&(_, weight)| weight != 0);
    left.map(|((y, start, end), weight)| WeightedRun { columns: start..end, y, weight }).collect()
}

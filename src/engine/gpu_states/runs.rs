//! A Larger than Life rule as the lists of numbers that `shaders/states_larger.wgsl` reads.

use std::collections::BTreeMap;

use crate::rule::{LargerThanLife, Parity, WeightedRun};

/// The numbers, and the shader's constants that say where each list among them starts and ends.
pub struct RunLists {
    pub numbers: Vec<i32>,
    pub constants: Vec<String>,
    /// Whether a row's counts are worked out from those of the row above.
    pub keeps_counts: bool,
    /// The runs that are added for most rows.
    pub runs_to_a_row: usize,
}

impl RunLists {
    pub fn of(rule: &LargerThanLife) -> Self {
        let (whole, factors) = (rule.runs(), rule.factors());
        let flipped =
            Vec::from_iter(whole.iter().map(|run| WeightedRun { y: -run.y, ..run.clone() }));
        let changes = changes_from_the_row_above(whole);
        let keeps_counts = changes.len() < whole.len() && !rule.has_triangles();
        let runs_to_a_row = if keeps_counts { changes.len() } else { whole.len() } * factors.len();
        let mut lists =
            Self { numbers: Vec::new(), constants: Vec::new(), keeps_counts, runs_to_a_row };
        // A run is its first column, the column past it, its row, its weight and the number of its factor.
        let runs = [
            ("WHOLE", whole, true),
            ("CHANGES", &changes, keeps_counts),
            ("FLIPPED", &flipped, rule.has_triangles()),
        ];
        for (name, runs, is_used) in runs {
            let of_each_factor =
                (0..).zip(&factors).filter(|_| is_used).flat_map(|(source, (factor, _))| {
                    runs.iter().flat_map(move |run| {
                        [run.columns.start, run.columns.end, run.y, run.weight * factor, source]
                    })
                });
            lists.add(name, of_each_factor);
        }
        // A range of counts is its first and its last.
        for (generation, parity) in [("EVEN", Parity::Even), ("ODD", Parity::Odd)] {
            for (name, counts) in ["BIRTH", "SURVIVAL"].into_iter().zip(rule.counts(parity)) {
                lists.add(
                    &format!("{generation}_{name}"),
                    counts.iter().flat_map(|it| [it.start, it.end - 1]),
                );
            }
        }
        lists.constants.push(format!("const KEEPS_COUNTS = {keeps_counts};"));
        lists.constants.push(format!("const HAS_TRIANGLES = {};", rule.has_triangles()));
        lists
    }

    fn add(&mut self, name: &str, numbers: impl Iterator<Item = i64>) {
        let start = self.numbers.len();
        self.numbers.extend(numbers.map(|number| number as i32));
        self.constants.push(format!("const {name} = vec2({start}u, {}u);", self.numbers.len()));
    }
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

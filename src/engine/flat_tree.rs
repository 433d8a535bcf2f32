//! A rule's decision tree, flattened so that a cell takes a few lookups and not one for each neighbour.

use crate::geometry::Point;
use crate::rule::RuleTree;

/// A stage looks at as many cells as keep its table within this many entries, so that it stays in cache.
const STAGE_ENTRIES: usize = 1 << 16;

/// A tree in stages, each of which looks at several cells at once.
pub struct FlatTree {
    pub states: u16,
    pub stages: Vec<Stage>,
}

/// The states of a stage's cells are the digits of a number. That is added to the result of the stage before, and
/// looked up. The last stage gives the next state.
pub struct Stage {
    pub cells: Vec<Point>,
    /// Its length is a power of two, so that a mask can keep an index within it.
    pub table: Vec<u32>,
}

impl FlatTree {
    pub fn new(tree: &RuleTree) -> Self {
        let (states, mut stages) = (tree.states(), Vec::<Stage>::new());
        for (&cell, level) in tree.order().iter().zip(tree.levels()) {
            match stages.last_mut().filter(|stage| stage.table.len() * states <= STAGE_ENTRIES) {
                Some(Stage { cells, table }) => {
                    cells.push(cell);
                    *table = table
                        .iter()
                        .flat_map(|&node| &level[node as usize * states..][..states])
                        .copied()
                        .collect();
                }
                None => stages.push(Stage { cells: vec![cell], table: level.clone() }),
            }
        }
        let mut entries_to_a_node = 1;
        for Stage { cells, table } in stages.iter_mut().rev() {
            table.iter_mut().for_each(|node| *node *= entries_to_a_node);
            table.resize(table.len().next_power_of_two(), 0);
            entries_to_a_node = (states as u32).pow(cells.len() as u32);
        }
        Self { states: states as u16, stages }
    }

    /// Returns the next states of `N` cells side by side, from index `start` of `cells`, whose rows are `stride` apart.
    #[inline(always)]
    pub fn step<const N: usize>(&self, cells: &[u8], stride: usize, start: usize) -> [u8; N] {
        let mut results = [0u32; N];
        for stage in &self.stages {
            let mut numbers = [0u16; N];
            for &Point { x, y } in &stage.cells {
                let first = start.wrapping_add_signed(y as isize * stride as isize + x as isize);
                for (number, &state) in numbers.iter_mut().zip(&cells[first..first + N]) {
                    *number = number.wrapping_mul(self.states).wrapping_add(state.into());
                }
            }
            let (mask, table) = (stage.table.len() - 1, &stage.table);
            let table = &table[..=mask];
            for (result, number) in results.iter_mut().zip(numbers) {
                *result = (*result + u32::from(number)) & mask as u32;
            }
            for result in &mut results {
                *result = table[*result as usize];
            }
        }
        // `map` on an array this long is not inlined, and so would lose the caller's vector instructions.
        let mut states = [0; N];
        for (state, result) in states.iter_mut().zip(results) {
            *state = result as u8;
        }
        states
    }
}

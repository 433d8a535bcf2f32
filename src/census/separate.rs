//! Splits a repeating pattern into as many parts as possible that each work without the others.
//!
//! A live cell depends on all the live neighbours that it was born or survived among. That joins cells
//! into islands across generations. Islands can then meet only at a cell that stays dead, and they need
//! each other only if some of them alone would cause a birth there.

use rustc_hash::{FxHashMap, FxHashSet};

use super::object::Object;
use crate::geometry::{Point, Rect};
use crate::pattern::Cells;
use crate::rule::Rule;

/// The most groupings of islands that are tried. If an object needs more, the best one so far is used.
const EFFORT: u32 = 1 << 12;

/// Splits `object` into independent parts, and returns the first phase of each.
pub fn parts(object: &Object, rule: Rule) -> Vec<Cells> {
    let number =
        |cells: &Cells, first: usize| cells.points().zip(first..).collect::<FxHashMap<_, _>>();
    let first = number(&object.phases[0], 0);
    let mut islands = Groups((0..first.len()).collect());
    let (mut now, mut shared_dead_cells) = (first.clone(), Vec::new());
    for generation in 1..=object.motion.period {
        let next = match object.phases.get(generation as usize) {
            Some(phase) => number(phase, islands.0.len()),
            None => first.iter().map(|(&cell, &id)| (cell + object.motion.shift, id)).collect(),
        };
        islands.0.extend(islands.0.len()..islands.0.len() + next.len());
        let near: FxHashSet<Point> = now.keys().flat_map(|&cell| around(cell)).collect();
        for cell in near {
            let neighbours: Vec<usize> =
                around(cell).filter_map(|cell| now.get(&cell).copied()).collect();
            match next.get(&cell).or(now.get(&cell)) {
                Some(&own) => neighbours.iter().for_each(|&other| islands.join(own, other)),
                None if neighbours.len() > 1 => shared_dead_cells.push(neighbours),
                None => {}
            }
        }
        now = next;
    }

    // From here on only islands count, numbered in the order of their first cells.
    let mut numbers = FxHashMap::default();
    let mut island_of = |id| {
        let count = numbers.len();
        *numbers.entry(islands.find(id)).or_insert(count)
    };
    let cells: Vec<_> = object.phases[0].points().zip((0..).map(&mut island_of)).collect();
    for truce in &mut shared_dead_cells {
        truce.iter_mut().for_each(|id| *id = island_of(*id));
        truce.sort_unstable();
    }
    shared_dead_cells.retain(|truce| truce.first() != truce.last());
    shared_dead_cells.sort_unstable();
    shared_dead_cells.dedup();

    let mut search = SplitSearch {
        rule,
        shared_dead_cells,
        effort: EFFORT,
        best: Groups(vec![0; numbers.len()]),
        most: 1,
    };
    search.descend(Groups((0..numbers.len()).collect()));
    let mut parts = vec![Vec::new(); numbers.len()];
    cells.into_iter().for_each(|(cell, island)| parts[search.best.find(island)].push(cell));
    parts.into_iter().filter(|part| !part.is_empty()).map(Cells::from_iter).collect()
}

/// Yields a cell and its eight neighbours.
fn around(cell: Point) -> impl Iterator<Item = Point> {
    Rect::of_cell(cell).grown(1).points()
}

/// A union-find forest.
#[derive(Clone)]
struct Groups(Vec<usize>);

impl Groups {
    fn find(&mut self, mut id: usize) -> usize {
        while self.0[id] != id {
            self.0[id] = self.0[self.0[id]];
            id = self.0[id];
        }
        id
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b);
    }
}

struct SplitSearch {
    rule: Rule,
    /// For each dead cell between islands, the island of each live neighbour.
    shared_dead_cells: Vec<Vec<usize>>,
    effort: u32,
    best: Groups,
    /// The number of groups in `best`.
    most: usize,
}

impl SplitSearch {
    fn descend(&mut self, mut groups: Groups) {
        let choice = loop {
            let (mut choice, mut was_forced) = (None, false);
            for truce in &self.shared_dead_cells {
                match broken(truce, &mut groups, self.rule) {
                    Some((group, others)) if others.len() == 1 => {
                        groups.join(group, others[0]);
                        was_forced = true;
                    }
                    breach => choice = choice.or(breach),
                }
            }
            if !was_forced {
                break choice;
            }
        };
        let count = (0..groups.0.len()).filter(|&id| groups.0[id] == id).count();
        let Some((group, others)) = choice else {
            if count > self.most {
                (self.best, self.most) = (groups, count);
            }
            return;
        };
        for other in others {
            if count - 1 > self.most && self.effort > 0 {
                self.effort -= 1;
                let mut joined = groups.clone();
                joined.join(group, other);
                self.descend(joined);
            }
        }
    }
}

/// Finds a group that alone would cause a birth at the dead cell `truce`. Returns it and the other
/// groups next to that cell, one of which it must join.
fn broken(truce: &[usize], groups: &mut Groups, rule: Rule) -> Option<(usize, Vec<usize>)> {
    let mut present: Vec<usize> = truce.iter().map(|&island| groups.find(island)).collect();
    present.sort_unstable();
    let fertile =
        present.chunk_by(|a, b| a == b).find(|cells| rule.next(false, cells.len() as u32))?[0];
    present.dedup();
    present.retain(|&group| group != fertile);
    Some((fertile, present))
}

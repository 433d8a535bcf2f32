//! Splits a repeating pattern into as many parts as possible that each work without the others.
//!
//! A live cell depends on all the live neighbours that it was born or survived among. That joins cells
//! into islands across generations. Islands can then meet only at a cell that stays dead, and they need
//! each other only if some of them alone would cause a birth there.

use rustc_hash::{FxHashMap, FxHashSet};

use super::object::Object;
use super::plane_rule::PlaneRule;
use crate::geometry::Point;
use crate::pattern::Cells;
use crate::rule::Configuration;

/// The most groupings of islands that are tried. If an object needs more, the best one so far is used.
const EFFORT: u32 = 1 << 12;

/// Splits `object` into independent parts, and returns the first phase of each.
pub fn parts(object: &Object, rule: &PlaneRule) -> Vec<Cells> {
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
        let seen = rule.table_after(0).neighbourhood().neighbours().with_centre(true);
        let near: FxHashSet<Point> =
            now.keys().flat_map(|&cell| seen.cells().map(move |by| cell + by)).collect();
        for cell in near {
            let live = seen
                .cells()
                .filter_map(|by| Some((*now.get(&(cell + by))?, by)))
                // A dying cell matters to nothing but its own future.
                .filter(|&(_, by)| {
                    by == Point::default() || object.is_alive(generation as usize - 1, cell + by)
                })
                .map(|(id, by)| (id, Configuration::of_cell(by)));
            let neighbours = Vec::from_iter(live);
            match next.get(&cell).or(now.get(&cell)) {
                Some(&own) => neighbours.iter().for_each(|&(other, _)| islands.join(own, other)),
                None if neighbours.len() > 1 => {
                    shared_dead_cells.push(SharedCell { table: (generation - 1) % 2, neighbours });
                }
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
    for SharedCell { neighbours, .. } in &mut shared_dead_cells {
        neighbours.iter_mut().for_each(|(id, _)| *id = island_of(*id));
    }
    shared_dead_cells.retain(|cell| cell.neighbours.iter().any(|it| it.0 != cell.neighbours[0].0));
    shared_dead_cells.iter_mut().for_each(|cell| cell.neighbours.sort_unstable());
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

/// A dead cell between islands.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SharedCell {
    /// The island of each live neighbour, and its place.
    neighbours: Vec<(usize, Configuration)>,
    /// The number of generations after which the rule has the table that keeps the cell dead.
    table: u64,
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

struct SplitSearch<'a> {
    rule: &'a PlaneRule,
    shared_dead_cells: Vec<SharedCell>,
    effort: u32,
    best: Groups,
    /// The number of groups in `best`.
    most: usize,
}

impl SplitSearch<'_> {
    fn descend(&mut self, mut groups: Groups) {
        let choice = loop {
            let (mut choice, mut was_forced) = (None, false);
            for cell in &self.shared_dead_cells {
                match fertile_group(cell, &mut groups, self.rule) {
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

/// Finds a group that alone would cause a birth at `cell`. Returns it and the other groups next to that
/// cell, one of which it must join.
fn fertile_group(
    cell: &SharedCell,
    groups: &mut Groups,
    rule: &PlaneRule,
) -> Option<(usize, Vec<usize>)> {
    let mut present =
        Vec::from_iter(cell.neighbours.iter().map(|&(island, place)| (groups.find(island), place)));
    present.sort_unstable();
    let by_group = || present.chunk_by(|a, b| a.0 == b.0);
    let gives_birth = |cells: &&[(usize, Configuration)]| {
        rule.table_after(cell.table)
            .next(Configuration(cells.iter().map(|(_, place)| place.0).sum()))
    };
    let fertile = by_group().find(gives_birth)?[0].0;
    Some((fertile, by_group().map(|cells| cells[0].0).filter(|&group| group != fertile).collect()))
}

//! The oracle: one cell at a time, sharing no logic with the engines.

use std::collections::{HashMap, HashSet};

use toruslife::geometry::Point;
use toruslife::pattern::Cells;
use toruslife::rule::Rule;
use toruslife::topology::{Topology, Torus};

const AROUND: [(i64, i64); 8] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// The counts after the B and the S of a rule's name. They are read here, so that the oracle does not
/// depend on how the library looks a rule up.
struct Table([[bool; 9]; 2]);

impl Table {
    fn of(rule: Rule) -> Self {
        let name = rule.to_string();
        let (birth, survival) = name.split_once('/').unwrap();
        Self(
            [birth, survival]
                .map(|digits| std::array::from_fn(|n| digits.contains(&n.to_string()))),
        )
    }

    fn next(&self, is_alive: bool, neighbours: u32) -> bool {
        self.0[usize::from(is_alive)][neighbours as usize]
    }
}

pub fn step(cells: &Cells, rule: Rule, topology: Topology, generations: u64) -> Cells {
    let rule = &Table::of(rule);
    match topology {
        Topology::Plane => on_the_plane(cells, rule, generations),
        Topology::Torus(torus) => on_a_torus(cells, rule, torus, generations),
    }
}

fn on_the_plane(cells: &Cells, rule: &Table, generations: u64) -> Cells {
    let mut live: HashSet<Point> = cells.points().collect();
    for _ in 0..generations {
        let mut counts: HashMap<Point, u32> = live.iter().map(|&cell| (cell, 0)).collect();
        for (cell, (dx, dy)) in live.iter().flat_map(|&cell| AROUND.map(|step| (cell, step))) {
            *counts.entry(cell + Point::new(dx, dy)).or_default() += 1;
        }
        live = counts
            .into_iter()
            .filter(|(c, n)| rule.next(live.contains(c), *n))
            .map(|(c, _)| c)
            .collect();
    }
    live.into_iter().collect()
}

fn on_a_torus(cells: &Cells, rule: &Table, torus: Torus, generations: u64) -> Cells {
    let bounds = torus.bounds();
    let index = |cell: Point| index_on(torus, cell.x - bounds.x, cell.y - bounds.y);
    let neighbours: Vec<_> = bounds
        .points()
        .map(|cell| AROUND.map(|(dx, dy)| index(cell + Point::new(dx, dy))))
        .collect();
    let mut board = vec![false; neighbours.len()];
    cells.points().for_each(|cell| board[index(cell)] = true);
    for _ in 0..generations {
        let count = |around: &[usize; 8]| around.iter().map(|&at| u32::from(board[at])).sum();
        board = board
            .iter()
            .zip(&neighbours)
            .map(|(&alive, around)| rule.next(alive, count(around)))
            .collect();
    }
    bounds.points().filter(|&cell| board[index(cell)]).collect()
}

/// Walks a cell back onto the board, one crossing of a seam at a time.
pub fn index_on(torus: Torus, mut x: i64, mut y: i64) -> usize {
    let (width, height, shift) = (torus.width(), torus.height(), torus.shift());
    loop {
        (x, y) = match () {
            () if y >= height => (x + shift.x, y - height),
            () if y < 0 => (x - shift.x, y + height),
            () if x >= width => (x - width, y + shift.y),
            () if x < 0 => (x + width, y - shift.y),
            () => return (y * width + x) as usize,
        };
    }
}

/// Cells from rows of `.` and `o` separated by spaces, with the top-left at (`x`, `y`).
pub fn drawn(picture: &str, x: i64, y: i64) -> Cells {
    let rows = (y..).zip(picture.split(' '));
    rows.flat_map(|(y, row)| {
        (x..).zip(row.chars()).filter(|&(_, c)| c == 'o').map(move |(x, _)| Point::new(x, y))
    })
    .collect()
}

pub const GLIDER: &str = ".o. ..o ooo";

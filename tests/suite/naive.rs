//! The oracle: one cell at a time, sharing no logic with the library. It reads the rule and the grid from
//! their text, by Golly's help.

use std::collections::{HashMap, HashSet};

use toruslife::geometry::Point;
use toruslife::pattern::Cells;
use toruslife::rule::Rule;
use toruslife::topology::Topology;

const BASE64: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// A cell and its neighbours, in the order of the digits of a MAP.
const MOORE: [(i64, i64); 9] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
const HEXAGONAL: [(i64, i64); 7] = [(0, 1), (1, 1), (-1, 0), (0, 0), (1, 0), (-1, -1), (0, -1)];
const VON_NEUMANN: [(i64, i64); 5] = [(0, -1), (-1, 0), (0, 0), (1, 0), (0, 1)];

/// Spells a table of 512, 128 or 32 answers as a MAP rule.
pub fn map_of(answers: &[bool]) -> String {
    let digit = |six: &[bool]| {
        (0..6).fold(0, |digit, at| 2 * digit + usize::from(six.get(at) == Some(&true)))
    };
    "MAP"
        .chars()
        .chain(answers.chunks(6).map(|six| BASE64.as_bytes()[digit(six)] as char))
        .collect()
}

/// The cells that a rule looks at, and its answer for each number that they spell.
struct Table {
    cells: &'static [(i64, i64)],
    answers: Vec<bool>,
}

impl Table {
    /// Reads a MAP, a Wolfram rule, or lists of counts without letters.
    fn of(name: &str) -> Self {
        let by = |cells: &'static [(i64, i64)], answer: &dyn Fn(usize) -> bool| Self {
            cells,
            answers: (0..1 << cells.len()).map(answer).collect(),
        };
        if let Some(digits) = name.strip_prefix("MAP") {
            let cells = match digits.len() {
                86 => &MOORE[..],
                22 => &HEXAGONAL,
                _ => &VON_NEUMANN,
            };
            return by(cells, &|at| {
                BASE64.find(&digits[at / 6..][..1]).unwrap() >> (5 - at % 6) & 1 == 1
            });
        }
        if let Some(number) = name.strip_prefix('W') {
            return by(&MOORE, &|at| {
                at & 16 != 0 || number.parse::<u8>().unwrap() >> (at >> 6) & 1 == 1
            });
        }
        assert!(!name.contains(char::is_lowercase), "the oracle has no letters: {name}");
        let cells = match name.chars().last() {
            Some('H') => &HEXAGONAL[..],
            Some('V') => &VON_NEUMANN,
            _ => &MOORE,
        };
        let (birth, survival) = name.split_once('/').unwrap();
        by(cells, &|at| match at >> (cells.len() / 2) & 1 {
            0 => birth.contains(&at.count_ones().to_string()),
            _ => survival.contains(&(at.count_ones() - 1).to_string()),
        })
    }

    fn next(&self, is_alive: impl Fn(usize) -> bool) -> bool {
        self.answers
            [(0..self.cells.len()).fold(0, |number, cell| 2 * number + usize::from(is_alive(cell)))]
    }

    fn is_background_alive(&self, generation: u64) -> bool {
        self.answers[0] && (self.answers[self.answers.len() - 1] || generation % 2 == 1)
    }
}

/// A grid as its suffix names it. A side of 0 is infinite.
struct Grid {
    letter: char,
    size: [i64; 2],
    shift: [i64; 2],
    has_star: [bool; 2],
}

impl Grid {
    fn of(suffix: &str) -> Self {
        let suffix = suffix.strip_prefix(':').unwrap_or("P0");
        let (width, height) = suffix[1..].split_once(',').unwrap_or((&suffix[1..], &suffix[1..]));
        let number = |text: &str| text.trim_end_matches('*').parse().unwrap_or(0);
        let parts =
            [width, height].map(|side| side.split_at(side.find(['+', '-']).unwrap_or(side.len())));
        Self {
            letter: suffix.chars().next().unwrap(),
            size: parts.map(|(side, _)| number(side)),
            shift: parts.map(|(_, shift)| number(shift)),
            has_star: parts.map(|(side, _)| side.ends_with('*')),
        }
    }

    /// Returns the cell that stands at a place on the board or one step outside it, unless a wall does.
    fn cell_at(&self, place: Point) -> Option<Point> {
        let ([width, height], corner) =
            (self.size, Point::new(-(self.size[0] / 2), -(self.size[1] / 2)));
        let Point { mut x, mut y } = place - corner;
        let is_out = |at: i64, side: i64| side > 0 && !(0..side).contains(&at);
        match (self.letter, is_out(x, width), is_out(y, height)) {
            (_, false, false) => {}
            ('P', ..) => return None,
            ('C' | 'S', true, true) => (x, y) = (x.clamp(0, width - 1), y.clamp(0, height - 1)),
            ('S', true, _) => (x, y) = (y, x.clamp(0, width - 1)),
            ('S', ..) => (x, y) = (y.clamp(0, height - 1), x),
            // Any other grid is crossed one seam at a time.
            _ => {
                while is_out(x, width) || is_out(y, height) {
                    (x, y) = match is_out(y, height) {
                        true => (self.along_a_seam(0, x, y.signum()), y - height * y.signum()),
                        false => (x - width * x.signum(), self.along_a_seam(1, y, x.signum())),
                    };
                }
            }
        }
        Some(corner + Point::new(x, y))
    }

    /// Returns what becomes of the coordinate along a seam that is crossed `way`, forwards or backwards.
    fn along_a_seam(&self, axis: usize, at: i64, way: i64) -> i64 {
        match self.letter == 'C' || self.has_star[axis] {
            true => self.size[axis] - 1 - at - self.shift[axis],
            false => at + way * self.shift[axis],
        }
    }
}

pub fn step(cells: &Cells, rule: Rule, topology: Topology, generations: u64) -> Cells {
    step_from(0, cells, rule, topology, generations)
}

/// Steps the cells of generation `first`. On an infinite grid they are those that differ from the background.
pub fn step_from(
    first: u64,
    cells: &Cells,
    rule: Rule,
    topology: Topology,
    generations: u64,
) -> Cells {
    let (table, grid) = (Table::of(&rule.to_string()), Grid::of(&topology.suffix()));
    let around = |cell: Point| {
        Vec::from_iter(table.cells.iter().map(|&(x, y)| grid.cell_at(cell + Point::new(x, y))))
    };
    let [width, height] = grid.size;
    if width == 0 || height == 0 {
        let mut differing: HashSet<Point> = cells.points().collect();
        for generation in first..first + generations {
            // Each cell that differs flips one digit for every cell that looks at it.
            let mut flipped: HashMap<Point, usize> = HashMap::new();
            for (&cell, (digit, &(x, y))) in
                differing.iter().flat_map(|it| table.cells.iter().enumerate().map(move |d| (it, d)))
            {
                grid.cell_at(cell - Point::new(x, y))
                    .into_iter()
                    .for_each(|it| *flipped.entry(it).or_default() |= 1 << digit);
            }
            let [before, after] = [0, 1].map(|later| table.is_background_alive(generation + later));
            let differs =
                |digits: usize| table.next(|digit| (digits >> digit & 1 == 1) != before) != after;
            differing =
                flipped.into_iter().filter(|&(_, digits)| differs(digits)).map(|it| it.0).collect();
        }
        return differing.into_iter().collect();
    }

    let all = Vec::from_iter(
        (0..height)
            .flat_map(|y| (0..width).map(move |x| Point::new(x - width / 2, y - height / 2))),
    );
    // The board has one more cell at its end, which stands for everything beyond a wall.
    let index = |cell: Option<Point>| {
        cell.map_or(all.len(), |it| ((it.y + height / 2) * width + it.x + width / 2) as usize)
    };
    let seen = Vec::from_iter(all.iter().flat_map(|&cell| around(cell)).map(index));
    let mut board = vec![false; all.len()];
    cells.points().for_each(|cell| board[index(Some(cell))] = true);
    for generation in first..first + generations {
        board.push(table.is_background_alive(generation));
        board = seen
            .chunks(table.cells.len())
            .map(|seen| table.next(|cell| board[seen[cell]]))
            .collect();
    }
    all.iter().zip(board).filter(|it| it.1).map(|it| *it.0).collect()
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

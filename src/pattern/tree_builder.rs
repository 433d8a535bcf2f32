//! Makes the branches of a quadtree from cells, and shares those that are equal.

use rustc_hash::FxHashMap;

use super::{Branch, Cells, Tree, Word};
use crate::geometry::Point;
use crate::topology::Topology;

/// Branch numbers of one level, each with its column and row in the grid of that level.
type Squares = Vec<(Point, u32)>;

/// A builder of quadtree branches. It never makes an empty branch, and makes a duplicate only if it has
/// had to forget the original to stay within its capacity.
#[derive(Default)]
pub struct TreeBuilder {
    /// The branches that have not yet been drained.
    fresh: Vec<Branch>,
    count: u32,
    numbers: FxHashMap<Branch, u32>,
    /// The most branches that the builder remembers, or `None` for no limit.
    capacity: Option<usize>,
}

impl TreeBuilder {
    /// Makes a builder that remembers no more branches than fit in `bytes`.
    pub fn within(bytes: u64) -> Self {
        // While a hash table grows, it takes about three and a half times the size of its entries.
        let capacity = bytes as usize / (4 * size_of::<(Branch, u32)>());
        Self { capacity: Some(capacity), ..Self::default() }
    }

    /// Returns the number of `branch`, adding it if it is new. An empty branch is 0. The branch's
    /// quarters must be numbers that this builder gave.
    pub fn number(&mut self, branch: Branch) -> u32 {
        if matches!(branch, Branch::Leaf(0) | Branch::Fork { quarters: [0, 0, 0, 0], .. }) {
            return 0;
        } else if Some(self.numbers.len()) == self.capacity {
            self.numbers.clear();
        }
        *self.numbers.entry(branch).or_insert_with(|| {
            self.fresh.push(branch);
            self.count += 1;
            self.count
        })
    }

    /// Removes and returns the branches that have been made since the last call.
    pub fn drain(&mut self) -> impl Iterator<Item = Branch> {
        self.fresh.drain(..)
    }

    /// Returns the whole tree. No branch may have been drained before.
    pub fn finish(self) -> Tree {
        let mut tree = Tree::default();
        self.fresh.into_iter().for_each(|it| _ = tree.push(it).expect("quarters come first"));
        tree
    }

    /// Returns the branch number for `cells`, which lie in the square of `level` that starts at the origin.
    pub fn square_of(&mut self, cells: &Cells, level: u8) -> u32 {
        let squares = self.word_squares(cells, 0);
        (7..=level)
            .fold(squares, |squares, level| self.forks(squares, level))
            .pop()
            .map_or(0, |(_, number)| number)
    }

    /// Makes the root above `squares` of `level`, which are in a grid that starts at the anchor.
    pub fn join_at_the_anchor(&mut self, mut squares: Squares, mut level: u8) {
        while !squares
            .iter()
            .all(|(place, _)| (-1..1).contains(&place.x) && (-1..1).contains(&place.y))
        {
            level += 1;
            squares = self.forks(squares, level);
        }
        // The root is centred where the squares of every other level meet.
        squares.iter_mut().for_each(|(place, _)| *place = *place + Point::new(1, 1));
        self.forks(squares, level + 1);
    }

    /// Makes the squares one word wide, in a grid that starts at (0, `top`).
    pub fn word_squares(&mut self, cells: &Cells, top: i64) -> Squares {
        let mut squares = Vec::new();
        for band in cells.words().chunk_by(|a, b| (a.y - top) >> 6 == (b.y - top) >> 6) {
            let mut words: Vec<&Word> = band.iter().collect();
            words.sort_by_key(|word| word.x);
            for words in words.chunk_by(|a, b| a.x == b.x) {
                let mut rows = [0; 64];
                words.iter().for_each(|word| rows[((word.y - top) & 63) as usize] = word.bits);
                squares.push((
                    Point::new(words[0].x >> 6, (words[0].y - top) >> 6),
                    self.square(&rows, 0),
                ));
            }
        }
        squares
    }

    /// Joins squares in fours to make those of `level`.
    fn forks(&mut self, mut squares: Squares, level: u8) -> Squares {
        let parent = |&(place, _): &(Point, u32)| (place.y >> 1, place.x >> 1);
        squares.sort_by_key(parent);
        let forks = squares.chunk_by(|a, b| parent(a) == parent(b)).map(|siblings| {
            let mut quarters = [0; 4];
            for &(place, number) in siblings {
                quarters[((place.y & 1) * 2 + (place.x & 1)) as usize] = number;
            }
            let (y, x) = parent(&siblings[0]);
            (Point::new(x, y), self.number(Branch::Fork { level, quarters }))
        });
        forks.collect()
    }

    /// Returns the branch number of the square that starts at column `left` of `rows`. Its side is the
    /// number of rows: 8, 16, 32 or 64.
    pub fn square(&mut self, rows: &[u64], left: usize) -> u32 {
        let half = rows.len() / 2;
        let branch = match rows.len() {
            _ if rows.iter().all(|row| row >> left << (64 - rows.len()) == 0) => return 0,
            8 => {
                Branch::Leaf(rows.iter().rev().fold(0, |bits, row| bits << 8 | row >> left & 0xff))
            }
            side => Branch::Fork {
                level: side.ilog2() as u8,
                quarters: [0, 1, 2, 3]
                    .map(|at| self.square(&rows[at / 2 * half..][..half], left + at % 2 * half)),
            },
        };
        self.number(branch)
    }
}

/// Builds a tree in which equal branches are shared.
impl From<&Cells> for Tree {
    fn from(cells: &Cells) -> Self {
        let mut builder = TreeBuilder::default();
        let squares = builder.word_squares(cells, Topology::PLANE.anchor().y);
        builder.join_at_the_anchor(squares, 6);
        builder.finish()
    }
}

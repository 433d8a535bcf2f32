//! Makes the branches of a quadtree from cells, and shares those that are equal.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::{Branch, Cells, StateWord, States, Tree, Word};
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
        if matches!(
            branch,
            Branch::Leaf(0)
                | Branch::States([0, 0, 0, 0])
                | Branch::Fork { quarters: [0, 0, 0, 0], .. }
        ) {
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

    /// Works like [`Self::word_squares`], for a tree of many states.
    pub fn state_squares(&mut self, cells: &States, top: i64) -> Squares {
        let (mut squares, mut words) = (Vec::new(), cells.words().peekable());
        while let Some(band) = words.peek().map(|word| (word.y - top) >> 6) {
            let in_the_band = || words.next_if(|word| (word.y - top) >> 6 == band);
            let mut words = Vec::from_iter(std::iter::from_fn(in_the_band));
            words.sort_by_key(|word| word.x);
            for words in words.chunk_by(|a, b| a.x == b.x) {
                let (mut occupied, mut states) = ([0; 64], [0; 64 * 64]);
                for word in words {
                    let y = ((word.y - top) & 63) as usize;
                    occupied[y] = word.occupied().bits;
                    for (run, state) in (StateWord { x: 64 * y as i64, ..*word }).runs() {
                        states[run.start as usize..run.end as usize].fill(state);
                    }
                }
                let number = self.square_of_states(&occupied, 0, (&states, 64));
                squares.push((Point::new(words[0].x >> 6, band), number));
            }
        }
        squares
    }

    /// Works like [`Self::square`]. `occupied` are the rows of the cells that are not empty, and `states` starts
    /// with those rows, one every `stride`.
    pub fn square_of_states(
        &mut self,
        occupied: &[u64],
        left: usize,
        (states, stride): (&[u8], usize),
    ) -> u32 {
        let half = occupied.len() / 2;
        let branch = match occupied.len() {
            side if occupied.iter().all(|row| row >> left << (64 - side) == 0) => return 0,
            2 => Branch::States([0, 1, stride, stride + 1].map(|at| states[left + at])),
            side => Branch::Fork {
                level: side.ilog2() as u8,
                quarters: [0, 1, 2, 3].map(|at| {
                    let (top, left) = (at / 2 * half, left + at % 2 * half);
                    self.square_of_states(
                        &occupied[top..][..half],
                        left,
                        (&states[top * stride..], stride),
                    )
                }),
            },
        };
        self.number(branch)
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

impl From<&States> for Tree {
    fn from(cells: &States) -> Self {
        let mut builder = TreeBuilder::default();
        let squares = builder.state_squares(cells, Topology::PLANE.anchor().y);
        builder.join_at_the_anchor(squares, 6);
        builder.finish()
    }
}

impl Tree {
    /// Returns the tree in [another form](Self::is_in_form), with each state replaced by its entry in `map`.
    pub fn converted(&self, has_states: bool, map: &[u8; 256]) -> Self {
        if self.branches().last().is_some_and(|root| root.level() <= 3) {
            let cells = self.expand_states().mapped(map);
            return if has_states { Self::from(&cells) } else { Self::from(&cells.occupied()) };
        }
        // Below the level of a leaf, a two-state tree has no branches. There the entries are the bits of a leaf.
        let (mut builder, mut entries) = (TreeBuilder::default(), vec![0u64]);
        let joined = |parts: [u64; 4], half: u8| {
            (0..4)
                .zip(parts)
                .fold(0, |bits, (at, part)| bits | part << ((at / 2 * 8 + at % 2) * half))
        };
        for &branch in self.branches() {
            let new = |state: u8| if state == 0 { 0 } else { map[usize::from(state)] };
            entries.push(match branch {
                Branch::States(states) if has_states => {
                    builder.number(Branch::States(states.map(new))).into()
                }
                Branch::States(states) => joined(states.map(|state| (new(state) != 0).into()), 1),
                Branch::Leaf(bits) if has_states => {
                    let states: [u8; 64] = std::array::from_fn(|at| new((bits >> at & 1) as u8));
                    builder
                        .square_of_states(&bits.to_le_bytes().map(u64::from), 0, (&states, 8))
                        .into()
                }
                Branch::Leaf(bits) => {
                    builder.number(Branch::Leaf(bits * u64::from(new(1) != 0))).into()
                }
                Branch::Fork { level, quarters } => {
                    match quarters.map(|number| entries[number as usize]) {
                        parts if level == 2 && !has_states => joined(parts, 2),
                        parts if level == 3 && !has_states => {
                            builder.number(Branch::Leaf(joined(parts, 4))).into()
                        }
                        parts => builder
                            .number(Branch::Fork { level, quarters: parts.map(|it| it as u32) })
                            .into(),
                    }
                }
            });
        }
        if entries.last() == Some(&0) { Self::default() } else { builder.finish() }
    }

    /// Works like [`Self::converted`], and keeps the states.
    pub fn into_form(self, has_states: bool) -> Self {
        if let Cow::Owned(tree) = self.in_form(has_states) { tree } else { self }
    }

    /// Returns the tree whose root is the branch of this `number`.
    pub fn under(&self, number: u32) -> Self {
        let branches = &self.branches()[..number as usize];
        let mut is_used = vec![false; branches.len() + 1];
        is_used[branches.len()] = true;
        for (index, branch) in branches.iter().enumerate().rev() {
            if let (Branch::Fork { quarters, .. }, true) = (branch, is_used[index + 1]) {
                quarters.iter().for_each(|&quarter| is_used[quarter as usize] = true);
            }
        }
        let (mut builder, mut numbers) = (TreeBuilder::default(), vec![0]);
        for (&branch, &is_used) in branches.iter().zip(&is_used[1..]) {
            numbers.push(match branch {
                _ if !is_used => 0,
                Branch::Fork { level, quarters } => builder.number(Branch::Fork {
                    level,
                    quarters: quarters.map(|it| numbers[it as usize]),
                }),
                smallest => builder.number(smallest),
            });
        }
        builder.finish()
    }

    /// Works like [`Self::into_form`], for a tree that is borrowed.
    pub fn in_form(&self, has_states: bool) -> Cow<'_, Self> {
        match self.is_in_form(has_states) {
            true => Cow::Borrowed(self),
            false => {
                Cow::Owned(self.converted(has_states, &std::array::from_fn(|state| state as u8)))
            }
        }
    }
}

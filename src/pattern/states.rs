//! Sets of cells that may be in any state.

use std::ops::Range;

use super::{Cells, CellsBuilder, Digest, StateWord, Word};
use crate::geometry::{Isometry, Orientation, Point, Rect};
use crate::topology::Topology;

/// Cells with their states, as a stack of [`Cells`]: one for each binary digit of a state. All other cells are
/// empty, which is state 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct States {
    /// The last digit is never empty, so equal sets have equal digits.
    digits: Vec<Cells>,
}

impl States {
    pub(crate) fn of_digits(digits: impl IntoIterator<Item = Cells>) -> Self {
        let mut digits = Vec::from_iter(digits);
        while digits.pop_if(|last| last.is_empty()).is_some() {}
        Self { digits }
    }

    /// Puts all of `cells` in `state`.
    pub fn of(cells: &Cells, state: u8) -> Self {
        Self::of_digits(
            (0..8).map(|k| if state >> k & 1 == 1 { cells.clone() } else { Cells::default() }),
        )
    }

    /// For each binary digit from the lowest, the cells whose state has it set.
    pub fn digits(&self) -> &[Cells] {
        &self.digits
    }

    fn each(&self, change: impl Fn(&Cells) -> Cells) -> Self {
        Self::of_digits(self.digits.iter().map(change))
    }

    /// Returns the cells that are not empty.
    pub fn occupied(&self) -> Cells {
        match &self.digits[..] {
            [only] => only.clone(),
            _ => self.words().map(|word| word.occupied()).collect(),
        }
    }

    /// Works like [`Self::occupied`], but copies nothing if there are only two states.
    pub fn into_occupied(mut self) -> Cells {
        if self.digits.len() > 1 { self.occupied() } else { self.digits.pop().unwrap_or_default() }
    }

    /// Yields the words that are not empty, in reading order.
    pub fn words(&self) -> impl Iterator<Item = StateWord> {
        let mut left = Vec::from_iter(self.digits.iter().map(Cells::words));
        std::iter::from_fn(move || {
            let (y, x) =
                left.iter().filter_map(|words| words.first()).map(|it| (it.y, it.x)).min()?;
            let mut word = StateWord { x, y, digits: [0; 8] };
            for (digit, words) in word.digits.iter_mut().zip(&mut left) {
                if let Some((first, rest)) =
                    words.split_first().filter(|(it, _)| (it.x, it.y) == (x, y))
                {
                    (*digit, *words) = (first.bits, rest);
                }
            }
            Some(word)
        })
    }

    /// Yields the cells that are not empty, with their states, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = (Point, u8)> {
        self.words().flat_map(StateWord::cells)
    }

    pub fn state_at(&self, cell: Point) -> u8 {
        self.digits.iter().rfold(0, |state, digit| state << 1 | u8::from(digit.contains(cell)))
    }

    pub fn highest_state(&self) -> u8 {
        if self.digits.len() <= 1 {
            return self.digits.len() as u8;
        }
        self.words().flat_map(StateWord::by_state).map(|(state, _)| state).max().unwrap_or(0)
    }

    pub fn is_empty(&self) -> bool {
        self.digits.is_empty()
    }

    /// The number of cells that are not empty.
    pub fn population(&self) -> u128 {
        self.words().map(|word| u128::from(word.occupied().bits.count_ones())).sum()
    }

    pub fn bounds(&self) -> Option<Rect> {
        self.digits.iter().filter_map(Cells::bounds).reduce(Rect::union)
    }

    /// Returns the digest in which each cell counts as many times as its state.
    pub fn digest(&self) -> Digest {
        self.digits
            .iter()
            .rfold(Digest::default(), |higher, digit| higher + higher + digit.digest())
    }

    /// Returns the memory that the cells take.
    pub fn bytes(&self) -> u64 {
        self.digits.iter().map(|digit| size_of_val(digit.words()) as u64).sum()
    }

    pub fn moved(&self, by: Point) -> Self {
        self.each(|digit| digit.moved(by))
    }

    /// See [`Cells::at_origin`].
    pub fn at_origin(&self) -> Self {
        self.moved(-self.bounds().unwrap_or_default().corner())
    }

    /// See [`Cells::oriented`]. The states stay as they are, even if they stand for directions.
    pub fn oriented(&self, orientation: Orientation) -> Self {
        self.each(|digit| digit.oriented(orientation))
    }

    /// See [`Cells::wrapped`]. Where several cells land on one, the last of them stays.
    pub fn wrapped(&self, offset: Point, topology: Topology) -> Self {
        let wrapped = self.each(|digit| digit.wrapped(offset, topology));
        if self.digits.len() <= 1 || wrapped.population() == self.population() {
            return wrapped;
        }
        let landed =
            self.cells().filter_map(|(cell, state)| Some((topology.wrap(cell + offset)?, state)));
        rustc_hash::FxHashMap::from_iter(landed).into_iter().collect()
    }

    /// Replaces each state but 0 with its entry in `map`.
    pub fn mapped(&self, map: &[u8; 256]) -> Self {
        self.words().map(|word| word.mapped(map)).collect()
    }

    /// Empties `cells`.
    pub fn without(&self, cells: &Cells) -> Self {
        self.each(|digit| digit.without(cells))
    }

    /// Empties all but `cells`.
    pub fn only(&self, cells: &Cells) -> Self {
        self.each(|digit| digit.without(&digit.without(cells)))
    }

    /// Returns these cells laid over `under`, which shows wherever they are empty.
    pub fn over(&self, under: &Self) -> Self {
        under.without(&self.occupied()).words().chain(self.words()).collect()
    }

    /// Returns the cells of this set that have another state in `other`.
    pub fn differing_from(&self, other: &Self) -> Cells {
        let mut theirs = other.words().peekable();
        let differing = |word: StateWord| {
            while theirs.next_if(|it| (it.y, it.x) < (word.y, word.x)).is_some() {}
            let other = theirs.next_if(|it| (it.y, it.x) == (word.y, word.x)).unwrap_or_default();
            let bits = (0..8).fold(0, |bits, k| bits | word.digits[k] ^ other.digits[k]);
            Word { bits: bits & word.occupied().bits, ..word.occupied() }
        };
        self.words().map(differing).collect()
    }
}

/// Puts the cells in state 1.
impl From<Cells> for States {
    fn from(cells: Cells) -> Self {
        Self::of_digits([cells])
    }
}

impl From<&Cells> for States {
    fn from(cells: &Cells) -> Self {
        cells.clone().into()
    }
}

/// Gathers cells in any order, each at most once. Reading order is the fastest.
#[derive(Debug, Default)]
pub struct StatesBuilder {
    digits: [CellsBuilder; 8],
}

impl StatesBuilder {
    /// Returns the memory that the gathered words take.
    pub fn bytes(&self) -> u64 {
        self.digits.iter().map(CellsBuilder::bytes).sum()
    }

    /// Returns the builder of one binary digit. Cells that are added to the lowest alone are in state 1.
    #[inline]
    pub fn digit(&mut self, k: usize) -> &mut CellsBuilder {
        &mut self.digits[k]
    }

    #[inline]
    pub fn add(&mut self, word: &StateWord) {
        for (k, digit) in self.digits.iter_mut().enumerate().filter(|&(k, _)| word.digits[k] != 0) {
            digit.add(word.digit(k));
        }
    }

    /// Adds the cells to which `isometry` takes those of `word`.
    pub fn add_placed(&mut self, word: &StateWord, isometry: Isometry) {
        for (k, digit) in self.digits.iter_mut().enumerate().filter(|&(k, _)| word.digits[k] != 0) {
            digit.extend(word.digit(k).placed(isometry));
        }
    }

    #[inline]
    pub fn add_run(&mut self, columns: Range<i64>, y: i64, mut state: u8) {
        while state != 0 {
            self.digits[state.trailing_zeros() as usize].add_run(columns.clone(), y);
            state &= state - 1;
        }
    }

    pub fn finish(self) -> States {
        States::of_digits(self.digits.map(CellsBuilder::finish))
    }
}

impl FromIterator<StateWord> for States {
    fn from_iter<I: IntoIterator<Item = StateWord>>(words: I) -> Self {
        let mut builder = StatesBuilder::default();
        words.into_iter().for_each(|word| builder.add(&word));
        builder.finish()
    }
}

impl FromIterator<(Point, u8)> for States {
    fn from_iter<I: IntoIterator<Item = (Point, u8)>>(cells: I) -> Self {
        let word = |(Point { x, y }, state)| StateWord::of(Word { x, y, bits: 1 }, state);
        cells.into_iter().map(word).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_view_of_a_set_of_states_agrees_with_its_cells() {
        let mut random = fastrand::Rng::with_seed(20);
        let mut some = |most: u8| -> Vec<(Point, u8)> {
            let all = Rect::new(-70, -2, 200, 4).points().map(|cell| (cell, random.u8(..=most)));
            all.filter(|&(_, state)| state != 0).collect()
        };
        for most in [1, 2, 6, 255] {
            let (ours, theirs) = (some(most), States::from_iter(some(most)));
            let states = States::from_iter(ours.iter().rev().copied());
            assert_eq!(
                (Vec::from_iter(states.cells()), states.highest_state()),
                (ours.clone(), ours.iter().map(|it| it.1).max().unwrap())
            );
            let runs = states.words().flat_map(|word| word.runs().map(move |run| (run, word.y)));
            let of_runs =
                runs.flat_map(|((run, state), y)| run.map(move |x| (Point::new(x, y), state)));
            assert_eq!(Vec::from_iter(of_runs), ours);
            let differing = ours.iter().filter(|&&(cell, state)| theirs.state_at(cell) != state);
            assert_eq!(states.differing_from(&theirs), differing.map(|it| it.0).collect());
            let both = states.over(&theirs);
            assert_eq!(both.only(&states.occupied()), states);
            assert_eq!(both.without(&states.occupied()), theirs.without(&states.occupied()));
        }
    }
}

//! Sets of live cells, packed 64 to a word, that take memory only where something lives.

use std::iter::Peekable;
use std::ops::Range;
use std::slice;

use super::{Digest, Word, low_bits};
use crate::geometry::{Orientation, Point, Rect, div_ceil};
use crate::topology::Topology;

/// A set of live cells.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cells {
    /// The words are in reading order, are never empty and start at multiples of 64, so equal sets have
    /// equal words.
    words: Vec<Word>,
}

impl Cells {
    pub fn words(&self) -> &[Word] {
        &self.words
    }

    /// Returns the words that lie in the given rows.
    pub fn rows(&self, rows: Range<i64>) -> &[Word] {
        let above = |y| self.words.partition_point(|word| word.y < y);
        &self.words[above(rows.start)..above(rows.end)]
    }

    /// Splits the cells into sets of at most `words` words, keeping nearby cells in the same set.
    pub fn in_parts(&self, words: usize) -> impl Iterator<Item = Self> {
        let band_of = |word: &Word| (word.y - Topology::PLANE.anchor().y) >> 6;
        let mut in_order =
            self.words.chunk_by(move |a, b| band_of(a) == band_of(b)).flat_map(|band| {
                let mut band = Vec::from_iter(band);
                band.sort_by_key(|word| word.x);
                band
            });
        std::iter::from_fn(move || {
            Some(in_order.by_ref().take(words).copied().collect::<Self>())
                .filter(|it| !it.is_empty())
        })
    }

    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.words.iter().flat_map(|word| word.points())
    }

    pub fn population(&self) -> u128 {
        self.words.iter().map(|word| u128::from(word.bits.count_ones())).sum()
    }

    pub fn digest(&self) -> Digest {
        self.words.iter().copied().map(Digest::of_word).sum()
    }

    /// Returns the tight box around the cells, or `None` if there are none.
    pub fn bounds(&self) -> Option<Rect> {
        self.words.iter().map(|word| word.bounds()).reduce(Rect::union)
    }

    pub fn moved(&self, by: Point) -> Self {
        self.words.iter().map(|word| word.moved(by)).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn contains(&self, cell: Point) -> bool {
        let found =
            self.words.binary_search_by_key(&(cell.y, cell.x & !63), |word| (word.y, word.x));
        found.is_ok_and(|at| self.words[at].bits >> (cell.x & 63) & 1 == 1)
    }

    /// Returns the cells moved so that their tight box starts at the origin.
    pub fn at_origin(&self) -> Self {
        self.moved(-self.bounds().unwrap_or_default().corner())
    }

    /// Returns the cells turned or mirrored about the cell at the origin.
    pub fn oriented(&self, orientation: Orientation) -> Self {
        self.points().map(|cell| orientation.of(cell)).collect()
    }

    /// Returns the cells moved by `offset`, and then wrapped into the board's bounds. Those beyond a wall
    /// are left out.
    pub fn wrapped(&self, offset: Point, topology: Topology) -> Self {
        let mut moved = CellsBuilder::default();
        for word in self.words.iter().map(|word| word.moved(offset)) {
            for piece in topology.pieces(word.bounds()) {
                moved.extend(word.clipped(piece.unrolled.columns()).placed(piece.to_board));
            }
        }
        moved.finish()
    }

    pub fn union(&self, other: &Self) -> Self {
        self.words.iter().chain(&other.words).copied().collect()
    }

    /// Returns the cells of this set that are not in `other`.
    pub fn without(&self, other: &Self) -> Self {
        let mut theirs = other.words.iter().peekable();
        let left = self
            .words
            .iter()
            .map(|&word| Word { bits: word.bits & !bits_at(&mut theirs, word.x, word.y), ..word });
        Self { words: left.filter(|word| word.bits != 0).collect() }
    }

    /// Returns the cells of `region` that are not in this set.
    pub fn complement(&self, region: Rect) -> Self {
        let mut live = self.rows(region.rows()).iter().peekable();
        let grid =
            Rect::spanning(region.x.div_euclid(64)..div_ceil(region.right(), 64), region.rows());
        grid.points()
            .map(|Point { x, y }| {
                let x = x * 64;
                Word { x, y, bits: !bits_at(&mut live, x, y) }.clipped(region.columns())
            })
            .collect()
    }
}

/// Advances `words` past (`x`, `y`), and returns the bits of the word there, or 0 if there is none.
fn bits_at(words: &mut Peekable<slice::Iter<Word>>, x: i64, y: i64) -> u64 {
    while words.next_if(|word| (word.y, word.x) < (y, x)).is_some() {}
    words.next_if(|word| (word.y, word.x) == (y, x)).map_or(0, |word| word.bits)
}

/// Gathers cells in any order. Reading order is the fastest.
#[derive(Debug, Default)]
pub struct CellsBuilder {
    words: Vec<Word>,
}

impl CellsBuilder {
    /// Returns the memory that the gathered words take.
    pub fn bytes(&self) -> u64 {
        size_of_val(&*self.words) as u64
    }

    #[inline]
    pub fn add(&mut self, word: Word) {
        let [low, high] = word.aligned();
        self.add_aligned(low);
        self.add_aligned(high);
    }

    pub fn add_run(&mut self, columns: Range<i64>, y: i64) {
        for x in columns.clone().step_by(64) {
            self.add(Word { x, y, bits: low_bits(columns.end - x) });
        }
    }

    #[inline]
    fn add_aligned(&mut self, word: Word) {
        match self.words.last_mut() {
            _ if word.bits == 0 => {}
            Some(last) if (last.x, last.y) == (word.x, word.y) => last.bits |= word.bits,
            _ => self.words.push(word),
        }
    }

    pub fn finish(mut self) -> Cells {
        self.words.sort_unstable_by_key(|word| (word.y, word.x));
        self.words.dedup_by(|word, kept| {
            let same_place = (word.x, word.y) == (kept.x, kept.y);
            kept.bits |= if same_place { word.bits } else { 0 };
            same_place
        });
        Cells { words: self.words }
    }
}

impl Extend<Word> for CellsBuilder {
    fn extend<I: IntoIterator<Item = Word>>(&mut self, words: I) {
        words.into_iter().for_each(|word| self.add(word));
    }
}

impl FromIterator<Word> for Cells {
    fn from_iter<I: IntoIterator<Item = Word>>(words: I) -> Self {
        let mut builder = CellsBuilder::default();
        builder.extend(words);
        builder.finish()
    }
}

impl FromIterator<Point> for Cells {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        points.into_iter().map(|Point { x, y }| Word { x, y, bits: 1 }).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_reach_both_ends_of_a_word() {
        let word = Word { x: -3, y: 0, bits: 0b1101 | 0b11 << 62 };
        assert_eq!(word.runs().collect::<Vec<_>>(), [-3..-2, -1..1, 59..61]);
    }

    #[test]
    fn the_order_of_gathering_does_not_matter() {
        let points = [(70, 2), (-1, 2), (0, -5), (70, 2), (71, 2)].map(|(x, y)| Point::new(x, y));
        let cells: Cells = points.into_iter().collect();
        assert_eq!(cells, points.into_iter().rev().collect());
        assert_eq!((cells.population(), cells.bounds()), (4, Some(Rect::new(-1, -5, 73, 8))));
    }

    #[test]
    fn a_complement_holds_exactly_the_other_cells() {
        let (region, live) = (Rect::new(-70, -1, 150, 3), |p: &Point| (p.x * 7 + p.y) % 5 == 0);
        let cells: Cells = region.grown(80).points().filter(live).collect();
        assert_eq!(cells.complement(region), region.points().filter(|p| !live(p)).collect());
    }
}

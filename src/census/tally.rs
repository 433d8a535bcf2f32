//! Counts of each kind of object, with the first few examples.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::catalogue::Specimen;
use super::names;
use crate::geometry::{Point, Rect};

/// The number of examples that are kept for each kind of object.
const EXAMPLES: usize = 10;

/// The bounding box of an object on a board. Places sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    pub y: i64,
    pub x: i64,
    pub width: i64,
    pub height: i64,
}

impl Place {
    pub(super) fn new(Point { x, y }: Point, Rect { width, height, .. }: Rect) -> Self {
        Self { y, x, width, height }
    }

    pub fn bounds(self) -> Rect {
        Rect::new(self.x, self.y, self.width, self.height)
    }
}

/// The count of one kind of object. An example `E` is a [`Place`] on a board, or the number of a soup.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Count<E> {
    pub apgcode: String,
    pub name: Option<String>,
    pub count: u64,
    /// The total population of these objects, in the phases in which they were found.
    pub cells: u64,
    /// The first ten examples in sorted order, however the work was shared between threads.
    pub examples: Vec<E>,
}

impl<E: Ord> Count<E> {
    pub(super) fn none(apgcode: &str) -> Self {
        Self { apgcode: apgcode.to_owned(), name: None, count: 0, cells: 0, examples: Vec::new() }
    }

    #[inline]
    pub(super) fn add(&mut self, cells: u64, example: E) {
        (self.count, self.cells) = (self.count + 1, self.cells + cells);
        self.offer(example);
    }

    #[inline]
    fn offer(&mut self, example: E) {
        if self.examples.get(EXAMPLES - 1).is_none_or(|last| example < *last)
            && let Err(at) = self.examples.binary_search(&example)
        {
            self.examples.insert(at, example);
            self.examples.truncate(EXAMPLES);
        }
    }

    /// Adds up counts of the same kind, and names them if they are to have `names`.
    /// Sorts the commonest first, and ties by fewest cells.
    pub(super) fn merged(counts: impl IntoIterator<Item = Self>, names: bool) -> Vec<Self> {
        let mut kinds = BTreeMap::new();
        for Self { apgcode, count, cells, examples, .. } in counts {
            let sum = kinds.entry(apgcode).or_insert_with_key(|apgcode| Self::none(apgcode));
            sum.count = sum.count.saturating_add(count);
            sum.cells = sum.cells.saturating_add(cells);
            examples.into_iter().for_each(|example| sum.offer(example));
        }
        let mut counts: Vec<Self> = kinds.into_values().filter(|kind| kind.count > 0).collect();
        counts
            .iter_mut()
            .filter(|_| names)
            .for_each(|kind| kind.name = names::name_of(&kind.apgcode).map(str::to_owned));
        counts.sort_by_key(|kind| (std::cmp::Reverse(kind.count), kind.cells));
        counts
    }
}

/// One thread's counts of the specimens of one catalogue.
pub struct ObjectCounts<E>(pub Vec<Count<E>>);

impl<E: Ord> ObjectCounts<E> {
    #[inline]
    pub fn add(&mut self, specimen: &Specimen, example: E) {
        if self.0.len() <= specimen.species {
            self.0.resize_with(specimen.species + 1, || Count::none(""));
        }
        let count = &mut self.0[specimen.species];
        if count.count == 0 {
            count.apgcode = specimen.apgcode.to_string();
        }
        count.add(specimen.population, example);
    }
}

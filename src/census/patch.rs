//! A small pattern of many states, alone on the plane, with a byte for each cell of its box.

use std::hash::BuildHasher;

use crate::engine::FlatTree;
use crate::geometry::{Point, Rect};
use crate::pattern::States;

/// The cells that are stepped at once.
const LANES: usize = 8;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Patch {
    /// The smallest box around the cells that are not empty.
    pub bounds: Rect,
    cells: Vec<u8>,
}

impl Patch {
    pub fn area(&self) -> u64 {
        self.cells.len() as u64
    }

    /// Whether both have the same cells, wherever they stand.
    pub fn is_like(&self, other: &Self) -> bool {
        self.bounds.width == other.bounds.width && self.cells == other.cells
    }

    pub fn hash_of_shape(&self) -> u64 {
        rustc_hash::FxBuildHasher.hash_one((self.bounds.width, &self.cells))
    }

    pub fn states(&self) -> States {
        self.bounds
            .points()
            .zip(self.cells.iter().copied())
            .filter(|&(_, state)| state != 0)
            .collect()
    }

    pub fn stepped(&self, tree: &FlatTree) -> Self {
        if self.cells.is_empty() {
            return Self::default();
        }
        // There is a cell on each side to grow into, and one more for that to look at.
        let (around, width) = (self.bounds.grown(2), self.bounds.width as usize);
        let (stride, rows) = (around.width as usize, around.height as usize);
        let mut now = vec![0; stride * rows + LANES];
        for (row, cells) in now[2 * stride + 2..].chunks_mut(stride).zip(self.cells.chunks(width)) {
            row[..width].copy_from_slice(cells);
        }
        let (first, last) = (stride + 1, stride * (rows - 1) - 1);
        let next = (first..last).step_by(LANES).flat_map(|at| tree.step::<LANES>(&now, stride, at));
        let cell =
            |at: usize| around.corner() + Point::new((at % stride) as i64, (at / stride) as i64);
        (first..last)
            .zip(next)
            .filter(|&(_, state)| state != 0)
            .map(|(at, state)| (cell(at), state))
            .collect()
    }
}

impl FromIterator<(Point, u8)> for Patch {
    fn from_iter<I: IntoIterator<Item = (Point, u8)>>(cells: I) -> Self {
        let listed = Vec::from_iter(cells);
        let bounds = listed
            .iter()
            .map(|&(cell, _)| Rect::of_cell(cell))
            .reduce(Rect::union)
            .unwrap_or_default();
        let mut cells = vec![0; (bounds.width * bounds.height) as usize];
        for (Point { x, y }, state) in listed {
            cells[((y - bounds.y) * bounds.width + x - bounds.x) as usize] = state;
        }
        Self { bounds, cells }
    }
}

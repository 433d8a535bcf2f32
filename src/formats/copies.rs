//! Copies of cells that a file asks for: Xlife's includes, and LifeViewer's pastes.

use super::limits;
use crate::geometry::{Orientation, Point, Rect};
use crate::pattern::Cells;

/// Counts the work of copying, because a few lines that copy copies can stand for any number of cells.
pub struct CopyCounter {
    allowance: u128,
}

impl CopyCounter {
    /// Makes a counter whose allowance suits a file that is `bytes` long.
    pub fn new(bytes: usize) -> Self {
        Self { allowance: limits::COPIED_CELLS + 8 * bytes as u128 }
    }

    pub fn spend(&mut self, cells: u128) -> Result<(), &'static str> {
        let left = self.allowance.checked_sub(cells);
        self.allowance = left.ok_or(
            "this file copies more cells than the limit of 2^21, plus 8 for each of its bytes",
        )?;
        Ok(())
    }

    /// Returns `cells` turned about the origin and then moved, and counts them against the allowance.
    pub fn copy(
        &mut self,
        cells: &Cells,
        orientation: Orientation,
        by: Point,
    ) -> Result<Cells, &'static str> {
        self.spend(cells.population())?;
        let copy: Cells = cells.points().map(|cell| orientation.of(cell) + by).collect();
        let is_inside = copy.bounds().is_none_or(|bounds| Rect::EVERYWHERE.contains(bounds));
        is_inside.then_some(copy).ok_or("this copy is too far out: coordinates stop at 2^60")
    }
}

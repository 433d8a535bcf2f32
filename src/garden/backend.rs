//! What the CPU's garden and the GPU's have in common.

use super::cell::Cell;
use super::table::{GenerationKeys, Table, Tally};
use crate::engine::Result;
use crate::geometry::Rect;
use crate::gpu::Backup;
use crate::memory::Budget;
use crate::topology::Topology;
use crate::view::{ShadeTarget, View};

/// Holds and steps a garden's cells. Regions are measured from the top-left cell.
pub(super) trait Backend: Send {
    /// The most generations that one call of [`Self::step`] should take.
    fn batch(&self) -> u64 {
        1
    }

    /// Returns a tally for each of `days`.
    fn step(&mut self, table: &Table, before: Tally, days: &[GenerationKeys])
    -> Result<Vec<Tally>>;
    fn count(&mut self, table: &Table, before: Tally) -> Result<Tally>;
    fn read(&mut self, region: Rect) -> Result<Vec<Cell>>;
    fn write(&mut self, region: Rect, cells: &[Cell]) -> Result<()>;
    fn shade(
        &mut self,
        table: &Table,
        topology: Topology,
        view: &View,
        target: &mut dyn ShadeTarget,
    ) -> Result<()>;

    /// A copy of the cells with a region for each of `bands`, if they are on a device.
    fn backup(&self, _bands: &[Rect], _budget: &Budget) -> Option<Result<Backup>> {
        None
    }

    fn restore(&mut self, backup: &Backup, bands: &[Rect]) -> Result<()> {
        let mut bands = bands.iter().enumerate();
        bands.try_for_each(|(region, &band)| self.write(band, &backup.read(region)?))
    }
}

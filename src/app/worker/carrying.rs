//! Moves and turns a selection, without picking up whatever it passes over.

use super::Session;
use crate::geometry::{Orientation, Point, Rect};
use crate::pattern::{Cells, Generation};
use crate::simulation::{Edit, Error};

/// A selection that has been moved, and is still selected.
pub struct Carried {
    region: Rect,
    /// These are its own cells, where they are in the region.
    cells: Cells,
    /// These were alive in the region before it came, and are within the board's bounds.
    beneath: Cells,
    /// It holds only while the board is at this generation and revision.
    when: (Generation, u64),
}

impl Session {
    fn when(&self) -> (Generation, u64) {
        (self.timeline.generation(), self.timeline.standing().shown_revision)
    }

    fn carried_in(&self, region: Rect) -> Option<&Carried> {
        self.carried
            .as_ref()
            .filter(|carried| (carried.region, carried.when) == (region, self.when()))
    }

    /// The cells that a move of the selection in `region` would take along.
    pub fn selected_cells(&mut self, region: Rect) -> Result<Cells, Error> {
        self.timeline.halt()?;
        match self.carried_in(region) {
            Some(carried) => Ok(carried.cells.clone()),
            None => self.cells_in(region),
        }
    }

    fn cells_in(&mut self, region: Rect) -> Result<Cells, Error> {
        self.timeline.world().life().map_or(Ok(Cells::default()), |life| life.cells_across(region))
    }

    /// Turns the selection in `region`, and lays it down with its corner at a place.
    pub fn carry(
        &mut self,
        region: Rect,
        orientation: Orientation,
        corner: Point,
    ) -> Result<(), Error> {
        let (cells, topology) = (self.selected_cells(region)?, self.timeline.world().topology());
        let on_the_board = |cells: &Cells| cells.wrapped(Point::default(), topology);
        let beneath = self.carried_in(region).map(|carried| carried.beneath.clone());
        let lifted = on_the_board(&cells).without(&beneath.clone().unwrap_or_default());
        let shift = corner - region.oriented(orientation).corner();
        let target = region.oriented(orientation).moved(shift);
        let covered = on_the_board(&self.cells_in(target)?).without(&lifted);
        let cells =
            if orientation == Orientation::AS_IT_IS { cells } else { cells.oriented(orientation) };
        let cells = cells.moved(shift);
        if beneath.is_none_or(|beneath| beneath.is_empty()) {
            self.edit(Edit::Move(region, orientation, corner), false)?;
        } else {
            self.edit(Edit::Paint(lifted.into(), false), false)?;
            self.edit(Edit::Paint(cells.clone().into(), true), true)?;
        }
        self.carried = Some(Carried { region: target, cells, beneath: covered, when: self.when() });
        Ok(())
    }
}

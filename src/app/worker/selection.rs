//! Copies, moves and turns a selection, without picking up whatever it passes over.

use super::Worker;
use crate::app::protocol::SelectionMove;
use crate::formats;
use crate::geometry::{Orientation, Point, Rect};
use crate::pattern::{Generation, States};
use crate::simulation::{Edit, Error};

/// The largest number of live cells that can be copied to the clipboard.
const COPIED_CELLS: u128 = 1 << 25;

/// A selection that has been moved, and is still selected.
pub struct MovedSelection {
    region: Rect,
    /// The selection's own cells, at their places in the region.
    cells: States,
    /// The cells that were in the region before the selection covered it, wrapped onto the board.
    beneath: States,
    /// The generation and revision of the board after the move. The record is valid only while they last.
    when: (Generation, u64),
}

impl Worker {
    fn when(&self) -> (Generation, u64) {
        (self.timeline.generation(), self.timeline.status().shown_revision)
    }

    fn moved_selection_in(&self, region: Rect) -> Option<&MovedSelection> {
        self.moved_selection
            .as_ref()
            .filter(|moved| (moved.region, moved.when) == (region, self.when()))
    }

    /// The cells that a move of the selection in `region` would take along.
    pub fn selected_cells(&mut self, region: Rect) -> Result<States, Error> {
        match self.moved_selection_in(region) {
            Some(moved) => Ok(moved.cells.clone()),
            None => self.cells_in(region),
        }
    }

    fn cells_in(&mut self, region: Rect) -> Result<States, Error> {
        self.timeline
            .world()
            .life()
            .map_or(Ok(States::default()), |life| life.states_across(region))
    }

    pub fn move_selection(
        &mut self,
        SelectionMove { region, orientation, corner }: SelectionMove,
    ) -> Result<(), Error> {
        let (cells, topology) = (self.selected_cells(region)?, self.timeline.world().topology());
        let on_the_board = |cells: &States| cells.wrapped(Point::default(), topology);
        let beneath = self.moved_selection_in(region).map(|moved| moved.beneath.clone());
        let lifted = on_the_board(&cells).occupied();
        let shift = corner - region.oriented(orientation).corner();
        let target = region.oriented(orientation).moved(shift);
        let uncovered = beneath.unwrap_or_default();
        let in_the_way = on_the_board(&self.cells_in(target)?);
        let covered = uncovered.only(&in_the_way.occupied()).over(&in_the_way.without(&lifted));
        let cells =
            if orientation == Orientation::IDENTITY { cells } else { cells.oriented(orientation) };
        let cells = cells.moved(shift);
        if uncovered.is_empty() {
            self.edit(Edit::Move(region, orientation, corner), false)?;
        } else {
            self.edit(Edit::Paint(lifted.into(), false), false)?;
            self.edit(Edit::Lay(on_the_board(&cells).over(&uncovered).into()), true)?;
        }
        self.moved_selection =
            Some(MovedSelection { region: target, cells, beneath: covered, when: self.when() });
        Ok(())
    }

    /// Returns the cells of `region` as RLE, and erases them if `cuts` is set.
    pub fn copy(&mut self, region: Rect, cuts: bool) -> Result<String, Error> {
        let cells = self.cells_in(region)?;
        if cells.population() > COPIED_CELLS {
            return Err(Error::TooMuchAtOnce);
        }
        let rule =
            self.timeline.world().life().map(|life| life.header().rule.clone()).unwrap_or_default();
        if cuts {
            self.edit(Edit::Erase(region), false)?;
        }
        Ok(formats::rle_of(cells, rule))
    }
}

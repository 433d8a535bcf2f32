//! The edits that a user can make to a world, as data that can be replayed.

use std::sync::Arc;

use super::{BAND_CELLS, Error, Simulation, WorldKind, credit};
use crate::engine::{Checkpoint, EngineError};
use crate::garden::{Placeable, Rules};
use crate::geometry::{Orientation, Point, Rect};
use crate::pattern::{Cells, CellsBuilder, Word};
use crate::progress::Stopped;
use crate::rule::Rule;
use crate::soup::Soup;

/// The lower and upper limits on the memory that an edit's cells may take at once. Between them, an edit may
/// take a quarter of what is left in the budget.
const EDIT_MEMORY_LIMITS: [u64; 2] = [12 << 20, 400 << 20];
/// The most cells that an edit fills.
const FILLED_CELLS: u128 = 1 << 34;

/// One change to a world. Its coordinates may lie beyond a seam, and what lies beyond a wall is left out.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Brings cells to life, or kills them.
    Paint(Arc<Cells>, bool),
    /// Kills what is in a region.
    Erase(Rect),
    /// Kills everything, and drops the name and the credit that went with it.
    Clear,
    /// Replaces what is in a region with a soup.
    Fill(Rect, Soup),
    /// Cuts out the live cells of a region, reorients them, and adds them to the board with the region's
    /// corner at the given point.
    Move(Rect, Orientation, Point),
    Rule(Rule),
    /// Puts something on these cells of a garden.
    Place(Arc<Cells>, Placeable),
    Species(Box<Rules>),
    /// Fixes the cell of a weave at this pixel to the brush with this index.
    Pin(Point, usize),
}

impl Simulation {
    /// Returns the live cells of a region that may cross seams, in the region's unwrapped coordinates.
    pub fn cells_across(&mut self, region: Rect) -> Result<Cells, Error> {
        let mut cells = CellsBuilder::default();
        let room = (self.engine.budget().available().0 / 4)
            .clamp(EDIT_MEMORY_LIMITS[0], EDIT_MEMORY_LIMITS[1]);
        for piece in self.header.topology.pieces(region) {
            let to_unrolled = piece.to_unrolled();
            let outcome = self.engine.read(piece.board(), &mut |words| {
                cells.extend(words.iter().flat_map(|word| word.placed(to_unrolled)));
                if cells.bytes() > room { Err(Stopped.into()) } else { Ok(()) }
            });
            match outcome {
                Err(EngineError::Stopped(_)) => return Err(Error::TooMuchAtOnce),
                outcome => outcome?,
            }
        }
        Ok(cells.finish())
    }

    /// See [`World::edit`](super::World::edit).
    pub fn edit(&mut self, edit: &Edit) -> Result<(), Error> {
        let touched = match *edit {
            Edit::Place(..) | Edit::Species(_) | Edit::Pin(..) => {
                return Err(Error::WrongKind("that edit", WorldKind::LIFE));
            }
            Edit::Rule(rule) if rule == self.header.rule => return Ok(()),
            Edit::Clear | Edit::Rule(_) => None,
            Edit::Paint(ref cells, _) => Some(cells.bounds().unwrap_or_default()),
            Edit::Erase(region) | Edit::Fill(region, _) => Some(region),
            Edit::Move(region, way, corner) => {
                let turned = region.oriented(way);
                Some(region.union(turned.moved(corner - turned.corner())))
            }
        };
        self.untouched_soup = None;
        self.apply(edit)?;
        // An edit may break the metapixels, and then their field must stop growing.
        let now = self.header.generation;
        self.machine.take_if(|machine| touched.is_none_or(|it| !machine.outlasts_edit(it, now)));
        credit::note_edit(&mut self.header);
        Ok(())
    }

    fn apply(&mut self, edit: &Edit) -> Result<(), Error> {
        match *edit {
            Edit::Paint(ref cells, alive) => self.paint(cells, alive),
            Edit::Erase(region) => self.erase(region),
            Edit::Clear => {
                (self.header.name, self.header.comments) = Default::default();
                Ok(self.engine.clear()?)
            }
            Edit::Fill(region, soup) => self.fill(region, soup),
            Edit::Move(region, orientation, corner) => {
                let cells = self.cells_across(region)?;
                self.paint(&cells, false)?;
                let turned = if orientation == Orientation::IDENTITY {
                    cells
                } else {
                    cells.oriented(orientation)
                };
                self.paint(&turned.moved(corner - region.oriented(orientation).corner()), true)
            }
            Edit::Rule(rule) => {
                let cells = self.checkpoint()?;
                self.restore_cells(rule, &cells)
            }
            Edit::Place(..) | Edit::Species(_) | Edit::Pin(..) => {
                unreachable!("`edit` refuses these")
            }
        }
    }

    fn paint(&mut self, cells: &Cells, alive: bool) -> Result<(), Error> {
        let (topology, bounds) = (self.header.topology, cells.bounds());
        if let Some(bounds) = bounds.filter(|&bounds| alive && topology.bounds().contains(bounds)) {
            self.widen_torus(bounds)?;
        }
        Ok(match bounds {
            None => Ok(()),
            Some(bounds) if topology.bounds().contains(bounds) => self.engine.set(cells, alive),
            Some(bounds) if !topology.is_finite() && !Rect::EVERYWHERE.contains(bounds) => {
                Err(EngineError::EdgeOfPlane)
            }
            Some(_) => self.engine.set(&cells.wrapped(Point::default(), topology), alive),
        }?)
    }

    fn erase(&mut self, region: Rect) -> Result<(), Error> {
        if self.bounds()?.is_none_or(|live| region.contains(live)) {
            return Ok(self.engine.clear()?);
        }
        // On a finite board, working in bands limits the memory used. An infinite one is sparse, and may be too tall to
        // split into bands.
        let bands = self
            .header
            .topology
            .finite()
            .map_or(vec![region], |_| region.bands(BAND_CELLS).collect());
        bands.into_iter().try_for_each(|band| {
            let cells = self.cells_across(band)?;
            self.paint(&cells, false)
        })
    }

    fn fill(&mut self, region: Rect, soup: Soup) -> Result<(), Error> {
        if region.area() > FILLED_CELLS || region.width > BAND_CELLS {
            return Err(Error::TooMuchAtOnce);
        }
        self.erase(region)?;
        region.bands(BAND_CELLS).try_for_each(|band| {
            let places = band
                .rows()
                .flat_map(|y| (0..).zip(band.columns().step_by(64)).map(move |(n, x)| (n, x, y)));
            let words = places.map(|(n, x, y)| {
                let [low, high] = soup.words(2 * n, (y - region.y) as u32).map(u64::from);
                Word { x, y, bits: high << 32 | low }.clipped(band.columns())
            });
            self.paint(&words.collect(), true)
        })
    }

    pub(super) fn checkpoint(&mut self) -> Result<Checkpoint, Error> {
        Ok(self
            .untouched_soup
            .map_or_else(|| self.engine.checkpoint(), |soup| Ok(Checkpoint::of_soup(soup)))?)
    }

    /// Replaces the rule and the cells.
    pub(super) fn restore_cells(&mut self, rule: Rule, cells: &Checkpoint) -> Result<(), Error> {
        if rule != self.header.rule {
            self.engine = self.settings.engine_for(rule, self.header.topology, cells.backup())?;
            self.header.rule = rule;
        }
        self.untouched_soup = None;
        Ok(self.engine.restore(cells)?)
    }
}

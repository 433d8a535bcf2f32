//! The edits that a user can make to a world, as data that can be replayed.

use std::sync::Arc;

use super::{BAND_CELLS, Error, Simulation, WorldKind, credit};
use crate::engine::{self, Checkpoint, EngineError};
use crate::garden::{Placeable, Rules};
use crate::geometry::{Orientation, Point, Rect};
use crate::pattern::{Cells, CellsBuilder, States, StatesBuilder, Word};
use crate::progress::Stopped;
use crate::rule::AnyRule;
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
    /// Lays cells on the board in their states. A state that the rule lacks becomes 1.
    Lay(Arc<States>),
    /// Kills what is in a region.
    Erase(Rect),
    /// Kills everything, and drops the name and the credit that went with it.
    Clear,
    /// Replaces what is in a region with a soup.
    Fill(Rect, Soup),
    /// Cuts out the cells of a region, reorients them, and adds them to the board with the region's
    /// corner at the given point.
    Move(Rect, Orientation, Point),
    /// Changes the rule, and the states with it: see [`AnyRule::states_under`].
    Rule(AnyRule),
    /// Puts something on these cells of a garden.
    Place(Arc<Cells>, Placeable),
    Species(Box<Rules>),
    /// Fixes the cell of a weave at this pixel to the brush with this index.
    Pin(Point, usize),
}

fn unless_too_much(outcome: engine::Result<()>) -> Result<(), Error> {
    match outcome {
        Err(EngineError::Stopped(_)) => Err(Error::TooMuchAtOnce),
        outcome => Ok(outcome?),
    }
}

impl Simulation {
    /// Returns the live cells of a region that may cross seams, in the region's unwrapped coordinates.
    pub fn cells_across(&mut self, region: Rect) -> Result<Cells, Error> {
        let (mut cells, room) = (CellsBuilder::default(), self.room_for_an_edit());
        for piece in self.header.topology.pieces(region) {
            let to_unrolled = piece.to_unrolled();
            unless_too_much(self.engine.read(piece.board(), &mut |words| {
                cells.extend(words.iter().flat_map(|word| word.placed(to_unrolled)));
                if cells.bytes() > room { Err(Stopped.into()) } else { Ok(()) }
            }))?;
        }
        Ok(cells.finish())
    }

    /// Works like [`Self::cells_across`], for all the cells that are not empty and their states.
    pub fn states_across(&mut self, region: Rect) -> Result<States, Error> {
        if self.header.rule.states() == 2 {
            return self.cells_across(region).map(States::from);
        }
        let (mut cells, room) = (StatesBuilder::default(), self.room_for_an_edit());
        for piece in self.header.topology.pieces(region) {
            unless_too_much(self.engine.read_states(piece.board(), &mut |words| {
                words.iter().for_each(|word| cells.add_placed(word, piece.to_unrolled()));
                if cells.bytes() > room { Err(Stopped.into()) } else { Ok(()) }
            }))?;
        }
        Ok(cells.finish())
    }

    fn room_for_an_edit(&self) -> u64 {
        (self.engine.budget().available().0 / 4).clamp(EDIT_MEMORY_LIMITS[0], EDIT_MEMORY_LIMITS[1])
    }

    /// See [`World::edit`](super::World::edit).
    pub fn edit(&mut self, edit: &Edit) -> Result<(), Error> {
        let touched = match *edit {
            Edit::Place(..) | Edit::Species(_) | Edit::Pin(..) => {
                return Err(Error::WrongKind("that edit", WorldKind::LIFE));
            }
            Edit::Rule(ref rule) if *rule == self.header.rule => return Ok(()),
            Edit::Clear | Edit::Rule(_) => None,
            Edit::Paint(ref cells, _) => Some(cells.bounds().unwrap_or_default()),
            Edit::Lay(ref cells) => Some(cells.bounds().unwrap_or_default()),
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
            Edit::Lay(ref cells)
                if usize::from(cells.highest_state()) < self.header.rule.states() =>
            {
                self.lay(cells)
            }
            Edit::Lay(ref cells) => {
                let states = self.header.rule.states();
                self.lay(
                    &cells
                        .mapped(&std::array::from_fn(|it| if it < states { it as u8 } else { 1 })),
                )
            }
            Edit::Erase(region) => self.erase(region),
            Edit::Clear => {
                (self.header.name, self.header.comments) = Default::default();
                Ok(self.engine.clear()?)
            }
            Edit::Fill(region, soup) => self.fill(region, soup),
            Edit::Move(region, orientation, corner) => {
                let cells = self.states_across(region)?;
                self.paint(&cells.occupied(), false)?;
                let turned = if orientation == Orientation::IDENTITY {
                    cells
                } else {
                    cells.oriented(orientation)
                };
                self.lay(&turned.moved(corner - region.oriented(orientation).corner()))
            }
            Edit::Rule(ref rule) => self.change_rule(rule),
            Edit::Place(..) | Edit::Species(_) | Edit::Pin(..) => {
                unreachable!("`edit` refuses these")
            }
        }
    }

    /// Gets ready to change the cells within `bounds`. Returns whether they have to be wrapped onto the board.
    fn prepare_for(&mut self, bounds: Rect, adds_cells: bool) -> Result<bool, Error> {
        let topology = self.header.topology;
        let is_inside = topology.bounds().contains(bounds);
        if is_inside && adds_cells {
            self.widen_torus(bounds)?;
        } else if !topology.is_finite() && !Rect::EVERYWHERE.contains(bounds) {
            return Err(EngineError::EdgeOfPlane.into());
        }
        Ok(!is_inside)
    }

    fn paint(&mut self, cells: &Cells, alive: bool) -> Result<(), Error> {
        let Some(bounds) = cells.bounds() else { return Ok(()) };
        let wrapped = self
            .prepare_for(bounds, alive)?
            .then(|| cells.wrapped(Point::default(), self.header.topology));
        Ok(self.engine.set(wrapped.as_ref().unwrap_or(cells), alive)?)
    }

    fn lay(&mut self, cells: &States) -> Result<(), Error> {
        let Some(bounds) = cells.bounds() else { return Ok(()) };
        let wrapped = self
            .prepare_for(bounds, true)?
            .then(|| cells.wrapped(Point::default(), self.header.topology));
        Ok(self.engine.set_states(wrapped.as_ref().unwrap_or(cells))?)
    }

    pub(super) fn change_rule(&mut self, rule: &AnyRule) -> Result<(), Error> {
        if rule.two_state().and(self.header.rule.two_state()).is_some() {
            let cells = self.checkpoint()?;
            return self.restore_cells(rule, &cells);
        }
        let mut changed = self.settings.engine_for(rule, self.header.topology, None)?;
        engine::convert_cells(&mut *self.engine, &mut *changed)?;
        (self.engine, self.header.rule, self.untouched_soup) = (changed, rule.clone(), None);
        Ok(())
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
            let cells = self.states_across(band)?.into_occupied();
            self.paint(&cells, false)
        })
    }

    fn fill(&mut self, region: Rect, soup: Soup) -> Result<(), Error> {
        if region.area() > FILLED_CELLS || region.width > BAND_CELLS {
            return Err(Error::TooMuchAtOnce);
        }
        self.erase(region)?;
        let soup = soup.suited_to(&self.header.rule);
        region.bands(BAND_CELLS).try_for_each(|band| {
            let places = band
                .rows()
                .flat_map(|y| (0..).zip(band.columns().step_by(64)).map(move |(n, x)| (n, x, y)));
            let words = places.map(|(n, x, y)| {
                let [low, high] = soup.words(2 * n, (y - region.y) as u32).map(u64::from);
                Word { x, y, bits: high << 32 | low }.clipped(band.columns())
            });
            self.lay(&soup.with_states(words.collect(), &self.header.rule))
        })
    }

    pub(super) fn checkpoint(&mut self) -> Result<Checkpoint, Error> {
        Ok(self
            .untouched_soup
            .map_or_else(|| self.engine.checkpoint(), |soup| Ok(Checkpoint::of_soup(soup)))?)
    }

    /// Replaces the rule and the cells.
    pub(super) fn restore_cells(
        &mut self,
        rule: &AnyRule,
        cells: &Checkpoint,
    ) -> Result<(), Error> {
        if *rule != self.header.rule {
            self.engine = self.settings.engine_for(rule, self.header.topology, cells.backup())?;
            self.header.rule = rule.clone();
        }
        self.untouched_soup = None;
        Ok(self.engine.restore(cells)?)
    }
}

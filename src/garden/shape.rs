//! The shapes that a garden can have.

use super::Error;
use crate::geometry::Rect;
use crate::topology::{FiniteGrid, Topology};

/// The side of the tiles in which animals take their turns in order.
pub const TILE: u32 = 8;
pub(super) const FENCED_SIDE: u32 = 20;
/// The sides of a torus are multiples of this, so that the tiles' colours alternate all the way round.
pub(super) const SIDE_MULTIPLE: i64 = 2 * TILE as i64;

/// A garden's size, and whether it is fenced or wraps round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GardenShape {
    /// The classic plot of 20 by 20. It is stepped as a corner of a torus of rock.
    Fenced,
    /// A torus of this width and height. Create it with [`Self::torus`], which checks the size.
    Torus([u32; 2]),
}

impl GardenShape {
    pub const MAX_SIDE: i64 = 32768;

    pub fn torus(size: [i64; 2]) -> Result<Self, Error> {
        let nearest = size.map(|side| {
            (side.saturating_add(SIDE_MULTIPLE / 2) / SIDE_MULTIPLE * SIDE_MULTIPLE)
                .clamp(SIDE_MULTIPLE, Self::MAX_SIDE)
        });
        if nearest == size {
            Ok(Self::Torus(size.map(|side| side as u32)))
        } else {
            Err(Error::Size(nearest))
        }
    }

    /// Returns the size of the torus that is stepped, which is larger than the plot if there is a fence.
    pub fn size(self) -> [u32; 2] {
        match self {
            Self::Fenced => [32; 2],
            Self::Torus(size) => size,
        }
    }

    pub(super) fn stored(self) -> Rect {
        Rect::new(0, 0, self.size()[0].into(), self.size()[1].into())
    }

    /// Returns the cells that anything can live in, measured from the top-left stored cell.
    pub(super) fn plot(self) -> Rect {
        match self {
            Self::Fenced => Rect::new(1, 1, FENCED_SIDE.into(), FENCED_SIDE.into()),
            Self::Torus(_) => self.stored(),
        }
    }

    /// A garden's top-left cell is at its topology's anchor.
    pub fn topology(self) -> Topology {
        let torus = FiniteGrid::torus(self.size()[0].into(), self.size()[1].into()).ok();
        torus.filter(|_| self != Self::Fenced).map_or(Topology::PLANE, Topology::from)
    }

    /// The cells that anything can live in.
    pub fn bounds(self) -> Rect {
        self.plot().moved(self.topology().anchor())
    }
}

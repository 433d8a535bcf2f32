//! The grids that have a fixed number of cells, which is what soups and the GPU need.

use std::fmt;
use std::str::FromStr;

use super::{Edges, Topology, TopologyError};
use crate::geometry::{Point, Rect};

/// A [`Topology`] with a width and a height.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FiniteGrid(Topology);

impl Topology {
    #[inline]
    pub fn finite(self) -> Option<FiniteGrid> {
        self.is_finite().then_some(FiniteGrid(self))
    }
}

impl FiniteGrid {
    pub fn new(width: i64, height: i64, edges: Edges) -> Result<Self, TopologyError> {
        Topology::new([Some(width), Some(height)], edges).map(Self)
    }

    pub fn torus(width: i64, height: i64) -> Result<Self, TopologyError> {
        Self::new(width, height, Edges::TORUS)
    }

    /// Makes a torus with the `shift` of [`Edges::Joined`].
    pub fn shifted_torus(width: i64, height: i64, shift: Point) -> Result<Self, TopologyError> {
        Self::new(width, height, Edges::Joined { shift, twists: [false; 2] })
    }

    #[inline]
    pub fn topology(self) -> Topology {
        self.0
    }

    #[inline]
    pub fn width(self) -> i64 {
        self.bounds().width
    }

    #[inline]
    pub fn height(self) -> i64 {
        self.bounds().height
    }

    #[inline]
    pub fn edges(self) -> Edges {
        self.0.edges
    }

    /// See [`Topology::bounds`].
    #[inline]
    pub fn bounds(self) -> Rect {
        self.0.bounds()
    }
}

impl From<FiniteGrid> for Topology {
    fn from(grid: FiniteGrid) -> Self {
        grid.0
    }
}

impl fmt::Display for FiniteGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Reads the size of a torus: `4096` or `1920x1080`.
impl FromStr for FiniteGrid {
    type Err = TopologyError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let side = |text: &str| text.trim().parse().map_err(|_| TopologyError::Size);
        Self::torus(side(width)?, side(height)?)
    }
}

//! Wave function collapse, which fills a grid with tiles that fit their neighbours.
//!
//! At first every cell may be any tile. The cell of least entropy is collapsed to one, what that rules out is
//! propagated, and so on. A [`TileSet`] comes from a sample, a tile file or a Life rule, and one [`Solver`] weaves
//! them all.

mod overlap;
mod picture;
mod sets;
mod solver;
mod still_life;
mod tile_file;
mod tiles;

use std::sync::Arc;

pub use overlap::Overlap;
pub use picture::{Colour, Picture};
pub use solver::Solver;
pub use still_life::StillLife;
pub use tiles::{Brush, TileSet};

use crate::geometry::Point;
use crate::remedy::{HasRemedy, Remedy};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The most cells in a grid.
const MAX_CELLS: u64 = 1 << 24;
/// The limit on cells times tiles. Each pair of a cell and a tile takes a bit.
const MAX_BITS: u64 = 1 << 33;
/// The most pixels along the side of a picture.
const MAX_SIDE: u64 = 1 << 14;

/// Why a weave could not be set up or finished.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the sample has more than {} different windows, as a photograph would", TileSet::MAX)]
    TooManyWindows,
    #[error("the sample is {}x{}, which is smaller than a window", .0[0], .0[1])]
    SmallSample([usize; 2]),
    #[error("a picture to weave from may have at most 2048x2048 pixels")]
    LargePicture,
    #[error("the picture cannot be read: {0}")]
    Png(#[from] png::DecodingError),
    #[error("{0}")]
    TileFile(String),
    #[error(
        "a weave may have at most 2^24 cells, 2^33 cells times tiles, and {MAX_SIDE} pixels a side"
    )]
    TooLarge,
    #[error("these tiles cannot fill a grid of this size{}", if *.wraps { " that wraps" } else { "" })]
    CannotTile { wraps: bool },
    #[error("the pin at ({}, {}) contradicts the tiles or another pin", .0.x, .0.y)]
    Pin(Point),
    #[error("the pin at ({}, {}) is outside the grid", .0.x, .0.y)]
    PinOutside(Point),
    #[error("there is nothing called {name:?} to pin; there are {known}")]
    NoSuchBrush { name: String, known: String },
    #[error(
        "it ran into contradictions until it had undone {0} cells, and gave up; these tiles may not fill such a grid at all"
    )]
    GaveUp(u64),
    #[error("{0} has no still lifes on an empty background")]
    NoStillLifes(crate::rule::Rule),
    #[error("there is no letter {0:?} to write with")]
    NoLetter(char),
    #[error("the text needs at least {}x{} cells", .0[0], .0[1])]
    NoRoomForText([usize; 2]),
    #[error("a weave cannot wrap with a shift")]
    Shifted,
    #[error("a weave lies on the plane or on a torus, not on a {0}")]
    OtherGrid(crate::topology::GridKind),
    #[error("it is not finished yet")]
    Unfinished,
}

impl HasRemedy for Error {
    fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::TooManyWindows => Some(Remedy::SmallerWeaveWindow),
            Self::NoLetter(_) => Some(Remedy::UseMaskPicture),
            _ => None,
        }
    }
}

/// The built-in samples and tile sets.
pub const SAMPLES: [(&str, &[u8]); 5] = [
    ("town", include_bytes!("../../samples/town.toml")),
    ("islands", include_bytes!("../../samples/islands.png")),
    ("rooms", include_bytes!("../../samples/rooms.png")),
    ("wires", include_bytes!("../../samples/wires.png")),
    ("hedges", include_bytes!("../../samples/hedges.png")),
];

/// The cells to fill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub width: usize,
    pub height: usize,
    /// Whether opposite edges must fit together.
    pub wraps: bool,
}

/// What to weave.
#[derive(Clone)]
pub enum Design {
    Tiles(Arc<TileSet>),
    StillLife(StillLife),
}

impl Design {
    /// Returns a side for the grid, in cells, that shows the design well.
    pub fn usual_side(&self) -> usize {
        match self {
            Self::Tiles(tiles) => (200 / tiles.side()).clamp(8, 96),
            Self::StillLife(_) => 96,
        }
    }

    /// Estimates the bytes that a solver for this design takes on `grid`.
    pub fn memory_for(&self, grid: Grid) -> u64 {
        let tiles = match self {
            Self::Tiles(tiles) => tiles.count(),
            Self::StillLife(still_life) => StillLife::neighbourhoods(still_life.rule).len(),
        };
        // A larger grid is refused for its size.
        let cells = (grid.width as u64).saturating_mul(grid.height as u64).min(MAX_CELLS);
        cells * (8 * tiles.div_ceil(64) as u64 + 16)
    }

    /// Makes a solver for this design on `grid`.
    pub fn loom(&self, grid: Grid, seed: u64) -> Result<Solver> {
        match self {
            Self::Tiles(tiles) => Solver::new(tiles.clone(), grid, seed),
            Self::StillLife(still_life) => still_life.solver(grid, seed),
        }
    }
}

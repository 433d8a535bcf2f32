//! A cell with its eight neighbours, and which of those a rule looks at.

use crate::geometry::{Lattice, Orientation, Point};

/// Which of a block of 3 by 3 cells are alive, one bit for each:
///
/// ```text
/// 0 1 2
/// 3 4 5
/// 6 7 8
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Configuration(pub u16);

impl Configuration {
    pub const COUNT: usize = 512;
    pub const CENTRE: Self = Self(1 << 4);
    pub const FULL: Self = Self(0x1ff);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u16).map(Self)
    }

    /// Returns the one live cell at `offset` from the centre, or none if that is outside the block.
    pub fn of_cell(Point { x, y }: Point) -> Self {
        Self(if x.abs().max(y.abs()) <= 1 { 1 << (3 * y + x + 4) } else { 0 })
    }

    /// Yields the offset of each live cell from the centre, in reading order.
    pub fn cells(self) -> impl Iterator<Item = Point> + Clone {
        (0..9)
            .filter(move |bit| self.0 >> bit & 1 == 1)
            .map(|bit| Point::new(bit % 3 - 1, bit / 3 - 1))
    }

    /// Whether the centre is alive.
    pub const fn is_alive(self) -> bool {
        self.0 & Self::CENTRE.0 != 0
    }

    pub fn with_centre(self, is_alive: bool) -> Self {
        Self(self.0 & !Self::CENTRE.0 | if is_alive { Self::CENTRE.0 } else { 0 })
    }

    pub fn population(self) -> u32 {
        self.0.count_ones()
    }

    pub fn oriented(self, orientation: Orientation) -> Self {
        self.cells().map(|cell| orientation.of(cell)).collect()
    }
}

/// Gathers live cells by their offsets from the centre.
impl FromIterator<Point> for Configuration {
    fn from_iter<I: IntoIterator<Item = Point>>(cells: I) -> Self {
        Self(cells.into_iter().fold(0, |bits, cell| bits | Self::of_cell(cell).0))
    }
}

/// The cells that a rule counts as neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Neighbourhood {
    /// All eight.
    Moore,
    /// All but the north-east and the south-west.
    Hexagonal,
    /// The four that share an edge with the cell.
    VonNeumann,
}

impl Neighbourhood {
    pub const ALL: [Self; 3] = [Self::Moore, Self::Hexagonal, Self::VonNeumann];

    pub fn neighbours(self) -> Configuration {
        // Each octal digit is a row, and the top row is the last.
        Configuration(match self {
            Self::Moore => 0o757,
            Self::Hexagonal => 0o653,
            Self::VonNeumann => 0o252,
        })
    }

    /// The number of neighbours.
    pub fn size(self) -> u32 {
        self.neighbours().population()
    }

    pub fn lattice(self) -> Lattice {
        if self == Self::Hexagonal { Lattice::Hexagonal } else { Lattice::Square }
    }
}

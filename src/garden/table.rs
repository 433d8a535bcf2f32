//! What both backends read: the rules in whole numbers, and each generation's random keys.
//! `shaders/shared/garden.wgsl` declares the same records.

use bytemuck::{Pod, Zeroable};

use super::cell::Kind;
use super::rules::Rules;
pub use super::shape::TILE;
use super::shape::{FENCED_SIDE, GardenShape};
use crate::soup::mix;

/// A class of cells: those whose stage and kind, read as one number, lie in `first..first + count`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct CellClass {
    pub first: u32,
    pub count: u32,
}

impl CellClass {
    /// The cells that hold neither rock nor an animal.
    pub const FREE: Self = Self { first: 0, count: 3 };
    const PLANTS: Self = Self { first: 1, count: 2 };
    const BLOOMS: Self = Self { first: 2, count: 1 };

    const fn of(kind: Kind) -> Self {
        Self { first: (kind as u32) << 2, count: 3 }
    }

    #[inline(always)]
    pub const fn holds(self, cell: u32) -> bool {
        (cell & 15).wrapping_sub(self.first) < self.count
    }
}

/// The rules for one kind of animal, in the layout that the shaders read.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct SpeciesRules {
    pub food: CellClass,
    pub hunter: CellClass,
    pub sees: u32,
    /// How far away the animal sees a hunter, or 0 if it flees from nothing.
    pub flees: u32,
    pub meal: u32,
    pub digests: u32,
    pub splits: u32,
    pub starts: u32,
    pub grazes: u32,
    /// The bits of [`Tally::present`](super::Tally) of which one must be set for it to arrive.
    pub needs: u32,
}

/// A garden's size and rules, in the layout that the shaders read.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Table {
    pub size: [u32; 2],
    /// The chances of sprouting, out of 65,536, for each neighbour of grass and for each in bloom.
    pub by_grass: u32,
    pub by_bloom: u32,
    pub pollination: u32,
    pub blooms_after: u32,
    pub blooms_for: u32,
    /// The side of the plot inside the fence, or 0 on a torus.
    pub plot: u32,
    /// A tile draws a number below 2^26 each generation. Below the first of these it gets a seed,
    /// below the next a bee, and so on.
    pub arrivals: [u32; 4],
    pub species: [SpeciesRules; 3],
}

impl Table {
    pub fn new(Rules { plants, species }: &Rules, shape: GardenShape) -> Self {
        let plot = if shape == GardenShape::Fenced { FENCED_SIDE } else { 0 };
        // An animal arrives anywhere on a torus, but only at the edge of a plot.
        let area = FENCED_SIDE.pow(2);
        let entrances = if plot > 0 { 4 * (plot - 1) } else { FENCED_SIDE.pow(2) };
        let mut below = 0;
        let chances = [
            (plants.arrives, area),
            (species[0].arrives, entrances),
            (species[1].arrives, entrances),
            (species[2].arrives, entrances),
        ];
        let arrivals = chances.map(|(chance, cells)| {
            below +=
                (chance * f64::from(TILE.pow(2)) / f64::from(cells) * 26f64.exp2()).round() as u32;
            below
        });
        let diets = [
            (CellClass::BLOOMS, 0b00010),
            (CellClass::PLANTS, 0b00011),
            (CellClass::of(Kind::Rabbit), 0b01000),
        ];
        let species = Kind::ALL.map(|kind| {
            let (own, (food, needs)) = (species[kind.index()], diets[kind.index()]);
            let flees = if kind == Kind::Rabbit { own.flees } else { 0 };
            let super::Species { sees, meal, digests, splits, starts, .. } = own;
            SpeciesRules {
                food,
                hunter: CellClass::of(Kind::Fox),
                sees,
                flees,
                meal,
                digests,
                splits,
                starts,
                grazes: (own.grazes && kind != Kind::Fox).into(),
                needs,
            }
        });
        let chance = |chance: f64| (chance * 65536.0).round() as u32;
        Self {
            size: shape.size(),
            by_grass: chance(plants.sprouts_by_grass),
            by_bloom: chance(plants.sprouts_by_bloom),
            pollination: plants.pollination,
            blooms_after: plants.blooms_after,
            blooms_for: plants.blooms_for,
            plot,
            arrivals,
            species,
        }
    }

    /// Whether an animal may arrive in a cell. The plot starts inside the fence, at (1, 1).
    pub fn is_entrance(&self, x: u32, y: u32) -> bool {
        self.plot == 0 || x == 1 || y == 1 || x == self.plot || y == self.plot
    }
}

/// One generation's random keys. A random draw is a hash of one key and a cell's index in reading order.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct GenerationKeys {
    pub sprouting: u32,
    pub moving: u32,
    pub arriving: u32,
    /// Its low six bits shuffle the cells of a tile, and the next two the colours of tiles.
    pub order: u32,
    /// The generation's parity.
    pub turn: u32,
}

impl GenerationKeys {
    pub fn new(seed: [u32; 2], generation: u64) -> Self {
        let key =
            mix(mix(seed[0] ^ generation as u32).wrapping_add(seed[1] ^ (generation >> 32) as u32));
        let [sprouting, moving, arriving, order] =
            [1u32, 2, 3, 4].map(|purpose| mix(key.wrapping_add(purpose.wrapping_mul(0x9e37_79b9))));
        Self { sprouting, moving, arriving, order, turn: generation as u32 & 1 }
    }

    /// The parities of the column and the row of the tiles that go in each of the four rounds.
    pub fn colours(&self) -> [[u32; 2]; 4] {
        [0, 1, 2, 3]
            .map(|round| round ^ self.order >> 6)
            .map(|colour| [colour & 1, colour >> 1 & 1])
    }
}

/// What is in a garden after a generation, and what happened in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Tally {
    pub grass: u32,
    pub blooms: u32,
    /// These are in the order of [`Kind::ALL`].
    pub animals: [u32; 3],
    pub births: [u32; 3],
    pub arrivals: [u32; 3],
    pub deaths: [u32; 3],
    /// Masks with a bit for each of grass, blooms, bees, rabbits and foxes. `present` says which are here
    /// now, and `lived` which have ever been.
    pub(crate) present: u32,
    pub(crate) lived: u32,
}

impl Tally {
    pub fn plants(&self) -> u32 {
        self.grass + self.blooms
    }

    pub const NAMES: [&str; 5] = ["plants", "blooms", "bees", "rabbits", "foxes"];

    /// Returns the populations in the order of [`Self::NAMES`]. The count of plants includes those in bloom.
    pub fn populations(&self) -> [u32; 5] {
        [self.plants(), self.blooms, self.animals[0], self.animals[1], self.animals[2]]
    }

    /// Sets `present` from the counts, and `lived` from those and the earlier mask `lived`.
    pub(crate) fn with_presence(self, lived: u32) -> Self {
        let counts = [self.grass, self.blooms].into_iter().chain(self.animals);
        let present = counts.rfold(0, |bits, count| bits << 1 | u32::from(count > 0));
        Self { present, lived: lived | present, ..self }
    }

    /// Whether a seed (0) or an animal (its kind) may arrive.
    pub(crate) fn admits(&self, what: usize, table: &Table) -> bool {
        match what {
            0 => self.lived & 3 != 0,
            kind => {
                self.lived >> (kind + 1) & 1 == 1
                    && self.present & table.species[kind - 1].needs != 0
            }
        }
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        let [a, b] = [self, other].map(bytemuck::cast::<Self, [u32; 16]>);
        bytemuck::cast(std::array::from_fn::<u32, 16, _>(|at| a[at] + b[at]))
    }
}

//! One cell of a garden: a plant, and the animal that stands on it.
//!
//! ```text
//!  31      18 17     12 11   9   8    7   4 3    2 1     0
//! |  energy  | digests | doing | turn | age | kind | stage |
//! ```
//!
//! `shaders/shared/garden.wgsl` uses the same layout, and snapshots store it unchanged.

use bytemuck::{Pod, Zeroable};

/// What covers the ground in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlantStage {
    Bare,
    Grass,
    Bloom,
    Rock,
}

/// A species of animal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bee = 1,
    Rabbit,
    Fox,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Bee, Self::Rabbit, Self::Fox];

    /// Returns the kind's index in [`Self::ALL`], and in every table of species.
    pub const fn index(self) -> usize {
        self as usize - 1
    }

    pub const fn name(self) -> &'static str {
        ["bee", "rabbit", "fox"][self.index()]
    }
}

/// What an animal did in its last turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LastAction {
    Arriving,
    Wandering,
    Seeking,
    Eating,
    Digesting,
    Fleeing,
    BeingBorn,
}

/// The state of one animal, unpacked from its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Animal {
    pub kind: Kind,
    pub energy: u32,
    /// The generations until it eats again.
    pub digests: u32,
    pub doing: LastAction,
    /// The parity of the generation in which it next takes a turn.
    pub turn: bool,
}

impl Animal {
    pub const MAX_ENERGY: u32 = (1 << 14) - 1;
    pub const MAX_DIGESTS: u32 = 63;
}

/// A plant and at most one animal, packed into 32 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Cell(pub(super) u32);

impl Cell {
    /// The bits of the plant. All others are the animal's.
    pub(super) const PLANT: u32 = 0xf3;
    /// The most generations that a stage lasts.
    pub const MAX_STAGE: u32 = 16;

    /// Creates a cell with no animal, whose plant is `age` generations into `stage`.
    pub const fn new(stage: PlantStage, age: u32) -> Self {
        Self(stage as u32 | age << 4)
    }

    #[inline]
    pub const fn stage(self) -> PlantStage {
        [PlantStage::Bare, PlantStage::Grass, PlantStage::Bloom, PlantStage::Rock]
            [self.0 as usize & 3]
    }

    pub const fn age(self) -> u32 {
        self.0 >> 4 & 15
    }

    #[inline]
    pub fn animal(self) -> Option<Animal> {
        use LastAction::*;
        const DOINGS: [LastAction; 8] =
            [Arriving, Wandering, Seeking, Eating, Digesting, Fleeing, BeingBorn, Arriving];
        let kind = *Kind::ALL.get((self.0 as usize >> 2 & 3).wrapping_sub(1))?;
        let energy = self.0 >> 18;
        let digests = self.0 >> 12 & 63;
        let doing = DOINGS[self.0 as usize >> 9 & 7];
        Some(Animal { kind, energy, digests, doing, turn: self.0 >> 8 & 1 == 1 })
    }

    #[inline]
    pub fn with_animal(self, animal: Option<Animal>) -> Self {
        let bits = animal.map_or(0, |Animal { kind, energy, digests, doing, turn }| {
            energy << 18
                | digests << 12
                | (doing as u32) << 9
                | u32::from(turn) << 8
                | (kind as u32) << 2
        });
        Self(self.0 & Self::PLANT | bits)
    }

    /// Returns this cell with its plant replaced by that of `other`.
    #[inline]
    pub const fn with_plant(self, other: Self) -> Self {
        Self(self.0 & !Self::PLANT | other.0 & Self::PLANT)
    }

    /// Returns whether this is a valid cell in a generation whose parity is `turn`. The test has no branches,
    /// so that a file's cells are checked a vector at a time.
    #[inline]
    pub(super) fn is_sound(self, turn: bool) -> bool {
        let field = |at: u32, bits: u32| self.0 >> at & ((1 << bits) - 1);
        let is_bare = field(0, 2) == PlantStage::Bare as u32;
        let is_rock = field(0, 2) == PlantStage::Rock as u32;
        let can_act = (field(2, 2) != 0)
            & (field(8, 1) == u32::from(turn))
            & (field(9, 3) <= LastAction::BeingBorn as u32)
            & (field(18, 14) > 0)
            & !is_rock;
        (can_act | (self.0 & !Self::PLANT == 0)) & (!(is_bare | is_rock) | (self.age() == 0))
    }
}

/// What a user may put in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placeable {
    /// A plant, bare ground or rock. An animal in the cell stays, unless this is rock or bare ground.
    Ground(PlantStage),
    /// An animal. It cannot be put on rock.
    Animal(Kind),
}

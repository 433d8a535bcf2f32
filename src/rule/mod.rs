//! Rules, and the ways that people spell them.
//!
//! A [`Rule`] is for cells of two states that see their eight neighbours. An [`AnyRule`] is that or one of the
//! families with more states or a longer reach.

mod any;
mod appearance;
mod background;
mod birth_survival;
mod classes;
mod classics;
mod configuration;
mod error;
mod generations;
mod larger;
mod map;
mod marks;
mod names;
mod notation;
mod symmetry;
pub(crate) mod table;
mod tree;

pub use any::AnyRule;
pub use appearance::{Appearance, Icons, Rgb};
pub use background::{Parity, RulePair};
pub use classes::Class;
pub use configuration::{Configuration, Neighbourhood};
pub use error::{Misspelling, RuleError};
pub use larger::{Counts, LargerThanLife, WeightedRun};
pub use marks::{LiveStates, Marks};
pub use notation::{RuleFiles, Rulestring};
pub use symmetry::Symmetries;
pub use table::RuleTable;
pub use tree::RuleTree;

use crate::geometry::Lattice;

/// A table of whether a cell lives, for each of the 512 configurations of itself and its neighbours.
///
/// Two rules are equal if they are written alike. Use [`Self::plays_as`] to compare only what they do.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rule {
    table: [u64; 8],
    neighbourhood: Neighbourhood,
    notation: Notation,
}

/// How a rule is written. As in Golly, a rule keeps the notation that it came in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Notation {
    /// Lists of [classes](Class), as in `B3/S2-i34q`.
    BirthAndSurvival,
    Map,
    Wolfram(u8),
}

impl Rule {
    /// Conway's Life, B3/S23.
    pub const LIFE: Self = Self::totalistic(1 << 3, 1 << 2 | 1 << 3);

    /// Makes a rule from two masks, in which bit n stands for n of the eight neighbours being alive.
    pub const fn totalistic(birth: u16, survival: u16) -> Self {
        let (mut table, mut cells) = ([0; 8], 0);
        while cells < Configuration::COUNT {
            let is_alive = Configuration(cells as u16).is_alive();
            let counts = if is_alive { survival << 1 } else { birth };
            table[cells / 64] |= (counts as u64 >> cells.count_ones() & 1) << (cells % 64);
            cells += 1;
        }
        Self { table, neighbourhood: Neighbourhood::Moore, notation: Notation::BirthAndSurvival }
    }

    /// Makes the rule under which a cell lives if `lives` says so, given whether it is alive now and the
    /// class of its neighbours.
    pub fn isotropic(neighbourhood: Neighbourhood, lives: impl Fn(bool, Class) -> bool) -> Self {
        let lives = |cells: Configuration| lives(cells.is_alive(), neighbourhood.class_of(cells));
        Self { notation: Notation::BirthAndSurvival, ..Self::from_fn(neighbourhood, lives) }
    }

    /// Makes any rule. `lives` is shown no cell that is outside the neighbourhood.
    pub fn from_fn(neighbourhood: Neighbourhood, lives: impl Fn(Configuration) -> bool) -> Self {
        let (seen, mut table) = (neighbourhood.neighbours().0 | Configuration::CENTRE.0, [0; 8]);
        for Configuration(cells) in Configuration::all() {
            table[usize::from(cells / 64)] |=
                u64::from(lives(Configuration(cells & seen))) << (cells % 64);
        }
        Self { table, neighbourhood, notation: Notation::Map }
    }

    /// Whether the middle one of these cells is alive one generation on.
    #[inline]
    pub const fn next(&self, Configuration(cells): Configuration) -> bool {
        self.table[cells as usize / 64 % 8] >> (cells % 64) & 1 == 1
    }

    /// Whether a cell lives on, or is born, among neighbours of this class. A rule that is not
    /// [isotropic](Self::is_isotropic) answers for the class's example alone.
    pub fn next_for(&self, is_alive: bool, class: Class) -> bool {
        self.next(class.example.with_centre(is_alive))
    }

    /// Whether a cell lives on, or is born, among every class of `count` live neighbours.
    pub(crate) fn next_for_count(&self, is_alive: bool, count: u32) -> bool {
        self.neighbourhood.classes_of(count).all(|class| self.next_for(is_alive, class))
    }

    pub fn neighbourhood(&self) -> Neighbourhood {
        self.neighbourhood
    }

    pub fn lattice(&self) -> Lattice {
        self.neighbourhood.lattice()
    }

    /// Whether both rules have the same table, however they are written.
    pub fn plays_as(&self, other: &Self) -> bool {
        self.table == other.table
    }

    /// Whether the rule depends on nothing but the cell and the [class](Class) of its neighbours.
    pub fn is_isotropic(&self) -> bool {
        self.notation == Notation::BirthAndSurvival
            || self.plays_as(&Self::isotropic(self.neighbourhood, |is_alive, class| {
                self.next_for(is_alive, class)
            }))
    }

    /// Returns the masks that [`Self::totalistic`] takes, if the rule only counts its eight neighbours.
    pub fn counts(&self) -> Option<[u16; 2]> {
        let [birth, survival] = [false, true].map(|is_alive| {
            let lives = |count: u16| {
                let first = (1 << count) - 1;
                self.next(Configuration(first & 0xf | (first & 0xf0) << 1).with_centre(is_alive))
            };
            (0..=8).fold(0, |mask, count| mask | u16::from(lives(count)) << count)
        });
        self.plays_as(&Self::totalistic(birth, survival)).then_some([birth, survival])
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}

impl std::fmt::Debug for Rule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{self}")
    }
}

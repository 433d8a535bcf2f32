//! Patterns as plain data: cells, and what a file says about them.

mod cells;
pub(crate) mod digest;
mod state_word;
mod states;
mod tree;
mod tree_builder;
mod word;

use std::collections::BTreeSet;
use std::fmt;

pub use cells::{Cells, CellsBuilder};
pub use digest::Digest;
pub use state_word::StateWord;
pub use states::{States, StatesBuilder};
pub use tree::{Branch, Tree};
pub(crate) use tree_builder::TreeBuilder;
pub use word::Word;
pub(crate) use word::low_bits;

use crate::geometry::{Point, Rect};
use crate::rule::{AnyRule, Parity, Rulestring};
use crate::topology::Topology;

/// How many steps a board has taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct Generation(pub u128);

impl Generation {
    /// The latest generation a file may name. It leaves room for more steps than can be taken.
    pub const LIMIT: Self = Self(10u128.pow(36));

    pub fn parity(self) -> Parity {
        Parity::Even.after(self.0 as u64)
    }
}

impl std::ops::Add<u64> for Generation {
    type Output = Self;

    fn add(self, steps: u64) -> Self {
        Self(self.0 + u128::from(steps))
    }
}

impl fmt::Display for Generation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Everything about a board but its cells.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Header {
    pub name: Option<String>,
    /// A comment that had a tag of its own, such as `#O`, starts with that tag.
    pub comments: Vec<String>,
    pub rule: AnyRule,
    pub topology: Topology,
    pub generation: Generation,
    /// The things that the board's file held and the board does not.
    pub left_out: BTreeSet<LeftOut>,
}

/// Something that a file can hold, and a board or another format cannot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LeftOut {
    /// The states of History, Super or Investigator, other than alive and dead.
    Marks,
    /// A rule file that came inside the pattern's own.
    RuleFile,
    /// The frames of a macrocell timeline, other than the one that was loaded.
    Frames,
    NegativeGeneration,
    /// Pastes of a LifeViewer script that were not played.
    Pastes,
    XlifeBlocks,
    ForeignLetters,
    Generation,
    Position,
}

impl LeftOut {
    /// Lists several items in words, such as "the generation and the position".
    pub fn list<'a>(all: impl IntoIterator<Item = &'a Self>) -> String {
        Vec::from_iter(all.into_iter().map(Self::to_string)).join(" and ")
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Marks => "the marked states",
            Self::RuleFile => "the rule file that came with the pattern",
            Self::Frames => "the other frames of a timeline",
            Self::NegativeGeneration => "a generation before 0",
            Self::Pastes => "LifeViewer pastes that come later, are random or need running",
            Self::XlifeBlocks => "Xlife's named blocks",
            Self::ForeignLetters => "letters in the comments that are not UTF-8",
            Self::Generation => "the generation",
            Self::Position => "the position",
        })
    }
}

/// A pattern as a file holds it. Under a B0 rule the cells may be the dead ones: they are
/// those that differ from the background, as [`Rule::is_background_alive`](crate::rule::Rule::is_background_alive) has it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pattern {
    pub header: Header,
    pub body: Body,
    pub placement: Placement,
}

/// The cells of a pattern.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Body {
    Cells(Cells),
    /// Cells of which some are in a state above 1.
    States(States),
    /// A macrocell tree, which may stand for more cells than any memory holds.
    Tree(Tree),
}

impl Default for Body {
    fn default() -> Self {
        Self::Cells(Cells::default())
    }
}

impl From<States> for Body {
    fn from(states: States) -> Self {
        if states.digits().len() > 1 {
            Self::States(states)
        } else {
            Self::Cells(states.into_occupied())
        }
    }
}

impl Body {
    /// Lists every cell. For a tree, check [`Tree::expanded_words`] first.
    pub fn into_states(self) -> States {
        match self {
            Self::Cells(cells) => cells.into(),
            Self::States(states) => states,
            Self::Tree(tree) => tree.expand_states(),
        }
    }

    pub fn highest_state(&self) -> u8 {
        match self {
            Self::Cells(cells) => (!cells.is_empty()).into(),
            Self::States(states) => states.highest_state(),
            Self::Tree(tree) => tree.highest_state(),
        }
    }

    /// Returns the memory that the cells take.
    pub fn bytes(&self) -> u64 {
        match self {
            Self::Cells(cells) => size_of_val(cells.words()) as u64,
            Self::States(states) => states.bytes(),
            Self::Tree(tree) => tree.bytes(),
        }
    }

    pub fn population(&self) -> u128 {
        match self {
            Self::Cells(cells) => cells.population(),
            Self::States(states) => states.population(),
            Self::Tree(tree) => tree.population(),
        }
    }

    pub fn bounds(&self) -> Option<Rect> {
        match self {
            Self::Cells(cells) => cells.bounds(),
            Self::States(states) => states.bounds(),
            Self::Tree(tree) => tree.bounds(),
        }
    }
}

/// Whether the cells' coordinates are their place on the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Placement {
    /// The file gave a position.
    #[default]
    Fixed,
    /// The cells start at the origin, in a box of the size the file claims (0 by 0 for no claim).
    Floating { width: i64, height: i64 },
}

impl Pattern {
    /// Makes a Life pattern on the plane whose cells keep their coordinates.
    pub fn fixed(cells: Cells) -> Self {
        Self { body: Body::Cells(cells), ..Self::default() }
    }

    /// Makes a Life pattern whose cells start at the origin, and are centred when laid on a bounded grid.
    pub fn floating(cells: Cells) -> Self {
        let extent = cells.bounds().unwrap_or_default();
        let placement = Placement::Floating { width: extent.right(), height: extent.bottom() };
        Self { placement, ..Self::fixed(cells) }
    }

    /// Returns how far the cells move when the pattern is laid on a board of `topology`, following Golly.
    pub fn offset_on(&self, topology: Topology) -> Point {
        let (board, is_own) = (topology.bounds(), self.header.topology.has_edges());
        match self.placement {
            _ if !topology.has_edges() => Point::default(),
            Placement::Fixed => self.header.offset_of_fixed_cells(self.body.bounds(), topology),
            Placement::Floating { width, height }
                if (1..=board.width).contains(&width) && (1..=board.height).contains(&height) =>
            {
                Point::new(-(width / 2), -(height / 2))
            }
            // The grid is not the file's own, so Golly's corner would only split the pattern's growth.
            Placement::Floating { .. } if !is_own => {
                -self.body.bounds().unwrap_or_default().centre()
            }
            Placement::Floating { .. } => topology.corner(),
        }
    }
}

impl Header {
    /// Whether empty space is alive at this generation, as it can be under B0.
    pub fn is_background_alive(&self) -> bool {
        self.rule.is_background_alive(self.generation.parity())
    }

    /// Returns how far cells that have a position and these `bounds` move on a board of `topology`. They stay
    /// where they are, unless that is beyond walls that this header does not name.
    pub fn offset_of_fixed_cells(&self, bounds: Option<Rect>, topology: Topology) -> Point {
        let has_new_walls = topology.has_walls() && topology != self.topology;
        let beyond = bounds.filter(|&bounds| has_new_walls && !topology.bounds().contains(bounds));
        -beyond.unwrap_or_default().centre()
    }

    pub fn rulestring(&self) -> Rulestring {
        Rulestring { rule: self.rule.clone(), topology: self.topology, ..Rulestring::default() }
    }
}

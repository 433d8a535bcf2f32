//! The kinds of world. They are listed here and nowhere else.

use std::fmt;

/// A value whose type depends on the kind of world: the world itself, a snapshot of it, or what the window
/// shows of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByKind<L, G, W> {
    Life(L),
    Garden(G),
    Weave(W),
}

/// A kind of world, with no data attached.
pub type WorldKind = ByKind<(), (), ()>;

impl WorldKind {
    pub const LIFE: Self = Self::Life(());
    pub const GARDEN: Self = Self::Garden(());
    pub const WEAVE: Self = Self::Weave(());
}

impl fmt::Display for WorldKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Life(()) => "a board of Life",
            Self::Garden(()) => "a garden",
            Self::Weave(()) => "a weave",
        })
    }
}

impl<L, G, W> ByKind<L, G, W> {
    pub fn kind(&self) -> WorldKind {
        match self {
            Self::Life(_) => WorldKind::LIFE,
            Self::Garden(_) => WorldKind::GARDEN,
            Self::Weave(_) => WorldKind::WEAVE,
        }
    }
}

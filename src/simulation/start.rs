//! A source of Life that has been read, and is not yet on a board.

use super::Settings;
use crate::formats::Contents;
use crate::pattern::Pattern;
use crate::topology::FiniteGrid;

/// A source that has been read, and not yet put on a board.
pub struct Start {
    /// The name to show for the source.
    pub title: String,
    /// The pattern or snapshot that was read, or `None` for a soup.
    pub contents: Option<Contents>,
    /// Whether it is to be built out of metapixels.
    pub is_meta: bool,
}

impl Start {
    pub fn of(title: impl Into<String>, pattern: Pattern) -> Self {
        Self { title: title.into(), contents: Some(Contents::Pattern(pattern)), is_meta: false }
    }

    pub fn soup() -> Self {
        Self { title: "soup".into(), contents: None, is_meta: false }
    }

    /// Whether the source runs on a grid with edges: it is a soup, it names one, or `settings` give it one.
    pub(crate) fn has_edges(&self, settings: &Settings) -> bool {
        let own = |contents: &Contents| contents.header().topology.has_edges();
        match settings.topology() {
            Ok(Some(asked)) => asked.has_edges(),
            _ => self.contents.as_ref().is_none_or(own),
        }
    }

    /// Returns the size in `settings`, or `usual` if this is a soup and nothing else gives it a size.
    pub(crate) fn size_or(&self, settings: &Settings, usual: [i64; 2]) -> Option<FiniteGrid> {
        let is_unsized = self.contents.is_none() && matches!(settings.topology(), Ok(None));
        settings.size.or(FiniteGrid::torus(usual[0], usual[1]).ok().filter(|_| is_unsized))
    }
}

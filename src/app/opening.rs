//! A board that is to be opened, and how it is to be shown.

use crate::app::pace::Speed;
use crate::geometry::Rect;
use crate::meta::Rings;
use crate::pattern::{Cells, Pattern};
use crate::rule::Rulestring;
use crate::simulation::{Origin, Settings, Source, SourceOptions, Start};
use crate::soup::Soup;
use crate::topology::FiniteGrid;

/// A board to open. It is plain data, so the worker can read the board on its own thread.
pub struct Opening {
    pub source: BoardSource,
    pub overrides: Overrides,
    /// The speed at which to start playing. By default a soup, a garden or a weave plays, and a pattern is
    /// paused.
    pub speed: Option<Speed>,
    pub staging: Option<BoardAnnotations>,
}

/// Where a board comes from: a source that is still to be read, or one that has been read.
pub enum BoardSource {
    Unread(Source),
    Read(Box<Origin>),
}

/// Settings that replace the window's own, for one board.
#[derive(Clone, Default)]
pub struct Overrides {
    pub size: Option<FiniteGrid>,
    pub rule: Option<Rulestring>,
    pub soup: Option<Soup>,
    pub rings: Option<Rings>,
}

/// How the lab or the tour shows a board.
#[derive(Clone, Debug, Default)]
pub struct BoardAnnotations {
    /// The region that must be visible between the panels.
    pub frame: Rect,
    /// Each label's message name, and the region that it is written over.
    pub labels: Vec<(&'static str, Rect)>,
    /// The region of a circuit's output lamp, and the generation from which it can be read.
    pub lamp: Option<(Rect, u64)>,
    /// A region whose cells are published with every picture.
    pub probe: Option<Rect>,
}

impl BoardAnnotations {
    pub fn of(frame: Rect) -> Option<Self> {
        Some(Self { frame, ..Self::default() })
    }
}

impl Opening {
    pub fn of(source: impl Into<Source>) -> Self {
        Self::new(BoardSource::Unread(source.into()))
    }

    pub fn of_origin(origin: impl Into<Origin>) -> Self {
        Self::new(BoardSource::Read(Box::new(origin.into())))
    }

    /// Describes a board of Life on the plane, with `cells` at their own coordinates.
    pub fn of_cells(title: String, cells: Cells) -> Self {
        Self::of_origin(Start::of(title, Pattern::fixed(cells)))
    }

    fn new(source: BoardSource) -> Self {
        Self { source, overrides: Overrides::default(), speed: None, staging: None }
    }

    pub fn with(self, overrides: Overrides) -> Self {
        Self { overrides, ..self }
    }
}

impl Overrides {
    pub fn over(self, settings: &Settings) -> Settings {
        Settings {
            size: self.size.or(settings.size),
            rule: self.rule.or_else(|| settings.rule.clone()),
            soup: self.soup.unwrap_or(settings.soup),
            source_options: SourceOptions {
                rings: self.rings.unwrap_or(settings.source_options.rings),
                ..settings.source_options.clone()
            },
            ..settings.clone()
        }
    }
}

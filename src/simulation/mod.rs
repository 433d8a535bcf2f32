//! A source opened on an engine. The window and every command go through here.

mod choosing;
mod credit;
mod edit;
mod fork;
mod gardening;
mod known_adapters;
mod open;
mod outer;
mod save;
mod settings;
mod source;
mod stand_in;
mod study;
mod timeline;
mod vetting;
mod weaving;
mod world;

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Instant;

pub use edit::Edit;
pub use fork::Fork;
pub use known_adapters::KnownAdapters;
pub(crate) use save::BoardInUse;
pub use settings::Settings;
pub use source::{Origin, Source, Start};
pub use timeline::{Standing, Timeline};
pub use weaving::Weaving;
pub(crate) use weaving::{grid_for, read_design};
pub use world::{Facet, Moment, World};

use stand_in::Horizon;

use crate::engine::{Canvas, Engine, EngineError, EngineKind, Survey, View};
use crate::formats::FormatError;
use crate::garden;
use crate::geometry::Rect;
use crate::gpu::GpuError;
use crate::memory::OverBudget;
use crate::meta::Machine;
use crate::pattern::{Cells, Generation, Header, LeftOut};
use crate::rule::Rule;
use crate::soup::Soup;
use crate::topology::Torus;

/// The cells of a torus that are held at once, to be inverted, edited or compared.
const BAND_CELLS: i64 = 1 << 24;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot open {}: {cause}", .path.display())]
    Open { path: PathBuf, cause: io::Error },
    #[error(
        "no file or built-in pattern is called {name:?}; {}",
        .suggestion.as_ref().map_or("`toruslife patterns` lists the patterns".into(), |name| format!("did you mean {name}?"))
    )]
    Unknown { name: String, suggestion: Option<String> },
    #[error("cannot save {}: {cause}", .path.display())]
    Save { path: PathBuf, cause: io::Error },
    #[error("{} holds {}, which saving over it would lose", .path.display(), LeftOut::list(.left_out))]
    WouldLose { path: PathBuf, left_out: BTreeSet<LeftOut> },
    #[error("a fault in toruslife stopped that ({0})")]
    Panicked(String),
    #[error(transparent)]
    Memory(#[from] OverBudget),
    #[error(
        "the pattern is {}x{} and does not fit a {}x{} torus; give a larger --size",
        .pattern.width, .pattern.height, .torus.width(), .torus.height()
    )]
    DoesNotFit { pattern: Rect, torus: Torus },
    #[error("--size and the torus in --rule disagree")]
    TwoSizes,
    #[error("{0} is a B0 rule, which would fill the unbounded plane; give a torus with --size")]
    B0OnThePlane(Rule),
    #[error("HashLife runs on the unbounded plane only; for a torus use --engine cpu or gpu")]
    HashLifeOnTorus,
    #[error(
        "the GPU would need a torus {0} cells wide to keep this pattern from wrapping; use --engine \
         auto, or accept wrapping with --size"
    )]
    TooWideForGpu(u128),
    #[error("the board was sized for a run to generation {0}, and might wrap after it")]
    PastHorizon(Generation),
    #[error("that is too many cells to handle at once; select fewer")]
    TooMuchAtOnce,
    #[error("{0} does not apply to a garden")]
    NotForGardens(&'static str),
    #[error("{0} is no Life pattern, and this needs Life")]
    NotLife(String),
    #[error("{file}: {cause}")]
    Plan { file: String, cause: Box<garden::Error> },
    #[error("{file}: {cause}")]
    Sample { file: String, cause: crate::weave::Error },
    #[error(transparent)]
    Weave(#[from] crate::weave::Error),
    #[error(transparent)]
    Garden(#[from] garden::Error),
    #[error("{0}")]
    Meta(String),
    #[error(transparent)]
    Format(#[from] FormatError),
    #[error(transparent)]
    Census(#[from] crate::census::Error),
    #[error(transparent)]
    Engine(#[from] EngineError),
}

impl Error {
    pub(crate) fn saving(path: &Path) -> impl Fn(io::Error) -> Self + Copy {
        move |cause| Self::Save { path: path.to_owned(), cause }
    }

    /// The cause, if that is an engine.
    fn of_the_engine(&self) -> Option<&EngineError> {
        match self {
            Self::Engine(cause)
            | Self::Garden(garden::Error::Engine(cause))
            | Self::Census(crate::census::Error::Engine(cause)) => Some(cause),
            _ => None,
        }
    }

    /// The cause, if that is the GPU.
    fn of_the_gpu(&self) -> Option<&GpuError> {
        if let EngineError::Gpu(cause) = self.of_the_engine()? { Some(cause) } else { None }
    }

    pub(crate) fn is_for_lack_of_memory(&self) -> bool {
        use EngineError::{Outgrown, TooBig};
        matches!(self, Self::Memory(_) | Self::Garden(garden::Error::TooBig { .. }))
            || matches!(self.of_the_engine(), Some(Outgrown(_) | TooBig { .. }))
            || matches!(self.of_the_gpu(), Some(GpuError::OutOfMemory | GpuError::NoRoomOnHost))
    }

    /// Whether a save failed, but left the finished file under another name.
    pub(crate) fn has_kept_the_work(&self) -> bool {
        matches!(self, Self::Save { cause, .. } if crate::formats::Kept::is_in(cause))
    }

    /// Whether the graphics device failed, so that whatever was on it is gone.
    pub(crate) fn is_of_the_device(&self) -> bool {
        matches!(self.of_the_gpu(), Some(GpuError::Lost(_) | GpuError::Driver(_)))
    }
}

/// A board with its rule, its generation and the engine that steps it.
pub struct Simulation {
    title: String,
    header: Header,
    engine: Box<dyn Engine>,
    /// There is one where a torus stands in for the plane.
    horizon: Option<Horizon>,
    machine: Option<Machine>,
    /// The soup that the board still is, if nothing has happened to it.
    sown: Option<Soup>,
    settings: Settings,
}

impl Simulation {
    pub fn open(source: impl Into<Source>, settings: &Settings) -> Result<Self, Error> {
        Self::new(source.into().read_within(settings.budget().limit())?.into_life()?, settings)
    }

    /// Gives up all but the engine.
    pub fn into_engine(self) -> Box<dyn Engine> {
        self.engine
    }

    /// What to call the source.
    pub fn title(&self) -> &str {
        &self.title
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    pub fn generation(&self) -> Generation {
        self.header.generation
    }

    pub fn engine_kind(&self) -> EngineKind {
        self.engine.kind()
    }

    /// See [`Engine::processor`].
    pub fn processor(&self) -> String {
        self.engine.processor()
    }

    /// See [`Engine::advance`].
    pub fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64, Error> {
        if let Some(Horizon { last, .. }) = self.horizon
            && self.generation() + generations > last
        {
            return Err(Error::PastHorizon(last));
        }
        let generations = generations.min(self.grow_field()?);
        let taken = self.engine.advance(generations, deadline)?;
        self.sown.take_if(|_| taken > 0);
        self.header.generation = self.generation() + taken;
        Ok(taken)
    }

    /// Steps `generations`. About ten times a second `keep_going` is told how many have been taken,
    /// and may stop the run there.
    pub fn run(
        &mut self,
        generations: u64,
        mut keep_going: impl FnMut(u64) -> bool,
    ) -> Result<u64, Error> {
        World::run(self, generations, &mut keep_going)
    }

    pub fn step(&mut self, generations: u64) -> Result<(), Error> {
        self.run(generations, |_| true).map(drop)
    }

    pub fn population(&mut self) -> Result<u128, Error> {
        Ok(self.engine.population()?)
    }

    pub fn survey(&mut self) -> Result<Survey, Error> {
        Ok(self.engine.survey()?)
    }

    pub fn bounds(&mut self) -> Result<Option<Rect>, Error> {
        Ok(self.engine.bounds()?)
    }

    /// The live cells in `region`.
    pub fn cells(&mut self, region: Rect) -> Result<Cells, Error> {
        Ok(self.engine.cells(region)?)
    }

    /// See [`Engine::shade`].
    pub fn shade(&mut self, view: &View, canvas: &mut Canvas) -> Result<(), Error> {
        Ok(self.engine.shade(view, canvas)?)
    }
}

//! What can go wrong with a world, and what sort of trouble each error is.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use super::WorldKind;
use crate::engine::EngineError;
use crate::formats::FormatError;
use crate::garden;
use crate::geometry::Rect;
use crate::gpu::GpuError;
use crate::memory::OverBudget;
use crate::pattern::{Generation, LeftOut};
use crate::remedy::{HasRemedy, Remedy};
use crate::topology::{Topology, TopologyError};

/// An error in opening, stepping, editing or saving a world.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot open {}: {cause}", .path.display())]
    Open { path: PathBuf, cause: io::Error },
    #[error(
        "no file or built-in pattern is called {name:?}{}",
        .suggestion.as_ref().map(|name| format!("; did you mean {name}?")).unwrap_or_default()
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
    #[error("the pattern is {}x{} and does not fit a {topology}", .pattern.width, .pattern.height)]
    DoesNotFit { pattern: Rect, topology: Topology },
    #[error("the pattern has live cells beyond the walls of its {0}")]
    BeyondTheWalls(Topology),
    #[error(
        "the size and the rule's grid disagree; change the {0} after the rule's colon, and give no size"
    )]
    TwoSizes(Topology),
    #[error(transparent)]
    Rule(#[from] crate::rule::RuleError),
    #[error("under a range of {0}, each side of a grid must be finite and at least twice that")]
    TooSmallForRange(i64),
    #[error("an apgcode with several layers needs the Generations rule that it was written for")]
    LayersNeedRule,
    #[error(transparent)]
    Grid(#[from] TopologyError),
    #[error("the GPU cannot run a {0}, which is infinite one way")]
    HalfInfiniteOnGpu(Topology),
    #[error("this snapshot of a finite board lists a live background, which a {0} cannot hold")]
    LiveBackground(Topology),
    #[error("the GPU would need a torus {0} cells wide to keep this pattern from wrapping")]
    TooWideForGpu(u128),
    #[error("the board was sized for a run to generation {0}, and might wrap after it")]
    PastHorizon(Generation),
    #[error("that is too many cells to handle at once; select fewer")]
    TooMuchAtOnce,
    #[error("{0} does not apply to {1}")]
    WrongKind(&'static str, WorldKind),
    #[error("a {setting} {reason}")]
    RefusedSetting { setting: &'static str, reason: &'static str },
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
    #[error("the pattern needs {}x{} metapixels or more, and the limit is 2^20, near the origin", .0.width, .0.height)]
    TooManyMetapixels(Rect),
    #[error("these metapixels would have to grow on the way")]
    FieldMustGrow,
    #[error("the metapixels have outgrown the GPU's torus")]
    FieldOutgrewGpu,
    #[error("{0}")]
    Meta(String),
    #[error(transparent)]
    Format(#[from] FormatError),
    #[error(transparent)]
    Census(#[from] crate::census::Error),
    #[error(transparent)]
    Engine(#[from] EngineError),
}

impl HasRemedy for Error {
    fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::Unknown { suggestion: None, .. } => Some(Remedy::ListPatterns),
            Self::DoesNotFit { .. } | Self::BeyondTheWalls(_) | Self::TooSmallForRange(_) => {
                Some(Remedy::LargerBoard)
            }
            Self::HalfInfiniteOnGpu(_) => Some(Remedy::UseCpu),
            Self::TooWideForGpu(_) | Self::FieldOutgrewGpu => Some(Remedy::UseAnyEngine),
            Self::TooManyMetapixels(_) | Self::FieldMustGrow => Some(Remedy::FixedField),
            Self::Memory(_) => Some(Remedy::MoreMemory),
            Self::Weave(cause) | Self::Sample { cause, .. } => cause.remedy(),
            Self::Garden(cause) => cause.remedy(),
            Self::Format(cause) => cause.remedy(),
            Self::Census(cause) => cause.remedy(),
            Self::Engine(cause) => cause.remedy(),
            _ => None,
        }
    }
}

impl Error {
    pub(crate) fn saving(path: &Path) -> impl Fn(io::Error) -> Self + Copy {
        move |cause| Self::Save { path: path.to_owned(), cause }
    }

    /// Returns the engine error that caused this one, if any.
    fn of_the_engine(&self) -> Option<&EngineError> {
        match self {
            Self::Engine(cause)
            | Self::Garden(garden::Error::Engine(cause))
            | Self::Census(crate::census::Error::Engine(cause)) => Some(cause),
            _ => None,
        }
    }

    /// Returns the GPU error that caused this one, if any.
    pub(super) fn of_the_gpu(&self) -> Option<&GpuError> {
        if let EngineError::Gpu(cause) = self.of_the_engine()? { Some(cause) } else { None }
    }

    /// Whether nothing went wrong, but a [`Progress`](crate::progress::Progress) stopped the work.
    pub fn was_stopped(&self) -> bool {
        matches!(self, Self::Census(crate::census::Error::Stopped(_)))
            || matches!(self.of_the_engine(), Some(EngineError::Stopped(_)))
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

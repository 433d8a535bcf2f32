//! What can go wrong with a graphics device.

use crate::remedy::{HasRemedy, Remedy};

/// The ways in which a graphics device can fail.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GpuError {
    #[error(
        "no graphics adapter was found; install a Vulkan, Metal or DirectX 12 driver (on Linux, \
         mesa-vulkan-drivers includes a software one)"
    )]
    NoAdapter,
    #[error("toruslife was built without its `gpu` feature")]
    NotBuilt,
    #[error("no usable adapter matches {0:?}")]
    NoSuchAdapter(String),
    #[error("the graphics adapter could not be opened: {0}")]
    Open(String),
    #[error("the GPU ran out of memory")]
    OutOfMemory,
    #[error("the board is too large for a copy of it to be kept in main memory")]
    NoRoomOnHost,
    #[error(
        "{adapter} gave wrong results when it was checked against the CPU; a newer driver may mend \
         that"
    )]
    FailedCheck { adapter: String },
    #[error("the graphics device was lost; its driver may have been reset ({0})")]
    Lost(String),
    #[error("the graphics driver reported an error: {0}")]
    Driver(String),
}

impl HasRemedy for GpuError {
    fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::NoSuchAdapter(_) => Some(Remedy::ListAdapters),
            Self::OutOfMemory => Some(Remedy::UseCpu),
            Self::NoRoomOnHost => Some(Remedy::MoreMemory),
            Self::FailedCheck { .. } => Some(Remedy::CheckAdapterAgain),
            _ => None,
        }
    }
}

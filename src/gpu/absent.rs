//! The `gpu` module of a build without the `gpu` feature.
//!
//! A device and a backup are types with no values, so code that may be given one needs no second version.

mod error;

use std::time::Duration;

pub use error::GpuError;

use crate::memory::Bytes;

/// A device, which cannot exist in this build.
#[derive(Clone)]
pub enum Gpu {}

impl Gpu {
    pub(crate) fn label(&self) -> String {
        match *self {}
    }

    pub(crate) fn max_texture_side(&self) -> u32 {
        match *self {}
    }
}

pub(crate) enum Backup {}

impl Backup {
    pub fn send_to_host(&self) {
        match *self {}
    }

    pub fn leave_device(&self) {
        match *self {}
    }

    pub fn move_to_host(&self) -> Result<(), GpuError> {
        match *self {}
    }

    pub fn time_to_host(&self) -> Option<Duration> {
        match *self {}
    }

    pub fn has_failed(&self) -> bool {
        match *self {}
    }

    pub fn size(&self) -> Bytes {
        match *self {}
    }

    pub fn read<T>(&self, _region: usize) -> Result<Vec<T>, GpuError> {
        match *self {}
    }
}

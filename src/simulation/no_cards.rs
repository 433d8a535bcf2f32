//! What takes the place of `cards.rs` in a build without the `gpu` feature: `auto` means the CPU.

use super::{Devices, Error, Settings};
use crate::engine::{Engine, EngineError};
use crate::garden::{self, Garden, GardenOptions, GardenShape};
use crate::gpu::{Backup, Gpu, GpuError};
use crate::memory::Budget;
use crate::rule::AnyRule;
use crate::topology::FiniteGrid;

impl Settings {
    pub(super) fn on_the_gpu(
        &self,
        _: &AnyRule,
        _: FiniteGrid,
        _: Option<&Backup>,
    ) -> Result<Box<dyn Engine>, Error> {
        Err(EngineError::Gpu(GpuError::NotBuilt).into())
    }

    pub(super) fn on_either_processor(
        &self,
        rule: &AnyRule,
        grid: FiniteGrid,
        _: Option<&Backup>,
    ) -> Result<Box<dyn Engine>, Error> {
        Ok(self.devices.cpu_engine(rule, grid.topology())?)
    }

    pub(super) fn garden_on_gpu(
        &self,
        _: Option<&Backup>,
        _: impl FnMut(&GardenOptions) -> Result<Garden, garden::Error>,
    ) -> Result<Garden, Error> {
        Err(EngineError::Gpu(GpuError::NotBuilt).into())
    }

    pub(super) fn auto_garden(
        &self,
        _: GardenShape,
        _: Option<&Backup>,
        mut make: impl FnMut(&GardenOptions) -> Result<Garden, garden::Error>,
    ) -> Result<Garden, Error> {
        Ok(make(&self.devices.garden_options_on(None))?)
    }
}

impl Devices {
    pub(super) fn torus_for_open_gpu(&self) -> Option<FiniteGrid> {
        None
    }

    pub(super) fn budget_on(&self, gpu: &Gpu) -> Budget {
        match *gpu {}
    }
}

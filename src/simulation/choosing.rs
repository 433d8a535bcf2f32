//! Makes an empty board or a garden on the engine that the settings ask for.

use super::{Error, Settings, WorldKind};
use crate::engine::auto::AutoEngine;
use crate::engine::hashlife::HashLife;
use crate::engine::{Engine, EngineError, EngineKind};
use crate::garden::{self, Garden, GardenOptions, GardenShape};
use crate::gpu::Backup;
use crate::rule::AnyRule;
use crate::topology::Topology;

impl Settings {
    /// Makes an empty board on the engine that was asked for. `from` is the backup, if there is one, of the
    /// cells that the board is about to be given.
    pub(super) fn engine_for(
        &self,
        rule: &AnyRule,
        topology: Topology,
        from: Option<&Backup>,
    ) -> Result<Box<dyn Engine>, Error> {
        let is_long_range = matches!(rule, AnyRule::LargerThanLife(_));
        // Golly widens any narrower grid, so a file of one would not open as it was saved.
        if is_long_range
            && topology.has_edges()
            && topology.sides().iter().any(|&side| side < Some(2 * rule.range()))
        {
            return Err(Error::TooSmallForRange(rule.range()));
        }
        let (options, is_open_ended) = (|| self.devices.cpu_options(), self.horizon.is_none());
        Ok(match (self.engine, topology.finite()) {
            (Some(EngineKind::Cpu), _) => self.devices.cpu_engine(rule, topology)?,
            (Some(EngineKind::HashLife), _) => HashLife::on(topology, rule.clone(), &options())?,
            (Some(EngineKind::Gpu), Some(grid)) => self.on_the_gpu(rule, grid, from)?,
            (Some(EngineKind::Gpu), None) if topology.has_edges() => {
                return Err(Error::HalfInfiniteOnGpu(topology));
            }
            (Some(EngineKind::Gpu), None) => {
                return Err(EngineError::NeedsFiniteGrid("the GPU").into());
            }
            (None, Some(grid)) => self.on_either_processor(rule, grid, from)?,
            (None, None) if is_long_range => self.devices.cpu_engine(rule, topology)?,
            (None, None) => Box::new(AutoEngine::on_tiles_or_hashlife(
                rule.clone(),
                topology,
                options(),
                self.devices.clock.clone(),
                is_open_ended,
            )?),
        })
    }

    /// Builds a garden by calling `make` with the options for the engine that was asked for. `from` is as for
    /// [`Self::engine_for`].
    pub(super) fn garden_for(
        &self,
        shape: GardenShape,
        from: Option<&Backup>,
        mut make: impl FnMut(&GardenOptions) -> Result<Garden, garden::Error>,
    ) -> Result<Garden, Error> {
        match self.engine {
            Some(EngineKind::HashLife) => Err(Error::WrongKind("HashLife", WorldKind::GARDEN)),
            Some(EngineKind::Cpu) => Ok(make(&self.devices.garden_options_on(None))?),
            Some(EngineKind::Gpu) => self.garden_on_gpu(from, make),
            None => self.auto_garden(shape, from, make),
        }
    }
}

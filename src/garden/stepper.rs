//! A garden's cells with all that decides their future, on either processor.

use std::time::Instant;

use super::backend::Backend;
use super::table::{GenerationKeys, Table, Tally};
use super::{BAND_CELLS, Error, GardenOptions, GardenShape, Rules, cpu};
use crate::engine::auto::Racer;
use crate::engine::{EngineError, EngineKind, Result};
use crate::geometry::Rect;
use crate::memory::Reservation;

pub(crate) struct Stepper {
    pub(super) shape: GardenShape,
    pub(super) options: GardenOptions,
    pub(super) backend: Box<dyn Backend>,
    pub(super) table: Table,
    pub(super) seed: [u32; 2],
    pub(super) generation: u64,
    pub(super) tally: Tally,
    /// The tallies of the latest generations, until they are collected.
    pub(super) log: Vec<Tally>,
    _reservation: Reservation,
}

impl Stepper {
    /// Creates a stepper of bare ground at generation 0.
    pub(super) fn new(
        shape: GardenShape,
        rules: &Rules,
        options: &GardenOptions,
    ) -> Result<Self, Error> {
        Ok(Self::on(shape, Table::new(rules, shape), options, options.reserve_for(shape)?)?)
    }

    fn on(
        shape: GardenShape,
        table: Table,
        options: &GardenOptions,
        _reservation: Reservation,
    ) -> Result<Self> {
        let backend: Box<dyn Backend> = match &options.gpu {
            #[cfg(feature = "gpu")]
            Some(gpu) => Box::new(super::gpu::GpuGarden::new(gpu, shape.size())?),
            _ => Box::new(cpu::CpuGarden::new(shape.size(), options.workers.clone())),
        };
        let (seed, generation, tally, log) = Default::default();
        Ok(Self {
            shape,
            options: options.clone(),
            backend,
            table,
            seed,
            generation,
            tally,
            log,
            _reservation,
        })
    }

    /// Copies the garden to the processor that `options` names.
    pub fn copy_to(&mut self, options: &GardenOptions) -> Result<Self> {
        let reservation = options.reserve_for(self.shape);
        let reservation = reservation.map_err(|_| EngineError::Outgrown(options.memory.limit()))?;
        let (Self { seed, generation, tally, .. }, log) = (&*self, self.log.clone());
        let mut copy = Self {
            seed: *seed,
            generation: *generation,
            tally: *tally,
            log,
            ..Self::on(self.shape, self.table, options, reservation)?
        };
        for band in self.bands() {
            copy.backend.write(band, &self.backend.read(band)?)?;
        }
        Ok(copy)
    }

    /// Splits the stored cells into the bands that are read or written at a time.
    pub(super) fn bands(&self) -> Vec<Rect> {
        self.shape.stored().bands(BAND_CELLS).collect()
    }

    pub(super) fn recount(&mut self) -> Result<()> {
        self.tally = self.backend.count(&self.table, self.tally)?;
        Ok(())
    }
}

impl Racer for Stepper {
    fn kind(&self) -> EngineKind {
        if self.options.gpu.is_some() { EngineKind::Gpu } else { EngineKind::Cpu }
    }

    /// Takes at least one generation, if any is asked for.
    fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64> {
        let (first, goal) = (self.generation, self.generation.saturating_add(generations));
        while self.generation < goal && (self.generation == first || Instant::now() < deadline) {
            let end = goal.min(self.generation + self.backend.batch());
            let days =
                Vec::from_iter((self.generation..end).map(|it| GenerationKeys::new(self.seed, it)));
            let tallies = self.backend.step(&self.table, self.tally, &days)?;
            (self.generation, self.tally) = (end, tallies[tallies.len() - 1]);
            self.log.extend(tallies);
        }
        Ok(self.generation - first)
    }

    fn busy_cells(&self) -> u64 {
        self.shape.stored().area() as u64
    }
}

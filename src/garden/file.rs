//! A whole garden as a snapshot: version 2 of the format, whose layout is in `docs/formats.md`.

use std::io::{self, Read, Write};

use serde::{Deserialize, Serialize};

use super::cell::Cell;
use super::stepper::Stepper;
use super::{Error, Events, Garden, GardenOptions, GardenShape, Rules, Tally};
use crate::engine::EngineError;
use crate::formats::frame::{self, Container};
use crate::progress::Progress;

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    /// The size of the torus, or `None` for the fenced plot.
    size: Option<[u32; 2]>,
    seed: [u32; 2],
    generation: u64,
    rules: Rules,
    lived: u32,
    events: Events,
}

impl Garden {
    /// Returns all of the garden's state except its cells.
    pub(super) fn record(&self) -> Record {
        let Stepper { shape, seed, generation, tally, .. } = *self.race.leader();
        let size = (shape != GardenShape::Fenced).then(|| shape.size());
        Record {
            size,
            seed,
            generation,
            rules: self.rules,
            lived: tally.lived,
            events: self.events,
        }
    }

    /// Applies all of `record` except its size. Returns the stepper, so that the caller can replace and
    /// recount its cells.
    pub(super) fn adopt(&mut self, record: &Record) -> Result<&mut Stepper, Error> {
        self.set_rules(record.rules)?;
        self.events = record.events;
        let stepper = self.race.edit();
        (stepper.seed, stepper.generation) = (record.seed, record.generation);
        stepper.tally = Tally { lived: record.lived, ..Tally::default() };
        Ok(stepper)
    }

    /// Writes a snapshot, which holds everything that the garden's future depends on.
    pub fn write(&mut self, out: impl Write, progress: Progress) -> Result<(), Error> {
        let mut out = frame::begin(out, frame::GARDEN, &self.record())?;
        let stepper = self.race.inspect();
        for band in stepper.bands() {
            progress.check().map_err(EngineError::from)?;
            let mut cells = stepper.backend.read(band)?;
            cells.iter_mut().for_each(|cell| cell.0 = cell.0.to_le());
            out.write_all(bytemuck::cast_slice(&cells))?;
        }
        Ok(out.try_finish().map_err(io::Error::from)?)
    }

    /// Returns a string that differs between any two gardens whose futures may differ.
    pub(crate) fn fingerprint(&mut self) -> Result<String, Error> {
        let record = serde_json::to_string(&self.record()).map_err(io::Error::from)?;
        Ok(record + &self.digest()?)
    }

    /// Returns the shape of the garden in a snapshot, without reading its cells.
    pub(crate) fn shape_of(frame: &Container) -> Result<GardenShape, Error> {
        frame
            .record::<Record>()?
            .size
            .map_or(Ok(GardenShape::Fenced), |size| GardenShape::torus(size.map(i64::from)))
    }

    pub fn read(frame: Container, options: &GardenOptions) -> Result<Self, Error> {
        let mut garden = Self::bare(Self::shape_of(&frame)?, Rules::default(), options)?;
        garden.reread(frame)?;
        Ok(garden)
    }

    /// Replaces this garden with the one in a snapshot, which must have the same shape.
    pub(crate) fn reread(&mut self, mut frame: Container) -> Result<(), Error> {
        let record: Record = frame.record()?;
        let (stepper, turn) = (self.adopt(&record)?, record.generation % 2 == 1);
        let mut is_sound = record.generation < Self::LAST_GENERATION && record.lived < 32;
        for band in stepper.bands() {
            let mut cells = vec![Cell::default(); band.area() as usize];
            frame
                .stream
                .read_exact(bytemuck::cast_slice_mut(&mut cells))
                .map_err(frame::damaged)?;
            cells.iter_mut().for_each(|cell| cell.0 = u32::from_le(cell.0));
            is_sound = cells.iter().fold(is_sound, |all, cell| all & cell.is_sound(turn));
            stepper.backend.write(band, &cells)?;
        }
        frame.end()?;
        if !is_sound {
            return Err(frame::damaged("it holds what no garden can").into());
        }
        Ok(stepper.recount()?)
    }
}

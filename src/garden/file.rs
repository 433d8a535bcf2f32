//! A whole garden as a snapshot: version 2 of the format, whose layout is in `docs/formats.md`.

use std::io::{self, Read, Write};

use serde::{Deserialize, Serialize};

use super::cell::Cell;
use super::{BAND_CELLS, Error, Events, Garden, Ground, Home, Rules, Tally};
use crate::formats::frame::{self, Frame};

#[derive(Serialize, Deserialize)]
struct Record {
    /// `None` for the fenced plot.
    size: Option<[u32; 2]>,
    seed: [u32; 2],
    generation: u64,
    rules: Rules,
    lived: u32,
    events: Events,
}

impl Garden {
    /// Writes everything that its future depends on, unless `cancelled`.
    pub fn write(&mut self, out: impl Write, cancelled: &dyn Fn() -> bool) -> Result<(), Error> {
        let size = (self.ground != Ground::Fenced).then(|| self.ground.size());
        let Self { seed, generation, rules, events, .. } = *self;
        let record = Record { size, seed, generation, rules, lived: self.tally.lived, events };
        let mut out = frame::begin(out, frame::GARDEN, &record)?;
        for band in self.ground.stored().bands(BAND_CELLS) {
            if cancelled() {
                return Err(io::Error::other("it was cancelled").into());
            }
            let mut cells = self.bed.read(band)?;
            cells.iter_mut().for_each(|cell| cell.0 = cell.0.to_le());
            out.write_all(bytemuck::cast_slice(&cells))?;
        }
        Ok(out.try_finish().map_err(io::Error::from)?)
    }

    /// The ground of a snapshot, before it is read.
    pub(crate) fn ground_of(frame: &Frame) -> Result<Ground, Error> {
        frame
            .record::<Record>()?
            .size
            .map_or(Ok(Ground::Fenced), |size| Ground::torus(size.map(i64::from)))
    }

    pub fn read(frame: Frame, home: &Home) -> Result<Self, Error> {
        let mut garden = Self::bare(Self::ground_of(&frame)?, Rules::default(), [0; 2], home)?;
        garden.reread(frame)?;
        Ok(garden)
    }

    /// Becomes a snapshot that has the same ground.
    pub(crate) fn reread(&mut self, mut frame: Frame) -> Result<(), Error> {
        let Record { seed, generation, rules, lived, events, .. } = frame.record()?;
        self.set_rules(rules)?;
        (self.seed, self.generation, self.events) = (seed, generation, events);
        let mut is_sound = generation < Self::LAST_GENERATION && lived < 32;
        for band in self.ground.stored().bands(BAND_CELLS) {
            let mut cells = vec![Cell::default(); band.area() as usize];
            frame
                .stream
                .read_exact(bytemuck::cast_slice_mut(&mut cells))
                .map_err(frame::damaged)?;
            cells.iter_mut().for_each(|cell| cell.0 = u32::from_le(cell.0));
            let turn = self.turn();
            is_sound = cells.iter().fold(is_sound, |all, cell| all & cell.is_sound(turn));
            self.bed.write(band, &cells)?;
        }
        frame.end()?;
        if !is_sound {
            return Err(frame::damaged("it holds what no garden can").into());
        }
        self.tally = self.bed.count(&self.table, Tally { lived, ..Tally::default() })?;
        Ok(())
    }
}

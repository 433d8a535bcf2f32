//! A garden on the CPU. Its results match the GPU's bit for bit.
//!
//! The low byte of each cell, which is all that its neighbours see of it, is kept apart from the
//! rest, so that one vector holds a row of what an animal sees.

mod plants;
mod turns;

use std::sync::{Mutex, PoisonError};

use fearless_simd::dispatch;
use turns::Band;

use super::backend::Backend;
use super::cell::Cell;
use super::shade;
use super::table::{GenerationKeys, TILE, Table, Tally};
use crate::engine::Result;
use crate::engine::cpu::Workers;
use crate::geometry::{Point, Rect};
use crate::topology::Topology;
use crate::view::{Channels, ShadeTarget, View};

/// The bytes at each end of a row that repeat those at its other end.
const MARGIN: usize = 16;
/// The rows that a thread takes at a time: a row of tiles, and half a tile above and below.
const BAND: usize = 2 * TILE as usize;

/// The backend that keeps a garden's cells in main memory and steps them on worker threads.
pub struct CpuGarden {
    workers: Workers,
    width: usize,
    /// The rows of low bytes with their margins, and a spare buffer for the next generation.
    ground: [Vec<u8>; 2],
    /// Whole cells. An entry is valid only where `ground` has an animal, and its own low byte is ignored.
    animals: Vec<u32>,
}

/// Copies each end of a row into the margin at its other end.
#[inline(always)]
fn copy_margins(row: &mut [u8]) {
    let width = row.len() - 2 * MARGIN;
    row.copy_within(MARGIN..2 * MARGIN, MARGIN + width);
    row.copy_within(width..width + MARGIN, 0);
}

impl CpuGarden {
    pub const BYTES_PER_CELL: u64 = 6;

    pub fn new([width, height]: [u32; 2], workers: Workers) -> Self {
        let (width, height) = (width as usize, height as usize);
        let ground = [(); 2].map(|()| vec![0; (width + 2 * MARGIN) * height]);
        Self { workers, width, ground, animals: vec![0; width * height] }
    }

    fn stride(&self) -> usize {
        self.width + 2 * MARGIN
    }

    fn grow(&mut self, table: &Table, day: &GenerationKeys) -> Result<()> {
        let (stride, level) = (self.stride(), self.workers.level);
        let [now, next] = &mut self.ground;
        self.workers.for_chunks(
            next,
            BAND * stride,
            |band, rows| dispatch!(level, _ => plants::grow(table, day, now, band * BAND, rows)),
        )?;
        self.ground.swap(0, 1);
        Ok(())
    }

    /// Runs the animals' turns for both rounds of the tiles whose rows have one parity.
    fn take_turns(
        &mut self,
        table: &Table,
        before: &Tally,
        day: &GenerationKeys,
        rounds: &[[u32; 2]],
    ) -> Result<Tally> {
        let (stride, level) = (self.stride(), self.workers.level);
        let height = self.animals.len() / self.width;
        let first = (rounds[0][1] as usize * BAND / 2 + height - BAND / 4) % height;
        let mut ground: Vec<_> = self.ground[0].chunks_mut(stride).collect();
        let mut animals: Vec<_> = self.animals.chunks_mut(self.width).collect();
        ground.rotate_left(first);
        animals.rotate_left(first);
        // A band sees one row beyond each of its ends, which no band changes in these rounds.
        let mut beyond: Vec<_> = (0..height)
            .step_by(BAND)
            .map(|top| [height - 1, BAND].map(|row| ground[(top + row) % height].to_vec()))
            .collect();
        let rows = ground.chunks_mut(BAND).zip(animals.chunks_mut(BAND)).zip(&mut beyond);
        let tops = (first + BAND / 4..).step_by(BAND).map(|top| (top % height) as u32);
        let mut bands: Vec<_> = rows
            .zip(tops)
            .map(|(((ground, animals), beyond), top)| Band::new(top, ground, animals, beyond))
            .collect();
        self.workers.for_chunks(&mut bands, 1, |_, band| {
            for &[column, _] in rounds {
                dispatch!(level, simd => band[0].round(simd, table, before, day, column));
            }
        })?;
        Ok(bands.iter().map(|band| band.events).fold(Tally::default(), Tally::plus))
    }
}

impl Backend for CpuGarden {
    fn step(
        &mut self,
        table: &Table,
        mut before: Tally,
        days: &[GenerationKeys],
    ) -> Result<Vec<Tally>> {
        let step = |day: &GenerationKeys| {
            self.grow(table, day)?;
            let colours = day.colours();
            let events = self
                .take_turns(table, &before, day, &colours[..2])?
                .plus(self.take_turns(table, &before, day, &colours[2..])?);
            before = self.count(table, before)?.plus(events);
            Ok(before)
        };
        days.iter().map(step).collect()
    }

    fn count(&mut self, _: &Table, before: Tally) -> Result<Tally> {
        let stride = self.stride();
        let level = self.workers.level;
        let sum = Mutex::new(Tally::default());
        self.workers.for_chunks(&mut self.ground[0], BAND * stride, |_, rows| {
            let tally = dispatch!(level, simd => plants::count(simd, rows, stride));
            let mut sum = sum.lock().unwrap_or_else(PoisonError::into_inner);
            *sum = sum.plus(tally);
        })?;
        Ok(sum.into_inner().unwrap_or_else(PoisonError::into_inner).with_presence(before.lived))
    }

    fn read(&mut self, region: Rect) -> Result<Vec<Cell>> {
        let mut cells = Vec::with_capacity(region.area() as usize);
        for (x, y) in region.rows().map(|y| (region.x as usize, y as usize)) {
            let ground = &self.ground[0][y * self.stride() + MARGIN + x..][..region.width as usize];
            let pairs = ground.iter().zip(&self.animals[y * self.width + x..]);
            cells.extend(pairs.map(|(&low, &rest)| turns::whole(low, rest)));
        }
        Ok(cells)
    }

    fn write(&mut self, region: Rect, cells: &[Cell]) -> Result<()> {
        let (x, stride) = (region.x as usize, self.stride());
        for (y, cells) in (region.y as usize..).zip(cells.chunks(region.width as usize)) {
            let row = &mut self.ground[0][y * stride..][..stride];
            row[MARGIN + x..].iter_mut().zip(cells).for_each(|(low, cell)| *low = cell.0 as u8);
            copy_margins(row);
            self.animals[y * self.width + x..][..cells.len()]
                .copy_from_slice(bytemuck::cast_slice(cells));
        }
        Ok(())
    }

    fn shade(
        &mut self,
        table: &Table,
        topology: Topology,
        view: &View,
        target: &mut dyn ShadeTarget,
    ) -> Result<()> {
        let (stride, width) = (self.stride(), view.blocks.width as usize);
        let cell_at = |x: u32, y: u32| self.ground[0][y as usize * stride + MARGIN + x as usize];
        let spans: Vec<_> = view.spans(topology).collect();
        let mut texels = vec![0; view.blocks.area() as usize];
        self.workers.for_chunks(&mut texels, width, |y, row| {
            for span in spans
                .iter()
                .filter(|span| (0..span.blocks.height).contains(&(y as i64 - span.texels.y)))
            {
                let y = span.blocks.y + y as i64 - span.texels.y;
                for (texel, x) in
                    row[span.texels.x as usize..].iter_mut().zip(span.blocks.columns())
                {
                    *texel = shade::sample_block(table, Point::new(x, y), view.level, cell_at);
                }
            }
        })?;
        target.upload(view, Channels::Garden, &texels);
        Ok(())
    }
}

//! Hands a board's cells to a file format, the way that format stores them.

use std::io::{self, Write};
use std::path::Path;

use super::{BAND_CELLS, Error, Simulation};
use crate::engine::{Engine, EngineError};
use crate::formats::{Board, CellWriter, FileKind, Format};
use crate::geometry::Rect;
use crate::pattern::{CellsBuilder, Generation, Tree, Word};

impl Simulation {
    /// Saves the board in the format that the extension names. If `cancelled` turns true, or
    /// anything fails, a file already at `path` stays as it was.
    pub fn save(&mut self, path: &Path, cancelled: &dyn Fn() -> bool) -> Result<(), Error> {
        let failed = Error::saving(path);
        let kind = FileKind::of(path).map_err(|cause| failed(io::Error::other(cause)))?;
        let header = self.header.clone();
        kind.save(path, &header, &mut self.stored_as(kind.format, cancelled)).map_err(|error| {
            match error {
                EngineError::Sink(cause) => failed(cause),
                other => other.into(),
            }
        })
    }

    /// Writes the board to a stream.
    pub fn write(&mut self, format: Format, out: &mut dyn Write) -> Result<(), EngineError> {
        let header = self.header.clone();
        format.write(out, &header, &mut self.stored_as(format, &|| false))
    }

    fn stored_as<'a>(&'a mut self, format: Format, cancelled: &'a dyn Fn() -> bool) -> Stored<'a> {
        let generation =
            if format.keeps_generation() { self.header.generation } else { Generation(0) };
        let is_inverted =
            format != Format::Snapshot && self.header.rule.is_stored_inverted(generation);
        let inverted = is_inverted.then(|| self.header.topology.bounds());
        Stored { engine: &mut *self.engine, inverted, cancelled }
    }
}

struct Stored<'a> {
    engine: &'a mut dyn Engine,
    /// The whole torus, if the file lists its dead cells.
    inverted: Option<Rect>,
    cancelled: &'a dyn Fn() -> bool,
}

impl Stored<'_> {
    fn each(&mut self, mut take: impl FnMut(&[Word]) -> io::Result<()>) -> Result<(), EngineError> {
        let cancelled = self.cancelled;
        let mut take = |words: &[Word]| {
            if cancelled() { Err(io::Error::other("it was cancelled")) } else { take(words) }
        };
        let Some(board) = self.inverted else {
            return self.engine.read(Rect::EVERYWHERE, &mut take);
        };
        board
            .bands(BAND_CELLS)
            .try_for_each(|band| Ok(take(self.engine.cells(band)?.complement(band).words())?))
    }
}

impl Board for Stored<'_> {
    type Error = EngineError;

    fn extent(&mut self) -> Result<(u128, Option<Rect>), EngineError> {
        let population = self.engine.population()?;
        let Some(board) = self.inverted else { return Ok((population, self.engine.bounds()?)) };
        let mut bounds = None;
        self.each(|words| {
            bounds = words.iter().map(|word| word.bounds()).chain(bounds).reduce(Rect::union);
            Ok(())
        })?;
        Ok((board.area() - population, bounds))
    }

    fn stream(&mut self, writer: &mut dyn CellWriter) -> Result<(), EngineError> {
        self.each(|words| writer.write(words))
    }

    fn tree(&mut self) -> Result<Tree, EngineError> {
        if self.inverted.is_none() {
            return self.engine.tree();
        }
        let mut cells = CellsBuilder::default();
        self.each(|words| {
            cells.extend(words.iter().copied());
            Ok(())
        })?;
        Ok(Tree::from(&cells.finish()))
    }
}

//! Hands a board's cells to a file format, the way that format stores them.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{BAND_CELLS, Error, Simulation, Source};
use crate::engine::{self, Engine, EngineError, EngineKind};
use crate::formats::{CellSource, CellWriter, FileKind, Format};
use crate::geometry::{Point, Rect};
use crate::pattern::{Branch, Generation, Header, LeftOut, Word};
use crate::progress::Progress;
use crate::rule::{AnyRule, Parity};

impl Simulation {
    /// Saves the board in the format that the extension names. If it is stopped, or
    /// anything fails, a file already at `path` stays as it was. So does one that holds what was
    /// [left out](Header::left_out) of this board: that is [`Error::WouldLose`].
    pub fn save(&mut self, path: &Path, progress: Progress) -> Result<(), Error> {
        self.check_nothing_is_lost_at(path)?;
        self.save_over(path, progress)
    }

    /// As [`Self::save`], but overwrites the old file whatever it holds.
    pub fn save_over(&mut self, path: &Path, progress: Progress) -> Result<(), Error> {
        self.in_use().save(path, progress)
    }

    /// See [`World::rescue`](super::World::rescue).
    pub fn rescue(&mut self, wanted: Option<&Path>, progress: Progress) -> Result<PathBuf, Error> {
        let extension = self.in_use().safest_extension();
        crate::formats::rescue(wanted, extension, |path| self.save(path, progress))
    }

    /// Fails if the file at `path` holds something that was left out of this board. The file itself is read,
    /// so the check works whichever name or pipe the board was loaded through.
    pub(crate) fn check_nothing_is_lost_at(&self, path: &Path) -> Result<(), Error> {
        let ours = self.lost_in(FileKind::of(path).map_or(Format::Snapshot, |kind| kind.format));
        if ours.is_empty() || !path.is_file() {
            return Ok(());
        }
        let old = Source::Named(path.to_owned()).read_for(&self.settings);
        let old = old.and_then(|old| old.into_life()).ok().and_then(|old| old.contents);
        let left_out = old.map(|old| {
            let rule_file = has_enclosed_rule(old.header()).then_some(LeftOut::RuleFile);
            old.header()
                .left_out
                .iter()
                .copied()
                .chain(rule_file)
                .filter(|it| ours.contains(it))
                .collect::<BTreeSet<_>>()
        });
        match left_out.filter(|left_out| !left_out.is_empty()) {
            Some(left_out) => Err(Error::WouldLose { path: path.to_owned(), left_out }),
            None => Ok(()),
        }
    }

    /// Returns what the source had that a file of `format` would not hold, whatever the cells are.
    fn lost_in(&self, format: Format) -> BTreeSet<LeftOut> {
        let rule_file = has_enclosed_rule(&self.header) && !format.keeps_rule_file();
        let marks = matches!(self.header.rule, AnyRule::Marked(..)) && !format.keeps_states();
        let more = [rule_file.then_some(LeftOut::RuleFile), marks.then_some(LeftOut::Marks)];
        self.header.left_out.iter().copied().chain(more.into_iter().flatten()).collect()
    }

    /// Returns what the source or the board has that a file of `format` would not hold.
    pub fn left_out_of(&mut self, format: Format) -> Result<BTreeSet<LeftOut>, Error> {
        let mut left_out = self.lost_in(format);
        if !format.keeps_generation() && self.generation() > Generation(0) {
            left_out.insert(LeftOut::Generation);
        }
        // A picture is read back with its corner at the origin, or in the middle of its grid.
        if format == Format::Plaintext
            && let Some(live) = self.survey()?.bounds
        {
            let kept = if self.header.topology.has_edges() { live.centre() } else { live.corner() };
            left_out.extend((kept != Point::default()).then_some(LeftOut::Position));
        }
        Ok(left_out)
    }

    /// Writes the board to a stream.
    pub fn write(&mut self, format: Format, out: &mut dyn Write) -> Result<(), EngineError> {
        self.write_under(&self.header.clone(), format, out)
    }

    /// As [`Self::write`], but with a `header` whose name and comments may differ from the board's.
    pub(crate) fn write_under(
        &mut self,
        header: &Header,
        format: Format,
        out: &mut dyn Write,
    ) -> Result<(), EngineError> {
        format.write(
            out,
            &*header_in(format, header)?,
            &mut self.in_use().stored_as(format, Progress::UNWATCHED),
        )
    }

    pub(crate) fn in_use(&mut self) -> BoardInUse<'_> {
        BoardInUse { engine: &mut *self.engine, header: &self.header }
    }
}

fn has_enclosed_rule(header: &Header) -> bool {
    header.rule.table().is_some_and(|table| table.enclosed_text().is_some())
}

/// Returns the header that a file of `format` gets. One of two states takes the live cells of a rule with marks.
fn header_in(format: Format, header: &Header) -> io::Result<Cow<'_, Header>> {
    match &header.rule {
        rule if format.keeps_states() || rule.states() == 2 => Ok(Cow::Borrowed(header)),
        AnyRule::Marked(rule, _) => {
            Ok(Cow::Owned(Header { rule: (*rule).into(), ..header.clone() }))
        }
        _ => {
            Err(io::Error::other("this format holds only two states; save as .rle, .mc or .tlife"))
        }
    }
}

/// A board that can be saved while something else has borrowed its engine.
pub(crate) struct BoardInUse<'a> {
    pub(super) engine: &'a mut dyn Engine,
    pub(super) header: &'a Header,
}

impl BoardInUse<'_> {
    pub fn save(&mut self, path: &Path, progress: Progress) -> Result<(), Error> {
        let (failed, header) = (Error::saving(path), self.header);
        let kind = FileKind::of(path).map_err(|cause| failed(io::Error::other(cause)))?;
        let is_odd = header.generation.parity() == Parity::Odd;
        if is_odd
            && header.rule.depends_on_parity(header.topology)
            && !kind.format.keeps_generation()
        {
            let cause = "under this rule odd generations step differently, and this format cannot say that \
                         this is one; step once, or save as .rle";
            return Err(failed(io::Error::other(cause)));
        }
        match kind.save(
            path,
            &*header_in(kind.format, header).map_err(failed)?,
            &mut self.stored_as(kind.format, progress),
        ) {
            Err(EngineError::Write(cause)) => Err(failed(cause)),
            outcome => Ok(outcome?),
        }
    }

    /// The extension of a format that holds the board, however large it is.
    pub fn safest_extension(&self) -> &'static str {
        if self.engine.kind() == EngineKind::HashLife { "mc" } else { "tlife" }
    }

    fn stored_as<'a>(&'a mut self, format: Format, progress: Progress<'a>) -> StoredCells<'a> {
        let generation =
            if format.keeps_generation() { self.header.generation } else { Generation(0) };
        let Header { rule, topology, .. } = self.header;
        let has_states = format.keeps_states() && rule.states() > 2;
        let is_inverted = format != Format::Snapshot
            && topology.is_finite()
            && rule.is_background_alive(generation.parity());
        let inverted = is_inverted.then(|| self.header.topology.bounds());
        StoredCells { engine: &mut *self.engine, inverted, has_states, progress }
    }
}

struct StoredCells<'a> {
    engine: &'a mut dyn Engine,
    /// The whole board, if the file lists its dead cells.
    inverted: Option<Rect>,
    /// Whether the file takes every state, and not only the live cells.
    has_states: bool,
    progress: Progress<'a>,
}

impl StoredCells<'_> {
    fn each(
        &mut self,
        mut take: impl FnMut(&[Word]) -> engine::Result<()>,
    ) -> Result<(), EngineError> {
        let progress = self.progress;
        let mut take = |words: &[Word]| {
            progress.check()?;
            take(words)
        };
        let Some(board) = self.inverted else {
            return self.engine.read(Rect::EVERYWHERE, &mut take);
        };
        board
            .bands(BAND_CELLS)
            .try_for_each(|band| take(self.engine.cells(band)?.complement(band).words()))
    }
}

impl CellSource for StoredCells<'_> {
    type Error = EngineError;

    fn extent(&mut self) -> Result<(u128, Option<Rect>), EngineError> {
        if self.has_states {
            return Ok((self.engine.state_counts()?.iter().sum(), self.engine.bounds()?));
        } else if self.engine.rule().states() > 2 {
            return self.engine.survey().map(|live| (live.population, live.bounds));
        }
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
        if !self.has_states {
            return self.each(|words| Ok(writer.write(words)?));
        }
        self.engine.read_states(Rect::EVERYWHERE, &mut |words| {
            self.progress.check()?;
            Ok(writer.write_states(words)?)
        })
    }

    fn branches(
        &mut self,
        sink: &mut dyn FnMut(Branch) -> io::Result<()>,
    ) -> Result<(), EngineError> {
        let progress = self.progress;
        let mut sink = |branch| {
            progress.check()?;
            Ok(sink(branch)?)
        };
        if self.inverted.is_none() {
            return self.engine.branches(&mut sink);
        }
        let cache = self.engine.budget().cache_size();
        engine::branches_of(|take| self.each(take), cache, &mut sink)
    }
}

//! A garden's populations as CSV, a row for each generation.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::Serialize;

use crate::cli::values;
use crate::formats::AtomicFile;
use crate::simulation::Error;

/// A writer of CSV rows. The first failure to write a row is kept, and `finish` returns it.
pub struct SeriesFile {
    out: csv::Writer<Box<dyn Write>>,
    file: Option<(PathBuf, AtomicFile)>,
    pub is_printed: bool,
    outcome: io::Result<()>,
}

impl SeriesFile {
    /// Sends the rows to the file at `path`, to standard output if that is `-`, or nowhere if it is `None`.
    pub fn new(path: Option<&Path>) -> Result<Self, Error> {
        let is_printed = path.is_some_and(values::is_stdout);
        let (out, file): (Box<dyn Write>, _) = match path {
            None => (Box::new(io::sink()), None),
            Some(_) if is_printed => (Box::new(io::stdout()), None),
            Some(path) => {
                let file = AtomicFile::create(path).map_err(Error::saving(path))?;
                let out = file.file().try_clone().map_err(Error::saving(path))?;
                (Box::new(out), Some((path.to_owned(), file)))
            }
        };
        Ok(Self { out: csv::Writer::from_writer(out), file, is_printed, outcome: Ok(()) })
    }

    pub fn is_a_file(&self) -> bool {
        self.file.is_some()
    }

    pub fn is_sound(&self) -> bool {
        self.outcome.is_ok()
    }

    pub fn row(&mut self, first: impl Serialize, rest: [impl Serialize; 5]) {
        if self.is_sound() {
            // The I/O error is unwrapped so that a closed pipe can still be recognised.
            self.outcome =
                self.out.serialize((first, rest)).map_err(|error| match error.into_kind() {
                    csv::ErrorKind::Io(cause) => cause,
                    other => io::Error::other(format!("{other:?}")),
                });
        }
    }

    /// Saves the rows so far at `path` too.
    pub fn copy_to(&mut self, path: &Path) -> io::Result<()> {
        let (Some((_, own)), Ok(())) = (&self.file, &self.outcome) else {
            return Err(io::Error::other("some rows could not be written"));
        };
        self.out.flush()?;
        let copy = AtomicFile::create(path)?;
        io::copy(&mut File::open(own.temporary_path())?, &mut copy.file())?;
        copy.commit()
    }

    /// Takes over the heading and the rows of the first `steps` generations from a `saved` copy.
    pub fn resume(&mut self, saved: Option<PathBuf>, steps: u64) -> anyhow::Result<()> {
        if self.is_a_file() {
            let mut reader = csv::ReaderBuilder::new();
            let mut rows = reader
                .has_headers(false)
                .from_path(saved.context("its .csv is missing")?)?
                .into_records();
            for _ in 0..steps + 2 {
                self.out.write_record(&rows.next().context("its .csv is cut short")??)?;
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> anyhow::Result<()> {
        let written = self.outcome.and_then(|()| self.out.flush());
        let Some((path, file)) = self.file else { return Ok(written?) };
        Ok(written.and_then(|()| file.commit()).map_err(Error::saving(&path))?)
    }

    /// Keeps the rows of a run that has failed, under another name.
    pub fn salvage(mut self) -> anyhow::Result<()> {
        self.out.flush()?;
        let unfinished = |(path, _): &(PathBuf, _)| {
            io::Error::other(format!("{} is unfinished", path.display()))
        };
        self.file.map_or(Ok(()), |file| {
            let cause = unfinished(&file);
            Err(file.1.keep_aside(cause).into())
        })
    }
}

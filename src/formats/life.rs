//! Life 1.05, blocks of picture at given places, and Life 1.06, a list of live cells.

use std::io::{self, Write};

use super::text::{self, Fields};
use super::{CellWriter, FormatError, plaintext};
use crate::geometry::Point;
use crate::pattern::{Body, CellsBuilder, Header, Pattern, Word};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    Blocks,
    List,
}

/// The version that a `#Life` line names.
pub fn version(line: &str) -> Option<Version> {
    match line
        .get(..5)
        .filter(|start| start.eq_ignore_ascii_case("#life"))
        .map(|_| line[5..].trim().get(..4))??
    {
        "1.05" => Some(Version::Blocks),
        "1.06" => Some(Version::List),
        _ => None,
    }
}

/// Reads the pattern that starts on the line `start` of `text`.
pub fn read(text: &str, start: &str, version: Version) -> Result<Pattern, FormatError> {
    let fields = Fields(text);
    let (above, body) = text.split_at(text::offset_in(text, start));
    let above = text::lines(above).filter(|line| line.starts_with('#'));
    let mut pattern = Pattern::default();
    let (mut cells, mut pen) = (CellsBuilder::default(), Point::default());
    for line in above
        .chain(text::lines(body))
        .filter(|line| !line.is_empty() && self::version(line).is_none())
    {
        match text::hash_line(line) {
            Some(('P', "")) => pen = Point::default(),
            Some(('P', corner)) => pen = fields.point(corner)?,
            Some(('R' | 'r', rule)) => _ = fields.rule(rule, &mut pattern.header)?,
            Some(('N', "")) => {}
            Some((letter, words)) => match words.strip_prefix("Name: ") {
                Some(name) => text::keep_note('N', name, &mut pattern.header),
                None => text::keep_note(letter, words, &mut pattern.header),
            },
            None if version == Version::List => {
                let Point { x, y } = fields.point(line)?;
                cells.add(Word { x, y, bits: 1 });
            }
            None => {
                plaintext::add_row(fields, line, pen, &mut cells)?;
                pen.y += 1;
            }
        }
    }
    pattern.body = Body::Cells(cells.finish());
    Ok(pattern)
}

/// Writes Life 1.06. Notes and an unusual rule go on the `#D` and `#R` lines of Life 1.05.
pub struct Writer<W>(W);

impl<W: Write> Writer<W> {
    pub fn new(mut out: W, header: &Header) -> io::Result<Self> {
        write!(out, "#Life 1.06\n{}", text::notes(header, "#D Name: ", "#D "))?;
        if let Some(rule) = text::unusual_rule(header) {
            writeln!(out, "#R {rule}")?;
        }
        Ok(Self(out))
    }
}

impl<W: Write> CellWriter for Writer<W> {
    fn write(&mut self, words: &[Word]) -> io::Result<()> {
        words
            .iter()
            .flat_map(|word| word.points())
            .try_for_each(|Point { x, y }| writeln!(self.0, "{x} {y}"))
    }
}

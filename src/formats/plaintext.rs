//! Pictures of cells: `.cells` files, and Life Lexicon entries with prose around the picture.

use std::io::{self, Write};

use super::notes::{self, Style};
use super::text::{self, Fields};
use super::{CellWriter, FormatError, limits};
use crate::geometry::{Point, Rect};
use crate::pattern::{Body, CellsBuilder, Header, Pattern, Placement, Word};
use crate::rule::{RuleError, Rulestring};

/// The format has no place for a rule, so ours goes in a comment that starts like this.
const RULE_NOTE: &str = "toruslife rule:";

const STYLE: Style = Style {
    name: "!Name: ",
    comment: "!",
    allows_line: |_| false,
    is_setting: |note| rule_in(note).or(name_in(note)).is_some(),
};

fn is_cell(symbol: char) -> bool {
    matches!(symbol, '.' | 'O' | '*' | 'o')
}

/// Whether a line looks like a row of cells. The test is loose, so that a row with a typing mistake is
/// reported instead of being skipped as prose.
fn resembles_a_row(line: &str) -> bool {
    let first_word = line.split(' ').next().unwrap_or(line);
    let is_mostly_cells = first_word.contains(['.', '*'])
        && 2 * first_word.matches(is_cell).count() > first_word.len();
    line.chars().all(|symbol| is_cell(symbol) || " Xx0".contains(symbol)) && line.contains(is_cell)
        || first_word.len() > 1
            && (is_mostly_cells || first_word.chars().all(|symbol| symbol == 'O'))
}

/// Adds the live cells of one row of a picture, whose first cell is at `start`.
pub fn add_row(
    fields: Fields,
    row: &str,
    start: Point,
    cells: &mut CellsBuilder,
) -> Result<(), FormatError> {
    if let Some(at) = row.find(|symbol| !is_cell(symbol)) {
        return Err(fields.unexpected(&row[at..], "in a picture of cells; expected . or O or *"));
    }
    for (x, symbols) in (start.x..).step_by(64).zip(row.as_bytes().chunks(64)) {
        let bits =
            symbols.iter().rev().fold(0, |bits, &symbol| bits << 1 | u64::from(symbol != b'.'));
        cells.add(Word { x, y: start.y, bits });
    }
    fields.check_room(cells.bytes())
}

/// Reads a picture of cells. Returns `None` if the text holds no picture.
pub fn read(fields: Fields) -> Result<Option<Pattern>, FormatError> {
    let text = fields.text;
    let mut pattern = Pattern::default();
    let mut cells = CellsBuilder::default();
    let (mut width, mut height, mut empty_rows) = (0, 0, 0);
    let (mut has_prose, mut has_ended, mut indent) = (false, false, None);
    for (raw, line) in text::raw_lines(text).zip(text::lines(text)) {
        if line.starts_with(['!', '#']) {
            read_note(fields, line, &mut pattern.header)?;
        } else if line.is_empty() {
            empty_rows += i64::from(height > 0);
        } else if resembles_a_row(line)
            || indent == Some("") && empty_rows == 0 && !line.contains(' ')
        {
            let own_indent = &raw[..raw.len() - raw.trim_start_matches(text::is_blank).len()];
            if has_ended {
                return Err(fields.error(line, "a second picture starts here; keep one to a file"));
            } else if *indent.get_or_insert(own_indent) != own_indent && height > 1 {
                return Err(fields
                    .error(line, "this row is indented differently; write dead cells as dots"));
            }
            // A selection often starts after the first row's tab, so the second row sets the indent.
            if height == 1 && indent != Some(own_indent) {
                if !own_indent.contains('\t')
                    && (own_indent.len() < 4 || line.len() as i64 != width)
                {
                    return Err(fields.error(
                        line,
                        "this row is indented differently; write dead cells as dots",
                    ));
                }
                indent = Some(own_indent);
            }
            height += std::mem::take(&mut empty_rows);
            add_row(fields, line, Point::new(0, height), &mut cells)?;
            (width, height) = (width.max(line.len() as i64), height + 1);
        } else {
            (has_prose, has_ended) = (true, height > 0);
            let name = line.strip_prefix(':').and_then(|entry| entry.split_once(':'));
            pattern.header.name = pattern.header.name.or(name.map(|(name, _)| name.to_owned()));
            notes::keep_comment(fields, line, &mut pattern.header)?;
        }
    }
    let cells = cells.finish();
    // In prose, dots alone or one line of stars are punctuation.
    let is_punctuation = cells.words().is_empty() || height == 1 && indent == Some("");
    if has_prose && is_punctuation || height == 0 && !text.contains('!') {
        return Ok(None);
    }
    pattern.body = Body::Cells(cells);
    pattern.placement = Placement::Floating { width, height };
    Ok(Some(pattern))
}

fn rule_in(note: &str) -> Option<&str> {
    // After any label but `RULE_NOTE`, words that do not look like a rule are only a comment.
    let labelled = ["Rule:", "rule:", "R ", "r "]
        .iter()
        .find_map(|label| note.trim_start().strip_prefix(label));
    let labelled = labelled.filter(|rule| match rule.parse::<Rulestring>() {
        Err(RuleError::Unknown { .. }) => false,
        Err(RuleError::Misspelt { .. }) => rule.contains('/') && !rule.trim().contains(' '),
        _ => true,
    });
    note.strip_prefix(RULE_NOTE).or(labelled)
}

fn name_in(note: &str) -> Option<&str> {
    note.trim_start().strip_prefix("Name:").map(str::trim)
}

/// Reads a line that starts with `!` or `#`.
fn read_note(fields: Fields, line: &str, header: &mut Header) -> Result<(), FormatError> {
    let note = &line[1..];
    match (rule_in(note), name_in(note)) {
        (Some(rule), _) => fields.rule(rule, header)?,
        (_, Some(name)) if notes::keep_name(name, header) => {}
        _ if line.starts_with('#') => notes::keep_line(fields, line, header)?,
        _ => notes::keep_comment(fields, note, header)?,
    }
    Ok(())
}

/// A writer of plaintext (`.cells`) files.
pub struct Writer<W> {
    out: W,
    left: i64,
    pen: Point,
}

impl<W: Write> Writer<W> {
    pub fn new(mut out: W, header: &Header, bounds: Rect) -> io::Result<Self> {
        if bounds.area() > limits::PLAINTEXT_AREA {
            return Err(limits::too_large_for("a picture"));
        }
        // Golly knows the format by a first line that starts with `!`.
        let notes = STYLE.lines(header);
        out.write_all(if notes.is_empty() { b"!\n" } else { notes.as_bytes() })?;
        if let Some(rule) = text::unusual_rule(header) {
            writeln!(out, "!{RULE_NOTE} {rule}")?;
        }
        Ok(Self { out, left: bounds.x, pen: bounds.corner() })
    }

    fn draw_to(&mut self, x: i64, symbol: u8) -> io::Result<()> {
        while self.pen.x < x {
            let count = (x - self.pen.x).min(64);
            self.out.write_all(&[symbol; 64][..count as usize])?;
            self.pen.x += count;
        }
        Ok(())
    }

    /// Ends a row. An empty row is written as one dot, so that no editor strips it.
    fn end_row(&mut self) -> io::Result<()> {
        self.out.write_all(if self.pen.x == self.left { b".\n" } else { b"\n" })?;
        self.pen = Point::new(self.left, self.pen.y + 1);
        Ok(())
    }
}

impl<W: Write> CellWriter for Writer<W> {
    fn write(&mut self, words: &[Word]) -> io::Result<()> {
        for word in words {
            while self.pen.y < word.y {
                self.end_row()?;
            }
            for run in word.runs() {
                self.draw_to(run.start, b'.')?;
                self.draw_to(run.end, b'O')?;
            }
        }
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        self.end_row()
    }
}

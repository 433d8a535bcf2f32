//! Writes RLE as Golly does: the tight box, lines of at most 70 characters, and `#CXRLE` for the
//! position and the generation.

use std::io::{self, Write};
use std::ops::Range;

use crate::formats::notes::Style;
use crate::formats::{CellWriter, limits};
use crate::geometry::{Point, Rect};
use crate::pattern::{Header, StateWord, Word};

const LINE_LENGTH: usize = 70;

/// A writer of RLE files.
pub struct Writer<W> {
    out: W,
    line: Vec<u8>,
    left: i64,
    pen: Point,
    /// A run of cells in the pen's row that the next word may lengthen, and their state.
    open_run: Range<i64>,
    open_state: u8,
    /// Whether states are written as capitals, and not as `b` and `o`.
    has_states: bool,
    /// A rule file that follows the cells.
    rule_file: Option<String>,
    /// How many more cells long runs may hold before the reader would refuse the file.
    allowance: i64,
}

impl<W: Write> Writer<W> {
    pub fn new(mut out: W, header: &Header, bounds: Rect) -> io::Result<Self> {
        let Rect { x, y, width, height } = bounds;
        write!(out, "#CXRLE Pos={x},{y}")?;
        if header.generation.0 > 0 {
            write!(out, " Gen={}", header.generation)?;
        }
        let rule = header.rulestring();
        let notes = Style::RLE.lines(header);
        writeln!(out, "\n{notes}x = {width}, y = {height}, rule = {rule}")?;
        Ok(Self {
            out,
            line: Vec::new(),
            left: x,
            pen: bounds.corner(),
            open_run: x..x,
            open_state: 1,
            has_states: header.rule.states() > 2,
            rule_file: header
                .rule
                .table()
                .and_then(|it| it.enclosed_text())
                .map(|text| as_enclosed(&rule.rule, text)),
            allowance: limits::RUN_CELLS,
        })
    }

    #[inline]
    fn item(&mut self, count: i64, symbol: u8) -> io::Result<()> {
        let start = self.line.len();
        match count {
            0 => return Ok(()),
            1..=9 => {
                // A count of 1 is handled without a branch, because in a soup it is unpredictable.
                let text = std::hint::select_unpredictable(count == 1, symbol, b'0' + count as u8);
                self.line.extend_from_slice(&[text, symbol]);
                self.line.truncate(start + 1 + usize::from(count > 1));
            }
            _ => write!(self.line, "{count}{}", char::from(symbol))?,
        }
        self.break_line_at(start)
    }

    /// Writes a run in a state above 24, which takes two letters.
    fn long_item(&mut self, count: i64, state: u8) -> io::Result<()> {
        let start = self.line.len();
        if count > 1 {
            write!(self.line, "{count}")?;
        }
        self.line.extend([b'o' + (state - 1) / 24, b'A' + (state - 1) % 24]);
        self.break_line_at(start)
    }

    /// Moves the item at `start` to a new line, if it has made this one too long.
    #[inline]
    fn break_line_at(&mut self, start: usize) -> io::Result<()> {
        if self.line.len() > LINE_LENGTH {
            self.line.insert(start, b'\n');
            self.out.write_all(&self.line[..=start])?;
            self.line.drain(..=start);
        }
        Ok(())
    }

    #[inline]
    fn close_run(&mut self) -> io::Result<()> {
        let Range { start, end } = self.open_run;
        self.item(start - self.pen.x, if self.has_states { b'.' } else { b'b' })?;
        self.pen.x = end;
        if end - start >= limits::LONG_RUN {
            self.allowance -= end - start;
            if self.allowance < 0 {
                return Err(limits::too_large_for("RLE"));
            }
        }
        match self.open_state {
            _ if !self.has_states => self.item(end - start, b'o'),
            state @ ..=24 => self.item(end - start, b'@' + state),
            state => self.long_item(end - start, state),
        }
    }

    #[inline(always)]
    fn add_run(&mut self, run: Range<i64>, y: i64, state: u8) -> io::Result<()> {
        if y == self.pen.y && run.start == self.open_run.end && state == self.open_state {
            self.open_run.end = run.end;
            return Ok(());
        }
        self.close_run()?;
        if y != self.pen.y {
            self.item(y - self.pen.y, b'$')?;
            self.pen = Point::new(self.left, y);
        }
        (self.open_run, self.open_state) = (run, state);
        Ok(())
    }
}

/// Returns a rule file that starts with its name, as it must if it follows a pattern.
fn as_enclosed(name: &impl std::fmt::Display, text: &str) -> String {
    let has_its_name = text.split_whitespace().take(2).eq(["@RULE", &name.to_string()]);
    if has_its_name { text.trim().to_owned() } else { format!("@RULE {name}\n{}", text.trim()) }
}

impl<W: Write> CellWriter for Writer<W> {
    fn write(&mut self, words: &[Word]) -> io::Result<()> {
        words
            .iter()
            .try_for_each(|word| word.runs().try_for_each(|run| self.add_run(run, word.y, 1)))
    }

    fn write_states(&mut self, words: &[StateWord]) -> io::Result<()> {
        words.iter().try_for_each(|word| {
            word.runs().try_for_each(|(run, state)| self.add_run(run, word.y, state))
        })
    }

    fn finish(&mut self) -> io::Result<()> {
        self.close_run()?;
        self.item(1, b'!')?;
        self.out.write_all(&self.line)?;
        writeln!(self.out)?;
        self.rule_file.iter().try_for_each(|text| writeln!(self.out, "\n{text}"))
    }
}

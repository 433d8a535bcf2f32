//! Writes RLE as Golly does: the tight box, lines of at most 70 characters, and `#CXRLE` for the
//! position and the generation.

use std::io::{self, Write};
use std::ops::Range;

use crate::formats::notes::Style;
use crate::formats::{CellWriter, limits};
use crate::geometry::{Point, Rect};
use crate::pattern::{Header, Word};

const LINE_LENGTH: usize = 70;

/// A writer of RLE files.
pub struct Writer<W> {
    out: W,
    line: Vec<u8>,
    left: i64,
    pen: Point,
    /// A run of live cells in the pen's row that the next word may lengthen.
    open_run: Range<i64>,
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
        self.item(start - self.pen.x, b'b')?;
        self.pen.x = end;
        if end - start >= limits::LONG_RUN {
            self.allowance -= end - start;
            if self.allowance < 0 {
                return Err(limits::too_large_for("RLE"));
            }
        }
        self.item(end - start, b'o')
    }
}

impl<W: Write> CellWriter for Writer<W> {
    fn write(&mut self, words: &[Word]) -> io::Result<()> {
        for word in words {
            for run in word.runs() {
                if word.y != self.pen.y {
                    self.close_run()?;
                    self.item(word.y - self.pen.y, b'$')?;
                    self.pen = Point::new(self.left, word.y);
                    self.open_run = run;
                } else if run.start == self.open_run.end {
                    self.open_run.end = run.end;
                } else {
                    self.close_run()?;
                    self.open_run = run;
                }
            }
        }
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        self.close_run()?;
        self.item(1, b'!')?;
        self.out.write_all(&self.line)?;
        writeln!(self.out)
    }
}

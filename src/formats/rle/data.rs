//! The data of an RLE file: counted runs of cells in one state, and row ends.

use std::ops::Range;

use crate::formats::text::{self, Fields};
use crate::formats::{FormatError, limits, notes};
use crate::geometry::{COORDINATE_LIMIT, Point};
use crate::pattern::{Header, States, StatesBuilder, Word};
use crate::rule::AnyRule;

/// The result of reading RLE data.
pub struct Data<'a> {
    pub cells: States,
    /// The text after the last item.
    pub ending: &'a str,
    pub unclosed: Option<Unclosed>,
}

/// The state in which the data ended, when it had no final `!`.
pub struct Unclosed {
    /// The position that the next cell would have had, relative to the first cell.
    pub pen: Point,
    pub is_in_a_count: bool,
    pub is_after_dead_cells: bool,
}

/// Reads `data`, a tail of the file, under the rule of `header` and with its first cell at `corner`.
pub fn read<'a>(
    fields: Fields<'a>,
    data: &'a str,
    corner: Point,
    header: &mut Header,
) -> Result<Data<'a>, FormatError> {
    let (mut reader, rule) = (Reader::new(fields, corner), header.rule.clone());
    let has_two_states = rule.states() == 2;
    let (mut rest, has_an_end) = (data, data.contains('!'));
    loop {
        rest = reader.plain_items(rest);
        let Some(symbol) = rest.chars().next() else { break };
        let (mut item, after) = rest.split_at(symbol.len_utf8());
        match symbol {
            '!' => break,
            '[' if rest.starts_with("[/") => break,
            // Markdown's backticks may surround each line, so they end the data only if it has no `!`.
            '`' if has_an_end => {}
            '`' => break,
            '#' => {
                item = text::raw_lines(rest).next().unwrap_or(rest);
                if let Some((letter, _)) = text::hash_line(item) {
                    if matches!(letter, 'r' | 'R') {
                        return Err(
                            fields.error(item, "a rule or position must come before the data")
                        );
                    }
                    notes::keep_line(fields, item.trim_end(), header)?;
                }
            }
            '0'..='9' => reader.digit(rest)?,
            'b' | '.' => reader.run(item, 0)?,
            'o' | 'A' => reader.run(item, 1)?,
            '$' => reader.end_rows(item)?,
            'x' | 'y' if after.trim_start().starts_with('=') => {
                return Err(
                    fields.error(item, "a second header starts before the first pattern's `!`")
                );
            }
            'p'..='y' if !has_two_states && capital(after).is_some() => {
                item = reader.long_state(rest, 'p', Some(&rule))?
            }
            'x' | 'y' | 'z' => reader.run(item, 1)?,
            'O' if has_two_states => {
                return Err(fields.unexpected(rest, "in RLE data; a live cell is a lower-case o"));
            }
            'B'..='X' => {
                reader.run(item, fields.state(item, symbol as usize - '@' as usize, &rule)?)?
            }
            _ if text::is_blank(symbol) => {}
            _ => return Err(fields.unexpected(rest, "in RLE data; expected b, o, $, ! or a count")),
        }
        rest = &rest[item.len()..];
    }
    let last = data[..data.len() - rest.len()].chars().rfind(|&it| !text::is_blank(it));
    let unclosed = Unclosed {
        pen: reader.pen - corner,
        is_in_a_count: reader.count.is_some(),
        is_after_dead_cells: matches!(last, Some('b' | '.')),
    };
    let ending = rest.strip_prefix('!');
    Ok(Data {
        cells: reader.finish()?,
        ending: ending.unwrap_or(rest),
        unclosed: ending.is_none().then_some(unclosed),
    })
}

/// Reads the items on the `#L` lines of an MCell file, whose states above 24 start with a letter from `a` on.
pub fn read_mcell<'a>(fields: Fields<'a>, lines: &[&'a str]) -> Result<States, FormatError> {
    let mut reader = Reader::new(fields, Point::default());
    for mut rest in lines.iter().copied() {
        while let Some(symbol) = rest.chars().next() {
            let mut item = &rest[..symbol.len_utf8()];
            match symbol {
                '0'..='9' => reader.digit(rest)?,
                '$' => reader.end_rows(item)?,
                '.' => reader.run(item, 0)?,
                'A'..='X' => reader.run(item, symbol as u8 - b'@')?,
                'a'..='j' if capital(&rest[1..]).is_some() => {
                    item = reader.long_state(rest, 'a', None)?
                }
                _ if text::is_blank(symbol) => {}
                _ => {
                    return Err(fields
                        .unexpected(rest, "in MCell's cells; expected ., A to X, $ or a count"));
                }
            }
            rest = &rest[item.len()..];
        }
    }
    reader.finish()
}

/// Returns the number of the letter from A to X that `text` starts with, after any line break, and the text up to it.
fn capital(text: &str) -> Option<(usize, &str)> {
    let at = text.find(|symbol| !text::is_blank(symbol))?;
    let letter = Some(text.as_bytes()[at]).filter(|letter| (b'A'..=b'X').contains(letter))?;
    Some((usize::from(letter - b'@'), &text[..=at]))
}

struct Reader<'a> {
    fields: Fields<'a>,
    left: i64,
    pen: Point,
    /// The digits read since the last item, and the text from the first of them on.
    count: Option<(i64, &'a str)>,
    cells: StatesBuilder,
    long_runs: Vec<(Range<i64>, i64, u8)>,
    /// How many more cells long runs may hold.
    allowance: i64,
}

impl<'a> Reader<'a> {
    fn new(fields: Fields<'a>, corner: Point) -> Self {
        let (cells, long_runs) = Default::default();
        Self {
            fields,
            left: corner.x,
            pen: corner,
            count: None,
            cells,
            long_runs,
            allowance: limits::RUN_CELLS,
        }
    }

    fn finish(mut self) -> Result<States, FormatError> {
        let words = |(columns, _, state): &(Range<i64>, i64, u8)| {
            (columns.end - columns.start) as u64 / 64 * u64::from(state.count_ones())
        };
        let in_long_runs = self.long_runs.iter().map(words).sum::<u64>() * size_of::<Word>() as u64;
        self.fields.check_room(self.cells.bytes() + in_long_runs)?;
        for (columns, y, state) in self.long_runs {
            self.cells.add_run(columns, y, state);
        }
        Ok(self.cells.finish())
    }

    /// Reads the state of two letters that `text` starts with, and returns them. A first letter of `first` adds 24 to
    /// the second, the next letter 48, and so on.
    fn long_state(
        &mut self,
        text: &'a str,
        first: char,
        rule: Option<&AnyRule>,
    ) -> Result<&'a str, FormatError> {
        let (low, rest) = capital(&text[1..]).unwrap_or_default();
        let (item, state) = (
            &text[..1 + rest.len()],
            24 * (usize::from(text.as_bytes()[0]) + 1 - first as usize) + low,
        );
        let state =
            rule.map_or(Ok(state.min(255) as u8), |rule| self.fields.state(item, state, rule))?;
        self.run(item, state).map(|()| item)
    }

    /// Reads the `b` and `o` items with at most one digit at the start of `text`. They are nearly all of
    /// a soup, in an order no processor predicts, so they are read without branching.
    fn plain_items(&mut self, text: &'a str) -> &'a str {
        const DIGIT: u8 = 0x10;
        const DEAD: u8 = 0x20;
        const ALIVE: u8 = 0x40;
        const KINDS: [u8; 256] = {
            let mut kinds = [0; 256];
            (kinds[b'b' as usize], kinds[b'o' as usize]) = (DEAD, ALIVE);
            let mut digit = 1;
            while digit <= 9 {
                kinds[(b'0' + digit) as usize] = DIGIT | digit;
                digit += 1;
            }
            kinds
        };
        let bytes = text.as_bytes();
        let mut taken = 0;
        while self.count.is_none() && self.pen.x < COORDINATE_LIMIT - 64 {
            let (mut bits, mut length, mut count, mut previous) = (0u64, 0, 1, 0);
            for &byte in &bytes[taken..] {
                let kind = KINDS[usize::from(byte)];
                if kind == 0 || kind & previous & DIGIT != 0 || length > 64 - 9 {
                    break;
                }
                let is_digit = kind & DIGIT != 0;
                bits |= (((1 << count) - 1) * u64::from(kind == ALIVE)) << length;
                length += std::hint::select_unpredictable(is_digit, 0, count);
                count = (kind & 0xf).max(1);
                previous = kind;
                taken += 1;
            }
            taken -= usize::from(previous & DIGIT != 0);
            self.cells.digit(0).add(Word { x: self.pen.x, y: self.pen.y, bits });
            self.pen.x += i64::from(length);
            if length <= 64 - 9 {
                break;
            }
        }
        &text[taken..]
    }

    fn digit(&mut self, text: &'a str) -> Result<(), FormatError> {
        let (count, start) = self.count.unwrap_or((0, text));
        let count = count.saturating_mul(10).saturating_add(i64::from(text.as_bytes()[0] - b'0'));
        self.count = Some((count, start));
        if count > 2 * COORDINATE_LIMIT {
            return Err(self.too_large(start, "coordinates stop at 2^60"));
        }
        Ok(())
    }

    fn run(&mut self, item: &'a str, state: u8) -> Result<(), FormatError> {
        let (count, start) = self.count.take().unwrap_or((1, item));
        let columns = self.pen.x..self.pen.x + count;
        if columns.end > COORDINATE_LIMIT {
            return Err(self.too_large(start, "coordinates stop at 2^60"));
        }
        self.pen.x = columns.end;
        if count < limits::LONG_RUN {
            self.cells.add_run(columns, self.pen.y, state);
        } else if state != 0 {
            self.allowance -= count;
            if self.allowance < 0 {
                return Err(self.too_large(start, "long runs may hold 2^30 live cells in all"));
            }
            self.long_runs.push((columns, self.pen.y, state));
        }
        Ok(())
    }

    fn end_rows(&mut self, item: &'a str) -> Result<(), FormatError> {
        let (count, start) = self.count.take().unwrap_or((1, item));
        self.pen = Point::new(self.left, self.pen.y + count);
        if self.pen.y >= COORDINATE_LIMIT {
            return Err(self.too_large(start, "coordinates stop at 2^60"));
        }
        self.fields.check_room(self.cells.bytes())
    }

    fn too_large(&self, start: &str, limit: &str) -> FormatError {
        let digits = start.bytes().take_while(u8::is_ascii_digit).count();
        self.fields.error(&start[..digits], format!("this run count is too large: {limit}"))
    }
}

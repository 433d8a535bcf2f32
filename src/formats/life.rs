//! Reads Life 1.05 (blocks of picture at given places) and Life 1.06 (a list of live cells). Both come
//! from Xlife, whose files may also name a block (`#B` to `#E`) and include copies of it (`#I`).

use std::collections::HashMap;
use std::io::{self, Write};

use super::copies::CopyCounter;
use super::notes::{self, Style};
use super::text::{self, Fields, LifeVersion, life_version};
use super::{CellWriter, FormatError, limits, plaintext};
use crate::formats::error::offset_in;
use crate::geometry::{Orientation, Point};
use crate::pattern::{Body, Cells, CellsBuilder, Header, LeftOut, Pattern, Word};

const STYLE: Style = Style {
    name: "#D Name: ",
    comment: "#D ",
    allows_line: |line| notes::starts_with_any(line, &["#C", "#O"]),
    is_setting: |words| words.starts_with("Name: "),
};

/// Whether a line is a directive that places cells, which no comment in another format resembles.
pub fn places_cells(line: &str) -> bool {
    match text::hash_line(line) {
        Some(('P', corner)) => {
            corner.chars().all(|it| it.is_ascii_digit() || "+-,".contains(it) || text::is_blank(it))
                || line.starts_with("#P ")
        }
        Some(('A' | 'R', "")) => true,
        Some(('I', _)) => is_include(line),
        _ => false,
    }
}

/// Splits a line such as `#B gun` into its letter and its words. A line with a longer tag, such as
/// `#BLINKER`, is a comment and gives `None`.
fn directive(line: &str) -> Option<(char, &str)> {
    text::hash_line(line).filter(|_| line.chars().nth(2).is_none_or(text::is_blank))
}

/// Whether a text defines an Xlife block.
pub fn has_blocks(text: &str) -> bool {
    let mut letters = text::lines(text).filter_map(directive).map(|(letter, _)| letter);
    text.contains("#B ") && letters.any(|it| it == 'B') && letters.any(|it| it == 'E')
}

/// Whether a line is an include: `#I`, then `:NAME`, or a file name followed only by numbers. Anything
/// else after `#I` is a comment.
fn is_include(line: &str) -> bool {
    let Some(('I', words)) = directive(line) else { return false };
    let mut words = words.split_whitespace();
    words
        .next()
        .is_some_and(|name| name.starts_with(':') || words.all(|it| it.parse::<i64>().is_ok()))
}

/// Reads the pattern that starts on the line `start` of the text.
pub fn read(
    fields: Fields,
    start: &str,
    life_version: LifeVersion,
) -> Result<Pattern, FormatError> {
    let (above, body) = fields.text.split_at(offset_in(fields.text, start));
    let (header, blocks) = Default::default();
    let mut reader =
        Reader { fields, life_version, header, blocks, copier: CopyCounter::new(body.len()) };
    let mut main = vec![body];
    // Each block is cut out of the main text, since it may be included before it is defined.
    let mut lines = text::lines(body);
    while let Some(line) = lines.next() {
        let Some(('B', name)) = directive(line) else { continue };
        let end = lines.find(|line| matches!(directive(line), Some(('E', _))));
        let end = end.ok_or_else(|| fields.error(line, "this block is cut short: it has no #E"))?;
        let rest = main.pop().unwrap_or_default();
        let [from, to] = [line, end].map(|line| offset_in(rest, line));
        main.extend([&rest[..from], &rest[to + end.len()..]]);
        let name = name.split_whitespace().next().unwrap_or_default();
        reader.blocks.entry(name).or_insert(Block::Unread(&rest[from + line.len()..to]));
        reader.header.left_out.insert(LeftOut::XlifeBlocks);
    }
    let (settings, titles): (Vec<_>, Vec<_>) =
        text::lines(above).partition(|it| it.starts_with('#'));
    for title in titles {
        notes::keep_line(fields, title, &mut reader.header)?;
    }
    let cells =
        reader.cells(&mut settings.into_iter().chain(main.into_iter().flat_map(text::lines)), 0)?;
    if cells.is_empty() && !reader.blocks.is_empty() {
        return Err(FormatError::new(
            "this file names blocks and places none; add `#I :NAME` for one",
        ));
    }
    Ok(Pattern { header: reader.header, body: Body::Cells(cells), ..Pattern::default() })
}

enum Block<'a> {
    Unread(&'a str),
    Read(Cells),
}

struct Reader<'a> {
    fields: Fields<'a>,
    life_version: LifeVersion,
    header: Header,
    blocks: HashMap<&'a str, Block<'a>>,
    copier: CopyCounter,
}

impl<'a> Reader<'a> {
    /// Reads the main text, or a block that is `depth` includes down from it.
    fn cells(
        &mut self,
        lines: &mut dyn Iterator<Item = &'a str>,
        depth: usize,
    ) -> Result<Cells, FormatError> {
        let (fields, mut is_list) = (self.fields, self.life_version == LifeVersion::List);
        let (mut cells, mut pen) = (CellsBuilder::default(), Point::default());
        for line in lines.filter(|line| !line.is_empty() && life_version(line).is_none()) {
            match text::hash_line(line) {
                Some(('P', _)) if self.life_version == LifeVersion::List => {}
                Some((letter @ ('P' | 'A' | 'R'), "")) => {
                    (pen, is_list) = (Point::default(), letter != 'P')
                }
                Some(('P', corner)) => (pen, is_list) = (fields.point(corner)?, false),
                Some(('R' | 'r', words)) => match Fields::of(words).point(words) {
                    Ok(origin) => (pen, is_list) = (origin, true),
                    Err(_) => fields.rule(words, &mut self.header)?,
                },
                Some(('I', words)) if is_include(line) => {
                    cells.extend(self.include(words, depth)?.words().iter().copied())
                }
                Some(('N', "")) => {}
                Some(('D', words)) => match words.strip_prefix("Name: ") {
                    Some(name) if notes::keep_name(name, &mut self.header) => {}
                    _ => notes::keep_comment(fields, words, &mut self.header)?,
                },
                Some(_) => notes::keep_line(fields, line, &mut self.header)?,
                None if is_list => {
                    let Point { x, y } = pen + fields.point(line)?;
                    cells.add(Word { x, y, bits: 1 });
                    fields.check_room(cells.bytes())?;
                }
                None => {
                    plaintext::add_row(fields, line, pen, &mut cells)?;
                    pen.y += 1;
                }
            }
        }
        Ok(cells.finish())
    }

    /// Returns the cells that an include places. `words` are `:NAME X Y TURNS FLIP DELAY`, or the first
    /// few of those. A flip of -1 is top to bottom, and comes before the clockwise turns.
    fn include(&mut self, words: &'a str, depth: usize) -> Result<Cells, FormatError> {
        let (fields, mut parts) = (self.fields, words.split_whitespace());
        let refusal = |cause: &str| fields.error(words, cause);
        let name = parts.next().and_then(|name| name.strip_prefix(':')).ok_or_else(|| {
            refusal("this includes another file, which is not supported; make it a #B block here")
        })?;
        let mut numbers = [0; 5];
        for (number, part) in numbers.iter_mut().zip(parts) {
            *number = fields.coordinate(part)?;
        }
        let [x, y, turns, flip, delay] = numbers;
        if delay > 0 {
            return Err(refusal("an include that comes after some generations is not supported"));
        } else if depth == limits::INCLUDE_DEPTH {
            return Err(refusal("this block includes itself, or includes nest over 100 deep"));
        }
        if let Some(&Block::Unread(block)) = self.blocks.get(name) {
            let cells = self.cells(&mut text::lines(block), depth + 1)?;
            self.blocks.insert(name, Block::Read(cells));
        }
        let Some(Block::Read(cells)) = self.blocks.get(name) else {
            return Err(refusal("no #B block has this name"));
        };
        let flipped = if flip == -1 { Orientation::TOP_TO_BOTTOM } else { Orientation::IDENTITY };
        let way = (0..turns.rem_euclid(4)).fold(flipped, |way, _| way.then(Orientation::CLOCKWISE));
        self.copier.copy(cells, way, Point::new(x, y)).map_err(refusal)
    }
}

/// Writes Life 1.06. Notes and an unusual rule go on the `#D` and `#R` lines of Life 1.05.
pub struct Writer<W>(W);

impl<W: Write> Writer<W> {
    pub fn new(mut out: W, header: &Header) -> io::Result<Self> {
        write!(out, "#Life 1.06\n{}", STYLE.lines(header))?;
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

//! Reads and writes pattern files. A file that is read is recognised by its content, and the format of a
//! file that is written is chosen by its extension.

pub(crate) mod apgcode;
mod atomic;
mod cell_writer;
mod copies;
mod error;
pub(crate) mod frame;
mod gzip;
mod life;
mod limits;
mod macrocell;
mod names;
mod notes;
mod output;
mod plaintext;
pub(crate) mod png;
mod rle;
pub(crate) mod snapshot;
mod text;
mod viewer;

use std::io::{BufRead, Read};

pub(crate) use atomic::{AtomicFile, Kept};
pub(crate) use cell_writer::CellWriter;
pub use error::FormatError;
#[cfg(feature = "cli")]
pub(crate) use names::rescued_name;
pub(crate) use names::{extension, rescue, unused_name};
pub(crate) use output::CellSource;
pub use output::{FileKind, Format, UnknownExtension};
use text::Fields;

use crate::geometry::Rect;
use crate::memory::{Bytes, OverBudget};
use crate::pattern::{Cells, Header, LeftOut, Pattern};
use crate::rule::Rule;

/// The contents of a Life file: a whole pattern, or a snapshot whose cells are still to be read.
#[expect(clippy::large_enum_variant, reason = "there is only one for each file")]
pub enum Contents {
    Pattern(Pattern),
    Snapshot(Box<snapshot::Reader>),
}

impl Contents {
    pub fn header(&self) -> &Header {
        match self {
            Self::Pattern(pattern) => &pattern.header,
            Self::Snapshot(reader) => &reader.header,
        }
    }

    pub fn bounds(&self) -> Option<Rect> {
        match self {
            Self::Pattern(pattern) => pattern.body.bounds(),
            Self::Snapshot(reader) => Some(reader.bounds),
        }
    }
}

/// The contents of any file: a Life board, or a garden's snapshot.
#[expect(clippy::large_enum_variant, reason = "there is only one for each file")]
pub(crate) enum Stored {
    Life(Contents),
    Garden(Box<frame::Container>),
}

/// Reads a Life file in any format. A snapshot is read no further than its header.
pub fn read(stream: Box<dyn BufRead + Send>) -> Result<Contents, FormatError> {
    match read_any(stream, Bytes(u64::MAX))? {
        Stored::Life(contents) => Ok(contents),
        Stored::Garden(_) => Err(FormatError::new("this is a garden, not a Life pattern")),
    }
}

/// Works like [`read`], but also accepts a garden. `room` is the most memory that a text and its cells
/// may take.
pub(crate) fn read_any(
    mut stream: Box<dyn BufRead + Send>,
    room: Bytes,
) -> Result<Stored, FormatError> {
    let mut bytes = Vec::new();
    stream
        .by_ref()
        .take(frame::MAGIC.len() as u64)
        .read_to_end(&mut bytes)
        .map_err(FormatError::new)?;
    if bytes == frame::MAGIC {
        let frame = frame::Container::open(stream)?;
        return Ok(match frame.version {
            frame::GARDEN => Stored::Garden(Box::new(frame)),
            _ => Stored::Life(Contents::Snapshot(Box::new(snapshot::Reader::new(frame)?))),
        });
    }
    // No pattern starts with four zero bytes, so this avoids reading on in a device such as /dev/zero.
    if !bytes.starts_with(&[0; 4]) {
        stream.take(room.0).read_to_end(&mut bytes).map_err(FormatError::new)?;
    }
    if bytes.len() as u64 > room.0 {
        return Err(OverBudget(room).into());
    }
    if bytes.starts_with(&gzip::MAGIC) {
        bytes = gzip::unpack(&bytes, room)?;
    }
    if bytes.starts_with(frame::MAGIC) {
        return read_any(Box::new(std::io::Cursor::new(bytes)), room);
    }
    parse_within(&bytes, room).map(Contents::Pattern).map(Stored::Life)
}

/// Returns `cells` as RLE text with no position, for the clipboard.
pub fn rle_of(cells: &Cells, rule: Rule) -> String {
    let (cells, mut text) = (cells.at_origin(), Vec::new());
    let header = Header { rule, ..Header::default() };
    let mut write = || -> std::io::Result<()> {
        let mut writer =
            rle::write::Writer::new(&mut text, &header, cells.bounds().unwrap_or_default())?;
        writer.write(cells.words()).and_then(|()| writer.finish())
    };
    write().expect("memory takes any text");
    let lines = String::from_utf8_lossy(&text);
    lines.lines().filter(|line| !line.starts_with('#')).flat_map(|line| [line, "\n"]).collect()
}

/// Reads a pattern in any text format.
pub fn parse(bytes: &[u8]) -> Result<Pattern, FormatError> {
    parse_within(bytes, Bytes(u64::MAX))
}

fn parse_within(bytes: &[u8], room: Bytes) -> Result<Pattern, FormatError> {
    let (text, _, has_foreign_letters) = encoding_rs::UTF_8.decode(bytes);
    let parse = |text: &str| parse_text(Fields { text, room });
    // A pattern quoted with `>`, as in a reply, is used only if the text cannot be read as it stands.
    let mut pattern = parse(&text)
        .or_else(|error| text::unquoted(&text).map_or(Err(error), |text| parse(&text)))?;
    pattern.header.left_out.extend(has_foreign_letters.then_some(LeftOut::ForeignLetters));
    viewer::apply_pastes(&mut pattern, bytes.len())?;
    if pattern.body.bounds().is_some_and(|bounds| !Rect::EVERYWHERE.contains(bounds)) {
        return Err(FormatError::new("the pattern is too large: coordinates stop at 2^60"));
    }
    Ok(pattern)
}

fn parse_text(fields: Fields) -> Result<Pattern, FormatError> {
    let text = fields.text;
    let mut lines = text::lines(text).filter(|line| !line.is_empty());
    let first = lines.clone().next().ok_or_else(|| FormatError::new("the file is empty"))?;
    let unsupported =
        [("#MCell", "MCell files"), ("PK\x03\x04", "zip archives"), ("@RULE", "rule files")];
    if let Some((_, name)) = unsupported.iter().find(|(magic, _)| first.starts_with(magic)) {
        return Err(FormatError::new(format!("{name} are not supported")));
    }
    // These formats are named in their first line, but pasted text may have a title above that line.
    for line in lines.clone().take(8).take_while(|line| !rle::is_header(line)) {
        if line.starts_with(macrocell::MAGIC) {
            return macrocell::read(fields);
        }
        if let Some(version) = text::life_version(line) {
            return life::read(fields, line, version);
        }
    }
    // An Xlife block may hold RLE, which is not the whole pattern.
    let has_includes = text.contains("#I :") && life::has_blocks(text);
    if let Some(start) = rle::start(text).filter(|_| !has_includes) {
        return rle::read(fields, start);
    }
    if lines.clone().any(life::places_cells) || life::has_blocks(text) {
        // A paste may have put a title above the first line of the file itself.
        let start = lines.clone().find(|line| line.starts_with(['#', '.', '*'])).unwrap_or(first);
        return life::read(fields, start, text::LifeVersion::Blocks);
    }
    let mut codes = lines.by_ref().filter_map(|line| Some((line, apgcode::strips(line)?)));
    match (plaintext::read(fields), codes.next()) {
        (Ok(Some(pattern)), _) => Ok(pattern),
        (Err(error), _) => Err(error),
        (_, Some((code, strips))) => match codes.next() {
            Some((second, _)) => Err(FormatError::at(
                text,
                second,
                "a second apgcode starts here; keep one to a file",
            )),
            None => {
                let mut pattern = apgcode::read(text, code, strips)?;
                for prose in text::lines(text).filter(|&line| line != code) {
                    notes::keep_line(fields, prose, &mut pattern.header)?;
                }
                Ok(pattern)
            }
        },
        _ => Err(FormatError::new(
            "no pattern was found; the known formats are RLE, plaintext, Life Lexicon, Life 1.05 and \
             1.06, macrocell, apgcode and snapshot",
        )),
    }
}

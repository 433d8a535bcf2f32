//! Pattern files. What is read is known by its content, and what is written by its extension.

pub(crate) mod apgcode;
mod atomic;
mod error;
pub(crate) mod frame;
mod gzip;
mod life;
mod limits;
mod macrocell;
mod names;
mod output;
mod plaintext;
pub(crate) mod png;
mod rle;
pub(crate) mod snapshot;
mod text;

use std::io::{BufRead, Read};

pub(crate) use atomic::AtomicFile;
pub use error::FormatError;
pub(crate) use names::{extension, unused_name};
pub(crate) use output::{Board, CellWriter};
pub use output::{FileKind, Format, UnknownExtension};

use crate::geometry::Rect;
use crate::pattern::{Cells, Header, Pattern};
use crate::rule::Rule;

/// What a file turned out to hold.
pub enum Contents {
    Pattern(Pattern),
    Snapshot(Box<snapshot::Reader>),
}

/// A file of Life, or a garden's snapshot.
pub(crate) enum Stored {
    Life(Contents),
    Garden(Box<frame::Frame>),
}

/// Reads Life in any format. A snapshot is read no further than its header.
pub fn read(stream: Box<dyn BufRead + Send>) -> Result<Contents, FormatError> {
    match read_any(stream)? {
        Stored::Life(contents) => Ok(contents),
        Stored::Garden(_) => Err(FormatError::new("this is a garden, not a Life pattern")),
    }
}

/// As [`read`], or a garden.
pub(crate) fn read_any(mut stream: Box<dyn BufRead + Send>) -> Result<Stored, FormatError> {
    let mut bytes = Vec::new();
    stream
        .by_ref()
        .take(frame::MAGIC.len() as u64)
        .read_to_end(&mut bytes)
        .map_err(FormatError::new)?;
    if bytes == frame::MAGIC {
        let frame = frame::Frame::open(stream)?;
        return Ok(match frame.version {
            frame::GARDEN => Stored::Garden(Box::new(frame)),
            _ => Stored::Life(Contents::Snapshot(Box::new(snapshot::Reader::new(frame)?))),
        });
    }
    // No pattern starts like this, and a device of endless zeros does.
    if !bytes.starts_with(&[0; 4]) {
        stream.read_to_end(&mut bytes).map_err(FormatError::new)?;
    }
    if bytes.starts_with(&gzip::MAGIC) {
        bytes = gzip::unpack(&bytes)?;
    }
    if bytes.starts_with(frame::MAGIC) {
        return read_any(Box::new(std::io::Cursor::new(bytes)));
    }
    parse(&bytes).map(Contents::Pattern).map(Stored::Life)
}

/// Cells as RLE with no position, as a clipboard takes them.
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
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    // A reply's own pattern comes before one that it quotes.
    let pattern = parse_text(&text)
        .or_else(|error| text::unquoted(&text).map_or(Err(error), |text| parse_text(&text)))?;
    if pattern.body.bounds().is_some_and(|bounds| !Rect::EVERYWHERE.contains(bounds)) {
        return Err(FormatError::new("the pattern is too large: coordinates stop at 2^60"));
    }
    Ok(pattern)
}

fn parse_text(text: &str) -> Result<Pattern, FormatError> {
    let mut lines = text::lines(text).filter(|line| !line.is_empty());
    let first = lines.clone().next().ok_or_else(|| FormatError::new("the file is empty"))?;
    let unsupported =
        [("#MCell", "MCell files"), ("PK\x03\x04", "zip archives"), ("@RULE", "rule files")];
    if let Some((_, name)) = unsupported.iter().find(|(magic, _)| first.starts_with(magic)) {
        return Err(FormatError::new(format!("{name} are not supported")));
    }
    // These name themselves in their first line, above which a paste may have put a title.
    for line in lines.clone().take(8).take_while(|line| !rle::is_header(line)) {
        if line.starts_with(macrocell::MAGIC) {
            return macrocell::read(text);
        }
        if let Some(version) = life::version(line) {
            return life::read(text, line, version);
        }
    }
    if let Some(start) = rle::start(text) {
        return rle::read(text, start);
    }
    if lines.clone().any(|line| line.starts_with("#P ")) {
        return life::read(text, first, life::Version::Blocks);
    }
    let mut codes = lines.by_ref().filter_map(|line| Some((line, apgcode::strips(line)?)));
    match (plaintext::read(text), codes.next()) {
        (Ok(Some(pattern)), _) => Ok(pattern),
        (Err(error), _) => Err(error),
        (_, Some((code, strips))) => match codes.next() {
            Some((second, _)) => Err(FormatError::at(
                text,
                second,
                "a second apgcode starts here; keep one to a file",
            )),
            None => apgcode::read(text, code, strips),
        },
        _ => Err(FormatError::new(
            "no pattern was found; the known formats are RLE, plaintext, Life Lexicon, Life 1.05 and \
             1.06, macrocell, apgcode and snapshot",
        )),
    }
}

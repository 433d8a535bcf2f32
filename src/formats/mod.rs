//! Reads and writes pattern files. A file that is read is recognised by its content, and the format of a
//! file that is written is chosen by its extension.

pub(crate) mod apgcode;
mod archive;
mod atomic;
mod cell_writer;
mod copies;
mod enclosed;
mod error;
pub(crate) mod frame;
mod gzip;
mod life;
mod limits;
mod macrocell;
mod mcell;
mod names;
mod notes;
mod output;
mod picture;
mod plaintext;
pub(crate) mod png;
mod rle;
pub(crate) mod snapshot;
mod text;
mod viewer;

use std::io::{BufRead, Cursor, Read};
use std::path::Path;

pub(crate) use atomic::{AtomicFile, Kept};
pub(crate) use cell_writer::CellWriter;
use enclosed::Enclosed;
pub use error::FormatError;
#[cfg(feature = "cli")]
pub(crate) use names::rescued_name;
pub(crate) use names::{extension, rescue, unused_name};
pub(crate) use output::CellSource;
pub use output::{FileKind, Format, UnknownExtension};
use text::Fields;

use crate::geometry::Rect;
use crate::memory::{Bytes, OverBudget};
use crate::pattern::{Header, LeftOut, Pattern, States};
use crate::rule::{AnyRule, RuleFiles};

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

/// What a reader needs to know besides a file's bytes.
#[derive(Clone, Copy)]
pub(crate) struct ReadOptions<'a> {
    /// The most memory that a text and its cells may take.
    pub room: Bytes,
    pub rule_files: Option<&'a dyn RuleFiles>,
    /// The rule under which to read states, if the file names none.
    pub assumed_rule: Option<&'a AnyRule>,
    /// The pattern to take, if the file is an archive.
    pub member: Option<&'a Path>,
}

impl Default for ReadOptions<'_> {
    fn default() -> Self {
        Self { room: Bytes(u64::MAX), rule_files: None, assumed_rule: None, member: None }
    }
}

/// Reads a Life file in any format. It may name a built-in rule, or one that it holds. A snapshot is read no further than its header.
pub fn read(stream: Box<dyn BufRead + Send>) -> Result<Contents, FormatError> {
    match read_any(stream, ReadOptions::default())? {
        Stored::Life(contents) => Ok(contents),
        Stored::Garden(_) => Err(FormatError::new("this is a garden, not a Life pattern")),
    }
}

/// Works like [`read`], but also accepts a garden.
pub(crate) fn read_any(
    mut stream: Box<dyn BufRead + Send>,
    options: ReadOptions,
) -> Result<Stored, FormatError> {
    let room = options.room;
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
    if !archive::MAGIC.iter().any(|magic| bytes.starts_with(magic)) {
        return match options.member {
            Some(_) => Err(FormatError::new("this is no zip archive, so it has no files inside")),
            None => read_bytes(bytes, options),
        };
    }
    let unpacked = archive::unpack(&bytes, options.member, room)?;
    let files = unpacked.rules.iter().map(|(name, text)| (&**name, &**text)).collect();
    let enclosed = Enclosed { files, others: options.rule_files, holder: "the archive" };
    read_bytes(unpacked.pattern, ReadOptions { rule_files: Some(&enclosed), ..options })
}

/// Reads a whole file that is not an archive.
fn read_bytes(mut bytes: Vec<u8>, options: ReadOptions) -> Result<Stored, FormatError> {
    if bytes.starts_with(&gzip::MAGIC) {
        bytes = gzip::unpack(&bytes, options.room)?;
    }
    let pattern = match &bytes[..] {
        it if it.starts_with(frame::MAGIC) => {
            return read_any(Box::new(Cursor::new(bytes)), options);
        }
        it if it.starts_with(archive::MAGIC[0]) => {
            Err(FormatError::new("this zip archive is packed a second time; unpack it first"))
        }
        it if it.starts_with(png::MAGIC) => picture::read_png(it, options.room),
        it => parse_with(it, options),
    };
    pattern.map(Contents::Pattern).map(Stored::Life)
}

/// Returns `cells` as RLE text with no position, for the clipboard.
pub fn rle_of(cells: impl Into<States>, rule: impl Into<AnyRule>) -> String {
    let (cells, mut text) = (cells.into().at_origin(), Vec::new());
    let header = Header { rule: rule.into(), ..Header::default() };
    let mut write = || -> std::io::Result<()> {
        let mut writer =
            rle::write::Writer::new(&mut text, &header, cells.bounds().unwrap_or_default())?;
        cells
            .words()
            .try_for_each(|word| writer.write_states(&[word]))
            .and_then(|()| writer.finish())
    };
    write().expect("memory takes any text");
    // The first line is the position.
    String::from_utf8_lossy(&text).split_once('\n').unwrap_or_default().1.to_owned()
}

/// Reads a pattern in any text format.
pub fn parse(bytes: &[u8]) -> Result<Pattern, FormatError> {
    parse_with(bytes, ReadOptions::default())
}

pub(crate) fn parse_with(bytes: &[u8], options: ReadOptions) -> Result<Pattern, FormatError> {
    let (text, _, has_foreign_letters) = encoding_rs::UTF_8.decode(bytes);
    let ReadOptions { room, rule_files, assumed_rule, .. } = options;
    let parse = |text: &str| parse_with_its_rule(Fields { text, room, rule_files, assumed_rule });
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

/// Reads a text in which a rule file may stand beside the pattern. A rule file alone is an empty board.
fn parse_with_its_rule(fields: Fields) -> Result<Pattern, FormatError> {
    let Some((text, name, rule)) = enclosed::split(fields.text) else { return parse_text(fields) };
    let enclosed = Enclosed {
        files: vec![(name, rule)],
        others: fields.rule_files,
        holder: "the pattern's own text",
    };
    let mut header = Header::default();
    let fields = Fields { rule_files: Some(&enclosed), ..fields };
    if text::lines(text).all(|line| line.is_empty() || line.starts_with('#')) {
        return fields.rule(name, &mut header).map(|()| Pattern { header, ..Pattern::default() });
    }
    let mut pattern = parse_text(Fields { text, ..fields })?;
    // A rule file that the pattern does not use is kept like anything else that follows its cells.
    if pattern.header.rule.table().is_none_or(|table| table.enclosed_text() != Some(rule)) {
        notes::keep_ending(fields, rule, &mut pattern.header)?;
    }
    Ok(pattern)
}

fn parse_text(fields: Fields) -> Result<Pattern, FormatError> {
    let text = fields.text;
    let mut lines = text::lines(text).filter(|line| !line.is_empty());
    let first = lines.clone().next().ok_or_else(|| FormatError::new("the file is empty"))?;
    // These formats are named in their first line, but pasted text may have a title above that line.
    for line in lines.clone().take(8).take_while(|line| !rle::is_header(line)) {
        if line.starts_with(macrocell::MAGIC) {
            return macrocell::read(fields);
        }
        if line.starts_with(mcell::MAGIC) {
            return mcell::read(fields);
        }
        if let Some(version) = text::life_version(line) {
            return life::read(fields, line, version);
        }
    }
    if let Some(pattern) = picture::read_signs(fields)?
        .map_or_else(|| picture::read_dblife(fields), |it| Ok(Some(it)))?
    {
        return Ok(pattern);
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
             1.06, macrocell, MCell, dblife, apgcode, PNG, zip and snapshot",
        )),
    }
}

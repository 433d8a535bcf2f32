//! The name and the comments around a pattern's cells.
//!
//! A comment is kept as its words. One with any tag but `#C`, such as `#O` or `#CSYNTH`, is kept as its
//! whole line, so that it can be written back as it was.

use super::FormatError;
use super::text::{self, Fields};
use crate::pattern::Header;

/// A comment takes about this much memory, with the copies that are made of a header.
const BYTES_PER_COMMENT: u64 = 256;

/// How a format writes notes.
pub struct Style {
    pub name: &'static str,
    pub comment: &'static str,
    /// Whether a `#` line can be written unchanged and still be read back as a comment.
    pub allows_line: fn(&str) -> bool,
    /// Whether these words, in a comment, would be read as a name or a rule.
    pub is_setting: fn(&str) -> bool,
}

impl Style {
    pub const RLE: Self = Self {
        name: "#N ",
        comment: "#C ",
        allows_line: |line| {
            !starts_with_any(line, &["#r", "#R", "#P", "#CXRLE", "#I :"])
                && text::life_version(line).is_none()
        },
        is_setting: |_| false,
    };
    pub const MACROCELL: Self =
        Self { allows_line: |line| !starts_with_any(line, &["#R", "#G", "#F"]), ..Self::RLE };

    /// Formats the name and the comments as lines. A line break inside either starts a new line.
    pub fn lines(&self, header: &Header) -> String {
        let name = header.name.iter().flat_map(|name| name.split(['\n', '\r']));
        let comments = header.comments.iter().flat_map(|comment| comment.split(['\n', '\r']));
        let comments = comments.map(|words| {
            let passes_for_the_name = header.name.is_none() && words.starts_with("#N");
            if words.starts_with('#') && (self.allows_line)(words) && !passes_for_the_name {
                words.to_owned()
            } else if (self.is_setting)(words) {
                format!("{}#C {words}", self.comment)
            } else {
                format!("{}{words}", self.comment)
            }
        });
        let lines = name.map(|name| format!("{}{name}", self.name)).chain(comments);
        lines.map(|line| format!("{}\n", line.trim_end())).collect()
    }
}

pub fn starts_with_any(line: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| line.starts_with(start))
}

pub fn keep_comment(fields: Fields, line: &str, header: &mut Header) -> Result<(), FormatError> {
    let words = if line == "#C" { Some("") } else { line.strip_prefix("#C ") };
    header.comments.push(words.filter(|words| !words.starts_with('#')).unwrap_or(line).to_owned());
    fields.check_room(header.comments.len() as u64 * BYTES_PER_COMMENT + 2 * line.len() as u64)
}

/// Sets the header's name, unless it has one already or `name` is empty. Returns whether it did.
pub fn keep_name(name: &str, header: &mut Header) -> bool {
    let is_taken = header.name.is_none() && !name.is_empty();
    if is_taken {
        header.name = Some(name.to_owned());
    }
    is_taken
}

/// Keeps a line that holds no cells and no setting: a name, a comment or prose.
pub fn keep_line(fields: Fields, line: &str, header: &mut Header) -> Result<(), FormatError> {
    match text::hash_line(line) {
        Some(('N', name)) if keep_name(name, header) => Ok(()),
        _ if line.is_empty() => Ok(()),
        _ => keep_comment(fields, line, header),
    }
}

/// Keeps all that follows a pattern's last cell as comments, with its paragraphs.
pub fn keep_ending(fields: Fields, ending: &str, header: &mut Header) -> Result<(), FormatError> {
    let mut lines = text::lines(ending);
    // The first line shares a line with the cells, and may hold just a closing bracket or quotation mark.
    let first = lines.next().filter(|line| line.contains(char::is_alphanumeric));
    let (mut has_begun, mut has_gap) = (false, false);
    for line in first.into_iter().chain(lines) {
        if line.is_empty() {
            has_gap = has_begun;
            continue;
        }
        header.comments.extend(has_gap.then(String::new));
        keep_comment(fields, line, header)?;
        (has_begun, has_gap) = (true, false);
    }
    Ok(())
}

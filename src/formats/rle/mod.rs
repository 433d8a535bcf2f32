//! Reads run-length encoded (RLE) files. This module handles the header and the notes around it.

mod data;
mod start;
pub mod write;

use data::Unclosed;
pub use data::{read as read_data, read_mcell as read_mcell_data};
pub use start::{is_header, is_whole_header, start};

use super::text::{self, Fields};
use super::{FormatError, notes};
use crate::formats::error::offset_in;
use crate::geometry::Point;
use crate::pattern::{Pattern, Placement};
use crate::rule::Rulestring;

/// Reads the pattern that starts on the line `start` of the text.
pub fn read(fields: Fields, start: &str) -> Result<Pattern, FormatError> {
    let text = fields.text;
    let (above, mut data) = text.split_at(offset_in(text, start));
    let mut pattern = Pattern::default();
    let mut claimed = HeaderLine::default();
    if is_header(start) {
        let rest;
        (claimed, rest) = HeaderLine::read(fields, whole_header(data, start))?;
        data = &text[offset_in(text, rest)..];
    }
    let (mut position, mut rule) = (claimed.corner, None);
    let names_a_rule =
        |line: &&str| !line.starts_with('#') && line.replace(' ', "").contains("rule=");
    if let Some(line) = text::lines(above).find(names_a_rule).filter(|_| claimed.rule.is_none()) {
        return Err(fields.error(
            line,
            "this line names a rule, but is not a whole header: x = 0, y = 0, rule = ...",
        ));
    }
    // Notes may stand on either side of the header.
    let first_item = text::lines(data).find(|line| !line.is_empty() && !line.starts_with('#'));
    let (below, data) = data.split_at(first_item.map_or(data.len(), |line| offset_in(data, line)));
    // The header's own line may start with pasted markup, such as a backtick or a tag.
    let (above, lead_in) = above.split_at(above.rfind(['\n', '\r']).map_or(0, |end| end + 1));
    let lead_in = text::lines(lead_in).map(|line| line.trim_end_matches("[code]").trim_end());
    let lead_in =
        lead_in.filter(|line| line.contains(char::is_alphanumeric) && !line.starts_with('`'));
    for line in text::lines(above).chain(lead_in).chain(text::lines(below)) {
        let (letter, words) = text::hash_line(line).unwrap_or((' ', line));
        match (letter, line.strip_prefix("#CXRLE ")) {
            (_, Some(settings)) => {
                for setting in settings.split_whitespace() {
                    match setting.split_once('=') {
                        Some(("Pos", value)) => position = Some(fields.point(value)?),
                        Some(("Gen", value)) => fields.generation(value, &mut pattern.header)?,
                        _ => {}
                    }
                }
            }
            ('r', _) => rule = Some(words),
            ('R' | 'P', _) if words.contains('/') => rule = Some(words),
            ('R' | 'P', _) => position = position.or(Some(fields.point(words)?)),
            _ => notes::keep_line(fields, line, &mut pattern.header)?,
        }
    }
    match claimed.rule.or(rule) {
        Some(rule) => fields.rule(rule, &mut pattern.header)?,
        None => pattern.header.rule = fields.assumed_rule.cloned().unwrap_or_default(),
    }
    if let Some(word) = start::possible_name(data, is_header(start)) {
        let cause = "this may be a name or cells; delete it, or join it to the rest of the data";
        return Err(fields.error(word, cause));
    }
    let corner = position.unwrap_or_default();
    let data = data::read(fields, data, corner, &mut pattern.header)?;
    if let Some(unclosed) = data.unclosed {
        let live_width = data.cells.bounds().map_or(0, |live| live.right() - corner.x);
        claimed.check_is_whole(unclosed, live_width)?;
    }
    notes::keep_ending(fields, data.ending, &mut pattern.header)?;
    pattern.body = data.cells.into();
    if position.is_none() {
        pattern.placement = Placement::Floating { width: claimed.width, height: claimed.height };
    }
    Ok(pattern)
}

/// Returns the header that `text` starts with, whose first line is `line`. Line wrapping may have moved
/// its rule to the next line.
fn whole_header<'a>(text: &'a str, line: &'a str) -> &'a str {
    let is_the_rule = |next: &&str| match line.ends_with('=') {
        true => next.parse::<Rulestring>().is_ok() || next.contains('/'),
        false => next.starts_with("rule") || line.ends_with("rule") && next.starts_with('='),
    };
    let next = text::lines(text).nth(1).filter(|next| !next.starts_with('#')).filter(is_the_rule);
    next.map_or(line, |next| &text[..offset_in(text, next) + next.len()])
}

/// The values in a header line such as `x = 3, y = 2, rule = B3/S23`.
#[derive(Default)]
struct HeaderLine<'a> {
    width: i64,
    height: i64,
    /// The top-left cell. GtkLife writes it as `x` and `y`, and the size as `width` and `height`.
    corner: Option<Point>,
    rule: Option<&'a str>,
}

impl<'a> HeaderLine<'a> {
    /// Refuses data with no `!` that does not fill the size on this line.
    fn check_is_whole(&self, data: Unclosed, live_width: i64) -> Result<(), FormatError> {
        let (Point { x, y }, Self { width, height, .. }) = (data.pen, self);
        let (rows, columns) = (y + i64::from(x > 0), x.max(live_width));
        let sign = match () {
            () if rows < *height => format!("only {rows} of the {height} rows in its header"),
            () if data.is_in_a_count => "stops in a run count".into(),
            () if data.is_after_dead_cells && x < *width => "stops in the middle of a row".into(),
            () if columns < *width => {
                format!("only {columns} of the {width} columns in its header")
            }
            () => return Ok(()),
        };
        Err(FormatError::new(format!("the pattern is cut short: it has no final `!`, and {sign}")))
    }

    /// Parses a header line. Also returns the rest of the line, which holds data when pasted text has
    /// lost its line breaks.
    fn read(fields: Fields, line: &'a str) -> Result<(Self, &'a str), FormatError> {
        let mut header = Self::default();
        let mut rest = line;
        while let Some((key, value)) = rest.split_once('=') {
            let (key, value) = (key.trim(), value.trim_start());
            let mut end = value.find(|c| c == ',' || text::is_blank(c)).unwrap_or(value.len());
            // The size is only a hint, so a huge or negative one is accepted here.
            let side = || match value[..end].parse::<f64>() {
                Ok(side) => Ok(side as i64),
                Err(_) => {
                    Err(fields.error(&value[..end], format!("expected a number after {key} =")))
                }
            };
            match &*key.to_ascii_lowercase() {
                "x" => header.width = side()?,
                "y" => header.height = side()?,
                "width" => {
                    let corner = format!("{} {}", header.width, header.height);
                    header.corner = Fields::of(&corner).point(&corner).ok();
                    header.width = side()?;
                }
                "height" => header.height = side()?,
                "rule" | "rules" => {
                    let has_data = value.contains(['$', '!']);
                    end = value.find(|c| has_data && text::is_blank(c)).unwrap_or(value.len());
                    header.rule =
                        Some(value[..end].trim_end_matches(',')).filter(|r| !r.is_empty());
                }
                _ if !key.is_empty() && key.chars().all(char::is_alphabetic) => {}
                _ => break,
            }
            rest = value[end..].trim_start_matches(|c| c == ',' || text::is_blank(c));
        }
        Ok((header, rest))
    }
}

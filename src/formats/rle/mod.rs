//! Run-length encoding: the header and the notes around it.

mod data;
mod start;
pub mod write;

pub use start::{is_header, start};

use super::FormatError;
use super::text::{self, Fields};
use crate::pattern::{Body, Pattern, Placement};
use crate::rule::Rulestring;

/// Reads the pattern that starts on the line `start` of `text`.
pub fn read(text: &str, start: &str) -> Result<Pattern, FormatError> {
    let fields = Fields(text);
    let (above, mut data) = text.split_at(text::offset_in(text, start));
    let mut pattern = Pattern::default();
    let (mut position, mut rule) = (None, None);
    let mut claimed = HeaderLine::default();
    if is_header(start) {
        let rest;
        (claimed, rest) = HeaderLine::read(fields, whole_header(data, start))?;
        data = &text[text::offset_in(text, rest)..];
    }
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
    let (below, data) =
        data.split_at(first_item.map_or(data.len(), |line| text::offset_in(data, line)));
    for (letter, words) in text::lines(above).chain(text::lines(below)).filter_map(text::hash_line)
    {
        match (letter, words.strip_prefix("XRLE ")) {
            ('C', Some(settings)) => {
                for setting in settings.split_whitespace() {
                    match setting.split_once('=') {
                        Some(("Pos", value)) => position = Some(fields.point(value)?),
                        Some(("Gen", value)) => {
                            pattern.header.generation = fields.generation(value)?
                        }
                        _ => {}
                    }
                }
            }
            ('r', _) => rule = Some(words),
            ('R' | 'P', _) if words.contains('/') => rule = Some(words),
            ('R' | 'P', _) => position = position.or(Some(fields.point(words)?)),
            _ => text::keep_note(letter, words, &mut pattern.header),
        }
    }
    let history = match claimed.rule.or(rule) {
        Some(rule) => fields.rule(rule, &mut pattern.header)?.history,
        None => false,
    };
    if let Some(word) = start::possible_name(data, is_header(start)) {
        let cause = "this may be a name or cells; delete it, or join it to the rest of the data";
        return Err(fields.error(word, cause));
    }
    let corner = position.unwrap_or_default();
    pattern.body = Body::Cells(data::read(fields, data, corner, history, &mut pattern.header)?);
    if position.is_none() {
        pattern.placement = Placement::Floating { width: claimed.width, height: claimed.height };
    }
    Ok(pattern)
}

/// The header that `text` starts with, whose first line is `line`. Wrapping may have moved its rule
/// to the next.
fn whole_header<'a>(text: &'a str, line: &'a str) -> &'a str {
    let is_the_rule = |next: &&str| match line.ends_with('=') {
        true => next.parse::<Rulestring>().is_ok() || next.contains('/'),
        false => next.starts_with("rule") || line.ends_with("rule") && next.starts_with('='),
    };
    let next = text::lines(text).nth(1).filter(|next| !next.starts_with('#')).filter(is_the_rule);
    next.map_or(line, |next| &text[..text::offset_in(text, next) + next.len()])
}

/// `x = 3, y = 2, rule = B3/S23`.
#[derive(Default)]
struct HeaderLine<'a> {
    width: i64,
    height: i64,
    rule: Option<&'a str>,
}

impl<'a> HeaderLine<'a> {
    /// Also returns the rest of the line, which holds data when a paste has lost its line breaks.
    fn read(fields: Fields, line: &'a str) -> Result<(Self, &'a str), FormatError> {
        let mut header = Self::default();
        let mut rest = line;
        while let Some((key, value)) = rest.split_once('=') {
            let (key, value) = (key.trim(), value.trim_start());
            let mut end = value.find(|c| c == ',' || text::is_blank(c)).unwrap_or(value.len());
            // The size is only a hint, so a huge or negative one is as good as none.
            let side = || match value[..end].parse::<f64>() {
                Ok(side) => Ok(side as i64),
                Err(_) => {
                    Err(fields.error(&value[..end], format!("expected a number after {key} =")))
                }
            };
            match &*key.to_ascii_lowercase() {
                "x" => header.width = side()?,
                "y" => header.height = side()?,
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

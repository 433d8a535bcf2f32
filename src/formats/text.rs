//! Parsing that the text formats share: splitting lines, stripping pasted markup, and reading header values.

use super::FormatError;
use crate::geometry::{COORDINATE_LIMIT, Point};
use crate::memory::{Bytes, OverBudget};
use crate::pattern::{Generation, Header, LeftOut};
use crate::remedy::Remedy;
use crate::rule::{AnyRule, RuleError, RuleFiles, Rulestring};

/// Splits `text` into lines, each a slice of it. LF, CRLF and a lone CR each end a line.
pub fn raw_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let mut rest = text;
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let end = rest.bytes().position(|byte| matches!(byte, b'\n' | b'\r'));
        let (line, after) = rest.split_at(end.unwrap_or(rest.len()));
        rest = after.strip_prefix("\r\n").or(after.get(1..)).unwrap_or(after);
        Some(line)
    })
}

/// Splits `text` into lines, without indentation, trailing space, `[code]` tags or Markdown fences.
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    raw_lines(text).map(|line| {
        let line = line.trim_matches(is_blank);
        let line =
            ["[code]", "[CODE]"].iter().find_map(|tag| line.strip_prefix(tag)).unwrap_or(line);
        let line =
            ["[/code]", "[/CODE]"].iter().find_map(|tag| line.strip_suffix(tag)).unwrap_or(line);
        if line.starts_with("```") && !line.contains(['=', '$']) {
            &line[..0]
        } else {
            line.trim_matches(is_blank)
        }
    })
}

/// Returns `text` with its `>` quotation marks replaced by spaces, or `None` if no line is quoted.
pub fn unquoted(text: &str) -> Option<String> {
    let mut is_margin = true;
    let unmarked = text.chars().map(|symbol| {
        is_margin =
            matches!(symbol, '\n' | '\r') || is_margin && (symbol == '>' || is_blank(symbol));
        if is_margin && symbol == '>' { ' ' } else { symbol }
    });
    lines(text).any(|line| line.starts_with('>')).then(|| unmarked.collect())
}

/// Whether `c` is white space, or an invisible character that web pages and editors leave behind.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}' | '\u{1a}')
}

/// Parses the values in a file, and reports the line and column of a bad one. The fields passed to its
/// methods must be slices of `text`.
#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub text: &'a str,
    /// The most memory that the text and its cells may take.
    pub room: Bytes,
    pub rule_files: Option<&'a dyn RuleFiles>,
    /// The rule under which to read states, if the text names none.
    pub assumed_rule: Option<&'a AnyRule>,
}

impl<'a> Fields<'a> {
    /// Makes a parser for `text` with no memory limit.
    pub fn of(text: &'a str) -> Self {
        Self { text, room: Bytes(u64::MAX), rule_files: None, assumed_rule: None }
    }

    /// Fails if the text, together with cells that take `bytes`, would exceed the memory limit.
    pub fn check_room(self, bytes: u64) -> Result<(), FormatError> {
        let fits = bytes + self.text.len() as u64 <= self.room.0;
        if fits { Ok(()) } else { Err(OverBudget(self.room).into()) }
    }

    pub fn error(self, culprit: &str, cause: impl std::fmt::Display) -> FormatError {
        FormatError::at(self.text, culprit, cause)
    }

    /// Makes an error about the character that `rest` starts with.
    pub fn unexpected(self, rest: &str, place: &str) -> FormatError {
        let culprit = &rest[..rest.ceil_char_boundary(1)];
        self.error(culprit, format!("unexpected {culprit:?} {place}"))
    }

    pub fn coordinate(self, field: &str) -> Result<i64, FormatError> {
        let value = field.trim().parse().ok();
        value.filter(|value| (-COORDINATE_LIMIT..COORDINATE_LIMIT).contains(value)).ok_or_else(
            || self.error(field, "expected a coordinate, a whole number within 2^60 of zero"),
        )
    }

    /// Parses two coordinates that are separated by space or a comma.
    pub fn point(self, field: &str) -> Result<Point, FormatError> {
        let mut parts = field.split(|c| c == ',' || is_blank(c)).filter(|part| !part.is_empty());
        match (parts.next(), parts.next(), parts.next()) {
            (Some(x), Some(y), None) => Ok(Point::new(self.coordinate(x)?, self.coordinate(y)?)),
            _ => Err(self.error(field, "expected two coordinates, x and y")),
        }
    }

    /// Reads a generation into `header`. One before 0 is left out.
    pub fn generation(self, field: &str, header: &mut Header) -> Result<(), FormatError> {
        let generation = field.trim().replace(',', "").parse::<i128>().ok();
        let generation = generation.filter(|it| it.unsigned_abs() <= Generation::LIMIT.0);
        let generation =
            generation.ok_or_else(|| self.error(field, "expected a generation from 0 to 10^36"))?;
        header.generation = Generation(generation.max(0) as u128);
        header.left_out.extend((generation < 0).then_some(LeftOut::NegativeGeneration));
        Ok(())
    }

    /// Returns the state that `field` spells, if the rule has it.
    pub fn state(self, field: &str, state: usize, rule: &AnyRule) -> Result<u8, FormatError> {
        let refusal = || {
            self.error(
                field,
                format!(
                    "this is state {state}, and the rule {rule} has only {} states",
                    rule.states()
                ),
            )
        };
        (state < rule.states()).then_some(state as u8).ok_or_else(refusal)
    }

    /// Reads a rule and its topology into `header`.
    pub fn rule(self, field: &str, header: &mut Header) -> Result<(), FormatError> {
        let spelled = Rulestring::read(field, self.rule_files).map_err(|cause| {
            let field = field.trim();
            let column = if let RuleError::Misspelt { column, .. } = cause { column } else { 1 };
            let fault = field.char_indices().nth(column - 1).filter(|_| column > 1);
            let is_missing = matches!(cause, RuleError::Unknown { suggestion: None, .. });
            self.error(fault.map_or(field, |(at, it)| &field[at..at + it.len_utf8()]), cause)
                .with_remedy(is_missing.then_some(Remedy::GiveRuleFolder))
        })?;
        (header.rule, header.topology) = (spelled.rule, spelled.topology);
        Ok(())
    }
}

/// Splits `#C some words` into its letter and its words.
pub fn hash_line(line: &str) -> Option<(char, &str)> {
    let rest = line.strip_prefix('#')?;
    let letter = rest.chars().next().unwrap_or(' ');
    let words = &rest[rest.ceil_char_boundary(1)..];
    Some(match words.chars().next() {
        Some(next) if is_blank(next) => (letter, &words[next.len_utf8()..]),
        // `#glider` is a word, not the letter g and "lider".
        Some(next) if next.is_lowercase() && letter.is_alphabetic() => (' ', rest),
        _ if letter.is_alphabetic() => (letter, words),
        _ => (' ', rest.trim_start()),
    })
}

/// Returns the rule with its grid, or `None` for Life on the plane, which a file need not state.
pub fn unusual_rule(header: &Header) -> Option<Rulestring> {
    Some(header.rulestring()).filter(|rule| *rule != Rulestring::default())
}

/// The version of a `#Life` file: 1.05 holds blocks of picture, and 1.06 a list of cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LifeVersion {
    Blocks,
    List,
}

/// Returns the version that a `#Life` line names.
pub fn life_version(line: &str) -> Option<LifeVersion> {
    match line
        .get(..5)
        .filter(|start| start.eq_ignore_ascii_case("#life"))
        .map(|_| line[5..].trim().get(..4))??
    {
        "1.05" => Some(LifeVersion::Blocks),
        "1.06" => Some(LifeVersion::List),
        _ => None,
    }
}

//! Rule files that come inside a pattern's own file: after its cells, in its archive or in its snapshot.

use std::sync::Arc;

use super::error::offset_in;
use super::{rle, text};
use crate::rule::{RuleError, RuleFiles, RuleTable};

/// Some rule files, which are looked at before the `others`.
pub struct Enclosed<'a> {
    /// The name and the text of each.
    pub files: Vec<(&'a str, &'a str)>,
    pub others: Option<&'a dyn RuleFiles>,
    /// What holds them, for messages.
    pub holder: &'static str,
}

impl RuleFiles for Enclosed<'_> {
    fn find(&self, name: &str, is_built_in: bool) -> Result<Option<Arc<RuleTable>>, RuleError> {
        let exact = self.files.iter().find(|(own, _)| *own == name);
        match exact.or_else(|| self.files.iter().find(|(own, _)| own.eq_ignore_ascii_case(name))) {
            Some((name, text)) => Ok(Some(RuleTable::read(name, text)?.enclosed().into())),
            None => self.others.map_or(Ok(None), |others| others.find(name, is_built_in)),
        }
    }

    fn places(&self) -> Vec<String> {
        let others = self.others.map(RuleFiles::places).unwrap_or_default();
        [self.holder.to_owned()].into_iter().chain(others).collect()
    }
}

/// Splits a text that has a line `@RULE NAME` into its pattern, the rule's name, and the rule's text. The rule
/// ends with the text, with the code block that it was posted in, or at the header of a pattern.
pub fn split(text: &str) -> Option<(&str, &str, &str)> {
    let mut lines = text::raw_lines(text).zip(text::lines(text));
    let (_, title) =
        text.contains("@RULE").then(|| lines.find(|(_, it)| it.starts_with("@RULE")))??;
    let start = offset_in(text, title);
    let end = lines.find_map(|(raw, line)| match () {
        () if raw.trim_start().starts_with("```") || rle::is_whole_header(line) => {
            Some(offset_in(text, raw))
        }
        () if raw.to_lowercase().contains("[/code]") => Some(offset_in(text, line) + line.len()),
        () => None,
    });
    let (before, (rule, after)) =
        (&text[..start], text[start..].split_at(end.unwrap_or(text.len()) - start));
    let is_after =
        !text::lines(before).any(rle::is_header) && text::lines(after).any(rle::is_header);
    Some((if is_after { after } else { before }, title[5..].split_whitespace().next()?, rule))
}

//! The error that says why a file was refused, and where in it the fault is.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::memory::OverBudget;
use crate::remedy::{HasRemedy, Remedy};

/// The error for a pattern that cannot be read. It displays as the cause, then file, line, column and the
/// text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FormatError {
    cause: String,
    file: Option<String>,
    place: Option<Box<ErrorPlace>>,
    remedy: Option<Remedy>,
    choices: Vec<String>,
}

impl HasRemedy for FormatError {
    fn remedy(&self) -> Option<Remedy> {
        self.remedy
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct ErrorPlace {
    line: usize,
    column: usize,
    excerpt: String,
    /// The offending bytes of the excerpt.
    span: Range<usize>,
}

impl FormatError {
    pub(super) fn new(cause: impl fmt::Display) -> Self {
        Self {
            cause: cause.to_string(),
            file: None,
            place: None,
            remedy: None,
            choices: Vec::new(),
        }
    }

    pub(super) fn with_choices(cause: &str, choices: Vec<String>) -> Self {
        Self { choices, remedy: Some(Remedy::ChooseFromArchive), ..Self::new(cause) }
    }

    /// The patterns of an archive, if the error is that one of them has to be chosen.
    pub fn choices(&self) -> &[String] {
        &self.choices
    }

    /// The name of the file that was refused.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// Makes an error about `culprit`, which must be a slice of `text`.
    pub(super) fn at(text: &str, culprit: &str, cause: impl fmt::Display) -> Self {
        const CONTEXT: usize = 40;
        let start = offset_in(text, culprit);
        let (before, after) = text.split_at(start);
        let head = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let tail = after.split(['\n', '\r']).next().unwrap_or_default();
        let shown_head = &head[head.floor_char_boundary(head.len().saturating_sub(CONTEXT))..];
        let shown_tail = &tail[..tail.floor_char_boundary(2 * CONTEXT)];
        let place = ErrorPlace {
            line: 1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count(),
            column: 1 + head.chars().count(),
            excerpt: [shown_head, shown_tail].concat(),
            span: shown_head.len()..shown_head.len() + culprit.len().min(shown_tail.len()),
        };
        Self { place: Some(Box::new(place)), ..Self::new(cause) }
    }

    pub(super) fn with_remedy(self, remedy: Option<Remedy>) -> Self {
        Self { remedy, ..self }
    }

    /// Names the file in the message.
    pub fn in_file(self, file: impl fmt::Display) -> Self {
        Self { file: Some(file.to_string()), ..self }
    }
}

impl fmt::Display for FormatError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.file.as_deref().unwrap_or("pattern");
        let Some(place) = &self.place else {
            write!(f, "{file}: {}", self.cause)?;
            return self
                .choices
                .iter()
                .try_for_each(|name| write!(f, "\n  {}", name.escape_debug()));
        };
        let title = format!("{file}:{}:{}: {}", place.line, place.column, self.cause);
        let snippet = Snippet::source(&*place.excerpt)
            .line_start(place.line)
            .annotation(AnnotationKind::Primary.span(place.span.clone()));
        let report = [Level::ERROR.no_name().primary_title(title).element(snippet)];
        f.write_str(&Renderer::plain().render(&report))
    }
}

impl std::error::Error for FormatError {}

impl From<OverBudget> for FormatError {
    fn from(cause: OverBudget) -> Self {
        Self { remedy: Some(Remedy::MoreMemory), ..Self::new(cause) }
    }
}

/// Returns the byte offset at which `part`, a slice of `text`, starts.
pub fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

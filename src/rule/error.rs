//! Why the text of a rule was refused.

use crate::topology::TopologyError;

/// The reason why a rule's text was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RuleError {
    #[error(
        "{rule:?} is {family}; only rules of two states and the nearest neighbours are supported"
    )]
    Unsupported { rule: String, family: &'static str },
    #[error(
        "unknown rule {rule:?}; {}",
        .suggestion.map_or("rules such as B36/S23, B2-a/S12 and HighLife are supported".into(), |name| {
            format!("did you mean {name}?")
        })
    )]
    Unknown { rule: String, suggestion: Option<&'static str> },
    /// The first character of `rule` is in column 1.
    #[error("column {column} of the rule {rule:?}: {cause}")]
    Misspelt { rule: String, column: usize, cause: Misspelling },
}

/// What is wrong at some place in a rule.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Misspelling {
    #[error("{0:?} does not belong here")]
    Unexpected(char),
    #[error("there is a second list for {0}")]
    SecondList(&'static str),
    #[error("expected a slash, a B or an S, to tell birth from survival")]
    NoLabel,
    #[error("a cell has only {0} neighbours")]
    Count(u32),
    #[error("{count} neighbours have no letter {letter:?}; their letters are {letters}")]
    Letter { count: u32, letter: char, letters: String },
    #[error("a count of {0} takes no letters here")]
    NoLetters(u32),
    #[error("{0} is listed twice, with different letters")]
    Repeated(u32),
    #[error(
        "a MAP rule has 86 characters, or 22 for hexagons, or 6 for von Neumann's neighbours; this has {0}"
    )]
    MapLength(usize),
    #[error("a Wolfram rule is an even number from 0 to 254")]
    WolframNumber,
    #[error("a grid cannot be given here")]
    GridNotWanted,
    #[error(transparent)]
    Grid(#[from] TopologyError),
}

/// A misspelling, and its offset in bytes.
pub(super) type Fault = (usize, Misspelling);

/// Returns as much of a rule's text as a message should show. The longest real rules fit.
pub(super) fn excerpt(text: &str) -> String {
    text.trim().chars().take(160).collect()
}

impl RuleError {
    pub(super) fn misspelt(text: &str, (at, cause): Fault) -> Self {
        Self::Misspelt {
            rule: excerpt(text),
            column: 1 + text[..at].trim_start().chars().count(),
            cause,
        }
    }
}

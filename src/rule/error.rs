//! Why the text of a rule was refused.

use crate::topology::TopologyError;

/// The reason why a rule's text was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RuleError {
    #[error("{rule:?} is {family}, and this needs a two-state rule of the nearest neighbours")]
    NotTwoState { rule: String, family: &'static str },
    /// `looked_in` has the places in which there was no file for the rule.
    #[error("unknown rule {rule:?}; {}", advice(.rule, *.suggestion, .looked_in))]
    Unknown { rule: String, suggestion: Option<&'static str>, looked_in: Vec<String> },
    #[error("{}.rule{}: {cause}", .name.escape_debug(), .line.map(|line| format!(":{line}")).unwrap_or_default())]
    File { name: String, line: Option<usize>, cause: String },
    /// The first character of `rule` is in column 1.
    #[error("column {column} of the rule {rule:?}: {cause}")]
    Misspelt { rule: String, column: usize, cause: Misspelling },
}

fn advice(rule: &str, suggestion: Option<&str>, looked_in: &[String]) -> String {
    let looked = format!("there is no {}.rule in {}", rule.escape_debug(), looked_in.join(", "));
    match (suggestion, looked_in) {
        (None, []) => {
            "rules such as B36/S23, 345/2/4, LifeHistory and WireWorld are built in".into()
        }
        (None, _) => looked,
        (Some(name), []) => format!("did you mean {name}?"),
        (Some(name), _) => format!("{looked}; did you mean {name}?"),
    }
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
    #[error("the number of states must be from 2 to 256")]
    States,
    #[error("a rule with dying states cannot have B0")]
    BirthFromNothing,
    #[error(
        "History, Super and Investigator can have B0 only if a cell survives among live neighbours alone"
    )]
    StrobingMarks,
    #[error("{0}")]
    Larger(&'static str),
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

//! Cuts a rule file into its sections, each of which starts with a line such as `@TABLE`.

/// The lines of a section that are not blank, each with its number in the file and without the space around it.
pub type Lines<'a> = Vec<(usize, &'a str)>;

/// What is wrong with a rule file, and the line at which it is, if there is one.
pub struct LineFault {
    pub line: Option<usize>,
    pub cause: String,
}

impl LineFault {
    pub fn at(line: usize, cause: impl Into<String>) -> Self {
        Self { line: Some(line), cause: cause.into() }
    }

    pub fn of_the_whole(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into() }
    }
}

/// Returns the first section that has one of these `titles`, and which title that is.
pub fn first<'a>(text: &'a str, titles: &[&'static str]) -> Option<(&'static str, Lines<'a>)> {
    // LF, CRLF and a lone CR each end a line.
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let mut lines = (1..).zip(lines.map(str::trim)).filter(|(_, line)| !line.is_empty());
    let title = lines.find_map(|(_, line)| {
        titles.iter().find(|title| line.split_whitespace().next() == Some(title))
    })?;
    Some((title, lines.take_while(|(_, line)| !line.starts_with('@')).collect()))
}

/// Whether a file says what its rule does. One that does not can still say how it looks.
pub fn has_transitions(text: &str) -> bool {
    first(text, &["@TABLE", "@TREE"]).is_some()
}

/// Returns the sections of names, colours and icons that `other` has and `text` lacks.
pub fn looks_missing_from(text: &str, other: &str) -> String {
    let titles = ["@NAMES", "@COLORS", "@ICONS"].into_iter();
    let missing = titles.filter(|title| first(text, &[title]).is_none());
    let sections = missing.filter_map(|title| first(other, &[title])).map(|(title, lines)| {
        lines.iter().fold(format!("\n{title}\n"), |section, (_, line)| section + line + "\n")
    });
    sections.collect()
}

//! The well-known patterns that are built in. Each is an RLE file in `patterns/` whose comments are
//! one line of description and then `Kind:`, `Rule:`, `Found by:`, `Year:` and `Also called:`.

use serde::Serialize;

use crate::formats;
use crate::pattern::{Cells, Pattern};

const FILES: &[&str] = include!(concat!(env!("OUT_DIR"), "/patterns.rs"));

/// A built-in pattern, with what its file says about it.
#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    pub name: &'static str,
    pub aliases: Vec<&'static str>,
    pub kind: &'static str,
    pub period: Option<u32>,
    /// The name of the pattern's rule, unless that is Life.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<&'static str>,
    pub discoverer: Option<&'static str>,
    pub year: Option<u32>,
    pub description: &'static str,
    #[serde(skip)]
    file: &'static str,
}

impl Entry {
    fn of(file: &'static str) -> Self {
        let notes = || file.lines().take_while(|line| line.starts_with('#'));
        let note = |prefix| notes().find_map(|line| line.strip_prefix(prefix));
        let kind = note("#C Kind: ").unwrap_or_default();
        let (kind, period) = kind.split_once(", period ").unwrap_or((kind, ""));
        Self {
            name: note("#N ").unwrap_or_default(),
            aliases: note("#C Also called: ")
                .into_iter()
                .flat_map(|names| names.split(", "))
                .collect(),
            kind,
            period: period.parse().ok(),
            rule: note("#C Rule: "),
            discoverer: note("#C Found by: "),
            year: note("#C Year: ").and_then(|year| year.parse().ok()),
            description: note("#C ").unwrap_or_default(),
            file,
        }
    }

    pub fn pattern(&self) -> Pattern {
        formats::parse(self.file.as_bytes()).expect("a test reads every pattern of the library")
    }

    /// Whether the pattern is for Life. Any other says which rule it is for in a `Rule:` note.
    pub fn is_of_life(&self) -> bool {
        self.rule.is_none()
    }

    /// Returns the cells that are not empty.
    pub fn cells(&self) -> Cells {
        self.pattern().body.into_states().into_occupied()
    }

    /// Returns the name as it is easiest to type: `gosper-glider-gun`.
    pub fn slug(&self) -> String {
        let words = self.name.replace('\'', "").to_lowercase();
        words
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join("-")
    }

    fn keys(&self) -> impl Iterator<Item = String> {
        self.aliases.iter().copied().chain([self.name]).map(key)
    }
}

/// Reduces a name to a key, so that names match whatever their case, spaces and punctuation.
fn key(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub fn entries() -> impl Iterator<Item = Entry> {
    FILES.iter().copied().map(Entry::of)
}

pub fn find(name: &str) -> Option<Entry> {
    let wanted = key(name);
    entries().find(|entry| entry.keys().any(|key| key == wanted))
}

/// Returns the entry that `name` most likely means: one whose name is a typing mistake or two away, or
/// contains `name`.
pub fn suggest(name: &str) -> Option<Entry> {
    let wanted = key(name);
    let likeness = |entry: &Entry| {
        let of = |key: String| {
            let as_a_part = if wanted.len() > 3 && key.contains(&wanted) { 0.7 } else { 0.0 };
            strsim::normalized_damerau_levenshtein(&key, &wanted).max(as_a_part)
        };
        entry.keys().map(of).fold(0.0, f64::max)
    };
    entries()
        .filter(|entry| likeness(entry) > 0.6)
        .min_by(|a, b| likeness(b).total_cmp(&likeness(a)))
}

/// Returns the entries that contain every one of `words`. Those that match by name or kind come first.
pub fn search(words: &[String]) -> Vec<Entry> {
    let has_all = |text: &str| {
        let has = |word: &str| key(text).contains(&key(word));
        words.iter().all(|word| {
            has(word) || word.strip_suffix('s').is_some_and(|one| one.len() > 2 && has(one))
        })
    };
    let headline = |entry: &Entry| {
        let period = entry.period.map(|period| format!("p{period}")).unwrap_or_default();
        [entry.name, &entry.aliases.concat(), entry.kind, entry.rule.unwrap_or_default(), &period]
            .join(" ")
    };
    let whole = |entry: &Entry| {
        let year = entry.year.map(|year| year.to_string()).unwrap_or_default();
        [&headline(entry), entry.discoverer.unwrap_or_default(), &year, entry.description].join(" ")
    };
    let mut found: Vec<_> = entries().filter(|entry| has_all(&whole(entry))).collect();
    found.sort_by_key(|entry| (!has_all(&headline(entry)), entry.kind, entry.period));
    found
}

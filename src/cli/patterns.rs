//! `toruslife patterns`.

use anyhow::bail;

use super::global_args::GlobalArgs;
use super::terminal;
use crate::library::{self, Entry};

pub fn run(words: &[String], shared: &GlobalArgs) -> anyhow::Result<()> {
    let found = library::search(words);
    if found.is_empty() {
        let words = words.join(" ");
        let hint =
            library::suggest(&words).map(|entry| format!("; did you mean {}?", entry.slug()));
        bail!("no pattern matches {words:?}{}", hint.unwrap_or_default());
    }
    let rows: Vec<_> = found.iter().map(row).collect();
    let data = serde_json::json!({ "patterns": found });
    Ok(terminal::say(terminal::either(shared.json, &data, terminal::table(&rows, 3))?)?)
}

fn row(entry: &Entry) -> Vec<String> {
    let period = entry.period.map(|period| format!("p{period} ")).unwrap_or_default();
    let credit: Vec<_> = entry
        .discoverer
        .map(String::from)
        .into_iter()
        .chain(entry.year.map(|year| year.to_string()))
        .collect();
    let credit =
        if credit.is_empty() { String::new() } else { format!(" ({})", credit.join(", ")) };
    vec![entry.slug(), format!("{period}{}", entry.kind), format!("{}{credit}", entry.description)]
}

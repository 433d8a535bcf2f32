//! The names that people use for rules.

use std::sync::Arc;

use super::{Rule, RuleTable, classics};

pub(super) const NAMES: &str = include_str!("names.tsv");

/// Yields each name in part of the file, with its rule in canonical form.
pub(super) fn entries(lines: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    lines.lines().filter_map(|line| line.split_once('\t'))
}

/// Reduces a name to what matters in it, so that `Day & Night` is `day-and-night` and `DayNight`.
fn key(name: &str) -> String {
    let name = name.to_ascii_lowercase().replace("and", "");
    name.replace(|c: char| c.is_whitespace() || "'’&_-".contains(c), "")
}

/// Returns the canonical form of the rule that has this name.
pub fn spelling_of(name: &str) -> Option<&'static str> {
    // No name here has a slash, as most rules have. `Conway--` is another rule than `Conway`.
    let wanted = Some(name).filter(|name| !name.contains('/') && !name.ends_with('-')).map(key)?;
    entries(NAMES).find(|(name, _)| key(name) == wanted).map(|(_, rule)| rule)
}

/// Returns the built-in table that has this name.
pub fn table_called(name: &str) -> Option<Arc<RuleTable>> {
    let wanted = key(name);
    classics::find(|name| key(name) == wanted)
}

/// Returns the first name of the rule with this canonical form.
pub fn name_of(spelling: &str) -> Option<&'static str> {
    entries(NAMES).find(|&(_, rule)| rule == spelling).map(|(name, _)| name)
}

/// Returns the known name that `name` is most like, if it is a slip of the hand away.
pub fn nearest(name: &str) -> Option<&'static str> {
    let wanted = key(name);
    let distances = entries(NAMES)
        .map(|(name, _)| name)
        .chain(classics::names())
        .map(|name| (strsim::osa_distance(&key(name), &wanted), name));
    let (distance, name) = distances.min_by_key(|&(distance, _)| distance)?;
    (distance <= wanted.len() / 4).then_some(name)
}

impl Rule {
    /// Yields the names and the canonical forms of a few rules that show what there is.
    pub fn well_known() -> impl Iterator<Item = (&'static str, &'static str)> {
        NAMES.lines().take_while(|line| !line.is_empty()).flat_map(entries)
    }

    pub fn name(&self) -> Option<&'static str> {
        name_of(&self.to_string())
    }
}

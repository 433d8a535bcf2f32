//! Tells which notation the text of a rule is in, and reads it with the grid that may follow.

use std::fmt;
use std::str::FromStr;

use super::error::{Fault, excerpt};
use super::{Misspelling, Notation, Rule, RuleError, birth_survival, map, names};
use crate::topology::{MisspeltGrid, Topology};

/// A rule as files and Golly write it, with the topology that may follow: `B3/S23:T59,44`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rulestring {
    pub rule: Rule,
    pub topology: Topology,
    /// Whether the rule was LifeHistory, whose files mark cells with seven states. Odd states are alive.
    pub history: bool,
    /// Whether the plane was named outright, as by `:P0,0`. As a setting, it then overrides a source's grid.
    pub names_the_plane: bool,
}

impl FromStr for Rulestring {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, suffix) = text.split_once(':').unwrap_or((text, ""));
        let (start, name) = (name.len() - name.trim_start().len(), name.trim());
        let history = name.replace(' ', "").eq_ignore_ascii_case("LifeHistory");
        let rule = match if history { Some(Ok(Rule::LIFE)) } else { read(name) } {
            Some(Ok(rule)) => rule,
            refused => {
                let rule = excerpt(name);
                return Err(match (family(name), refused) {
                    (Some(family), _) => RuleError::Unsupported { rule, family },
                    (None, Some(Err((at, cause)))) => {
                        RuleError::misspelt(text, (start + at, cause))
                    }
                    _ => RuleError::Unknown { suggestion: names::nearest(&rule), rule },
                });
            }
        };
        let topology: Topology = suffix.parse().map_err(|MisspeltGrid { at, cause }| {
            RuleError::misspelt(text, (text.len() - suffix.len() + at, cause.into()))
        })?;
        let names_the_plane = !suffix.trim().is_empty() && !topology.has_edges();
        Ok(Self { rule, topology, history, names_the_plane })
    }
}

/// Reads a rule that has no grid.
impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let Rulestring { rule, .. } = text.parse()?;
        let grid =
            text.find(':').map(|at| RuleError::misspelt(text, (at, Misspelling::GridNotWanted)));
        grid.map_or(Ok(rule), Err)
    }
}

/// Reads `text` in whichever notation it begins like. Returns `None` if it can only be an unknown name.
fn read(text: &str) -> Option<Result<Rule, Fault>> {
    if let Some(spelling) = names::spelling_of(text) {
        return Some(birth_survival::read(spelling));
    }
    let after = |prefix: &str, read: fn(&str) -> Result<Rule, Fault>| {
        let rest = text[prefix.len()..].trim_start();
        Some(read(rest).map_err(|(at, cause)| (text.len() - rest.len() + at, cause)))
    };
    let start = text.chars().filter(|c| !c.is_whitespace()).map(|c| c.to_ascii_lowercase());
    match Vec::from_iter(start.take(3))[..] {
        _ if text.get(..3).is_some_and(|it| it.eq_ignore_ascii_case("map")) && text.len() > 8 => {
            after("MAP", map::read_map)
        }
        ['w', '0'..='9', ..] => after("W", map::read_wolfram),
        ['0'..='9' | '/', ..]
        | ['b' | 's']
        | ['b' | 's', 'b' | 's' | 'h' | 'v']
        | ['b' | 's', '0'..='9' | '/' | '_' | '-', ..]
        | ['b' | 's', 'b' | 's', '0'..='9' | 'h' | 'v'] => Some(birth_survival::read(text)),
        _ => text.contains('/').then(|| birth_survival::read(text)),
    }
}

/// Names the kind of a rule that has more states or more neighbours, so that it can be refused by name.
fn family(text: &str) -> Option<&'static str> {
    let text = text.to_ascii_lowercase().replace(char::is_whitespace, "");
    let is_numbered = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
    let numbered = |letter| text.strip_prefix(letter).is_some_and(is_numbered);
    let counts_states = |last: &str| is_numbered(last.trim_start_matches(['c', 'g']));
    let parts = Vec::from_iter(text.split('/'));
    Some(match () {
        () if (numbered('r') || is_numbered(&text)) && text.contains(',') => {
            "a Larger than Life rule"
        }
        () if text.ends_with("history") => "a History rule",
        () if text.ends_with("super") => "a Super rule",
        () if text.ends_with("investigator") => "an Investigator rule",
        () if text.starts_with("map") => {
            let (table, states) = text.rsplit_once('/')?;
            let is_whole = map::read_map(&table[3..]).is_ok();
            (is_whole && counts_states(states)).then_some("a Generations rule")?
        }
        () if numbered('g') || parts.len() == 3 && counts_states(parts[2]) => "a Generations rule",
        () => return None,
    })
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.notation {
            Notation::BirthAndSurvival => f.write_str(&birth_survival::write(self)),
            Notation::Map => f.write_str(&map::write_map(self)),
            Notation::Wolfram(number) => write!(f, "W{number}"),
        }
    }
}

impl fmt::Display for Rulestring {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.rule, self.topology.suffix())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Golly's help gives this as the MAP of Life.
    const LIFE_MAP: &str =
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

    #[test]
    fn every_spelling_of_life_is_life() {
        let spellings = "B3/S23,b3/s23,B3S23,S23/B3,s32b3,23/3,23B3,3/S23,B3_S23,Life, B3 / S23 ";
        for text in spellings.split(',').chain(["Conway's Life", "B33/S2aceikn3-"]) {
            assert_eq!(text.parse(), Ok(Rule::LIFE), "{text}");
        }
        assert!(LIFE_MAP.parse::<Rule>().unwrap().plays_as(&Rule::LIFE));
    }

    #[test]
    fn rules_are_written_back_in_canonical_form() {
        for (text, canonical) in [
            ("/2", "B2/S"),
            ("B2", "B2/S"),
            ("s23", "B/S23"),
            ("B2nic/S", "B2cin/S"),
            ("B2ceikn/S", "B2-a/S"),
            ("B2a2c/S", "B2ac/S"),
            ("B4-qjrtwz/S", "B4aceikny/S"),
            ("B2-aceikn3/S", "B3/S"),
            ("b3s2-i34q", "B3/S2-i34q"),
            ("just friends", "B2-a/S12"),
            ("day-and-night", "B3678/S34678"),
            ("34/2h", "B2/S34H"),
            ("b2o3m56s2om4oh", "B2o3m56/S2-p4oH"),
            ("b13s012v", "B13/S012V"),
            ("w030", "W30"),
            ("mapAAD//z==", "MAPAAD//w"),
            (LIFE_MAP, LIFE_MAP),
            ("tlife : k8*, 9", "B3/S2-i34q:K8*,9"),
        ] {
            assert_eq!(text.parse::<Rulestring>().map(|it| it.to_string()), Ok(canonical.into()));
        }
    }

    #[test]
    fn a_misspelling_has_its_column_and_its_cause() {
        for (text, column, cause) in [
            ("B9/S23", 2, "only 8 neighbours"),
            ("B2/S37H", 6, "only 6 neighbours"),
            (" B3/S2x", 6, "no letter 'x'; their letters are aceikn"),
            ("B2a/S34H", 3, "their letters are omp"),
            ("B2e/S1V", 3, "takes no letters"),
            ("B3/S8a", 6, "takes no letters"),
            ("B2a2/S", 4, "listed twice"),
            ("B3/B23", 4, "second list for birth"),
            ("B3/S2,3", 6, "',' does not belong"),
            ("B2H/S34", 3, "'H' does not belong"),
            ("B3/S2é3", 6, "'é' does not belong"),
            ("B3//S23", 4, "'/' does not belong"),
            ("233", 1, "tell birth from survival"),
            ("W31", 2, "even number"),
            ("W256", 2, "even number"),
            ("MAPAAD//wAA", 4, "this has 8"),
            ("MAPAA.//w", 6, "'.' does not belong"),
            ("B3/S23:Q8", 8, "kind of grid"),
            ("B3/S23:K8,0", 11, "infinite side"),
        ] {
            let message = text.parse::<Rulestring>().unwrap_err().to_string();
            assert!(message.starts_with(&format!("column {column} ")), "{text}: {message}");
            assert!(message.contains(cause), "{text}: {message}");
        }
    }

    #[test]
    fn other_families_are_refused_by_name() {
        for (text, name) in [
            ("/2/3", "Generations"),
            ("B2/S/C3", "Generations"),
            ("g4b2s345", "Generations"),
            ("MAPAAD//w/4", "Generations"),
            ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
            ("B36/S23History", "History"),
            ("LifeSuper", "Super"),
            ("WireWorld", "unknown rule"),
            ("HihgLife", "did you mean HighLife?"),
            ("", "unknown rule"),
        ] {
            let message = text.parse::<Rule>().unwrap_err().to_string();
            assert!(message.contains(name), "{text}: {message}");
        }
    }
}

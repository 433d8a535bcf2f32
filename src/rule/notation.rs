//! Tells which notation the text of a rule is in, and reads it with the grid that may follow.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::error::{Fault, excerpt};
use super::{
    AnyRule, Marks, Misspelling, Notation, Rule, RuleError, RuleTable, birth_survival, generations,
    larger, map, names,
};
use crate::topology::{MisspeltGrid, Topology};

/// A rule as files and Golly write it, with the topology that may follow: `B3/S23:T59,44`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rulestring {
    pub rule: AnyRule,
    pub topology: Topology,
    /// Whether the plane was named outright, as by `:P0,0`. As a setting, it then overrides a source's grid.
    pub names_the_plane: bool,
}

/// A source of the rules that come as files.
pub trait RuleFiles {
    /// Returns the table called `name`, if there is one. If the name `is_built_in`, only a file that the user
    /// has put in the way should be returned.
    fn find(&self, name: &str, is_built_in: bool) -> Result<Option<Arc<RuleTable>>, RuleError>;

    /// Names the places in which [`Self::find`] looks.
    fn places(&self) -> Vec<String>;
}

impl Rulestring {
    /// Reads a rule, which may be the name of one of `files`. Parsing a string knows only the built-in rules.
    pub fn read(text: &str, files: Option<&dyn RuleFiles>) -> Result<Self, RuleError> {
        let (name, suffix) = text.split_once(':').unwrap_or((text, ""));
        let (start, name) = (name.len() - name.trim_start().len(), name.trim());
        let own = read_any(name);
        let is_built_in = matches!(own, Some(Ok(_)));
        // A file can take the place of a name, but not of a notation. Golly treats these two names as notations.
        let is_a_name =
            names::spelling_of(name).is_some() || matches!(own, Some(Ok(AnyRule::Table(_))));
        let is_fixed = is_built_in && !is_a_name || ["Life", "LifeHistory"].contains(&name);
        let found = files.filter(|_| !is_fixed).map(|files| files.find(name, is_built_in));
        let rule = match (found.transpose()?.flatten(), own) {
            (Some(table), _) => AnyRule::Table(table),
            (_, Some(Ok(rule))) => rule,
            (_, Some(Err((at, cause)))) => {
                return Err(RuleError::misspelt(text, (start + at, cause)));
            }
            (_, None) => {
                let (rule, looked_in) =
                    (excerpt(name), files.map(|it| it.places()).unwrap_or_default());
                return Err(RuleError::Unknown {
                    suggestion: names::nearest(&rule),
                    rule,
                    looked_in,
                });
            }
        };
        let misspelt =
            |at, cause| RuleError::misspelt(text, (text.len() - suffix.len() + at, cause));
        let mut topology: Topology =
            suffix.parse().map_err(|MisspeltGrid { at, cause }| misspelt(at, cause.into()))?;
        if let (AnyRule::LargerThanLife(rule), true) = (&rule, topology.has_edges()) {
            // Golly widens such a grid to twice the range, even from a side of 0.
            let sides = topology.sides().map(|side| side.max(Some(2 * rule.range())));
            topology =
                Topology::new(sides, topology.edges()).map_err(|it| misspelt(0, it.into()))?;
        }
        let names_the_plane = !suffix.trim().is_empty() && !topology.has_edges();
        Ok(Self { rule, topology, names_the_plane })
    }

    /// Returns the rule that was read from `text`, and fails if a grid followed it.
    pub fn without_a_grid(self, text: &str) -> Result<AnyRule, RuleError> {
        let grid =
            text.find(':').map(|at| RuleError::misspelt(text, (at, Misspelling::GridNotWanted)));
        grid.map_or(Ok(self.rule), Err)
    }
}

impl FromStr for Rulestring {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::read(text, None)
    }
}

/// Reads a rule that has no grid.
impl FromStr for AnyRule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse::<Rulestring>()?.without_a_grid(text)
    }
}

/// Reads a two-state rule that has no grid.
impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::try_from(&text.parse::<AnyRule>()?)
    }
}

impl TryFrom<&AnyRule> for Rule {
    type Error = RuleError;

    fn try_from(rule: &AnyRule) -> Result<Self, RuleError> {
        let refusal =
            || RuleError::NotTwoState { rule: excerpt(&rule.to_string()), family: rule.family() };
        rule.two_state().ok_or_else(refusal)
    }
}

/// Reads a rule of any family. Returns `None` if it can only be the name of a file.
fn read_any(text: &str) -> Option<Result<AnyRule, Fault>> {
    let text = names::spelling_of(text).unwrap_or(text);
    if let Some(table) = names::table_called(text) {
        return Some(Ok(AnyRule::Table(table)));
    }
    if let Some(rule) = larger::read(text) {
        return Some(rule.map(|rule| AnyRule::LargerThanLife(rule.into())));
    }
    let two_state = read_two_state(text);
    if let Some(Ok(rule)) = two_state {
        return Some(Ok(rule.into()));
    }
    for marks in Marks::ALL {
        let ending = format!("{marks:?}");
        let parts = text.len().checked_sub(ending.len()).and_then(|at| text.split_at_checked(at));
        if let Some((base, _)) = parts.filter(|(_, last)| last.eq_ignore_ascii_case(&ending)) {
            let base = base.trim_end();
            return Some(match read_two_state(names::spelling_of(base).unwrap_or(base))? {
                Ok(rule) if rule.strobes() => Err((0, Misspelling::StrobingMarks)),
                rule => rule.map(|rule| AnyRule::Marked(rule, marks)),
            });
        }
    }
    let of_generations = |(rule, states): (Rule, u16)| match states {
        2 => rule.into(),
        _ => AnyRule::Generations(rule, states),
    };
    generations::read(text)
        .map(|rule| rule.map(of_generations))
        .or(two_state.map(|it| it.map(AnyRule::from)))
}

/// Reads `text` in whichever two-state notation it begins like, if there is one.
fn read_two_state(text: &str) -> Option<Result<Rule, Fault>> {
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
            ("B2/S/C3", "/2/3"),
            ("g4b2s345", "345/2/4"),
            ("b2/s34/5h", "34/2/5H"),
            ("B2nic/S/G8", "/2cin/8"),
            ("23/3/2", "B3/S23"),
            ("MAPAAD//w/4", "MAPAAD//w/4"),
            ("brians-brain:T9", "/2/3:T9,9"),
            ("b3/s23history", "LifeHistory"),
            ("HighLife Super", "B36/S23Super"),
            ("B2/S34HInvestigator", "B2/S34HInvestigator"),
            ("wireworld", "WireWorld"),
            ("Langton's ant", "Langtons-Ant"),
            ("modJvN-32", "Hutton32"),
            ("5,34,45,34,58:T4,30", "R5,C0,M1,S34..58,B34..45,NM:T10,30"),
            ("r2,c2,s9,4-7,8,b11-12,4,nb", "R2,C0,S4-9,B4,11-12,NB"),
            ("R1,C3,S,B2,NW111101111,012h", "R1,C3,S,B2,NW111101111,012H"),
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
            ("/2/257", 4, "from 2 to 256"),
            ("/29/3", 3, "only 8 neighbours"),
            ("/02/3", 1, "cannot have B0"),
            ("B03/S23History", 1, "B0 only if"),
            ("R501,C0,S1,B1", 1, "from 1 to 500"),
            ("R2,C0,S1,B25", 10, "only 24 neighbours"),
            ("R2,C0,S3-1,B2", 7, "rising order"),
            ("R2,C0,S1,B2,NQ", 13, "expected a neighbourhood"),
            ("R2,C0,S1,B2,N@123", 13, "every four neighbours"),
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
    fn other_families_are_refused_by_name_where_two_states_are_needed() {
        for (text, name) in [
            ("/2/3", "Generations"),
            ("B2/S/C3", "Generations"),
            ("g4b2s345", "Generations"),
            ("MAPAAD//w/4", "Generations"),
            ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
            ("B36/S23History", "History"),
            ("LifeSuper", "Super"),
            ("WireWorld", "a rule table"),
            ("Codd", "unknown rule"),
            ("HihgLife", "did you mean HighLife?"),
            ("", "unknown rule"),
        ] {
            let message = text.parse::<Rule>().unwrap_err().to_string();
            assert!(message.contains(name), "{text}: {message}");
        }
    }

    #[test]
    fn every_name_gives_its_own_rule_and_hides_no_spelling() {
        for (name, spelling) in names::entries(names::NAMES) {
            assert_eq!(
                name.parse::<AnyRule>().map(|it| it.to_string()),
                Ok(spelling.into()),
                "{name}"
            );
            assert!(birth_survival::read(name).is_err(), "{name}");
        }
    }
}

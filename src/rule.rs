//! Birth and survival rules, and the ways people spell them.

use std::fmt;
use std::str::FromStr;

use crate::topology::{Topology, TopologyError};

/// Which counts of live neighbours bring a dead cell to life, and which keep a live one alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    birth: u16,
    survival: u16,
}

impl Rule {
    /// Conway's Life, B3/S23.
    pub const LIFE: Self = Self::new(1 << 3, 1 << 2 | 1 << 3);

    /// Well-known rules, which may be written by their names.
    pub const NAMED: [(&str, Self); 10] = [
        ("Life", Self::LIFE),
        ("HighLife", Self::new(0b0_0100_1000, 0b0_0000_1100)),
        ("Day & Night", Self::new(0b1_1100_1000, 0b1_1101_1000)),
        ("Seeds", Self::new(0b0_0000_0100, 0)),
        ("Life without Death", Self::new(0b0_0000_1000, 0b1_1111_1111)),
        ("Replicator", Self::new(0b0_1010_1010, 0b0_1010_1010)),
        ("Maze", Self::new(0b0_0000_1000, 0b0_0011_1110)),
        ("Coral", Self::new(0b0_0000_1000, 0b1_1111_0000)),
        ("Diamoeba", Self::new(0b1_1110_1000, 0b1_1110_0000)),
        ("Morley", Self::new(0b1_0100_1000, 0b0_0011_0100)),
    ];

    /// Makes a rule from two masks, in which bit n stands for n live neighbours.
    pub const fn new(birth: u16, survival: u16) -> Self {
        Self { birth: birth & 0x1ff, survival: survival & 0x1ff }
    }

    /// Whether a cell is alive one generation on.
    pub const fn next(self, alive: bool, neighbours: u32) -> bool {
        (if alive { self.survival } else { self.birth }) >> neighbours & 1 == 1
    }

    /// Whether empty space comes alive, which only a finite board can hold.
    pub const fn has_b0(self) -> bool {
        self.next(false, 0)
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = |alive| -> String {
            (0..=8).filter(|&n| self.next(alive, n)).map(|n| n.to_string()).collect()
        };
        write!(f, "B{}/S{}", digits(false), digits(true))
    }
}

/// The reason why a rule's text was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RuleError {
    #[error(
        "{rule:?} is {family}; only two-state birth/survival rules such as B36/S23 are supported"
    )]
    Unsupported { rule: String, family: &'static str },
    #[error(
        "unknown rule {0:?}; only two-state birth/survival rules such as B36/S23 are supported"
    )]
    Unknown(String),
    #[error(transparent)]
    Topology(#[from] TopologyError),
}

/// Other names for Life.
const ALIASES: [&str; 3] = ["conway", "conwayslife", HISTORY];
const HISTORY: &str = "lifehistory";

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let compact = text.to_ascii_lowercase().replace(char::is_whitespace, "");
        let key =
            |name: &str| name.to_ascii_lowercase().replace("and", "").replace([' ', '\'', '&'], "");
        let named =
            Self::NAMED.iter().find(|(name, _)| key(name) == key(&compact)).map(|&(_, rule)| rule);
        let life = ALIASES.contains(&&*key(&compact)).then_some(Self::LIFE);
        named.or(life).or_else(|| birth_and_survival(&compact)).ok_or_else(|| {
            let rule = text.trim().chars().take(60).collect();
            match family(&compact) {
                Some(family) => RuleError::Unsupported { rule, family },
                None => RuleError::Unknown(rule),
            }
        })
    }
}

fn birth_and_survival(text: &str) -> Option<Rule> {
    let (first, second) = match text.split_once(['/', '_']) {
        Some(lists) => lists,
        None => text.split_at(text.rfind(['b', 's']).filter(|&at| at > 0)?),
    };
    let (birth, survival) = match (first.strip_prefix('b'), second.strip_prefix('b')) {
        (Some(birth), _) => (birth, second),
        (None, Some(birth)) => (birth, first),
        (None, None) => (second, first),
    };
    let mask =
        |digits: &str| digits.chars().try_fold(0, |mask, n| Some(mask | 1 << n.to_digit(9)?));
    Some(Rule::new(mask(birth)?, mask(survival.strip_prefix('s').unwrap_or(survival))?))
}

/// Names the kind of a rule that is not a birth/survival rule, so that it can be refused by name.
fn family(text: &str) -> Option<&'static str> {
    let numbered = |letter| {
        text.strip_prefix(letter).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let is_rule_without = |letters: &str| {
        text.contains(|c: char| c.is_ascii_digit())
            && birth_and_survival(&text.replace(|c| letters.contains(c), "")).is_some()
    };
    Some(match text {
        _ if numbered('r') && text.contains(',') => "a Larger than Life rule",
        _ if text.starts_with("map") && text.len() > 8 => "a MAP rule",
        _ if numbered('w') => "a one-dimensional Wolfram rule",
        _ if text.matches('/').count() == 2 || numbered('g') => "a Generations rule",
        _ if text.ends_with('h') && text.contains('/') => "a hexagonal rule",
        _ if text.ends_with('v') && is_rule_without("v") => "a von Neumann rule",
        _ if is_rule_without("-cekainyqjrtwz") => "an isotropic non-totalistic rule",
        _ => return None,
    })
}

/// A rule as files and Golly write it, with the topology that may follow: `B3/S23:T59,44`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rulestring {
    pub rule: Rule,
    pub topology: Topology,
    /// Whether the rule was LifeHistory, whose files mark cells with seven states. Odd states are alive.
    pub history: bool,
}

impl FromStr for Rulestring {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, suffix) = text.split_once(':').unzip();
        let name = name.unwrap_or(text);
        let rule = name.parse()?;
        let topology = suffix.map(|suffix| suffix.replace(char::is_whitespace, "").parse());
        Ok(Self {
            rule,
            topology: topology.transpose()?.unwrap_or_default(),
            history: name.trim().eq_ignore_ascii_case(HISTORY),
        })
    }
}

impl fmt::Display for Rulestring {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let suffix = self.topology.torus().map(|torus| torus.suffix());
        write!(f, "{}{}", self.rule, suffix.unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_life_is_life() {
        for text in ["B3/S23", "b3/s23", "B3S23", "S23/B3", "s32b3", "23/3", "Life", " B3 / S23 "] {
            assert_eq!(text.parse(), Ok(Rule::LIFE), "{text}");
        }
    }

    #[test]
    fn a_list_may_be_empty() {
        for text in ["B2/S", "/2", "B2S", "Seeds"] {
            assert_eq!(text.parse::<Rule>().unwrap().to_string(), "B2/S", "{text}");
        }
    }

    #[test]
    fn other_families_are_refused_by_name() {
        for (text, name) in [
            ("/2/3", "Generations"),
            ("B2/S/C3", "Generations"),
            ("B2c3c/S", "isotropic"),
            ("B3/S2-i34q", "isotropic"),
            ("B2/S34H", "hexagonal"),
            ("B1/S1V", "von Neumann"),
            ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
            ("W110", "Wolfram"),
            ("MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAA", "MAP"),
            ("tlife", "unknown rule"),
            ("B9/S23", "unknown rule"),
            ("", "unknown rule"),
        ] {
            let message = text.parse::<Rule>().unwrap_err().to_string();
            assert!(message.contains(name), "{text}: {message}");
        }
    }
}

//! The Generations family, and its notations: `345/2/4`, `B2/S345/C4`, `g4b2s345` and `MAP…/4`.

use super::error::{Fault, Misspelling};
use super::{Notation, Rule, RuleTree, birth_survival, map};

/// Reads a rule and its number of states. Returns `None` unless `text` has a count of states.
pub fn read(text: &str) -> Option<Result<(Rule, u16), Fault>> {
    let is_number =
        |digits: &str| !digits.is_empty() && digits.bytes().all(|it| it.is_ascii_digit());
    let (rule, start, digits) = match text.strip_prefix(['g', 'G']) {
        Some(rest) if rest.starts_with(|it: char| it.is_ascii_digit()) => {
            let (digits, rule) = rest.split_at(rest.find(['b', 'B', 's', 'S'])?);
            (birth_survival::read(rule), text.len() - rule.len(), digits)
        }
        _ => {
            let (lists, last) = text.rsplit_once(['/', '_'])?;
            let last = last.trim();
            let count = last.trim_end_matches(['h', 'H', 'v', 'V']);
            let digits = count.strip_prefix(['c', 'C', 'g', 'G']).unwrap_or(count).trim();
            match lists.get(..3).filter(|start| start.eq_ignore_ascii_case("map")) {
                Some(_) => (Ok(map::read_map(lists[3..].trim()).ok()?), 0, digits),
                None if digits == count && !lists.contains(['/', '_']) => return None,
                None => (birth_survival::read(&[lists, &last[count.len()..]].concat()), 0, digits),
            }
        }
    };
    is_number(digits).then(|| {
        let rule = rule.map_err(|(at, cause)| (start + at, cause))?;
        let at = digits.as_ptr().addr() - text.as_ptr().addr();
        match digits.parse() {
            Ok(3..=256) if rule.has_b0() => Err((0, Misspelling::BirthFromNothing)),
            Ok(states @ 2..=256) => Ok((rule, states)),
            _ => Err((at, Misspelling::States)),
        }
    })
}

/// Writes a rule in Golly's canonical form.
pub fn write(rule: &Rule, states: u16) -> String {
    if rule.notation != Notation::BirthAndSurvival {
        return format!("MAP{}/{states}", map::write_map(rule).trim_start_matches("MAP"));
    }
    let [survival, birth] = [true, false].map(|is_alive| String::from_iter(rule.listed(is_alive)));
    format!("{survival}/{birth}/{states}{}", birth_survival::ending(rule))
}

pub fn tree(rule: &Rule, states: usize) -> RuleTree {
    let next = |state: u8, lives: bool, _| match state {
        0 | 1 if lives => 1,
        0 => 0,
        dying => ((usize::from(dying) + 1) % states) as u8,
    };
    RuleTree::over(rule, states, |_, state| state == 1, |_, _, _, _| 0, next)
}

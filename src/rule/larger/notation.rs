//! The three ways to write a Larger than Life rule. These are all Bosco's rule:
//!
//! | notation | example | survival counts the cell itself |
//! |---|---|---|
//! | MCell's | `R5,C0,M1,S34..58,B34..45,NM` | if it has `M1` |
//! | Kellie Evans's | `5,34,45,34,58` | yes |
//! | HROT, with lists of counts | `R5,C0,S33-57,B34-45` | no |

use std::collections::BTreeSet;

use super::shapes::Shape;
use super::{Counts, LargerThanLife};
use crate::rule::error::{Fault, Misspelling};

/// Reads a rule. Returns `None` unless `text` begins like one of this family.
pub fn read(text: &str) -> Option<Result<LargerThanLife, Fault>> {
    let (first, _) = text.split_once(',')?;
    let range = first.trim().trim_start_matches(['r', 'R']);
    range.parse::<u64>().ok()?;
    let evans = Vec::from_iter(text.split(',').map(str::trim));
    Some(match evans[..] {
        _ if text.starts_with(['r', 'R']) => read_items(text),
        [r, b, last_b, s, last_s] => {
            read_items(&format!("R{r},C0,M1,S{s}..{last_s},B{b}..{last_b},NM"))
                .map_err(|it| (0, it.1))
        }
        _ => Err((
            0,
            Misspelling::Larger("expected five numbers, or a rule such as R5,C0,S33-57,B34-45"),
        )),
    })
}

/// What the items of a rule have said.
#[derive(Default)]
struct Items {
    range: Option<i64>,
    states: usize,
    counts_itself: bool,
    /// The counts for birth and for survival, each with the offset of its list.
    lists: [Option<(usize, Counts)>; 2],
    neighbourhood: Option<(usize, String)>,
}

fn read_items(text: &str) -> Result<LargerThanLife, Fault> {
    let (mut items, mut open_list, mut at) = (Items::default(), None, 0);
    let mut settings_seen = BTreeSet::new();
    let tidy = |text: &str| text.replace(char::is_whitespace, "").to_ascii_uppercase();
    for raw in text.split(',') {
        let (item, fault) = (tidy(raw), |cause| (at, Misspelling::Larger(cause)));
        let (letter, mut value) =
            item.split_at(usize::from(item.starts_with(|it: char| it.is_ascii_alphabetic())));
        let number = |most: i64| value.parse().ok().filter(|number| (0..=most).contains(number));
        let words = Vec::from_iter(raw.split_whitespace());
        let is_digit = |it: char| it.is_ascii_digit();
        let splits_a_number = |[a, b]: &[&str; 2]| a.ends_with(is_digit) && b.starts_with(is_digit);
        if letter != "N" && words.array_windows().any(splits_a_number) {
            return Err(fault("expected a comma between two numbers"));
        } else if matches!(letter, "R" | "C" | "M") && !settings_seen.insert(letter.to_owned()) {
            return Err(fault("R, C and M may each come only once"));
        }
        match letter {
            "R" => {
                items.range = Some(
                    number(500)
                        .filter(|&r| r > 0)
                        .ok_or(fault("the range must be from 1 to 500"))?,
                )
            }
            "C" => items.states = number(256).ok_or((at, Misspelling::States))? as usize,
            "M" => items.counts_itself = number(1).ok_or(fault("expected M0 or M1"))? == 1,
            "N" => {
                items.neighbourhood = Some((at, tidy(&text[at..])[1..].to_owned()));
                break;
            }
            "B" | "S" => {
                let list = usize::from(letter == "S");
                if items.lists[list].replace((at, Vec::new())).is_some() {
                    return Err((at, Misspelling::SecondList(["birth", "survival"][list])));
                }
                open_list = Some(list);
            }
            "" if open_list.is_some() => {}
            _ => return Err(fault("expected R, C, M, S, B or N")),
        }
        if !matches!(letter, "" | "B" | "S") {
            (open_list, value) = (None, "");
        }
        if let Some((_, counts)) =
            open_list.and_then(|list| items.lists[list].as_mut()).filter(|_| !value.is_empty())
        {
            let (first, last) =
                value.split_once("..").or(value.split_once('-')).unwrap_or((value, value));
            let ends =
                first.parse::<u32>().ok().zip(last.parse::<u32>().ok()).filter(|it| it.0 <= it.1);
            let (first, last) =
                ends.ok_or(fault("expected a count, or two in rising order such as 34-45"))?;
            counts.push(first.into()..i64::from(last) + 1);
        }
        at += raw.len() + 1;
    }
    items.finish(text.contains(".."))
}

impl Items {
    fn finish(self, has_dots: bool) -> Result<LargerThanLife, Fault> {
        let Self {
            range: Some(range), lists: [Some(birth), Some(survival)], counts_itself, ..
        } = self
        else {
            return Err((
                0,
                Misspelling::Larger("a rule needs its R, S and B, as in R5,C0,S33-57,B34-45"),
            ));
        };
        let (states, (at, letters)) =
            (self.states.max(2), self.neighbourhood.unwrap_or((0, "M".into())));
        let shape = Shape::read(&letters, range, states)
            .map_err(|cause| (at, Misspelling::Larger(cause)))?;
        // The shape includes the cell itself. Only a weighted one says so, and the others leave it to `M`.
        let unsaid = i64::from(!counts_itself && !letters.starts_with('W'));
        let most = shape.highest_count() - unsaid;
        if let Some((at, _)) =
            [&birth, &survival].into_iter().find(|list| list.1.iter().any(|it| it.end > most + 1))
        {
            return Err((*at, Misspelling::Count(most as u32)));
        }
        let [birth, survival] = [birth.1, survival.1].map(joined);
        let written_states = if states > 2 { states } else { 0 };
        let spelling = match (&birth[..], &survival[..]) {
            ([b], [s]) if has_dots => format!(
                "R{range},C{written_states},M{},S{}..{},B{}..{},N{letters}",
                u8::from(counts_itself),
                s.start,
                s.end - 1,
                b.start,
                b.end - 1
            ),
            _ => {
                let middle = if counts_itself { ",M1" } else { "" };
                let ending = if letters == "M" { String::new() } else { format!(",N{letters}") };
                format!(
                    "R{range},C{written_states}{middle},S{},B{}{ending}",
                    listed(&survival),
                    listed(&birth)
                )
            }
        };
        // The engines count only what differs from empty space.
        let of_empty_space = shape.total_weight() * shape.state_factors[0];
        let counts = [(birth, 0), (survival, unsaid)].map(|(counts, more)| {
            let by = more - of_empty_space;
            Vec::from_iter(counts.into_iter().map(|range| range.start + by..range.end + by))
        });
        let rule = LargerThanLife { spelling, states, shape, counts };
        if states > 2 && rule.has_b0() { Err((0, Misspelling::BirthFromNothing)) } else { Ok(rule) }
    }
}

/// Sorts ranges, and joins those that touch.
fn joined(mut counts: Counts) -> Counts {
    counts.sort_by_key(|range| range.start);
    counts.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        kept.end = if touches { kept.end.max(next.end) } else { kept.end };
        touches
    });
    counts
}

fn listed(counts: &Counts) -> String {
    let items = counts.iter().map(|range| match range.end - 1 {
        last if last == range.start => last.to_string(),
        last => format!("{}-{last}", range.start),
    });
    Vec::from_iter(items).join(",")
}

//! The notation that lists the neighbours among which a cell is born and survives: `B3/S23`, `23/3`,
//! `B2-a/S12`, `b3s2-i34q` or `B2o/S2m34H`.

use std::iter::Peekable;

use super::error::{Fault, Misspelling};
use super::{Class, Neighbourhood, Rule};

/// The letter that ends a rule in each neighbourhood but Moore's.
const ENDINGS: [(char, Neighbourhood); 2] =
    [('H', Neighbourhood::Hexagonal), ('V', Neighbourhood::VonNeumann)];

/// The characters of a rule in lower case and without spaces, each with its offset.
type Symbols = Peekable<std::vec::IntoIter<(usize, char)>>;

/// One of a rule's two lists.
struct List {
    /// The offset of its start, and whether it is for survival, if it has a letter that says so.
    label: Option<(usize, bool)>,
    classes: Vec<Class>,
}

pub fn read(text: &str) -> Result<Rule, Fault> {
    let symbols = text.char_indices().filter(|(_, symbol)| !symbol.is_whitespace());
    let mut symbols = Vec::from_iter(symbols.map(|(at, symbol)| (at, symbol.to_ascii_lowercase())));
    let ending = ENDINGS.into_iter().find(|(ending, _)| {
        symbols.pop_if(|(_, last)| last.eq_ignore_ascii_case(ending)).is_some()
    });
    let neighbourhood = ending.map_or(Neighbourhood::Moore, |(_, neighbourhood)| neighbourhood);

    let symbols = &mut symbols.into_iter().peekable();
    let first = list(symbols, neighbourhood)?;
    let has_slash = symbols.next_if(|&(_, symbol)| symbol == '/' || symbol == '_').is_some();
    let second = list(symbols, neighbourhood)?;
    if let Some((at, stray)) = symbols.next() {
        return Err((at, Misspelling::Unexpected(text[at..].chars().next().unwrap_or(stray))));
    }
    let is_survival_first = match (first.label, second.label) {
        (Some((_, one)), Some((at, other))) if one == other => {
            return Err((at, Misspelling::SecondList(if one { "survival" } else { "birth" })));
        }
        (Some((_, is_survival)), _) => is_survival,
        (None, Some((_, is_survival))) => !is_survival,
        (None, None) if has_slash => true,
        (None, None) => return Err((0, Misspelling::NoLabel)),
    };
    Ok(Rule::isotropic(neighbourhood, |is_alive, class| {
        if is_alive == is_survival_first { &first } else { &second }.classes.contains(&class)
    }))
}

fn list(symbols: &mut Symbols, neighbourhood: Neighbourhood) -> Result<List, Fault> {
    let label = symbols.next_if(|(_, symbol)| matches!(symbol, 'b' | 's'));
    let mut list =
        List { label: label.map(|(at, letter)| (at, letter == 's')), classes: Vec::new() };
    // For each count so far: its classes, and whether they were named one by one.
    let mut earlier: [Option<(Vec<Class>, bool)>; 9] = Default::default();
    while let Some((at, digit)) = symbols.next_if(|(_, symbol)| symbol.is_ascii_digit()) {
        let count = u32::from(digit) - u32::from('0');
        if count > neighbourhood.size() {
            return Err((at, Misspelling::Count(neighbourhood.size())));
        }
        let (classes, is_named) = classes_after(count, symbols, neighbourhood)?;
        // Programs disagree about what `2a2` or `2-a2-c` means, but not about `22` or `2a2c`.
        if let Some((before, was_named)) =
            earlier[count as usize].replace((classes.clone(), is_named))
            && before != classes
            && !(is_named && was_named)
        {
            return Err((at, Misspelling::Repeated(count)));
        }
        list.classes.extend(
            classes.into_iter().filter(|it| !list.classes.contains(it)).collect::<Vec<_>>(),
        );
    }
    Ok(list)
}

/// Reads the letters after a count. Returns the classes that they stand for, and whether those are the
/// ones that were named.
fn classes_after(
    count: u32,
    symbols: &mut Symbols,
    neighbourhood: Neighbourhood,
) -> Result<(Vec<Class>, bool), Fault> {
    let all = neighbourhood.classes_of(count);
    let letters = String::from_iter(all.clone().filter_map(|class| class.letter));
    let has_minus = symbols.next_if(|&(_, symbol)| symbol == '-').is_some();
    let is_letter = |symbol: char| symbol.is_ascii_alphabetic() && !"bshv".contains(symbol);
    let mut named = String::new();
    while let Some((at, letter)) = symbols.next_if(|&(_, symbol)| is_letter(symbol)) {
        if letters.is_empty() {
            return Err((at, Misspelling::NoLetters(count)));
        } else if !letters.contains(letter) {
            return Err((at, Misspelling::Letter { count, letter, letters }));
        }
        named.push(letter);
    }
    let is_named = !has_minus && !named.is_empty();
    let is_meant = |class: &Class| class.letter.is_some_and(|it| named.contains(it)) == is_named;
    Ok((all.filter(is_meant).collect(), is_named))
}

/// Writes an isotropic rule in Golly's canonical form.
pub fn write(rule: &Rule) -> String {
    let list = |is_alive| String::from_iter(rule.listed(is_alive));
    format!("B{}/S{}{}", list(false), list(true), ending(rule))
}

/// Returns the letter that names the rule's neighbourhood, if it has one.
pub fn ending(rule: &Rule) -> String {
    ENDINGS.into_iter().filter(|&(_, it)| it == rule.neighbourhood).map(|it| it.0).collect()
}

impl Rule {
    /// Yields the items of an isotropic rule's list for survival or for birth, such as `2-i`, `3` and `4q`.
    pub fn listed(&self, is_alive: bool) -> impl Iterator<Item = String> {
        (0..=self.neighbourhood.size()).filter_map(move |count| {
            let (chosen, others): (Vec<_>, Vec<_>) =
                self.neighbourhood.classes_of(count).partition(|&it| self.next_for(is_alive, it));
            let letters =
                |classes: &[Class]| String::from_iter(classes.iter().flat_map(|it| it.letter));
            // Golly takes the shorter spelling, and on a tie the one without a minus. LifeViewer, which
            // settles the spelling for hexagons, breaks the tie the other way.
            let minus = usize::from(self.neighbourhood == Neighbourhood::Moore);
            match (chosen.len(), others.len()) {
                (0, _) => None,
                (_, 0) => Some(count.to_string()),
                (named, rest) if named <= rest + minus => {
                    Some(format!("{count}{}", letters(&chosen)))
                }
                _ => Some(format!("{count}-{}", letters(&others))),
            }
        })
    }
}

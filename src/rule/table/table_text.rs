//! Reads the `@TABLE` section of a rule file: its settings, its variables and its transitions.

use rustc_hash::FxHashMap;

use super::sections::{LineFault, Lines};
use super::transitions::{StateSet, Transitions};
use crate::geometry::{Lattice, Point};
use crate::rule::RuleTree;

/// The name of each neighbourhood, and its neighbours in the order in which a transition lists them.
const NEIGHBOURHOODS: [(&str, &[(i64, i64)]); 4] = [
    ("vonNeumann", &[(0, -1), (1, 0), (0, 1), (-1, 0)]),
    ("Moore", &[(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]),
    ("hexagonal", &[(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)]),
    ("oneDimensional", &[(-1, 0), (1, 0)]),
];

/// The orders in which the neighbours of a transition also match.
#[derive(Clone, Copy)]
enum Symmetry {
    /// So many turns of the ring of neighbours, and perhaps the mirror image of each.
    Ring {
        turns: usize,
        mirrors: bool,
    },
    Permute,
}

impl Symmetry {
    fn named(name: &str, neighbours: usize) -> Option<Self> {
        let (turns, mirrors) = match name {
            "permute" => return Some(Self::Permute),
            "none" => (1, false),
            "reflect" if neighbours == 2 => (2, false),
            "reflect_horizontal" if neighbours.is_multiple_of(4) => (1, true),
            _ => {
                let turns = name.strip_prefix("rotate")?;
                (turns.trim_end_matches("reflect").parse().ok()?, turns.ends_with("reflect"))
            }
        };
        neighbours.is_multiple_of(turns).then_some(Self::Ring { turns, mirrors })
    }
}

#[derive(Default)]
struct Reader<'a> {
    states: Option<usize>,
    neighbourhood: Option<(&'static str, &'static [(i64, i64)])>,
    symmetry: Option<Symmetry>,
    variables: FxHashMap<&'a str, Vec<u8>>,
    transitions: Transitions,
}

pub fn read(lines: Lines) -> Result<(RuleTree, Lattice), LineFault> {
    let mut reader = Reader::default();
    for (number, line) in lines {
        let line = line.split('#').next().unwrap_or(line).trim();
        reader.line(line).map_err(|cause| LineFault::at(number, cause))?;
    }
    let (states, (name, neighbours), _) = reader.settings().map_err(LineFault::of_the_whole)?;
    let order = [(0, 0)].iter().chain(neighbours).map(|&(x, y)| Point::new(x, y)).collect();
    let tree = reader.transitions.into_tree(states, order).map_err(LineFault::of_the_whole)?;
    Ok((tree, if name == "hexagonal" { Lattice::Hexagonal } else { Lattice::Square }))
}

type Settings = (usize, (&'static str, &'static [(i64, i64)]), Symmetry);

impl<'a> Reader<'a> {
    fn settings(&self) -> Result<Settings, String> {
        let all = || Some((self.states?, self.neighbourhood?, self.symmetry?));
        all().ok_or_else(|| "n_states, neighborhood and symmetries must come first".into())
    }

    fn line(&mut self, line: &'a str) -> Result<(), String> {
        let words = |text: &'a str| {
            text.split(|it: char| it.is_whitespace() || "=,{}".contains(it))
                .filter(|it| !it.is_empty())
        };
        match line.split_once(':').map(|(key, value)| (key.trim(), value.trim())) {
            _ if line.is_empty() => {}
            Some(("n_states", count)) if self.states.is_none() => {
                self.states = count.parse().ok().filter(|count| (2..=256).contains(count));
                self.states.ok_or("n_states must be from 2 to 256")?;
            }
            Some(("neighborhood", name)) if self.neighbourhood.is_none() => {
                self.neighbourhood =
                    NEIGHBOURHOODS.into_iter().find(|it| it.0.eq_ignore_ascii_case(name));
                self.neighbourhood.ok_or(
                    "the neighborhood must be Moore, vonNeumann, hexagonal or oneDimensional",
                )?;
            }
            Some(("symmetries", name)) => {
                let (_, neighbours) =
                    self.neighbourhood.ok_or("the neighborhood must come before the symmetries")?;
                self.symmetry = Symmetry::named(name, neighbours.len());
                self.symmetry.ok_or("this neighborhood has no such symmetries")?;
            }
            _ if line.starts_with("var ") => {
                let mut words = words(&line[4..]);
                let name = words.next().ok_or("a variable needs a name")?;
                let mut states =
                    words.map(|word| self.states_of(word)).collect::<Result<Vec<_>, _>>()?.concat();
                let mut seen = StateSet::default();
                states.retain(|&state| seen.insert(state));
                states.first().ok_or("a variable needs some states")?;
                self.variables.insert(name, states);
            }
            // A table of few states may leave the commas out.
            _ if line.bytes().all(|it| it.is_ascii_digit()) => {
                self.transition(&Vec::from_iter((0..line.len()).map(|at| &line[at..=at])))?;
            }
            _ if line.contains('{') => {
                return Err("a set of states needs a variable of its own".into());
            }
            _ => self.transition(&Vec::from_iter(words(line)))?,
        }
        Ok(())
    }

    fn states_of(&self, word: &str) -> Result<Vec<u8>, String> {
        let states = self.settings()?.0;
        match (self.variables.get(word), word.parse::<usize>()) {
            (Some(values), _) => Ok(values.clone()),
            (_, Ok(state)) if state < states => Ok(vec![state as u8]),
            (_, Ok(state)) => Err(format!("there is no state {state}, as n_states is {states}")),
            _ => Err(format!(
                "{:?} is no state and no variable",
                &word[..word.floor_char_boundary(40)]
            )),
        }
    }

    /// Adds a transition. A variable that it names twice is *bound*: it stands for the same state in each place.
    fn transition(&mut self, words: &[&str]) -> Result<(), String> {
        let (_, (_, neighbours), symmetry) = self.settings()?;
        let count = neighbours.len() + 2;
        let words = words.get(..count).ok_or(format!("a transition here has {count} entries"))?;
        let values =
            words.iter().map(|word| self.states_of(word)).collect::<Result<Vec<_>, _>>()?;
        let first_use = |at: usize| words.iter().position(|word| *word == words[at]).unwrap_or(at);
        let is_bound = |at: usize| words.iter().filter(|word| **word == words[at]).count() > 1;
        if values[count - 1].len() > 1 && !is_bound(count - 1) {
            return Err("the result must be a state, or a variable that is among the inputs".into());
        }
        let bound = Vec::from_iter((0..count).filter(|&at| is_bound(at) && first_use(at) == at));
        let choices =
            bound.iter().fold(1usize, |choices, &at| choices.saturating_mul(values[at].len()));
        self.transitions.check_room_for(choices)?;
        let mut sets =
            Vec::from_iter(values.iter().map(|states| self.transitions.number_of(states)));
        for mut choice in 0..choices {
            let mut result = values[count - 1][0];
            for &first in &bound {
                let state = values[first][choice % values[first].len()];
                choice /= values[first].len();
                let set = self.transitions.number_of(&[state]);
                (first..count).filter(|&at| first_use(at) == first).for_each(|at| sets[at] = set);
                result = if first_use(count - 1) == first { state } else { result };
            }
            let (centre, ring) = (sets[0], &sets[1..count - 1]);
            let Symmetry::Ring { turns, mirrors } = symmetry else {
                self.transitions.add(centre, ring.to_vec(), true, result)?;
                continue;
            };
            for way in [1, ring.len() - 1].into_iter().take(1 + usize::from(mirrors)) {
                for start in (0..ring.len()).step_by(ring.len() / turns) {
                    let turned = (0..ring.len()).map(|at| ring[(start + way * at) % ring.len()]);
                    self.transitions.add(centre, turned.collect(), false, result)?;
                }
            }
        }
        Ok(())
    }
}

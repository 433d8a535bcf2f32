//! The rule tables that are built in.

mod von_neumann;

use std::sync::{Arc, OnceLock};

use super::appearance::IconShape;
use super::{Appearance, RuleTable, RuleTree};
use crate::geometry::Point;
use von_neumann::Dialect;

/// Each table's name, an older name that files also use, and how it is made from its name.
type Classic = (&'static str, &'static str, fn(&str) -> RuleTable);

const CLASSICS: [Classic; 6] = [
    ("WireWorld", "", |name| of_file(name, include_str!("wireworld.rule"))),
    ("Langtons-Ant", "", ant),
    ("Langtons-Loops", "", |name| of_file(name, include_str!("langtons_loops.rule"))),
    ("JvN29", "JvN-29", |name| Dialect::Original.table(name)),
    ("Nobili32", "JvN-32", |name| Dialect::Nobili.table(name)),
    ("Hutton32", "modJvN-32", |name| Dialect::Hutton.table(name)),
];

/// Returns the built-in table whose name `is_meant`.
pub fn find(is_meant: impl Fn(&str) -> bool) -> Option<Arc<RuleTable>> {
    static MADE: [OnceLock<Arc<RuleTable>>; CLASSICS.len()] = [const { OnceLock::new() }; _];
    let has_the_name =
        |(name, older, _): &Classic| is_meant(name) || !older.is_empty() && is_meant(older);
    let (&(name, _, make), made) = CLASSICS.iter().zip(&MADE).find(|(it, _)| has_the_name(it))?;
    Some(made.get_or_init(|| make(name).into()).clone())
}

impl RuleTable {
    pub(crate) fn plays_wireworld(&self) -> bool {
        let wireworld = || find(|name| name == "WireWorld");
        self.tree().states() == 4 && wireworld().is_some_and(|it| it.tree() == self.tree())
    }
}

pub fn names() -> impl Iterator<Item = &'static str> {
    CLASSICS.iter().map(|(name, ..)| *name)
}

fn of_file(name: &str, text: &str) -> RuleTable {
    RuleTable::read(name, text).expect("a test reads every built-in table").built_in()
}

/// Makes Langton's ant. States 0 and 1 are the two colours. States 2 to 5 are an ant on colour 0 that faces north,
/// east, south or west, and 6 to 9 are the same on colour 1. Ants that step on one cell together vanish.
fn ant(name: &str) -> RuleTable {
    let headings = [(0, -1), (1, 0), (0, 1), (-1, 0)].map(|(x, y)| Point::new(x, y));
    // An ant that arrives with some heading comes from the cell on the other side.
    let order = [Point::default()].into_iter().chain(headings.map(|heading| -heading)).collect();
    let see = |&(colour, arrivals): &(u8, u8), index: usize, state: u8| {
        let leaves_towards = match state {
            0 | 1 => None,
            2..=5 => Some((state - 2 + 1) % 4),
            _ => Some((state - 6 + 3) % 4),
        };
        Some(match index.checked_sub(1) {
            None => (matches!(state, 1..=5).into(), 0),
            Some(way) => (colour, arrivals | u8::from(leaves_towards == Some(way as u8)) << way),
        })
    };
    let answer = |&(colour, arrivals): &(u8, u8)| match arrivals.is_power_of_two() {
        true => 2 + 4 * colour + arrivals.trailing_zeros() as u8,
        false => colour,
    };
    let tree = RuleTree::build(10, order, (0, 0), see, answer).expect("a small tree");
    let appearance =
        Appearance::listed(include_str!("langtons_ant.states"), 10).with_shapes(|state| {
            if state == 1 { IconShape::Square } else { IconShape::Arrow(headings[(state + 2) % 4]) }
        });
    RuleTable::of_tree(name, tree, appearance)
}

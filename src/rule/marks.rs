//! The states that History, Super and Investigator add to a two-state rule. They are numbered as in Golly.

use super::{Appearance, Rule, RuleTree};

/// A set of further states. Its name is the ending of the rule's own, as in `B36/S23History`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marks {
    /// Seven states, which show where cells have been and which were picked out. The odd ones are alive.
    History,
    /// History's states and nineteen more, for coloured trails and labels.
    Super,
    /// Twenty-one states, most of which are fixtures that kill, give birth or count as neighbours.
    Investigator,
}

/// Returns a word with a bit set for each of `states`.
const fn set_of(states: &[u8]) -> u32 {
    match states {
        [] => 0,
        [first, rest @ ..] => 1 << *first | set_of(rest),
    }
}

/// Under History and Super, no cell stays alive beside this state.
const BOUNDARY: u32 = set_of(&[6]);
const ODD: u32 = 0xaaaa_aaaa;
/// The live states of Super that leave a coloured trail, and those that leave none.
const TRAILING: u32 = set_of(&[9, 11]);
const TRACELESS: u32 = set_of(&[13, 15, 17, 19, 21, 23, 25]);

/// The states of Investigator that count as neighbours of a dead cell, and of a live one.
const COUNTED: [u32; 2] = [
    set_of(&[1, 2, 4, 6, 8, 10, 12, 15, 16, 17, 19]),
    set_of(&[1, 2, 4, 6, 8, 10, 12, 15, 16, 18, 20]),
];
/// The states of Investigator that flip a dead neighbour, and a live one.
const FLIPPING: [u32; 2] = [set_of(&[8, 9, 12, 13, 14]), set_of(&[2, 3, 6, 7, 14, 16])];
/// Beside these, a birth needs a neighbour in state 1.
const CATALYSTS: u32 = set_of(&[15, 16]);

/// The states that a population counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LiveStates {
    AllButEmpty,
    Odd,
    /// Those whose bits are set.
    Only(u32),
}

impl LiveStates {
    #[inline]
    pub fn contains(self, state: u8) -> bool {
        match self {
            Self::AllButEmpty => state != 0,
            Self::Odd => state % 2 == 1,
            Self::Only(states) => states.unbounded_shr(state.into()) & 1 == 1,
        }
    }
}

impl Marks {
    pub const ALL: [Self; 3] = [Self::History, Self::Super, Self::Investigator];

    pub fn states(self) -> usize {
        [7, 26, 21][self as usize]
    }

    pub fn live_states(self) -> LiveStates {
        if self == Self::Investigator { LiveStates::Only(COUNTED[0]) } else { LiveStates::Odd }
    }

    /// Whether a cell of this state makes the live cells around it stray from the two-state rule.
    pub fn interferes(self, state: u8) -> bool {
        if self == Self::Investigator { state > 1 } else { state == 6 }
    }

    pub(super) fn tree(self, rule: &Rule) -> RuleTree {
        if self != Self::Investigator {
            return RuleTree::over(rule, self.states(), |_, it| it % 2 == 1, note_marks, next_mark);
        }
        let counts = |centre: u8, state: u8| COUNTED[usize::from(centre == 1)] >> state & 1 == 1;
        RuleTree::over(rule, self.states(), counts, note_fixtures, next_among_fixtures)
    }

    pub(super) fn appearance(self) -> Appearance {
        let table = match self {
            Self::History | Self::Super => include_str!("classics/super.states"),
            Self::Investigator => include_str!("classics/investigator.states"),
        };
        Appearance::listed(table, self.states())
    }
}

/// For each of Super's labels, the neighbours that change it and what they change it to.
fn catching(label: u8) -> (u32, u8) {
    match label {
        16 => (ODD | set_of(&[14]), 14),
        18 => (set_of(&[22]), 22),
        20 => (set_of(&[18]), 18),
        22 => (set_of(&[20]), 20),
        24 => (ODD | set_of(&[14, 18]), 18),
        _ => (0, label),
    }
}

/// In the notes on a cell's neighbours, this bit says that one of them changes a label. The other bits are states.
const CAUGHT: u32 = 1 << 30;

fn note_marks(centre: u8, notes: u32, state: u8, may_live: bool) -> u32 {
    let caught = if catching(centre).0 >> state & 1 == 1 { CAUGHT } else { 0 };
    let notes = notes | 1 << state | caught;
    let inherits = may_live && centre.is_multiple_of(2) && !matches!(centre, 4..=8);
    // Parents that would give the same child are noted alike.
    let parents = match notes & ODD {
        _ if !inherits => 0,
        parents if parents & set_of(&[1, 5]) != 0 => set_of(&[1]),
        parents if (parents & TRACELESS).count_ones() > 1 => {
            parents & !TRACELESS | set_of(&[13, 15])
        }
        parents => parents,
    };
    notes & (BOUNDARY | CAUGHT) | parents
}

/// Plays Super, of which History is the first seven states.
fn next_mark(state: u8, lives: bool, notes: u32) -> u8 {
    let is_bounded = notes & BOUNDARY != 0;
    match state {
        7 | 8 | 13.. if is_bounded => 0,
        _ if state % 2 == 1 && lives && !is_bounded => state,
        5 => 4,
        1 | 3 | 7 | 9 | 11 => state + 1,
        _ if state % 2 == 1 => 0,
        6 => 6,
        4 | 8 if lives => state - 1,
        _ if lives => child_of(notes & ODD),
        14 => 0,
        _ if notes & CAUGHT != 0 => catching(state).1,
        _ => state,
    }
}

/// Returns the state of a cell that is born among a set of live states.
fn child_of(parents: u32) -> u8 {
    // State 3 lets a traceless colour through, and state 7 a trailing one.
    let heirs = [(0, TRAILING | TRACELESS), (set_of(&[3]), TRACELESS), (set_of(&[7]), TRAILING)];
    let sole = heirs.into_iter().find_map(|(ignored, colours)| {
        Some(parents & !ignored).filter(|rest| rest.is_power_of_two() && rest & colours != 0)
    });
    match sole {
        Some(colour) => colour.trailing_zeros() as u8,
        None if parents != 0 && parents & !(TRACELESS | set_of(&[7])) == 0 => 13,
        None => 1,
    }
}

/// The bits of the notes on the neighbours of a cell of Investigator.
const FLIPPED: u32 = 1;
const BY_A_LIVE_CELL: u32 = 2;
const BY_A_CATALYST: u32 = 4;

fn note_fixtures(centre: u8, notes: u32, state: u8, _: bool) -> u32 {
    let Some(&flipping) = FLIPPING.get(usize::from(centre)) else { return 0 };
    let kinds = [(flipping, FLIPPED), (set_of(&[1]), BY_A_LIVE_CELL), (CATALYSTS, BY_A_CATALYST)];
    kinds.into_iter().fold(notes, |notes, (states, note)| notes | ((states >> state & 1) * note))
}

fn next_among_fixtures(state: u8, lives: bool, notes: u32) -> u8 {
    match state {
        0 | 1 if notes & FLIPPED != 0 => 1 - state,
        0 if notes == BY_A_CATALYST => 0,
        0 | 1 => lives.into(),
        6 | 10 | 12 | 19 => state + 1,
        7 | 11 | 13 | 20 => state - 1,
        _ => state,
    }
}

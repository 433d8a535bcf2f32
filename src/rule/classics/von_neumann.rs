//! John von Neumann's 29 states, and the two extensions to 32 by Renato Nobili and Tim Hutton.
//!
//! | states | cells |
//! |---|---|
//! | 0 | unexcitable |
//! | 1 to 8 | sensitised: being built, from the bits that have arrived so far |
//! | 9 to 16 | ordinary arrows to the east, north, west and south, idle and then excited |
//! | 17 to 24 | special arrows, likewise |
//! | 25 to 28 | confluent, with a pulse that is about to leave, is leaving, or both |
//! | 29 to 31 | a confluent cell as a crossing, with a pulse across, up and down, or both |
//!
//! The original is in *Theory of Self-Reproducing Automata* (1966). Nobili added the crossings, and a confluent
//! cell with no way out that remembers its pulse. Hutton kept the crossings, and made an arm build relative to its
//! own heading and retract as it writes.

use crate::geometry::Point;
use crate::rule::appearance::IconShape;
use crate::rule::{Appearance, RuleTable, RuleTree};

/// The headings of the arrows, in the order of their states.
const HEADINGS: [Point; 4] =
    [Point::new(1, 0), Point::new(0, -1), Point::new(-1, 0), Point::new(0, 1)];
const ORDINARY: u8 = 9;
const SPECIAL: u8 = 17;
const CONFLUENT: u8 = 25;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Original,
    Nobili,
    Hutton,
}

/// A transmission cell.
#[derive(Clone, Copy)]
struct Arrow {
    heading: u8,
    is_special: bool,
    is_excited: bool,
}

impl Arrow {
    fn of(state: u8) -> Option<Self> {
        let bits = state.checked_sub(ORDINARY).filter(|&bits| bits < 16)?;
        Some(Self { heading: bits % 4, is_excited: bits & 4 != 0, is_special: bits & 8 != 0 })
    }

    fn state(self) -> u8 {
        ORDINARY + self.heading + 4 * u8::from(self.is_excited) + 8 * u8::from(self.is_special)
    }

    fn excited(self, is_excited: bool) -> u8 {
        Self { is_excited, ..self }.state()
    }
}

/// What a cell has seen of its neighbours. An *axis* is 1 for east and west, and 2 for north and south.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Seen {
    centre: u8,
    /// The axes along which ordinary pulses arrive.
    ordinary: u8,
    special: bool,
    /// Whether a pulse arrives from an ordinary arrow, a special one or a confluent cell that this one does not
    /// point at.
    feeds: [bool; 3],
    has_idle_input: bool,
    /// The axes of the ordinary arrows that point here, and of all the arrows that point elsewhere.
    input_axes: u8,
    output_axes: u8,
    /// Only Hutton's rule needs the rest: how many arrows point here and elsewhere, the first excited one that
    /// points here, and the state that this cell points at.
    arrows: [u8; 2],
    first_input: Option<u8>,
    target: u8,
}

impl Seen {
    /// Adds the neighbour from which a pulse would come with this `heading`.
    fn with(mut self, heading: u8, state: u8, dialect: Dialect) -> Self {
        let (axis, own) = (1 + heading % 2, Arrow::of(self.centre));
        let is_pointed_at = own.is_some_and(|own| own.heading == heading ^ 2);
        let mut feed = |source: usize, is_excited: bool| {
            self.feeds[source] |= own.is_some() && is_excited && !is_pointed_at;
        };
        let arrow = Arrow::of(state);
        let input = arrow.filter(|arrow| arrow.heading == heading);
        feed(2, matches!(state, 27 | 28 | 31) || state == 28 + axis);
        if let Some(Arrow { is_special, is_excited, .. }) = input {
            feed(is_special.into(), is_excited);
            self.special |= is_special && is_excited;
            self.ordinary |= axis * u8::from(!is_special && is_excited);
            self.has_idle_input |= !is_special && !is_excited;
        }
        match (dialect, self.centre, input) {
            (Dialect::Nobili, CONFLUENT.., Some(input)) if !input.is_special => {
                self.input_axes |= axis
            }
            (Dialect::Nobili, CONFLUENT.., None) if arrow.is_some() => self.output_axes |= axis,
            (Dialect::Hutton, CONFLUENT, _) if arrow.is_some() => {
                self.arrows[usize::from(input.is_none())] += 1;
            }
            (Dialect::Hutton, ..ORDINARY, Some(input)) if input.is_excited => {
                self.first_input.get_or_insert(state);
            }
            // Of the states above the sensitised ones, only the idle special arrows matter as targets.
            (Dialect::Hutton, ..) if is_pointed_at => {
                self.target = if (SPECIAL..SPECIAL + 4).contains(&state) {
                    SPECIAL
                } else {
                    state.min(ORDINARY)
                };
            }
            _ => {}
        }
        self
    }

    /// Whether a confluent cell takes in a pulse, which needs one from every ordinary input.
    fn has_every_input(&self) -> bool {
        self.ordinary != 0 && !self.has_idle_input
    }

    /// Returns a confluent cell that passes its waiting pulse on, and takes in the next.
    fn delayed(&self) -> u8 {
        CONFLUENT + u8::from(self.has_every_input()) + 2 * u8::from(matches!(self.centre, 26 | 28))
    }

    fn crossing(&self) -> u8 {
        if self.ordinary == 0 { CONFLUENT } else { 28 + self.ordinary }
    }

    fn next_by_von_neumann(&self, dialect: Dialect) -> u8 {
        let (is_ordinary, is_nobili) = (self.ordinary != 0, dialect == Dialect::Nobili);
        match (self.centre, Arrow::of(self.centre)) {
            (_, Some(own)) if if own.is_special { is_ordinary } else { self.special } => 0,
            (_, Some(own)) => own.excited(self.feeds.contains(&true)),
            // The bits so far, after a leading 1, are the number of the state, until they name a cell.
            (building @ ..ORDINARY, _) => {
                match 2 * building + u8::from(is_ordinary || self.special) {
                    bits @ 0..=8 => bits,
                    bits @ 9..=10 => ORDINARY + bits - 7,
                    bits @ 11..=14 => SPECIAL + bits - 11,
                    15 => CONFLUENT,
                    bits => ORDINARY + bits - 16,
                }
            }
            _ if self.special => 0,
            _ if is_nobili && (self.input_axes, self.output_axes) == (3, 3) => self.crossing(),
            (held, _) if is_nobili && self.output_axes == 0 && !self.has_every_input() => {
                if held > 28 { CONFLUENT } else { held }
            }
            _ => self.delayed(),
        }
    }

    fn next_by_hutton(&self) -> u8 {
        match (self.centre, Arrow::of(self.centre)) {
            (_, Some(own)) => self.next_of_huttons_arrow(own),
            (..ORDINARY, _) => self.next_being_built(),
            _ if self.special => 0,
            (CONFLUENT, _) if self.arrows == [2, 2] => self.crossing(),
            (29.., _) => self.crossing(),
            _ => self.delayed(),
        }
    }

    /// The end of a wire is an excited ordinary arrow while it writes a 1, and an excited special one for a 0.
    fn next_of_huttons_arrow(&self, own: Arrow) -> u8 {
        let ([mut by_ordinary, mut by_special, by_confluent], target) = (self.feeds, self.target);
        // A pulse of the other kind gets in even from the cell that this one points at.
        by_ordinary |= own.is_special && self.ordinary != 0;
        by_special |= !own.is_special && self.special;
        let target_goes_on = match target {
            0 => own.is_excited,
            1..=3 => true,
            _ => target == 4 && own.is_special,
        };
        if !own.is_special {
            let is_fed = by_ordinary || by_confluent;
            let makes_a_wire = target == 8 || target == if own.is_excited { 4 } else { 5 };
            return match () {
                () if by_special || is_fed && (makes_a_wire || target == SPECIAL) => 0,
                () if target == 7 && own.is_excited => is_fed.into(),
                () if !is_fed && own.is_excited && target_goes_on => {
                    Arrow { is_special: true, ..own }.state()
                }
                () => own.excited(is_fed),
            };
        }
        let ends_a_wire = (1..=8).contains(&target) && (self.ordinary != 0 || self.has_idle_input);
        match () {
            () if own.is_excited && ends_a_wire => match (target_goes_on, by_ordinary) {
                (true, _) => Arrow { is_special: !by_ordinary, ..own }.state(),
                (false, true) => 0,
                (false, false) => ORDINARY + own.heading,
            },
            () if own.is_excited && target == 0 => own.excited(by_special),
            () if by_ordinary => 0,
            () => own.excited(by_special || by_confluent),
        }
    }

    /// Builds a cell relative to the heading of the arrow that writes it.
    fn next_being_built(&self) -> u8 {
        let (bit, writer) = (self.ordinary != 0, self.first_input.and_then(Arrow::of));
        // The rule is not meant for a cell with no writer. Golly then takes the heading to be -9, and so do we.
        let heading = writer.map_or(-9, |writer| writer.heading as i8);
        let turned = |first: u8, turns: i8| first.wrapping_add_signed((heading + turns) % 4);
        match 2 * self.centre + u8::from(bit) {
            0 if self.special => turned(ORDINARY, 0),
            bits @ 0..=8 => bits,
            9 => turned(ORDINARY, 2),
            10 => turned(ORDINARY, 3),
            11 if writer.is_some_and(|writer| writer.is_special) => turned(CONFLUENT, 0),
            bits @ 11..=14 => turned(SPECIAL, bits as i8 - 11),
            15 => CONFLUENT,
            bits => turned(ORDINARY, bits as i8 - 16),
        }
    }
}

impl Dialect {
    pub fn table(self, name: &str) -> RuleTable {
        let states = if self == Self::Original { 29 } else { 32 };
        let order = [Point::default()].into_iter().chain(HEADINGS.map(|it| -it)).collect();
        let see = |seen: &Seen, index: usize, state| {
            Some(match index.checked_sub(1) {
                None => Seen { centre: state, ..*seen },
                Some(heading) => seen.with(heading as u8, state, self),
            })
        };
        let answer = |seen: &Seen| match self {
            Self::Hutton => seen.next_by_hutton(),
            _ => seen.next_by_von_neumann(self),
        };
        let tree = RuleTree::build(states, order, Seen::default(), see, answer);
        let shape = |state: usize| match Arrow::of(state as u8) {
            Some(arrow) => IconShape::Arrow(HEADINGS[usize::from(arrow.heading)]),
            None if state < usize::from(ORDINARY) => IconShape::Circle,
            None => IconShape::Diamond,
        };
        let appearance = Appearance::listed(include_str!("von_neumann.states"), states);
        RuleTable::of_tree(name, tree.expect("a small tree"), appearance.with_shapes(shape))
    }
}

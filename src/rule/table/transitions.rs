//! Turns a list of transitions, of which the first that matches wins, into a decision tree.
//!
//! After some cells have been seen, all that matters is the *tails* of the transitions that still match: what
//! each asks of the other cells, and its result. Equal tails are one, so a tree node is a short list of them. A
//! transition whose neighbours may come in any order is never written out in each: its tail is a bag of sets.

use rustc_hash::FxHashMap;

use crate::geometry::Point;
use crate::rule::RuleTree;

/// The most transitions and tails, once bound variables and symmetries are written out.
const MAX_TAILS: usize = 1 << 21;
/// The most times that a tail is tried against a state.
const MAX_TRIALS: usize = 1 << 29;
const TOO_MANY: &str = "the table has more than the limit of 2^21 transitions, once its bound variables and \
                        symmetries are written out";
const TOO_COMPLEX: &str = "the table is too complex: its tree is past the limit of 2^25 entries, or of 2^29 steps to build";

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct StateSet([u64; 4]);

impl StateSet {
    /// Adds a state, and returns whether it is new.
    pub fn insert(&mut self, state: u8) -> bool {
        let is_new = !self.contains(state);
        self.0[usize::from(state / 64)] |= 1 << (state % 64);
        is_new
    }

    #[inline]
    fn contains(&self, state: u8) -> bool {
        self.0[usize::from(state / 64)] >> (state % 64) & 1 == 1
    }

    fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }
}

struct Tail {
    /// Each set of states that the next cell may be in, and the tail that is then left.
    steps: Vec<(u32, u32)>,
    /// The size of the smallest set that the tail asks for.
    narrowest: usize,
    result: u8,
}

#[derive(Default)]
pub struct Transitions {
    sets: Vec<StateSet>,
    set_numbers: FxHashMap<StateSet, u32>,
    tails: Vec<Tail>,
    tail_numbers: FxHashMap<(Vec<u32>, bool, u8), u32>,
    /// The tails that are whole transitions, in order.
    whole: Vec<u32>,
}

impl Transitions {
    /// Returns the number by which [`Self::add`] knows a set of states.
    pub fn number_of(&mut self, states: &[u8]) -> u32 {
        let mut set = StateSet::default();
        states.iter().for_each(|&state| _ = set.insert(state));
        *self.set_numbers.entry(set).or_insert_with(|| {
            self.sets.push(set);
            self.sets.len() as u32 - 1
        })
    }

    pub fn check_room_for(&self, transitions: usize) -> Result<(), &'static str> {
        if self.tails.len().saturating_add(transitions) > MAX_TAILS {
            Err(TOO_MANY)
        } else {
            Ok(())
        }
    }

    pub fn add(
        &mut self,
        centre: u32,
        mut neighbours: Vec<u32>,
        in_any_order: bool,
        result: u8,
    ) -> Result<(), &'static str> {
        if in_any_order {
            neighbours.sort_unstable();
        }
        let rest = self.tail(neighbours, in_any_order, result);
        self.whole.push(self.tails.len() as u32);
        self.tails.push(Tail { steps: vec![(centre, rest)], narrowest: 0, result });
        self.check_room_for(0)
    }

    fn tail(&mut self, sets: Vec<u32>, in_any_order: bool, result: u8) -> u32 {
        let in_any_order = in_any_order && sets.first() != sets.last();
        let key = (sets, in_any_order, result);
        if let Some(&number) = self.tail_numbers.get(&key) {
            return number;
        }
        let sets = &key.0;
        let firsts =
            (0..sets.len()).filter(|&at| at == 0 || in_any_order && sets[at] != sets[at - 1]);
        let steps = firsts.map(|at| {
            (sets[at], self.tail([&sets[..at], &sets[at + 1..]].concat(), in_any_order, result))
        });
        let steps = steps.collect();
        let narrowest = sets.iter().map(|&set| self.sets[set as usize].len()).min().unwrap_or(256);
        self.tails.push(Tail { steps, narrowest, result });
        self.tail_numbers.insert(key, self.tails.len() as u32 - 1);
        self.tails.len() as u32 - 1
    }

    /// Builds the tree. `order` is the centre and then its neighbours. A cell that matches nothing stays as it is.
    pub fn into_tree(mut self, states: usize, order: Vec<Point>) -> Result<RuleTree, &'static str> {
        let all = Vec::from_iter((0..=255).take(states));
        let anything = vec![self.number_of(&all); order.len() - 1];
        for state in all {
            let centre = self.number_of(&[state]);
            self.add(centre, anything.clone(), false, state)?;
        }
        let Self { sets, tails, whole, .. } = self;
        // The trial at which each tail was last listed tells whether it is in the list already.
        let (mut trials, mut listed_at) = (0, vec![0; tails.len()]);
        let see = |matching: &Vec<u32>, _, state| {
            trials += matching.len();
            let mut left = Vec::new();
            for &(set, rest) in matching.iter().flat_map(|&tail| &tails[tail as usize].steps) {
                if sets[set as usize].contains(state)
                    && std::mem::replace(&mut listed_at[rest as usize], trials) != trials
                {
                    left.push(rest);
                    if tails[rest as usize].narrowest >= states {
                        break;
                    }
                }
            }
            // The last tail matches whatever comes, so those just before it with its result add nothing. Nor does
            // the order of any others with one result.
            let result = |tail: &u32| tails[*tail as usize].result;
            let last = left.pop()?;
            while left.pop_if(|tail| result(tail) == result(&last)).is_some() {}
            left.chunk_by_mut(|a, b| result(a) == result(b)).for_each(<[u32]>::sort_unstable);
            left.push(last);
            (trials <= MAX_TRIALS).then_some(left)
        };
        let answer = |matching: &Vec<u32>| tails[matching[0] as usize].result;
        RuleTree::build(states, order, whole, see, answer).ok_or(TOO_COMPLEX)
    }
}

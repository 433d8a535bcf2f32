//! A rule of many states as a decision tree, in which equal subtrees are shared.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::{Configuration, Rule};
use crate::geometry::Point;

/// A rule that looks at a cell and its neighbours one after the other, and then knows the next state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleTree {
    states: usize,
    order: Vec<Point>,
    /// There is a level for each cell of `order`. Entry `node * states + state` of a level is a node of the
    /// next level or, in the last, the answer. The root is node 0.
    levels: Vec<Vec<u32>>,
}

impl RuleTree {
    /// The most entries that a tree may have before its equal subtrees are merged.
    pub const MAX_ENTRIES: usize = 1 << 25;

    /// Builds a tree from a *summary* of the cells seen so far, which must hold all that the rule needs to
    /// know of them and as little else as it can. `see` adds the state of the cell at an index of `order`.
    ///
    /// Returns `None` if `see` does, or if the tree would have more than [`Self::MAX_ENTRIES`].
    pub(super) fn build<T: Hash + Eq>(
        states: usize,
        order: Vec<Point>,
        nothing: T,
        mut see: impl FnMut(&T, usize, u8) -> Option<T>,
        answer: impl Fn(&T) -> u8,
    ) -> Option<Self> {
        let (mut summaries, mut levels, mut entries) = (vec![nothing], Vec::new(), 0);
        for index in 0..order.len() {
            entries += summaries.len() * states;
            (entries <= Self::MAX_ENTRIES).then_some(())?;
            let (mut level, mut numbers) = (Vec::new(), FxHashMap::default());
            for summary in &summaries {
                for state in 0..states {
                    let (next, count) = (see(summary, index, state as u8)?, numbers.len() as u32);
                    level.push(match index + 1 == order.len() {
                        true => answer(&next).into(),
                        false => *numbers.entry(next).or_insert(count),
                    });
                }
            }
            let mut numbered = Vec::from_iter(numbers);
            numbered.sort_unstable_by_key(|&(_, number)| number);
            summaries = numbered.into_iter().map(|(summary, _)| summary).collect();
            levels.push(level);
        }
        Some(Self::merged(states, order, levels))
    }

    /// Builds the tree of a rule that adds states to the two-state `rule`.
    ///
    /// - `counts(centre, state)` says whether the two-state rule sees a state as alive.
    /// - `note(centre, notes, state, may_live)` adds a neighbour's state to whatever else must be known.
    /// - `next(centre, lives, notes)` is the next state, given the answer of the two-state rule.
    pub(super) fn over(
        rule: &Rule,
        states: usize,
        counts: impl Fn(u8, u8) -> bool,
        note: impl Fn(u8, u32, u8, bool) -> u32,
        next: impl Fn(u8, bool, u32) -> u8,
    ) -> Self {
        let neighbours = rule.neighbourhood().neighbours().cells();
        let order = Vec::from_iter([Point::default()].into_iter().chain(neighbours));
        let see = |&live: &Configuration, index: usize, state: u8| {
            Some(live.cells().chain((state == 1).then_some(order[index])).collect())
        };
        let nothing = Configuration::default();
        let core = Self::build(2, order.clone(), nothing, see, |&live| rule.next(live).into());
        let core = core.expect("nine cells make a small tree").levels;
        // For each entry of the two-state tree, this says whether any cells that follow would give a live one.
        let mut may_live: Vec<Vec<bool>> = Vec::new();
        for level in core.iter().rev() {
            let leads_to_life = |&node: &u32| match may_live.first() {
                Some(later) => later[2 * node as usize] || later[2 * node as usize + 1],
                None => node == 1,
            };
            may_live.insert(0, level.iter().map(leads_to_life).collect());
        }
        // If the centre takes no notice of the rule, its neighbours need not be told apart.
        let matters = Vec::from_iter(
            (0..=255).take(states).map(|it| next(it, true, 0) != next(it, false, 0)),
        );
        let tree = Self::build(
            states,
            order,
            (0, 0, 0),
            |&(centre, node, notes), index, state| {
                let centre = if index == 0 { state } else { centre };
                let is_alive = matters[usize::from(centre)] && counts(centre, state);
                let entry = 2 * node as usize + usize::from(is_alive);
                let notes =
                    if index == 0 { 0 } else { note(centre, notes, state, may_live[index][entry]) };
                Some((centre, core[index][entry], notes))
            },
            |&(centre, answer, notes)| next(centre, answer == 1, notes),
        );
        tree.expect("these rules have small summaries")
    }

    /// Makes a tree of `levels` in which some nodes may be equal. Equal rules with the same `order` come out
    /// equal, if their nodes are numbered in the order in which they are first reached.
    pub(super) fn merged(states: usize, order: Vec<Point>, mut levels: Vec<Vec<u32>>) -> Self {
        let mut new_numbers: Option<Vec<u32>> = None;
        for level in levels.iter_mut().rev() {
            if let Some(numbers) = new_numbers {
                level.iter_mut().for_each(|node| *node = numbers[*node as usize]);
            }
            let (mut kept, mut numbers) = (Vec::new(), FxHashMap::default());
            let number_of = |node| {
                *numbers.entry(node).or_insert_with(|| {
                    kept.extend_from_slice(node);
                    (kept.len() / states - 1) as u32
                })
            };
            new_numbers = Some(level.chunks(states).map(number_of).collect());
            *level = kept;
        }
        Self { states, order, levels }
    }

    pub fn states(&self) -> usize {
        self.states
    }

    /// The offsets of the cells that the rule looks at, in the order in which it does.
    pub fn order(&self) -> &[Point] {
        &self.order
    }

    pub(crate) fn levels(&self) -> &[Vec<u32>] {
        &self.levels
    }

    /// Returns the next state of a cell, given the state at each offset from it.
    pub fn next(&self, state_at: impl Fn(Point) -> u8) -> u8 {
        let steps = self.order.iter().zip(&self.levels);
        steps.fold(0, |node, (&cell, level)| {
            level[node as usize * self.states + usize::from(state_at(cell))]
        }) as u8
    }
}

//! The HashLife recursion, for any number of generations.
//!
//! The middle of a square is found in two phases: nine overlapping half-size squares go forward as
//! far as they can or not at all, and four squares made of their middles go the rest of the way.
//! So each level is asked for only two counts, all it can take and one remainder.
//!
//! All that a level can take is even, and comes before the remainder. So every part of a leap starts at the
//! parity that the leap does. Under a rule that strobes, only leaps of one generation start at an odd one.

use std::time::Instant;

use fearless_simd::Level;

use super::leaf::Leaf;
use super::store::{EMPTY, Id, Store, UNKNOWN};
use crate::rule::Parity;

/// Why a step was given up. What it had worked out stays in the store, so the next try goes further.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Interruption {
    Deadline,
    Memory,
}

/// Tells partial futures of different lengths apart.
pub struct Stamps {
    /// For each level, the count and the parity that it was last asked for, and their stamp.
    levels: [((u64, Parity), u32); 66],
    latest: u32,
}

impl Default for Stamps {
    fn default() -> Self {
        Self { levels: [((u64::MAX, Parity::Even), 0); _], latest: 0 }
    }
}

impl Stamps {
    /// Gives a new stamp to each level whose share of `generations` is new.
    pub fn prepare(&mut self, generations: u64, parity: Parity, store: &mut Store<impl Leaf>) {
        self.latest = self.latest.wrapping_add(1);
        if self.latest == 0 {
            store.forget_futures();
            *self = Self { latest: 1, ..Self::default() };
        }
        for (level, entry) in self.levels.iter_mut().enumerate().skip(2) {
            let share = (generations % (1 << (level - 2)), parity);
            if share != entry.0 {
                *entry = (share, self.latest);
            }
        }
    }
}

/// The state and limits of one run of the recursion.
pub struct Recursion<'a, L: Leaf> {
    pub store: &'a mut Store<L>,
    pub stamps: &'a Stamps,
    /// The rule, and the parity at which the leap starts.
    pub rule: (&'a L::Rule, Parity),
    pub simd: Level,
    pub deadline: Instant,
    pub memory: u64,
    /// Nodes worked out since the clock was last read.
    pub effort: u32,
}

impl<L: Leaf> Recursion<'_, L> {
    /// Returns the middle of node `id` after `generations`, which is either a quarter of the node's
    /// side or the remainder that `Stamps::prepare` gave its level.
    #[inline(always)]
    pub fn future(&mut self, id: Id, level: u8, generations: u64) -> Result<Id, Interruption> {
        let node = self.store.node(id);
        if generations == 1 << (level - 2) {
            if node.full != UNKNOWN {
                return Ok(node.full);
            }
        } else if id == EMPTY || node.stamp == self.stamps.levels[usize::from(level)].1 {
            return Ok(node.partial);
        }
        self.work_out(id, level, generations)
    }

    fn work_out(&mut self, id: Id, level: u8, generations: u64) -> Result<Id, Interruption> {
        let quarters = self.store.quarters(id);
        let result = match level - 1 == L::LEVEL {
            true => self.middle_of_leaves(quarters, generations),
            false => self.in_two_phases(quarters, level - 1, generations)?,
        };
        let node = self.store.node(id);
        if generations == 1 << (level - 2) {
            node.full = result;
        } else {
            (node.partial, node.stamp) = (result, self.stamps.levels[usize::from(level)].1);
        }
        Ok(result)
    }

    #[inline(always)]
    fn in_two_phases(
        &mut self,
        quarters: [Id; 4],
        level: u8,
        generations: u64,
    ) -> Result<Id, Interruption> {
        self.check_limits()?;
        let [nw, ne, sw, se] = quarters.map(|id| self.store.quarters(id));
        let between = [
            [nw[1], ne[0], nw[3], ne[2]],
            [nw[2], nw[3], sw[0], sw[1]],
            [nw[3], ne[2], sw[1], se[0]],
            [ne[2], ne[3], se[0], se[1]],
            [sw[1], se[0], sw[3], se[2]],
        ];
        let half = 1 << (level - 2);
        let mut nine = [EMPTY; 9];
        let rest = if generations > half {
            let [n, w, centre, e, s] = self.store.join_all(between);
            let [nw, ne, sw, se] = quarters;
            for (result, id) in nine.iter_mut().zip([nw, n, ne, w, centre, e, sw, s, se]) {
                *result = self.future(id, level, half)?;
            }
            generations - half
        } else {
            let [n, w, centre, e, s] = between;
            nine = [nw, n, ne, w, centre, e, sw, s, se]
                .map(|quarters| self.middle_now(quarters, level));
            generations
        };
        let [nw, n, ne, w, centre, e, sw, s, se] = nine;
        let mut results = self.store.join_all([
            [nw, n, w, centre],
            [n, ne, centre, e],
            [w, centre, sw, s],
            [centre, e, s, se],
        ]);
        for result in &mut results {
            *result = self.future(*result, level, rest)?;
        }
        Ok(self.store.join(results))
    }

    /// Returns the middle of the square of `level` with these quarters, without stepping it.
    fn middle_now(&mut self, quarters: [Id; 4], level: u8) -> Id {
        if level - 1 == L::LEVEL {
            return self.middle_of_leaves(quarters, 0);
        }
        let inner = std::array::from_fn(|at| self.store.quarters(quarters[at])[3 - at]);
        self.store.join(inner)
    }

    fn middle_of_leaves(&mut self, quarters: [Id; 4], generations: u64) -> Id {
        let leaves = quarters.map(|id| self.store.leaf(id));
        let leaf = L::middle(self.simd, self.rule, leaves, generations);
        self.store.add_leaf(leaf)
    }

    #[inline(always)]
    fn check_limits(&mut self) -> Result<(), Interruption> {
        self.effort += 1;
        if !self.effort.is_multiple_of(512) {
            Ok(())
        } else if self.store.bytes() > self.memory {
            Err(Interruption::Memory)
        } else if Instant::now() >= self.deadline {
            Err(Interruption::Deadline)
        } else {
            Ok(())
        }
    }
}

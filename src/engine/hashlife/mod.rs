//! HashLife: a quadtree in which equal squares are one node and each node remembers its future. It
//! crosses vast stretches of time wherever a pattern repeats itself.

mod bit_leaf;
mod bounded;
mod byte_leaf;
mod digit_leaf;
mod future;
mod index;
mod leaf;
mod memo;
mod root;
mod store;
mod walk;

use std::time::Instant;

use bit_leaf::BitLeaf;
use bounded::Bounded;
use byte_leaf::ByteLeaf;
use digit_leaf::DigitLeaf;
use fearless_simd::Level;
use future::{Interruption, Recursion, Stamps};
use leaf::Leaf;
use memo::Memo;
use root::Root;
use store::Store;

use super::checkpoint::Checkpoint;
use super::cpu::CpuOptions;
use super::state_circuit::VectorCircuit;
use super::vector::VectorRule;
use super::{
    BranchSink, Engine, EngineError, EngineKind, FlatTree, Inverted, Result, StateSink, Survey,
    Tint, WordSink, reading,
};
use crate::geometry::{COORDINATE_LIMIT, Rect};
use crate::memory::{Budget, Bytes, Reservation};
use crate::pattern::{Cells, StateWord, States, Tree, TreeBuilder};
use crate::rule::{AnyRule, LiveStates, Parity, Rule};
use crate::soup::Soup;
use crate::topology::Topology;
use crate::view::View;

/// The store is collected at this size, unless the pattern itself needs more or the budget is less.
const FIRST_COLLECTION: u64 = 1 << 30;
/// The generations in the first leap, which is one run of the recursion on the whole tree.
const FIRST_LEAP: u64 = 1 << 8;
/// Cells are turned into a tree this many words at a time, since a tree takes far more than they do.
const WORDS_AT_A_TIME: usize = 1 << 11;

/// The HashLife engine on the plane. [`Self::on`] makes one for any grid.
pub struct HashLife<L: Leaf = BitLeaf> {
    rule: AnyRule,
    leaf_rule: L::Rule,
    /// Whether even and odd generations are stepped by different tables.
    strobes: bool,
    parity: Parity,
    simd: Level,
    store: Store<L>,
    /// How often the store has been collected, which gives every node a new id.
    collections: u64,
    root: Root,
    stamps: Stamps,
    /// The populations and the tints of the squares that have been asked about.
    populations: Memo<u128>,
    tints: Memo<Tint>,
    budget: Budget,
    /// The memory reserved for the store.
    reservation: Reservation,
    /// The size at which the store is collected, if the budget has room for that.
    allowance: u64,
    /// The generations taken so far. No leap is longer than this or `FIRST_LEAP`, whichever is more, so
    /// a long run that is interrupted loses at most half of its work.
    generations_taken: u64,
    /// The longest leap to try.
    longest: u64,
    /// The length of a leap that the deadline cut short, and the size of the store when it began.
    unfinished: Option<(u64, u64)>,
}

impl HashLife {
    /// Creates an empty plane. The engine uses one thread.
    pub fn new(rule: Rule, options: &CpuOptions) -> Result<Self> {
        Ok(Self::with_leaves(rule.into(), VectorRule::new(rule.on(Topology::PLANE)), options))
    }

    /// Creates an empty board with any grid, under any rule of range 1.
    pub fn on(
        topology: Topology,
        rule: impl Into<AnyRule>,
        options: &CpuOptions,
    ) -> Result<Box<dyn Engine>> {
        let rule = rule.into();
        if let Some(rule) = rule.two_state() {
            return Self::new(rule, options)?.within(topology);
        }
        match (VectorCircuit::of(&rule), rule.digits()) {
            (Some(circuit), 2) => {
                return HashLife::<DigitLeaf<2>>::with_leaves(rule, circuit, options)
                    .within(topology);
            }
            (Some(circuit), 3 | 4) => {
                return HashLife::<DigitLeaf<4>>::with_leaves(rule, circuit, options)
                    .within(topology);
            }
            _ => {}
        }
        let tree = rule
            .tree()
            .ok_or(EngineError::WrongFamily { engine: "HashLife", family: rule.family() })?;
        HashLife::<ByteLeaf>::with_leaves(rule, FlatTree::new(&tree), options).within(topology)
    }
}

impl<L: Leaf> HashLife<L> {
    fn with_leaves(rule: AnyRule, leaf_rule: L::Rule, options: &CpuOptions) -> Self {
        let budget = options.memory.clone();
        Self {
            strobes: rule.depends_on_parity(Topology::PLANE),
            rule,
            leaf_rule,
            parity: Parity::Even,
            collections: 0,
            simd: options.workers.level,
            store: Store::default(),
            root: Root::EMPTY,
            stamps: Stamps::default(),
            populations: Memo::within(budget.cache_size()),
            tints: Memo::within(budget.cache_size()),
            reservation: budget.empty_reservation(),
            budget,
            allowance: FIRST_COLLECTION,
            generations_taken: 0,
            longest: COORDINATE_LIMIT as u64,
            unfinished: None,
        }
    }

    fn within(self, topology: Topology) -> Result<Box<dyn Engine>> {
        if !topology.has_edges() {
            return Ok(Box::new(self));
        }
        let bounded = Box::new(Bounded::new(self, topology));
        match topology.finite() {
            Some(grid) => Inverted::around(bounded, grid),
            None => Ok(bounded),
        }
    }

    /// The memory that the tree and its known futures take.
    pub fn memory(&self) -> Bytes {
        Bytes(self.store.bytes())
    }

    /// Returns the most bytes that the store may take, given what else draws on the budget now.
    fn ceiling(&self) -> u64 {
        self.reservation.room_to_grow().0.min(Store::<L>::MAX_BYTES)
    }

    fn collect_at(&self) -> u64 {
        self.allowance.min(self.ceiling())
    }

    /// Records the store's growth in the budget. The store keeps its memory when it is collected.
    fn record_growth(&mut self) {
        self.reservation.record(self.memory().max(self.reservation.size()));
    }

    /// The parity of the table that steps this generation.
    fn table_parity(&self) -> Parity {
        if self.strobes { self.parity } else { Parity::Even }
    }

    /// Chooses the length of the next leap. Leaps that are powers of two, each starting at a multiple
    /// of itself, meet the same squares again.
    fn next_leap(&self, generations: u64) -> u64 {
        if self.table_parity() == Parity::Odd {
            return 1;
        }
        let reach = (1 << self.generations_taken.max(FIRST_LEAP).ilog2()).min(self.longest);
        let unfinished = self.unfinished.map(|(leap, _)| leap);
        unfinished.filter(|&leap| leap <= generations).unwrap_or(reach.min(generations))
    }

    fn leap(&mut self, generations: u64, deadline: Instant) -> Result<Root, Interruption> {
        // The cells must lie in the middle quarter of the side, with as much again to grow into.
        let level = (self.root.level + 2).max(generations.next_power_of_two().ilog2() as u8 + 3);
        let root = self.root.grown_to(level, &mut self.store);
        let (memory, parity) = (self.collect_at(), self.table_parity());
        self.stamps.prepare(generations, parity, &mut self.store);
        let Self { store, stamps, leaf_rule, simd, .. } = self;
        let mut stepper = Recursion {
            store,
            stamps,
            rule: (leaf_rule, parity),
            simd: *simd,
            deadline,
            memory,
            effort: 0,
        };
        let id = stepper.future(root.id, level, generations)?;
        Ok(Root { id, level: level - 1 }.trimmed(store))
    }

    /// Drops the nodes that the board no longer needs, and the known futures too if the store is then
    /// still over `target` bytes.
    fn collect(&mut self, target: u64) {
        (self.unfinished, self.collections) = (None, self.collections + 1);
        self.populations.clear();
        self.tints.clear();
        self.root.id = self.store.collect(self.root.id);
        if self.store.bytes() > target {
            self.store.forget_futures();
            self.root.id = self.store.collect(self.root.id);
        }
        // Where memory is short, others may need what has been freed.
        if self.ceiling() <= self.allowance {
            self.store.shrink();
            self.reservation.record(self.memory());
        }
    }

    /// Frees at least half of the store's allowance, or raises the allowance.
    fn make_room_to_step(&mut self) -> Result<()> {
        self.collect(self.collect_at() / 2);
        self.allowance = self.allowance.max(4 * self.store.bytes());
        if self.store.bytes() > self.collect_at() / 2 {
            return Err(EngineError::Outgrown(self.budget.limit()));
        }
        Ok(())
    }

    fn is_on_the_plane(&self, root: Root) -> bool {
        let bounds = || self.bounds_of(root).unwrap_or_default();
        root.level < Tree::MAX_LEVEL - 1
            || root.level <= Tree::MAX_LEVEL && Rect::EVERYWHERE.contains(bounds())
    }

    fn bounds_of(&self, root: Root) -> Option<Rect> {
        walk::survey(&self.store, root, LiveStates::AllButEmpty, &self.budget).bounds
    }

    /// Lays the cells of `tree` on the board or, unless it `lays` them, empties them.
    fn add(&mut self, tree: &Tree, lays: bool) -> Result<()> {
        // Each branch from the level of a leaf up makes a leaf or a node, and may make another as it is merged.
        let squares =
            tree.branches().iter().filter(|branch| branch.level() >= L::LEVEL).count() as u64;
        let most = squares
            * Store::<L>::LEAF_BYTES.max(Store::<L>::NODE_BYTES)
            * if self.root.id == store::EMPTY { 1 } else { 2 };
        if self
            .reservation
            .resize(Bytes(self.store.bytes() + most).max(self.reservation.size()))
            .is_err()
        {
            self.collect(0);
            self.reservation.resize(Bytes(self.store.bytes() + most))?;
        }
        let other = Root::of_tree(tree, &mut self.store);
        self.root = self.root.edited(other, lays, &mut self.store);
        self.record_growth();
        Ok(())
    }
}

impl<L: Leaf> Engine for HashLife<L> {
    fn rule(&self) -> &AnyRule {
        &self.rule
    }

    fn topology(&self) -> Topology {
        Topology::PLANE
    }

    fn kind(&self) -> EngineKind {
        EngineKind::HashLife
    }

    fn processor(&self) -> String {
        format!("1 thread, {} of nodes", self.memory())
    }

    fn budget(&self) -> &Budget {
        &self.budget
    }

    fn parity(&self) -> Parity {
        self.parity
    }

    fn set_parity(&mut self, parity: Parity) -> Result<()> {
        self.parity = parity;
        Ok(())
    }

    fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64> {
        let mut taken = 0;
        while taken < generations {
            let leap = self.next_leap(generations - taken);
            let resumed = self.unfinished.take().filter(|&(unfinished, _)| unfinished == leap);
            // Generations already taken are reported before any error.
            let stop = |error| if taken > 0 { Ok(taken) } else { Err(error) };
            // A collection would undo a leap that is under way, which might then never end.
            if resumed.is_none()
                && self.store.bytes() > self.collect_at() / 4 * 3
                && let Err(error) = self.make_room_to_step()
            {
                return stop(error);
            }
            let before = resumed.map_or(self.store.bytes(), |(_, before)| before);
            let outcome = self.leap(leap, deadline);
            self.record_growth();
            match outcome {
                Ok(root) if self.is_on_the_plane(root) => {
                    (self.root, self.generations_taken) =
                        (root, self.generations_taken.saturating_add(leap));
                    (taken, self.parity) = (taken + leap, self.parity.after(leap));
                    // Leaps may double again once the longest one adds little to the store.
                    if leap == self.longest && self.store.bytes() - before < self.collect_at() / 64
                    {
                        self.longest = (2 * leap).min(COORDINATE_LIMIT as u64);
                    }
                }
                Ok(_) => return stop(EngineError::EdgeOfPlane),
                Err(Interruption::Deadline) => self.unfinished = Some((leap, before)),
                Err(Interruption::Memory) if leap == 1 && before <= self.collect_at() / 2 => {
                    if self.allowance >= self.ceiling() {
                        self.collect(0);
                        return stop(EngineError::Outgrown(self.budget.limit()));
                    }
                    self.allowance *= 2;
                }
                Err(Interruption::Memory) => self.longest = 1 << (leap / 2).max(1).ilog2(),
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        Ok(taken)
    }

    fn fill_with_soup(&mut self, _: &Soup) -> Result<()> {
        Err(EngineError::NeedsFiniteGrid("a soup"))
    }

    fn clear(&mut self) -> Result<()> {
        self.root = Root::EMPTY;
        Ok(())
    }

    fn set(&mut self, cells: &Cells, alive: bool) -> Result<()> {
        cells.in_parts(WORDS_AT_A_TIME).try_for_each(|part| self.add(&Tree::from(&part), alive))
    }

    fn set_states(&mut self, cells: &States) -> Result<()> {
        if let [only] = cells.digits() {
            return self.set(only, true);
        }
        let (mut words, mut part) = (cells.words().peekable(), Vec::new());
        let band_of = |word: &StateWord| (word.y - Topology::PLANE.anchor().y) >> 6;
        while let Some(word) = words.next() {
            part.push(word);
            let ends_a_band = words.peek().is_none_or(|next| band_of(next) != band_of(&word));
            if ends_a_band && part.len() >= WORDS_AT_A_TIME || words.peek().is_none() {
                self.add(&Tree::from(&States::from_iter(part.drain(..))), true)?;
            }
        }
        Ok(())
    }

    fn load_tree(&mut self, tree: &Tree) -> Result<()> {
        self.add(tree, true)
    }

    fn branches(&mut self, sink: &mut BranchSink) -> Result<()> {
        self.root.branches(&self.store, TreeBuilder::within(self.budget.cache_size().0), sink)
    }

    /// Frees the store's cached futures if there is no room for both them and the checkpoint.
    fn checkpoint(&mut self) -> Result<Checkpoint> {
        Checkpoint::as_a_tree(self).or_else(|_| {
            self.collect(0);
            Checkpoint::as_a_tree(self)
        })
    }

    fn read(&mut self, region: Rect, sink: &mut WordSink) -> Result<()> {
        let live = if L::HAS_STATES { self.rule.live_states() } else { LiveStates::Odd };
        let keep = |row: StateWord| {
            Some(row.live(live).clipped(region.columns())).filter(|it| it.bits != 0)
        };
        walk::read((&self.store, self.root), region, &self.budget, keep, sink)
    }

    fn read_states(&mut self, region: Rect, sink: &mut StateSink) -> Result<()> {
        let keep = |row: StateWord| {
            Some(row.clipped(region.columns())).filter(|it| it.occupied().bits != 0)
        };
        walk::read((&self.store, self.root), region, &self.budget, keep, sink)
    }

    fn population(&mut self) -> Result<u128> {
        let (Root { id, level }, live) = (self.root, self.rule.live_states());
        let of_leaf = |leaf: &L| leaf.population(live).into();
        Ok(walk::sum(self.populations.unless_overflowed(), &self.store, (id, level), &of_leaf))
    }

    fn state_counts(&mut self) -> Result<Vec<u128>> {
        Ok(match self.rule.states() {
            2 => vec![0, self.population()?],
            states => walk::state_counts(&self.store, self.root)[..states].to_vec(),
        })
    }

    fn survey(&mut self) -> Result<Survey> {
        Ok(walk::survey(&self.store, self.root, self.rule.live_states(), &self.budget))
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.bounds_of(self.root))
    }

    fn densities(&mut self, view: &View) -> Result<Vec<f32>> {
        reading::densities(self, view)
    }

    fn tints(&mut self, view: &View) -> Result<Vec<Tint>> {
        let (root, palette) =
            (self.root.grown_to(view.level as u8 + 1, &mut self.store), Tint::palette(&self.rule));
        Ok(walk::tints(self.tints.unless_overflowed(), (&self.store, root), view, &palette))
    }
}

//! HashLife: a quadtree in which equal squares are one node and each node remembers its future. It
//! runs on the plane, and crosses vast stretches of time wherever a pattern repeats itself.

mod future;
mod leaf;
mod root;
mod store;
mod walk;

use std::time::Instant;

use fearless_simd::Level;
use future::{Halt, Stamps, Stepper};
use root::Root;
use store::Store;
use walk::Populations;

use super::checkpoint::{Checkpoint, Form};
use super::cpu::CpuOptions;
use super::{Engine, EngineError, EngineKind, Result, Survey, View, WordSink};
use crate::geometry::{COORDINATE_LIMIT, Rect};
use crate::memory::Bytes;
use crate::pattern::{Cells, Tree};
use crate::rule::Rule;
use crate::soup::Soup;

/// The store is collected at this size, unless the pattern itself needs more or the budget is less.
const FIRST_COLLECTION: u64 = 1 << 30;
/// The length of the first leap.
const FIRST_LEAP: u64 = 1 << 8;

pub struct HashLife {
    rule: Rule,
    simd: Level,
    store: Store,
    root: Root,
    stamps: Stamps,
    populations: Populations,
    budget: Bytes,
    collect_at: u64,
    /// Generations taken since a leap last ran out of memory. No leap is longer, so an interrupted
    /// run has at least half its work to show.
    run_up: u64,
    /// The longest leap to try.
    longest: u64,
    /// A leap that the deadline cut short.
    unfinished: Option<u64>,
}

impl HashLife {
    /// An empty plane. It uses one thread.
    pub fn new(rule: Rule, options: &CpuOptions) -> Result<Self> {
        if rule.has_b0() {
            return Err(EngineError::NeedsTorus("a B0 rule"));
        }
        let budget = options.memory.min(Bytes(Store::MAX_BYTES));
        Ok(Self {
            rule,
            simd: options.workers.level,
            store: Store::default(),
            root: Root::EMPTY,
            stamps: Stamps::default(),
            populations: Populations::default(),
            budget,
            collect_at: FIRST_COLLECTION.min(budget.0),
            run_up: 0,
            longest: COORDINATE_LIMIT as u64,
            unfinished: None,
        })
    }

    /// The memory that the tree and its known futures take.
    pub fn memory(&self) -> Bytes {
        Bytes(self.store.bytes())
    }

    /// Powers of two that each start at a multiple of themselves meet the same squares again.
    fn next_leap(&self, generations: u64) -> u64 {
        let reach = (1 << self.run_up.max(FIRST_LEAP).ilog2()).min(self.longest);
        self.unfinished.filter(|&leap| leap <= generations).unwrap_or(reach.min(generations))
    }

    fn leap(&mut self, generations: u64, deadline: Instant) -> Result<Root, Halt> {
        // The cells must lie in the middle quarter of the side, with as much again to grow into.
        let level = (self.root.level + 2).max(generations.next_power_of_two().ilog2() as u8 + 3);
        let root = self.root.grown_to(level, &mut self.store);
        self.stamps.prepare(generations, &mut self.store);
        let Self { store, stamps, rule, simd, .. } = self;
        let mut stepper = Stepper {
            store,
            stamps,
            rule: *rule,
            simd: *simd,
            deadline,
            memory: self.collect_at,
            effort: 0,
        };
        let id = stepper.future(root.id, level, generations)?;
        Ok(Root { id, level: level - 1 }.trimmed(store))
    }

    /// Frees at least half of the store's allowance, or raises the allowance.
    fn collect(&mut self) -> Result<()> {
        self.populations = Populations::default();
        self.root.id = self.store.collect(self.root.id);
        if self.store.bytes() > self.collect_at / 2 {
            self.store.forget_futures();
            self.root.id = self.store.collect(self.root.id);
        }
        self.collect_at = self.collect_at.max(4 * self.store.bytes()).min(self.budget.0);
        if self.store.bytes() > self.collect_at / 2 {
            return Err(EngineError::Outgrown(self.budget));
        }
        Ok(())
    }

    fn is_on_the_plane(&self, root: Root) -> bool {
        let bounds = || walk::survey(&self.store, root).bounds.unwrap_or_default();
        root.level < Tree::MAX_LEVEL - 1
            || root.level <= Tree::MAX_LEVEL && Rect::EVERYWHERE.contains(bounds())
    }

    /// The counts are kept between frames, but are not allowed to crowd out the tree.
    fn populations(&mut self) -> (&mut Populations, &Store) {
        if self.populations.bytes() > self.collect_at / 4 {
            self.populations = Populations::default();
        }
        (&mut self.populations, &self.store)
    }

    fn add(&mut self, tree: &Tree, alive: bool) {
        let other = Root::of_tree(tree, &mut self.store);
        self.root = self.root.edited(other, alive, &mut self.store);
    }
}

impl Engine for HashLife {
    fn kind(&self) -> EngineKind {
        EngineKind::HashLife
    }

    fn processor(&self) -> String {
        format!("1 thread, {} of nodes", self.memory())
    }

    fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64> {
        let mut taken = 0;
        while taken < generations {
            let leap = self.next_leap(generations - taken);
            self.unfinished = None;
            // Generations already taken are reported before any error.
            let stop = |error| if taken > 0 { Ok(taken) } else { Err(error) };
            if self.store.bytes() > self.collect_at / 4 * 3
                && let Err(error) = self.collect()
            {
                return stop(error);
            }
            let before = self.store.bytes();
            match self.leap(leap, deadline) {
                Ok(root) if self.is_on_the_plane(root) => {
                    (self.root, self.run_up) = (root, self.run_up.saturating_add(leap));
                    taken += leap;
                    // A pattern that has calmed down earns longer leaps again.
                    if leap == self.longest && self.store.bytes() - before < self.collect_at / 64 {
                        self.longest = (2 * leap).min(COORDINATE_LIMIT as u64);
                    }
                }
                Ok(_) => return stop(EngineError::EdgeOfPlane),
                Err(Halt::Deadline) => self.unfinished = Some(leap),
                Err(Halt::Memory) if leap == 1 && before <= self.collect_at / 2 => {
                    if self.collect_at == self.budget.0 {
                        return stop(EngineError::Outgrown(self.budget));
                    }
                    self.collect_at = (2 * self.collect_at).min(self.budget.0);
                }
                Err(Halt::Memory) => self.longest = 1 << (leap / 2).max(1).ilog2(),
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        Ok(taken)
    }

    fn sow(&mut self, _: &Soup) -> Result<()> {
        Err(EngineError::NeedsTorus("a soup"))
    }

    fn clear(&mut self) -> Result<()> {
        self.root = Root::EMPTY;
        Ok(())
    }

    fn set(&mut self, cells: &Cells, alive: bool) -> Result<()> {
        self.add(&Tree::from(cells), alive);
        Ok(())
    }

    fn plant(&mut self, tree: &Tree, _: Bytes) -> Result<()> {
        self.add(tree, true);
        Ok(())
    }

    fn tree(&mut self) -> Result<Tree> {
        Ok(self.root.tree(&self.store))
    }

    /// The board may be too large to list.
    fn checkpoint(&mut self) -> Result<Checkpoint> {
        Ok(Checkpoint(Form::Tree(self.tree()?.into())))
    }

    fn read(&mut self, region: Rect, sink: &mut WordSink) -> Result<()> {
        Ok(walk::read(&self.store, self.root, region, sink)?)
    }

    fn population(&mut self) -> Result<u128> {
        let Root { id, level } = self.root;
        let (populations, store) = self.populations();
        Ok(populations.of(store, id, level))
    }

    fn survey(&mut self) -> Result<Survey> {
        Ok(walk::survey(&self.store, self.root))
    }

    fn densities(&mut self, view: &View) -> Result<Vec<f32>> {
        let root = self.root.grown_to(view.level as u8 + 1, &mut self.store);
        let (populations, store) = self.populations();
        Ok(populations.densities(store, root, view))
    }
}

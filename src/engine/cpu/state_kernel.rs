//! Steps a batch of windows under a rule of many states. There is a window for each binary digit of a state.

use std::cell::RefCell;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::kernel::{self, Wall};
use super::rows::Rows;
use super::tiles::{CurrentTiles, StatesTarget};
use super::window::{SCRATCH_ROWS, Window, window_height};
use super::{Workers, tree_kernel};
use crate::engine::interleave::Row;
use crate::engine::state_circuit::{StateCircuit, VectorCircuit};
use crate::engine::vector::{Vector, VectorRule};
use crate::engine::{EngineError, FlatTree, Result};
use crate::geometry::Rect;
use crate::rule::AnyRule;

thread_local! {
    /// Room for a batch of eight digits, of its live cells, and of those that touch a boundary.
    static SCRATCH: RefCell<Rows> = RefCell::new(Rows::zeroed(10 * (SCRATCH_ROWS + STAGGER)));
}

/// The rows between the windows of two digits, which keep the same row of each out of the same set of the cache.
const STAGGER: usize = 24;

pub struct StateKernel {
    /// The circuit that steps the rule or, if there is also a tree, the batches that have only its low states.
    circuit: Option<VectorCircuit>,
    tree: Option<FlatTree>,
}

impl StateKernel {
    pub fn of(rule: &AnyRule) -> Result<Self> {
        if let Some(circuit) = VectorCircuit::of(rule) {
            return Ok(Self { circuit: Some(circuit), tree: None });
        }
        let tree = rule
            .tree()
            .ok_or(EngineError::WrongFamily { engine: "tiles", family: rule.family() })?;
        Ok(Self { circuit: VectorCircuit::of_low_states(rule), tree: Some(FlatTree::new(&tree)) })
    }

    pub fn has_tree(&self) -> bool {
        self.tree.is_some()
    }

    /// About how many times as long as under Life a tile takes.
    pub fn cost(&self) -> usize {
        if self.has_tree() { 128 } else { 4 }
    }

    /// Steps each job's rows by `depth` generations.
    pub fn step(
        &self,
        workers: &Workers,
        digits: &[CurrentTiles],
        targets: &mut [StatesTarget],
        depth: i64,
    ) {
        SCRATCH.with_borrow_mut(|scratch| {
            for batch in targets.chunks_mut(workers.lanes()) {
                dispatch!(workers.level, simd => self.step_batch(simd, digits, batch, depth, scratch));
            }
        });
    }

    #[inline(always)]
    fn step_batch<S: Simd>(
        &self,
        simd: S,
        digits: &[CurrentTiles],
        batch: &mut [StatesTarget],
        depth: i64,
        scratch: &mut [Row],
    ) {
        let lanes = kernel::lanes(simd);
        let rows = window_height(batch.iter().map(|(job, _)| &**job), depth) * lanes;
        let mut all = Vec::from_iter(
            scratch.chunks_mut(rows + STAGGER).take(digits.len() + 2).map(|it| &mut it[..rows]),
        );
        let (windows, spare) = all.split_at_mut(digits.len());
        let mut walls = Vec::new();
        for (rows, &source) in windows.iter_mut().zip(digits) {
            // What an earlier batch left beside a narrow tile would keep a tree busy.
            if self.has_tree() {
                rows.fill([0; 4]);
            }
            walls.clear();
            for (lane, (job, _)) in batch.iter().enumerate() {
                Window { simd, rows, lane }.load(source, job, depth, &mut walls);
            }
        }
        let suits =
            |it: &&VectorCircuit| self.tree.is_none() || has_only_states_of(it.circuit, windows);
        match self.circuit.as_ref().filter(suits) {
            None => {
                let tree = self.tree.as_ref().expect("a tree where no circuit serves");
                for (lane, (job, _)) in batch.iter().enumerate() {
                    let height = (job.height + 2 * depth) as usize;
                    tree_kernel::step(simd, tree, windows, (lane, height), &walls, depth as usize);
                }
            }
            Some(VectorCircuit { circuit, core, touching }) => {
                let [live, bounded] = spare else { unreachable!("two are spare") };
                let task = CircuitTask { core, touching, walls: &walls, depth: depth as usize };
                let spare = [live.as_flattened_mut(), bounded.as_flattened_mut()];
                // Each arm is compiled for its own circuit and number of digits.
                macro_rules! with_digits {
                    ($($digits:literal)+) => {
                        match (*circuit, circuit.digits()) {
                            (StateCircuit::History, _) => task.run::<S, 3>(simd, StateCircuit::History, windows, spare),
                            (StateCircuit::WireWorld, _) => task.run::<S, 2>(simd, StateCircuit::WireWorld, windows, spare),
                            $((StateCircuit::Generations { states }, $digits) => {
                                task.run::<S, $digits>(simd, StateCircuit::Generations { states }, windows, spare)
                            })+
                            _ => unreachable!("Generations has at most 256 states"),
                        }
                    };
                }
                with_digits!(1 2 3 4 5 6 7 8);
            }
        }
        for (lane, (job, next)) in batch.iter_mut().enumerate() {
            job.change = None;
            for ((rows, &source), next) in windows.iter_mut().zip(digits).zip(next) {
                let rows = &mut rows[depth as usize * lanes..];
                let change = Window { simd, rows, lane }.store(source, job, next);
                job.change = job.change.into_iter().chain(change).reduce(Rect::union);
            }
        }
    }
}

/// Whether `windows` have no state beyond the last of a [circuit of low states](VectorCircuit::of_low_states).
#[inline(always)]
fn has_only_states_of(circuit: StateCircuit, windows: &[&mut [Row]]) -> bool {
    let (low, high) = windows.split_at(circuit.digits());
    let mut others = 0;
    for word in high.iter().flat_map(|digit| digit.as_flattened()) {
        others |= word;
    }
    // Three digits can also hold state 7, which History lacks.
    if let [ones, twos, fours] = low {
        for ((a, b), c) in
            ones.as_flattened().iter().zip(twos.as_flattened()).zip(fours.as_flattened())
        {
            others |= a & b & c;
        }
    }
    others == 0
}

struct CircuitTask<'a> {
    core: &'a VectorRule,
    touching: &'a VectorRule,
    walls: &'a [Wall],
    depth: usize,
}

impl CircuitTask<'_> {
    /// Steps the `windows` of the digits in place. The rows of the `live` cells move up each generation.
    #[inline(always)]
    fn run<S: Simd, const DIGITS: usize>(
        &self,
        simd: S,
        circuit: StateCircuit,
        windows: &mut [&mut [Row]],
        [live, bounded]: [&mut [u64]; 2],
    ) {
        let (lanes, mut windows) = (kernel::lanes(simd), windows.iter_mut());
        let (row_words, mut len) = (4 * lanes, live.len());
        let mut digits: [&mut [u64]; DIGITS] = std::array::from_fn(|_| {
            windows.next().expect("a window for each digit").as_flattened_mut()
        });
        for digit in &mut digits {
            kernel::into_vectors(simd, digit);
        }
        let none = Vector(simd, S::u64s::splat(simd, 0));
        let mut boundary = none;
        for at in (0..len).step_by(lanes) {
            let states = load_digits(simd, &digits, at);
            circuit.live(&states).1.store_slice(&mut live[at..][..lanes]);
            if circuit == StateCircuit::History {
                boundary = boundary | StateCircuit::boundary(&states);
                StateCircuit::boundary(&states).1.store_slice(&mut bounded[at..][..lanes]);
            }
        }
        let has_boundary = boundary.1.reduce_max() != 0;
        if has_boundary {
            kernel::step_once(simd.level(), self.touching, bounded);
        }
        for taken in 0..self.depth {
            // Only the live cells of a wall could reach the board, so its states are left as they come.
            for wall in self.walls {
                wall.build(&mut live[..len], lanes, taken, false);
            }
            kernel::step_once(simd.level(), self.core, &mut live[..len]);
            len -= 2 * row_words;
            let (live, bounded) = (&mut live[..len], &bounded[taken * row_words..][..len]);
            let digits =
                digits.each_mut().map(|digit| &mut digit[(taken + 1) * row_words..][..len]);
            step_digits(simd, circuit, digits, live, has_boundary.then_some(bounded), none);
        }
        for digit in digits {
            kernel::into_rows(simd, &mut digit[self.depth * row_words..][..len]);
        }
    }
}

/// Works the answers of the two-state rule into `digits`, and replaces them with the next live cells.
#[inline(always)]
fn step_digits<S: Simd, const DIGITS: usize>(
    simd: S,
    circuit: StateCircuit,
    mut digits: [&mut [u64]; DIGITS],
    live: &mut [u64],
    bounded: Option<&[u64]>,
    none: Vector<S>,
) {
    let lanes = kernel::lanes(simd);
    for (index, live) in live.chunks_exact_mut(lanes).enumerate() {
        let (at, mut is_bounded) = (index * lanes, none);
        if let (StateCircuit::History, Some(bounded)) = (circuit, bounded) {
            is_bounded.1 = S::u64s::from_slice(simd, &bounded[at..at + lanes]);
        }
        let mut states = load_digits(simd, &digits, at);
        circuit.step(&mut states, Vector(simd, S::u64s::from_slice(simd, live)), is_bounded);
        circuit.live(&states).1.store_slice(live);
        for (digit, state) in digits.iter_mut().zip(states) {
            state.1.store_slice(&mut digit[at..at + lanes]);
        }
    }
}

#[inline(always)]
fn load_digits<S: Simd, const DIGITS: usize>(
    simd: S,
    digits: &[&mut [u64]; DIGITS],
    at: usize,
) -> [Vector<S>; DIGITS] {
    let mut vectors = [Vector(simd, S::u64s::splat(simd, 0)); DIGITS];
    for (vector, digit) in vectors.iter_mut().zip(digits) {
        vector.1 = S::u64s::from_slice(simd, &digit[at..at + kernel::lanes(simd)]);
    }
    vectors
}

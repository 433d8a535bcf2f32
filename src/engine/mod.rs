//! The engines that step a board, behind one interface.

pub mod auto;
mod checkpoint;
pub(crate) mod circuit;
pub mod compiler;
mod copying;
pub mod cpu;
mod flat_tree;
#[cfg(feature = "gpu")]
pub mod gpu;
#[cfg(feature = "gpu")]
pub mod gpu_states;
pub mod hashlife;
mod interleave;
mod inverted;
pub mod larger;
mod reading;
mod state_circuit;
mod texels;
mod tint;
pub(crate) mod vector;

use std::any::Any;
use std::fmt;
use std::time::{Duration, Instant};

pub use checkpoint::Checkpoint;
pub(crate) use copying::{branches_of, convert_cells, copy_cells, with_cells_of};
pub(crate) use flat_tree::FlatTree;
pub(crate) use inverted::Inverted;
use serde::Serialize;
pub use tint::Tint;

use crate::geometry::{Point, Rect};
use crate::gpu::GpuError;
use crate::memory::{Budget, Bytes, OverBudget, Reservation};
use crate::pattern::{
    Branch, Cells, CellsBuilder, Digest, StateWord, States, StatesBuilder, Tree, Word,
};
use crate::progress::Stopped;
use crate::remedy::{HasRemedy, Remedy};
use crate::rule::{AnyRule, Parity};
use crate::soup::Soup;
use crate::topology::{Edges, FiniteGrid, Topology};
use crate::view::{Channels, ShadeTarget, View};

/// A result whose error is an `EngineError` by default.
pub type Result<T, E = EngineError> = std::result::Result<T, E>;

/// A multiple of the generations in every engine's pass. A run that is stepped in multiples of it never
/// changes the depth of a pass, so its quiet tiles stay asleep.
pub const STRIDE: u64 = 24;

/// Receives live cells in reading order, some rows at a time.
pub type WordSink<'a> = dyn FnMut(&[Word]) -> Result<()> + 'a;

/// Receives the cells that are not empty, with their states, in reading order and some rows at a time.
pub type StateSink<'a> = dyn FnMut(&[StateWord]) -> Result<()> + 'a;

/// Receives the branches of a quadtree, in the order of their numbers.
pub type BranchSink<'a> = dyn FnMut(Branch) -> Result<()> + 'a;

/// A board under one rule, and a way to step it.
///
/// Coordinates are Golly's: a bounded grid is centred on the origin. Under B0 the "live" cells of an
/// infinite grid are those that differ from the background; see
/// [`Rule::is_background_alive`](crate::rule::Rule::is_background_alive). With more than two states they are
/// those in the rule's [live states](AnyRule::live_states).
pub trait Engine: Send {
    fn rule(&self) -> &AnyRule;

    fn topology(&self) -> Topology;

    fn kind(&self) -> EngineKind;

    /// The processor that does the work, as users should see it.
    fn processor(&self) -> String;

    /// The budget of main memory that the engine and its checkpoints draw on.
    fn budget(&self) -> &Budget;

    /// Returns the engine that holds the board in these coordinates, so that a caller with a fast path
    /// for one kind of engine can downcast it.
    fn as_any(&self) -> Option<&dyn Any> {
        None
    }

    /// Estimates how many cells the engine computes for a generation, which is all but those that
    /// sleep. An engine that cannot tell returns 0.
    fn busy_cells(&self) -> u64 {
        0
    }

    /// Whether the board is at an even or an odd generation, which some B0 rules need to know. A new
    /// engine's is even, and a checkpoint carries it along.
    fn parity(&self) -> Parity;

    /// Sets the parity. The cells must be replaced afterwards.
    fn set_parity(&mut self, parity: Parity) -> Result<()>;

    /// Steps at most `generations`, stopping soon after `deadline`, and returns how many were
    /// taken. That may be none: a pass that outlasts the deadline is carried on by the next call.
    /// Every other method sees the last whole generation.
    fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64>;

    /// Replaces every cell of a finite grid.
    fn fill_with_soup(&mut self, soup: &Soup) -> Result<()>;

    /// Kills every cell.
    fn clear(&mut self) -> Result<()> {
        self.fill_with_soup(&Soup::new("", 0.0))
    }

    /// Puts `cells` in state 1, or empties them. They must lie within the board's bounds.
    fn set(&mut self, cells: &Cells, alive: bool) -> Result<()>;

    /// Puts `cells` in their states, which the rule must have. Where they are empty, the board stays as it is.
    fn set_states(&mut self, cells: &States) -> Result<()> {
        cells.digits().iter().try_for_each(|digit| self.set(digit, true))
    }

    /// Streams the cells in `region` that are not empty.
    fn read_states(&mut self, region: Rect, sink: &mut StateSink) -> Result<()> {
        self.read(region, &mut reading::as_states(sink))
    }

    /// Counts the cells in each of the rule's states. The count of state 0 is given as 0.
    fn state_counts(&mut self) -> Result<Vec<u128>> {
        Ok(vec![0, self.population()?])
    }

    /// Streams the live cells in `region`, which does not wrap.
    fn read(&mut self, region: Rect, sink: &mut WordSink) -> Result<()>;

    /// Counts live cells, at a cost in proportion to what has changed since the last count.
    fn population(&mut self) -> Result<u128>;

    fn survey(&mut self) -> Result<Survey>;

    /// The tight box of the cells that are not empty, if there are any.
    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.survey()?.bounds)
    }

    /// The share of cells that are not empty in each block of `view`, in reading order.
    fn densities(&mut self, view: &View) -> Result<Vec<f32>>;

    /// The colours in each block of `view`, in reading order.
    fn tints(&mut self, view: &View) -> Result<Vec<Tint>> {
        reading::tints(self, view)
    }

    /// Hands `target` the [`Self::densities`] or, if the rule's states have colours, those.
    fn shade(&mut self, view: &View, target: &mut dyn ShadeTarget) -> Result<()> {
        let Some(appearance) = self.rule().appearance() else {
            target.upload(view, Channels::Density, bytemuck::cast_slice(&self.densities(view)?));
            return Ok(());
        };
        let texels = match view.level {
            0 => reading::state_texels(self, view, &appearance)?,
            _ => self.tints(view)?.into_iter().map(Tint::texel).collect(),
        };
        target.upload(view, Channels::States, &texels);
        target.set_appearance(appearance);
        Ok(())
    }

    /// Streams the board as a quadtree. Its smallest branches are leaves under a two-state rule, and
    /// [`Branch::States`] under any other.
    fn branches(&mut self, sink: &mut BranchSink) -> Result<()> {
        let cache = self.budget().cache_size();
        match self.rule().two_state() {
            Some(_) => branches_of(|sink| self.read(Rect::EVERYWHERE, sink), cache, sink),
            None => copying::branches_of_states(self, cache, sink),
        }
    }

    /// Lays the cells of `tree` on the board.
    fn load_tree(&mut self, tree: &Tree) -> Result<()> {
        with_cells_of(tree, &self.budget().clone(), |cells| self.set_states(&cells))
    }

    /// Saves the cells, for [`Self::restore`] on any engine.
    fn checkpoint(&mut self) -> Result<Checkpoint> {
        Checkpoint::packed(self)
    }

    /// Replaces every cell with `cells`, which must lie within the board's bounds.
    fn restore(&mut self, cells: &Checkpoint) -> Result<()> {
        cells.stream_into(self)
    }

    /// Returns boxes that hold every cell in which this board differs from that of `other`, from top to
    /// bottom and with no row in common. Returns `None` unless it can find them faster than by reading
    /// both boards.
    fn boxes_of_differences(&self, _other: &dyn Engine) -> Result<Option<Vec<Rect>>> {
        Ok(None)
    }

    /// Steps exactly `generations`, however long it takes.
    fn step(&mut self, mut generations: u64) -> Result<()> {
        while generations > 0 {
            generations -=
                self.advance(generations, Instant::now() + Duration::from_millis(200))?;
        }
        Ok(())
    }

    /// Collects the cells that [`Self::read`] streams.
    fn cells(&mut self, region: Rect) -> Result<Cells> {
        let mut cells = CellsBuilder::default();
        self.read(region, &mut |words| {
            cells.extend(words.iter().copied());
            Ok(())
        })?;
        Ok(cells.finish())
    }

    /// Collects the cells that [`Self::read_states`] streams.
    fn states(&mut self, region: Rect) -> Result<States> {
        let mut cells = StatesBuilder::default();
        self.read_states(region, &mut |words| {
            words.iter().for_each(|word| cells.add(word));
            Ok(())
        })?;
        Ok(cells.finish())
    }
}

/// Which of the engines is stepping a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EngineKind {
    Gpu,
    Cpu,
    HashLife,
}

impl fmt::Display for EngineKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Gpu => "GPU",
            Self::Cpu => "CPU",
            Self::HashLife => "HashLife",
        })
    }
}

/// What is on a board, or on part of one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Survey {
    pub population: u128,
    /// The tight box, unless nothing is alive.
    pub bounds: Option<Rect>,
    /// Where the live cells are all those that are not empty, each counts as many times as its state.
    pub digest: Digest,
}

impl Survey {
    /// Returns the survey of the same cells moved by `by`. `factor` must be the digest of a cell at `by`.
    pub fn moved(self, by: Point, factor: Digest) -> Self {
        Self {
            bounds: self.bounds.map(|bounds| bounds.moved(by)),
            digest: self.digest * factor,
            ..self
        }
    }

    /// The survey of two parts that share no cell.
    pub fn join(self, other: Self) -> Self {
        Self {
            population: self.population + other.population,
            bounds: self.bounds.into_iter().chain(other.bounds).reduce(Rect::union),
            digest: self.digest + other.digest,
        }
    }
}

/// The ways in which an engine can fail.
#[derive(Debug, thiserror::Error)]
pub enum EngineError {
    #[error("a {grid} needs {needed}, but the budget leaves {budget}")]
    TooBig { grid: FiniteGrid, needed: Bytes, budget: Bytes, fits: i64 },
    #[error("under this rule a {grid} is too large for the GPU, whose buffers hold {most} at most")]
    TooBigForDevice { grid: FiniteGrid, most: Bytes },
    #[error("the pattern has outgrown the memory budget of {0}")]
    Outgrown(Bytes),
    #[error("{0} cells are too many to lay out in memory")]
    TooManyCells(u128),
    #[error("the pattern has reached the edge of the plane, 2^60 cells from the origin")]
    EdgeOfPlane,
    #[error("{0} needs a torus or another finite grid")]
    NeedsFiniteGrid(&'static str),
    #[error("{engine} cannot run {family}")]
    WrongFamily { engine: &'static str, family: &'static str },
    #[error("threads could not be started: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error(transparent)]
    Stopped(#[from] Stopped),
    /// The cells could not be written to a file or a stream.
    #[error(transparent)]
    Write(#[from] std::io::Error),
}

impl HasRemedy for EngineError {
    fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::TooBig { fits: 0, .. } | Self::Outgrown(_) => Some(Remedy::MoreMemory),
            Self::TooBig { fits, .. } => Some(Remedy::SmallerTorusOrMoreMemory(*fits)),
            Self::TooManyCells(_) => Some(Remedy::UseHashLife),
            Self::NeedsFiniteGrid(_) => Some(Remedy::UseTorus),
            Self::WrongFamily { .. } | Self::TooBigForDevice { .. } => Some(Remedy::UseCpu),
            Self::Gpu(cause) => cause.remedy(),
            _ => None,
        }
    }
}

impl From<OverBudget> for EngineError {
    fn from(OverBudget(limit): OverBudget) -> Self {
        Self::Outgrown(limit)
    }
}

/// Creates an empty board on whichever of the CPU's tiled engines runs `rule`.
pub fn on_the_cpu(
    rule: &AnyRule,
    topology: Topology,
    options: cpu::CpuOptions,
) -> Result<Box<dyn Engine>> {
    Ok(match rule {
        AnyRule::LargerThanLife(rule) => {
            Box::new(larger::LargerEngine::new(rule.clone(), topology, options)?)
        }
        _ => Box::new(cpu::CpuEngine::new(rule.clone(), topology, options)?),
    })
}

/// Reserves the `cost` of a grid, or refuses it and names the largest square that would fit.
fn reserve_for(
    grid: FiniteGrid,
    budget: &Budget,
    cost: impl Fn(FiniteGrid) -> Bytes,
) -> Result<Reservation> {
    let needed = cost(grid);
    if let Ok(reservation) = budget.reserve(needed) {
        return Ok(reservation);
    }
    let budget = budget.available();
    let fits = (0..Topology::MAX_SIDE.ilog2()).rev().fold(0i64, |side, bit| {
        let larger = side | 1 << bit;
        let is_round = larger >> larger.trailing_zeros() < 64;
        let fits = is_round
            && FiniteGrid::torus(larger, larger).is_ok_and(|square| cost(square) <= budget);
        if fits { larger } else { side }
    });
    Err(EngineError::TooBig { grid, needed, budget, fits })
}

/// Returns how many generations a halo that was copied across the seams stays right for, up to `most`.
/// Beyond a twisted seam a pattern is turned or mirrored, so there a halo steps as its original does only
/// if the rule has that symmetry.
pub(crate) fn halo_lifetime(rule: &AnyRule, edges: Edges, most: u64) -> u64 {
    if rule.looks_the_same_across(edges) { most } else { 1 }
}

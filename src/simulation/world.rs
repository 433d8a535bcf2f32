//! What the window and the recorder run: Life, a garden or a weave.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::{ByKind, Edit, Error, GardenWorld, Simulation, WeaveWorld, run_in_slices};
use crate::engine::EngineKind;
use crate::formats;
use crate::garden::{Garden, Tally};
use crate::geometry::{Lattice, Rect};
use crate::pattern::Generation;
use crate::progress::Progress;
use crate::topology::Topology;
use crate::view::{ShadeTarget, View};

/// A running world of any kind.
pub type World = ByKind<Simulation, GardenWorld, WeaveWorld>;

/// Calls a method that each kind of world has.
macro_rules! of_any_kind {
    ($world:expr, $it:ident => $call:expr) => {
        match $world {
            ByKind::Life($it) => $call,
            ByKind::Garden($it) => $call,
            ByKind::Weave($it) => $call,
        }
    };
}

impl World {
    pub fn life(&mut self) -> Option<&mut Simulation> {
        if let Self::Life(simulation) = self { Some(simulation) } else { None }
    }

    pub fn garden(&mut self) -> Option<&mut Garden> {
        if let Self::Garden(world) = self { Some(&mut world.garden) } else { None }
    }

    pub fn weave(&mut self) -> Option<&mut WeaveWorld> {
        if let Self::Weave(weaving) = self { Some(weaving) } else { None }
    }

    pub fn title(&self) -> &str {
        of_any_kind!(self, it => it.title())
    }

    /// The shape of the cells in a picture of the world.
    pub fn lattice(&self) -> Lattice {
        if let Self::Life(life) = self { life.header().rule.lattice() } else { Lattice::Square }
    }

    pub fn topology(&self) -> Topology {
        of_any_kind!(self, it => it.topology())
    }

    pub fn generation(&self) -> Generation {
        of_any_kind!(self, it => it.generation())
    }

    pub fn engine_kind(&self) -> EngineKind {
        of_any_kind!(self, it => it.engine_kind())
    }

    /// See [`Engine::processor`](crate::engine::Engine::processor).
    pub fn processor(&self) -> String {
        of_any_kind!(self, it => it.processor())
    }

    /// See [`Engine::advance`](crate::engine::Engine::advance).
    pub fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64, Error> {
        of_any_kind!(self, it => it.advance(generations, deadline))
    }

    /// See [`Simulation::run`].
    pub fn run(&mut self, generations: u64, progress: Progress) -> Result<u64, Error> {
        run_in_slices(generations, progress, |left, deadline| self.advance(left, deadline))
    }

    pub fn step(&mut self, generations: u64) -> Result<(), Error> {
        self.run(generations, Progress::UNWATCHED).map(drop)
    }

    /// The number of Life's live cells, a garden's plants, or a weave's undecided cells.
    pub fn population(&mut self) -> Result<u128, Error> {
        of_any_kind!(self, it => it.population())
    }

    /// Returns each population that the world counts, with its name.
    pub fn populations(&mut self) -> Result<Vec<(&'static str, u128)>, Error> {
        Ok(match self {
            Self::Life(life) => vec![("population", life.population()?)],
            Self::Garden(world) => {
                let counts = world.garden.tally().populations().map(u128::from);
                Tally::NAMES.into_iter().zip(counts).collect()
            }
            Self::Weave(weaving) => vec![("undecided", weaving.population()?)],
        })
    }

    /// The box around all that there is to see.
    pub fn bounds(&mut self) -> Result<Option<Rect>, Error> {
        of_any_kind!(self, it => it.bounds())
    }

    pub fn shade(&mut self, view: &View, target: &mut dyn ShadeTarget) -> Result<(), Error> {
        of_any_kind!(self, it => it.shade(view, target))
    }

    /// Applies an edit. One meant for another kind of world is an error. After any other error, part of the
    /// edit may have been made.
    pub fn edit(&mut self, edit: &Edit) -> Result<(), Error> {
        of_any_kind!(self, it => it.edit(edit))
    }

    /// See [`Simulation::save`].
    pub fn save(&mut self, path: &Path, progress: Progress) -> Result<(), Error> {
        of_any_kind!(self, it => it.save(path, progress))
    }

    /// Saves the world under a new name, in a format that holds it however large it is, and returns the path.
    /// The file goes beside `wanted` if possible.
    pub fn rescue(&mut self, wanted: Option<&Path>, progress: Progress) -> Result<PathBuf, Error> {
        let extension = match self {
            Self::Life(life) => return life.rescue(wanted, progress),
            Self::Garden(_) => "tlife",
            Self::Weave(_) => "png",
        };
        formats::rescue(wanted, extension, |path| self.save(path, progress))
    }
}

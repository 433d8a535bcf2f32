//! A whole world at one generation, to come back to or to start another from.

use std::sync::Arc;

use super::{ByKind, Error, Settings, Simulation, WeaveWorld, World, garden_world};
use crate::engine::{Checkpoint, EngineError};
use crate::garden;
use crate::gpu::Backup;
use crate::memory::Bytes;
use crate::meta::Machine;
use crate::pattern::{Generation, Header};
use crate::topology::Topology;

/// A whole world at one time. Clones share it.
#[derive(Clone)]
pub struct Snapshot {
    title: String,
    generation: Generation,
    topology: Topology,
    state: State,
}

type State =
    ByKind<(Arc<(Header, Option<Machine>)>, Checkpoint), garden::Checkpoint, Arc<WeaveWorld>>;

impl Snapshot {
    pub fn generation(&self) -> Generation {
        self.generation
    }

    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// The backup of the texels, if the snapshot was taken on a GPU.
    pub(super) fn backup(&self) -> Option<&Backup> {
        match &self.state {
            State::Life((_, cells)) => cells.backup(),
            State::Garden(garden) => garden.backup(),
            State::Weave(_) => None,
        }
    }

    /// Waits until the snapshot is in the host's memory, where it survives the loss of the device.
    pub fn move_to_host(&self) -> Result<(), Error> {
        Ok(self.backup().map_or(Ok(()), Backup::move_to_host).map_err(EngineError::from)?)
    }

    /// The host memory that the snapshot takes.
    pub fn size(&self) -> Bytes {
        match &self.state {
            State::Life((_, cells)) => cells.size(),
            State::Weave(weaving) => Bytes(weaving.solver.bytes() as u64),
            State::Garden(garden) => garden.size(),
        }
    }

    /// Makes a new world from this snapshot, on the engine that `settings` ask for.
    pub fn to_world(&self, settings: &Settings) -> Result<World, Error> {
        let title = self.title.clone();
        Ok(match &self.state {
            State::Life((facts, cells)) => {
                let (header, machine) = (**facts).clone();
                World::Life(Simulation::from_snapshot(title, header, cells, machine, settings)?)
            }
            State::Weave(weaving) => World::Weave(weaving.copy()?),
            State::Garden(garden) => {
                World::Garden(garden_world::from_snapshot(title, garden, settings)?)
            }
        })
    }
}

impl Simulation {
    pub fn snapshot(&mut self) -> Result<Snapshot, Error> {
        let facts = Arc::new((self.header.clone(), self.machine.clone()));
        let state = State::Life((facts, self.checkpoint()?));
        Ok(Snapshot {
            title: self.title.clone(),
            generation: self.generation(),
            topology: self.topology(),
            state,
        })
    }

    /// Restores a snapshot that was taken of this same world.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        let State::Life((facts, cells)) = &snapshot.state else {
            return Err(Error::WrongKind("that snapshot", super::WorldKind::LIFE));
        };
        self.restore_cells(&facts.0.rule, cells)?;
        (self.header, self.machine) = (**facts).clone();
        Ok(())
    }
}

impl World {
    pub fn snapshot(&mut self) -> Result<Snapshot, Error> {
        let state = match self {
            Self::Life(life) => return life.snapshot(),
            Self::Garden(world) => State::Garden(world.garden.checkpoint()?),
            Self::Weave(weaving) => State::Weave(weaving.copy()?.into()),
        };
        Ok(Snapshot {
            title: self.title().to_owned(),
            generation: self.generation(),
            topology: self.topology(),
            state,
        })
    }

    /// Restores a snapshot that was taken of this same world.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        match (self, &snapshot.state) {
            (Self::Life(life), _) => life.restore(snapshot)?,
            (Self::Garden(world), State::Garden(checkpoint)) => world.garden.restore(checkpoint)?,
            (Self::Weave(weaving), State::Weave(earlier)) => weaving.restore(earlier),
            (world, _) => return Err(Error::WrongKind("that snapshot", world.kind())),
        }
        Ok(())
    }
}

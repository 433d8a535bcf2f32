//! A whole world at one generation, to come back to or to start another from.

use std::sync::Arc;

use super::{ByKind, Error, Settings, Simulation, Weaving, World, gardening};
use crate::engine::{Checkpoint, EngineError};
use crate::garden;
use crate::gpu::Backup;
use crate::memory::Bytes;
use crate::meta::Machine;
use crate::pattern::{Generation, Header};
use crate::topology::Topology;

/// A whole world at one time. Clones share it.
#[derive(Clone)]
pub struct Moment {
    title: String,
    generation: Generation,
    topology: Topology,
    state: State,
}

type State = ByKind<(Arc<(Header, Option<Machine>)>, Checkpoint), garden::Checkpoint, Arc<Weaving>>;

impl Moment {
    pub fn generation(&self) -> Generation {
        self.generation
    }

    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// The texels, if it was kept on a GPU.
    pub(super) fn backup(&self) -> Option<&Backup> {
        match &self.state {
            State::Life((_, cells)) => cells.backup(),
            State::Garden(garden) => garden.backup(),
            State::Weave(_) => None,
        }
    }

    /// Waits until it is in the host's memory, where it outlasts a lost device.
    pub fn secure(&self) -> Result<(), Error> {
        Ok(self.backup().map_or(Ok(()), Backup::secure).map_err(EngineError::from)?)
    }

    /// What it takes in the host's memory.
    pub fn size(&self) -> Bytes {
        match &self.state {
            State::Life((_, cells)) => cells.size(),
            State::Weave(weaving) => Bytes(weaving.loom.bytes() as u64),
            State::Garden(garden) => garden.size(),
        }
    }

    /// A new world that stands at this moment, on the engine that `settings` ask for.
    pub fn revive(&self, settings: &Settings) -> Result<World, Error> {
        let title = self.title.clone();
        Ok(match &self.state {
            State::Life((facts, cells)) => {
                let (header, machine) = (**facts).clone();
                World::Life(Simulation::revived(title, header, cells, machine, settings)?)
            }
            State::Weave(weaving) => World::Weave(weaving.copy()?),
            State::Garden(garden) => World::Garden(gardening::revived(title, garden, settings)?),
        })
    }
}

impl Simulation {
    pub fn moment(&mut self) -> Result<Moment, Error> {
        let facts = Arc::new((self.header.clone(), self.machine.clone()));
        let state = State::Life((facts, self.checkpoint()?));
        Ok(Moment {
            title: self.title.clone(),
            generation: self.generation(),
            topology: self.topology(),
            state,
        })
    }

    /// Goes to a moment of its own.
    pub fn restore(&mut self, moment: &Moment) -> Result<(), Error> {
        let State::Life((facts, cells)) = &moment.state else {
            return Err(Error::WrongKind("that moment", super::WorldKind::LIFE));
        };
        self.take_up(facts.0.rule, cells)?;
        (self.header, self.machine) = (**facts).clone();
        Ok(())
    }
}

impl World {
    pub fn moment(&mut self) -> Result<Moment, Error> {
        let state = match self {
            Self::Life(life) => return life.moment(),
            Self::Garden(world) => State::Garden(world.garden.checkpoint()?),
            Self::Weave(weaving) => State::Weave(weaving.copy()?.into()),
        };
        Ok(Moment {
            title: self.title().to_owned(),
            generation: self.generation(),
            topology: self.topology(),
            state,
        })
    }

    /// Goes to a moment of its own.
    pub fn restore(&mut self, moment: &Moment) -> Result<(), Error> {
        match (self, &moment.state) {
            (Self::Life(life), _) => life.restore(moment)?,
            (Self::Garden(world), State::Garden(checkpoint)) => world.garden.restore(checkpoint)?,
            (Self::Weave(weaving), State::Weave(earlier)) => weaving.restore(earlier),
            (world, _) => return Err(Error::WrongKind("that moment", world.kind())),
        }
        Ok(())
    }
}

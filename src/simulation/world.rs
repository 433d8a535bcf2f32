//! What the window and the recorder need of anything that runs: Life, a garden or a weave.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Edit, Error, Settings, Simulation, Weaving, gardening};
use crate::engine::{Canvas, Checkpoint, EngineError, EngineKind, View};
use crate::formats;
use crate::garden::{self, Garden};
use crate::geometry::Rect;
use crate::gpu::Backup;
use crate::memory::Bytes;
use crate::meta::Machine;
use crate::pattern::{Generation, Header};
use crate::topology::Topology;

/// A world as what it is.
pub enum Facet<'a> {
    Life(&'a mut Simulation),
    Garden(&'a mut Garden),
    Weave(&'a mut Weaving),
}

pub trait World: Send {
    fn facet(&mut self) -> Facet<'_>;

    fn title(&self) -> &str;

    fn topology(&self) -> Topology;

    fn generation(&self) -> Generation;

    fn engine_kind(&self) -> EngineKind;

    /// See [`Engine::processor`](crate::engine::Engine::processor).
    fn processor(&self) -> String;

    /// See [`Engine::advance`](crate::engine::Engine::advance).
    fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64, Error>;

    /// Live cells; or plants, blooms, bees, rabbits and foxes; or undecided cells.
    fn populations(&mut self) -> Result<Vec<u128>, Error>;

    /// What there is to see.
    fn bounds(&mut self) -> Result<Option<Rect>, Error>;

    fn shade(&mut self, view: &View, canvas: &mut Canvas) -> Result<(), Error>;

    /// An edit that is meant for another kind of world changes nothing. After an error, part of it
    /// may have been made.
    fn edit(&mut self, edit: &Edit) -> Result<(), Error>;

    fn moment(&mut self) -> Result<Moment, Error>;

    /// Goes to a moment of its own.
    fn restore(&mut self, moment: &Moment) -> Result<(), Error>;

    /// See [`Simulation::save`].
    fn save(&mut self, path: &Path, cancelled: &dyn Fn() -> bool) -> Result<(), Error>;

    /// The extension of a format that holds it, however large it is.
    fn safest_extension(&mut self) -> &'static str {
        match self.facet() {
            Facet::Life(life) => life.in_use().safest_extension(),
            Facet::Garden(_) => "tlife",
            Facet::Weave(_) => "png",
        }
    }

    /// Saves it under a new name, beside the one that was `wanted` if it can. Returns where it is.
    fn rescue(
        &mut self,
        wanted: Option<&Path>,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<PathBuf, Error> {
        formats::rescue(wanted, self.safest_extension(), |path| self.save(path, cancelled))
    }

    fn life(&mut self) -> Option<&mut Simulation> {
        if let Facet::Life(simulation) = self.facet() { Some(simulation) } else { None }
    }

    fn garden(&mut self) -> Option<&mut Garden> {
        if let Facet::Garden(garden) = self.facet() { Some(garden) } else { None }
    }

    /// See [`Simulation::run`].
    fn run(
        &mut self,
        generations: u64,
        keep_going: &mut dyn FnMut(u64) -> bool,
    ) -> Result<u64, Error> {
        let mut taken = 0;
        while taken < generations && keep_going(taken) {
            taken +=
                self.advance(generations - taken, Instant::now() + Duration::from_millis(100))?;
        }
        Ok(taken)
    }

    fn step(&mut self, generations: u64) -> Result<(), Error> {
        self.run(generations, &mut |_| true).map(drop)
    }
}

/// A whole world at one time. Clones share it.
#[derive(Clone)]
pub struct Moment {
    pub(super) title: String,
    pub(super) generation: Generation,
    pub(super) state: State,
}

#[derive(Clone)]
pub(super) enum State {
    Life(Arc<(Header, Option<Machine>)>, Checkpoint),
    Garden(garden::Checkpoint),
    Weave(Arc<Weaving>),
}

impl Moment {
    pub fn generation(&self) -> Generation {
        self.generation
    }

    /// The texels, if it was kept on a GPU.
    pub(super) fn backup(&self) -> Option<&Backup> {
        match &self.state {
            State::Life(_, cells) => cells.backup(),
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
            State::Life(_, cells) => cells.size(),
            State::Weave(weaving) => Bytes(weaving.loom.bytes() as u64),
            State::Garden(garden) => garden.size(),
        }
    }

    /// A new world that stands at this moment, on the engine that `settings` ask for.
    pub fn revive(&self, settings: &Settings) -> Result<Box<dyn World>, Error> {
        let title = self.title.clone();
        Ok(match &self.state {
            State::Life(facts, cells) => {
                let (header, machine) = (**facts).clone();
                Box::new(Simulation::revived(title, header, cells, machine, settings)?)
            }
            State::Weave(weaving) => Box::new(weaving.copy()?),
            State::Garden(garden) => Box::new(gardening::revived(title, garden, settings)?),
        })
    }
}

impl World for Simulation {
    fn facet(&mut self) -> Facet<'_> {
        Facet::Life(self)
    }

    fn title(&self) -> &str {
        self.title()
    }

    fn topology(&self) -> Topology {
        self.header.topology
    }

    fn generation(&self) -> Generation {
        self.generation()
    }

    fn engine_kind(&self) -> EngineKind {
        self.engine_kind()
    }

    fn processor(&self) -> String {
        self.processor()
    }

    fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64, Error> {
        self.advance(generations, deadline)
    }

    fn populations(&mut self) -> Result<Vec<u128>, Error> {
        Ok(vec![self.population()?])
    }

    fn bounds(&mut self) -> Result<Option<Rect>, Error> {
        self.bounds()
    }

    fn shade(&mut self, view: &View, canvas: &mut Canvas) -> Result<(), Error> {
        self.shade(view, canvas)
    }

    fn edit(&mut self, edit: &Edit) -> Result<(), Error> {
        self.edit(edit)
    }

    fn moment(&mut self) -> Result<Moment, Error> {
        let state =
            State::Life((self.header.clone(), self.machine.clone()).into(), self.checkpoint()?);
        Ok(Moment { title: self.title.clone(), generation: self.generation(), state })
    }

    fn restore(&mut self, moment: &Moment) -> Result<(), Error> {
        let State::Life(facts, cells) = &moment.state else { return Ok(()) };
        self.take_up(facts.0.rule, cells)?;
        (self.header, self.machine) = (**facts).clone();
        Ok(())
    }

    fn save(&mut self, path: &Path, cancelled: &dyn Fn() -> bool) -> Result<(), Error> {
        self.save(path, cancelled)
    }
}

//! Puts a source on a board: settles the rule and the topology, makes the engine, lays out the cells.

use super::laying_out::lay_out;
use super::plane_on_torus::{Horizon, PlaneOnTorus, reach, roomy_torus};
use super::{Error, Settings, Simulation, Start, credit};
use crate::engine::{Checkpoint, Engine, EngineError, EngineKind};
use crate::formats::Contents;
use crate::memory::{Bytes, OverBudget};
use crate::meta::Machine;
use crate::pattern::Header;
use crate::topology::Topology;

impl Simulation {
    pub fn new(start: Start, settings: &Settings) -> Result<Self, Error> {
        if start.is_meta {
            return Self::in_metapixels(start, settings);
        }
        let Start { title, contents, .. } = start;
        let (mut header, bounds) = match &contents {
            None => (Header::default(), None),
            Some(contents) => (contents.header().clone(), contents.bounds()),
        };
        if let Some(chosen) = settings.rule.as_ref().filter(|chosen| chosen.rule != header.rule) {
            header.rule = chosen.rule.clone();
            credit::replace_library_credit(&mut header);
        }
        // The pattern is in memory beside the board until it has been laid out.
        let _reservation = settings.budget().reserve(match &contents {
            Some(Contents::Pattern(pattern)) => Bytes(pattern.body.bytes()),
            _ => Bytes(0),
        })?;
        header.topology = settings.topology_for(header.topology)?;
        if contents.is_none() && !header.topology.has_edges() {
            header.topology = settings.default_torus(&header.rule).into();
        }
        let (bounds, board) = (bounds.unwrap_or_default(), header.topology.bounds());
        if bounds.width > board.width || bounds.height > board.height {
            return Err(Error::DoesNotFit { pattern: bounds, topology: header.topology });
        }
        let needs_a_torus =
            settings.engine == Some(EngineKind::Gpu) && !header.topology.has_edges();
        let mut horizon = None;
        let mut engine: Box<dyn Engine> = match settings.horizon {
            Some(generations) if needs_a_torus => {
                let region = reach(bounds, &header.rule, generations)?;
                horizon = Some(Horizon { last: header.generation + generations, region });
                Box::new(PlaneOnTorus::new(region, &header.rule, settings)?)
            }
            None if needs_a_torus => {
                header.topology = roomy_torus(bounds, &header.rule, settings)?.into();
                settings.engine_for(&header.rule, header.topology, None)?
            }
            _ => settings.engine_for(&header.rule, header.topology, None)?,
        };
        engine.set_parity(header.generation.parity())?;
        let untouched_soup = contents.is_none().then_some(settings.soup);
        match contents {
            None => engine.fill_with_soup(&settings.soup)?,
            Some(contents) => lay_out(&mut *engine, contents, &title)?,
        }
        Ok(Self {
            title,
            header,
            engine,
            horizon,
            machine: None,
            untouched_soup,
            settings: settings.clone(),
        })
    }

    /// Loads a saved later generation of this same board.
    pub(crate) fn resume(&mut self, Start { title, contents, .. }: Start) -> Result<(), Error> {
        let Some(contents) = contents else { return Ok(()) };
        self.header.generation = contents.header().generation;
        self.untouched_soup = None;
        self.engine.set_parity(self.header.generation.parity())?;
        self.engine.clear()?;
        lay_out(&mut *self.engine, contents, &title)
    }

    /// Returns a copy of the board on the CPU, which can be stepped independently.
    pub fn copy(&mut self) -> Result<Self, Error> {
        self.copy_on(self.header.topology)
    }

    /// Copies the board to the CPU with another `topology`, which must hold the live cells.
    pub(super) fn copy_on(&mut self, topology: Topology) -> Result<Self, Error> {
        let header = Header { topology, ..self.header.clone() };
        let settings = self.settings.on_the_cpu(topology);
        // A soup is generated from the corner of its board, so another topology needs the actual cells.
        let cells = if topology == self.header.topology {
            self.checkpoint()?
        } else {
            self.engine.checkpoint()?
        };
        match Self::from_snapshot(
            self.title.clone(),
            header,
            &cells,
            self.machine.clone(),
            &settings,
        ) {
            // No other size would do for a copy, so none is suggested.
            Err(Error::Engine(EngineError::TooBig { .. })) => {
                Err(OverBudget(settings.budget().limit()).into())
            }
            outcome => outcome,
        }
    }

    pub(super) fn from_snapshot(
        title: String,
        header: Header,
        cells: &Checkpoint,
        machine: Option<Machine>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let settings = Settings { horizon: None, ..settings.clone() };
        let mut engine = settings.engine_for(&header.rule, header.topology, cells.backup())?;
        engine.restore(cells)?;
        Ok(Self { title, header, engine, horizon: None, machine, untouched_soup: None, settings })
    }
}

//! Puts a source on a board: settles the rule and the topology, makes the engine, lays out the cells.

use super::stand_in::{StandIn, roomy_torus};
use super::{BAND_CELLS, Error, Settings, Simulation, Start};
use crate::engine::{self, Checkpoint, Engine, EngineKind};
use crate::formats::{Contents, snapshot};
use crate::geometry::Point;
use crate::pattern::{Body, Header, Pattern};
use crate::topology::Topology;

impl Simulation {
    pub fn new(start: Start, settings: &Settings) -> Result<Self, Error> {
        if start.is_meta {
            return Self::in_metapixels(start, settings);
        }
        let Start { title, contents, .. } = start;
        let (mut header, bounds) = match &contents {
            None => (Header::default(), None),
            Some(Contents::Pattern(pattern)) => (pattern.header.clone(), pattern.body.bounds()),
            Some(Contents::Snapshot(reader)) => (reader.header.clone(), Some(reader.bounds)),
        };
        header.rule = settings.rule.map_or(header.rule, |chosen| chosen.rule);
        let torus = settings.torus()?.or(header.topology.torus());
        let torus = torus.or_else(|| contents.is_none().then(|| settings.default_torus()));
        header.topology = torus.map_or(Topology::Plane, Topology::Torus);
        let bounds = bounds.unwrap_or_default();
        let is_gpu = settings.engine == Some(EngineKind::Gpu);
        let mut last = None;
        let mut engine: Box<dyn Engine> = match (torus, settings.horizon) {
            (Some(torus), _) if bounds.width > torus.width() || bounds.height > torus.height() => {
                return Err(Error::DoesNotFit { pattern: bounds, torus });
            }
            (None, _) if header.rule.has_b0() => return Err(Error::B0OnThePlane(header.rule)),
            (None, Some(horizon)) if is_gpu => {
                last = Some(header.generation + horizon);
                Box::new(StandIn::new(bounds, header.rule, horizon, settings)?)
            }
            (None, None) if is_gpu => {
                header.topology = Topology::Torus(roomy_torus(bounds, settings)?);
                settings.engine_for(header.rule, header.topology, None)?
            }
            _ => settings.engine_for(header.rule, header.topology, None)?,
        };
        let sown = contents.is_none().then_some(settings.soup);
        match contents {
            None => engine.sow(&settings.soup)?,
            Some(Contents::Pattern(pattern)) => {
                lay_out(&mut *engine, &pattern, header.topology, settings)?
            }
            Some(Contents::Snapshot(reader)) => {
                restore(&mut *engine, *reader, header.topology, &title)?
            }
        }
        Ok(Self { title, header, engine, last, machine: None, sown, settings: settings.clone() })
    }

    /// The same board on the CPU, to be stepped apart from this one.
    pub fn copy(&mut self) -> Result<Self, Error> {
        self.copy_on(self.header.topology)
    }

    /// `topology` must hold the live cells.
    pub(super) fn copy_on(&mut self, topology: Topology) -> Result<Self, Error> {
        let engine = topology.torus().map(|_| EngineKind::Cpu);
        let header = Header { topology, ..self.header.clone() };
        let settings = Settings { engine, ..self.settings.clone() };
        // A soup is sown from the corner of its torus.
        let cells = if topology == self.header.topology {
            self.checkpoint()?
        } else {
            self.engine.checkpoint()?
        };
        Self::revived(self.title.clone(), header, &cells, &settings)
    }

    pub(super) fn revived(
        title: String,
        header: Header,
        cells: &Checkpoint,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let settings = Settings { horizon: None, ..settings.clone() };
        let mut engine = settings.engine_for(header.rule, header.topology, cells.backup())?;
        engine.restore(cells, settings.cpu_options().memory)?;
        Ok(Self { title, header, engine, last: None, machine: None, sown: None, settings })
    }
}

fn restore(
    engine: &mut dyn Engine,
    reader: snapshot::Reader,
    board: Topology,
    title: &str,
) -> Result<(), Error> {
    let is_inside = board.bounds().contains(reader.bounds);
    reader.pour(|batch| {
        let cells = batch.map_err(|error| error.in_file(title))?;
        Ok(engine
            .set(&if is_inside { cells } else { cells.wrapped(Point::default(), board) }, true)?)
    })
}

fn lay_out(
    engine: &mut dyn Engine,
    pattern: &Pattern,
    topology: Topology,
    settings: &Settings,
) -> Result<(), Error> {
    let memory = || settings.cpu_options().memory;
    let is_inverted = pattern.header.rule.is_stored_inverted(pattern.header.generation);
    let Topology::Torus(torus) = topology else {
        return Ok(match &pattern.body {
            _ if is_inverted => return Err(Error::B0OnThePlane(pattern.header.rule)),
            Body::Cells(cells) => engine.set(cells, true),
            Body::Tree(tree) => engine.plant(tree, memory()),
        }?);
    };
    let cells = match &pattern.body {
        Body::Cells(cells) => cells.wrapped(pattern.offset_on(torus), topology),
        Body::Tree(tree) => engine::expand(tree, memory())?.wrapped(Point::default(), topology),
    };
    if is_inverted {
        return Ok(torus
            .bounds()
            .bands(BAND_CELLS)
            .try_for_each(|band| engine.set(&cells.complement(band), true))?);
    }
    Ok(engine.set(&cells, true)?)
}

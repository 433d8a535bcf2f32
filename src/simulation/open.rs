//! Puts a source on a board: settles the rule and the topology, makes the engine, lays out the cells.

use super::plane_on_torus::{Horizon, PlaneOnTorus, reach, roomy_torus};
use super::{BAND_CELLS, Error, Settings, Simulation, Start, credit};
use crate::engine::{self, Checkpoint, Engine, EngineError, EngineKind};
use crate::formats::{Contents, snapshot};
use crate::geometry::Point;
use crate::memory::{Bytes, OverBudget};
use crate::meta::Machine;
use crate::pattern::{Body, Cells, Header, Pattern};
use crate::topology::Topology;

/// A pattern is moved onto a torus this many words at a time.
const WORDS_AT_A_TIME: usize = 1 << 17;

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
        if let Some(chosen) = settings.rule.filter(|chosen| chosen.rule != header.rule) {
            header.rule = chosen.rule;
            credit::replace_library_credit(&mut header);
        }
        // The pattern is in memory beside the board until it has been laid out.
        let _reservation = settings.budget().reserve(match &contents {
            Some(Contents::Pattern(pattern)) => Bytes(pattern.body.bytes()),
            _ => Bytes(0),
        })?;
        let torus = settings.torus()?.or(header.topology.torus());
        let torus = torus.or_else(|| contents.is_none().then(|| settings.default_torus()));
        header.topology = torus.map_or(Topology::Plane, Topology::Torus);
        let bounds = bounds.unwrap_or_default();
        let is_gpu = settings.engine == Some(EngineKind::Gpu);
        let mut horizon = None;
        let mut engine: Box<dyn Engine> = match (torus, settings.horizon) {
            (Some(torus), _) if bounds.width > torus.width() || bounds.height > torus.height() => {
                return Err(Error::DoesNotFit { pattern: bounds, torus });
            }
            (None, _) if header.rule.has_b0() => return Err(Error::B0OnThePlane(header.rule)),
            (None, Some(generations)) if is_gpu => {
                let region = reach(bounds, header.rule, generations)?;
                horizon = Some(Horizon { last: header.generation + generations, region });
                Box::new(PlaneOnTorus::new(region, header.rule, settings)?)
            }
            (None, None) if is_gpu => {
                header.topology = Topology::Torus(roomy_torus(bounds, settings)?);
                settings.engine_for(header.rule, header.topology, None)?
            }
            _ => settings.engine_for(header.rule, header.topology, None)?,
        };
        let untouched_soup = contents.is_none().then_some(settings.soup);
        match contents {
            None => engine.fill_with_soup(&settings.soup)?,
            Some(contents) => lay_out(&mut *engine, contents, header.topology, &title)?,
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
        self.engine.clear()?;
        lay_out(&mut *self.engine, contents, self.header.topology, &title)
    }

    /// Returns a copy of the board on the CPU, which can be stepped independently.
    pub fn copy(&mut self) -> Result<Self, Error> {
        self.copy_on(self.header.topology)
    }

    /// Copies the board to the CPU with another `topology`, which must hold the live cells.
    pub(super) fn copy_on(&mut self, topology: Topology) -> Result<Self, Error> {
        let header = Header { topology, ..self.header.clone() };
        let settings = self.settings.on_the_cpu(topology);
        // A soup is generated from the corner of its torus, so another topology needs the actual cells.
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
        let mut engine = settings.engine_for(header.rule, header.topology, cells.backup())?;
        engine.restore(cells)?;
        Ok(Self { title, header, engine, horizon: None, machine, untouched_soup: None, settings })
    }
}

fn lay_out(
    engine: &mut dyn Engine,
    contents: Contents,
    board: Topology,
    title: &str,
) -> Result<(), Error> {
    match contents {
        Contents::Pattern(pattern) => lay_out_pattern(engine, &pattern, board),
        Contents::Snapshot(reader) => lay_out_snapshot(engine, *reader, board, title),
    }
}

fn lay_out_snapshot(
    engine: &mut dyn Engine,
    reader: snapshot::Reader,
    board: Topology,
    title: &str,
) -> Result<(), Error> {
    let is_inside = board.bounds().contains(reader.bounds);
    reader.stream(|batch| {
        let cells = batch.map_err(|error| error.in_file(title))?;
        Ok(engine
            .set(&if is_inside { cells } else { cells.wrapped(Point::default(), board) }, true)?)
    })
}

fn lay_out_pattern(
    engine: &mut dyn Engine,
    pattern: &Pattern,
    board: Topology,
) -> Result<(), Error> {
    let is_inverted = pattern.header.rule.is_stored_inverted(pattern.header.generation);
    let Topology::Torus(torus) = board else {
        return Ok(match &pattern.body {
            _ if is_inverted => return Err(Error::B0OnThePlane(pattern.header.rule)),
            Body::Cells(cells) => engine.set(cells, true),
            Body::Tree(tree) => engine.load_tree(tree),
        }?);
    };
    if is_inverted {
        let mut bands = torus.bounds().bands(BAND_CELLS);
        bands.try_for_each(|band| engine.set(&Cells::default().complement(band), true))?;
    }
    let (budget, offset) = (engine.budget().clone(), pattern.offset_on(torus));
    let mut paint = |cells: &Cells| {
        cells.words().chunks(WORDS_AT_A_TIME).try_for_each(|words| {
            engine
                .set(&Cells::from_iter(words.iter().copied()).wrapped(offset, board), !is_inverted)
        })
    };
    Ok(match &pattern.body {
        Body::Cells(cells) => paint(cells),
        Body::Tree(tree) => engine::with_cells_of(tree, &budget, |cells| paint(&cells)),
    }?)
}

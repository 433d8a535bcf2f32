//! Puts a source on a board: settles the rule and the topology, makes the engine, lays out the cells.

use super::{BAND_CELLS, Error, Settings, Simulation, Start};
use crate::engine::{self, Engine, EngineKind};
use crate::formats::{Contents, snapshot};
use crate::geometry::{Point, Rect};
use crate::pattern::{Body, Cells, CellsBuilder, Header, Pattern};
use crate::rule::Rule;
use crate::topology::{Topology, Torus};

impl Simulation {
    pub fn new(Start { title, contents }: Start, settings: &Settings) -> Result<Self, Error> {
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
        let board = match torus {
            Some(torus) if bounds.width > torus.width() || bounds.height > torus.height() => {
                return Err(Error::DoesNotFit { pattern: bounds, torus });
            }
            None if header.rule.has_b0() => return Err(Error::B0OnThePlane(header.rule)),
            None if settings.engine == Some(EngineKind::Gpu) => {
                let torus = stand_in_for_the_plane(bounds, header.rule, settings)?;
                // With no horizon the pattern may well wrap, and then it is a torus in earnest.
                if settings.horizon.is_none() {
                    header.topology = Topology::Torus(torus);
                }
                Topology::Torus(torus)
            }
            _ => header.topology,
        };

        let mut engine = settings.engine_for(header.rule, board)?;
        match contents {
            None => engine.sow(&settings.soup)?,
            Some(Contents::Pattern(pattern)) => {
                lay_out(&mut *engine, &pattern, header.topology, settings)?
            }
            Some(Contents::Snapshot(reader)) => restore(&mut *engine, *reader, board, &title)?,
        }
        let last = settings.horizon.filter(|_| board != header.topology);
        let last = last.map(|horizon| header.generation + horizon);
        Ok(Self { title, header, engine, last })
    }
}

/// Another thread reads and unpacks the next cells while these are laid out.
fn restore(
    engine: &mut dyn Engine,
    mut reader: snapshot::Reader,
    board: Topology,
    title: &str,
) -> Result<(), Error> {
    let (send, batches) = std::sync::mpsc::sync_channel(1);
    let is_inside = board.bounds().contains(reader.bounds);
    std::thread::scope(|scope| {
        scope.spawn(move || {
            std::iter::from_fn(|| reader.next_cells().transpose())
                .try_for_each(|batch| send.send(batch))
        });
        for batch in batches {
            let cells = batch.map_err(|error| error.in_file(title))?;
            engine.set(
                &if is_inside { cells } else { wrapped(&cells, Point::default(), board) },
                true,
            )?;
        }
        Ok(())
    })
}

fn lay_out(
    engine: &mut dyn Engine,
    pattern: &Pattern,
    topology: Topology,
    settings: &Settings,
) -> Result<(), Error> {
    let memory = settings.cpu_options().memory;
    let is_inverted = pattern.header.rule.is_stored_inverted(pattern.header.generation);
    let Topology::Torus(torus) = topology else {
        return Ok(match &pattern.body {
            _ if is_inverted => return Err(Error::B0OnThePlane(pattern.header.rule)),
            Body::Cells(cells) => engine.set(cells, true),
            Body::Tree(tree) => engine.plant(tree, memory),
        }?);
    };
    let cells = match &pattern.body {
        Body::Cells(cells) => wrapped(cells, pattern.offset_on(torus), topology),
        Body::Tree(tree) => wrapped(&engine::expand(tree, memory)?, Point::default(), topology),
    };
    if is_inverted {
        return Ok(torus
            .bounds()
            .bands(BAND_CELLS)
            .try_for_each(|band| engine.set(&cells.complement(band), true))?);
    }
    Ok(engine.set(&cells, true)?)
}

/// Moves cells by `offset`, and then within the board's bounds.
fn wrapped(cells: &Cells, offset: Point, topology: Topology) -> Cells {
    let mut moved = CellsBuilder::default();
    for word in cells.words().iter().map(|word| word.moved(offset)) {
        let pieces = topology.pieces(word.bounds());
        moved
            .extend(pieces.map(|piece| word.moved(-piece.offset()).clipped(piece.board.columns())));
    }
    moved.finish()
}

/// A torus for the GPU on which a pattern of the plane keeps its place, and cannot meet itself
/// within the horizon.
fn stand_in_for_the_plane(bounds: Rect, rule: Rule, settings: &Settings) -> Result<Torus, Error> {
    let Some(horizon) = settings.horizon else {
        let least = settings.default_torus();
        let side =
            |pattern: i64, least: i64| least.max(2 * pattern).min(Torus::MAX_SIDE.max(pattern));
        return Torus::new(side(bounds.width, least.width()), side(bounds.height, least.height()))
            .map_err(|_| Error::TooWideForGpu(bounds.width.max(bounds.height) as u128));
    };
    let horizon = u128::from(horizon);
    let side = |cells: std::ops::Range<i64>, across: i64| {
        // Nothing outruns a cell a generation. In Life nothing gains on a diagonal line at more than
        // half that, and a pattern's corners are within `across / 2` of two such lines.
        let life = horizon / 2 + across as u128 / 2 + 2;
        let growth = if rule == Rule::LIFE { life.min(horizon) } else { horizon };
        2 * (u128::from(cells.start.unsigned_abs().max(cells.end.unsigned_abs())) + growth + 1)
    };
    let (width, height) =
        (side(bounds.columns(), bounds.height), side(bounds.rows(), bounds.width));
    let clamp = |side: u128| side.min(i64::MAX as u128) as i64;
    Torus::new(clamp(width), clamp(height)).map_err(|_| Error::TooWideForGpu(width.max(height)))
}

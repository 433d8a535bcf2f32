//! A garden as a [`World`](super::World).

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Instant;

use super::{Edit, Error, Settings, WorldKind, weave_world};
use crate::engine::EngineKind;
use crate::formats::frame::Container;
use crate::formats::{AtomicFile, FileKind, Format};
use crate::garden::{self, Checkpoint, Garden, GardenShape, Plan};
use crate::geometry::{Point, Rect};
use crate::pattern::Generation;
use crate::progress::Progress;
use crate::topology::Topology;
use crate::view::{ShadeTarget, View};

/// A garden with its title.
pub struct GardenWorld {
    title: String,
    pub garden: Garden,
}

pub(super) fn from_plan(
    title: String,
    plan: &Plan,
    settings: &Settings,
) -> Result<GardenWorld, Error> {
    let shape = settings.size.map_or(Ok(GardenShape::Fenced), |size| {
        GardenShape::torus([size.width(), size.height()])
    })?;
    let terrain = settings
        .source_options
        .terrain
        .as_deref()
        .map(|name| weave_world::terrain(name, shape.size(), settings));
    let plan =
        Plan { terrain: terrain.transpose()?.unwrap_or(plan.terrain.clone()), ..plan.clone() };
    let plant = |options: &_| Garden::new(&plan, shape, &settings.soup, options);
    Ok(GardenWorld { title, garden: settings.garden_for(shape, None, plant)? })
}

pub(super) fn opened(
    title: String,
    frame: Container,
    settings: &Settings,
) -> Result<GardenWorld, Error> {
    let named = |error| match error {
        garden::Error::Format(error) => Error::Format(error.in_file(&title)),
        other => other.into(),
    };
    let shape = Garden::shape_of(&frame).map_err(named)?;
    let bare = |options: &_| Garden::bare(shape, Default::default(), options);
    let mut garden = settings.garden_for(shape, None, bare)?;
    garden.reread(frame).map_err(named)?;
    Ok(GardenWorld { garden, title })
}

pub(super) fn from_snapshot(
    title: String,
    checkpoint: &Checkpoint,
    settings: &Settings,
) -> Result<GardenWorld, Error> {
    let bare = |options: &_| Garden::bare(checkpoint.shape, Default::default(), options);
    let mut garden = settings.garden_for(checkpoint.shape, checkpoint.backup(), bare)?;
    garden.restore(checkpoint)?;
    Ok(GardenWorld { garden, title })
}

/// These are the methods that [`World`](super::World) calls.
impl GardenWorld {
    pub(super) fn title(&self) -> &str {
        &self.title
    }

    pub(super) fn topology(&self) -> Topology {
        self.garden.shape().topology()
    }

    pub(super) fn generation(&self) -> Generation {
        Generation(self.garden.generation().into())
    }

    pub(super) fn engine_kind(&self) -> EngineKind {
        self.garden.engine_kind()
    }

    pub(super) fn processor(&self) -> String {
        self.garden.processor()
    }

    pub(super) fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64, Error> {
        Ok(self.garden.advance(generations, deadline)?.len() as u64)
    }

    pub(super) fn population(&self) -> Result<u128, Error> {
        let [plants, ..] = self.garden.tally().populations();
        Ok(plants.into())
    }

    pub(super) fn bounds(&mut self) -> Result<Option<Rect>, Error> {
        Ok(Some(self.garden.shape().bounds()))
    }

    pub(super) fn shade(&mut self, view: &View, target: &mut dyn ShadeTarget) -> Result<(), Error> {
        Ok(self.garden.shade(view, target)?)
    }

    pub(super) fn edit(&mut self, edit: &Edit) -> Result<(), Error> {
        Ok(match edit {
            Edit::Place(cells, thing) => {
                self.garden.place(&cells.wrapped(Point::default(), self.topology()), *thing)
            }
            Edit::Species(rules) => self.garden.set_rules(**rules),
            Edit::Clear => self.garden.clear(),
            _ => return Err(Error::WrongKind("that edit", WorldKind::GARDEN)),
        }?)
    }

    pub(super) fn save(&mut self, path: &Path, progress: Progress) -> Result<(), Error> {
        let failed = Error::saving(path);
        if !FileKind::of(path).is_ok_and(|kind| kind.format == Format::Snapshot) {
            return Err(failed(io::Error::other("a garden's name must end in .tlife")));
        }
        let file = AtomicFile::create(path).map_err(failed)?;
        let mut out = BufWriter::new(file.file());
        match self.garden.write(&mut out, progress) {
            Err(garden::Error::Io(cause)) => return Err(failed(cause)),
            outcome => outcome?,
        }
        out.flush().map_err(failed)?;
        drop(out);
        file.commit().map_err(failed)
    }
}

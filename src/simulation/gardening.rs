//! A garden as a [`World`].

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Instant;

use super::world::{Facet, Moment, State};
use super::{Edit, Error, Settings, World, weaving};
use crate::engine::{Canvas, EngineKind, View};
use crate::formats::frame::Frame;
use crate::formats::{AtomicFile, FileKind, Format};
use crate::garden::{self, Checkpoint, Garden, Ground, Plan};
use crate::geometry::{Point, Rect};
use crate::pattern::Generation;
use crate::topology::Topology;

pub struct GardenWorld {
    title: String,
    garden: Garden,
}

pub(super) fn planted(
    title: String,
    plan: &Plan,
    settings: &Settings,
) -> Result<GardenWorld, Error> {
    if settings.rule.is_some() {
        return Err(Error::NotForGardens("--rule"));
    }
    let ground = settings
        .size
        .map_or(Ok(Ground::Fenced), |size| Ground::torus([size.width(), size.height()]))?;
    let terrain =
        settings.terrain.as_deref().map(|name| weaving::terrain(name, ground.size(), settings));
    let plan =
        Plan { terrain: terrain.transpose()?.unwrap_or(plan.terrain.clone()), ..plan.clone() };
    let plant = |home: &_| Garden::new(&plan, ground, &settings.soup, home);
    Ok(GardenWorld { title, garden: settings.garden_for(ground, None, plant)? })
}

pub(super) fn opened(
    title: String,
    frame: Frame,
    settings: &Settings,
) -> Result<GardenWorld, Error> {
    let named = |error| match error {
        garden::Error::Format(error) => Error::Format(error.in_file(&title)),
        other => other.into(),
    };
    let ground = Garden::ground_of(&frame).map_err(named)?;
    let bare = |home: &_| Garden::bare(ground, Default::default(), home);
    let mut garden = settings.garden_for(ground, None, bare)?;
    garden.reread(frame).map_err(named)?;
    Ok(GardenWorld { garden, title })
}

pub(super) fn revived(
    title: String,
    checkpoint: &Checkpoint,
    settings: &Settings,
) -> Result<GardenWorld, Error> {
    let bare = |home: &_| Garden::bare(checkpoint.ground, Default::default(), home);
    let mut garden = settings.garden_for(checkpoint.ground, checkpoint.backup(), bare)?;
    garden.restore(checkpoint)?;
    Ok(GardenWorld { garden, title })
}

impl World for GardenWorld {
    fn facet(&mut self) -> Facet<'_> {
        Facet::Garden(&mut self.garden)
    }

    fn title(&self) -> &str {
        &self.title
    }

    fn topology(&self) -> Topology {
        self.garden.ground().topology()
    }

    fn generation(&self) -> Generation {
        Generation(self.garden.generation().into())
    }

    fn engine_kind(&self) -> EngineKind {
        self.garden.engine_kind()
    }

    fn processor(&self) -> String {
        self.garden.processor()
    }

    fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64, Error> {
        Ok(self.garden.advance(generations, deadline)?.len() as u64)
    }

    fn populations(&mut self) -> Result<Vec<u128>, Error> {
        Ok(self.garden.tally().populations().map(u128::from).to_vec())
    }

    fn bounds(&mut self) -> Result<Option<Rect>, Error> {
        Ok(Some(self.garden.ground().bounds()))
    }

    fn shade(&mut self, view: &View, canvas: &mut Canvas) -> Result<(), Error> {
        Ok(self.garden.shade(view, canvas)?)
    }

    fn edit(&mut self, edit: &Edit) -> Result<(), Error> {
        Ok(match edit {
            Edit::Place(cells, thing) => {
                self.garden.place(&cells.wrapped(Point::default(), self.topology()), *thing)
            }
            Edit::Species(rules) => self.garden.set_rules(**rules),
            Edit::Clear => self.garden.clear(),
            _ => Ok(()),
        }?)
    }

    fn moment(&mut self) -> Result<Moment, Error> {
        Ok(Moment {
            title: self.title.clone(),
            generation: self.generation(),
            state: State::Garden(self.garden.checkpoint()?),
        })
    }

    fn restore(&mut self, moment: &Moment) -> Result<(), Error> {
        let State::Garden(checkpoint) = &moment.state else { return Ok(()) };
        Ok(self.garden.restore(checkpoint)?)
    }

    fn save(&mut self, path: &Path, cancelled: &dyn Fn() -> bool) -> Result<(), Error> {
        let failed = Error::saving(path);
        if !FileKind::of(path).is_ok_and(|kind| kind.format == Format::Snapshot) {
            return Err(failed(io::Error::other("a garden's name must end in .tlife")));
        }
        let file = AtomicFile::create(path).map_err(failed)?;
        let mut out = BufWriter::new(file.file());
        match self.garden.write(&mut out, cancelled) {
            Err(garden::Error::Io(cause)) => return Err(failed(cause)),
            outcome => outcome?,
        }
        out.flush().map_err(failed)?;
        drop(out);
        file.commit().map_err(failed)
    }
}

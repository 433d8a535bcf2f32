//! A garden as a [`World`].

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use super::world::{Facet, Moment, State};
use super::{Edit, Error, Settings, World, weaving};
use crate::engine::{Canvas, EngineKind, View};
use crate::formats::frame::Frame;
use crate::formats::{AtomicFile, FileKind, Format};
use crate::garden::{self, Garden, Ground, Home, Plan};
use crate::geometry::{Point, Rect};
use crate::gpu::Class;
use crate::memory::Bytes;
use crate::pattern::Generation;
use crate::topology::Topology;

/// Below this many cells, or cell updates, a garden is not worth a GPU's while.
const GPU_CELLS: u64 = 1 << 18;
const GPU_UPDATES: u64 = 1 << 28;

pub struct GardenWorld {
    title: String,
    garden: Garden,
}

/// What `settings` would step a garden on.
fn home_for(ground: Ground, settings: &Settings) -> Result<Home, Error> {
    let cells = ground.size().map(u64::from).into_iter().product::<u64>();
    let is_large = cells >= GPU_CELLS
        && cells.saturating_mul(settings.horizon.unwrap_or(u64::MAX)) >= GPU_UPDATES;
    let budget =
        |gpu: &crate::gpu::Gpu| settings.memory.unwrap_or_else(|| gpu.facts.memory_budget());
    let gpu = match settings.engine {
        Some(EngineKind::HashLife) => return Err(Error::NotForGardens("HashLife")),
        Some(EngineKind::Gpu) => Some(settings.open_gpu()?),
        None if is_large => settings.open_gpu().ok().filter(|gpu| {
            let fits = ground.memory(true) <= budget(gpu)
                && ground.size().iter().all(|&side| side <= gpu.facts.max_texture_side);
            fits && gpu.facts.class != Class::Software
        }),
        _ => None,
    };
    let memory = gpu.as_ref().map_or_else(|| settings.memory.unwrap_or_else(Bytes::spare), budget);
    Ok(Home { gpu, workers: settings.workers.clone(), memory })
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
    let home = home_for(ground, settings)?;
    let terrain =
        settings.terrain.as_deref().map(|name| weaving::terrain(name, ground.size(), settings));
    let plan =
        Plan { terrain: terrain.transpose()?.unwrap_or(plan.terrain.clone()), ..plan.clone() };
    Ok(GardenWorld { title, garden: Garden::new(&plan, ground, &settings.soup, &home)? })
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
    let home = home_for(Garden::ground_of(&frame).map_err(named)?, settings)?;
    Ok(GardenWorld { garden: Garden::read(frame, &home).map_err(named)?, title })
}

pub(super) fn revived(
    title: String,
    bytes: &Arc<[u8]>,
    settings: &Settings,
) -> Result<GardenWorld, Error> {
    opened(title, Frame::of_bytes(bytes.clone())?, settings)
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
        let mut bytes = Vec::new();
        self.garden.write(&mut bytes, &|| false)?;
        Ok(Moment {
            title: self.title.clone(),
            generation: self.generation(),
            state: State::Garden(bytes.into()),
        })
    }

    fn restore(&mut self, moment: &Moment) -> Result<(), Error> {
        let State::Garden(bytes) = &moment.state else { return Ok(()) };
        Ok(self.garden.reread(Frame::of_bytes(bytes.clone())?)?)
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

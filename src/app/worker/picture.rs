//! What the worker publishes: shaded views, and the figures of the same generation.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::{FRAME, Series, Session};
use crate::engine::{Canvas, EngineKind, View};
use crate::garden::{Cell, Rules};
use crate::geometry::{Point, Rect};
use crate::gpu::Gpu;
use crate::meta::Outer;
use crate::pattern::{Cells, Generation};
use crate::render::{Camera, Pixels};
use crate::rule::Rule;
use crate::simulation::{Error, Facet, Standing};
use crate::topology::Topology;
use crate::weave::Tiles;

/// From this many pixels to a cell, the cells themselves come with the picture.
const CLOSE_UP_SCALE: f64 = 8.0;

/// What the window wants to see.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sight {
    pub board: u64,
    pub camera: Camera,
    /// Of one pane.
    pub size: Pixels,
    /// Whether the camera is to be moved to the chosen object, or else to all that lives.
    pub follows: bool,
    pub side_by_side: bool,
    pub minimap: Option<Pixels>,
}

#[derive(Clone, Debug)]
pub enum Subject {
    Life { rule: Rule, outer: Option<Outer> },
    Garden(Box<Rules>),
    Weave { tiles: Arc<Tiles>, is_life: bool },
}

/// The cells in and around the picture.
#[derive(Clone, Debug)]
pub enum CloseUp {
    Life(Cells),
    /// In reading order.
    Garden(Vec<Cell>),
}

#[derive(Clone, Debug)]
pub struct ForkStatus {
    pub cell: Point,
    /// `None` if there are too many cells to compare.
    pub differences: Option<u128>,
    pub series: Series,
}

#[derive(Clone, Debug)]
pub struct Status {
    pub board: u64,
    /// How much of the window's work had been done.
    pub heard: u64,
    pub title: String,
    /// This is the file that the board was last saved in, or else opened from.
    pub file: Option<PathBuf>,
    pub generation: Generation,
    /// See [`World::populations`](crate::simulation::World::populations).
    pub populations: Vec<u128>,
    pub series: Series,
    /// Measured generations a second.
    pub rate: f64,
    pub topology: Topology,
    pub engine: EngineKind,
    pub processor: String,
    pub subject: Subject,
    pub standing: Standing,
    /// Whether there are edits that are in no file.
    pub is_dirty: bool,
    pub close_up: Option<(Rect, CloseUp)>,
    /// The cells of the probe, if the board was staged with one.
    pub probed: Option<Cells>,
    pub fork: Option<ForkStatus>,
    /// Where the chosen object is, while it lasts.
    pub object: Option<Rect>,
    /// What the camera was moved to.
    pub followed: Option<Rect>,
}

pub struct Picture {
    /// The world, and the twin of a fork that is shown beside it.
    pub canvases: [Canvas; 2],
    pub status: Option<Arc<Status>>,
    /// Until the window has drawn it, the worker spends no time on another of the same view.
    pub is_unseen: bool,
    pub minimap: Canvas,
    /// The camera of a minimap that the window has not yet drawn.
    pub new_minimap: Option<Camera>,
}

impl Picture {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let [first, second, minimap] = [(); 3].map(|()| Canvas::new(gpu));
        Self {
            canvases: [first, second],
            status: None,
            is_unseen: false,
            minimap,
            new_minimap: None,
        }
    }
}

pub(super) struct Studio {
    published: Arc<Mutex<Picture>>,
    spare: Picture,
    sight: Option<Sight>,
    /// A running board is not shaded again before this.
    next_picture: Instant,
    next_minimap: Instant,
    /// The generation, the revision and the size of the last minimap.
    mapped: Option<(Generation, u64, Pixels)>,
}

impl Studio {
    pub fn new(gpu: &Gpu, published: Arc<Mutex<Picture>>) -> Self {
        let now = Instant::now();
        Self {
            published,
            spare: Picture::new(gpu),
            sight: None,
            next_picture: now,
            next_minimap: now,
            mapped: None,
        }
    }

    fn lock(&self) -> MutexGuard<'_, Picture> {
        self.published.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The window will never take what it has not yet drawn of the old board.
    pub fn forget(&mut self) {
        (self.sight, self.mapped, self.next_picture) = (None, None, Instant::now());
        let mut picture = self.lock();
        (picture.is_unseen, picture.new_minimap) = (false, None);
    }

    pub fn reattach(&mut self, gpu: &Gpu) {
        *self.lock() = Picture::new(gpu);
        (self.spare, self.mapped) = (Picture::new(gpu), None);
    }
}

impl Session {
    pub(super) fn see(&mut self, sight: Sight) {
        self.is_behind = true;
        self.studio.sight = Some(sight).filter(|sight| sight.board == self.board);
    }

    pub(super) fn is_picture_wanted(&self) -> bool {
        Instant::now() >= self.studio.next_picture && !self.studio.lock().is_unseen
    }

    pub(super) fn publish(&mut self) -> Result<(), Error> {
        let Some(sight) = self.studio.sight else { return Ok(()) };
        let started = Instant::now();
        let topology = self.timeline.world().topology();
        let object = self.find_object()?;
        let followed = match object {
            _ if !sight.follows => None,
            Some(object) => Some(object),
            None => self.timeline.world().bounds()?,
        };
        let camera = followed.map_or(sight.camera, |cells| sight.camera.centred_on(cells));
        let fork = self.shade(&camera.view(sight.size, topology), sight.side_by_side)?;
        let region =
            (camera.scale() >= CLOSE_UP_SCALE).then(|| camera.cells_seen(sight.size).grown(1));
        let (standing, is_dirty) = (self.timeline.standing(), self.is_dirty());
        let world = self.timeline.world();
        let (subject, close_up) = match world.facet() {
            Facet::Life(life) => {
                let cells = region.map(|region| life.cells_across(region)).transpose()?;
                (
                    Subject::Life { rule: life.header().rule, outer: life.outer()? },
                    cells.map(CloseUp::Life),
                )
            }
            Facet::Weave(weaving) => (
                Subject::Weave {
                    tiles: weaving.loom.tiles().clone(),
                    is_life: weaving.loom.is_life(),
                },
                None,
            ),
            Facet::Garden(garden) => {
                let cells = region.map(|region| garden.cells(region)).transpose()?;
                (Subject::Garden(Box::new(*garden.rules())), cells.map(CloseUp::Garden))
            }
        };
        let probed = world
            .life()
            .zip(self.probe)
            .map(|(life, probe)| life.cells_across(probe))
            .transpose()?;
        let populations = world.populations()?;
        self.series
            .add(world.generation(), populations.iter().map(|&count| count as f64).collect());
        let status = Status {
            board: self.board,
            heard: self.heard,
            title: self.file.as_ref().map_or(world.title().into(), |it| it.display().to_string()),
            file: self.file.clone(),
            generation: world.generation(),
            populations,
            series: self.series.clone(),
            rate: self.meter.rate,
            topology,
            engine: world.engine_kind(),
            processor: world.processor(),
            subject,
            standing,
            is_dirty,
            close_up: region.zip(close_up),
            probed,
            fork,
            object,
            followed,
        };
        // Pictures get at most a third of a running board's time, and less of one that is sought.
        let share = if standing.goal.is_some() { 20 } else { 3 };
        self.studio.next_picture = started + (share * started.elapsed()).max(FRAME - FRAME / 8);
        self.is_behind = false;
        let mut picture = self.studio.published.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::swap(&mut picture.canvases, &mut self.studio.spare.canvases);
        (picture.status, picture.is_unseen) = (Some(status.into()), true);
        drop(picture);
        (self.courier.wake)();
        Ok(())
    }

    fn shade(&mut self, view: &View, side_by_side: bool) -> Result<Option<ForkStatus>, Error> {
        let [first, second] = &mut self.studio.spare.canvases;
        self.timeline.world().shade(view, first)?;
        let Some((fork, series)) = &mut self.fork else { return Ok(None) };
        // A replay may start from before the fork.
        let (now, topology) = (self.timeline.generation(), self.timeline.world().topology());
        let differences = if now >= fork.twin.standing().first {
            fork.compare(&mut self.timeline)?
        } else {
            None
        };
        differences.into_iter().for_each(|count| series.add(now, vec![count as f64]));
        fork.mark(topology, view, first, [true, !side_by_side]);
        if side_by_side {
            fork.twin.world().shade(view, second)?;
            fork.mark(topology, view, second, [false, true]);
        }
        Ok(Some(ForkStatus { cell: fork.cell, differences, series: series.clone() }))
    }

    /// Where the chosen object should be by now, if it is there.
    fn find_object(&mut self) -> Result<Option<Rect>, Error> {
        let now = self.timeline.generation();
        let (Some((sighting, then)), Some(life)) = (&self.object, self.timeline.world().life())
        else {
            return Ok(None);
        };
        let object = &sighting.specimen.object;
        let elapsed = (now.0 as i128 - then.0 as i128).clamp(-1 << 56, 1 << 56) as i64;
        let cells = object.after(elapsed).moved(sighting.offset);
        let is_there =
            cells.without(&life.cells_across(cells.bounds().unwrap_or_default())?).is_empty();
        let periods = elapsed.div_euclid(object.motion.period as i64);
        Ok(is_there.then(|| {
            sighting.specimen.reach.moved(sighting.offset + object.motion.shift * periods)
        }))
    }

    /// Shades the minimap if it is out of date and that is due. Returns how long until it may be.
    pub(super) fn tend_minimap(&mut self) -> Result<Duration, Error> {
        let Some(size) = self.studio.sight.and_then(|sight| sight.minimap) else {
            return Ok(Duration::MAX);
        };
        let started = Instant::now();
        let wanted =
            Some((self.timeline.generation(), self.timeline.standing().shown_revision, size));
        if self.studio.mapped == wanted {
            return Ok(Duration::MAX);
        }
        if started >= self.studio.next_minimap {
            let world = self.timeline.world();
            let topology = world.topology();
            let camera = match topology.torus() {
                Some(torus) => Camera::framing(torus.bounds(), size, 1.0),
                None => Camera::framing(world.bounds()?.unwrap_or_default().grown(8), size, 0.85),
            };
            world.shade(&camera.view(size, topology), &mut self.studio.spare.minimap)?;
            let mut picture = self.studio.published.lock().unwrap_or_else(PoisonError::into_inner);
            std::mem::swap(&mut picture.minimap, &mut self.studio.spare.minimap);
            picture.new_minimap = Some(camera);
            drop(picture);
            (self.courier.wake)();
            self.studio.mapped = wanted;
            self.studio.next_minimap = started + (40 * started.elapsed()).max(12 * FRAME);
        }
        Ok(self.studio.next_minimap.saturating_duration_since(started))
    }
}

//! Shades the views that the window has asked for, and publishes them with their figures.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::Worker;
use crate::app::protocol::ViewRequest;
use crate::app::status::{
    Details, ForkStatus, GardenDetails, LifeDetails, ShadedView, Status, WeaveDetails,
};
use crate::app::worker::FRAME;
use crate::geometry::Rect;
use crate::gpu::Gpu;
use crate::pattern::Generation;
use crate::render::{Camera, Pixels};
use crate::simulation::{Error, GardenWorld, WeaveWorld, World};
use crate::view::View;

/// At this many pixels to a cell or more, the cells themselves are published with the picture.
const CLOSE_UP_SCALE: f64 = 8.0;

pub(super) struct Publisher {
    published: Arc<Mutex<ShadedView>>,
    spare: ShadedView,
    request: Option<ViewRequest>,
    /// A running board is not shaded again before this.
    next_picture: Instant,
    next_minimap: Instant,
    /// The generation, the revision and the size of the last minimap.
    mapped: Option<(Generation, u64, Pixels)>,
}

impl Publisher {
    pub fn new(gpu: &Gpu, published: Arc<Mutex<ShadedView>>) -> Self {
        let now = Instant::now();
        Self {
            published,
            spare: ShadedView::new(gpu),
            request: None,
            next_picture: now,
            next_minimap: now,
            mapped: None,
        }
    }

    fn lock(&self) -> MutexGuard<'_, ShadedView> {
        self.published.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Forgets the old board's view, and marks its picture as seen because the window will never draw it.
    pub fn forget(&mut self) {
        (self.request, self.mapped, self.next_picture) = (None, None, Instant::now());
        let mut picture = self.lock();
        (picture.is_unseen, picture.new_minimap) = (false, None);
    }

    pub fn switch_device(&mut self, gpu: &Gpu) {
        *self.lock() = ShadedView::new(gpu);
        (self.spare, self.mapped) = (ShadedView::new(gpu), None);
    }
}

impl Worker {
    pub(super) fn show(&mut self, request: ViewRequest) {
        self.is_behind = true;
        self.publisher.request = Some(request);
    }

    pub(super) fn is_picture_wanted(&self) -> bool {
        Instant::now() >= self.publisher.next_picture && !self.publisher.lock().is_unseen
    }

    pub(super) fn publish(&mut self) -> Result<(), Error> {
        let Some(request) = self.publisher.request else { return Ok(()) };
        let started = Instant::now();
        let topology = self.timeline.world().topology();
        let object = self.find_object()?;
        let followed = match object {
            _ if !request.follows => None,
            Some(object) => Some(object),
            None => self.timeline.world().bounds()?,
        };
        let camera = followed.map_or(request.camera, |cells| request.camera.centred_on(cells));
        let fork = self.shade(&camera.view(request.size, topology), request.side_by_side)?;
        let region =
            (camera.scale() >= CLOSE_UP_SCALE).then(|| camera.cells_seen(request.size).grown(1));
        let (timeline_status, is_dirty) = (self.timeline.status(), self.is_dirty());
        let done = self.done();
        let world = self.timeline.world();
        let details = details(world, region)?;
        let probed = world
            .life()
            .zip(self.probe)
            .map(|(life, probe)| life.cells_across(probe))
            .transpose()?;
        let populations = world.populations()?;
        self.series
            .add(world.generation(), populations.iter().map(|&(_, count)| count as f64).collect());
        let status = Status {
            board: self.board,
            done,
            title: self.file.as_ref().map_or(world.title().into(), |it| it.display().to_string()),
            file: self.file.clone(),
            generation: world.generation(),
            populations,
            population: world.population()?,
            series: self.series.clone(),
            rate: self.meter.rate,
            topology,
            engine: world.engine_kind(),
            processor: world.processor(),
            details,
            timeline_status,
            is_replaying: timeline_status.goal.is_some() || self.replay_began.is_some(),
            is_dirty,
            close_up: region,
            probed,
            fork,
            object,
            followed,
        };
        // Shading gets at most a third of the time while the board runs, and a twentieth during a seek.
        let share = if timeline_status.goal.is_some() { 20 } else { 3 };
        self.publisher.next_picture = started + (share * started.elapsed()).max(FRAME - FRAME / 8);
        self.is_behind = false;
        let mut picture = self.publisher.published.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::swap(&mut picture.canvases, &mut self.publisher.spare.canvases);
        (picture.status, picture.is_unseen) = (Some(status.into()), true);
        drop(picture);
        (self.outbox.wake)();
        Ok(())
    }

    fn shade(&mut self, view: &View, side_by_side: bool) -> Result<Option<ForkStatus>, Error> {
        let [first, second] = &mut self.publisher.spare.canvases;
        self.timeline.world().shade(view, first)?;
        let Some((fork, series)) = &mut self.fork else { return Ok(None) };
        let (now, topology) = (self.timeline.generation(), self.timeline.world().topology());
        // A replay may start from before the fork, and the twin's own replay comes after it.
        let is_replaying = self.replay_began.is_some() && fork.twin.generation() != now;
        let can_compare = now >= fork.twin.status().first && !is_replaying;
        let differences = if can_compare { fork.compare(&mut self.timeline)? } else { None };
        differences.into_iter().for_each(|count| series.add(now, vec![count as f64]));
        fork.mark(topology, view, first, [true, !side_by_side]);
        if side_by_side {
            fork.twin.world().shade(view, second)?;
            fork.mark(topology, view, second, [false, true]);
        }
        Ok(Some(ForkStatus { cell: fork.cell, differences, series: series.clone() }))
    }

    /// Returns the region where the chosen object should be by now, if it really is there.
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

    /// Shades the minimap if it is out of date and an update is due. Returns the time until one may next be
    /// due.
    pub(super) fn update_minimap(&mut self) -> Result<Duration, Error> {
        let Some(size) = self.publisher.request.and_then(|request| request.minimap) else {
            return Ok(Duration::MAX);
        };
        let started = Instant::now();
        let wanted =
            Some((self.timeline.generation(), self.timeline.status().shown_revision, size));
        if self.publisher.mapped == wanted {
            return Ok(Duration::MAX);
        }
        if started >= self.publisher.next_minimap {
            let world = self.timeline.world();
            let (topology, lattice) = (world.topology(), world.lattice());
            let camera = match topology.finite() {
                Some(grid) => Camera::framing(grid.bounds(), lattice, size, 1.0),
                None => Camera::framing(
                    world.bounds()?.unwrap_or_default().grown(8),
                    lattice,
                    size,
                    0.85,
                ),
            };
            world.shade(&camera.view(size, topology), &mut self.publisher.spare.minimap)?;
            let mut picture =
                self.publisher.published.lock().unwrap_or_else(PoisonError::into_inner);
            std::mem::swap(&mut picture.minimap, &mut self.publisher.spare.minimap);
            picture.new_minimap = Some(camera);
            drop(picture);
            (self.outbox.wake)();
            self.publisher.mapped = wanted;
            self.publisher.next_minimap = started + (40 * started.elapsed()).max(12 * FRAME);
        }
        Ok(self.publisher.next_minimap.saturating_duration_since(started))
    }
}

fn details(world: &mut World, close_up: Option<Rect>) -> Result<Details, Error> {
    Ok(match world {
        World::Life(life) => Details::Life(LifeDetails {
            cells: close_up.map(|it| life.states_across(it)).transpose()?.unwrap_or_default(),
            rule: life.header().rule.clone(),
            rule_folders: life.rule_folders(),
            counts: if life.header().rule.states() > 2 { life.state_counts()? } else { Vec::new() },
            outer: life.outer()?,
        }),
        World::Garden(GardenWorld { garden, .. }) => Details::Garden(GardenDetails {
            cells: close_up.map(|it| garden.cells(it)).transpose()?.unwrap_or_default(),
            rules: Box::new(*garden.rules()),
        }),
        World::Weave(WeaveWorld { solver, .. }) => Details::Weave(WeaveDetails {
            tiles: solver.tiles().clone(),
            is_life: solver.is_life(),
        }),
    })
}

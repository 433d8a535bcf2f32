//! Fills in what a request leaves open: the camera, the start, the speed and the length.

use super::look_ahead::{self, Cycle};
use super::path::{Direction, Key};
use super::{Error, Medium, Request};
use crate::geometry::{Lattice, Point, Rect};
use crate::meta;
use crate::progress::Progress;
use crate::render::{Camera, Pixels};
use crate::simulation::{Simulation, World};

/// The length of a recording that has no loop, and about that of a video that repeats one.
const SECONDS: f64 = 10.0;
/// The share of the picture that a framed pattern takes.
const FRAMED_SHARE: f64 = 0.86;

/// How the camera moves during a recording.
pub enum CameraMotion {
    /// A camera that moves by this many cells a generation.
    Pan(Camera, [f64; 2]),
    Follow(Camera),
    Keys(Vec<Key>),
}

/// The camera, start and length that were chosen for a recording.
pub struct RecordingPlan {
    pub motion: CameraMotion,
    /// Generations to step before the first frame.
    pub lead_in: u64,
    pub frames: u64,
    /// The frames in a seamless loop, if there is one.
    pub loop_frames: Option<u64>,
}

impl RecordingPlan {
    /// Plans the recording. `world` must already be at the start that was asked for, if any.
    pub fn new(request: &Request, world: &mut World, progress: Progress) -> Result<Self, Error> {
        let size = request.output.size.map(f64::from);
        let frames_in = |seconds: f64| (seconds * request.output.fps).round().max(1.0) as u64;
        let is_still = request.output.medium == Medium::Still;
        let unlooped = if is_still { 1 } else { request.frames.unwrap_or(frames_in(SECONDS)) };
        request.check_length(unlooped)?;
        let mut wait_for_glider = 0;
        let (motion, cycle) = match &request.direction {
            Direction::Keys(keys) => (CameraMotion::Keys(keys.clone()), None),
            Direction::ZoomOut => {
                let keys;
                (keys, wait_for_glider) =
                    zoom_out(world.life().ok_or(Error::NotMeta)?, size, request.output.fps)?;
                (CameraMotion::Keys(keys), None)
            }
            direction => match world.life() {
                Some(life) => aim(
                    request,
                    life,
                    size,
                    ((unlooped - 1) as f64 * request.step) as u64,
                    progress,
                )?,
                None => {
                    let (topology, whole) = (world.topology(), world.bounds()?.unwrap_or_default());
                    let region = if let Direction::Region(region) = *direction {
                        region
                    } else {
                        whole.grown(i64::from(!topology.is_finite()))
                    };
                    (
                        CameraMotion::Pan(
                            Camera::framing(region, Lattice::Square, size, 1.0),
                            [0.0; 2],
                        ),
                        None,
                    )
                }
            },
        };
        // A start that was asked for is kept, even if the loop begins later.
        let cycle =
            cycle.filter(|cycle| !is_still && (cycle.lead_in == 0 || request.start.is_none()));
        let loop_frames = cycle.and_then(|Cycle { period, .. }| {
            (1..=frames_in(12.0 * SECONDS)).find(|&frames| {
                let generations = frames as f64 * request.step;
                (generations - generations.round()).abs() < 1e-9
                    && (generations.round() as u64).is_multiple_of(period)
            })
        });
        let frames = match (&motion, loop_frames) {
            _ if is_still || request.frames.is_some() => unlooped,
            (CameraMotion::Keys(keys), _) => {
                frames_in(keys.last().map_or(0.0, |key| key.seconds)) + 1
            }
            (_, Some(frames)) if request.output.medium.is_video() => {
                unlooped.next_multiple_of(frames)
            }
            _ => loop_frames.unwrap_or(unlooped),
        };
        request.check_length(frames)?;
        Ok(Self {
            motion,
            lead_in: cycle.map_or(wait_for_glider, |cycle| cycle.lead_in),
            frames,
            loop_frames,
        })
    }
}

fn aim(
    request: &Request,
    simulation: &mut Simulation,
    size: Pixels,
    generations: u64,
    progress: Progress,
) -> Result<(CameraMotion, Option<Cycle>), Error> {
    let (topology, lattice) = (simulation.topology(), simulation.header().rule.lattice());
    let frame = |live: Option<Rect>| match (live, topology.finite()) {
        (Some(live), None) => {
            Camera::framing(live.grown(2), lattice, size, FRAMED_SHARE).on_whole_pixels()
        }
        _ => Camera::fitting(live, (topology, lattice), size, 1.0),
    };
    let still = |camera| CameraMotion::Pan(camera, [0.0; 2]);
    if let Direction::Region(region) = request.direction {
        let camera = Camera::framing(region, lattice, size, 1.0);
        let cycle = look_ahead::cycle_in(simulation, camera.cells_seen(size))?;
        return Ok((still(camera), cycle.map(|(cycle, _)| cycle).filter(|cycle| cycle.period > 1)));
    }
    let own_period =
        look_ahead::own_motion(simulation)?.map(|motion| (motion.period, motion.shift));
    if let Some((period, moved)) = own_period
        .filter(|(_, moved)| request.direction != Direction::Fit || *moved == Point::default())
    {
        let drift = [moved.x, moved.y].map(|cells| cells as f64 / period as f64);
        let camera = frame(look_ahead::extent(simulation, period, drift, progress)?);
        return Ok((CameraMotion::Pan(camera, drift), Some(Cycle { lead_in: 0, period })));
    }
    if request.direction == Direction::Follow {
        return Ok((
            CameraMotion::Follow(frame(
                simulation.bounds()?.map(|live| live.grown(live.width.max(live.height) / 2)),
            )),
            None,
        ));
    }
    if let Some(region) =
        look_ahead::with_some_stream(simulation)?.filter(|_| request.direction == Direction::Auto)
    {
        let camera = frame(Some(region));
        // Ash oscillates too, but no gun has so short a period, and only a gun keeps growing.
        if let Some((cycle, true)) = look_ahead::cycle_in(simulation, camera.cells_seen(size))?
            .filter(|(cycle, _)| cycle.period > 8)
        {
            return Ok((still(camera), Some(cycle)));
        }
    }
    Ok((still(frame(look_ahead::extent(simulation, generations, [0.0; 2], progress)?)), None))
}

/// Returns the keys of a zoom that starts at a glider inside one metapixel, and draws back and speeds up
/// until the outer board is seen to run. Also returns the generations until that glider is there.
pub fn zoom_out(
    simulation: &mut Simulation,
    size: Pixels,
    fps: f64,
) -> Result<(Vec<Key>, u64), Error> {
    let outer = simulation.outer()?.ok_or(Error::NotMeta)?;
    let whole = simulation.bounds()?.unwrap_or_default();
    let home = outer.cells.points().min_by_key(|cell| {
        let middle = meta::cells_of(*cell).corner() + Point::new(meta::PITCH / 2, meta::PITCH / 2);
        (2 * (middle.x - whole.x) - whole.width).abs()
            + (2 * (middle.y - whole.y) - whole.height).abs()
    });
    let pixel = meta::cells_of(home.unwrap_or(outer.grid.corner()));
    let (glider, wait) = look_ahead::lone_glider(simulation, pixel)?.ok_or(Error::NoGlider)?;
    let close = [glider.x as f64 + 0.5, glider.y as f64 + 0.5];
    let far =
        [whole.x as f64 + whole.width as f64 / 2.0, whole.y as f64 + whole.height as f64 / 2.0];
    let widest = 1.06 * (whole.width as f64).max(whole.height as f64 * size[0] / size[1]);
    let middle = [pixel.x, pixel.y].map(|edge| (edge + meta::PITCH / 2) as f64);
    let one_pixel = (1.3 * meta::PITCH as f64 * size[0] / size[1]).min(widest / 1.2);
    let key =
        |seconds, centre, width, rate: f64| Key { seconds, centre, width, step: Some(rate / fps) };
    let keys = vec![
        key(0.0, close, 30.0, 5.0),
        key(2.5, close, 44.0, 9.0),
        key(9.0, close, 520.0, 90.0),
        key(15.0, middle, one_pixel, 1500.0),
        key(20.0, far, widest, 1.2 * meta::PERIOD as f64),
        key(25.0, far, widest, 1.2 * meta::PERIOD as f64),
    ];
    Ok((keys, wait))
}

//! Video and images of a board, drawn by the window's own renderer.
//!
//! Nothing here looks at a clock, so the same request gives the same frames on any machine.

mod caption;
mod encoder;
mod frame_writer;
mod images;
mod look_ahead;
mod opening;
mod path;
mod script;
mod video;

use std::io;
use std::path::PathBuf;

use caption::Caption;
pub use encoder::{Encoder, Frame, Medium, Output};
pub(crate) use frame_writer::FrameWriter;
pub use path::{Direction, Key};
#[cfg(feature = "window")]
pub(crate) use script::zoom_out;
use script::{CameraMotion, RecordingPlan};
use serde::Serialize;

use crate::gpu::{Canvas, Gpu};
use crate::meta;
use crate::pattern::{Cells, Generation};
use crate::progress::Progress;
use crate::remedy::{HasRemedy, Remedy};
use crate::render::{Camera, ColourBuffer, Colouring, PlacedBuffer, Theme};
use crate::simulation::{self, World};

/// After this many frames nothing is left of a trail.
const MEMORY_FRAMES: u64 = 90;

/// Why a recording could not be made or finished.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot record {}: {cause}", .path.display())]
    Save { path: PathBuf, cause: io::Error },
    #[error("a zoom out needs metapixels")]
    NotMeta,
    #[error("no lone glider was found inside the metapixel to start the zoom from")]
    NoGlider,
    #[error("a recording may span at most 2^53 generations")]
    TooLong,
    #[error("stopped before the first frame; nothing was written")]
    Stopped,
    /// The world failed part way. The `outcome` says so, and where its frames are kept.
    #[error("{outcome}")]
    CutShort { cause: simulation::Error, outcome: Box<Error> },
    #[error(transparent)]
    Simulation(#[from] simulation::Error),
}

impl HasRemedy for Error {
    fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::NotMeta => Some(Remedy::UseMetapixels),
            Self::CutShort { cause, .. } | Self::Simulation(cause) => cause.remedy(),
            _ => None,
        }
    }
}

impl Error {
    pub(crate) fn saving(output: &Output, cause: io::Error) -> Self {
        Self::Save { path: output.path.clone(), cause }
    }
}

/// What to record, and how.
#[derive(Clone, Debug)]
pub struct Request {
    pub output: Output,
    pub direction: Direction,
    /// The number of frames. The default is one loop if the picture has one, and otherwise ten seconds.
    pub frames: Option<u64>,
    /// The generations in a frame. Below 1, each generation is shown for several frames.
    pub step: f64,
    /// Generations to step first. By default, until the picture starts to loop.
    pub start: Option<u64>,
    /// How many generations in a row each frame is the mean of.
    pub average: u32,
    pub theme: Theme,
    /// Text to show beside the generation, if that is shown.
    pub caption: Option<String>,
}

impl Request {
    /// Creates a request for one generation a frame, with all else chosen to suit the board.
    pub fn new(output: Output) -> Self {
        let (direction, frames, start, theme, caption) = Default::default();
        Self { output, direction, frames, step: 1.0, start, average: 1, theme, caption }
    }

    /// Refuses more than 2^53 generations, because time is kept in floats, which are exact only that far.
    fn check_length(&self, frames: u64) -> Result<(), Error> {
        let keys = if let Direction::Keys(keys) = &self.direction { &keys[..] } else { &[] };
        let fastest = keys.iter().filter_map(|key| key.step).fold(self.step, f64::max);
        if frames as f64 * fastest > 53f64.exp2() { Err(Error::TooLong) } else { Ok(()) }
    }
}

/// Steps generations that come before the first frame. Fails with `Error::Stopped` if `progress` ends that
/// early.
fn step_or_stop(world: &mut World, generations: u64, progress: Progress) -> Result<(), Error> {
    let taken = world.run(generations, progress.for_a_part())?;
    if taken == generations { Ok(()) } else { Err(Error::Stopped) }
}

/// A summary of a finished recording.
#[derive(Clone, Debug, Serialize)]
pub struct Recording {
    pub frames: u64,
    pub first_generation: Generation,
    /// The generation of the last frame.
    pub generation: Generation,
    /// Whether the last frame runs on into the first.
    pub loops: bool,
}

/// Records `world` with `encoder`, which [`Output::open`] gives. If `progress` ends the recording
/// early, what there is of it is still a whole file. If the world fails, that file has another name,
/// which the error gives.
pub fn record(
    world: &mut World,
    gpu: &Gpu,
    request: &Request,
    encoder: Box<dyn Encoder>,
    progress: Progress,
) -> Result<Recording, Error> {
    let (script, warm_up_frames) = get_ready(world, request, progress)?;
    let progress = progress.out_of(script.frames);
    let mut writer = FrameWriter::new(gpu, &request.output, encoder);
    let mut caption = request.caption.clone().map(|text| Caption::new(text, request));
    let mut recorder = Recorder {
        request,
        canvas: Canvas::new(gpu),
        colour_buffer: ColourBuffer::new(gpu),
        motion: script.motion,
        zero: world.generation(),
    };
    let mut made = Recording {
        frames: 0,
        first_generation: recorder.zero,
        generation: recorder.zero,
        loops: false,
    };
    let (mut elapsed, mut opening) = (0.0, None);
    let mut record_frames = || {
        for frame in 0..warm_up_frames + script.frames {
            let due = recorder.due(world, elapsed);
            let progress = progress.at(made.frames).for_a_part();
            let goes_on = world.run(due, progress)? == due;
            match (goes_on && progress.keep_going(), made.frames) {
                (false, 0) => return Err(Error::Stopped),
                (false, _) => break,
                (true, _) => {}
            }
            let (camera, step) = recorder.aim(
                world,
                frame.saturating_sub(warm_up_frames),
                elapsed - warm_up_frames as f64 * request.step,
            )?;
            let generation = world.generation();
            if frame == warm_up_frames && script.loop_frames.is_some() {
                opening = Some(recorder.cells_seen(world, camera)?);
            }
            let lettering = caption
                .as_mut()
                .filter(|_| frame >= warm_up_frames)
                .map(|caption| caption.lettering(world));
            recorder.shade_frame(world, camera, step)?;
            if frame >= warm_up_frames {
                writer.add(
                    PlacedBuffer { colour_buffer: &recorder.colour_buffer, camera },
                    lettering.transpose()?,
                    1,
                )?;
                made.first_generation =
                    if made.frames == 0 { generation } else { made.first_generation };
                (made.frames, made.generation) = (made.frames + 1, generation);
            }
            elapsed = if matches!(recorder.motion, CameraMotion::Keys(_)) {
                elapsed + step
            } else {
                (frame + 1) as f64 * step
            };
        }
        Ok(())
    };
    match record_frames() {
        Err(Error::Simulation(cause)) => {
            return Err(Error::CutShort { outcome: writer.salvage(&cause).into(), cause });
        }
        outcome => outcome.and_then(|()| writer.finish())?,
    }
    let is_whole_loops =
        script.loop_frames.is_some_and(|frames| made.frames.is_multiple_of(frames));
    if is_whole_loops && (warm_up_frames >= MEMORY_FRAMES || !request.theme.has_memory()) {
        // The look-ahead went only so far, so check that the next frame really equals the first.
        let due = recorder.due(world, elapsed);
        world.run(due, progress.at(made.frames).for_a_part())?;
        let (camera, _) = recorder.aim(world, made.frames, made.frames as f64 * request.step)?;
        made.loops = opening == Some(recorder.cells_seen(world, camera)?);
    }
    Ok(made)
}

/// Steps to where the recording begins. Returns its script, and the number of unrecorded frames to colour
/// before its first, which a theme with memory needs to build up its history.
fn get_ready(
    world: &mut World,
    request: &Request,
    progress: Progress,
) -> Result<(RecordingPlan, u64), Error> {
    let (start, step) = (request.start.unwrap_or(0), request.step as u64);
    let has_keys = matches!(request.direction, Direction::Keys(_) | Direction::ZoomOut);
    let can_warm_up = world.life().is_some()
        && request.theme.has_memory()
        && !has_keys
        && step > 0
        && step as f64 == request.step;
    let early = if can_warm_up { MEMORY_FRAMES.min(start / step) } else { 0 };
    step_or_stop(world, start - early * step, progress)?;
    if let Some(life) = world.life().filter(|_| early > 0) {
        let mut at_start = World::Life(life.copy()?);
        step_or_stop(&mut at_start, early * step, progress)?;
        return Ok((RecordingPlan::new(request, &mut at_start, progress)?, early));
    }
    let mut script = RecordingPlan::new(request, world, progress)?;
    world.step(script.lead_in)?;
    // If no start was given, whole laps of the loop can build up the theme's history first.
    let laps = script.loop_frames.filter(|_| request.theme.has_memory() && request.start.is_none());
    let warm_up_frames = laps.map_or(0, |frames| MEMORY_FRAMES.next_multiple_of(frames));
    if let CameraMotion::Pan(camera, drift) = &mut script.motion {
        camera.shift(drift.map(|speed| speed * warm_up_frames as f64 * request.step));
    }
    Ok((script, warm_up_frames))
}

struct Recorder<'a> {
    request: &'a Request,
    canvas: Canvas,
    colour_buffer: ColourBuffer,
    motion: CameraMotion,
    /// The generation of the first frame.
    zero: Generation,
}

impl Recorder<'_> {
    /// Returns how many generations to step to show the moment `elapsed` generations after `zero`.
    fn due(&self, world: &World, elapsed: f64) -> u64 {
        let whole = (elapsed + 1e-6) as u64;
        // Once frames are far apart, showing a metapixel's guns in one phase keeps it from strobing.
        let is_fast = self.request.direction == Direction::ZoomOut && whole > 8 * meta::GUN_PERIOD;
        let shown = if is_fast { whole / meta::GUN_PERIOD * meta::GUN_PERIOD } else { whole };
        (self.zero + shown).0.saturating_sub(world.generation().0) as u64
    }

    /// The camera for a frame, and the generations from it to the next.
    fn aim(&mut self, world: &mut World, frame: u64, elapsed: f64) -> Result<(Camera, f64), Error> {
        let Request { output, step, .. } = self.request;
        Ok(match &mut self.motion {
            CameraMotion::Pan(camera, drift) => {
                let mut camera = *camera;
                camera.shift(drift.map(|speed| speed * elapsed));
                (camera, *step)
            }
            CameraMotion::Follow(camera) => {
                if let Some(live) = world.bounds()? {
                    camera.approach(live, 0.5, output.size.map(f64::from));
                }
                (*camera, *step)
            }
            CameraMotion::Keys(keys) => {
                let key = Key::between(keys, frame as f64 / output.fps, *step);
                (
                    key.camera(output.size.map(f64::from)).with_lattice(world.lattice()),
                    key.step.unwrap_or(*step),
                )
            }
        })
    }

    /// Returns the live cells in the picture (on a finite board, all of them), measured from that region's corner.
    fn cells_seen(&self, world: &mut World, camera: Camera) -> Result<Cells, Error> {
        let Some(life) = world.life() else { return Ok(Cells::default()) };
        let region = look_ahead::cells_behind(
            life,
            camera.cells_seen(self.request.output.size.map(f64::from)),
        );
        Ok(life.cells(region)?.moved(-region.corner()))
    }

    /// Colours the board into the colour buffer, averaged with the generations after it if that was
    /// requested.
    fn shade_frame(&mut self, world: &mut World, camera: Camera, step: f64) -> Result<(), Error> {
        let Request { output, theme, average, .. } = self.request;
        let topology = world.topology();
        let view = camera.view(output.size.map(f64::from), topology);
        let samples = (*average).min(step as u32).max(1);
        for sample in 0..samples {
            world.step((sample > 0).into())?;
            world.shade(&view, &mut self.canvas)?;
            let (population, frames) = (world.population()?, 1.0 / samples as f32);
            let averaged_with = (*average > 1).then_some(sample);
            self.colour_buffer.colourize(
                &self.canvas,
                Colouring {
                    theme: *theme,
                    topology,
                    population,
                    scale: camera.scale(),
                    frames,
                    averaged_with,
                },
            );
        }
        Ok(())
    }
}

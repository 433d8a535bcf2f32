//! The thread that owns the simulation. The window only sends it wishes and draws what it last
//! published, so no board is large enough to make the window wait.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::pace::{Meter, Metronome, STRIDE, Speed};
use crate::engine::{Canvas, EngineKind, View};
use crate::geometry::Rect;
use crate::gpu::Gpu;
use crate::meta::Outer;
use crate::pattern::Generation;
use crate::rule::Rule;
use crate::simulation::{Error, Settings, Simulation, Start};
use crate::topology::Topology;

/// The longest that the worker steps without looking at its wishes, and the shortest time between
/// two pictures of a running board.
const FRAME: Duration = Duration::from_millis(16);

pub enum Wish {
    /// Run at this speed, or pause.
    Play(Option<Speed>),
    Step(u64),
    See(View),
    /// Report the bounds of what is alive.
    Measure,
}

pub enum News {
    /// There is a new [`Picture`].
    Published,
    Bounds(Topology, Option<Rect>),
    Failed(Error),
    /// Not from the worker: the program has been told to end.
    Close,
}

/// What the overlay says about the board.
#[derive(Clone, Debug)]
pub struct Status {
    pub generation: Generation,
    pub population: u128,
    /// Measured generations a second.
    pub rate: f64,
    pub rule: Rule,
    pub topology: Topology,
    pub engine: EngineKind,
    pub processor: String,
    pub outer: Option<Outer>,
}

/// A view and the figures of the same generation.
pub struct Picture {
    pub canvas: Canvas,
    pub status: Option<Status>,
    /// Until the window has drawn it, the worker spends no time on another of the same view.
    pub is_unseen: bool,
}

/// The window's end. Dropping it stops the thread.
pub struct Link {
    wishes: Option<Sender<Wish>>,
    picture: Arc<Mutex<Picture>>,
    thread: Option<JoinHandle<()>>,
}

impl Link {
    pub fn spawn(
        gpu: &Gpu,
        start: Start,
        settings: Settings,
        tell: impl Fn(News) + Send + 'static,
    ) -> Self {
        let (wishes, inbox) = mpsc::channel();
        let picture = Arc::new(Mutex::new(Picture {
            canvas: Canvas::new(gpu),
            status: None,
            is_unseen: false,
        }));
        let (published, spare) = (picture.clone(), Canvas::new(gpu));
        let thread = std::thread::spawn(move || {
            let outcome = Simulation::new(start, &settings).and_then(|simulation| {
                Worker::new(simulation, published, spare).serve(&inbox, &tell)
            });
            if let Err(error) = outcome {
                tell(News::Failed(error));
            }
        });
        Self { wishes: Some(wishes), picture, thread: Some(thread) }
    }

    pub fn wish(&self, wish: Wish) {
        // A worker that has gone has already said why.
        _ = self.wishes.as_ref().map(|wishes| wishes.send(wish));
    }

    /// Hold this until what reads the canvas is submitted: the worker shades into whichever canvas it swaps out.
    pub fn picture(&self) -> MutexGuard<'_, Picture> {
        self.picture.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.wishes = None;
        // Drivers may crash if the process ends while another thread is inside them.
        _ = self.thread.take().map(JoinHandle::join);
    }
}

enum Motion {
    Paused,
    Steady(Metronome),
    /// With the generations to ask for in a frame, which double while they fit in one.
    FlatOut(u64),
}

struct Worker {
    simulation: Simulation,
    published: Arc<Mutex<Picture>>,
    spare: Canvas,
    view: Option<View>,
    motion: Motion,
    /// Single steps that were asked for and not yet taken.
    steps: u64,
    meter: Meter,
    /// The published picture is out of date, because the board moved on.
    is_behind: bool,
    /// A running board is not shaded again before this.
    next_picture: Instant,
}

impl Worker {
    fn new(simulation: Simulation, published: Arc<Mutex<Picture>>, spare: Canvas) -> Self {
        let now = Instant::now();
        let (motion, meter) = (Motion::Paused, Meter::new(now));
        Self {
            simulation,
            published,
            spare,
            view: None,
            motion,
            steps: 0,
            meter,
            is_behind: false,
            next_picture: now,
        }
    }

    fn serve(mut self, inbox: &Receiver<Wish>, tell: &dyn Fn(News)) -> Result<(), Error> {
        let mut rest = Duration::ZERO;
        loop {
            let first = match inbox.recv_timeout(rest) {
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
                received => received.ok(),
            };
            let mut is_urgent = false;
            for wish in first.into_iter().chain(inbox.try_iter()) {
                is_urgent = true;
                match wish {
                    Wish::Play(speed) => self.play(speed),
                    Wish::Step(generations) => self.steps += generations,
                    Wish::See(view) => self.view = Some(view),
                    Wish::Measure => {
                        tell(News::Bounds(
                            self.simulation.header().topology,
                            self.simulation.bounds()?,
                        ));
                    }
                }
            }
            if is_urgent {
                self.publish(tell)?;
            }
            rest = self.step()?;
            let is_resting = rest > FRAME;
            if self.is_behind
                && (is_resting || Instant::now() >= self.next_picture && !self.lock().is_unseen)
            {
                self.publish(tell)?;
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, Picture> {
        self.published.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn play(&mut self, speed: Option<Speed>) {
        let now = Instant::now();
        (self.meter, self.steps) = (Meter::new(now), 0);
        self.motion = match speed.map(Speed::rate) {
            None => Motion::Paused,
            Some(Some(rate)) => Motion::Steady(Metronome::new(rate, now)),
            Some(None) => Motion::FlatOut(STRIDE),
        };
    }

    /// Takes what is due, for at most a frame. Returns how long nothing more will be.
    fn step(&mut self) -> Result<Duration, Error> {
        let now = Instant::now();
        let due = match &mut self.motion {
            _ if self.steps > 0 => self.steps,
            Motion::Paused => return Ok(Duration::MAX),
            Motion::Steady(metronome) => metronome.due(now),
            Motion::FlatOut(stride) => *stride,
        };
        let taken = self.simulation.advance(due, now + FRAME)?;
        self.is_behind |= taken > 0;
        let left_of_frame = FRAME.saturating_sub(now.elapsed());
        if self.steps > 0 {
            self.steps -= taken;
            return Ok(Duration::ZERO);
        }
        self.meter.count(taken, Instant::now());
        // Only HashLife has anything to show for leaps longer than this.
        let longest =
            STRIDE << if self.simulation.engine_kind() == EngineKind::HashLife { 36 } else { 14 };
        Ok(match &mut self.motion {
            Motion::Steady(metronome) => {
                metronome.take(taken);
                if taken < due { Duration::ZERO } else { metronome.until_next().max(left_of_frame) }
            }
            Motion::FlatOut(stride) if taken == due && *stride >= longest => left_of_frame,
            Motion::FlatOut(stride) => {
                *stride <<= u32::from(taken == due);
                Duration::ZERO
            }
            Motion::Paused => Duration::MAX,
        })
    }

    fn publish(&mut self, tell: &dyn Fn(News)) -> Result<(), Error> {
        let Some(view) = self.view else { return Ok(()) };
        let started = Instant::now();
        self.simulation.shade(&view, &mut self.spare)?;
        let status = Status {
            population: self.simulation.population()?,
            generation: self.simulation.generation(),
            rate: self.meter.rate,
            rule: self.simulation.header().rule,
            topology: self.simulation.header().topology,
            engine: self.simulation.engine_kind(),
            processor: self.simulation.processor(),
            outer: self.simulation.outer()?,
        };
        // Pictures get at most a third of a running board's time.
        self.next_picture = started + (3 * started.elapsed()).max(FRAME - FRAME / 8);
        self.is_behind = false;
        let published = self.published.clone();
        let mut picture = published.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::swap(&mut picture.canvas, &mut self.spare);
        (picture.status, picture.is_unseen) = (Some(status), true);
        drop(picture);
        tell(News::Published);
        Ok(())
    }
}

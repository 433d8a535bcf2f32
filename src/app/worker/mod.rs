//! The thread that owns the world. The window only sends it work and draws what it last published,
//! so no board is large enough to make the window wait.

mod carrying;
mod motion;
mod picture;
mod saving;
mod series;
mod session;

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

pub use picture::{CloseUp, ForkStatus, Picture, Sight, Status, Subject};
pub use saving::Saving;
pub use series::Series;
pub use session::Session;

use super::command::{Command, Opening};
use crate::gpu::Gpu;
use crate::panics;
use crate::simulation::{Error, Settings};

/// The longest that the worker steps without looking at its work, and the shortest time between two
/// pictures of a running board.
const FRAME: Duration = Duration::from_millis(16);
/// A replay is not shown on its way unless it takes longer than this.
const UNSEEN_REPLAY: Duration = Duration::from_millis(150);

pub type Outcome = Result<Option<Command>, Error>;

/// A panic becomes an error like any other, so that its thread lives to report it.
fn unpanicked<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    panics::caught(work).map_err(Error::Panicked)?
}

enum Work {
    /// The window can move its old picture meanwhile, so this waits for the next.
    See(Sight),
    /// What comes of it is shown at once.
    Do(Box<dyn FnOnce(&mut Session) -> Outcome + Send>),
}

/// Carries commands to the window from any thread.
#[derive(Clone)]
pub struct Courier {
    commands: Sender<Command>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl Courier {
    pub fn send(&self, command: Command) {
        // Once the window has gone there is nobody to tell.
        _ = self.commands.send(command);
        (self.wake)();
    }

    /// Does `work` on a thread of its own.
    pub fn spawn(&self, work: impl FnOnce() -> Outcome + Send + 'static) {
        let courier = self.clone();
        std::thread::spawn(move || {
            if let Some(command) =
                unpanicked(work).unwrap_or_else(|error| Some(Command::Failed(error.to_string())))
            {
                courier.send(command);
            }
        });
    }
}

/// The window's end. Dropping it stops the thread, once that has done what it was sent.
pub struct Link {
    work: Option<Sender<Work>>,
    /// How much work has been sent. [`Status::heard`] catches up with it.
    pub sent: u64,
    /// This is the board that the window shows, for which all work is meant unless it says otherwise.
    pub board: u64,
    pub courier: Courier,
    pub commands: Receiver<Command>,
    picture: Arc<Mutex<Picture>>,
    thread: Option<JoinHandle<()>>,
}

impl Link {
    /// `wake` is called whenever there is a new command or picture.
    pub fn spawn(
        gpu: &Gpu,
        first: Opening,
        settings: Settings,
        wake: Arc<dyn Fn() + Send + Sync>,
    ) -> Self {
        let ((work, inbox), (sender, commands)) = (mpsc::channel(), mpsc::channel());
        let courier = Courier { commands: sender, wake };
        let for_warnings = courier.clone();
        let warn = move |cause: &Error| for_warnings.send(Command::Distrusted(cause.to_string()));
        let settings = Settings { on_distrust: Arc::new(warn), ..settings };
        let picture = Arc::new(Mutex::new(Picture::new(gpu)));
        let (for_thread, published, gpu) = (courier.clone(), picture.clone(), gpu.clone());
        let thread = std::thread::spawn(move || {
            match unpanicked(|| Session::new(first, settings, &gpu, published, for_thread.clone()))
            {
                Ok(session) => serve(session, &inbox),
                Err(error) => for_thread.send(Command::Doomed(error)),
            }
        });
        Self {
            work: Some(work),
            sent: 0,
            board: 0,
            courier,
            commands,
            picture,
            thread: Some(thread),
        }
    }

    fn send(&mut self, work: Work) {
        self.sent += 1;
        // A worker that has gone has already said why.
        _ = self.work.as_ref().map(|sender| sender.send(work));
    }

    pub fn see(&mut self, sight: Sight) {
        self.send(Work::See(sight));
    }

    /// Has the worker do something that ends in a command, whichever board it has by then.
    pub fn ask_on_any_board(
        &mut self,
        work: impl FnOnce(&mut Session) -> Outcome + Send + 'static,
    ) {
        self.send(Work::Do(Box::new(work)));
    }

    /// Has the worker do something to the board that is shown, unless it has opened another by then.
    pub fn ask(&mut self, work: impl FnOnce(&mut Session) -> Outcome + Send + 'static) {
        let board = self.board;
        self.ask_on_any_board(
            move |session| if session.board == board { work(session) } else { Ok(None) },
        );
    }

    pub fn tell(&mut self, work: impl FnOnce(&mut Session) -> Result<(), Error> + Send + 'static) {
        self.ask(|session| work(session).map(|()| None));
    }

    /// As [`Self::tell`], for what cannot fail.
    pub fn set(&mut self, work: impl FnOnce(&mut Session) + Send + 'static) {
        self.tell(|session| {
            work(session);
            Ok(())
        });
    }

    /// Hold this until what reads a canvas is submitted: the worker shades into those it swaps out.
    pub fn picture(&self) -> MutexGuard<'_, Picture> {
        self.picture.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.work = None;
        // Drivers may crash if the process ends while another thread is inside them.
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn serve(mut session: Session, inbox: &Receiver<Work>) {
    let (mut rest, mut replay_began) = (Duration::ZERO, None);
    loop {
        let first = match inbox.recv_timeout(rest) {
            Err(RecvTimeoutError::Disconnected) => return,
            received => received.ok(),
        };
        let mut is_urgent = false;
        for work in first.into_iter().chain(inbox.try_iter()) {
            session.heard += 1;
            is_urgent |= matches!(work, Work::Do(_));
            match work {
                Work::See(sight) => session.see(sight),
                Work::Do(work) => match unpanicked(|| work(&mut session)) {
                    Ok(None) => {}
                    Ok(Some(command)) => session.courier.send(command),
                    Err(error) => session.cope(error, Command::Failed),
                },
            }
        }
        let turn = || -> Result<Duration, Error> {
            let is_seeking = session.timeline.standing().goal.is_some();
            if is_urgent && !is_seeking {
                session.publish()?;
            }
            let began = *replay_began.get_or_insert_with(Instant::now);
            let rest = session.step()?;
            let is_on_its_way = session.timeline.standing().goal.is_some();
            replay_began = Some(began).filter(|_| is_on_its_way);
            let is_due = match is_on_its_way {
                true => began.elapsed() > UNSEEN_REPLAY && session.is_picture_wanted(),
                false => {
                    is_seeking || session.is_behind && (rest > FRAME || session.is_picture_wanted())
                }
            };
            if is_due {
                session.publish()?;
            }
            Ok(if is_on_its_way { rest } else { rest.min(session.tend_minimap()?) })
        };
        rest = unpanicked(turn).unwrap_or_else(|error| {
            let can_go_on = error.is_of_the_device();
            session.cope(error, Command::Halted);
            if can_go_on { FRAME } else { Duration::MAX }
        });
    }
}

//! The rivals on a finite grid and in a garden: the CPU and a graphics card.
//!
//! A card takes a while to open and to check, so that is done on another thread while the CPU steps,
//! and only once a run looks long. After that, what is known of each processor's speed says whether
//! it has a chance on the board as it is, and only then is a race worth its cost.

use serde::{Deserialize, Serialize};

use super::Racer;
use super::race::{Prospect, Rivals, RunProgress};
use crate::background::Background;
use crate::engine::{EngineKind, Result};
use crate::progress::Progress;

/// No card makes more generations a second than this, because each pass waits for the one before.
const FASTEST_CARD: f64 = 2e6;
/// A card is opened once a run has taken the first number of seconds and is expected to need the second.
const WORTH_OPENING: (f64, f64) = (0.1, 0.5);

/// The measured speed of a graphics card.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CardSpeed {
    /// The cell updates a second on a board large enough to fill the card.
    pub updates_per_second: f64,
    /// The generations a second on a board so small that only the dispatches take time.
    pub generations_per_second: f64,
}

impl CardSpeed {
    /// Whether the card could beat a CPU that makes so many cell updates a second, on any board. It
    /// gets the benefit of the doubt, as it may have had other work to do when it was timed.
    pub(crate) fn could_beat(self, updates_per_second: f64) -> bool {
        2.0 * self.updates_per_second > updates_per_second
    }
}

/// Makes a stepper with a copy of another's board.
pub(crate) type Copier<R> = Box<dyn FnMut(&mut R) -> Result<R> + Send>;

/// A card that has been checked, and that has its kernels compiled.
pub(crate) struct Card<R> {
    pub speed: CardSpeed,
    pub copy_to: Copier<R>,
}

/// Gets a card ready, if there is one that could beat so many cell updates a second.
pub(crate) type Opener<R> = Box<dyn FnOnce(f64, Progress) -> Option<Card<R>> + Send>;

pub(crate) enum CardState<R> {
    Unopened {
        open: Opener<R>,
        /// Whether the device is open already, as a window's is.
        is_open: bool,
    },
    Opening(Background<Option<Card<R>>>),
    Ready(Card<R>),
    Absent,
}

pub(crate) struct Processors<R> {
    pub card: CardState<R>,
    pub copy_to_cpu: Copier<R>,
    /// The seconds that copying the board takes, in either direction.
    pub copy_seconds: f64,
    /// A guess at the cell updates that the CPU makes in a second, and the most that it has made.
    pub cpu_guess: f64,
    pub cpu_best: Option<f64>,
}

impl<R: Racer + 'static> Processors<R> {
    /// Starts or finishes opening the card when that is due. Returns its speed once it is ready.
    fn card_speed(
        &mut self,
        RunProgress { recent, spent, ahead }: RunProgress,
    ) -> Option<CardSpeed> {
        let is_long = spent >= WORTH_OPENING.0 && ahead >= WORTH_OPENING.1;
        let is_slow = recent.rate() < FASTEST_CARD;
        self.card = match (std::mem::replace(&mut self.card, CardState::Absent), self.cpu_best) {
            (CardState::Unopened { open, is_open }, Some(cpu))
                if is_slow && (is_long || is_open) =>
            {
                CardState::Opening(Background::spawn(move |progress| open(cpu, progress)))
            }
            (CardState::Opening(mut opening), _) if opening.is_finished() => {
                opening.take().flatten().map_or(CardState::Absent, CardState::Ready)
            }
            (state, _) => state,
        };
        if let CardState::Ready(card) = &self.card { Some(card.speed) } else { None }
    }
}

impl<R: Racer + 'static> Rivals<R> for Processors<R> {
    fn prospect(&mut self, leader: &mut R, run: RunProgress) -> Result<Option<Prospect>> {
        let (busy_cells, rate) = (leader.busy_cells().max(1) as f64, run.recent.rate());
        if run.recent.generations == 0 {
            return Ok(None);
        }
        // Forecast the other processor's generations a second, and the factor by which that may be too low.
        let (forecast, doubt) = if leader.kind() == EngineKind::Gpu {
            // The CPU lets single rows sleep, so fewer of its cells are busy.
            (self.cpu_best.unwrap_or(self.cpu_guess) / busy_cells, 3.0)
        } else {
            let updates = run.recent.updates / run.recent.seconds;
            self.cpu_best = Some(self.cpu_best.unwrap_or(0.0).max(updates));
            let Some(card) = self.card_speed(run) else { return Ok(None) };
            (card.generations_per_second.min(card.updates_per_second / busy_cells), 1.25)
        };
        Ok((doubt * forecast > rate).then_some(Prospect {
            copy_seconds: self.copy_seconds,
            trial_seconds: Some(self.copy_seconds.max(0.03)),
            is_promising: forecast > 2.0 * rate,
        }))
    }

    fn copy(&mut self, leader: &mut R) -> Result<R> {
        match &mut self.card {
            CardState::Ready(card) if leader.kind() != EngineKind::Gpu => (card.copy_to)(leader),
            _ => (self.copy_to_cpu)(leader),
        }
    }

    fn look_interval(&self) -> f64 {
        0.05
    }
}

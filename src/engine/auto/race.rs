//! Keeps a board on whichever of two steppers is faster for it as it now is.
//!
//! Nothing about a board says for sure which that is, so it is measured. When a run looks long and the
//! other stepper has a chance, that one gets a copy of the board and a share of the time. If it
//! overtakes at a better rate it takes the lead. If its time runs out it is dropped, and the next
//! challenge comes later. All challenges together take a small share of a run.

use std::time::{Duration, Instant};

use super::Racer;
use super::clock::{Clock, WorkTotals};
use crate::engine::{EngineError, EngineKind, Result};

/// The seconds that the leader steps between two turns of its rival.
const TURN: f64 = 500e-6;
/// A challenge may take this share of the time that the run looks like needing.
const CHALLENGE_SHARE: f64 = 1.0 / 12.0;
/// The share for a challenge that the rival is likely to win, unless the last one was lost.
const PROMISING_SHARE: f64 = 0.5;
/// A new leader is not challenged back for this many seconds.
const GRACE: f64 = 0.25;

/// Assesses and creates the leader's rival in a race between two steppers.
pub(crate) trait Rivals<R>: Send {
    /// Estimates a challenge to `leader`. Returns `None` if the other stepper has no chance for now.
    fn prospect(&mut self, leader: &mut R, run: RunProgress) -> Result<Option<Prospect>>;

    /// Creates the other stepper, with a copy of the board.
    fn copy(&mut self, leader: &mut R) -> Result<R>;

    /// The most seconds of stepping that may pass before it is asked for a prospect again.
    fn look_interval(&self) -> f64;
}

/// How a run is going.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RunProgress {
    /// The leader's work since the last prospect.
    pub recent: WorkTotals,
    /// The seconds that the leader has stepped, and the seconds that the run is expected to go on for.
    pub spent: f64,
    pub ahead: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Prospect {
    pub copy_seconds: f64,
    /// The seconds within which a rival with a steady rate shows whether it is faster. HashLife has no
    /// such time: it starts slowly and gains without limit.
    pub trial_seconds: Option<f64>,
    /// Whether the rival is expected to win by far.
    pub is_promising: bool,
}

pub(crate) struct Race<R> {
    leader: Runner<R>,
    /// The source of rivals. Without one the leader runs alone.
    rivals: Option<Box<dyn Rivals<R>>>,
    challenge: Option<Challenge<R>>,
    clock: Clock,
    /// Whether requests are only the next few steps of a run of unknown length, as in a window.
    is_open_ended: bool,
    recent: WorkTotals,
    /// Whether the leader took over because the other ran out of memory, and has not yet stepped.
    took_over_for_memory: bool,
    has_lost: bool,
    /// The leader's seconds after which a challenge is next considered.
    next_challenge_at: f64,
    /// The most seconds that the next challenge by HashLife or to it may take.
    longest_challenge: f64,
}

struct Runner<R> {
    racer: R,
    /// The racer's work since it took the lead or was last challenged.
    totals: WorkTotals,
}

struct Challenge<R> {
    rival: Runner<R>,
    prospect: Prospect,
    seconds: f64,
}

impl<R: Racer> Runner<R> {
    fn new(racer: R) -> Self {
        Self { racer, totals: WorkTotals::default() }
    }

    /// Steps for about `seconds`.
    fn run(
        &mut self,
        clock: &Clock,
        generations: u64,
        seconds: f64,
        by: Instant,
    ) -> Result<WorkTotals> {
        let end = Instant::now() + Duration::from_secs_f64(seconds.clamp(TURN, 3600.0));
        let turn = clock.advance(&mut self.racer, generations, by.min(end))?;
        self.totals.add(turn);
        Ok(turn)
    }
}

impl<R: Racer> Race<R> {
    pub fn new(leader: R) -> Self {
        Self {
            leader: Runner::new(leader),
            rivals: None,
            challenge: None,
            clock: Clock::default(),
            is_open_ended: false,
            recent: WorkTotals::default(),
            took_over_for_memory: false,
            has_lost: false,
            next_challenge_at: TURN,
            longest_challenge: 1.0,
        }
    }

    /// Lets the leader be challenged from now on.
    pub fn admit(&mut self, rivals: impl Rivals<R> + 'static, clock: Clock, is_open_ended: bool) {
        self.rivals = Some(Box::new(rivals));
        (self.clock, self.is_open_ended) = (clock, is_open_ended);
    }

    pub fn leader(&self) -> &R {
        &self.leader.racer
    }

    /// Returns the leader for an operation that does not change its board.
    pub fn inspect(&mut self) -> &mut R {
        &mut self.leader.racer
    }

    /// Returns the leader for changing its board, which ends any challenge.
    pub fn edit(&mut self) -> &mut R {
        (self.challenge, self.recent) = (None, WorkTotals::default());
        &mut self.leader.racer
    }

    /// Keeps a new leader from being challenged back at once.
    pub fn delay_next_challenge(&mut self) {
        (self.recent, self.has_lost, self.next_challenge_at) =
            (WorkTotals::default(), false, GRACE);
    }

    /// Counts any challenge as lost, which frees the rival's memory. Returns whether there was one.
    pub fn end_challenge(&mut self) -> bool {
        let challenge = self.challenge.take();
        challenge.map(|challenge| self.lose(challenge.prospect, challenge.seconds)).is_some()
    }

    /// Moves the board to the other stepper, with no contest.
    pub fn hand_over(&mut self) -> Result<()> {
        self.challenge = None;
        if let Some(rivals) = &mut self.rivals {
            self.leader = Runner::new(rivals.copy(&mut self.leader.racer)?);
        }
        Ok(())
    }

    /// See [`Racer::advance`].
    pub fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64> {
        if self.rivals.is_none() {
            return self.leader.racer.advance(generations, deadline);
        }
        let mut taken = 0;
        while taken < generations {
            let is_challenged = self.challenge.is_some();
            let seconds = if is_challenged {
                TURN
            } else {
                self.next_challenge_at - self.leader.totals.seconds
            };
            let turn = match self.leader.run(&self.clock, generations - taken, seconds, deadline) {
                Ok(turn) => turn,
                Err(EngineError::Outgrown(_)) if self.end_challenge() => continue,
                Err(EngineError::Outgrown(_)) if taken == 0 && !self.took_over_for_memory => {
                    self.took_over_for_memory = true;
                    self.hand_over().map(|()| WorkTotals::default())?
                }
                // Generations already taken are reported before any error, except a GPU's, which loses them.
                Err(error) if taken == 0 || matches!(error, EngineError::Gpu(_)) => {
                    return Err(error);
                }
                Err(_) => break,
            };
            self.recent.add(turn);
            self.took_over_for_memory &= turn.generations == 0;
            taken += turn.generations;
            let remaining = generations - taken;
            if remaining > 0 || self.is_open_ended {
                match self.challenge.take() {
                    Some(challenge) => {
                        taken += self.run_rival(challenge, turn, remaining, deadline)
                    }
                    None if self.leader.totals.seconds >= self.next_challenge_at => {
                        self.consider_a_challenge(remaining)?
                    }
                    None => {}
                }
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        Ok(taken)
    }

    fn consider_a_challenge(&mut self, remaining: u64) -> Result<()> {
        let Some(rivals) = &mut self.rivals else { return Ok(()) };
        let (recent, spent) = (self.recent, self.leader.totals.seconds);
        // The time that has gone into a long pass counts when that pass ends.
        if recent.generations > 0 {
            self.recent = WorkTotals::default();
        }
        let ahead = remaining as f64 / recent.rate() + if self.is_open_ended { spent } else { 0.0 };
        self.next_challenge_at = spent + spent.min(rivals.look_interval());
        if CHALLENGE_SHARE * ahead > self.longest_challenge {
            self.longest_challenge = self.longest_challenge.max(spent);
        }
        let run = RunProgress { recent, spent, ahead };
        let Some(prospect) = rivals.prospect(&mut self.leader.racer, run)? else { return Ok(()) };
        let stake = ahead
            * if prospect.is_promising && !self.has_lost {
                PROMISING_SHARE
            } else {
                CHALLENGE_SHARE
            };
        let (seconds, is_affordable) = match prospect.trial_seconds {
            Some(trial) => (trial, stake > prospect.copy_seconds + trial),
            None => {
                let seconds = stake.min(self.longest_challenge);
                (seconds, seconds > 2.0 * (TURN + prospect.copy_seconds))
            }
        };
        if is_affordable {
            match rivals.copy(&mut self.leader.racer) {
                Ok(rival) => {
                    self.challenge =
                        Some(Challenge { rival: Runner::new(rival), prospect, seconds });
                    self.leader.totals = WorkTotals::default();
                }
                // If the other stepper cannot hold the board, the challenge counts as lost.
                Err(_) => self.lose(prospect, seconds),
            }
        }
        Ok(())
    }

    /// Gives the rival a turn to match the leader's. Returns how far ahead it is if it takes over.
    fn run_rival(
        &mut self,
        mut challenge: Challenge<R>,
        leaders_turn: WorkTotals,
        remaining: u64,
        deadline: Instant,
    ) -> u64 {
        let Challenge { rival, prospect, seconds } = &mut challenge;
        let (ours, is_steady) = (self.leader.totals, prospect.trial_seconds.is_some());
        let turn = match rival.racer.kind() {
            EngineKind::HashLife => 8.0 * TURN,
            _ if is_steady => 2.0 * leaders_turn.seconds,
            _ => TURN,
        };
        // Steady rates may be close, so a verdict takes more than one turn and a clear gap.
        let (least_seconds, margin) = if is_steady { (*seconds / 4.0, 1.15) } else { (0.0, 1.0) };
        let can_tell = ours.generations > 0 && ours.seconds >= least_seconds;
        let is_faster = |theirs: WorkTotals| can_tell && theirs.rate() > margin * ours.rate();
        let may_run =
            |theirs: WorkTotals| theirs.seconds < *seconds || is_steady && is_faster(theirs);
        let goal = ours.generations.saturating_add(remaining);
        let to_go = goal.saturating_sub(rival.totals.generations);
        let has_failed =
            may_run(rival.totals) && rival.run(&self.clock, to_go, turn, deadline).is_err();
        let theirs = rival.totals;
        // A card steps in whole batches, and may use up its time before the leader's rate is known.
        let is_open = !has_failed && (may_run(theirs) || is_steady && !can_tell);
        let lead = theirs.generations.checked_sub(ours.generations);
        match lead.filter(|&lead| lead <= remaining && !has_failed) {
            Some(lead) if is_faster(theirs) || lead == remaining && !self.is_open_ended => {
                let cost = theirs.seconds + if is_steady { prospect.copy_seconds } else { 0.0 };
                self.leader = Runner::new(challenge.rival.racer);
                self.delay_next_challenge();
                self.next_challenge_at = self.next_challenge_at.max(4.0 * cost);
                return lead;
            }
            _ if is_open => self.challenge = Some(challenge),
            _ => self.lose(*prospect, *seconds),
        }
        0
    }

    /// Puts off the next challenge after one of so many `seconds` has come to nothing.
    fn lose(&mut self, prospect: Prospect, seconds: f64) {
        let pause = match prospect.trial_seconds {
            Some(_) => (prospect.copy_seconds + seconds) / CHALLENGE_SHARE,
            // A run that is too long for even the longest challenge is worth a longer one soon.
            None if seconds >= self.longest_challenge => seconds,
            None => seconds / CHALLENGE_SHARE,
        };
        (self.has_lost, self.next_challenge_at) = (true, self.leader.totals.seconds + pause);
        self.longest_challenge = self.longest_challenge.max(2.0 * seconds);
    }
}

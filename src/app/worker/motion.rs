//! Keeps a board running at the speed that was chosen, until it is paused or settles.

use std::time::{Duration, Instant};

use super::{FRAME, Session};
use crate::app::command::Command;
use crate::app::pace::{Meter, Metronome, STRIDE, Speed};
use crate::census::Watch;
use crate::engine::EngineKind;
use crate::simulation::{Error, Facet};

pub(super) enum Motion {
    Paused,
    Steady(Metronome),
    /// With the generations to ask for in a frame, which double while they fit in one.
    FlatOut(u64),
}

impl Session {
    pub fn play(&mut self, speed: Option<Speed>) -> Result<(), Error> {
        let now = Instant::now();
        self.meter = Meter::new(now);
        self.motion = match speed.map(Speed::rate) {
            None => Motion::Paused,
            Some(Some(rate)) => Motion::Steady(Metronome::new(rate, now)),
            Some(None) => Motion::FlatOut(STRIDE),
        };
        self.timeline.halt()
    }

    pub fn pause_when_settled(&mut self, pauses: bool) {
        self.pauses_when_settled = pauses;
        self.watch_anew();
    }

    pub(super) fn watch_anew(&mut self) {
        let now = self.timeline.standing().goal.unwrap_or(self.timeline.generation());
        self.watch = self.pauses_when_settled.then(|| (Watch::default(), now));
    }

    /// Takes what is due, for at most a frame. Returns how long nothing more will be.
    pub(super) fn step(&mut self) -> Result<Duration, Error> {
        let (now, generation) = (Instant::now(), self.timeline.generation());
        // The twin keeps up even while no picture is wanted.
        if let Some((fork, _)) = &mut self.fork
            && fork.twin.generation() < generation
            && !fork.follow(generation, now + FRAME)?
        {
            return Ok(Duration::ZERO);
        }
        if self.timeline.standing().goal.is_some() {
            self.is_behind = true;
            return self.timeline.pursue(now + FRAME).map(|_| Duration::ZERO);
        }
        let due = match &mut self.motion {
            Motion::Paused => return Ok(Duration::MAX),
            Motion::Steady(metronome) => metronome.due(now),
            Motion::FlatOut(stride) => *stride,
        };
        if generation == self.timeline.standing().furthest
            && let Facet::Weave(weaving) = self.timeline.world().facet()
            && weaving.loom.undecided() == 0
        {
            (self.motion, self.is_behind) = (Motion::Paused, true);
            self.courier.send(Command::Woven);
            return Ok(Duration::MAX);
        }
        let Some(until_look) = self.look()? else { return Ok(Duration::ZERO) };
        let taken = self.timeline.advance(due.min(until_look), now + FRAME)?;
        self.is_behind |= taken > 0;
        self.meter.count(taken, Instant::now());
        let left_of_frame = FRAME.saturating_sub(now.elapsed());
        // Only HashLife has anything to show for leaps longer than this.
        let longest = STRIDE
            << if self.timeline.world().engine_kind() == EngineKind::HashLife { 36 } else { 14 };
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

    /// Looks for calm if that is due. Returns the generations until it next is, unless it has paused.
    fn look(&mut self) -> Result<Option<u64>, Error> {
        let now = self.timeline.generation();
        let (Some((watch, began)), Some(life)) = (&mut self.watch, self.timeline.world().life())
        else {
            return Ok(Some(u64::MAX));
        };
        let Some(elapsed) =
            now.0.checked_sub(began.0).filter(|&elapsed| elapsed <= watch.due().into())
        else {
            self.watch_anew();
            return Ok(None);
        };
        if elapsed == watch.due().into() && life.look(watch)? {
            (self.watch, self.motion, self.is_behind) = (None, Motion::Paused, true);
            self.courier.send(Command::Settled);
            return Ok(None);
        }
        Ok(Some(watch.due() - elapsed as u64))
    }
}

//! The plane on whichever of tiles and HashLife is faster for the pattern as it now is.
//!
//! Nothing about a pattern says which that is, so it is measured. When a run looks long, the other
//! engine gets a copy of the board and a share of the time. If it overtakes at a better rate it takes
//! over; if its time runs out it is dropped, and the next challenge comes later and lasts longer.

use std::time::{Duration, Instant};

use super::checkpoint::{Checkpoint, Form};
use super::cpu::{CpuEngine, CpuOptions};
use super::hashlife::HashLife;
use super::{Engine, EngineError, EngineKind, Result, Survey, View, WordSink};
use crate::geometry::Rect;
use crate::memory::Bytes;
use crate::pattern::{Cells, Tree};
use crate::rule::Rule;
use crate::soup::Soup;
use crate::topology::Topology;

/// The turn that the engine in charge takes between two looks at the race.
const TURN: Duration = Duration::from_micros(500);
/// A challenge may take this share of the time that the run looks like needing.
const STAKE: f64 = 1.0 / 12.0;
/// The seconds it takes to copy a live cell from one engine to the other, at worst.
const COPY_SECONDS: f64 = 40e-9;
/// The seconds that tiles spend on a live cell in a generation, in a typical machine or soup.
const TILE_SECONDS: f64 = 0.2e-9;

pub struct Relay {
    rule: Rule,
    options: CpuOptions,
    /// Whether requests are only the next few steps of a run of unknown length, as in a window.
    is_open_ended: bool,
    /// The engine in charge, and its work since it took over or was last challenged.
    runner: Runner,
    challenge: Option<Challenge>,
    /// The runner took over because the other ran out of memory, and has yet to get anywhere.
    has_fled: bool,
    /// The runner's seconds after which a challenge is next considered.
    patience: f64,
    /// The most seconds that the next challenge may take.
    longest_challenge: f64,
}

struct Runner {
    engine: Box<dyn Engine>,
    generations: u64,
    seconds: f64,
}

struct Challenge {
    rival: Runner,
    seconds: f64,
}

impl Runner {
    fn new(engine: Box<dyn Engine>) -> Self {
        Self { engine, generations: 0, seconds: 0.0 }
    }

    fn run(&mut self, generations: u64, deadline: Instant) -> Result<u64> {
        let start = Instant::now();
        let taken = self.engine.advance(generations, deadline)?;
        self.generations = self.generations.saturating_add(taken);
        self.seconds += start.elapsed().as_secs_f64();
        Ok(taken)
    }

    fn rate(&self) -> f64 {
        (self.generations as f64).max(1.0) / self.seconds
    }
}

impl Relay {
    pub fn new(rule: Rule, options: CpuOptions, is_open_ended: bool) -> Result<Self> {
        let runner = Runner::new(Box::new(CpuEngine::new(rule, Topology::Plane, options.clone())?));
        let patience = TURN.as_secs_f64();
        Ok(Self {
            rule,
            options,
            is_open_ended,
            runner,
            challenge: None,
            has_fled: false,
            patience,
            longest_challenge: 1.0,
        })
    }

    /// The other kind of engine, with a copy of the board.
    fn fork(&mut self) -> Result<Runner> {
        let mut other: Box<dyn Engine> = match self.kind() {
            EngineKind::HashLife => {
                Box::new(CpuEngine::new(self.rule, Topology::Plane, self.options.clone())?)
            }
            _ => Box::new(HashLife::new(self.rule, &self.options)?),
        };
        other.plant(&self.runner.engine.tree()?, self.options.memory)?;
        Ok(Runner::new(other))
    }

    fn consider_a_challenge(&mut self, remaining: u64) -> Result<()> {
        let ahead = remaining as f64 / self.runner.rate()
            + if self.is_open_ended { self.runner.seconds } else { 0.0 };
        let population = self.runner.engine.population()? as f64;
        let has_a_chance =
            self.kind() == EngineKind::Cpu || self.runner.rate() * population * TILE_SECONDS < 0.5;
        self.patience = 2.0 * self.runner.seconds;
        if STAKE * ahead > self.longest_challenge {
            self.longest_challenge = self.longest_challenge.max(self.runner.seconds);
        }
        let seconds = (STAKE * ahead).min(self.longest_challenge);
        if has_a_chance && seconds > 2.0 * (TURN.as_secs_f64() + population * COPY_SECONDS) {
            // A board that the other engine cannot hold is no contest.
            self.challenge = self.fork().ok().map(|rival| Challenge { rival, seconds });
            if self.challenge.is_some() {
                (self.runner.generations, self.runner.seconds) = (0, 0.0);
            }
        }
        Ok(())
    }

    /// Gives the rival a turn. Returns how far ahead it is if it takes over.
    fn run_rival(&mut self, mut challenge: Challenge, remaining: u64, deadline: Instant) -> u64 {
        let (rival, runner) = (&mut challenge.rival, &self.runner);
        let goal = runner.generations.saturating_add(remaining);
        // HashLife starts slowly and gains without limit, so it gets the larger share.
        let turn = if rival.engine.kind() == EngineKind::HashLife { 8 * TURN } else { TURN };
        let outcome =
            rival.run(goal.saturating_sub(rival.generations), deadline.min(Instant::now() + turn));
        let lead =
            rival.generations.checked_sub(runner.generations).filter(|&lead| lead <= remaining);
        match lead {
            Some(lead)
                if runner.generations > 0 && rival.rate() > runner.rate()
                    || lead == remaining && !self.is_open_ended =>
            {
                // A rival that was still warming up is not challenged back at once.
                self.patience = (4.0 * rival.seconds).max(0.25);
                self.runner = Runner::new(challenge.rival.engine);
                return lead;
            }
            _ if outcome.is_ok() && rival.seconds < challenge.seconds => {
                self.challenge = Some(challenge)
            }
            _ => {
                // Only a run too long for even the longest challenge is worth another soon.
                let is_endless = challenge.seconds >= self.longest_challenge;
                self.patience =
                    runner.seconds + challenge.seconds / if is_endless { 1.0 } else { STAKE };
                self.longest_challenge = self.longest_challenge.max(2.0 * challenge.seconds);
            }
        }
        0
    }
}

impl Engine for Relay {
    fn kind(&self) -> EngineKind {
        self.runner.engine.kind()
    }

    fn processor(&self) -> String {
        self.runner.engine.processor()
    }

    fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64> {
        let mut taken = 0;
        while taken < generations {
            let undisturbed =
                if self.challenge.is_some() { 0.0 } else { self.patience - self.runner.seconds };
            let turn = TURN.max(Duration::from_secs_f64(undisturbed.max(0.0)));
            match self.runner.run(generations - taken, deadline.min(Instant::now() + turn)) {
                Ok(0) => {}
                Ok(more) => (taken, self.has_fled) = (taken + more, false),
                // Generations already taken are reported before any error.
                Err(_) if taken > 0 => break,
                Err(EngineError::Outgrown(_)) if !std::mem::replace(&mut self.has_fled, true) => {
                    (self.runner, self.challenge) = (self.fork()?, None);
                }
                Err(error) => return Err(error),
            }
            let remaining = generations - taken;
            if remaining > 0 || self.is_open_ended {
                match self.challenge.take() {
                    Some(challenge) => taken += self.run_rival(challenge, remaining, deadline),
                    None if self.runner.seconds >= self.patience => {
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

    fn sow(&mut self, soup: &Soup) -> Result<()> {
        self.runner.engine.sow(soup)
    }

    fn clear(&mut self) -> Result<()> {
        self.challenge = None;
        self.runner.engine.clear()
    }

    fn set(&mut self, cells: &Cells, alive: bool) -> Result<()> {
        self.challenge = None;
        if self.kind() == EngineKind::Cpu {
            // A long thin line or a sprinkle of far-flung cells would take a tile for every few words.
            let tiles = CpuEngine::memory_on_the_plane(cells).0;
            let is_thin = tiles > (256 << 20).max(4 * size_of_val(cells.words()) as u64);
            if is_thin || 2 * tiles > self.options.memory.0 {
                self.runner = self.fork()?;
            }
        }
        self.runner.engine.set(cells, alive)
    }

    /// A tree was saved by HashLife, most likely because it suits it.
    fn plant(&mut self, tree: &Tree, memory: Bytes) -> Result<()> {
        if self.kind() != EngineKind::HashLife {
            self.runner = Runner::new(Box::new(HashLife::new(self.rule, &self.options)?));
        }
        (self.challenge, self.patience) = (None, 0.25);
        self.runner.engine.plant(tree, memory)
    }

    fn tree(&mut self) -> Result<Tree> {
        self.runner.engine.tree()
    }

    fn checkpoint(&mut self) -> Result<Checkpoint> {
        self.runner.engine.checkpoint()
    }

    fn restore(&mut self, cells: &Checkpoint, memory: Bytes) -> Result<()> {
        self.challenge = None;
        let is_own_form = matches!(cells.0, Form::Tiles(_)) && self.kind() == EngineKind::Cpu;
        match is_own_form.then(|| self.runner.engine.restore(cells, memory)) {
            Some(Err(EngineError::Outgrown(_))) | None => cells.pour_into(self, memory),
            Some(outcome) => outcome,
        }
    }

    fn read(&mut self, region: Rect, sink: &mut WordSink) -> Result<()> {
        self.runner.engine.read(region, sink)
    }

    fn population(&mut self) -> Result<u128> {
        self.runner.engine.population()
    }

    fn survey(&mut self) -> Result<Survey> {
        self.runner.engine.survey()
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        self.runner.engine.bounds()
    }

    fn densities(&mut self, view: &View) -> Result<Vec<f32>> {
        self.runner.engine.densities(view)
    }
}

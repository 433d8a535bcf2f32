//! Finds the fastest shape of the GPU kernels, one parameter at a time.

use std::time::{Duration, Instant};

use serde::Serialize;

use super::{Gates, GpuEngine, GpuOptions, Shape};
use crate::engine::auto::{CardSpeed, Clock, has_filled_device};
use crate::engine::{Engine, Result, STRIDE};
use crate::gpu::Gpu;
use crate::pattern::Digest;
use crate::progress::Progress;
use crate::rule::Rule;
use crate::soup::Soup;
use crate::topology::FiniteGrid;

/// The density and lead-in generations of the quiet soup. It then has about a third of its tiles awake,
/// as a dense soup has after several thousand generations.
const QUIET: (f64, u64) = (0.035, 2 * STRIDE);
/// A shape must be this much faster to replace another: less is noise.
const MARGIN: f64 = 1.03;

/// How long a trial may take, and how carefully it times.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// The time limit. No further shape is tried if its trial looks like ending after this.
    pub time: Duration,
    /// Boards grow until a generation takes this many seconds, or until they are this wide.
    pub generation_seconds: f64,
    pub largest_side: i64,
    /// Each timing is the best of `repeats` runs of `generations` each.
    pub repeats: u32,
    pub generations: u64,
}

impl Effort {
    /// The effort for the first use of an adapter.
    pub const QUICK: Self = Self {
        time: Duration::from_millis(900),
        generation_seconds: 60e-6,
        largest_side: 32768,
        repeats: 2,
        generations: STRIDE,
    };
    pub const THOROUGH: Self = Self {
        time: Duration::MAX,
        generation_seconds: 250e-6,
        repeats: 3,
        generations: 5 * STRIDE,
        ..Self::QUICK
    };
}

/// The measured speeds of one shape.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Trial {
    pub shape: Shape,
    /// Raw cell updates a second on a fresh soup.
    pub fresh: f64,
    /// Effective cell updates a second on a mostly settled soup.
    pub quiet: f64,
    /// The digests of the two soups after stepping.
    #[serde(skip)]
    pub digests: [Digest; 2],
}

impl Trial {
    /// The rate over a run that is fresh for a third of its generations.
    fn score(&self) -> f64 {
        3.0 / (1.0 / self.fresh + 2.0 / self.quiet)
    }
}

/// The result of a search for the fastest shape.
pub struct Findings {
    /// The board that the shapes were tried on.
    pub torus: FiniteGrid,
    pub trials: Vec<Trial>,
    pub best: Shape,
    pub speed: CardSpeed,
}

/// Times shapes on one device.
pub struct Tuner<'a> {
    pub gpu: &'a Gpu,
    /// The engine's options. The search starts from their shape.
    pub options: GpuOptions,
    pub clock: &'a Clock,
    pub effort: Effort,
    pub progress: Progress<'a>,
}

impl Tuner<'_> {
    /// Tries shapes on `torus`, or else on a board to suit the device. `may_try` is asked about each,
    /// and can end the search. A shape whose results differ from the first's cannot be the best.
    /// Returns `None` if the search is cancelled before the device's speed is known.
    pub fn run(
        &self,
        torus: Option<FiniteGrid>,
        may_try: &mut dyn FnMut(Shape) -> bool,
    ) -> Result<Option<Findings>> {
        let started = Instant::now();
        let Some((largest, min_tiles, generations_per_second)) = self.grow_boards()? else {
            return Ok(None);
        };
        let torus = torus.unwrap_or(largest);
        let first = self.try_shape(torus, Shape { min_tiles, ..self.options.shape })?;
        let (mut best, mut trials, mut longest) = (first, vec![first], Duration::ZERO);
        // The variations that gain most for the least compiling come first.
        let variations: [fn(Shape) -> Vec<Shape>; 5] = [
            |shape| [240, 112, 48].map(|strip_rows| Shape { strip_rows, ..shape }).into(),
            |shape| Gates::ALL.map(|gates| Shape { gates, ..shape }).into(),
            |shape| [8, 6, 4].map(|depth| Shape { depth, ..shape }).into(),
            |shape| [32, 64, 128, 256].map(|workgroup| Shape { workgroup, ..shape }).into(),
            |shape| [176, 368, 496].map(|strip_rows| Shape { strip_rows, ..shape }).into(),
        ];
        'search: for vary in variations {
            for shape in vary(best.shape) {
                if trials.iter().any(|trial| trial.shape == shape) {
                    continue;
                }
                if started.elapsed() + longest > self.effort.time || !may_try(shape) {
                    break 'search;
                }
                let (began, trial) = (Instant::now(), self.try_shape(torus, shape));
                longest = longest.max(began.elapsed());
                // A shape that the driver refuses is passed over, if the device has come to no harm.
                self.gpu.check()?;
                let Ok(trial) = trial else { continue };
                trials.push(trial);
                if trial.digests == first.digests && trial.score() > MARGIN * best.score() {
                    best = trial;
                }
            }
        }
        let speed = CardSpeed { updates_per_second: best.fresh, generations_per_second };
        Ok(Some(Findings { torus, trials, best: best.shape, speed }))
    }

    /// Times the two kernels on ever larger boards. Returns the last board, the number of tiles from
    /// which the streaming kernel is faster, and the most generations that either made in a second.
    fn grow_boards(&self) -> Result<Option<(FiniteGrid, u32, f64)>> {
        let square = |side| FiniteGrid::torus(side, side).expect("a side within range");
        let (mut torus, mut min_tiles, mut top_rate, mut last_rate) = (square(512), 0, 0.0f64, 0.0);
        while self.progress.keep_going() {
            let rate = |min_tiles| {
                let shape = Shape { min_tiles, ..self.options.shape };
                let options = GpuOptions { shape, sleep: false, ..self.options.clone() };
                let mut engine = GpuEngine::new(self.gpu, Rule::LIFE, torus, options)?;
                engine.fill_with_soup(&Soup::new("trial", 0.5))?;
                self.clock.rate_of(&mut (Box::new(engine) as Box<dyn Engine>), STRIDE)
            };
            let (in_teams, streaming) = (rate(u32::MAX)?, rate(0)?);
            let tiles = self.options.layout(torus).all_flag_words() * 32;
            // The next board has four times the tiles.
            min_tiles = if in_teams > streaming { 2 * tiles } else { min_tiles };
            let (rate, next) = (in_teams.max(streaming), square(2 * torus.width()));
            top_rate = top_rate.max(rate);
            if has_filled_device(rate, last_rate, self.effort.generation_seconds)
                || next.width() > self.effort.largest_side
                || 4 * self.options.memory_for(next).0 > self.options.memory.available().0
            {
                // Nothing says that a kernel which lost on the largest board would ever win.
                min_tiles = if in_teams > streaming { u32::MAX } else { min_tiles };
                return Ok(Some((torus, min_tiles, top_rate)));
            }
            (torus, last_rate) = (next, rate);
        }
        Ok(None)
    }

    fn try_shape(&self, torus: FiniteGrid, shape: Shape) -> Result<Trial> {
        let options = GpuOptions { shape, sleep: true, ..self.options.clone() };
        let engine = GpuEngine::new(self.gpu, Rule::LIFE, torus, options)?;
        let [(fresh, first), (quiet, second)] = self.time_soups(Box::new(engine), torus)?;
        Ok(Trial { shape, fresh, quiet, digests: [first, second] })
    }

    /// The best rate of an engine and the resulting digest, on a fresh soup and on a quiet one.
    pub fn time_soups(
        &self,
        mut engine: Box<dyn Engine>,
        torus: FiniteGrid,
    ) -> Result<[(f64, Digest); 2]> {
        let Effort { repeats, generations, .. } = self.effort;
        let mut run = |(density, lead_in)| -> Result<(f64, Digest)> {
            let mut seconds = f64::MAX;
            engine.fill_with_soup(&Soup::new("trial", density))?;
            engine.step(lead_in)?;
            for _ in 0..repeats {
                seconds = seconds.min(self.clock.time(&mut engine, generations)?);
            }
            let updates = torus.bounds().area() as f64 * generations as f64;
            Ok((updates / seconds, engine.survey()?.digest))
        };
        Ok([run((0.5, 0))?, run(QUIET)?])
    }
}

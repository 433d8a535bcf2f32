//! Measurements: the engines against each other and their peers, and the tuning of the GPU kernel.

mod ceiling;
pub mod chart;
pub mod check;
mod gardens;
mod golly;
mod naive;
mod plain_garden;
mod quick_race;
mod race;
pub mod tune;

use std::time::Instant;

pub use gardens::GardenMeasurement;
#[cfg(feature = "window")]
pub use quick_race::quick_race;
#[cfg(feature = "cli")]
pub use race::race;
use serde::Serialize;

use crate::engine::cpu::Workers;
use crate::engine::{Engine, EngineError};
use crate::figures::counted;
use crate::gpu::{AdapterClass, AdapterFacts, Gpu};
use crate::pattern::Digest;
use crate::remedy::{HasRemedy, Remedy};
use crate::simulation::{self, Settings};
use crate::topology::FiniteGrid;

/// Why a benchmark or a check failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("bgolly could not be timed: {0}")]
    Golly(std::io::Error),
    #[error("the GPU gave a wrong result: {0}")]
    Wrong(String),
    #[error(transparent)]
    Simulation(#[from] simulation::Error),
    #[error(transparent)]
    Engine(#[from] EngineError),
}

impl HasRemedy for Error {
    fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::Simulation(cause) => cause.remedy(),
            Self::Engine(cause) => cause.remedy(),
            _ => None,
        }
    }
}

/// What a soup is doing while it is timed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    /// The soup's first generations, in which no tile sleeps.
    Fresh,
    /// The soup's first 20,000 generations.
    Settling,
}

impl Phase {
    /// A raw rate counts cells that were computed. An effective one also counts those that slept.
    pub fn rate_kind(self) -> &'static str {
        if self == Self::Fresh { "raw" } else { "effective" }
    }

    pub fn title(self) -> String {
        let name = match self {
            Self::Fresh => "Fresh soup",
            Self::Settling => "Soup run for 20,000 generations",
        };
        format!("{name}: {} cell updates a second", self.rate_kind())
    }
}

/// Cell updates a second over the repeats of one case.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Rates {
    pub median: f64,
    pub min: f64,
    pub max: f64,
    pub repeats: usize,
}

impl Rates {
    fn of(mut rates: Vec<f64>) -> Self {
        rates.sort_by(f64::total_cmp);
        let last = rates.len() - 1;
        let median = rates[last / 2].midpoint(rates[last.div_ceil(2)]);
        Self { median, min: rates[0], max: rates[last], repeats: rates.len() }
    }

    /// The range as a share of the median.
    pub fn spread(&self) -> f64 {
        (self.max - self.min) / self.median
    }
}

/// The result of one contender on one size of soup in one phase.
#[derive(Clone, Debug, Serialize)]
pub struct Measurement {
    pub phase: Phase,
    pub rate_kind: &'static str,
    pub size: String,
    pub contender: String,
    pub generations: u64,
    pub digest: Digest,
    /// The measured rates. They are absent if the digest is not the reference's, so a wrong engine cannot
    /// win.
    pub rates: Option<Rates>,
}

impl Measurement {
    pub(crate) fn row(&self) -> ResultRow<'_> {
        let Self { size, contender, generations, rates, .. } = self;
        ResultRow { size, contender, generations: *generations, rates: *rates }
    }
}

/// What a table or the chart shows of a measurement, be it of a soup or of a garden.
pub(crate) struct ResultRow<'a> {
    pub size: &'a str,
    pub contender: &'a str,
    pub generations: u64,
    pub rates: Option<Rates>,
}

/// The most raw cell updates a second that the GPU's arithmetic allows, and the share of that it reached.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Ceiling {
    pub rate: f64,
    pub share: f64,
}

/// The results of a whole benchmark, and the hardware that it ran on.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub processor: String,
    pub instructions: &'static str,
    pub adapter: Option<AdapterFacts>,
    /// The GPU kernel's shape.
    pub shape: Option<String>,
    pub bgolly: Option<String>,
    pub results: Vec<Measurement>,
    pub ceiling: Option<Ceiling>,
    pub gardens: Vec<GardenMeasurement>,
    /// What was left out, and why.
    pub skipped: Vec<String>,
}

/// Returns the name in reports of an engine that runs on `gpu`, or else on `workers`.
fn contender(gpu: Option<&Gpu>, workers: &Workers) -> String {
    match gpu.map(|gpu| gpu.facts.class) {
        Some(AdapterClass::Software) => "GPU engine, software adapter".into(),
        Some(_) => "GPU".into(),
        None => format!("CPU, {}", counted(workers.threads() as u64, "thread")),
    }
}

/// Steps `engine` by `generations`, and returns the seconds that this took.
fn time(engine: &mut dyn Engine, generations: u64) -> Result<f64, EngineError> {
    let start = Instant::now();
    engine.step(generations)?;
    Ok(start.elapsed().as_secs_f64())
}

/// What to measure, and how long to spend on it.
pub struct BenchPlan {
    pub settings: Settings,
    pub sizes: Vec<FiniteGrid>,
    pub repeats: u32,
    /// The settling phase is skipped where it would take longer than this, and repeated only within this
    /// time.
    pub time_limit_seconds: f64,
}

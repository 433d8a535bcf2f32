//! Finds the fastest shape of the GPU kernel, one parameter at a time, checking each against the CPU.

use serde::Serialize;

use super::{Error, time};
use crate::engine::cpu::CpuEngine;
use crate::engine::gpu::{Gates, GpuEngine, GpuOptions, Shape};
use crate::engine::{Engine, EngineError};
use crate::gpu::{Class, Gpu};
use crate::pattern::Digest;
use crate::rule::Rule;
use crate::simulation::Settings;
use crate::soup::Soup;
use crate::topology::{Topology, Torus};

/// A whole number of passes at every depth that is tried.
const GENERATIONS: u64 = 120;
/// A soup this thin has about a third of its tiles awake from its second hundred generations on,
/// as a dense one has after several thousand.
const QUIET_DENSITY: f64 = 0.035;
/// A shape must be this much faster to replace another: less is noise.
const MARGIN: f64 = 1.02;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Trial {
    pub shape: Shape,
    /// Raw cell updates a second on a fresh soup.
    pub fresh: f64,
    /// Effective cell updates a second on a mostly settled one.
    pub quiet: f64,
}

impl Trial {
    /// The rate over a run that is fresh for a third of its generations.
    fn score(&self) -> f64 {
        3.0 / (1.0 / self.fresh + 2.0 / self.quiet)
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Tuning {
    pub size: String,
    pub trials: Vec<Trial>,
    pub best: Shape,
}

pub fn tune(
    gpu: &Gpu,
    settings: &Settings,
    progress: &mut dyn FnMut(&str),
) -> Result<Tuning, Error> {
    let side = match gpu.facts.class {
        Class::Discrete => 32768,
        Class::Integrated => 16384,
        Class::Software => 4096,
    };
    let torus = settings.size.unwrap_or(Torus::new(side, side).expect("a side within range"));
    let (_, expected) = course(
        &mut CpuEngine::new(Rule::LIFE, Topology::Torus(torus), settings.cpu_options())?,
        1,
    )?;
    let mut trials: Vec<Trial> = Vec::new();
    let mut try_shape = |shape: Shape| -> Result<Trial, Error> {
        if let Some(known) = trials.iter().find(|trial| trial.shape == shape) {
            return Ok(*known);
        }
        progress(&format!("trying {shape}"));
        let options = GpuOptions { shape, ..settings.gpu_options(gpu) };
        let (seconds, digests) = course(&mut GpuEngine::new(gpu, Rule::LIFE, torus, options)?, 3)?;
        if digests != expected {
            return Err(Error::Wrong(format!("a soup with {shape} differs from the CPU's")));
        }
        let [fresh, quiet] =
            seconds.map(|seconds| torus.bounds().area() as f64 * GENERATIONS as f64 / seconds);
        trials.push(Trial { shape, fresh, quiet });
        Ok(Trial { shape, fresh, quiet })
    };

    let variations: [&dyn Fn(Shape) -> Vec<Shape>; 5] = [
        &|shape| Gates::ALL.map(|gates| Shape { gates, ..shape }).into(),
        &|shape| [4, 6, 8].map(|depth| Shape { depth, ..shape }).into(),
        &|shape| [64, 96, 128, 192, 256].map(|strip_rows| Shape { strip_rows, ..shape }).into(),
        &|shape| [32, 64, 128, 256].map(|workgroup| Shape { workgroup, ..shape }).into(),
        &|shape| Gates::ALL.map(|gates| Shape { gates, ..shape }).into(),
    ];
    let mut best = try_shape(Shape::for_adapter(&gpu.facts))?;
    for vary in variations {
        for shape in vary(best.shape) {
            let trial = try_shape(shape)?;
            if trial.score() > MARGIN * best.score() {
                best = trial;
            }
        }
    }
    Ok(Tuning { size: format!("{}x{}", torus.width(), torus.height()), trials, best: best.shape })
}

/// The best of some timings, and the resulting digest, on a fresh soup and on a quiet one.
fn course(engine: &mut dyn Engine, repeats: u32) -> Result<([f64; 2], [Digest; 2]), EngineError> {
    let (mut seconds, mut digests) = ([f64::MAX; 2], [Digest::default(); 2]);
    for (case, (density, lead_in)) in
        [(0.5, 0), (QUIET_DENSITY, GENERATIONS)].into_iter().enumerate()
    {
        for _ in 0..repeats {
            engine.sow(&Soup::new("tuning", density))?;
            engine.step(lead_in)?;
            seconds[case] = seconds[case].min(time(engine, GENERATIONS)?);
        }
        digests[case] = engine.survey()?.digest;
    }
    Ok((seconds, digests))
}

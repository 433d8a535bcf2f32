//! Searches thoroughly for the GPU kernels' fastest shape, and checks each shape's results against the CPU.

use serde::Serialize;

use super::Error;
use crate::engine::auto::CardSpeed;
use crate::engine::cpu::CpuEngine;
use crate::engine::gpu::trial::{Effort, Findings, Trial, Tuner};
use crate::engine::gpu::{GpuOptions, Shape};
use crate::gpu::Gpu;
use crate::progress::Progress;
use crate::rule::Rule;
use crate::simulation::Settings;

/// The shapes that were tried, and the best of them.
#[derive(Clone, Debug, Serialize)]
pub struct Tuning {
    pub size: String,
    pub trials: Vec<Trial>,
    pub best: Shape,
    #[serde(skip)]
    pub speed: CardSpeed,
}

pub fn tune(
    gpu: &Gpu,
    settings: &Settings,
    progress: &mut dyn FnMut(&str),
) -> Result<Tuning, Error> {
    let options =
        GpuOptions { shape: Shape::for_adapter(&gpu.facts), ..settings.devices.gpu_options(gpu) };
    let tuner = Tuner {
        gpu,
        options,
        clock: &settings.devices.clock,
        effort: Effort::THOROUGH,
        progress: Progress::UNWATCHED,
    };
    let found = tuner.run(settings.size, &mut |shape| {
        progress(&format!("trying {shape}"));
        true
    })?;
    let Findings { torus, trials, best, speed } = found.expect("findings that were always wanted");
    let on_cpu = CpuEngine::new(Rule::LIFE, torus.topology(), settings.devices.cpu_options())?;
    let expected = tuner.time_soups(Box::new(on_cpu), torus)?.map(|(_, digest)| digest);
    if let Some(Trial { shape, .. }) = trials.iter().find(|trial| trial.digests != expected) {
        return Err(Error::Wrong(format!("a soup with {shape} differs from the CPU's")));
    }
    Ok(Tuning { size: format!("{}x{}", torus.width(), torus.height()), trials, best, speed })
}

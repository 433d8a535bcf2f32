//! What the GPU engine costs the host, on wgpu's back end that does nothing: `cargo bench --bench host`.
//!
//! No shader runs there, so the first readback is an error. Each timing is therefore of one batch, on
//! a device of its own, and ends with that error.

#[path = "../tests/suite/idle_card.rs"]
mod idle_card;

use std::time::{Duration, Instant};

use anyhow::ensure;
use toruslife::engine::Engine;
use toruslife::engine::gpu::{GpuEngine, GpuOptions, Shape};
use toruslife::gpu::Gpu;
use toruslife::rule::Rule;
use toruslife::topology::FiniteGrid;

const REPEATS: usize = 15;
const GENERATIONS: u64 = 8000;

fn engine(gpu: &Gpu, side: i64, sleep: bool) -> anyhow::Result<GpuEngine> {
    let usual = GpuOptions::for_device(gpu);
    let options = GpuOptions {
        shape: Shape { depth: 8, ..usual.shape },
        sleep,
        first_batch: Some(1 << 25),
        ..usual
    };
    Ok(GpuEngine::new(gpu, Rule::LIFE, FiniteGrid::torus(side, side)?, options)?)
}

fn median(mut time: impl FnMut(Gpu) -> anyhow::Result<Duration>) -> anyhow::Result<f64> {
    let on_a_new_device = |_| {
        let gpu = idle_card::idle_card();
        // The first submission compiles a shader of its own.
        gpu.submit(gpu.encoder());
        time(gpu)
    };
    let mut times = (0..REPEATS).map(on_a_new_device).collect::<Result<Vec<_>, _>>()?;
    times.sort();
    Ok(times[REPEATS / 2].as_secs_f64())
}

fn main() -> anyhow::Result<()> {
    println!(
        "side   microseconds a generation: all awake, listed   milliseconds: checkpoint, copy"
    );
    for side in [1024, 8192, 32768, 65536] {
        let generation = |sleep| {
            median(|gpu| {
                let (mut engine, started) = (engine(&gpu, side, sleep)?, Instant::now());
                ensure!(
                    engine.step(GENERATIONS).is_err() && engine.counts().passes == GENERATIONS / 8
                );
                Ok(started.elapsed() / GENERATIONS as u32)
            })
        };
        let checkpoint = median(|gpu| {
            let (mut engine, started) = (engine(&gpu, side, true)?, Instant::now());
            engine.checkpoint().map(|_| Ok(started.elapsed()))?
        })?;
        let copy = median(|gpu| {
            let (mut first, started) = (engine(&gpu, side, true)?, Instant::now());
            let mut second = engine(&gpu, side, true)?;
            second.restore(&first.checkpoint()?)?;
            Ok(started.elapsed())
        })?;
        let (awake, listed) = (1e6 * generation(false)?, 1e6 * generation(true)?);
        println!("{side:5} {awake:37.2} {listed:7.2} {:26.2} {:5.2}", 1e3 * checkpoint, 1e3 * copy);
    }
    Ok(())
}

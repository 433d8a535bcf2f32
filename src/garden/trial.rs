//! Checks that the garden's shaders give correct results on a driver, and times them.

use std::time::{Duration, Instant};

use super::{Error, Garden, GardenOptions, GardenShape, Plan};
use crate::engine::auto::{CardSpeed, Clock, has_filled_device};
use crate::engine::cpu::Workers;
use crate::gpu::Gpu;
use crate::memory::Budget;
use crate::progress::Progress;
use crate::soup::Soup;

/// Ever larger gardens are timed, until a generation takes this many seconds or they are this wide.
const GENERATION_SECONDS: f64 = 2e-3;
const LARGEST_SIDE: i64 = 2048;

fn food_chain(size: [i64; 2], gpu: Option<&Gpu>) -> Result<Garden, Error> {
    let shape = GardenShape::torus(size)?;
    let memory = Budget::new(shape.memory(true));
    let options = GardenOptions { gpu: gpu.cloned(), workers: Workers::new(None), memory };
    let plan = Plan::preset("food-chain").unwrap_or_default();
    Garden::new(&plan, shape, &Soup::new("trial", 0.5), &options)
}

/// Returns whether a small crowded garden evolves on `gpu` exactly as it does on the CPU.
pub fn passes_check(gpu: &Gpu) -> Result<bool, Error> {
    let outcome = |gpu| -> Result<_, Error> {
        let mut garden = food_chain([96, 80], gpu)?;
        while garden.generation() < 40 {
            garden.advance(40 - garden.generation(), Instant::now() + Duration::from_secs(1))?;
        }
        Ok((garden.digest()?, garden.tally(), garden.events()))
    };
    Ok(outcome(Some(gpu))? == outcome(None)?)
}

/// Measures how fast `gpu` steps gardens. Returns `None` if `progress` cancels the measurement.
pub fn speed(gpu: &Gpu, clock: &Clock, progress: Progress) -> Result<Option<CardSpeed>, Error> {
    let (mut side, mut top_rate, mut last_rate) = (128, 0.0f64, 0.0);
    while progress.keep_going() {
        let rate = clock.rate_of(food_chain([side; 2], Some(gpu))?.race.edit(), 1)?;
        top_rate = top_rate.max(rate);
        if has_filled_device(rate, last_rate, GENERATION_SECONDS) || side >= LARGEST_SIDE {
            let updates_per_second = rate * (side * side) as f64;
            return Ok(Some(CardSpeed { updates_per_second, generations_per_second: top_rate }));
        }
        (side, last_rate) = (2 * side, rate);
    }
    Ok(None)
}

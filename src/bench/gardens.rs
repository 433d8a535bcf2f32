//! Races the garden's steppers against the plain loop.

use std::time::{Duration, Instant};

use serde::Serialize;

use super::plain_garden::PlainGarden;
use super::{BenchPlan, Error, Rates, ResultRow};
use crate::engine::cpu::Workers;
use crate::garden::table::{GenerationKeys, Table};
use crate::garden::{self, Garden, GardenOptions, GardenShape};
use crate::gpu::Gpu;
use crate::simulation;

/// The cell updates in one timing, and the largest garden that is timed.
const UPDATES: u64 = 1 << 23;
const LARGEST: u64 = 1 << 24;

/// The result of one contender on one size of garden.
#[derive(Clone, Debug, Serialize)]
pub struct GardenMeasurement {
    pub size: String,
    pub contender: String,
    pub generations: u64,
    /// Generations a second. Absent if its cells are not the plain loop's.
    pub rates: Option<Rates>,
}

impl GardenMeasurement {
    pub const TITLE: &str = "The garden's food chain: generations a second";

    pub(crate) fn row(&self) -> ResultRow<'_> {
        let Self { size, contender, generations, rates } = self;
        ResultRow { size, contender, generations: *generations, rates: *rates }
    }
}

/// Times the food-chain preset from its start, on each of the plan's sizes that suits a garden.
pub fn race(
    plan: &BenchPlan,
    gpu: Option<&Gpu>,
    progress: &mut dyn FnMut(&str),
) -> Result<Vec<GardenMeasurement>, Error> {
    let mut results = Vec::new();
    for torus in plan.sizes.iter().filter(|torus| torus.bounds().area() <= LARGEST.into()) {
        if let Ok(shape) = GardenShape::torus([torus.width(), torus.height()]) {
            let size = format!("{}x{}", torus.width(), torus.height());
            progress(&format!("a garden of {size}"));
            results.extend(race_on(shape, &size, plan, gpu).map_err(simulation::Error::from)?);
        }
    }
    Ok(results)
}

fn race_on(
    shape: GardenShape,
    size: &str,
    plan: &BenchPlan,
    gpu: Option<&Gpu>,
) -> Result<Vec<GardenMeasurement>, garden::Error> {
    let settings = &plan.settings;
    let food_chain = garden::Plan::preset("food-chain").unwrap_or_default();
    let generations = (UPDATES / shape.bounds().area() as u64).clamp(1, 100);
    // The first timing of each warms it up.
    let time = |step: &mut dyn FnMut() -> Result<(), garden::Error>| {
        let rates = (0..=plan.repeats).map(|_| {
            let started = Instant::now();
            step().map(|()| generations as f64 / started.elapsed().as_secs_f64())
        });
        Ok::<_, garden::Error>(Rates::of(rates.collect::<Result<Vec<_>, _>>()?.split_off(1)))
    };
    let measured = |contender: String, rates| GardenMeasurement {
        size: size.to_owned(),
        contender,
        generations,
        rates,
    };
    let options = |gpu: Option<&Gpu>, workers| GardenOptions {
        workers,
        ..settings.devices.garden_options_on(gpu)
    };
    let plant = |options: &GardenOptions| Garden::new(&food_chain, shape, &settings.soup, options);

    let mut first = plant(&options(None, Workers::new(Some(1))))?;
    let mut plain = PlainGarden {
        table: Table::new(first.rules(), shape),
        cells: first.cells(shape.bounds())?,
        tally: first.tally(),
    };
    let mut days = (0..).map(|generation| GenerationKeys::new(settings.soup.key, generation));
    let rates = time(&mut || {
        days.by_ref().take(generations as usize).for_each(|day| plain.step(&day));
        Ok(())
    })?;
    let mut results = vec![measured("plain loop, 1 thread".into(), Some(rates))];

    let all_threads = (settings.devices.workers.threads() > 1)
        .then(|| options(None, settings.devices.workers.clone()));
    let on_the_gpu = gpu.map(|gpu| options(Some(gpu), settings.devices.workers.clone()));
    for options in
        [Some(options(None, Workers::new(Some(1)))), all_threads, on_the_gpu].into_iter().flatten()
    {
        let mut garden = plant(&options)?;
        let rates = time(&mut || {
            let goal = garden.generation() + generations;
            while garden.generation() < goal {
                garden.advance(
                    goal - garden.generation(),
                    Instant::now() + Duration::from_millis(200),
                )?;
            }
            Ok(())
        })?;
        let agrees = garden.cells(shape.bounds())? == plain.cells;
        results.push(measured(
            super::contender(options.gpu.as_ref(), &options.workers),
            agrees.then_some(rates),
        ));
    }
    Ok(results)
}

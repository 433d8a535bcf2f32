//! Checks a GPU from the binary alone: the awkward boards, rules and step counts, against the naive
//! stepper; then a long run with sleeping tiles and edits, the rules of many states and a garden, against the CPU.

use super::Error;
use super::naive::NaiveBoard;
use crate::engine::cpu::CpuEngine;
use crate::engine::gpu::check::agree;
use crate::engine::gpu::{GpuEngine, GpuOptions, Limits, Shape};
use crate::engine::{Engine, gpu_states};
use crate::garden;
use crate::geometry::Point;
use crate::gpu::Gpu;
use crate::rule::{Rule, Rulestring};
use crate::simulation::{self, Settings};
use crate::soup::Soup;
use crate::topology::{Edges, FiniteGrid};

const BOARDS: [&str; 16] = [
    "B3/S23:T1,1",
    "B3/S23:T59,44",
    "B3/S23:T113,129",
    "B3/S23:T1000,500",
    "B3/S23:T300+17,200",
    "B3/S23:T200,300-41",
    "B3/S23:T65537,3",
    "B3/S23:T3,40000",
    "B36/S23:T230,170",
    "B017/S1:T230,170",
    "B017/S1:P230,170",
    "B3/S23:K230*+1,170",
    "B3/S23:S230",
    "B3/S2-i34q:C230,170",
    "B2o/S2m34H:K230,170*",
    "W30:P230,170",
];

/// A rule for each of the kernels that step many states.
const BOARDS_OF_STATES: [(&str, Edges); 4] = [
    ("345/2/4", Edges::Sphere),
    ("LifeHistory", Edges::Walls),
    ("Langtons-Loops", Edges::TORUS),
    ("Bosco", Edges::TORUS),
];

/// Runs every check, and returns how many comparisons were made. Fails at the first that disagrees.
pub fn check(gpu: &Gpu, settings: &Settings, progress: &mut dyn FnMut(&str)) -> Result<u32, Error> {
    let (usual, soup) = (settings.devices.gpu_options(gpu), Soup::new("check", 0.37));
    // Between them these try both kernels, whichever the tuned shape would use on a small board.
    let whole = GpuOptions { shape: Shape { min_tiles: u32::MAX, ..usual.shape }, ..usual.clone() };
    let split = GpuOptions {
        shape: Shape { min_tiles: 0, ..usual.shape },
        limits: Limits { texture_side: 400, texture_bytes: 40_000, ..usual.limits },
        ..usual.clone()
    };
    let mut comparisons = 0;
    let mut compare = |agrees: bool, case: &str| {
        comparisons += 1;
        if agrees { Ok(()) } else { Err(Error::Wrong(case.to_owned())) }
    };
    for (name, options) in
        BOARDS.into_iter().flat_map(|name| [(name, whole.clone()), (name, split.clone())])
    {
        progress(&format!("checking {name}"));
        let Rulestring { rule, topology, .. } = name.parse().expect("a valid rule");
        let (rule, grid) =
            rule.two_state().zip(topology.finite()).expect("two states on a finite grid");
        let mut naive = NaiveBoard::new(rule, grid, &soup);
        let mut engine = GpuEngine::new(gpu, rule, grid, options)?;
        engine.fill_with_soup(&soup)?;
        for generations in [0, 1, 24, 13] {
            naive.step(generations);
            engine.step(generations)?;
            let digests = [engine.survey()?.digest, engine.cells(grid.bounds())?.digest()];
            compare(
                digests == [naive.digest(); 2],
                &format!("{name}, after a step of {generations}"),
            )?;
        }
    }

    for (name, edges) in BOARDS_OF_STATES {
        progress(&format!("checking {name}"));
        let rule = name.parse().expect("a valid rule");
        compare(gpu_states::passes_check(gpu, &rule, edges, usual.shape)?, name)?;
    }

    progress("checking sleep");
    let torus = FiniteGrid::shifted_torus(3000, 2000, Point::new(77, 0)).expect("a valid torus");
    let mut on_gpu = GpuEngine::new(gpu, Rule::LIFE, torus, usual)?;
    let mut on_cpu = CpuEngine::new(Rule::LIFE, torus.topology(), settings.devices.cpu_options())?;
    let agrees = agree(&mut on_gpu, &mut on_cpu, torus, [120, 961, 2003, 1200])?;
    compare(agrees, "settling ash with gliders in it")?;

    progress("checking a garden");
    compare(garden::trial::passes_check(gpu).map_err(simulation::Error::from)?, "a garden")?;
    Ok(comparisons)
}

//! Checks a GPU from the binary alone: the awkward boards, rules and step counts, against the naive
//! stepper; then a long run with sleeping tiles and edits, against the CPU.

use super::Error;
use super::naive::NaiveBoard;
use crate::engine::cpu::CpuEngine;
use crate::engine::gpu::{GpuEngine, GpuOptions, Limits};
use crate::engine::{Engine, View};
use crate::geometry::{Point, Rect};
use crate::gpu::Gpu;
use crate::pattern::Cells;
use crate::rule::{Rule, Rulestring};
use crate::simulation::Settings;
use crate::soup::Soup;
use crate::topology::{Topology, Torus};

const BOARDS: [&str; 10] = [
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
];

/// Returns how many comparisons were made, all of which agreed.
pub fn check(gpu: &Gpu, settings: &Settings, progress: &mut dyn FnMut(&str)) -> Result<u32, Error> {
    let (usual, soup) = (settings.gpu_options(gpu), Soup::new("check", 0.37));
    let split = GpuOptions {
        limits: Limits { texture_side: 400, texture_bytes: 40_000, ..usual.limits },
        ..usual
    };
    let mut comparisons = 0;
    let mut compare = |agrees: bool, case: &str| {
        comparisons += 1;
        if agrees { Ok(()) } else { Err(Error::Wrong(case.to_owned())) }
    };
    for (name, options) in BOARDS.into_iter().flat_map(|name| [(name, usual), (name, split)]) {
        progress(&format!("checking {name}"));
        let Rulestring { rule, topology, .. } = name.parse().expect("a valid rule");
        let torus = topology.torus().expect("a torus");
        let mut naive = NaiveBoard::new(rule, torus, &soup);
        let mut engine = GpuEngine::new(gpu, rule, torus, options)?;
        engine.sow(&soup)?;
        for generations in [0, 1, 24, 13] {
            naive.step(generations);
            engine.step(generations)?;
            let digests = [engine.survey()?.digest, engine.cells(torus.bounds())?.digest()];
            compare(
                digests == [naive.digest(); 2],
                &format!("{name}, after a step of {generations}"),
            )?;
        }
    }

    progress("checking sleep");
    let torus = Torus::shifted(3000, 2000, Point::new(77, 0)).expect("a valid torus");
    let mut on_gpu = GpuEngine::new(gpu, Rule::LIFE, torus, usual)?;
    let mut on_cpu = CpuEngine::new(Rule::LIFE, Topology::Torus(torus), settings.cpu_options())?;
    let mut engines: [&mut dyn Engine; 2] = [&mut on_gpu, &mut on_cpu];
    engines.iter_mut().try_for_each(|engine| engine.sow(&Soup::new("check", 0.03)))?;
    for (level, generations) in [(0, 960), (3, 1), (5, 2003), (8, 1200)] {
        let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]
            .map(|(x, y)| Point::new(x + 1400, y + 900 + 9 * i64::from(level)));
        let glider: Cells = glider.into_iter().collect();
        let mut outcomes = Vec::new();
        for engine in &mut engines {
            engine.set(&glider, true)?;
            engine.step(generations)?;
            let shades = engine.densities(&View { level, blocks: Rect::new(-20, -20, 64, 64) })?;
            let lit: Vec<bool> = shades.into_iter().map(|density| density > 0.0).collect();
            outcomes.push((engine.survey()?, engine.population()?, lit));
        }
        compare(
            outcomes[0] == outcomes[1],
            &format!("settling ash, after a step of {generations}"),
        )?;
    }
    Ok(comparisons)
}

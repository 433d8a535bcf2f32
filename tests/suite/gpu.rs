//! What is particular to the GPU engine: slices of a pass, memory, and a device that fails.

use std::time::Instant;

use toruslife::engine::cpu::{CpuEngine, CpuOptions};
use toruslife::engine::gpu::{GpuEngine, GpuOptions};
use toruslife::engine::{Engine, EngineError};
use toruslife::gpu::{Gpu, GpuError};
use toruslife::memory::Bytes;
use toruslife::rule::Rule;
use toruslife::soup::Soup;
use toruslife::topology::{Topology, Torus};

use crate::needs;

fn torus(width: i64, height: i64) -> Torus {
    Torus::new(width, height).unwrap()
}

fn soups(gpu: &Gpu, torus: Torus) -> (GpuEngine, CpuEngine) {
    let options = GpuOptions { first_batch: Some(1), ..GpuOptions::for_device(gpu) };
    let mut engine = GpuEngine::new(gpu, Rule::LIFE, torus, options).unwrap();
    let mut twin =
        CpuEngine::new(Rule::LIFE, Topology::Torus(torus), CpuOptions::default()).unwrap();
    engine.sow(&Soup::new("1", 0.37)).unwrap();
    twin.sow(&Soup::new("1", 0.37)).unwrap();
    (engine, twin)
}

#[test]
fn a_pass_left_half_done_shows_the_last_whole_generation() {
    let Some(gpu) = needs::gpu() else { return };
    let (mut engine, mut twin) = soups(gpu, torus(3000, 2000));
    for generations in [16, 3] {
        assert_eq!(engine.advance(100, Instant::now()).unwrap(), 0);
        assert_eq!(engine.survey().unwrap(), twin.survey().unwrap());
        assert_eq!(engine.population().unwrap(), twin.population().unwrap());
        engine.step(generations + 1).unwrap();
        twin.step(generations + 1).unwrap();
        assert_eq!(engine.survey().unwrap(), twin.survey().unwrap());
        assert_eq!(engine.population().unwrap(), twin.population().unwrap());
    }
}

#[test]
fn deep_passes_resume_once_a_single_step_is_finished() {
    let Some(gpu) = needs::gpu() else { return };
    let (mut engine, _) = soups(gpu, torus(3000, 2000));
    assert_eq!(engine.advance(1, Instant::now()).unwrap(), 0);
    let turns = std::iter::repeat_with(|| engine.advance(1000, Instant::now()).unwrap());
    let taken: Vec<_> = turns.filter(|&taken| taken > 0).take(3).collect();
    let depth = u64::from(GpuOptions::for_device(gpu).shape.depth);
    assert_eq!([taken[0], taken[1] % depth, taken[2] % depth], [1, 0, 0]);
}

/// Were it stepped, this would take centuries.
#[test]
fn ash_with_pulsars_falls_wholly_asleep() {
    let Some(gpu) = needs::gpu() else { return };
    let (mut engine, mut twin) = soups(gpu, torus(1024, 1024));
    let pulsar = crate::naive::drawn("..o.. ooooo ..... ..... ..... ooooo ..o..", -3, -3);
    for engine in [&mut engine as &mut dyn Engine, &mut twin] {
        engine.sow(&Soup::new("", 0.0)).unwrap();
        engine.set(&pulsar, true).unwrap();
        engine.step((1 << 50) + 1).unwrap();
    }
    assert!([48, 56, 72].contains(&twin.population().unwrap()));
    assert_eq!(engine.survey().unwrap(), twin.survey().unwrap());
}

#[test]
fn long_thin_boards_pass_the_real_texture_limits() {
    let Some(gpu) = needs::gpu() else { return };
    for torus in [torus(65_537, 3), torus(3, 65_537), torus(4_000_001, 2)] {
        let (mut engine, mut twin) = soups(gpu, torus);
        engine.step(19).unwrap();
        twin.step(19).unwrap();
        assert_eq!(engine.survey().unwrap(), twin.survey().unwrap(), "{torus:?}");
    }
}

#[test]
fn a_board_over_budget_is_refused_with_a_size_that_fits() {
    let Some(gpu) = needs::gpu() else { return };
    let options = GpuOptions { memory: Bytes(8 << 20), ..GpuOptions::for_device(gpu) };
    let refusal = GpuEngine::new(gpu, Rule::LIFE, torus(1 << 30, 1 << 30), options).err();
    let Some(EngineError::TooBig { fits, .. }) = refusal else { panic!("{refusal:?}") };
    assert!((4096..6000).contains(&fits), "{fits}");
    assert!(GpuEngine::new(gpu, Rule::LIFE, torus(fits, fits), options).is_ok());
}

#[test]
fn a_lost_device_is_an_error_from_every_call() {
    let Some(_) = needs::gpu() else { return };
    let gpu = Gpu::open(None).unwrap();
    let (mut engine, _) = soups(&gpu, torus(200, 200));
    gpu.device.destroy();
    let errors = [
        engine.step(10).err(),
        engine.survey().err(),
        engine.population().err(),
        engine.cells(torus(9, 9).bounds()).err(),
        engine.sow(&Soup::new("", 0.5)).err(),
    ];
    for error in errors {
        assert!(matches!(error, Some(EngineError::Gpu(GpuError::Lost(_)))), "{error:?}");
    }
}

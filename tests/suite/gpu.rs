//! What is particular to the GPU engine: dispatches, checkpoints, memory, and a device that fails.

use std::time::Instant;

use toruslife::engine::cpu::{CpuEngine, CpuOptions};
use toruslife::engine::gpu::{Counts, GpuEngine, GpuOptions, Limits, Shape};
use toruslife::engine::{Engine, EngineError, EngineKind};
use toruslife::geometry::{Point, Rect};
use toruslife::gpu::{Canvas, Gpu, GpuError};
use toruslife::memory::{Budget, Bytes};
use toruslife::pattern::Generation;
use toruslife::rule::Rule;
use toruslife::simulation::{Edit, Fork, Settings, Source, Timeline};
use toruslife::soup::Soup;
use toruslife::topology::FiniteGrid;
use toruslife::view::View;

use crate::idle_card::idle_card;
use crate::naive::{GLIDER, drawn};
use crate::needs;
use crate::support::on;

fn assert_lost<T: std::fmt::Debug>(outcome: Result<T, EngineError>) {
    assert!(matches!(outcome, Err(EngineError::Gpu(GpuError::Lost(_)))), "{outcome:?}");
}

fn torus(width: i64, height: i64) -> FiniteGrid {
    FiniteGrid::torus(width, height).unwrap()
}

fn soups(gpu: &Gpu, torus: FiniteGrid) -> (GpuEngine, CpuEngine) {
    let options = GpuOptions { first_batch: Some(1), ..GpuOptions::for_device(gpu) };
    let mut engine = GpuEngine::new(gpu, Rule::LIFE, torus, options).unwrap();
    let mut twin = CpuEngine::new(Rule::LIFE, torus.topology(), CpuOptions::default()).unwrap();
    engine.fill_with_soup(&Soup::new("1", 0.37)).unwrap();
    twin.fill_with_soup(&Soup::new("1", 0.37)).unwrap();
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
    let pulsar = drawn("..o.. ooooo ..... ..... ..... ooooo ..o..", -3, -3);
    for engine in [&mut engine as &mut dyn Engine, &mut twin] {
        engine.fill_with_soup(&Soup::new("", 0.0)).unwrap();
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
    let options = GpuOptions { memory: Budget::new(Bytes(8 << 20)), ..GpuOptions::for_device(gpu) };
    let refusal = GpuEngine::new(gpu, Rule::LIFE, torus(1 << 30, 1 << 30), options.clone()).err();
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
        engine.fill_with_soup(&Soup::new("", 0.5)).err(),
    ];
    for error in errors {
        assert!(matches!(error, Some(EngineError::Gpu(GpuError::Lost(_)))), "{error:?}");
    }
}

#[test]
fn work_that_was_never_done_is_an_error_and_not_a_settled_board() {
    let engine = || {
        let gpu = idle_card();
        GpuEngine::new(&gpu, Rule::LIFE, torus(500, 400), GpuOptions::for_device(&gpu)).unwrap()
    };
    assert_lost(engine().step(1 << 40));
    assert_lost(engine().population());
    assert_lost(engine().survey());
    assert_lost(engine().cells(Rect::EVERYWHERE));
    assert_lost(engine().densities(&View { level: 0, blocks: Rect::new(0, 0, 9, 9) }));
    assert_lost(engine().checkpoint().unwrap().move_to_host());
}

#[test]
fn one_lost_submission_fails_every_later_readback() {
    let Some(_) = needs::gpu() else { return };
    let gpu = Gpu::open(None).unwrap();
    let (mut engine, _) = soups(&gpu, torus(200, 200));
    engine.step(16).unwrap();
    gpu.lose_a_submission();
    assert_lost(engine.step(16));
    assert_lost(engine.population());
    assert!(gpu.check().is_err());
}

#[test]
fn a_pass_is_one_dispatch_while_all_is_awake_and_otherwise_two() {
    let Some(gpu) = needs::gpu() else { return };
    let usual = GpuOptions::for_device(gpu);
    let options = GpuOptions {
        shape: Shape { depth: 8, strip_rows: 48, min_tiles: 50, ..usual.shape },
        // The board is folded into three panels on its one sheet.
        limits: Limits { texture_side: 300, ..usual.limits },
        ..usual
    };
    let torus = FiniteGrid::shifted_torus(1000, 700, Point::new(33, 0)).unwrap();
    let mut engine = GpuEngine::new(gpu, Rule::LIFE, torus, options).unwrap();
    engine.fill_with_soup(&Soup::new("1", 0.5)).unwrap();
    engine.step(80).unwrap();
    assert_eq!(engine.counts(), Counts { passes: 10, dispatches: 10, streamed: 10 });

    engine.clear().unwrap();
    engine.set(&drawn(GLIDER, 490, 340), true).unwrap();
    engine.step(24).unwrap();
    let before = engine.counts();
    engine.step(240).unwrap();
    let (passes, dispatches) = (before.passes + 40, before.dispatches + 80);
    assert_eq!(engine.counts(), Counts { passes, dispatches, streamed: before.streamed });
}

/// Each kernel then has several rows of workgroups, with a list of tiles and without.
#[test]
fn dispatches_of_more_than_one_row_miss_no_tile() {
    let Some(gpu) = needs::gpu() else { return };
    let (usual, torus) = (GpuOptions::for_device(gpu), torus(4000, 1600));
    for min_tiles in [0, u32::MAX] {
        let shape = Shape { depth: 2, strip_rows: 16, min_tiles, workgroup: 1, ..usual.shape };
        let options = GpuOptions { shape, first_batch: Some(1 << 20), ..usual.clone() };
        let mut engine = GpuEngine::new(gpu, Rule::LIFE, torus, options).unwrap();
        let (_, mut twin) = soups(gpu, torus);
        let half = twin.cells(Rect::new(-2000, -800, 4000, 800)).unwrap();
        for engine in [&mut engine as &mut dyn Engine, &mut twin] {
            engine.fill_with_soup(&Soup::new("1", 0.37)).unwrap();
            engine.step(2).unwrap();
            engine.clear().and_then(|()| engine.set(&half, true)).unwrap();
            (0..3).for_each(|_| engine.step(2).unwrap());
        }
        assert!(engine.counts().dispatches > engine.counts().passes);
        assert_eq!(engine.survey().unwrap(), twin.survey().unwrap());
    }
}

#[test]
fn a_checkpoint_stays_on_the_device_if_there_is_room_and_outlasts_it_once_secured() {
    let Some(shared) = needs::gpu() else { return };
    let (gpu, torus) = (Gpu::open(None).unwrap(), torus(5000, 4000));
    let (mut engine, mut twin) = soups(&gpu, torus);
    let [secured, with_start_on_device] = [(); 2].map(|()| engine.checkpoint().unwrap());
    assert_eq!(secured.size(), Bytes(0));
    secured.move_to_host().unwrap();
    assert!(secured.size().0 > 5000 * 4000 / 8);

    let usual = GpuOptions::for_device(&gpu);
    // This leaves room for one copy of the cells, and a copy on the device takes only half of the room.
    let memory = Budget::new(Bytes(usual.memory_for(torus).0 + secured.size().0));
    let cramped = GpuOptions { memory, ..usual };
    let mut cramped = GpuEngine::new(&gpu, Rule::LIFE, torus, cramped).unwrap();
    cramped.restore(&with_start_on_device).unwrap();
    let read_at_once = cramped.checkpoint().unwrap();
    assert_eq!(read_at_once.size(), secured.size());

    gpu.device.destroy();
    assert_lost(with_start_on_device.move_to_host());
    let expected = twin.survey().unwrap();
    let usual = GpuOptions::for_device(shared);
    let split =
        GpuOptions { limits: Limits { texture_side: 900, ..usual.limits }, ..usual.clone() };
    let [mut alike, mut folded] =
        [usual, split].map(|options| GpuEngine::new(shared, Rule::LIFE, torus, options).unwrap());
    for engine in [&mut twin as &mut dyn Engine, &mut alike, &mut folded] {
        for checkpoint in [&secured, &read_at_once] {
            engine.clear().and_then(|()| engine.restore(checkpoint)).unwrap();
            assert_eq!(engine.survey().unwrap(), expected);
        }
    }
}

#[test]
fn a_timeline_replays_on_the_cpu_after_its_device_is_lost_in_mid_run() {
    for (source, size, last) in [("soup", "2000x1500", 900), ("garden:food-chain", "256", 150)] {
        let Some(gpu) = needs::gpu().map(|_| Gpu::open(None).unwrap()) else { return };
        let open = |engine| {
            let settings = Settings { size: size.parse().ok(), ..on(engine) }.with_gpu(&gpu);
            let world = Source::from(source).read().unwrap().open(&settings).unwrap();
            Timeline::new(world, settings).unwrap()
        };
        let populations_at = |timeline: &mut Timeline, generation| {
            timeline.seek(Generation(generation));
            timeline.reach_goal().unwrap();
            timeline.world().populations().unwrap()
        };
        let (mut timeline, mut twin) = (open(EngineKind::Gpu), open(EngineKind::Cpu));
        for generation in (0..=last).step_by(15).chain([last / 2, last - 1]) {
            assert_eq!(
                populations_at(&mut timeline, generation),
                populations_at(&mut twin, generation)
            );
        }
        gpu.device.destroy();
        timeline.fall_back().unwrap();
        for generation in [last, last / 3] {
            assert_eq!(
                populations_at(&mut timeline, generation),
                populations_at(&mut twin, generation)
            );
        }
    }
}

#[test]
fn a_fork_that_is_compared_on_the_device_has_the_differences_that_the_cpu_finds() {
    let Some(gpu) = needs::gpu() else { return };
    let [on_gpu, on_cpu] = [EngineKind::Gpu, EngineKind::Cpu].map(|engine| {
        let settings = Settings { size: "1500x900".parse().ok(), ..on(engine) }.with_gpu(gpu);
        let world = Source::from("block").read().unwrap().open(&settings).unwrap();
        let mut timeline = Timeline::new(world, settings).unwrap();
        // The twin gets an R-pentomino where both seams cross.
        timeline.edit(Edit::Paint(drawn(".oo oo.", 747, 447).into(), true), false).unwrap();
        let mut fork = Fork::new(&mut timeline, Point::new(748, 449)).unwrap().unwrap();
        // Going back leaves the whole board to be compared.
        [400, 250, 30].map(|generation| {
            timeline.seek(Generation(generation));
            timeline.reach_goal().unwrap();
            fork.compare(&mut timeline).unwrap();
            fork.differences().clone()
        })
    });
    assert!(on_gpu == on_cpu);
    assert!(on_cpu.iter().all(|[first, twin]| first.population() + twin.population() > 0));
}

#[test]
fn a_card_may_use_all_of_its_memory_and_no_more() {
    let gpu = idle_card();
    let open =
        |side| GpuEngine::new(&gpu, Rule::LIFE, torus(side, side), GpuOptions::for_device(&gpu));
    let Some(EngineError::TooBig { budget, fits, .. }) = open(1 << 20).err() else { panic!() };
    assert!(budget > Bytes(79 << 30) && fits > 500_000, "{budget} holds {fits}");
    assert!(open(180_000).is_ok());
}

#[test]
fn a_board_is_shaded_for_a_canvas_on_another_device() {
    let (Some(shared), Ok(other)) = (needs::gpu(), Gpu::open(None)) else { return };
    let view = View { level: 1, blocks: Rect::new(-3, -2, 40, 30) };
    for source in ["soup", "garden:food-chain"] {
        let settings = Settings { size: "64".parse().ok(), ..on(EngineKind::Gpu) }.with_gpu(&other);
        let mut world = Source::from(source).read().unwrap().open(&settings).unwrap();
        let [own, foreign] = [&other, shared].map(|gpu| {
            let mut canvas = Canvas::new(gpu);
            world.shade(&view, &mut canvas).unwrap();
            canvas.read::<u32>().unwrap()
        });
        assert!(own == foreign && own.iter().any(|&texel| texel != 0));
    }
}

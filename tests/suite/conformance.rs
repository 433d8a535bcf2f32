//! One suite for every engine: play a random script of steps and edits, and after each compare
//! everything the engine can report with the naive stepper.

use std::collections::HashMap;
use std::time::Instant;

use proptest::prelude::*;
use toruslife::census::SoupRunner;
use toruslife::engine::auto::{AutoEngine, Clock};
use toruslife::engine::cpu::{CpuEngine, CpuOptions, Workers};
use toruslife::engine::gpu::{Gates, GpuEngine, GpuOptions, Limits, Shape};
use toruslife::engine::hashlife::HashLife;
use toruslife::engine::{Engine, EngineKind, Survey};
use toruslife::geometry::{Point, Rect};
use toruslife::pattern::Cells;
use toruslife::rule::{Parity, Rule};
use toruslife::simulation::Settings;
use toruslife::soup::Soup;
use toruslife::topology::{FiniteGrid, Topology};
use toruslife::view::View;

use crate::boards::{
    HALF_INFINITE, TWISTS, WALLS, any_rule, finite_grids, grids, isotropic_rules, map_rules, sizes,
    tori,
};
use crate::naive::{self, GLIDER, drawn};
use crate::needs;
use crate::support::{check, on, open_with};

#[derive(Clone, Debug)]
enum Action {
    Step(u64),
    /// Starts a long run, and stops it as soon as the engine will.
    Interrupt,
    /// Keeps a checkpoint.
    Keep,
    /// Goes back to one of the checkpoints.
    Return(usize),
    /// Draws or erases an object somewhere.
    Set {
        object: &'static str,
        at: (i64, i64),
        alive: bool,
    },
}

#[derive(Clone, Debug)]
struct Script {
    rule: Rule,
    topology: Topology,
    /// Of the starting soup. Thin soups settle at once, which is what puts sleep to the test.
    density: f64,
    /// The generation that the board starts at, which is 0 or 1.
    first: u64,
    actions: Vec<Action>,
}

/// A glider each way, periods 1, 2, 3, 8 and 15, an R-pentomino and a lightweight spaceship.
const OBJECTS: [&str; 10] = [
    GLIDER,
    "ooo o.. .o.",
    "oo oo",
    "ooo",
    "..o.. ooooo ..... ..... ..... ooooo ..o..",
    "ooo... ooo... ooo... ...ooo ...ooo ...ooo",
    "oooooooooo",
    ".oo oo. .o.",
    ".o..o o.... o...o oooo.",
    "o",
];

fn actions() -> impl Strategy<Value = Vec<Action>> {
    // Near the anchor are the seams of a torus and the corner of four tiles of the plane.
    let offset = || prop_oneof![-14..14i64, 100..140i64, 215..250i64, 0..9000i64];
    let action = prop_oneof![
        3 => prop_oneof![Just(1), 0..14u64, Just(24), Just(72), 14..100u64].prop_map(Action::Step),
        1 => Just(Action::Interrupt),
        1 => Just(Action::Keep),
        1 => (0..6usize).prop_map(Action::Return),
        3 => (prop::sample::select(&OBJECTS[..]), (offset(), offset()), prop::bool::weighted(0.85))
            .prop_map(|(object, at, alive)| Action::Set { object, at, alive }),
    ];
    prop::collection::vec(action, 3..12)
}

fn scripts(
    rules: impl Strategy<Value = Rule>,
    topologies: impl Strategy<Value = Topology>,
) -> impl Strategy<Value = Script> {
    (rules, topologies, prop::sample::select(&[0.0, 0.0, 0.03, 0.08, 0.5][..]), 0..2u64, actions())
        .prop_map(|(rule, topology, density, first, actions)| Script {
            rule,
            topology,
            density,
            first,
            actions,
        })
}

impl Script {
    /// The same script with few steps, and all its objects within 250 cells of the anchor.
    fn shortened(mut self) -> Self {
        self.actions.truncate(6);
        for action in &mut self.actions {
            match action {
                Action::Step(generations) => *generations %= 26,
                Action::Set { at, .. } => *at = (at.0 % 250, at.1 % 250),
                _ => {}
            }
        }
        self
    }
}

fn one_of(rules: &[&str]) -> impl Strategy<Value = Rule> + use<> {
    prop::sample::select(Vec::from_iter(rules.iter().map(|rule| rule.parse().unwrap())))
}

/// Under most random rules a pattern grows at the speed of light, so those scripts are short.
fn infinite_scripts() -> impl Strategy<Value = Script> {
    let grid = || prop_oneof![Just(Topology::PLANE), grids(HALF_INFINITE, sizes())];
    let tame = [
        "B3/S23",
        "B3/S23",
        "B36/S23",
        "B368/S245",
        "B34/S0",
        "B3/S012345678",
        "B2/S34H",
        "B0123478/S01234678",
    ];
    let wild =
        prop_oneof![any_rule(), one_of(&["B2/S", "B1357/S1357", "B017/S1", "B013/S2V", "W30"])];
    prop_oneof![scripts(one_of(&tame), grid()), scripts(wild, grid()).prop_map(Script::shortened)]
}

fn play(engine: &mut dyn Engine, Script { rule, topology, density, first, actions }: Script) {
    let (soup, anchor) = (Soup::new("conformance", density), topology.anchor());
    let near_the_anchor = Rect::new(-40, -30, 90, 50).moved(anchor).intersection(topology.bounds());
    let area = topology.finite().map_or(near_the_anchor.unwrap(), FiniteGrid::bounds);
    let is_alive = |cell: &Point| soup.is_alive((cell.x - area.x) as u32, (cell.y - area.y) as u32);
    // These are the oracle's generation and cells.
    let mut expected: (u64, Cells) = (first, area.points().filter(is_alive).collect());
    let after = |(generation, cells): &(u64, Cells), more| {
        (generation + more, naive::step_from(*generation, cells, rule, topology, more))
    };
    engine.set_parity(Parity::Even.after(first)).unwrap();
    if topology.is_finite() && density > 0.0 {
        engine.fill_with_soup(&soup).unwrap();
    } else {
        engine.set(&expected.1, true).unwrap();
    }
    // The first is another engine's, so that each takes up a form that is not its own.
    let mut other = CpuEngine::new(rule, topology, CpuOptions::default()).unwrap();
    other.set_parity(engine.parity()).unwrap();
    other.set(&expected.1, true).unwrap();
    let mut kept = vec![(other.checkpoint().unwrap(), expected.clone())];
    for (turn, action) in actions.into_iter().enumerate() {
        match action {
            Action::Step(generations) => {
                engine.step(generations).unwrap();
                expected = after(&expected, generations);
            }
            Action::Interrupt => {
                expected = after(&expected, engine.advance(48, Instant::now()).unwrap())
            }
            Action::Keep => {
                let checkpoint = engine.checkpoint().unwrap();
                if turn % 2 == 0 {
                    checkpoint.move_to_host().unwrap();
                }
                other.restore(&checkpoint).unwrap();
                other.step(1).unwrap();
                assert!(other.cells(Rect::EVERYWHERE).unwrap() == after(&expected, 1).1);
                kept.push((checkpoint, expected.clone()));
            }
            Action::Return(number) => {
                let (checkpoint, then) = &kept[number % kept.len()];
                engine.restore(checkpoint).unwrap();
                expected = then.clone();
            }
            Action::Set { object, at: (x, y), alive } => {
                let cells = drawn(object, x, y).wrapped(anchor, topology);
                engine.set(&cells, alive).unwrap();
                let others = expected.1.points().filter(|cell| !cells.points().any(|c| c == *cell));
                expected.1 = others.chain(cells.points().filter(|_| alive)).collect();
            }
        }
        let (generation, cells) = &expected;
        assert_eq!(engine.parity(), Parity::Even.after(*generation), "turn {turn}");
        assert_eq!(engine.population().unwrap(), cells.population(), "turn {turn}");
        assert!(engine.cells(Rect::EVERYWHERE).unwrap() == *cells, "cells differ on turn {turn}");
        assert_shades(engine, topology, cells, [3, 3, 0, 4, 4, 7, 7, 1, 6, 9, 2, 5][turn]);
    }
    let (_, cells) = expected;
    let survey =
        Survey { population: cells.population(), bounds: cells.bounds(), digest: cells.digest() };
    assert_eq!(engine.survey().unwrap(), survey);
    let region = Rect::new(anchor.x + 3, anchor.y - 5, 231, 135);
    let inside = |cell: &Point| region.contains(Rect::new(cell.x, cell.y, 1, 1));
    assert!(engine.cells(region).unwrap() == cells.points().filter(inside).collect());
}

/// Each texel of a view that crosses the seams shows the block that holds its top-left cell.
fn assert_shades(engine: &mut dyn Engine, topology: Topology, cells: &Cells, level: u32) {
    let (anchor, board) = (topology.anchor(), topology.bounds());
    let block_of =
        |cell: Point| Point::new((cell.x - anchor.x) >> level, (cell.y - anchor.y) >> level);
    let mut counts: HashMap<Point, f32> = HashMap::new();
    cells.points().for_each(|cell| *counts.entry(block_of(cell)).or_default() += 1.0);
    let cells_of =
        |Point { x, y }| Rect::new(x << level, y << level, 1 << level, 1 << level).moved(anchor);

    let view = View { level, blocks: Rect::new(-3, -2, (260 >> level) + 5, (150 >> level) + 4) };
    for (texel, density) in view.blocks.points().zip(engine.densities(&view).unwrap()) {
        let expected = topology.wrap(cells_of(texel).corner()).map(block_of).map_or(0.0, |block| {
            counts.get(&block).unwrap_or(&0.0)
                / cells_of(block).intersection(board).unwrap().area() as f32
        });
        assert!(
            (density - expected).abs()
                <= 1e-4 * expected.max(if expected > 0.0 { 0.01 } else { 0.0 }),
            "level {level}, {texel:?}: {density}, not {expected}"
        );
    }
}

#[test]
fn the_cpu_matches_the_oracle_on_finite_grids_with_every_instruction_set() {
    for workers in Workers::new(Some(3)).at_every_level() {
        check(
            150,
            (scripts(any_rule(), finite_grids()), prop::bool::weighted(0.9)),
            |(script, sleep)| {
                let options =
                    CpuOptions { workers: workers.clone(), sleep, ..CpuOptions::default() };
                play(&mut CpuEngine::new(script.rule, script.topology, options).unwrap(), script);
            },
        );
    }
}

#[test]
fn the_cpu_matches_the_oracle_on_infinite_grids() {
    check(200, infinite_scripts(), |script| {
        play(
            &mut CpuEngine::new(script.rule, script.topology, CpuOptions::default()).unwrap(),
            script,
        );
    });
}

/// Plays scripts on the GPU. Each pairing of a rule and a shape is a shader to compile, so there
/// are few of them.
fn check_gpu(
    cases: u32,
    scripts: impl Strategy<Value = Script>,
    adjust: impl Strategy<Value = (Limits, Shape, bool)>,
) {
    let Some(gpu) = needs::gpu() else { return };
    check(cases, (scripts, adjust), |(script, (limits, shape, sleep))| {
        let options = GpuOptions {
            limits,
            shape,
            sleep,
            first_batch: Some(1),
            ..GpuOptions::for_device(gpu)
        };
        let grid = script.topology.finite().unwrap();
        play(&mut GpuEngine::new(gpu, script.rule, grid, options).unwrap(), script);
    });
}

const ROOMY: Limits = Limits { texture_side: 8192, texture_bytes: 1 << 28, binding_bytes: 1 << 27 };

/// The streaming kernel takes every pass of its depth, or those with many busy tiles, or none.
fn shapes(depth: u32, gates: Gates) -> impl Strategy<Value = Shape> {
    let min_tiles = prop::sample::select(&[0, 0, 6, u32::MAX][..]);
    (prop::sample::select(&[16, 48, 128][..]), min_tiles).prop_map(
        move |(strip_rows, min_tiles)| Shape { depth, strip_rows, min_tiles, workgroup: 64, gates },
    )
}

#[test]
fn the_gpu_matches_the_oracle_under_life() {
    check_gpu(
        40,
        scripts(Just(Rule::LIFE), tori()),
        (Just(ROOMY), shapes(8, Gates::Binary), Just(true)),
    );
}

#[test]
fn the_gpu_matches_the_oracle_under_other_rules() {
    let rules = ["B36/S23", "B0123478/S01234678", "B017/S1", "B1357/S02468"];
    check_gpu(
        24,
        scripts(one_of(&rules), tori()),
        (Just(ROOMY), shapes(2, Gates::Binary), Just(true)),
    );
}

#[test]
fn the_gpu_matches_the_oracle_when_boards_fold_and_split() {
    let folded = Limits { texture_side: Limits::LOWEST.texture_side, ..ROOMY };
    let limits = prop::sample::select(vec![
        Limits::LOWEST,
        folded,
        Limits { texture_bytes: 20_000, ..folded },
    ]);
    check_gpu(
        40,
        scripts(Just(Rule::LIFE), tori()),
        (limits, shapes(6, Gates::Ternary), Just(true)),
    );
}

/// One height of strip keeps the shaders few. The second limits put each panel in a sheet of its own.
fn on_other_grids(depth: u32) -> impl Strategy<Value = (Limits, Shape, bool)> {
    let shapes = shapes(depth, Gates::Binary).prop_map(|shape| Shape { strip_rows: 48, ..shape });
    (prop::sample::select(vec![ROOMY, Limits::LOWEST]), shapes, Just(true))
}

#[test]
fn the_gpu_matches_the_oracle_within_walls() {
    let rules = one_of(&["B3/S23", "B017/S1", "B0123478/S01234678"]);
    check_gpu(36, scripts(rules, grids(WALLS, sizes())), on_other_grids(3));
}

#[test]
fn the_gpu_matches_the_oracle_across_twisted_seams() {
    let rules = one_of(&["B3/S23", "B3/S23", "B2/S34H"]);
    check_gpu(60, scripts(rules, grids(TWISTS, sizes())), on_other_grids(8));
}

#[test]
fn the_gpu_matches_the_oracle_under_random_tables() {
    let rules = prop_oneof![isotropic_rules(), map_rules()];
    check_gpu(8, scripts(rules, finite_grids()), on_other_grids(2));
}

#[test]
fn the_gpu_matches_the_oracle_without_sleep() {
    check_gpu(
        8,
        scripts(Just(Rule::LIFE), tori()),
        (Just(Limits::LOWEST), shapes(3, Gates::Select), Just(false)),
    );
}

/// Gliders fly for a long time through settled ash and across the seams, among period-15
/// oscillators, with odd steps and edits in between. The engine without sleep is checked above.
#[test]
fn sleep_changes_nothing_over_long_runs() {
    let gpu = needs::gpu();
    let steps =
        prop::collection::vec((prop_oneof![Just(1), 2..30u64, 400..1500u64], 0..2000i64), 6);
    let shapes = &["Tw,h", "Tw+27,h", "Pw,h", "Kw*+1,h", "Kw,h*", "Cw,h", "Sw"];
    check(14, (grids(shapes, (500..1400i64, 300..900i64)), steps), |(topology, steps)| {
        let cpu = |sleep| -> Box<dyn Engine> {
            let options =
                CpuOptions { sleep, workers: Workers::new(Some(2)), ..CpuOptions::default() };
            Box::new(CpuEngine::new(Rule::LIFE, topology, options).unwrap())
        };
        let mut engines = vec![cpu(false), cpu(true)];
        engines.push(HashLife::on(topology, Rule::LIFE, &CpuOptions::default()).unwrap());
        engines.extend(gpu.map(|gpu| -> Box<dyn Engine> {
            let limits = Limits { texture_side: 300, ..ROOMY };
            let options = GpuOptions { limits, ..GpuOptions::for_device(gpu) };
            Box::new(GpuEngine::new(gpu, Rule::LIFE, topology.finite().unwrap(), options).unwrap())
        }));
        engines
            .iter_mut()
            .for_each(|engine| engine.fill_with_soup(&Soup::new("ash", 0.025)).unwrap());
        for (generations, place) in steps {
            let objects = [drawn(GLIDER, place, 3 * place), drawn("oooooooooo", 7 * place, -place)];
            let cells: Cells = objects[0].union(&objects[1]).wrapped(Point::default(), topology);
            let surveys = engines.iter_mut().map(|engine| {
                engine.set(&cells, true).unwrap();
                engine.step(generations).unwrap();
                (engine.survey().unwrap(), engine.population().unwrap())
            });
            let surveys: Vec<_> = surveys.collect();
            assert!(surveys.iter().all(|survey| *survey == surveys[0]), "{surveys:#?}");
        }
    });
}

#[test]
fn hashlife_matches_the_oracle_with_every_instruction_set() {
    for workers in Workers::new(None).at_every_level() {
        check(
            100,
            prop_oneof![infinite_scripts(), scripts(any_rule(), finite_grids())],
            |script| {
                let options = CpuOptions { workers: workers.clone(), ..CpuOptions::default() };
                play(&mut *HashLife::on(script.topology, script.rule, &options).unwrap(), script);
            },
        );
    }
}

#[test]
fn auto_matches_the_oracle_on_infinite_grids() {
    check(30, (infinite_scripts(), any::<bool>()), |(script, is_open_ended)| {
        let (options, clock) = (CpuOptions::default(), Clock::default());
        let engine = AutoEngine::on_tiles_or_hashlife(
            script.rule,
            script.topology,
            options,
            clock,
            is_open_ended,
        );
        play(&mut engine.unwrap(), script);
    });
}

#[test]
fn the_torus_that_stands_in_for_the_plane_matches_the_oracle() {
    let Some(gpu) = needs::gpu() else { return };
    let rules = one_of(&["B3/S23", "B2/S", "B017/S1", "B0123478/S01234678"]);
    check(16, scripts(rules, Just(Topology::PLANE)).prop_map(Script::shortened), |script| {
        // Two far corners and a horizon give it room for any short script.
        let corners = format!("#Life 1.06\n#R {}\n-50 -50\n270 270\n", script.rule);
        let settings = Settings { horizon: Some(6 * 48), ..on(EngineKind::Gpu) }.with_gpu(gpu);
        let mut engine = open_with(corners, &settings).unwrap().into_engine();
        engine.clear().unwrap();
        play(&mut *engine, script);
    });
}

#[test]
fn the_small_stepper_of_the_census_matches_the_oracle_with_every_instruction_set() {
    let rules = any_rule();
    let cells = prop::collection::vec((-30..30i64, -20..20i64), 1..400);
    for workers in Workers::new(None).at_every_level() {
        check(40, (&rules, &cells, 0..50u64), |(rule, cells, generations)| {
            let cells: Cells =
                cells.into_iter().map(|(x, y)| Point::new(x + 900, y - 70)).collect();
            let found = SoupRunner::new(rule, workers.level).after(&cells, generations);
            assert!(found == naive::step(&cells, rule, Topology::PLANE, generations));
        });
    }
}

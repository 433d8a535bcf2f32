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
use toruslife::engine::{Checkpoint, Engine, EngineKind, Survey};
use toruslife::geometry::{Point, Rect};
use toruslife::pattern::Cells;
use toruslife::rule::Rule;
use toruslife::simulation::Settings;
use toruslife::soup::Soup;
use toruslife::topology::{Topology, Torus};
use toruslife::view::View;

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

/// Sizes on and around the edges of texels, tiles and halos, and any in between.
fn tori() -> impl Strategy<Value = Topology> {
    let near =
        |edges: &'static [i64]| (prop::sample::select(edges), -1..=1i64).prop_map(|(e, d)| e + d);
    let size = prop_oneof![
        2 => (1..20i64, 1..20i64),
        4 => (near(&[8, 104, 112, 120, 224, 232, 244, 336, 464, 696]), near(&[8, 16, 64, 128, 136, 140, 256])),
        3 => (1..720i64, 1..300i64),
        1 => (9000..9500i64, 1..6i64),
        1 => (1..6i64, 1000..3000i64),
    ];
    let shift = prop_oneof![
        3 => Just((0, 0)),
        1 => prop_oneof![-300..300i64, Just(232)].prop_map(|x| (x, 0)),
        1 => prop_oneof![-300..300i64, Just(128)].prop_map(|y| (0, y)),
    ];
    (size, shift).prop_map(|((width, height), (x, y))| {
        Topology::Torus(Torus::shifted(width, height, Point::new(x, y)).unwrap())
    })
}

fn scripts(
    rules: impl Strategy<Value = Rule>,
    topologies: impl Strategy<Value = Topology>,
) -> impl Strategy<Value = Script> {
    (rules, topologies, prop::sample::select(&[0.0, 0.0, 0.03, 0.08, 0.5][..]), actions())
        .prop_map(|(rule, topology, density, actions)| Script { rule, topology, density, actions })
}

fn any_rule() -> impl Strategy<Value = Rule> {
    prop_oneof![2 => Just(Rule::LIFE), 1 => (0..512u16, 0..512u16).prop_map(|(b, s)| Rule::new(b, s))]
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

fn on_the_plane_under(rules: &[&str]) -> impl Strategy<Value = Script> + use<> {
    let rules = Vec::from_iter(rules.iter().map(|rule| rule.parse().unwrap()));
    scripts(prop::sample::select(rules), Just(Topology::Plane))
}

/// Under B1 and B2 a pattern grows at the speed of light, so those scripts are short.
fn plane_scripts() -> impl Strategy<Value = Script> {
    prop_oneof![
        5 => on_the_plane_under(&["B3/S23", "B3/S23", "B36/S23", "B368/S245", "B34/S0", "B3/S012345678"]),
        1 => on_the_plane_under(&["B2/S", "B1/S1", "B1357/S1357", "B25/S4"]).prop_map(Script::shortened),
    ]
}

fn play(engine: &mut dyn Engine, Script { rule, topology, density, actions }: Script) {
    let (soup, anchor) = (Soup::new("conformance", density), topology.anchor());
    let area = topology.torus().map_or(Rect::new(-40, -30, 90, 50), Torus::bounds);
    let is_alive = |cell: &Point| soup.is_alive((cell.x - area.x) as u32, (cell.y - area.y) as u32);
    let mut expected: Cells = area.points().filter(is_alive).collect();
    match topology {
        Topology::Torus(_) if density > 0.0 => engine.fill_with_soup(&soup).unwrap(),
        _ => engine.set(&expected, true).unwrap(),
    }
    // The first is another engine's, so that each takes up a form that is not its own.
    let mut other = CpuEngine::new(rule, topology, CpuOptions::default()).unwrap();
    other.set(&expected, true).unwrap();
    let mut kept = vec![(other.checkpoint().unwrap(), expected.clone())];
    let mut assert_passes_on = |checkpoint: &Checkpoint, cells: &Cells| {
        other.restore(checkpoint).unwrap();
        other.step(1).unwrap();
        assert!(other.cells(Rect::EVERYWHERE).unwrap() == naive::step(cells, rule, topology, 1));
    };
    for (turn, action) in actions.into_iter().enumerate() {
        match action {
            Action::Step(generations) => {
                engine.step(generations).unwrap();
                expected = naive::step(&expected, rule, topology, generations);
            }
            Action::Interrupt => {
                let taken = engine.advance(48, Instant::now()).unwrap();
                expected = naive::step(&expected, rule, topology, taken);
            }
            Action::Keep => {
                let checkpoint = engine.checkpoint().unwrap();
                if turn % 2 == 0 {
                    checkpoint.move_to_host().unwrap();
                }
                assert_passes_on(&checkpoint, &expected);
                kept.push((checkpoint, expected.clone()));
            }
            Action::Return(number) => {
                let (checkpoint, cells) = &kept[number % kept.len()];
                engine.restore(checkpoint).unwrap();
                expected = cells.clone();
            }
            Action::Set { object, at: (x, y), alive } => {
                let wrap = |cell| topology.torus().map_or(cell, |torus| torus.wrap(cell));
                let cells: Cells =
                    drawn(object, anchor.x + x, anchor.y + y).points().map(wrap).collect();
                engine.set(&cells, alive).unwrap();
                let others = expected.points().filter(|cell| !cells.points().any(|c| c == *cell));
                expected = others.chain(cells.points().filter(|_| alive)).collect();
            }
        }
        assert_eq!(engine.population().unwrap(), expected.population(), "turn {turn}");
        assert!(engine.cells(Rect::EVERYWHERE).unwrap() == expected, "cells differ on turn {turn}");
        assert_shades(engine, topology, &expected, [3, 3, 0, 4, 4, 7, 7, 1, 6, 9, 2, 5][turn]);
    }
    let digest = expected.digest();
    let survey = Survey { population: expected.population(), bounds: expected.bounds(), digest };
    assert_eq!(engine.survey().unwrap(), survey);
    let region = Rect::new(anchor.x + 3, anchor.y - 5, 231, 135);
    let inside = |cell: &Point| region.contains(Rect::new(cell.x, cell.y, 1, 1));
    assert!(engine.cells(region).unwrap() == expected.points().filter(inside).collect());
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
        let corner = cells_of(texel).corner();
        let block = block_of(topology.torus().map_or(corner, |torus| torus.wrap(corner)));
        let area = cells_of(block).intersection(board).unwrap().area() as f32;
        let expected = counts.get(&block).unwrap_or(&0.0) / area;
        assert!(
            (density - expected).abs() <= expected * 1e-4,
            "level {level}, {texel:?}: {density}, not {expected}"
        );
    }
}

#[test]
fn the_cpu_matches_the_oracle_on_tori_with_every_instruction_set() {
    for workers in Workers::new(Some(3)).at_every_level() {
        check(60, (scripts(any_rule(), tori()), prop::bool::weighted(0.9)), |(script, sleep)| {
            let options = CpuOptions { workers: workers.clone(), sleep, ..CpuOptions::default() };
            play(&mut CpuEngine::new(script.rule, script.topology, options).unwrap(), script);
        });
    }
}

#[test]
fn the_cpu_matches_the_oracle_on_the_plane() {
    check(100, plane_scripts(), |script| {
        play(
            &mut CpuEngine::new(script.rule, script.topology, CpuOptions::default()).unwrap(),
            script,
        );
    });
}

/// Plays scripts on the GPU. Each pairing of a rule and a shape is a shader to compile, so there
/// are few of them.
fn check_gpu(cases: u32, rules: &[&str], adjust: impl Strategy<Value = (Limits, Shape, bool)>) {
    let Some(gpu) = needs::gpu() else { return };
    let rules =
        prop::sample::select(rules.iter().map(|rule| rule.parse().unwrap()).collect::<Vec<_>>());
    check(cases, (scripts(rules, tori()), adjust), |(script, (limits, shape, sleep))| {
        let options = GpuOptions {
            limits,
            shape,
            sleep,
            first_batch: Some(1),
            ..GpuOptions::for_device(gpu)
        };
        let torus = script.topology.torus().unwrap();
        play(&mut GpuEngine::new(gpu, script.rule, torus, options).unwrap(), script);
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
    check_gpu(40, &["B3/S23"], (Just(ROOMY), shapes(8, Gates::Binary), Just(true)));
}

#[test]
fn the_gpu_matches_the_oracle_under_other_rules() {
    let rules = ["B36/S23", "B0123478/S01234678", "B017/S1", "B1357/S02468"];
    check_gpu(24, &rules, (Just(ROOMY), shapes(2, Gates::Binary), Just(true)));
}

#[test]
fn the_gpu_matches_the_oracle_when_boards_fold_and_split() {
    let folded = Limits { texture_side: Limits::LOWEST.texture_side, ..ROOMY };
    let limits = prop::sample::select(vec![
        Limits::LOWEST,
        folded,
        Limits { texture_bytes: 20_000, ..folded },
    ]);
    check_gpu(40, &["B3/S23"], (limits, shapes(6, Gates::Ternary), Just(true)));
}

#[test]
fn the_gpu_matches_the_oracle_without_sleep() {
    check_gpu(8, &["B3/S23"], (Just(Limits::LOWEST), shapes(3, Gates::Select), Just(false)));
}

/// Gliders fly for a long time through settled ash and across the seams, among period-15
/// oscillators, with odd steps and edits in between. The engine without sleep is checked above.
#[test]
fn sleep_changes_nothing_over_long_runs() {
    let gpu = needs::gpu();
    let steps =
        prop::collection::vec((prop_oneof![Just(1), 2..30u64, 400..1500u64], 0..2000i64), 6);
    check(10, (500..1400i64, 300..900i64, -40..40i64, steps), |(width, height, shift, steps)| {
        let torus = Torus::shifted(width, height, Point::new(shift.max(0), 0)).unwrap();
        let cpu = |sleep| -> Box<dyn Engine> {
            let options =
                CpuOptions { sleep, workers: Workers::new(Some(2)), ..CpuOptions::default() };
            Box::new(CpuEngine::new(Rule::LIFE, Topology::Torus(torus), options).unwrap())
        };
        let mut engines = vec![cpu(false), cpu(true)];
        engines.extend(gpu.map(|gpu| -> Box<dyn Engine> {
            let limits = Limits { texture_side: 300, ..ROOMY };
            let options = GpuOptions { limits, ..GpuOptions::for_device(gpu) };
            Box::new(GpuEngine::new(gpu, Rule::LIFE, torus, options).unwrap())
        }));
        engines
            .iter_mut()
            .for_each(|engine| engine.fill_with_soup(&Soup::new("ash", 0.025)).unwrap());
        for (generations, place) in steps {
            let objects = [drawn(GLIDER, place, 3 * place), drawn("oooooooooo", 7 * place, -place)];
            let cells: Cells =
                objects.iter().flat_map(Cells::points).map(|cell| torus.wrap(cell)).collect();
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
        check(40, plane_scripts(), |script| {
            let options = CpuOptions { workers: workers.clone(), ..CpuOptions::default() };
            play(&mut HashLife::new(script.rule, &options).unwrap(), script);
        });
    }
}

#[test]
fn auto_matches_the_oracle_on_the_plane() {
    check(30, (plane_scripts(), any::<bool>()), |(script, is_open_ended)| {
        let (options, clock) = (CpuOptions::default(), Clock::default());
        let engine = AutoEngine::on_the_plane(script.rule, options, clock, is_open_ended);
        play(&mut engine.unwrap(), script);
    });
}

#[test]
fn the_torus_that_stands_in_for_the_plane_matches_the_oracle() {
    let Some(gpu) = needs::gpu() else { return };
    check(10, on_the_plane_under(&["B3/S23", "B2/S"]).prop_map(Script::shortened), |script| {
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
    let rules = any_rule().prop_filter("it has no B0", |rule| !rule.has_b0());
    let cells = prop::collection::vec((-30..30i64, -20..20i64), 1..400);
    for workers in Workers::new(None).at_every_level() {
        check(40, (&rules, &cells, 0..50u64), |(rule, cells, generations)| {
            let cells: Cells =
                cells.into_iter().map(|(x, y)| Point::new(x + 900, y - 70)).collect();
            let found = SoupRunner::new(rule, workers.level).after(&cells, generations);
            assert!(found == naive::step(&cells, rule, Topology::Plane, generations));
        });
    }
}

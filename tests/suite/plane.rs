//! The unbounded plane: its memory, its edge, and the choice between tiles and HashLife.

use std::time::Instant;

use toruslife::engine::EngineKind::{Cpu, Gpu, HashLife};
use toruslife::geometry::{Point, Rect};
use toruslife::memory::Bytes;
use toruslife::pattern::Cells;
use toruslife::simulation::{Edit, Error, Settings, Simulation};
use toruslife::soup::Soup;

use crate::naive::{GLIDER, drawn};
use crate::needs;
use crate::support::{all_cells, on, open_with};

const GLIDER_RLE: &str = "x = 3, y = 3\nbo$2bo$3o!";

#[test]
fn a_lone_glider_flies_in_constant_memory() {
    let mut glider = open_with(GLIDER_RLE, &on(Cpu).with_memory(Bytes(200_000))).unwrap();
    glider.step(400_000).unwrap();
    assert_eq!(all_cells(&mut glider), drawn(GLIDER, 100_000, 100_000));
}

#[test]
fn the_automatic_choice_jumps_a_trillion_generations() {
    let mut glider = open_with(GLIDER_RLE, &Settings::default()).unwrap();
    glider.step(1_000_000_000_004).unwrap();
    assert_eq!(all_cells(&mut glider), drawn(GLIDER, 250_000_000_001, 250_000_000_001));
    assert_eq!(glider.engine_kind(), HashLife);
}

#[test]
fn the_edge_of_the_plane_is_an_error_at_a_whole_generation() {
    let start = (1 << 60) - 700;
    for engine in [Cpu, HashLife] {
        let mut glider =
            open_with(format!("#CXRLE Pos={start},0\n{GLIDER_RLE}"), &on(engine)).unwrap();
        assert!(glider.step(4000).unwrap_err().to_string().contains("edge of the plane"));
        let flown = (glider.generation().0 / 4) as i64;
        assert!(flown > 100);
        assert_eq!(all_cells(&mut glider), drawn(GLIDER, start + flown, flown));
    }
    let mut block = open_with("2o$2o!", &on(HashLife)).unwrap();
    block.step(u64::MAX).unwrap();
    assert_eq!(block.population().unwrap(), 4);
}

fn soup_on_the_plane(settings: &Settings) -> Simulation {
    let soup = Soup::new("plane", 0.4);
    let cells: Cells = Rect::new(0, 0, 200, 200)
        .points()
        .filter(|p| soup.is_alive(p.x as u32, p.y as u32))
        .collect();
    let list: String = cells.points().map(|Point { x, y }| format!("{x} {y}\n")).collect();
    open_with(format!("#Life 1.06\n{list}"), settings).unwrap()
}

#[test]
fn hashlife_gets_the_same_answer_when_it_must_collect_or_is_interrupted() {
    let mut tiles = soup_on_the_plane(&on(Cpu));
    tiles.step(3001).unwrap();
    let mut cramped = soup_on_the_plane(&on(HashLife).with_memory(Bytes(300_000)));
    cramped.step(3001).unwrap();
    assert_eq!(cramped.survey().unwrap(), tiles.survey().unwrap());

    let (mut hurried, mut calls) = (soup_on_the_plane(&on(HashLife)), 0);
    while hurried.generation().0 < 3001 {
        hurried.advance(3001 - hurried.generation().0 as u64, Instant::now()).unwrap();
        calls += 1;
    }
    assert!(calls > 20, "{calls}");
    assert_eq!(hurried.survey().unwrap(), tiles.survey().unwrap());
}

/// Each call is too short for one generation, which needs more memory than there is.
#[test]
fn hashlife_in_a_hurry_still_comes_to_an_answer_or_an_error() {
    let far_apart =
        (0..3000i64).flat_map(|n| (0..3).map(move |x| (n * n * 7919 % 999_983 + x, n * 331)));
    let list: String = far_apart.map(|(x, y)| format!("{x} {y}\n")).collect();
    let outcomes = (20..200).step_by(10).filter_map(|tenths| {
        let settings = on(HashLife).with_memory(Bytes(tenths * 100_000));
        let mut blinkers = open_with(format!("#Life 1.06\n{list}"), &settings).ok()?;
        let mut calls = (0..20_000).map(|_| blinkers.advance(1, Instant::now()));
        Some(calls.find(|taken| !matches!(taken, Ok(0))).expect("an end").is_ok())
    });
    assert_eq!(std::collections::BTreeSet::from_iter(outcomes), [false, true].into());
}

#[test]
fn outgrowing_the_budget_is_an_error_or_a_change_of_engine() {
    let small = |settings: Settings| settings.with_memory(Bytes(2 << 20));
    let error = Simulation::open("spacefiller", &small(on(Cpu))).unwrap().step(20_000).unwrap_err();
    assert!(error.to_string().contains("outgrown"));
    let seeds = "x = 0, y = 0, rule = B2/S\n2o$o!";
    let error =
        open_with(seeds, &on(HashLife).with_memory(Bytes(90_000))).unwrap().step(9000).unwrap_err();
    assert!(error.to_string().contains("outgrown"));

    let mut both = [small(Settings::default()), on(HashLife)]
        .map(|settings| Simulation::open("spacefiller", &settings).unwrap());
    both.iter_mut().for_each(|simulation| simulation.step(20_000).unwrap());
    assert_eq!(both[0].survey().unwrap(), both[1].survey().unwrap());
}

#[test]
fn a_tree_that_outgrows_hashlife_moves_to_tiles() {
    let mut tiles = soup_on_the_plane(&on(Cpu));
    let mut file = Vec::new();
    tiles.write(toruslife::formats::Format::Macrocell, &mut file).unwrap();
    let mut chosen = open_with(file, &Settings::default().with_memory(Bytes(400_000))).unwrap();
    [&mut tiles, &mut chosen].iter_mut().for_each(|simulation| simulation.step(200).unwrap());
    assert_eq!(chosen.survey().unwrap(), tiles.survey().unwrap());
}

#[test]
fn a_long_thin_line_is_not_laid_out_on_tiles() {
    let line = "x = 0, y = 0\n20000000o!";
    let mut simulation = open_with(line, &Settings::default()).unwrap();
    assert_eq!(simulation.engine_kind(), HashLife);
    simulation.step(1).unwrap();
    assert_eq!(simulation.population().unwrap(), 3 * (20_000_000 - 2));
    let refusal = open_with(line, &on(Cpu).with_memory(Bytes(100 << 20))).err();
    assert!(refusal.unwrap().to_string().contains("outgrown"));
}

/// A long line is the fastest thing in Life, and B2 the fastest of any rule.
#[test]
fn the_torus_that_stands_in_for_the_plane_on_the_gpu_never_wraps() {
    let Some(gpu) = needs::gpu() else { return };
    for file in [
        "x = 0, y = 0\n400o!",
        "#CXRLE Pos=-9000000000,70\nx = 0, y = 0, rule = B2/S\n2o$o!",
        "x = 0, y = 0\nbo2bo$o$o3bo$4o!",
    ] {
        let mut both = [on(Cpu), Settings { horizon: Some(300), ..on(Gpu) }.with_gpu(gpu)]
            .map(|settings| open_with(file, &settings).unwrap());
        both.iter_mut().for_each(|simulation| simulation.step(300).unwrap());
        assert_eq!(both[0].survey().unwrap(), both[1].survey().unwrap());
        assert_eq!(both[0].header(), both[1].header());
        assert!(matches!(both[1].step(1), Err(Error::PastHorizon(_))));
    }
}

#[test]
fn a_paint_beyond_the_torus_that_stands_in_for_the_plane_is_kept() {
    let Some(gpu) = needs::gpu() else { return };
    let settings = Settings { horizon: Some(40), ..on(Gpu) }.with_gpu(gpu);
    let mut simulation = open_with(GLIDER_RLE, &settings).unwrap();
    simulation.step(8).unwrap();
    simulation.edit(&Edit::Paint(drawn(GLIDER, 900, -500).into(), true)).unwrap();
    simulation.step(32).unwrap();
    assert_eq!(all_cells(&mut simulation), drawn(GLIDER, 10, 10).union(&drawn(GLIDER, 908, -492)));
}

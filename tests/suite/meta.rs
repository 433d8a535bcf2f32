//! Boards of metapixels play the pattern they were built from.

use toruslife::engine::EngineKind::{Cpu, Gpu};
use toruslife::meta::{PERIOD, Rings};
use toruslife::pattern::Generation;
use toruslife::simulation::{Edit, Settings, Simulation, Source, SourceOptions, Timeline};

use crate::support::{all_cells, assert_fails, on, report, stderr, toruslife};
use crate::{naive, needs};

/// Checks the displays against the oracle at each of some outer generations.
fn assert_plays(name: &str, settings: &Settings, generations: u64) -> Simulation {
    let mut plain = Simulation::open(name, settings).unwrap();
    let (start, header) = (all_cells(&mut plain), plain.header().clone());
    let mut machine = Simulation::open(format!("meta:{name}"), settings).unwrap();
    assert_eq!(machine.outer().unwrap().unwrap().cells, start);
    for generation in 0..=generations {
        machine.step(PERIOD).unwrap();
        let outer = machine.outer().unwrap().unwrap();
        assert_eq!((outer.generation, outer.reached_edge_at), (generation.into(), None));
        assert_eq!(
            outer.cells,
            naive::step(&start, header.rule.two_state().unwrap(), header.topology, generation),
            "{name} at {generation}"
        );
    }
    machine
}

#[test]
fn a_blinker_and_a_glider_play_in_metapixels() {
    assert_plays("blinker", &Settings::default(), 4);
    assert_plays("glider", &Settings::default(), 4);
    assert_plays(
        "glider",
        &Settings {
            source_options: SourceOptions { rings: Rings::Fixed(4), ..SourceOptions::default() },
            ..Settings::default()
        },
        12,
    );
}

/// No horizon is given, so metapixels are added beside others that are running, on every side.
#[test]
fn the_field_grows_with_the_pattern() {
    for (name, generations) in [("glider", 16), ("lwss", 8), ("r-pentomino", 20)] {
        let mut machine = assert_plays(name, &Settings::default(), generations);
        let with_horizon =
            Settings { horizon: Some((generations + 1) * PERIOD), ..Settings::default() };
        let mut built_whole = Simulation::open(format!("meta:{name}"), &with_horizon).unwrap();
        built_whole.step((generations + 1) * PERIOD).unwrap();
        assert_eq!(machine.survey().unwrap(), built_whole.survey().unwrap(), "{name}");
    }
}

#[test]
fn a_field_that_has_grown_is_scrubbed_back_and_grows_again() {
    let world = Source::from("meta:glider").read().unwrap().open(&Settings::default()).unwrap();
    let mut timeline = Timeline::new(world, Settings::default()).unwrap();
    let mut at = |cycles: u64| {
        timeline.seek(Generation((cycles * PERIOD + 9000).into()));
        timeline.reach_goal().unwrap();
        let life = timeline.world().life().unwrap();
        (life.survey().unwrap(), life.outer().unwrap().unwrap().cells)
    };
    let (early, late) = (at(2), at(13));
    assert_eq!((late.1.population(), at(2), at(13)), (5, early, late));
}

#[test]
fn a_field_goes_on_growing_after_a_harmless_edit_and_not_once_it_is_erased() {
    let after = |edit: Edit| {
        let mut machine = Simulation::open("meta:glider", &Settings::default()).unwrap();
        machine.edit(&edit).unwrap();
        machine.step(10 * PERIOD).unwrap();
        (machine.population().unwrap(), machine.outer().unwrap().map(|it| it.cells.population()))
    };
    let lone_cell = naive::drawn("o", 2048 + 700, 2048 + 300);
    assert_eq!(after(Edit::Paint(lone_cell.into(), true)).1, Some(5));
    assert_eq!(after(Edit::Rule(toruslife::rule::AnyRule::LIFE)).1, Some(5));
    assert_eq!(after(Edit::Erase(toruslife::geometry::Rect::default().grown(1 << 20))), (0, None));
}

/// A thick soup has every count of neighbours, and these two rules split every count between them.
#[test]
fn metapixels_are_programmed_with_the_rule() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("soup.rle");
    std::fs::write(
        &file,
        "x = 0, y = 0\n3ob3o2bo$3obobo$6o2bo$3o2b2obo$obo4b2o$3ob3o$b5ob2o2$o2b2o!",
    )
    .unwrap();
    for rule in ["B1357/S02468", "B2468/S1357"] {
        assert_plays(
            file.to_str().unwrap(),
            &Settings { rule: rule.parse().ok(), ..Settings::default() },
            2,
        );
    }
}

#[test]
fn a_torus_of_metapixels_wraps() {
    assert_plays("xs1_1", &Settings { rule: "B4/S:T2+1,1".parse().ok(), ..on(Cpu) }, 1);
}

#[test]
fn a_torus_of_metapixels_is_the_same_on_the_gpu() {
    let Some(gpu) = needs::gpu() else { return };
    let [first, second] = [on(Cpu), on(Gpu).with_gpu(gpu)].map(|settings| {
        let mut machine =
            Simulation::open("meta:xs1_1", &Settings { size: "1".parse().ok(), ..settings })
                .unwrap();
        let at_first = machine.outer().unwrap().unwrap().cells.population();
        machine.step(PERIOD + 7360).unwrap();
        (machine.survey().unwrap(), at_first, machine.outer().unwrap().unwrap().cells.population())
    });
    assert_eq!(first, second);
    assert_eq!((first.1, first.2), (1, 0), "its own eight neighbours crowd it out");
}

#[test]
fn the_command_line_reports_the_outer_board_and_its_edge() {
    let found = report(&mut toruslife("run meta:blinker --outer --gens 1"));
    assert_eq!((&found["generation"], &found["outer"]["generation"]), (&70_656.into(), &1.into()));
    assert_eq!(found["outer"]["cells"], serde_json::json!([[1, -1], [1, 0], [1, 1]]));
    let flown = report(&mut toruslife("run meta:glider --outer --gens 20"));
    let plain = report(&mut toruslife("run glider --gens 20"));
    assert_eq!(flown["outer"]["digest"], plain["digest"]);
    assert!(stderr(&mut toruslife("run meta:glider --outer --gens 20 --ring 1")).contains("edge"));
    assert_fails(&mut toruslife("run meta:glider --gens 1 --size 8 --rule B03/S23"), 1, "B0");
    assert_fails(&mut toruslife("run meta:turing-machine --gens 1"), 1, "limit");
    assert_fails(&mut toruslife("run glider --outer --gens 1"), 2, "meta:");
}

//! Boards of metapixels play the pattern they were built from.

use toruslife::engine::EngineKind::{Cpu, Gpu};
use toruslife::meta::PERIOD;
use toruslife::simulation::{Settings, Simulation};

use crate::support::{all_cells, assert_fails, on, report, toruslife};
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
            naive::step(&start, header.rule, header.topology, generation),
            "{name} at {generation}"
        );
    }
    machine
}

#[test]
fn a_blinker_and_a_glider_play_in_metapixels() {
    assert_plays("blinker", &Settings::default(), 4);
    assert_plays("glider", &Settings::default(), 4);
    assert_plays("glider", &Settings { ring: 4, ..Settings::default() }, 12);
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
            &Settings { rule: rule.parse().ok(), ring: 2, ..Settings::default() },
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
    let [first, second] =
        [on(Cpu), Settings { gpu: Some(gpu.clone()), ..on(Gpu) }].map(|settings| {
            let mut machine =
                Simulation::open("meta:xs1_1", &Settings { size: "1".parse().ok(), ..settings })
                    .unwrap();
            let at_first = machine.outer().unwrap().unwrap().cells.population();
            machine.step(PERIOD + 7360).unwrap();
            (
                machine.survey().unwrap(),
                at_first,
                machine.outer().unwrap().unwrap().cells.population(),
            )
        });
    assert_eq!(first, second);
    assert_eq!((first.1, first.2), (1, 0), "its own eight neighbours crowd it out");
}

#[test]
fn the_command_line_reports_the_outer_board_and_its_edge() {
    let found = report(&mut toruslife("run meta:blinker --outer --gens 1"));
    assert_eq!((&found["generation"], &found["outer"]["generation"]), (&70_656.into(), &1.into()));
    assert_eq!(found["outer"]["cells"], serde_json::json!([[1, -1], [1, 0], [1, 1]]));
    let warning = toruslife("run meta:glider --outer --gens 20").output().unwrap().stderr;
    assert!(String::from_utf8(warning).unwrap().contains("edge"));
    assert_fails(&mut toruslife("run meta:glider --gens 1 --size 8 --rule B03/S23"), 1, "B0");
    assert_fails(&mut toruslife("run meta:turing-machine --gens 1"), 1, "limit");
    assert_fails(&mut toruslife("run glider --outer --gens 1"), 2, "meta:");
}

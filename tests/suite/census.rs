//! Boards and soups are counted as Catagolue counts them.

use std::collections::BTreeMap;

use proptest::prelude::*;
use serde_json::Value;
use toruslife::census::{Census, Classifier, Count, Finding, Haul};
use toruslife::engine::EngineKind;
use toruslife::engine::cpu::{CpuOptions, Workers};
use toruslife::geometry::{Orientation, Point};
use toruslife::library;
use toruslife::pattern::{Cells, Header, Pattern};
use toruslife::progress::Progress;
use toruslife::rule::Rule;
use toruslife::simulation::{Settings, Simulation, Start};
use toruslife::topology::{FiniteGrid, Topology};

use crate::naive::{self, drawn};
use crate::needs;
use crate::support::{assert_fails, check, on, report, stdout, toruslife};

fn board(cells: Cells, topology: Topology) -> Simulation {
    let header = Header { topology, ..Header::default() };
    let pattern = Pattern { header, ..Pattern::fixed(cells) };
    Simulation::new(Start::of("test", pattern), &Settings::default()).unwrap()
}

fn census(cells: Cells, topology: Topology) -> Census {
    board(cells, topology).census(Progress::UNWATCHED).unwrap()
}

/// By name, or by code where there is none.
fn counts<E>(objects: &[Count<E>]) -> BTreeMap<&str, u64> {
    objects.iter().map(|kind| (kind.name.as_deref().unwrap_or(&kind.apgcode), kind.count)).collect()
}

fn listed(report: &Value, key: &str) -> String {
    let objects = report["objects"].as_array().unwrap().iter();
    let rows: Vec<_> = objects
        .map(|kind| format!("{} {}", kind["count"], kind[key].as_str().unwrap_or("?")))
        .collect();
    rows.join(", ")
}

#[test]
fn the_famous_methuselahs_leave_their_published_ash() {
    for command in ["census", "identify"] {
        let ash = |name| listed(&report(&mut toruslife(&format!("{command} {name}"))), "name");
        assert_eq!(
            ash("r-pentomino"),
            "8 block, 6 glider, 4 blinker, 4 beehive, 1 boat, 1 ship, 1 loaf"
        );
        assert_eq!(
            ash("acorn"),
            "41 blinker, 34 block, 30 beehive, 13 glider, 8 boat, 5 loaf, 3 ship, 2 barge, 2 pond, 1 mango"
        );
    }
}

#[test]
fn only_what_needs_its_neighbour_counts_with_it() {
    for (picture, name, count) in [
        ("oo.oo oo.oo", "block", 2),
        ("..ooo.. . o.....o o.....o o.....o . ..ooo..", "blinker", 4),
        ("oo.. o..o ..oo", "aircraft carrier", 1),
        ("oo.. oo.. ..oo ..oo", "beacon", 1),
        ("oo.. o... ...o ..oo", "beacon", 1),
        ("oo.. oo.. . oooo o..o", "block on table", 1),
        (".o...... ..o..... ooo..... ......o. .......o .....ooo", "glider", 2),
    ] {
        let census = census(drawn(picture, 0, 0), Topology::PLANE);
        assert_eq!(
            (counts(&census.objects), census.active_cells),
            ([(name, count)].into(), 0),
            "{picture}"
        );
    }
    // Too long to be looked at whole.
    let row = (0..700).map(|n| drawn("ooo", 4 * n, 0)).reduce(|a, b| a.union(&b)).unwrap();
    assert_eq!(counts(&census(row, Topology::PLANE).objects), [("blinker", 700)].into());
}

#[test]
fn scattered_objects_are_found_across_seams_and_chunks() {
    const PITCH: i64 = 130;
    let names = [
        "block",
        "pulsar",
        "glider",
        "HWSS",
        "pentadecathlon",
        "queen bee shuttle",
        "centinal",
        "copperhead",
        "eater 2",
    ];
    let things = prop::collection::vec((0..names.len(), 0..8usize, 0..30u64), 1..40);
    let [three, eight, nine, long] = [3 * PITCH, 8 * PITCH, 9 * PITCH, 15 * PITCH + 3];
    let grids = [
        String::new(),
        format!("T{long},{eight}"),
        format!("T{eight}+{three},{nine}"),
        format!("K{eight}*+1,{nine}"),
        format!("K{long},{eight}*"),
        format!("T0,{eight}"),
        format!("T{long},0"),
    ];
    check(
        28,
        (things, prop::sample::select(grids.to_vec()), -2000..2000i64, -2000..2000i64),
        |(things, grid, x, y)| {
            let topology: Topology = grid.parse().unwrap();
            let (mut cells, mut expected) = (Cells::default(), BTreeMap::new());
            for (slot, (name, way, phase)) in (0..).zip(things) {
                let thing = library::find(names[name])
                    .unwrap()
                    .cells()
                    .oriented(Orientation::all().nth(way).unwrap());
                let thing = naive::step(&thing, Rule::LIFE, Topology::PLANE, phase).at_origin();
                cells = cells.union(
                    &thing
                        .wrapped(Point::new(x + slot % 8 * PITCH, y + slot / 8 * PITCH), topology),
                );
                *expected.entry(names[name]).or_default() += 1;
            }
            let census = census(cells, topology);
            assert_eq!((counts(&census.objects), census.active_cells), (expected, 0));
        },
    );
}

#[test]
fn every_library_pattern_that_repeats_is_counted_whole() {
    let kinds = ["still life", "eater", "oscillator", "spaceship"];
    for entry in
        library::entries().filter(|entry| entry.is_of_life() && kinds.contains(&entry.kind))
    {
        let census = census(entry.cells(), Topology::PLANE);
        let expected = match entry.name {
            // Its loaf takes part only when it eats.
            "eater 3" => [("loaf", 1), ("xs24_xo81v04a4z3iai21zw1", 1)].into(),
            name => [(name, 1)].into(),
        };
        assert_eq!((counts(&census.objects), census.active_cells), (expected, 0));
    }
}

#[test]
fn every_cell_of_a_soup_is_counted_once_on_every_engine() {
    let size = Some(FiniteGrid::torus(1900, 1000).unwrap());
    for generations in [0, 60, 1500] {
        let engines = [Some(EngineKind::Cpu), needs::gpu().map(|_| EngineKind::Gpu)];
        let counted = engines.into_iter().flatten().zip([1, 3]).map(|(engine, threads)| {
            let settings =
                Settings { size, ..on(engine) }.with_workers(Workers::new(Some(threads)));
            let mut soup = Simulation::open("soup", &settings).unwrap();
            soup.step(generations).unwrap();
            let census = soup.census(Progress::UNWATCHED).unwrap();
            let named: u64 = census.objects.iter().map(|kind| kind.cells).sum();
            assert_eq!(u128::from(named + census.active_cells), soup.population().unwrap());
            assert!(census.active_cells > 0 && (named > 0) == (generations > 0));
            census.objects
        });
        let counted: Vec<_> = counted.collect();
        assert_eq!(counted.first(), counted.last());
    }
}

#[test]
fn a_settled_soup_has_nothing_active_and_its_examples_are_where_it_says() {
    let mut soup = Simulation::open(
        "soup",
        &Settings { size: Some(FiniteGrid::torus(1000, 1000).unwrap()), ..Settings::default() },
    )
    .unwrap();
    assert!(soup.run_until_steady(100_000, Progress::UNWATCHED).unwrap());
    let census = soup.census(Progress::UNWATCHED).unwrap();
    assert_eq!(census.active_cells, 0);
    for kind in &census.objects {
        let place = kind.examples.last().unwrap().bounds();
        let names_it = |cell| matches!(soup.object_at(cell, 0).unwrap(), Some(Finding::Object(seen)) if *seen.specimen.apgcode == kind.apgcode);
        assert!(place.points().any(names_it), "{kind:?}");
    }
}

#[test]
fn a_fire_is_active_and_a_block_in_a_shuttle_is_the_shuttle() {
    let fire = census(library::find("r-pentomino").unwrap().cells(), Topology::PLANE);
    assert_eq!((fire.total(), fire.active_cells), (0, 5));
    let shuttle = library::find("queen bee shuttle").unwrap().cells();
    for cell in shuttle.points() {
        let Some(Finding::Object(seen)) =
            board(shuttle.clone(), Topology::PLANE).object_at(cell, 0).unwrap()
        else {
            panic!()
        };
        assert_eq!(seen.specimen.object.phases[0], shuttle);
    }
}

fn search(rule: Rule, seed: &str, numbers: std::ops::Range<u64>, workers: Workers) -> Haul {
    let classifier =
        Classifier::new(rule, Topology::PLANE, CpuOptions { workers, ..CpuOptions::default() });
    classifier.search(seed, numbers, Classifier::DEFAULT_LIMIT, Progress::UNWATCHED).unwrap()
}

/// The counts are those of Adam Goucher's apgluxe 4.2.
#[test]
fn twenty_thousand_soups_give_catagolues_counts() {
    let report = report(&mut toruslife("census --soups 20000 --seed abc"));
    assert_eq!(report["total"], 438_530);
    let commonest = "134804 xs4_33, 126231 xp2_7, 72430 xs6_696, 38412 xq4_153, 21016 xs7_2596, \
        19476 xs5_253, 13422 xs6_356, 4197 xs8_6996, 4195 xs4_252, 1390 xs7_25ac, 917 xp2_7e, \
        631 xs12_g8o653z11, 322 xp2_318c, 311 xs6_25a4, 257 xs14_g88m952z121, 123 xs8_69ic, \
        66 xs7_178c, 60 xq4_6frc, 54 xs8_25ak8, 27 xp3_co9nas0san9oczgoldlo0oldlogz1047210127401, \
        25 xs6_39c, 16 xs8_3pm, 16 xs10_g8o652z01, 16 xs14_69bqic, 14 ";
    assert!(listed(&report, "apgcode").starts_with(commonest), "{}", listed(&report, "apgcode"));
}

#[test]
fn a_search_agrees_with_an_engine_soup_by_soup() {
    for (rule, soups) in [("B3/S23", 250), ("B38/S238", 40), ("B36/S125", 40)] {
        for number in 0..soups {
            let haul =
                search(rule.parse().unwrap(), "twin", number..number + 1, Workers::new(Some(1)));
            let settings = Settings { rule: Some(rule.parse().unwrap()), ..on(EngineKind::Cpu) };
            let mut soup = Simulation::open(format!("soup:twin:{number}"), &settings).unwrap();
            assert!(
                soup.run_until_steady(100_000, Progress::UNWATCHED).unwrap(),
                "{rule} {number}"
            );
            assert_eq!(
                counts(&haul.objects),
                counts(&soup.census(Progress::UNWATCHED).unwrap().objects),
                "{rule} {number}"
            );
        }
    }
}

#[test]
fn a_search_depends_on_neither_threads_nor_instructions() {
    let expected = search(Rule::LIFE, "x", 5..900, Workers::new(Some(1)));
    for workers in Workers::new(Some(3)).at_every_level() {
        assert_eq!(search(Rule::LIFE, "x", 5..900, workers), expected);
    }
}

#[test]
fn endless_soups_are_recognised() {
    let haul = search(Rule::LIFE, "def", 84_603..84_604, Workers::new(None));
    assert_eq!(counts(&haul.objects)["block-laying switch engine"], 1);
    let haul = search("B2/S".parse().unwrap(), "def", 0..1, Workers::new(None));
    assert_eq!(counts(&haul.objects), [("zz_UNSETTLED", 1)].into());
}

#[test]
fn shards_merge_into_the_whole_and_are_never_counted_twice() {
    let folder = tempfile::tempdir().unwrap();
    let here = |arguments: &str| {
        let mut command = toruslife(arguments);
        command.current_dir(&folder);
        command
    };
    for shard in 0..=3 {
        stdout(&mut here(&format!(
            "census --soups 500 --seed a,\"b --shard {shard}/3 -o {shard}.json"
        )));
    }
    stdout(&mut here("census --soups 1 -o other.json"));
    let whole = report(&mut here("census --soups 500 --seed a,\"b"));
    for files in ["0.json 1.json 2.json", "3.json 2.json 1.json"] {
        let merged = report(&mut here(&format!("census --merge {files}")));
        assert_eq!((&merged["objects"], &merged["soups"]), (&whole["objects"], &whole["soups"]));
    }
    assert_fails(&mut here("census --merge 0.json 3.json"), 1, "soup 333 has been counted already");
    assert_fails(&mut here("census --merge 0.json other.json"), 1, "seed \"1\"");
    std::fs::write(folder.path().join("new.json"), r#"{"version":2}"#).unwrap();
    assert_fails(&mut here("census --merge new.json"), 1, "version 2");

    let text = stdout(&mut here("census --merge 1.json 2.json 3.json --csv"));
    let rarest = csv::Reader::from_reader(text.as_bytes()).records().last().unwrap().unwrap();
    let found = report(&mut here(&format!("census {}", rarest[5].split(' ').next().unwrap())));
    assert!(listed(&found, "apgcode").contains(&rarest[0]), "{rarest:?}");
}

#[test]
fn a_version_1_result_still_opens() {
    let haul = Haul::read(include_bytes!("../data/haul-1.json")).unwrap();
    assert_eq!(
        counts(&haul.objects),
        [("beehive", 4), ("block", 2), ("blinker", 2), ("boat", 1)].into()
    );
    assert_eq!(haul, search(Rule::LIFE, "abc", 0..1, Workers::new(None)));
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_prints_the_soups_that_were_done() {
    let child = toruslife("census --soups 1e12 --json")
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    crate::support::signal(&child, "INT", || true);
    let output = child.wait_with_output().unwrap();
    let haul = Haul::read(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert_eq!(haul, search(Rule::LIFE, "1", 0..haul.soups(), Workers::new(None)));
}

#[test]
fn searches_of_different_patience_are_not_merged() {
    let classifier = Classifier::new(Rule::LIFE, Topology::PLANE, CpuOptions::default());
    let haul = |soups, limit| classifier.search("abc", soups, limit, Progress::UNWATCHED).unwrap();
    assert_eq!(haul(0..2, 5000).merge(haul(2..4, 5000)).unwrap().soups(), 4);
    assert!(haul(0..2, 5000).merge(haul(2..4, 10)).is_err());
}

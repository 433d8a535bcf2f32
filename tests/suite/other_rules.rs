//! What rests on a rule or a grid, under those that are not Life on a torus: names, files and refusals.

use proptest::prelude::*;
use toruslife::census::{Behaviour, Classifier, Motion};
use toruslife::engine::EngineKind;
use toruslife::formats::Format;
use toruslife::geometry::{Orientation, Point, Rect};
use toruslife::pattern::{Cells, Header, Pattern};
use toruslife::progress::Progress;
use toruslife::rule::Rule;
use toruslife::simulation::{Settings, Simulation, Start};
use toruslife::topology::Topology;

use crate::boards::{HALF_INFINITE, TWISTS, WALLS, any_rule, grids, spelled_out};
use crate::naive::{self, GLIDER, drawn};
use crate::support::{Folder, all_cells, assert_fails, check, on, open, report, toruslife};

fn board(cells: Cells, rule: Rule, topology: Topology, settings: &Settings) -> Simulation {
    let header = Header { rule: rule.into(), topology, ..Header::default() };
    let pattern = Pattern { header, ..Pattern::fixed(cells) };
    Simulation::new(Start::of("test", pattern), settings).unwrap()
}

fn repetition(cells: &Cells, rule: Rule) -> (Motion, String) {
    let mut alone = board(cells.clone(), rule, Topology::PLANE, &Settings::default());
    match alone.identify(Classifier::DEFAULT_LIMIT, Progress::UNWATCHED).unwrap().behaviour {
        Behaviour::Repeats { motion, apgcode, .. } => (motion, apgcode),
        other => panic!("{rule}: {other:?}"),
    }
}

#[test]
fn what_a_search_finds_repeats_as_its_code_says_and_keeps_that_code_when_it_is_turned() {
    let rules = [
        ("tlife", 8),
        ("B2o/S2m34H", 12),
        ("B2/S34H", 12),
        ("B3/S123V", 8),
        ("B013468/S02", 8),
        ("B0123478/S01234678", 8),
    ];
    for (name, symmetries) in rules {
        let rule: Rule = name.parse().unwrap();
        assert_eq!(rule.symmetries().iter().count(), symmetries, "{name}");
        let found = report(&mut toruslife(&format!("census --soups 60 --seed a --rule {name}")));
        let codes = found["objects"].as_array().unwrap().iter();
        let codes = Vec::from_iter(codes.map(|it| it["apgcode"].as_str().unwrap()).take(12));
        assert!(codes.len() >= 5, "{name}");
        for code in codes {
            let cells = all_cells(&mut open(code));
            let (Motion { period, shift }, _) = repetition(&cells, rule);
            let later = naive::step(&cells, spelled_out(rule), Topology::PLANE, period);
            assert_eq!(later, cells.moved(shift), "{name}: {code}");
            for way in rule.symmetries().iter() {
                assert_eq!(repetition(&cells.oriented(way), rule).1, code, "{name}");
            }
        }
    }
}

#[test]
fn under_a_rule_with_no_symmetry_each_way_up_is_another_object() {
    // This is Life, but for one lopsided crowd of seven in which a cell survives.
    let life = Rule::LIFE;
    let lopsided = Rule::from_fn(life.neighbourhood(), |it| life.next(it) || it.0 == 0b111_111_001);
    let gliders = Orientation::all().map(|way| drawn(GLIDER, 0, 0).oriented(way));
    let codes =
        std::collections::BTreeSet::from_iter(gliders.map(|it| repetition(&it, lopsided).1));
    assert_eq!(codes.len(), 4, "a glider has a code for each way that it flies: {codes:?}");
}

#[test]
fn lifes_names_are_not_given_to_other_things_with_the_same_code() {
    for (code, rule, name) in
        [("xp2_7", "B36/S23", Some("blinker")), ("xp2_7", "B013468/S02", None)]
    {
        let found = report(&mut toruslife(&format!("identify {code} --rule {rule}")));
        assert_eq!((found["apgcode"].as_str(), found["name"].as_str()), (Some(code), name));
    }
}

#[test]
fn a_census_finds_objects_across_twisted_seams_and_beside_walls() {
    for grid in ["K40*,30", "K40*+1,30", "K40,30*", "C40,30", "S30", "T0,30", "P40,34", "P0,34"] {
        let topology: Topology = grid.parse().unwrap();
        // A loaf and a blinker lie across the top edge of all but the walled grids, which are higher.
        let unrolled = drawn(".oo. o..o .o.o ..o.", 4, -17).union(&drawn("o o o", -6, -16));
        let cells = unrolled.points().map(|cell| topology.wrap(cell).unwrap()).collect();
        let census = board(cells, Rule::LIFE, topology, &Settings::default())
            .census(Progress::UNWATCHED)
            .unwrap();
        let mut found = Vec::from_iter(census.objects.iter().map(|it| (&*it.apgcode, it.count)));
        found.sort();
        assert_eq!(found, [("xp2_7", 1), ("xs7_2596", 1)], "{grid}");
    }
}

#[test]
fn where_a_board_meets_itself_at_a_corner_every_cell_is_counted_once() {
    for grid in ["S20", "C20,20"] {
        let topology: Topology = grid.parse().unwrap();
        // With their images, the first two would make a block and a pond. The last is a block that is close to its own.
        for (picture, blocks) in [("o", 0), (".o o.", 0), ("... .oo .oo", 1)] {
            let cells = drawn(picture, -10, -10);
            let census = board(cells.clone(), Rule::LIFE, topology, &Settings::default())
                .census(Progress::UNWATCHED)
                .unwrap();
            let active = cells.population() as u64 - 4 * blocks;
            assert_eq!(
                (census.total(), census.active_cells),
                (blocks, active),
                "{grid}: {picture}"
            );
        }
    }
    check(60, (grids(TWISTS, (12..40i64, 12..40i64)), 0..1000u32), |(topology, seed)| {
        let found = report(&mut toruslife(&format!(
            "census soup --seed {seed} --gens 300 --rule B3/S23{}",
            topology.suffix()
        )));
        let objects = found["objects"].as_array().unwrap().iter();
        let named: u64 = objects.map(|kind| kind["cells"].as_u64().unwrap()).sum();
        assert_eq!(found["population"], named + found["active_cells"].as_u64().unwrap());
    });
}

#[test]
fn a_tube_or_a_strip_settles_when_its_ships_have_escaped_and_not_while_they_are_trapped() {
    for (source, grid, ships) in [
        ("lwss", "P0,20", 1),
        ("lwss", "T0,20", 1),
        ("glider", "T0,20", 1),
        ("glider", "P0,20", 0),
        ("lwss", "T20,0", 0),
    ] {
        let found =
            report(&mut toruslife(&format!("run {source} --rule B3/S23:{grid} --until-settled")));
        assert_eq!(
            (&found["settled"], &found["escaping_ships"]),
            (&true.into(), &ships.into()),
            "{source} on {grid}"
        );
    }
}

#[test]
fn a_rule_that_names_the_plane_takes_a_pattern_off_its_grid() {
    let folder = Folder::with("a.rle", "x = 3, y = 3, rule = B3/S23:S20\nbo$2bo$3o!");
    for (rule, expected) in
        [("B36/S23", "B36/S23:S20"), ("B3/S23:P0,0", "B3/S23"), ("B3/S23:T0,0", "B3/S23")]
    {
        assert_eq!(folder.report(&format!("run a.rle -g 1 --rule {rule}"))["rulestring"], expected);
    }
}

#[test]
fn under_b0_a_finite_board_has_the_objects_that_the_plane_has() {
    for (code, rule) in [("xq4_153", "B0123478/S01234678"), ("xq2_69", "B013468/S02")] {
        let folder = Folder::new();
        folder.report(&format!("run {code} --rule {rule} -g 0 -o ship.rle"));
        for grid in ["", ":T40", ":K40*,30", ":P40"] {
            for generations in [2, 3] {
                folder.report(&format!(
                    "run ship.rle --rule {rule}{grid} -g {generations} -o a.tlife"
                ));
                assert_eq!(folder.report("identify a.tlife")["apgcode"], code, "{rule}{grid}");
                let census = folder.report("census a.tlife --gens 0");
                let found = (&census["total"], &census["objects"][0]["apgcode"]);
                assert_eq!(found, (&1.into(), &code.into()), "{rule}{grid}");
            }
        }
    }
}

#[test]
fn a_saved_board_goes_on_as_the_original_does_under_any_rule_on_any_grid() {
    let sizes = || (8..90i64, 8..40i64);
    let any_grid = prop_oneof![
        Just(Topology::PLANE),
        grids(WALLS, sizes()),
        grids(TWISTS, sizes()),
        grids(HALF_INFINITE, sizes())
    ];
    let engines = prop::sample::select(&[EngineKind::Cpu, EngineKind::HashLife][..]);
    let inputs = (any_rule(), any_grid, engines, any::<u64>(), 0..4u64);
    check(100, inputs, |(rule, topology, engine, bits, steps)| {
        let is_alive = |Point { x, y }: &Point| bits >> (8 * y + x + 36) & 1 == 1;
        let cells = Rect::new(-4, -4, 8, 8).points().filter(is_alive).collect();
        let mut original = board(cells, rule, topology, &on(engine));
        original.step(steps).unwrap();
        let expected = naive::step_from(steps, &all_cells(&mut original), rule, topology, 3);
        for format in [Format::Rle, Format::Macrocell, Format::Snapshot] {
            let mut bytes = Vec::new();
            original.write(format, &mut bytes).unwrap();
            let mut copy = open(bytes);
            assert_eq!(copy.header(), original.header(), "{format:?}");
            copy.step(3).unwrap();
            assert!(all_cells(&mut copy) == expected, "{format:?}");
        }
    });
}

#[test]
fn what_cannot_apply_is_refused_by_name() {
    for (arguments, cause) in [
        ("run meta:glider --gens 1 --rule tlife", "an isotropic non-totalistic rule"),
        ("run meta:glider --gens 1 --rule B2/S34H", "a hexagonal rule"),
        ("run meta:glider --gens 1 --rule B3/S23:K8*,8", "on a Klein bottle"),
        ("run glider --gens 1 --rule B3/S23:P0,20 --engine gpu", "walled strip"),
        ("weave still-life --rule B3/S23:P30 -o never.rle", "not on a walled plane"),
    ] {
        assert_fails(&mut toruslife(arguments), 1, cause);
    }
}

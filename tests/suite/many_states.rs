//! Rules of many states or long range, on every engine, against naive steppers and Golly's results.

use std::collections::HashMap;

use proptest::prelude::*;
use toruslife::census::{Behaviour, Finding};
use toruslife::engine::cpu::CpuOptions;
use toruslife::engine::{EngineError, EngineKind, on_the_cpu};
use toruslife::geometry::{Point, Rect};
use toruslife::pattern::{Generation, Header, Pattern, States};
use toruslife::progress::Progress;
use toruslife::rule::{AnyRule, Rulestring};
use toruslife::simulation::{Edit, Settings, Simulation, Start, Timeline, World};
use toruslife::topology::Topology;

use crate::boards::{HALF_INFINITE, finite_grids, grids};
use crate::needs;
use crate::support::{Folder, assert_fails, check, on, open, report, toruslife};

/// The [`checksum`] of [`scattered`] after 6 generations of bgolly 5.1, on the plane and on `:T42,52`.
const GOLLYS: [(&str, [i64; 2]); 41] = [
    ("/2/3", [1570171, 990074]),
    ("345/2/4", [3865812, 2901074]),
    ("12-a/2ce3/7", [8330140, 7825821]),
    ("23/2/256", [92785101, 71809125]),
    ("12/2/5H", [5131089, 4243499]),
    ("12/1/9V", [19060753, 13724219]),
    ("LifeHistory", [5617559, 5321267]),
    ("B36/S23History", [5603554, 5347714]),
    ("B2/S34HHistory", [6985655, 6398681]),
    ("B13/S012VSuper", [17754512, 11368415]),
    ("LifeSuper", [5956401, 5634335]),
    ("LifeInvestigator", [5055748, 4823729]),
    ("B2-a/S12Investigator", [4676435, 4418930]),
    ("B2/S34HInvestigator", [5730931, 5102627]),
    ("JvN29", [25302001, 25302001]),
    ("Nobili32", [26243792, 26243792]),
    ("Hutton32", [26372075, 26372075]),
    ("WireWorld", [2805061, 2805061]),
    ("Langtons-Loops", [9981504, 8062779]),
    ("Langtons-Ant", [4794666, 4520310]),
    ("R5,C0,S33-57,B34-45", [1887460, 1424975]),
    ("R2,C4,S3-6,9,B4-7,NN", [3608925, 2988027]),
    ("R3,C0,S8-16,B9-14,NC", [3164327, 2007642]),
    ("R3,C3,S8-16,B9-14,N2", [486648, 980620]),
    ("R3,C0,S8-16,B9-14,NH", [3165944, 1474348]),
    ("R2,C0,S10-16,B12-18,NL", [215178, 335696]),
    ("R1,C0,S3-5,B4-6,NL", [1564204, 1291144]),
    ("R3,C0,S3-6,B4-6,N+", [1070657, 1258879]),
    ("R3,C0,S3-6,B4-6,NX", [3231812, 1992237]),
    ("R3,C0,S6-12,B8-12,N*", [847854, 810796]),
    ("R3,C0,S6-12,B8-12,N#", [1617866, 1233544]),
    ("R3,C0,S6-12,B8-12,NB", [1600645, 1395093]),
    ("R3,C0,S6-12,B8-12,ND", [1667634, 1228475]),
    ("R3,C0,S2-5,B3-4,N3", [3471820, 2407410]),
    ("R3,C0,S5-9,B6-8,NA", [1376752, 1319969]),
    ("R2,C0,S20-45,B25-40,NG", [899271, 1138355]),
    ("R2,C0,S3-6,B4-5,N@a5c39b", [2739248, 2088842]),
    ("R1,C0,S5-12,B6-9,NW123404321", [2412243, 1845727]),
    ("R1,C3,S5-12,B6-9,NW123404321,012", [2973624, 2205489]),
    ("R2,C0,S0-3,B0-5", [2253566, 2888807]),
    ("R7,C0,M1,S65..114,B65..95,NM", [1764727, 1360216]),
];

/// Fills half of `region`. Where state 1 is the live one, most cells are in it.
pub fn scattered(rule: &AnyRule, region: Rect, mut seed: u32) -> States {
    let mut random = || {
        seed = seed.wrapping_mul(1_103_515_245).wrapping_add(12345);
        seed as usize >> 16
    };
    let state = |cell| match [random(), random()] {
        [odds, _] if odds % 2 == 1 => None,
        [odds, _] if rule.table().is_none() && odds % 16 > 2 => Some((cell, 1)),
        [_, state] => Some((cell, (1 + state % (rule.states() - 1)) as u8)),
    };
    region.points().filter_map(state).collect()
}

fn checksum(states: &States) -> i64 {
    states
        .at_origin()
        .cells()
        .map(|(Point { x, y }, state)| i64::from(state) * (1 + x) * (1 + 3 * y + x))
        .sum()
}

pub fn board(
    cells: &States,
    rule: &AnyRule,
    topology: Topology,
    settings: &Settings,
) -> Simulation {
    let header = Header { rule: rule.clone(), topology, ..Header::default() };
    let pattern =
        Pattern { header, body: cells.clone().into(), ..Pattern::fixed(Default::default()) };
    Simulation::new(Start::of("test", pattern), settings).unwrap()
}

pub fn all_states(simulation: &mut Simulation) -> States {
    simulation.states(Rect::EVERYWHERE).unwrap()
}

/// Returns the settings of each engine that takes this board, and those that leave the choice open.
fn engines(rule: &AnyRule, topology: Topology) -> Vec<Settings> {
    let mut all = vec![Settings::default(), on(EngineKind::Cpu)];
    if !topology.has_edges() && !matches!(rule, AnyRule::LargerThanLife(_)) {
        all.push(on(EngineKind::HashLife));
    }
    all.extend(
        needs::gpu().filter(|_| topology.is_finite()).map(|gpu| on(EngineKind::Gpu).with_gpu(gpu)),
    );
    all
}

#[test]
fn every_family_steps_as_golly_does() {
    for (name, expected) in GOLLYS {
        for (grid, expected) in ["", ":T42,52"].into_iter().zip(expected) {
            let Rulestring { rule, topology, .. } = format!("{name}{grid}").parse().unwrap();
            let cells = scattered(&rule, Rect::new(-20, -20, 40, 40), 1);
            for settings in engines(&rule, topology) {
                let mut simulation = board(&cells, &rule, topology, &settings);
                simulation.step(6).unwrap();
                assert_eq!(
                    checksum(&all_states(&mut simulation)),
                    expected,
                    "{name}{grid} on {:?}",
                    settings.engine
                );
            }
        }
    }
}

/// Steps a rule in which a cell's next state follows from its own and the number of cells in state 1 within `range`.
fn naive(cells: &States, topology: Topology, range: i64, next: &dyn Fn(u8, usize) -> u8) -> States {
    let states: HashMap<_, _> = cells.cells().collect();
    let at = |cell| topology.wrap(cell).and_then(|cell| states.get(&cell)).copied().unwrap_or(0);
    let near = cells.bounds().unwrap_or_default().grown(range);
    let all = std::collections::HashSet::<Point>::from_iter(
        near.points().filter_map(|cell| topology.wrap(cell)),
    );
    let live = |cell| {
        Rect::of_cell(cell).grown(range).points().filter(|&it| it != cell && at(it) == 1).count()
    };
    all.into_iter()
        .map(|cell| (cell, next(at(cell), live(cell))))
        .filter(|&(_, state)| state != 0)
        .collect()
}

fn assert_follows(rule: &str, topology: Topology, seed: u32, next: &dyn Fn(u8, usize) -> u8) {
    let rule: AnyRule = rule.parse().unwrap();
    // The cells lie across a corner of the grid, if it has one.
    let corner = topology.finite().map_or(Point::default(), |grid| grid.bounds().corner());
    let start = scattered(&rule, Rect::new(-30, -12, 70, 24), seed).wrapped(corner, topology);
    let mut boards = Vec::from_iter(
        engines(&rule, topology).iter().map(|it| board(&start, &rule, topology, it)),
    );
    let mut expected = start;
    for generations in [1, 2, 9] {
        (0..generations).for_each(|_| expected = naive(&expected, topology, rule.range(), next));
        for simulation in &mut boards {
            simulation.step(generations).unwrap();
            assert!(
                all_states(simulation) == expected,
                "{rule} on {topology}, {}",
                simulation.engine_kind()
            );
            let survey = simulation.survey().unwrap();
            assert_eq!(
                (survey.population, survey.digest, survey.bounds),
                (expected.population(), expected.digest(), expected.bounds())
            );
        }
    }
}

fn any_grid() -> impl Strategy<Value = Topology> {
    prop_oneof![Just(Topology::PLANE), finite_grids(), grids(HALF_INFINITE, (1..90i64, 1..90i64))]
}

fn dying(states: usize, is_born: bool, survives: bool, state: u8) -> u8 {
    match state {
        0 => is_born.into(),
        1 if survives => 1,
        _ => ((usize::from(state) + 1) % states) as u8,
    }
}

#[test]
fn generations_agree_with_a_naive_stepper_on_every_grid() {
    let states = prop_oneof![3..10usize, 3..=256usize];
    check(
        24,
        (0..256u32, 0..512u32, states, any_grid(), any::<u32>()),
        |(born, stay, states, topology, seed)| {
            let digits = |set: u32| {
                String::from_iter((0..9).filter(|n| set >> n & 1 == 1).map(|n| n.to_string()))
            };
            let rule = format!("{}/{}/{states}", digits(stay), digits(born << 1));
            assert_follows(&rule, topology, seed, &|state, n| {
                dying(states, born << 1 >> n & 1 == 1, stay >> n & 1 == 1, state)
            });
        },
    );
}

#[test]
fn super_and_investigator_step_alike_where_only_some_tiles_have_high_states() {
    for (name, low) in [("LifeSuper", "LifeHistory"), ("B2-a/S12Investigator", "Life")] {
        let [rule, low] = [name, low].map(|it| it.parse::<AnyRule>().unwrap());
        let cells = scattered(&rule, Rect::new(-20, -20, 12, 12), 1)
            .over(&scattered(&low, Rect::new(-20, -20, 12, 1500), 2))
            .over(&States::from_iter([(Point::new(-14, 900), 7)]));
        let [tiles, tree] = [EngineKind::Cpu, EngineKind::HashLife].map(|engine| {
            let mut simulation = board(&cells, &rule, Topology::PLANE, &on(engine));
            simulation.step(50).unwrap();
            all_states(&mut simulation)
        });
        assert!(tiles == tree, "{name}");
    }
}

#[test]
fn wireworld_agrees_with_a_naive_stepper_on_every_grid() {
    check(12, (any_grid(), any::<u32>()), |(topology, seed)| {
        assert_follows("WireWorld", topology, seed, &|state, heads| match (state, heads) {
            (0, _) => 0,
            (1, _) => 2,
            (3, 1 | 2) => 1,
            _ => 3,
        });
    });
}

#[test]
fn larger_than_life_agrees_with_a_naive_stepper() {
    let topologies =
        prop_oneof![Just(Topology::PLANE), grids(&["Tw,h", "Pw,h"], (20..150i64, 20..70i64))];
    check(
        10,
        (1..=9usize, 2..6usize, topologies, any::<u32>()),
        |(range, states, topology, seed)| {
            let all = (2 * range + 1).pow(2);
            let (born, stay) = (all / 4..=all * 2 / 5, all / 4..=all / 2);
            let rule = format!(
                "R{range},C{states},S{}-{},B{}-{}",
                stay.start(),
                stay.end(),
                born.start(),
                born.end()
            );
            assert_follows(&rule, topology, seed, &|state, n| {
                dying(states, born.contains(&n), stay.contains(&n), state)
            });
        },
    );
}

#[test]
fn triangles_keep_their_way_up_when_a_torus_stands_in_for_the_plane() {
    let Some(_) = needs::gpu() else { return };
    for width in 1..=4 {
        let folder =
            Folder::with("row.rle", format!("x = 0, y = 0, rule = R1,C0,S,B1,NL\n{width}o!"));
        let [cpu, gpu] = ["cpu", "gpu"].map(|engine| {
            folder.report(&format!("run row.rle -g 3 --engine {engine}"))["digest"].clone()
        });
        assert_eq!(cpu, gpu, "{width}");
    }
}

#[test]
fn a_leap_under_larger_than_life_lands_where_stepping_does() {
    // Small soups under these rules leave oscillators and spaceships, on squares, on triangles and under B0.
    let rules =
        ["Bosco", "R3,C0,S2,B3,N+", "R2,C3,S5-9,B7-8", "R1,C0,S3-5,B4-6,NL", "R1,C0,S1,B0-1,3-5"];
    check(
        40,
        (0..rules.len(), 3..12i64, any::<u32>(), 300..500u64),
        |(rule, side, seed, generations)| {
            let rule: AnyRule = rules[rule].parse().unwrap();
            let soup = scattered(&rule, Rect::new(0, 0, side, side), seed);
            let [leapt, stepped] = [true, false].map(|sleep| {
                let options = CpuOptions { sleep, ..CpuOptions::default() };
                let mut engine = on_the_cpu(&rule, Topology::PLANE, options).unwrap();
                engine.set_states(&soup).unwrap();
                engine.step(generations).unwrap();
                engine.states(Rect::EVERYWHERE).unwrap()
            });
            assert!(leapt == stepped);
        },
    );
}

#[test]
fn a_spaceship_of_larger_than_life_leaps_until_it_is_edited_or_meets_the_edge() {
    // This is Life, in which a glider goes one cell along the diagonal in four generations.
    let rule: AnyRule = "R1,C0,S2-3,B3".parse().unwrap();
    assert!(matches!(rule, AnyRule::LargerThanLife(_)));
    let glider = States::from_iter(
        [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| (Point::new(x, y), 1)),
    );
    let mut engine = on_the_cpu(&rule, Topology::PLANE, CpuOptions::default()).unwrap();
    engine.set_states(&glider).unwrap();
    engine.step(1 << 40).unwrap();
    let far = Point::new(1 << 38, 1 << 38);
    assert!(engine.states(Rect::EVERYWHERE).unwrap() == glider.moved(far));

    let lone_cell = States::from_iter([(far + Point::new(-20, 0), 1)]);
    engine.set_states(&lone_cell).unwrap();
    engine.step(400).unwrap();
    assert!(engine.states(Rect::EVERYWHERE).unwrap() == glider.moved(far + Point::new(100, 100)));

    assert!(matches!(engine.step(1 << 63), Err(EngineError::EdgeOfPlane)));
    assert_eq!(engine.population().unwrap(), 5);
}

#[test]
fn a_board_turns_into_history_and_back_with_its_live_cells() {
    let [mut plain, mut marked] =
        [(); 2].map(|()| Simulation::open("r-pentomino", &Settings::default()).unwrap());
    marked.edit(&Edit::Rule(AnyRule::LIFE.with_history_toggled().unwrap())).unwrap();
    for simulation in [&mut plain, &mut marked] {
        simulation.step(1200).unwrap();
    }
    assert_eq!(marked.population().unwrap(), 116);
    assert!(marked.state_counts().unwrap()[2] > 3000);
    assert_eq!(
        marked.census(Progress::UNWATCHED).unwrap().objects,
        plain.census(Progress::UNWATCHED).unwrap().objects
    );
    marked.edit(&Edit::Rule(marked.header().rule.with_history_toggled().unwrap())).unwrap();
    assert_eq!(all_states(&mut marked), all_states(&mut plain));
}

#[test]
fn the_timeline_brings_back_every_state() {
    for name in ["345/2/4:T90,70", "LifeSuper", "WireWorld:P70,70", "R2,C5,S4-9,B6-8"] {
        let Rulestring { rule, topology, .. } = name.parse().unwrap();
        let cells = scattered(&rule, Rect::new(-20, -20, 40, 40), 7);
        for settings in engines(&rule, topology) {
            let start = || board(&cells, &rule, topology, &settings);
            let mut timeline = Timeline::new(World::Life(start()), settings.clone()).unwrap();
            let states_at = |timeline: &mut Timeline, generation: Option<u128>| {
                generation.into_iter().for_each(|it| timeline.seek(Generation(it)));
                timeline.reach_goal().unwrap();
                all_states(timeline.world().life().unwrap())
            };
            let late = states_at(&mut timeline, Some(30));
            let stroke = States::from_iter((0..9).map(|x| (Point::new(x, 3), 3)));
            timeline.edit(Edit::Lay(stroke.clone().into()), false).unwrap();
            assert_eq!(states_at(&mut timeline, None), stroke.over(&late));
            timeline.edit(Edit::Rule(AnyRule::LIFE), false).unwrap();
            assert!(states_at(&mut timeline, None).highest_state() <= 1);
            (0..2).for_each(|_| timeline.undo());
            assert_eq!(states_at(&mut timeline, None), late, "{name}");
            let mut fresh = start();
            fresh.step(7).unwrap();
            assert_eq!(states_at(&mut timeline, Some(7)), all_states(&mut fresh), "{name}");
        }
    }
}

#[test]
fn objects_of_generations_get_catagolues_codes() {
    // Two ships fly side by side, near enough to be one clump, past a pinwheel.
    let text = "x = 30, y = 9, rule = /2/3\n2A2.2A$2B2.2B4$22.A$20.A2B$21.2BA$21.A!";
    let counts = |text: &str| {
        let census = open(text).census(Progress::UNWATCHED).unwrap();
        assert_eq!(census.active_cells, 0);
        Vec::from_iter(census.objects.into_iter().map(|kind| (kind.apgcode, kind.count)))
    };
    let found = counts(text);
    assert_eq!(
        found.iter().map(|(code, count)| (&code[..4], *count)).collect::<Vec<_>>(),
        [("xq1_", 2), ("xp3_", 1)]
    );
    assert_eq!(found[0].0, "xq1_03_3");
    let Some(Finding::Object(sighting)) = open(text).object_at(Point::new(21, 6), 9).unwrap()
    else {
        panic!("no object")
    };
    assert!(found.iter().any(|(code, _)| **code == *sighting.specimen.apgcode));
    for (code, _) in found {
        let settings = Settings { rule: Some("/2/3".parse().unwrap()), ..Settings::default() };
        let identity = Simulation::open(code.as_str(), &settings)
            .unwrap()
            .identify(100, Progress::UNWATCHED)
            .unwrap();
        assert!(
            matches!(identity.behaviour, Behaviour::Repeats { apgcode, .. } if apgcode == code)
        );
    }
}

#[test]
fn a_census_of_generations_accounts_for_every_cell_across_the_seams() {
    for name in ["345/2/4:T150,90", "23/3/3:K120*,80", "/2/3:P100,100"] {
        let settings = Settings { rule: Some(name.parse().unwrap()), ..Settings::default() };
        let mut simulation = Simulation::open("soup", &settings).unwrap();
        simulation.step(40).unwrap();
        let census = simulation.census(Progress::UNWATCHED).unwrap();
        let named: u64 = census.objects.iter().map(|kind| kind.cells).sum();
        assert_eq!(
            u128::from(named + census.active_cells),
            simulation.population().unwrap(),
            "{name}"
        );
    }
}

#[test]
fn the_command_line_counts_by_state_and_says_what_has_no_census() {
    let run = report(&mut toruslife("run brians-brain-glider -g 1000"));
    assert_eq!(
        (&run["population"], &run["states"]),
        (&4.into(), &serde_json::json!({"1": 2, "2": 2}))
    );
    assert!(report(&mut toruslife("run glider -g 1"))["states"].is_null());
    assert_eq!(report(&mut toruslife("identify bosco"))["period"], 166);
    assert_fails(&mut toruslife("census langtons-loop"), 1, "is a rule table");
    assert_fails(&mut toruslife("census --soups 5 --rule /2/3"), 1, "two-state");
    assert_fails(&mut toruslife("run bosco -g 1 --engine hashlife"), 1, "Larger than Life");
    let folder = Folder::new();
    let bench = folder.report("bench --rule 345/2/4 --sizes 96 --repeats 1");
    let results = bench["results"].as_array().unwrap();
    let fresh = Vec::from_iter(results.iter().filter(|it| it["phase"] == "fresh"));
    assert!(!fresh.is_empty(), "{bench}");
    for result in &fresh {
        assert_eq!((&result["generations"], &result["digest"]), (&48.into(), &fresh[0]["digest"]));
    }
}

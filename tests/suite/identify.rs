//! Patterns are identified by what they do, and boards are stopped when they settle.

use toruslife::census::{Behaviour, Classifier, GrowthKind, Identity};
use toruslife::engine::EngineKind;
use toruslife::geometry::{Orientation, Point};
use toruslife::library;
use toruslife::pattern::{Cells, Pattern};
use toruslife::progress::Progress;
use toruslife::rule::Rule;
use toruslife::simulation::{Settings, Simulation, Start};
use toruslife::topology::{FiniteGrid, Topology};

use crate::naive::{self, GLIDER, drawn};
use crate::needs;
use crate::support::{all_cells, on, report, stdout, toruslife};

fn identify(cells: Cells) -> Identity {
    let start = Start::of("test", Pattern::floating(cells));
    let mut simulation = Simulation::new(start, &Settings::default()).unwrap();
    simulation.identify(Classifier::DEFAULT_LIMIT, Progress::UNWATCHED).unwrap()
}

/// Each phase of the first period, each in the next orientation; and at least all eight of those.
fn guises(entry: &library::Entry, most: u32) -> impl Iterator<Item = Cells> {
    let period = entry.period.unwrap_or(1);
    let count = period.clamp(8, most);
    let stride = if entry.period.is_some() { period.div_ceil(count) } else { 0 };
    let next =
        move |cells: &Cells| Some(naive::step(cells, Rule::LIFE, Topology::PLANE, stride.into()));
    let phases = std::iter::successors(Some(entry.cells()), next).take(count as usize);
    phases
        .zip(Orientation::all().collect::<Vec<_>>().into_iter().cycle())
        .map(|(cells, way)| cells.oriented(way))
}

#[test]
fn whatever_repeats_is_what_its_entry_says_in_every_phase_and_orientation() {
    let kinds = ["still life", "eater", "oscillator", "spaceship"];
    for entry in
        library::entries().filter(|entry| entry.is_of_life() && kinds.contains(&entry.kind))
    {
        for cells in guises(&entry, 46) {
            let Identity { behaviour, entry: found } = identify(cells);
            let Behaviour::Repeats { motion, .. } = behaviour else {
                panic!("{}: {behaviour:?}", entry.name)
            };
            assert_eq!(
                (found.map(|found| found.name), motion.period, motion.is_ship()),
                (Some(entry.name), entry.period.unwrap_or(1).into(), entry.kind == "spaceship")
            );
        }
    }
}

#[test]
fn whatever_grows_is_what_its_entry_says() {
    for entry in library::entries().filter(|entry| entry.is_of_life()) {
        let habits = match entry.kind {
            "gun" => &[GrowthKind::Gun][..],
            "rake" => &[GrowthKind::Rake],
            "puffer" => &[GrowthKind::Puffer],
            "growth" => &[GrowthKind::Stretcher, GrowthKind::Quadratic],
            "breeder" => &[GrowthKind::Quadratic],
            _ => continue,
        };
        let is_slow = ["breeder", "Noah's ark", "puffer train"].contains(&entry.name);
        for cells in guises(&entry, 8).step_by(if is_slow { 7 } else { 1 }) {
            let Identity { behaviour, entry: found } = identify(cells);
            let Behaviour::Grows(growth) = behaviour else {
                panic!("{}: {behaviour:?}", entry.name)
            };
            assert!(habits.contains(&growth.habit), "{}: {growth:?}", entry.name);
            assert_eq!(found.map(|found| found.name), Some(entry.name));
            assert!(entry.kind != "gun" || entry.period == Some(growth.period as u32), "{entry:?}");
        }
    }
}

#[test]
fn methuselahs_last_as_long_as_the_life_lexicon_says() {
    let lifespans = [
        ("acorn", 5206),
        ("B-heptomino", 148),
        ("blom", 23_314),
        ("bunnies", 17_332),
        ("century", 103),
        ("diehard", 130),
        ("gliders by the dozen", 184),
        ("Herschel", 128),
        ("Iwona", 28_786),
        ("Justyna", 26_458),
        ("Lidka", 29_053),
        ("multum in parvo", 3933),
        ("pi-heptomino", 173),
        ("R-pentomino", 1103),
        ("rabbits", 17_331),
        ("stairstep hexomino", 63),
        ("thunderbird", 243),
    ];
    let entries = library::entries().filter(|entry| entry.kind == "methuselah");
    for (entry, way) in entries.zip(Orientation::all().collect::<Vec<_>>().into_iter().cycle()) {
        let Identity { behaviour, entry: found } = identify(entry.cells().oriented(way));
        let Behaviour::Settles { settled, .. } = behaviour else {
            panic!("{}: {behaviour:?}", entry.name)
        };
        assert!(
            lifespans.contains(&(found.unwrap().name, settled.generation)),
            "{entry:?}: {settled:?}"
        );
    }
}

#[test]
fn the_command_reports_each_kind() {
    let identify = |source: &str| report(&mut toruslife(&format!("identify {source}")));
    let fields = |source, keys: &[&str]| {
        let report = identify(source);
        keys.iter()
            .map(|&key| report[key].to_string().replace('"', ""))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(
        fields("block", &["kind", "period", "apgcode", "name"]),
        "still-life 1 xs4_33 block"
    );
    assert_eq!(
        fields("pentadecathlon", &["kind", "period", "apgcode"]),
        "oscillator 15 xp15_4r4z4r4"
    );
    assert_eq!(fields("xq4_6frc", &["kind", "speed", "name"]), "spaceship c/2 orthogonal LWSS");
    assert_eq!(
        fields("glider --size 64", &["period", "speed", "apgcode"]),
        "4 c/4 diagonal xq4_153"
    );
    assert_eq!(fields("gosper-gun", &["kind", "period", "apgcode"]), "gun 30 null");
    assert_eq!(fields("diehard", &["kind", "lifespan"]), "dies 130");
    assert_eq!(fields("acorn --gens 1000", &["kind", "lifespan", "name"]), "unknown null acorn");
    // The table never decides: here a block dies, and a code that lies is not believed.
    assert_eq!(fields("block --rule B3/S2", &["kind", "lifespan", "name"]), "dies 1 null");
    assert_eq!(fields("xs3_7", &["kind", "apgcode"]), "oscillator xp2_7");
    assert_eq!(fields("60p312 --max-period 300 --gens 2000", &["kind"]), "unknown");
    assert_eq!(identify("xs8_rr")["objects"][0]["count"], 2);
    assert!(stdout(&mut toruslife("identify sir-robin")).contains("(2,1)c/6 oblique"));
}

/// The first generation that comes back, and after how long, by remembering them all.
fn first_repeat(mut cells: Cells, torus: FiniteGrid) -> (u64, u64) {
    let mut seen = std::collections::HashMap::new();
    for now in 0.. {
        if let Some(then) = seen.insert(cells.clone(), now) {
            return (then, now - then);
        }
        cells = naive::step(&cells, Rule::LIFE, torus.topology(), 1);
    }
    unreachable!()
}

#[test]
fn a_torus_stops_at_the_first_generation_that_comes_back() {
    let engines = [Some(EngineKind::Cpu), needs::gpu().map(|_| EngineKind::Gpu)];
    for (seed, engine) in
        (0..12).flat_map(|seed| engines.into_iter().flatten().map(move |engine| (seed, engine)))
    {
        if engine == EngineKind::Gpu && seed > 1 {
            continue;
        }
        let torus = FiniteGrid::torus(20 + seed, 24).unwrap();
        let soup = toruslife::soup::Soup::new(&seed.to_string(), 0.4);
        let mut simulation =
            Simulation::open("soup", &Settings { size: Some(torus), soup, ..on(engine) }).unwrap();
        let first = all_cells(&mut simulation);
        let (generation, period) = first_repeat(first.clone(), torus);
        let settled = simulation.settle(100_000, Progress::UNWATCHED).unwrap().unwrap();
        assert_eq!((settled.generation, settled.period), (generation, Some(period)), "seed {seed}");
        assert_eq!(simulation.generation().0, generation.into());
        assert_eq!(
            all_cells(&mut simulation),
            naive::step(&first, Rule::LIFE, torus.topology(), generation)
        );
    }
}

#[test]
fn ships_that_will_meet_long_after_all_is_quiet_are_waited_for() {
    let east = drawn(GLIDER, 0, 0);
    let west = east.oriented(Orientation::LEFT_TO_RIGHT).moved(Point::new(4001, 1));
    let Behaviour::Settles { settled, .. } = identify(east.union(&west)).behaviour else {
        panic!()
    };
    assert!((7900..8300).contains(&settled.generation), "{settled:?}");
}

#[test]
fn run_stops_when_settled_or_at_its_limit() {
    let run = |options: &str| {
        let report = report(&mut toruslife(&format!("run {options} --until-settled")));
        ["generation", "population", "settled", "period"]
            .map(|key| report[key].to_string())
            .join(" ")
    };
    for engine in ["auto", "cpu", "hashlife"] {
        assert_eq!(run(&format!("r-pentomino --engine {engine}")), "1103 116 true 2");
    }
    assert_eq!(run("r-pentomino --gens 1103"), "1103 116 true 2");
    assert_eq!(run("r-pentomino --gens 1102"), "1102 118 false null");
    assert_eq!(run("glider"), "0 5 true 4");
    assert_eq!(run("glider --size 30x20"), "0 5 true 240");
    assert_eq!(run("diehard"), "130 0 true 1");
}

#[test]
fn what_settles_within_the_limit_is_known_however_near_to_it() {
    for (name, lifespan) in [("diehard", 130), ("r-pentomino", 1103)] {
        let found = report(&mut toruslife(&format!("identify {name} --gens {lifespan}")));
        assert_eq!(found["lifespan"], lifespan);
    }
}

//! The built-in patterns are what their entries say.

use std::collections::HashSet;

use toruslife::library::{self, Entry};
use toruslife::pattern::{Body, Cells};
use toruslife::progress::Progress;
use toruslife::rule::AnyRule;
use toruslife::rule::Rule;
use toruslife::simulation::{Settings, Simulation};
use toruslife::topology::Topology;

use crate::naive;

/// The first generation at which the shape is back, and whether it has moved.
fn first_return(start: &Cells) -> Option<(u32, bool)> {
    let shape = |cells: &Cells| cells.moved(-cells.bounds().unwrap_or_default().corner());
    let mut cells = start.clone();
    (1..=400).find_map(|generation| {
        cells = naive::step(&cells, Rule::LIFE, Topology::PLANE, 1);
        (shape(&cells) == shape(start)).then(|| (generation, cells != *start))
    })
}

#[test]
fn every_pattern_behaves_as_its_kind_says() {
    assert!(library::entries().count() >= 150);
    for entry in library::entries().filter(Entry::is_of_life) {
        let Body::Cells(cells) = entry.pattern().body else { panic!("{} is not RLE", entry.name) };
        let population_at = |generation| {
            let mut simulation = Simulation::open(entry.slug(), &Settings::default()).unwrap();
            simulation.step(generation).unwrap();
            simulation.population().unwrap()
        };
        let is_right = match entry.kind {
            "still life" | "eater" => first_return(&cells) == Some((1, false)),
            "oscillator" => first_return(&cells) == entry.period.zip(Some(false)),
            "spaceship" => first_return(&cells) == entry.period.zip(Some(true)),
            "methuselah" => {
                cells.population() <= 20
                    && population_at(50) > 0
                    && population_at(60) != cells.population()
            }
            "gun" | "puffer" | "rake" | "growth" => {
                2 * population_at(6000) > 3 * population_at(2000)
            }
            "breeder" => population_at(8000) > 3 * population_at(4000),
            "machine" => population_at(0) == 36_549,
            _ => false,
        };
        assert!(is_right && entry.description.ends_with('.'), "{entry:?}");
    }
}

#[test]
fn the_patterns_of_other_rules_behave_as_their_kinds_say() {
    let others = Vec::from_iter(library::entries().filter(|entry| !entry.is_of_life()));
    assert!(others.len() >= 6);
    for entry in others {
        let mut simulation = Simulation::open(entry.slug(), &Settings::default()).unwrap();
        assert_eq!(simulation.header().rule, entry.rule.unwrap().parse::<AnyRule>().unwrap());
        let motion = simulation.motion((200, u128::MAX), Progress::UNWATCHED).unwrap();
        let expected = entry.period.map(|period| (period.into(), entry.kind == "spaceship"));
        assert_eq!(motion.map(|it| (it.period, it.is_ship())), expected, "{}", entry.name);
        let first = simulation.population().unwrap();
        simulation.step(1000).unwrap();
        assert_eq!(
            simulation.population().unwrap() > 9 * first,
            entry.kind == "growth",
            "{}",
            entry.name
        );
    }
}

#[test]
fn every_name_finds_its_own_pattern_however_it_is_typed() {
    let mut seen = HashSet::new();
    for entry in library::entries() {
        assert!(seen.insert(entry.slug()));
        for name in entry.aliases.iter().chain([&entry.name]) {
            for typed in
                [name.to_uppercase(), name.replace([' ', '-'], "_"), name.replace([' ', '-'], "")]
            {
                assert_eq!(library::find(&typed).unwrap().name, entry.name);
            }
        }
    }
}

#[test]
fn a_typo_gets_a_suggestion_and_nonsense_gets_none() {
    for (typed, meant) in
        [("glidr", "glider"), ("pulsra", "pulsar"), ("gosper", "Gosper glider gun")]
    {
        assert_eq!(library::suggest(typed).unwrap().name, meant);
    }
    assert!(library::suggest("qwertyuiop").is_none());
}

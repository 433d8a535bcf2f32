//! Each rule of the garden.

use std::time::{Duration, Instant};

use toruslife::engine::cpu::Workers;
use toruslife::garden::{
    Animal, Garden, GardenOptions, GardenShape, Kind, LastAction, Placeable, Plan, PlantStage,
    Tally, Terrain,
};
use toruslife::geometry::{Point, Rect};
use toruslife::memory::{Budget, Bytes};
use toruslife::soup::Soup;

use crate::needs;

pub fn cpu() -> GardenOptions {
    GardenOptions { gpu: None, workers: Workers::new(None), memory: Budget::new(Bytes(1 << 30)) }
}

pub fn homes() -> impl Iterator<Item = GardenOptions> {
    [cpu()]
        .into_iter()
        .chain(needs::gpu().map(|gpu| GardenOptions { gpu: Some(gpu.clone()), ..cpu() }))
}

pub fn step(garden: &mut Garden, generations: u64) -> Vec<Tally> {
    let mut tallies = Vec::new();
    while (tallies.len() as u64) < generations {
        tallies.extend(
            garden
                .advance(
                    generations - tallies.len() as u64,
                    Instant::now() + Duration::from_secs(1),
                )
                .unwrap(),
        );
    }
    tallies
}

pub fn planted(plan: &Plan, ground: GardenShape, seed: u32, home: &GardenOptions) -> Garden {
    Garden::new(plan, ground, &Soup::new(&seed.to_string(), 0.5), home).unwrap()
}

/// An open torus with a picture whose top-left cell is at the origin, where nothing happens by chance.
fn scene(picture: &str, seed: u32) -> Garden {
    let mut plan = Plan { terrain: Terrain::Open, ..Plan::default() };
    let plants = &mut plan.rules.plants;
    (plants.sprouts_by_grass, plants.sprouts_by_bloom, plants.arrives) = (0.0, 0.0, 0.0);
    plan.rules.species.iter_mut().for_each(|species| species.arrives = 0.0);
    let mut garden = planted(&plan, GardenShape::Torus([32; 2]), seed, &cpu());
    let stages = [PlantStage::Grass, PlantStage::Bloom, PlantStage::Rock].map(Placeable::Ground);
    let kinds = Kind::ALL.map(Placeable::Animal);
    for (symbol, thing) in "g*#brf".chars().zip(stages.into_iter().chain(kinds)) {
        garden.place(&crate::naive::drawn(&picture.replace(symbol, "o"), 0, 0), thing).unwrap();
    }
    garden
}

fn stage(garden: &mut Garden, x: i64, y: i64) -> PlantStage {
    garden.cells(Rect::new(x, y, 1, 1)).unwrap()[0].stage()
}

fn all(garden: &mut Garden, kind: Kind) -> Vec<(Point, Animal)> {
    let bounds = garden.shape().bounds();
    let cells = bounds.points().zip(garden.cells(bounds).unwrap());
    cells
        .filter_map(|(place, cell)| {
            Some((place, cell.animal().filter(|animal| animal.kind == kind)?))
        })
        .collect()
}

/// The one animal of a kind after a generation.
fn after(picture: &str, kind: Kind, seed: u32) -> (Point, Animal) {
    let mut garden = scene(picture, seed);
    step(&mut garden, 1);
    all(&mut garden, kind)[0]
}

#[test]
fn three_plants_sow_four_crowd_and_none_is_lonely() {
    for (picture, middle) in [
        ("g.g ... .g.", PlantStage::Grass),
        ("g.g ... g.g", PlantStage::Bare),
        ("g.g .g. g.g", PlantStage::Bare),
        ("g.g .g. g..", PlantStage::Grass),
        ("... .g.", PlantStage::Grass),
        ("g.g .#. .g.", PlantStage::Rock),
    ] {
        let mut garden = scene(picture, 0);
        step(&mut garden, 1);
        assert_eq!(stage(&mut garden, 1, 1), middle, "{picture}");
    }
}

#[test]
fn grass_blooms_after_eight_generations_for_six() {
    let blooms: String =
        step(&mut scene("g", 0), 23).iter().map(|tally| tally.blooms.to_string()).collect();
    assert_eq!(blooms, "00000001111110000000011");
}

#[test]
fn seeds_take_at_the_stated_rates() {
    for (plant, has_bee, rate) in [
        (PlantStage::Grass, false, 0.008),
        (PlantStage::Bloom, false, 0.032),
        (PlantStage::Grass, true, 0.048),
    ] {
        let mut plan = Plan { terrain: Terrain::Open, ..Plan::default() };
        (plan.rules.plants.arrives, plan.rules.species[0].grazes) = (0.0, false);
        let mut garden = planted(&plan, GardenShape::Torus([1024; 2]), 1, &cpu());
        let lone = garden
            .shape()
            .bounds()
            .points()
            .filter(|cell| cell.x % 4 == 0 && cell.y % 4 == 0)
            .collect();
        garden.place(&lone, Placeable::Ground(plant)).unwrap();
        if has_bee {
            garden.place(&lone, Placeable::Animal(Kind::Bee)).unwrap();
        }
        let (before, after) = (garden.tally().plants(), step(&mut garden, 1)[0].plants());
        let measured = f64::from(after - before) / f64::from(8 * before);
        assert!((measured / rate - 1.0).abs() < 0.05, "{measured} for {rate}");
    }
}

#[test]
fn a_rabbit_ignores_a_fox_at_four_and_flees_at_three() {
    for seed in 0..20 {
        // The fox is walled in, so that it is still there when the rabbit's turn comes.
        let (_, steady) = after("###... #f#..r ###...", Kind::Rabbit, seed);
        let (place, afraid) = after("###.. #f#.r ###.g", Kind::Rabbit, seed);
        assert_eq!(
            (steady.doing, afraid.doing, place.x, afraid.energy),
            (LastAction::Wandering, LastAction::Fleeing, 5, 43)
        );
    }
}

#[test]
fn an_animal_heads_for_the_nearest_food_that_it_sees() {
    for seed in 0..20 {
        assert_eq!(after("*....b..*", Kind::Bee, seed).0, Point::new(6, 0));
        assert_eq!(after("b....*", Kind::Bee, seed).1.doing, LastAction::Seeking);
        assert_eq!(after("b.....*", Kind::Bee, seed).1.doing, LastAction::Wandering);
        assert_eq!(after("bg", Kind::Bee, seed).1.doing, LastAction::Wandering);
        assert_eq!(after("r...g", Kind::Rabbit, seed).0, Point::new(1, 0));
        assert_eq!(after("r....g", Kind::Rabbit, seed).1.doing, LastAction::Wandering);
    }
}

#[test]
fn a_meal_sets_a_plant_back_one_stage_unless_bees_are_gentle() {
    for (picture, kind, grazes, left, energy) in [
        ("r*", Kind::Rabbit, true, PlantStage::Grass, 59),
        ("rg", Kind::Rabbit, true, PlantStage::Bare, 59),
        ("b*", Kind::Bee, true, PlantStage::Grass, 24),
        ("b*", Kind::Bee, false, PlantStage::Bloom, 24),
    ] {
        let mut garden = scene(picture, 0);
        let mut rules = *garden.rules();
        rules.species[kind.index()].grazes = grazes;
        garden.set_rules(rules).unwrap();
        step(&mut garden, 1);
        assert_eq!((stage(&mut garden, 1, 0), all(&mut garden, kind)[0].1.energy), (left, energy));
    }
}

#[test]
fn a_fox_eats_a_cornered_rabbit_and_then_digests() {
    let mut garden = scene("##### #frr# #####", 0);
    let mut rules = *garden.rules();
    rules.species[1].flees = 0;
    garden.set_rules(rules).unwrap();
    let rabbits: Vec<_> = step(&mut garden, 18).iter().map(|tally| tally.animals[1]).collect();
    assert_eq!(rabbits[..15], [1; 15]);
    assert_eq!(rabbits[17], 0);
}

#[test]
fn an_animal_starves_when_its_energy_is_spent_and_splits_when_it_has_enough() {
    let bees: Vec<_> = step(&mut scene("b", 0), 13).iter().map(|tally| tally.animals[0]).collect();
    assert_eq!(bees[11..], [1, 0]);
    let mut garden = scene("b*", 0);
    let mut rules = *garden.rules();
    rules.species[0].meal = 15;
    garden.set_rules(rules).unwrap();
    step(&mut garden, 1);
    let mut energies: Vec<_> =
        all(&mut garden, Kind::Bee).iter().map(|(_, bee)| bee.energy).collect();
    energies.sort_unstable();
    assert_eq!(energies, [13, 14]);
}

#[test]
fn only_a_kind_that_has_lived_here_arrives_and_only_to_food() {
    let arrivals = |text: &str, ground| {
        let mut garden = planted(&Plan::parse(text.as_bytes()).unwrap(), ground, 0, &cpu());
        let plants = step(&mut garden, 2000)[1999].plants();
        (plants > 0, garden.events().arrivals.map(|count| count > 0))
    };
    for ground in [GardenShape::Fenced, GardenShape::Torus([32; 2])] {
        assert_eq!(arrivals("", ground), (false, [false; 3]));
        assert_eq!(arrivals("preset = 'meadow'", ground), (true, [false; 3]));
        assert_eq!(arrivals("preset = 'no-predator'", ground), (true, [true, true, false]));
        assert_eq!(arrivals("start = { grass = 0.3, foxes = 0.1 }", ground), (true, [false; 3]));
    }
}

#[test]
fn animals_wander_in_at_the_fence_at_the_stated_rate() {
    let plan = Plan::parse(b"preset = 'pollinator'\n[bee]\nstarts = 1").unwrap();
    let (mut garden, mut arrivals) = (planted(&plan, GardenShape::Fenced, 0, &cpu()), 0);
    let inner = garden.shape().bounds().grown(-1);
    for _ in 0..20_000 {
        if step(&mut garden, 1)[0].arrivals[0] > 0 {
            arrivals += 1;
            assert!(
                all(&mut garden, Kind::Bee)
                    .iter()
                    .all(|(place, _)| !inner.contains(Rect::of_cell(*place)))
            );
        }
    }
    assert!((520..680).contains(&arrivals), "{arrivals}");
}

#[test]
fn no_animal_is_lost_doubled_or_moved_twice_at_a_border_or_a_seam() {
    for home in homes() {
        let plan = Plan::parse(
            b"start.rabbits = 0.3\nrabbit = { starts = 900, splits = 1000, arrives = 0 }",
        )
        .unwrap();
        let mut garden = planted(
            &Plan { terrain: Terrain::Open, ..plan },
            GardenShape::Torus([16, 48]),
            0,
            &home,
        );
        let count = garden.tally().animals[1] as usize;
        step(&mut garden, 200);
        // A turn costs one energy, so each has had exactly as many as there were generations.
        let energies: Vec<_> =
            all(&mut garden, Kind::Rabbit).iter().map(|(_, rabbit)| rabbit.energy).collect();
        assert_eq!(energies, vec![700; count]);

        let mut garden =
            planted(&Plan::preset("food-chain").unwrap(), GardenShape::Torus([48, 32]), 0, &home);
        let mut last = garden.tally();
        for now in step(&mut garden, 300) {
            assert!((0..3).all(|kind| now.animals[kind] + now.deaths[kind]
                == last.animals[kind] + now.births[kind] + now.arrivals[kind]));
            last = now;
        }
    }
}

#[test]
fn a_picture_covers_rocks_and_hedges_stand_where_they_are_asked_for() {
    let rocks = |text: &str, terrain, ground| {
        let plan = Plan { terrain, ..Plan::parse(text.as_bytes()).unwrap() };
        let cells = planted(&plan, ground, 0, &cpu()).cells(ground.bounds()).unwrap();
        cells.iter().filter(|cell| cell.stage() == PlantStage::Rock).count()
    };
    let torus = GardenShape::Torus([32; 2]);
    // A field has two sides of 16, which share a corner and have a gate of 2 each.
    assert_eq!(rocks("", Terrain::Usual, torus), 4 * 27);
    assert_eq!(rocks("start.picture = '... ...'", Terrain::Usual, torus), 4 * 27 - 4);
    assert_eq!(rocks("", Terrain::Usual, GardenShape::Fenced), 0);
    assert_eq!(rocks("", Terrain::Hedges, GardenShape::Fenced), 2 * 18 - 1);
}

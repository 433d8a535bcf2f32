//! Published populations, on every engine.

use toruslife::engine::EngineKind::{Cpu, Gpu, HashLife};
use toruslife::simulation::{Settings, Simulation};

use crate::needs;
use crate::support::on;

/// Each engine, and the automatic choice.
fn engines() -> Vec<Settings> {
    let gpu = needs::gpu().map(|gpu| on(Gpu).with_gpu(gpu));
    [on(Cpu), on(HashLife), Settings::default()].into_iter().chain(gpu).collect()
}

#[test]
fn every_engine_reaches_the_known_populations_and_the_same_cells() {
    let cases = [
        ("r-pentomino", 1103, 116),
        ("acorn", 5206, 633),
        ("diehard", 129, 2),
        ("diehard", 130, 0),
        ("gosper-glider-gun", 3000, 36 + 5 * 100),
    ];
    for (name, generations, population) in cases {
        let surveys = engines().into_iter().map(|settings| {
            let mut simulation =
                Simulation::open(name, &Settings { horizon: Some(generations), ..settings })
                    .unwrap();
            simulation.step(generations).unwrap();
            simulation.survey().unwrap()
        });
        let surveys: Vec<_> = surveys.collect();
        assert_eq!(surveys[0].population, population, "{name}");
        assert!(surveys.iter().all(|survey| *survey == surveys[0]), "{name}: {surveys:?}");
    }
}

#[test]
fn the_turing_machine_makes_a_cycle_on_a_torus() {
    let Some(file) = needs::golly_file("Patterns/Life/Signal-Circuitry/Turing-Machine-3-state.rle")
    else {
        return;
    };
    for settings in engines().into_iter().filter(|settings| settings.engine != Some(HashLife)) {
        let mut machine =
            Simulation::open(&file, &Settings { size: "2048".parse().ok(), ..settings }).unwrap();
        assert_eq!(machine.population().unwrap(), 36_549);
        machine.step(11_040).unwrap();
        assert_eq!(machine.population().unwrap(), 36_658);
    }
}

#[test]
fn far_jumps_reach_the_known_populations() {
    let Some(galaxy) = needs::golly_file("Patterns/HashLife/metapixel-galaxy.mc.gz") else {
        return;
    };
    let cases = [
        (galaxy, [(0, 7_408_195), (353_280, 6_732_155), (1 << 20, 6_835_194)]),
        ("turing-machine".into(), [(0, 36_549), (11_040, 36_658), (1 << 20, 36_550)]),
    ];
    for ((source, stops), settings) in
        cases.iter().flat_map(|case| [(case, on(HashLife)), (case, Settings::default())])
    {
        let mut simulation = Simulation::open(source, &settings).unwrap();
        for &(generation, population) in stops {
            simulation.step(generation - simulation.generation().0 as u64).unwrap();
            assert_eq!(simulation.population().unwrap(), population, "{source:?} at {generation}");
        }
    }
}

#[test]
fn a_soup_thins_to_the_known_densities() {
    let mut soup =
        Simulation::open("soup", &Settings { size: "2048".parse().ok(), ..on(Cpu) }).unwrap();
    for (generations, density) in [(1000, 0.0433), (4000, 0.0301), (25_000, 0.0288)] {
        soup.step(generations).unwrap();
        let found = soup.population().unwrap() as f64 / (2048.0 * 2048.0);
        assert!((found / density - 1.0).abs() < 0.03, "{found} at {}", soup.generation());
    }
}

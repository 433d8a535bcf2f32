//! Which processor `auto` puts a board on. The adapter passes for a discrete card, and a clock of the
//! tests' own says how fast each processor is, so no outcome depends on this machine's speed.

use std::fs;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use toruslife::engine::EngineKind::{self, Cpu, Gpu, HashLife};
use toruslife::engine::auto::{Clock, Work};
use toruslife::geometry::{Point, Rect};
use toruslife::gpu::AdapterClass;
use toruslife::pattern::Generation;
use toruslife::simulation::{
    Devices, Edit, Fork, KnownAdapters, Settings, Simulation, Source, Timeline, World,
};
use toruslife::soup::Soup;

use crate::idle_card::idle_card;
use crate::naive::{GLIDER, drawn};
use crate::needs;
use crate::support::eventually;

/// Cell updates a second.
const CPU_SPEED: f64 = 1e9;
const FAST: f64 = 50e9;
const SLOW: f64 = 0.05e9;
/// What a generation costs a card, however little there is to do.
const LATENCY: f64 = 50e-6;
const GARDEN: &str = "garden:food-chain";
/// A garden's cell costs as much as this many of Life's.
const GARDEN_WEIGHT: f64 = 1000.0;

/// A machine with a card, which keeps account of what each processor is asked to do.
struct Machine {
    settings: Settings,
    card_speed: Arc<AtomicU64>,
    /// The seconds of the CPU's work, and of the card's.
    seconds: Arc<Mutex<[f64; 2]>>,
    warnings: Arc<Mutex<Vec<String>>>,
    folder: tempfile::TempDir,
}

impl Machine {
    fn with_card(speed: f64) -> Option<Self> {
        Self::for_source("soup", speed)
    }

    fn for_source(source: &str, speed: f64) -> Option<Self> {
        let (size, weight) =
            if source == GARDEN { ("512", GARDEN_WEIGHT) } else { ("1100x1000", 1.0) };
        let mut gpu = needs::gpu()?.clone();
        (gpu.facts.class, gpu.facts.memory) = (AdapterClass::Discrete, 4 << 30);
        let (card_speed, folder) =
            (Arc::new(AtomicU64::new(speed as u64)), tempfile::tempdir().unwrap());
        let (seconds, warnings) =
            (Arc::<Mutex<[f64; 2]>>::default(), Arc::<Mutex<Vec<_>>>::default());
        let (speed, account, told) = (card_speed.clone(), seconds.clone(), warnings.clone());
        let clock = Clock::new(move |Work { engine, generations, busy_cells, .. }| {
            let updates = weight * busy_cells as f64;
            let each = match engine {
                Gpu => LATENCY + updates / speed.load(Ordering::Relaxed) as f64,
                _ => updates / CPU_SPEED,
            };
            account.lock().unwrap()[usize::from(engine == Gpu)] += each * generations as f64;
            each * generations as f64
        });
        let devices = Devices {
            gpu: Some(gpu),
            known_adapters: KnownAdapters::in_folder(Some(folder.path().into())),
            on_gpu_rejected: Arc::new(move |cause| told.lock().unwrap().push(cause.to_string())),
            clock,
            ..Devices::default()
        };
        let settings = Settings { size: size.parse().ok(), devices, ..Settings::default() };
        Some(Self { settings, card_speed, seconds, warnings, folder })
    }

    fn on(&self, engine: EngineKind) -> Settings {
        Settings { engine: Some(engine), ..self.settings.clone() }
    }

    /// Has the card checked and timed for what `source` is.
    fn knowing(self, source: &str) -> Self {
        open(source, &self.on(Gpu));
        self.take_seconds();
        self
    }

    fn take_seconds(&self) -> [f64; 2] {
        std::mem::take(&mut self.seconds.lock().unwrap())
    }

    fn change_record(&self, change: impl FnOnce(&mut Value)) {
        let file = self.folder.path().join("adapters.json");
        let mut records: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
        change(records["adapters"].as_object_mut().unwrap().values_mut().next().unwrap());
        fs::write(file, records.to_string()).unwrap();
    }
}

fn open(source: &str, settings: &Settings) -> World {
    Source::from(source).read().unwrap().open(settings).unwrap()
}

fn step_until_on(engine: EngineKind, world: &mut World, stride: u64) {
    eventually(&format!("the board is on the {engine}"), || {
        world.step(stride).unwrap();
        world.engine_kind() == engine
    });
}

/// Steps a twin on the CPU to where `world` is, and compares them.
fn assert_same(world: &mut World, twin: &mut World) {
    twin.step((world.generation().0 - twin.generation().0) as u64).unwrap();
    assert_eq!(world.life().unwrap().survey().unwrap(), twin.life().unwrap().survey().unwrap());
}

#[test]
fn a_fast_card_takes_a_soup_and_gives_back_a_glider_and_takes_a_soup_again() {
    let Some(machine) = Machine::with_card(FAST).map(|it| it.knowing("soup")) else { return };
    let (mut world, mut twin) = (open("soup", &machine.settings), open("soup", &machine.on(Cpu)));
    assert_eq!(world.engine_kind(), Cpu);
    let fill = Edit::Fill(world.topology().bounds(), Soup::new("again", 0.4));
    let glider = [Edit::Clear, Edit::Paint(drawn(GLIDER, 540, 490).into(), true)];
    for (edits, winner, stride) in [(&[][..], Gpu, 24), (&glider, Cpu, 2400), (&[fill], Gpu, 48)] {
        for edit in edits {
            world.edit(edit).and_then(|()| twin.edit(edit)).unwrap();
        }
        step_until_on(winner, &mut world, stride);
        world.step(101).unwrap();
        assert_eq!(world.engine_kind(), winner);
        assert_same(&mut world, &mut twin);
    }
    assert_eq!(*machine.warnings.lock().unwrap(), [""; 0]);
}

#[test]
fn ash_goes_back_to_the_cpu_as_it_thins() {
    let Some(machine) = Machine::with_card(FAST).map(|it| it.knowing("soup")) else { return };
    let (mut world, mut twin) = (open("soup", &machine.settings), open("soup", &machine.on(Cpu)));
    let thinning = [
        Edit::Erase(Rect::new(-550, -500, 1100, 900)),
        Edit::Paint(drawn("oooooooooo", 0, -50).into(), true),
    ];
    step_until_on(Gpu, &mut world, 24);
    assert_same(&mut world, &mut twin);
    thinning.iter().for_each(|edit| world.edit(edit).and_then(|()| twin.edit(edit)).unwrap());
    world.step(240).unwrap();
    assert_eq!(world.engine_kind(), Gpu, "what is left is still burning");
    step_until_on(Cpu, &mut world, 2400);
    assert_same(&mut world, &mut twin);
}

#[test]
fn a_card_is_checked_and_timed_once_and_behind_the_run() {
    let Some(mut machine) = Machine::with_card(FAST) else { return };
    // A soup never settles under this rule.
    machine.settings.rule = "B34/S34".parse().ok();
    let facts = machine.settings.devices.gpu.as_ref().unwrap().facts.clone();
    assert_eq!(machine.settings.devices.known_adapters.has_passed(&facts), None);
    step_until_on(Gpu, &mut open("soup", &machine.settings), 24);

    // Another process has only the file to go by.
    let known_adapters = KnownAdapters::in_folder(Some(machine.folder.path().into()));
    assert_eq!(known_adapters.has_passed(&facts), Some(true));
    let mut later = machine.on(Gpu);
    later.devices.known_adapters = known_adapters;
    machine.take_seconds();
    open("soup", &later);
    open("soup", &Settings { rule: None, ..later.clone() });
    assert_eq!(machine.take_seconds(), [0.0; 2], "not even another rule repeats the trial");

    let mut with_new_driver = later;
    with_new_driver.devices.gpu.as_mut().unwrap().facts.driver += " and a half";
    open("soup", &with_new_driver);
    assert!(machine.take_seconds()[1] > 0.0);
}

#[test]
fn a_tuning_file_of_version_1_gives_the_shape_which_is_then_checked() {
    let Some(machine) = Machine::with_card(FAST) else { return };
    let facts = &machine.settings.devices.gpu.as_ref().unwrap().facts;
    let shape = json!({
        "depth": 6, "strip_rows": 128, "min_tiles": 65536, "workgroup": 64, "gates": "andor"
    });
    let name = format!("{} on {}", facts.name, facts.backend);
    let file = json!({ "version": 1, "shapes": { name: shape } });
    fs::write(machine.folder.path().join("tuning.json"), file.to_string()).unwrap();
    open("soup", &machine.on(Gpu));
    let known = &machine.settings.devices.known_adapters;
    assert_eq!((json!(known.shape(facts)), known.has_passed(facts)), (shape, Some(true)));
}

#[test]
fn a_trial_that_was_cut_short_is_taken_up_again() {
    let Some(machine) = Machine::with_card(FAST).map(|it| it.knowing("soup")) else { return };
    machine.change_record(|record| assert!(record["shape"].take().is_object()));
    open("soup", &machine.on(Gpu));
    machine.change_record(|record| assert!(record["shape"].is_object()));
}

#[test]
fn a_card_that_is_known_to_be_slow_is_given_no_work() {
    for (source, stride) in [("soup", 24), (GARDEN, 2)] {
        let Some(machine) = Machine::for_source(source, SLOW).map(|it| it.knowing(source)) else {
            return;
        };
        let mut world = open(source, &machine.settings);
        for _ in 0..20 {
            world.step(stride).unwrap();
            std::thread::sleep(Duration::from_millis(10));
        }
        assert_eq!((world.engine_kind(), machine.take_seconds()[1]), (Cpu, 0.0), "{source}");
    }
}

#[test]
fn a_fast_card_is_given_no_work_on_a_sparse_board() {
    let Some(machine) = Machine::with_card(FAST).map(|it| it.knowing("soup")) else { return };
    let mut world = open("glider", &machine.settings);
    for _ in 0..20 {
        world.step(24_000).unwrap();
        std::thread::sleep(Duration::from_millis(10));
    }
    assert_eq!((world.engine_kind(), machine.take_seconds()[1]), (Cpu, 0.0));
}

#[test]
fn a_card_that_is_slower_than_it_was_loses_its_races_and_costs_little() {
    let Some(mut machine) = Machine::with_card(FAST).map(|it| it.knowing("soup")) else { return };
    machine.card_speed.store((CPU_SPEED / 2.0) as u64, Ordering::Relaxed);
    machine.settings.devices.sleep = false;
    let mut world = open("soup", &machine.settings);
    eventually("the card is tried", || {
        world.step(24).unwrap();
        machine.seconds.lock().unwrap()[1] > 0.0
    });
    for _ in 0..400 {
        world.step(24).unwrap();
        assert_eq!(world.engine_kind(), Cpu);
    }
    let [cpu, card] = machine.take_seconds();
    assert!(card < 0.2 * cpu, "{card} s beside {cpu} s");
}

#[test]
fn a_card_that_failed_its_check_is_not_used_and_that_is_said() {
    for source in ["soup", GARDEN] {
        let Some(machine) = Machine::for_source(source, FAST).map(|it| it.knowing(source)) else {
            return;
        };
        machine.change_record(|record| {
            record["checks"].as_object_mut().unwrap().values_mut().for_each(|it| *it = json!(false))
        });
        let mut world = open(source, &machine.settings);
        eventually("there is a warning", || {
            world.step(4).unwrap();
            !machine.warnings.lock().unwrap().is_empty()
        });
        world.step(48).unwrap();
        assert_eq!((world.engine_kind(), machine.take_seconds()[1]), (Cpu, 0.0));
        let warnings = machine.warnings.lock().unwrap().clone();
        assert!(warnings.len() == 1 && warnings[0].contains("wrong results"), "{warnings:?}");
        let refusal = Source::from(source).read().unwrap().open(&machine.on(Gpu)).err().unwrap();
        assert_eq!(refusal.to_string(), warnings[0]);
    }
}

#[test]
fn a_driver_that_does_nothing_is_not_used_and_that_is_said() {
    let Some(mut machine) = Machine::with_card(FAST) else { return };
    machine.settings.devices.gpu = Some(idle_card());
    let mut world = open("soup", &machine.settings);
    eventually("there is a warning", || {
        world.step(24).unwrap();
        !machine.warnings.lock().unwrap().is_empty()
    });
    assert!(machine.warnings.lock().unwrap()[0].contains("did not do all of the work"));
    assert_same(&mut world, &mut open("soup", &machine.on(Cpu)));
    assert_eq!(world.engine_kind(), Cpu);
}

#[test]
fn a_card_that_is_too_small_leaves_the_board_on_the_cpu() {
    let Some(mut machine) = Machine::with_card(FAST).map(|it| it.knowing("soup")) else { return };
    machine.settings.devices.gpu.as_mut().unwrap().facts.memory = 1 << 20;
    let mut world = open("soup", &machine.settings);
    for _ in 0..20 {
        world.step(24).unwrap();
        std::thread::sleep(Duration::from_millis(10));
    }
    assert_eq!(world.engine_kind(), Cpu);
    let refusal = Simulation::open("soup", &machine.on(Gpu)).err().unwrap().to_string();
    assert!(refusal.contains("but the budget leaves"), "{refusal}");
}

#[test]
fn a_garden_goes_to_a_fast_card_and_back_and_misses_no_tally() {
    let source = GARDEN;
    let Some(machine) = Machine::for_source(source, FAST).map(|it| it.knowing(source)) else {
        return;
    };
    let mut world = open(source, &machine.settings);
    let (garden, mut tallies) = (world.garden().unwrap(), Vec::new());
    for (winner, card_speed) in [(Gpu, FAST), (Cpu, SLOW / 4.0)] {
        machine.card_speed.store(card_speed as u64, Ordering::Relaxed);
        eventually("the garden moves", || {
            tallies.extend(garden.advance(3, Instant::now() + Duration::from_secs(9)).unwrap());
            garden.engine_kind() == winner
        });
    }
    let mut twin = open(source, &machine.on(Cpu));
    let twin = twin.garden().unwrap();
    assert!(tallies == crate::garden::step(twin, garden.generation()));
    assert_eq!(
        (garden.digest().unwrap(), garden.events()),
        (twin.digest().unwrap(), twin.events())
    );
}

#[test]
fn a_fork_stays_on_the_card_and_the_past_is_reached_from_either_processor() {
    let Some(machine) = Machine::with_card(FAST).map(|it| it.knowing("soup")) else { return };
    let mut timeline =
        Timeline::new(open("soup", &machine.settings), machine.settings.clone()).unwrap();
    eventually("the board is on the GPU", || {
        timeline.advance(24, Instant::now() + Duration::from_secs(9)).unwrap();
        timeline.world().engine_kind() == Gpu
    });
    let mut fork = Fork::new(&mut timeline, Point::new(3, 4)).unwrap().unwrap();
    assert_eq!(fork.twin.world().engine_kind(), Gpu);
    assert_eq!(fork.compare(&mut timeline).unwrap(), Some(1));
    let now = timeline.generation().0;
    for generation in [now + 500, now + 250, now / 2, 1] {
        timeline.seek(Generation(generation));
        timeline.reach_goal().unwrap();
        assert_same(timeline.world(), &mut open("soup", &machine.on(Cpu)));
    }
}

#[test]
fn the_plane_goes_to_whichever_algorithm_the_clock_favours() {
    for (hashlife_seconds, winner) in [(1e-9, HashLife), (1e-1, Cpu)] {
        let clock = Clock::new(move |Work { engine, generations, .. }| {
            generations as f64 * if engine == HashLife { hashlife_seconds } else { 1e-4 }
        });
        let mut world = open(
            "gosper-glider-gun",
            &Settings { devices: Devices { clock, ..Devices::default() }, ..Settings::default() },
        );
        (0..100).for_each(|_| world.step(240).unwrap());
        assert_eq!(world.engine_kind(), winner);
        let on_tiles = Settings { engine: Some(Cpu), ..Settings::default() };
        assert_same(&mut world, &mut open("gosper-glider-gun", &on_tiles));
    }
}

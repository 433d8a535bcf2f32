//! Everything that a command holds shares one budget, and a command that outgrows it loses nothing.
#![cfg(target_os = "linux")]

use std::process::{Command, Output};

use toruslife::engine::EngineKind;
use toruslife::engine::cpu::CpuEngine;
use toruslife::memory::Bytes;
use toruslife::pattern::Generation;
use toruslife::rule::Rule;
use toruslife::simulation::{Edit, Settings, Simulation, Source, Timeline};

use crate::needs;
use crate::support::{Folder, limited, on};

/// This soup of Seeds grows for ever, and nothing in it repeats.
const RUNAWAY: &str = "soup:1:0 --rule B2/S";

/// Runs a command within so many MiB. Returns the most MiB that it held, and how it ended.
fn measured(folder: &Folder, arguments: &str, budget: u64) -> Option<(u64, Output)> {
    let mut command = folder.holding(Command::new(needs::program("time")?));
    command.args(["-f", "%M", "-o", "peak", env!("CARGO_BIN_EXE_toruslife")]);
    let output =
        command.args(format!("{arguments} --memory {budget}M").split(' ')).output().unwrap();
    let kib: u64 = folder.text("peak").lines().last().unwrap().parse().unwrap();
    Some((kib >> 10, output))
}

/// Returns the command's message, if it failed.
fn within_budget(folder: &Folder, arguments: &str, budget: u64) -> Option<Result<(), String>> {
    let (peak, Output { status, stderr, .. }) = measured(folder, arguments, budget)?;
    let message = String::from_utf8(stderr).unwrap();
    assert!(peak <= budget * 5 / 4 + 30, "{arguments} took {peak} MiB of {budget}");
    assert!(
        status.success() || status.code() == Some(1) && message.contains("budget"),
        "{message}"
    );
    Some(if status.success() { Ok(()) } else { Err(message) })
}

/// The file that `message` names must hold the runaway soup at the generation that it gives.
fn assert_rescued(folder: &Folder, message: &str) {
    let last_line = message.lines().last().unwrap().strip_prefix("generation ").expect(message);
    let (generation, name) = last_line.split_once(" is kept in ").expect(message);
    let unbroken = format!("run {RUNAWAY} --engine cpu --gens {}", generation.replace(',', ""));
    let [kept, unbroken] = [format!("run {name} --gens 0"), unbroken].map(|it| folder.report(&it));
    assert_eq!(
        [&kept["digest"], &kept["generation"]],
        [&unbroken["digest"], &unbroken["generation"]]
    );
}

#[test]
fn a_runaway_ends_in_a_message_and_a_rescued_board() {
    for (command, options, budget) in [
        ("run", "--gens 1e6", 20),
        ("run", "--gens 1e6 --engine cpu -o a.rle", 6),
        ("run", "--gens 1e6 --engine hashlife -o a.rle", 8),
        ("run", "--until-settled", 8),
        ("census", "--threads 4", 8),
    ] {
        let (folder, arguments) = (Folder::new(), format!("{command} {RUNAWAY} {options}"));
        let Some(outcome) = within_budget(&folder, &arguments, budget) else { return };
        assert_rescued(&folder, &outcome.unwrap_err());
    }
}

#[test]
fn a_limit_on_the_process_is_heeded_whatever_the_budget() {
    for (limit, options) in [("-v 150000", ""), ("-d 100000", " --memory 8G")] {
        let (folder, arguments) = (Folder::new(), format!("run {RUNAWAY} --gens 1e6{options}"));
        let output = folder.holding(limited(&format!("ulimit {limit}"), &arguments)).output();
        assert_rescued(&folder, &String::from_utf8(output.unwrap().stderr).unwrap());
    }
}

#[test]
fn no_command_takes_much_more_than_its_budget() {
    let far_apart = (0..50_000i64).map(|n| format!("{} {}\n", n * n * 7919 % 9_999_991, n * 331));
    let folder = Folder::with("thin.lif", format!("#Life 1.06\n{}", String::from_iter(far_apart)));
    std::fs::write(folder.path("wordy.rle"), format!("3o!{}", "\nword".repeat(2_000_000))).unwrap();
    for (arguments, budget, fits) in [
        ("run wordy.rle --gens 1", 20, false),
        ("run soup --size 12000 --gens 9 -o a.tlife", 45, true),
        ("run a.tlife --gens 0 -o a.rle", 45, true),
        ("run a.tlife --gens 0 -o a.mc.gz", 45, true),
        ("run a.rle --gens 1", 10, false),
        ("run a.mc.gz --gens 1", 30, false),
        ("run thin.lif --gens 1", 10, false),
        ("run soup --size 4096 --until-settled --gens 3000", 12, true),
        ("run spacefiller --gens 2e4 -o a.rle", 8, true),
        ("run meta:r-pentomino --outer --gens 20", 20, true),
        ("run garden:meadow --size 1808 --gens 9 -o a.tlife", 30, true),
        ("census soup --size 8000 --gens 30 --threads 32", 25, true),
        ("census --soups 15000 --threads 64", 8, true),
        ("identify thin.lif", 30, false),
        ("identify soup --size 12000", 45, false),
        ("weave islands --size 400 -o a.png", 25, true),
        ("weave islands --size 2000 -o a.png", 25, false),
        ("lab collide", 4, true),
        ("bench --size 3000 --engine cpu --repeats 1", 10, true),
    ] {
        let Some(outcome) = within_budget(&folder, arguments, budget) else { return };
        assert_eq!(outcome.is_ok(), fits, "{arguments}: {outcome:?}");
    }
}

/// What the graphics driver takes for itself is measured on a tiny board.
#[test]
fn a_recording_and_the_gpu_engine_take_no_more_beside_the_driver() {
    let (Some(_), folder) = (needs::gpu(), Folder::new()) else { return };
    let record = "--resolution 160x120 --region 0,0,99,99 --step 100 --frames 999 -o a.gif";
    for [tiny, large] in [
        ["block", RUNAWAY].map(|source| format!("record {source} {record}")),
        ["64", "9000"]
            .map(|size| format!("run soup --size {size} --gens 9 --engine gpu -o a.tlife")),
    ] {
        let peaks = [&tiny, &large].map(|arguments| measured(&folder, arguments, 30));
        let [Some((driver, _)), Some((peak, _))] = peaks else { return };
        assert!(
            peak <= driver + 30 * 5 / 4 + 20,
            "{large} took {peak} MiB, and a tiny one {driver}"
        );
    }
    assert_eq!(folder.names(), ["a.gif", "a.rescued-1.gif", "a.tlife", "peak"]);
}

#[test]
fn boards_forks_and_checkpoints_share_the_budget_of_their_settings_and_give_it_back() {
    let size = "4096".parse().ok();
    let settings = Settings { size, ..on(EngineKind::Cpu) }.with_memory(Bytes(8 << 20));
    let world = Source::from("soup").read().unwrap().open(&settings).unwrap();
    let mut timeline = Timeline::new(world, settings.clone()).unwrap();
    timeline.seek(Generation(500));
    timeline.reach_goal().unwrap();
    assert!(timeline.branch().is_err() && Simulation::open("soup", &settings).is_err());
    drop(timeline);
    assert_eq!(settings.budget().available(), Bytes(8 << 20));
}

/// A change of rule needs a second board for a moment.
#[test]
fn checkpoints_give_way_to_a_return_to_an_earlier_rule() {
    let size = "4096".parse().ok();
    let settings = Settings { size, ..on(EngineKind::Cpu) }.with_memory(Bytes(16 << 20));
    let world = Source::from("soup").read().unwrap().open(&settings).unwrap();
    let mut timeline = Timeline::new(world, settings.clone()).unwrap();
    // Something else leaves room for that board only if the checkpoints go.
    let crowd = |timeline: &mut Timeline, room: u64| {
        while timeline.memory() < Bytes(1 << 20) {
            timeline.seek(timeline.generation() + 100);
            timeline.reach_goal().unwrap();
        }
        let budget = settings.budget();
        budget.reserve(Bytes(budget.available().0 + timeline.memory().0 - room)).unwrap()
    };
    let board = CpuEngine::memory_for(size.unwrap()).0;
    timeline.seek(Generation(1));
    timeline.reach_goal().unwrap();
    timeline.edit(Edit::Rule("B36/S23".parse().unwrap()), false).unwrap();
    let _others = crowd(&mut timeline, board + (100 << 10));
    timeline.seek(Generation(0));
    timeline.reach_goal().unwrap();
    assert_eq!(timeline.world().life().unwrap().header().rule, Rule::LIFE);
}

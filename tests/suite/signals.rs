//! The signals of a scheduler or a logout do what Ctrl-C does.
#![cfg(target_os = "linux")]

use std::process::{Child, Command, Stdio};

use serde_json::Value;

use crate::needs;
use crate::support::{Folder, decoded, eventually, limited, signal, stdout};

/// Seeds never settles.
const ENDLESS: &str = "run soup --size 300 --rule B2/S --engine cpu";

fn start(mut command: Command) -> Child {
    command.arg("--json").stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
}

fn last_report(child: Child, status: i32) -> Value {
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(status));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn a_run_and_a_garden_stop_at_a_whole_generation_and_are_saved() {
    for (name, status) in [("TERM", 143), ("HUP", 129), ("XCPU", 152)] {
        for run in [ENDLESS, "run garden:meadow --size 64 --engine cpu"] {
            let folder = Folder::new();
            let child = start(folder.toruslife(&format!("{run} --gens 1e15 -o out.tlife")));
            signal(&child, name, || true);
            let stopped = last_report(child, status);
            let again = folder.report(&format!("{run} --gens {}", stopped["generation"]));
            let saved = folder.report("run out.tlife --gens 0");
            assert_eq!([&again["digest"], &saved["digest"]], [&stopped["digest"]; 2]);
            assert_eq!((&stopped["interrupted"], folder.names().len()), (&true.into(), 1));
        }
    }
}

#[test]
fn a_search_keeps_the_soups_that_it_finished() {
    let folder = Folder::new();
    let child = start(folder.toruslife("census --soups 1e12 --threads 1 -o out.json"));
    signal(&child, "TERM", || true);
    let stopped = last_report(child, 143);
    let saved = folder.report("census --merge out.json");
    let again = folder.report(&format!("census --soups {}", stopped["soups"]));
    assert_eq!([&saved["objects"], &again["objects"]], [&stopped["objects"]; 2]);
}

/// No soup of this rule ever ends.
#[test]
fn a_search_is_stopped_in_the_middle_of_a_soup() {
    let folder = Folder::new();
    let child = start(folder.toruslife("census --soups 9 --rule B1357/S1357"));
    signal(&child, "TERM", || true);
    assert_eq!(last_report(child, 143)["soups"], 0);
}

/// A second Ctrl-C would give the save up, but a logout sends several signals of its own accord.
#[test]
fn more_signals_do_not_give_up_the_save() {
    let folder = Folder::new();
    let child = start(folder.toruslife("run soup --size 6000 --rule B2/S --gens 1e15 -o out.rle"));
    signal(&child, "TERM", || true);
    let storm =
        format!("for name in HUP TERM TERM HUP; do kill -$name {}; sleep 0.02; done", child.id());
    stdout(Command::new("sh").args(["-c", &storm]));
    // Signals that are pending together have no order, so either kind may have been heeded first.
    let output = child.wait_with_output().unwrap();
    assert!(matches!(output.status.code(), Some(129 | 143)), "{}", output.status);
    let stopped: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(folder.report("run out.rle --gens 0")["digest"], stopped["digest"]);
}

/// The exit status is that of the first signal that was heeded.
#[test]
fn a_run_under_nohup_outlives_its_terminal() {
    let child = start(limited("trap '' HUP", &format!("{ENDLESS} --gens 1e15")));
    eventually("the shell has made way", || {
        std::fs::read_to_string(format!("/proc/{}/comm", child.id())).unwrap() == "toruslife\n"
    });
    signal(&child, "HUP", || true);
    signal(&child, "TERM", || true);
    assert_eq!(last_report(child, 143)["interrupted"], true);
}

/// A scheduler signals every process of a job.
#[test]
fn a_video_is_finished_when_its_ffmpeg_is_signalled_too() {
    let (Some(_), Some(_), folder) = (needs::gpu(), needs::program("ffmpeg"), Folder::new()) else {
        return;
    };
    let child =
        start(folder.toruslife("record pulsar --resolution 64x64 --frames 1000000000 -o a.mp4"));
    let has_begun = |name: &String| folder.path(name).metadata().is_ok_and(|it| it.len() > 1000);
    eventually("frames are written", || folder.names().iter().any(has_begun));
    let children = std::fs::read_to_string(format!("/proc/{0}/task/{0}/children", child.id()));
    stdout(Command::new("sh").args(["-c", &format!("kill -TERM {}", children.unwrap())]));
    signal(&child, "TERM", || true);
    let stopped = last_report(child, 143);
    assert_eq!(stopped["frames"], decoded(&folder.path("a.mp4"), 64 * 64).len());
}

#[test]
fn a_run_that_is_stopped_before_its_first_save_is_resumed_all_the_same() {
    let (folder, job) =
        (Folder::new(), format!("{ENDLESS} --gens 1e15 -o out.rle --save-every 999"));
    let [first, second] = [4, 0].map(|seconds| {
        let child = start(folder.toruslife(&job));
        // This harmless signal waits until the run has begun.
        signal(&child, "CONT", || true);
        std::thread::sleep(std::time::Duration::from_secs(seconds));
        signal(&child, "TERM", || true);
        last_report(child, 143)
    });
    assert_eq!(second["resumed_from"], first["generation"]);
}

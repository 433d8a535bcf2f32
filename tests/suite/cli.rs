//! The command line's contract: what it prints, what it writes, and how it exits.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::needs;
use crate::support::{assert_fails, report, stdout, toruslife};

#[test]
fn run_reports_the_board() {
    let found = report(&mut toruslife("run xq4_456 --gens 4e3 --engine cpu"));
    let bounds = json!({ "x": 1000, "y": 1000, "width": 3, "height": 3 });
    let expected = json!({ "generation": 4000, "population": 5, "bounds": bounds, "rule": "B3/S23", "engine": "cpu", "adapter": null });
    expected
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(key, value)| assert_eq!(&found[key], value, "{key}"));
    assert!(found["seconds"].is_f64() && found["digest"].is_string());
    assert_eq!(report(&mut toruslife("run diehard --gens 130"))["bounds"], Value::Null);
    assert!(stdout(&mut toruslife("run acorn --gens 5206")).contains("population  633\n"));
}

#[test]
fn a_soup_is_the_same_on_every_engine_and_differs_by_seed() {
    let Some(_) = needs::gpu() else { return };
    let soup = |options: &str| {
        report(&mut toruslife(&format!("run soup --size 59x44 --gens 77 --density 37% {options}")))
    };
    let on_gpu = soup("--engine gpu");
    assert!(on_gpu["engine"] == "gpu" && on_gpu["adapter"].is_string());
    assert_eq!(on_gpu["digest"], soup("--engine cpu --threads 3")["digest"]);
    assert_ne!(on_gpu["digest"], soup("--engine cpu --seed other")["digest"]);
    assert!(report(&mut toruslife("adapters"))["adapters"][0]["name"].is_string());
}

#[test]
fn a_saved_run_resumes_exactly() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: String| report(toruslife(&arguments).current_dir(&folder));
    let whole = run("run soup --rule B36/S23:T500+9,300 --gens 201".into());
    for name in ["a.rle", "a.RLE.gz", "a.mc", "a.tlife"] {
        run(format!("run soup --rule B36/S23:T500+9,300 --gens 77 -o {name}"));
        let resumed = run(format!("run {name} --gens 124 -o {name}"));
        assert_eq!(
            (&resumed["digest"], &resumed["generation"]),
            (&whole["digest"], &json!(201)),
            "{name}"
        );
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 4);
}

#[test]
fn patterns_go_through_pipes() {
    let mut child = toruslife("run - --gens 1 -o -")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(b"OOO").unwrap();
    assert_eq!(
        child.wait_with_output().unwrap().stdout,
        b"#CXRLE Pos=1,-1 Gen=1\nx = 1, y = 3, rule = B3/S23\no$o$o!\n"
    );

    let mut child =
        toruslife("run soup --size 2000 --gens 0 -o -").stdout(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    assert!(child.wait().unwrap().success(), "a closed pipe is no error");
}

#[test]
fn wrong_usage_exits_2_and_a_failure_exits_1() {
    let cases = [
        ("run soup", 2, "--gens"),
        ("run soup --gens 1.5", 2, "whole number"),
        ("run soup --gens 1 --size 0", 2, "from 1 to"),
        ("run soup --gens 1 --density 2", 2, "from 0 to 1"),
        ("run soup --gens 1 --rule B2/S/300", 2, "256"),
        ("run soup --gens 1 -o out.png", 2, ".rle"),
        ("run glider --gens 0 --size 64 --rule B3/S23:T32", 2, "disagree"),
        ("glider run soup --gens 1", 2, "after the command"),
        ("run glider --gens 1 --adapter no-such", 1, "adapter"),
        ("run glidr --gens 1", 1, "did you mean glider?"),
        ("run no/such.rle --gens 1", 1, "cannot open no/such.rle"),
        ("run glider --gens 1 -o no/such.rle", 1, "cannot save no/such.rle"),
        ("run pulsar --gens 1 --size 12", 1, "13x13"),
        ("run soup --gens 1 --rule B3/S23:T0,9", 1, "finite grid"),
        ("run glider --gens 1 --rule B3/S2x", 2, "column 6"),
        ("run soup --gens 1 --size 1000000 --memory 1G", 1, "would fit"),
        ("run glider --gens 1e12 --engine gpu", 1, "cells wide"),
        ("patterns zzzz", 1, "no pattern"),
    ];
    for (arguments, code, cause) in cases {
        assert_fails(&mut toruslife(arguments), code, cause);
    }
}

#[test]
fn with_no_driver_the_cpu_runs_and_the_gpu_says_why_it_cannot() {
    let without = |arguments| {
        let mut command = toruslife(arguments);
        command.env("WGPU_BACKEND", "noop");
        command
    };
    assert_eq!(
        report(&mut without("run soup --size 2048 --gens 1e7 --density 0"))["engine"],
        "cpu"
    );
    assert_fails(&mut without("run soup --gens 1 --engine gpu"), 1, "no graphics adapter");
    assert_fails(&mut without("adapters"), 1, "no graphics adapter");
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_window_says_so() {
    let mut command = toruslife("glider");
    assert_fails(
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET"),
        1,
        "no display",
    );
}

#[test]
fn a_failed_save_leaves_the_old_file_and_keeps_the_run_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old.cells"), "precious").unwrap();
    assert_fails(
        toruslife("run acorn --gens 1e9 -o old.cells").current_dir(&folder),
        1,
        "too large",
    );
    assert_eq!(fs::read_to_string(folder.path().join("old.cells")).unwrap(), "precious");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    let kept = report(toruslife("run old.rescued-1.mc --gens 0").current_dir(&folder));
    assert_eq!((&kept["generation"], &kept["population"]), (&json!(1_000_000_000), &json!(633)));
}

#[test]
fn a_file_cannot_drive_the_terminal() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.rle"), "x = 1, y = 1\no\x1b]0;title\x07\u{9b}!").unwrap();
    let message = toruslife("run a.rle --gens 0").current_dir(&folder).output().unwrap().stderr;
    let message = String::from_utf8(message).unwrap();
    assert!(
        message.contains("a.rle:2:2") && !message.contains(['\x1b', '\x07', '\u{9b}']),
        "{message:?}"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_stops_at_a_whole_generation_and_still_saves() {
    let folder = tempfile::tempdir().unwrap();
    // Seeds never settles.
    let run =
        |options: &str| toruslife(&format!("run soup --size 300 --rule B2/S {options} --json"));
    for engine in ["cpu"].into_iter().chain(needs::gpu().map(|_| "gpu")) {
        let mut command = run(&format!("--engine {engine} --gens 1e15 -o out.rle"));
        let child = command
            .current_dir(&folder)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        crate::support::signal(&child, "INT", || true);
        let output = child.wait_with_output().unwrap();
        let stopped: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!((output.status.code(), &stopped["interrupted"]), (Some(130), &json!(true)));

        let again: Value =
            serde_json::from_str(&stdout(&mut run(&format!("--gens {}", stopped["generation"]))))
                .unwrap();
        let saved = report(toruslife("run out.rle --gens 0").current_dir(&folder));
        for other in [again, saved] {
            assert_eq!(
                (&other["digest"], &other["generation"]),
                (&stopped["digest"], &stopped["generation"])
            );
        }
    }
}

#[test]
fn patterns_searches_and_completions_print() {
    let guns = report(&mut toruslife("patterns guns gosper"));
    assert_eq!(guns["patterns"][0]["name"], "Gosper glider gun");
    assert!(stdout(&mut toruslife("patterns")).lines().count() >= 150);
    assert!(stdout(&mut toruslife("completions bash")).contains("--gens"));
}

#[cfg(target_os = "linux")]
#[test]
fn the_full_benchmark_checks_tunes_remembers_and_draws() {
    let (Some(_), Some(_)) = (needs::gpu(), needs::program("bgolly")) else { return };
    let folder = tempfile::tempdir().unwrap();
    let bench = |options: &str| {
        let mut command =
            toruslife(&format!("bench --size 200x150 --repeats 1 --threads 2 {options}"));
        report(command.current_dir(&folder).env("XDG_CONFIG_HOME", folder.path()))
    };
    let full = bench("--full --svg chart.svg");
    assert!(full["checks_passed"].as_u64() > Some(50));
    let results = full["results"].as_array().unwrap();
    assert_eq!(results.len(), 5 + 3);
    for result in results {
        assert!(result["rates"]["median"].as_f64() > Some(0.0), "{result}");
        assert_eq!(result["rate_kind"] == "raw", result["phase"] == "fresh");
    }
    assert_eq!(
        fs::read_to_string(folder.path().join("chart.svg")).unwrap().matches("<circle").count(),
        results.len()
    );

    let file = folder.path().join("toruslife/tuning.json");
    let mut tuning: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    let shape = tuning["shapes"].as_object_mut().unwrap().values_mut().next().unwrap();
    assert_eq!(*shape, full["tuning"]["best"]);
    shape["depth"] = json!(3);
    fs::write(&file, tuning.to_string()).unwrap();
    assert!(bench("")["shape"].as_str().unwrap().starts_with("depth 3"));
    fs::write(&file, "{ damaged").unwrap();
    assert!(!bench("")["shape"].as_str().unwrap().starts_with("depth 3"));
}

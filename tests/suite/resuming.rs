//! A long job with an output saves as it goes, and the same command resumes it after a kill.

use std::process::Stdio;

use serde_json::Value;

use crate::support::{Folder, assert_fails, eventually};

/// Returns the name of the progress file that is left, which ends in `extension`.
fn kill_part_way(folder: &Folder, job: &str, extension: &str) -> String {
    let mut command = folder.toruslife(&format!("{job} --save-every 0.01"));
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    let is_progress = |name: &String| name.contains(".progress-") && name.ends_with(extension);
    eventually("progress is saved", || folder.names().iter().any(is_progress));
    child.kill().and_then(|()| child.wait()).unwrap();
    folder.names().into_iter().find(is_progress).expect("the job was not yet done")
}

/// Returns the report of a job that was killed and resumed, whose `keys` must be those of an
/// unbroken one.
fn resumed(folder: &Folder, job: &str, extension: &str, keys: &[&str]) -> Value {
    kill_part_way(folder, job, extension);
    let (resumed, unbroken) = (folder.report(job), Folder::new().report(job));
    for key in keys {
        assert!(!unbroken[key].is_null() && resumed[key] == unbroken[key], "{key} of {job}");
    }
    assert!(!folder.names().concat().contains(".progress-"), "{:?}", folder.names());
    resumed
}

#[test]
fn a_run_goes_on_from_where_it_was_killed() {
    for (source, generations, extension) in [
        ("soup --size 2000 --rule B2/S --engine cpu", 10_000, "tlife"),
        ("soup --size 2000 --rule B017/S1 --engine cpu", 10_001, "tlife"),
        ("soup:1:0 --rule B2/S --engine hashlife", 800, "mc"),
    ] {
        let (folder, job) =
            (Folder::new(), format!("run {source} --gens {generations} -o out.tlife"));
        let found = resumed(&folder, &job, extension, &["digest", "generation"]);
        let [from, steps] = ["resumed_from", "steps"].map(|key| found[key].as_u64().unwrap());
        assert!(from > 0 && from + steps == generations, "{found}");
        assert_eq!(folder.report("run out.tlife --gens 0")["digest"], found["digest"]);
    }
}

#[test]
fn a_resumed_board_settles_at_the_same_generation() {
    let job = "run soup --size 3000 --engine cpu --until-settled -o out.tlife";
    let found = resumed(&Folder::new(), job, "tlife", &["digest", "generation", "period"]);
    assert!(found["resumed_from"].is_u64(), "{found}");
    let job = "census soup --size 3000 --engine cpu -o out.csv";
    resumed(&Folder::new(), job, "tlife", &["objects", "settled"]);
}

#[test]
fn a_resumed_garden_has_each_row_once() {
    let job =
        "run garden:food-chain --size 256 --engine cpu --gens 2500 -o out.tlife --csv out.csv";
    let folder = Folder::new();
    let found = resumed(&folder, job, "tlife", &["digest", "generation", "births"]);
    assert!(found["resumed_from"].as_u64() > Some(0), "{found}");
    let unbroken = Folder::new();
    unbroken.report(job);
    assert!(folder.text("out.csv") == unbroken.text("out.csv"));
}

#[test]
fn a_resumed_search_counts_each_soup_once() {
    let job = "census --soups 30000 --threads 2 -o out.json";
    resumed(&Folder::new(), job, "json", &["objects", "ranges", "total"]);
}

#[test]
fn progress_is_never_taken_up_by_another_job_and_damage_to_it_is_named() {
    let (folder, job) = (Folder::new(), "run soup --size 500 --rule B2/S --engine cpu -o out.rle");
    let endless = format!("{job} --gens 1e15");
    let progress = kill_part_way(&folder, &endless, "tlife");
    assert!(folder.report(&format!("{job} --gens 9"))["resumed_from"].is_null());
    let other = kill_part_way(&Folder::new(), &format!("{endless} --seed other"), "tlife");
    assert_ne!(other, progress);

    let whole = std::fs::read(folder.path(&progress)).unwrap();
    std::fs::write(folder.path(&progress), &whole[..whole.len() / 2]).unwrap();
    assert_fails(&mut folder.toruslife(&endless), 1, "delete it to start again");
}

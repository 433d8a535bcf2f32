//! A long job with an output saves as it goes, and the same command resumes it after a kill.

use std::process::Stdio;

use serde_json::Value;

use crate::support::{Folder, assert_fails, eventually};

/// Returns the name of the progress file that is left, which ends in `extension`, unless the job was
/// done before it could be killed.
fn kill_part_way(folder: &Folder, job: &str, extension: &str) -> Option<String> {
    let mut command = folder.toruslife(&format!("{job} --save-every 0.05"));
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    let is_progress = |name: &String| name.contains(".progress-") && name.ends_with(extension);
    eventually("progress is saved", || {
        folder.names().iter().any(is_progress) || child.try_wait().unwrap().is_some()
    });
    child.kill().and_then(|()| child.wait()).unwrap();
    folder.names().into_iter().find(is_progress)
}

/// Kills a job and resumes it. The `keys` of its report must be those of an unbroken one, and so must any
/// CSV. `job` is made larger until it lasts long enough on this machine. Returns its report.
fn resumed(job: impl Fn(u64) -> String, extension: &str, keys: &[&str]) -> Value {
    let attempt = |job: String| {
        let folder = Folder::new();
        kill_part_way(&folder, &job, extension)?;
        let report = folder.report(&job);
        (report["resumed_from"] != 0).then_some((folder, job, report))
    };
    let (folder, job, report) = (0..8).find_map(|it| attempt(job(1 << it))).expect("a long job");
    let unbroken = Folder::new();
    let expected = unbroken.report(&job);
    for key in keys {
        assert!(!expected[key].is_null() && report[key] == expected[key], "{key} of {job}");
    }
    assert!(!folder.names().concat().contains(".progress-"), "{:?}", folder.names());
    assert!(!job.contains("--csv") || folder.text("out.csv") == unbroken.text("out.csv"));
    report
}

#[test]
fn a_run_goes_on_from_where_it_was_killed() {
    for (source, generations, extension) in [
        ("soup --size 2000 --rule B2/S --engine cpu", 4000, "tlife"),
        ("soup --size 2000 --rule B017/S1 --engine cpu", 4000, "tlife"),
        ("soup:1:0 --rule B2/S --engine hashlife", 600, "mc"),
    ] {
        let job = |scale| format!("run {source} --gens {} -o out.tlife", scale * generations + 1);
        let found = resumed(job, extension, &["digest", "generation"]);
        let [from, steps] = ["resumed_from", "steps"].map(|key| found[key].as_u64().unwrap());
        assert_eq!(found["generation"], from + steps);
    }
}

#[test]
fn a_resumed_board_settles_at_the_same_generation() {
    let soup = |scale| format!("soup --size 3000x{} --engine cpu", 2000 * scale);
    let job = |scale| format!("run {} --until-settled -o out.tlife", soup(scale));
    assert!(resumed(job, "tlife", &["digest", "generation", "period"])["resumed_from"].is_u64());
    resumed(|scale| format!("census {} -o out.json", soup(scale)), "tlife", &["total", "settled"]);
}

#[test]
fn a_resumed_garden_has_each_row_once() {
    let garden = "garden:food-chain --size 256 --engine cpu -o out.tlife --csv out.csv";
    let job = |scale| format!("run {garden} --gens {}", 500 * scale);
    assert!(resumed(job, "tlife", &["digest", "generation", "births"])["resumed_from"].is_u64());
}

#[test]
fn a_resumed_search_counts_each_soup_once() {
    let job = |scale| format!("census --soups {} --threads 2 -o out.json", 10_000 * scale);
    resumed(job, "json", &["objects", "ranges", "total"]);
}

#[test]
fn progress_is_never_taken_up_by_another_job_and_damage_to_it_is_named() {
    let (folder, job) = (Folder::new(), "run soup --size 500 --rule B2/S --engine cpu -o out.rle");
    let endless = format!("{job} --gens 1e15");
    let progress = kill_part_way(&folder, &endless, "tlife").unwrap();
    assert!(folder.report(&format!("{job} --gens 9"))["resumed_from"].is_null());
    let other = kill_part_way(&Folder::new(), &format!("{endless} --seed other"), "tlife").unwrap();
    assert_ne!(other, progress);

    let whole = std::fs::read(folder.path(&progress)).unwrap();
    std::fs::write(folder.path(&progress), &whole[..whole.len() / 2]).unwrap();
    assert_fails(&mut folder.toruslife(&endless), 1, "delete it to start again");
}

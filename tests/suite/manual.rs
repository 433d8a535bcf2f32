//! The commands and files that the README, the docs and `--help` show, as a reader would try them.
#![cfg(target_os = "linux")]

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use toruslife::garden::Plan;
use toruslife::weave::TileSet;

use crate::needs;
use crate::support::{files_under, stdout, toruslife};
use crate::window::Desktop;

const HEADLESS: [&str; 7] = ["run", "record", "identify", "census", "lab", "weave", "bench"];

fn page(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap()
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// Runs each command in `texts` once, in order, in an empty folder. Returns how many there were.
fn try_all<'a>(texts: impl Iterator<Item = &'a str>) -> usize {
    let (folder, mut seen) = (tempfile::tempdir().unwrap(), HashSet::new());
    let lines = texts.flat_map(str::lines).filter_map(|line| line.trim().strip_prefix("toruslife"));
    for arguments in lines.map(|line| line.split(" #").next().unwrap().trim()) {
        if !seen.insert(arguments) {
            continue;
        }
        let words = Vec::from_iter(arguments.split(' '));
        let output = words.iter().skip_while(|&&word| word != "-o").nth(1);
        if HEADLESS.contains(&words[0]) && (words[0] != "weave" || output.is_some()) {
            let mut command = toruslife(arguments);
            command.current_dir(&folder).env("XDG_CONFIG_HOME", folder.path());
            assert_ne!(stdout(&mut command), "", "{arguments}");
            assert!(output.is_none_or(|name| folder.path().join(name).is_file()), "{arguments}");
        } else if let Some(desktop) = Desktop::open(arguments, "") {
            desktop.wait_for_a_picture();
        }
    }
    seen.len()
}

#[test]
fn every_command_in_the_readme_and_the_docs_works() {
    let (Some(_), Some(_)) = (needs::gpu(), needs::program("ffmpeg")) else { return };
    let docs = files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("docs"));
    let docs = docs.iter().filter(|file| file.extension().is_some_and(|found| found == "md"));
    let pages = docs.map(|file| fs::read_to_string(file).unwrap());
    let pages = Vec::from_iter(pages.chain([page("README.md")]));
    assert!(try_all(pages.iter().flat_map(|page| blocks(page, ""))) > 30);
}

/// They are there to be timed on giant boards, and are run here on small ones.
#[test]
fn every_command_that_was_measured_works() {
    let (Some(_), Some(_)) = (needs::gpu(), needs::program("ffmpeg")) else { return };
    let page = page("docs/performance.md");
    let quoted = page.split('`').skip(1).step_by(2);
    let commands = quoted.map(|text| text.trim_start_matches("toruslife ")).filter_map(|text| {
        let mut words = Vec::from_iter(text.split(' '));
        for at in 1..words.len() {
            words[at] = match (words[at - 1], words[at]) {
                ("--size" | "--sizes", _) => "64",
                ("--soups", _) | (_, "N") => "10",
                (_, "FILE") => "acorn",
                (_, word) => word,
            };
        }
        words.extend(match words[0] {
            "record" => &["--frames", "2", "--resolution", "64x64"][..],
            "bench" if !text.contains("--size") => &["--size", "64"],
            _ => &[],
        });
        let is_a_command = HEADLESS.contains(&words[0]) && text.contains(' ');
        is_a_command.then(|| format!("toruslife {}", words.join(" ")))
    });
    assert!(try_all(Vec::from_iter(commands).iter().map(String::as_str)) > 12);
}

#[test]
fn every_example_in_the_help_works() {
    let Some(_) = needs::gpu() else { return };
    let helps =
        HEADLESS.iter().chain(&[""]).map(|name| stdout(&mut toruslife(&format!("{name} -h"))));
    let helps = Vec::from_iter(helps);
    assert!(try_all(helps.iter().map(|help| help.split_once("Examples:").unwrap().1)) > 15);
}

#[test]
fn the_files_in_the_docs_are_read() {
    let first = |name| blocks(&page(name), "toml").next().unwrap().as_bytes().to_vec();
    assert_eq!(TileSet::parse(&first("docs/weave.md"), Path::new("")).unwrap().count(), 5);
    assert_eq!(Plan::parse(&first("docs/garden.md")).unwrap().rules.species[1].flees, 5);
}

//! Agreement with Golly: its patterns open here, ours open there, and both step alike.

use std::path::Path;
use std::process::Command;

use toruslife::progress::Progress;
use toruslife::rule::AnyRule;
use toruslife::simulation::{Settings, Simulation};

use crate::boards::{grids, map_rules};
use crate::needs;
use crate::support::{all_cells, check, files_under, open};
use proptest::prelude::*;

/// The last population that bgolly prints.
fn bgolly(file: &Path, arguments: &[&str]) -> Option<u128> {
    let output = Command::new("bgolly").args(arguments).arg(file).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    text.lines().rev().find_map(|line| line.split_once(": ")?.1.replace(',', "").parse().ok())
}

/// Returns bgolly's options for a rule.
pub fn options_for(rule: &AnyRule) -> [&'static str; 4] {
    let algorithm = match rule {
        AnyRule::TwoState(rule) if rule.strobes() => "QuickLife",
        AnyRule::TwoState(_) => "HashLife",
        AnyRule::Generations(..) => "Generations",
        AnyRule::LargerThanLife(_) => "Larger than Life",
        _ if ["JvN29", "Nobili32", "Hutton32"].contains(&&*rule.to_string()) => "JvN",
        _ => "RuleLoader",
    };
    ["-a", algorithm, "-s", "/usr/share/golly/Rules/"]
}

#[test]
fn every_pattern_of_golly_opens_with_its_population() {
    let (Some(_), Some(folder)) = (needs::program("bgolly"), needs::golly_file("Patterns")) else {
        return;
    };
    let (mut opened, mut faults) = (0, Vec::new());
    for file in files_under(&folder) {
        // bgolly opens no archives.
        if file
            .extension()
            .is_some_and(|extension| ["lua", "py", "txt", "zip"].iter().any(|e| *e == extension))
        {
            continue;
        }
        match Simulation::open(&file, &Settings::default()) {
            Ok(mut simulation) => {
                // bgolly counts the cells that a file lists, in any state.
                let header = simulation.header().clone();
                let mut ours = simulation.population().unwrap();
                if header.is_background_alive() && header.topology.is_finite() {
                    ours = header.topology.bounds().area() - ours;
                }
                if header.rule.states() > 2 {
                    ours = simulation.state_counts().unwrap().iter().sum();
                }
                let theirs =
                    bgolly(&file, &[&options_for(&header.rule)[..], &["-m", "0"]].concat());
                opened += 1;
                faults.extend(
                    (theirs != Some(ours)).then(|| format!("{file:?}: {ours}, {theirs:?}")),
                );
            }
            Err(error) => faults.push(error.to_string()),
        }
    }
    assert_eq!(faults, [""; 0]);
    assert!(opened > 150, "{opened}");
}

#[test]
fn golly_reads_what_we_write() {
    let Some(_) = needs::program("bgolly") else { return };
    let folder = tempfile::tempdir().unwrap();
    let mut simulation = Simulation::open("acorn", &Settings::default()).unwrap();
    simulation.step(900).unwrap();
    let names = ["a.rle", "a.rle.gz", "a.mc", "a.mc.gz", "a.cells", "a.lif"];
    names
        .iter()
        .for_each(|name| simulation.save(&folder.path().join(name), Progress::UNWATCHED).unwrap());
    simulation.step(100).unwrap();
    for name in names {
        let end = if ["a.cells", "a.lif"].contains(&name) { "100" } else { "1000" };
        let theirs = bgolly(&folder.path().join(name), &["-a", "HashLife", "-m", end]);
        assert_eq!(theirs, simulation.population().ok(), "{name}");
    }
}

/// Macrocell is the one format in which bgolly saves a position.
#[test]
fn a_board_goes_to_golly_and_comes_back_in_the_same_place() {
    let Some(_) = needs::program("bgolly") else { return };
    let folder = tempfile::tempdir().unwrap();
    let (there, back) = (folder.path().join("there.rle"), folder.path().join("back.mc"));
    let rules = ["B3/S23", "B3/S23:T59,44", "B3/S23:T30+5,20", "B36/S23:T31,21-4"];
    for (rule, place) in
        rules.into_iter().flat_map(|rule| [(rule, "#CXRLE Pos=4,-9\n"), (rule, "")])
    {
        let mut ours = open(format!("{place}x = 7, y = 3, rule = {rule}\nbo$3bo$2o2b3o!"));
        ours.step(21).unwrap();
        ours.save(&there, Progress::UNWATCHED).unwrap();
        ours.step(179).unwrap();
        bgolly(&there, &["-a", "HashLife", "-m", "200", "-o", back.to_str().unwrap()]);
        let mut theirs = Simulation::open(&back, &Settings::default()).unwrap();
        assert!(ours.population().unwrap() > 0);
        assert_eq!(all_cells(&mut theirs), all_cells(&mut ours), "{rule}");
        assert_eq!(
            (theirs.generation(), theirs.header().topology),
            (ours.generation(), ours.header().topology)
        );
    }
}

#[test]
fn b0_boards_agree_with_golly_at_odd_and_even_generations() {
    let Some(_) = needs::program("bgolly") else { return };
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("b0.rle");
    for (rule, end) in
        ["B017/S1", "B0123478/S01234678"].into_iter().flat_map(|rule| [(rule, 20), (rule, 21)])
    {
        let mut ours = open(format!("x = 7, y = 3, rule = {rule}:T40,30\nbo$3bo$2o2b3o!"));
        ours.step(3).unwrap();
        ours.save(&file, Progress::UNWATCHED).unwrap();
        ours.step(end - 3).unwrap();
        let alive = ours.population().unwrap();
        let listed = if rule.ends_with('8') || end % 2 == 1 { 1200 - alive } else { alive };
        assert_eq!(bgolly(&file, &["-m", &end.to_string()]), Some(listed), "{rule} at {end}");
    }
}

/// The text of a rule in each of the notations that QuickLife reads, as a person might type it.
fn spellings() -> impl Strategy<Value = String> {
    const LETTERS: [&str; 9] =
        ["", "ce", "ceaikn", "ceaiknjqry", "ceaiknjqrytwz", "ceaiknjqry", "ceaikn", "ce", ""];
    let item = |count: usize| {
        let letters = prop::sample::subsequence(
            Vec::from_iter(LETTERS[count].chars()),
            0..=LETTERS[count].len(),
        );
        (prop::bool::weighted(if count == 0 { 0.2 } else { 0.55 }), any::<bool>(), letters)
            .prop_map(move |(is_listed, has_minus, letters)| {
                let minus = if has_minus && !letters.is_empty() { "-" } else { "" };
                if is_listed {
                    format!("{count}{minus}{}", String::from_iter(letters))
                } else {
                    String::new()
                }
            })
    };
    let list = || Vec::from_iter((0..9).map(item)).prop_map(|items| items.concat());
    let counts = |most| {
        prop::sample::subsequence(Vec::from_iter('0'..=most), 0..4).prop_map(String::from_iter)
    };
    prop_oneof![
        4 => (list(), list()).prop_map(|(birth, survival)| format!("b{birth}s{survival}")),
        1 => (counts('6'), counts('6')).prop_map(|(birth, survival)| format!("{survival}/{birth}H")),
        1 => (counts('4'), counts('4')).prop_map(|(birth, survival)| format!("B{birth}/S{survival}v")),
        1 => (0..128u8).prop_map(|half| format!("W{}", 2 * half)),
        3 => map_rules().prop_map(|rule| rule.to_string()),
    ]
}

#[test]
fn random_rules_on_random_grids_are_written_and_stepped_as_golly_does() {
    let Some(_) = needs::program("bgolly") else { return };
    let folder = tempfile::tempdir().unwrap();
    let [start, theirs, ours] =
        ["start.rle", "theirs.rle", "ours.rle"].map(|name| folder.path().join(name));
    let shapes = &[
        "P0", "Tw,h", "Tw+3,h", "Tw,h-2", "Pw,h", "Pw,0", "T0,h", "Kw*,h", "Kw,h*", "Kw*+1,h",
        "Kw,h*+1", "Cw,h", "Sw",
    ];
    let rows = prop::collection::vec("[bo]{8}", 8);
    check(
        300,
        (spellings(), grids(shapes, (8..24i64, 8..24i64)), rows, 1..30u64),
        |(rule, grid, rows, generations)| {
            let text =
                format!("x = 8, y = 8, rule = {rule}{}\n{}!\n", grid.suffix(), rows.join("$"));
            std::fs::write(&start, &text).unwrap();
            bgolly(&start, &["-m", &generations.to_string(), "-o", theirs.to_str().unwrap()]);
            let mut board = open(text);
            board.step(generations).unwrap();
            board.save(&ours, Progress::UNWATCHED).unwrap();
            // bgolly saves no position, so both files are compared from their header lines on.
            let [ours, theirs] = [&ours, &theirs].map(|file| {
                let text = std::fs::read_to_string(file).unwrap();
                let (header, cells) = text[text.find("x = ").unwrap()..].split_once('\n').unwrap();
                (header.to_owned(), cells.replace('\n', ""))
            });
            assert_eq!(ours, theirs);
        },
    );
}

//! Agreement with Golly: its patterns open here, ours open there, and both step alike.

use std::path::{Path, PathBuf};
use std::process::Command;

use toruslife::pattern::LeftOut;
use toruslife::progress::Progress;
use toruslife::simulation::{Settings, Simulation};

use crate::needs;
use crate::support::{all_cells, files_under, open};

/// The last population that bgolly prints.
fn bgolly(file: &Path, arguments: &[&str]) -> Option<u128> {
    let output = Command::new("bgolly").args(arguments).arg(file).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    text.lines().rev().find_map(|line| line.split_once(": ")?.1.replace(',', "").parse().ok())
}

/// Has bgolly write a LifeHistory file as RLE, and makes that one of Life, in which the odd states are alive.
fn without_marks(file: &Path, folder: &Path) -> PathBuf {
    let copy = folder.join("plain.rle");
    let rules = ["-a", "RuleLoader", "-s", "/usr/share/golly/Rules/"];
    bgolly(file, &[&rules[..], &["-m", "0", "-o", copy.to_str().unwrap()]].concat());
    let text = std::fs::read_to_string(&copy).unwrap();
    let (header, cells) = text.split_once("LifeHistory").unwrap();
    let (grid, cells) = cells.split_once('\n').unwrap();
    let cells = cells.replace(['A', 'C', 'E'], "o").replace(['.', 'B', 'D'], "b");
    std::fs::write(&copy, format!("{header}B3/S23{grid}\n{cells}")).unwrap();
    copy
}

#[test]
fn every_pattern_of_golly_opens_with_its_population_or_is_refused_by_name() {
    let (Some(_), Some(folder)) = (needs::program("bgolly"), needs::golly_file("Patterns")) else {
        return;
    };
    let (mut opened, mut faults, scratch) = (0, Vec::new(), tempfile::tempdir().unwrap());
    for file in files_under(&folder) {
        if file
            .extension()
            .is_some_and(|extension| ["lua", "py", "txt"].iter().any(|e| *e == extension))
        {
            continue;
        }
        match Simulation::open(&file, &Settings::default()) {
            Ok(mut simulation) => {
                // bgolly counts the cells that a file lists, in any state.
                let header = simulation.header().clone();
                let mut ours = simulation.population().unwrap();
                if header.rule.is_stored_inverted(header.generation) {
                    ours = header.topology.bounds().area() - ours;
                }
                let has_marks = header.left_out.contains(&LeftOut::HistoryMarks);
                let plain =
                    if has_marks { without_marks(&file, scratch.path()) } else { file.clone() };
                let theirs = bgolly(&plain, &["-a", "HashLife", "-m", "0"]);
                opened += 1;
                faults.extend(
                    (theirs != Some(ours)).then(|| format!("{file:?}: {ours}, {theirs:?}")),
                );
            }
            Err(error) => {
                let message = error.to_string();
                let is_named =
                    ["supported", "B0 rule", "state 6"].iter().any(|cause| message.contains(cause));
                faults.extend((!is_named).then_some(message));
            }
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

//! Collections of real files with tables of their right answers, where a machine has them.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

use sha2::{Digest, Sha256};
use toruslife::engine::EngineKind;
use toruslife::geometry::Rect;
use toruslife::simulation::{Error, RuleFolders, Settings, Simulation};

use crate::needs;
use crate::support::on;

fn table(path: &Path) -> Vec<HashMap<String, String>> {
    let text = std::fs::read_to_string(path).unwrap();
    let mut rows = text.lines().map(|line| line.split('\t').map(String::from));
    let columns = rows.next().unwrap();
    let rows: Vec<_> = rows.map(|row| columns.clone().zip(row).collect()).collect();
    assert!(!rows.is_empty());
    rows
}

/// What is wrong with a file that should open, if anything.
fn fault(folder: &Path, row: &HashMap<String, String>, generations: u64) -> Option<String> {
    let mut simulation = match Simulation::open(folder.join(&row["file"]), &Settings::default()) {
        Ok(simulation) => simulation,
        Err(error) => return Some(error.to_string()),
    };
    let survey = simulation.survey().unwrap();
    let bounds = survey.bounds.unwrap_or_default();
    simulation.step(generations).unwrap();
    let found = [
        ("population".to_owned(), survey.population),
        ("width".to_owned(), bounds.width as u128),
        ("height".to_owned(), bounds.height as u128),
        (format!("population_after_{generations}"), simulation.population().unwrap()),
    ];
    let (column, value) = found
        .into_iter()
        .find(|(column, value)| !["-", &value.to_string()].contains(&&*row[column]))?;
    Some(format!("{}: {column} is {value}, not {}", row["file"], row[&column]))
}

/// What is wrong with a file of Golly's collection on one engine, if anything.
fn golly_fault(
    folder: &Path,
    row: &HashMap<String, String>,
    settings: &Settings,
) -> Result<Option<String>, Error> {
    let mut simulation = Simulation::open(folder.join(&row["file"]), settings)?;
    let mut found = vec![
        ("rule", simulation.header().rulestring().to_string()),
        ("generation", simulation.generation().to_string()),
        ("cells", simulation.state_counts()?.iter().sum::<u128>().to_string()),
    ];
    simulation.step(100)?;
    let counts = simulation.state_counts()?;
    found.push(("cells_after_100", counts.iter().sum::<u128>().to_string()));
    if row["states_after_100"] != "-" {
        let counts = counts.iter().enumerate().filter(|&(_, &count)| count > 0);
        let counts = Vec::from_iter(counts.map(|(state, count)| format!("{state}:{count}")));
        found.push(("states_after_100", counts.join(" ")));
    }
    if row["fingerprint_after_100"] != "-" {
        let cells = simulation.states(Rect::EVERYWHERE)?.at_origin();
        let lines = String::from_iter(
            cells.cells().map(|(cell, state)| format!("{} {} {state}\n", cell.x, cell.y)),
        );
        let bytes = Sha256::digest(lines);
        found.push((
            "fingerprint_after_100",
            bytes[..8].iter().map(|byte| format!("{byte:02x}")).collect(),
        ));
    }
    let wrong = found.into_iter().find(|(column, value)| row[*column] != *value);
    Ok(wrong.map(|(column, value)| format!("{column} is {value}, not {}", row[column])))
}

#[test]
fn every_file_of_golly_holds_cell_for_cell() {
    let Some(folder) = needs::collection("golly") else { return };
    let rows = table(&folder.join("expected.tsv"));
    let mut faults = Vec::new();
    for row in &rows {
        let is_huge = row["fingerprint_after_100"] == "-" || row["file"].starts_with("HashLife");
        let has_long_range = row["rule"].starts_with('R') && row["rule"].contains(",C");
        for engine in [
            (!has_long_range).then_some(EngineKind::HashLife),
            (!is_huge || has_long_range).then_some(EngineKind::Cpu),
        ]
        .into_iter()
        .flatten()
        {
            let settings =
                Settings { rule_folders: RuleFolders::new([folder.join("rules")]), ..on(engine) };
            let fault = golly_fault(&folder.join("patterns"), row, &settings);
            let fault = fault.unwrap_or_else(|error| Some(error.to_string()));
            faults.extend(fault.map(|fault| format!("{} on {engine}: {fault}", row["file"])));
        }
    }
    assert_eq!(faults, [""; 0]);
    assert!(rows.len() > 500, "{}", rows.len());
}

fn refusal_fault(folder: &Path, file: &str, causes: &str) -> Option<String> {
    let error = Simulation::open(folder.join(file), &Settings::default()).err();
    let message =
        error.map(|error| error.to_string().replace(file, "").to_lowercase()).unwrap_or_default();
    let is_named = causes.to_lowercase().split('|').any(|cause| message.contains(cause));
    (!is_named).then(|| format!("{file}: expected {causes:?}, got {message:?}"))
}

#[test]
fn every_awkward_case_holds() {
    let Some(folder) = needs::collection("cases") else { return };
    let faults =
        table(&folder.join("cases.tsv")).into_iter().filter_map(|row| match &*row["outcome"] {
            "ok" => fault(&folder, &row, 20),
            _ => refusal_fault(&folder, &row["file"], &row["message_must_mention"]),
        });
    assert_eq!(faults.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_lifewiki_file_holds() {
    let Some(source) = needs::collection("corpus") else { return };
    let folder = tempfile::tempdir().unwrap();
    let mut unpack = Command::new("tar");
    assert!(
        unpack
            .arg("-xzf")
            .arg(source.join("lifewiki.tar.gz"))
            .arg("-C")
            .arg(folder.path())
            .status()
            .unwrap()
            .success()
    );
    let rows = table(&source.join("expected.tsv"));
    let faults = rows.iter().filter_map(|row| fault(folder.path(), row, 100));
    assert_eq!(faults.collect::<Vec<_>>(), [""; 0]);
}

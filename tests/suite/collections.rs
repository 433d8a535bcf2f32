//! Collections of real files with tables of their right answers, where a machine has them.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

use toruslife::simulation::{Settings, Simulation};

use crate::needs;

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
    let faults =
        table(&source.join("expected.tsv")).into_iter().filter_map(
            |row| match &*row["rule_family"] {
                "isotropic" => refusal_fault(folder.path(), &row["file"], "isotropic"),
                "life+other-topology" => {
                    refusal_fault(folder.path(), &row["file"], "tube|klein|sphere|surface|walled")
                }
                "history" if row["population_after_100"] == "-" => {
                    refusal_fault(folder.path(), &row["file"], "state 6")
                }
                _ => fault(folder.path(), &row, 100),
            },
        );
    assert_eq!(faults.collect::<Vec<_>>(), [""; 0]);
}

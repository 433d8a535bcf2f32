//! Slow work that needs no access to the running board, and so gets a thread of its own.

use super::file_dialog::FileDialog;
use crate::app::lab_job::LabJob;
use crate::app::protocol::Answer;
use crate::app::sketch::HeldCells;
use crate::engine::cpu::Workers;
use crate::engine::{self, EngineKind};
use crate::formats::{self, ReadOptions};
use crate::lab::Lab;
use crate::memory::{Budget, Bytes};
use crate::pattern::Body;
use crate::progress::Progress;
use crate::rule::AnyRule;
use crate::simulation::{Error, RuleFolders, Settings, Snapshot};

/// A pasted tree may take this much memory.
const PASTED_TREE: Bytes = Bytes(1 << 30);

/// A job that runs on a thread of its own.
pub enum BackgroundJob {
    /// Counts the objects on a copy of the board, while the board runs on.
    Census(Snapshot),
    /// Reads a text for a board with this rule, whose rule files are in these folders.
    ReadPaste(String, AnyRule, RuleFolders),
    Lab(LabJob),
    AwaitFileDialog(FileDialog),
}

impl BackgroundJob {
    pub fn run(self, settings: &Settings, progress: Progress) -> Result<Answer, Error> {
        match self {
            Self::Census(snapshot) => census(&snapshot, settings, progress),
            Self::ReadPaste(text, rule, folders) => read_paste(&text, &rule, &folders),
            Self::Lab(job) => Ok(Answer::Lab(job.run(&Lab::default()))),
            Self::AwaitFileDialog(dialog) => Ok(Answer::File(dialog.wait())),
        }
    }
}

fn census(snapshot: &Snapshot, settings: &Settings, progress: Progress) -> Result<Answer, Error> {
    let engine = snapshot.topology().finite().map(|_| EngineKind::Cpu);
    // The census has its own threads, or else the running board would have to wait for the shared ones.
    let workers = Workers::new(Some(settings.devices.workers.threads().div_ceil(2)));
    let mut copy =
        snapshot.to_world(&Settings { engine, ..settings.clone() }.with_workers(workers))?;
    let kind = copy.kind();
    let life = copy.life().ok_or(Error::WrongKind("a census", kind))?;
    Ok(Answer::Counted(life.census(progress)?, snapshot.generation()))
}

fn read_paste(text: &str, rule: &AnyRule, folders: &RuleFolders) -> Result<Answer, Error> {
    let assumed_rule = Some(rule).filter(|rule| rule.states() > 2);
    let options = ReadOptions { rule_files: Some(folders), assumed_rule, ..ReadOptions::default() };
    let pattern = formats::parse_with(text.as_bytes(), options)
        .map_err(|error| error.in_file("clipboard"))?;
    let cells = match pattern.body {
        Body::Cells(cells) => cells.into(),
        Body::States(cells) => cells,
        Body::Tree(tree) => engine::with_cells_of(&tree, &Budget::new(PASTED_TREE), Ok)?,
    };
    Ok(Answer::Pasted(HeldCells::new(&cells), pattern.header))
}

//! What the user has asked for. Keys, the pointer and the panels all turn input into these.

use std::path::PathBuf;

use crate::app::actions::Action;
use crate::app::lab_job::LabJob;
use crate::app::opening::Opening;
use crate::app::protocol::SelectionMove;
use crate::app::sketch::HeldCells;
use crate::engine::EngineKind;
use crate::geometry::{Point, Rect};
use crate::pattern::{Cells, Generation};
use crate::record::Key;
use crate::rule::AnyRule;
use crate::simulation::Edit;

/// One thing that the user has asked for.
pub enum Intent {
    /// An action that was chosen from a menu, or by its key.
    Do(Action),
    Seek(Generation),
    /// An edit. If it `continues`, it is undone together with the edit before it.
    Edit {
        edit: Edit,
        continues: bool,
    },
    MoveSelection(SelectionMove),
    /// A drag of the selection has begun, so its cells are needed to draw it.
    LiftSelection(Rect),
    /// The selection has been let go, so the worker forgets which cells it carried and which it covered.
    DropSelection,
    Open(Box<Opening>),
    Files(FileIntent),
    UseEngine(Option<EngineKind>),
    RaceEngines,
    Count,
    CopyText(String),
    PasteText(String),
    /// Holds cells, to be laid down with a click. The rule is the one that they were written for.
    Hold(HeldCells, AnyRule),
    /// Takes up the pen, to draw this state.
    Pen(u8),
    FlyTo(Rect),
    LookAt(Point),
    /// Names what is at a cell, or within `slack` cells of it.
    Inspect {
        cell: Point,
        slack: i64,
    },
    ForgetObject,
    /// Starts a fork in which this cell is flipped, or ends the fork.
    Fork(Option<Point>),
    SideBySide(bool),
    Lab(LabJob),
    /// Lays down the lab's gliders and plays. That does not count as an unsaved edit.
    Fire(Cells),
    /// Sets the camera and the speed from a keyframe, and plays.
    Aim(Key),
    /// Finds the keyframes of a zoom from one cell out to the metapixels.
    PlanZoom,
    Chapter(usize),
    /// Opens a finished weave as a board of Life.
    BringToLife,
}

impl Intent {
    pub fn open(opening: Opening) -> Self {
        Self::Open(opening.into())
    }

    pub fn edit(edit: Edit) -> Self {
        Self::Edit { edit, continues: false }
    }
}

/// The user's answer to a dialog about files.
pub enum FileIntent {
    SaveAs(PathBuf),
    /// Saves over a file that holds more than the board does.
    SaveOver(PathBuf),
    SaveAndLeave(Leaving),
    LeaveUnsaved(Leaving),
    Cancel,
}

/// A way to leave the board, which loses any unsaved edits.
pub enum Leaving {
    Open(Box<Opening>),
    Quit,
}

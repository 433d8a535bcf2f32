//! All that passes between the window and its other threads, as plain data.
//!
//! The window sends a [`JobRequest`], and gets exactly one [`Reply`] with the same job and board. Anything that
//! no request asked for is reported as an [`Event`].

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use super::file_dialog::FileChoice;
use crate::app::lab_job::LabResult;
use crate::app::opening::{BoardAnnotations, Opening};
use crate::app::pace::Speed;
use crate::app::preferences::Preferences;
use crate::app::sketch::HeldCells;
use crate::census::{Census, Finding};
use crate::engine::EngineKind;
use crate::geometry::{Lattice, Orientation, Point, Rect};
use crate::gpu::Gpu;
use crate::lab;
use crate::pattern::{Generation, Header, LeftOut};
use crate::record::Key;
use crate::render::{Camera, Pixels};
use crate::simulation::{Edit, Error, Snapshot, WorldKind};
use crate::topology::Topology;

/// The number of a job. Jobs are numbered in the order in which they were sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct JobId(pub u64);

/// A task that has been sent to the worker.
pub struct JobRequest {
    pub job: JobId,
    /// The board that the window showed when it asked.
    pub board: BoardId,
    pub task: Task,
}

/// Work for the worker, which owns the board.
pub enum Task {
    /// Draws this view from now on. The task overtakes any that are waiting.
    Show(ViewRequest),
    /// Stops a replay where it is, and refuses the tasks that were waiting for it.
    Cancel,
    Open(Box<Opening>),
    PauseWhenSettled(bool),
    StorePreferences(PathBuf, Preferences),
    /// The window has a new graphics device, because the old one failed.
    SwitchDevice(Gpu),
    /// Saves any unsaved edits under a new name.
    Rescue,
    Play(Option<Speed>),
    Seek(Generation),
    SeekBy(i64),
    Undo,
    Redo,
    Edit {
        edit: Edit,
        continues: bool,
    },
    /// Makes an edit that leaves a saved board counting as saved.
    DemoEdit(Edit),
    MoveSelection(SelectionMove),
    LiftSelection(Rect),
    DropSelection,
    SelectAll,
    /// Copies a region, and erases it if `cuts` is set. Nothing is cut unless it has been copied.
    Copy {
        region: Rect,
        cuts: bool,
    },
    Fit,
    Inspect {
        cell: Point,
        slack: i64,
    },
    ForgetObject,
    Fork(Option<Point>),
    UseEngine(Option<EngineKind>),
    RaceEngines,
    TakeSnapshot,
    /// Finds the keyframes of a zoom from one cell out to the metapixels, for a pane of this size.
    PlanZoom(Pixels),
    BringToLife,
    Save(PathBuf, SaveOptions),
}

/// What must hold before a task is done.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Needs {
    Nothing,
    /// The board must still be the one that it was sent for.
    ItsBoard,
    /// The board must be the same, and any replay of it must have reached its goal.
    ItsGeneration,
}

impl Task {
    pub fn needs(&self) -> Needs {
        use Task::*;
        match self {
            Cancel | Open(_) | PauseWhenSettled(_) | StorePreferences(..) | SwitchDevice(_)
            | Rescue => Needs::Nothing,
            Show(_)
            | Play(_)
            | Seek(_)
            | SeekBy(_)
            | Undo
            | Redo
            | DropSelection
            | SelectAll
            | Fit
            | Inspect { .. }
            | ForgetObject
            | Fork(None)
            | RaceEngines
            | TakeSnapshot
            | PlanZoom(_)
            | BringToLife => Needs::ItsBoard,
            Edit { .. }
            | DemoEdit(_)
            | MoveSelection(_)
            | LiftSelection(_)
            | Copy { .. }
            | Fork(Some(_))
            | UseEngine(_)
            | Save(..) => Needs::ItsGeneration,
        }
    }

    /// Whether it may leave the board with edits that are in no file.
    pub fn is_an_edit(&self) -> bool {
        use Task::*;
        matches!(self, Undo | Redo | Edit { .. } | MoveSelection(_) | Copy { cuts: true, .. })
    }
}

/// A move that turns the selection in `region`, and lays it down with its top-left cell at `corner`.
#[derive(Clone, Copy)]
pub struct SelectionMove {
    pub region: Rect,
    pub orientation: Orientation,
    pub corner: Point,
}

/// How a board is to be saved.
#[derive(Clone, Copy)]
pub struct SaveOptions {
    /// Whether the board is about to be dropped, and so must be saved at a generation that has every edit.
    pub is_last: bool,
    /// Whether the user has agreed to replace a file that holds more than the board does.
    pub may_lose: bool,
}

/// Anything that another thread sends to the window.
#[expect(clippy::large_enum_variant, reason = "only a few are sent in a frame")]
pub enum Message {
    Reply(Reply),
    Event(Event),
}

/// The outcome of one job.
pub struct Reply {
    pub job: JobId,
    pub board: BoardId,
    pub outcome: Result<Answer, Failure>,
}

/// The result of a job that has succeeded.
pub enum Answer {
    Done,
    Opened(Opened),
    Fit(Option<Rect>),
    Select(Option<Rect>),
    Lifted(HeldCells),
    Copied(String),
    Pasted(HeldCells, Header),
    /// The path of the saved file, and what that file leaves out.
    Saved(PathBuf, BTreeSet<LeftOut>),
    Rescued(Option<PathBuf>),
    File(FileChoice),
    Found(Option<Finding>),
    Snapshot(Snapshot),
    Counted(Census, Generation),
    /// Each engine's rate, in generations a second.
    Raced(Vec<(EngineKind, Result<f64, Error>)>),
    Lab(Result<LabResult, lab::Error>),
    Zoom(Vec<Key>),
}

/// The reason why a job or a run did not succeed.
pub enum Failure {
    Error(Error),
    /// Another board was opened first.
    OtherBoard,
    Cancelled,
    /// The graphics device failed during the job, and the board has moved to the CPU.
    DeviceLost,
    /// The worker panicked, and tried to keep any unsaved edits in a file.
    Panicked {
        cause: String,
        rescued: Result<Option<PathBuf>, Error>,
    },
}

/// Something that the window is told without having asked.
pub enum Event {
    /// The run has paused because the board has settled.
    Settled,
    WeaveFinished,
    /// An edit in the past has cut off this many later edits.
    EditsCutOff(usize),
    /// The run has paused because it failed.
    Halted(Failure),
    /// The graphics device failed, and the CPU has taken over.
    FellBack,
    /// The graphics card is not used for stepping, for this reason.
    GpuRejected(String),
    /// There is no board to show, so the window must close.
    NoBoard(Error),
}

/// A board that has been opened.
pub struct Opened {
    pub board: BoardId,
    pub kind: WorldKind,
    pub topology: Topology,
    pub lattice: Lattice,
    pub live: Option<Rect>,
    pub staging: Option<BoardAnnotations>,
    pub speed: Speed,
    pub is_playing: bool,
    pub left_out: BTreeSet<LeftOut>,
}

/// The number of a board. Boards are numbered from 1 as they are opened, so that nothing meant for one is
/// applied to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BoardId(pub u64);

/// What the window wants to see.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ViewRequest {
    pub camera: Camera,
    /// The size of one pane.
    pub size: Pixels,
    /// Whether the camera is to follow the chosen object or, if there is none, all the live cells.
    pub follows: bool,
    pub side_by_side: bool,
    pub minimap: Option<Pixels>,
}

/// Carries messages to the window from any thread, and wakes it.
#[derive(Clone)]
pub struct Outbox {
    pub messages: Sender<Message>,
    pub wake: Arc<dyn Fn() + Send + Sync>,
}

impl Outbox {
    pub fn reply(&self, job: JobId, board: BoardId, outcome: Result<Answer, Failure>) {
        // Most replies need no frame of their own, since a picture follows them.
        let is_news = !matches!(outcome, Ok(Answer::Done));
        // Once the window has gone there is nobody to tell.
        _ = self.messages.send(Message::Reply(Reply { job, board, outcome }));
        if is_news {
            (self.wake)();
        }
    }

    pub fn report(&self, event: Event) {
        _ = self.messages.send(Message::Event(event));
        (self.wake)();
    }
}

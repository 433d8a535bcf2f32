//! Everything that changes the workbench: what panels return, and what work in the background ends in.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::actions::Action;
use super::pace::Speed;
use super::panels::LabNews;
use super::sketch::Ghost;
use crate::census::{Census, Finding};
use crate::engine::EngineKind;
use crate::geometry::{Orientation, Point, Rect};
use crate::lab::{self, Lab};
use crate::pattern::{Cells, Generation, LeftOut, Pattern};
use crate::record::Key;
use crate::rule::Rule;
use crate::simulation::{Edit, Error, Origin, Settings, Source, Start};
use crate::topology::Topology;

pub type Experiment = Box<dyn FnOnce(&Lab) -> Result<Command, lab::Error> + Send>;

pub enum Command {
    Do(Action),
    Seek(Generation),
    /// With whether it is undone together with the last.
    Edit(Edit, bool),
    /// Turns the selection in a region, and lays it down with its corner at a place.
    Carry(Rect, Orientation, Point),
    /// Asks first, if there are unsaved edits.
    Open(Opening),
    /// Does something that loses the board, without asking.
    Regardless(Box<Command>),
    SaveAs(PathBuf),
    /// Saves over a file that holds more than the board does.
    SaveOver(PathBuf),
    /// Saves, and then does something that loses the board.
    SaveThen(Box<Command>),
    /// A dialog was cancelled.
    NotSaved,
    /// Asks for a file's name in the window, because the desktop has no dialog.
    AskForPath {
        to_save: bool,
    },
    Engine(Option<EngineKind>),
    Race,
    Count,
    PasteText(String),
    /// Takes cells in hand, to be laid down with a click. They were written for a rule.
    Hold(Ghost, Option<Rule>),
    FlyTo(Rect),
    LookAt(Point),
    /// Names what is at a cell, or within some cells of it.
    Inspect(Point, i64),
    SideBySide(bool),
    EndFork,
    ForgetObject,
    /// Does something slow on another thread.
    Work(Experiment),
    /// Lays down the lab's gliders and plays. That is no edit of the user's.
    Fire(Cells),
    /// Looks and plays as a keyframe says.
    Aim(Key),
    /// Finds the keyframes from a cell out to metapixels.
    ScoutZoom,
    Chapter(usize),
    /// Opens a finished weave as a board of Life.
    BringToLife,

    Opened(Opened),
    Fit(Option<Rect>),
    Select(Option<Rect>),
    /// The cells of a selection that is being dragged.
    Lifted(Ghost),
    Copied(String),
    /// With the number of the last edit that had been sent, and what the file leaves out.
    Saved(PathBuf, u64, BTreeSet<LeftOut>),
    /// Nothing was saved, because the file holds these and the board does not.
    WouldLose(PathBuf, BTreeSet<LeftOut>),
    /// The board that was to be saved has been replaced.
    TooLateToSave,
    /// An edit in the past has cut off so many later ones.
    EditsCutOff(usize),
    /// A pattern that was pasted held these, which its cells do not.
    NotPasted(BTreeSet<LeftOut>),
    Found(Option<Finding>),
    /// With the number of its board.
    Counted(Census, Generation, u64),
    Raced(Vec<(EngineKind, Result<f64, Error>)>),
    Lab(LabNews),
    Zoom(Vec<Key>),
    Settled,
    /// A weave is finished.
    Woven,
    /// The graphics device failed, and the CPU has taken over.
    FellBack,
    /// The graphics card is not used for stepping, for this reason.
    Distrusted(String),
    /// What the worker was doing when the device failed has not been done.
    Interrupted,
    /// The worker has stopped the run.
    Halted(String),
    Failed(String),
    /// There is no board to show, so the window must close.
    Doomed(Error),
}

type Reading = dyn FnOnce(&mut Settings) -> Result<Origin, Error> + Send;

/// A board to open.
pub struct Opening {
    /// Runs on the worker's thread, and may change the settings.
    pub read: Box<Reading>,
    /// By default a soup or a garden runs, and a pattern waits.
    pub speed: Option<Speed>,
    pub staging: Option<Staging>,
}

/// How the lab or the tour shows a board.
#[derive(Clone, Debug, Default)]
pub struct Staging {
    /// What must be in sight, between the panels.
    pub frame: Rect,
    /// Names of messages, and what they are written on.
    pub labels: Vec<(&'static str, Rect)>,
    /// A lamp, and the generation from which it can be read.
    pub lamp: Option<(Rect, u64)>,
    /// Cells that come with every picture.
    pub probe: Option<Rect>,
}

impl Staging {
    pub fn of(frame: Rect) -> Option<Self> {
        Some(Self { frame, ..Self::default() })
    }
}

impl Opening {
    pub fn new(read: impl FnOnce(&mut Settings) -> Result<Origin, Error> + Send + 'static) -> Self {
        Self { read: Box::new(read), speed: None, staging: None }
    }

    /// Life on the plane, with its cells where they are.
    pub fn of_cells(title: String, cells: Cells) -> Self {
        Self::new(|_| Ok(Start::of(title, Pattern::fixed(cells)).into()))
    }

    pub fn of(source: impl Into<Source>) -> Self {
        let source = source.into();
        Self::new(move |settings| source.read_within(settings.budget().available()))
    }
}

/// A board that has been opened.
pub struct Opened {
    /// Counts boards, so that nothing meant for one is applied to the next.
    pub board: u64,
    pub topology: Topology,
    pub live: Option<Rect>,
    pub staging: Option<Staging>,
    pub speed: Speed,
    pub is_playing: bool,
    pub kind: BoardKind,
    pub left_out: BTreeSet<LeftOut>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BoardKind {
    #[default]
    Life,
    Garden,
    Weave,
}

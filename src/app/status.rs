//! What the worker publishes: shaded views, and the figures of the same generation.

use std::path::PathBuf;
use std::sync::Arc;

use crate::app::protocol::{BoardId, JobId};
use crate::app::series::Series;
use crate::engine::EngineKind;
use crate::garden::{Cell, Rules};
use crate::geometry::{Lattice, Point, Rect};
use crate::gpu::{Canvas, Gpu};
use crate::meta::Outer;
use crate::pattern::States;
use crate::pattern::{Cells, Generation};
use crate::render::Camera;
use crate::rule::AnyRule;
use crate::simulation::RuleFolders;
use crate::simulation::{ByKind, TimelineStatus};
use crate::topology::Topology;
use crate::weave::TileSet;

/// What the panels show of each kind of world.
pub type Details = ByKind<LifeDetails, GardenDetails, WeaveDetails>;

/// What the panels show of a board of Life.
#[derive(Clone, Debug)]
pub struct LifeDetails {
    pub rule: AnyRule,
    /// Where the board's rule files are looked for.
    pub rule_folders: RuleFolders,
    /// The number of cells in each state, if there are more than two.
    pub counts: Vec<u128>,
    pub outer: Option<Outer>,
    /// The cells of [`Status::close_up`].
    pub cells: States,
}

/// What the panels show of a garden.
#[derive(Clone, Debug)]
pub struct GardenDetails {
    pub rules: Box<Rules>,
    /// All the cells of [`Status::close_up`], in reading order.
    pub cells: Vec<Cell>,
}

/// What the panels show of a weave.
#[derive(Clone, Debug)]
pub struct WeaveDetails {
    pub tiles: Arc<TileSet>,
    pub is_life: bool,
}

/// The cell at which a fork began, and how far its two worlds differ.
#[derive(Clone, Debug)]
pub struct ForkStatus {
    pub cell: Point,
    /// The number of cells that differ, or `None` if they could not be compared, as when there are too many.
    pub differences: Option<u128>,
    pub series: Series,
}

/// The figures and state of the board at the generation of one picture.
#[derive(Clone, Debug)]
pub struct Status {
    pub board: BoardId,
    /// The latest job that had been done, along with all before it, when this was published.
    pub done: JobId,
    pub title: String,
    /// The file that the board was last saved in, or else opened from.
    pub file: Option<PathBuf>,
    pub generation: Generation,
    /// See [`World::populations`](crate::simulation::World::populations).
    pub populations: Vec<(&'static str, u128)>,
    pub population: u128,
    pub series: Series,
    /// Measured generations a second.
    pub rate: f64,
    pub topology: Topology,
    pub engine: EngineKind,
    pub processor: String,
    pub details: Details,
    pub timeline_status: TimelineStatus,
    /// Whether the board, or the other world of its fork, is on its way to another generation.
    pub is_replaying: bool,
    /// Whether there are edits that are in no file.
    pub is_dirty: bool,
    /// The region whose cells are in `details`, if the view is zoomed in far enough.
    pub close_up: Option<Rect>,
    /// The cells of the probe, if the board was staged with one.
    pub probed: Option<Cells>,
    pub fork: Option<ForkStatus>,
    /// Where the chosen object is, for as long as it survives.
    pub object: Option<Rect>,
    /// The region that the camera was centred on, if it is following something.
    pub followed: Option<Rect>,
}

/// The picture and status that the worker has published for the window to draw.
pub struct ShadedView {
    /// The canvases of the world, and of a fork's twin that is shown beside it.
    pub canvases: [Canvas; 2],
    pub status: Option<Arc<Status>>,
    /// Whether the window has yet to draw this picture. Until it has, the worker spends no time on another of
    /// the same view.
    pub is_unseen: bool,
    pub minimap: Canvas,
    /// The camera of a minimap that the window has not yet drawn.
    pub new_minimap: Option<Camera>,
}

impl ShadedView {
    pub fn new(gpu: &Gpu) -> Self {
        let [first, second, minimap] = [(); 3].map(|()| Canvas::new(gpu));
        Self {
            canvases: [first, second],
            status: None,
            is_unseen: false,
            minimap,
            new_minimap: None,
        }
    }
}

impl Status {
    pub fn lattice(&self) -> Lattice {
        self.life().map_or(Lattice::Square, |life| life.rule.lattice())
    }

    pub fn life(&self) -> Option<&LifeDetails> {
        if let Details::Life(life) = &self.details { Some(life) } else { None }
    }
}

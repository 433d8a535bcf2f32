//! What the worker publishes: shaded views, and the figures of the same generation.

use std::path::PathBuf;
use std::sync::Arc;

use crate::app::protocol::{BoardId, JobId};
use crate::app::series::Series;
use crate::engine::EngineKind;
use crate::garden::{Cell, Rules};
use crate::geometry::{Point, Rect};
use crate::gpu::{Canvas, Gpu};
use crate::meta::Outer;
use crate::pattern::{Cells, Generation};
use crate::render::Camera;
use crate::rule::Rule;
use crate::simulation::{ByKind, TimelineStatus};
use crate::topology::Topology;
use crate::weave::Tiles;

/// What the panels show of each kind of world.
pub type Details = ByKind<LifeDetails, GardenDetails, WeaveDetails>;

#[derive(Clone, Debug)]
pub struct LifeDetails {
    pub rule: Rule,
    pub outer: Option<Outer>,
    /// These are the live cells of [`Status::close_up`].
    pub cells: Cells,
}

#[derive(Clone, Debug)]
pub struct GardenDetails {
    pub rules: Box<Rules>,
    /// These are all the cells of [`Status::close_up`], in reading order.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug)]
pub struct WeaveDetails {
    pub tiles: Arc<Tiles>,
    pub is_life: bool,
}

#[derive(Clone, Debug)]
pub struct ForkStatus {
    pub cell: Point,
    /// `None` if there are too many cells to compare.
    pub differences: Option<u128>,
    pub series: Series,
}

#[derive(Clone, Debug)]
pub struct Status {
    pub board: BoardId,
    /// Every job up to this one had been done.
    pub done: JobId,
    pub title: String,
    /// This is the file that the board was last saved in, or else opened from.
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
    /// Whether there are edits that are in no file.
    pub is_dirty: bool,
    /// The details have the cells of this region, if the picture is close enough.
    pub close_up: Option<Rect>,
    /// The cells of the probe, if the board was staged with one.
    pub probed: Option<Cells>,
    pub fork: Option<ForkStatus>,
    /// Where the chosen object is, while it lasts.
    pub object: Option<Rect>,
    /// What the camera was moved to.
    pub followed: Option<Rect>,
}

pub struct ShadedView {
    /// The world, and the twin of a fork that is shown beside it.
    pub canvases: [Canvas; 2],
    pub status: Option<Arc<Status>>,
    /// Until the window has drawn it, the worker spends no time on another of the same view.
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
    pub fn life(&self) -> Option<&LifeDetails> {
        if let Details::Life(life) = &self.details { Some(life) } else { None }
    }
}

//! A source opened on an engine. The window and every command go through here.

#[cfg(feature = "gpu")]
mod cards;
mod choosing;
mod classifying;
mod credit;
mod devices;
mod edit;
mod error;
mod fork;
mod garden_world;
mod kinds;
#[cfg(feature = "gpu")]
mod known_adapters;
mod laying_out;
mod metapixels;
#[cfg(not(feature = "gpu"))]
mod no_cards;
mod open;
mod plane_on_torus;
mod rule_folders;
mod save;
mod settings;
mod snapshot;
mod source;
mod start;
mod timeline;
#[cfg(feature = "gpu")]
mod vetting;
mod weave_world;
mod world;

use std::path::Path;
use std::time::{Duration, Instant};

pub use devices::Devices;
pub use edit::Edit;
pub use error::Error;
pub use fork::Fork;
pub use garden_world::GardenWorld;
pub use kinds::{ByKind, WorldKind};
use plane_on_torus::Horizon;
pub use rule_folders::RuleFolders;
pub(crate) use save::BoardInUse;
pub use settings::{Settings, SourceOptions};
pub use snapshot::Snapshot;
pub use source::{Origin, Source};
pub use start::Start;
pub use timeline::{Timeline, TimelineStatus};
pub use weave_world::WeaveWorld;
pub(crate) use weave_world::{grid_for, read_design};
pub use world::World;

use crate::engine::{Engine, EngineKind, Survey};
use crate::geometry::Rect;
use crate::meta::Machine;
use crate::pattern::{Cells, Generation, Header, States};
use crate::progress::Progress;
use crate::soup::Soup;
use crate::topology::Topology;
use crate::view::{ShadeTarget, View};

#[cfg(feature = "gpu")]
pub use known_adapters::KnownAdapters;

/// The cells of a finite board that are held at once, to be inverted, edited or compared.
const BAND_CELLS: i64 = 1 << 24;

/// A board with its rule, its generation and the engine that steps it.
pub struct Simulation {
    title: String,
    header: Header,
    engine: Box<dyn Engine>,
    /// The limits of the emulation, if the plane is emulated on a torus.
    horizon: Option<Horizon>,
    machine: Option<Machine>,
    /// The soup that filled the board, as long as the board has not been stepped or edited since.
    untouched_soup: Option<Soup>,
    settings: Settings,
}

impl Simulation {
    pub fn open(source: impl Into<Source>, settings: &Settings) -> Result<Self, Error> {
        Self::new(source.into().read_for(settings)?.into_life()?, settings)
    }

    /// Returns the engine, and drops the rest.
    pub fn into_engine(self) -> Box<dyn Engine> {
        self.engine
    }

    /// The name to show for the source.
    pub fn title(&self) -> &str {
        &self.title
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    pub fn topology(&self) -> Topology {
        self.header.topology
    }

    pub fn generation(&self) -> Generation {
        self.header.generation
    }

    pub fn engine_kind(&self) -> EngineKind {
        self.engine.kind()
    }

    /// See [`Engine::processor`].
    pub fn processor(&self) -> String {
        self.engine.processor()
    }

    /// See [`Engine::advance`].
    pub fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64, Error> {
        if let Some(Horizon { last, .. }) = self.horizon
            && self.generation() + generations > last
        {
            return Err(Error::PastHorizon(last));
        }
        let generations = generations.min(self.grow_field()?);
        let taken = self.engine.advance(generations, deadline)?;
        self.untouched_soup.take_if(|_| taken > 0);
        self.header.generation = self.generation() + taken;
        Ok(taken)
    }

    /// Steps `generations`, or fewer if `progress` stops it, always ending on a whole generation. Returns how
    /// many were stepped.
    pub fn run(&mut self, generations: u64, progress: Progress) -> Result<u64, Error> {
        run_in_slices(generations, progress, |left, deadline| self.advance(left, deadline))
    }

    pub fn step(&mut self, generations: u64) -> Result<(), Error> {
        self.run(generations, Progress::UNWATCHED).map(drop)
    }

    pub fn population(&mut self) -> Result<u128, Error> {
        Ok(self.engine.population()?)
    }

    pub fn survey(&mut self) -> Result<Survey, Error> {
        Ok(self.engine.survey()?)
    }

    pub fn bounds(&mut self) -> Result<Option<Rect>, Error> {
        Ok(self.engine.bounds()?)
    }

    /// The live cells in `region`.
    pub fn cells(&mut self, region: Rect) -> Result<Cells, Error> {
        Ok(self.engine.cells(region)?)
    }

    /// The cells in `region` that are not empty, with their states.
    pub fn states(&mut self, region: Rect) -> Result<States, Error> {
        Ok(self.engine.states(region)?)
    }

    /// See [`Engine::state_counts`].
    pub fn state_counts(&mut self) -> Result<Vec<u128>, Error> {
        Ok(self.engine.state_counts()?)
    }

    /// The places in which to look for another rule for this board.
    pub fn rule_folders(&self) -> RuleFolders {
        let file = Some(Path::new(&self.title))
            .filter(|file| file.is_absolute() || file.extension().is_some());
        let folders = self.settings.rule_folders.clone().knowing(&self.header.rule);
        file.into_iter().fold(folders, RuleFolders::beside)
    }

    /// See [`Engine::shade`].
    pub fn shade(&mut self, view: &View, target: &mut dyn ShadeTarget) -> Result<(), Error> {
        Ok(self.engine.shade(view, target)?)
    }
}

/// Calls `advance` with what is left of `generations`, and checks `progress` about ten times a second.
fn run_in_slices(
    generations: u64,
    progress: Progress,
    mut advance: impl FnMut(u64, Instant) -> Result<u64, Error>,
) -> Result<u64, Error> {
    let mut taken = 0;
    while taken < generations && progress.at(taken).keep_going() {
        taken += advance(generations - taken, Instant::now() + Duration::from_millis(100))?;
    }
    Ok(taken)
}

//! The worker's state, and what can be done to it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use super::carrying::Carried;
use super::motion::Motion;
use super::picture::{Picture, Studio};
use super::{Courier, Series, unpanicked};
use crate::app::command::{BoardKind, Command, Opened, Opening};
use crate::app::pace::{Meter, Speed};
use crate::census::{Finding, Sighting, Watch};
use crate::engine::EngineKind;
use crate::formats::FileKind;
use crate::geometry::{Point, Rect};
use crate::gpu::Gpu;
use crate::pattern::Generation;
use crate::simulation::{Edit, Error, Facet, Fork, Origin, Settings, Timeline};

pub struct Session {
    pub timeline: Timeline,
    /// What later boards are opened with.
    pub settings: Settings,
    pub courier: Courier,
    pub(super) heard: u64,
    pub board: u64,
    /// Replaced with the board, which tells work on the old one to stop.
    pub lease: Arc<()>,
    pub(super) studio: Studio,
    /// The published picture is out of date, because the world moved on.
    pub(super) is_behind: bool,
    pub(super) meter: Meter,
    pub(super) motion: Motion,
    pub(super) series: Series,
    /// With how many cells have differed.
    pub(super) fork: Option<(Fork, Series)>,
    /// The object that was clicked on, as it was at a generation.
    pub object: Option<(Sighting, Generation)>,
    pub(super) probe: Option<Rect>,
    pub carried: Option<Carried>,
    /// This is the file that the board was last saved in, or else opened from.
    pub(super) file: Option<PathBuf>,
    /// The revision that is in a file.
    pub(super) saved: Option<u64>,
    /// This is the last revision that was rescued, and where it is.
    pub(super) rescued: Option<(u64, PathBuf)>,
    /// Whether the board as it was opened can be had again. A save may have replaced its file.
    pub(super) is_start_safe: bool,
    pub(super) pauses_when_settled: bool,
    /// With the generation that it began at. There is none once the board has been seen to settle.
    pub(super) watch: Option<(Watch, Generation)>,
}

fn open(opening: Opening, mut settings: Settings, board: u64) -> Result<(Timeline, Opened), Error> {
    let origin = (opening.read)(&mut settings)?;
    let is_soup = matches!(&origin, Origin::Life(start) if start.contents.is_none());
    let mut world = origin.open(&settings)?;
    let (kind, usual_speed) = match world.facet() {
        Facet::Life(_) => (BoardKind::Life, is_soup.then_some(Speed::FOR_SOUPS)),
        Facet::Weave(_) => (BoardKind::Weave, Some(Speed::at_least(60))),
        Facet::Garden(_) => (BoardKind::Garden, Some(Speed::FOR_GARDENS)),
    };
    let (speed, staging) = (opening.speed.or(usual_speed), opening.staging);
    let (topology, live, is_playing) = (world.topology(), world.bounds()?, speed.is_some());
    let opened = Opened {
        board,
        topology,
        live,
        staging,
        speed: speed.unwrap_or(Speed::FOR_PATTERNS),
        is_playing,
        kind,
        left_out: world.life().map(|life| life.header().left_out.clone()).unwrap_or_default(),
    };
    Ok((Timeline::new(world, settings)?, opened))
}

/// A board that was opened from a file has that file's path for its title.
fn file_of(timeline: &mut Timeline) -> Option<PathBuf> {
    let path = Path::new(timeline.world().title());
    (FileKind::of(path).is_ok() && path.is_file()).then(|| path.to_owned())
}

impl Session {
    pub(super) fn new(
        first: Opening,
        settings: Settings,
        gpu: &Gpu,
        published: Arc<Mutex<Picture>>,
        courier: Courier,
    ) -> Result<Self, Error> {
        let (mut timeline, opened) = open(first, settings.clone(), 1)?;
        courier.send(Command::Opened(opened));
        Ok(Self {
            file: file_of(&mut timeline),
            timeline,
            // These were meant for the first board alone.
            settings: Settings {
                size: None,
                rule: None,
                engine: None,
                terrain: None,
                rings: Default::default(),
                ..settings
            },
            courier,
            heard: 0,
            board: 1,
            lease: Arc::default(),
            studio: Studio::new(gpu, published),
            is_behind: false,
            meter: Meter::new(Instant::now()),
            motion: Motion::Paused,
            series: Series::default(),
            fork: None,
            object: None,
            probe: None,
            carried: None,
            saved: None,
            rescued: None,
            is_start_safe: true,
            pauses_when_settled: false,
            watch: None,
        })
    }

    /// If that fails, the board stays as it is.
    pub fn open(&mut self, opening: Opening) -> Result<Opened, Error> {
        let opened;
        (self.timeline, opened) = open(opening, self.settings.clone(), self.board + 1)?;
        (self.board, self.motion) = (opened.board, Motion::Paused);
        (self.series, self.fork, self.object, self.saved, self.lease) = Default::default();
        (self.carried, self.rescued, self.file) = (None, None, file_of(&mut self.timeline));
        self.is_start_safe = true;
        self.probe = opened.staging.as_ref().and_then(|staging| staging.probe);
        self.studio.forget();
        self.watch_anew();
        Ok(opened)
    }

    /// Opens a finished weave as a board of Life, which is as unsaved as the weave was.
    pub fn bring_to_life(&mut self) -> Result<Option<Opened>, Error> {
        let was_dirty = self.is_dirty();
        let Facet::Weave(weaving) = self.timeline.world().facet() else { return Ok(None) };
        let Some(start) = weaving.as_life()? else { return Ok(None) };
        let opened = self.open(Opening::new(|_| Ok(start.into())))?;
        self.is_start_safe = !was_dirty;
        Ok(Some(opened))
    }

    /// A fork cannot go back beyond its start.
    pub fn seek(&mut self, generation: Generation) {
        self.fork.take_if(|(fork, _)| generation < fork.twin.standing().first);
        self.timeline.seek(generation);
        self.watch_anew();
    }

    /// From where it is, or is heading.
    pub fn seek_by(&mut self, generations: i64) {
        let from = self.timeline.standing().goal.unwrap_or(self.timeline.generation());
        self.seek(Generation(from.0.saturating_add_signed(generations.into())));
    }

    /// Both worlds of a fork are edited.
    pub fn edit(&mut self, edit: Edit, continues: bool) -> Result<(), Error> {
        self.timeline.halt()?;
        let rule = self.timeline.world().life().map(|life| life.header().rule);
        if rule.is_some_and(|rule| edit == Edit::Rule(rule)) {
            return Ok(());
        }
        let edits_ahead = self.timeline.standing().edits_ahead;
        self.timeline.edit(edit.clone(), continues)?;
        if edits_ahead > 0 {
            self.courier.send(Command::EditsCutOff(edits_ahead));
        }
        let now = self.timeline.generation();
        self.series.cut(now);
        self.watch_anew();
        let Some((mut fork, mut series)) = self.fork.take() else { return Ok(()) };
        fork.twin.seek(now);
        fork.twin.arrive()?;
        if matches!(edit, Edit::Move(..)) {
            fork.forget();
        }
        fork.twin.edit(edit, continues)?;
        series.cut(now);
        self.fork = Some((fork, series));
        Ok(())
    }

    /// An edit that leaves a saved board counting as saved.
    pub fn demonstrate(&mut self, edit: Edit) -> Result<(), Error> {
        let was_dirty = self.is_dirty();
        self.edit(edit, false)?;
        self.saved = if was_dirty { self.saved } else { Some(self.timeline.standing().revision) };
        Ok(())
    }

    /// Undoes or redoes, which ends a fork.
    pub fn revise(&mut self, how: fn(&mut Timeline)) {
        how(&mut self.timeline);
        if let Some(generation) = self.timeline.standing().goal {
            self.fork = None;
            self.series.cut(generation);
            self.watch_anew();
        }
    }

    /// Starts a fork at a cell, or ends it.
    pub fn fork(&mut self, cell: Option<Point>) -> Result<(), Error> {
        self.fork = None;
        let fork = cell.map(|cell| Fork::new(&mut self.timeline, cell)).transpose()?.flatten();
        self.fork = fork.map(|fork| (fork, Series::default()));
        Ok(())
    }

    pub fn inspect(&mut self, cell: Point, slack: i64) -> Result<Option<Finding>, Error> {
        let now = self.timeline.generation();
        let finding = self
            .timeline
            .world()
            .life()
            .map(|life| life.object_at(cell, slack))
            .transpose()?
            .flatten();
        self.object = if let Some(Finding::Object(sighting)) = &finding {
            Some((sighting.clone(), now))
        } else {
            None
        };
        Ok(finding)
    }

    pub fn use_engine(&mut self, engine: Option<EngineKind>) -> Result<(), Error> {
        self.timeline.rehouse(Settings { engine, ..self.settings.clone() })
    }

    /// The window has a new device, because the old one failed.
    pub fn reattach(&mut self, gpu: Gpu) -> Result<(), Error> {
        self.studio.reattach(&gpu);
        self.settings.gpu = Some(gpu);
        if self.timeline.world().engine_kind() == EngineKind::Gpu {
            self.fall_back()
        } else {
            Ok(())
        }
    }

    fn fall_back(&mut self) -> Result<(), Error> {
        self.fork = None;
        self.timeline.fall_back()?;
        self.courier.send(Command::FellBack);
        Ok(())
    }

    /// Gets over an error. Unless that makes it good, the window is told with `report`.
    pub(super) fn cope(&mut self, error: Error, report: fn(String) -> Command) {
        if let Error::Panicked(_) = error {
            return self.recover(error);
        }
        let was_on_it = self.timeline.world().engine_kind() == EngineKind::Gpu;
        let command = report(error.to_string());
        if error.is_of_the_device() && was_on_it && unpanicked(|| self.fall_back()).is_ok() {
            if matches!(command, Command::Failed(_)) {
                self.courier.send(Command::Interrupted);
            }
            return;
        }
        if matches!(command, Command::Halted(_)) {
            (self.motion, self.fork) = (Motion::Paused, None);
            // What went wrong once would again, so a second failure here says nothing new.
            _ = unpanicked(|| self.timeline.halt().and_then(|()| self.publish()));
        }
        self.courier.send(command);
    }

    /// After a panic the world may be in any state, so it is replayed from its last checkpoint. The
    /// fault may strike again, so unsaved edits go to a file as well.
    fn recover(&mut self, error: Error) {
        (self.motion, self.fork, self.carried) = (Motion::Paused, None, None);
        let now = self.timeline.generation();
        if unpanicked(|| self.timeline.fall_back()).is_err() {
            return self.courier.send(Command::Doomed(error));
        }
        let rescued = unpanicked(|| self.rescue());
        self.timeline.seek(now);
        _ = unpanicked(|| self.timeline.arrive().and_then(|()| self.publish()));
        self.courier.send(Command::Halted(match rescued {
            Ok(Some(path)) => format!("{error}; your edits are kept in {}", path.display()),
            Ok(None) => error.to_string(),
            Err(cause) => format!("{error}; your edits could not be kept in a file: {cause}"),
        }));
    }
}

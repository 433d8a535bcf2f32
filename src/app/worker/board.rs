//! Opens a board, and moves through its timeline, edits it and forks it.

use std::path::{Path, PathBuf};

use super::Worker;
use super::running::RunMode;
use crate::app::opening::{BoardSource, Opening};
use crate::app::pace::Speed;
use crate::app::protocol::{BoardId, Event, Opened};
use crate::app::series::Series;
use crate::census::Finding;
use crate::engine::EngineKind;
use crate::formats::FileKind;
use crate::geometry::Point;
use crate::pattern::Generation;
use crate::simulation::{Edit, Error, Fork, Origin, Settings, Timeline, World};

/// Reads a board and starts its timeline.
pub(super) fn open(
    opening: Opening,
    settings: &Settings,
    board: BoardId,
) -> Result<(Timeline, Opened), Error> {
    let Opening { source, overrides, speed, staging } = opening;
    let settings = overrides.over(settings);
    let origin = match source {
        BoardSource::Unread(source) => {
            source.read_within(settings.budget().available(), &settings)?
        }
        BoardSource::Read(origin) => *origin,
    };
    let is_soup = matches!(&origin, Origin::Life(start) if start.contents.is_none());
    let mut world = origin.open(&settings)?;
    let speed = speed.or(match world {
        World::Life(_) => is_soup.then_some(Speed::FOR_SOUPS),
        World::Garden(_) => Some(Speed::FOR_GARDENS),
        World::Weave(_) => Some(Speed::at_least(60)),
    });
    let opened = Opened {
        board,
        kind: world.kind(),
        topology: world.topology(),
        lattice: world.lattice(),
        live: world.bounds()?,
        staging,
        speed: speed.unwrap_or(Speed::FOR_PATTERNS),
        is_playing: speed.is_some(),
        left_out: world.life().map(|life| life.header().left_out.clone()).unwrap_or_default(),
    };
    Ok((Timeline::new(world, settings)?, opened))
}

/// Returns the file that a board was opened from, if any. Such a board has the file's path as its title.
pub(super) fn file_of(timeline: &mut Timeline) -> Option<PathBuf> {
    let path = Path::new(timeline.world().title());
    (FileKind::of(path).is_ok() && path.is_file()).then(|| path.to_owned())
}

impl Worker {
    /// Replaces the board with a new one. If opening fails, the old board stays as it is.
    pub fn open(&mut self, opening: Opening) -> Result<Opened, Error> {
        let opened;
        (self.timeline, opened) = open(opening, &self.settings, BoardId(self.board.0 + 1))?;
        (self.board, self.run_mode) = (opened.board, RunMode::Paused);
        (self.series, self.fork, self.object, self.saved) = Default::default();
        (self.moved_selection, self.rescued, self.file) = (None, None, file_of(&mut self.timeline));
        self.is_start_safe = true;
        self.probe = opened.staging.as_ref().and_then(|staging| staging.probe);
        self.publisher.forget();
        self.restart_watch();
        Ok(opened)
    }

    /// Opens a finished weave as a board of Life, which is as unsaved as the weave was.
    pub fn bring_to_life(&mut self) -> Result<Option<Opened>, Error> {
        let was_dirty = self.is_dirty();
        let Some(weaving) = self.timeline.world().weave() else { return Ok(None) };
        let Some(start) = weaving.as_life()? else { return Ok(None) };
        let opened = self.open(Opening::of_origin(start))?;
        self.is_start_safe = !was_dirty;
        Ok(Some(opened))
    }

    /// Heads for a generation. Going back to before the start of a fork ends that fork.
    pub fn seek(&mut self, generation: Generation) {
        self.fork.take_if(|(fork, _)| generation < fork.twin.status().first);
        self.timeline.seek(generation);
        self.restart_watch();
    }

    /// Seeks relative to the current generation or, during a seek, relative to its goal.
    pub fn seek_by(&mut self, generations: i64) {
        let from = self.timeline.status().goal.unwrap_or(self.timeline.generation());
        self.seek(Generation(from.0.saturating_add_signed(generations.into())));
    }

    /// Edits the board, and the twin too if there is a fork.
    pub fn edit(&mut self, edit: Edit, continues: bool) -> Result<(), Error> {
        if let (Edit::Rule(rule), Some(life)) = (&edit, self.timeline.world().life())
            && *rule == life.header().rule
        {
            return Ok(());
        }
        let edits_ahead = self.timeline.status().edits_ahead;
        self.timeline.edit(edit.clone(), continues)?;
        if edits_ahead > 0 {
            self.outbox.report(Event::EditsCutOff(edits_ahead));
        }
        let now = self.timeline.generation();
        self.series.cut(now);
        self.restart_watch();
        let Some((mut fork, mut series)) = self.fork.take() else { return Ok(()) };
        if matches!(edit, Edit::Move(..)) {
            fork.forget();
        }
        fork.twin.edit(edit, continues)?;
        series.cut(now);
        self.fork = Some((fork, series));
        Ok(())
    }

    /// Makes an edit that leaves a saved board counting as saved.
    pub fn apply_demo_edit(&mut self, edit: Edit) -> Result<(), Error> {
        let was_dirty = self.is_dirty();
        self.edit(edit, false)?;
        self.saved = if was_dirty { self.saved } else { Some(self.timeline.status().revision) };
        Ok(())
    }

    /// Undoes or redoes, which ends a fork.
    pub fn revise(&mut self, how: fn(&mut Timeline)) {
        how(&mut self.timeline);
        if let Some(generation) = self.timeline.status().goal {
            self.fork = None;
            self.series.cut(generation);
            self.restart_watch();
        }
    }

    /// Starts a fork at a cell or, given `None`, ends the fork.
    pub fn fork(&mut self, cell: Option<Point>) -> Result<(), Error> {
        self.fork = None;
        let fork = cell.map(|cell| Fork::new(&mut self.timeline, cell)).transpose()?.flatten();
        self.fork = fork.map(|fork| (fork, Series::default()));
        Ok(())
    }

    pub fn inspect(&mut self, cell: Point, slack: i64) -> Result<Option<Finding>, Error> {
        let now = self.timeline.generation();
        // A click is also how the window is given the focus, so it is no mistake under a rule that has no objects.
        let finding = self
            .timeline
            .world()
            .life()
            .and_then(|life| life.check_census().is_ok().then_some(life))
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
        self.timeline.switch_engine(Settings { engine, ..self.settings.clone() })
    }
}

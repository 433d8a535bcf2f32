//! Saves the board, and tells whether it has unsaved edits.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Worker;
use crate::app::protocol::SaveOptions;
use crate::app::worker::unpanicked;
use crate::formats::FileKind;
use crate::pattern::LeftOut;
use crate::progress::Progress;
use crate::simulation::{Error, World};

impl Worker {
    /// Saves the board, and returns what the file leaves out.
    pub fn save(&mut self, path: &Path, how: SaveOptions) -> Result<BTreeSet<LeftOut>, Error> {
        let world = self.timeline.world();
        match world.life().filter(|_| how.may_lose) {
            Some(life) => life.save_over(path, Progress::UNWATCHED)?,
            None => world.save(path, Progress::UNWATCHED)?,
        }
        (self.saved, self.is_start_safe) = (Some(self.timeline.status().shown_revision), false);
        self.file = Some(path.to_owned());
        let life = self.timeline.world().life().zip(FileKind::of(path).ok());
        life.map_or(Ok(BTreeSet::new()), |(life, kind)| life.left_out_of(kind.format))
    }

    /// Saves any unsaved edits under a new name, beside the board's own file if it has one. This is for when
    /// the window may be unable to go on.
    pub fn rescue(&mut self) -> Result<Option<PathBuf>, Error> {
        let revision = self.timeline.status().revision;
        if !self.is_dirty() {
            return Ok(None);
        } else if let Some((_, path)) =
            self.rescued.as_ref().filter(|it| it.0 == revision && it.1.exists())
        {
            return Ok(Some(path.clone()));
        }
        // The second try is on the CPU, because a device may have failed without saying so, or a replay may
        // have had no memory to spare beside the board.
        let path = self.save_every_edit().or_else(|_| {
            self.timeline.fall_back()?;
            self.save_every_edit()
        })?;
        self.rescued = Some((revision, path.clone()));
        Ok(Some(path))
    }

    fn save_every_edit(&mut self) -> Result<PathBuf, Error> {
        unpanicked(|| {
            self.timeline.reach_every_edit()?;
            let own_file = self.file.as_deref();
            let Some(weaving) = self.timeline.world().weave() else {
                return self.timeline.world().rescue(own_file, Progress::UNWATCHED);
            };
            let mut copy = weaving.copy()?;
            copy.solver.finish()?;
            World::Weave(copy).rescue(own_file, Progress::UNWATCHED)
        })
    }

    pub fn is_dirty(&self) -> bool {
        let timeline_status = self.timeline.status();
        self.saved != Some(timeline_status.revision)
            && (timeline_status.can_undo || !self.is_start_safe)
    }
}

//! Saving the board, and knowing whether it needs it.

use std::path::{Path, PathBuf};

use super::Session;
use crate::engine::EngineKind;
use crate::formats;
use crate::simulation::{Error, Facet};

impl Session {
    pub fn save(&mut self, path: &Path) -> Result<(), Error> {
        self.timeline.halt()?;
        self.timeline.world().save(path, &|| false)?;
        (self.saved, self.is_start_safe) = (Some(self.timeline.standing().shown_revision), false);
        Ok(())
    }

    /// Saves a board that is about to be dropped, so at a generation that has every edit in it.
    pub fn save_last(&mut self, path: &Path) -> Result<(), Error> {
        self.timeline.reach_every_edit()?;
        self.save(path)
    }

    /// For when the window cannot go on: saves unsaved edits under a new name, in the current folder
    /// or else the temporary one.
    pub fn rescue(&mut self) -> Result<Option<PathBuf>, Error> {
        if !self.is_dirty() {
            return Ok(None);
        }
        if self.timeline.world().engine_kind() == EngineKind::Gpu {
            self.timeline.fall_back()?;
        }
        self.timeline.reach_every_edit()?;
        if let Facet::Weave(weaving) = self.timeline.world().facet() {
            weaving.loom.finish()?;
        }
        let extension = self.timeline.world().safest_extension();
        let mut save_in = |folder: &Path| {
            let name = |number| folder.join(format!("toruslife-rescued-{number}.{extension}"));
            let path = formats::unused_name(name);
            self.save(&path).map(|()| Some(path))
        };
        save_in(Path::new("")).or_else(|_| save_in(&std::env::temp_dir()))
    }

    pub fn is_dirty(&self) -> bool {
        let standing = self.timeline.standing();
        self.saved != Some(standing.revision) && (standing.can_undo || !self.is_start_safe)
    }
}

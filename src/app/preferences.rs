//! What the window remembers from one run to the next.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::text::Language;
use crate::app::actions::Switch;
use crate::config;
use crate::render::Theme;

const VERSION: u32 = 1;

/// The settings and the collection that are kept in the user's file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub theme: Theme,
    /// The chosen language, or `None` to use the system's.
    pub language: Option<Language>,
    pub plot: bool,
    pub minimap: bool,
    pub explainer: bool,
    pub pause_when_settled: bool,
    /// The apgcodes of the objects that the user has named or counted.
    pub caught: BTreeSet<String>,
}

impl Default for Preferences {
    fn default() -> Self {
        let (theme, language, caught) = Default::default();
        Self {
            theme,
            language,
            plot: true,
            minimap: true,
            explainer: true,
            pause_when_settled: false,
            caught,
        }
    }
}

impl Preferences {
    pub fn is_on(&self, switch: Switch) -> bool {
        match switch {
            Switch::Plot => self.plot,
            Switch::Minimap => self.minimap,
            Switch::Explainer => self.explainer,
            Switch::PauseWhenSettled => self.pause_when_settled,
        }
    }

    pub fn toggle(&mut self, switch: Switch) {
        *match switch {
            Switch::Plot => &mut self.plot,
            Switch::Minimap => &mut self.minimap,
            Switch::Explainer => &mut self.explainer,
            Switch::PauseWhenSettled => &mut self.pause_when_settled,
        } ^= true;
    }

    /// Loads the preferences. Also returns the new name of the file, if it had to be set aside.
    pub fn load(path: &Path) -> (Self, Option<PathBuf>) {
        let set_aside = config::set_aside::<Self>(path, VERSION).ok().flatten();
        (config::load(path, VERSION).unwrap_or_default(), set_aside)
    }

    /// Saves the preferences, keeping any objects that another window has added to the collection meanwhile.
    pub fn store(mut self, path: &Path) -> io::Result<()> {
        self.caught.extend(config::load::<Self>(path, VERSION).unwrap_or_default().caught);
        config::store(path, VERSION, &self)
    }
}

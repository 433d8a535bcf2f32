//! The theme, the language and the switches, and keeping them in the user's file.

use std::path::PathBuf;

use egui::Context;

use crate::app::link::Link;
use crate::app::preferences::Preferences;
use crate::app::protocol::Task;
use crate::app::text::{self, Language, t};
use crate::app::workbench::notices::Notices;
use crate::render::Theme;

/// The user's preferences, and the theme and language that are in use.
pub struct Appearance {
    /// The theme in use. A theme that was given at launch is not saved in the preferences.
    pub theme: Theme,
    pub preferences: Preferences,
    /// The file in which the preferences are kept, and what it holds.
    stored: Option<(PathBuf, Preferences)>,
    /// The language that was last wanted, and the one that is shown, which is English if fonts are missing.
    language: Option<(Language, Language)>,
}

impl Appearance {
    pub fn load(path: Option<PathBuf>, theme: Option<Theme>, notices: &mut Notices) -> Self {
        let (preferences, set_aside) = path.as_deref().map(Preferences::load).unwrap_or_default();
        if let Some(path) = set_aside {
            notices.warn(t!("settings-set-aside", path = path.display()));
        }
        Self {
            theme: theme.unwrap_or(preferences.theme),
            stored: path.map(|path| (path, preferences.clone())),
            preferences,
            language: None,
        }
    }

    pub fn next_theme(&mut self) {
        self.theme = self.theme.next();
        self.preferences.theme = self.theme;
    }

    pub fn next_language(&mut self) {
        let is_chinese = self.language.is_some_and(|(wanted, _)| wanted == Language::Chinese);
        self.preferences.language =
            Some(if is_chinese { Language::English } else { Language::Chinese });
    }

    /// Makes the next frame check the fonts again, as it must after the egui context has been replaced.
    pub fn forget_fonts(&mut self) {
        self.language = None;
    }

    /// Sets the language for this frame.
    pub fn choose_language(&mut self, context: &Context, notices: &mut Notices) {
        let last_wanted = self.language.map(|(wanted, _)| wanted);
        let wanted =
            self.preferences.language.or(last_wanted).unwrap_or_else(Language::of_the_system);
        if last_wanted != Some(wanted) {
            let shown = if wanted.can_be_shown(context) { wanted } else { Language::English };
            self.language = Some((wanted, shown));
            if shown != wanted {
                text::set_language(shown);
                notices.say(t!("no-font"));
            }
        }
        self.language.into_iter().for_each(|(_, shown)| text::set_language(shown));
    }

    pub fn store_if_changed(&mut self, link: &mut Link) {
        if let Some((path, stored)) = self.stored.as_mut().filter(|it| it.1 != self.preferences) {
            stored.clone_from(&self.preferences);
            link.send(Task::StorePreferences(path.clone(), stored.clone()));
        }
    }
}

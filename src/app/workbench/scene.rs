//! A read-only view of the workbench's parts, for the code that only draws them.

use crate::app::actions::Action;
use crate::app::preferences::Preferences;
use crate::app::status::Status;
use crate::app::workbench::playback::Playback;
use crate::app::workbench::pointer::Pointer;
use crate::app::workbench::viewport::Viewport;
use crate::render::Theme;

/// The state of the workbench that one frame is drawn from.
pub struct Scene<'a> {
    pub status: &'a Status,
    pub viewport: &'a Viewport,
    pub pointer: &'a Pointer,
    pub playback: &'a Playback,
    pub preferences: &'a Preferences,
    pub theme: Theme,
    pub adapter: &'a str,
}

impl Scene<'_> {
    pub fn is_on(&self, action: Action) -> bool {
        match action {
            Action::Toggle(switch) => self.preferences.is_on(switch),
            Action::Follow => self.viewport.follows,
            _ => false,
        }
    }

    pub fn can(&self, action: Action) -> bool {
        match action {
            _ if !action.suits(self.status.details.kind()) => false,
            Action::History => {
                self.status.life().is_some_and(|life| life.rule.with_history_toggled().is_some())
            }
            Action::Palette => self.status.life().is_some_and(|life| life.rule.states() > 2),
            Action::Undo => self.status.timeline_status.can_undo,
            Action::Redo => self.status.timeline_status.can_redo,
            Action::Cut | Action::Copy | Action::Delete | Action::Fill => {
                self.pointer.selection.is_some()
            }
            Action::Rotate | Action::FlipAcross | Action::FlipDown => {
                self.pointer.selection.is_some() || self.pointer.held.is_some()
            }
            _ => true,
        }
    }
}

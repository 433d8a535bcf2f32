//! Keys, pastes and dropped files, and telling a shortcut from what is being typed.

use egui::{Context, Event};

use crate::app::actions::{Action, Panel};
use crate::app::intent::Intent;
use crate::app::opening::Opening;
use crate::app::workbench::overlay::Overlay;

/// A field takes the focus within this many frames of being asked for, if it ever does.
const FRAMES_TO_FOCUS: u8 = 4;

/// Keys that are meant for a field which does not have the focus yet. On a slow frame they arrive together
/// with the key that opens the field.
#[derive(Default)]
struct TypeAhead {
    events: Vec<Event>,
    frames_left: u8,
}

/// The state that is needed to tell shortcuts from typing.
#[derive(Default)]
pub struct Keyboard {
    type_ahead: TypeAhead,
    /// Whether a text field had the focus in the last frame. The key that leaves a field is not a shortcut.
    was_typing: bool,
}

fn is_typing(event: &Event) -> bool {
    matches!(event, Event::Key { .. } | Event::Text(_) | Event::Paste(_))
}

impl Keyboard {
    pub fn listen(&mut self, context: &Context, overlay: &mut Overlay) -> Vec<Intent> {
        let dropped = context
            .input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        let mut intents = Vec::from_iter(dropped.map(|path| Intent::open(Opening::of(path))));
        let is_in_a_field = context.text_edit_focused();
        let was_in_a_field = std::mem::replace(&mut self.was_typing, is_in_a_field);
        if !is_in_a_field && !was_in_a_field && is_typing_in_the_library(context, overlay) {
            overlay.panels.library.wants_focus = true;
            self.type_ahead.frames_left = FRAMES_TO_FOCUS;
        }
        if self.type_ahead.buffer_keys(context, is_in_a_field)
            || overlay.dialog.is_some()
            || is_in_a_field
            || was_in_a_field
        {
            return intents;
        }
        // No widget may keep the focus: Tab and the arrows are shortcuts, and it would take Space as well.
        context.memory_mut(|memory| {
            memory.move_focus(egui::FocusDirection::None);
            memory.stop_text_input();
        });
        let mut events = context.input(|input| input.events.clone()).into_iter().peekable();
        while let Some(event) = events.next() {
            let action = Action::of_event(&event);
            intents.extend(match event {
                Event::Paste(text) => Some(Intent::PasteText(text)),
                _ => action.map(Intent::Do),
            });
            if action.is_some_and(|action| opens_a_field(action, overlay)) {
                // The shortcut's key is followed by a text event, which must not reach the field.
                events.next_if(|event| matches!(event, Event::Text(_)));
                let events = events.filter(is_typing).collect();
                self.type_ahead = TypeAhead { events, frames_left: FRAMES_TO_FOCUS };
                break;
            }
        }
        intents
    }
}

fn opens_a_field(action: Action, overlay: &Overlay) -> bool {
    match action {
        Action::Show(Panel::Library) => !overlay.shows(Panel::Library),
        _ => matches!(action, Action::GoTo | Action::Rule),
    }
}

/// Whether a letter has been typed with the pointer over the library. A click in the library takes the focus
/// from its search box, but such a letter is still meant for that box.
fn is_typing_in_the_library(context: &Context, overlay: &Overlay) -> bool {
    let column = context.memory(|memory| memory.area_rect(egui::Id::unique("column")));
    let is_a_letter =
        |event: &Event| matches!(event, Event::Text(it) if it.starts_with(char::is_alphanumeric));
    overlay.shows(Panel::Library)
        && overlay.dialog.is_none()
        && column.zip(context.pointer_hover_pos()).is_some_and(|(it, place)| it.contains(place))
        && context.input(|input| input.events.iter().any(is_a_letter))
}

impl TypeAhead {
    /// Buffers this frame's keys until the field has the focus, and then hands it all of them. Returns
    /// whether it is still waiting.
    fn buffer_keys(&mut self, context: &Context, is_in_a_field: bool) -> bool {
        if self.frames_left == 0 {
            return false;
        }
        self.frames_left = if is_in_a_field { 0 } else { self.frames_left - 1 };
        context
            .input_mut(|input| self.events.extend(input.events.extract_if(.., |it| is_typing(it))));
        if is_in_a_field {
            context.input_mut(|input| input.events.append(&mut self.events));
        } else if self.frames_left == 0 {
            self.events.clear();
        }
        context.request_repaint();
        !is_in_a_field
    }
}

//! What the user can ask for, and the one table of keys that the buttons and the help also read.

use egui::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    PlayOrPause,
    Step,
    BigStep,
    Slower,
    Faster,
    ZoomOut,
    ZoomIn,
    Fit,
    NextTheme,
    Screenshot,
    ToggleRecording,
    ToggleOverlay,
    ToggleHelp,
}

pub struct Binding {
    pub action: Action,
    keys: &'static [Key],
    /// Whether holding the key down repeats it.
    repeats: bool,
    pub key_name: &'static str,
    pub meaning: &'static str,
}

const fn bind(
    action: Action,
    keys: &'static [Key],
    repeats: bool,
    key_name: &'static str,
    meaning: &'static str,
) -> Binding {
    Binding { action, keys, repeats, key_name, meaning }
}

pub const BINDINGS: &[Binding] = &[
    bind(Action::PlayOrPause, &[Key::Space, Key::Enter], false, "Space", "Play or pause"),
    bind(Action::Step, &[Key::ArrowRight], true, "Right", "Step one generation"),
    bind(Action::BigStep, &[Key::Tab], true, "Tab", "Step 100, or an outer one"),
    bind(Action::Slower, &[Key::Minus], true, "-", "Slower"),
    bind(Action::Faster, &[Key::Plus, Key::Equals], true, "+", "Faster"),
    bind(Action::ZoomOut, &[Key::OpenBracket], true, "[", "Zoom out"),
    bind(Action::ZoomIn, &[Key::CloseBracket], true, "]", "Zoom in"),
    bind(Action::Fit, &[Key::F], false, "F", "Fit the pattern"),
    bind(Action::NextTheme, &[Key::T], false, "T", "Next theme"),
    bind(Action::Screenshot, &[Key::P], false, "P", "Save a picture"),
    bind(Action::ToggleRecording, &[Key::V], false, "V", "Start or stop a video"),
    bind(Action::ToggleOverlay, &[Key::H], false, "H", "Hide or show the overlay"),
    bind(Action::ToggleHelp, &[Key::Questionmark, Key::F1], false, "?", "List the keys"),
];

impl Action {
    /// What it does, and its key.
    pub fn hint(self) -> String {
        let binding = BINDINGS.iter().find(|binding| binding.action == self);
        binding
            .map(|binding| format!("{} ({})", binding.meaning, binding.key_name))
            .unwrap_or_default()
    }

    pub fn of_event(event: &egui::Event) -> Option<Self> {
        let &egui::Event::Key { key, pressed: true, repeat, modifiers, .. } = event else {
            return None;
        };
        let binding = BINDINGS.iter().find(|binding| binding.keys.contains(&key))?;
        (!modifiers.command && (binding.repeats || !repeat)).then_some(binding.action)
    }
}

//! What the user can ask for by name, and the one table from which keys, menus and help are made.

use Chord::{Ctrl, CtrlShift, Plain};
use egui::{Event, Key};

use super::text::t;
use crate::simulation::WorldKind;

/// A command that has a menu entry or a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    New,
    Open,
    Save,
    Screenshot,
    Video,
    Quit,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    SelectAll,
    Delete,
    Fill,
    Rotate,
    FlipAcross,
    FlipDown,
    Clear,
    Cancel,
    Play,
    Step,
    Back,
    BigStep,
    Reset,
    GoTo,
    Slower,
    Faster,
    Rule,
    /// Turns a two-state rule into its History rule, or any rule with marks back.
    History,
    Palette,
    ZoomIn,
    ZoomOut,
    Fit,
    Follow,
    Theme,
    Language,
    Overlay,
    Toggle(Switch),
    Show(Panel),
    /// Chooses the tool at this index in the toolbar.
    Tool(usize),
}

/// A preference that is on or off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    Plot,
    Minimap,
    Explainer,
    PauseWhenSettled,
}

/// A panel that can be shown at the right of the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Panel {
    Library,
    Census,
    Collection,
    Garden,
    Weave,
    Lab,
    Tour,
    Engines,
    Keys,
}

/// A menu of the menu bar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Menu {
    File,
    Edit,
    Run,
    View,
    Explore,
}

impl Menu {
    pub const ALL: [Self; 5] = [Self::File, Self::Edit, Self::Run, Self::View, Self::Explore];

    pub fn title(self) -> String {
        t!(["menu-file", "menu-edit", "menu-run", "menu-view", "menu-explore"][self as usize])
    }

    pub fn bindings(self) -> &'static [Binding] {
        [FILE, EDIT, RUN, VIEW, EXPLORE][self as usize]
    }
}

#[derive(Clone, Copy)]
enum Chord {
    Plain(Key),
    Ctrl(Key),
    CtrlShift(Key),
}

/// An action, with its label and its keys.
pub struct Binding {
    pub action: Action,
    /// The name of the message that labels it.
    label: &'static str,
    chords: &'static [Chord],
}

const fn bind(action: Action, label: &'static str, chords: &'static [Chord]) -> Binding {
    Binding { action, label, chords }
}

const FILE: &[Binding] = &[
    bind(Action::New, "do-new", &[Ctrl(Key::N)]),
    bind(Action::Open, "do-open", &[Ctrl(Key::O)]),
    bind(Action::Save, "do-save", &[Ctrl(Key::S)]),
    bind(Action::Screenshot, "do-screenshot", &[Plain(Key::P)]),
    bind(Action::Video, "do-video", &[Plain(Key::V)]),
    bind(Action::Quit, "do-quit", &[Ctrl(Key::Q)]),
];

const EDIT: &[Binding] = &[
    bind(Action::Undo, "do-undo", &[Ctrl(Key::Z)]),
    bind(Action::Redo, "do-redo", &[Ctrl(Key::Y), CtrlShift(Key::Z)]),
    bind(Action::Cut, "do-cut", &[Ctrl(Key::X)]),
    bind(Action::Copy, "do-copy", &[Ctrl(Key::C)]),
    bind(Action::Paste, "do-paste", &[Ctrl(Key::V)]),
    bind(Action::SelectAll, "do-select-all", &[Ctrl(Key::A)]),
    bind(Action::Delete, "do-delete", &[Plain(Key::Delete), Plain(Key::Backspace)]),
    bind(Action::Fill, "do-fill", &[Ctrl(Key::Num5)]),
    bind(Action::Rotate, "do-rotate", &[Plain(Key::Period)]),
    bind(Action::FlipAcross, "do-flip-across", &[Plain(Key::X)]),
    bind(Action::FlipDown, "do-flip-down", &[Plain(Key::Y)]),
    bind(Action::Clear, "do-clear", &[Plain(Key::R)]),
    bind(Action::Cancel, "do-cancel", &[Plain(Key::Escape)]),
];

const RUN: &[Binding] = &[
    bind(Action::Play, "do-play", &[Plain(Key::Space), Plain(Key::Enter)]),
    bind(Action::Step, "do-step", &[Plain(Key::ArrowRight)]),
    bind(Action::Back, "do-back", &[Plain(Key::ArrowLeft)]),
    bind(Action::BigStep, "do-big-step", &[Plain(Key::Tab)]),
    bind(Action::Reset, "do-reset", &[Plain(Key::Home), Ctrl(Key::R)]),
    bind(Action::GoTo, "do-go-to", &[Plain(Key::G)]),
    bind(Action::Slower, "do-slower", &[Plain(Key::Minus)]),
    bind(Action::Faster, "do-faster", &[Plain(Key::Plus), Plain(Key::Equals)]),
    bind(Action::Toggle(Switch::PauseWhenSettled), "do-pause-when-settled", &[]),
    bind(Action::Rule, "do-rule", &[Plain(Key::U)]),
    bind(Action::History, "do-history", &[Plain(Key::J)]),
    bind(Action::Show(Panel::Engines), "do-engines", &[Plain(Key::E)]),
];

const VIEW: &[Binding] = &[
    bind(Action::ZoomIn, "do-zoom-in", &[Plain(Key::CloseBracket)]),
    bind(Action::ZoomOut, "do-zoom-out", &[Plain(Key::OpenBracket)]),
    bind(Action::Fit, "do-fit", &[Plain(Key::F)]),
    bind(Action::Follow, "do-follow", &[Plain(Key::O)]),
    bind(Action::Theme, "do-theme", &[Plain(Key::T)]),
    bind(Action::Palette, "do-palette", &[Plain(Key::K)]),
    bind(Action::Toggle(Switch::Plot), "do-plot", &[]),
    bind(Action::Toggle(Switch::Minimap), "do-minimap", &[Plain(Key::M)]),
    bind(Action::Toggle(Switch::Explainer), "do-explainer", &[]),
    bind(Action::Overlay, "do-overlay", &[Plain(Key::H)]),
    bind(Action::Language, "do-language", &[Ctrl(Key::L)]),
];

const EXPLORE: &[Binding] = &[
    bind(Action::Show(Panel::Library), "do-library", &[Plain(Key::L)]),
    bind(Action::Show(Panel::Census), "do-census", &[Plain(Key::C)]),
    bind(Action::Show(Panel::Collection), "do-collection", &[]),
    bind(Action::Show(Panel::Garden), "do-garden", &[Plain(Key::N)]),
    bind(Action::Show(Panel::Weave), "do-weave", &[Plain(Key::W)]),
    bind(Action::Show(Panel::Lab), "do-lab", &[Plain(Key::B)]),
    bind(Action::Show(Panel::Tour), "do-tour", &[]),
    bind(Action::Show(Panel::Keys), "do-keys", &[Plain(Key::Questionmark), Plain(Key::F1)]),
];

const TOOL_KEYS: [Key; 7] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7];

fn bindings() -> impl Iterator<Item = &'static Binding> {
    Menu::ALL.into_iter().flat_map(Menu::bindings)
}

impl Binding {
    pub fn label(&self) -> String {
        t!(self.label)
    }

    /// Returns the name of its first key, or an empty string if it has none.
    pub fn key_name(&self) -> String {
        let ctrl = if cfg!(target_os = "macos") { "Cmd+" } else { "Ctrl+" };
        let name = |key| match key {
            Key::ArrowLeft | Key::ArrowRight => key.name(),
            Key::Period => ">",
            _ => Key::symbol_or_name(key),
        };
        match self.chords.first() {
            None => String::new(),
            Some(&Plain(key)) => name(key).into(),
            Some(&Ctrl(key)) => [ctrl, name(key)].concat(),
            Some(&CtrlShift(key)) => [ctrl, "Shift+", name(key)].concat(),
        }
    }
}

impl Action {
    pub fn binding(self) -> Option<&'static Binding> {
        bindings().find(|binding| binding.action == self)
    }

    /// Whether holding its key down does it again and again.
    fn repeats(self) -> bool {
        use Action::*;
        matches!(self, Step | Back | BigStep | Slower | Faster | ZoomIn | ZoomOut | Undo | Redo)
    }

    /// Whether the action applies to a kind of world.
    pub fn suits(self, kind: WorldKind) -> bool {
        use Action::*;
        let is_only_for_life = matches!(
            self,
            Cut | Copy
                | Paste
                | SelectAll
                | Delete
                | Fill
                | Rotate
                | FlipAcross
                | FlipDown
                | Rule
                | History
                | Palette
                | Follow
                | Theme
        );
        kind == WorldKind::LIFE || !is_only_for_life && (self, kind) != (Clear, WorldKind::WEAVE)
    }

    pub fn of_event(event: &Event) -> Option<Self> {
        let (key, repeat, modifiers) = match *event {
            Event::Key { key, pressed: true, repeat, modifiers, .. } => (key, repeat, modifiers),
            Event::Cut => return Some(Self::Cut),
            Event::Copy => return Some(Self::Copy),
            _ => return None,
        };
        // Some keyboards need Shift for a plain key, so it counts only with Ctrl.
        let is_pressed = |chord: &Chord| match *chord {
            Plain(own) => own == key && !modifiers.command,
            Ctrl(own) => own == key && modifiers.command && !modifiers.shift,
            CtrlShift(own) => own == key && modifiers.command && modifiers.shift,
        };
        let action = bindings()
            .find(|binding| binding.chords.iter().any(is_pressed))
            .map(|binding| binding.action);
        let tool = TOOL_KEYS.iter().position(|&own| is_pressed(&Plain(own))).map(Self::Tool);
        action.or(tool).filter(|action| action.repeats() || !repeat)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_does_what_its_own_row_says() {
        for (binding, chord) in
            bindings().flat_map(|binding| binding.chords.iter().map(move |chord| (binding, *chord)))
        {
            let (Plain(key) | Ctrl(key) | CtrlShift(key)) = chord;
            let modifiers = egui::Modifiers {
                command: !matches!(chord, Plain(_)),
                shift: matches!(chord, CtrlShift(_)),
                ..Default::default()
            };
            let event =
                Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
            assert_eq!(Action::of_event(&event), Some(binding.action));
        }
    }
}

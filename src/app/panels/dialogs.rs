//! Questions that must be answered before anything else.

use std::path::{Path, PathBuf};

use egui::{Context, Key, RichText, Ui};

use super::new_board::NewBoard;
use super::rule_field::RuleField;
use super::widgets::{self, ACCENT, show_error};
use crate::app::actions::Action;
use crate::app::intent::{FileIntent, Intent, Leaving};
use crate::app::opening::Opening;
use crate::app::status::Status;
use crate::app::text::t;
use crate::figures::parse_count;
use crate::pattern::Generation;
use crate::rule::AnyRule;
use crate::simulation::{Edit, RuleFolders};

/// A modal dialog, with what has been entered in it.
pub enum Dialog {
    NewBoard(NewBoard),
    Rule(RuleField),
    /// The text that has been typed, and the earliest generation that can be gone to.
    GoTo(String, Generation),
    Path {
        text: String,
        to_save: bool,
        /// The board's own file, which may be saved over without a warning.
        own: Option<PathBuf>,
    },
    /// The patterns of an archive, which are at least two, and the index of the one to open.
    Archive {
        path: PathBuf,
        members: Vec<String>,
        chosen: usize,
    },
    /// A file that is about to be replaced, and a list of what it holds that the board does not.
    WouldLose(PathBuf, String),
    /// The user is about to leave a board that has unsaved edits.
    Unsaved(Option<Leaving>),
}

fn rule_field(status: &Status, is_alone: bool) -> RuleField {
    match status.life() {
        Some(life) => RuleField::new(&life.rule, life.rule_folders.clone(), is_alone),
        None => RuleField::new(&AnyRule::LIFE, RuleFolders::default(), is_alone),
    }
}

/// Shows a field that has the focus from the start, with its text selected.
fn only_field(ui: &mut Ui, text: &mut String, hint: String) {
    let field = egui::TextEdit::singleline(text)
        .hint_text(hint)
        .desired_width(f32::INFINITY)
        .margin(egui::vec2(8.0, 5.0));
    widgets::focus_if_free(field.show(ui), ui);
}

impl Dialog {
    pub fn new_board(status: &Status) -> Self {
        Self::NewBoard(NewBoard::new(rule_field(status, false)))
    }

    pub fn rule(status: &Status) -> Self {
        Self::Rule(rule_field(status, true))
    }

    pub fn go_to(first: Generation) -> Self {
        Self::GoTo(String::new(), first)
    }

    pub fn path(to_save: bool, suggestion: PathBuf, own: Option<PathBuf>) -> Self {
        Self::Path {
            text: if to_save { suggestion.display().to_string() } else { String::new() },
            to_save,
            own,
        }
    }

    /// Shows the dialog, and returns whether it stays open.
    pub fn show(&mut self, context: &Context, intents: &mut Vec<Intent>) -> bool {
        let modal =
            egui::Modal::new(egui::Id::unique("dialog")).frame(widgets::frame().inner_margin(18));
        let shown = modal.show(context, |ui| {
            ui.set_width(340.0);
            ui.spacing_mut().item_spacing.y = 8.0;
            let title = match self {
                Self::NewBoard(_) => "new-title",
                Self::Rule(_) => "rule-title",
                Self::Archive { .. } => "archive-title",
                Self::GoTo(..) => "go-to-title",
                Self::Path { to_save, .. } => ["open-title", "save-title"][usize::from(*to_save)],
                Self::WouldLose(..) => "would-lose-title",
                Self::Unsaved(_) => "unsaved-title",
            };
            ui.label(RichText::new(t!(title)).size(16.0).color(ACCENT));
            let (verb, answer) = self.contents(ui);
            ui.add_space(4.0);
            ui.horizontal(|ui| self.buttons(ui, verb, answer)).inner
        });
        let answer = if shown.should_close() {
            Some(Intent::Files(FileIntent::Cancel))
        } else {
            shown.inner
        };
        let stays = answer.is_none();
        intents.extend(answer);
        stays
    }

    /// Shows the dialog's body. Returns the message name of the main button, and what that would do.
    fn contents(&mut self, ui: &mut Ui) -> (&'static str, Option<Intent>) {
        match self {
            Self::NewBoard(board) => ("new-create", board.show(ui).map(Intent::open)),
            Self::Rule(field) => {
                let typed = field.show(ui).map(|typed| typed.without_a_grid(&field.text));
                let rule =
                    typed.and_then(|typed| typed.inspect_err(|cause| show_error(ui, cause)).ok());
                ("rule-change", rule.map(|rule| Intent::edit(Edit::Rule(rule))))
            }
            Self::Archive { path, members, chosen } => {
                egui::ScrollArea::vertical().max_height(300.0).auto_shrink([false, true]).show(
                    ui,
                    |ui| {
                        ui.spacing_mut().item_spacing.y = 2.0;
                        members
                            .iter()
                            .enumerate()
                            .for_each(|(at, name)| _ = ui.selectable_value(chosen, at, name));
                    },
                );
                ("path-open", Some(Intent::open(Opening::of(path.join(&members[*chosen])))))
            }
            Self::GoTo(text, first) => {
                only_field(ui, text, t!("go-to-hint"));
                let generation = parse_count(text.trim()).map(|count| Generation(count.into()));
                match generation {
                    Ok(generation) if generation < *first => {
                        show_error(ui, t!("go-to-too-early", first = first))
                    }
                    Err(cause) if !text.is_empty() => show_error(ui, cause),
                    _ => {}
                }
                (
                    "go-to-go",
                    generation.ok().filter(|generation| generation >= first).map(Intent::Seek),
                )
            }
            Self::Path { text, to_save, own } => {
                only_field(ui, text, t!("path-hint"));
                widgets::fine_print(
                    ui,
                    t!(
                        "path-folder",
                        folder = std::env::current_dir().unwrap_or_default().display()
                    ),
                );
                let path = Some(Path::new(text.trim())).filter(|path| !path.as_os_str().is_empty());
                match to_save {
                    false => ("path-open", path.map(|path| Intent::open(Opening::of(path)))),
                    true => (
                        if path.is_some_and(Path::exists) && path != own.as_deref() {
                            "path-replace"
                        } else {
                            "path-save"
                        },
                        path.map(|path| Intent::Files(FileIntent::SaveAs(path.into()))),
                    ),
                }
            }
            Self::WouldLose(path, what) => {
                ui.label(t!("would-lose-explained", path = path.display(), what = what));
                // Enter must not be the answer that loses something.
                ("would-lose-rename", Some(Intent::Do(Action::Save)))
            }
            Self::Unsaved(_) => {
                ui.label(t!("unsaved-explained"));
                ("unsaved-save", None)
            }
        }
    }

    fn buttons(&mut self, ui: &mut Ui, verb: &str, answer: Option<Intent>) -> Option<Intent> {
        let main = egui::Button::new(t!(verb)).selected(true);
        let is_ready = answer.is_some() || matches!(self, Self::Unsaved(_));
        // Replacing a file takes a click.
        let is_entered =
            is_ready && verb != "path-replace" && ui.input(|input| input.key_pressed(Key::Enter));
        let is_confirmed = ui.add_enabled(is_ready, main).clicked() || is_entered;
        let answer = match self {
            Self::Unsaved(then) if is_confirmed => {
                then.take().map(FileIntent::SaveAndLeave).map(Intent::Files)
            }
            Self::Unsaved(then) => ui
                .button(t!("unsaved-discard"))
                .clicked()
                .then(|| then.take().map(FileIntent::LeaveUnsaved).map(Intent::Files))
                .flatten(),
            Self::WouldLose(path, _) if ui.button(t!("path-replace")).clicked() => {
                Some(Intent::Files(FileIntent::SaveOver(path.clone())))
            }
            _ => answer.filter(|_| is_confirmed),
        };
        answer.or(ui.button(t!("cancel")).clicked().then_some(Intent::Files(FileIntent::Cancel)))
    }
}

//! Opening, saving, and never losing edits unasked.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::Context;

use super::{Workbench, file_name};
use crate::app::actions::Action;
use crate::app::command::{BoardKind, Command, Opening};
use crate::app::panels::Dialog;
use crate::app::text::t;
use crate::app::worker::Saving;
use crate::engine::EngineKind;
use crate::formats::FileKind;
use crate::simulation::{Error, Source};

/// Nobody cancels a dialog sooner, so the desktop has none.
const QUICKEST_ANSWER: Duration = Duration::from_millis(400);
/// Larger boards are slow to write as text.
const RLE_CELLS: u128 = 1 << 22;

impl Workbench {
    /// Whether there are edits that are in no file.
    pub fn is_dirty(&self) -> bool {
        self.link
            .picture()
            .status
            .as_ref()
            .is_some_and(|status| status.is_dirty || status.heard < self.last_edit)
    }

    /// Does what would lose the board, after asking if that has unsaved edits.
    pub(super) fn guard(&mut self, command: Command, context: &Context) {
        match self.is_dirty() {
            true => self.dialog = Some(Dialog::Unsaved(Some(command.into()))),
            false => self.proceed(command, context),
        }
    }

    pub(super) fn proceed(&mut self, command: Command, context: &Context) {
        match command {
            Command::Open(opening) => {
                (self.busy, self.notice) = (Some(t!("opening-another")), None);
                self.link
                    .ask_on_any_board(|session| Ok(Some(Command::Opened(session.open(opening)?))));
            }
            Command::Do(Action::Quit) => self.ending = Some(Ok(())),
            other => self.obey(other, context),
        }
    }

    /// The file that the board was last saved in, or else opened from.
    pub(super) fn own_file(&self) -> Option<PathBuf> {
        self.status()?.file.clone()
    }

    /// Its own file, or else a name in a format that suits the board.
    pub(super) fn suggested_path(&self) -> PathBuf {
        self.own_file().unwrap_or_else(|| self.suggested_name().into())
    }

    fn suggested_name(&self) -> String {
        let Some(status) = self.status() else { return String::new() };
        let extension = match status.engine {
            _ if self.kind == BoardKind::Weave => "png",
            _ if self.kind == BoardKind::Garden => "tlife",
            _ if status.populations[0] <= RLE_CELLS => "rle",
            EngineKind::HashLife => "mc",
            _ => "tlife",
        };
        let name = file_name(&status.title).replace([':', ' '], "-");
        format!("{}.{extension}", name.split('.').next().unwrap_or_default())
    }

    /// The desktop's dialog waits for its answer on another thread.
    pub(super) fn choose_file(&mut self, to_save: bool) {
        let path = std::path::absolute(self.suggested_path()).unwrap_or_default();
        let mut dialog = rfd::AsyncFileDialog::new();
        if let Some(folder) = path.parent().filter(|_| self.own_file().is_some()) {
            dialog = dialog.set_directory(folder);
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if to_save {
            self.board_to_save = Some(self.eye.board);
        }
        let asked = Instant::now();
        let answer: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match to_save {
            true => Box::pin(dialog.set_file_name(name).save_file()),
            false => Box::pin(dialog.pick_file()),
        };
        self.link.courier.spawn(move || {
            Ok(match pollster::block_on(answer).map(|file| file.path().to_owned()) {
                None if asked.elapsed() < QUICKEST_ANSWER => Some(Command::AskForPath { to_save }),
                None => Some(Command::NotSaved),
                Some(path) if to_save => Some(Command::SaveAs(path)),
                Some(path) => Some(Command::Open(Opening::of(Source::Named(path)))),
            })
        });
    }

    /// Saves the board in the background. With no extension, one that suits it is added.
    pub fn save_as(&mut self, mut path: PathBuf) {
        // The user agreed to replace only the name that they gave.
        if FileKind::of(&path).is_err() && path.extension().is_none() {
            let completed = path.with_extension(
                PathBuf::from(self.suggested_name()).extension().unwrap_or_default(),
            );
            path = if completed.exists() { path } else { completed };
        }
        self.save(path, false);
    }

    pub(super) fn save(&mut self, path: PathBuf, may_lose: bool) {
        self.busy = Some(t!("saving"));
        let how = Saving { is_last: self.after_saving.is_some(), may_lose };
        let (board, last_edit) =
            (self.board_to_save.take().unwrap_or(self.eye.board), self.last_edit);
        self.link.ask_on_any_board(move |session| {
            Ok(Some(match (session.board == board).then(|| session.save(&path, how)) {
                None => Command::TooLateToSave,
                Some(Err(Error::WouldLose { path, left_out })) => {
                    Command::WouldLose(path, left_out)
                }
                Some(outcome) => Command::Saved(path, last_edit, outcome?),
            }))
        });
    }

    /// For when the window cannot go on: saves unsaved edits under a new name, and returns that.
    pub fn rescue(&mut self) -> Result<Option<PathBuf>, Error> {
        let (send, answer) = std::sync::mpsc::channel();
        self.link.ask_on_any_board(move |session| {
            _ = send.send(session.rescue());
            Ok(None)
        });
        // With no worker there was never a board.
        answer.recv().unwrap_or(Ok(None))
    }
}

//! Opens and saves boards, and asks the user before any unsaved edits are lost.

use std::path::PathBuf;

use crate::app::background_job::BackgroundJob;
use crate::app::file_dialog::{FileChoice, FileDialog};
use crate::app::intent::{FileIntent, Leaving};
use crate::app::link::Link;
use crate::app::opening::Opening;
use crate::app::panels::Dialog;
use crate::app::protocol::{Answer, BoardId, Failure, JobId, Reply, SaveOptions, Task};
use crate::app::status::{Details, Status};
use crate::app::text::t;
use crate::app::workbench::notices::Notices;
use crate::engine::EngineKind;
use crate::pattern::LeftOut;
use crate::simulation::{Error, Source};

/// Larger boards are slow to write as text.
const RLE_CELLS: u128 = 1 << 22;

/// The file jobs that are under way. Each is remembered by its number, so that the reply to another job
/// cannot end it.
pub struct Files {
    /// The job that is opening a board, and the notice to show meanwhile.
    opening: Option<(JobId, String)>,
    /// The saves that have been sent, each with what is to follow it.
    saving: Vec<(JobId, Option<Leaving>)>,
    /// The job that waits for the desktop's file dialog, and whether that dialog is for saving.
    choosing: Option<(JobId, bool)>,
    /// The board that a file name is being chosen for.
    board_to_save: Option<BoardId>,
    /// What is to follow the save whose name is being chosen.
    after_saving: Option<Leaving>,
    pub wants_to_quit: bool,
}

/// What file jobs act on.
pub struct FileContext<'a> {
    pub link: &'a mut Link,
    pub dialog: &'a mut Option<Dialog>,
    pub notices: &'a mut Notices,
    pub status: Option<&'a Status>,
}

pub fn file_name(title: &str) -> String {
    title.rsplit(std::path::is_separator).next().unwrap_or_default().replace(char::is_control, " ")
}

/// The extension of a format that suits the board.
fn suitable_extension(status: &Status) -> &'static str {
    match status.details {
        Details::Weave(_) => "png",
        Details::Life(_) if status.population <= RLE_CELLS => "rle",
        Details::Life(_) if status.engine == EngineKind::HashLife => "mc",
        _ => "tlife",
    }
}

/// The board's own file, or else a name for one.
fn suggested_path(status: &Status) -> PathBuf {
    status.file.clone().unwrap_or_else(|| {
        let name = file_name(&status.title).replace([':', ' '], "-");
        format!("{}.{}", name.split('.').next().unwrap_or_default(), suitable_extension(status))
            .into()
    })
}

impl Files {
    /// Starts with the first board, called `title`, being opened.
    pub fn new(title: &str) -> Self {
        let opening = Some((Link::FIRST_OPENING, t!("opening", name = file_name(title))));
        let (saving, choosing, board_to_save, after_saving, wants_to_quit) = Default::default();
        Self { opening, saving, choosing, board_to_save, after_saving, wants_to_quit }
    }

    /// Returns the notice for an opening or a save that is under way.
    pub fn under_way(&self) -> Option<String> {
        let opening = self.opening.as_ref().map(|(_, words)| words.clone());
        self.saving.first().map(|_| t!("saving")).or(opening)
    }

    /// Leaves the board, or first asks the user if it has unsaved edits.
    pub fn ask_to_leave(&mut self, leaving: Leaving, around: &mut FileContext) {
        match around.link.is_dirty() {
            true => *around.dialog = Some(Dialog::Unsaved(Some(leaving))),
            false => self.leave(leaving, around),
        }
    }

    fn leave(&mut self, leaving: Leaving, around: &mut FileContext) {
        match leaving {
            Leaving::Open(opening) => {
                around.notices.dismiss();
                self.opening = Some((around.link.send(Task::Open(opening)), t!("opening-another")));
            }
            Leaving::Quit => self.wants_to_quit = true,
        }
    }

    pub fn handle(&mut self, intent: FileIntent, around: &mut FileContext) {
        match intent {
            FileIntent::SaveAs(path) => self.save_as(path, around),
            FileIntent::SaveOver(path) => self.save(path, true, around),
            FileIntent::SaveAndLeave(leaving) => {
                self.after_saving = Some(leaving);
                self.choose_file(true, around);
            }
            FileIntent::LeaveUnsaved(leaving) => self.leave(leaving, around),
            FileIntent::Cancel => (self.after_saving, self.board_to_save) = (None, None),
        }
    }

    pub fn choose_file(&mut self, to_save: bool, around: &mut FileContext) {
        let Some(status) = around.status else { return };
        // Some desktops leave the window usable beside their dialog, and one dialog is enough.
        if let Some((_, is_for_saving)) = self.choosing {
            self.after_saving.take_if(|_| !is_for_saving);
            return;
        }
        let path = std::path::absolute(suggested_path(status)).unwrap_or_default();
        let folder = path.parent().filter(|_| status.file.is_some());
        let name = to_save.then(|| path.file_name().unwrap_or_default().to_string_lossy());
        if to_save {
            self.board_to_save = Some(status.board);
        }
        let job = BackgroundJob::AwaitFileDialog(FileDialog::show(folder, name.as_deref()));
        self.choosing = Some((around.link.spawn_job(job), to_save));
    }

    /// Saves the board. If `path` has no extension, one that suits the board is added.
    fn save_as(&mut self, mut path: PathBuf, around: &mut FileContext) {
        if let Some(status) = around.status.filter(|_| path.extension().is_none()) {
            // The user agreed to replace only the name that they gave.
            let completed = path.with_extension(suitable_extension(status));
            path = if completed.exists() { path } else { completed };
        }
        self.save(path, false, around);
    }

    fn save(&mut self, path: PathBuf, may_lose: bool, around: &mut FileContext) {
        let options = SaveOptions { is_last: self.after_saving.is_some(), may_lose };
        let board = self.board_to_save.take().or(around.link.board()).unwrap_or_default();
        let job = around.link.send_for(board, Task::Save(path, options));
        self.saving.push((job, self.after_saving.take()));
    }

    /// Acts on the reply to a save or a file dialog. Any other reply is returned for the caller to act on.
    pub fn handle_reply(&mut self, reply: Reply, around: &mut FileContext) -> Option<Reply> {
        self.opening.take_if(|(job, _)| *job == reply.job);
        if let Some((_, to_save)) = self.choosing.take_if(|(job, _)| *job == reply.job) {
            self.handle_file_choice(reply.outcome, to_save, around);
        } else if let Some(at) = self.saving.iter().position(|(job, _)| *job == reply.job) {
            let (_, leaving) = self.saving.remove(at);
            self.handle_save_reply(reply, leaving, around);
        } else {
            return Some(reply);
        }
        None
    }

    fn handle_file_choice(
        &mut self,
        outcome: Result<Answer, Failure>,
        to_save: bool,
        around: &mut FileContext,
    ) {
        match (outcome, around.status) {
            (Ok(Answer::File(FileChoice::Chosen(path))), _) if to_save => {
                self.save_as(path, around)
            }
            (Ok(Answer::File(FileChoice::Chosen(path))), _) => {
                self.ask_to_leave(Leaving::Open(Opening::of(Source::Named(path)).into()), around)
            }
            (Ok(Answer::File(FileChoice::NoDialog)), Some(status)) => {
                *around.dialog =
                    Some(Dialog::path(to_save, suggested_path(status), status.file.clone()))
            }
            _ => self.handle(FileIntent::Cancel, around),
        }
    }

    fn handle_save_reply(
        &mut self,
        Reply { job, board, outcome }: Reply,
        leaving: Option<Leaving>,
        around: &mut FileContext,
    ) {
        match outcome {
            Ok(answer) => {
                if let Answer::Saved(path, left_out) = answer {
                    match (path.display(), LeftOut::list(&left_out)) {
                        (path, what) if what.is_empty() => {
                            around.notices.say(t!("saved", path = path))
                        }
                        (path, what) => {
                            around.notices.warn(t!("saved-without", path = path, what = what))
                        }
                    }
                }
                match leaving {
                    Some(leaving) if around.link.last_edit() < job => self.leave(leaving, around),
                    Some(leaving) => *around.dialog = Some(Dialog::Unsaved(Some(leaving))),
                    None => {}
                }
            }
            Err(Failure::Error(Error::WouldLose { path, left_out })) => {
                (self.after_saving, self.board_to_save) = (leaving, Some(board));
                *around.dialog = Some(Dialog::WouldLose(path, LeftOut::list(&left_out)));
            }
            Err(Failure::OtherBoard) => around.notices.warn(t!("too-late-to-save")),
            Err(Failure::Cancelled) => around.notices.warn(t!("cancelled")),
            Err(failure) => around.notices.report(failure),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::gpu::Gpu;
    use crate::simulation::Settings;

    /// An earlier save may be of a past generation, and so lack the later edits.
    #[test]
    fn only_the_save_that_was_made_for_quitting_quits() {
        let (folder, first) = (tempfile::tempdir().unwrap(), Opening::of("glider"));
        let link = &mut Link::spawn(&Gpu::idle(), first, Settings::default(), Arc::new(|| {}));
        let (dialog, notices, mut files) =
            (&mut None, &mut Notices::default(), Files::new("glider"));
        let around = &mut FileContext { link, dialog, notices, status: None };
        files.handle(FileIntent::SaveAs(folder.path().join("earlier.rle")), around);
        files.handle(FileIntent::SaveAndLeave(Leaving::Quit), around);
        files.handle(FileIntent::SaveAs(folder.path().join("last.rle")), around);
        for (job, quits) in [(files.saving[0].0, false), (files.saving[1].0, true)] {
            let reply = Reply { job, board: BoardId::default(), outcome: Ok(Answer::Done) };
            assert!(files.handle_reply(reply, around).is_none());
            assert_eq!(files.wants_to_quit, quits);
        }
    }
}

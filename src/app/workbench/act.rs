//! What each action of the keys and the menus does.

use egui::{Context, ViewportCommand};

use super::{Tool, Workbench};
use crate::app::actions::{Action, Panel, Switch};
use crate::app::command::{BoardKind, Command};
use crate::app::panels::Dialog;
use crate::app::text::Language;
use crate::app::worker::Subject;
use crate::geometry::Orientation;
use crate::meta;
use crate::pattern::Generation;
use crate::simulation::{Edit, Timeline};

impl Workbench {
    fn step_by(&mut self, generations: i64) {
        self.play(false);
        self.link.set(move |session| session.seek_by(generations));
    }

    pub(super) fn act(&mut self, action: Action, context: &Context) {
        let Some(status) = self
            .status()
            .cloned()
            .filter(|_| self.kind == BoardKind::Life || !action.is_only_for_life())
        else {
            return;
        };
        match action {
            Action::New => self.dialog = Some(Dialog::new_board(&status)),
            Action::Open => self.choose_file(false),
            Action::Save => self.choose_file(true),
            Action::Screenshot => self.stage.screenshot(&self.eye),
            Action::Video => self.stage.capture.toggle_recording(self.eye.pane_size()),
            Action::Quit => self.ending = Some(Ok(())),
            Action::Undo | Action::Redo => {
                self.play(false);
                self.selection = None;
                self.link.set(move |session| {
                    session.revise(if action == Action::Undo {
                        Timeline::undo
                    } else {
                        Timeline::redo
                    })
                });
                self.last_edit = self.link.sent;
            }
            Action::Copy => self.copy(false),
            Action::Cut => self.copy(true),
            Action::Paste => context.send_viewport_cmd(ViewportCommand::RequestPaste),
            Action::SelectAll => self.select_all(),
            Action::Delete => self.edit_selection(Edit::Erase, context),
            Action::Fill => self.fill(context),
            Action::Rotate => self.turn(Orientation::CLOCKWISE, context),
            Action::FlipAcross => self.turn(Orientation::LEFT_TO_RIGHT, context),
            Action::FlipDown => self.turn(Orientation::TOP_TO_BOTTOM, context),
            Action::Clear => self.obey(Command::Edit(Edit::Clear, false), context),
            Action::Cancel => self.cancel(context),
            // On the way to a far generation, it stops there.
            Action::Play
                if status.standing.goal.is_some_and(|goal| goal > status.standing.furthest) =>
            {
                self.link.tell(|session| session.play(None))
            }
            Action::Play => self.play(!self.is_playing),
            Action::Step => self.step_by(1),
            Action::Back => self.step_by(-1),
            Action::BigStep => {
                self.step_by(if matches!(status.subject, Subject::Life { outer: Some(_), .. }) {
                    meta::PERIOD as i64
                } else {
                    100
                })
            }
            Action::Reset => self.obey(Command::Seek(Generation(0)), context),
            Action::GoTo => self.dialog = Some(Dialog::go_to(status.standing.first)),
            Action::Slower | Action::Faster => {
                self.speed = if action == Action::Faster {
                    self.speed.faster()
                } else {
                    self.speed.slower()
                };
                self.play(self.is_playing);
            }
            Action::Rule => self.dialog = Some(Dialog::rule(&status)),
            Action::ZoomIn => self.eye.zoom(2.0, self.pointer(context)),
            Action::ZoomOut => self.eye.zoom(0.5, self.pointer(context)),
            Action::Fit => {
                self.link.ask(|session| Ok(Some(Command::Fit(session.timeline.world().bounds()?))))
            }
            Action::Follow => self.eye.follows ^= true,
            Action::Theme => {
                (self.theme, self.preferences.theme) = (self.theme.next(), self.theme.next())
            }
            Action::Language => {
                let is_chinese =
                    self.language.is_some_and(|(wanted, _)| wanted == Language::Chinese);
                self.preferences.language =
                    Some(if is_chinese { Language::English } else { Language::Chinese });
            }
            Action::Overlay => self.shows_overlay ^= true,
            Action::Toggle(switch) => {
                *self.switch(switch) ^= true;
                self.send_preferences();
            }
            Action::Show(panel) => self.show(panel),
            Action::Tool(number) => self.pick_tool(number),
        }
    }

    pub(super) fn pick_tool(&mut self, number: usize) {
        self.tool = Tool::all_for(self.kind).get(number).map_or(self.tool, |&(tool, _)| tool);
    }

    pub(super) fn switch(&mut self, switch: Switch) -> &mut bool {
        match switch {
            Switch::Plot => &mut self.preferences.plot,
            Switch::Minimap => &mut self.preferences.minimap,
            Switch::Explainer => &mut self.preferences.explainer,
            Switch::PauseWhenSettled => &mut self.preferences.pause_when_settled,
        }
    }

    /// Opens a panel, or closes it if it is open.
    fn show(&mut self, panel: Panel) {
        self.panel = Some(panel).filter(|_| self.panel != Some(panel) || !self.shows_overlay);
        self.shows_overlay = true;
        match self.panel {
            Some(Panel::Library) => self.panels.library.wants_focus = true,
            Some(Panel::Census) => self.count(),
            Some(Panel::Engines) => self.race(),
            Some(Panel::Tour) => self.link.courier.send(Command::Chapter(self.panels.tour.chapter)),
            _ => {}
        }
    }

    /// Lets go of one thing at a time, the most fleeting first.
    fn cancel(&mut self, context: &Context) {
        let has_let_go = self.held.take().is_some()
            || self.gesture.take().is_some()
            || self.notice.take().is_some()
            || self.selection.take().is_some();
        match self.panels.specimen {
            _ if has_let_go => {}
            Some(_) => self.obey(Command::ForgetObject, context),
            None => self.panel = None,
        }
    }
}

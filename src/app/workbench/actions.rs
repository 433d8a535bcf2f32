//! What each entry of the menus does, and each key.

use egui::{Context, ViewportCommand};

use super::Workbench;
use crate::app::actions::{Action, Panel};
use crate::app::intent::{Intent, Leaving};
use crate::app::panels::Dialog;
use crate::app::protocol::{SelectionMove, Task};
use crate::app::status::Status;
use crate::app::text::t;
use crate::app::tool::Tool;
use crate::geometry::{Orientation, Rect};
use crate::meta;
use crate::pattern::Generation;
use crate::simulation::Edit;
use crate::soup::Soup;

impl Workbench {
    pub(super) fn act(&mut self, action: Action, context: &Context) {
        match (action, self.status()) {
            (Action::Quit, _) => {
                self.with_files(|it, around| it.ask_to_leave(Leaving::Quit, around))
            }
            (Action::Tool(number), _) => {
                let tool = Tool::all_for(self.kind).get(number);
                self.pointer.tool = tool.map_or(self.pointer.tool, |&(tool, _)| tool);
            }
            (_, Some(status)) if action.suits(self.kind) => {
                self.act_on_board(action, &status, context)
            }
            _ => {}
        }
    }

    fn act_on_board(&mut self, action: Action, status: &Status, context: &Context) {
        let Self { link, viewport, playback, pointer, overlay, appearance, display, .. } = self;
        match action {
            Action::Quit | Action::Tool(_) => self.act(action, context),
            Action::New => overlay.dialog = Some(Dialog::new_board(status)),
            Action::Open | Action::Save => {
                self.with_files(|files, around| files.choose_file(action == Action::Save, around))
            }
            Action::Screenshot => display.screenshot(viewport),
            Action::Video => display.capture.toggle_recording(viewport.pane_size()),
            Action::Undo | Action::Redo => {
                playback.pause(link);
                pointer.selection = None;
                link.send(if action == Action::Undo { Task::Undo } else { Task::Redo });
            }
            Action::Copy | Action::Cut => {
                if let Some(region) = self.selected() {
                    self.link.send(Task::Copy { region, cuts: action == Action::Cut });
                }
            }
            Action::Paste => context.send_viewport_cmd(ViewportCommand::RequestPaste),
            Action::SelectAll => {
                pointer.tool = Tool::Select;
                link.send(Task::SelectAll);
            }
            Action::Delete => self.edit_selection(Edit::Erase, context),
            Action::Fill => {
                // The seed is the time, so each fill gives a different soup.
                let soup = Soup::of_usual_density(&format!("{:?}", std::time::SystemTime::now()));
                self.edit_selection(|region| Edit::Fill(region, soup), context);
            }
            Action::Rotate => self.turn(status.lattice().clockwise()),
            Action::FlipAcross => self.turn(status.lattice().left_to_right()),
            Action::FlipDown => self.turn(status.lattice().top_to_bottom()),
            Action::Clear => self.dispatch(Intent::edit(Edit::Clear), context),
            Action::Cancel => self.cancel(status, context),
            // During a seek beyond the furthest generation so far, Play stops the seek where it is.
            Action::Play
                if status
                    .timeline_status
                    .goal
                    .is_some_and(|goal| goal > status.timeline_status.furthest) =>
            {
                link.send(Task::Play(None));
            }
            Action::Play if playback.is_playing => playback.pause(link),
            Action::Play => playback.play(link),
            Action::Step => self.step_by(1),
            Action::Back => self.step_by(-1),
            Action::BigStep => {
                let is_meta = status.life().is_some_and(|life| life.outer.is_some());
                self.step_by(if is_meta { meta::PERIOD as i64 } else { 100 });
            }
            Action::Reset => self.dispatch(Intent::Seek(Generation(0)), context),
            Action::GoTo => overlay.dialog = Some(Dialog::go_to(status.timeline_status.first)),
            Action::Slower => playback.set_speed(playback.speed.slower(), link),
            Action::Faster => playback.set_speed(playback.speed.faster(), link),
            Action::Rule => overlay.dialog = Some(Dialog::rule(status)),
            Action::History => {
                match status.life().and_then(|life| life.rule.with_history_toggled()) {
                    Some(rule) => self.dispatch(Intent::edit(Edit::Rule(rule)), context),
                    None => self.notices.say(t!("history-needs-two-states")),
                }
            }
            Action::Palette => overlay.hides_palette ^= true,
            Action::ZoomIn => viewport.zoom(2.0, pointer.place(context)),
            Action::ZoomOut => viewport.zoom(0.5, pointer.place(context)),
            Action::Fit => _ = link.send(Task::Fit),
            Action::Follow => viewport.follows ^= true,
            Action::Theme => appearance.next_theme(),
            Action::Language => appearance.next_language(),
            Action::Overlay => overlay.is_hidden ^= true,
            Action::Toggle(switch) => {
                appearance.preferences.toggle(switch);
                link.send(Task::PauseWhenSettled(appearance.preferences.pause_when_settled));
            }
            Action::Show(panel) => self.toggle_panel(panel, context),
        }
    }

    fn step_by(&mut self, generations: i64) {
        self.playback.pause(&mut self.link);
        self.link.send(Task::SeekBy(generations));
    }

    /// Returns the selection. If there is none, the user is told how to make one.
    fn selected(&mut self) -> Option<Rect> {
        if self.pointer.selection.is_none() {
            self.notices.say(t!("select-first"));
        }
        self.pointer.selection
    }

    fn edit_selection(&mut self, edit: impl FnOnce(Rect) -> Edit, context: &Context) {
        let intent = self.selected().map(edit).map(Intent::edit);
        self.dispatch_all(intent, context);
    }

    /// Turns the held cells, or else turns the selection about its middle.
    fn turn(&mut self, orientation: Orientation) {
        if let Some(held) = &mut self.pointer.held {
            *held = held.oriented(orientation);
        } else if let Some(region) = self.selected() {
            let turned = region.oriented(orientation);
            let turned = turned.moved(region.centre() - turned.centre());
            if self.fits_the_board(turned) {
                self.pointer.selection = Some(turned);
                let corner = turned.corner();
                self.link.send(Task::MoveSelection(SelectionMove { region, orientation, corner }));
            }
        }
    }

    fn toggle_panel(&mut self, panel: Panel, context: &Context) {
        let overlay = &mut self.overlay;
        (overlay.panel, overlay.is_hidden) = ((!overlay.shows(panel)).then_some(panel), false);
        overlay.panels.library.wants_focus = overlay.panel == Some(Panel::Library);
        let intent = match overlay.panel {
            Some(Panel::Census) => Intent::Count,
            Some(Panel::Engines) => Intent::RaceEngines,
            Some(Panel::Tour) => Intent::Chapter(overlay.panels.tour.chapter),
            _ => return,
        };
        self.dispatch(intent, context);
    }

    /// Cancels the first of these that there is: held cells or a drag, a seek, the notice, the selection, the
    /// chosen object, the side panel.
    fn cancel(&mut self, status: &Status, context: &Context) {
        match () {
            () if self.pointer.drop_held() => {}
            () if status.is_replaying => _ = self.link.send(Task::Cancel),
            () if self.notices.dismiss() || self.pointer.selection.take().is_some() => {}
            () if self.overlay.panels.specimen.is_some() => {
                self.dispatch(Intent::ForgetObject, context)
            }
            () => self.overlay.panel = None,
        }
    }
}

//! What each command does.

use egui::Context;

use super::hand::Gesture;
use super::{Tool, Workbench};
use crate::app::actions::{Action, Panel};
use crate::app::command::{BoardKind, Command, Opened};
use crate::app::pace::Speed;
use crate::app::panels::{Dialog, Specimen};
use crate::app::text::t;
use crate::census::Finding;
use crate::geometry::Rect;
use crate::pattern::LeftOut;
use crate::simulation::Edit;

impl Workbench {
    pub(super) fn obey(&mut self, command: Command, context: &Context) {
        match command {
            Command::Do(Action::Quit) | Command::Open(_) => self.guard(command, context),
            Command::Regardless(command) => self.proceed(*command, context),
            Command::Do(Action::Tool(number)) => self.pick_tool(number),
            Command::Do(action) => self.act(action, context),
            Command::Seek(generation) => {
                self.play(false);
                self.link.set(move |session| session.seek(generation));
            }
            Command::Edit(edit, continues) => {
                self.link.tell(move |session| session.edit(edit, continues));
                self.last_edit = self.link.sent;
                // A weave mends itself around a pin.
                if self.kind == BoardKind::Weave {
                    self.play(true);
                }
            }
            Command::Carry(region, orientation, corner) => {
                self.link.tell(move |session| session.carry(region, orientation, corner));
                self.last_edit = self.link.sent;
            }
            Command::BringToLife => {
                self.link.ask(|session| Ok(session.bring_to_life()?.map(Command::Opened)))
            }
            Command::Woven => self.is_playing = false,
            Command::SaveAs(path) => self.save_as(path),
            Command::SaveOver(path) => self.save(path, true),
            Command::SaveThen(command) => {
                self.after_saving = Some(*command);
                self.choose_file(true);
            }
            Command::NotSaved => (self.after_saving, self.board_to_save) = (None, None),
            Command::AskForPath { to_save } => {
                self.dialog = Some(Dialog::path(to_save, self.suggested_path(), self.own_file()))
            }
            Command::Engine(engine) => self.link.tell(move |session| session.use_engine(engine)),
            Command::Race => self.race(),
            Command::Count => self.count(),
            Command::PasteText(text) => self.paste(text),
            Command::Hold(ghost, rule) => self.hold(ghost, rule),
            Command::FlyTo(cells) => self.eye.fly_to(cells),
            Command::LookAt(cell) => self.eye.look_at(Rect::of_cell(cell)),
            Command::Inspect(cell, slack) => self
                .link
                .ask(move |session| Ok(Some(Command::Found(session.inspect(cell, slack)?)))),
            Command::SideBySide(is_so) => self.side_by_side = is_so,
            Command::EndFork => self.link.tell(|session| session.fork(None)),
            Command::ForgetObject => {
                self.panels.specimen = None;
                self.link.set(|session| session.object = None);
            }
            Command::Work(work) => self.experiment(work),
            Command::Fire(cells) => {
                self.link.tell(|session| session.demonstrate(Edit::Paint(cells.into(), true)));
                self.play(true);
            }
            Command::Aim(key) => {
                self.eye.aim(key.camera(self.eye.pane_size()));
                self.speed = Speed::at_least(key.step.unwrap_or(1.0) as u32);
                self.play(true);
            }
            Command::ScoutZoom => self.scout_zoom(),
            Command::Chapter(number) => {
                let commands = self.panels.turn_to(number);
                self.obey_all(commands, context);
            }
            Command::Lab(news) => {
                let opening = self.panels.lab.hear(news);
                self.obey_all(opening, context);
            }
            Command::Zoom(keys) => {
                let aim = self.panels.tour.hear(keys);
                self.obey_all(aim, context);
            }
            Command::Opened(opened) => self.begin(opened, context),
            Command::Fit(live) => self.eye.fit(live),
            Command::Select(live) => self.selection = live.map(|live| self.eye.nearest(live)),
            Command::Lifted(lifted) => {
                if let Some(Gesture::Move { ghost, .. }) = &mut self.gesture {
                    *ghost = Some(lifted);
                }
            }
            Command::Copied(text) => {
                context.copy_text(text);
                self.say(t!("copied"));
            }
            Command::WouldLose(path, left_out) => {
                (self.busy, self.board_to_save) = (None, Some(self.eye.board));
                self.dialog = Some(Dialog::WouldLose(path, LeftOut::list(&left_out)));
            }
            Command::TooLateToSave => self.obey(Command::Failed(t!("too-late-to-save")), context),
            Command::EditsCutOff(count) => self.warn(t!("edits-cut-off", count = count)),
            Command::NotPasted(left_out) => {
                self.warn(t!("left-out", what = LeftOut::list(&left_out)))
            }
            Command::Saved(path, last_edit, left_out) => {
                self.busy = None;
                match LeftOut::list(&left_out) {
                    what if what.is_empty() => self.say(t!("saved", path = path.display())),
                    what => self.warn(t!("saved-without", path = path.display(), what = what)),
                }
                match self.after_saving.take() {
                    Some(command) if last_edit == self.last_edit => self.proceed(command, context),
                    Some(command) => self.dialog = Some(Dialog::Unsaved(Some(command.into()))),
                    None => {}
                }
            }
            Command::Found(finding) => {
                if let Some(Finding::Object(sighting)) = &finding {
                    self.preferences.caught.insert(sighting.specimen.apgcode.to_string());
                }
                self.panels.specimen = finding.map(Specimen::of);
            }
            Command::Counted(.., board) if board != self.eye.board => {}
            Command::Counted(census, generation, _) => {
                self.preferences.caught.extend(
                    census
                        .objects
                        .iter()
                        .map(|kind| kind.apgcode.clone())
                        .filter(|code| code.len() <= 80),
                );
                self.panels.census.finish(Some((census, generation)));
            }
            Command::Raced(rates) => self.panels.engines.finish(rates),
            Command::Settled => {
                self.is_playing = false;
                self.say(t!("settled"));
            }
            Command::FellBack => self.warn(t!("fell-back")),
            Command::Distrusted(cause) => self.warn(t!("distrusted", cause = cause)),
            Command::Interrupted => self.obey(Command::Failed(t!("interrupted")), context),
            Command::Halted(cause) => {
                self.is_playing = false;
                self.obey(Command::Failed(cause), context);
            }
            Command::Failed(cause) => {
                (self.busy, self.after_saving) = (None, None);
                self.panels.census.finish(None);
                self.warn(cause);
            }
            Command::Doomed(error) => self.ending = Some(Err(error)),
        }
    }

    pub(super) fn obey_all(
        &mut self,
        commands: impl IntoIterator<Item = Command>,
        context: &Context,
    ) {
        commands.into_iter().for_each(|command| self.obey(command, context));
    }

    fn begin(
        &mut self,
        Opened { board, topology, live, staging, speed, is_playing, kind, left_out }: Opened,
        context: &Context,
    ) {
        (self.eye.board, self.link.board) = (board, board);
        if !left_out.is_empty() {
            self.say(t!("left-out", what = LeftOut::list(&left_out)));
        }
        self.eye.topology = topology;
        self.eye.follows = false;
        self.eye.panes = 1;
        match &staging {
            Some(staging) => self.eye.stage(staging.frame),
            None => self.eye.fit(live),
        }
        self.staging = staging.unwrap_or_default();
        if kind != self.kind {
            self.panel = self.panel.or((kind == BoardKind::Weave).then_some(Panel::Weave));
            (self.kind, self.tool, self.held) = (kind, Tool::all_for(kind)[0].0, None);
        }
        (self.gesture, self.selection, self.busy, self.stage.minimap_camera) = Default::default();
        self.panels.forget_board();
        (self.speed, self.is_playing) = (speed, false);
        self.play(is_playing);
        match self.panel {
            Some(Panel::Census) => self.count(),
            Some(Panel::Tour) => self.obey_all(self.panels.follow_up(), context),
            _ => {}
        }
    }

    pub(super) fn play(&mut self, is_playing: bool) {
        if std::mem::replace(&mut self.is_playing, is_playing) || is_playing {
            let speed = is_playing.then_some(self.speed);
            self.link.tell(move |session| session.play(speed));
        }
    }
}

//! What the window does with each reply and event from its other threads.

use egui::Context;

use super::Workbench;
use crate::app::actions::Panel;
use crate::app::background_job::BackgroundJob;
use crate::app::intent::Intent;
use crate::app::panels::{Dialog, Panels, SpecimenPanel};
use crate::app::protocol::{Answer, Event, Failure, Message, Opened, Reply};
use crate::app::text::{counted, t};
use crate::app::workbench::playback::Playback;
use crate::app::workbench::pointer::{Gesture, Pointer};
use crate::census::Finding;
use crate::pattern::{Header, LeftOut};
use crate::simulation::{Error, WorldKind};

/// An apgcode that is longer than this is not added to the user's collection by a census.
const LONGEST_CAUGHT_CODE: usize = 80;

impl Workbench {
    pub(super) fn handle_reply(&mut self, message: Message, context: &Context) {
        let reply = match message {
            Message::Event(event) => return self.handle_event(event),
            Message::Reply(reply) => {
                self.with_files(|files, around| files.handle_reply(reply, around))
            }
        };
        let Some(Reply { job, board, outcome }) = reply else { return };
        let Panels { census, engines, .. } = &mut self.overlay.panels;
        census.job.take_if(|it| *it == job);
        engines.job.take_if(|it| *it == job);
        match outcome {
            Err(Failure::Cancelled) => self.notices.warn(t!("cancelled")),
            Err(Failure::Error(Error::Format(error))) if !error.choices().is_empty() => {
                let (path, members) =
                    (error.file().unwrap_or_default().into(), error.choices().to_vec());
                self.overlay.dialog = Some(Dialog::Archive { path, members, chosen: 0 });
            }
            Err(failure) => self.notices.report(failure),
            // These answers do not depend on the board that was shown when they were asked for.
            Ok(
                answer @ (Answer::Opened(_)
                | Answer::Lab(_)
                | Answer::Pasted(..)
                | Answer::Copied(_)),
            ) => self.handle_answer(answer, context),
            Ok(answer) if Some(board) == self.link.board() => self.handle_answer(answer, context),
            Ok(_) => {}
        }
    }

    fn handle_answer(&mut self, answer: Answer, context: &Context) {
        let (panels, caught) = (&mut self.overlay.panels, &mut self.appearance.preferences.caught);
        match answer {
            // These answers need no action, or are handled by `Files` or by the caller of `Link::wait_for`.
            Answer::Done | Answer::Saved(..) | Answer::Rescued(_) | Answer::File(_) => {}
            Answer::Opened(opened) => self.begin_board(opened, context),
            Answer::Fit(live) => self.viewport.fit(live),
            Answer::Select(live) => {
                self.pointer.selection = live.map(|it| self.viewport.nearest(it))
            }
            Answer::Lifted(cells) => {
                if let Some(Gesture::Move { held, .. }) = &mut self.pointer.gesture {
                    *held = Some(cells);
                }
            }
            Answer::Copied(text) => self.dispatch(Intent::CopyText(text), context),
            Answer::Pasted(cells, Header { rule, left_out, .. }) => {
                self.hold(cells, rule);
                if left_out.contains(&LeftOut::Pastes) {
                    self.notices.warn(t!("left-out", what = LeftOut::list(&left_out)));
                }
            }
            Answer::Found(finding) => {
                if let Some(Finding::Object(sighting)) = &finding {
                    caught.insert(sighting.specimen.apgcode.to_string());
                }
                panels.specimen = finding.map(SpecimenPanel::of);
            }
            Answer::Snapshot(snapshot) => {
                panels.census.job = Some(self.link.spawn_job(BackgroundJob::Census(snapshot)))
            }
            Answer::Counted(census, generation) => {
                let codes = census.objects.iter().map(|kind| kind.apgcode.clone());
                caught.extend(codes.filter(|code| code.len() <= LONGEST_CAUGHT_CODE));
                panels.census.counted = Some((census, generation));
            }
            Answer::Raced(rates) => panels.engines.rates = rates,
            Answer::Lab(Err(error)) => self.notices.warn(error.to_string()),
            Answer::Lab(Ok(result)) => {
                let opening = panels.lab.handle_reply(result);
                self.dispatch_all(opening, context);
            }
            Answer::Zoom(keys) => {
                let aim = panels.tour.handle_reply(keys);
                self.dispatch_all(aim, context);
            }
        }
    }

    fn handle_event(&mut self, event: Event) {
        if let Event::Settled | Event::WeaveFinished | Event::Halted(_) = event {
            self.playback.is_playing = false;
        }
        match event {
            Event::Settled => self.notices.say(t!("settled")),
            Event::WeaveFinished => {}
            Event::EditsCutOff(count) => self.notices.warn(counted("edits-cut-off", count as u128)),
            Event::Halted(failure) => self.notices.report(failure),
            Event::FellBack => self.notices.warn(t!("fell-back")),
            Event::GpuRejected(cause) => self.notices.warn(t!("distrusted", cause = cause)),
            Event::NoBoard(error) => self.fatal_error = Some(error),
        }
    }

    fn begin_board(&mut self, opened: Opened, context: &Context) {
        let Opened { board, kind, topology, lattice, live, staging, speed, is_playing, left_out } =
            opened;
        let is_first = self.link.board().is_none();
        self.link.switch_to(board);
        if !left_out.is_empty() {
            self.notices.say(t!("left-out", what = LeftOut::list(&left_out)));
        }
        (self.viewport.topology, self.viewport.follows, self.viewport.panes) = (topology, false, 1);
        self.viewport.set_lattice(lattice);
        match &staging {
            Some(staging) => self.viewport.frame_between_panels(staging.frame),
            None => self.viewport.fit(live),
        }
        self.overlay.staging = staging.unwrap_or_default();
        self.overlay.panels.forget_board();
        if std::mem::replace(&mut self.kind, kind) != kind {
            self.overlay.panel =
                self.overlay.panel.or((kind == WorldKind::WEAVE).then_some(Panel::Weave));
            self.pointer = Pointer::new(kind);
        }
        (self.pointer.gesture, self.pointer.selection) = (None, None);
        (self.display.minimap_camera, self.last_view) = (None, None);
        self.playback = Playback { is_playing: false, speed };
        if is_playing {
            self.playback.play(&mut self.link);
        }
        let intents = match self.overlay.panel {
            Some(Panel::Census) => vec![Intent::Count],
            // A tour starts on an empty board, which its first chapter replaces.
            Some(Panel::Tour) if is_first => vec![Intent::Chapter(0)],
            Some(Panel::Tour) => self.overlay.panels.follow_up(),
            _ => Vec::new(),
        };
        self.dispatch_all(intents, context);
    }
}

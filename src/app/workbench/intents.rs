//! What each intent does.

use egui::Context;

use super::Workbench;
use crate::app::background_job::BackgroundJob;
use crate::app::intent::{Intent, Leaving};
use crate::app::pace::Speed;
use crate::app::protocol::Task;
use crate::app::sketch::HeldCells;
use crate::app::status::Status;
use crate::app::text::t;
use crate::app::tool::Tool;
use crate::geometry::Rect;
use crate::rule::AnyRule;
use crate::simulation::{Edit, WorldKind};

impl Workbench {
    pub(super) fn dispatch_all(
        &mut self,
        intents: impl IntoIterator<Item = Intent>,
        context: &Context,
    ) {
        intents.into_iter().for_each(|intent| self.dispatch(intent, context));
    }

    pub(super) fn dispatch(&mut self, intent: Intent, context: &Context) {
        let Self { link, viewport, playback, overlay, .. } = self;
        match intent {
            Intent::Do(action) => self.act(action, context),
            Intent::Seek(generation) => {
                playback.pause(link);
                link.send(Task::Seek(generation));
            }
            Intent::Edit { edit, continues } => {
                link.send(Task::Edit { edit, continues });
                // A weave must run to solve the cells around a new pin again.
                if self.kind == WorldKind::WEAVE {
                    playback.play(link);
                }
            }
            Intent::MoveSelection(how) => _ = link.send(Task::MoveSelection(how)),
            Intent::LiftSelection(region) => _ = link.send(Task::LiftSelection(region)),
            Intent::DropSelection => _ = link.send(Task::DropSelection),
            Intent::Open(opening) => {
                self.with_files(|files, around| files.ask_to_leave(Leaving::Open(opening), around))
            }
            Intent::Files(intent) => self.with_files(|files, around| files.handle(intent, around)),
            Intent::UseEngine(engine) => _ = link.send(Task::UseEngine(engine)),
            Intent::RaceEngines => overlay.panels.engines.job = Some(link.send(Task::RaceEngines)),
            Intent::Count if self.kind != WorldKind::LIFE => {}
            Intent::Count => {
                overlay.panels.census.job.get_or_insert_with(|| link.send(Task::TakeSnapshot));
            }
            Intent::CopyText(text) => {
                context.copy_text(text);
                self.notices.say(t!("copied"));
            }
            Intent::PasteText(text) => {
                if let Some(life) = self.status().as_deref().and_then(Status::life) {
                    self.link.spawn_job(BackgroundJob::ReadPaste(
                        text,
                        life.rule.clone(),
                        life.rule_folders.clone(),
                    ));
                }
            }
            Intent::Pen(state) => (self.pointer.pen, self.pointer.tool) = (state, Tool::Draw),
            Intent::Hold(cells, rule) => self.hold(cells, rule),
            Intent::FlyTo(cells) => viewport.fly_to(cells),
            Intent::LookAt(cell) => viewport.look_at(Rect::of_cell(cell)),
            Intent::Inspect { cell, slack } => _ = link.send(Task::Inspect { cell, slack }),
            Intent::ForgetObject => {
                overlay.panels.specimen = None;
                link.send(Task::ForgetObject);
            }
            Intent::Fork(cell) => _ = link.send(Task::Fork(cell)),
            Intent::SideBySide(is_so) => overlay.overlays_fork = !is_so,
            Intent::Lab(job) => _ = link.spawn_job(BackgroundJob::Lab(job)),
            Intent::Fire(cells) => {
                link.send(Task::DemoEdit(Edit::Paint(cells.into(), true)));
                playback.play(link);
            }
            Intent::Aim(key) => {
                viewport.aim(key.camera(viewport.pane_size()));
                playback.speed = Speed::at_least(key.step.unwrap_or(1.0) as u32);
                playback.play(link);
            }
            Intent::PlanZoom => _ = link.send(Task::PlanZoom(viewport.pane_size())),
            Intent::Chapter(number) => {
                let intents = overlay.panels.turn_to(number);
                self.dispatch_all(intents, context);
            }
            Intent::BringToLife => _ = link.send(Task::BringToLife),
        }
    }

    pub(super) fn hold(&mut self, cells: HeldCells, theirs: AnyRule) {
        let Some(ours) = self.status().and_then(|status| Some(status.life()?.rule.clone())) else {
            return;
        };
        if self.fits_the_board(cells.bounds) {
            self.pointer.held = Some(match theirs.states() > 2 && theirs != ours {
                true => HeldCells::within(
                    &cells.cells.mapped(&theirs.states_under(&ours)),
                    cells.bounds,
                ),
                false => cells,
            });
            self.notices.say(match theirs == ours {
                true => t!("holding"),
                false => t!("holding-other-rule", theirs = theirs, ours = ours),
            });
        }
    }

    /// Whether `region` is small enough for the board. If it is not, the user is told.
    pub(super) fn fits_the_board(&mut self, region: Rect) -> bool {
        let board = self.viewport.topology.bounds();
        let fits = region.width <= board.width && region.height <= board.height;
        if !fits {
            self.notices.say(t!("does-not-fit", width = region.width, height = region.height));
        }
        fits
    }
}

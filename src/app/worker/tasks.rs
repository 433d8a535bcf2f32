//! What the worker does for each task.

use super::Worker;
use crate::app::protocol::{Answer, Task};
use crate::app::sketch::HeldCells;
use crate::simulation::{Error, Timeline, WorldKind};
use crate::{bench, record};

impl Worker {
    /// Does a task. The board must already be in the state that the task [needs](Task::needs).
    pub(super) fn perform(&mut self, task: Task) -> Result<Answer, Error> {
        match task {
            Task::Show(request) => self.show(request),
            Task::Cancel => self.cancel(),
            Task::Open(opening) => return self.open(*opening).map(Answer::Opened),
            Task::PauseWhenSettled(pauses) => self.pause_when_settled(pauses),
            Task::StorePreferences(path, preferences) => {
                preferences.store(&path).map_err(Error::saving(&path))?
            }
            Task::SwitchDevice(gpu) => self.switch_device(gpu)?,
            Task::Rescue => return self.rescue().map(Answer::Rescued),
            Task::Play(speed) => self.play(speed),
            Task::Seek(generation) => self.seek(generation),
            Task::SeekBy(generations) => self.seek_by(generations),
            Task::Undo => self.revise(Timeline::undo),
            Task::Redo => self.revise(Timeline::redo),
            Task::Edit { edit, continues } => self.edit(edit, continues)?,
            Task::DemoEdit(edit) => self.apply_demo_edit(edit)?,
            Task::MoveSelection(how) => self.move_selection(how)?,
            Task::LiftSelection(region) => {
                // A selection that is too large to draw can be dragged as an empty frame.
                let cells = self.selected_cells(region).unwrap_or_default();
                return Ok(Answer::Lifted(HeldCells::within(&cells, region)));
            }
            Task::DropSelection => self.moved_selection = None,
            Task::SelectAll => {
                self.moved_selection = None;
                return self.timeline.world().bounds().map(Answer::Select);
            }
            Task::Copy { region, cuts } => return self.copy(region, cuts).map(Answer::Copied),
            Task::Fit => return self.timeline.world().bounds().map(Answer::Fit),
            Task::Inspect { cell, slack } => return self.inspect(cell, slack).map(Answer::Found),
            Task::ForgetObject => self.object = None,
            Task::Fork(cell) => self.fork(cell)?,
            Task::UseEngine(engine) => self.use_engine(engine)?,
            Task::RaceEngines => return self.race_engines(),
            Task::TakeSnapshot => return self.timeline.world().snapshot().map(Answer::Snapshot),
            Task::PlanZoom(size) => {
                let life = self.timeline.world().life();
                let zoom = life.and_then(|life| record::zoom_out(life, size, 1.0).ok());
                return Ok(zoom.map_or(Answer::Done, |(keys, _)| Answer::Zoom(keys)));
            }
            Task::BringToLife => {
                return Ok(self.bring_to_life()?.map_or(Answer::Done, Answer::Opened));
            }
            Task::Save(path, how) => {
                return self.save(&path, how).map(|it| Answer::Saved(path, it));
            }
        }
        Ok(Answer::Done)
    }

    fn race_engines(&mut self) -> Result<Answer, Error> {
        let world = self.timeline.world();
        let (topology, is_life) = (world.topology(), world.kind() == WorldKind::LIFE);
        Ok(Answer::Raced(bench::quick_race(&world.snapshot()?, topology, is_life, &self.settings)))
    }
}

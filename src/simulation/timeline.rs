//! A world with its past. Life cannot be run backwards, so the past is kept as a few whole snapshots
//! and every edit, and any other generation is replayed from the snapshot before it.

use std::time::{Duration, Instant};

use super::{Devices, Edit, Error, Settings, Snapshot, World};
use crate::engine::{EngineKind, STRIDE};
use crate::gpu::Backup;
use crate::memory::{Bytes, Ledger};
use crate::pattern::Generation;

/// A snapshot is kept once replaying from the last one would take `WORTH` times as long as making one, and at
/// least `LEAST_WORK`.
const WORTH: u32 = 12;
const LEAST_WORK: Duration = Duration::from_millis(15);
/// A snapshot is also kept about this many generations before the end of a replay, because a user who steps
/// back once is likely to do so again.
const STEP_BACK_MARGIN: u128 = 2 * STRIDE as u128;

#[derive(Clone)]
struct EditRecord {
    /// An id is never reused, so it identifies the whole history up to this edit.
    id: u64,
    generation: Generation,
    edit: Edit,
    /// Whether undoing this edit also undoes the one before it.
    continues: bool,
    /// The later edits that this edit discarded, and the furthest generation that had been reached. Undo
    /// restores both.
    displaced: Option<(Vec<EditRecord>, Generation)>,
}

struct KeptSnapshot {
    snapshot: Snapshot,
    /// How many of the edits had been applied when the snapshot was taken.
    done: usize,
}

/// A summary of a timeline's range, goal and edits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TimelineStatus {
    pub first: Generation,
    /// The latest generation that has been reached.
    pub furthest: Generation,
    /// The generation that is being sought, if it has not been reached yet.
    pub goal: Option<Generation>,
    pub can_undo: bool,
    pub can_redo: bool,
    /// The number of edits that were made at later generations. An edit now would discard them.
    pub edits_ahead: usize,
    /// `revision` identifies all the edits in the history, and `shown_revision` those applied to the world as
    /// it is now. Each changes whenever its edits do.
    pub revision: u64,
    pub shown_revision: u64,
}

/// A world with the snapshots and edits needed to seek, undo and redo.
pub struct Timeline {
    world: World,
    settings: Settings,
    /// The edits in the order they were made, which is also the order of their generations.
    records: Vec<EditRecord>,
    /// How many of `records` have been applied to the world, or `None` if the world must be restored before
    /// it is used. While it is `None` there is always a goal, so halting or seeking restores the world.
    done: Option<usize>,
    undone: Vec<Vec<EditRecord>>,
    last_id: u64,
    /// The kept snapshots, oldest first. The first is the start, and is never dropped.
    marks: Vec<KeptSnapshot>,
    budget: Bytes,
    furthest: Generation,
    goal: Option<Generation>,
    /// `work` is the time spent on the world since the last mark or restore, and `mark_cost` is the time that
    /// the last mark took to make.
    work: Duration,
    mark_cost: Duration,
}

impl Timeline {
    /// `settings` are those that `world` was opened with. The snapshots may take a quarter of their memory
    /// budget, up to 2 GiB.
    pub fn new(world: World, settings: Settings) -> Result<Self, Error> {
        let timeline = Self::with_start_on_device(world, settings)?;
        timeline.marks[0].snapshot.move_to_host().map(|()| timeline)
    }

    /// As [`Self::new`], but the first snapshot may stay on the graphics device and be lost with it.
    fn with_start_on_device(mut world: World, settings: Settings) -> Result<Self, Error> {
        let budget = Bytes((settings.budget().limit().0 / 4).min(2 << 30));
        let (started, snapshot) = (Instant::now(), world.snapshot()?);
        let (records, undone, last_id, goal, work) = Default::default();
        let (furthest, marks) = (snapshot.generation(), vec![KeptSnapshot { snapshot, done: 0 }]);
        Ok(Self {
            world,
            settings,
            records,
            done: Some(0),
            undone,
            last_id,
            marks,
            budget,
            furthest,
            goal,
            work,
            mark_cost: started.elapsed(),
        })
    }

    /// Returns the world, for reading only. Stepping or editing it directly would make the history wrong.
    pub fn world(&mut self) -> &mut World {
        &mut self.world
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn generation(&self) -> Generation {
        self.world.generation()
    }

    pub fn status(&self) -> TimelineStatus {
        let revision = |records: &[EditRecord]| records.last().map_or(0, |record| record.id);
        let ahead = &self.records[self.done.unwrap_or(self.records.len())..];
        TimelineStatus {
            first: self.marks[0].snapshot.generation(),
            furthest: self.furthest,
            goal: self.goal,
            can_undo: !self.records.is_empty(),
            can_redo: !self.undone.is_empty(),
            edits_ahead: ahead.iter().filter(|record| !record.continues).count(),
            revision: revision(&self.records),
            shown_revision: revision(&self.records[..self.done.unwrap_or(0)]),
        }
    }

    /// The memory that the kept snapshots take.
    pub fn memory(&self) -> Bytes {
        Bytes(self.marks.iter().map(|mark| mark.snapshot.size().0).sum())
    }

    /// Steps as [`World::advance`] does, and reapplies each recorded edit that it reaches.
    pub fn advance(&mut self, generations: u64, deadline: Instant) -> Result<u64, Error> {
        if self.done.is_none() {
            self.halt()?;
        }
        let (started, now) = (Instant::now(), self.generation());
        let next = self.done.and_then(|done| self.records.get(done));
        let until_next_edit = next.map_or(u128::MAX, |record| record.generation.0 - now.0);
        let taken =
            match self.world.advance(until_next_edit.min(generations.into()) as u64, deadline) {
                Err(error) if error.is_for_lack_of_memory() && self.drop_marks() => 0,
                outcome => outcome?,
            };
        self.furthest = self.furthest.max(self.generation());
        self.apply_due_edits()?;
        self.work += started.elapsed();
        if taken > 0 && self.is_mark_due() {
            self.mark()?;
        }
        Ok(taken)
    }

    /// Frees memory by dropping every snapshot but the first, from which the past can still be replayed.
    /// Returns whether any was dropped.
    fn drop_marks(&mut self) -> bool {
        let has_freed = !self.marks.split_off(1).is_empty();
        if has_freed {
            self.budget = Bytes(self.budget.0 / 2);
        }
        has_freed
    }

    fn is_mark_due(&self) -> bool {
        // Snapshots from a GPU travel to the host one at a time, and for at most half of the time.
        let mut backups = self.marks[1..].iter().filter_map(|mark| mark.snapshot.backup());
        self.work > (WORTH * self.mark_cost).max(LEAST_WORK)
            && backups.all(|backup| backup.time_to_host().is_some_and(|took| self.work > 2 * took))
    }

    /// Drops the snapshots that did not reach the host. The first is kept in any case.
    fn drop_failed_marks(&mut self) {
        let has_failed =
            |mark: &mut KeptSnapshot| mark.snapshot.backup().is_some_and(Backup::has_failed);
        self.marks.extract_if(1.., has_failed).for_each(drop);
    }

    fn apply_due_edits(&mut self) -> Result<(), Error> {
        let Some(mut done) = self.done.take() else { return Ok(()) };
        while let Some(record) =
            self.records.get(done).filter(|record| record.generation <= self.world.generation())
        {
            if let Err(error) = self.world.edit(&record.edit) {
                self.goal = self.goal.or(Some(record.generation));
                return Err(error);
            }
            done += 1;
        }
        self.done = Some(done);
        Ok(())
    }

    fn mark(&mut self) -> Result<(), Error> {
        let Some(done) = self.done else { return Ok(()) };
        let (started, now) = (Instant::now(), self.generation());
        self.work = Duration::ZERO;
        self.drop_failed_marks();
        let Err(at) = self
            .marks
            .binary_search_by_key(&(now, done), |mark| (mark.snapshot.generation(), mark.done))
        else {
            return Ok(());
        };
        let snapshot = self.world.snapshot();
        self.mark_cost = started.elapsed();
        match snapshot {
            Err(error) if error.is_for_lack_of_memory() => return Ok(()),
            snapshot => self.marks.insert(at, KeptSnapshot { snapshot: snapshot?, done }),
        }
        // A step back starts from this snapshot or the one before, so those two stay on the device too.
        for (number, mark) in self.marks.iter().enumerate() {
            match mark.snapshot.backup() {
                Some(backup) if number == at || number + 1 == at => backup.send_to_host(),
                backup => backup.into_iter().for_each(Backup::leave_device),
            }
        }
        // The further marks are from the current generation, the fewer are kept.
        while self.marks.len() > 1 && (self.memory() > self.budget || self.marks.len() > 512) {
            let time = |at: usize| {
                self.marks.get(at).map_or(self.furthest, |mark| mark.snapshot.generation()).0
            };
            let loss = |at: usize| {
                (time(at + 1) - time(at - 1)) as f64 / (1 + time(at).abs_diff(now.0)) as f64
            };
            let least = (1..self.marks.len()).min_by(|&a, &b| loss(a).total_cmp(&loss(b)));
            self.marks.remove(least.unwrap_or(1));
        }
        Ok(())
    }

    fn mark_before(&self, generation: Generation) -> &KeptSnapshot {
        self.marks
            .iter()
            .rfind(|mark| mark.snapshot.generation() <= generation)
            .unwrap_or(&self.marks[0])
    }

    /// Sets the goal to a generation, as it was after all its edits. [`Self::seek_until`] does the work.
    pub fn seek(&mut self, generation: Generation) {
        self.goal =
            Some(generation.clamp(self.status().first, Generation::LIMIT.max(self.furthest)));
    }

    /// Works towards the goal until soon after `deadline`. Returns whether it has been reached.
    pub fn seek_until(&mut self, deadline: Instant) -> Result<bool, Error> {
        match self.replay(deadline) {
            // An edit that had room when it was made may find that later snapshots have taken it.
            Err(error)
                if (error.is_for_lack_of_memory() || matches!(error, Error::TooMuchAtOnce))
                    && self.drop_marks() =>
            {
                Ok(false)
            }
            outcome => outcome,
        }
    }

    fn replay(&mut self, deadline: Instant) -> Result<bool, Error> {
        let Some(goal) = self.goal else { return Ok(true) };
        self.drop_failed_marks();
        let KeptSnapshot { snapshot, done } = self.mark_before(goal);
        let (snapshot, done, now) = (snapshot.clone(), *done, self.generation());
        if self.done.is_none()
            || now > goal
            || snapshot.generation().0 > now.0 + 2 * STEP_BACK_MARGIN
        {
            self.done = None;
            self.world.restore(&snapshot)?;
            (self.done, self.work) = (Some(done), Duration::ZERO);
        }
        self.apply_due_edits()?;
        while self.generation() < goal {
            let left = goal.0 - self.generation().0;
            let is_replay = goal <= self.furthest;
            // Stepping in whole strides lets an engine's sleeping tiles stay asleep.
            let stretch = if is_replay && left >= 2 * STEP_BACK_MARGIN {
                (left / STEP_BACK_MARGIN - 1) * STEP_BACK_MARGIN
            } else {
                left
            };
            let taken = self.advance(stretch.min(u64::MAX.into()) as u64, deadline)?;
            if stretch < left && u128::from(taken) == stretch && self.work > self.mark_cost {
                self.mark()?;
            }
            if self.generation() < goal && Instant::now() >= deadline {
                return Ok(false);
            }
        }
        self.goal = None;
        Ok(true)
    }

    /// Reaches the goal, however long it takes.
    pub fn reach_goal(&mut self) -> Result<(), Error> {
        while !self.seek_until(Instant::now() + Duration::from_millis(100))? {}
        Ok(())
    }

    /// Gives up a goal beyond the furthest generation reached. A goal in the past is kept, because the world
    /// is meant to be there.
    pub fn stop_seeking_ahead(&mut self) {
        if self.goal.is_some_and(|goal| goal > self.furthest) {
            self.goal = Some(self.generation());
        }
    }

    /// Reaches a goal in the past, and gives up one in the future.
    pub fn halt(&mut self) -> Result<(), Error> {
        self.stop_seeking_ahead();
        self.reach_goal()
    }

    /// Stops seeking ahead, and sets the goal to the last edit's generation if that is later.
    pub fn seek_last_edit(&mut self) {
        self.stop_seeking_ahead();
        let from = self.goal.unwrap_or(self.generation());
        let last = self.records.last().map(|record| record.generation);
        self.goal = last.filter(|&last| last > from).or(self.goal);
    }

    /// Calls [`Self::seek_last_edit`], and then reaches the goal.
    pub fn reach_every_edit(&mut self) -> Result<(), Error> {
        self.seek_last_edit();
        self.reach_goal()
    }

    /// Edits the world at the current generation. The history after it is discarded until this edit is
    /// undone. If `continues` is set, one undo takes back both this edit and the one before.
    pub fn edit(&mut self, edit: Edit, continues: bool) -> Result<(), Error> {
        self.halt()?;
        let (started, generation) = (Instant::now(), self.generation());
        let done = self.done.take().expect("a world that has halted is trusted");
        self.goal = Some(generation);
        match self.world.edit(&edit) {
            Err(error) if error.is_for_lack_of_memory() && self.drop_marks() => {
                return self.edit(edit, continues);
            }
            outcome => outcome?,
        }
        self.goal = None;
        self.work += started.elapsed();
        self.last_id += 1;
        let continues = continues && done == self.records.len() && self.undone.is_empty();
        self.undone.clear();
        self.record(
            done,
            EditRecord { id: self.last_id, generation, edit, continues, displaced: None },
        );
        self.done = Some(done + 1);
        Ok(())
    }

    /// Appends `record` after the first `kept` edits, and stores the later ones in it for undo.
    fn record(&mut self, kept: usize, record: EditRecord) {
        self.marks
            .retain(|mark| mark.snapshot.generation() <= record.generation && mark.done <= kept);
        let displaced = Some((
            self.records.split_off(kept),
            std::mem::replace(&mut self.furthest, record.generation),
        ));
        self.records.push(EditRecord { displaced, ..record });
    }

    /// Takes back the last edit, and sets the goal to the generation it was made in.
    pub fn undo(&mut self) {
        let mut group = Vec::new();
        while let Some(mut record) = self.records.pop() {
            let (kept, continues) = (self.records.len(), record.continues);
            self.marks.retain(|mark| mark.done <= kept);
            let (future, furthest) = record.displaced.take().unwrap_or_default();
            self.records.extend(future);
            (self.furthest, self.done, self.goal) = (furthest, None, Some(record.generation));
            group.push(record);
            if !continues {
                break;
            }
        }
        self.undone.extend((!group.is_empty()).then_some(group));
    }

    pub fn redo(&mut self) {
        for record in self.undone.pop().into_iter().flatten().rev() {
            let kept =
                self.records.partition_point(|earlier| earlier.generation <= record.generation);
            self.done = self.done.filter(|_| self.generation() <= record.generation);
            self.goal = Some(record.generation);
            self.record(kept, record);
        }
    }

    /// Moves the world to the engine that `settings` ask for. If that fails, it stays where it is.
    pub fn switch_engine(&mut self, settings: Settings) -> Result<(), Error> {
        self.halt()?;
        self.world = match self.world.snapshot().and_then(|snapshot| snapshot.to_world(&settings)) {
            Err(error) if error.is_for_lack_of_memory() && self.drop_marks() => {
                return self.switch_engine(settings);
            }
            outcome => outcome?,
        };
        self.settings = settings;
        Ok(())
    }

    /// Carries on from the last kept snapshot on the CPU, without touching the engine, which may be lost.
    pub fn fall_back(&mut self) -> Result<(), Error> {
        let mut settings = self.settings.on_the_cpu(self.world.topology());
        settings.devices.gpu = None;
        let goal = self.goal.unwrap_or(self.generation());
        self.marks.extract_if(1.., |mark| mark.snapshot.move_to_host().is_err()).for_each(drop);
        let mark = self.mark_before(goal);
        let (snapshot, done) = (mark.snapshot.clone(), mark.done);
        (self.done, self.goal) = (None, Some(goal));
        // The old world holds its share of the budget until the new one is made, and that must not
        // cost the user their edits.
        let apart = || Settings {
            devices: Devices { ledger: Ledger::default(), ..settings.devices.clone() },
            ..settings.clone()
        };
        self.world = snapshot.to_world(&settings).or_else(|_| snapshot.to_world(&apart()))?;
        (self.settings, self.done) = (settings, Some(done));
        Ok(())
    }

    /// Returns a separate timeline that starts at the current generation, with the same later edits.
    pub fn branch(&mut self) -> Result<Self, Error> {
        self.halt()?;
        let snapshot = self.world.snapshot()?;
        let on_the_cpu = Settings { engine: Some(EngineKind::Cpu), ..self.settings.clone() };
        let (world, settings) = match snapshot.to_world(&self.settings) {
            Ok(world) => (world, self.settings.clone()),
            // A GPU may have no room for a second world.
            Err(_) => (snapshot.to_world(&on_the_cpu)?, on_the_cpu),
        };
        let mut branch = Self::with_start_on_device(world, settings)?;
        branch.records = self.records[self.done.unwrap_or(0)..].to_vec();
        (branch.last_id, branch.budget) = (self.last_id, Bytes(self.budget.0 / 2));
        Ok(branch)
    }

    /// Changes the start of a branch that has not yet moved.
    pub(super) fn edit_start(&mut self, edit: &Edit) -> Result<(), Error> {
        self.world.edit(edit)?;
        self.marks[0].snapshot = self.world.snapshot()?;
        Ok(())
    }
}

//! A board's tiles, put by as they are. One that has not changed since the last archive is shared
//! with that, so keeping a board costs a copy of what has moved.

use std::sync::Arc;

use super::atlas::{Atlas, Slot};
use super::tiles::{Notes, Tiles};
use super::{CpuEngine, read};
use crate::engine::Result;
use crate::engine::interleave::Row;
use crate::geometry::Rect;
use crate::pattern::Cells;
use crate::topology::Topology;

/// Each handing over may cost another engine a trip to its device.
const POURED_WORDS: usize = 1 << 17;

pub struct Archive {
    atlas: Atlas,
    /// Each has its summary.
    notes: Vec<Notes>,
    /// For each slot, the rows from its first live cell to its last.
    rows: Vec<Arc<[Row]>>,
}

impl Archive {
    pub fn topology(&self) -> Topology {
        self.atlas.topology
    }

    /// What it would take if it shared nothing.
    pub fn bytes(&self) -> u64 {
        self.rows.iter().map(|rows| size_of_val(&**rows) as u64 + Tiles::OVERHEAD_BYTES).sum()
    }

    /// Hands `take` the cells, some at a time.
    pub fn pour(&self, mut take: impl FnMut(Cells) -> Result<()>) -> Result<()> {
        let rows_of = |slot: Slot| {
            let slot = slot as usize;
            (self.notes[slot].live_rows().start, &*self.rows[slot])
        };
        read::words(&self.atlas, Rect::EVERYWHERE, rows_of, POURED_WORDS, |words| {
            take(words.iter().copied().collect())
        })
    }
}

impl CpuEngine {
    pub(super) fn archive(&mut self) -> Result<Arc<Archive>> {
        self.summarise()?;
        let (source, last) = (self.tiles.source(), self.last_archive.upgrade());
        let notes = self.tiles.notes.clone();
        let slots = Vec::from_iter(0..notes.len());
        let rows = self.options.workers.map(&slots, 256, |&slot| {
            let is_same = |old: &Notes| old.version == notes[slot].version;
            match &last {
                Some(last) if last.notes.get(slot).is_some_and(is_same) => last.rows[slot].clone(),
                _ => source.rows(slot as Slot, notes[slot].live_rows()).into(),
            }
        })?;
        let archive = Arc::new(Archive { atlas: source.atlas.clone(), notes, rows });
        self.last_archive = Arc::downgrade(&archive);
        Ok(archive)
    }

    /// `archive` must be of this topology.
    pub(super) fn unpack(&mut self, archive: &Arc<Archive>) -> Result<()> {
        let Archive { atlas, notes, rows } = &**archive;
        if atlas.topology == Topology::Plane {
            self.check_room(atlas.slots())?;
        }
        self.tiles = Tiles::with_notes(atlas.clone(), notes.clone());
        (self.pass, self.blocks) = Default::default();
        self.last_archive = Arc::downgrade(archive);
        self.options.workers.for_chunks(self.tiles.all_rows(), atlas.tile_rows(), |slot, tile| {
            tile[notes[slot].live_rows().start as usize..][..rows[slot].len()]
                .copy_from_slice(&rows[slot]);
        })
    }
}

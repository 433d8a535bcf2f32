//! A board's live tiles, put by. One that has not changed since the last archive is shared with that,
//! so keeping a board costs a copy of what has moved.

use std::sync::Arc;

use super::atlas::{HEIGHT, WIDTH};
use super::tiles::Tiles;
use super::{CpuEngine, read};
use crate::engine::Result;
use crate::engine::interleave::Row;
use crate::geometry::{Point, Rect};
use crate::pattern::Cells;
use crate::topology::Topology;

/// Each handing over may cost another engine a trip to its device.
const POURED_WORDS: usize = 1 << 17;

pub struct Archive {
    pub topology: Topology,
    /// What it would take if it shared nothing.
    pub bytes: u64,
    /// In reading order.
    tiles: Vec<Arc<Tile>>,
}

struct Tile {
    /// Measured from the anchor.
    cells: Rect,
    version: u64,
    /// A bit for each row that is not empty, and those rows.
    occupied: u128,
    rows: Box<[Row]>,
}

impl Tile {
    fn pack(cells: Rect, version: u64, all: &[Row]) -> Self {
        let occupied = all.iter().rfold(0, |bits, row| bits << 1 | u128::from(*row != [0; 4]));
        let mut rows = Vec::with_capacity(occupied.count_ones() as usize);
        rows.extend(all.iter().filter(|row| **row != [0; 4]));
        Self { cells, version, occupied, rows: rows.into() }
    }

    /// Fills in `all`, which must be empty.
    fn unpack(&self, all: &mut [Row]) {
        let places = all.iter_mut().enumerate().filter(|(y, _)| self.occupied >> y & 1 == 1);
        places.zip(&self.rows).for_each(|((_, place), row)| *place = *row);
    }
}

impl Archive {
    fn tile_at(&self, cells: Rect) -> Option<&Arc<Tile>> {
        let key = |cells: Rect| (cells.y, cells.x);
        let found = self.tiles.binary_search_by_key(&key(cells), |tile| key(tile.cells));
        found.ok().map(|at| &self.tiles[at])
    }

    /// Hands `take` the cells, some at a time.
    pub fn pour(&self, mut take: impl FnMut(Cells) -> Result<()>) -> Result<()> {
        let unpacked = |tile: &Arc<Tile>| {
            let mut rows = [[0; 4]; HEIGHT as usize];
            tile.unpack(&mut rows);
            (tile.cells, rows)
        };
        let bands = self.tiles.chunk_by(|a, b| a.cells.y == b.cells.y);
        let bands = bands.map(|band| band.iter().map(unpacked).collect());
        read::words(bands, self.topology, Rect::EVERYWHERE, POURED_WORDS, |words| {
            take(words.iter().copied().collect())
        })
    }
}

impl CpuEngine {
    pub(super) fn archive(&mut self) -> Result<Arc<Archive>> {
        self.summarise()?;
        let (source, notes) = (self.tiles.source(), &self.tiles.notes);
        let mut live = source.atlas.slots_under(Rect::EVERYWHERE.grown(HEIGHT));
        live.retain(|&slot| notes[slot as usize].has_life());
        let last = self.last_archive.upgrade();
        let tiles = self.options.workers.map(&live, 256, |&slot| {
            let ((cells, rows), version) = (source.tile(slot), notes[slot as usize].version);
            match last.as_ref().and_then(|last| last.tile_at(cells)) {
                Some(old) if old.version == version => old.clone(),
                _ => Arc::new(Tile::pack(cells, version, rows)),
            }
        })?;
        let bytes = tiles.iter().map(|tile| (size_of::<Tile>() + size_of_val(&*tile.rows)) as u64);
        let archive =
            Arc::new(Archive { topology: source.atlas.topology, bytes: bytes.sum(), tiles });
        self.last_archive = Arc::downgrade(&archive);
        Ok(archive)
    }

    /// `archive` must be of this topology.
    pub(super) fn unpack(&mut self, archive: &Arc<Archive>) -> Result<()> {
        if archive.topology == Topology::Plane {
            self.check_room(archive.tiles.len())?;
        }
        // The next pass is of a new depth, which wakes all that lives.
        (self.pass, self.blocks) = Default::default();
        self.tiles = Tiles::new(archive.topology);
        self.last_archive = Arc::downgrade(archive);
        let mut by_slot = Vec::new();
        for tile in &archive.tiles {
            let place = Point::new(tile.cells.x / WIDTH, tile.cells.y / HEIGHT);
            let slot = self.tiles.claim(place);
            self.tiles.adopt(slot, tile.version);
            by_slot.resize(self.tiles.atlas.slots(), None);
            by_slot[slot as usize] = Some(tile);
        }
        let stride = self.tiles.atlas.tile_rows();
        self.options.workers.for_chunks(self.tiles.all_rows(), stride, |slot, rows| {
            if let Some(Some(tile)) = by_slot.get(slot) {
                tile.unpack(rows);
            }
        })
    }
}

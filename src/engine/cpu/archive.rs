//! A saved copy of a board's live tiles. A tile that has not changed since the last archive is shared
//! with that archive, so saving a board copies only what has changed.

use std::sync::Arc;

use super::atlas::{HALO, HEIGHT, Slot, WIDTH};
use super::{CpuEngine, read};
use crate::engine::checkpoint::{NativeCells, TexelBands};
use crate::engine::interleave::Row;
use crate::engine::texels::Patch;
use crate::engine::{Engine, Result};
use crate::geometry::{Point, Rect};
use crate::memory::{Budget, Bytes, OverBudget, Reservation};
use crate::pattern::Cells;
use crate::topology::Topology;

/// The words streamed at a time. They are many, as each batch may cost another engine a trip to its device.
const STREAMED_WORDS: usize = 1 << 17;

/// The saved live tiles of a CPU engine.
pub struct Archive {
    pub topology: Topology,
    /// The memory that the archive would take if it shared no tiles.
    pub bytes: u64,
    /// The live tiles, in reading order.
    tiles: Vec<Arc<Tile>>,
}

struct Tile {
    /// The tile's rectangle, measured from the anchor.
    cells: Rect,
    version: u64,
    /// A bit for each row that is not empty, and those rows.
    occupied: u128,
    rows: Box<[Row]>,
    reservation: Reservation,
}

impl Tile {
    fn pack(cells: Rect, version: u64, all: &[Row], budget: &Budget) -> Result<Self, OverBudget> {
        let occupied = all.iter().rfold(0, |bits, row| bits << 1 | u128::from(*row != [0; 4]));
        let count = occupied.count_ones() as usize;
        // The allocator and the lists that point to it take some words too.
        let reservation =
            budget.reserve(Bytes((size_of::<Self>() + 64 + count * size_of::<Row>()) as u64))?;
        let mut rows = Vec::with_capacity(count);
        rows.extend(all.iter().filter(|row| **row != [0; 4]));
        Ok(Self { cells, version, occupied, rows: rows.into(), reservation })
    }

    fn unpacked(&self) -> [Row; HEIGHT as usize] {
        let mut rows = [[0; 4]; HEIGHT as usize];
        self.unpack(&mut rows);
        rows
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

    /// Returns a rectangle of the archive's cells as GPU texels.
    pub fn patch(&self, cells: Rect) -> Patch {
        let mut patch = Patch::blank(cells);
        for band in cells.in_grid(1, HEIGHT).rows().map(|band| band * HEIGHT) {
            let is_before =
                |tile: &Arc<Tile>| (tile.cells.y, tile.cells.right()) <= (band, cells.x);
            let from = &self.tiles[self.tiles.partition_point(is_before)..];
            for tile in
                from.iter().take_while(|it| it.cells.y == band && it.cells.x < cells.right())
            {
                patch.copy_from(tile.cells, HALO, &tile.unpacked());
            }
        }
        patch
    }
}

impl NativeCells for Archive {
    fn size(&self) -> Bytes {
        Bytes(self.bytes)
    }

    fn stream(&self, take: &mut dyn FnMut(Cells) -> Result<()>) -> Result<()> {
        let bands = self.tiles.chunk_by(|a, b| a.cells.y == b.cells.y);
        let bands = bands.map(|band| band.iter().map(|it| (it.cells, it.unpacked())).collect());
        read::words(bands, self.topology, Rect::EVERYWHERE, STREAMED_WORDS, |words| {
            take(words.iter().copied().collect())
        })
    }
}

impl CpuEngine {
    pub(super) fn archive(&mut self) -> Result<Arc<Archive>> {
        self.summarise()?;
        let (source, states) = (self.tiles.source(), &self.tiles.states);
        let mut live = source.atlas.slots_under(Rect::EVERYWHERE.grown(HEIGHT));
        live.retain(|&slot| states[slot as usize].has_life());
        let last = self.last_archive.upgrade();
        let tiles = self.options.workers.map(&live, 256, |&slot| {
            let ((cells, rows), version) = (source.tile(slot), states[slot as usize].version);
            match last.as_ref().and_then(|last| last.tile_at(cells)) {
                Some(old) if old.version == version => Ok(old.clone()),
                _ => Tile::pack(cells, version, rows, &self.options.memory).map(Arc::new),
            }
        })?;
        let tiles = tiles.into_iter().collect::<Result<Vec<_>, _>>()?;
        let bytes = tiles.iter().map(|tile| tile.reservation.size().0);
        let archive =
            Arc::new(Archive { topology: source.atlas.topology, bytes: bytes.sum(), tiles });
        self.last_archive = Arc::downgrade(&archive);
        Ok(archive)
    }

    /// Replaces every cell with the texels in `bands`, which must be of this board.
    pub(super) fn copy_texels(&mut self, bands: TexelBands) -> Result<()> {
        // The next pass is of a new depth, which wakes every tile with live cells.
        self.clear()?;
        let (atlas, rows) = self.tiles.rewrite();
        let stride = atlas.tile_rows();
        for band in bands {
            for patch in band? {
                let slots = atlas.slots_under(patch.cells);
                let (first, last) = (slots[0] as usize, slots[slots.len() - 1] as usize);
                let rows = &mut rows[first * stride..(last + 1) * stride];
                self.options.workers.for_chunks(rows, stride, |index, rows| {
                    patch.copy_to(atlas.cells_at(atlas.place((first + index) as Slot)), HALO, rows)
                })?;
            }
        }
        Ok(())
    }

    /// Replaces every cell with those of `archive`, which must be of this topology.
    pub(super) fn unpack(&mut self, archive: &Arc<Archive>) -> Result<()> {
        // The next pass is of a new depth, which wakes every tile with live cells.
        self.clear()?;
        if self.is_infinite() {
            self.reservation.resize(self.memory_with(archive.tiles.len()))?;
            self.tiles.make_rows_for(1 + archive.tiles.len());
        }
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

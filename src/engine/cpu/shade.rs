//! Adds up the blocks of a view from its tiles, recounting only those that have changed.

use fearless_simd::dispatch;
use rustc_hash::FxHashMap;

use super::CpuEngine;
use super::atlas::Slot;
use super::measure::block_counts;
use crate::engine::Result;
use crate::geometry::{Orientation, Point};
use crate::view::View;

/// The block counts of the tiles in the last view.
#[derive(Default)]
pub struct BlockCache {
    level: u32,
    /// Each tile's counts, with the version of the tile that was counted.
    counts: FxHashMap<Slot, (u64, Vec<u16>)>,
}

impl CpuEngine {
    pub(super) fn block_densities(&mut self, view: &View) -> Result<Vec<f32>> {
        let atlas = &self.tiles.atlas;
        let spans: Vec<_> = view
            .spans(atlas.topology)
            .map(|span| (span, atlas.slots_under(view.cells(span.blocks))))
            .collect();
        let mut visible: Vec<Slot> = spans.iter().flat_map(|(_, slots)| slots).copied().collect();
        visible.sort_unstable();
        visible.dedup();
        self.recount(view.level, visible)?;

        let atlas = &self.tiles.atlas;
        let side = 1 << view.level;
        let board = atlas.topology.bounds().moved(-atlas.topology.anchor());
        // A block at the board's edge may be cut short.
        let share = |block: i64, end: i64| 1.0 / (end - block * side).clamp(1, side) as f32;
        let mut densities = vec![0.0; view.blocks.area() as usize];
        for (span, slots) in spans {
            let across: Vec<f32> = span.blocks.columns().map(|x| share(x, board.right())).collect();
            for slot in slots {
                let Some((_, counts)) = self.blocks.counts.get(&slot) else { continue };
                let blocks = atlas.cells_at(atlas.place(slot)).in_grid(side, side);
                let Some(shown) = blocks.intersection(span.blocks) else { continue };
                for y in shown.rows() {
                    let counts =
                        &counts[((y - blocks.y) * blocks.width + shown.x - blocks.x) as usize..];
                    let across =
                        &across[(shown.x - span.blocks.x) as usize..][..shown.width as usize];
                    let down = share(y, board.bottom());
                    let shares = counts
                        .iter()
                        .zip(across)
                        .map(|(&it, across)| f32::from(it) * across * down);
                    if span.to_texel.orientation == Orientation::IDENTITY {
                        let texels = &mut densities[view.index_of(&span, Point::new(shown.x, y))..];
                        texels.iter_mut().zip(shares).for_each(|(texel, share)| *texel += share);
                    } else {
                        for (x, share) in shown.columns().zip(shares) {
                            densities[view.index_of(&span, Point::new(x, y))] += share;
                        }
                    }
                }
            }
        }
        Ok(densities)
    }

    /// Leaves the cache holding the current counts of `visible` tiles, bar those never touched.
    fn recount(&mut self, level: u32, visible: Vec<Slot>) -> Result<()> {
        let mut old =
            std::mem::replace(&mut self.blocks, BlockCache { level, counts: FxHashMap::default() });
        self.blocks.counts.reserve(old.counts.len());
        let mut stale = Vec::new();
        for slot in visible {
            let version = self.tiles.states[slot as usize].version;
            match old.counts.remove(&slot) {
                Some(entry) if old.level == level && entry.0 == version => {
                    self.blocks.counts.insert(slot, entry);
                }
                _ if version == 0 => {}
                _ => stale.push((slot, version)),
            }
        }
        let (source, workers) = (self.tiles.source(), &self.options.workers);
        self.blocks.counts.extend(workers.map(&stale, 64, |&(slot, version)| {
            let (tile, rows) = source.tile(slot);
            let counts = dispatch!(workers.level, simd => block_counts(simd, tile, rows, level));
            (slot, (version, counts))
        })?);
        Ok(())
    }
}

//! Reads and counts the cells of tiles that have many states.

use std::borrow::Cow;

use fearless_simd::dispatch;
use rustc_hash::FxHashMap;

use super::CpuEngine;
use super::atlas::{HALO, Slot};
use super::tiles::CurrentTiles;
use crate::engine::interleave::{self, Row};
use crate::engine::{Result, StateSink};
use crate::geometry::Rect;
use crate::pattern::StateWord;

/// For each tile, the version of it that was counted, and each state in it with its count.
pub type StateCounts = FxHashMap<Slot, (u64, Vec<(u8, u32)>)>;

/// Returns the cells of a tile that are not empty.
#[inline(always)]
pub fn occupied<'a>(digits: &[CurrentTiles<'a>], slot: Slot) -> Cow<'a, [Row]> {
    let mut rows = Cow::Borrowed(digits[0].tile(slot).1);
    for digit in &digits[1..] {
        for (any, word) in
            rows.to_mut().as_flattened_mut().iter_mut().zip(digit.tile(slot).1.as_flattened())
        {
            *any |= word;
        }
    }
    rows
}

/// Implements [`Engine::read_states`](crate::engine::Engine::read_states).
pub fn read(digits: &[CurrentTiles], region: Rect, sink: &mut StateSink) -> Result<()> {
    let (atlas, mut words) = (digits[0].atlas, Vec::new());
    let anchor = atlas.topology.anchor();
    let slots = atlas.slots_under(region.moved(-anchor));
    for band in slots.chunk_by(|&a, &b| atlas.place(a).y == atlas.place(b).y) {
        let cells = atlas.cells_at(atlas.place(band[0])).moved(anchor);
        for y in cells.y.max(region.y)..cells.bottom().min(region.bottom()) {
            for &slot in band {
                let (mut stack, mut is_empty) = ([[0; 4]; 8], true);
                for (plain, digit) in stack.iter_mut().zip(digits) {
                    let row = digit.rows(slot, y - cells.y..y - cells.y + 1)[0];
                    if row != [0; 4] {
                        (*plain, is_empty) = (interleave::plain(row), false);
                    }
                }
                let left = atlas.cells_at(atlas.place(slot)).x + anchor.x - HALO;
                for k in (0..4).filter(|_| !is_empty) {
                    let word =
                        StateWord { x: left + 64 * k as i64, y, digits: stack.map(|row| row[k]) };
                    words.extend(
                        Some(word.clipped(region.columns())).filter(|it| it.occupied().bits != 0),
                    );
                }
            }
            if words.len() >= 1 << 10 {
                sink(&words)?;
                words.clear();
            }
        }
    }
    sink(&words)
}

/// Counts the states of a tile, by splitting its cells on one digit after another.
#[inline(always)]
fn count(digits: &[CurrentTiles], slot: Slot) -> Vec<(u8, u32)> {
    let mut groups = vec![(0, occupied(digits, slot).into_owned().into_flattened())];
    for (k, digit) in digits.iter().enumerate() {
        for index in 0..groups.len() {
            let (state, without) = &mut groups[index];
            let mut with = (*state | 1 << k, without.clone());
            for ((with, without), word) in
                with.1.iter_mut().zip(without).zip(digit.tile(slot).1.as_flattened())
            {
                (*with, *without) = (*with & word, *without & !word);
            }
            groups.push(with);
        }
        groups.retain(|(_, words)| words.iter().any(|&word| word != 0));
    }
    let mut counts = Vec::new();
    for (state, words) in groups {
        let mut count = 0;
        for word in words {
            count += word.count_ones();
        }
        counts.push((state, count));
    }
    counts
}

impl CpuEngine {
    /// Counts the cells in each state, looking only at the tiles that have changed.
    pub(super) fn count_states(&mut self) -> Result<Vec<u128>> {
        let (tiles, workers, known) = (&self.tiles, &self.options.workers, &mut self.state_counts);
        known.retain(|&slot, (version, _)| tiles.states[slot as usize].version == *version);
        let versions = (0..).zip(&tiles.states).map(|(slot, state)| (slot, state.version));
        let stale = Vec::from_iter(
            versions.filter(|(slot, version)| *version != 0 && !known.contains_key(slot)),
        );
        let digits = tiles.digits();
        known.extend(workers.map(&stale, 64, |&(slot, version)| {
            (slot, (version, dispatch!(workers.level, _ => count(&digits, slot))))
        })?);
        let mut totals = vec![0; self.rule.states().next_power_of_two()];
        for &(state, count) in known.values().flat_map(|(_, counts)| counts) {
            totals[usize::from(state)] += u128::from(count);
        }
        totals.truncate(self.rule.states());
        Ok(totals)
    }
}

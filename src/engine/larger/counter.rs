//! Works out which cells of a part of a tile would live, with the narrowest kernel that the rule allows.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32, u32x16};

use super::kernel;
use super::taps::Taps;
use super::tiles::{Tiles, in_words};
use crate::geometry::Rect;
use crate::pattern::Word;
use crate::rule::{Counts, LargerThanLife, Parity};

/// The rule in the form that the kernel needs.
pub struct Counter {
    /// The taps of the neighbourhood and, if the cells are triangles, those of its mirror image.
    taps: Vec<Taps>,
    factors: Vec<(i64, Vec<u8>)>,
    /// The counts for birth and survival, at an even generation and at an odd one.
    counts: [[Counts; 2]; 2],
    /// The number of different counts that a cell can have.
    spread: i64,
}

impl Counter {
    pub fn new(rule: &LargerThanLife) -> Self {
        let (ways, possible) =
            (&[false, true][..1 + usize::from(rule.has_triangles())], rule.possible_counts());
        Self {
            taps: ways.iter().map(|&is_flipped| Taps::of(rule.runs(), is_flipped)).collect(),
            factors: rule.factors(),
            counts: [Parity::Even, Parity::Odd].map(|parity| rule.counts(parity)),
            spread: possible.end - possible.start,
        }
    }

    /// Returns the taps that are read for each cell.
    pub fn cost(&self) -> usize {
        self.taps[0].taps.len()
    }

    /// Returns the cells that would live, for `part` of a tile widened to whole words.
    #[inline(always)]
    pub fn lives<S: Simd>(&self, simd: S, tiles: &Tiles, part: Rect, parity: Parity) -> Vec<u64> {
        let region = in_words(part);
        let summed =
            self.taps.iter().fold(region, |all, taps| all.union(kernel::summed_for(taps, region)));
        let (neighbours, live) =
            (tiles.neighbours(summed, &self.factors), tiles.gather(region, &[1]));
        let mut answers = Vec::new();
        for taps in &self.taps {
            let (rule, cells) = ((taps, &self.counts[parity as usize]), (region, &live[..]));
            answers.push(match self.spread {
                ..=0x100 => kernel::lives::<S, u8x64<S>, 1>(simd, rule, &neighbours, cells),
                0x101..=0x1_0000 => {
                    kernel::lives::<S, u16x32<S>, 2>(simd, rule, &neighbours, cells)
                }
                _ => kernel::lives::<S, u32x16<S>, 4>(simd, rule, &neighbours, cells),
            });
        }
        let (mut lives, words) = (answers.swap_remove(0), region.width as usize / 64);
        let (anchor, board) = (tiles.shape.topology.anchor(), tiles.shape.topology.bounds());
        let first = if tiles.shape.topology.is_finite() { 0 } else { anchor.x + anchor.y };
        for (index, (y, row)) in region.rows().zip(lives.chunks_exact_mut(words)).enumerate() {
            if let Some(flipped) = answers.first() {
                let odd = 0xaaaa_aaaa_aaaa_aaaa >> ((y + first) & 1);
                row.iter_mut()
                    .zip(&flipped[index * words..])
                    .for_each(|(word, other)| *word ^= (*word ^ other) & odd);
            }
            // The last word may reach past the board's edge.
            let last = Word { x: region.right() - 64 + anchor.x, y, bits: row[words - 1] };
            row[words - 1] = last.clipped(board.columns()).bits;
        }
        lives
    }
}

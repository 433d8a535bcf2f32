//! What is in one tile: its population, its tight box, its digest, its blocks.

use fearless_simd::prelude::*;
use fearless_simd::u64x4;

use super::atlas::{HALO, HEIGHT};
use super::kernel::vector;
use crate::engine::interleave::{Row, mask, plain};
use crate::geometry::{Point, Rect};
use crate::pattern::{Digest, Word};

/// The population and tight box of one tile.
#[derive(Clone, Copy)]
pub struct Summary {
    pub population: u32,
    /// The tight box's x, y, width and height, from the tile's corner.
    bounds: [u8; 4],
}

impl Summary {
    pub const EMPTY: Self = Self { population: 0, bounds: [0; 4] };

    #[inline(always)]
    pub fn of<S: Simd>(simd: S, rows: &[Row]) -> Self {
        let (mut counts, mut columns) = (u64x4::splat(simd, 0), u64x4::splat(simd, 0));
        for row in rows {
            counts += vector(simd, row).count_ones();
            columns |= vector(simd, row);
        }
        let words = (0..).zip(plain(columns.to_array())).filter(|&(_, bits)| bits != 0);
        let extent = words.map(|(k, bits)| Word { x: 64 * k - HALO, y: 0, bits }.bounds());
        let Some(Rect { x, width, .. }) = extent.reduce(Rect::union) else { return Self::EMPTY };
        let top = rows.iter().take_while(|row| **row == [0; 4]).count();
        let bottom = rows.len() - rows.iter().rev().take_while(|row| **row == [0; 4]).count();
        let bounds = [x as u8, top as u8, width as u8, (bottom - top) as u8];
        Self { population: counts.reduce_sum() as u32, bounds }
    }

    pub fn bounds(self) -> Option<Rect> {
        let [x, y, width, height] = self.bounds.map(i64::from);
        (self.population > 0).then_some(Rect { x, y, width, height })
    }
}

/// The digest of a tile whose corner is at `corner`.
#[inline(always)]
pub fn digest(rows: &[Row], corner: Point) -> Digest {
    let mut words = [[0; 4]; HEIGHT as usize];
    for (words, &row) in words.iter_mut().zip(rows) {
        *words = plain(row);
    }
    let east = Digest::of_cell(Point::new(64, 0));
    let column = |k: usize| Digest::of_column(words[..rows.len()].iter().map(|words| words[k]));
    let sum = (0..4).rev().fold(Digest::default(), |rest, k| rest * east + column(k));
    sum * Digest::of_cell(corner - Point::new(HALO, 0))
}

/// The live cells that a tile has in each of the blocks it touches, in reading order.
#[inline(always)]
pub fn block_counts<S: Simd>(simd: S, tile: Rect, rows: &[Row], level: u32) -> Vec<u16> {
    let blocks = tile.in_grid(1 << level, 1 << level);
    let across = |block: i64| HALO + ((block << level) - tile.x).clamp(0, tile.width);
    let down = |block: i64| ((block << level) - tile.y).clamp(0, tile.height) as usize;
    let masks: Vec<Row> = blocks.columns().map(|x| mask(across(x)..across(x + 1))).collect();
    let mut counts = vec![0; blocks.area() as usize];
    for (y, counts) in blocks.rows().zip(counts.chunks_exact_mut(masks.len())) {
        let rows = &rows[down(y)..down(y + 1)];
        if rows.iter().all(|row| *row == [0; 4]) {
            continue;
        }
        for (count, mask) in counts.iter_mut().zip(&masks) {
            let mut sums = u64x4::splat(simd, 0);
            for row in rows {
                sums += (vector(simd, row) & vector(simd, mask)).count_ones();
            }
            *count = sums.reduce_sum() as u16;
        }
    }
    counts
}

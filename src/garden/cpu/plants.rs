//! Steps and counts rows of plants, in loops without branches that compilers turn into vectors.
//! `shaders/garden_plants.wgsl` steps them on the GPU.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use super::{MARGIN, copy_margins};
use crate::garden::cell::{Cell, Kind, PlantStage};
use crate::garden::table::{GenerationKeys, Table, Tally};
use crate::soup::mix;

const GRASS: u8 = PlantStage::Grass as u8;
const BLOOM: u8 = PlantStage::Bloom as u8;
const ROCK: u8 = PlantStage::Rock as u8;

/// Writes the rows of the next generation from row `top` on into `rows`.
#[inline(always)]
pub fn grow(table: &Table, day: &GenerationKeys, now: &[u8], top: usize, rows: &mut [u8]) {
    let [width, height] = table.size.map(|side| side as usize);
    let stride = width + 2 * MARGIN;
    let row_at = |y: usize| &now[y % height * stride + MARGIN - 1..][..width + 2];
    let [mut plants, mut bees, mut sprouts] = [(); 3].map(|()| vec![0u8; width + 2]);
    for (y, next) in (top..).zip(rows.chunks_exact_mut(stride)) {
        let (above, level, below) = (row_at(y + height - 1), row_at(y), row_at(y + 1));
        let plants = &mut plants[..width + 2];
        let bees = &mut bees[..width + 2];
        let sprouts = &mut sprouts[..width];
        // Grass is counted in the low half of a byte, and blooms in the high.
        let weight = |cell: u8| u8::from(cell & 3 == GRASS) + 16 * u8::from(cell & 3 == BLOOM);
        let is_bee = |cell: u8| u8::from(cell & 12 == (Kind::Bee as u8) << 2);
        for x in 0..width + 2 {
            plants[x] = weight(above[x]) + weight(level[x]) + weight(below[x]);
            bees[x] = is_bee(above[x]) | is_bee(level[x]) | is_bee(below[x]);
        }
        let around = |x: usize| plants[x].wrapping_add(plants[x + 1]).wrapping_add(plants[x + 2]);
        let first = (y * width) as u32;
        for x in 0..width {
            let (grass, blooms) = (u32::from(around(x) & 15), u32::from(around(x) >> 4));
            let chance = grass
                .wrapping_mul(table.by_grass)
                .wrapping_add(blooms.wrapping_mul(table.by_bloom));
            let factor =
                if bees[x] | bees[x + 1] | bees[x + 2] != 0 { table.pollination } else { 1 };
            sprouts[x] = u8::from(
                mix(day.sprouting ^ first.wrapping_add(x as u32)) >> 16
                    < chance.wrapping_mul(factor),
            );
        }
        let (blooms_after, blooms_for) = (table.blooms_after as u8, table.blooms_for as u8);
        for (x, next) in next[MARGIN..][..width].iter_mut().enumerate() {
            let (cell, crowd) = (level[x + 1], (around(x) & 15) + (around(x) >> 4));
            let (stage, age) = (cell & 3, (cell >> 4) + 1);
            let is_over = age >= if stage == GRASS { blooms_after } else { blooms_for };
            let older = if is_over { stage ^ 3 } else { stage | age << 4 };
            let living = if crowd > 4 { 0 } else { older };
            let sown = sprouts[x] | u8::from(crowd == 3);
            let plant = if stage == 0 { sown } else { living };
            *next = cell & !(Cell::PLANT as u8) | if stage == ROCK { ROCK } else { plant };
        }
        copy_margins(next);
    }
}

#[inline(always)]
pub fn count<S: Simd>(simd: S, rows: &[u8], stride: usize) -> Tally {
    let mut counts = [0; 5];
    for row in rows.chunks_exact(stride) {
        for cells in row[MARGIN..stride - MARGIN].as_chunks::<16>().0 {
            let cells = u8x16::from_slice(simd, cells);
            let (stages, kinds) = (cells & 3, cells & 12);
            let wanted = [(stages, GRASS), (stages, BLOOM), (kinds, 4), (kinds, 8), (kinds, 12)];
            for (count, (bits, value)) in counts.iter_mut().zip(wanted) {
                *count += bits.simd_eq(value).to_bitmask().count_ones();
            }
        }
    }
    let [grass, blooms, animals @ ..] = counts;
    Tally { grass, blooms, animals, ..Tally::default() }
}

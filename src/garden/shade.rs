//! Summarises a garden's cells for one block of a view. `shaders/garden_shade.wgsl` does the same on the GPU.

use super::table::Table;
use crate::geometry::Point;
use crate::soup::mix;

/// The value of a block that is beyond the fence.
const VOID: u32 = 31 << 10;

/// Returns a block's texel, from a sample of up to 16 of its cells. From the lowest bit, it has five bits
/// each for the sixteenths of the block that are grass, bloom, rock, bee, rabbit and fox, and then two bits
/// of noise that vary from place to place.
#[inline]
pub fn sample_block(
    table: &Table,
    block: Point,
    level: u32,
    cell_at: impl Fn(u32, u32) -> u8,
) -> u32 {
    let [width, height] = if table.plot > 0 { [table.plot + 2; 2] } else { table.size };
    // A block at level 15 is already as wide as the widest garden.
    let level = level.min(15);
    let [x, y] = [block.x, block.y].map(|block| (block as u32) << level);
    if x >= width || y >= height {
        return VOID;
    }
    let side = 1 << level.min(2);
    let mut counts = 0;
    for (across, down) in (0..side).flat_map(|down| (0..side).map(move |across| (across, down))) {
        let [across, down] = [across, down].map(|sample: u32| sample << level >> level.min(2));
        let cell = u32::from(cell_at((x + across).min(width - 1), (y + down).min(height - 1)));
        let kind = cell >> 2 & 3;
        counts += (1 << (5 * (cell & 3)) >> 5) + (u32::from(kind != 0) << (10 + 5 * kind));
    }
    (counts * (16 / (side * side))) | (mix(y * table.size[0] + x) << 30)
}

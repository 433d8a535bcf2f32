// The layout of a board in its textures. `src/engine/gpu/layout.rs` has a diagram.
//
// A texel is one row of a column of 112 cells, with room for a halo of 8 on each side. Cell x of
// those 128 is bit x / 4 of channel x % 4.

const HALO = 8u;
const COLUMN = 112u;

struct Sheet {
    board: vec2u,
    panel_size: vec2u,
    // The offset from the first texel of one panel to the first of the next.
    panel_pitch: vec2u,
    panels_across: u32,
    first_panel: u32,
    panels: u32,
    columns: u32,
    strips: u32,
    strip_rows: u32,
    // The length of one plane of the board's flags, and this sheet's first tile in it.
    flag_words: u32,
    first_tile: u32,
}

@group(0) @binding(0) var<uniform> sheet: Sheet;

// A tile is one column of one strip. It is the unit that is stepped, or skipped while nothing changes.
struct Tile {
    // Which of the sheet's panels it is in, and its column and strip there.
    panel: u32,
    place: vec2u,
    texel: vec2u,
    cell: vec2u,
    // The tile's size in cells, which is zero for a tile beyond the board.
    size: vec2u,
}

fn tile_at(index: u32) -> Tile {
    let panel = index / (sheet.columns * sheet.strips);
    let place = vec2(index % sheet.columns, index / sheet.columns % sheet.strips);
    let number = sheet.first_panel + panel;
    let origin = vec2(number % sheet.panels_across, number / sheet.panels_across) * sheet.panel_size;
    let full = vec2(COLUMN, sheet.strip_rows);
    let cell = origin + place * full;
    let end = max(cell, min(origin + sheet.panel_size, sheet.board));
    let size = select(vec2(0u), min(full, end - cell), panel < sheet.panels && all(cell < end));
    return Tile(panel, place, texel_of(panel, place * full), cell, size);
}

// Returns the number of rows in a tile and its halo.
fn window_rows(tile: Tile) -> u32 {
    return select(0u, tile.size.y + 2u * HALO, tile.size.y > 0u);
}

// Returns the texel that holds `cell`, which is relative to its panel's corner.
fn texel_of(panel: u32, cell: vec2u) -> vec2u {
    return panel * sheet.panel_pitch + vec2(1u + cell.x / COLUMN, HALO + cell.y);
}

// Returns the index of the counts of the seven 16 x 16 blocks in a cell's column: block b is half b % 2
// of channel b / 2. `cell` is relative to its panel's corner.
fn fine_blocks_of(panel: u32, cell: vec2u) -> u32 {
    return (panel * ((sheet.panel_size.y + 15u) / 16u) + cell.y / 16u) * sheet.columns + cell.x / COLUMN;
}

fn fine_count(blocks: vec4u, block: u32) -> u32 {
    return extractBits(blocks[block / 2u], block % 2u * 16u, 16u);
}

// Returns the index of the count of the 128 x 128 block that holds a cell of the board.
fn coarse_block_of(cell: vec2u) -> u32 {
    return cell.y / 128u * ((sheet.board.x + 127u) / 128u) + cell.x / 128u;
}

// Returns a mask of a column's cells from `start` up to `end`.
fn mask(start: u32, end: u32) -> vec4u {
    return before(HALO + end) & ~before(HALO + start);
}

fn before(cell: u32) -> vec4u {
    return (vec4(1u) << ((cell + vec4(3u, 2u, 1u, 0u)) / 4u)) - 1u;
}

fn any_channel(row: vec4u) -> u32 {
    return row.x | row.y | row.z | row.w;
}

fn total(counts: vec4u) -> u32 {
    return counts.x + counts.y + counts.z + counts.w;
}

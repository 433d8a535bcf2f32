// Loads the halo segments that lie beyond a twisted seam, and so are mirrored or turned.

//#turns

// These are among a segment's `flags`. The first two reverse the order of the cells in each source texel, and of
// the source's rows. With the third, the source's rows are the window's columns.
const REVERSES_CELLS = 1u;
const REVERSES_ROWS = 2u;
const TRANSPOSES = 4u;

// Returns row `row` of the `rows` that a segment comes from, reversed as the segment asks.
fn load_reversed(tile: Tile, segment: HaloSegment, row: u32, rows: u32) -> vec4u {
    let cells = load_source(tile, segment, select(row, rows - 1u - row, (segment.flags & REVERSES_ROWS) != 0u));
    return select(cells, reverseBits(cells.wzyx), (segment.flags & REVERSES_CELLS) != 0u);
}

// Returns a transposed segment's part of rows `y` to `y + 3` of the window. Each source row gives one cell to
// each of them.
fn load_transposed(tile: Tile, segment: HaloSegment, y: u32) -> FourRows {
    let first_column = segment.flags >> 8u;
    let columns = total(countOneBits(segment.cells));
    let is_covered = select(vec4(0u), vec4(1u), y + vec4(0u, 1u, 2u, 3u) - segment.first_row < vec4(segment.rows));
    var rows: FourRows;
    for (var column = 0u; column < columns; column++) {
        let alive = slide(load_reversed(tile, segment, column, columns), segment.offset + i32(y)) & is_covered;
        let x = first_column + column;
        let cell = select(vec4(0u), vec4(1u << (x / 4u)), vec4(0u, 1u, 2u, 3u) == vec4(x % 4u));
        rows.first.upper |= cell * alive.x;
        rows.first.lower |= cell * alive.y;
        rows.second.upper |= cell * alive.z;
        rows.second.lower |= cell * alive.w;
    }
    return rows;
}

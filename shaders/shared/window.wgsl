// Loads a tile's window: its own cells and a halo of 8 all round. Rows are counted from the top of the
// halo. Errors creep in from a window's edges at one cell a generation, so they never pass the halo.
//
// The margin around a panel is empty. What lies beyond the panel's edge comes from halo segments, which
// the host lists in `src/engine/gpu/seams.rs`, so that no shader knows about shifts or other sheets.

// The part of a window that comes from one column beyond the edge of the tile's panel.
struct HaloSegment {
    // The segment fills these cells of these rows, each from the cell `offset` further east.
    cells: vec4u,
    first_row: u32,
    rows: u32,
    offset: i32,
    // The low byte has IS_IMPORTED and the flags of `turns.wgsl`. Above it is the first of those cells.
    flags: u32,
    // Its first texel is `place` from the tile's or, if it is imported, at `place.x` in `imports`.
    place: vec2u,
    // The segment lies in a stack of tiles. This is the number of the first, relative to this tile's number.
    first_tile: u32,
    // The low half counts those tiles. The high half is the zone of this tile that they can see.
    tiles_and_zone: u32,
}

const IS_IMPORTED = 8u;

// The start and the end of each tile's halo segments.
@group(0) @binding(3) var<storage, read> segments_of_tiles: array<vec2u>;
@group(0) @binding(4) var<storage, read> segments: array<HaloSegment>;
@group(0) @binding(5) var<storage, read> imports: array<vec4u>;
@group(0) @binding(6) var source: texture_2d<u32>;

struct FourRows {
    first: Rows,
    second: Rows,
}

fn load_from_panel(texel: vec2u) -> vec4u {
    return textureLoad(source, texel, 0)
        | (textureLoad(source, texel - vec2(1u, 0u), 0) >> vec4(COLUMN / 4u))
        | (textureLoad(source, texel + vec2(1u, 0u), 0) << vec4(COLUMN / 4u));
}

// Moves cells `offset` places west. The caller must mask the cells that wrap round the ends.
fn slide(row: vec4u, offset: i32) -> vec4u {
    let by_one = select(row, row.yzwx, (offset & 1) != 0);
    let turned = select(by_one, by_one.zwxy, (offset & 2) != 0);
    let bits = bitcast<vec4u>((offset + vec4(0, 1, 2, 3)) >> vec4(2u)) & vec4(31u);
    return (turned >> bits) | (turned << ((32u - bits) & vec4(31u)));
}

// Returns one of the texels that a segment comes from.
fn load_source(tile: Tile, segment: HaloSegment, row: u32) -> vec4u {
    var cells: vec4u;
    if (segment.flags & IS_IMPORTED) != 0u {
        cells = imports[segment.place.x + row];
    } else {
        cells = textureLoad(source, tile.texel + segment.place + vec2(0u, row), 0);
    }
    return cells;
}

fn load_from_segment(tile: Tile, segment: HaloSegment, y: u32) -> vec4u {
    // A row above the halo segment wraps round to a huge number. Such a row is loaded anyway and then
    // masked, which lets four loads overlap.
    let row = min(y - segment.first_row, segment.rows - 1u);
    var cells: vec4u;
    if HAS_TURNS {
        cells = load_reversed(tile, segment, row, segment.rows);
    } else {
        cells = load_source(tile, segment, row);
    }
    return slide(cells, segment.offset) & select(vec4(0u), segment.cells, y - segment.first_row == row);
}

// Loads rows `y` to `y + 3` of the window of a tile whose halo segments are `listed`.
fn load_rows(tile: Tile, listed: vec2u, y: u32) -> FourRows {
    let top = tile.texel + vec2(0u, y - HALO);
    var rows = FourRows(
        Rows(load_from_panel(top), load_from_panel(top + vec2(0u, 1u))),
        Rows(load_from_panel(top + vec2(0u, 2u)), load_from_panel(top + vec2(0u, 3u))),
    );
    for (var i = listed.x; i < listed.y; i++) {
        let segment = segments[i];
        let is_near = y + 3u - segment.first_row < segment.rows + 3u;
        if HAS_TURNS && is_near && (segment.flags & TRANSPOSES) != 0u {
            let part = load_transposed(tile, segment, y);
            rows.first = Rows(rows.first.upper | part.first.upper, rows.first.lower | part.first.lower);
            rows.second = Rows(rows.second.upper | part.second.upper, rows.second.lower | part.second.lower);
        } else if is_near {
            rows.first.upper |= load_from_segment(tile, segment, y);
            rows.first.lower |= load_from_segment(tile, segment, y + 1u);
            rows.second.upper |= load_from_segment(tile, segment, y + 2u);
            rows.second.lower |= load_from_segment(tile, segment, y + 3u);
        }
    }
    return rows;
}

// Returns the OR of every channel of the four rows, which is zero only if no cell is alive.
fn any_life(rows: FourRows) -> u32 {
    return any_channel(rows.first.upper | rows.first.lower | rows.second.upper | rows.second.lower);
}

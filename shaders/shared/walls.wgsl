// Keeps the cells beyond a board's walls as they must be: dead, or under a B0 rule like empty space.

//#walls

// The part of a tile's window that is on the board.
struct Walls {
    columns: vec4u,
    first_row: u32,
    rows: u32,
}

fn walls_of(tile: Tile) -> Walls {
    let start = HALO - min(tile.cell, vec2(HALO));
    let end = HALO + min(sheet.board - tile.cell, tile.size + HALO);
    // A shift by a whole word is not defined, so the last cells of a full window are added apart.
    let columns = (before(min(end.x, 124u)) | (before(max(end.x, 124u) - 124u) << vec4(31u))) & ~before(start.x);
    return Walls(columns, start.y, end.y - start.y);
}

fn row_within(walls: Walls, row: vec4u, y: u32, beyond: vec4u) -> vec4u {
    let inside = walls.columns & vec4(select(0u, ~0u, y - walls.first_row < walls.rows));
    return (row & inside) | (beyond & ~inside);
}

// Returns rows `y` and `y + 1` of the window as the rule must see them, `generation`s into the pass.
fn within(walls: Walls, rows: Rows, y: u32, generation: u32) -> Rows {
    // Without walls this is the rows as they are, and costs nothing.
    var seen = rows;
    if HAS_WALLS {
        let beyond = vec4(select(0u, ~0u, HAS_LIVE_WALLS && ((job.live_walls >> generation) & 1u) != 0u));
        seen = Rows(row_within(walls, rows.upper, y, beyond), row_within(walls, rows.lower, y + 1u, beyond));
    }
    return seen;
}

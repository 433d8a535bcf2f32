// Steps one tile per invocation by DEPTH generations, in registers. This does the least work for a cell,
// but it takes tens of thousands of tiles to fill a large card.
//
// An invocation walks down its column two rows at a time and feeds them through a chain of stages.
// Each stage returns its rows one generation on and one row late.
//
// `src/engine/gpu/shaders.rs` fills in the lines that start with `//#`.

//#constants

// The spreads of the last two rows that a stage was given, and the last row itself.
struct Stage {
    older: Spread,
    newer: Spread,
    row: vec4u,
}

// Named stages stay in registers, where an array of them might not.
struct Chain {
    //#stages
}

// `rows` are rows `y` and `y + 1` of the window, `generation`s into the pass.
fn advance(stage: Stage, rows: ptr<function, Rows>, walls: Walls, y: u32, generation: u32) -> Stage {
    let given = within(walls, *rows, y, generation);
    let upper = spread_of(given.upper);
    let lower = spread_of(given.lower);
    *rows = next(stage.older, stage.newer, upper, lower, Rows(stage.row, given.upper));
    return Stage(upper, lower, given.lower);
}

// Feeds the chain rows `y` and `y + 1` of the window, and stores what comes out.
fn step_rows(chain: ptr<function, Chain>, tile: Tile, own: vec4u, walls: Walls, y: u32, given: Rows) {
    var rows = given;
    //#chain
    store_rows(tile, own, y - HALO - DEPTH, rows);
}

@compute @workgroup_size(STEP_WORKGROUP)
fn step_tiles(invocation: Invocation) {
    let index = tile_to_step(workgroup_of(invocation) * STEP_WORKGROUP + invocation.member);
    if index == NO_TILE {
        return;
    }
    let tile = tile_at(index);
    let own = mask(0u, tile.size.x);
    let walls = walls_of(tile);
    let listed = segments_of_tiles[index];
    var chain: Chain;
    var seen = 0u;
    // The whole window is loaded at any depth, so that `seen` holds for all depths. Stepping two pairs of
    // rows per iteration lets a stage's old and new spreads trade registers instead of being copied.
    for (var y = 0u; y < window_rows(tile); y += 4u) {
        let rows = load_rows(tile, listed, y);
        seen |= any_life(rows);
        step_rows(&chain, tile, own, walls, y, rows.first);
        step_rows(&chain, tile, own, walls, y + 2u, rows.second);
    }
    finish(index, tile, outcome_of(tile, seen));
}

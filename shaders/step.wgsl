// Steps each listed tile DEPTH generations, in registers.
//
// An invocation walks down its column two rows at a time and feeds them through a chain of stages.
// Each stage returns its rows one generation on and one row late. Errors creep in from the ends of
// the 128 cells at one cell a generation, so they never get past the halo.
//
// `src/engine/gpu/shaders.rs` fills in the lines that start with `//#`.

//#constants

struct Work {
    listed: u32,
    dispatches: array<array<u32, 4>, 2>,
    tiles: array<u32>,
}

struct Job {
    next_awake_plane: u32,
    dispatch: u32,
}

@group(0) @binding(2) var<storage, read> work: Work;
@group(0) @binding(3) var source: texture_2d<u32>;
@group(0) @binding(4) var destination: texture_storage_2d<rgba32uint, write>;
var<immediate> job: Job;

// How many of each cell and its west and east neighbours are alive, in binary.
struct Sum {
    ones: vec4u,
    twos: vec4u,
}

struct Rows {
    upper: vec4u,
    lower: vec4u,
}

// The sums of the last two rows that a stage was given, and the last row itself.
struct Stage {
    older: Sum,
    newer: Sum,
    row: vec4u,
}

// Named stages stay in registers, where an array of them might not.
struct Chain {
    //#stages
}

fn sum_of(row: vec4u) -> Sum {
    let west = vec2(row.w << 1u, row.y);
    let left = row.xz;
    let right = row.yw;
    let east = vec2(row.z, row.x >> 1u);
    //#sums
    return Sum(vec4(left_ones, right_ones).xzyw, vec4(left_twos, right_twos).xzyw);
}

// The next state of `rows`, given their sums and those of the rows above and below.
fn next(above: Sum, upper: Sum, lower: Sum, below: Sum, rows: Rows) -> Rows {
    //#next
}

fn advance(stage: Stage, rows: ptr<function, Rows>) -> Stage {
    let given = *rows;
    let upper = sum_of(given.upper);
    let lower = sum_of(given.lower);
    *rows = next(stage.older, stage.newer, upper, lower, Rows(stage.row, given.upper));
    return Stage(upper, lower, given.lower);
}

fn load_with_halo(x: u32, y: u32) -> vec4u {
    return textureLoad(source, vec2(x, y), 0)
        | (textureLoad(source, vec2(x - 1u, y), 0) >> vec4(COLUMN / 4u))
        | (textureLoad(source, vec2(x + 1u, y), 0) << vec4(COLUMN / 4u));
}

// The bits that changed in any channel of a tile's first HALO rows, of all, and of the last HALO.
var<private> changes: vec3u;

// Stores the tile's own cells. A column cut short by the board's edge also holds ghosts, which stay.
fn store(tile: Tile, own: vec4u, row: u32, cells: vec4u) {
    if row < tile.size.y {
        let texel = tile.texel + vec2(0u, row);
        let old = textureLoad(source, texel, 0);
        let changed = (cells ^ old) & own;
        textureStore(destination, texel, old ^ changed);
        let zones = vec3((row < HALO), true, (row + HALO >= tile.size.y));
        changes |= select(vec3(0u), vec3(any_channel(changed)), zones);
    }
}

// Every bit that was alive in any channel of any row that was loaded.
var<private> seen: u32;

// Feeds the chain rows `y` and `y + 1`, counted from the top of the halo, and stores what comes out.
fn step_rows(chain: ptr<function, Chain>, tile: Tile, own: vec4u, y: u32) {
    let top = tile.texel.y - HALO + y;
    var rows = Rows(load_with_halo(tile.texel.x, top), load_with_halo(tile.texel.x, top + 1u));
    seen |= any_channel(rows.upper) | any_channel(rows.lower);
    //#chain
    // Rows above the tile wrap round to huge numbers, and are not stored.
    store(tile, own, y - HALO - DEPTH, rows.upper);
    store(tile, own, y - HALO - DEPTH + 1u, rows.lower);
}

// Wakes the tile and each neighbour whose halo saw a change. Ghosts carry it across seams.
fn wake_around(index: u32, tile: Tile) {
    let sides = vec3(mask(0u, HALO).x, ~0u, mask(COLUMN - HALO, COLUMN).x);
    for (var y = 0u; y < 3u; y++) {
        for (var x = 0u; x < 3u; x++) {
            let inside = all(tile.place + vec2(x, y) - 1u < vec2(sheet.columns, sheet.strips));
            if inside && (changes[y] & sides[x]) != 0u {
                raise(job.next_awake_plane, index + (y - 1u) * sheet.columns + x - 1u);
            }
        }
    }
}

@compute @workgroup_size(STEP_WORKGROUP)
fn step_tiles(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= work.dispatches[job.dispatch][3] {
        return;
    }
    let index = work.tiles[id.x];
    let tile = tile_at(index);
    if any(tile.size == vec2(0u)) {
        return;
    }
    let own = mask(0u, tile.size.x);
    var chain: Chain;
    // From HALO rows above the tile to HALO below at any depth, so that `seen` holds for all depths.
    // Two pairs a turn let a stage's old and new sums trade registers instead of being copied.
    for (var y = 0u; y < tile.size.y + 2u * HALO; y += 4u) {
        step_rows(&chain, tile, own, y);
        step_rows(&chain, tile, own, y + 2u);
    }
    if !SLEEP {
        raise(job.next_awake_plane, index);
        return;
    }
    if seen != 0u {
        raise(OCCUPIED, index);
    }
    wake_around(index, tile);
}

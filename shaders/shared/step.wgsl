// The code that both stepping kernels share: finding a tile, storing it, and waking the neighbours that
// its changes affect.

// The list of tiles to step, which `plan.wgsl` writes.
struct Work {
    dispatches: array<array<u32, 4>, 2>,
    tiles: array<u32>,
}

struct Job {
    awake_plane: u32,
    // The number of generations to step. Only the team kernel reads this.
    depth: u32,
    // The dispatch of `work` that lists the tiles, or UNLISTED to step `tiles` consecutive tiles.
    dispatch: u32,
    first_tile: u32,
    tiles: u32,
    // A bit for each generation of the pass, which is set if the cells beyond the walls are alive then.
    live_walls: u32,
}

const UNLISTED = 2u;
const NO_TILE = 0xffffffffu;

@group(0) @binding(2) var<storage, read> work: Work;
@group(0) @binding(7) var destination: texture_storage_2d<rgba32uint, write>;
var<immediate> job: Job;

// Returns the index of the tile at position `number` in this dispatch, or NO_TILE if there is none.
fn tile_to_step(number: u32) -> u32 {
    if job.dispatch == UNLISTED {
        return select(NO_TILE, job.first_tile + number, number < job.tiles);
    }
    if number < work.dispatches[job.dispatch][3] {
        return work.tiles[number];
    }
    return NO_TILE;
}

// The bits that changed in any channel of a tile's first HALO rows, of all its rows, and of its last HALO
// rows.
var<private> changes: vec3u;

// Stores the tile's `own` cells of a row. Rows above the tile have wrapped round to huge numbers.
fn store(tile: Tile, own: vec4u, row: u32, cells: vec4u) {
    if row < tile.size.y {
        let texel = tile.texel + vec2(0u, row);
        let changed = (cells & own) ^ textureLoad(source, texel, 0);
        textureStore(destination, texel, cells & own);
        let bands = vec3((row < HALO), true, (row + HALO >= tile.size.y));
        changes |= select(vec3(0u), vec3(any_channel(changed)), bands);
    }
}

fn store_rows(tile: Tile, own: vec4u, row: u32, rows: Rows) {
    store(tile, own, row, rows.upper);
    store(tile, own, row + 1u, rows.lower);
}

// An outcome has a bit for each of nine zones of a tile that changed, in reading order. The zone in
// the middle is the whole tile, and each of the others is what the neighbour on that side can see.
const CHANGED = 1u << 4u;
const HAS_LIFE = 1u << 9u;

// Returns the outcome of the rows that this invocation has stored, given the live bits that it has `seen`.
fn outcome_of(tile: Tile, seen: u32) -> u32 {
    let east = any_channel(mask(max(tile.size.x, HALO) - HALO, tile.size.x));
    let sides = vec3(mask(0u, HALO).x, ~0u, east);
    let zones = select(vec3(0u), vec3(1u, 2u, 4u), (sides & vec3(changes.x)) != vec3(0u))
        | select(vec3(0u), vec3(8u, 16u, 32u), (sides & vec3(changes.y)) != vec3(0u))
        | select(vec3(0u), vec3(64u, 128u, 256u), (sides & vec3(changes.z)) != vec3(0u));
    return zones.x | zones.y | zones.z | select(0u, HAS_LIFE, seen != 0u);
}

// Brings the flags up to date after a tile has been stepped.
fn finish(index: u32, tile: Tile, outcome: u32) {
    lower(job.awake_plane, index);
    raise(STALE, index);
    if (outcome & HAS_LIFE) != 0u {
        raise(OCCUPIED, index);
    } else {
        lower(OCCUPIED, index);
    }
    if (outcome & CHANGED) == 0u {
        return;
    }
    atomicAdd(&flags.changed_tiles, 1u);
    let next_plane = 1u - job.awake_plane;
    for (var zone = 0u; zone < 9u; zone++) {
        let way = vec2(zone % 3u, zone / 3u) - 1u;
        if ((outcome >> zone) & 1u) != 0u && all(tile.place + way < vec2(sheet.columns, sheet.strips)) {
            raise(next_plane, index + way.y * sheet.columns + way.x);
        }
    }
    // This wakes tiles across seams too: any tile that supplies this one's halo has this one in its own halo.
    let listed = segments_of_tiles[index];
    for (var i = listed.x; i < listed.y; i++) {
        let packed = segments[i].tiles_and_zone;
        let tiles = (packed & 0xffffu) * ((outcome >> (packed >> 16u)) & 1u);
        for (var strip = 0u; strip < tiles; strip++) {
            raise(next_plane, index + segments[i].first_tile + strip * sheet.columns);
        }
    }
}

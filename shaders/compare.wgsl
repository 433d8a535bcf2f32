// Finds the tiles in which two boards differ, and keeps a box around those of each band of the board.

// A box starts out all zeros and can only grow, so its left and top edges are kept complemented.
struct Box {
    left: atomic<u32>,
    top: atomic<u32>,
    right: atomic<u32>,
    bottom: atomic<u32>,
}

struct Job {
    first_tile: u32,
    band_rows: u32,
}

@group(0) @binding(1) var first: texture_2d<u32>;
@group(0) @binding(2) var second: texture_2d<u32>;
@group(0) @binding(3) var<storage, read_write> boxes: array<Box>;
var<immediate> job: Job;

@compute @workgroup_size(WORKGROUP)
fn compare(invocation: Invocation) {
    let tile = tile_at(job.first_tile + number_of(invocation));
    var differences = vec4(0u);
    for (var row = 0u; row < tile.size.y; row++) {
        let texel = tile.texel + vec2(0u, row);
        differences |= textureLoad(first, texel, 0) ^ textureLoad(second, texel, 0);
    }
    if any_channel(differences) != 0u {
        let band = tile.cell.y / job.band_rows;
        atomicMax(&boxes[band].left, ~tile.cell.x);
        atomicMax(&boxes[band].top, ~tile.cell.y);
        atomicMax(&boxes[band].right, tile.cell.x + tile.size.x);
        atomicMax(&boxes[band].bottom, tile.cell.y + tile.size.y);
    }
}

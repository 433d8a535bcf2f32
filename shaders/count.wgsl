// Recounts the tiles that may have changed, and passes the differences up a pyramid of counts:
// blocks of 16 x 16 cells, blocks of 128 x 128, and shares of the whole population.

struct Job {
    first_tile: u32,
    awake_plane: u32,
}

@group(0) @binding(2) var source: texture_2d<u32>;
@group(0) @binding(3) var<storage, read_write> fine: array<vec4u>;
@group(0) @binding(4) var<storage, read_write> coarse: array<atomic<u32>>;
// The population is split into many shares, so that none overflows 32 bits and few invocations contend
// for the same one.
@group(0) @binding(5) var<storage, read_write> shares: array<atomic<u32>>;
var<immediate> job: Job;

// Replaces each four bits, a channel's part of 16 cells, with their count.
fn count_nibbles(bits: vec4u) -> vec4u {
    let pairs = bits - ((bits >> vec4(1u)) & vec4(0x55555555u));
    return (pairs & vec4(0x33333333u)) + ((pairs >> vec4(2u)) & vec4(0x33333333u));
}

// Adds up byte b of the four channels, for each b.
fn total_bytes(counts: vec4u) -> vec4u {
    let even = total(counts & vec4(0x00ff00ffu));
    let odd = total((counts >> vec4(8u)) & vec4(0x00ff00ffu));
    return vec4(even & 0xffffu, odd & 0xffffu, even >> 16u, odd >> 16u);
}

@compute @workgroup_size(WORKGROUP)
fn count(invocation: Invocation) {
    let index = job.first_tile + number_of(invocation);
    let tile = tile_at(index);
    if tile.size.y == 0u || !(is_raised(STALE, index) || is_raised(job.awake_plane, index)) {
        return;
    }
    lower(STALE, index);
    let own = mask(0u, tile.size.x);
    var growth = 0u;
    for (var top = 0u; top < tile.size.y; top += 16u) {
        // These hold a byte of count for each of the column's even blocks, and for each of its odd blocks.
        var even = vec4(0u);
        var odd = vec4(0u);
        for (var row = top; row < min(top + 16u, tile.size.y); row++) {
            let cells = textureLoad(source, tile.texel + vec2(0u, row), 0) & own;
            let counts = count_nibbles(cells >> vec4(HALO / 4u));
            even += counts & vec4(0x0f0f0f0fu);
            odd += (counts >> vec4(4u)) & vec4(0x0f0f0f0fu);
        }
        let blocks = total_bytes(even) | (total_bytes(odd) << vec4(16u));
        let at = fine_blocks_of(tile.panel, tile.place * vec2(COLUMN, sheet.strip_rows) + vec2(0u, top));
        let old = fine[at];
        fine[at] = blocks;
        // A column overlaps at most two coarse blocks. A negative change wraps round, as do the sums that
        // it is added to.
        var changes = vec2(0u);
        for (var block = 0u; block < COLUMN / 16u; block++) {
            let change = fine_count(blocks, block) - fine_count(old, block);
            changes += select(vec2(change, 0u), vec2(0u, change), tile.cell.x % 128u + 16u * block >= 128u);
        }
        for (var side = 0u; side < 2u; side++) {
            if changes[side] != 0u {
                atomicAdd(&coarse[coarse_block_of(tile.cell + vec2(0u, top)) + side], changes[side]);
            }
        }
        growth += changes.x + changes.y;
    }
    atomicAdd(&shares[index % arrayLength(&shares)], growth);
}

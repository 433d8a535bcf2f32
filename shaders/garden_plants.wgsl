// Steps every plant at once, from one texture to the other. Animals are carried over as they are.

struct Job {
    sprouting: u32,
}

@group(0) @binding(1) var source: texture_2d<u32>;
@group(0) @binding(2) var next: texture_storage_2d<r32uint, write>;
var<immediate> job: Job;

// An invocation walks down this many cells, and reads each row once.
const STRIP = 16u;

// Counts three cells side by side, with the grass in byte 0, the blooms in byte 1 and the bees in byte 2.
fn sum_around(place: vec2i) -> u32 {
    var sum = 0u;
    for (var x = -1; x <= 1; x++) {
        let cell = textureLoad(source, wrapped(place + vec2(x, 0)), 0).x;
        sum += u32(stage_of(cell) == GRASS) + (u32(stage_of(cell) == BLOOM) << 8u) + (u32(kind_of(cell) == BEE) << 16u);
    }
    return sum;
}

// Returns a cell's plant one generation on. The counts in `around` include the cell itself.
fn next_plant(cell: u32, around: u32, place: vec2u) -> u32 {
    let grass = around & 0xffu;
    let blooms = (around >> 8u) & 0xffu;
    let stage = stage_of(cell);
    if stage == BARE {
        let chance = (grass * table.by_grass + blooms * table.by_bloom) * select(1u, table.pollination, around >> 16u != 0u);
        return select(BARE, GRASS, grass + blooms == 3u || draw(job.sprouting, place) >> 16u < chance);
    }
    if stage == ROCK {
        return ROCK;
    }
    if grass + blooms > 4u {
        return BARE;
    }
    let age = ((cell >> 4u) & 15u) + 1u;
    let is_over = age >= select(table.blooms_for, table.blooms_after, stage == GRASS);
    return select(stage | (age << 4u), GRASS + BLOOM - stage, is_over);
}

@compute @workgroup_size(WORKGROUP)
fn grow(invocation: Invocation) {
    let number = number_of(invocation);
    var place = vec2(number % table.size.x, number / table.size.x * STRIP);
    if place.y >= table.size.y {
        return;
    }
    var above = sum_around(vec2i(place) - vec2(0, 1));
    var level = sum_around(vec2i(place));
    for (var row = 0u; row < STRIP; row++) {
        let below = sum_around(vec2i(place) + vec2(0, 1));
        let cell = textureLoad(source, place, 0).x;
        textureStore(next, place, vec4((cell & ~PLANT) | next_plant(cell, above + level + below, place)));
        above = level;
        level = below;
        place.y++;
    }
}

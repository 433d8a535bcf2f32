// Four planes of one bit a tile. Planes 0 and 1 take turns to say which tiles the coming pass must
// step, and which the pass after it.

// The tile may have changed since its cells were counted.
const STALE = 2u;
// Something lived in the tile or its halo when it was last stepped.
const OCCUPIED = 3u;

@group(0) @binding(1) var<storage, read_write> flags: array<atomic<u32>>;

fn flag_word(plane: u32, tile: u32) -> u32 {
    return plane * sheet.flag_words + tile / 32u;
}

fn raise(plane: u32, tile: u32) {
    atomicOr(&flags[flag_word(plane, tile)], 1u << (tile % 32u));
}

fn is_raised(plane: u32, tile: u32) -> bool {
    return (atomicLoad(&flags[flag_word(plane, tile)]) & (1u << (tile % 32u))) != 0u;
}

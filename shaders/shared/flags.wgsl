// Four planes of one bit a tile, for the whole board. Planes 0 and 1 take turns to say which tiles the
// coming pass must step, and which the pass after it.

// The tile may have changed since its cells were counted.
const STALE = 2u;
// Something lived in the tile or its halo when it was last stepped.
const OCCUPIED = 3u;

struct Flags {
    // How often a step has changed a tile, modulo 2^32. When it stands still, the board has settled.
    changed_tiles: atomic<u32>,
    words: array<atomic<u32>>,
}

@group(0) @binding(1) var<storage, read_write> flags: Flags;

// Tiles are numbered from this sheet's first. The number of an earlier sheet's tile has wrapped round.
fn flag_word(plane: u32, tile: u32) -> u32 {
    return plane * sheet.flag_words + (sheet.first_tile + tile) / 32u;
}

fn raise(plane: u32, tile: u32) {
    atomicOr(&flags.words[flag_word(plane, tile)], 1u << (tile % 32u));
}

fn lower(plane: u32, tile: u32) {
    atomicAnd(&flags.words[flag_word(plane, tile)], ~(1u << (tile % 32u)));
}

// The flags of `tile` and of the others that share its word.
fn flags_with(plane: u32, tile: u32) -> u32 {
    return atomicLoad(&flags.words[flag_word(plane, tile)]);
}

fn is_raised(plane: u32, tile: u32) -> bool {
    return (flags_with(plane, tile) & (1u << (tile % 32u))) != 0u;
}

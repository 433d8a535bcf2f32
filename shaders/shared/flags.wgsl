// The tiles' flags: four planes of one bit a tile, for the whole board. Planes 0 and 1 take turns: one
// marks the tiles that the coming pass must step, and the other those for the pass after it.

// This plane marks the tiles that may have changed since their cells were counted.
const STALE = 2u;
// This plane marks the tiles that had a live cell, in the tile or its halo, when last stepped.
const OCCUPIED = 3u;

struct Flags {
    // How often a step has changed a tile, modulo 2^32. When it stops rising, the board has settled.
    changed_tiles: atomic<u32>,
    words: array<atomic<u32>>,
}

@group(0) @binding(1) var<storage, read_write> flags: Flags;

// Returns the index of the word that holds a tile's flag. Tiles are numbered from this sheet's first, so
// a tile of an earlier sheet has a number that has wrapped round below zero.
fn flag_word(plane: u32, tile: u32) -> u32 {
    return plane * sheet.flag_words + (sheet.first_tile + tile) / 32u;
}

fn raise(plane: u32, tile: u32) {
    atomicOr(&flags.words[flag_word(plane, tile)], 1u << (tile % 32u));
}

fn lower(plane: u32, tile: u32) {
    atomicAnd(&flags.words[flag_word(plane, tile)], ~(1u << (tile % 32u)));
}

// Returns the flags of `tile` and of the others that share its word.
fn flags_with(plane: u32, tile: u32) -> u32 {
    return atomicLoad(&flags.words[flag_word(plane, tile)]);
}

fn is_raised(plane: u32, tile: u32) -> bool {
    return (flags_with(plane, tile) & (1u << (tile % 32u))) != 0u;
}

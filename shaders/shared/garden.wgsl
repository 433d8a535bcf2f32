// A garden's cells and tables, which must match `src/garden/cell.rs` and `src/garden/table.rs`.

const BARE = 0u;
const GRASS = 1u;
const BLOOM = 2u;
const ROCK = 3u;
const BEE = 1u;
// The bits of a cell that describe its plant.
const PLANT = 0xf3u;

// The offsets of the fields in a tally. A field that counts animals has an entry for each kind.
const COUNTS = 0u;
const BIRTHS = 5u;
const ARRIVALS = 8u;
const DEATHS = 11u;
const PRESENT = 14u;
const LIVED = 15u;
const TALLY = 16u;

struct SpeciesRules {
    food: vec2u,
    hunter: vec2u,
    sees: u32,
    flees: u32,
    meal: u32,
    digests: u32,
    splits: u32,
    starts: u32,
    grazes: u32,
    needs: u32,
}

struct Table {
    size: vec2u,
    by_grass: u32,
    by_bloom: u32,
    pollination: u32,
    blooms_after: u32,
    blooms_for: u32,
    plot: u32,
    arrivals: vec4u,
    species: array<SpeciesRules, 3>,
}

@group(0) @binding(0) var<uniform> table: Table;

fn stage_of(cell: u32) -> u32 {
    return cell & 3u;
}

fn kind_of(cell: u32) -> u32 {
    return (cell >> 2u) & 3u;
}

// Wraps `place` onto the board. It must be less than one side's length outside the board.
fn wrapped(place: vec2i) -> vec2u {
    let size = vec2i(table.size);
    return vec2u(select(select(place, place - size, place >= size), place + size, place < vec2(0)));
}

fn draw(key: u32, place: vec2u) -> u32 {
    return scramble(vec4(key ^ (place.y * table.size.x + place.x))).x;
}

// Fills a sheet with soup, one tile per invocation. It must match `src/soup.rs`, which explains the method.

struct Soup {
    first_tile: u32,
    chance: u32,
    key: vec2u,
}

@group(0) @binding(1) var destination: texture_storage_2d<rgba32uint, write>;
var<immediate> soup: Soup;

// Returns the 128 cells of row `y` from x = 128 * `group`.
fn cells_of(group: u32, y: u32) -> vec4u {
    let place = scramble(scramble((group * 4u + vec4(0u, 1u, 2u, 3u)) ^ vec4(soup.key.x)) + y);
    let row = scramble(vec4(y ^ soup.key.y));
    var cells = select(vec4(0u), vec4(~0u), soup.chance > 0xffffu);
    for (var digit = countTrailingZeros(soup.chance); digit < 16u; digit++) {
        let random_bits = scramble(place ^ (row + digit * 0x9e3779b9u));
        cells = select(cells & random_bits, cells | random_bits, ((soup.chance >> digit) & 1u) == 1u);
    }
    return cells;
}

@compute @workgroup_size(WORKGROUP)
fn fill_with_soup(invocation: Invocation) {
    let tile = tile_at(soup.first_tile + number_of(invocation));
    let group = tile.cell.x / 128u;
    let bit = vec4(tile.cell.x / 4u % 32u);
    for (var row = 0u; row < tile.size.y; row++) {
        let y = tile.cell.y + row;
        let cells = (cells_of(group, y) >> bit)
            | ((cells_of(group + 1u, y) << vec4(1u)) << (31u - bit));
        let placed = (cells << vec4(HALO / 4u)) & mask(0u, tile.size.x);
        textureStore(destination, tile.texel + vec2(0u, row), placed);
    }
}

// The cells of a soup. This must match `src/soup.rs`, which explains the method.

struct Soup {
    // The number of the first tile or word to fill.
    first: u32,
    chance: u32,
    key: vec2u,
}

var<immediate> soup: Soup;

// Returns the 128 cells of row `y` from x = 128 * `group`. Cell x is bit x / 4 of channel x % 4.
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

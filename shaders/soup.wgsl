// Fills a sheet with soup, one tile per invocation.

@group(0) @binding(1) var destination: texture_storage_2d<rgba32uint, write>;

@compute @workgroup_size(WORKGROUP)
fn fill_with_soup(invocation: Invocation) {
    let tile = tile_at(soup.first + number_of(invocation));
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

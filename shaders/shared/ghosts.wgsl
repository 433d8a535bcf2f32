// Ghost cells: copies, around each panel, of the cells that lie beyond its edge. The host works out
// where they come from, so no shader knows about seams, shifts or other textures.

// Up to 16 ghost texels, one above the other.
struct Ghost {
    x: u32,
    y: u32,
    rows: u32,
    // Where it is kept between gathering and scattering: one entry that says whether it is fresh,
    // then one for each row.
    slot: u32,
    first_scrap: u32,
    scraps: u32,
    // The tiles that can see it.
    first_tile: u32,
    tile_columns: u32,
    tile_strips: u32,
}

@group(0) @binding(2) var<storage, read> ghosts: array<Ghost>;
@group(0) @binding(3) var<storage, read_write> slots: array<vec4u>;

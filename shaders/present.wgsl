// Lays the coloured blocks of a view out on the screen, as squares or hexagons, with grid lines, seams and walls.
// `src/render/scene.rs` fills `PresentUniform`.

struct PresentUniform {
    space: vec4f,
    // The colours of the grid and of the seams. Alpha is the strength of each.
    grid: vec4f,
    seam_line: vec4f,
    twist_line: vec4f,
    wall: vec4f,
    // The offset from the view's corner to the target's, and the size of the view, both in blocks.
    corner: vec2f,
    blocks: vec2f,
    centre: vec2f,
    // One corner of a board that has seams, its size and its shift, all in pixels.
    seam: vec2f,
    period: vec2f,
    shift: vec2f,
    // These are 1 if the upright seams are twisted, and if the level ones are.
    twists: vec2f,
    // The corners of a board that has walls, in pixels.
    board_start: vec2f,
    board_end: vec2f,
    // One over the size of the colour buffer's texture.
    buffer_scale: vec2f,
    // This is at most 1, because a block is never smaller than a pixel.
    blocks_per_pixel: f32,
    pixels_per_block: f32,
    has_walls: u32,
    has_hexagons: u32,
}

@group(0) @binding(0) var<uniform> scene: PresentUniform;
@group(0) @binding(1) var colour_buffer: texture_2d<f32>;
@group(0) @binding(2) var linear: sampler;
// The icon of each state, one above the other.
@group(0) @binding(3) var icons: texture_2d<f32>;

// Returns how much of a pixel is covered by lines one pixel wide at every multiple of `spacing`.
fn lines(place: vec2f, spacing: vec2f) -> f32 {
    let distances = abs(place - round(place / spacing) * spacing);
    return saturate(1.0 - min(distances.x, distances.y));
}

fn on_the_plane(pixel: vec2f) -> vec3f {
    // One filtered sample, placed by how far the pixel is past the nearest edge, is the mean over its
    // exact area. So the total brightness stays the same as the camera moves.
    let middle = scene.corner + pixel * scene.blocks_per_pixel;
    let edge = round(middle);
    let past_edge = (middle - edge) * scene.pixels_per_block;
    let place = min(edge + clamp(past_edge, vec2(-0.5), vec2(0.5)), scene.blocks - 0.5);
    let sample = textureSampleLevel(colour_buffer, linear, place * scene.buffer_scale, 0.0).rgb;
    let is_shaded = all(middle > vec2(-0.5)) && all(middle < scene.blocks + 0.5);
    let line = saturate(1.0 - min(abs(past_edge.x), abs(past_edge.y)));
    return mix(select(scene.space.rgb, sample, is_shaded), scene.grid.rgb, scene.grid.a * line);
}

@fragment
fn paint_plane(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return vec4(on_the_plane(position.xy), 1.0);
}

// Only the copy of each cell nearest the centre is at full brightness; the other copies are dimmed.
fn dimmed(pixel: vec2f, colour: vec3f) -> vec4f {
    let beyond = abs(pixel - scene.centre) - max(scene.period, vec2(2.0)) / 2.0;
    return vec4(mix(colour, scene.space.rgb, 0.72 * saturate(max(beyond.x, beyond.y) + 0.5)), 1.0);
}

fn with_seams(pixel: vec2f, board: vec3f) -> vec4f {
    let from_seam = pixel - scene.seam;
    let staggered = from_seam + floor(from_seam / scene.period).yx * scene.shift;
    let seam = scene.seam_line.a * lines(staggered, max(scene.period, vec2(8.0)));
    return dimmed(pixel, mix(board, scene.seam_line.rgb, seam));
}

// Draws a twisted seam as a dashed line of its own colour.
fn with_twisted_seams(pixel: vec2f, board: vec3f) -> vec4f {
    let from_seam = pixel - scene.seam;
    let copies = floor(from_seam / scene.period);
    let staggered = from_seam + (copies - 2.0 * floor(copies / 2.0)).yx * scene.shift;
    let spacing = max(scene.period, vec2(8.0));
    let distances = abs(staggered - round(staggered / spacing) * spacing);
    let plain = saturate(1.0 - distances) * (1.0 - scene.twists);
    let dashes = saturate(1.25 - distances) * step(fract(from_seam.yx / 12.0), vec2(0.6)) * scene.twists;
    let colour = mix(board, scene.seam_line.rgb, scene.seam_line.a * max(plain.x, plain.y));
    return dimmed(pixel, mix(colour, scene.twist_line.rgb, scene.twist_line.a * max(dashes.x, dashes.y)));
}

// Draws a wall as a line, with hatching beyond it.
fn with_walls(pixel: vec2f, on_the_screen: vec2f, board: vec3f) -> vec4f {
    let outside = max(scene.board_start - pixel, pixel - scene.board_end);
    let beyond = max(outside.x, outside.y);
    let hatching = saturate(1.2 - abs(fract((on_the_screen.x + on_the_screen.y) / 10.0) - 0.5) * 10.0);
    let strength = max(saturate(2.5 - beyond), 0.06 + 0.22 * hatching * saturate(1.0 - beyond / 28.0));
    return vec4(mix(board, mix(scene.space.rgb, scene.wall.rgb, strength), saturate(beyond + 0.5)), 1.0);
}

fn with_any_edges(pixel: vec2f, on_the_screen: vec2f, board: vec3f) -> vec4f {
    var painted = vec4(board, 1.0);
    if scene.has_walls != 0u {
        painted = with_walls(pixel, on_the_screen, board);
    } else if scene.twists.x + scene.twists.y > 0.0 {
        painted = with_twisted_seams(pixel, board);
    } else if scene.period.x > 0.0 {
        painted = with_seams(pixel, board);
    }
    return painted;
}

const HEXAGON_ROW = 0.8660254;

// Returns the offset between two places in a picture of hexagons, given the offset in coordinates.
fn slanted(offset: vec2f) -> vec2f {
    return vec2(offset.x - offset.y / 2.0, offset.y * HEXAGON_ROW);
}

fn colour_of_block(block: vec2f) -> vec3f {
    let colour = textureLoad(colour_buffer, vec2i(clamp(block, vec2(0.0), scene.blocks - 1.0)), 0).rgb;
    return select(scene.space.rgb, colour, all(block >= vec2(0.0)) && all(block < scene.blocks));
}

// Draws each block as a hexagon. A pixel belongs to the nearest centre, and its edge is where the next
// nearest is as close.
fn on_hexagons(pixel: vec2f) -> vec3f {
    let place = scene.corner + pixel * scene.blocks_per_pixel - 0.5;
    // These three centres are the corners of the triangle that holds the pixel.
    let first = floor(place);
    let third = first + select(vec2(0.0, 1.0), vec2(1.0, 0.0), place.x - first.x > place.y - first.y);
    let a = slanted(place - first);
    let b = slanted(place - first - 1.0);
    let c = slanted(place - third);
    // Half the difference of two squared distances is the distance from the edge between the two hexagons.
    let squares = vec3(dot(a, a), dot(b, b), dot(c, c)) * (scene.pixels_per_block / 2.0);
    let past_edge = squares - min(squares.yzx, squares.zxy);
    let shares = saturate(0.5 - past_edge);
    let colours = mat3x3(colour_of_block(first), colour_of_block(first + 1.0), colour_of_block(third));
    let line = saturate(1.0 + min(past_edge.x, min(past_edge.y, past_edge.z)));
    return mix(colours * shares / (shares.x + shares.y + shares.z), scene.grid.rgb, scene.grid.a * line);
}

// Draws every board but the plane and the torus of squares, which have shorter shaders of their own.
@fragment
fn paint_any_grid(@builtin(position) position: vec4f) -> @location(0) vec4f {
    var pixel = position.xy;
    var colour: vec3f;
    if scene.has_hexagons != 0u {
        let down = (pixel.y - scene.centre.y) / HEXAGON_ROW;
        pixel = vec2(pixel.x + down / 2.0, scene.centre.y + down);
        colour = on_hexagons(pixel);
    } else {
        colour = on_the_plane(pixel);
    }
    return with_any_edges(pixel, position.xy, colour);
}

// Draws a board of many states at close zoom, where a block is one cell. Its flat colours fade into icons.
@fragment
fn paint_icons(@builtin(position) position: vec4f) -> @location(0) vec4f {
    var colour = on_the_plane(position.xy);
    let place = scene.corner + position.xy * scene.blocks_per_pixel;
    let state = round(textureLoad(colour_buffer, vec2i(clamp(place, vec2(0.0), scene.blocks - 1.0)), 0).a * 255.0);
    if state > 0.0 && all(place >= vec2(0.0)) && all(place < scene.blocks) {
        // Four samples keep the thin lines of an icon that is larger than its cell.
        let size = vec2f(textureDimensions(icons));
        var drawn = vec3(0.0);
        for (var k = 0u; k < 4u; k++) {
            let within = fract(place) + (vec2f(vec2(k & 1u, k >> 1u)) - 0.5) * 0.5 * scene.blocks_per_pixel;
            let texel = clamp(within * size.x, vec2(0.5), vec2(size.x - 0.5)) + vec2(0.0, state * size.x);
            drawn += textureSampleLevel(icons, linear, texel / size, 0.0).rgb / 4.0;
        }
        let line = lines(place * scene.pixels_per_block, vec2(scene.pixels_per_block));
        drawn = mix(drawn, scene.grid.rgb, scene.grid.a * line);
        colour = mix(colour, drawn, saturate((scene.pixels_per_block - 6.0) / 4.0));
    }
    return with_any_edges(position.xy, position.xy, colour);
}

@fragment
fn paint_torus(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return with_seams(position.xy, on_the_plane(position.xy));
}

// Draws a garden at close zoom, where a block is one cell. Its flat colours fade into sprites.
@fragment
fn paint_sprites(@builtin(position) position: vec4f) -> @location(0) vec4f {
    var colour = on_the_plane(position.xy);
    let place = scene.corner + position.xy * scene.blocks_per_pixel;
    let code = u32(round(textureLoad(colour_buffer, vec2i(clamp(place, vec2(0.0), scene.blocks - 1.0)), 0).a * 255.0));
    if code >= 64u && all(place >= vec2(0.0)) && all(place < scene.blocks) {
        let drawn = sprite(code, fract(place) * 2.0 - 1.0, 2.0 * scene.blocks_per_pixel);
        colour = mix(colour, drawn, saturate((scene.pixels_per_block - 6.0) / 5.0));
    }
    return select(vec4(colour, 1.0), with_seams(position.xy, colour), scene.period.x > 0.0);
}

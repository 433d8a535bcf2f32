// Lays the coloured blocks of a view out on the screen, with grid lines and seams.
// `src/render/mod.rs` fills `PresentUniform`.

struct PresentUniform {
    space: vec4f,
    // The colours of the grid and of the seams. Alpha is the strength of each.
    grid: vec4f,
    seam_line: vec4f,
    // The offset from the view's corner to the target's, and the size of the view, both in blocks.
    corner: vec2f,
    blocks: vec2f,
    centre: vec2f,
    // One corner of the torus, its size and its shift, all in pixels.
    seam: vec2f,
    period: vec2f,
    shift: vec2f,
    // One over the size of the colour buffer's texture.
    buffer_scale: vec2f,
    // This is at most 1, because a block is never smaller than a pixel.
    blocks_per_pixel: f32,
    pixels_per_block: f32,
}

@group(0) @binding(0) var<uniform> scene: PresentUniform;
@group(0) @binding(1) var colour_buffer: texture_2d<f32>;
@group(0) @binding(2) var linear: sampler;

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

fn with_seams(pixel: vec2f, board: vec3f) -> vec4f {
    let from_seam = pixel - scene.seam;
    let staggered = from_seam + floor(from_seam / scene.period).yx * scene.shift;
    let seam = scene.seam_line.a * lines(staggered, max(scene.period, vec2(8.0)));
    let colour = mix(board, scene.seam_line.rgb, seam);
    // Only the copy of each cell nearest the centre is at full brightness; the other copies are dimmed.
    let beyond = abs(pixel - scene.centre) - max(scene.period, vec2(2.0)) / 2.0;
    return vec4(mix(colour, scene.space.rgb, 0.72 * saturate(max(beyond.x, beyond.y) + 0.5)), 1.0);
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

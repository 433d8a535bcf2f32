// Draws a shaded view: the one picture that every engine shares. `src/render/mod.rs` fills `Scene`.

struct Scene {
    // From empty space to full life, in sRGB.
    ramp: array<vec4f, 5>,
    line_colour: vec4f,
    // The canvas coordinates of the target's top-left corner, and the texels that hold a view.
    corner: vec2f,
    texels: vec2f,
    centre: vec2f,
    // In pixels: one corner of the torus, its size (0 on the plane), and its shift.
    seam: vec2f,
    period: vec2f,
    shift: vec2f,
    // At most 1: a block is never smaller than a pixel.
    texels_per_pixel: f32,
    // The tone of a block with any life in it at all.
    faintest: f32,
    grid_strength: f32,
}

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var canvas: texture_2d<f32>;

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4(f32(corner & 1u) * 4.0 - 1.0, f32(corner & 2u) * 2.0 - 1.0, 0.0, 1.0);
}

// Ash is 3% alive and a fire 30%, so the square root spreads them over the ramp.
fn tone_at(texel: vec2f) -> f32 {
    let density = textureLoad(canvas, vec2i(clamp(texel, vec2(0.0), scene.texels - 1.0)), 0).x;
    let is_lit = density > 0.0 && all(texel >= vec2(0.0)) && all(texel < scene.texels);
    return select(0.0, mix(scene.faintest, 1.0, min(sqrt(density * 2.0), 1.0)), is_lit);
}

// The mean over a pixel's exact area, so light neither appears nor vanishes as the camera moves.
fn tone_of_pixel(start: vec2f) -> f32 {
    let first = floor(start);
    let spill = saturate((start - first - 1.0) / scene.texels_per_pixel + 1.0);
    let upper = mix(tone_at(first), tone_at(first + vec2(1.0, 0.0)), spill.x);
    let lower = mix(tone_at(first + vec2(0.0, 1.0)), tone_at(first + vec2(1.0, 1.0)), spill.x);
    return mix(upper, lower, spill.y);
}

fn colour_of(tone: f32) -> vec3f {
    var colour = mix(scene.ramp[0], scene.ramp[1], saturate(tone * 4.0));
    colour = mix(colour, scene.ramp[2], saturate(tone * 4.0 - 1.0));
    colour = mix(colour, scene.ramp[3], saturate(tone * 4.0 - 2.0));
    return mix(colour, scene.ramp[4], saturate(tone * 4.0 - 3.0)).rgb;
}

// How much of a pixel is covered by lines one pixel wide at every multiple of `spacing`.
fn lines(place: vec2f, spacing: vec2f) -> f32 {
    let distances = abs(place - round(place / spacing) * spacing);
    return saturate(1.0 - min(distances.x, distances.y));
}

@fragment
fn paint(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = position.xy;
    let start = scene.corner + (pixel - 0.5) * scene.texels_per_pixel;
    let tone = tone_of_pixel(start);
    var colour = colour_of(tone);
    if scene.grid_strength > 0.0 {
        // Close up, a cell's edge is simply part live and part dead.
        colour = mix(scene.ramp[0].rgb, scene.ramp[4].rgb, tone);
        let cell = 1.0 / scene.texels_per_pixel;
        colour = mix(colour, scene.line_colour.rgb, scene.grid_strength * lines(start * cell + 0.5, vec2(cell)));
    }
    if scene.period.x > 0.0 {
        let from_seam = pixel - scene.seam;
        let staggered = from_seam + floor(from_seam / scene.period).yx * scene.shift;
        colour = mix(colour, scene.ramp[2].rgb, 0.45 * lines(staggered, max(scene.period, vec2(8.0))));
        // Each cell is bright once; its copies further from the centre are dimmed.
        let beyond = abs(pixel - scene.centre) - max(scene.period, vec2(2.0)) / 2.0;
        colour = mix(colour, scene.ramp[0].rgb, 0.72 * saturate(max(beyond.x, beyond.y) + 0.5));
    }
    return vec4(colour, 1.0);
}

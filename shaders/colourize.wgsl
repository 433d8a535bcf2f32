// Gives each block of a view its colour, from its density and from what it has shown before.
// `src/render/colour_buffer.rs` fills `Colouring`.

struct Colouring {
    // The colours from empty space to full life, in sRGB.
    ramp: array<vec4f, 5>,
    // The colours of cells that have just been born, and of those that have just died.
    young: vec4f,
    trail: vec4f,
    // Where block (0, 0) was in the last view, in that view's blocks, and that view's size in blocks.
    last_corner: vec2f,
    last_blocks: vec2f,
    last_scale: f32,
    // The tone of a block with any life in it at all.
    faintest: f32,
    // One over the density that takes the brightest tone.
    gain: f32,
    // The weight of this view in the mean that is shown.
    weight: f32,
    // The fractions of activity and of a trail that remain from the last view.
    activity_kept: f32,
    trail_kept: f32,
}

@group(0) @binding(0) var<uniform> colouring: Colouring;
@group(0) @binding(1) var canvas: texture_2d<f32>;
// Each block's tone, mean tone, activity and trail in the last view.
@group(0) @binding(2) var memory: texture_2d<f32>;

// Returns a block's tone. Ash is 3% alive and an active region 30%, so a square root spreads them over
// the ramp.
fn tone_at(block: vec2f) -> f32 {
    let density = textureLoad(canvas, vec2u(block), 0).x;
    return select(0.0, mix(colouring.faintest, 1.0, min(sqrt(density * colouring.gain), 1.0)), density > 0.0);
}

fn colour_of(tone: f32) -> vec4f {
    var colour = mix(colouring.ramp[0], colouring.ramp[1], saturate(tone * 4.0));
    colour = mix(colour, colouring.ramp[2], saturate(tone * 4.0 - 1.0));
    colour = mix(colour, colouring.ramp[3], saturate(tone * 4.0 - 2.0));
    return mix(colour, colouring.ramp[4], saturate(tone * 4.0 - 3.0));
}

@fragment
fn colourize_plain(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return colour_of(tone_at(position.xy));
}

struct Coloured {
    @location(0) colour: vec4f,
    @location(1) memory: vec4f,
}

@fragment
fn colourize_with_memory(@builtin(position) position: vec4f) -> Coloured {
    let tone = tone_at(position.xy);
    let was = colouring.last_corner + position.xy * colouring.last_scale;
    var last = vec4(tone, tone, 0.0, 0.0);
    if all(was >= vec2(0.0)) && all(was < colouring.last_blocks) {
        last = textureLoad(memory, vec2u(was), 0);
    }
    let mean = mix(last.y, tone, colouring.weight);
    // If the block size has changed, tones differ even where no cell did, so that does not count as activity.
    let change = select(0.0, saturate(abs(tone - last.x) * 4.0 - 0.01), colouring.last_scale == 1.0);
    let activity = max(last.z * colouring.activity_kept, change);
    let trail = max(last.w * colouring.trail_kept, tone);

    // A theme that has no use for one of these colours gives it no alpha.
    let alive = mix(colour_of(mean), colouring.young, colouring.young.a * activity * saturate(mean * 1.5));
    let colour = mix(alive, colouring.trail, colouring.trail.a * trail * saturate(1.0 - mean * 3.0));
    return Coloured(vec4(colour.rgb, 1.0), vec4(tone, mean, activity, trail));
}

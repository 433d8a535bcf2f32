// Gives each block of a board of many states its colour. `src/render/colour_buffer.rs` fills `Colouring`.

struct Colouring {
    // The colour of empty space.
    space: vec4f,
    // How much shows of a block with any cell in it at all.
    faintest: f32,
    // One over the root of the share of cells at which a block shows in full.
    gain: f32,
    // This is 1 if a block is one cell.
    is_close: u32,
}

@group(0) @binding(0) var<uniform> colouring: Colouring;
@group(0) @binding(1) var canvas: texture_2d<u32>;

// Where a block is one cell, alpha keeps its state, from which `present.wgsl` picks an icon.
@fragment
fn colourize_states(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let texel = unpack4x8unorm(textureLoad(canvas, vec2u(position.xy), 0).x);
    if texel.a == 0.0 {
        return vec4(colouring.space.rgb, 0.0);
    }
    let strength = mix(colouring.faintest, 1.0, min(texel.a * colouring.gain, 1.0));
    return select(vec4(mix(colouring.space.rgb, texel.rgb, strength), 1.0), texel, colouring.is_close != 0u);
}

// Gives each block of a garden or a picture its colour.

@group(0) @binding(0) var canvas: texture_2d<u32>;

const VOID = vec3(0.039, 0.051, 0.078);
const SOIL = vec3(0.13, 0.125, 0.085);
const GRASS = vec3(0.25, 0.50, 0.24);
const BLOOM = vec3(0.74, 0.52, 0.72);
const ROCK = vec3(0.27, 0.30, 0.33);
const BEE = vec3(1.0, 0.82, 0.25);
const RABBIT = vec3(0.95, 0.93, 0.89);
const FOX = vec3(0.97, 0.42, 0.15);

// Unpacks three shares of a block, of five bits each, from the low 15 bits.
fn shares(bits: u32) -> vec3f {
    return vec3f((vec3(bits) >> vec3(0u, 5u, 10u)) & vec3(31u)) / 16.0;
}

// Alpha is for `shared/sprites.wgsl`: two bits each for the stage, the kind and the variety of a
// block that is one cell, and 64 if it is in the garden at all.
@fragment
fn colourize_garden(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let texel = textureLoad(canvas, vec2u(position.xy), 0).x;
    let ground = shares(texel);
    let animals = shares(texel >> 15u);
    if ground.z > 1.0 {
        return vec4(VOID, 0.0);
    }
    var colour = SOIL * (1.0 - ground.x - ground.y - ground.z) + mat3x3(GRASS, BLOOM, ROCK) * ground;
    // The rarer the animal, the more it shows.
    colour = mix(colour, BEE, animals.x);
    colour = mix(colour, RABBIT, saturate(animals.y * 2.0));
    colour = mix(colour, FOX, saturate(animals.z * 5.0));
    let numbers = vec3(1.0, 2.0, 3.0);
    let code = dot(floor(ground), numbers) + 4.0 * dot(floor(animals), numbers) + 16.0 * f32(texel >> 30u);
    return vec4(colour, (code + 64.0) / 255.0);
}

@fragment
fn colourize_picture(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let colour = unpack4x8unorm(textureLoad(canvas, vec2u(position.xy), 0).x);
    return vec4(mix(VOID, colour.rgb, colour.a), 1.0);
}

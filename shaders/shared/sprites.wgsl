// Draws a garden's plants and animals from distances to simple shapes, so that they are sharp at any
// size. A cell runs from -1 to 1, with y downwards.

// The width of a pixel, and the colour drawn so far.
var<private> blur: f32;
var<private> paint: vec3f;

fn fill(distance: f32, colour: vec3f) {
    paint = mix(paint, colour, saturate(0.5 - distance / blur));
}

// Fills a shape with a dark outline, so that an animal stands out from its background.
fn outlined(distance: f32, colour: vec3f) {
    fill(distance - 0.07, vec3(0.09, 0.08, 0.06));
    fill(distance, colour);
}

fn oval(p: vec2f, centre: vec2f, radii: vec2f) -> f32 {
    return (length((p - centre) / radii) - 1.0) * min(radii.x, radii.y);
}

fn disc(p: vec2f, centre: vec2f, radius: f32) -> f32 {
    return length(p - centre) - radius;
}

// Returns the distance to a stroke from `root` to `tip` that thins from one width to another.
fn stroke(p: vec2f, root: vec2f, tip: vec2f, widths: vec2f) -> f32 {
    let along = saturate(dot(p - root, tip - root) / dot(tip - root, tip - root));
    return length(p - mix(root, tip, along)) - mix(widths.x, widths.y, along);
}

fn draw_grass(p: vec2f) {
    let blade = vec2(0.13, 0.02);
    let back = min(stroke(p, vec2(-0.25, 0.7), vec2(-0.7, -0.05), blade), stroke(p, vec2(0.25, 0.7), vec2(0.68, -0.2), blade));
    fill(back, vec3(0.24, 0.52, 0.25));
    let front = min(stroke(p, vec2(-0.08, 0.7), vec2(-0.28, -0.5), blade), stroke(p, vec2(0.08, 0.7), vec2(0.22, -0.72), blade));
    fill(front, vec3(0.42, 0.72, 0.33));
}

fn draw_flower(p: vec2f, variety: u32) {
    let leaf = stroke(p, vec2(0.0, 0.72), vec2(0.5, 0.42), vec2(0.06, 0.11));
    fill(min(stroke(p, vec2(0.0, 0.85), vec2(0.0, 0.0), vec2(0.06)), leaf), vec3(0.33, 0.62, 0.29));
    // Folding the cell five times about the flower's centre makes one oval draw all five petals.
    let q = p - vec2(0.0, -0.22);
    let angle = (fract(atan2(q.x, -q.y) / 1.2566 + 0.5) - 0.5) * 1.2566;
    let petals = array(vec3(0.95, 0.56, 0.75), vec3(0.74, 0.6, 0.95), vec3(0.97, 0.68, 0.8), vec3(0.86, 0.52, 0.84));
    fill(oval(length(q) * vec2(sin(angle), cos(angle)), vec2(0.0, 0.36), vec2(0.2, 0.26)), petals[variety]);
    fill(length(q) - 0.17, vec3(1.0, 0.9, 0.55));
}

fn draw_rock(p: vec2f, variety: u32) {
    let q = abs(p) - vec2(0.5, 0.44);
    let stone = length(max(q, vec2(0.0))) + min(max(q.x, q.y), 0.0) - 0.42;
    let grey = vec3(0.33, 0.36, 0.4) + 0.018 * f32(variety);
    fill(stone, grey * 0.72);
    fill(max(stone, disc(p, vec2(-0.15, -0.75), 1.35)), grey);
}

fn draw_bee(p: vec2f) {
    outlined(min(oval(p, vec2(-0.2, -0.38), vec2(0.2, 0.3)), oval(p, vec2(0.12, -0.42), vec2(0.19, 0.32))), vec3(0.84, 0.93, 1.0));
    let body = oval(p, vec2(0.0, 0.12), vec2(0.6, 0.4));
    outlined(min(body, stroke(p, vec2(-0.5, 0.14), vec2(-0.76, 0.16), vec2(0.08, 0.0))), vec3(1.0, 0.8, 0.2));
    let dark = vec3(0.14, 0.11, 0.08);
    fill(max(body, abs(abs(p.x + 0.12) - 0.18) - 0.08), dark);
    fill(disc(p, vec2(0.38, 0.04), 0.065), dark);
}

fn draw_rabbit(p: vec2f) {
    let ears = min(stroke(p, vec2(0.3, -0.2), vec2(0.08, -0.76), vec2(0.09, 0.12)), stroke(p, vec2(0.45, -0.2), vec2(0.44, -0.78), vec2(0.09, 0.12)));
    let body = min(oval(p, vec2(-0.14, 0.36), vec2(0.55, 0.43)), oval(p, vec2(0.43, 0.0), vec2(0.37, 0.3)));
    let ends = min(disc(p, vec2(-0.72, 0.42), 0.16), oval(p, vec2(0.28, 0.69), vec2(0.24, 0.1)));
    outlined(min(ears, min(body, ends)), vec3(0.95, 0.93, 0.89));
    fill(min(stroke(p, vec2(0.45, -0.38), vec2(0.44, -0.74), vec2(0.03, 0.05)), disc(p, vec2(0.77, 0.05), 0.055)), vec3(0.95, 0.62, 0.66));
    fill(disc(p, vec2(0.52, -0.04), 0.06), vec3(0.14, 0.11, 0.08));
}

// Draws the fox's face, which is symmetrical.
fn draw_fox(whole: vec2f) {
    let p = vec2(abs(whole.x), whole.y);
    let head = min(stroke(p, vec2(0.0, -0.02), vec2(0.0, 0.66), vec2(0.52, 0.13)), stroke(p, vec2(0.2, 0.0), vec2(0.82, 0.2), vec2(0.42, 0.03)));
    outlined(min(head, stroke(p, vec2(0.38, -0.3), vec2(0.6, -0.84), vec2(0.27, 0.03))), vec3(0.95, 0.46, 0.16));
    let dark = vec3(0.16, 0.1, 0.07);
    fill(stroke(p, vec2(0.44, -0.42), vec2(0.56, -0.7), vec2(0.11, 0.02)), dark);
    fill(max(head, disc(p, vec2(0.62, 0.72), 0.58)), vec3(0.99, 0.95, 0.88));
    fill(min(disc(p, vec2(0.27, 0.03), 0.07), disc(p, vec2(0.0, 0.67), 0.11)), dark);
}

// Returns the colour at `place` in a cell. `code` is the alpha that `colourize_painted.wgsl` writes.
fn sprite(code: u32, place: vec2f, pixel: f32) -> vec3f {
    let variety = (code >> 4u) & 3u;
    let p = place * vec2(select(1.0, -1.0, (variety & 1u) == 1u), 1.0);
    blur = pixel;
    paint = vec3(0.125, 0.135, 0.085) + 0.004 * f32(variety);
    switch code & 3u {
        case 1u: { draw_grass(p); }
        case 2u: { draw_flower(p, variety); }
        case 3u: { draw_rock(p, variety); }
        default: {}
    }
    switch (code >> 2u) & 3u {
        case 1u: { draw_bee(p * 1.12); }
        case 2u: { draw_rabbit(p); }
        case 3u: { draw_fox(p); }
        default: {}
    }
    return paint;
}

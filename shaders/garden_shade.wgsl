// Samples each block of one span of a view. `sample_block` in `src/garden/shade.rs` is the CPU version,
// and says what a texel holds.

@group(0) @binding(1) var cells: texture_2d<u32>;
@group(0) @binding(2) var canvas: texture_storage_2d<r32uint, write>;
var<immediate> span: Span;

@compute @workgroup_size(WORKGROUP)
fn shade(invocation: Invocation) {
    let number = number_of(invocation);
    let block = vec2(number % span.blocks.x, number / span.blocks.x);
    if block.y >= span.blocks.y {
        return;
    }
    let level = min(span.level, 15u);
    let corner = (span.first_block + block) << vec2(level);
    let shown = select(table.size, vec2(table.plot + 2u), table.plot > 0u);
    var texel = 31u << 10u;
    if all(corner < shown) {
        let side = min(1u << level, 4u);
        var counts = 0u;
        for (var sample = 0u; sample < side * side; sample++) {
            let place = corner + (vec2(sample % side, sample / side) << vec2(level)) / side;
            let cell = textureLoad(cells, min(place, shown - 1u), 0).x;
            counts += (1u << (5u * stage_of(cell))) >> 5u;
            counts += select(0u, 1u << (10u + 5u * kind_of(cell)), kind_of(cell) != 0u);
        }
        texel = (counts * (16u / (side * side))) | (draw(0u, corner) << 30u);
    }
    textureStore(canvas, span.texel + block, vec4(texel));
}

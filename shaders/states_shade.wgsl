// Works out the tint of each block of a span: see `src/engine/tint.rs`. An invocation takes one block.

// Of a block that is taller than this, only so many rows are looked at, evenly spaced.
const MOST_ROWS = 256u;

@group(0) @binding(2) var<storage, read> palette: array<vec4f, 256>;
// For each block, the mean colour of its cells in a byte a channel, and their share as a float.
@group(0) @binding(3) var<storage, read_write> tints: array<vec2u>;
// The texels are all in one row, as `tints` has them.
var<immediate> span: Span;

@compute @workgroup_size(WORKGROUP)
fn shade(invocation: Invocation) {
    let place = vec2(number_of(invocation) % span.blocks.x, number_of(invocation) / span.blocks.x);
    let block = span.first_block + place;
    let level = vec2(min(span.level, 31u));
    if place.y >= span.blocks.y || any(block > (board.size - 1u) >> level) {
        return;
    }
    let start = block << level;
    let end = start + min(vec2(1u) << level, board.size - start);
    let stride = (end.y - start.y + MOST_ROWS - 1u) / MOST_ROWS;
    var sum = vec4(0.0);
    var rows = 0.0;
    for (var y = start.y; y < end.y; y += stride) {
        rows += 1.0;
        for (var word = i32(start.x / 32u); 32 * word < i32(end.x); word++) {
            var stack = stack_at(index_of(word, i32(y)));
            var left = ~cells_in(&stack, 0u) & low_bits(i32(end.x) - 32 * word) & ~low_bits(i32(start.x) - 32 * word);
            while left != 0u {
                let state = state_of(&stack, firstTrailingBit(left));
                let same = cells_in(&stack, state) & left;
                sum += palette[state] * f32(countOneBits(same));
                left ^= same;
            }
        }
    }
    let texel = span.texel + span.east * place.x + span.south * place.y;
    let share = sum.a / (rows * f32(end.x - start.x));
    tints[texel.x] = vec2(pack4x8unorm(sum / max(sum.a, 1.0)), bitcast<u32>(share));
}

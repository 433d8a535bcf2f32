// Writes the share of live cells in each block of one span of a view. Small blocks are counted from
// the cells, and larger ones from the pyramid that `count.wgsl` keeps.

@group(0) @binding(1) var source: texture_2d<u32>;
@group(0) @binding(2) var<storage, read> fine: array<vec4u>;
@group(0) @binding(3) var<storage, read> coarse: array<u32>;
@group(0) @binding(4) var canvas: texture_storage_2d<r32float, write>;
var<immediate> span: Span;

@compute @workgroup_size(WORKGROUP)
fn shade(invocation: Invocation) {
    let number = number_of(invocation);
    let block = vec2(number % span.blocks.x, number / span.blocks.x);
    let cell = (span.first_block + block) << vec2(span.level);
    let texel = span.texel + block.x * span.east + block.y * span.south;
    if block.y < span.blocks.y && any(cell >= sheet.board) {
        textureStore(canvas, texel, vec4(0.0));
        return;
    }
    let panels = cell / sheet.panel_size;
    let panel = panels.y * sheet.panels_across + panels.x - sheet.first_panel;
    if block.y >= span.blocks.y || panel >= sheet.panels {
        return;
    }
    // A block of up to 64 cells a side lies in one panel, and one of up to 8 in one column.
    let inside = cell - panels * sheet.panel_size;
    let size = min(vec2(1u << span.level), sheet.board - cell);
    var alive = 0.0;
    if span.level < 4u {
        let wanted = mask(inside.x % COLUMN, inside.x % COLUMN + size.x);
        let top = texel_of(panel, inside);
        var counts = vec4(0u);
        for (var y = 0u; y < size.y; y++) {
            counts += countOneBits(textureLoad(source, top + vec2(0u, y), 0) & wanted);
        }
        alive = f32(total(counts));
    } else if span.level < 7u {
        for (var y = 0u; y < size.y; y += 16u) {
            for (var x = 0u; x < size.x; x += 16u) {
                let blocks = fine[fine_blocks_of(panel, inside + vec2(x, y))];
                alive += f32(fine_count(blocks, (inside.x + x) % COLUMN / 16u));
            }
        }
    } else {
        for (var y = 0u; y < size.y; y += 128u) {
            for (var x = 0u; x < size.x; x += 128u) {
                alive += f32(coarse[coarse_block_of(cell + vec2(x, y))]);
            }
        }
    }
    textureStore(canvas, texel, vec4(alive / (f32(size.x) * f32(size.y))));
}

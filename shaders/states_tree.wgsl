// Steps any rule of range 1 by its flattened tree: see `src/engine/flat_tree.rs`.

// The tables of the stages, one after the other.
@group(0) @binding(3) var<storage, read> tables: array<u32>;

// The states of three cells, from the top down.
alias Column = vec3u;

fn next(west: Column, own: Column, east: Column) -> u32 {
    //#stages
}

// Returns the column at `bit` of three rows.
fn column_of(rows: ptr<function, array<vec3u, DIGITS>>, bit: u32) -> Column {
    var column = vec3(0u);
    for (var k = 0u; k < DIGITS; k++) {
        column |= (((*rows)[k] >> vec3(bit)) & vec3(1u)) << vec3(k);
    }
    return column;
}

@compute @workgroup_size(WORKGROUP)
fn step_tree(invocation: Invocation) {
    let strip = strip_of(invocation, 1u);
    for (var y = strip.top; y < strip.bottom; y++) {
        // These are the three rows from one cell west of the word, and from one cell east of its first.
        var to_the_west: array<vec3u, DIGITS>;
        var to_the_east: array<vec3u, DIGITS>;
        var stack: Stack;
        var seen = vec3(0u);
        for (var k = 0u; k < DIGITS; k++) {
            let x = 32 * strip.word;
            to_the_west[k] = vec3(bits_from(x - 1, y - 1, k), bits_from(x - 1, y, k), bits_from(x - 1, y + 1, k));
            to_the_east[k] = vec3(bits_from(x + 1, y - 1, k), bits_from(x + 1, y, k), bits_from(x + 1, y + 1, k));
            seen |= to_the_west[k] | to_the_east[k];
            stack[k] = 0u;
        }
        var west = column_of(&to_the_west, 0u);
        var own = column_of(&to_the_west, 1u);
        // Empty space stays empty.
        let count = select(0u, 32u, any(seen != vec3(0u)));
        for (var bit = 0u; bit < count; bit++) {
            let east = column_of(&to_the_east, bit);
            let state = next(west, own, east);
            for (var k = 0u; k < DIGITS; k++) {
                stack[k] |= ((state >> k) & 1u) << bit;
            }
            west = own;
            own = east;
        }
        store(strip.word, y, &stack);
    }
}

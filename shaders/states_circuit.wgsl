// Steps a rule that is a few gates around a two-state one. `src/engine/gpu_states/shaders.rs` fills in the gates.

// Returns the cells that count as neighbours, and History's boundary cells.
fn neighbours_in(stack: Stack) -> vec2u {
    //#neighbours
}

// A row of those two kinds of cell, as each cell sees them to its west, in its own column and to its east.
struct Row {
    west: vec2u,
    own: vec2u,
    east: vec2u,
}

fn row_at(word: i32, y: i32) -> Row {
    let index = index_of(word, y);
    let own = neighbours_in(stack_at(index));
    let west = (own << vec2(1u)) | (neighbours_in(stack_at(index - 1u)) >> vec2(31u));
    return Row(west, own, (own >> vec2(1u)) | (neighbours_in(stack_at(index + 1u)) << vec2(31u)));
}

fn next(stack: Stack, above: Row, middle: Row, below: Row) -> Stack {
    //#next
}

@compute @workgroup_size(WORKGROUP)
fn step_circuit(invocation: Invocation) {
    let strip = strip_of(invocation);
    var above = row_at(strip.word, strip.top - 1);
    var middle = row_at(strip.word, strip.top);
    for (var y = strip.top; y < strip.bottom; y++) {
        let below = row_at(strip.word, y + 1);
        var stack = next(stack_at(index_of(strip.word, y)), above, middle, below);
        store(strip.word, y, &stack);
        above = middle;
        middle = below;
    }
}

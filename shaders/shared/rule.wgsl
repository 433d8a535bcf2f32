// The rule as a circuit over rows of 128 cells. `src/engine/gpu/shaders.rs` fills in the gates.

// The live count of each cell together with its west and east neighbours, as two binary digits.
struct Sum {
    ones: vec4u,
    twos: vec4u,
}

struct Rows {
    upper: vec4u,
    lower: vec4u,
}

fn sum_of(row: vec4u) -> Sum {
    let west = vec2(row.w << 1u, row.y);
    let left = row.xz;
    let right = row.yw;
    let east = vec2(row.z, row.x >> 1u);
    //#sums
    return Sum(vec4(left_ones, right_ones).xzyw, vec4(left_twos, right_twos).xzyw);
}

// Returns the next state of `rows`, given their sums and those of the rows above and below.
fn next(above: Sum, upper: Sum, lower: Sum, below: Sum, rows: Rows) -> Rows {
    //#next
}

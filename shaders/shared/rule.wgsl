// The rule as a circuit over rows of 128 cells. `src/engine/gpu/rule_text.rs` fills in the gates.

// Returns the row itself, with the only two words of neighbours that are not among its own.
fn whole(row: vec4u) -> Spread {
    return Spread(row, vec4(row.w << 1u, row.x >> 1u, 0u, 0u));
}

fn west_of(row: Spread) -> vec4u {
    return vec4(row.second.x, row.first.xyz);
}

fn east_of(row: Spread) -> vec4u {
    return vec4(row.first.yzw, row.second.y);
}

fn spread_of(row: vec4u) -> Spread {
    //#spread
}

// Returns the next state of `rows`, given their spreads and those of the rows above and below.
fn next(above: Spread, upper: Spread, lower: Spread, below: Spread, rows: Rows) -> Rows {
    //#next
}

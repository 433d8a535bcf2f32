// Applies the same hash as `mix` in `src/soup.rs` to four words at once.
fn scramble(value: vec4u) -> vec4u {
    var x = (value ^ (value >> vec4(16u))) * 0x7feb352du;
    x = (x ^ (x >> vec4(15u))) * 0x846ca68bu;
    return x ^ (x >> vec4(16u));
}

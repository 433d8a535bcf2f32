// One span of a view, as `Span::job` in `src/engine/view.rs` lays it out.
struct Span {
    texel: vec2u,
    // A negative block position wraps round to a huge number, and so lies beyond every board.
    first_block: vec2u,
    blocks: vec2u,
    level: u32,
}

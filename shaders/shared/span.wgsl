// One span of a view, as `Span::job` in `src/gpu/canvas.rs` lays it out. A negative number wraps round to a
// huge one, so a block west or north of the board lies beyond every board.
struct Span {
    // The texel of the first block.
    texel: vec2u,
    first_block: vec2u,
    blocks: vec2u,
    // The steps from a block's texel to those of the blocks east and south of it. Beyond a twisted seam they
    // point other ways.
    east: vec2u,
    south: vec2u,
    level: u32,
}

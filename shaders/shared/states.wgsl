// A board of many states. `src/engine/gpu_states/layout.rs` describes it. The host declares DIGITS, the number of
// binary digits in a state.

struct Board {
    // The width and the height in cells.
    size: vec2u,
    // The frame around the board, in words to either side and in rows above and below.
    margin: vec2u,
    // The words in a row of the buffer, and in the plane of one digit.
    stride: u32,
    plane: u32,
}

@group(0) @binding(0) var<uniform> board: Board;
@group(0) @binding(1) var<storage, read_write> cells: array<u32>;

// The same 32 cells in each plane.
alias Stack = array<u32, DIGITS>;

fn words_across() -> u32 {
    return (board.size.x + 31u) / 32u;
}

// Returns the index of a word of the lowest digit, given its place from the board's corner.
fn index_of(word: i32, y: i32) -> u32 {
    return u32(y + i32(board.margin.y)) * board.stride + u32(word + i32(board.margin.x));
}

// Returns a word whose lowest `count` bits are set, for any count.
fn low_bits(count: i32) -> u32 {
    return select((1u << u32(clamp(count, 0, 31))) - 1u, ~0u, count >= 32);
}

// Returns the bits of a word that are on the board. The last word of a row shares its bits with the frame.
fn on_the_board(word: i32) -> u32 {
    return low_bits(i32(board.size.x) - 32 * word);
}

fn stack_at(index: u32) -> Stack {
    var stack: Stack;
    for (var k = 0u; k < DIGITS; k++) {
        stack[k] = cells[index + k * board.plane];
    }
    return stack;
}

fn state_of(stack: ptr<function, Stack>, bit: u32) -> u32 {
    var state = 0u;
    for (var k = 0u; k < DIGITS; k++) {
        state |= (((*stack)[k] >> bit) & 1u) << k;
    }
    return state;
}

fn cells_in(stack: ptr<function, Stack>, state: u32) -> u32 {
    var same = ~0u;
    for (var k = 0u; k < DIGITS; k++) {
        same &= (*stack)[k] ^ (((state >> k) & 1u) - 1u);
    }
    return same;
}

// Returns the 32 cells from column `x` on, in one digit's plane.
fn bits_from(x: i32, y: i32, k: u32) -> u32 {
    let index = index_of(x >> 5u, y) + k * board.plane;
    let shift = u32(x & 31);
    return (cells[index] >> shift) | ((cells[index + 1u] << 1u) << (31u - shift));
}

// Fills a board of many states with soup, one word per invocation. It must match `Soup::with_states`.

// The state of a live cell, for each value of a random byte.
@group(0) @binding(2) var<storage, read> states: array<u32, 256>;

@compute @workgroup_size(WORKGROUP)
fn fill_with_soup(invocation: Invocation) {
    let number = soup.first + number_of(invocation);
    let word = number % words_across();
    let y = number / words_across();
    if y >= board.size.y {
        return;
    }
    let interleaved = cells_of(word / 4u, y) >> vec4(word % 4u * 8u);
    let row = scramble(vec4(y ^ soup.key.x));
    var stack: Stack;
    for (var four = 0u; four < 8u; four++) {
        let bytes = (scramble(scramble(row + 8u * word + four) ^ vec4(soup.key.y)) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u);
        let alive = (interleaved >> vec4(four)) & vec4(1u);
        let found = vec4(states[bytes.x], states[bytes.y], states[bytes.z], states[bytes.w]) * alive;
        for (var k = 0u; k < DIGITS; k++) {
            stack[k] |= dot((found >> vec4(k)) & vec4(1u), vec4(1u, 2u, 4u, 8u)) << (4u * four);
        }
    }
    for (var k = 0u; k < DIGITS; k++) {
        cells[index_of(i32(word), i32(y)) + k * board.plane] = stack[k] & on_the_board(i32(word));
    }
}

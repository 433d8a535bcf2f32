// What the kernels that step a board of many states share. An invocation steps one strip.

//#constants

struct Job {
    first_strip: u32,
    strips: u32,
    strip_rows: u32,
    parity: u32,
}

@group(0) @binding(2) var<storage, read_write> next_cells: array<u32>;
var<immediate> job: Job;

struct Strip {
    word: i32,
    top: i32,
    bottom: i32,
}

// Returns the invocation's strip, of so many `words`. It has no rows if it is past the last.
fn strip_of(invocation: Invocation, words: u32) -> Strip {
    let columns = (words_across() + words - 1u) / words;
    let number = job.first_strip + number_of(invocation);
    let top = min(number / columns * job.strip_rows, board.size.y);
    let rows = select(0u, job.strip_rows, number_of(invocation) < job.strips);
    return Strip(i32(number % columns * words), i32(top), i32(min(top + rows, board.size.y)));
}

fn store(word: i32, y: i32, stack: ptr<function, Stack>) {
    for (var k = 0u; k < DIGITS; k++) {
        next_cells[index_of(word, y) + k * board.plane] = (*stack)[k] & on_the_board(word);
    }
}

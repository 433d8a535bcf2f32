// What the kernels that step a board of many states share. An invocation steps a strip one word wide.

struct Job {
    first_strip: u32,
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

// Returns the invocation's strip, which has no rows if it is past the last.
fn strip_of(invocation: Invocation) -> Strip {
    let number = job.first_strip + number_of(invocation);
    let top = min(number / words_across() * job.strip_rows, board.size.y);
    return Strip(i32(number % words_across()), i32(top), i32(min(top + job.strip_rows, board.size.y)));
}

fn store(word: i32, y: i32, stack: ptr<function, Stack>) {
    for (var k = 0u; k < DIGITS; k++) {
        next_cells[index_of(word, y) + k * board.plane] = (*stack)[k] & on_the_board(word);
    }
}

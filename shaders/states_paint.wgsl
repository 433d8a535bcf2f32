// Replaces some cells of some words. Each edit is a word's index, the cells to replace, and their digits.

struct Job {
    edits: u32,
}

@group(0) @binding(2) var<storage, read> edits: array<u32>;
var<immediate> job: Job;

@compute @workgroup_size(WORKGROUP)
fn paint(invocation: Invocation) {
    let number = number_of(invocation);
    if number >= job.edits {
        return;
    }
    let at = number * (2u + DIGITS);
    for (var k = 0u; k < DIGITS; k++) {
        let index = edits[at] + k * board.plane;
        cells[index] = (cells[index] & ~edits[at + 1u]) | edits[at + 2u + k];
    }
}

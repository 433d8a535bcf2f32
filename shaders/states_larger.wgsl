// Steps a Larger than Life rule. An invocation keeps the counts of its 32 cells, and as it goes down a row it adds the
// runs of neighbours that have come into view and takes away those that have gone.
// `src/engine/gpu_states/runs.rs` fills in the rule's lists, and has the meaning of each constant.

// The lists that are too long to be written out.
@group(0) @binding(3) var<storage, read> lists: array<i32>;

// What some runs add up to for the first of 32 cells, and how much more for the cell after each.
struct RunSum {
    first: i32,
    slopes: Numbers,
}

// Returns the cells of a word that have the factor numbered `source`.
fn counted(word: i32, y: i32, source: i32) -> u32 {
    var stack = stack_at(index_of(word, y));
    //#sources
}

// Returns the same for the 32 cells from column `x` on, counted from the start of `word`.
fn counted_from(word: i32, x: i32, y: i32, source: i32) -> u32 {
    let shift = u32(x & 31);
    let low = counted(word + (x >> 5u), y, source);
    return (low >> shift) | ((counted(word + (x >> 5u) + 1, y, source) << 1u) << (31u - shift));
}

fn add_run(sum: ptr<function, RunSum>, word: i32, y: i32, start: i32, end: i32, down: i32, weight: i32, source: i32) {
    // From one cell to the next, the run gains a cell at its end and loses one at its start.
    let gained = counted_from(word, end, y + down, source);
    let lost = counted_from(word, start, y + down, source);
    let change = chosen(gained ^ lost, chosen(gained, everywhere(weight), everywhere(-weight)), Numbers());
    (*sum).slopes = plus((*sum).slopes, change);
    var count = countOneBits(lost & low_bits(end - start));
    for (var x = start + 32; x < end; x += 32) {
        count += countOneBits(counted_from(word, x, y + down, source) & low_bits(end - x));
    }
    (*sum).first += weight * i32(count);
}

fn totals_of(sum: RunSum) -> Numbers {
    return running_totals(chosen(1u, everywhere(sum.first), moved(sum.slopes, 1u)));
}

// Returns the counts of a word's cells, less the lowest that any cell can have.
fn whole_counts(word: i32, y: i32) -> Numbers {
    var sum = RunSum(-LOWEST, Numbers());
    //#whole
    return totals_of(sum);
}

// Returns the same for triangles that are upside down.
fn flipped_counts(word: i32, y: i32) -> Numbers {
    var sum = RunSum(-LOWEST, Numbers());
    //#flipped
    return totals_of(sum);
}

// Returns how much the counts exceed those of the row above.
fn changes(word: i32, y: i32) -> Numbers {
    var sum: RunSum;
    //#changes
    return signed(totals_of(sum), CHANGE_BITS);
}

// Returns the cells that would be born and those that would survive. The answer flips at each end of a range of counts.
fn passing(counts: Numbers) -> vec2u {
    var born = 0u;
    var surviving = 0u;
    if job.parity == 0u {
        //#even
    } else {
        //#odd
    }
    return vec2(born, surviving);
}

fn next_digits(stack: Stack, lives: u32) -> Stack {
    //#next_digits
}

@compute @workgroup_size(WORKGROUP)
fn step_larger(invocation: Invocation) {
    let strip = strip_of(invocation, 1u);
    var counts: Numbers;
    for (var y = strip.top; y < strip.bottom; y++) {
        if y == strip.top || !KEEPS_COUNTS {
            counts = whole_counts(strip.word, y);
        } else {
            counts = plus(counts, changes(strip.word, y));
        }
        if HAS_TRIANGLES {
            counts = chosen(0xaaaaaaaau >> (u32(y) & 1u), flipped_counts(strip.word, y), counts);
        }
        var stack = stack_at(index_of(strip.word, y));
        let live = cells_in(&stack, 1u);
        let passed = passing(counts);
        stack = next_digits(stack, (passed.x & ~live) | (passed.y & live));
        store(strip.word, y, &stack);
    }
}

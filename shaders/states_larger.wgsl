// Steps a Larger than Life rule. An invocation keeps the counts of its 32 cells, and as it goes down a row it adds the
// runs of neighbours that have come into view and takes away those that have gone.
// `src/engine/gpu_states/runs.rs` lays out `numbers`, and has the meaning of each constant.

@group(0) @binding(3) var<storage, read> numbers: array<i32>;

var<private> counts: array<i32, 32>;

// Returns the cells of a word that have the factor numbered `source`.
fn counted(word: i32, y: i32, source: i32) -> u32 {
    var stack = stack_at(index_of(word, y));
    //#sources
}

fn counted_from(x: i32, y: i32, source: i32) -> u32 {
    let shift = u32(x & 31);
    return (counted(x >> 5u, y, source) >> shift) | ((counted((x >> 5u) + 1, y, source) << 1u) << (31u - shift));
}

// Adds the runs of `list` to the counts of those of the cells from `first` on that are `wanted`.
fn add_runs(list: vec2u, first: vec2i, wanted: u32) {
    for (var at = list.x; at < list.y; at += 5u) {
        let start = first.x + numbers[at];
        let end = first.x + numbers[at + 1u];
        let y = first.y + numbers[at + 2u];
        let weight = numbers[at + 3u];
        let source = numbers[at + 4u];
        var sum = 0;
        for (var word = start >> 5u; 32 * word < end; word++) {
            sum += i32(countOneBits(counted(word, y, source) & low_bits(end - 32 * word) & ~low_bits(start - 32 * word)));
        }
        // From one cell to the next, the run gains a cell at its end and loses one at its start.
        let gained = counted_from(end, y, source);
        let lost = counted_from(start, y, source);
        for (var bit = 0u; bit < 32u; bit++) {
            counts[bit] += select(0, weight * sum, ((wanted >> bit) & 1u) == 1u);
            sum += i32((gained >> bit) & 1u) - i32((lost >> bit) & 1u);
        }
    }
}

fn passing(list: vec2u) -> u32 {
    var bits = 0u;
    for (var at = list.x; at < list.y; at += 2u) {
        let first = numbers[at];
        let last = numbers[at + 1u];
        for (var bit = 0u; bit < 32u; bit++) {
            bits |= u32(counts[bit] >= first && counts[bit] <= last) << bit;
        }
    }
    return bits;
}

fn next(stack: Stack, lives: u32) -> Stack {
    //#next
}

@compute @workgroup_size(WORKGROUP)
fn step_larger(invocation: Invocation) {
    let strip = strip_of(invocation);
    for (var y = strip.top; y < strip.bottom; y++) {
        let first = vec2(32 * strip.word, y);
        var list = CHANGES;
        if y == strip.top || !KEEPS_COUNTS {
            counts = array<i32, 32>();
            list = WHOLE;
        }
        let flipped = select(0u, 0xaaaaaaaau >> (u32(y) & 1u), HAS_TRIANGLES);
        add_runs(list, first, ~flipped);
        if HAS_TRIANGLES {
            add_runs(FLIPPED, first, flipped);
        }
        var stack = stack_at(index_of(strip.word, y));
        let live = cells_in(&stack, 1u);
        let is_odd = job.parity == 1u;
        let born = passing(select(EVEN_BIRTH, ODD_BIRTH, is_odd));
        let surviving = passing(select(EVEN_SURVIVAL, ODD_SURVIVAL, is_odd));
        stack = next(stack, (born & ~live) | (surviving & live));
        store(strip.word, y, &stack);
    }
}

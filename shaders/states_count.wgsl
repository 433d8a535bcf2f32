// Counts the cells in each state, and finds the box around them. An invocation looks at a strip one word wide.

const STRIP_ROWS = 64u;
// After the 256 counts come the box's right and bottom edges, and then its left and top with every bit flipped. So
// all of them start at 0 and only rise.
const TOTALS = 260u;

// After those totals come the high words of the counts.
@group(0) @binding(2) var<storage, read_write> totals: array<atomic<u32>, TOTALS + 256u>;
var<workgroup> own: array<atomic<u32>, TOTALS>;

@compute @workgroup_size(WORKGROUP)
fn count(invocation: Invocation) {
    for (var at = invocation.member; at < TOTALS; at += WORKGROUP) {
        atomicStore(&own[at], 0u);
    }
    workgroupBarrier();
    let word = number_of(invocation) % words_across();
    let top = number_of(invocation) / words_across() * STRIP_ROWS;
    var edges = vec4(0u);
    for (var y = top; y < min(top + STRIP_ROWS, board.size.y); y++) {
        var stack = stack_at(index_of(i32(word), i32(y)));
        var left = ~cells_in(&stack, 0u) & on_the_board(i32(word));
        if left != 0u {
            edges = max(edges, vec4(32u * word + firstLeadingBit(left) + 1u, y + 1u, ~(32u * word + firstTrailingBit(left)), ~y));
        }
        while left != 0u {
            let state = state_of(&stack, firstTrailingBit(left));
            let same = cells_in(&stack, state) & left;
            atomicAdd(&own[state], countOneBits(same));
            left ^= same;
        }
    }
    for (var edge = 0u; edge < 4u; edge++) {
        atomicMax(&own[256u + edge], edges[edge]);
    }
    workgroupBarrier();
    for (var at = invocation.member; at < TOTALS; at += WORKGROUP) {
        let value = atomicLoad(&own[at]);
        if at >= 256u {
            atomicMax(&totals[at], value);
        } else if value != 0u && atomicAdd(&totals[at], value) > ~value {
            atomicAdd(&totals[TOTALS + at], 1u);
        }
    }
}

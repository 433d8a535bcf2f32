// Fills the frame around a board with the cells that lie beyond each seam. An invocation fills one word.

// A part of the frame that shows one copy of the board. Beyond a wall there is none.
struct Piece {
    start: vec2i,
    end: vec2i,
    // The cell of the board that `start` shows, and the steps there for a step east and a step south in the frame.
    source: vec2i,
    east: vec2i,
    south: vec2i,
}

struct Job {
    pieces: u32,
}

@group(0) @binding(2) var<storage, read> pieces: array<Piece>;
var<immediate> job: Job;

@compute @workgroup_size(WORKGROUP)
fn fill_frame(invocation: Invocation) {
    // The rows above and below the board come first, and then the words to either side of each of its rows.
    let number = number_of(invocation);
    let whole_rows = 2u * board.margin.y * board.stride;
    var row = number / board.stride;
    var column = number % board.stride;
    if number >= whole_rows {
        let beside = board.stride - board.size.x / 32u;
        row = (number - whole_rows) / beside + board.margin.y;
        column = (number - whole_rows) % beside;
        column += select(0u, board.size.x / 32u, column >= board.margin.x);
        if row >= board.margin.y + board.size.y {
            return;
        }
    } else if row >= board.margin.y {
        row += board.size.y;
    }
    let word = i32(column) - i32(board.margin.x);
    let first = vec2(32 * word, i32(row) - i32(board.margin.y));
    // Others may read a word that the board shares with the frame, but only for bits that stay as they are.
    let kept = select(0u, on_the_board(word), word >= 0 && u32(first.y) < board.size.y);
    for (var k = 0u; k < DIGITS; k++) {
        let index = index_of(word, first.y) + k * board.plane;
        var bits = cells[index] & kept;
        for (var which = 0u; which < job.pieces; which++) {
            let piece = pieces[which];
            let start = max(piece.start.x, first.x);
            let end = min(piece.end.x, first.x + 32);
            if first.y < piece.start.y || first.y >= piece.end.y || start >= end {
                continue;
            }
            let source = piece.source + piece.east * (start - piece.start.x) + piece.south * (first.y - piece.start.y);
            var found = 0u;
            if piece.east.x == 1 {
                found = bits_from(source.x, source.y, k) & low_bits(end - start);
            } else {
                for (var bit = 0; bit < end - start; bit++) {
                    let cell = source + piece.east * bit;
                    found |= (bits_from(cell.x, cell.y, k) & 1u) << u32(bit);
                }
            }
            bits |= found << u32(start - first.x);
        }
        cells[index] = bits;
    }
}

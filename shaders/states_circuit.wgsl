// Steps a rule that is a few gates around a two-state one by DEPTH generations, in registers. As in
// `step_streaming.wgsl`, an invocation walks down its strip and feeds two rows at a time through a chain of stages.
//
// A strip is three words wide. The fourth channel of a row has the 16 cells to the east in its low half, and the 16 to
// the west in its high half, so a row is a ring. Errors creep out from the middle of that channel.
//
// `src/engine/gpu_states/shaders.rs` fills in the gates.

// One row, in the plane of each digit.
alias Digits = array<vec4u, DIGITS>;

struct TwoRows {
    upper: Digits,
    lower: Digits,
}

// What the rows above and below can see of a row: the cells that count as neighbours, and History's boundary cells.
struct Neighbours {
    live: Spread,
    boundary: Spread,
}

// What can be seen of the last two rows that a stage was given, and the last row itself.
struct Stage {
    older: Neighbours,
    newer: Neighbours,
    row: Digits,
}

// Returns the row itself, with each cell's neighbour to the west.
fn whole(row: vec4u) -> Spread {
    return Spread(row, (row << vec4(1u)) | (row.wxyz >> vec4(31u)));
}

fn west_of(row: Spread) -> vec4u {
    return row.second;
}

fn east_of(row: Spread) -> vec4u {
    return (row.first >> vec4(1u)) | (row.first.yzwx << vec4(31u));
}

fn live_in(stack: Digits) -> vec4u {
    //#live
}

fn boundary_in(stack: Digits) -> vec4u {
    //#boundary
}

fn spread_of_live(row: vec4u) -> Spread {
    //#spread_of_live
}

fn spread_of_boundary(row: vec4u) -> Spread {
    //#spread_of_boundary
}

// Returns the two-state rule's answer for `rows`.
fn next_live(above: Spread, upper: Spread, lower: Spread, below: Spread, rows: Rows) -> Rows {
    //#next_live
}

// Returns the cells of `rows` that touch a boundary cell.
fn next_bounded(above: Spread, upper: Spread, lower: Spread, below: Spread, rows: Rows) -> Rows {
    //#next_bounded
}

fn next_digits(stack: Digits, lives: vec4u, is_bounded: vec4u) -> Digits {
    //#next_digits
}

// `columns` are the cells of a row that lie between the walls. Whatever is born beyond those must not be seen.
fn neighbours_in(row: Digits, columns: vec4u, y: i32) -> Neighbours {
    var live = live_in(row);
    if HAS_WALLS {
        live &= select(vec4(0u), columns, u32(y) < board.size.y);
    }
    return Neighbours(spread_of_live(live), spread_of_boundary(boundary_in(row)));
}

// Takes rows `y` and `y + 1`, and replaces them with rows `y - 1` and `y` of the next generation.
fn advance(stage: Stage, rows: ptr<function, TwoRows>, columns: vec4u, y: i32) -> Stage {
    let given = *rows;
    let upper = neighbours_in(given.upper, columns, y);
    let lower = neighbours_in(given.lower, columns, y + 1);
    let live = Rows(live_in(stage.row), live_in(given.upper));
    let boundary = Rows(boundary_in(stage.row), boundary_in(given.upper));
    let lives = next_live(stage.older.live, stage.newer.live, upper.live, lower.live, live);
    let bounded = next_bounded(stage.older.boundary, stage.newer.boundary, upper.boundary, lower.boundary, boundary);
    *rows = TwoRows(next_digits(stage.row, lives.upper, bounded.upper), next_digits(given.upper, lives.lower, bounded.lower));
    return Stage(upper, lower, given.lower);
}

fn load_row(word: i32, y: i32) -> Digits {
    var row: Digits;
    for (var k = 0u; k < DIGITS; k++) {
        let at = index_of(word, y) + k * board.plane;
        row[k] = vec4(cells[at], cells[at + 1u], cells[at + 2u], (cells[at + 3u] & 0xffffu) | (cells[at - 1u] & 0xffff0000u));
    }
    return row;
}

fn store_row(strip: Strip, columns: vec4u, y: i32, row: Digits) {
    if y >= strip.top && y < strip.bottom {
        for (var k = 0u; k < DIGITS; k++) {
            let at = index_of(strip.word, y) + k * board.plane;
            next_cells[at] = row[k].x & columns.x;
            next_cells[at + 1u] = row[k].y & columns.y;
            next_cells[at + 2u] = row[k].z & columns.z;
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn step_circuit(invocation: Invocation) {
    let strip = strip_of(invocation, 3u);
    if strip.top == strip.bottom {
        return;
    }
    let word = strip.word;
    let beside = (on_the_board(word + 3) & 0xffffu) | select(0u, 0xffff0000u, word > 0);
    let columns = vec4(on_the_board(word), on_the_board(word + 1), on_the_board(word + 2), beside);
    let first = strip.top - i32(DEPTH);
    var chain: array<Stage, DEPTH>;
    // Each two rows are asked for a turn before they are needed, so that the gates need not wait for memory.
    var coming = TwoRows(load_row(word, first), load_row(word, first + 1));
    for (var y = first; y < strip.bottom + i32(DEPTH); y += 2) {
        var rows = coming;
        coming = TwoRows(load_row(word, y + 2), load_row(word, y + 3));
        for (var n = 0u; n < DEPTH; n++) {
            chain[n] = advance(chain[n], &rows, columns, y - i32(n));
        }
        store_row(strip, columns, y - i32(DEPTH), rows.upper);
        store_row(strip, columns, y + 1 - i32(DEPTH), rows.lower);
    }
}

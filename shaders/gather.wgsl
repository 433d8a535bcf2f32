// Collects from one sheet the cells that another's (or its own) ghosts show. They wait in a buffer
// because a shader cannot read and write one texture.

// The part of a ghost that comes from one column of one sheet.
struct Scrap {
    sheet: u32,
    x: u32,
    y: u32,
    // The tiles of its first and last rows.
    top_tile: u32,
    bottom_tile: u32,
    // It fills these rows and cells of the ghost, each from the cell `offset` further east.
    first_row: u32,
    rows: u32,
    start: u32,
    end: u32,
    offset: i32,
}

struct Job {
    awake_plane: u32,
    sheet: u32,
}

@group(0) @binding(4) var<storage, read> scraps: array<Scrap>;
@group(0) @binding(5) var source: texture_2d<u32>;
var<immediate> job: Job;

// Moves cells `offset` places west. What comes round the ends is for the caller to mask.
fn slide(row: vec4u, offset: i32) -> vec4u {
    let by_one = select(row, row.yzwx, (offset & 1) != 0);
    let turned = select(by_one, by_one.zwxy, (offset & 2) != 0);
    let bits = bitcast<vec4u>((offset + vec4(0, 1, 2, 3)) >> vec4(2u)) & vec4(31u);
    return (turned >> bits) | (turned << ((32u - bits) & vec4(31u)));
}

@compute @workgroup_size(WORKGROUP)
fn gather(invocation: Invocation) {
    let number = number_of(invocation);
    if number >= arrayLength(&ghosts) {
        return;
    }
    let ghost = ghosts[number];
    for (var i = ghost.first_scrap; i < ghost.first_scrap + ghost.scraps; i++) {
        // A tile that has changed is awake, so what came from a sleeping one still stands.
        if scraps[i].sheet != job.sheet
            || !(is_raised(job.awake_plane, scraps[i].top_tile)
                || is_raised(job.awake_plane, scraps[i].bottom_tile)) {
            continue;
        }
        let scrap = scraps[i];
        let wanted = mask(scrap.start, scrap.end);
        for (var row = 0u; row < scrap.rows; row++) {
            let cells = slide(textureLoad(source, vec2(scrap.x, scrap.y + row), 0), scrap.offset);
            let slot = ghost.slot + 1u + scrap.first_row + row;
            slots[slot] = (slots[slot] & ~wanted) | (cells & wanted);
        }
        slots[ghost.slot].x = 1u;
    }
}

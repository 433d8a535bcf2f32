// Counts the plants and the animals into a tally, and notes which kinds are and have been here.

struct Job {
    tally: u32,
}

@group(0) @binding(1) var cells: texture_2d<u32>;
@group(0) @binding(2) var<storage, read_write> tallies: array<atomic<u32>>;
var<immediate> job: Job;

// The number of cells in a column that one invocation counts. A count of them fits a byte.
const STRIP = 128u;

@compute @workgroup_size(WORKGROUP)
fn count(invocation: Invocation) {
    let number = number_of(invocation);
    let top = vec2(number % table.size.x, number / table.size.x * STRIP);
    // These hold a byte of count for each plant stage, and for each kind of animal.
    var stages = 0u;
    var kinds = 0u;
    for (var y = top.y; y < min(top.y + STRIP, table.size.y); y++) {
        let cell = textureLoad(cells, vec2(top.x, y), 0).x;
        stages += 1u << (8u * stage_of(cell));
        kinds += 1u << (8u * kind_of(cell));
    }
    let tally = job.tally * TALLY;
    var present = 0u;
    for (var what = 0u; what < 5u; what++) {
        let count = (select(kinds, stages, what < 2u) >> (8u * select(what - 1u, what + 1u, what < 2u))) & 0xffu;
        if count > 0u {
            atomicAdd(&tallies[tally + COUNTS + what], count);
            present |= 1u << what;
        }
    }
    if number == 0u || (present & ~atomicLoad(&tallies[tally + PRESENT])) != 0u {
        atomicOr(&tallies[tally + PRESENT], present);
        atomicOr(&tallies[tally + LIVED], present | atomicLoad(&tallies[tally - TALLY + LIVED]));
    }
}

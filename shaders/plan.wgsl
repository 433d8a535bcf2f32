// Lists the awake tiles of one slice of a pass, and sizes the dispatch that will step them.
// Neighbours stay together in the list, so that the step's loads are coalesced.

struct Dispatch {
    workgroups: atomic<u32>,
    // The other two dimensions, always 1.
    ones: array<u32, 2>,
    tiles: atomic<u32>,
}

struct Work {
    // Every tile ever listed, modulo 2^32. When it stands still, the board has settled.
    listed: atomic<u32>,
    // Slices take turns, and each clears the other's.
    dispatches: array<Dispatch, 2>,
    tiles: array<u32>,
}

struct Job {
    awake_plane: u32,
    dispatch: u32,
    first_word: u32,
    words: u32,
    step_workgroup: u32,
    // All ones to step every occupied tile, or every tile, whether it is awake or not.
    rouse_occupied: u32,
    rouse_all: u32,
}

@group(0) @binding(2) var<storage, read_write> work: Work;
var<immediate> job: Job;

@compute @workgroup_size(WORKGROUP)
fn plan(invocation: Invocation) {
    let number = number_of(invocation);
    if number == 0u {
        atomicStore(&work.dispatches[1u - job.dispatch].workgroups, 0u);
        atomicStore(&work.dispatches[1u - job.dispatch].tiles, 0u);
    }
    if number >= job.words {
        return;
    }
    let first_tile = (job.first_word + number) * 32u;
    let occupied = atomicLoad(&flags[flag_word(OCCUPIED, first_tile)]);
    var awake = atomicLoad(&flags[flag_word(job.awake_plane, first_tile)])
        | (occupied & job.rouse_occupied) | job.rouse_all;
    if awake == 0u {
        return;
    }
    atomicStore(&flags[flag_word(job.awake_plane, first_tile)], 0u);
    atomicStore(&flags[flag_word(OCCUPIED, first_tile)], occupied & ~awake);
    atomicOr(&flags[flag_word(STALE, first_tile)], awake);

    atomicAdd(&work.listed, countOneBits(awake));
    var end = atomicAdd(&work.dispatches[job.dispatch].tiles, countOneBits(awake));
    for (; awake != 0u; awake &= awake - 1u) {
        work.tiles[end] = first_tile + firstTrailingBit(awake);
        end++;
    }
    atomicMax(&work.dispatches[job.dispatch].workgroups, (end - 1u) / job.step_workgroup + 1u);
}

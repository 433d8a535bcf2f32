// Lists the awake tiles of one slice of a pass, and sizes the dispatch that will step them.
// Neighbours stay together in the list, so that the step's loads are coalesced.

struct Dispatch {
    // The workgroups in a row, the rows, and a third dimension that is always 1.
    across: atomic<u32>,
    down: atomic<u32>,
    deep: u32,
    tiles: atomic<u32>,
}

struct Work {
    // Successive slices use the two dispatches in turn, and each clears the one that it does not use.
    dispatches: array<Dispatch, 2>,
    tiles: array<u32>,
}

struct Job {
    awake_plane: u32,
    dispatch: u32,
    first_word: u32,
    words: u32,
    tiles_per_workgroup: u32,
    // These are all ones to step every occupied tile, or every tile, whether it is awake or not.
    force_occupied: u32,
    force_all: u32,
}

@group(0) @binding(2) var<storage, read_write> work: Work;
var<immediate> job: Job;

@compute @workgroup_size(WORKGROUP)
fn plan(invocation: Invocation) {
    let number = number_of(invocation);
    if number == 0u {
        atomicStore(&work.dispatches[1u - job.dispatch].across, 0u);
        atomicStore(&work.dispatches[1u - job.dispatch].down, 0u);
        atomicStore(&work.dispatches[1u - job.dispatch].tiles, 0u);
    }
    if number >= job.words {
        return;
    }
    let first_tile = (job.first_word + number) * 32u;
    var awake = flags_with(job.awake_plane, first_tile)
        | (flags_with(OCCUPIED, first_tile) & job.force_occupied) | job.force_all;
    if awake == 0u {
        return;
    }
    var end = atomicAdd(&work.dispatches[job.dispatch].tiles, countOneBits(awake));
    for (; awake != 0u; awake &= awake - 1u) {
        work.tiles[end] = first_tile + firstTrailingBit(awake);
        end++;
    }
    let last_workgroup = (end - 1u) / job.tiles_per_workgroup;
    atomicMax(&work.dispatches[job.dispatch].across, min(last_workgroup + 1u, ROW_OF_WORKGROUPS));
    atomicMax(&work.dispatches[job.dispatch].down, last_workgroup / ROW_OF_WORKGROUPS + 1u);
}

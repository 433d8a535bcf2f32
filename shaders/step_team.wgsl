// Steps one tile per workgroup, by any number of generations up to the halo's width. A few hundred tiles
// fill a large card this way, with no more halo than the streaming kernel has.
//
// The workgroup is called a team, and each invocation a member. A member keeps four rows of the window in
// registers. Once a generation it shares the spreads of its first and last rows with the members above and
// below it.
//
// DirectX's older compiler allows a barrier only where it can see that all members reach it, so no
// member ever returns early.

//#constants

// The two halves of a spread have an array each, so that neighbours' accesses fall in different banks.
var<workgroup> top_firsts: array<vec4u, TEAM>;
var<workgroup> top_seconds: array<vec4u, TEAM>;
var<workgroup> bottom_firsts: array<vec4u, TEAM>;
var<workgroup> bottom_seconds: array<vec4u, TEAM>;
var<workgroup> team_outcome: atomic<u32>;

@compute @workgroup_size(TEAM)
fn step_tiles(invocation: Invocation) {
    let member = invocation.member;
    let index = tile_to_step(workgroup_of(invocation));
    let tile = tile_at(index);
    var rows: FourRows;
    if 4u * member < window_rows(tile) {
        rows = load_rows(tile, segments_of_tiles[index], 4u * member);
    }
    let seen = any_life(rows);
    if member == 0u {
        atomicStore(&team_outcome, 0u);
    }

    // The first and last members use their own spreads for the missing neighbour, which spoils only the halo.
    let north = max(member, 1u) - 1u;
    let south = min(member + 1u, TEAM - 1u);
    let walls = walls_of(tile);
    for (var generation = 0u; generation < job.depth; generation++) {
        rows.first = within(walls, rows.first, 4u * member, generation);
        rows.second = within(walls, rows.second, 4u * member + 2u, generation);
        let top = spread_of(rows.first.upper);
        let bottom = spread_of(rows.second.lower);
        top_firsts[member] = top.first;
        top_seconds[member] = top.second;
        bottom_firsts[member] = bottom.first;
        bottom_seconds[member] = bottom.second;
        workgroupBarrier();
        let above = Spread(bottom_firsts[north], bottom_seconds[north]);
        let below = Spread(top_firsts[south], top_seconds[south]);
        workgroupBarrier();
        let second = spread_of(rows.first.lower);
        let third = spread_of(rows.second.upper);
        rows = FourRows(next(above, top, second, third, rows.first), next(second, third, bottom, below, rows.second));
    }

    let own = mask(0u, tile.size.x);
    store_rows(tile, own, 4u * member - HALO, rows.first);
    store_rows(tile, own, 4u * member - HALO + 2u, rows.second);
    atomicOr(&team_outcome, outcome_of(tile, seen));
    workgroupBarrier();
    if member == 0u && index != NO_TILE {
        finish(index, tile, atomicLoad(&team_outcome));
    }
}

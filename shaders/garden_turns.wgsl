// Runs the turns of the animals in the tiles of one colour, updating the cells in place. An invocation
// takes a tile's animals in order. An animal reads 5 cells out and writes 2, and tiles of one colour are
// 8 apart, so no two invocations meet. `src/garden/cpu/turns.rs` is the CPU version.
//
// On Metal an invocation that reads a texel which it has written may get the old value. So changes
// are kept aside until all the turns are over, and then each is stored once.

struct Job {
    colour: vec2u,
    moving: u32,
    arriving: u32,
    order: u32,
    turn: u32,
    // The index of this generation's tally. The one before it is the last generation's.
    tally: u32,
}

@group(0) @binding(1) var cells: texture_storage_2d<r32uint, read_write>;
@group(0) @binding(2) var<storage, read_write> tallies: array<atomic<u32>>;
var<immediate> job: Job;

const FREE = vec2(0u, 3u);
const NOWHERE = vec2(99, 99);
const MAX_ENERGY = 16383u;
const ARRIVING = 0u;
const WANDERING = 1u;
const SEEKING = 2u;
const EATING = 3u;
const DIGESTING = 4u;
const FLEEING = 5u;
const BEING_BORN = 6u;

// The side of the square that a tile's animals can change, and where that starts.
const REACH = 12u;
var<private> reach_corner: vec2i;
// The complement of each cell of that square that has changed, or else 0. No cell is all ones.
var<private> changes: array<u32, REACH * REACH>;
// A bit for each row of the square that has a change.
var<private> changed_rows: u32;

fn cell_at(place: vec2i) -> u32 {
    let inside = vec2u(place - reach_corner);
    if all(inside < vec2(REACH)) && ((changed_rows >> (inside.y & 31u)) & 1u) != 0u {
        let change = changes[inside.y * REACH + inside.x];
        if change != 0u {
            return ~change;
        }
    }
    return stored_at(place);
}

fn stored_at(place: vec2i) -> u32 {
    return textureLoad(cells, wrapped(place)).x;
}

fn put(place: vec2i, cell: u32) {
    let inside = vec2u(place - reach_corner);
    changes[inside.y * REACH + inside.x] = ~cell;
    changed_rows |= 1u << inside.y;
}

fn store_changes() {
    for (; changed_rows != 0u; changed_rows &= changed_rows - 1u) {
        let y = firstTrailingBit(changed_rows);
        for (var x = 0u; x < REACH; x++) {
            let change = changes[y * REACH + x];
            if change != 0u {
                textureStore(cells, wrapped(reach_corner + vec2i(vec2(x, y))), vec4(~change));
            }
        }
    }
}

fn note(what: u32, kind: u32) {
    atomicAdd(&tallies[job.tally * TALLY + what + kind - 1u], 1u);
}

// Returns the cell bits of an animal that has had its turn.
fn animal(kind: u32, energy: u32, digests: u32, doing: u32) -> u32 {
    return (energy << 18u) | (digests << 12u) | (doing << 9u) | ((job.turn ^ 1u) << 8u) | (kind << 2u);
}

fn is_of(group: vec2u, cell: u32) -> bool {
    return (cell & 15u) - group.x < group.y;
}

// Returns the offset of cell `index`, in reading order, of the 8 * `radius` cells at distance `radius`.
fn on_ring(radius: i32, index: i32) -> vec2i {
    let past_top = index - 2 * radius - 1;
    let into_bottom = index - 6 * radius + 1;
    if past_top < 0 {
        return vec2(index - radius, -radius);
    }
    if into_bottom >= 0 {
        return vec2(into_bottom - radius, radius);
    }
    return vec2(select(-radius, radius, (past_top & 1) == 1), (past_top >> 1u) - radius + 1);
}

// Returns the offset to one of the nearest cells of `group`, picked by the low half of `chance`, or
// NOWHERE if none is within `sight`.
fn nearest(place: vec2i, group: vec2u, sight: u32, chance: u32) -> vec2i {
    for (var radius = 1; radius <= i32(sight); radius++) {
        var found = vec2(0u);
        for (var index = 0; index < 8 * radius; index++) {
            let bit = u32(is_of(group, cell_at(place + on_ring(radius, index)))) << (u32(index) & 31u);
            found |= select(vec2(0u, bit), vec2(bit, 0u), index < 32);
        }
        let counts = countOneBits(found);
        if counts.x + counts.y > 0u {
            var skipped = ((chance & 0xffffu) * (counts.x + counts.y)) >> 16u;
            let is_late = skipped >= counts.x;
            var bits = select(found.x, found.y, is_late);
            for (skipped -= select(0u, counts.x, is_late); skipped > 0u; skipped--) {
                bits &= bits - 1u;
            }
            return on_ring(radius, i32(firstTrailingBit(bits)) + select(0, 32, is_late));
        }
    }
    return NOWHERE;
}

// Returns the step to a free cell that ends nearest to `goal` or, if `sign` is -1, furthest from it.
// Returns zero if no neighbouring cell is free.
fn best_step(place: vec2i, goal: vec2i, sign: i32, chance: u32) -> vec2i {
    var best = vec2(0);
    var lowest = 1 << 20u;
    for (var index = 0; index < 8; index++) {
        let step = on_ring(1, index);
        let score = 8 * sign * dot(goal - step, goal - step) + (index ^ i32((chance >> 16u) & 7u));
        if score < lowest && is_of(FREE, cell_at(place + step)) {
            best = step;
            lowest = score;
        }
    }
    return best;
}

fn take_turn(place: vec2i, cell: u32) {
    let kind = kind_of(cell);
    let habits = table.species[kind - 1u];
    let chance = draw(job.moving, vec2u(place));
    var energy = (cell >> 18u) - 1u;
    let was_digesting = (cell >> 12u) & 63u;
    var digests = max(was_digesting, 1u) - 1u;
    if energy == 0u {
        put(place, cell & PLANT);
        note(DEATHS, kind);
        return;
    }

    var step = vec2(0);
    var doing = FLEEING;
    let hunter = nearest(place, habits.hunter, habits.flees, chance);
    if hunter.x != NOWHERE.x {
        step = best_step(place, hunter, -1, chance);
        step *= i32(dot(hunter - step, hunter - step) >= dot(hunter, hunter));
    } else {
        var food = vec2(0);
        if was_digesting > 0u || !is_of(habits.food, cell & PLANT) {
            food = nearest(place, habits.food, select(habits.sees, 0u, was_digesting > 0u), chance);
        }
        if food.x == NOWHERE.x {
            doing = select(WANDERING, DIGESTING, was_digesting > 0u);
            step = nearest(place, FREE, 1u, chance);
            step *= i32(step.x != NOWHERE.x);
        } else if all(abs(food) <= vec2(1)) {
            doing = EATING;
            step = food;
        } else {
            doing = SEEKING;
            step = best_step(place, food, 1, chance);
        }
    }

    put(place, cell & PLANT);
    let there = place + step;
    var ground = cell_at(there);
    if doing == EATING {
        if kind_of(ground) != 0u {
            note(DEATHS, kind_of(ground));
        }
        ground = select(ground & PLANT, stage_of(ground) - 1u, habits.grazes != 0u);
        energy = min(energy + habits.meal, MAX_ENERGY);
        digests = habits.digests;
    }
    if doing != FLEEING && energy >= habits.splits {
        let nest = nearest(there, FREE, 1u, chance >> 16u);
        if nest.x != NOWHERE.x {
            put(there + nest, cell_at(there + nest) | animal(kind, energy / 2u, digests, BEING_BORN));
            energy -= energy / 2u;
            note(BIRTHS, kind);
        }
    }
    put(there, ground | animal(kind, energy, digests, doing));
}

fn in_tile(corner: vec2u, index: u32) -> vec2i {
    return vec2i(corner + vec2(index & 7u, (index >> 3u) & 7u));
}

fn is_due(cell: u32) -> bool {
    return kind_of(cell) != 0u && ((cell >> 8u) & 1u) == job.turn;
}

// Adds, by chance, a seed or an arriving animal to the tile at `corner`.
fn add_arrival(corner: vec2u) {
    let chance = draw(job.arriving, corner);
    let what = dot(vec4u(vec4(chance >> 6u) >= table.arrivals), vec4(1u));
    if what == 4u {
        return;
    }
    let place = in_tile(corner, chance);
    let cell = cell_at(place);
    let present = atomicLoad(&tallies[(job.tally - 1u) * TALLY + PRESENT]);
    let lived = atomicLoad(&tallies[(job.tally - 1u) * TALLY + LIVED]);
    if what == 0u {
        if (lived & 3u) != 0u && stage_of(cell) == BARE {
            put(place, cell | GRASS);
        }
        return;
    }
    let habits = table.species[what - 1u];
    let is_entrance = table.plot == 0u || any(place == vec2(1)) || any(place == vec2(i32(table.plot)));
    if ((lived >> (what + 1u)) & 1u) == 1u && (present & habits.needs) != 0u && is_entrance && is_of(FREE, cell) {
        put(place, cell | animal(what, habits.starts, 0u, ARRIVING));
        note(ARRIVALS, what);
    }
}

@compute @workgroup_size(WORKGROUP)
fn take_turns(invocation: Invocation) {
    let number = number_of(invocation);
    let across = table.size.x / 16u;
    let corner = 16u * vec2(number % across, number / across) + 8u * job.colour;
    if corner.y >= table.size.y {
        return;
    }
    reach_corner = vec2i(corner) - 2;
    // Listing the animals first keeps neighbouring invocations in step.
    var due = vec2(0u);
    for (var index = 0u; index < 64u; index++) {
        let bit = u32(is_due(stored_at(in_tile(corner, index ^ job.order)))) << (index & 31u);
        due |= select(vec2(0u, bit), vec2(bit, 0u), index < 32u);
    }
    while any(due != vec2(0u)) {
        let index = select(firstTrailingBit(due.x), 32u + firstTrailingBit(due.y), due.x == 0u);
        due &= due - select(vec2(1u, 0u), vec2(0u, 1u), due.x == 0u);
        let place = in_tile(corner, index ^ job.order);
        // The animal may have been eaten since it was listed.
        let cell = cell_at(place);
        if is_due(cell) {
            take_turn(place, cell);
        }
    }
    add_arrival(corner);
    store_changes();
}

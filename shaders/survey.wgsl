// Finds the population, the tight box and the digest of each workgroup's tiles.
//
// The digest (see `src/pattern/digest.rs`) is worked out modulo two primes at once, by Montgomery
// multiplication: `times(a, b)` is a * b / 2^32, so factors are kept multiplied by 2^32.

//#constants

struct Survey {
    first: vec2u,
    end: vec2u,
    digest: vec2u,
    population: u32,
}

struct Job {
    first_tile: u32,
    // This is WORKGROUP. Given a constant, DirectX's older compiler spends seconds unrolling a loop.
    workgroup: u32,
}

@group(0) @binding(1) var source: texture_2d<u32>;
@group(0) @binding(2) var<storage, read_write> surveys: array<Survey>;
var<immediate> job: Job;
var<workgroup> parts: array<Survey, WORKGROUP>;

// Returns the upper 32 bits of a * b.
fn high_product(a: vec2u, b: vec2u) -> vec2u {
    let half = vec2(16u);
    let low = vec2(0xffffu);
    let first = (a >> half) * (b & low) + (((a & low) * (b & low)) >> half);
    let second = (a & low) * (b >> half) + (first & low);
    return (a >> half) * (b >> half) + (first >> half) + (second >> half);
}

// Returns a * b / 2^32 modulo each prime. `b` must be less than the primes, but `a` may be anything.
fn times(a: vec2u, b: vec2u) -> vec2u {
    let product = high_product(a, b);
    let multiple = high_product(a * b * INVERSES, PRIMES);
    return product - multiple + select(vec2(0u), PRIMES, product < multiple);
}

fn power(base: vec2u, exponent: u32) -> vec2u {
    var result = ONE;
    var square = base;
    for (var rest = exponent; rest > 0u; rest >>= 1u) {
        result = select(result, times(result, square), (rest & 1u) == 1u);
        square = times(square, square);
    }
    return result;
}

// Returns the 28 cells of a quarter of a column as a binary number.
fn quarter_of(cells: vec4u, quarter: u32) -> u32 {
    var bits = (cells >> vec4(HALO / 4u + 7u * quarter)) & vec4(0x7fu);
    bits = (bits | (bits << vec4(12u))) & vec4(0x000f000fu);
    bits = (bits | (bits << vec4(6u))) & vec4(0x03030303u);
    bits = (bits | (bits << vec4(3u))) & vec4(0x11111111u);
    return any_channel(bits << vec4(0u, 1u, 2u, 3u));
}

fn survey_of(tile: Tile) -> Survey {
    var found = Survey(vec2(~0u), vec2(0u), vec2(0u), 0u);
    let own = mask(0u, tile.size.x);
    var columns = vec4(0u);
    for (var row = tile.size.y; row > 0u; row--) {
        let cells = textureLoad(source, tile.texel + vec2(0u, row - 1u), 0) & own;
        var value = vec2(quarter_of(cells, 3u));
        value = times(value, QUARTER_FACTOR) + quarter_of(cells, 2u);
        value = times(value, QUARTER_FACTOR) + quarter_of(cells, 1u);
        value = times(value, QUARTER_FACTOR) + quarter_of(cells, 0u);
        found.digest = times(found.digest, ROW_FACTOR) + value;
        found.population += total(countOneBits(cells));
        columns |= cells;
        if any_channel(cells) != 0u {
            found.first.y = tile.cell.y + row - 1u;
            found.end.y = max(found.end.y, tile.cell.y + row);
        }
    }
    for (var channel = 0u; channel < 4u; channel++) {
        if columns[channel] != 0u {
            let x = tile.cell.x + channel - HALO;
            found.first.x = min(found.first.x, x + 4u * firstTrailingBit(columns[channel]));
            found.end.x = max(found.end.x, x + 4u * firstLeadingBit(columns[channel]) + 1u);
        }
    }
    found.digest = times(found.digest, times(power(TWO, tile.cell.x), power(ROW_FACTOR, tile.cell.y)));
    return found;
}

@compute @workgroup_size(WORKGROUP)
fn survey(invocation: Invocation) {
    let index = job.first_tile + number_of(invocation);
    parts[invocation.member] = survey_of(tile_at(index));
    workgroupBarrier();
    if invocation.member == 0u && index / WORKGROUP < arrayLength(&surveys) {
        var whole = parts[0];
        for (var i = 1u; i < job.workgroup; i++) {
            whole.first = min(whole.first, parts[i].first);
            whole.end = max(whole.end, parts[i].end);
            whole.digest = (whole.digest + parts[i].digest) % PRIMES;
            whole.population += parts[i].population;
        }
        surveys[index / WORKGROUP] = whole;
    }
}

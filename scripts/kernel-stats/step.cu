// The loops of both stepping kernels as CUDA, around the same generated gates. nvidia.py fills it in.
#define FN __device__ __forceinline__
typedef unsigned u32;
struct Row { u32 x, y, z, w; };
#define OP(op) FN Row operator op(Row a, Row b) { return {a.x op b.x, a.y op b.y, a.z op b.z, a.w op b.w}; }
OP(&) OP(|) OP(^) OP(<<) OP(>>)
FN Row operator~(Row a) { return {~a.x, ~a.y, ~a.z, ~a.w}; }
FN u32 any_channel(Row r) { return r.x | r.y | r.z | r.w; }
struct Spread { Row first, second; };
struct Rows { Row upper, lower; };
struct Stage { Spread older, newer; Row row; };

FN Row vec2(u32 x, u32 y) { return {x, y}; }
FN Row vec4(u32 all) { return {all, all, all, all}; }
FN Row interleaved(Row left, Row right) { return {left.x, right.x, left.y, right.y}; }
FN Spread whole(Row row) { return {row, {row.w << 1, row.x >> 1}}; }
FN Row west_of(Spread row) { return {row.second.x, row.first.x, row.first.y, row.first.z}; }
FN Row east_of(Spread row) { return {row.first.y, row.first.z, row.first.w, row.second.y}; }

FN Spread spread_of(Row row) {
    //#spread_of
}

FN Rows next(Spread above, Spread upper, Spread lower, Spread below, Rows rows) {
    //#next
}

FN Row load(unsigned long long texture, int x, int y) {
    Row r;
    asm volatile("tex.2d.v4.u32.s32 {%0,%1,%2,%3}, [%4, {%5,%6}];"
                 : "=r"(r.x), "=r"(r.y), "=r"(r.z), "=r"(r.w) : "l"(texture), "r"(x), "r"(y));
    return r;
}

FN Row load_from_panel(unsigned long long texture, int x, int y) {
    Row across = {28, 28, 28, 28};
    return load(texture, x, y) | load(texture, x - 1, y) >> across | load(texture, x + 1, y) << across;
}

struct __align__(16) Segment { Row cells; u32 first_row, rows; int offset; u32 is_imported, x, y, tile, zone; };
struct __align__(16) Tile { Row own; u32 x, y, rows, first_segment, end_of_segments; };
struct Board { unsigned long long source, destination; const Segment *segments; const Row *imports; };

FN Row slide(Row r, int offset) {
    if (offset & 1) r = {r.y, r.z, r.w, r.x};
    if (offset & 2) r = {r.z, r.w, r.x, r.y};
    auto turn = [&](u32 word, int k) { return __funnelshift_r(word, word, (offset + k) >> 2); };
    return {turn(r.x, 0), turn(r.y, 1), turn(r.z, 2), turn(r.w, 3)};
}

FN void load_rows(Board board, Tile tile, u32 y, Row rows[4]) {
    #pragma unroll
    for (u32 n = 0; n < 4; n++) rows[n] = load_from_panel(board.source, tile.x, tile.y + y + n - 8);
    #pragma unroll 1
    for (u32 i = tile.first_segment; i < tile.end_of_segments; i++) {
        Segment segment = board.segments[i];
        if (y + 3 - segment.first_row >= segment.rows + 3) continue;
        #pragma unroll
        for (u32 n = 0; n < 4; n++) {
            u32 row = min(y + n - segment.first_row, segment.rows - 1);
            Row cells = segment.is_imported ? board.imports[segment.x + row]
                                          : load(board.source, tile.x + segment.x, tile.y + segment.y + row);
            rows[n] = rows[n] | slide(cells, segment.offset) & (y + n - segment.first_row == row ? segment.cells : Row{});
        }
    }
}

FN void store(Board board, Tile tile, u32 row, Row cells, Row &changes) {
    if (row < tile.rows) {
        cells = cells & tile.own;
        u32 any = any_channel(cells ^ load(board.source, tile.x, tile.y + row));
        asm volatile("sust.b.2d.v4.b32.zero [%0, {%1,%2}], {%3,%4,%5,%6};" :: "l"(board.destination),
            "r"(tile.x), "r"(tile.y + row), "r"(cells.x), "r"(cells.y), "r"(cells.z), "r"(cells.w));
        changes = changes | Row{row < 8 ? any : 0, any, row + 8 >= tile.rows ? any : 0};
    }
}

#ifdef DEPTH
extern "C" __global__ void step_tiles(Board board, const Tile *tiles, Row *outcomes) {
    Tile tile = tiles[threadIdx.x];
    Row changes = {}, given[4];
    Stage stages[DEPTH] = {};
    #pragma unroll 1
    for (u32 y = 0; y < tile.rows + 16; y += 4) {
        load_rows(board, tile, y, given);
        changes.w |= any_channel(given[0] | given[1] | given[2] | given[3]);
        #pragma unroll
        for (u32 pair = 0; pair < 4; pair += 2) {
            Rows rows = {given[pair], given[pair + 1]};
            #pragma unroll
            for (Stage &stage : stages) {
                Stage old = stage;
                stage = {spread_of(rows.upper), spread_of(rows.lower), rows.lower};
                rows = next(old.older, old.newer, stage.older, stage.newer, {old.row, rows.upper});
            }
            store(board, tile, y + pair - 8 - DEPTH, rows.upper, changes);
            store(board, tile, y + pair - 7 - DEPTH, rows.lower, changes);
        }
    }
    outcomes[threadIdx.x] = changes;
}
#else
extern "C" __global__ void step_tiles(Board board, const Tile *tiles, Row *outcomes, u32 depth) {
    __shared__ __align__(16) Row top_firsts[32], top_seconds[32], bottom_firsts[32], bottom_seconds[32];
    u32 member = threadIdx.x, north = max(member, 1u) - 1, south = min(member + 1, 31u);
    Tile tile = tiles[blockIdx.x];
    Row rows[4], changes = {};
    load_rows(board, tile, 4 * member, rows);
    #pragma unroll 1
    for (u32 generation = 0; generation < depth; generation++) {
        Spread top = spread_of(rows[0]), bottom = spread_of(rows[3]);
        top_firsts[member] = top.first, top_seconds[member] = top.second;
        bottom_firsts[member] = bottom.first, bottom_seconds[member] = bottom.second;
        __syncthreads();
        Spread above = {bottom_firsts[north], bottom_seconds[north]}, below = {top_firsts[south], top_seconds[south]};
        __syncthreads();
        Spread second = spread_of(rows[1]), third = spread_of(rows[2]);
        Rows first = next(above, top, second, third, {rows[0], rows[1]});
        Rows last = next(second, third, bottom, below, {rows[2], rows[3]});
        rows[0] = first.upper, rows[1] = first.lower, rows[2] = last.upper, rows[3] = last.lower;
    }
    #pragma unroll
    for (u32 n = 0; n < 4; n++) store(board, tile, 4 * member + n - 8, rows[n], changes);
    outcomes[member] = changes;
}
#endif

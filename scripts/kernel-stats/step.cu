// The loops of both stepping kernels as CUDA, around the same generated gates. nvidia.py fills it in.
#define FN __device__ __forceinline__
typedef unsigned u32;
struct Row { u32 x, y, z, w; };
#define OP(op) FN Row operator op(Row a, Row b) { return {a.x op b.x, a.y op b.y, a.z op b.z, a.w op b.w}; }
OP(&) OP(|) OP(^) OP(<<) OP(>>)
FN Row operator~(Row a) { return {~a.x, ~a.y, ~a.z, ~a.w}; }
FN u32 any_channel(Row r) { return r.x | r.y | r.z | r.w; }
struct Sum { Row ones, twos; };
struct Rows { Row upper, lower; };
struct Stage { Sum older, newer; Row row; };

FN Sum sum_of(Row row) {
    Row west = {row.w << 1, row.y}, left = {row.x, row.z};
    Row right = {row.y, row.w}, east = {row.z, row.x >> 1};
    //#sums
    return {{left_ones.x, right_ones.x, left_ones.y, right_ones.y},
            {left_twos.x, right_twos.x, left_twos.y, right_twos.y}};
}

FN Rows next(Sum above, Sum upper, Sum lower, Sum below, Rows rows) {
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

struct __align__(16) Scrap { Row cells; u32 first_row, rows; int offset; u32 is_imported, x, y, tile, zone; };
struct __align__(16) Tile { Row own; u32 x, y, rows, first_scrap, end_of_scraps; };
struct Board { unsigned long long source, destination; const Scrap *scraps; const Row *imports; };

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
    for (u32 i = tile.first_scrap; i < tile.end_of_scraps; i++) {
        Scrap scrap = board.scraps[i];
        if (y + 3 - scrap.first_row >= scrap.rows + 3) continue;
        #pragma unroll
        for (u32 n = 0; n < 4; n++) {
            u32 row = min(y + n - scrap.first_row, scrap.rows - 1);
            Row cells = scrap.is_imported ? board.imports[scrap.x + row]
                                          : load(board.source, tile.x + scrap.x, tile.y + scrap.y + row);
            rows[n] = rows[n] | slide(cells, scrap.offset) & (y + n - scrap.first_row == row ? scrap.cells : Row{});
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
                stage = {sum_of(rows.upper), sum_of(rows.lower), rows.lower};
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
    __shared__ __align__(16) Row top_ones[32], top_twos[32], bottom_ones[32], bottom_twos[32];
    u32 member = threadIdx.x, north = max(member, 1u) - 1, south = min(member + 1, 31u);
    Tile tile = tiles[blockIdx.x];
    Row rows[4], changes = {};
    load_rows(board, tile, 4 * member, rows);
    #pragma unroll 1
    for (u32 generation = 0; generation < depth; generation++) {
        Sum top = sum_of(rows[0]), bottom = sum_of(rows[3]);
        top_ones[member] = top.ones, top_twos[member] = top.twos;
        bottom_ones[member] = bottom.ones, bottom_twos[member] = bottom.twos;
        __syncthreads();
        Sum above = {bottom_ones[north], bottom_twos[north]}, below = {top_ones[south], top_twos[south]};
        __syncthreads();
        Sum second = sum_of(rows[1]), third = sum_of(rows[2]);
        Rows first = next(above, top, second, third, {rows[0], rows[1]});
        Rows last = next(second, third, bottom, below, {rows[2], rows[3]});
        rows[0] = first.upper, rows[1] = first.lower, rows[2] = last.upper, rows[3] = last.lower;
    }
    #pragma unroll
    for (u32 n = 0; n < 4; n++) store(board, tile, 4 * member + n - 8, rows[n], changes);
    outcomes[member] = changes;
}
#endif

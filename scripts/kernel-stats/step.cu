// The loop of shaders/step.wgsl as CUDA, around the same generated gates. nvidia.py fills it in.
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

FN Row load_with_halo(unsigned long long texture, int x, int y) {
    Row across = {28, 28, 28, 28};
    return load(texture, x, y) | load(texture, x - 1, y) >> across | load(texture, x + 1, y) << across;
}

extern "C" __global__ void step_tiles(unsigned long long source, unsigned long long destination, Row *tiles) {
    Row tile = tiles[2 * threadIdx.x], own = tiles[2 * threadIdx.x + 1], changes = {};
    Stage stages[DEPTH] = {};
    #pragma unroll 1
    for (u32 turn = 0; turn < tile.z + 16; turn += 4)
    #pragma unroll
    for (u32 pair = 0; pair < 2; pair++) {
        u32 y = turn + 2 * pair;
        Rows rows = {load_with_halo(source, tile.x, tile.y + y), load_with_halo(source, tile.x, tile.y + y + 1)};
        changes.w |= any_channel(rows.upper) | any_channel(rows.lower);
        #pragma unroll
        for (Stage &stage : stages) {
            Stage old = stage;
            stage = {sum_of(rows.upper), sum_of(rows.lower), rows.lower};
            rows = next(old.older, old.newer, stage.older, stage.newer, {old.row, rows.upper});
        }
        #pragma unroll
        for (u32 half = 0; half < 2; half++) {
            u32 row = y - 8 - DEPTH + half;
            if (row < tile.z) {
                Row old = load(source, tile.x, tile.y + row);
                Row changed = ((half ? rows.lower : rows.upper) ^ old) & own, cells = old ^ changed;
                asm volatile("sust.b.2d.v4.b32.zero [%0, {%1,%2}], {%3,%4,%5,%6};" :: "l"(destination),
                    "r"(tile.x), "r"(tile.y + row), "r"(cells.x), "r"(cells.y), "r"(cells.z), "r"(cells.w));
                u32 any = any_channel(changed);
                changes = changes | Row{row < 8 ? any : 0, any, row + 8 >= tile.z ? any : 0};
            }
        }
    }
    tiles[threadIdx.x] = changes;
}

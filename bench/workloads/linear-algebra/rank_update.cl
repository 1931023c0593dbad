// A tuned BLAS routine, C = alpha A B' + beta C on complex numbers, with a 4x4 block in registers.
//: buffer a float 524288 uniform -1 1
//: buffer b float 524288 uniform -1 1
//: buffer c float 524288 uniform -1 1 check 1e-3
//: run update 128x128 8x8 int:512 int:256 float:0.5 float:0.25 a b c
#define WORK 4
#define THREADS 8
#define TILE (WORK * THREADS)
#define SLICE 16
inline float2 multiply_add(float2 sum, float2 x, float2 y)
{
    return (float2)(sum.x + x.x * y.x + x.y * y.y, sum.y + x.y * y.x - x.x * y.y);
}

kernel __attribute__((reqd_work_group_size(THREADS, THREADS, 1)))
void update(int n, int depth, float alpha, float beta, global const float2 *restrict a,
            global const float2 *restrict b, global float2 *c)
{
    local float2 a_tile[SLICE * TILE], b_tile[SLICE * TILE];
    const int tx = get_local_id(0), ty = get_local_id(1), tid = ty * THREADS + tx;
    const int column = get_group_id(0) * TILE, row = get_group_id(1) * TILE;
    float2 sums[WORK][WORK] = {0}, a_part[WORK];

    for (int first = 0; first < depth; first += SLICE) {
#pragma unroll
        for (int load = 0; load < SLICE * TILE / (THREADS * THREADS); load++) {
            int i = load * THREADS * THREADS + tid;
            a_tile[i] = a[(first + i / TILE) * n + column + i % TILE];
            b_tile[i] = b[(first + i / TILE) * n + row + i % TILE];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < SLICE; k++) {
#pragma unroll
            for (int x = 0; x < WORK; x++)
                a_part[x] = a_tile[k * TILE + tx + x * THREADS];
#pragma unroll
            for (int y = 0; y < WORK; y++) {
                float2 b_part = b_tile[k * TILE + ty + y * THREADS];
#pragma unroll
                for (int x = 0; x < WORK; x++)
                    sums[y][x] = multiply_add(sums[y][x], a_part[x], b_part);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int y = 0; y < WORK; y++) {
        for (int x = 0; x < WORK; x++) {
            int at = (row + ty + y * THREADS) * n + column + tx + x * THREADS;
            c[at] = alpha * sums[y][x] + beta * c[at];
        }
    }
}

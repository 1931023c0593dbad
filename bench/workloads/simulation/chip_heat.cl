// Heat in a chip: overlapping tiles advance two steps in local memory, shrinking by a ring each step.
//: buffer power float 1048576 uniform 0 0.01
//: buffer even float 1048576 uniform 320 345 check 1e-4
//: buffer odd float 1048576 zero
//: repeat 2 heat 1376x1376 16x16 power even odd int:1024 int:1024 int:2 float:0.34 float:10 float:10 float:80
//: repeat 2 heat 1376x1376 16x16 power odd even int:1024 int:1024 int:2 float:0.34 float:10 float:10 float:80
#define BLOCK 16
#define WITHIN(x, low, high) ((x) >= (low) && (x) <= (high))
kernel void heat(global const float *power, global const float *from, global float *to, int cols, int rows,
                 int steps, float rate, float rx, float ry, float rz)
{
    local float now[BLOCK][BLOCK], next[BLOCK][BLOCK], source[BLOCK][BLOCK];
    int tx = get_local_id(0), ty = get_local_id(1), inner = BLOCK - 2 * steps;
    int left = inner * get_group_id(0) - steps, top = inner * get_group_id(1) - steps;
    int x = left + tx, y = top + ty;
    bool inside = WITHIN(x, 0, cols - 1) && WITHIN(y, 0, rows - 1);
    if (inside) {
        now[ty][tx] = from[y * cols + x];
        source[ty][tx] = power[y * cols + x];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    int north = y > 0 ? ty - 1 : ty, south = y < rows - 1 ? ty + 1 : ty;
    int west = x > 0 ? tx - 1 : tx, east = x < cols - 1 ? tx + 1 : tx;
    bool computed = false;
    for (int i = 0; i < steps; i++) {
        computed = inside && WITHIN(tx, i + 1, BLOCK - i - 2) && WITHIN(ty, i + 1, BLOCK - i - 2);
        if (computed) {
            float t = now[ty][tx];
            next[ty][tx] = t + rate * (source[ty][tx] + (now[south][tx] + now[north][tx] - 2 * t) / ry +
                                       (now[ty][east] + now[ty][west] - 2 * t) / rx + (300 - t) / rz);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (i == steps - 1)
            break;
        if (computed)
            now[ty][tx] = next[ty][tx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (computed)
        to[y * cols + x] = next[ty][tx];
}

// Counts the boxes that each probe touches, by walking a bounding tree with a private stack.
//: buffer centres float 16384 uniform 0 1
//: buffer nodes float 65536 zero
//: buffer probes float 131072 uniform 0 1
//: buffer hits int 32768 zero check 0
//: run make_leaves 4096 64 centres nodes int:4096
//: repeat 12 join_level 2048 64 nodes int:4096 int:$
//: run count_hits 32768 64 nodes probes hits int:4096 float:0.03
typedef struct { float4 low, high; } Box;

float4 cell_of(uint index)
{
    uint4 cell = 0;
    for (int bit = 0; bit < 4; bit++)
        cell |= ((uint4)(index) >> (uint4)(0, 1, 2, 30 - 3 * bit) + 3 * bit & 1) << bit;
    return convert_float4(cell);
}

kernel void make_leaves(global const float4 *centres, global Box *nodes, int leaves)
{
    float4 centre = (cell_of(get_global_id(0)) + centres[get_global_id(0)]) / 16;
    nodes[leaves + get_global_id(0)] = (Box){centre - 0.015625f, centre + 0.015625f};
}

kernel void join_level(global Box *nodes, int leaves, int level)
{
    int count = leaves >> (level + 1), i = count + get_global_id(0);
    if (i < 2 * count)
        nodes[i] = (Box){fmin(nodes[2 * i].low, nodes[2 * i + 1].low), fmax(nodes[2 * i].high, nodes[2 * i + 1].high)};
}

kernel void count_hits(global const Box *nodes, global const float4 *probes, global int *hits, int leaves, float reach)
{
    float3 probe = probes[get_global_id(0)].xyz;
    int stack[32] = {1}, depth = 1, count = 0;
    while (depth) {
        int i = stack[--depth];
        if (any(probe + reach < nodes[i].low.xyz) || any(probe - reach > nodes[i].high.xyz))
            continue;
        if (i >= leaves) {
            count++;
        } else {
            stack[depth++] = 2 * i + 1;
            stack[depth++] = 2 * i;
        }
    }
    hits[get_global_id(0)] = count;
}

// Causal attention with a running softmax: one query for each work-item, keys and values in local tiles.
//: buffer queries float 262144 uniform -1 1
//: buffer keys float 262144 uniform -1 1
//: buffer values float 262144 uniform -1 1
//: buffer output float 262144 zero check 1e-4
//: run attend 512x8 32x1 queries keys values output int:512 float:0.125
#define DEPTH 64
#define TILE 32
kernel void attend(global const float *queries, global const float *keys, global const float *values,
                   global float *output, int length, float scale)
{
    local float key_tile[TILE][DEPTH], value_tile[TILE][DEPTH];
    int token = get_global_id(0), lid = get_local_id(0), head = get_global_id(1) * length * DEPTH;
    float query[DEPTH], sum[DEPTH], largest = -INFINITY, total = 0;
    for (int d = 0; d < DEPTH; d++) {
        query[d] = queries[head + token * DEPTH + d] * scale;
        sum[d] = 0;
    }
    for (int first = 0; first <= get_group_id(0) * TILE; first += TILE) {
        for (int i = lid; i < TILE * DEPTH; i += TILE) {
            key_tile[i / DEPTH][i % DEPTH] = keys[head + first * DEPTH + i];
            value_tile[i / DEPTH][i % DEPTH] = values[head + first * DEPTH + i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < TILE && first + j <= token; j++) {
            float score = 0;
            for (int d = 0; d < DEPTH; d++)
                score += query[d] * key_tile[j][d];
            float peak = fmax(largest, score), fade = exp(largest - peak), weight = exp(score - peak);
            for (int d = 0; d < DEPTH; d++)
                sum[d] = sum[d] * fade + weight * value_tile[j][d];
            total = total * fade + weight;
            largest = peak;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int d = 0; d < DEPTH; d++)
        output[head + token * DEPTH + d] = sum[d] / total;
}

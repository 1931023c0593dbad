// The eight nearest of many points to each query, kept in order by insertion.
//: buffer points float 16384 uniform 0 1
//: buffer queries float 16384 uniform 0 1
//: buffer found int 32768 zero check 0 0.001
//: run nearest 4096 128 points queries found int:4096
#define K 8

kernel void nearest(global const float4 *points, global const float4 *queries, global int *found, int count)
{
    float4 query = queries[get_global_id(0)];
    float best[K];
    int index[K];
    for (int k = 0; k < K; k++) {
        best[k] = FLT_MAX;
        index[k] = -1;
    }
    for (int i = 0; i < count; i++) {
        float4 step = points[i] - query;
        float square = dot(step, step);
        if (square >= best[K - 1])
            continue;
        int k = K - 1;
        for (; k > 0 && best[k - 1] > square; k--) {
            best[k] = best[k - 1];
            index[k] = index[k - 1];
        }
        best[k] = square;
        index[k] = i;
    }
    for (int k = 0; k < K; k++)
        found[get_global_id(0) * K + k] = index[k];
}

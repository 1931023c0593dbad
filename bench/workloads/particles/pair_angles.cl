// The angular correlation of galaxies: each pair's cosine is binned by bisection, into histograms in local memory.
//: buffer stars float 9216 uniform -0.57 0.57
//: buffer edges float 21 offsets 1 2
//: buffer counts int 20 zero check 40
//: run correlate 3072 256 stars edges counts int:3072
#define BINS 20
#define COPIES 16
kernel void correlate(global const float *stars, constant float *edges, global uint *counts, int count)
{
    local uint histograms[BINS][COPIES];
    local float3 others[256];
    int t = get_local_id(0);
    for (int i = t; i < BINS * COPIES; i += get_local_size(0))
        histograms[i / COPIES][i % COPIES] = 0;
    float3 own = vload3(get_global_id(0), stars);
    for (int base = 0; base < count; base += 256) {
        barrier(CLK_LOCAL_MEM_FENCE);
        others[t] = vload3(base + t, stars);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 256; k++) {
            float angle = 12 * (1 + dot(own, others[k]));
            uint low = 0, high = BINS;
            while (high > low + 1) {
                uint middle = (low + high) / 2;
                if (angle < edges[middle])
                    high = middle;
                else
                    low = middle;
            }
            atomic_inc(&histograms[low][t % COPIES]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t < BINS) {
        uint sum = 0;
        for (int copy = 0; copy < COPIES; copy++)
            sum += histograms[t][copy];
        atomic_add(&counts[t], sum);
    }
}

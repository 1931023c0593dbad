constant int weights[] = {1, 10, 100, 1000};

int weigh(int value, int place)
{
    int weighed = value * weights[place];
    return weighed;
}

kernel void test(global int *out, int n)
{
    local int sums[4];
    int id = get_local_id(0);
    float4 point = (float4)(id, 0.5f, n, -1);
    int pair[2] = {id, get_global_id(0)};
    int mine = weigh(pair[1] + n, id);
    sums[id] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = 2; step > 0; step /= 2) {
        int other = id < step ? sums[id + step] : 0;
        sums[id] += id < step ? other : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[pair[1]] = sums[0] - mine;
}

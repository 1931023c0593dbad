// The median of each 5 x 5 neighbourhood, by selection, from a tile in local memory.
//: buffer noisy float 262144 uniform 0 1
//: buffer clean float 262144 zero check 0
//: run median 512x512 16x16 noisy clean int:512 int:512
kernel void median(global const float *noisy, global float *clean, int width, int height)
{
    local float tile[20][20];
    int lx = get_local_id(0), ly = get_local_id(1), left = get_group_id(0) * 16 - 2, top = get_group_id(1) * 16 - 2;
    for (int i = ly * 16 + lx; i < 400; i += 256)
        tile[i / 20][i % 20] = noisy[clamp(top + i / 20, 0, height - 1) * width + clamp(left + i % 20, 0, width - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);

    float window[25];
    for (int i = 0; i < 25; i++)
        window[i] = tile[ly + i / 5][lx + i % 5];
    for (int i = 0; i <= 12; i++) {
        int least = i;
        for (int j = i + 1; j < 25; j++)
            if (window[j] < window[least])
                least = j;
        float kept = window[i];
        window[i] = window[least];
        window[least] = kept;
    }
    clean[get_global_id(1) * width + get_global_id(0)] = window[12];
}

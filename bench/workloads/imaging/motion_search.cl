// A video encoder's full search: one group for each macroblock, one work-item for each candidate vector.
//: buffer current uchar 589824 uniform 0 256
//: buffer previous uchar 589824 uniform 0 256
//: buffer vectors int 9216 zero check 0
//: run search 1024x576 16x16 current previous vectors int:1024 int:576
kernel void search(global const uchar *current, global const uchar *previous, global int4 *vectors, int width,
                   int height)
{
    local uchar block[16][16], window[32][32];
    local uint best;
    int tx = get_local_id(0), ty = get_local_id(1), left = get_group_id(0) * 16, top = get_group_id(1) * 16;
    block[ty][tx] = current[(top + ty) * width + left + tx];
    for (int y = ty; y < 32; y += 16)
        for (int x = tx; x < 32; x += 16)
            window[y][x] = previous[clamp(top + y - 8, 0, height - 1) * width + clamp(left + x - 8, 0, width - 1)];
    if (tx == 0 && ty == 0)
        best = UINT_MAX;
    barrier(CLK_LOCAL_MEM_FENCE);

    uint cost = 4 * (abs(tx - 8) + abs(ty - 8));
    for (int y = 0; y < 16; y++)
        for (int x = 0; x < 16; x++)
            cost += abs_diff(block[y][x], window[ty + y][tx + x]);
    atomic_min(&best, cost << 8 | ty << 4 | tx);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (tx == 0 && ty == 0)
        vectors[get_group_id(1) * get_num_groups(0) + get_group_id(0)] =
            (int4)((int)(best & 15) - 8, (int)(best >> 4 & 15) - 8, best >> 8, 0);
}

// Metropolis sweeps over a checkerboard of spins in bytes, with a counter-based generator.
//: buffer spins uchar 4194304 uniform 0 2 check 0
//: buffer thresholds int 5 offsets 1 400000000
//: repeat 4 sweep 1024x2048 64x4 spins thresholds int:2048 int:$
uint philox(uint2 counter, uint key)
{
    for (int round = 0; round < 7; round++, key += 0x9e3779b9)
        counter = (uint2)(mul_hi(counter.x, 0xd256d193u) ^ key ^ counter.y, counter.x * 0xd256d193u);
    return counter.x;
}

kernel void sweep(global char *spins, constant uint *thresholds, int side, int time)
{
    int y = get_global_id(1), x = 2 * get_global_id(0) + ((y + time) & 1), own = spins[y * side + x];
    int left = x ? x - 1 : side - 1, right = x + 1 < side ? x + 1 : 0;
    int up = y ? y - 1 : side - 1, down = y + 1 < side ? y + 1 : 0;
    int unlike = (own ^ spins[y * side + left]) + (own ^ spins[y * side + right]) + (own ^ spins[up * side + x]) +
                 (own ^ spins[down * side + x]);
    if (unlike >= 2 || philox((uint2)(y * side + x, time), 42) < thresholds[unlike + 1])
        spins[y * side + x] = !own;
}

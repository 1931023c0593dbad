// Decodes a convolutional code with 64 states: a group for each frame, a work-item for each state.
//: buffer symbols uchar 262144 uniform 0 256
//: buffer bits uchar 131072 zero check 0
//: run decode 32768 64 symbols bits
#define STATES 64
#define STEPS 256
int branch_cost(uint history, uchar2 seen)
{
    int2 sent = (int2)(popcount(history & 0x6d), popcount(history & 0x4f)) & 1;
    return abs(255 * sent.x - seen.x) + abs(255 * sent.y - seen.y);
}

kernel void decode(global const uchar2 *symbols, global uchar *bits)
{
    local int costs[2][STATES];
    local uchar choices[STEPS][STATES];
    int state = get_local_id(0), frame = get_group_id(0) * STEPS;
    costs[0][state] = state ? 1000 : 0;
    for (int step = 0; step < STEPS; step++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uchar2 seen = symbols[frame + step];
        int low = costs[step & 1][state >> 1] + branch_cost(state, seen);
        int high = costs[step & 1][(state >> 1) + STATES / 2] + branch_cost(state + STATES, seen);
        costs[~step & 1][state] = min(low, high);
        choices[step][state] = high < low;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (state == 0)
        for (int step = STEPS - 1, at = 0; step >= 0; step--) {
            bits[frame + step] = at & 1;
            at = at >> 1 | choices[step][at] << 5;
        }
}

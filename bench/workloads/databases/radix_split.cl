// One pass of a radix sort: each group sorts its keys by four bits, with a scan in local memory for each bit.
//: buffer keys int 1048576 uniform 0 1000000000
//: buffer sorted int 1048576 zero check 0
//: run sort_blocks 262144 128 keys sorted int:8 local:2048
uint scan_group(uint value, local uint *room)
{
    int size = get_local_size(0), at = get_local_id(0) + size;
    room[at - size] = 0;
    room[at] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int distance = 1; distance < size; distance *= 2) {
        uint before = room[at - distance];
        barrier(CLK_LOCAL_MEM_FENCE);
        room[at] += before;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return room[at] - value;
}

kernel void sort_blocks(global const uint4 *keys, global uint4 *sorted, uint first_bit, local uint *room)
{
    local uint zeros;
    uint t = get_local_id(0);
    uint4 key = keys[get_global_id(0)];
    for (uint bit = first_bit; bit < first_bit + 4; bit++) {
        uint4 is_zero = ~(key >> bit) & 1;
        uint4 before = (uint4)(0, is_zero.x, is_zero.x + is_zero.y, is_zero.x + is_zero.y + is_zero.z);
        before += scan_group(before.w + is_zero.w, room);
        if (t == get_local_size(0) - 1)
            zeros = before.w + is_zero.w;
        barrier(CLK_LOCAL_MEM_FENCE);
        uint4 rank = select(zeros + 4 * t + (uint4)(0, 1, 2, 3) - before, before, is_zero != 0);
        room[rank.x] = key.x, room[rank.y] = key.y, room[rank.z] = key.z, room[rank.w] = key.w;
        barrier(CLK_LOCAL_MEM_FENCE);
        key = vload4(t, room);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    sorted[get_global_id(0)] = key;
}

// A database join: one kernel fills an open-addressed table with compare-exchange, the next probes it and adds up.
//: buffer customers int 131072 offsets 1 8
//: buffer orders int 2097152 uniform 0 500000
//: buffer amounts int 2097152 uniform 1 1000
//: buffer table int 524288 zero
//: buffer totals long 8192 zero check 0
//: run clear 524288 auto table
//: run insert 131072 256 customers table int:262143
//: run probe 2097152 256 orders amounts table totals int:262143
uint scramble(uint key)
{
    key = (key ^ key >> 16) * 0x85ebca6b;
    return key ^ key >> 13;
}

kernel void clear(global int *table) { table[get_global_id(0)] = -1; }

kernel void insert(global const int *customers, global int *table, uint mask)
{
    int key = customers[get_global_id(0)];
    uint slot = scramble(key) & mask;
    while (atomic_cmpxchg(&table[2 * slot], -1, key) != -1)
        slot = (slot + 1) & mask;
    table[2 * slot + 1] = key % 7;
}

kernel void probe(global const int *orders, global const int *amounts, global const int2 *table, global long *totals,
                  uint mask)
{
    local long sums[256];
    int key = orders[get_global_id(0)], t = get_local_id(0);
    long value = 0;
    for (uint slot = scramble(key) & mask; table[slot].x != -1; slot = (slot + 1) & mask)
        if (table[slot].x == key) {
            value = (long)table[slot].y * amounts[get_global_id(0)];
            break;
        }
    sums[t] = value;
    for (int half_size = 128; half_size; half_size >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (t < half_size)
            sums[t] += sums[t + half_size];
    }
    if (!t)
        totals[get_group_id(0)] = sums[0];
}

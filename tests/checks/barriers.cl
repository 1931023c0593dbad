// clang-format off
// Each kernel with a fault is followed by its near miss, whose name ends in _ok.
#define ID ((int)get_global_id(0))
#define LID ((int)get_local_id(0))
#define GROUP ((int)get_group_id(0))

kernel void early_return(global int *out)
{
    if (ID >= 100)
        return;
    barrier(CLK_LOCAL_MEM_FENCE); // FINDS divergent-barrier
    out[ID] = 1;
}

kernel void early_return_ok(global int *out)
{
    if (ID >= 64)
        return;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (LID % 2)
        return;
    out[ID] = 1;
}

kernel void only_the_last(global const int *in)
{
    if (in[LID] == 63)
        barrier(CLK_LOCAL_MEM_FENCE); // FINDS divergent-barrier
}

kernel void only_the_last_ok(global const int *in)
{
    if (in[LID] < 64)
        barrier(CLK_LOCAL_MEM_FENCE);
}

kernel void one_in_each_arm(global int *out)
{
    if (LID % 2)
        barrier(CLK_LOCAL_MEM_FENCE); // FINDS divergent-barrier
    else
        barrier(CLK_LOCAL_MEM_FENCE); // FINDS divergent-barrier
    out[ID] = 1;
}

kernel void one_in_each_arm_ok(global int *out)
{
    if (GROUP % 2)
        barrier(CLK_LOCAL_MEM_FENCE);
    else
        barrier(CLK_GLOBAL_MEM_FENCE);
    out[ID] = 1;
}

kernel void uneven_trips(global int *out)
{
    for (int i = LID; i < 100; i += 64)
        barrier(CLK_LOCAL_MEM_FENCE); // FINDS divergent-barrier
}

kernel void uneven_trips_ok(global int *out)
{
    for (int i = LID; i < 128 + 64 * GROUP; i += 64)
        barrier(CLK_LOCAL_MEM_FENCE);
}

kernel void leaves_the_reduction(global int *out, local int *sums)
{
    sums[LID] = 1;
    for (int step = 32; LID < 2 * step; step /= 2)
        barrier(CLK_LOCAL_MEM_FENCE); // FINDS divergent-barrier
    barrier(CLK_LOCAL_MEM_FENCE); // FINDS divergent-barrier
    out[ID] = sums[0];
}

void meet(void)
{
    work_group_barrier(CLK_LOCAL_MEM_FENCE); // FINDS divergent-barrier
}

kernel void in_a_call(void)
{
    if (LID < 63)
        meet();
}

kernel void collective(global int *out)
{
    if (LID)
        out[ID] = work_group_reduce_add(ID); // FINDS divergent-barrier
}

kernel void collective_ok(global int *out)
{
    int sum = work_group_reduce_add(LID ? ID : 0);
    if (LID)
        out[ID] = sum;
}

kernel void async_copy(global const int *in, local int *tile)
{
    if (LID == 0)
        async_work_group_copy(tile, in, 64, 0); // FINDS divergent-barrier
}

kernel void async_copy_ok(global const int *in, local int *tile)
{
    if (GROUP == 0) {
        event_t event = async_work_group_copy(tile, in, 64, 0);
        wait_group_events(1, &event);
    }
}

kernel void part_of_a_sub_group(global int *out)
{
    int sum = 0;
    if (LID % 2)
        sum += sub_group_reduce_add(ID); // FINDS divergent-barrier
    if (LID % 2)
        sum += sub_group_non_uniform_reduce_add(ID);
    if (get_sub_group_id() % 2)
        sum += sub_group_reduce_add(ID);
    for (int i = 0; i < 1 + LID % 2; i++)
        sub_group_barrier(CLK_LOCAL_MEM_FENCE); // FINDS divergent-barrier
    for (int i = 0; i < 1 + get_sub_group_id(); i++)
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = sum;
}

__attribute__((reqd_work_group_size(7, 3, 1))) kernel void short_sub_group_ok(global int *out)
{
    out[get_global_linear_id()] = sub_group_scan_inclusive_add(1) + work_group_scan_inclusive_add(1);
}

kernel void collective_after_return(global float *out, global const int *in)
{
    if (LID > 40)
        return;
    out[ID] = work_group_reduce_max(in[ID] + 0.5f); // FINDS divergent-barrier
}

kernel void collective_without_the_first(global int *out, global const int *in)
{
    int all = work_group_scan_inclusive_add(in[ID] + 1000000);
    if (LID > 8)
        out[ID] = work_group_scan_inclusive_add(all); // FINDS divergent-barrier
}

kernel void on_another_trip(void)
{
    for (int i = 0; i < 4; i++)
        for (int k = 0; k < 2; k++)
            if (i == LID / 16)
                barrier(CLK_LOCAL_MEM_FENCE); // FINDS divergent-barrier
}

kernel void on_another_trip_ok(global int *out)
{
    for (int i = LID; i < LID + 4; i++) {
        for (int k = 0; k < LID % 5; k++)
            out[ID]++;
        if (i - LID != GROUP)
            barrier(CLK_LOCAL_MEM_FENCE);
    }
}

kernel void copy_of_ones_own(global const int *in, local int *tile)
{
    event_t event = async_work_group_copy(tile, in, 1 + LID % 2, 0); // FINDS divergent-barrier
    wait_group_events(1, &event);
    event = async_work_group_copy(tile, in + ID, 1, 0); // FINDS divergent-barrier
    wait_group_events(1, &event);
    event = async_work_group_copy(tile, in + ID - LID, 1 + GROUP, 0);
    wait_group_events(1, &event);
}

// What an optimizer makes of a loop that skips ahead, inside one with a collective.
kernel void merged_loops_ok(global int *out, global const int *in)
{
    int at = LID;
again:
    if (in[at] % 5 || work_group_any(at < 40)) {
        at++;
        goto again;
    }
    out[ID] = at;
}

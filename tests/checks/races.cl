// clang-format off
// Each kernel with a race is followed by its near miss, whose name ends in _ok.
#define ID ((int)get_global_id(0))
#define LID ((int)get_local_id(0))
#define GROUP ((int)get_group_id(0))

kernel void missing_barrier(global int *out)
{
    local int tile[64];
    tile[LID] = ID; // FINDS data-race
    out[ID] = tile[63 - LID]; // FINDS data-race
}

kernel void missing_barrier_ok(global int *out)
{
    local int tile[64];
    tile[LID] = ID;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = tile[63 - LID];
}

kernel void missing_second_barrier(global int *out, local int *tile)
{
    for (int i = 0; i < 3; i++) {
        tile[LID] = i + ID; // FINDS data-race
        barrier(CLK_LOCAL_MEM_FENCE);
        out[ID] += tile[(LID + 32) % 64]; // FINDS data-race
    }
}

kernel void missing_second_barrier_ok(global int *out, local int *tile)
{
    for (int i = 0; i < 3; i++) {
        tile[LID] = i + ID;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[ID] += tile[(LID + 32) % 64];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

kernel void trusts_lockstep(global int *out, volatile local int *sums)
{
    sums[LID] = ID;
    barrier(CLK_LOCAL_MEM_FENCE);
    mem_fence(CLK_LOCAL_MEM_FENCE);
    for (int step = 2; step; step /= 2)
        if (LID < step)
            sums[LID] += sums[LID + step]; // FINDS data-race
    if (LID == 0)
        out[GROUP] = sums[0];
}

kernel void trusts_lockstep_ok(global int *out, volatile local int *sums)
{
    sums[LID] = ID;
    for (int step = 32; step; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (LID < step)
            sums[LID] += sums[LID + step];
    }
    if (LID == 0)
        out[GROUP] = sums[0];
}

kernel void two_lanes_write(global int *out)
{
    out[ID / 2] = ID; // FINDS data-race
}

kernel void two_lanes_write_ok(global int *out)
{
    out[ID / 2] = ID / 2;
}

kernel void all_write(global int *out)
{
    out[0] = LID == 37; // FINDS data-race
}

kernel void all_write_ok(global int *flag, global float4 *vector)
{
    *flag = 1;
    *vector = (float4)(1, 2, 3, 4);
}

kernel void two_groups_write(global int *out)
{
    if (LID == 0)
        out[0] = GROUP; // FINDS data-race
}

kernel void two_groups_write_ok(global int *out)
{
    if (LID == 0)
        out[GROUP] = GROUP;
}

kernel void plain_counter(global int *count)
{
    *count += 1; // FINDS data-race
}

kernel void plain_counter_ok(global int *count)
{
    atomic_inc(count);
}

kernel void barrier_between_groups(global int *data, global int *out)
{
    data[ID] = 7; // FINDS data-race
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[ID] = data[127 - ID]; // FINDS data-race
}

kernel void barrier_between_groups_ok(global int *data, global int *out)
{
    data[ID] = 7;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[ID] = data[ID ^ 63];
}

kernel void local_flag_for_global(global int *data, global int *out)
{
    data[ID] = 7; // FINDS data-race
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = data[ID ^ 1]; // FINDS data-race
}

kernel void global_flag_for_local(global int *out, local int *tile)
{
    tile[LID] = 7; // FINDS data-race
    work_group_barrier(CLK_GLOBAL_MEM_FENCE);
    out[ID] = tile[LID ^ 1]; // FINDS data-race
}

kernel void both_flags_ok(global int *data, global int *out, local int *tile)
{
    data[ID] = tile[LID] = 7;
    work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_scope_work_group);
    out[ID] = data[ID ^ 1] + tile[LID ^ 1];
}

kernel void fence_for_barrier(global int *out, local int *tile)
{
    tile[LID] = 7; // FINDS data-race
    mem_fence(CLK_LOCAL_MEM_FENCE);
    out[ID] = tile[LID ^ 1]; // FINDS data-race
}

kernel void stencil_in_place(global int *data)
{
    data[ID] = data[ID] + data[min(ID + 1, 127)]; // FINDS data-race
}

kernel void stencil_in_place_ok(global int *data)
{
    data[ID] = data[ID] * data[ID];
}

kernel void last_reader_writes(global int *data)
{
    if (ID < 4) {
        int first = data[0]; // FINDS data-race
        if (ID == 3)
            data[0] = first + 1; // FINDS data-race
    }
}

kernel void one_buffer_twice(global const int *in, global int *same)
{
    same[ID] = in[ID ^ 1]; // FINDS data-race
}

kernel void one_buffer_twice_ok(global const int *in, global int *same)
{
    same[ID] = in[ID] + 1;
}

kernel void bytes(global char *out)
{
    out[ID] = 1; // FINDS data-race
    out[ID + 1] = 2; // FINDS data-race
}

kernel void bytes_ok(global char *out, local char *tile)
{
    tile[LID] = ID;
    out[ID] += tile[LID];
}

kernel void byte_in_word(global int *words, global int *out)
{
    words[ID] = 1; // FINDS data-race
    out[ID] = ((global char *)words)[(4 * ID + 5) % 512]; // FINDS data-race
}

kernel void byte_in_word_ok(global int *words, global int *out)
{
    words[ID] = 1;
    out[ID] = ((global char *)words)[4 * ID + 3];
}

kernel void components(global int2 *pairs)
{
    if (ID % 2)
        pairs[ID / 2].x = ID; // FINDS data-race
    else
        pairs[ID / 2].y = pairs[ID / 2].x; // FINDS data-race
}

kernel void components_ok(global int4 *quads)
{
    if (ID % 4 == 0)
        quads[ID / 4].xw += 1;
    else if (ID % 4 == 1)
        quads[ID / 4].y += ID;
    else if (ID % 4 == 2)
        quads[ID / 4].z = quads[ID / 4].z * 2;
}

kernel void subscripts_ok(global int4 *quads, local int3 *triples)
{
    quads[ID / 4][ID % 4] += 1;
    if (LID < 48) {
        triples[LID / 3][LID % 3] = 1;
        triples[LID / 3][LID % 3] += ID;
    }
}

kernel void vector_stores(global int *out)
{
    if (ID < 32)
        vstore4((int4)(ID), 0, out + 3 * ID); // FINDS data-race
}

kernel void vector_stores_ok(global int *out)
{
    if (ID < 32)
        vstore3(vload3(ID, out) + ID, ID, out);
}

struct pair {
    int first, second;
};

kernel void struct_copies(global struct pair *out, global const struct pair *in)
{
    out[ID / 2] = in[LID]; // FINDS data-race
}

kernel void struct_copies_ok(global struct pair *out, global const struct pair *in)
{
    out[ID / 2] = in[LID / 2];
}

global int latest;

kernel void program_variable(void)
{
    latest = ID; // FINDS data-race
}

global int firsts[128], seconds[128];

kernel void program_variable_ok(void)
{
    firsts[ID] = ID;
    seconds[127 - ID] = ID;
}

void put(int *place, int value)
{
    *place = value; // FINDS data-race
}

kernel void generic_pointer(global int *out, local int *tile)
{
    put(ID % 2 ? (int *)&out[ID] : (int *)&tile[LID / 4], ID);
}

kernel void generic_pointer_ok(global int *out, local int *tile)
{
    int own[2];
    int *places[] = {&out[ID], &tile[LID], &own[LID % 2]};
    *places[ID % 3] = ID;
}

kernel void copy_not_awaited(global int *out, global const int *in, local int *tile)
{
    event_t event = async_work_group_copy(tile, in, 64, 0); // FINDS data-race
    out[ID] = tile[LID]; // FINDS data-race
    wait_group_events(1, &event);
}

kernel void copy_not_awaited_ok(global int *out, global const int *in, local int *tile)
{
    event_t event = async_work_group_copy(tile, in, 64, 0);
    wait_group_events(1, &event);
    tile[LID] += 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    event = async_work_group_copy(out + 64 * GROUP, tile, 64, 0);
    wait_group_events(1, &event);
}

kernel void counter_cleared_late(global int *out)
{
    local int count;
    if (LID == 0)
        count = 0; // FINDS data-race
    out[ID] = atomic_inc(&count); // FINDS data-race
}

kernel void counter_read_early(global int *out)
{
    local int count;
    if (LID == 0)
        count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&count); // FINDS data-race
    if (LID == 0)
        out[GROUP] = count; // FINDS data-race
}

kernel void counter_ok(global int *out)
{
    local int count;
    if (LID == 0)
        count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&count);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = count;
}

kernel void volatile_read_ok(volatile global int *sum)
{
    int old;
    do
        old = *sum;
    while (atomic_cmpxchg(sum, old, old + ID) != old);
}

kernel void relaxed_flag(global atomic_int *flag, global int *data)
{
    if (ID == 0) {
        data[0] = 5; // FINDS data-race
        atomic_store_explicit(flag, 1, memory_order_relaxed);
    } else if (ID == 20) {
        while (!atomic_load_explicit(flag, memory_order_relaxed))
            ;
        data[1] = data[0]; // FINDS data-race
    }
}

kernel void released_flag_ok(global atomic_int *flag, global int *data)
{
    if (ID == 0) {
        data[0] = 5;
        atomic_store_explicit(flag, 1, memory_order_release);
    } else if (ID == 20 || ID == 100) {
        while (!atomic_load_explicit(flag, memory_order_acquire))
            ;
        data[ID] = data[0];
    }
}

kernel void write_after_release(global atomic_int *flag, global int *data)
{
    if (ID == 0) {
        atomic_store_explicit(flag, 1, memory_order_release);
        data[0] = 5; // FINDS data-race
    } else if (ID == 20) {
        while (!atomic_load_explicit(flag, memory_order_acquire))
            ;
        data[1] = data[0]; // FINDS data-race
    }
}

kernel void volatile_flag_ok(volatile global int *flag, global int *data)
{
    if (ID == 0) {
        data[0] = 5;
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        *flag = 1;
    } else if (ID == 20) {
        while (!*flag)
            ;
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        data[1] = data[0];
    }
}

kernel void lock_ok(global int *lock, global int *count)
{
    for (bool is_done = false; !is_done;)
        if (atomic_cmpxchg(lock, 0, 1) == 0) {
            *count += 1;
            atomic_xchg(lock, 0);
            is_done = true;
        }
}

kernel void last_group_sums_ok(global int *tickets, global int *parts, global int *out)
{
    local bool is_last;
    parts[ID] = 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (LID == 0) {
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        is_last = atomic_inc(tickets) == 1;
        mem_fence(CLK_GLOBAL_MEM_FENCE);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (is_last)
        out[LID] = parts[LID] + parts[64 + LID];
}

kernel void between_sub_groups(global int *out, local int *tile)
{
    tile[LID] = ID; // FINDS data-race
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = tile[63 - LID]; // FINDS data-race
}

kernel void within_sub_group_ok(global int *out, local int *tile)
{
    for (int i = 0; i < 2000; i++) {
        tile[LID] = ID + i;
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
        out[ID] = tile[LID ^ 1];
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    }
}

__attribute__((reqd_work_group_size(8, 4, 2))) kernel void forgets_a_dimension(global int *out)
{
    out[get_global_id(1) * 16 + ID] = get_global_id(2); // FINDS data-race
}

__attribute__((reqd_work_group_size(8, 4, 2))) kernel void forgets_a_dimension_ok(global int *out)
{
    out[get_global_linear_id()] = get_global_id(2);
}

kernel void wait_is_no_barrier(global int *out, global const int *in, local int *tile)
{
    local int own[64];
    own[LID] = ID; // FINDS data-race
    event_t event = async_work_group_copy(tile, in, 64, 0);
    wait_group_events(1, &event);
    out[ID] = own[63 - LID]; // FINDS data-race
    out[ID] += tile[63 - LID];
}

kernel void barrier_is_no_wait(global int *out, global const int *in, local int *tile)
{
    event_t event = async_work_group_copy(tile, in, 64, 0); // FINDS data-race
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    out[ID] = tile[LID]; // FINDS data-race
    wait_group_events(1, &event);
}

kernel void awaits_another_copy(global int *out, global const int *in, local int *tile)
{
    event_t events[2];
    events[0] = async_work_group_copy(tile, in, 32, 0);
    events[1] = async_work_group_copy(tile + 32, in, 32, 0); // FINDS data-race
    wait_group_events(1, events);
    out[ID] = tile[LID % 32];
    out[ID] += tile[32 + LID % 32]; // FINDS data-race
    wait_group_events(2, events);
    out[ID] += tile[LID];
}

kernel void refills_too_soon(global int *out, global const int *in, local int *tile)
{
    for (int i = 0; i < 2; i++) {
        event_t event = async_work_group_copy(tile, in + 64 * i, 64, 0); // FINDS data-race
        wait_group_events(1, &event);
        out[ID] += tile[LID]; // FINDS data-race
    }
}

kernel void double_buffer_ok(global int *out, global const int *in, local int *tile)
{
    event_t event = async_work_group_copy(tile, in, 32, 0);
    for (int i = 1; i < 4; i++) {
        wait_group_events(1, &event);
        event = async_work_group_copy(tile + i % 2 * 32, in + 32 * i, 32, 0);
        out[ID] += tile[(i - 1) % 2 * 32 + LID / 2];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    wait_group_events(1, &event);
}

kernel void between_the_strides(global int *out, local int *tile)
{
    tile[LID] = ID;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t event = async_work_group_strided_copy(out + 64 * GROUP, tile, 32, 2, 0); // FINDS data-race
    if (LID % 2)
        out[ID] = tile[LID];
    if (LID == 62)
        out[ID] = -1; // FINDS data-race
    wait_group_events(1, &event);
}

kernel void groups_copy_to_one_place(global int *out, local int *tile)
{
    tile[LID] = ID;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t event = async_work_group_copy(out, tile, 64, 0); // FINDS data-race
    wait_group_events(1, &event);
}

kernel void lists_of_events(global const int *in, local int *tile, int one)
{
    event_t events[] = {async_work_group_copy(tile, in, 64, 0)};
    wait_group_events(one, events);
    wait_group_events(one << 30, events); // FINDS out-of-bounds
    wait_group_events(one, 0); // FINDS out-of-bounds
}

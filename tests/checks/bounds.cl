// clang-format off
#define ID ((int)get_global_id(0))
#define LID ((int)get_local_id(0))

kernel void global_memory(global int *out, global const int *in, constant int *table)
{
    int id = ID, sum = 0;
    sum += in[id + 1]; // FINDS out-of-bounds
    sum += id < 127 ? in[id + 1] : 0;
    sum += in[id - 1]; // FINDS out-of-bounds
    sum += in[max(id - 1, 0)];
    sum += table[2 * id]; // FINDS out-of-bounds
    sum += table[127 - id];
    sum += in[in[id] * 1000000]; // FINDS out-of-bounds
    sum += in[in[id]];
    sum += in[(long)id << 32]; // FINDS out-of-bounds
    sum += ((global const char *)in)[4 * id + 3];
    out[id] = sum;
}

kernel void writes(global int *out, global int *other)
{
    out[ID + 1] = 1; // FINDS out-of-bounds
    other[127 - ID] = 1;
}

kernel void in_another_buffer(global int *a, global int *b)
{
    a[b - a + ID] = 1; // FINDS out-of-bounds
}

kernel void leaves_and_returns(global int *out)
{
    global int *far = out - 1000;
    far[1000 + ID] = 1;
}

kernel void null_argument(global int *out, global int *null_buffer, int zero)
{
    out[ID] = null_buffer[ID]; // FINDS out-of-bounds
    if (null_buffer)
        null_buffer[ID] = 1;
    global int *either = zero ? out : 0;
    *either = 1; // FINDS out-of-bounds
}

kernel void choice_of_buffers(global int *out, global const int *a, global const int *b)
{
    global const int *chosen = ID % 2 ? a + 64 : b;
    int sum = chosen[ID]; // FINDS out-of-bounds
    out[ID] = sum + chosen[LID];
}

kernel void walks(global int *out, global const int *in)
{
    int sum = 0;
    for (global const int *at = in + ID; at <= in + 128; at++)
        sum += *at; // FINDS out-of-bounds
    for (global const int *at = in + ID; at < in + 128; at++)
        sum += *at;
    out[ID] = sum;
}

kernel void through_integers(global int *out, global const int *in)
{
    int sum = *(global const int *)((uintptr_t)in + 4 * ID + 4); // FINDS out-of-bounds
    out[ID] = sum + *(global const int *)(((uintptr_t)in + 4 * ID + 3) & ~3UL);
}

kernel void local_memory(global int *out, local int *given)
{
    local int first[64], second[64];
    first[LID] = second[LID] = given[LID] = LID;
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = first[LID + 1]; // FINDS out-of-bounds
    sum += first[(LID + 1) % 64];
    sum += second[LID - 1]; // FINDS out-of-bounds
    sum += given[ID]; // FINDS out-of-bounds
    sum += given[63 - LID];
    out[ID] = sum;
}

int sum_of(const int *numbers, int count)
{
    int sum = 0;
    for (int i = 0; i < count; i++)
        sum += numbers[i]; // FINDS out-of-bounds
    return sum;
}

int last_of(const int *numbers, int count)
{
    return numbers[count - 1];
}

kernel void private_memory(global int *out)
{
    int a[4] = {1, 2, 3, ID}, b[4] = {ID}, single = ID;
    a[ID % 5] = 1; // FINDS out-of-bounds
    b[ID % 4] = 1;
    int sum = (&single)[1]; // FINDS out-of-bounds
    out[ID] = sum + (&single)[0] + sum_of(a, 5) + last_of(b, 4);
}

kernel void constant_index(global int *out, int zero)
{
    int a[2] = {ID, 2};
    if (zero)
        a[2] = 1;
    out[ID] = a[2]; // FINDS out-of-bounds
}

constant int primes[5] = {2, 3, 5, 7, 11};
global int counters[128];

global int *global kept = counters + 1; // with this, constants lie among the variables too

kernel void pointer_in_a_variable(global int *out)
{
    out[ID] = kept == counters + 1 && primes[ID % 5] > 1 ? 1 : out[-1];
}

kernel void program_variables(global int *out)
{
    out[ID] = primes[ID % 6]; // FINDS out-of-bounds
    out[ID] += primes[ID % 5];
    counters[ID + 1] = 1; // FINDS out-of-bounds
    out[ID] += counters[0];
}

struct eight {
    int numbers[8];
};

kernel void structs(global struct eight *out, global const struct eight *in, struct eight given)
{
    if (ID < 16)
        out[ID] = in[ID];
    if (ID == 16)
        out[ID] = given; // FINDS out-of-bounds
    if (ID < 16)
        out[ID].numbers[0] = given.numbers[ID]; // FINDS out-of-bounds
    if (ID < 16)
        out[ID].numbers[1] = given.numbers[ID / 2];
}

struct span {
    global const int *start;
    const int *own;
};

kernel void pointers_in_a_struct(global int *out, global const int *in)
{
    int own[2] = {1, 2};
    struct span span = {in + 1, own + 1}, copy = span;
    int sum = copy.start[ID]; // FINDS out-of-bounds
    sum += copy.start[ID - 1];
    sum += copy.own[ID % 2]; // FINDS out-of-bounds
    out[ID] = sum + copy.own[-(ID % 2)];
}

kernel void pointers_in_an_array(global int *out, global const int *a, global const int *b)
{
    int own[2] = {1, 2}, more[2] = {3, 4};
    const int *starts[] = {a + 1, b - 1, own, more + 2};
    int sum = starts[ID % 2][ID + 1]; // FINDS out-of-bounds
    sum += starts[ID % 2][ID % 2 ? ID + 1 : ID - 1];
    sum += starts[2 + ID % 2 * (ID < 0)][ID % 3]; // FINDS out-of-bounds
    out[ID] = sum + starts[2 + ID % 2][-(ID % 2)];
}

kernel void vectors(global float *out, global const float *in)
{
    float sum = vload4(0, in + ID).w; // FINDS out-of-bounds
    sum += vload4(ID / 4, in).w;
    sum += ID < 126 ? length(vload3(0, in + ID)) : 0;
    sum += vload_half(2 * ID + 2, (global const half *)in); // FINDS out-of-bounds
    sum += vload_half(2 * ID + 1, (global const half *)in);
    if (ID < 43)
        vstore3((float3)sum, ID, out); // FINDS out-of-bounds
}

kernel void last_vector_of_three(global float *out)
{
    if (ID == 0)
        vstore3((float3)1, 0, out + 125);
}

kernel void atomics(global int *bins, global atomic_int *more)
{
    atomic_inc(&bins[ID + 1]); // FINDS out-of-bounds
    atomic_inc(&bins[ID / 2]);
    int expected = 5;
    while (!atomic_compare_exchange_weak(&more[128 + ID], &expected, 1)) // FINDS out-of-bounds
        ;
    atomic_store(&more[ID], 1);
}

kernel void second_results(global float *out, global float *whole)
{
    out[ID] = fract(1.5f * ID, &whole[ID + 1]); // FINDS out-of-bounds
}

kernel void async_copies(global int *out, global const int *in)
{
    local int tile[64], small[32];
    event_t event = async_work_group_copy(tile, in + ID - LID, 64, 0);
    event = async_work_group_copy(small, in, 33, event); // FINDS out-of-bounds
    wait_group_events(1, &event);
    event = async_work_group_strided_copy(small, in, 32, 5, 0); // FINDS out-of-bounds
    wait_group_events(1, &event);
    event = async_work_group_strided_copy(small, in, 32, 4, 0);
    wait_group_events(1, &event);
    out[ID] = tile[LID];
}

kernel void images(global float *out, read_only image2d_t in, write_only image2d_t drawn)
{
    const sampler_t clamps = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
    int2 at = (int2)(ID % 8, ID / 8);
    float4 sum = read_imagef(in, at + (int2)(1, 0)); // FINDS out-of-bounds
    sum += read_imagef(in, at);
    sum += read_imagef(in, clamps, at + 5);
    write_imagef(drawn, at - (int2)(0, 1), sum); // FINDS out-of-bounds
    write_imagef(drawn, at, sum);
    out[ID] = sum.x;
}

kernel void pipes(write_only pipe int packets, global const int *in)
{
    if (ID % 2)
        write_pipe(packets, &in[ID + 1]); // FINDS out-of-bounds
    else
        write_pipe(packets, &in[ID]);
}

struct __attribute__((packed)) tight {
    char tag;
    int number;
};

kernel void alignment(global int *out, global const char *in)
{
    local int tile[64];
    tile[LID] = LID;
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = *(global const int *)(in + ID); // FINDS misaligned
    sum += *(global const int *)(in + 4 * ID);
    sum += ((global const int4 *)(in + 4))[LID / 4].y; // FINDS misaligned
    sum += vload4(LID / 4, (global const int *)(in + 4)).y;
    sum += ((global const struct tight *)in)[LID].number;
    sum += (int)*(local long *)(tile + LID / 2); // FINDS misaligned
    out[ID] = sum + (int)*(local long *)(tile + LID / 2 * 2);
}

typedef int4 __attribute__((aligned(4))) loose_int4;
typedef long __attribute__((aligned(2))) loose_long;

kernel void lowered_alignment(global int *out)
{
    local int tile[64];
    int own[8] = {ID};
    struct eight member = {{ID}};
    tile[LID] = LID;
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = (*(local loose_int4 *)&tile[LID / 2]).w;
    sum += (*(local int4 *)&tile[LID / 2]).w; // FINDS misaligned
    sum += ((loose_int4 *)(own + 1))[0].w + ((constant loose_int4 *)&primes[1])->w;
    sum += ((int4 *)(own + 1))[0].w; // FINDS misaligned
    sum += *(local loose_long *)((local char *)tile + 2 * LID);
    sum += *(local loose_long *)((local char *)tile + LID); // FINDS misaligned
    sum += *(loose_long *)&member.numbers[1];
    sum += *(long *)&member.numbers[1]; // FINDS misaligned
    out[ID] = sum;
}

kernel void rounded_up(global int *out)
{
    char room[24];
    int *aligned = (int *)(((uintptr_t)room + 1 + ID % 4 + 3) & ~3UL);
    *aligned = ID;
    out[ID] = *aligned;
}

kernel void misaligned_atomic(global int *out)
{
    if (ID == 0)
        atomic_inc((global int *)((global char *)out + 2)); // FINDS misaligned
    global atomic_int *odd = (global atomic_int *)((global char *)(out + 64) + ID % 4);
    int expected = atomic_load(odd); // FINDS misaligned
    while (!atomic_compare_exchange_weak(odd, &expected, 1)) // FINDS misaligned
        ;
    atomic_store(odd, 1); // FINDS misaligned
}

// The end of one array may be the start of the next.
kernel void ranges_of_neighbors(global int *out, int one)
{
    local int left[64], right[64];
    left[LID] = right[LID] = LID;
    barrier(CLK_LOCAL_MEM_FENCE);
    local int *edges[] = {left, left + 64, right, right + 64};
    int sum = edges[one][-1 - LID] + edges[2 * one][LID];
    sum += edges[2 * one][LID + 1]; // FINDS out-of-bounds
    sum += edges[2 * one][one << 28]; // FINDS out-of-bounds
    sum += edges[one][LID - 65]; // FINDS out-of-bounds
    out[ID] = sum;
}

kernel void stored_as_an_integer(global int *out, int one)
{
    local int left[64], right[64];
    left[LID] = right[LID] = LID;
    barrier(CLK_LOCAL_MEM_FENCE);
    union {
        local int *pointer;
        uintptr_t bits;
    } slots[2];
    slots[one - 1].pointer = left + 64;
    slots[one].bits = (uintptr_t)right;
    out[ID] = slots[ID % 2].pointer[ID % 2 ? LID : -1];
}

constant int evens[16] = {0, 2}, odds[16] = {1, 3}, squares[3] = {0, 1, 4};
constant int *constant series[] = {evens + 16, odds, squares};

kernel void initialized_tables(global int *out, int one)
{
    constant char *words[] = {"no", "maybe"};
    int sum = series[one - 1][-1 - ID % 16] + series[one][ID % 16] + series[2 * one][ID % 3];
    sum += series[2 * one][ID % 4]; // FINDS out-of-bounds
    sum += words[one][ID % 6];
    sum += words[one - 1][ID % 4]; // FINDS out-of-bounds
    out[ID] = sum;
}

kernel void rebased(global int *out, global const int *from, global const int *to, global long *kept, int one)
{
    local int left[64], right[64];
    left[LID] = right[LID] = LID;
    barrier(CLK_LOCAL_MEM_FENCE);
    long distance = one ? (intptr_t)to - (intptr_t)from : 0, near = one ? (intptr_t)right - (intptr_t)left : 0;
    int sum = *(global const int *)((intptr_t)(from + ID) + distance);
    sum += ((global const int *)((intptr_t)from + distance))[ID + 1]; // FINDS out-of-bounds
    sum += *(local int *)((intptr_t)(left + LID) + near);
    if (ID < 64) {
        kept[ID] = distance;
        sum += *(global const int *)((intptr_t)from + kept[ID * one]);
        sum += *(global const int *)((intptr_t)from + kept[ID * one] + (1L << 50)); // FINDS out-of-bounds
    }
    out[ID] = sum;
}

kernel void integers_of_all_spaces(global int *out, global const int *in, local int *given, int one)
{
    int own[4] = {ID}, other[2] = {ID};
    given[LID] = LID;
    barrier(CLK_LOCAL_MEM_FENCE);
    local int *rounded = (local int *)(((uintptr_t)given + 3) / 4 * 4);
    int sum = rounded[LID];
    sum += rounded[LID + 1]; // FINDS out-of-bounds
    uintptr_t either = (uintptr_t)own;
    if (ID % 2)
        either = (uintptr_t)other + 4 * one;
    sum += ((private int *)either)[ID % 2 ? 0 : 3];
    sum += ((private int *)either)[one]; // FINDS out-of-bounds
    uintptr_t at = (uintptr_t)in;
    for (; at < (uintptr_t)(in + 128); at += 64)
        sum += *(global const int *)at;
    sum += *(global const int *)at; // FINDS out-of-bounds
    at = (uintptr_t)in + 1;
    out[ID] = sum + ((global const int *)(at + (-at & 3)))[LID];
}

kernel void endless_copies(global int *out, global const int *in, int one)
{
    local int tile[64], box[64];
    event_t event = async_work_group_strided_copy(tile, in, -one, 2, 0); // FINDS out-of-bounds
    event = async_work_group_copy_3D3D(box, 0, in, 0, 4, 2, -one, -one, 2, 8, 2, 8, event); // FINDS out-of-bounds
    wait_group_events(1, &event);
    out[ID] = tile[LID];
}

kernel void unused_components(global int *out)
{
    int three[3] = {1, 2, ID};
    out[ID] = vload4(0, three).z; // FINDS out-of-bounds
    out[ID] += vload3(0, three).z;
}

kernel void printed_strings(int one)
{
    if (ID == 0) {
        printf("%.0d%s", 0, &"text"[one << 28]); // FINDS out-of-bounds
        printf("%.0d%s", 0, &"text"[4 * one]);
    }
}

constant int low[] = {1, 2, 3, 4}, high[] = {5, 6, 7, 8};
constant struct { constant int *start; size_t bytes; } spans[] = {{low, sizeof low}, {high, sizeof high}};

kernel void ends_made_of_integers(global int *out)
{
    local int left[64], right[64];
    local int *starts[] = {left, right};
    size_t sizes[] = {sizeof left, sizeof right};
    left[LID] = right[LID] = LID;
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = ((constant int *)((uintptr_t)spans[ID % 2].start + spans[ID % 2].bytes))[-1];
    sum += ((local int *)((uintptr_t)starts[ID % 2] + sizes[ID % 2]))[-1];
    local int *clamped = (local int *)min((ulong)(left + LID + 8), (ulong)(left + 64));
    sum += clamped[-1];
    sum += clamped[0]; // FINDS out-of-bounds
    out[ID] = sum;
}

global int heap[16], after_heap[16];
global int *global neighbor = after_heap, *global top;

kernel void stores_an_end(void)
{
    top = heap + 16;
}

kernel void uses_that_end_ok(global int *out)
{
    out[ID] = top[-1] + *neighbor;
}

kernel void biased_into_another_buffer_ok(global int *out, global int *unset_row)
{
    long bias = ((intptr_t)unset_row - (intptr_t)out) / 4;
    global int *rows[] = {unset_row - bias, out};
    rows[ID / 128][bias + ID] = ID;
    out[ID] = unset_row[ID];
}

kernel void truncated_address(global int *out, global const int *in)
{
    out[ID] = ((global const int *)(((uintptr_t)in + 15) & 0xfff0u | 1UL << 62))[ID]; // FINDS out-of-bounds
}

kernel void signed_minimum_ok(global int *out, global const int *a, global const int *b)
{
    long first = (long)a | (ID % 2 ? LONG_MIN : 0), second = (long)b | (ID % 2 ? 0 : LONG_MIN);
    out[ID] = ((global const int *)(min(first, second) & LONG_MAX))[ID];
}

global int *global tagged;

kernel void stores_a_tag(void)
{
    tagged = (global int *)((uintptr_t)heap | 0x1234UL << 48);
}

kernel void strips_that_tag_ok(global int *out)
{
    out[ID] = ((global int *)((uintptr_t)tagged & (1UL << 48) - 1))[ID % 16];
}

// clang-format off
#define ID ((int)get_global_id(0))
#define LID ((int)get_local_id(0))

/* ---- Private memory ---- */

kernel void accumulator(global float *out, global float *other, global const int *in)
{
    float sum, total = 0;
    for (int i = 0; i < 8; i++) {
        sum += in[i];
        total += in[i];
    }
    out[ID] = sum; // FINDS uninitialized
    other[ID] = total;
}

kernel void set_on_one_way(global int *out, global int *other, global const int *in)
{
    int x;
    if (in[ID] != 77)
        x = 1;
    out[ID] = x; // FINDS uninitialized
    if (in[ID] != 77)
        other[ID] = x;
}

kernel void branches(global int *out, int one)
{
    int flag, count, choice, set = one;
    if (flag) // FINDS uninitialized
        out[ID] = 1;
    for (int i = 0; i < count; i++) // FINDS uninitialized
        out[ID] = 2;
    switch (choice) { // FINDS uninitialized
    case 1: out[ID] = 3; break;
    case 2: out[ID] = 4; break;
    }
    if (set || flag)
        out[ID] = 5;
    if (set | flag)
        out[ID] = 6;
}

kernel void addresses(global int *out, global const int *in)
{
    int index, sum = 0;
    sum += in[index]; // FINDS uninitialized
    sum += in[index & 0];
    sum += vload2(index, in).x; // FINDS uninitialized
    out[ID] = sum;
}

kernel void declared_in_a_loop(global int *out)
{
    for (int i = 0; i < 2; i++) {
        int x;
        if (i == 0)
            x = 1;
        out[ID] = x; // FINDS uninitialized
    }
}

kernel void private_array(global int *out, global int *other, global const int *in)
{
    int a[40];
    for (int i = 0; i < 39; i++)
        a[i] = i;
    out[ID] = a[in[ID] % 40]; // FINDS uninitialized
    other[ID] = a[in[ID] % 39];
}

kernel void one_of_two_arrays(global int *out, global const int *in)
{
    int a[8], b[8];
    int *p = in[ID] & 1 ? a : b;
    p[in[ID] % 8] = 1;
    out[ID] = in[ID] & 1 ? a[in[ID] % 8] : b[in[ID] % 8];
}

static void set_if(int *result, int condition)
{
    if (condition)
        *result = 1;
}

kernel void result_through_pointer(global int *out, global int *other, int one)
{
    int x, y;
    set_if(&x, ID != 5);
    set_if(&y, one);
    out[ID] = x; // FINDS uninitialized
    other[ID] = y;
}

/* ---- What is computed but not used ---- */

kernel void masks(global uint *out, global uint *other, int zero)
{
    uint x;
    x = (x & ~0xffu) | 7;
    out[ID] = x & 0xff;
    out[ID] = (uchar)x;
    out[ID] = x << 24;
    out[ID] = (x + 1) & 15;
    out[ID] = rotate(x, 8u) & 0xff00;
    out[ID] = x == 0;
    out[ID] = x | ~0xffu;
    out[ID] = x * zero;
    other[ID] = x & 0x1ff; // FINDS uninitialized
    other[ID] = x >> 1; // FINDS uninitialized
}

kernel void unselected(global float *out, global float *other, int one)
{
    float x, y = 2;
    out[ID] = one ? y : x;
    out[ID] = select(x, y, one);
    out[ID] = bitselect(x, y, as_float(-one));
    out[ID] = select((float2)x, (float2)y, (int2)(0, -one)).y;
    out[ID] = ((int2)(0, -one) ? (float2)y : (float2)x).y;
    out[ID] = shuffle((float2)(x, y), (uint2)one).x;
    other[ID] = select(y, x, one); // FINDS uninitialized
}

kernel void functions(global float *out, global float *other, int one)
{
    float x, y = one, whole, cosine;
    int exponent;
    float discarded = sin(x) + pow(x, y) + fmod(x, y) + convert_int_sat(x);
    out[ID] = one ? y : discarded;
    out[ID] = sin((float2)(x, y)).y;
    out[ID] = fract(y, &whole) + frexp(y, &exponent);
    out[ID] = whole + exponent;
    out[ID] = cross((float4)(y, y, y, x), (float4)(1, 2, 3, x)).x;
    other[ID] = exp(x); // FINDS uninitialized
    other[ID] = length((float2)(x, y)); // FINDS uninitialized
    sincos(x, &cosine);
    other[ID] = cosine; // FINDS uninitialized
    other[ID] = 0 * x; // FINDS uninitialized
}

/* ---- Structs and vectors ---- */

struct padded {
    char tag;
    int value, spare;
};

static struct padded make(int value)
{
    struct padded result;
    result.tag = 1;
    result.value = value;
    return result;
}

kernel void structs(global struct padded *unset_records, global int *out, global int *other)
{
    struct padded a = make(ID), b = a;
    out[ID] = b.tag + b.value;
    other[ID] = b.spare; // FINDS uninitialized
    if (ID < 32)
        unset_records[ID] = b;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (ID < 32) {
        out[ID] = unset_records[31 - ID].value;
        other[ID] = unset_records[31 - ID].spare; // FINDS uninitialized
    }
}

kernel void unions(global int *out, global int *other)
{
    union { int whole; short halves[2]; } u;
    u.halves[0] = 1;
    out[ID] = u.halves[0];
    other[ID] = u.whole; // FINDS uninitialized
}

kernel void components(global int4 *out, global int3 *unset_triples, global int4 *other)
{
    if (ID >= 32)
        return;
    int4 v;
    int3 t;
    v.xyz = ID;
    t.x = t.y = t.z = ID;
    out[ID].xyz = v.xyz + 1;
    unset_triples[ID] = t;
    out[ID].xyz = unset_triples[ID] * 2;
    out[ID].x = any(v.xy > 0);
    other[ID] = v; // FINDS uninitialized
    other[ID].x = all(v >= 0); // FINDS uninitialized
}

/* ---- Local memory ---- */

kernel void halo_not_loaded(global int *out, global int *other, global const int *in)
{
    local int tile[65];
    tile[LID] = in[ID];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = tile[LID + 1]; // FINDS uninitialized
    int next = tile[LID + 1];
    other[ID] = LID < 63 ? next : 0;
}

kernel void set_by_another_group(global int *out, local int *scratch)
{
    if (get_group_id(0) == 0)
        scratch[LID] = 1;
    out[ID] = scratch[LID]; // FINDS uninitialized
}

kernel void through_local_memory(global int *out, global int *other, local int *a, local int *b)
{
    int x;
    if (LID & 1)
        x = 1;
    local int *p = LID & 2 ? a : b;
    p[LID] = x;
    if (LID & 1)
        out[ID] = p[LID];
    other[ID] = p[LID]; // FINDS uninitialized
}

kernel void histograms(global int *out, global int *other)
{
    local int bins[4], cleared[4];
    if (LID < 4)
        atomic_xchg(&cleared[LID], 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&bins[LID % 4]);
    atomic_inc(&cleared[LID % 4]);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = bins[LID % 4]; // FINDS uninitialized
    other[ID] = cleared[LID % 4];
}

kernel void async_copies(global int *out, global int *other, global const int *in, global const int *unset_in)
{
    local int a[64], b[64], c[64];
    int start = get_group_id(0) * 64;
    event_t event = async_work_group_copy(a, in + start, 32, 0);
    event = async_work_group_copy(b, unset_in + start, 64, event);
    event = async_work_group_strided_copy(c, in, 64, 2, event);
    wait_group_events(1, &event);
    out[ID] = a[LID % 32] + c[LID];
    out[ID] = b[LID]; // FINDS uninitialized
    event = async_work_group_copy(other + start, a, 32, 0);
    wait_group_events(1, &event);
    event = async_work_group_copy(other + start, a, 64, 0); // FINDS uninitialized
    wait_group_events(1, &event);
}

/* ---- Buffers ---- */

kernel void buffers(global int *out, global const int *unset_in, global int *unset_out, constant int *unset_table)
{
    int unused = unset_in[ID];
    out[ID] = unset_in[ID]; // FINDS uninitialized
    out[ID] = unset_table[ID]; // FINDS uninitialized
    unset_out[ID] += 1; // FINDS uninitialized
    out[ID] = unset_out[ID];
}

kernel void written_first(global int *out, global int *unset_scratch, global char *unset_bytes)
{
    unset_scratch[ID] = ID;
    unset_bytes[4 * ID] = 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[ID] = unset_scratch[ID ^ 1];
    out[ID] = ((global int *)unset_bytes)[ID] & 0xff;
    out[ID] = ((global int *)unset_bytes)[ID]; // FINDS uninitialized
}

kernel void counters(global int *unset_count, global int *count, global int *unset_slots)
{
    atomic_inc(unset_count); // FINDS uninitialized
    atomic_inc(count);
    atomic_xchg(&unset_slots[ID], 0);
    atomic_add(&unset_slots[ID], 1);
}

kernel void printing(global int *out, int zero)
{
    int x;
    if (zero)
        printf("%d", x);
    if (ID == 0)
        printf("%.0d", x); // FINDS uninitialized
}

kernel void images(global int *out, read_only image2d_t in, write_only image2d_t image, write_only image2d_t other)
{
    int2 at = (int2)(ID % 8, ID / 8), somewhere;
    float4 color;
    out[ID] = read_imagef(in, at).x > 0;
    out[ID] = read_imagef(in, somewhere).x > 0; // FINDS uninitialized
    write_imagef(image, at, 1);
    write_imagef(other, at, color); // FINDS uninitialized
}

/* ---- OpenCL C 2.0 and later ---- */

kernel void work_groups(global int *out, global int *other)
{
    int x;
    if (LID < 10)
        x = 1;
    out[ID] = work_group_broadcast(x, 9);
    int scanned = work_group_scan_exclusive_add(x);
    if (LID <= 10)
        out[ID] = scanned;
    other[ID] = work_group_broadcast(x, 10); // FINDS uninitialized
    other[ID] = work_group_reduce_add(x); // FINDS uninitialized
}

kernel void sub_groups(global float *out, global float *other)
{
    float x, never;
    if (get_sub_group_local_id() == 0)
        x = 1;
    out[ID] = sub_group_broadcast(x, 0);
    float scanned = sub_group_scan_inclusive_add(x);
    if (get_sub_group_local_id() == 0)
        out[ID] = scanned;
    other[ID] = sub_group_shuffle(never, 0); // FINDS uninitialized
    other[ID] = sub_group_reduce_add(never); // FINDS uninitialized
    other[ID] = sub_group_any(never > 0); // FINDS uninitialized
}

kernel void generic_pointers(global int *out, global int *unset_global, local int *a, global int *other)
{
    int *pointers[4] = {unset_global + ID, a + LID, unset_global + ID, a + LID};
    int x;
    if (LID & 4)
        *pointers[LID % 4] = 1;
    if (LID & 4)
        out[ID] = LID & 1 ? a[LID] : unset_global[ID];
    other[ID] = *pointers[LID % 4]; // FINDS uninitialized
    *pointers[LID % 2 * 2 + 1] = x;
    *pointers[LID % 2 * 2] = x; // FINDS uninitialized
}

kernel void pipes(write_only pipe int numbers, write_only pipe int others)
{
    int x, y = 1;
    write_pipe(numbers, &y);
    write_pipe(others, &x); // FINDS uninitialized
}

kernel void masks_by_arithmetic(global uint *out, uint one)
{
    union { uint word; ushort halves[2]; uchar bytes[4]; } low, high;
    low.bytes[0] = ID;
    high.halves[1] = ID;
    out[ID] = low.word % 128 + low.halves[0] % 256 + high.word / 0x20000;
    out[ID] = low.word * 0x3000000 + (uchar)(low.word * (one + 2));
    out[ID] = low.word % 512; // FINDS uninitialized
    out[ID] = low.word % 255; // FINDS uninitialized
    out[ID] = (int)low.word % 256; // FINDS uninitialized
    out[ID] = high.word / 0x8000; // FINDS uninitialized
    out[ID] = low.word * 0x800000; // FINDS uninitialized
    out[ID] = high.word * 3 >> 24; // FINDS uninitialized
}

kernel void unset_divisors(global int *out, int one)
{
    int4 divisors;
    float2 reals;
    divisors.lo = one;
    reals.x = one;
    int4 quotients = 12 / divisors;
    out[ID] = quotients.y + convert_int2(reals / reals).x;
    out[ID] = quotients.z; // FINDS uninitialized
}

kernel void short_switches(global int *out, global const int *unset_in, global const int *in)
{
    switch (unset_in[ID]) { // FINDS uninitialized
    case 3:
        out[ID] = 1;
    }
    switch (in[ID]) {
    case 3:
        out[ID] = 2;
    }
}

kernel void second_results(global float *out, global int2 *exponents, local float *parts, global float *other)
{
    float never;
    sincos(ID + 0.5f, out + ID);
    sincos(never, out + ID); // FINDS uninitialized
    if (LID == 0)
        frexp((float2)(1, never), exponents + get_group_id(0)); // FINDS uninitialized
    modf(ID + 0.5f, parts + LID);
    other[ID] = parts[LID];
    fract(never, parts + LID);
    other[ID] = parts[LID]; // FINDS uninitialized
}

kernel void comparands(global int *out, local atomic_int *flags, global int *other)
{
    int never, neither, zero = 0;
    atomic_cmpxchg(out + ID, zero, 1);
    atomic_cmpxchg(out + ID, never, 1); // FINDS uninitialized
    atomic_init(flags + LID, 0);
    if (atomic_compare_exchange_strong(flags + LID, &zero, 1))
        other[ID] = 1;
    if (atomic_compare_exchange_strong(flags + LID, &neither, 2)) // FINDS uninitialized
        other[ID] = 2;
}

kernel void bytes_set_by_atomics_ok(global int *out, local uint *words)
{
    int shift = LID % 4 * 8;
    atomic_and(&words[LID / 4], ~(255u << shift));
    atomic_or(&words[LID / 4], LID << shift);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = ((local uchar *)words)[63 - LID];
}

/* Guards, loop bounds and addresses made from ids, against one work-item at a time in C. */
#include "support/support.h"
#include <string.h>

enum { MAX_ITEMS = 384, TABLE = 256 };
static const size_t local_sizes[] = {1, 7, 16, 33, 128};

/* The same text is the kernel's body and the model's. */
#define MIX_IDS                                                    \
    uint hash = table[(uchar)id] + table[128 + (schar)(id + 100)]; \
    if ((int)id < 0)                                               \
        hash += 1;                                                 \
    if ((uint)id + 9 < (uint)id)                                   \
        hash += 2;                                                 \
    if (id - 5 < 20 || (id >> 32) == 1)                            \
        hash += 4;                                                 \
    if ((int)lid * 3 - 20 < (int)size - (int)lid)                  \
        hash += 8;                                                 \
    for (uint i = (uint)id - 6; i != (uint)(id + lid % 5); i++)    \
        hash = hash * 31 + table[i % 256];                         \
    for (long i = (long)size - 1 - 2 * (long)lid; i >= 0; i -= 11) \
        hash = hash * 31 + table[i];

typedef cl_uchar uchar;
typedef cl_char schar;
typedef cl_uint uint;

static uint mix_ids(const uint *table, size_t id, size_t lid, size_t size)
{
    MIX_IDS
    return hash;
}

static void id_arithmetic_wraps_as_in_c(void **state)
{
    (void)state;
    static const size_t offsets[] = {0, 3, (1ul << 31) - 21, (1ul << 32) - 10, (1ul << 40) + 250};
    cl_kernel kernel =
        build_kernel(SOURCE_WITH_MACROS(kernel void test(global uint * results, global uint * table) {
                         size_t id = get_global_id(0), lid = get_local_id(0), size = get_local_size(0);
                         MIX_IDS
                         results[id - get_global_offset(0)] = hash;
                     }),
                     "-Dschar=char", "test");
    uint table[TABLE], results[MAX_ITEMS] = {0};
    uint64_t seed = 1;
    for (size_t i = 0; i < TABLE; i++)
        table[i] = next_random(&seed);
    for (size_t i = 0; i < COUNT_OF(offsets) * COUNT_OF(local_sizes); i++) {
        size_t offset = offsets[i % COUNT_OF(offsets)], size = local_sizes[i / COUNT_OF(offsets)];
        run_kernel(kernel, ((struct range){{3 * size}, {size}, {offset}}), ARRAY(results), ARRAY(table));
        for (size_t item = 0; item < 3 * size; item++)
            assert_int_equal(results[item], mix_ids(table, offset + item, item % size, size));
    }
    assert_ok(clReleaseKernel(kernel));
}

static cl_mem wrap(void *memory, size_t bytes)
{
    cl_int status;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, bytes, memory, &status);
    assert_ok(status);
    return buffer;
}

static int neighbours(const int *input, int i, int count)
{
    int sum = input[count - 1 - i] + (i + 1 < count ? input[i + 1] : 0) + (i > 0 ? input[i - 1] : 0);
    for (int k = 3 * i; k < count; k += 40)
        sum += input[k];
    return sum + (input[i] < count ? input[input[i]] : 0);
}

static void run_beside_unmapped_pages(cl_kernel kernel, int count)
{
    size_t bytes = count * sizeof(int);
    int *input = allocate_guarded(bytes), *output = allocate_guarded(bytes);
    for (int i = 0; i < count; i++)
        input[i] = i * 5 % (count + 9);
    cl_mem buffers[] = {wrap(input, bytes), wrap(output, bytes)};
    run_kernel(kernel, RANGE(1280, 64), VALUE(buffers[0]), VALUE(buffers[1]), VALUE(count),
               VALUE((cl_mem){NULL}));
    read_buffer(buffers[1], bytes, output);
    for (int i = 0; i < count; i++)
        assert_int_equal(output[i], neighbours(input, i, count));
    assert_ok(clReleaseMemObject(buffers[0]));
    assert_ok(clReleaseMemObject(buffers[1]));
    free_guarded(input, bytes);
    free_guarded(output, bytes);
}

static void inactive_lanes_touch_no_memory(void **state)
{
    (void)state;
    static const char source[] =
        SOURCE(kernel void test(global int *input, global int *output, int count, global int *null) {
            int i = get_global_id(0);
            if (i >= count)
                return;
            int sum = input[count - 1 - i] + (i + 1 < count ? input[i + 1] : 0) + (i > 0 ? input[i - 1] : 0);
            for (int k = 3 * i; k < count; k += 40)
                sum += input[k];
            if (input[i] < 0)
                null[1] = null[0];
            output[i] = sum + (input[i] < count ? input[input[i]] : 0);
        });
    static const int counts[] = {1, 5, 16, 61, 1000, 1024};
    cl_kernel kernel = build_kernel(source, "", "test");
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        run_beside_unmapped_pages(kernel, counts[i]);
    assert_ok(clReleaseKernel(kernel));
}

/* The work-items past the end compute with what they never loaded, as GPU code does. */
static void unset_elements_leave_the_guards_in_place(void **state)
{
    (void)state;
    enum { COUNT = 21, ITEMS = 64 };
    static const char source[] =
        SOURCE(kernel void test(global float *input, global float *output, int count) {
            int i = get_global_id(0);
            float pair[2];
            if (i < count)
                pair[0] = input[i], pair[1] = 1;
            float sum = native_rsqrt(pair[0]) + pair[1];
            output[i] = i < count ? sum : -1;
        });
    float input[ITEMS], output[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        input[i] = 4;
    cl_kernel kernel = build_kernel(source, "", "test");
    run_kernel(kernel, RANGE(ITEMS, ITEMS), ARRAY(input), ARRAY(output), VALUE((int){COUNT}));
    for (int i = 0; i < ITEMS; i++)
        assert_float_equal(output[i], i < COUNT ? 1.5 : -1, 1e-2);
    assert_ok(clReleaseKernel(kernel));
}

static void tables_take_indices_that_a_constant_makes_positive(void **state)
{
    (void)state;
    static const char source[] = SOURCE(constant int primes[] = {5, 7, 11, 13, 17, 19, 23};
                                        kernel void test(global int *steps, constant int *table) {
                                            int step = steps[get_global_id(0)];
                                            steps[get_global_id(0)] =
                                                100 * primes[step + 3] + table[3 + step];
                                        });
    int primes[] = {5, 7, 11, 13, 17, 19, 23}, steps[MAX_ITEMS];
    for (int i = 0; i < MAX_ITEMS; i++)
        steps[i] = i % 7 - 3;
    cl_kernel kernel = build_kernel(source, "", "test");
    run_kernel(kernel, RANGE(MAX_ITEMS, 64), ARRAY(steps), ARRAY(primes));
    for (int i = 0; i < MAX_ITEMS; i++)
        assert_int_equal(steps[i], 101 * primes[i % 7]);
    assert_ok(clReleaseKernel(kernel));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(id_arithmetic_wraps_as_in_c),
        cmocka_unit_test(inactive_lanes_touch_no_memory),
        cmocka_unit_test(unset_elements_leave_the_guards_in_place),
        cmocka_unit_test(tables_take_indices_that_a_constant_makes_positive),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}

/* Work-group collectives, called back to back with types of different sizes, in groups of awkward shapes. */
#include "support/support.h"

enum { GROUPS = 2, MAX_ITEMS = 4096, RESULT_COUNT = 12 };

static const char source[] = SOURCE(kernel void collect(global const int *inputs, global long *outputs) {
    size_t count = get_local_size(0) * get_local_size(1) * get_local_size(2);
    size_t item = get_group_id(0) * count + get_local_linear_id();
    global long *out = outputs + item * 12;
    int x = inputs[item];
    out[0] = work_group_scan_inclusive_add(x);
    out[1] = work_group_scan_exclusive_min((long)x << 20);
    out[2] = work_group_reduce_add((float)x);
    out[3] = work_group_broadcast(x, get_local_size(0) - 1, get_local_size(1) - 1, get_local_size(2) - 1);
    out[4] = work_group_broadcast((double)x, 0, 0, 0);
    out[5] = work_group_reduce_max((double)x);
    out[6] = work_group_scan_inclusive_max((uint)x);
    out[7] = work_group_any(x > 990);
    out[8] = work_group_all(x > -990);
    out[9] = work_group_scan_exclusive_mul((ulong)(x | 1));
    out[10] = work_group_reduce_xor(x);
    out[11] = work_group_scan_exclusive_logical_and(x & 62);
});

struct folds {
    int64_t sum, min, max, parity;
    uint32_t unsigned_max;
    uint64_t product;
    bool all_marked;
};
static const struct folds identities = {.min = INT64_MAX, .max = INT64_MIN, .product = 1, .all_marked = true};

static struct folds fold(struct folds before, int x)
{
    return (struct folds){
        .sum = before.sum + x,
        .min = x * 0x100000L < before.min ? x * 0x100000L : before.min,
        .max = x > before.max ? x : before.max,
        .parity = before.parity ^ x,
        .unsigned_max = (uint32_t)x > before.unsigned_max ? (uint32_t)x : before.unsigned_max,
        .product = before.product * (x | 1),
        .all_marked = before.all_marked && x & 62,
    };
}

static void check_group(const int *inputs, int64_t (*outputs)[RESULT_COUNT], size_t count)
{
    struct folds total = identities, before = identities;
    for (size_t i = 0; i < count; i++)
        total = fold(total, inputs[i]);
    for (size_t i = 0; i < count; i++) {
        struct folds through = fold(before, inputs[i]);
        int64_t expected[RESULT_COUNT] = {through.sum,
                                          before.min,
                                          total.sum,
                                          inputs[count - 1],
                                          inputs[0],
                                          total.max,
                                          through.unsigned_max,
                                          total.max > 990,
                                          total.min > -990 * 0x100000L,
                                          (int64_t)before.product,
                                          total.parity,
                                          before.all_marked};
        assert_memory_equal(outputs[i], expected, sizeof expected);
        before = through;
    }
}

static void collectives_follow_linear_ids(void **state)
{
    (void)state;
    static const size_t shapes[][3] = {{1, 1, 1}, {3, 1, 1},  {16, 1, 1},       {37, 1, 1},
                                       {5, 3, 2}, {1, 64, 1}, {MAX_ITEMS, 1, 1}};
    static int inputs[GROUPS * MAX_ITEMS];
    static int64_t outputs[GROUPS * MAX_ITEMS][RESULT_COUNT];
    uint64_t seed = 6;
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        inputs[i] = (int)(next_random(&seed) % 2001) - 1000;
    cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0", "collect");
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        size_t x = shapes[i][0], y = shapes[i][1], z = shapes[i][2], count = x * y * z;
        struct range range = {.global = {GROUPS * x, y, z}, .local = {x, y, z}};
        run_kernel(kernel, range, ARRAY(inputs), ARRAY(outputs));
        for (size_t group = 0; group < GROUPS; group++)
            check_group(inputs + group * count, outputs + group * count, count);
    }
    clReleaseKernel(kernel);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(collectives_follow_linear_ids)};
    return cmocka_run_group_tests(tests, open_device, close_device);
}

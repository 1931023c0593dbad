/* Barriers in awkward control flow, against the same steps taken in C. */
#include "support/support.h"
#include <math.h>
#include <string.h>

enum { GROUPS = 3, MAX_LOCAL = 100, MAX_ITEMS = GROUPS * MAX_LOCAL };
static const size_t local_sizes[] = {1, 3, 16, 37, 64, MAX_LOCAL};

/* Each work-item mixes in its neighbour's value, so a step that is skipped, repeated or reordered shows. */
#define WITH_STEP(source)                                                 \
    SOURCE(uint exchange(local uint *shared, uint value, uint mark) {     \
        size_t lid = get_local_id(0);                                     \
        shared[lid] = value;                                              \
        barrier(CLK_LOCAL_MEM_FENCE);                                     \
        value = value * 3 + shared[(lid + 1) % get_local_size(0)] + mark; \
        barrier(CLK_LOCAL_MEM_FENCE);                                     \
        return value;                                                     \
    })                                                                    \
    source

struct group {
    size_t size;
    uint32_t values[MAX_LOCAL], shared[MAX_LOCAL];
};

static struct group start_group(size_t number, size_t size)
{
    struct group group = {.size = size};
    for (size_t i = 0; i < size; i++)
        group.values[i] = number * size + i;
    return group;
}

/* Only the first `live` work-items take part. */
static void exchange(struct group *group, size_t live, uint32_t mark)
{
    memcpy(group->shared, group->values, live * sizeof *group->values);
    for (size_t i = 0; i < live; i++)
        group->values[i] = group->values[i] * 3 + group->shared[(i + 1) % group->size] + mark;
}

static const int trips[GROUPS] = {0, 2, 5};

static void compare_groups(const char *source, void (*model)(struct group *, size_t number))
{
    cl_kernel kernel = build_kernel(source, "", "test");
    for (size_t i = 0; i < COUNT_OF(local_sizes); i++) {
        size_t size = local_sizes[i];
        uint32_t results[MAX_ITEMS] = {0};
        run_kernel(kernel, RANGE(GROUPS * size, size), ARRAY(results), ARRAY(trips),
                   LOCAL(size * sizeof(uint32_t)));
        for (size_t number = 0; number < GROUPS; number++) {
            struct group group = start_group(number, size);
            model(&group, number);
            assert_memory_equal(results + number * size, group.values, size * sizeof *results);
        }
    }
    assert_ok(clReleaseKernel(kernel));
}

/* The same text is the kernel's control flow and the model's. */
#define NESTED_LOOPS                          \
    if (number != 1)                          \
        STEP(1);                              \
    for (int i = 0; i < trips[number]; i++) { \
        if (i == 3)                           \
            continue;                         \
        for (int j = i; j >= 0; j--) {        \
            if ((i + j) % 2)                  \
                STEP(10 + j);                 \
            else if (j == 2)                  \
                break;                        \
            STEP(20 + i);                     \
        }                                     \
    }                                         \
    switch (number) {                         \
    case 0:                                   \
        STEP(30);                             \
        break;                                \
    case 2:                                   \
        STEP(40);                             \
    }

static void nested_loops_model(struct group *group, size_t number)
{
#define STEP(mark) exchange(group, group->size, mark)
    NESTED_LOOPS
#undef STEP
}

static void conditions_and_nested_loops(void **state)
{
    (void)state;
#define STEP(mark) value = exchange(shared, value, mark)
    compare_groups(WITH_STEP(SOURCE_WITH_MACROS(
                       kernel void test(global uint * results, global int *trips, local uint *shared) {
                           uint value = get_global_id(0), number = get_group_id(0);
                           NESTED_LOOPS
                           results[get_global_id(0)] = value;
                       })),
                   nested_loops_model);
}

static void early_return_model(struct group *group, size_t number)
{
    exchange(group, group->size, 1);
    for (int i = 0; i < trips[number]; i++)
        exchange(group, group->size >> i, i);
}

static void work_items_return_before_later_barriers(void **state)
{
    (void)state;
    compare_groups(
        WITH_STEP(SOURCE(kernel void test(global uint * results, global int *trips, local uint *shared) {
            uint value = results[get_global_id(0)] = exchange(shared, get_global_id(0), 1);
            for (int i = 0; i < trips[get_group_id(0)]; i++) {
                if (get_local_id(0) >= get_local_size(0) >> i)
                    return;
                value = results[get_global_id(0)] = exchange(shared, value, i);
            }
        })),
        early_return_model);
}

static void retry_loop_model(struct group *group, size_t number)
{
    uint32_t total = 0;
    for (int round = 0; round < trips[number]; round++) {
        for (size_t i = 0; i < group->size; i++)
            total += i % 3 ? group->values[i] : 0;
        for (size_t i = 0; i < group->size; i++)
            group->values[i] ^= total;
    }
}

static void compare_exchange_loops_lose_no_update(void **state)
{
    (void)state;
    compare_groups(
        SOURCE(kernel void test(global uint * results, global int *trips, volatile local uint *total) {
            uint value = get_global_id(0), seen;
            if (get_local_id(0) == 0)
                *total = 0;
            for (int round = 0; round < trips[get_group_id(0)]; round++) {
                barrier(CLK_LOCAL_MEM_FENCE);
                if (get_local_id(0) % 3) {
                    do
                        seen = *total;
                    while (atomic_cmpxchg(total, seen, seen + value) != seen);
                }
                barrier(CLK_LOCAL_MEM_FENCE);
                value ^= *total;
            }
            results[get_global_id(0)] = value;
        }),
        retry_loop_model);
}

static void fused_values_keep_their_bits_across_barriers(void **state)
{
    (void)state;
    static const char source[] = SOURCE(kernel void test(global float *values, local float *shared) {
        size_t lid = get_local_id(0);
        float x = values[lid], square = shared[lid] = x * x, error = fma(x, x, -square);
        barrier(CLK_LOCAL_MEM_FENCE);
        values[lid] = fma(error, shared[get_local_size(0) - 1 - lid], error);
    });
    const char *options[] = {"", "-cl-opt-disable"};
    for (size_t option = 0; option < COUNT_OF(options); option++) {
        float values[MAX_LOCAL], expected[MAX_LOCAL];
        for (int i = 0; i < MAX_LOCAL; i++)
            values[i] = 1 + (float)i / 7;
        for (int i = 0; i < MAX_LOCAL; i++) {
            float x = values[i], other = values[MAX_LOCAL - 1 - i], error = fmaf(x, x, -(x * x));
            expected[i] = fmaf(error, other * other, error);
        }
        cl_kernel kernel = build_kernel(source, options[option], "test");
        run_kernel(kernel, RANGE(MAX_LOCAL, MAX_LOCAL), ARRAY(values), LOCAL(sizeof values));
        assert_memory_equal(values, expected, sizeof values);
        assert_ok(clReleaseKernel(kernel));
    }
}

/* All paths end in one return, where those that left early must not hold up or overtake the others. */
static void early_returns_beside_many_conditional_barriers(void **state)
{
    (void)state;
    static const char source[] = SOURCE(kernel void test(global int *out, int flags) {
        int id = get_global_id(0);
        if (id % 16 != 5)
            return;
        for (int round = 0; round < flags; round++) {
            barrier(CLK_LOCAL_MEM_FENCE);
            if (flags & 16)
                return;
        }
        if (flags & 1)
            barrier(CLK_LOCAL_MEM_FENCE);
        if (flags & 32)
            return;
        if (flags & 2)
            barrier(CLK_LOCAL_MEM_FENCE);
        if (flags & 64)
            return;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[id] = id;
    });
    cl_kernel kernel = build_kernel(source, "", "test");
    for (cl_int flags = 0; flags < 4; flags++) {
        int out[MAX_LOCAL] = {0};
        run_kernel(kernel, RANGE(MAX_LOCAL, MAX_LOCAL), ARRAY(out), VALUE(flags));
        for (int id = 0; id < MAX_LOCAL; id++)
            assert_int_equal(out[id], id % 16 == 5 ? id : 0);
    }
    assert_ok(clReleaseKernel(kernel));
}

/* So many and so small that a tuned variant runs several at once, unless they part at a barrier. */
static void many_small_groups_keep_their_local_memory_apart(void **state)
{
    (void)state;
    enum { MANY = 203, MOST_ITEMS = 16 };
    const char *source = WITH_STEP(SOURCE(kernel void test(global uint * results, local uint * shared) {
        local uint first[1] __attribute__((aligned(512)));
        uint value = get_global_id(0), sum = 0;
        if (get_local_id(0) == 0)
            first[0] = get_group_id(0);
        for (uint step = 0; step < 2 + get_group_id(0) % STEPS; step++)
            value = exchange(shared, value, step);
        for (uint i = 0; i < 100; i++)
            sum = sum * 5 + (value ^ i);
        results[get_global_id(0)] = sum + first[0] + (size_t)first % 512;
    }));
    for (size_t steps = 1; steps <= 2; steps++)
        for (size_t size = 1; size <= MOST_ITEMS; size *= 4) {
            cl_kernel kernel = build_kernel(source, steps == 1 ? "-DSTEPS=1" : "-DSTEPS=2", "test");
            uint32_t results[MANY * MOST_ITEMS] = {0};
            run_kernel(kernel, RANGE(MANY * size, size), ARRAY(results), LOCAL(size * sizeof(uint32_t)));
            for (size_t number = 0; number < MANY; number++) {
                struct group group = start_group(number, size);
                for (size_t step = 0; step < 2 + number % steps; step++)
                    exchange(&group, size, step);
                for (size_t item = 0; item < size; item++) {
                    uint32_t sum = 0;
                    for (uint32_t i = 0; i < 100; i++)
                        sum = sum * 5 + (group.values[item] ^ i);
                    assert_int_equal(results[number * size + item], (uint32_t)(sum + number));
                }
            }
            assert_ok(clReleaseKernel(kernel));
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(conditions_and_nested_loops),
        cmocka_unit_test(work_items_return_before_later_barriers),
        cmocka_unit_test(early_returns_beside_many_conditional_barriers),
        cmocka_unit_test(many_small_groups_keep_their_local_memory_apart),
        cmocka_unit_test(compare_exchange_loops_lose_no_update),
        cmocka_unit_test(fused_values_keep_their_bits_across_barriers),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}

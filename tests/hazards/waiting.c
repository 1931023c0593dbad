/* Work-items that wait for each other, or retry, all get to finish. */
#include "support/support.h"

enum { ITEMS = 192, GROUP = 96 };

static const char source[] = SOURCE(
    kernel void locked_sum(global int *lock, volatile global int *total) {
        while (atomic_cmpxchg(lock, 0, 1)) {
        }
        *total += get_global_id(0);
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        atomic_xchg(lock, 0);
    }

    kernel void float_sum(volatile global float *total) {
        float old;
        do
            old = *total;
        while (atomic_cmpxchg((volatile global int *)total, as_int(old), as_int(old + get_global_id(0))) !=
               as_int(old));
    }

    /* The last sub-group goes first, and each keeps values across its wait. */
    kernel void relay(global int *out) {
        local atomic_int turn;
        int kept[4];
        for (int i = 0; i < 4; i++)
            kept[(i + get_local_id(0)) % 4] = i;
        if (get_local_id(0) == 0)
            atomic_init(&turn, 0);
        barrier(CLK_LOCAL_MEM_FENCE);
        int count = get_num_sub_groups(), seen = 0;
        for (int lap = 0; lap < 3; lap++) {
            int mine = lap * count + count - 1 - get_sub_group_id();
            while (atomic_load(&turn) != mine) {
            }
            seen += sub_group_broadcast(lap + 1, 0);
            if (get_sub_group_local_id() == 0)
                atomic_store(&turn, mine + 1);
        }
        out[get_global_id(0)] = 10 * seen + kept[get_local_id(0) % 4];
    }

    kernel void countdown(global atomic_int *turns, global int *out) {
        int mine = get_local_size(0) - 1 - get_local_id(0);
        while (atomic_load(&turns[get_group_id(0)]) != mine) {
        }
        out[get_global_id(0)] = atomic_fetch_add(&turns[get_group_id(0)], 1);
    });

static void a_spin_lock_admits_everyone(void **state)
{
    (void)state;
    int lock[1] = {0}, total[1] = {0};
    cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0", "locked_sum");
    run_kernel(kernel, RANGE(ITEMS, GROUP), ARRAY(lock), ARRAY(total));
    assert_int_equal(total[0], ITEMS * (ITEMS - 1) / 2);
    assert_ok(clReleaseKernel(kernel));
}

static void a_retry_loop_loses_no_update(void **state)
{
    (void)state;
    float total[1] = {0};
    cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0", "float_sum");
    run_kernel(kernel, RANGE(ITEMS, GROUP), ARRAY(total));
    assert_int_equal((int)total[0], ITEMS * (ITEMS - 1) / 2);
    assert_ok(clReleaseKernel(kernel));
}

static void sub_groups_make_progress_in_any_order(void **state)
{
    (void)state;
    int out[ITEMS] = {0};
    cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0", "relay");
    run_kernel(kernel, RANGE(ITEMS, GROUP), ARRAY(out));
    for (int i = 0; i < ITEMS; i++)
        assert_int_equal(out[i], 60);
    assert_ok(clReleaseKernel(kernel));
}

static void work_items_may_poll_later_ones(void **state)
{
    (void)state;
    int turns[ITEMS / GROUP] = {0}, out[ITEMS] = {0};
    cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0", "countdown");
    run_kernel(kernel, RANGE(ITEMS, GROUP), ARRAY(turns), ARRAY(out));
    for (int i = 0; i < ITEMS; i++)
        assert_int_equal(out[i], GROUP - 1 - i % GROUP);
    assert_ok(clReleaseKernel(kernel));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spin_lock_admits_everyone),
        cmocka_unit_test(a_retry_loop_loses_no_update),
        cmocka_unit_test(sub_groups_make_progress_in_any_order),
        cmocka_unit_test(work_items_may_poll_later_ones),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}

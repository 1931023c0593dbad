/* A sub-group function sees the work-items that the source brings to it together. */
#include "support/support.h"

enum { ITEMS = 64 };

static const char source[] = SOURCE(
    /* The inner loop starts the outer one, which carries no value, and its trips differ. */
    kernel void nested(volatile global int *out, int rounds) {
        volatile global int *steps = out + get_global_id(0);
        int period = get_sub_group_local_id() % 3 + 1, met;
        do {
            do
                ++*steps;
            while (*steps % period);
            met = sub_group_non_uniform_reduce_add(1);
        } while (*steps < rounds * period);
        *steps = met;
    }

    /* Where `stops` is known, the block with the ballot is no part of a cycle. */
    kernel void leaving(global int *out, int stops) {
        for (uint trip = 0; trip < get_max_sub_group_size(); trip++)
            if (trip == get_sub_group_local_id()) {
                out[get_global_id(0)] = sub_group_ballot_bit_count(sub_group_ballot(1));
                if (stops)
                    break;
            }
    }

    /* In these three, a known `stops` cuts the way back from the sum in other ways. */
    kernel void two_exits(global int *out, int stops) {
        for (int trip = 0; trip < 100; trip++)
            if (trip >= get_sub_group_local_id()) {
                if (stops <= 0)
                    return;
                out[get_global_id(0)] = sub_group_non_uniform_reduce_add(1);
                if (stops == 1)
                    break;
            }
    }

    kernel void inner_exit(global int *out, int stops) {
        for (int trip = 0;; trip++)
            if (trip >= get_sub_group_local_id()) {
                out[get_global_id(0)] = sub_group_non_uniform_reduce_add(1);
                for (int step = 0; stops; step++)
                    if (out[get_global_id(0)] < step)
                        return;
            }
    }

    kernel void switched(global int *out, int stops) {
        for (int trip = 0;; trip++)
            if (trip >= get_sub_group_local_id()) {
                out[get_global_id(0)] = sub_group_non_uniform_reduce_add(1);
                switch (stops) {
                case 2:
                    out[get_global_id(0)] = 0;
                case 1:
                    return;
                }
            }
    }

    /* The flag tells LLVM that the block with the sum leads out of the loop. */
    kernel void by_key(global int *out, int keys) {
        uint key = get_sub_group_local_id() % keys;
        bool is_done = false;
        do {
            if (sub_group_broadcast_first(key) == key) {
                out[get_global_id(0)] = keys * sub_group_non_uniform_reduce_add(1);
                is_done = true;
            }
        } while (!is_done);
    }

    /* The code after the barrier starts in the middle of both loops. */
    kernel void rare_barrier(global int *out, int trips) {
        int met = 0;
        for (int outer = 0; outer < 2; outer++)
            for (int trip = 0; trip < trips; trip++) {
                met += sub_group_reduce_add(1);
                if (trip == 0 && outer == 0)
                    barrier(CLK_LOCAL_MEM_FENCE);
                else if ((get_local_id(0) + trip) % 2)
                    continue;
                out[get_global_id(0)] = sub_group_non_uniform_reduce_add(1);
            }
        out[get_global_id(0)] = met;
    }

    kernel void clusters(global int *out, int size) {
        out[get_global_id(0)] = sub_group_clustered_reduce_add(1, size);
    }

    kernel void absent(global int *out, int distance) {
        int value = 5 + get_global_id(0);
        if (get_sub_group_local_id() % 2 == 0)
            out[get_global_id(0)] = sub_group_shuffle_xor(value, distance);
    }

    kernel void zeros(global int *out, int zero) {
        float x = get_sub_group_local_id() % 2 ? (float)zero : -(float)zero;
        out[get_global_id(0)] = 2 * signbit(sub_group_reduce_min(x)) + signbit(sub_group_reduce_max(x));
    });

/* `expected` is multiplied by the size of a sub-group if `counts_lanes`. */
static void check(const char *name, int argument, int expected, bool counts_lanes)
{
    int out[ITEMS] = {0};
    size_t items = ITEMS, lanes;
    cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0", name);
    assert_ok(clGetKernelSubGroupInfo(kernel, device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof items,
                                      &items, sizeof lanes, &lanes, NULL));
    run_kernel(kernel, RANGE(ITEMS, ITEMS), ARRAY(out), VALUE(argument));
    for (int i = 0; i < ITEMS; i++)
        assert_int_equal(out[i], expected * (counts_lanes ? lanes : 1));
    assert_ok(clReleaseKernel(kernel));
}

static void lanes_meet_after_an_inner_loop(void **state)
{
    (void)state;
    check("nested", 5, 1, true);
}

static void lanes_of_different_trips_do_not_meet(void **state)
{
    (void)state;
    check("leaving", 1, 1, false);
    check("two_exits", 1, 1, false);
    check("inner_exit", 1, 1, false);
    check("switched", 1, 1, false);
    check("by_key", 4, 1, true);
    check("rare_barrier", 5, 10, true);
}

static void a_cluster_size_may_be_an_argument(void **state)
{
    (void)state;
    check("clusters", 2, 2, false);
}

static void an_inactive_lane_gives_zero(void **state)
{
    (void)state;
    check("absent", 1, 0, false);
}

static void negative_zero_is_the_smaller(void **state)
{
    (void)state;
    check("zeros", 0, 2, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lanes_meet_after_an_inner_loop),
        cmocka_unit_test(lanes_of_different_trips_do_not_meet),
        cmocka_unit_test(a_cluster_size_may_be_an_argument),
        cmocka_unit_test(an_inactive_lane_gives_zero),
        cmocka_unit_test(negative_zero_is_the_smaller),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}

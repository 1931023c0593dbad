/* Pipes: every packet arrives once, a full or empty pipe says so, and reservations stay together. */
#include "support/support.h"

enum { ITEMS = 1024, NOTHING = -1 };

static const char source[] = SOURCE(
    kernel void put(write_only pipe int out, global int *sent) {
        int packet = get_global_id(0);
        sent[packet] = write_pipe(out, &packet) == 0;
    }

    kernel void take(read_only pipe int in, global int *got) {
        int packet;
        got[get_global_id(0)] = read_pipe(in, &packet) == 0 ? packet : -1;
    }

    kernel void count(read_only pipe int in, global int *counts) {
        counts[0] = get_pipe_num_packets(in);
        counts[1] = get_pipe_max_packets(in);
    }

    kernel void put_runs(write_only pipe int out, global int *lengths) {
        int id = get_global_id(0);
        reserve_id_t run = reserve_write_pipe(out, lengths[id]);
        if (!is_valid_reserve_id(run)) {
            lengths[id] = 0;
            return;
        }
        for (int i = 0; i < lengths[id]; i++)
            write_pipe(out, run, i, &id);
        commit_write_pipe(out, run);
    }

    kernel void put_by_groups(write_only pipe int out) {
        reserve_id_t run = work_group_reserve_write_pipe(out, get_local_size(0));
        int packet = get_global_id(0);
        write_pipe(out, run, get_local_id(0), &packet);
        work_group_commit_write_pipe(out, run);
    }

    kernel void take_by_sub_groups(read_only pipe int in, global int *steps) {
        reserve_id_t run = sub_group_reserve_read_pipe(in, get_sub_group_size());
        int packet;
        read_pipe(in, run, get_sub_group_local_id(), &packet);
        sub_group_commit_read_pipe(in, run);
        steps[packet] += 1 + packet - sub_group_broadcast(packet, 0) - get_sub_group_local_id();
    });

static cl_program program;

static cl_mem make_pipe(cl_uint packets)
{
    cl_int status;
    cl_mem pipe = clCreatePipe(context, 0, sizeof(int), packets, NULL, &status);
    assert_ok(status);
    return pipe;
}

static void run_on_pipe(const char *name, struct range range, cl_mem pipe, int *values)
{
    cl_kernel kernel = make_kernel(program, name);
    if (values)
        run_kernel(kernel, range, VALUE(pipe), BYTES(values, ITEMS * sizeof(int)));
    else
        run_kernel(kernel, range, VALUE(pipe));
    assert_ok(clReleaseKernel(kernel));
}

static int packets_in(cl_mem pipe, int capacity)
{
    int counts[ITEMS] = {0};
    run_on_pipe("count", RANGE(1, 0), pipe, counts);
    assert_int_equal(counts[1], capacity);
    return counts[0];
}

static void what_fits_arrives_once_around_the_ring(void **state)
{
    (void)state;
    enum { CAPACITY = 700 };
    cl_mem pipe = make_pipe(CAPACITY);
    for (int round = 0; round < 4; round++) {
        int sent[ITEMS] = {0}, got[ITEMS] = {0}, received = 0;
        run_on_pipe("put", RANGE(ITEMS, 32), pipe, sent);
        assert_int_equal(packets_in(pipe, CAPACITY), CAPACITY);
        run_on_pipe("take", RANGE(ITEMS, 32), pipe, got);
        assert_int_equal(packets_in(pipe, CAPACITY), 0);
        for (int i = 0; i < ITEMS; i++) {
            received += got[i] != NOTHING;
            assert_true(got[i] == NOTHING || sent[got[i]]-- == 1);
        }
        assert_int_equal(received, CAPACITY);
    }
    assert_ok(clReleaseMemObject(pipe));
}

static void a_refused_reservation_takes_no_room(void **state)
{
    (void)state;
    cl_mem pipe = make_pipe(10);
    int lengths[ITEMS] = {8, 11, 8, 2}, got[ITEMS] = {0};
    run_on_pipe("put_runs", RANGE(4, 4), pipe, lengths);
    assert_int_equal(lengths[0] + lengths[1] + lengths[2] + lengths[3], 10);
    for (int left = 10, previous = NOTHING; left > 0; left--) {
        run_on_pipe("take", RANGE(1, 1), pipe, got);
        assert_true(previous == NOTHING || got[0] == previous || lengths[previous] == 0);
        assert_true(lengths[previous = got[0]]-- > 0);
    }
    assert_ok(clReleaseMemObject(pipe));
}

static void groups_reserve_consecutive_packets(void **state)
{
    (void)state;
    cl_mem pipe = make_pipe(ITEMS);
    int steps[ITEMS] = {0};
    run_on_pipe("put_by_groups", RANGE(ITEMS, 64), pipe, NULL);
    run_on_pipe("take_by_sub_groups", RANGE(ITEMS, 64), pipe, steps);
    for (int i = 0; i < ITEMS; i++)
        assert_int_equal(steps[i], 1);
    assert_int_equal(packets_in(pipe, ITEMS), 0);
    assert_ok(clReleaseMemObject(pipe));
}

static void packets_too_large_for_the_pipe_are_refused(void **state)
{
    (void)state;
    cl_mem pipe = clCreatePipe(context, 0, 1, ITEMS, NULL, NULL);
    int sent[ITEMS] = {0};
    run_on_pipe("put", RANGE(ITEMS, 32), pipe, sent);
    assert_int_equal(packets_in(pipe, ITEMS), 0);
    assert_ok(clReleaseMemObject(pipe));
}

static int set_up(void **state)
{
    int status = open_device(state);
    program = build_program(source, "-cl-std=CL3.0");
    return status;
}

static int tear_down(void **state)
{
    assert_ok(clReleaseProgram(program));
    return close_device(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_fits_arrives_once_around_the_ring),
        cmocka_unit_test(a_refused_reservation_takes_no_room),
        cmocka_unit_test(groups_reserve_consecutive_packets),
        cmocka_unit_test(packets_too_large_for_the_pipe_are_refused),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}

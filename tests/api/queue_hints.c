/* Priorities and throttles of queues. The device has one worker, so commands run in the order that it picks.
 */
#include "support/events.h"
#include <stdlib.h>

enum {
    HIGH = CL_QUEUE_PRIORITY_HIGH_KHR,
    MEDIUM = CL_QUEUE_PRIORITY_MED_KHR,
    LOW = CL_QUEUE_PRIORITY_LOW_KHR
};

static struct {
    atomic_int started, is_open, count;
    int marks[16];
} board;

static cl_kernel note;

static cl_command_queue try_queue(const cl_queue_properties *properties, cl_int expected)
{
    cl_int status;
    cl_command_queue made = clCreateCommandQueueWithProperties(context, device, properties, &status);
    assert_status(status, expected);
    return made;
}

static cl_command_queue make_hinted(cl_queue_properties name, cl_queue_properties hint)
{
    return try_queue((cl_queue_properties[]){name, hint, 0}, CL_SUCCESS);
}

/* Each command waits for the board to open, and then adds its mark. */
static void enqueue_mark(cl_command_queue on, int mark)
{
    assert_ok(clSetKernelArg(note, 1, sizeof mark, &mark));
    assert_ok(clEnqueueTask(on, note, 0, NULL, NULL) | clFlush(on));
}

static void clear_board(void)
{
    board.started = board.is_open = board.count = 0;
}

static void a_worker_takes_the_highest_priority_first(void **state)
{
    (void)state;
    cl_command_queue low = make_hinted(CL_QUEUE_PRIORITY_KHR, LOW),
                     high = make_hinted(CL_QUEUE_PRIORITY_KHR, HIGH);
    clear_board();
    enqueue_mark(low, 1);
    assert_true(reaches(&board.started, 1));
    for (int round = 0; round < 2; round++) {
        enqueue_mark(low, 6 + round);
        enqueue_mark(queue, 4 + round);
        enqueue_mark(high, 2 + round);
    }
    board.is_open = true;
    assert_true(reaches(&board.count, 7));
    assert_ok(clFinish(low) | clFinish(queue) | clFinish(high));
    assert_memory_equal(board.marks, ((int[]){1, 2, 3, 4, 5, 6, 7}), 7 * sizeof(int));
    assert_ok(clReleaseCommandQueue(low) | clReleaseCommandQueue(high));
}

static void a_waiter_is_not_held_up_by_a_higher_priority(void **state)
{
    (void)state;
    cl_command_queue low = make_hinted(CL_QUEUE_PRIORITY_KHR, LOW),
                     high = make_hinted(CL_QUEUE_PRIORITY_KHR, HIGH);
    clear_board();
    enqueue_mark(high, 1);
    assert_true(reaches(&board.started, 1));
    enqueue_mark(high, 2);
    assert_ok(
        clEnqueueSVMMemcpy(low, CL_TRUE, (void *)&board.is_open, &(int){true}, sizeof(int), 0, NULL, NULL));
    assert_ok(clFinish(high));
    assert_int_equal(board.count, 2);
    assert_ok(clReleaseCommandQueue(low) | clReleaseCommandQueue(high));
}

static void a_wait_for_the_worker_ends_at_every_throttle(void **state)
{
    (void)state;
    for (cl_queue_properties throttle = HIGH; throttle <= LOW; throttle *= 2) {
        cl_command_queue hinted = make_hinted(CL_QUEUE_THROTTLE_KHR, throttle);
        for (int round = 0; round < 20; round++) {
            clear_board();
            enqueue_mark(hinted, round);
            assert_true(reaches(&board.started, 1));
            board.is_open = true;
            assert_ok(clFinish(hinted));
            assert_int_equal(board.marks[0], round);
        }
        assert_ok(clReleaseCommandQueue(hinted));
    }
}

static void hints_are_checked_and_kept(void **state)
{
    (void)state;
    const cl_queue_properties names[] = {CL_QUEUE_PRIORITY_KHR, CL_QUEUE_THROTTLE_KHR},
                              on_device = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        try_queue((cl_queue_properties[]){names[i], 0, 0}, CL_INVALID_VALUE);
        try_queue((cl_queue_properties[]){names[i], HIGH | LOW, 0}, CL_INVALID_VALUE);
        try_queue((cl_queue_properties[]){names[i], MEDIUM, CL_QUEUE_PROPERTIES, on_device, CL_QUEUE_SIZE,
                                          1024, names[!i], LOW, 0},
                  CL_INVALID_QUEUE_PROPERTIES);
    }
    const cl_queue_properties all[] = {
        names[0], HIGH, CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, names[1], LOW, 0};
    cl_queue_properties kept[COUNT_OF(all)];
    cl_command_queue hinted = try_queue(all, CL_SUCCESS);
    assert_ok(clGetCommandQueueInfo(hinted, CL_QUEUE_PROPERTIES_ARRAY, sizeof kept, kept, NULL));
    assert_memory_equal(kept, all, sizeof all);
    assert_ok(clReleaseCommandQueue(hinted));
}

static int set_up(void **state)
{
    setenv("WEFT_THREADS", "1", 1);
    open_device(state);
    note = build_kernel(
        SOURCE(kernel void note(global atomic_int * board, int mark) {
            atomic_fetch_add(&board[0], 1);
            while (!atomic_load_explicit(&board[1], memory_order_acquire, memory_scope_all_svm_devices))
                ;
            atomic_store(&board[3 + atomic_fetch_add(&board[2], 1)], mark);
        }),
        "-cl-std=CL3.0", "note");
    return clSetKernelArgSVMPointer(note, 0, &board);
}

static int tear_down(void **state)
{
    assert_ok(clReleaseKernel(note));
    return close_device(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_worker_takes_the_highest_priority_first),
        cmocka_unit_test(a_waiter_is_not_held_up_by_a_higher_priority),
        cmocka_unit_test(a_wait_for_the_worker_ends_at_every_throttle),
        cmocka_unit_test(hints_are_checked_and_kept),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}

/* Recording, querying, replaying and updating command-buffers. */
#include "support/command_buffers.h"
#include "support/events.h"
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { SIMULTANEOUS = CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR, MUTABLE = CL_COMMAND_BUFFER_MUTABLE_KHR };

static const char source[] = SOURCE(
    kernel void append(global int *p, int digit) {
        p[get_global_id(0)] = p[get_global_id(0)] * 10 + digit;
    } kernel void say(global int *p, int step) { printf("%s %d\n", "replay", *p += step); });

static struct command_buffer_functions khr;
static cl_program program;

static cl_command_buffer_khr make_commands(cl_command_queue on, cl_bitfield flags)
{
    cl_int status;
    cl_properties properties[] = {CL_COMMAND_BUFFER_FLAGS_KHR, flags, 0};
    cl_command_buffer_khr commands = khr.create(1, &on, flags ? properties : NULL, &status);
    assert_ok(status);
    return commands;
}

/* Leaves the second argument unset if `number` is 0. */
static cl_mutable_command_khr record(cl_command_buffer_khr commands, const char *name, cl_mem buffer,
                                     int number)
{
    cl_mutable_command_khr handle;
    cl_kernel kernel = make_kernel(program, name);
    assert_ok(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    if (number)
        assert_ok(clSetKernelArg(kernel, 1, sizeof number, &number));
    assert_ok(khr.ndrange(commands, NULL, NULL, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL, &handle));
    assert_ok(clReleaseKernel(kernel));
    return handle;
}

static cl_uint query(cl_command_buffer_khr commands, cl_uint name)
{
    cl_uint value;
    size_t size;
    assert_ok(khr.info(commands, name, sizeof value, &value, &size));
    assert_int_equal(size, sizeof value);
    return value;
}

static int int_at(cl_mem buffer, size_t index)
{
    int values[2];
    read_buffer(buffer, (index + 1) * sizeof(int), values);
    return values[index];
}

static void reports_its_queue_references_and_properties(void **state)
{
    (void)state;
    cl_command_buffer_khr commands = make_commands(queue, SIMULTANEOUS), plain = make_commands(queue, 0);
    cl_command_queue queues[2];
    cl_properties properties[8];
    size_t size;
    assert_int_equal(query(commands, CL_COMMAND_BUFFER_NUM_QUEUES_KHR), 1);
    assert_ok(khr.info(commands, CL_COMMAND_BUFFER_QUEUES_KHR, sizeof queues, queues, &size));
    assert_int_equal(size, sizeof queue);
    assert_ptr_equal(queues[0], queue);

    assert_ok(
        khr.info(commands, CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR, sizeof properties, properties, &size));
    assert_int_equal(size, 3 * sizeof *properties);
    assert_memory_equal(properties, ((cl_properties[]){CL_COMMAND_BUFFER_FLAGS_KHR, SIMULTANEOUS, 0}), size);
    assert_ok(khr.info(plain, CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR, 0, NULL, &size));
    assert_int_equal(size, 0);

    for (cl_uint count = 1; count < 5; count++) {
        assert_int_equal(query(commands, CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR), count);
        assert_ok(khr.retain(commands));
    }
    for (cl_uint count = 5; count > 0; count--) {
        assert_int_equal(query(commands, CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR), count);
        assert_ok(khr.release(commands));
    }
    assert_ok(khr.release(plain));
}

static void reports_its_state(void **state)
{
    (void)state;
    cl_uint in_flight = getenv("WEFT_COMMAND_BUFFER_PENDING") ? WEFT_COMMAND_BUFFER_STATE_PENDING_KHR
                                                              : CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR;
    cl_command_buffer_khr commands = make_commands(queue, 0);
    assert_int_equal(query(commands, CL_COMMAND_BUFFER_STATE_KHR), CL_COMMAND_BUFFER_STATE_RECORDING_KHR);
    assert_status(khr.enqueue(0, NULL, commands, 0, NULL, NULL), CL_INVALID_OPERATION);
    assert_ok(khr.finalize(commands));
    assert_int_equal(query(commands, CL_COMMAND_BUFFER_STATE_KHR), CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR);
    assert_status(khr.barrier(commands, NULL, NULL, 0, NULL, NULL, NULL), CL_INVALID_OPERATION);

    cl_event gate = make_user_event();
    assert_ok(khr.enqueue(0, NULL, commands, 1, &gate, NULL));
    assert_int_equal(query(commands, CL_COMMAND_BUFFER_STATE_KHR), in_flight);
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE) | clFinish(queue));
    assert_int_equal(query(commands, CL_COMMAND_BUFFER_STATE_KHR), CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR);
    assert_ok(khr.release(commands) | clReleaseEvent(gate));
}

static void keeps_its_objects_and_follows_sync_points(void **state)
{
    (void)state;
    cl_command_queue unordered = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_command_buffer_khr commands = make_commands(unordered, 0);
    cl_mem scratch = make_buffer(sizeof(int), NULL), result = make_buffer(sizeof(int), NULL);
    cl_sync_point_khr filled, unknown = 99;
    assert_ok(khr.fill(commands, NULL, NULL, scratch, &(int){4}, sizeof(int), 0, sizeof(int), 0, NULL,
                       &filled, NULL));
    assert_ok(khr.copy(commands, NULL, NULL, scratch, result, 0, 0, sizeof(int), 1, &filled, NULL, NULL));
    assert_status(khr.barrier(commands, NULL, NULL, 1, &unknown, NULL, NULL),
                  CL_INVALID_SYNC_POINT_WAIT_LIST_KHR);
    assert_ok(khr.barrier(commands, NULL, NULL, 0, NULL, NULL, NULL));
    record(commands, "append", result, 2);
    assert_ok(khr.finalize(commands) | clReleaseMemObject(scratch));

    cl_event gate = make_user_event();
    assert_ok(khr.enqueue(0, NULL, commands, 1, &gate, NULL) | khr.release(commands));
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE) | clFinish(unordered));
    assert_int_equal(int_at(result, 0), 42);
    assert_ok(clReleaseMemObject(result) | clReleaseCommandQueue(unordered) | clReleaseEvent(gate));
}

static void prints_in_order_at_each_replay_also_while_in_flight(void **state)
{
    (void)state;
    cl_mem counter = make_buffer(sizeof(int), NULL);
    cl_command_buffer_khr commands = make_commands(queue, SIMULTANEOUS);
    record(commands, "say", counter, 1);
    record(commands, "say", counter, 10);
    assert_ok(khr.finalize(commands));

    char first[128] = "", all[128] = "";
    FILE *capture = tmpfile();
    fflush(stdout);
    int terminal = dup(STDOUT_FILENO);
    dup2(fileno(capture), STDOUT_FILENO);
    cl_event gate = make_user_event();
    cl_int status = khr.enqueue(0, NULL, commands, 0, NULL, NULL);
    status |= clFinish(queue);
    pread(STDOUT_FILENO, first, sizeof first - 1, 0);
    for (int i = 0; i < 2; i++)
        status |= khr.enqueue(0, NULL, commands, 1, &gate, NULL);
    status |= clSetUserEventStatus(gate, CL_COMPLETE);
    status |= clFinish(queue);
    pread(STDOUT_FILENO, all, sizeof all - 1, 0);
    dup2(terminal, STDOUT_FILENO);
    close(terminal);
    fclose(capture);

    assert_ok(status);
    assert_string_equal(first, "replay 1\nreplay 11\n");
    assert_string_equal(all, "replay 1\nreplay 11\nreplay 12\nreplay 22\nreplay 23\nreplay 33\n");
    assert_ok(khr.release(commands) | clReleaseMemObject(counter) | clReleaseEvent(gate));
}

static cl_int set_digit(cl_command_buffer_khr commands, cl_mutable_command_khr handle, int digit,
                        struct weft_mutable_dispatch_config also)
{
    cl_mutable_dispatch_arg_khr argument = {1, sizeof digit, &digit};
    struct weft_mutable_dispatch_config config = {.command = handle, .num_args = 1, .arg_list = &argument};
    const cl_uint type = WEFT_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR;
    return khr.update(commands, also.command ? 2 : 1, (cl_uint[]){type, type},
                      (const void *[]){&config, &also});
}

static void an_update_is_whole_and_spares_replays_in_flight(void **state)
{
    (void)state;
    cl_mem digits = make_buffer(2 * sizeof(int), NULL);
    cl_command_buffer_khr commands = make_commands(queue, SIMULTANEOUS | MUTABLE);
    cl_mutable_command_khr handle = record(commands, "append", digits, 0);
    record(commands, "append", digits, 9);
    assert_ok(khr.finalize(commands));
    assert_int_equal(query(commands, CL_COMMAND_BUFFER_STATE_KHR), WEFT_COMMAND_BUFFER_STATE_FINALIZED_KHR);
    assert_status(khr.enqueue(0, NULL, commands, 0, NULL, NULL), CL_INVALID_OPERATION);

    cl_event gate = make_user_event();
    assert_ok(set_digit(commands, handle, 1, (struct weft_mutable_dispatch_config){0}));
    assert_ok(khr.enqueue(0, NULL, commands, 1, &gate, NULL));
    struct weft_mutable_dispatch_config wider = {.command = handle, .global_work_size = &(size_t){2}};
    assert_ok(set_digit(commands, handle, 2, wider));
    assert_ok(khr.enqueue(0, NULL, commands, 0, NULL, NULL));
    struct weft_mutable_dispatch_config wrong = {
        .command = handle,
        .num_args = 1,
        .arg_list = &(cl_mutable_dispatch_arg_khr){7, sizeof(int), &(int){0}}};
    assert_status(set_digit(commands, handle, 3, wrong), CL_INVALID_ARG_INDEX);
    assert_ok(khr.enqueue(0, NULL, commands, 0, NULL, NULL));

    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_int_equal(int_at(digits, 0), 192929);
    assert_int_equal(int_at(digits, 1), 22);
    assert_ok(khr.release(commands) | clReleaseMemObject(digits) | clReleaseEvent(gate));
}

static int set_up(void **state)
{
    open_device(state);
    khr = find_command_buffer_functions();
    program = build_program(source, "");
    return 0;
}

static int tear_down(void **state)
{
    assert_ok(clReleaseProgram(program));
    return close_device(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reports_its_queue_references_and_properties),
        cmocka_unit_test(reports_its_state),
        cmocka_unit_test(keeps_its_objects_and_follows_sync_points),
        cmocka_unit_test(prints_in_order_at_each_replay_also_while_in_flight),
        cmocka_unit_test(an_update_is_whole_and_spares_replays_in_flight),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}

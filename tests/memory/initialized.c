/* Local and private memory in a context that asks for them to be initialized. */
#include "support/support.h"
#include <string.h>

enum { GROUP = 48, ITEMS = 200 * GROUP };

/* Each kernel counts the words that are not zero, and then leaves none so. `step` is 1. */
static const char source[] = SOURCE(
    void count_and_soil(local int *words, int count, int step, global int *found) {
        for (int i = get_local_id(0); i < count; i += get_local_size(0))
            found[get_global_id(0)] += words[i * step] != 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = get_local_id(0); i < count; i += get_local_size(0))
            words[count - 1 - i * step] = i + 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        found[get_global_id(0)] += words[get_local_id(0) * step] == 0;
    }

    kernel void in_local(global int *found, int step, local int *given) {
        local int own[301];
        count_and_soil(own, 301, step, found);
        count_and_soil(given, 1000, step, found);
    }

    kernel void without_barriers(global int *found, int step, local int *given) {
        found[get_global_id(0)] = given[get_local_id(0) * step] != 0;
        given[get_local_id(0)] = 1;
    }

    kernel void in_private(global int *found, int step, local int *given) {
        int words[700], across[5];
        size_t id = get_global_id(0);
        for (int i = 0; i < 700; i++) {
            found[id] += words[(id + i) % 700 * step] != 0;
            words[(id + i) % 700] = i + 1;
        }
        found[id] += across[id % 5 * step] != 0;
        across[(id + 1) % 5] = 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        found[id] += across[id % 5 * step] != 0;
        across[id % 5] = 1;
        found[id] += across[(id + 1) % 5 * step] == 0;
    }

    kernel void in_child(global int *found, int step, local int *given) {
        if (get_global_id(0) == 0)
            enqueue_kernel(
                get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL,
                ndrange_1D(get_global_size(0), get_local_size(0)),
                ^(local void *words) {
                  count_and_soil(words, 100, step, found);
                },
                400U);
    });

static cl_context make_context(cl_context_properties kinds, cl_int expected)
{
    cl_int status;
    cl_context made = clCreateContext((cl_context_properties[]){CL_CONTEXT_MEMORY_INITIALIZE_KHR, kinds, 0},
                                      1, &device, NULL, NULL, &status);
    assert_status(status, expected);
    return made;
}

static void every_group_and_work_item_finds_zeros(void **state)
{
    (void)state;
    static const char *const names[] = {"in_local", "without_barriers", "in_private", "in_child"};
    static int found[ITEMS], none[ITEMS];
    close_device(NULL);
    context = make_context(
        WEFT_CONTEXT_MEMORY_INITIALIZE_LOCAL_KHR | WEFT_CONTEXT_MEMORY_INITIALIZE_PRIVATE_KHR, CL_SUCCESS);
    queue = make_queue(0);
    cl_command_queue children =
        make_queue(CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_program program = build_program(source, "-cl-std=CL2.0");
    for (size_t i = 0; i < 2 * COUNT_OF(names); i++) {
        cl_kernel kernel = make_kernel(program, names[i % COUNT_OF(names)]);
        run_kernel(kernel, RANGE(ITEMS, GROUP), ARRAY(found), VALUE((int){1}), LOCAL(1000 * sizeof(int)));
        if (memcmp(found, none, sizeof found) != 0)
            fail_msg("%s found memory that was not zero", names[i % COUNT_OF(names)]);
        assert_ok(clReleaseKernel(kernel));
    }
    assert_ok(clReleaseProgram(program) | clReleaseCommandQueue(children));
}

static void unknown_kinds_of_memory_are_refused(void **state)
{
    (void)state;
    make_context(WEFT_CONTEXT_MEMORY_INITIALIZE_PRIVATE_KHR << 1, CL_INVALID_PROPERTY);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_group_and_work_item_finds_zeros),
        cmocka_unit_test(unknown_kinds_of_memory_are_refused),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}

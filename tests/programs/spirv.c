/* Programs from SPIR-V, which Clang and the assembler of SPIRV-Tools make as the tests run. */
#include "support/support.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIXTURES TESTS_FOLDER "/programs/fixtures/"

enum { ITEMS = 64, GROUP = 16 };

struct output {
    char bytes[1 << 16];
    size_t size;
};

static void capture(const char *command, struct output *output)
{
    FILE *pipe = popen(command, "r"); /* NOLINT(bugprone-command-processor,cert-env33-c): fixed commands */
    assert_non_null(pipe);
    output->size = fread(output->bytes, 1, sizeof output->bytes - 1, pipe);
    output->bytes[output->size] = '\0';
    assert_int_equal(pclose(pipe), 0);
}

static cl_program from_module(const struct output *module)
{
    cl_int status;
    cl_program program = clCreateProgramWithIL(context, module->bytes, module->size, &status);
    assert_ok(status);
    return program;
}

static void run_on_pattern(cl_program program, const char *name, cl_int data[ITEMS])
{
    uint64_t seed = 1;
    for (int i = 0; i < ITEMS; i++)
        data[i] = (cl_int)(next_random(&seed) % 2000) - 1000;
    cl_kernel kernel = make_kernel(program, name);
    run_kernel(kernel, RANGE(ITEMS, GROUP), BYTES(data, ITEMS * sizeof *data));
    assert_ok(clReleaseKernel(kernel));
}

static void kernels_do_what_their_source_does(void **state)
{
    (void)state;
    static const char *const names[] = {"arithmetic", "memory", "atomics",   "groups",
                                        "addresses",  "signs",  "two_copies"};
    static struct output source, module;
    capture("cat '" FIXTURES "families.cl'", &source);
    capture("clang-22 --target=spirv64 -cl-std=CL2.0 -O0 -c -o - '" FIXTURES "families.cl'", &module);
    cl_program programs[] = {build_program(source.bytes, "-cl-std=CL2.0"), from_module(&module)};
    assert_ok(clBuildProgram(programs[1], 0, NULL, NULL, NULL, NULL));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        cl_int expected[ITEMS], actual[ITEMS];
        run_on_pattern(programs[0], names[i], expected);
        run_on_pattern(programs[1], names[i], actual);
        assert_memory_equal(actual, expected, sizeof expected);
    }
    assert_ok(clReleaseProgram(programs[0]));
    assert_ok(clReleaseProgram(programs[1]));
}

static void a_child_kernel_sees_a_specialized_constant(void **state)
{
    (void)state;
    static struct output module;
    capture("spirv-as -o - '" FIXTURES "enqueue.spvasm'", &module);
    const cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES,
        CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT, 0};
    cl_command_queue on_device = clCreateCommandQueueWithProperties(context, device, properties, NULL);
    cl_program program = from_module(&module);
    assert_status(clSetProgramSpecializationConstant(program, 8, 4, &(cl_int){0}), CL_INVALID_SPEC_ID);
    assert_ok(clSetProgramSpecializationConstant(program, 7, 4, &(cl_int){14}));
    assert_ok(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = make_kernel(program, "parent");
    cl_int data[5] = {0};
    run_kernel(kernel, RANGE(1, 1), ARRAY(data));
    assert_memory_equal(data, ((cl_int[]){42, 42, 42, 42, 0}), sizeof data);
    assert_ok(clReleaseKernel(kernel));
    assert_ok(clReleaseProgram(program));
    assert_ok(clReleaseCommandQueue(on_device));
}

static void the_habits_of_real_producers_are_accepted(void **state)
{
    (void)state;
    static struct output module;
    capture("spirv-as -o - '" FIXTURES "habits.spvasm'", &module);
    cl_program program = from_module(&module);
    assert_ok(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = make_kernel(program, "double_some");
    cl_int data[] = {1, 2, 3, 4, 7};
    run_kernel(kernel, RANGE(COUNT_OF(data), 0), ARRAY(data));
    assert_memory_equal(data, ((cl_int[]){1, 4, 6, 4, 14}), sizeof data);
    assert_ok(clReleaseKernel(kernel));
    assert_ok(clReleaseProgram(program));
}

static void the_log_names_a_faulty_instruction(void **state)
{
    (void)state;
    static const char *const edits[][2] = {
        {"s/Physical64/Physical32/", "OpMemoryModel"},
        {"s/OpLoad %ints %2/OpLoad %ints %three/", "OpLoad"},
        {"s/OpCompositeExtract %long %4 0/OpCompositeExtract %long %4 3/", "OpCompositeExtract"},
        {"s/OpGetDefaultQueue %queue/OpDPdx %queue %zero/", "OpDPdx"},
    };
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        static struct output module;
        char command[1024];
        (void)snprintf(command, sizeof command, "sed '%s' '%s' | spirv-as -o - -", edits[i][0],
                       FIXTURES "enqueue.spvasm");
        capture(command, &module);
        cl_program program = from_module(&module);
        assert_status(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
        char *log = build_log(program);
        assert_contains(log, edits[i][1]);
        free(log);
        assert_ok(clReleaseProgram(program));
    }
}

static void no_truncation_builds(void **state)
{
    (void)state;
    static struct output module;
    capture("spirv-as -o - '" FIXTURES "enqueue.spvasm'", &module);
    for (size_t size = 1; size < module.size; size++) {
        cl_int status;
        cl_program program = clCreateProgramWithIL(context, module.bytes, size, &status);
        if (!program) {
            assert_status(status, CL_INVALID_VALUE);
            continue;
        }
        assert_status(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
        assert_ok(clReleaseProgram(program));
    }
}

static void an_altered_module_builds_or_gets_an_error_code(void **state)
{
    (void)state;
    static struct output module, altered;
    capture("spirv-as -o - '" FIXTURES "enqueue.spvasm'", &module);
    uint64_t seed = 1;
    for (int trial = 0; trial < 300; trial++) {
        altered = module;
        altered.bytes[next_random(&seed) % module.size] ^= (char)(1 << next_random(&seed) % 8);
        cl_int status;
        cl_program program = clCreateProgramWithIL(context, altered.bytes, altered.size, &status);
        if (!program) {
            assert_status(status, CL_INVALID_VALUE);
            continue;
        }
        status = clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
        char *log = build_log(program);
        assert_true(status == CL_SUCCESS || (status == CL_BUILD_PROGRAM_FAILURE && *log));
        free(log);
        assert_ok(clReleaseProgram(program));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_do_what_their_source_does),
        cmocka_unit_test(a_child_kernel_sees_a_specialized_constant),
        cmocka_unit_test(the_habits_of_real_producers_are_accepted),
        cmocka_unit_test(the_log_names_a_faulty_instruction),
        cmocka_unit_test(no_truncation_builds),
        cmocka_unit_test(an_altered_module_builds_or_gets_an_error_code),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}

/* What a finding says, that the program goes on, and each way in which a kernel and its memory can come. */
#include "support/child.h"
#include "support/planted.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define assert_lacks(text, part) assert_null(strstr(text, part))

static char *run_program(cl_program program)
{
    char *output = run_planted(program);
    assert_ok(clReleaseProgram(program));
    return output;
}

static void check_source(const char *source, const char *options)
{
    char *output = run_program(build_program(source, options));
    assert_findings(source, output);
    free(output);
}

static void a_finding_has_its_line_item_calls_and_object(void **state)
{
    (void)state;
    const char *source = "int at(global int *data, int i) { return data[i]; }\r\n"
                         "int next(global int *data, int i)\r\n"
                         "{\r\n"
                         "\treturn at(data, i + 1);\r\n"
                         "}\r\n"
                         "kernel void shift(global int *out, global int *in)\r\n"
                         "{ int i = get_global_id(0) - 1000; out[i] = next(in, i); }\r\n";
    cl_kernel kernel = build_kernel(source, "", "shift");
    cl_int in[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, out[12] = {0};
    const struct range range = {.global = {12}, .local = {4}, .offset = {1000}};
    begin_capture();
    run_kernel(kernel, range, ARRAY(out), ARRAY(in));
    run_kernel(kernel, range, ARRAY(out), ARRAY(in));
    char *output = end_capture();
    assert_string_equal(
        output,
        "program.cl:1:42: error: out-of-bounds: read of 4 bytes at offset 48 of buffer 'in' (argument 1)\n"
        "    1 | int at(global int *data, int i) { return data[i]; }\n"
        "      |                                          ^\n"
        "  kernel shift, work-item (1011), local id (3) in group (2)\n"
        "  in at, called from program.cl:4:9\n"
        "  in next, called from program.cl:7:45\n"
        "  buffer 'in' (argument 1) has 48 bytes\n");
    for (int i = 0; i < 12; i++)
        assert_int_equal(out[i], i < 11 ? i + 2 : 0);
    free(output);
    assert_ok(clReleaseKernel(kernel));
}

static void a_race_names_the_other_access(void **state)
{
    (void)state;
    char *output = run_program(build_program("kernel void pass(global int *data) {\n"
                                             "if (get_global_id(0) == 3) data[5] = 1;\n"
                                             "barrier(CLK_LOCAL_MEM_FENCE);\n"
                                             "if (get_global_id(0) == 9) data[6] = data[5]; }\n",
                                             ""));
    assert_string_equal(
        output,
        "program.cl:4:38: error: data-race: read of 4 bytes at offset 20 of buffer 'data' (argument 0) races "
        "with another work-item's write\n"
        "    4 | if (get_global_id(0) == 9) data[6] = data[5]; }\n"
        "      |                                      ^\n"
        "  kernel pass, work-item (9), local id (9) in group (0)\n"
        "  buffer 'data' (argument 0) has 512 bytes\n"
        "program.cl:2:36: note: the other write, with no barrier(CLK_GLOBAL_MEM_FENCE) between\n"
        "    2 | if (get_global_id(0) == 3) data[5] = 1;\n"
        "      |                                    ^\n"
        "  kernel pass, work-item (3), local id (3) in group (0)\n");
    free(output);
}

static void a_bad_write_leaves_its_neighbours_alone(void **state)
{
    (void)state;
    cl_kernel kernel = build_kernel(
        SOURCE(kernel void spill(global int *part) { part[(int)get_global_id(0) - 32] = 1; }), "", "spill");
    cl_int data[96];
    cl_mem whole = make_buffer(sizeof data, NULL);
    cl_mem part =
        clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){128, 128}, NULL);
    begin_capture();
    run_kernel(kernel, RANGE(96, 0), VALUE(part));
    char *output = end_capture();
    assert_contains(output, "sub-buffer 'part' (argument 0) has 128 bytes");
    read_buffer(whole, sizeof data, data);
    for (int i = 0; i < 96; i++)
        assert_int_equal(data[i], i / 32 == 1);
    free(output);
    assert_ok(clReleaseMemObject(part));
    assert_ok(clReleaseMemObject(whole));
    assert_ok(clReleaseKernel(kernel));
}

static void a_misaligned_atomic_is_skipped(void **state)
{
    (void)state;
    cl_kernel kernel = build_kernel(SOURCE(kernel void count(global char *bins, global int *old) {
                                        old[get_global_id(0)] =
                                            atomic_add((global int *)(bins + 5 * get_global_id(0)), 1);
                                    }),
                                    "", "count");
    cl_int bins[6] = {10, 20, 30, 40, 50, 60}, old[5] = {1, 1, 1, 1, 1};
    begin_capture();
    run_kernel(kernel, RANGE(5, 0), ARRAY(bins), ARRAY(old));
    char *output = end_capture();
    assert_contains(output, "misaligned: an access that needs an alignment of 4");
    assert_lacks(output, "out-of-bounds");
    assert_memory_equal(bins, ((cl_int[]){11, 20, 30, 40, 50, 61}), sizeof bins);
    assert_memory_equal(old, ((cl_int[]){10, 0, 0, 0, 60}), sizeof old);
    free(output);
    assert_ok(clReleaseKernel(kernel));
}

static void shared_memory_is_followed_through_its_pointers(void **state)
{
    (void)state;
    const char *source = "struct list { global int *numbers; };\n"
                         "kernel void walk(global struct list *list, global int *middle) {\n"
                         "    int id = get_global_id(0);\n"
                         "    middle[id - 4] = id;\n"
                         "    middle[id + 4] = id; // FINDS out-of-bounds\n"
                         "    list->numbers[id] = list->numbers[id + 16]; // FINDS out-of-bounds\n"
                         "    list->numbers[8 + id / 2] = id; // FINDS data-race\n"
                         "}\n";
    cl_kernel kernel = build_kernel(source, "-cl-std=CL2.0", "walk");
    const cl_svm_mem_flags flags = CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER;
    cl_int **list = (cl_int **)clSVMAlloc(context, flags, sizeof *list, 0),
           *other = clSVMAlloc(context, flags, 48, 0);
    *list = memset(clSVMAlloc(context, flags, 64, 0), 0, 64);
    assert_ok(clSetKernelArgSVMPointer(kernel, 0, (void *)list));
    assert_ok(clSetKernelArgSVMPointer(kernel, 1, other + 4));
    begin_capture();
    cl_int status = enqueue_range(kernel, RANGE(8, 4)) ?: clFinish(queue);
    char *output = end_capture();
    assert_ok(status);
    assert_findings(source, output);
    assert_contains(output, "a shared allocation has 64 bytes");
    free(output);
    clSVMFree(context, *list);
    clSVMFree(context, (void *)list);
    clSVMFree(context, other);
    assert_ok(clReleaseKernel(kernel));
}

static void children_are_checked_and_follow_their_parent(void **state)
{
    (void)state;
    const cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES,
        CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    cl_command_queue on_device = clCreateCommandQueueWithProperties(context, device, properties, NULL);
    check_source(
        "kernel void parent(global int *data, global int *other) {\n"
        "    data[get_global_id(0)] = 1;\n"
        "    if (get_global_id(0) == 0)\n"
        "        enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(128, 16),\n"
        "            ^(local void *room) {\n"
        "                size_t id = get_global_id(0);\n"
        "                data[127 - id] += 1;\n"
        "                ((local int *)room)[get_local_id(0)] = 1; // FINDS out-of-bounds\n"
        "                other[id + 200] = 1; // FINDS out-of-bounds\n"
        "                other[id / 2] = id; // FINDS data-race\n"
        "            }, 60u);\n"
        "}\n",
        "-cl-std=CL2.0");
    assert_ok(clReleaseCommandQueue(on_device));
}

static const char cxx_source[] = "template <class T> struct View {\n"
                                 "    T *start;\n"
                                 "    void set(int i, T value) { start[i] = value; } // FINDS out-of-bounds\n"
                                 "    T get(int i) const { return start[i]; }\n"
                                 "};\n"
                                 "kernel void views(global int *out) {\n"
                                 "    int own[2] = {1, 2};\n"
                                 "    View<int> all{out}, mine{own};\n"
                                 "    all.set(get_global_id(0) + 1, mine.get(get_global_id(0) % 2));\n"
                                 "}\n";

static void cxx_is_checked(void **state)
{
    (void)state;
    check_source(cxx_source, "-cl-std=CLC++2021");
}

static void a_kernel_for_the_debugger_is_checked(void **state)
{
    (void)state;
    check_source("kernel void stepped(global int *out) {\n"
                 "    local int tile[64];\n"
                 "    int own[2] = {0}, *at = own, id = get_local_id(0);\n"
                 "    global int *before = out - 1;\n"
                 "    tile[id / 2] = id; // FINDS data-race\n"
                 "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                 "    before[get_global_id(0) + 1] = at[id % 3]; // FINDS out-of-bounds\n"
                 "}\n",
                 "-g -cl-opt-disable");
}

static void bounds_alone_are_checked(void)
{
    setenv("WEFT_CHECK", "bounds", true);
    open_device(NULL);
    check_planted("bounds.cl", "-cl-std=CL3.0");
}

static void a_large_kernel_is_checked(void **state)
{
    (void)state;
    check_source("#define FIVE(x) x x x x x\n"
                 "kernel void large(global int *out, global const int *in, global int *more) {\n"
                 "    int id = get_global_id(0), k = 0;\n"
                 "    FIVE(FIVE(FIVE(out[id] += in[k++];)))\n"
                 "    out[id] += in[k + 3]; // FINDS out-of-bounds\n"
                 "    more[id | 1] = id; // FINDS data-race\n"
                 "}\n",
                 "");
}

/* The output of a fixed command, from malloc. */
static unsigned char *capture_command(const char *command, size_t *size)
{
    enum { CAPACITY = 1 << 20 };
    unsigned char *bytes = malloc(CAPACITY);
    FILE *pipe = popen(command, "r"); /* NOLINT(bugprone-command-processor,cert-env33-c) */
    assert_non_null(pipe);
    *size = fread(bytes, 1, CAPACITY, pipe);
    assert_int_equal(pclose(pipe), 0);
    return bytes;
}

static void spirv_is_checked_at_its_lines(void **state)
{
    (void)state;
    size_t size;
    unsigned char *module = capture_command("spirv-as -o - '" TESTS_FOLDER "/checks/lines.spvasm'", &size);
    cl_program program = clCreateProgramWithIL(context, module, size, NULL);
    assert_ok(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    char *output = run_program(program);
    assert_contains(
        output,
        "tiles.cl:7:3: error: out-of-bounds: write of 4 bytes at offset 16 of private variable 'corners'");
    assert_contains(output, "tiles.cl:9:12: error: division-by-zero");
    assert_lacks(output, "called from");
    free(output);
    free(module);
}

static void unset_values_are_found_in_cxx(void **state)
{
    (void)state;
    check_source("struct empty {};\n"
                 "struct sums : empty {\n"
                 "    int good, bad;\n"
                 "    sums() : good(0) {}\n"
                 "    void add(int x) { good += x; bad += x; }\n"
                 "};\n"
                 "kernel void k(global int *out) {\n"
                 "    sums s;\n"
                 "    auto add = [&](int x) { s.add(x); };\n"
                 "    add(get_global_id(0));\n"
                 "    sums copy = s;\n"
                 "    out[get_global_id(0)] = copy.good;\n"
                 "    out[get_global_id(0)] = copy.bad; // FINDS uninitialized\n"
                 "}\n",
                 "-cl-std=CLC++2021");
}

static void unset_values_are_found_without_optimization(void **state)
{
    (void)state;
    check_source("kernel void k(global int *out, local int *tile) {\n"
                 "    int good = 1, bad;\n"
                 "    out[get_global_id(0)] = good;\n"
                 "    out[get_global_id(0)] = bad; // FINDS uninitialized\n"
                 "    out[get_global_id(0)] = tile[0]; // FINDS uninitialized\n"
                 "}\n",
                 "-g -cl-opt-disable");
}

static void unset_values_are_found_in_spirv(void **state)
{
    (void)state;
    size_t size;
    unsigned char *module = capture_command("spirv-as -o - '" TESTS_FOLDER "/checks/unset.spvasm'", &size);
    cl_program program = clCreateProgramWithIL(context, module, size, NULL);
    assert_ok(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = make_kernel(program, "pairs");
    cl_int out[1], pairs[2];
    begin_capture();
    run_kernel(kernel, RANGE(1, 1), ARRAY(out), ARRAY(pairs));
    char *output = end_capture();
    assert_contains(output,
                    "pairs.cl:6:1: error: uninitialized: an unset value from private variable 'first'");
    assert_lacks(output, "pairs.cl:4");
    assert_lacks(output, "pairs.cl:5");
    free(output);
    free(module);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}

/* weftc's binaries hold machine code without checks, and no lines. */
static void a_binary_is_checked(void **state)
{
    (void)state;
    size_t size;
    const unsigned char *binary =
        capture_command("echo 'void put(global int *a) { a[128] = 1; } kernel void old(global int *a) { "
                        "put(a); }' | '" BUILD_FOLDER "/weftc' -o /dev/stdout /dev/stdin",
                        &size);
    cl_program program = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, NULL);
    assert_ok(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    char *output = run_program(program);
    assert_contains(output,
                    "put: error: out-of-bounds: write of 4 bytes at offset 512 of buffer 'a' (argument 0)");
    assert_contains(output, "  in put, called from old\n");
    free(output);
    free((void *)binary);
}

static void run_cached(const char *checks, bool finds)
{
    setenv("WEFT_CHECK", checks, true);
    open_device(NULL);
    char *output = run_program(build_program(
        "kernel void cached(global int *a) { a[get_global_id(0)] = 1 / a[get_global_id(0)]; }", ""));
    exit((strstr(output, "division-by-zero") != NULL) != finds);
}

static void run_cached_without_checks(void)
{
    run_cached("", false);
}

static void run_cached_with_bounds(void)
{
    run_cached("bounds", false);
}

static void run_cached_with_arithmetic(void)
{
    run_cached("arithmetic", true);
}

static void the_disk_cache_keeps_checks_apart(void **state)
{
    (void)state;
    for (int round = 0; round < 2; round++) {
        assert_true(succeeds_in_child(run_cached_without_checks));
        assert_true(succeeds_in_child(run_cached_with_arithmetic));
        assert_true(succeeds_in_child(run_cached_with_bounds));
    }
}

int main(void)
{
    /* Their children must be the first to read the settings. */
    const struct CMUnitTest first[] = {cmocka_unit_test(the_disk_cache_keeps_checks_apart),
                                       test_in_child(bounds_alone_are_checked)};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_finding_has_its_line_item_calls_and_object),
        cmocka_unit_test(a_race_names_the_other_access),
        cmocka_unit_test(a_bad_write_leaves_its_neighbours_alone),
        cmocka_unit_test(a_misaligned_atomic_is_skipped),
        cmocka_unit_test(shared_memory_is_followed_through_its_pointers),
        cmocka_unit_test(children_are_checked_and_follow_their_parent),
        cmocka_unit_test(cxx_is_checked),
        cmocka_unit_test(a_large_kernel_is_checked),
        cmocka_unit_test(a_kernel_for_the_debugger_is_checked),
        cmocka_unit_test(spirv_is_checked_at_its_lines),
        cmocka_unit_test(unset_values_are_found_in_cxx),
        cmocka_unit_test(unset_values_are_found_without_optimization),
        cmocka_unit_test(unset_values_are_found_in_spirv),
        cmocka_unit_test(a_binary_is_checked),
    };
    int failures = cmocka_run_group_tests(first, NULL, NULL);
    return failures + cmocka_run_group_tests(tests, open_checking_device, close_device);
}

/* The settings by which the device stands in for a GPU, and what it says without them. */
#include "support/child.h"
#include <stdlib.h>
#include <string.h>

#define ANSWER(type, name) (*(type *)answer(name))

static void *answer(cl_device_info name)
{
    static cl_ulong bytes[32];
    assert_ok(clGetDeviceInfo(device, name, sizeof bytes, bytes, NULL));
    return bytes;
}

static cl_int find(cl_device_type type)
{
    cl_device_id found;
    return clGetDeviceIDs(platform, type, 1, &found, NULL);
}

static cl_int try_building(const char *options, char **log)
{
    cl_program program = make_program("kernel void k(global int *out) { *out = ANSWER; }");
    cl_int status = clBuildProgram(program, 0, NULL, options, NULL, NULL);
    *log = build_log(program);
    assert_ok(clReleaseProgram(program));
    return status;
}

static void says_what_it_is_by_default(void)
{
    setenv("WEFT_DEVICE_TYPE", "toaster", 1);
    setenv("WEFT_MAX_GROUP_SIZE", "1000000", 1);
    setenv("WEFT_LOCAL_MEMORY_KB", "18446744073709551615", 1);
    setenv("WEFT_SUB_GROUP_SIZE", "48", 1);
    open_device(NULL);
    assert_int_equal(ANSWER(cl_device_type, CL_DEVICE_TYPE), CL_DEVICE_TYPE_CPU);
    assert_string_equal(answer(CL_DEVICE_VENDOR), "Weft");
    assert_int_equal(ANSWER(size_t, CL_DEVICE_MAX_WORK_GROUP_SIZE), 4096);
    assert_int_equal(ANSWER(cl_ulong, CL_DEVICE_LOCAL_MEM_SIZE), 256 << 10);
    assert_in_range(ANSWER(size_t, CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE), 4, 16);
    assert_status(find(CL_DEVICE_TYPE_GPU), CL_DEVICE_NOT_FOUND);
    char *log;
    assert_status(try_building("-DANSWER=1 -cl-nv-verbose", &log), CL_INVALID_BUILD_OPTIONS);
    free(log);
}

static void takes_a_type_a_name_and_a_vendor(void)
{
    setenv("WEFT_DEVICE_TYPE", "GPU", 1);
    setenv("WEFT_DEVICE_NAME", "Model 100%s", 1);
    setenv("WEFT_DEVICE_VENDOR", "Maker", 1);
    open_device(NULL);
    assert_int_equal(ANSWER(cl_device_type, CL_DEVICE_TYPE), CL_DEVICE_TYPE_GPU);
    assert_int_equal(ANSWER(cl_uint, CL_DEVICE_LOCAL_MEM_TYPE), CL_LOCAL);
    assert_string_equal(answer(CL_DEVICE_NAME), "Model 100%s");
    assert_string_equal(answer(CL_DEVICE_VENDOR), "Maker");
    assert_ok(find(CL_DEVICE_TYPE_GPU));
    assert_ok(find(CL_DEVICE_TYPE_DEFAULT));
    assert_status(find(CL_DEVICE_TYPE_CPU), CL_DEVICE_NOT_FOUND);
    assert_ok(clReleaseContext(clCreateContextFromType(NULL, CL_DEVICE_TYPE_GPU, NULL, NULL, NULL)));
}

static void ignores_other_vendors_options_but_no_misspelt_one(void)
{
    setenv("WEFT_DEVICE_TYPE", "gpu", 1);
    open_device(NULL);
    char *log;
    for (int from_cache = 0; from_cache < 2; from_cache++) {
        assert_ok(try_building("-Werror -cl-nv-arch sm_70 -cl-nv-verbose -D ANSWER=1 -O3", &log));
        assert_contains(log, "warning: ignoring '-cl-nv-arch'");
        assert_contains(log, "warning: ignoring '-O3'");
        free(log);
    }
    assert_status(try_building("-DANSWER=1 -cl-fast-math", &log), CL_INVALID_BUILD_OPTIONS);
    free(log);

    cl_program part = make_program("kernel void k() {}");
    assert_ok(clCompileProgram(part, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
    cl_int status;
    cl_program whole = clLinkProgram(context, 0, NULL, "-cl-intel-greater-than-4GB-buffer-required", 1, &part,
                                     NULL, NULL, &status);
    assert_ok(status);
    assert_contains(log = build_log(whole), "warning: ignoring '-cl-intel-greater");
    free(log);
}

static void refuses_what_would_not_fit(void)
{
    setenv("WEFT_MAX_GROUP_SIZE", "128", 1);
    setenv("WEFT_LOCAL_MEMORY_KB", "32", 1);
    open_device(NULL);
    assert_int_equal(ANSWER(size_t, CL_DEVICE_MAX_WORK_ITEM_SIZES), 128);
    assert_int_equal(ANSWER(cl_ulong, CL_DEVICE_LOCAL_MEM_SIZE), 32 << 10);
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *size, local int *room) {
                                        *size = get_local_size(0) * get_local_size(1);
                                    }),
                                    "", "k");
    size_t limit;
    assert_ok(
        clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL));
    assert_int_equal(limit, 128);
    cl_int size[1];
    run_kernel(kernel, RANGE(1 << 20, 0), ARRAY(size), LOCAL(32 << 10));
    assert_in_range(*size, 1, 128);

    cl_mem buffer = make_buffer(sizeof size, NULL);
    assert_ok(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&buffer));
    assert_status(enqueue_range(kernel, RANGE(256, 256)), CL_INVALID_WORK_ITEM_SIZE);
    assert_status(enqueue_range(kernel, (struct range){.global = {16, 16}, .local = {16, 16}}),
                  CL_INVALID_WORK_GROUP_SIZE);
    assert_ok(clSetKernelArg(kernel, 1, (32 << 10) + 1, NULL));
    assert_status(enqueue_range(kernel, RANGE(1, 1)), CL_OUT_OF_RESOURCES);
}

static void check_sub_groups_of(int size)
{
    enum { GROUP = 160, ITEMS = 2 * GROUP };
    open_device(NULL);
    cl_program program = build_program(
        SOURCE(
            void note(global int *out) {
                out[get_global_id(0)] = sub_group_reduce_add(1) * 100 + get_sub_group_id();
            } kernel void plain(global int *out) { note(out); }
            __attribute__((intel_reqd_sub_group_size(8))) kernel void fixed(global int *out) { note(out); }),
        "-cl-std=CL3.0");
    cl_int out[ITEMS];
    run_kernel(make_kernel(program, "plain"), RANGE(ITEMS, GROUP), ARRAY(out));
    for (int i = 0; i < ITEMS; i++) {
        int id = i % GROUP / size, rest = GROUP - id * size;
        assert_int_equal(out[i], (rest < size ? rest : size) * 100 + id);
    }
    run_kernel(make_kernel(program, "fixed"), RANGE(ITEMS, GROUP), ARRAY(out));
    assert_int_equal(out[GROUP - 1], 800 + GROUP / 8 - 1);
    assert_int_equal(ANSWER(size_t, CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE), size);
}

/* With no barrier, as on a GPU. The rows are shorter than a sub-group. */
static void check_sub_groups_in_step(int size)
{
    enum { WIDTH = 4, HEIGHT = 32, ITEMS = WIDTH * HEIGHT };
    static const char source[] = SOURCE(kernel void sum(global int *out, int size) {
        local int part[128];
        int id = get_local_id(1) * get_local_size(0) + get_local_id(0);
        volatile local int trips[128];
        int sum = 0;
        for (trips[id] = 0; trips[id] <= id % 3; trips[id]++) /* looks like a wait */
            sum = id;
        part[id] = sum;
        for (int step = size / 2; step > 0; step /= 2)
            if (id % size < step)
                part[id] += part[id + step];
        out[id] = part[id - id % size];
    });
    cl_int out[ITEMS];
    struct range range = {.global = {WIDTH, HEIGHT}, .local = {WIDTH, HEIGHT}};
    run_kernel(build_kernel(source, NULL, "sum"), range, ARRAY(out), VALUE(size));
    for (int i = 0; i < ITEMS; i++)
        assert_int_equal(out[i], size * (i - i % size) + size * (size - 1) / 2);
}

static void check_lock_within_sub_group(void)
{
    static const char source[] = SOURCE(kernel void count(global int *out) {
        local int lock, total;
        if (get_local_id(0) == 0)
            lock = total = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int tries = 0; tries < 500; tries++)
            if (!atomic_xchg(&lock, 1)) {
                total += 2;
                atomic_xchg(&lock, 0);
                break;
            }
        while (atomic_xchg(&lock, 1)) {
        }
        total += 2;
        atomic_xchg(&lock, 0);
        barrier(CLK_LOCAL_MEM_FENCE);
        *out = total;
    });
    cl_int out[1];
    run_kernel(build_kernel(source, NULL, "count"), RANGE(64, 64), ARRAY(out));
    assert_int_equal(*out, 256);
}

static void has_sub_groups_of_32(void)
{
    setenv("WEFT_SUB_GROUP_SIZE", "32", 1);
    check_sub_groups_of(32);
    check_sub_groups_in_step(32);
    check_lock_within_sub_group();
}

static void has_sub_groups_of_64_when_tuned(void)
{
    setenv("WEFT_SUB_GROUP_SIZE", "64", 1);
    setenv("WEFT_SPECIALIZE", "first", 1);
    check_sub_groups_of(64);
    check_sub_groups_in_step(64);
}

static void has_sub_groups_of_1(void)
{
    setenv("WEFT_SUB_GROUP_SIZE", "1", 1);
    check_sub_groups_of(1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_child(says_what_it_is_by_default),
        test_in_child(takes_a_type_a_name_and_a_vendor),
        test_in_child(ignores_other_vendors_options_but_no_misspelt_one),
        test_in_child(refuses_what_would_not_fit),
        test_in_child(has_sub_groups_of_32),
        test_in_child(has_sub_groups_of_64_when_tuned),
        test_in_child(has_sub_groups_of_1),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Program binaries: stored ones, damaged ones, and those that weftc compiles ahead of time. */
#include "support/support.h"
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIXTURES TESTS_FOLDER "/programs/fixtures/"

enum { ITEMS = 32, GROUP = 8 };

static unsigned char bytes[1 << 20];

static size_t read_bytes(const char *path)
{
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, sizeof bytes - 1, file);
    bytes[size] = '\0';
    assert_int_equal(fclose(file), 0);
    return size;
}

static cl_program from_bytes(size_t size, cl_int expected)
{
    cl_int status, binary_status;
    cl_program program = clCreateProgramWithBinary(context, 1, &device, &size,
                                                   (const unsigned char *[]){bytes}, &binary_status, &status);
    assert_status(status, expected);
    assert_status(binary_status, expected);
    return program;
}

static void check_rotation(size_t size, size_t group)
{
    cl_program program = from_bytes(size, CL_SUCCESS);
    assert_ok(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = make_kernel(program, "rotate_group");
    const struct {
        cl_char scale;
        cl_double unused;
    } settings = {3, 0};
    int values[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        values[i] = i;
    run_kernel(kernel, RANGE(ITEMS, group), ARRAY(values), LOCAL(group * sizeof(int)), VALUE(settings));
    for (size_t i = 0; i < ITEMS; i++)
        assert_int_equal(values[i], (i / group * group + (i + 1) % group) * 3 + (i % 2 ? 200 : 100));
    assert_ok(clReleaseKernel(kernel));
    assert_ok(clReleaseProgram(program));
}

static void a_binary_of_the_first_release_still_runs(void **state)
{
    (void)state;
    check_rotation(read_bytes(FIXTURES "rotate-0.1.0.bin"), GROUP);
}

static void later_refusals_spare_a_binary(void **state)
{
    (void)state;
    static const char *const names[] = {"late_alloca",        "aligned_private", "aligned_local",
                                        "unlisted_intrinsic", "beside_alias",    "large_and_atomic"};
    cl_program program = from_bytes(read_bytes(FIXTURES "lenient-0.1.0.bin"), CL_SUCCESS);
    assert_ok(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        cl_kernel kernel = make_kernel(program, names[i]);
        size_t items = strcmp(names[i], "large_and_atomic") == 0 ? 4096 : 1;
        int values[] = {1, 0};
        run_kernel(kernel, RANGE(items, items), ARRAY(values));
        assert_int_equal(values[1], 7);
        assert_ok(clReleaseKernel(kernel));
    }
    cl_kernel kernel = make_kernel(program, "too_wide");
    assert_ok(clSetKernelArg(kernel, 0, sizeof(cl_mem), NULL));
    assert_status(enqueue_range(kernel, RANGE(8192, 8192)), CL_INVALID_WORK_ITEM_SIZE);
    assert_ok(clReleaseKernel(kernel));
    assert_ok(clReleaseProgram(program));
}

static void a_binary_may_hold_a_reserved_name(void **state)
{
    (void)state;
    cl_program program = from_bytes(read_bytes(FIXTURES "reserved-0.1.0.bin"), CL_SUCCESS);
    assert_ok(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = make_kernel(program, "k");
    int values[] = {1, 0};
    run_kernel(kernel, RANGE(1, 1), ARRAY(values));
    assert_int_equal(values[1], 7);
    assert_ok(clReleaseKernel(kernel) | clReleaseProgram(program));
}

static void a_binary_runs_like_its_source(void **state)
{
    (void)state;
    size_t size;
    read_bytes(FIXTURES "rotate.cl");
    cl_program program = build_program((char *)bytes, NULL);
    assert_ok(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    assert_ok(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(void *), (void *[]){bytes}, NULL));
    assert_ok(clReleaseProgram(program));
    check_rotation(size, GROUP);
}

static void any_damage_is_refused(void **state)
{
    (void)state;
    size_t size = read_bytes(FIXTURES "rotate-0.1.0.bin");
    assert_null(from_bytes(size + 1, CL_INVALID_BINARY));
    for (size_t at = 0; at < size; at++) {
        assert_null(from_bytes(at, at ? CL_INVALID_BINARY : CL_INVALID_VALUE));
        bytes[at] ^= 1U << at % CHAR_BIT;
        assert_null(from_bytes(size, CL_INVALID_BINARY));
        bytes[at] ^= 1U << at % CHAR_BIT;
    }
}

/* Runs a shell command in the test's temporary folder, and gives all that it printed. */
static const char *shell(const char *command)
{
    static char output[1024];
    char line[4 * PATH_MAX];
    (void)sprintf(line, "cd \"$XDG_CACHE_HOME\" && B='" BUILD_FOLDER "' T='" TESTS_FOLDER "' && (%s) 2>&1",
                  command);
    FILE *pipe = popen(line, "r"); /* NOLINT(cert-env33-c, bugprone-command-processor) */
    assert_non_null(pipe);
    output[fread(output, 1, sizeof output - 1, pipe)] = '\0';
    pclose(pipe);
    return output;
}

static void machine_code_serves_the_named_launch_and_others(void **state)
{
    (void)state;
    char path[PATH_MAX];
    assert_string_equal(
        shell("\"$B\"/weftc --local 8 --narrow --distinct -o rotate.bin \"$T\"/programs/fixtures/rotate.cl"),
        "");
    (void)sprintf(path, "%s/rotate.bin", getenv("XDG_CACHE_HOME"));
    size_t size = read_bytes(path);
    check_rotation(size, GROUP);
    check_rotation(size, 2 * GROUP);
}

#define LEVELS " a compiler: 0.00 0.53 0.73 0.88 1.00\n"

static void machine_code_runs_from_the_driver_alone(void **state)
{
    (void)state;
    assert_string_equal(shell("\"$B\"/weftc -o e.bin \"$T\"/../examples/embedded.cl && mkdir alone && cp "
                              "\"$B\"/libweft.so* alone"),
                        "");
    assert_string_equal(shell("LD_LIBRARY_PATH=alone \"$B\"/examples/embedded e.bin"), "Without" LEVELS);
    assert_contains(shell("LD_LIBRARY_PATH=alone \"$B\"/examples/embedded \"$T\"/../examples/embedded.cl"),
                    "error -3");
#ifdef __x86_64__
    /* Code for a wider instruction set than the CPU's is recompiled, or else refused. */
    assert_string_equal(shell("\"$B\"/weftc --isa avx512 -o e.bin \"$T\"/../examples/embedded.cl"), "");
    assert_string_equal(shell("WEFT_ISA=sse4.2 \"$B\"/examples/embedded e.bin"), "With" LEVELS);
    assert_contains(shell("WEFT_ISA=sse4.2 LD_LIBRARY_PATH=alone \"$B\"/examples/embedded e.bin"),
                    "error -42");
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_binary_of_the_first_release_still_runs),
        cmocka_unit_test(later_refusals_spare_a_binary),
        cmocka_unit_test(a_binary_may_hold_a_reserved_name),
        cmocka_unit_test(a_binary_runs_like_its_source),
        cmocka_unit_test(any_damage_is_refused),
        cmocka_unit_test(machine_code_serves_the_named_launch_and_others),
        cmocka_unit_test(machine_code_runs_from_the_driver_alone),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}

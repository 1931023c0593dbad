/* Building, compiling and linking, and that the disk cache never gives a stale kernel. */
#include "support/child.h"
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* What the program's kernel `answer` writes. Releases the program. */
static int answer_of(cl_program program)
{
    int answer[1] = {0};
    cl_kernel kernel = make_kernel(program, "answer");
    run_kernel(kernel, RANGE(1, 1), ARRAY(answer));
    assert_ok(clReleaseKernel(kernel));
    assert_ok(clReleaseProgram(program));
    return answer[0];
}

static const char *in_folder(const char *name)
{
    static char path[PATH_MAX];
    (void)sprintf(path, "%s/%s", getenv("XDG_CACHE_HOME"), name);
    return path;
}

/* Waits out a tick of the file clock, or the driver would not trust the header enough to cache anything. */
static void write_header(const char *name, int value)
{
    FILE *file = fopen(in_folder(name), "w");
    assert_true(file && fprintf(file, "#define VALUE %d\n", value) > 0 && fclose(file) == 0);
    usleep(12000);
}

/* Changes whenever an entry is stored. */
static uint64_t cache_fingerprint(void)
{
    glob_t found;
    struct stat status;
    uint64_t sum = 0;
    assert_int_equal(glob(in_folder("weft/*"), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        sum += stat(found.gl_pathv[i], &status) ? 0 : status.st_ino + status.st_ctim.tv_nsec;
    globfree(&found);
    return sum;
}

static void the_cache_follows_headers_and_options(void **state)
{
    (void)state;
    const char *source = "#include \"value.h\"\nkernel void answer(global int *p) { *p = VALUE + EXTRA; }";
    char options[2 * PATH_MAX], *folder = getenv("XDG_CACHE_HOME");
    (void)sprintf(options, "-I %s/first -I %s -DEXTRA=0", folder, folder);
    write_header("value.h", 1);
    assert_int_equal(answer_of(build_program(source, options)), 1);
    uint64_t before = cache_fingerprint();
    assert_int_equal(answer_of(build_program(source, options)), 1);
    assert_int_equal(cache_fingerprint(), before);

    write_header("value.h", 2);
    assert_int_equal(answer_of(build_program(source, options)), 2);
    assert_int_equal(mkdir(in_folder("first"), S_IRWXU), 0);
    write_header("first/value.h", 3);
    assert_int_equal(answer_of(build_program(source, options)), 3);
    options[strlen(options) - 1] = '5';
    assert_int_equal(answer_of(build_program(source, options)), 8);
}

static void a_warning_is_logged_on_a_hit_too(void **state)
{
    (void)state;
    for (int build = 0; build < 2; build++) {
        cl_program program = build_program("#warning look here\nkernel void k() {}", NULL);
        char *log = build_log(program);
        assert_contains(log, "look here");
        free(log);
        assert_ok(clReleaseProgram(program));
    }
}

static cl_program compiled(const char *source, const char *header_source)
{
    cl_program program = make_program(source), header = make_program(header_source);
    assert_ok(
        clCompileProgram(program, 0, NULL, NULL, 1, &header, (const char *[]){"lib/header.h"}, NULL, NULL));
    assert_ok(clReleaseProgram(header));
    return program;
}

static cl_program linked(const char *options, cl_program first, cl_program second, cl_int expected)
{
    cl_int status;
    const cl_program inputs[] = {first, second};
    cl_program program =
        clLinkProgram(context, 0, NULL, options, second ? 2 : 1, inputs, NULL, NULL, &status);
    assert_status(status, expected);
    return program;
}

static void objects_and_libraries_link(void **state)
{
    (void)state;
    cl_program user = compiled("int value(void); kernel void answer(global int *p) { *p = value(); }", " ");
    for (int digit = 1; digit <= 2; digit++) {
        cl_program object = compiled("#include \"lib/header.h\"\nint value(void) { return VALUE; }",
                                     digit == 1 ? "#define VALUE 1" : "#define VALUE 2");
        cl_program library = linked("-create-library", object, NULL, CL_SUCCESS);
        assert_null(clCreateKernel(library, "answer", NULL));
        assert_int_equal(answer_of(linked(NULL, user, library, CL_SUCCESS)), digit);
        assert_ok(clReleaseProgram(library));
        assert_ok(clReleaseProgram(object));
    }
    cl_program broken = linked(NULL, user, NULL, CL_LINK_PROGRAM_FAILURE);
    char *log = build_log(broken);
    assert_contains(log, "value");
    free(log);
    assert_null(linked(NULL, broken, NULL, CL_INVALID_OPERATION));
    assert_ok(clReleaseProgram(broken));
    assert_ok(clReleaseProgram(user));
}

static void a_program_is_rebuilt_only_without_kernels(void **state)
{
    (void)state;
    cl_program program = build_program("kernel void answer(global int *p) { *p = VALUE; }", "-DVALUE=1");
    cl_kernel kernel = make_kernel(program, "answer");
    assert_status(clBuildProgram(program, 0, NULL, "-DVALUE=2", NULL, NULL), CL_INVALID_OPERATION);
    assert_ok(clReleaseKernel(kernel));
    assert_status(clBuildProgram(program, 0, NULL, "", NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    assert_status(clCreateKernelsInProgram(program, 0, NULL, NULL), CL_INVALID_PROGRAM_EXECUTABLE);
    assert_status(clBuildProgram(program, 0, NULL, "--nonsense", NULL, NULL), CL_INVALID_BUILD_OPTIONS);
    assert_ok(clBuildProgram(program, 0, NULL, "-DVALUE=2", NULL, NULL));
    assert_int_equal(answer_of(program), 2);
}

static void variables_last_between_launches_and_start_afresh(void **state)
{
    (void)state;
    const char *source = SOURCE(global int counters[2] = {0, 40}; global int *global counter = &counters[1];
                                kernel void answer(global int *p) { *p = ++*counter; });
    cl_program program = build_program(source, "-cl-std=CL3.0");
    assert_ok(clRetainProgram(program));
    assert_int_equal(answer_of(program), 41);
    assert_int_equal(answer_of(program), 42);
    assert_int_equal(answer_of(build_program(source, "-cl-std=CL3.0")), 41);
}

static cl_program inherited;

static void answer_in_a_new_queue(void)
{
    queue = make_queue(0);
    assert_int_equal(answer_of(inherited), 7);
}

/* Building starts a compile in the background. */
static void a_fork_during_a_compile_leaves_the_kernel_usable(void **state)
{
    (void)state;
    if (IS_SANITIZED)
        skip();
    inherited = build_program("kernel void answer(global int *p) { *p = 7; }", NULL);
    cl_kernel kernel = make_kernel(inherited, "answer");
    usleep(2000);
    assert_true(succeeds_in_child(answer_in_a_new_queue));
    assert_ok(clReleaseKernel(kernel) | clReleaseProgram(inherited));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cache_follows_headers_and_options),
        cmocka_unit_test(a_warning_is_logged_on_a_hit_too),
        cmocka_unit_test(objects_and_libraries_link),
        cmocka_unit_test(a_program_is_rebuilt_only_without_kernels),
        cmocka_unit_test(variables_last_between_launches_and_start_afresh),
        cmocka_unit_test(a_fork_during_a_compile_leaves_the_kernel_usable),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}

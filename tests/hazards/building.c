/* Building in hostile surroundings. Each scenario runs in a new process. */
#include "support/child.h"
#include <limits.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static void check_answer(const char *name, int answer)
{
    char *source, options[32];
    assert_true(asprintf(&source, "kernel void %s(global int *p) { *p = ANSWER; }", name) > 0);
    snprintf(options, sizeof options, "-DANSWER=%d", answer);
    cl_kernel kernel = build_kernel(source, options, name);
    int got[1] = {0};
    run_kernel(kernel, RANGE(1, 1), ARRAY(got));
    assert_int_equal(*got, answer);
    assert_ok(clReleaseKernel(kernel));
    free(source);
}

static void build_twice(void)
{
    open_device(NULL);
    check_answer("answer", 1);
    check_answer("answer", 1);
}

static void any_place_for_the_cache_or_none_will_do(void **state)
{
    (void)state;
    static char too_long[2 * PATH_MAX];
    char odd[PATH_MAX];
    memset(too_long, '/', sizeof too_long - 1);
    snprintf(odd, sizeof odd, "%s/%%s%%n \"$(x)\"\n\xE9", getenv("XDG_CACHE_HOME"));
    const char *const places[] = {"/proc/self", "/dev/null/below", too_long, odd};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        setenv("WEFT_CACHE_DIR", places[i], 1);
        assert_true(succeeds_in_child(build_twice));
    }
    assert_int_equal(access(odd, W_OK), 0);
    unsetenv("WEFT_CACHE_DIR");
}

static void no_home_is_needed(void)
{
    unsetenv("XDG_CACHE_HOME");
    unsetenv("HOME");
    build_twice();
}

static void kernels_may_have_any_name(void)
{
    static char long_name[10000];
    memset(long_name, 'k', sizeof long_name - 1);
    const char *const names[] = {long_name, "caf\xC3\xA9", "a$b", "memset", "entry", "rax"};
    open_device(NULL);
    for (int round = 0; round < 2; round++)
        for (size_t i = 0; i < COUNT_OF(names); i++)
            check_answer(names[i], 1 + (int)i);
}

/* Every tenth statement passes a value to the next work-item, between two barriers. */
static void a_generated_kernel_with_many_barriers_is_right(void)
{
    enum { STATEMENTS = 500, GROUP = 8 };
    char *source;
    size_t size;
    FILE *text = open_memstream(&source, &size);
    cl_uint got[GROUP] = {0}, wanted[GROUP] = {0, 1, 2, 3, 4, 5, 6, 7};
    fputs("kernel void k(global uint *p) { local uint ring[8]; uint i = get_local_id(0), x = i;\n", text);
    for (unsigned step = 0; step < STATEMENTS; step++) {
        fprintf(text, "x = x * 33 ^ x >> 7 ^ %u;\n", step);
        for (int i = 0; i < GROUP; i++)
            wanted[i] = wanted[i] * 33 ^ wanted[i] >> 7 ^ step;
        if (step % 10)
            continue;
        fputs("ring[i] = x; barrier(CLK_LOCAL_MEM_FENCE);"
              "x = ring[(i + 1) % 8]; barrier(CLK_LOCAL_MEM_FENCE);\n",
              text);
        cl_uint first = wanted[0];
        memmove(wanted, wanted + 1, sizeof wanted - sizeof first);
        wanted[GROUP - 1] = first;
    }
    fputs("p[i] = x; }", text);
    assert_int_equal(fclose(text), 0);
    open_device(NULL);
    cl_kernel kernel = build_kernel(source, "", "k");
    run_kernel(kernel, RANGE(GROUP, GROUP), ARRAY(got));
    assert_memory_equal(got, wanted, sizeof got);
    assert_ok(clReleaseKernel(kernel));
    free(source);
}

static size_t mapped_bytes(void)
{
    char line[128];
    FILE *file = fopen("/proc/self/statm", "r");
    assert_non_null(fgets(line, sizeof line, file));
    fclose(file);
    return strtoull(line, NULL, 10) * getpagesize();
}

/* From no room at all upwards, until a build succeeds. */
static void a_build_without_address_space_gives_an_error_code(void)
{
    open_device(NULL);
    cl_program program = make_program("kernel void k(global float *p) { *p = sin(*p); }");
    cl_int status = CL_OUT_OF_HOST_MEMORY;
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_AS, &usual), 0);
    for (rlim_t room = 0; status != CL_SUCCESS && !IS_SANITIZED; room += 1 << 20) {
        assert_int_equal(setrlimit(RLIMIT_AS, &(struct rlimit){mapped_bytes() + room, usual.rlim_max}), 0);
        status = clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
        assert_int_equal(setrlimit(RLIMIT_AS, &usual), 0);
        if (status != CL_SUCCESS)
            assert_status(status, CL_OUT_OF_HOST_MEMORY);
        assert_true(room < 1 << 30);
    }
    assert_ok(clReleaseProgram(program));
    check_answer("answer", 2);
}

static void build_and_launch(int tag)
{
    enum { LAUNCHES = 100 };
    char options[32];
    snprintf(options, sizeof options, "-DTAG=%d", tag);
    cl_kernel kernel =
        build_kernel("kernel void tag(global int *p, int n) { *p = TAG + n; }", options, "tag");
    for (int launch = 0; launch < LAUNCHES; launch++) {
        int got[1] = {0};
        run_kernel(kernel, RANGE(1, 1), ARRAY(got), VALUE(launch));
        assert_int_equal(*got, tag + launch);
    }
    assert_ok(clReleaseKernel(kernel));
}

/* WEFT_TEST_BUILDS asks for a longer run. Machine code lies outside the heap. A leak shows in every stretch
 * of builds, unlike the stack and malloc arena that a thread takes when it first has work. */
static void memory_is_flat_over_many_builds_and_launches(void)
{
    enum { STRETCHES = 5 };
    const int builds = (int)strtol(getenv("WEFT_TEST_BUILDS") ?: "50", NULL, 10);
    alarm(60 + builds);
    setenv("WEFT_CACHE_MB", "0", 1);
    /* Nothing may compile in the background while this counts. A preempted launch would look hot. */
    setenv("WEFT_THREADS", "1", 1);
    setenv("WEFT_SPECIALIZE", "off", 1);
    open_device(NULL);
    int flat_stretches = 0;
    for (int stretch = 0, build = 0; stretch < STRETCHES; stretch++) {
        size_t heap = mallinfo2().uordblks, mapped = mapped_bytes();
        while (build < builds * (stretch + 1) / STRETCHES)
            build_and_launch(build++);
        print_message("after %d builds: heap %zu, mapped %zu\n", build, mallinfo2().uordblks,
                      (size_t)mapped_bytes());
        flat_stretches += mallinfo2().uordblks <= heap + (32 << 10) &&
                          (IS_SANITIZED || mapped_bytes() <= mapped + (1 << 20));
    }
    assert_in_range(flat_stretches, STRETCHES - 2, STRETCHES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_place_for_the_cache_or_none_will_do),
        test_in_child(no_home_is_needed),
        test_in_child(kernels_may_have_any_name),
        test_in_child(a_generated_kernel_with_many_barriers_is_right),
        test_in_child(a_build_without_address_space_gives_an_error_code),
        test_in_child(memory_is_flat_over_many_builds_and_launches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

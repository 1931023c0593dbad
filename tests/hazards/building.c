/* Building in hostile surroundings. Each scenario runs in a new process. */
#include "support/child.h"
#include <glob.h>
#include <limits.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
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
    if (IS_SANITIZED)
        skip_in_child();
    open_device(NULL);
    cl_program program = make_program("kernel void k(global float *p) { *p = sin(*p); }");
    cl_int status = CL_OUT_OF_HOST_MEMORY;
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_AS, &usual), 0);
    for (rlim_t room = 0; status != CL_SUCCESS; room += 1 << 20) {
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

/* Machine code lies outside the heap, in the only executable mappings that have no file. */
static size_t code_bytes(void)
{
    size_t total = 0;
    FILE *maps = fopen("/proc/self/maps", "r");
    for (char line[PATH_MAX], *end; fgets(line, sizeof line, maps);) {
        size_t start = strtoull(line, &end, 16), size = strtoull(end + 1, &end, 16) - start;
        total += end[3] == 'x' && !strpbrk(end, "/[") ? size : 0;
    }
    fclose(maps);
    return total;
}

/* A background thread holds what it compiles, and has a stack and a heap of its own, until it ends. */
static void await_spare_threads(void)
{
    for (bool has_any = true; has_any; usleep(10000)) {
        glob_t names;
        assert_int_equal(glob("/proc/self/task/*/comm", 0, NULL, &names), 0);
        has_any = false;
        for (size_t i = 0; i < names.gl_pathc; i++) {
            char name[32];
            FILE *file = fopen(names.gl_pathv[i], "r");
            has_any |= !file || !fgets(name, sizeof name, file) || strstr(name, "weft-spare");
            if (file)
                fclose(file);
        }
        globfree(&names);
    }
}

/* Every fourth program is launched until it is tuned, and every fifth is in the disk cache, tuned or not. */
static void build_and_launch(int build)
{
    enum { LAUNCHES = 100, ITEMS = 1024 };
    static cl_uint got[ITEMS];
    char options[32];
    int tag = build % 5 == 4 ? build - 4 : build;
    bool is_hot = build % 4 == 0 && tag == build;
    if (is_hot && code_bytes())
        await_spare_threads(); /* or an earlier program's code could go as the tuned code comes */
    snprintf(options, sizeof options, "-DTAG=%d", tag);
    cl_kernel kernel = build_kernel(SOURCE(kernel void tag(global uint * p, uint n) {
                                        uint x = get_global_id(0);
                                        for (uint i = 0; i < n; i++)
                                            x = x * x * (i + 1);
                                        p[get_global_id(0)] = x + TAG;
                                    }),
                                    options, "tag");
    size_t untuned_bytes = SIZE_MAX;
    for (int launch = 0; is_hot ? !launch || code_bytes() <= untuned_bytes : launch < LAUNCHES; launch++) {
        run_kernel(kernel, RANGE(ITEMS, 0), ARRAY(got), VALUE((cl_uint){is_hot && launch ? 10000 : 1}));
        assert_int_equal(*got, tag);
        untuned_bytes = launch ? untuned_bytes : code_bytes();
    }
    assert_ok(clReleaseKernel(kernel));
}

/* A leak shows in every stretch of builds, unlike the stack and malloc arena that a thread takes when it
 * first has work. */
static bool is_memory_flat(int builds, void (*after_build)(void))
{
    enum { STRETCHES = 5 };
    alarm(60 + builds);
    open_device(NULL);
    int flat_stretches = 0;
    for (int stretch = 0, build = 0; stretch < STRETCHES; stretch++) {
        size_t heap = mallinfo2().uordblks, mapped = mapped_bytes(), code = code_bytes();
        for (; build < builds * (stretch + 1) / STRETCHES; after_build())
            build_and_launch(build++);
        await_spare_threads();
        print_message("after %d builds: heap %zu, mapped %zu, code %zu\n", build, mallinfo2().uordblks,
                      mapped_bytes(), code_bytes());
        flat_stretches += mallinfo2().uordblks <= heap + (32 << 10) && mapped_bytes() <= mapped + (1 << 20) &&
                          code_bytes() <= code;
    }
    return flat_stretches >= STRETCHES - 2;
}

static void do_nothing(void)
{
}

/* WEFT_TEST_BUILDS asks for a longer run. */
static void memory_is_flat_over_many_builds_and_launches(void)
{
    if (IS_SANITIZED)
        skip_in_child(); /* they have a heap of their own, and hold on to what is freed */
    assert_true(is_memory_flat((int)strtol(getenv("WEFT_TEST_BUILDS") ?: "50", NULL, 10), do_nothing));
    assert_int_equal(code_bytes(), 0);
}

static void leak_least_code_image(void)
{
    assert_true(mmap(NULL, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);
}

static void that_test_notices_one_leaked_code_image_for_each_build(void)
{
    if (IS_SANITIZED)
        skip_in_child();
    assert_false(is_memory_flat(5, leak_least_code_image));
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
        test_in_child(that_test_notices_one_leaked_code_image_for_each_build),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

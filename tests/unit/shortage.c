/* Fails each allocation, mapping and thread creation of a typical program in turn. The call that meets the
 * failure either copes or gives an error code, and then works when it is made again. The linker sends the
 * driver's calls here: see tests/CMakeLists.txt. Under AddressSanitizer this also finds leaks. */
#include "support/child.h"
#include "support/command_buffers.h"
#include "support/events.h"
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { ITEMS = 1 << 19 };

static const char add_one[] = "kernel void add_one(global int *p) { p[get_global_id(0)]++; }";

static struct shared {
    atomic_int calls, failing_call, errors;
} *shared; /* with the children */
static atomic_bool is_armed;

static bool should_fail(void)
{
    if (!is_armed || ++shared->calls != shared->failing_call)
        return false;
    errno = ENOMEM;
    return true;
}

#define WRAP(type, name, failure, parameters, arguments)          \
    type __real_##name parameters;                                \
    type __wrap_##name parameters                                 \
    {                                                             \
        return should_fail() ? failure : __real_##name arguments; \
    }

WRAP(void *, malloc, NULL, (size_t size), (size))
WRAP(void *, calloc, NULL, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, NULL, (void *old, size_t size), (old, size))
WRAP(void *, aligned_alloc, NULL, (size_t alignment, size_t size), (alignment, size))
WRAP(char *, strdup, NULL, (const char *text), (text))
WRAP(void *, mmap, MAP_FAILED, (void *at, size_t size, int access, int flags, int file, off_t offset),
     (at, size, access, flags, file, offset))
WRAP(int, pthread_create, EAGAIN,
     (pthread_t * thread, const pthread_attr_t *attributes, void *(*function)(void *), void *data),
     (thread, attributes, function, data))

static bool is_shortage(cl_int status)
{
    if (status == CL_SUCCESS)
        return false;
    assert_true(status == CL_OUT_OF_HOST_MEMORY || status == CL_OUT_OF_RESOURCES ||
                status == CL_MEM_OBJECT_ALLOCATION_FAILURE);
    assert_int_equal(shared->errors++, 0);
    return true;
}

#define RETRY(call)           \
    while (is_shortage(call)) \
    continue
#define MAKE(object, function, ...)                                                    \
    for (cl_int status; object = function(__VA_ARGS__, &status), is_shortage(status);) \
    continue

static void count_callback(cl_event event, cl_int status, void *counter)
{
    (void)event, (void)status;
    count_call(counter);
}

/* A command that fails while it runs is reported by the next wait. */
static cl_int fill_and_replay(cl_mem buffer, cl_command_buffer_khr commands, int *values)
{
    cl_int status =
        clEnqueueFillBuffer(queue, buffer, &(int){40}, sizeof(int), 0, ITEMS * sizeof(int), 0, NULL, NULL);
    if (status == CL_SUCCESS)
        status = find_command_buffer_functions().enqueue(0, NULL, commands, 0, NULL, NULL);
    if (status == CL_SUCCESS)
        status = clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, ITEMS * sizeof(int), values, 0, NULL, NULL);
    return status;
}

static void compute(cl_kernel kernel, cl_mem buffer)
{
    static int values[ITEMS];
    struct command_buffer_functions khr = find_command_buffer_functions();
    cl_command_buffer_khr commands;
    cl_mutable_command_khr handle;
    MAKE(commands, khr.create, 1, &queue, NULL);
    RETRY(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    for (int i = 0; i < 2; i++)
        RETRY(khr.ndrange(commands, NULL, NULL, kernel, 1, NULL, &(size_t){ITEMS}, NULL, 0, NULL, NULL,
                          &handle));
    assert_ok(khr.finalize(commands));
    RETRY(fill_and_replay(buffer, commands, values));
    assert_int_equal(values[0], 42);
    assert_int_equal(values[ITEMS - 1], 42);
    assert_ok(khr.release(commands));
}

static void use_events(cl_mem buffer)
{
    static atomic_int calls;
    cl_event gate, event;
    void *mapped;
    MAKE(gate, clCreateUserEvent, context);
    MAKE(mapped, clEnqueueMapBuffer, queue, buffer, CL_FALSE, CL_MAP_READ, 0, 4, 1, &gate, NULL);
    RETRY(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, &event));
    RETRY(clSetEventCallback(event, CL_COMPLETE, count_callback, &calls));
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_true(reaches(&calls, 1));
    release_events(gate, event);
}

static void typical_program(void)
{
    const char *source = add_one;
    cl_program program;
    cl_kernel kernel;
    cl_mem buffer;
    is_armed = true;
    assert_ok(clGetPlatformIDs(1, &platform, NULL) |
              clGetDeviceIDs(NULL, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
    MAKE(context, clCreateContext, NULL, 1, &device, NULL, NULL);
    MAKE(queue, clCreateCommandQueue, context, device, 0);
    MAKE(buffer, clCreateBuffer, context, 0, ITEMS * sizeof(int), NULL);
    MAKE(program, clCreateProgramWithSource, context, 1, &source, NULL);
    RETRY(clBuildProgram(program, 0, NULL, "-DUNUSED", NULL, NULL));
    MAKE(kernel, clCreateKernel, program, "add_one");
    compute(kernel, buffer);
    use_events(buffer);
    assert_ok(clReleaseKernel(kernel) | clReleaseProgram(program) | clReleaseMemObject(buffer));
    close_device(NULL);
}

/* A cache that is new to each child, inside the test's own. */
static void typical_program_with_cold_cache(void)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/%d", getenv("XDG_CACHE_HOME"), shared->failing_call);
    setenv("XDG_CACHE_HOME", folder, 1);
    typical_program();
}

/* The first run fails nothing, and counts the calls. */
static void every_failure_is_an_error_code(void **state)
{
    int reported = 0;
    for (int call = 0; call <= shared->calls; call++) {
        *shared = (struct shared){.failing_call = call};
        if (!succeeds_in_child((void (*)(void))*state))
            fail_msg("the program broke when call %d failed", call);
        reported += shared->errors;
    }
    assert_true(reported >= 10);
}

static void steady_launches_allocate_nothing(void)
{
    if (IS_SANITIZED)
        skip_in_child();
    setenv("WEFT_SPECIALIZE", "off", 1);
    open_device(NULL);
    cl_kernel kernel = build_kernel(add_one, "", "add_one");
    cl_mem buffer = make_buffer(ITEMS * sizeof(int), NULL);
    assert_ok(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    *shared = (struct shared){0};
    /* The caches of the threads that take part fill first. */
    for (int quiet_rounds = 0, rounds = 0; quiet_rounds < 100; rounds++) {
        is_armed = true;
        shared->calls = 0;
        for (int i = 0; i < 20; i++)
            assert_ok(enqueue_range(kernel, RANGE(i ? 64 : ITEMS, 64)));
        assert_ok(clFinish(queue));
        quiet_rounds = shared->calls ? 0 : quiet_rounds + 1;
        assert_true(rounds < 100000);
    }
    assert_ok(clReleaseKernel(kernel) | clReleaseMemObject(buffer));
    close_device(NULL);
}

int main(void)
{
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(every_failure_is_an_error_code, (void *)typical_program),
        cmocka_unit_test_prestate(every_failure_is_an_error_code, (void *)typical_program_with_cold_cache),
        test_in_child(steady_launches_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

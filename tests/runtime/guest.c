/* Whose threads run whose code. Each scenario runs in a new process, so a hang is one failure. */
#include "support/child.h"
#include "support/command_buffers.h"
#include "support/events.h"
#include <fenv.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <ucontext.h>
#include <unistd.h>

enum { ITEMS = 1 << 16 };

/* With WORDS words of stack for each work-item. */
static void launch_and_check(int words)
{
    static int values[ITEMS];
    char options[32];
    snprintf(options, sizeof options, "-DWORDS=%d", words);
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *p, int step) {
                                        int table[WORDS];
                                        for (int i = 0; i < WORDS; i += step)
                                            table[i] = get_global_id(0) + i;
                                        p[get_global_id(0)] = table[get_global_id(0) % 2 * step];
                                    }),
                                    options, "k");
    for (int items = 1; items <= ITEMS && items <= (1 << 26) / words; items *= 16) {
        run_kernel(kernel, RANGE(items, 0), ARRAY(values), VALUE((int){words / 2}));
        for (int i = 0; i < items; i++)
            assert_int_equal(values[i], i + i % 2 * words / 2);
    }
    assert_ok(clReleaseKernel(kernel));
}

/* ---- The application's code ---- */

static pthread_mutex_t application_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_int entered, finished;

static void take_lock(void *unused)
{
    (void)unused;
    entered++;
    pthread_mutex_lock(&application_lock);
    pthread_mutex_unlock(&application_lock);
    finished++;
}

static void take_lock_for_event(cl_event event, cl_int status, void *data)
{
    (void)event, (void)status;
    take_lock(data);
}

static void take_lock_for_buffer(cl_mem buffer, void *data)
{
    (void)buffer;
    take_lock(data);
}

static void destructors_may_take_a_lock_that_the_waiter_holds(void)
{
    open_device(NULL);
    pthread_mutex_lock(&application_lock);
    for (int i = 0; i < 10; i++) {
        cl_mem buffer = make_buffer(ITEMS, NULL);
        cl_mem part =
            clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 4}, NULL);
        cl_event gate = make_user_event();
        assert_ok(clSetMemObjectDestructorCallback(i % 2 ? buffer : part, take_lock_for_buffer, NULL));
        assert_ok(clEnqueueFillBuffer(queue, part, "x", 1, 0, 4, 1, &gate, NULL));
        assert_ok(clReleaseMemObject(buffer) | clReleaseMemObject(part));
        assert_ok(clSetUserEventStatus(gate, CL_COMPLETE) | clFinish(queue) | clReleaseEvent(gate));
    }
    pthread_mutex_unlock(&application_lock);
    assert_true(reaches(&finished, 10));

    cl_mem unused = make_buffer(4, NULL);
    assert_ok(clSetMemObjectDestructorCallback(unused, take_lock_for_buffer, NULL) |
              clReleaseMemObject(unused));
    assert_int_equal(finished, 11);
}

/* With as many native kernels as there are workers, and a callback, all stuck. */
static void blocked_application_code_holds_up_no_launch(void)
{
    enum { WORKERS = 3 };
    setenv("WEFT_THREADS", "3", 1);
    open_device(NULL);
    cl_command_queue other = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event event;
    pthread_mutex_lock(&application_lock);
    assert_ok(clEnqueueMarkerWithWaitList(other, 0, NULL, &event));
    assert_ok(clSetEventCallback(event, CL_COMPLETE, take_lock_for_event, NULL) | clReleaseEvent(event));
    for (int i = 0; i < WORKERS; i++)
        release_events(enqueue_call(other, take_lock, NULL, NULL));
    assert_true(reaches(&entered, WORKERS + 1));

    launch_and_check(2);
    cl_mem buffer = make_buffer(ITEMS, NULL);
    assert_ok(clEnqueueFillBuffer(other, buffer, "x", 1, 0, ITEMS, 0, NULL, &event));
    while (status_of(event) != CL_COMPLETE) /* so a worker has to run it */
        usleep(100);
    pthread_mutex_unlock(&application_lock);
    assert_true(reaches(&finished, WORKERS + 1));
    assert_ok(clReleaseEvent(event) | clReleaseMemObject(buffer) | clReleaseCommandQueue(other));
}

static void blocked_native_kernels_hold_up_no_other(void)
{
    open_device(NULL);
    cl_uint units;
    assert_ok(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    cl_command_queue unordered = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    pthread_mutex_lock(&application_lock);
    for (cl_uint i = 0; i < units + 4; i++)
        release_events(enqueue_call(unordered, take_lock, NULL, NULL));
    atomic_int calls = 0;
    cl_event last = enqueue_call(unordered, count_call, &calls, NULL);
    assert_ok(clWaitForEvents(1, &last));
    assert_int_equal(calls, 1);
    pthread_mutex_unlock(&application_lock);
    assert_ok(clFinish(unordered) | clReleaseEvent(last) | clReleaseCommandQueue(unordered));
}

static void a_blocking_free_waits_for_no_running_stranger(void)
{
    open_device(NULL);
    clHostMemAllocINTEL_fn allocate =
        clGetExtensionFunctionAddressForPlatform(platform, "clHostMemAllocINTEL");
    clMemBlockingFreeINTEL_fn release =
        clGetExtensionFunctionAddressForPlatform(platform, "clMemBlockingFreeINTEL");
    atomic_int *flags =
        clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, 2 * sizeof *flags, 0);
    flags[0] = flags[1] = 0;
    cl_kernel poll = build_kernel(
        "kernel void k(global int *p) { atomic_inc(p); while (!atomic_or(p + 1, 0)); }", "", "k");
    cl_command_queue other = make_queue(0);
    pthread_mutex_lock(&application_lock);
    release_events(enqueue_call(other, take_lock, NULL, NULL));
    assert_ok(clSetKernelArgSVMPointer(poll, 0, flags));
    assert_ok(clEnqueueTask(queue, poll, 0, NULL, NULL));
    assert_true(reaches(&entered, 1) && reaches(&flags[0], 1));

    assert_ok(release(context, allocate(context, NULL, 64, 0, NULL)));
    flags[1] = 1;
    pthread_mutex_unlock(&application_lock);
    assert_ok(clFinish(queue) | clFinish(other) | clReleaseCommandQueue(other) | clReleaseKernel(poll));
    clSVMFree(context, flags);
}

static void use_much_stack(void *thread)
{
    volatile char locals[2 << 20];
    for (size_t i = sizeof locals; i; i -= 1024)
        locals[i - 1] = 1;
    *(pthread_t *)thread = pthread_self();
}

static void use_much_stack_to_free(cl_command_queue on, cl_uint count, void *pointers[], void *thread)
{
    (void)on, (void)count, (void)pointers;
    use_much_stack(thread);
}

static void commands_never_call_the_application_on_its_waiting_thread(void)
{
    open_device(NULL);
    for (int i = 0; i < 20; i++) {
        pthread_t native = pthread_self(), freeing = native;
        release_events(enqueue_call(queue, use_much_stack, &native, NULL));
        assert_ok(clEnqueueSVMFree(queue, 0, NULL, use_much_stack_to_free, &freeing, 0, NULL, NULL));
        assert_ok(clFinish(queue));
        assert_false(pthread_equal(native, pthread_self()) || pthread_equal(freeing, pthread_self()));
    }
}

/* Each buffer starts on one sub-device and goes on to the other, which is busy with the other buffer. */
static void command_buffers_may_cross_between_sub_devices(void)
{
    enum { BYTES = 4 << 20 };
    open_device(NULL);
    struct command_buffer_functions khr = find_command_buffer_functions();
    cl_device_id parts[2];
    const cl_device_partition_property one_each[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 1, 0, 0};
    if (clCreateSubDevices(device, one_each, 2, parts, NULL) != CL_SUCCESS)
        skip_in_child();
    context = clCreateContext(NULL, 2, parts, NULL, NULL, NULL);
    static cl_command_queue queues[2][2];
    static cl_command_buffer_khr commands[2];
    for (int i = 0; i < 2; i++) {
        for (int j = 0; j < 2; j++)
            queues[i][j] = clCreateCommandQueue(context, parts[i ^ j], 0, NULL);
        commands[i] = khr.create(2, queues[i], NULL, NULL);
        for (int j = 0; j < 2; j++)
            assert_ok(khr.fill(commands[i], queues[i][j], NULL, make_buffer(BYTES, NULL), "x", 1, 0, BYTES, 0,
                               NULL, NULL, NULL));
        assert_ok(khr.finalize(commands[i]));
    }
    for (int round = 0; round < 50; round++) {
        cl_event events[2];
        for (int i = 0; i < 2; i++)
            assert_ok(khr.enqueue(0, NULL, commands[i], 0, NULL, &events[i]));
        while (status_of(events[0]) != CL_COMPLETE || status_of(events[1]) != CL_COMPLETE)
            usleep(100);
        release_events(events[0], events[1]);
    }
}

/* ---- The application's threads ---- */

static uintptr_t stack_start, stack_size;
static atomic_int stops, strays, is_done;

static void note_stack(int number)
{
    (void)number;
    stops++;
    strays += (uintptr_t)__builtin_frame_address(0) - stack_start >= stack_size;
}

static void *build_and_launch(void *unused)
{
    pthread_attr_t attributes;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, (void **)&stack_start, &stack_size);
    pthread_attr_destroy(&attributes);
    stops = 1;
    launch_and_check(2);
    launch_and_check(4 << 20); /* more than the thread has */
    is_done = true;
    return unused;
}

/* As a conservative collector does. */
static void signals_find_a_thread_on_its_own_stack(void)
{
    open_device(NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = note_stack, .sa_flags = SA_RESTART}, NULL);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, build_and_launch, NULL), 0);
    for (; !is_done; usleep(200))
        if (stops)
            pthread_kill(thread, SIGUSR1);
    pthread_join(thread, NULL);
    assert_true(stops > 1);
    assert_int_equal(strays, 0);
}

enum { COROUTINE_STACK = 64 << 10 };

static void launch_with_stacks_of_all_sizes(void)
{
    for (int words = 100; words <= 100000; words *= 10)
        launch_and_check(words);
}

static void run_coroutine(void *stack)
{
    if (IS_SANITIZED)
        skip_in_child(); /* they need to be told of each switch */
    open_device(NULL);
    ucontext_t caller, coroutine;
    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = COROUTINE_STACK};
    coroutine.uc_link = &caller;
    makecontext(&coroutine, launch_with_stacks_of_all_sizes, 0);
    assert_int_equal(swapcontext(&caller, &coroutine), 0);
}

static void a_coroutine_is_not_taken_to_have_its_threads_stack(void)
{
    run_coroutine(allocate_guarded(COROUTINE_STACK));
}

static void a_coroutine_may_lie_inside_its_threads_stack(void)
{
    enum { BELOW = 1 << 20 };
    char memory[BELOW + COROUTINE_STACK];
    memset(memory, 'x', BELOW);
    run_coroutine(memory + BELOW);
    for (size_t i = 0; i < BELOW; i++)
        assert_int_equal(memory[i], 'x');
}

static void printf_rounds_to_nearest_in_any_mode(void)
{
    open_device(NULL);
    cl_kernel kernel = build_kernel("kernel void k(float x) { printf(\"%.1f %.1e|\", x, -x); }", "", "k");
    FILE *sink = tmpfile();
    assert_true(dup2(fileno(sink), STDOUT_FILENO) >= 0);
    const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        fesetround(modes[i]);
        run_kernel(kernel, RANGE(1, 1), VALUE((float){i < 2 ? 2.53125F : 2.59375F}));
        assert_int_equal(fegetround(), modes[i]);
    }
    char text[64] = "";
    assert_true(pread(fileno(sink), text, sizeof text - 1, 0) > 0);
    assert_string_equal(text, "2.5 -2.5e+00|2.5 -2.5e+00|2.6 -2.6e+00|");
    assert_ok(clReleaseKernel(kernel));
}

static long page_faults(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_minflt;
}

/* The page faults of one launch, if they are fewer than `least`. */
static long min_faults(long least, cl_kernel kernel, cl_mem buffer)
{
    long before = page_faults();
    run_kernel(kernel, RANGE(4096, 4096), VALUE(buffer), VALUE((int){1000}));
    long faults = page_faults() - before;
    return faults < least ? faults : least;
}

/* Its group keeps over 256 MiB across a barrier, and each round needs a little more, as a new variant may. */
static void a_large_workspace_is_not_faulted_in_again(void)
{
    enum { FEW_FAULTS = 1000, FEW_WITH_A_COMPILE = 10000 }; /* of some 80,000 pages */
    const char *source = SOURCE(kernel void k(global int *p, int step) {
        int table[LENGTH];
        for (int i = 0; i < LENGTH; i += step)
            table[i] = i;
        barrier(CLK_GLOBAL_MEM_FENCE);
        p[get_global_id(0)] = table[p[get_global_id(0)]];
    });
    setenv("WEFT_SPECIALIZE", "off", 1);
    open_device(NULL);
    cl_mem buffer = make_buffer(4096 * sizeof(int), NULL);
    /* A launch that is slow to be awaited may go to a worker, which has a workspace of its own. */
    long first = LONG_MAX, again = LONG_MAX;
    for (int round = 0; round < 6 && (first > FEW_WITH_A_COMPILE || again > FEW_FAULTS); round++) {
        char options[32];
        snprintf(options, sizeof options, "-DLENGTH=%d", 20000 + 64 * round);
        cl_kernel kernel = build_kernel(source, options, "k");
        first = min_faults(first, kernel, buffer);
        again = min_faults(again, kernel, buffer);
        assert_ok(clReleaseKernel(kernel));
    }
    assert_in_range(first, 0, FEW_WITH_A_COMPILE);
    assert_in_range(again, 0, FEW_FAULTS);
    assert_ok(clReleaseMemObject(buffer));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_child(destructors_may_take_a_lock_that_the_waiter_holds),
        test_in_child(blocked_application_code_holds_up_no_launch),
        test_in_child(blocked_native_kernels_hold_up_no_other),
        test_in_child(a_blocking_free_waits_for_no_running_stranger),
        test_in_child(commands_never_call_the_application_on_its_waiting_thread),
        test_in_child(command_buffers_may_cross_between_sub_devices),
        test_in_child(signals_find_a_thread_on_its_own_stack),
        test_in_child(a_coroutine_is_not_taken_to_have_its_threads_stack),
        test_in_child(a_coroutine_may_lie_inside_its_threads_stack),
        test_in_child(printf_rounds_to_nearest_in_any_mode),
        test_in_child(a_large_workspace_is_not_faulted_in_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

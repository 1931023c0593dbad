/* Living in someone else's process. Each scenario runs in a new process, which must end cleanly. */
#include "support/child.h"
#include "support/events.h"
#include <dirent.h>
#include <dlfcn.h>
#include <fenv.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ITEMS = 1 << 11 };

static const char source[] = SOURCE(kernel void third(global float *p, int step) {
    float table[40000];
    for (int i = 0; i < 40000; i += step)
        table[i] = p[get_global_id(0)];
    p[get_global_id(0)] = table[get_global_id(0) % 2 * step] / 3;
});

/* Builds and runs a kernel with a large stack, whose results show the rounding mode. */
static void use_driver(void)
{
    static float values[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        values[i] = 1;
    cl_kernel kernel = build_kernel(source, "-cl-fp32-correctly-rounded-divide-sqrt", "third");
    run_kernel(kernel, RANGE(ITEMS, 16), ARRAY(values), VALUE((int){20000}));
    assert_ok(clReleaseKernel(kernel));
    for (int i = 0; i < ITEMS; i++)
        assert_true(values[i] == 0x1.555556p-2f);
}

static void open_and_use_driver(void)
{
    open_device(NULL);
    use_driver();
}

static void count_callback(cl_event event, cl_int status, void *counter)
{
    (void)event, (void)status;
    count_call(counter);
}

static void use_callback(void)
{
    atomic_int calls = 0;
    cl_event event = enqueue_call(queue, count_call, &calls, NULL);
    assert_ok(clSetEventCallback(event, CL_COMPLETE, count_callback, &calls) | clReleaseEvent(event));
    assert_true(reaches(&calls, 2));
}

static bool file_mentions(const char *path, const char *text)
{
    FILE *file = fopen(path, "r");
    bool found = false;
    for (char line[1024]; file && !found && fgets(line, sizeof line, file);)
        found = strstr(line, text);
    if (file)
        fclose(file);
    return found;
}

/* Calls `visit` with the status file of each of the driver's lasting threads, and counts them. */
static int visit_driver_threads(void (*visit)(const char *path, pid_t thread))
{
    int count = 0;
    DIR *folder = opendir("/proc/self/task");
    for (const struct dirent *entry; (entry = readdir(folder));) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "/proc/self/task/%s/status", entry->d_name);
        if (!file_mentions(path, "weft-worker") && !file_mentions(path, "weft-callbacks"))
            continue;
        count++;
        if (visit)
            visit(path, (pid_t)strtol(entry->d_name, NULL, 10));
    }
    closedir(folder);
    return count;
}

static uint64_t status_field(const char *path, const char *name, int base)
{
    uint64_t value = 0;
    FILE *file = fopen(path, "r");
    for (char line[256]; fgets(line, sizeof line, file);)
        if (!strncmp(line, name, strlen(name)))
            value = strtoull(line + strlen(name), NULL, base);
    fclose(file);
    return value;
}

static void opening_loads_and_starts_nothing(void)
{
    open_device(NULL);
    char text[4096];
    assert_ok(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof text, text, NULL));
    assert_ok(clGetDeviceInfo(device, CL_DEVICE_PARTITION_AFFINITY_DOMAIN, sizeof text, text, NULL));
    assert_ok(clGetDeviceInfo(device, CL_DEVICE_COMPILER_AVAILABLE, sizeof text, text, NULL));
    assert_false(file_mentions("/proc/self/maps", "libhwloc"));
    assert_false(file_mentions("/proc/self/maps", "libweft-compiler"));
    assert_int_equal(visit_driver_threads(NULL), 0);
}

static void check_blocked_signals(const char *path, pid_t thread)
{
    (void)thread;
    uint64_t blocked = status_field(path, "SigBlk:", 16);
    assert_true(blocked >> (SIGINT - 1) & blocked >> (SIGTERM - 1) & blocked >> (SIGCHLD - 1) & 1);
    assert_false(blocked >> (SIGSEGV - 1) & 1);
}

static void signals_stay_with_the_host(void)
{
    const uint64_t ordinary = (UINT64_C(1) << 31) - 1; /* the next ones are the C library's own */
    uint64_t caught = status_field("/proc/self/status", "SigCgt:", 16);
    open_and_use_driver();
    use_callback();
    assert_int_equal(status_field("/proc/self/status", "SigCgt:", 16) & ordinary, caught & ordinary);
    assert_true(visit_driver_threads(check_blocked_signals) >= 2);
}

static void *use_with_other_rounding(void *unused)
{
    fesetround(FE_DOWNWARD);
    use_driver();
    cl_device_partition_property by_node[] = {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN,
                                              CL_DEVICE_AFFINITY_DOMAIN_NUMA, 0};
    clCreateSubDevices(device, by_node, 0, NULL, NULL); /* loads hwloc, unless there is only one CPU */
    assert_int_equal(fegetround(), FE_DOWNWARD);
    return unused;
}

static void a_small_stack_and_another_rounding_mode_do_not_matter(void)
{
    open_device(NULL);
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN + (32 << 10));
    assert_int_equal(pthread_create(&thread, &attributes, use_with_other_rounding, NULL), 0);
    pthread_join(thread, NULL);
}

static void keep_workers_busy(void)
{
    static atomic_int calls;
    for (int i = 0; i < 20000; i++) {
        if (i % 100)
            assert_ok(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
        else
            release_events(enqueue_call(queue, count_call, &calls, NULL));
    }
    assert_ok(clFlush(queue));
}

static void use_in_child(void)
{
    open_and_use_driver();
    use_callback();
}

static void a_forked_child_can_work(void)
{
    if (IS_SANITIZED)
        skip_in_child();
    open_and_use_driver();
    use_callback();
    for (int i = 0; i < 12; i++) {
        keep_workers_busy();
        assert_true(succeeds_in_child(use_in_child));
    }
    use_driver();
}

static void calls_from_atexit_work(void)
{
    atexit(use_in_child); /* registered first, so it runs after anything that the driver registers */
    open_and_use_driver();
    close_device(NULL);
}

static void exit_with_work_in_flight(void)
{
    open_device(NULL);
    cl_kernel kernel = build_kernel("kernel void spin(volatile global int *p) { while (!*p); }", "", "spin");
    cl_mem never_set = make_buffer(sizeof(int), NULL);
    cl_event event;
    assert_ok(clSetKernelArg(kernel, 0, sizeof never_set, &never_set) |
              clEnqueueTask(queue, kernel, 0, NULL, &event));
    while (status_of(event) != CL_RUNNING)
        sched_yield();
    keep_workers_busy();
    exit(EXIT_SUCCESS);
}

static void dlclose_leaves_running_threads_their_code(void)
{
    void *library = dlopen(BUILD_FOLDER "/libweft.so", RTLD_NOW | RTLD_LOCAL);
#define DIRECT(function) ((__typeof__(function) *)dlsym(library, #function))
    assert_ok(DIRECT(clGetDeviceIDs)(NULL, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
    context = DIRECT(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
    queue = DIRECT(clCreateCommandQueue)(context, device, 0, NULL);
    static atomic_int calls;
    cl_event event;
    assert_ok(DIRECT(clEnqueueMarker)(queue, &event));
    assert_ok(DIRECT(clSetEventCallback)(event, CL_COMPLETE, count_callback, &calls));
    assert_ok(DIRECT(clReleaseEvent)(event));
    assert_int_equal(dlclose(library), 0);
    assert_true(reaches(&calls, 1));
    assert_true(file_mentions("/proc/self/maps", "libweft.so"));
}

static cpu_set_t one_cpu;

static void check_affinity(const char *path, pid_t thread)
{
    (void)path;
    cpu_set_t allowed;
    assert_int_equal(sched_getaffinity(thread, sizeof allowed, &allowed), 0);
    assert_true(CPU_EQUAL(&allowed, &one_cpu));
}

static void it_stays_inside_the_affinity_mask(void)
{
    if (IS_SANITIZED || is_emulated())
        skip_in_child(); /* a sanitizer's own thread may be there already, with the old mask */
    CPU_SET(sched_getcpu(), &one_cpu);
    assert_int_equal(sched_setaffinity(0, sizeof one_cpu, &one_cpu), 0);
    use_in_child();
    cl_uint units;
    assert_ok(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    assert_int_equal(units, 1);
    assert_int_equal(visit_driver_threads(check_affinity), 2);
}

static void nap(void *unused)
{
    (void)unused;
    usleep(500);
}

/* With more calls than CPUs, a thread stands by, and is still there when the last call ends. */
static void a_forked_child_can_call_on_an_idle_queue(void)
{
    if (IS_SANITIZED)
        skip_in_child();
    open_device(NULL);
    cl_uint units;
    assert_ok(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    cl_command_queue unordered = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    for (cl_uint i = 0; i < 6 * units; i++)
        assert_ok(clEnqueueNativeKernel(unordered, nap, NULL, 0, 0, NULL, NULL, 0, NULL, NULL));
    assert_ok(clFinish(unordered));
    pid_t child = fork();
    if (!child) {
        alarm(10);
        _exit(clEnqueueNativeKernel(unordered, nap, NULL, 0, 0, NULL, NULL, 0, NULL, NULL) ||
              clFinish(unordered));
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static cl_program shared_program;
static cl_mem shared_buffer;

static cl_int use_shared_objects(void)
{
    cl_uint count;
    clSVMFree(context, clSVMAlloc(context, 0, 64, 0));
    return clReleaseKernel(clCreateKernel(shared_program, "k", NULL)) |
           clGetProgramInfo(shared_program, CL_PROGRAM_NUM_DEVICES, sizeof count, &count, NULL) |
           (clEnqueueUnmapMemObject(queue, shared_buffer, &count, 0, NULL, NULL) != CL_INVALID_VALUE);
}

static void *keep_using_shared_objects(void *unused)
{
    while (use_shared_objects() == CL_SUCCESS)
        continue;
    return unused;
}

static void a_forked_child_can_use_objects_that_another_thread_was_using(void)
{
    if (IS_SANITIZED)
        skip_in_child();
    open_device(NULL);
    shared_program = build_program("kernel void k(void) {}", "");
    shared_buffer = make_buffer(64, NULL);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, keep_using_shared_objects, NULL), 0);
    for (int i = 0; i < 100; i++) {
        pid_t child = fork();
        if (!child) {
            alarm(10);
            _exit(use_shared_objects() != CL_SUCCESS);
        }
        int status;
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_int_equal(status, 0);
    }
}

static void CL_CALLBACK end_process(cl_event event, cl_int status, void *unused)
{
    (void)event, (void)unused;
    _exit(status);
}

static void a_forked_child_calls_the_callbacks_that_it_inherits(void)
{
    if (IS_SANITIZED)
        skip_in_child();
    open_device(NULL);
    cl_event event = clCreateUserEvent(context, NULL);
    assert_ok(clSetEventCallback(event, CL_COMPLETE, end_process, NULL));
    pid_t child = fork();
    if (!child) {
        clSetUserEventStatus(event, CL_COMPLETE);
        sleep(10);
        _exit(EXIT_FAILURE);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void leave_address_space(rlim_t bytes)
{
    rlim_t limit = status_field("/proc/self/status", "VmSize:", 10) * 1024 + bytes;
    assert_int_equal(setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit}), 0);
}

static void a_limit_on_address_space_gives_an_error_code(void)
{
    if (IS_SANITIZED || is_emulated())
        skip_in_child();
    open_and_use_driver();
    leave_address_space(200 << 20);
    cl_int status;
    assert_null(clCreateBuffer(context, 0, 400 << 20, NULL, &status));
    assert_status(status, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    use_callback();
}

static void groups_that_wait_for_each_other_all_run_or_none_does(void)
{
    if (IS_SANITIZED)
        skip_in_child();
    open_and_use_driver();
    cl_kernel relay = build_kernel(SOURCE(kernel void relay(global int *turn, int at) {
                                       volatile int table[1 << 25];
                                       table[at] = 1;
                                       while (atomic_or(turn, 0) < get_group_id(0))
                                           continue;
                                       for (volatile int i = 0; i < 1 << 20; i++)
                                           continue;
                                       atomic_add(turn, table[at]);
                                   }),
                                   "", "relay");
    int turn = 0;
    cl_mem buffer = make_buffer(sizeof turn, &turn);
    assert_ok(clSetKernelArg(relay, 0, sizeof buffer, &buffer) |
              clSetKernelArg(relay, 1, sizeof turn, &turn));
    assert_ok(enqueue_range(relay, RANGE(1, 1)) | clFinish(queue));
    leave_address_space(100 << 20);
    assert_ok(enqueue_range(relay, RANGE(32, 1)));
    cl_int status = clFinish(queue);
    assert_ok(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof turn, &turn, 0, NULL, NULL));
    assert_status(status, turn == 1 ? CL_OUT_OF_RESOURCES : CL_SUCCESS);
    assert_true(turn == 1 || turn == 33);
}

/* There is room for the workspaces of two threads, 256 MB each of stack and of scratch, but not of three. */
static void groups_that_wait_and_fit_once_fit_again(void)
{
    if (IS_SANITIZED)
        skip_in_child();
    open_and_use_driver();
    cl_kernel pair = build_kernel(SOURCE(kernel void pair(global int *turn, int at) {
                                      volatile int table[1 << 26];
                                      table[at] = 1;
                                      while (atomic_or(turn, 0) % 2 != get_group_id(0))
                                          continue;
                                      atomic_add(turn, table[at]);
                                  }),
                                  "-cl-opt-disable", "pair");
    int turn = 0;
    cl_mem buffer = make_buffer(sizeof turn, &turn);
    assert_ok(clSetKernelArg(pair, 0, sizeof buffer, &buffer) | clSetKernelArg(pair, 1, sizeof turn, &turn));
    leave_address_space(1500 << 20);
    for (int i = 0; i < 4; i++) {
        assert_ok(enqueue_range(pair, RANGE(2, 1)) | clFinish(queue));
        if (i == 1) /* a lone group runs in its thread's own workspace, which must not stay in the way */
            assert_ok(enqueue_range(pair, RANGE(1, 1)) | clFinish(queue));
    }
    assert_ok(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof turn, &turn, 0, NULL, NULL));
    assert_int_equal(turn, 9);
}

static void a_pending_marker_keeps_no_freed_memory(void)
{
    if (IS_SANITIZED)
        skip_in_child();
    open_and_use_driver();
    clHostMemAllocINTEL_fn allocate =
        clGetExtensionFunctionAddressForPlatform(platform, "clHostMemAllocINTEL");
    clMemBlockingFreeINTEL_fn release =
        clGetExtensionFunctionAddressForPlatform(platform, "clMemBlockingFreeINTEL");
    cl_event gate = clCreateUserEvent(context, NULL);
    assert_ok(clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL));
    leave_address_space(400 << 20);
    for (int i = 0; i < 100; i++) {
        void *memory = allocate(context, NULL, 20 << 20, 0, NULL);
        assert_non_null(memory);
        assert_ok(release(context, memory));
    }
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE) | clFinish(queue));
}

static uint64_t activity;

static void add_activity(const char *path, pid_t thread)
{
    (void)thread;
    static uint64_t times_awake;
    activity += status_field(path, "voluntary_ctxt_switches:", 10);
    if (!file_mentions(path, "(sleeping)"))
        activity += ++times_awake;
}

static void idle_threads_never_wake(void)
{
    use_in_child();
    cl_event never_set = make_user_event();
    assert_ok(clEnqueueBarrierWithWaitList(queue, 1, &never_set, NULL) | clFlush(queue));
    uint64_t before;
    do { /* until the scenario's time is up, if they keep waking */
        before = activity;
        activity = 0;
        usleep(50000);
        visit_driver_threads(add_activity);
    } while (activity != before);
    assert_ok(clSetUserEventStatus(never_set, CL_COMPLETE) | clReleaseEvent(never_set));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_child(opening_loads_and_starts_nothing),
        test_in_child(signals_stay_with_the_host),
        test_in_child(a_small_stack_and_another_rounding_mode_do_not_matter),
        test_in_child(a_forked_child_can_work),
        test_in_child(a_forked_child_can_use_objects_that_another_thread_was_using),
        test_in_child(a_forked_child_can_call_on_an_idle_queue),
        test_in_child(a_forked_child_calls_the_callbacks_that_it_inherits),
        test_in_child(calls_from_atexit_work),
        test_in_child(exit_with_work_in_flight),
        test_in_child(dlclose_leaves_running_threads_their_code),
        test_in_child(it_stays_inside_the_affinity_mask),
        test_in_child(groups_that_wait_for_each_other_all_run_or_none_does),
        test_in_child(groups_that_wait_and_fit_once_fit_again),
        test_in_child(a_pending_marker_keeps_no_freed_memory),
        test_in_child(a_limit_on_address_space_gives_an_error_code),
        test_in_child(idle_threads_never_wake),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

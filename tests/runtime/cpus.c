/* Which CPUs the device has, and how many of them a launch gets. Each scenario runs in a new process. */
#include "support/child.h"
#include "support/events.h"
#include <dirent.h>
#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_THREADS = 512 };

static cl_uint compute_units(void)
{
    cl_uint units;
    assert_ok(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    return units;
}

static int list_threads(pid_t threads[MAX_THREADS])
{
    int count = 0;
    DIR *folder = opendir("/proc/self/task");
    for (const struct dirent *entry; count < MAX_THREADS && (entry = readdir(folder));)
        count += (threads[count] = (pid_t)strtol(entry->d_name, NULL, 10)) != 0;
    closedir(folder);
    return count;
}

/* ---- Bound threads ---- */

static cpu_set_t given;

static void bind_to_one_cpu(void)
{
    cpu_set_t one = {0};
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
}

static void need_several_cpus(void)
{
    if (CPU_COUNT(&given) < 2)
        skip_in_child();
}

/* Starts the driver's threads, and checks that they may use these CPUs and no others. */
static void check_driver_uses(const cpu_set_t *wanted)
{
    pid_t threads[MAX_THREADS];
    cpu_set_t used = {0};
    assert_ok(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL) | clFinish(queue));
    while (!CPU_EQUAL(&used, wanted)) { /* until the scenario's time is up, if they never do */
        usleep(1000);
        CPU_ZERO(&used);
        for (int i = list_threads(threads); i--;) {
            cpu_set_t own;
            if (sched_getaffinity(threads[i], sizeof own, &own) == 0)
                CPU_OR(&used, &used, &own);
        }
    }
}

static void binding_the_main_thread_later_changes_nothing(void)
{
    need_several_cpus();
    open_device(NULL);
    bind_to_one_cpu();
    check_driver_uses(&given);
}

static void *sleep_for_ever(void *unused)
{
    for (;;)
        pause();
    return unused;
}

static void other_threads_keep_their_cpus_in_the_device(void)
{
    need_several_cpus();
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, sleep_for_ever, NULL), 0);
    bind_to_one_cpu();
    open_device(NULL);
    assert_true(compute_units() > 1);
}

static void load_openmp_that_binds(void)
{
    cpu_set_t own;
    setenv("OMP_PROC_BIND", "true", 1);
    assert_non_null(dlopen("libgomp.so.1", RTLD_NOW));
    assert_int_equal(sched_getaffinity(0, sizeof own, &own), 0);
    assert_int_equal(CPU_COUNT(&own), 1);
}

static void openmp_does_not_shrink_the_device(void)
{
    need_several_cpus();
    load_openmp_that_binds();
    open_device(NULL);
    assert_true(compute_units() > 1);
    check_driver_uses(&given);
}

static void openmp_does_not_widen_a_binding_of_the_process(void)
{
    need_several_cpus();
    if (IS_SANITIZED)
        skip_in_child(); /* a sanitizer's own thread may be there already, with the old mask */
    bind_to_one_cpu();
    load_openmp_that_binds();
    open_device(NULL);
    assert_int_equal(compute_units(), 1);
}

/* ---- Wide launches ---- */

static const char source[] = SOURCE(
    kernel void churn(global uint *p, uint rounds) {
        uint x = get_global_id(0);
        for (uint i = 0; i < rounds; i++)
            x = x * x + (x >> 5) + i;
        p[get_global_id(0)] = x;
    }

    kernel void look_back(global int *done, int round) {
        size_t group = get_group_id(0);
        if (get_local_id(0) == 0) {
            while (group && atomic_or(&done[group - 1], 0) != round) {
            }
            atomic_xchg(&done[group], round);
        }
    }

    kernel void meet(global int *arrived, int expected) {
        if (get_local_id(0) == 0) {
            atomic_inc(arrived);
            while (atomic_or(arrived, 0) < expected) {
            }
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    });

/* The kernel's clock of a thread's CPU time. */
static double cpu_seconds_of(pid_t thread)
{
    struct timespec time = {0};
    clock_gettime((clockid_t)(~(unsigned)thread << 3 | 6), &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Counts the threads that had at least a quarter of an equal share among 64. */
static int threads_used(cl_kernel kernel, cl_mem buffer, struct range range, cl_uint rounds)
{
    pid_t threads[MAX_THREADS];
    double times[MAX_THREADS], total = 0;
    int count = list_threads(threads), used = 0;
    for (int i = 0; i < count; i++)
        times[i] = cpu_seconds_of(threads[i]);
    run_kernel(kernel, range, VALUE(buffer), VALUE(rounds));
    for (int i = 0; i < count; i++)
        total += times[i] = fmax(cpu_seconds_of(threads[i]) - times[i], 0);
    for (int i = 0; i < count; i++)
        used += times[i] > total / 64 / 4;
    return used;
}

/* Each group outlasts a time slice, since the threads may have far fewer CPUs. */
static void a_heavy_launch_is_spread_whatever_was_guessed(void)
{
    setenv("WEFT_THREADS", "64", 1);
    open_device(NULL);
    cl_mem buffer = make_buffer(16384 * sizeof(cl_uint), NULL);
    assert_ok(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL) | clFinish(queue));
    const struct range ranges[] = {RANGE(64, 1), RANGE(4096, 64), RANGE(16384, 64)};
    const cl_uint rounds[] = {8000000, 1500000, 400000};
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        cl_kernel kernel = build_kernel(source, "", "churn");
        assert_in_range(threads_used(kernel, buffer, ranges[i], rounds[i]), 48, MAX_THREADS);
        for (int light = 0; light < 20; light++)
            threads_used(kernel, buffer, ranges[i], light);
        /* By now it is tuned, and its vectors run four times as fast. */
        assert_in_range(threads_used(kernel, buffer, ranges[i], rounds[i] * (i ? 4 : 1)), 48, MAX_THREADS);
        assert_ok(clReleaseKernel(kernel));
    }
}

enum { MEETINGS = 10 };

static void *hold_meetings(void *program)
{
    cl_command_queue own = make_queue(0);
    cl_kernel kernel = make_kernel(program, "meet");
    cl_mem arrived = make_buffer(sizeof(int), NULL);
    assert_ok(clSetKernelArg(kernel, 0, sizeof arrived, &arrived));
    for (int round = 0, expected = 0; round < MEETINGS; round++) {
        size_t groups = compute_units() - round % 2, local = round % 3 ? 16 : 1, global = groups * local;
        expected += (int)groups;
        assert_ok(clSetKernelArg(kernel, 1, sizeof expected, &expected));
        assert_ok(clEnqueueNDRangeKernel(own, kernel, 1, NULL, &global, &local, 0, NULL, NULL));
        assert_ok(round % 4 ? clFinish(own) : clFlush(own));
    }
    assert_ok(clReleaseMemObject(arrived) | clReleaseKernel(kernel) | clFinish(own) |
              clReleaseCommandQueue(own));
    return NULL;
}

/* The kernel is tuned meanwhile, and each queue's launches want every worker. */
static void groups_that_wait_for_each_other_run_side_by_side(void)
{
    setenv("WEFT_THREADS", "4", 1);
    open_device(NULL);
    cl_program program = build_program(source, "");
    hold_meetings(program);
    pthread_t threads[3];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, hold_meetings, program), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
}

/* The launches of the queues take each other's workers. */
static void groups_may_wait_for_earlier_ones(void)
{
    enum { QUEUES = 4, GROUPS = 512, ROUNDS = 10 };
    open_device(NULL);
    cl_kernel kernel = build_kernel(source, "", "look_back");
    cl_command_queue queues[QUEUES];
    cl_mem flags[QUEUES];
    int done[GROUPS] = {0};
    for (int i = 0; i < QUEUES; i++) {
        queues[i] = make_queue(0);
        flags[i] = make_buffer(sizeof done, done);
    }
    for (int round = 1; round <= ROUNDS; round++) {
        for (int i = 0; i < QUEUES; i++) {
            assert_ok(clSetKernelArg(kernel, 0, sizeof(cl_mem), &flags[i]) |
                      clSetKernelArg(kernel, 1, sizeof round, &round));
            assert_ok(clEnqueueNDRangeKernel(queues[i], kernel, 1, NULL, &(size_t){(size_t)GROUPS * 16},
                                             &(size_t){16}, 0, NULL, NULL));
            assert_ok(clFlush(queues[i]));
        }
        for (int i = 0; i < QUEUES; i++) {
            assert_ok(clEnqueueReadBuffer(queues[i], flags[i], CL_TRUE, 0, sizeof done, done, 0, NULL, NULL));
            assert_int_equal(done[GROUPS - 1], round);
        }
    }
    for (int i = 0; i < QUEUES; i++)
        assert_ok(clReleaseMemObject(flags[i]) | clReleaseCommandQueue(queues[i]));
    assert_ok(clReleaseKernel(kernel));
}

int main(void)
{
    sched_getaffinity(0, sizeof given, &given);
    const struct CMUnitTest tests[] = {
        test_in_child(binding_the_main_thread_later_changes_nothing),
        test_in_child(other_threads_keep_their_cpus_in_the_device),
        test_in_child(openmp_does_not_shrink_the_device),
        test_in_child(openmp_does_not_widen_a_binding_of_the_process),
        test_in_child(a_heavy_launch_is_spread_whatever_was_guessed),
        test_in_child(groups_that_wait_for_each_other_run_side_by_side),
        test_in_child(groups_may_wait_for_earlier_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

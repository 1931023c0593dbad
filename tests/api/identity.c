/* The device's UUID, as processes with different settings see it. */
#include "support/child.h"
#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { PLAIN, BOUND, CAPPED, WIDE, FIRST_PART, SECOND_PART, VIEW_COUNT };

static cl_uchar (*uuids)[CL_UUID_SIZE_KHR]; /* shared with the children */

static void note(cl_device_id of, unsigned view)
{
    assert_ok(clGetDeviceInfo(of, CL_DEVICE_UUID_KHR, sizeof *uuids, uuids[view], NULL));
}

static void plain(void)
{
    open_device(NULL);
    note(device, PLAIN);
    assert_int_equal(uuids[PLAIN][6] >> 4, 8);
    assert_int_equal(uuids[PLAIN][8] >> 6, 2);
}

static void bound_to_one_cpu(void)
{
    cpu_set_t one = {0};
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    open_device(NULL);
    note(device, BOUND);
    assert_memory_equal(uuids[BOUND], uuids[PLAIN], sizeof *uuids);
}

static void with_a_narrower_instruction_set(void)
{
    setenv("WEFT_ISA", "sse4.2", 1);
    open_device(NULL);
    note(device, CAPPED);
    assert_memory_equal(uuids[CAPPED], uuids[PLAIN], sizeof *uuids);
}

static void with_more_threads_and_in_parts(void)
{
    setenv("WEFT_THREADS", "6", 1);
    open_device(NULL);
    cl_device_id parts[2];
    assert_ok(clCreateSubDevices(device, (cl_device_partition_property[]){CL_DEVICE_PARTITION_EQUALLY, 3, 0},
                                 2, parts, NULL));
    note(device, WIDE);
    note(parts[0], FIRST_PART);
    note(parts[1], SECOND_PART);
    assert_memory_equal(uuids[WIDE], uuids[PLAIN], sizeof *uuids);
    assert_memory_not_equal(uuids[FIRST_PART], uuids[PLAIN], sizeof *uuids);
    assert_memory_not_equal(uuids[FIRST_PART], uuids[SECOND_PART], sizeof *uuids);

    assert_ok(clCreateSubDevices(
        parts[0], (cl_device_partition_property[]){CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0}, 1, parts, NULL));
    assert_status(clCreateSubDevices(parts[0],
                                     (cl_device_partition_property[]){CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0},
                                     1, parts, NULL),
                  CL_INVALID_DEVICE_PARTITION_COUNT);
}

int main(void)
{
    uuids = mmap(NULL, VIEW_COUNT * sizeof *uuids, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    const struct CMUnitTest tests[] = {
        test_in_child(plain),
        test_in_child(bound_to_one_cpu),
        test_in_child(with_a_narrower_instruction_set),
        test_in_child(with_more_threads_and_in_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Sub-devices and the pool on machines that hwloc makes up. */
#include "support/child.h"
#include "support/events.h"
#include <stdio.h>
#include <stdlib.h>

enum { MAX_PARTS = 256, BY_DOMAIN = CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN };

static void open_machine(const char *variable, const char *description, const char *cpus)
{
    setenv(variable, description, 1);
    setenv("WEFT_THREADS", cpus, 1);
    open_device(NULL);
}

static cl_uint units_of(cl_device_id of)
{
    cl_uint units;
    assert_ok(clGetDeviceInfo(of, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    return units;
}

/* Checks the sizes of the parts, where a last size stands for all the rest, and returns the last part. */
static cl_device_id split(cl_device_id parent, const cl_device_partition_property *how, cl_uint count,
                          const cl_uint *sizes)
{
    cl_device_id parts[MAX_PARTS];
    cl_uint made;
    assert_ok(clCreateSubDevices(parent, how, MAX_PARTS, parts, &made));
    assert_int_equal(made, count);
    for (cl_uint i = 0; i < count; i++, sizes += sizes[1] != 0) {
        assert_int_equal(units_of(parts[i]), *sizes);
        if (i + 1 < count)
            assert_ok(clReleaseDevice(parts[i]));
    }
    return parts[count - 1];
}

#define HOW(...) ((cl_device_partition_property[]){__VA_ARGS__, 0})
#define SIZES(...) ((cl_uint[]){__VA_ARGS__, 0})

/* Takes the device. */
static void check_work_on(cl_device_id part)
{
    enum { ITEMS = 1 << 18 };
    static int counts[ITEMS], rounds;
    close_device(NULL);
    device = part;
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = make_queue(0);
    cl_kernel kernel =
        build_kernel("kernel void count(global int *p) { p[get_global_id(0)]++; }", "", "count");
    run_kernel(kernel, RANGE(ITEMS, 64), ARRAY(counts));
    rounds++;
    for (int i = 0; i < ITEMS; i++)
        assert_int_equal(counts[i], rounds);

    atomic_int calls = 0;
    release_events(enqueue_call(queue, count_call, &calls, NULL));
    assert_true(reaches(&calls, 1));
    assert_ok(clReleaseKernel(kernel) | clReleaseDevice(part));
}

static void eight_nodes_of_32_cpus(void)
{
    open_machine("HWLOC_SYNTHETIC", "pack:2 numa:4 l3:2 l2:8 l1d:1 core:1 pu:2", "256");
    cl_device_id root = device;
    assert_int_equal(units_of(root), 256);
    check_work_on(root);
    cl_device_id node = split(root, HOW(BY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_NUMA), 8, SIZES(32));
    cl_device_id cache =
        split(node, HOW(BY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE), 2, SIZES(16));
    cl_device_partition_property chosen[3];
    assert_ok(clGetDeviceInfo(cache, CL_DEVICE_PARTITION_TYPE, sizeof chosen, chosen, NULL));
    assert_int_equal(chosen[1], CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE);
    assert_status(
        clCreateSubDevices(cache, HOW(BY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_NUMA), 0, NULL, &(cl_uint){0}),
        CL_INVALID_VALUE);
    check_work_on(node);
    check_work_on(split(cache, HOW(BY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE), 8, SIZES(2)));
    check_work_on(cache);
    check_work_on(split(root, HOW(CL_DEVICE_PARTITION_EQUALLY, 100), 2, SIZES(100)));
    check_work_on(split(root, HOW(CL_DEVICE_PARTITION_BY_COUNTS, 200, 55, 1, 0), 3, SIZES(200, 55, 1)));
}

/* Writes an object that holds the CPUs [first, first + count), and leaves it open. */
static void open_object(FILE *xml, const char *type, int first, int count)
{
    unsigned cpus = ((1U << count) - 1) << first;
    fprintf(xml,
            "<object type=%s cpuset=\"0x%x\" complete_cpuset=\"0x%x\" nodeset=\"0x1\" "
            "complete_nodeset=\"0x1\">\n",
            type, cpus, cpus);
}

/* Two large cores of two threads each, and four small cores that share one second-level cache. */
static void hybrid_cores(void)
{
    FILE *xml = tmpfile();
    fputs("<?xml version=\"1.0\"?>\n<topology version=\"2.0\">\n", xml);
    open_object(xml, "\"Machine\" os_index=\"0\" allowed_cpuset=\"0xff\" allowed_nodeset=\"0x1\"", 0, 8);
    open_object(xml, "\"NUMANode\" os_index=\"0\"", 0, 8);
    fputs("</object>\n", xml);
    for (int first = 0, count; first < 8; first += count) {
        count = first < 4 ? 2 : 4;
        open_object(xml, "\"L2Cache\" depth=\"2\"", first, count);
        for (int cpu = first; cpu < first + count; cpu++) {
            char type[32];
            snprintf(type, sizeof type, "\"PU\" os_index=\"%d\"", cpu);
            open_object(xml, type, cpu, 1);
            fputs("</object>\n", xml);
        }
        fputs("</object>\n", xml);
    }
    fputs("</object>\n</topology>\n", xml);
    fflush(xml);

    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(xml));
    open_machine("HWLOC_XMLFILE", path, "8");
    check_work_on(
        split(device, HOW(BY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE), 3, SIZES(2, 2, 4)));
}

static void impossible_partitions_are_refused(void)
{
    open_machine("HWLOC_SYNTHETIC", "pu:4", "4");
    cl_device_id part;
    cl_uint count;
    assert_status(clCreateSubDevices(device, NULL, 0, NULL, &count), CL_INVALID_VALUE);
    assert_status(clCreateSubDevices(device, HOW(CL_DEVICE_PARTITION_EQUALLY, 0), 0, NULL, &count),
                  CL_INVALID_VALUE);
    assert_status(clCreateSubDevices(device, HOW(CL_DEVICE_PARTITION_EQUALLY, 4), 0, NULL, &count),
                  CL_DEVICE_PARTITION_FAILED);
    assert_status(clCreateSubDevices(device, HOW(CL_DEVICE_PARTITION_EQUALLY, 2), 1, &part, NULL),
                  CL_INVALID_VALUE);
    assert_status(clCreateSubDevices(device, HOW(CL_DEVICE_PARTITION_BY_COUNTS, 3, 2, 0), 0, NULL, &count),
                  CL_INVALID_DEVICE_PARTITION_COUNT);
    assert_status(clCreateSubDevices(device, HOW(BY_DOMAIN, 3), 0, NULL, &count), CL_INVALID_VALUE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_child(eight_nodes_of_32_cpus),
        test_in_child(hybrid_cores),
        test_in_child(impossible_partitions_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

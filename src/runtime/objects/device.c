/* The platform, its one device, and that device's sub-devices. */
#include "runtime/objects/device.h"
#include "devices/cpu/machine.h"
#include "devices/cpu/topology.h"
#include "util/settings.h"
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Their one reference is never released. */
static struct _cl_platform_id platform = {{.type = OBJECT_PLATFORM, .counts = OBJECT_ONE_REFERENCE}};
static struct _cl_device_id root = {.object = {.type = OBJECT_DEVICE, .counts = OBJECT_ONE_REFERENCE}};

cl_platform_id platform_get(void)
{
    return &platform;
}

void platform_set_dispatch(const void *dispatch, void *dispatch_data)
{
    platform.object.dispatch = root.object.dispatch = dispatch;
    platform.object.dispatch_data = root.object.dispatch_data = dispatch_data;
}

static void count_root_cpus(void)
{
    root.cpus.count = machine()->cpu_count;
}

cl_device_id device_root(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    machine(); /* first, since it may use the dynamic loader and `once` is a lock */
    pthread_once(&once, count_root_cpus);
    return &root;
}

cl_device_type device_type(void)
{
    if (strcasecmp(settings()->device_type, "gpu") == 0)
        return CL_DEVICE_TYPE_GPU;
    return strcasecmp(settings()->device_type, "accelerator") == 0 ? CL_DEVICE_TYPE_ACCELERATOR
                                                                   : CL_DEVICE_TYPE_CPU;
}

cl_device_affinity_domain device_affinity_domains(cl_device_id device)
{
    cl_device_affinity_domain domains = device->cpus.count > 1 ? DEVICE_AFFINITY_DOMAINS : 0;
    for (; device->parent; device = device->parent)
        if (device->partition[0] == CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN)
            domains &= ~(2 * device->partition[1] - 1); /* wider domains have lower bits */
    return domains == CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE ? 0 : domains;
}

bool devices_share_nodes(const cl_device_id *devices, cl_uint count)
{
    struct place *places = count > 1 ? malloc(machine()->cpu_count * sizeof *places) : NULL;
    if (!places)
        return count <= 1;
    topology_find_places(places, machine()->cpu_count, true);
    bool are_same = true;
    for (cl_uint i = 1; i < count; i++) {
        struct cpu_share a = devices[0]->cpus, b = devices[i]->cpus;
        are_same &= places[a.first].domains[DOMAIN_NUMA] == places[b.first].domains[DOMAIN_NUMA] &&
                    places[a.first + a.count - 1].domains[DOMAIN_NUMA] ==
                        places[b.first + b.count - 1].domains[DOMAIN_NUMA];
    }
    free(places);
    return are_same;
}

static void destroy_part(struct object *object)
{
    cl_device_id device = (cl_device_id)object;
    object_drop(&device->parent->object);
    free(device);
}

cl_device_id device_create_part(cl_device_id parent, struct cpu_share cpus,
                                const cl_device_partition_property *partition, size_t partition_size)
{
    cl_device_id device = malloc(sizeof *device + partition_size);
    if (!device)
        return NULL;
    object_init(&device->object, OBJECT_DEVICE, destroy_part);
    object_hold(&parent->object);
    device->parent = parent;
    device->cpus = cpus;
    device->partition = memcpy(device + 1, partition, partition_size);
    device->partition_size = partition_size;
    return device;
}

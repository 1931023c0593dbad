/* clCreateSubDevices. Workers are numbered in topology order, so every kind of partition cuts the parent's
 * run of workers into shorter runs. */
#include "api/handles.h"
#include "devices/cpu/machine.h"
#include "devices/cpu/topology.h"
#include "runtime/objects/device.h"
#include "runtime/watch/leaks.h"
#include <stdlib.h>

struct plan {
    unsigned count;
    unsigned short sizes[MAX_CPUS];
    const cl_device_partition_property *properties; /* as the sub-devices will report them */
    size_t property_count;
    cl_device_partition_property chosen_domain[3];
};

static const cl_device_affinity_domain domain_bits[DOMAIN_COUNT] = {
    [DOMAIN_NUMA] = CL_DEVICE_AFFINITY_DOMAIN_NUMA,
    [DOMAIN_L3] = CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE,
    [DOMAIN_L2] = CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE,
    [DOMAIN_L1] = CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE,
};

static cl_int plan_equally(struct cpu_share cpus, struct plan *plan)
{
    cl_device_partition_property size = plan->properties[1];
    if (size <= 0)
        return FAIL(NULL, CL_INVALID_VALUE, "a sub-device needs at least one compute unit");
    if (size >= cpus.count)
        return FAIL(NULL, size == cpus.count ? CL_DEVICE_PARTITION_FAILED : CL_INVALID_DEVICE_PARTITION_COUNT,
                    "a part needs fewer than the device's %u compute units", cpus.count);
    while (plan->count < cpus.count / size)
        plan->sizes[plan->count++] = size;
    plan->property_count = 3;
    return CL_SUCCESS;
}

static cl_int plan_by_counts(struct cpu_share cpus, struct plan *plan)
{
    if (cpus.count == 1)
        return FAIL(NULL, CL_INVALID_DEVICE_PARTITION_COUNT,
                    "a device of one compute unit has no sub-devices");
    unsigned left = cpus.count;
    for (const cl_device_partition_property *size = plan->properties + 1; *size; size++) {
        if (*size < 0 || *size > left)
            return FAIL(NULL, CL_INVALID_DEVICE_PARTITION_COUNT,
                        "the counts must be positive, and add up to at most %u", cpus.count);
        left -= plan->sizes[plan->count++] = *size;
    }
    if (!plan->count)
        return FAIL(NULL, CL_INVALID_DEVICE_PARTITION_COUNT, "the list of counts is empty");
    plan->property_count = plan->count + 3;
    return CL_SUCCESS;
}

static void cut_at_domains(const struct place *places, unsigned count, enum domain domain, struct plan *plan)
{
    plan->count = 0;
    for (unsigned i = 0; i < count; i++) {
        if (i == 0 || places[i].domains[domain] != places[i - 1].domains[domain])
            plan->sizes[plan->count++] = 0;
        plan->sizes[plan->count - 1]++;
    }
    plan->chosen_domain[1] = (cl_device_partition_property)domain_bits[domain];
}

static cl_int plan_by_domain(cl_device_id parent, struct plan *plan)
{
    cl_device_affinity_domain wanted = plan->properties[1];
    if (!is_power_of_two(wanted) || !(wanted & device_affinity_domains(parent)))
        return FAIL(NULL, CL_INVALID_VALUE, "0x%x is not one of the device's affinity domains",
                    (unsigned)wanted);
    struct place *places = malloc(machine()->cpu_count * sizeof *places);
    if (!places)
        return FAIL_NO_MEMORY(NULL);
    topology_find_places(places, machine()->cpu_count, true);
    for (enum domain domain = 0; domain < DOMAIN_COUNT && plan->count < 2; domain++)
        if (wanted == domain_bits[domain] || wanted == CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE)
            cut_at_domains(places + parent->cpus.first, parent->cpus.count, domain, plan);
    free(places);
    plan->property_count = 3;
    return CL_SUCCESS;
}

static cl_int make_plan(cl_device_id parent, struct plan *plan)
{
    switch (plan->properties ? plan->properties[0] : 0) {
    case CL_DEVICE_PARTITION_EQUALLY:
        return plan_equally(parent->cpus, plan);
    case CL_DEVICE_PARTITION_BY_COUNTS:
        return plan_by_counts(parent->cpus, plan);
    case CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN:
        return plan_by_domain(parent, plan);
    default:
        return FAIL(NULL, CL_INVALID_VALUE, "the properties name no way to partition");
    }
}

static cl_int create_parts(cl_device_id parent, const struct plan *plan, cl_device_id *parts)
{
    const cl_device_partition_property *properties =
        plan->chosen_domain[1] ? plan->chosen_domain : plan->properties;
    unsigned first = parent->cpus.first;
    watch_begin();
    for (unsigned i = 0; i < plan->count; first += plan->sizes[i++]) {
        parts[i] = device_create_part(parent, (struct cpu_share){first, plan->sizes[i]}, properties,
                                      plan->property_count * sizeof *properties);
        if (!parts[i]) {
            while (i--)
                object_release(&parts[i]->object);
            return FAIL_NO_MEMORY(NULL);
        }
        leaks_watch(&parts[i]->object, "a sub-device");
    }
    return CL_SUCCESS;
}

cl_int clCreateSubDevices(cl_device_id parent, const cl_device_partition_property *properties, cl_uint room,
                          cl_device_id *parts, cl_uint *part_count)
{
    if (!object_is(parent, OBJECT_DEVICE))
        return invalid_handle(OBJECT_DEVICE);
    struct plan plan = {.properties = properties, .chosen_domain = {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN}};
    cl_int status = make_plan(parent, &plan);
    if (status != CL_SUCCESS)
        return status;
    if (properties[plan.property_count - 1])
        return FAIL(NULL, CL_INVALID_VALUE, "the properties must end after one way to partition");
    if (parts && room < plan.count)
        return FAIL(NULL, CL_INVALID_VALUE, "there is room for %u of the %u sub-devices", room, plan.count);
    if (part_count)
        *part_count = plan.count;
    return parts ? create_parts(parent, &plan, parts) : CL_SUCCESS;
}

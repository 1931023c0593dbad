/* The platform, its one device, and that device's sub-devices. */
#pragma once
#include "devices/cpu/pool.h"
#include "runtime/objects/object.h"

/* The limits that the device reports. machine() has those that depend on the machine. */
enum {
    DEVICE_VERSION = 310,
    DEVICE_MEMORY_ALIGNMENT = 128, /* in bytes */
    DEVICE_MAX_PARAMETER_SIZE = 4096,
    DEVICE_MAX_CONSTANT_ARGUMENTS = 512,
    DEVICE_MAX_CONSTANT_BUFFER = 64 << 20,
    DEVICE_MAX_VARIABLE_SIZE = 256 << 20,
    DEVICE_PRINTF_BUFFER_SIZE = 16 << 20,

    DEVICE_MAX_IMAGE_ARGUMENTS = 128,
    DEVICE_MAX_SAMPLERS = 128,
    DEVICE_MAX_IMAGE_2D = 16384,
    DEVICE_MAX_IMAGE_3D = 2048,
    DEVICE_MAX_IMAGE_ARRAY = 2048,
    DEVICE_MAX_IMAGE_BUFFER = 1 << 27,
    DEVICE_IMAGE_PITCH_ALIGNMENT = 1, /* in pixels, like the next */
    DEVICE_IMAGE_BASE_ALIGNMENT = 1,

    DEVICE_MAX_PIPE_ARGUMENTS = 16,
    DEVICE_MAX_PIPE_RESERVATIONS = 1,
    DEVICE_MAX_PIPE_PACKET = 1024,

    DEVICE_QUEUE_PREFERRED_SIZE = 4 << 20, /* of a queue on the device, like the next three */
    DEVICE_QUEUE_MAX_SIZE = 64 << 20,
    DEVICE_MAX_QUEUES = 16,
    DEVICE_MAX_EVENTS = 65536,

    DEVICE_QUEUE_FLAGS = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE,
    DEVICE_AFFINITY_DOMAINS = CL_DEVICE_AFFINITY_DOMAIN_NUMA | CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE |
                              CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE | CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE |
                              CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE,
    DEVICE_MUTABLE_FIELDS = CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR | CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR |
                            CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR | CL_MUTABLE_DISPATCH_ARGUMENTS_KHR |
                            CL_MUTABLE_DISPATCH_EXEC_INFO_KHR,
};

struct _cl_platform_id {
    struct object object;
};

struct _cl_device_id {
    struct object object;
    struct cpu_share cpus;
    cl_device_id parent;                     /* held; NULL for the root */
    cl_device_partition_property *partition; /* how it was made from its parent */
    size_t partition_size;                   /* in bytes */
};

cl_platform_id platform_get(void);

/* Sets the loader's two words, which every object made afterwards inherits. */
void platform_set_dispatch(const void *dispatch, void *dispatch_data);

cl_device_id device_root(void);

/* A CPU, unless WEFT_DEVICE_TYPE has it stand in for another kind. */
cl_device_type device_type(void);

/* Those that it can be partitioned by: only those inside any that it was cut from. */
cl_device_affinity_domain device_affinity_domains(cl_device_id device);

/* Whether they all lie on the same NUMA nodes, so that pages which one has placed suit the others. */
bool devices_share_nodes(const cl_device_id *devices, cl_uint count);

/* A sub-device, with a copy of `partition`. NULL if memory is short. */
cl_device_id device_create_part(cl_device_id parent, struct cpu_share cpus,
                                const cl_device_partition_property *partition, size_t partition_size);

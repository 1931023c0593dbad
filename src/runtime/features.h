/* The one list of what the device offers. Queries and the compiler's options derive from it. */
#pragma once
#include <stdbool.h>

/* X(name, major, minor, patch) */
#define DEVICE_EXTENSIONS(X)                           \
    X(cl_khr_icd, 2, 0, 1)                             \
    X(cl_khr_byte_addressable_store, 1, 0, 0)          \
    X(cl_khr_command_buffer, 0, 9, 8)                  \
    X(cl_khr_command_buffer_mutable_dispatch, 0, 9, 5) \
    X(cl_khr_semaphore, 1, 0, 0)                       \
    X(cl_khr_3d_image_writes, 1, 0, 0)                 \
    X(cl_khr_depth_images, 1, 0, 0)                    \
    X(cl_khr_image2d_from_buffer, 1, 0, 0)             \
    X(cl_khr_mipmap_image, 1, 0, 0)                    \
    X(cl_khr_mipmap_image_writes, 1, 0, 0)             \
    X(cl_khr_srgb_image_writes, 1, 0, 0)               \
    X(cl_ext_buffer_device_address, 1, 0, 2)           \
    X(cl_intel_unified_shared_memory, 1, 1, 0)         \
    X(cl_khr_create_command_queue, 1, 0, 0)            \
    X(cl_khr_device_uuid, 1, 0, 0)                     \
    X(cl_khr_extended_versioning, 1, 0, 0)             \
    X(cl_khr_suggested_local_work_size, 1, 0, 0)       \
    X(cl_khr_fp64, 1, 0, 0)

/* X(name). Queries about images, pipes, sub-groups, device enqueue and the like follow these. */
#define DEVICE_C_FEATURES(X)        \
    X(__opencl_c_images)            \
    X(__opencl_c_3d_image_writes)   \
    X(__opencl_c_read_write_images) \
    X(__opencl_c_fp64)              \
    X(__opencl_c_int64)

/* Both lists, separated by spaces: compile_request.extensions. */
extern const char device_extensions_and_features[];

/* Whether either list has this name. It searches, so keep it off fast paths. */
bool device_offers(const char *name);

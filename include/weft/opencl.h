/* The whole OpenCL API as Weft implements it: the packaged Khronos headers, and what is newer than they
 * are. A newer token has its Khronos name with WEFT_ for CL_, so it cannot clash with any header. */
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#define CL_ENABLE_BETA_EXTENSIONS
#include <CL/cl.h>
#include <CL/cl_ext.h>

enum {
    /* OpenCL 3.1 and cl_khr_spirv_queries */
    WEFT_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS = 0x12B9,
    WEFT_DEVICE_SPIRV_EXTENSIONS = 0x12BA,
    WEFT_DEVICE_SPIRV_CAPABILITIES = 0x12BB,

    /* cl_khr_initialize_memory */
    WEFT_CONTEXT_MEMORY_INITIALIZE_LOCAL_KHR = 1 << 0,
    WEFT_CONTEXT_MEMORY_INITIALIZE_PRIVATE_KHR = 1 << 1,

    /* cl_khr_kernel_clock */
    WEFT_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR = 0x1076,
    WEFT_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR = 1 << 0,
    WEFT_DEVICE_KERNEL_CLOCK_SCOPE_WORK_GROUP_KHR = 1 << 1,
    WEFT_DEVICE_KERNEL_CLOCK_SCOPE_SUB_GROUP_KHR = 1 << 2,

    /* cl_ext_float_atomics */
    WEFT_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT = 0x4231,
    WEFT_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT = 0x4232,
    WEFT_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT = 0x4233,

    /* cl_ext_buffer_device_address */
    WEFT_MEM_DEVICE_PRIVATE_ADDRESS_EXT = 0x5000,
    WEFT_MEM_DEVICE_ADDRESS_EXT = 0x5001,
    WEFT_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT = 0x5002,

    /* cl_ext_immutable_memory_objects */
    WEFT_MEM_IMMUTABLE_EXT = 1 << 6,

    /* cl_ext_image_unorm_int_2_101010 */
    WEFT_UNORM_INT_2_101010_EXT = 0x10E5,

    /* cl_khr_external_memory 1.0 */
    WEFT_MEM_DEVICE_HANDLE_LIST_KHR = 0x2051,
    WEFT_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR = 0x2052,

    /* cl_khr_semaphore 1.0 */
    WEFT_SEMAPHORE_DEVICE_HANDLE_LIST_KHR = 0x2053,

    /* cl_khr_command_buffer 0.9.8 */
    WEFT_COMMAND_BUFFER_CONTEXT_KHR = 0x1299,
    WEFT_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR = 0x129A,

    /* cl_khr_command_buffer_multi_device 0.9.2 */
    WEFT_PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR = 0x0908,
    WEFT_COMMAND_BUFFER_PLATFORM_UNIVERSAL_SYNC_KHR = 1 << 0,
    WEFT_COMMAND_BUFFER_PLATFORM_REMAP_QUEUES_KHR = 1 << 1,
    WEFT_COMMAND_BUFFER_PLATFORM_AUTOMATIC_REMAP_KHR = 1 << 2,
    WEFT_DEVICE_COMMAND_BUFFER_NUM_SYNC_DEVICES_KHR = 0x12AB,
    WEFT_DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR = 0x12AC,
    WEFT_COMMAND_BUFFER_CAPABILITY_MULTIPLE_QUEUE_KHR = 1 << 4,
    WEFT_COMMAND_BUFFER_DEVICE_SIDE_SYNC_KHR = 1 << 2,

    /* cl_khr_command_buffer_mutable_dispatch 0.9.5 */
    WEFT_COMMAND_BUFFER_STATE_FINALIZED_KHR = 2,
    WEFT_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR = 0,
    WEFT_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR = 0x12A2,
    WEFT_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR = 0x12B7,
    WEFT_MUTABLE_DISPATCH_ASSERTS_KHR = 0x12B8,
    WEFT_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR = 1 << 0,

    /* cl_intel_global_variable_access */
    WEFT_COMMAND_READ_GLOBAL_VARIABLE_INTEL = 0x418E,
    WEFT_COMMAND_WRITE_GLOBAL_VARIABLE_INTEL = 0x418F,

    /* The state of a command-buffer in flight, under WEFT_COMMAND_BUFFER_PENDING=1. */
    WEFT_COMMAND_BUFFER_STATE_PENDING_KHR = 2,
};

/* cl_mutable_dispatch_config_khr as of 0.9.5. */
struct weft_mutable_dispatch_config {
    cl_mutable_command_khr command;
    cl_uint num_args, num_svm_args, num_exec_infos, work_dim;
    const cl_mutable_dispatch_arg_khr *arg_list, *arg_svm_list;
    const cl_mutable_dispatch_exec_info_khr *exec_info_list;
    const size_t *global_work_offset, *global_work_size, *local_work_size;
};

/* clGetDeviceInfo. Answers that are one number stand in a table. */
#include "api/handles.h"
#include "api/memory_properties.h"
#include "api/platform.h"
#include "api/spirv_info.h"
#include "devices/cpu/machine.h"
#include "runtime/objects/device.h"
#include "runtime/objects/features.h"
#include "runtime/store/compiler_library.h"
#include "runtime/store/digest.h"
#include "util/settings.h"

enum {
    IEEE_ARITHMETIC = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO |
                      CL_FP_ROUND_TO_INF | CL_FP_FMA,
    ALL_SVM = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER |
              CL_DEVICE_SVM_FINE_GRAIN_SYSTEM | CL_DEVICE_SVM_ATOMICS,
    ALL_USM = CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL | CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL |
              CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL |
              CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL,
    ALL_RECORDING = CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR |
                    CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR |
                    CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR |
                    WEFT_COMMAND_BUFFER_CAPABILITY_MULTIPLE_QUEUE_KHR,
    ALL_ATOMICS = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                  CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
                  CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES,
    ALL_FLOAT_ATOMICS = 0x70007, /* load and store, add, and min and max, on global and on local memory */
    ALL_CLOCKS = WEFT_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR | WEFT_DEVICE_KERNEL_CLOCK_SCOPE_WORK_GROUP_KHR |
                 WEFT_DEVICE_KERNEL_CLOCK_SCOPE_SUB_GROUP_KHR,
};

static const struct fixed_answer {
    cl_device_info name;
    size_t size;
    uint64_t value;
} fixed_answers[] = {
#define FIXED(name, type, value) {name, sizeof(type), value}
    FIXED(CL_DEVICE_VENDOR_ID, cl_uint, 0), /* Weft has neither a PCI nor a Khronos vendor id */
    FIXED(CL_DEVICE_AVAILABLE, cl_bool, CL_TRUE),
    FIXED(CL_DEVICE_ADDRESS_BITS, cl_uint, 64),
    FIXED(CL_DEVICE_ENDIAN_LITTLE, cl_bool, CL_TRUE),
    FIXED(CL_DEVICE_ERROR_CORRECTION_SUPPORT, cl_bool, CL_FALSE),
    FIXED(CL_DEVICE_PROFILING_TIMER_RESOLUTION, size_t, 1),
    FIXED(CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, cl_bool, CL_TRUE),
    FIXED(CL_DEVICE_LUID_VALID_KHR, cl_bool, CL_FALSE),
    FIXED(CL_DEVICE_LUID_KHR, cl_uchar[CL_LUID_SIZE_KHR], 0),
    FIXED(CL_DEVICE_NODE_MASK_KHR, cl_uint, 0),

    FIXED(CL_DEVICE_EXECUTION_CAPABILITIES, cl_bitfield, CL_EXEC_KERNEL | CL_EXEC_NATIVE_KERNEL),
    FIXED(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, cl_bitfield, DEVICE_QUEUE_FLAGS),
    FIXED(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, cl_uint, 3),
    FIXED(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, cl_bool, CL_TRUE),
    FIXED(CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR, cl_version, CL_MAKE_VERSION(2, 0, 0)),
    FIXED(CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT, cl_version, CL_MAKE_VERSION(1, 0, 0)),
    FIXED(CL_DEVICE_MAX_PARAMETER_SIZE, size_t, DEVICE_MAX_PARAMETER_SIZE),
    FIXED(CL_DEVICE_MAX_CONSTANT_ARGS, cl_uint, DEVICE_MAX_CONSTANT_ARGUMENTS),
    FIXED(CL_DEVICE_PRINTF_BUFFER_SIZE, size_t, DEVICE_PRINTF_BUFFER_SIZE),

    /* Work-items fill the lanes, as on a GPU. Applications that take these for a hint to use vector types,
     * such as hashcat, would run no faster and take many times as long to compile. */
    FIXED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, cl_uint, 1),
    FIXED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT, cl_uint, 1),
    FIXED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, cl_uint, 1),
    FIXED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, cl_uint, 1),
    FIXED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, cl_uint, 1),
    FIXED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, cl_uint, 1),
    FIXED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, cl_uint, 1),
    FIXED(CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR, cl_uint, 1),
    FIXED(CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT, cl_uint, 1),
    FIXED(CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, cl_uint, 1),
    FIXED(CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG, cl_uint, 1),
    FIXED(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, cl_uint, 1),
    FIXED(CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, cl_uint, 1),
    FIXED(CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, cl_uint, 1),
    FIXED(CL_DEVICE_SINGLE_FP_CONFIG, cl_bitfield, IEEE_ARITHMETIC | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
    FIXED(CL_DEVICE_DOUBLE_FP_CONFIG, cl_bitfield, IEEE_ARITHMETIC),
    FIXED(CL_DEVICE_HALF_FP_CONFIG, cl_bitfield, IEEE_ARITHMETIC),

    FIXED(CL_DEVICE_HOST_UNIFIED_MEMORY, cl_bool, CL_TRUE),
    FIXED(CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint, DEVICE_MEMORY_ALIGNMENT * 8),
    FIXED(CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, cl_uint, DEVICE_MEMORY_ALIGNMENT),
    FIXED(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, cl_uint, CL_READ_WRITE_CACHE),
    FIXED(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, cl_uint, CACHE_LINE),
    FIXED(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, cl_ulong, DEVICE_MAX_CONSTANT_BUFFER),
    FIXED(CL_DEVICE_SVM_CAPABILITIES, cl_bitfield, ALL_SVM),
    FIXED(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, cl_bitfield, ALL_ATOMICS),
    FIXED(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, cl_bitfield, ALL_ATOMICS | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM),
    FIXED(CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, cl_uint, 0),
    FIXED(CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, cl_uint, 0),
    FIXED(CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, cl_uint, 0),
    FIXED(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, size_t, DEVICE_MAX_VARIABLE_SIZE),
    FIXED(CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, size_t, DEVICE_MAX_VARIABLE_SIZE),
    FIXED(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, cl_bool, CL_TRUE),
    FIXED(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, cl_bool, CL_TRUE),
    FIXED(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, cl_bool, CL_TRUE),

    FIXED(CL_DEVICE_IMAGE_SUPPORT, cl_bool, CL_TRUE),
    FIXED(CL_DEVICE_MAX_READ_IMAGE_ARGS, cl_uint, DEVICE_MAX_IMAGE_ARGUMENTS),
    FIXED(CL_DEVICE_MAX_WRITE_IMAGE_ARGS, cl_uint, DEVICE_MAX_IMAGE_ARGUMENTS),
    FIXED(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, cl_uint, DEVICE_MAX_IMAGE_ARGUMENTS),
    FIXED(CL_DEVICE_MAX_SAMPLERS, cl_uint, DEVICE_MAX_SAMPLERS),
    FIXED(CL_DEVICE_IMAGE2D_MAX_WIDTH, size_t, DEVICE_MAX_IMAGE_2D),
    FIXED(CL_DEVICE_IMAGE2D_MAX_HEIGHT, size_t, DEVICE_MAX_IMAGE_2D),
    FIXED(CL_DEVICE_IMAGE3D_MAX_WIDTH, size_t, DEVICE_MAX_IMAGE_3D),
    FIXED(CL_DEVICE_IMAGE3D_MAX_HEIGHT, size_t, DEVICE_MAX_IMAGE_3D),
    FIXED(CL_DEVICE_IMAGE3D_MAX_DEPTH, size_t, DEVICE_MAX_IMAGE_3D),
    FIXED(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, size_t, DEVICE_MAX_IMAGE_ARRAY),
    FIXED(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, size_t, DEVICE_MAX_IMAGE_BUFFER),
    FIXED(CL_DEVICE_IMAGE_PITCH_ALIGNMENT, cl_uint, DEVICE_IMAGE_PITCH_ALIGNMENT),
    FIXED(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, cl_uint, DEVICE_IMAGE_BASE_ALIGNMENT),

    FIXED(CL_DEVICE_PIPE_SUPPORT, cl_bool, CL_TRUE),
    FIXED(CL_DEVICE_MAX_PIPE_ARGS, cl_uint, DEVICE_MAX_PIPE_ARGUMENTS),
    FIXED(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, cl_uint, DEVICE_MAX_PIPE_RESERVATIONS),
    FIXED(CL_DEVICE_PIPE_MAX_PACKET_SIZE, cl_uint, DEVICE_MAX_PIPE_PACKET),

    FIXED(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, cl_bitfield,
          CL_DEVICE_QUEUE_SUPPORTED | CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT),
    FIXED(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, cl_bitfield, DEVICE_QUEUE_FLAGS),
    FIXED(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, cl_uint, DEVICE_QUEUE_PREFERRED_SIZE),
    FIXED(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, cl_uint, DEVICE_QUEUE_MAX_SIZE),
    FIXED(CL_DEVICE_MAX_ON_DEVICE_QUEUES, cl_uint, DEVICE_MAX_QUEUES),
    FIXED(CL_DEVICE_MAX_ON_DEVICE_EVENTS, cl_uint, DEVICE_MAX_EVENTS),

    FIXED(CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR, cl_bitfield, ALL_RECORDING),
    FIXED(WEFT_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR, cl_bitfield, DEVICE_QUEUE_FLAGS),
    FIXED(CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR, cl_bitfield, 0),
    FIXED(WEFT_DEVICE_COMMAND_BUFFER_NUM_SYNC_DEVICES_KHR, cl_uint, 1),
    FIXED(CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR, cl_bitfield, DEVICE_MUTABLE_FIELDS),
    FIXED(CL_DEVICE_SEMAPHORE_TYPES_KHR, cl_semaphore_type_khr, CL_SEMAPHORE_TYPE_BINARY_KHR),

    FIXED(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, cl_bitfield, ALL_USM),
    FIXED(CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL, cl_bitfield, ALL_USM),
    FIXED(CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, cl_bitfield, ALL_USM),
    FIXED(CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, cl_bitfield, ALL_USM),
    FIXED(CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL, cl_bitfield, ALL_USM),
    FIXED(WEFT_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT, cl_bitfield, ALL_FLOAT_ATOMICS),
    FIXED(WEFT_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT, cl_bitfield, ALL_FLOAT_ATOMICS),
    FIXED(WEFT_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT, cl_bitfield, ALL_FLOAT_ATOMICS),
    FIXED(WEFT_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR, cl_bitfield, ALL_CLOCKS),
    FIXED(CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR, cl_bitfield,
          CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR |
              CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR),
};

static cl_int answer_from_table(const struct info_request *request, cl_device_info name)
{
    for (const struct fixed_answer *row = fixed_answers; row < fixed_answers + COUNT_OF(fixed_answers); row++)
        if (row->name == name) /* a narrower type is the value's first bytes, on a little-endian machine */
            return info_bytes(request, &row->value, row->size);
    return info_unknown(request, name);
}

/* ---- The language ---- */

static const cl_name_version language_versions[] = {
    {CL_MAKE_VERSION(1, 0, 0), "OpenCL C"}, {CL_MAKE_VERSION(1, 1, 0), "OpenCL C"},
    {CL_MAKE_VERSION(1, 2, 0), "OpenCL C"}, {CL_MAKE_VERSION(2, 0, 0), "OpenCL C"},
    {CL_MAKE_VERSION(3, 0, 0), "OpenCL C"}, {CL_MAKE_VERSION(3, 1, 0), "OpenCL C"},
};

static cl_int answer_language(const struct info_request *request, cl_device_info name)
{
#define FEATURE(feature) {CL_MAKE_VERSION(3, 0, 0), #feature},
    static const cl_name_version features[] = {DEVICE_C_FEATURES(FEATURE)};
    switch (name) {
    case CL_DEVICE_COMPILER_AVAILABLE:
    case CL_DEVICE_LINKER_AVAILABLE:
        return INFO(request, cl_bool, compiler_is_available());
    case CL_DEVICE_OPENCL_C_VERSION:
        return info_string(request, "OpenCL C 2.0 Weft");
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
        return info_bytes(request, language_versions, sizeof language_versions);
    case CL_DEVICE_OPENCL_C_FEATURES:
        return info_bytes(request, features, sizeof features);
    case CL_DEVICE_EXTENSIONS:
        return info_extensions(request);
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
        return info_extensions_with_version(request);
    case CL_DEVICE_IL_VERSION:
    case CL_DEVICE_ILS_WITH_VERSION:
    case WEFT_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS:
    case WEFT_DEVICE_SPIRV_EXTENSIONS:
    case WEFT_DEVICE_SPIRV_CAPABILITIES:
        return answer_spirv(request, name);
    case CL_DEVICE_BUILT_IN_KERNELS:
        return info_string(request, "");
    case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION:
        return info_bytes(request, NULL, 0);
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR:
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR:
        return INFO(request, cl_device_integer_dot_product_acceleration_properties_khr, {0});
    default:
        return answer_from_table(request, name);
    }
}

/* ---- The machine ---- */

/* It must not change between releases. Half a digest is too little to give the machine's id away. */
static cl_int answer_uuid(const struct info_request *request, cl_device_id device)
{
    const char *identity = machine_processor()->identity;
    const struct cpu_share part = device->parent ? device->cpus : (struct cpu_share){0};
    const uint64_t uuid[] = {digest_of(identity, strlen(identity)).low,
                             (uint64_t)part.count << 32 | (uint64_t)part.first << 8};
    cl_uchar bytes[CL_UUID_SIZE_KHR];
    memcpy(bytes, uuid, sizeof bytes);
    bytes[6] = 0x80 | bytes[6] % 16; /* version 8, and the variant of RFC 9562 */
    bytes[8] = 0x80;
    return info_bytes(request, bytes, sizeof bytes);
}

static cl_int answer_machine(const struct info_request *request, cl_device_info name)
{
    size_t items = machine()->max_group_items;
    switch (name) {
    case CL_DEVICE_TYPE:
        return INFO(request, cl_device_type, device_type());
    case CL_DEVICE_NAME:
        return info_string(request, settings()->device_name ?: machine_processor()->name);
    case CL_DEVICE_LOCAL_MEM_TYPE:
        return INFO(request, cl_uint, device_type() == CL_DEVICE_TYPE_CPU ? CL_GLOBAL : CL_LOCAL);
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return INFO(request, cl_ulong, machine()->local_memory_bytes);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return INFO(request, size_t, items);
    case CL_DEVICE_MAX_NUM_SUB_GROUPS: /* a kernel may require the smallest */
        return INFO(request, cl_uint, items);
    case CL_DEVICE_MAX_CLOCK_FREQUENCY:
        return INFO(request, cl_uint, machine_processor()->megahertz);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return INFO(request, cl_ulong, machine()->memory_bytes);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return INFO(request, cl_ulong, machine()->max_allocation);
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
        return INFO(request, cl_ulong, machine()->last_cache_bytes);
    case CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR:
    case WEFT_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR:
        return info_external_handle_types(request);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return INFO(request, size_t, items, items, items);
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return INFO(request, size_t, min_u64(target_sub_group_size(machine()->target), items));
    case CL_DEVICE_SUB_GROUP_SIZES_INTEL:
        return INFO(request, size_t, 4, 8, 16, 32, 64);
    default:
        return answer_language(request, name);
    }
}

/* ---- Identity and partitions ---- */

static cl_int answer_partition_kinds(const struct info_request *request, cl_device_id device)
{
    static const cl_device_partition_property kinds[] = {
        CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_COUNTS, CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN};
    if (device->cpus.count == 1)
        return INFO(request, cl_device_partition_property, 0);
    return info_bytes(request, kinds, sizeof kinds - (device_affinity_domains(device) ? 0 : sizeof *kinds));
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *value, size_t *size_ret)
{
    if (!object_is(device, OBJECT_DEVICE))
        return invalid_handle(OBJECT_DEVICE);
    const struct info_request *request = &(struct info_request){NULL, size, value, size_ret};
    switch (name) {
    case CL_DEVICE_PLATFORM:
        return INFO(request, cl_platform_id, platform_get());
    case CL_DEVICE_VENDOR:
        return info_string(request, settings()->device_vendor);
    case CL_DEVICE_PROFILE:
        return info_profile(request);
    case CL_DEVICE_VERSION:
        return info_version(request);
    case CL_DEVICE_NUMERIC_VERSION:
        return info_numeric_version(request);
    case CL_DRIVER_VERSION:
        return info_string(request, WEFT_VERSION);
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: /* none: Weft has not been submitted */
        return info_string(request, "v0000-01-01-00");
    case CL_DEVICE_UUID_KHR:
        return answer_uuid(request, device);
    case CL_DRIVER_UUID_KHR:
        return info_bytes(request, (char[CL_UUID_SIZE_KHR]){"Weft " WEFT_VERSION}, CL_UUID_SIZE_KHR);
    case CL_DEVICE_REFERENCE_COUNT:
        return INFO(request, cl_uint, object_references(&device->object));
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return INFO(request, cl_uint, device->cpus.count);
    case WEFT_DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR:
        return INFO(request, cl_device_id, device_root());
    case CL_DEVICE_PARENT_DEVICE:
        return INFO(request, cl_device_id, device->parent);
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
        return INFO(request, cl_uint, device->cpus.count > 1 ? device->cpus.count : 0);
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN:
        return INFO(request, cl_bitfield, device_affinity_domains(device));
    case CL_DEVICE_PARTITION_PROPERTIES:
        return answer_partition_kinds(request, device);
    case CL_DEVICE_PARTITION_TYPE:
        if (!device->parent)
            return INFO(request, cl_device_partition_property, 0);
        return info_bytes(request, device->partition, device->partition_size);
    default:
        return answer_machine(request, name);
    }
}

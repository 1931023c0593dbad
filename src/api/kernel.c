/* Entry points that create and query kernel objects. */
#include "runtime/program/kernel.h"
#include "api/handles.h"
#include "api/info.h"
#include "runtime/launch/ndrange.h"
#include "runtime/variants/prepare.h"
#include <string.h>

/* Kernels are made under the program's lock, where nothing may be reported. */
static cl_int report_creation(cl_program program, cl_int status, const char *name)
{
    switch (status) {
    case CL_SUCCESS:
        return CL_SUCCESS;
    case CL_INVALID_PROGRAM_EXECUTABLE:
        return FAIL(program->context, status, "the program has not been built into an executable");
    case CL_INVALID_KERNEL_NAME:
        return FAIL(program->context, status, "the program has no kernel named '%s'", name);
    case CL_INVALID_KERNEL_DEFINITION:
        return FAIL(program->context, status, "kernel '%s' differs between the program's devices", name);
    case CL_INVALID_VALUE:
        return FAIL(program->context, status, "the program has more kernels than there is room for");
    default:
        return FAIL_NO_MEMORY(program->context);
    }
}

static struct executable *usable_executable(cl_program program)
{
    return program->is_building ? NULL : program_any_executable(program);
}

static cl_int create_kernel(cl_program program, const char *name, cl_kernel *kernel)
{
    if (!object_is(program, OBJECT_PROGRAM))
        return invalid_handle(OBJECT_PROGRAM);
    if (!name)
        return FAIL(program->context, CL_INVALID_VALUE, "the kernel's name is NULL");
    short_lock_take(&program->lock);
    struct executable *executable = usable_executable(program);
    struct compiled_kernel *compiled = executable ? executable_find(executable, name) : NULL;
    cl_int status = executable ? CL_INVALID_KERNEL_NAME : CL_INVALID_PROGRAM_EXECUTABLE;
    if (compiled)
        status = kernel_create(program, compiled, kernel);
    short_lock_release(&program->lock);
    if (status == CL_SUCCESS)
        variants_compile_ahead(compiled);
    return report_creation(program, status, name);
}

cl_kernel clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret)
{
    cl_kernel kernel = NULL;
    cl_int status = create_kernel(program, kernel_name, &kernel);
    return result_or_null(kernel, status, errcode_ret);
}

/* Counts the kernels that it made, or would make. One that differs between devices is left out. */
static cl_int create_all(cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *count)
{
    struct executable *executable = usable_executable(program);
    if (!executable)
        return CL_INVALID_PROGRAM_EXECUTABLE;
    for (uint32_t i = 0; i < executable->info->kernel_count; i++) {
        struct compiled_kernel *compiled = &executable->kernels[i];
        if (compiled->info->flags & KERNEL_HIDDEN)
            continue;
        if (kernels && *count == room)
            return CL_INVALID_VALUE;
        cl_int status = kernels ? kernel_create(program, compiled, &kernels[*count]) : CL_SUCCESS;
        if (status == CL_OUT_OF_HOST_MEMORY)
            return status;
        *count += status == CL_SUCCESS;
    }
    return CL_SUCCESS;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint num_kernels, cl_kernel *kernels,
                                cl_uint *num_kernels_ret)
{
    if (!object_is(program, OBJECT_PROGRAM))
        return invalid_handle(OBJECT_PROGRAM);
    cl_uint count = 0;
    short_lock_take(&program->lock);
    cl_int status = create_all(program, num_kernels, kernels, &count);
    short_lock_release(&program->lock);
    for (cl_uint i = 0; status != CL_SUCCESS && kernels && i < count; i++)
        object_release(&kernels[i]->object);
    if (status == CL_SUCCESS && num_kernels_ret)
        *num_kernels_ret = count;
    return report_creation(program, status, "");
}

cl_kernel clCloneKernel(cl_kernel source_kernel, cl_int *errcode_ret)
{
    if (!object_is(source_kernel, OBJECT_KERNEL))
        return result_or_null(NULL, invalid_handle(OBJECT_KERNEL), errcode_ret);
    cl_kernel clone = kernel_clone(source_kernel);
    return result_or_null(clone, clone ? CL_SUCCESS : FAIL_NO_MEMORY(source_kernel->program->context),
                          errcode_ret);
}

cl_int clRetainKernel(cl_kernel kernel)
{
    return retain_handle(kernel, OBJECT_KERNEL);
}

cl_int clReleaseKernel(cl_kernel kernel)
{
    return release_handle(kernel, OBJECT_KERNEL);
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    if (!object_is(kernel, OBJECT_KERNEL))
        return invalid_handle(OBJECT_KERNEL);
    const struct info_request request = {kernel->program->context, param_value_size, param_value,
                                         param_value_size_ret};
    const struct compiled_kernel *compiled = kernel->compiled;
    switch (param_name) {
    case CL_KERNEL_FUNCTION_NAME:
        return info_string(&request, compiled->name);
    case CL_KERNEL_NUM_ARGS:
        return INFO(&request, cl_uint, kernel->arguments.count);
    case CL_KERNEL_REFERENCE_COUNT:
        return INFO(&request, cl_uint, object_references(&kernel->object));
    case CL_KERNEL_CONTEXT:
        return INFO(&request, cl_context, request.context);
    case CL_KERNEL_PROGRAM:
        return INFO(&request, cl_program, kernel->program);
    case CL_KERNEL_ATTRIBUTES:
        return info_string(&request, kernel->program->origin == ORIGIN_IL
                                         ? ""
                                         : info_at(compiled->executable->info, compiled->info->attributes));
    default:
        return info_unknown(&request, param_name);
    }
}

/* With one device in the program, `device` may be NULL. */
static cl_int find_compiled(cl_kernel kernel, cl_device_id device, const struct compiled_kernel **found)
{
    if (!object_is(kernel, OBJECT_KERNEL))
        return invalid_handle(OBJECT_KERNEL);
    cl_program program = kernel->program;
    const struct compiled_kernel *compiled =
        !device && program->device_count == 1 ? kernel->compiled : kernel_compiled_for(kernel, device);
    if (!compiled)
        return FAIL(program->context, CL_INVALID_DEVICE, "the kernel was not built for that device");
    *found = compiled;
    return CL_SUCCESS;
}

static size_t sub_group_size(const struct compiled_kernel *compiled)
{
    return kernel_sub_group_size(compiled->info, compiled->executable->target);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info param_name,
                                size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    const struct compiled_kernel *compiled = NULL;
    cl_int status = find_compiled(kernel, device, &compiled);
    if (!compiled)
        return status;
    const struct kernel_info *info = compiled->info;
    const struct info_request request = {kernel->program->context, param_value_size, param_value,
                                         param_value_size_ret};
    const uint32_t *required = info->required_local_size;
    switch (param_name) {
    case CL_KERNEL_WORK_GROUP_SIZE:
        return INFO(&request, size_t, ndrange_group_limit(info));
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return INFO(&request, size_t, required[0], required[1], required[2]);
    case CL_KERNEL_LOCAL_MEM_SIZE:
        return INFO(&request, cl_ulong, arguments_local_bytes(&kernel->arguments, info));
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return INFO(&request, size_t, min_u64(sub_group_size(compiled), ndrange_group_limit(info)));
    case CL_KERNEL_PRIVATE_MEM_SIZE:
        return INFO(&request, cl_ulong, info->private_bytes);
    case CL_KERNEL_SPILL_MEM_SIZE_INTEL:
        return INFO(&request, cl_ulong, 0);
    default:
        return info_unknown(&request, param_name);
    }
}

/* The answer has as many dimensions as fit in the application's buffer. */
static cl_int answer_local_size(const struct info_request *request, const struct compiled_kernel *compiled,
                                size_t count)
{
    const uint32_t *required = compiled->info->required_local_size;
    size_t size = sub_group_size(compiled), local[3] = {count * size, 1, 1};
    bool exists = count && count <= ndrange_group_limit(compiled->info) / size;
    if (required[0]) {
        for (unsigned i = 0; i < 3; i++)
            local[i] = required[i];
        exists = divide_up(local[0] * local[1] * local[2], size) == count;
    }
    if (!exists ||
        (compiled->info->required_sub_group_count && count != compiled->info->required_sub_group_count))
        memset(local, 0, sizeof local);
    size_t dimensions = request->value ? request->size / sizeof(size_t) : 3;
    return info_bytes(request, local, max_u64(1, min_u64(dimensions, 3)) * sizeof(size_t));
}

static cl_int answer_for_input(const struct info_request *request, const struct compiled_kernel *compiled,
                               cl_kernel_sub_group_info name, size_t input_size, const size_t *input)
{
    size_t most = name == CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT ? 1 : 3, items = 1;
    if (!input || !input_size || input_size % sizeof *input || input_size / sizeof *input > most)
        return FAIL(request->context, CL_INVALID_VALUE, "the input must be from 1 to %zu of size_t", most);
    for (size_t i = 0; i < input_size / sizeof *input; i++)
        items *= input[i];
    if (name == CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT)
        return answer_local_size(request, compiled, *input);
    if (name == CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE)
        return INFO(request, size_t, divide_up(items, sub_group_size(compiled)));
    return INFO(request, size_t, sub_group_size(compiled));
}

cl_int clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info param_name,
                               size_t input_value_size, const void *input_value, size_t param_value_size,
                               void *param_value, size_t *param_value_size_ret)
{
    const struct compiled_kernel *compiled = NULL;
    cl_int status = find_compiled(kernel, device, &compiled);
    if (!compiled)
        return status;
    const struct kernel_info *info = compiled->info;
    const struct info_request request = {kernel->program->context, param_value_size, param_value,
                                         param_value_size_ret};
    switch (param_name) {
    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
    case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT:
        return answer_for_input(&request, compiled, param_name, input_value_size, input_value);
    case CL_KERNEL_MAX_NUM_SUB_GROUPS:
        return INFO(&request, size_t, divide_up(ndrange_group_limit(info), sub_group_size(compiled)));
    case CL_KERNEL_COMPILE_NUM_SUB_GROUPS:
        return INFO(&request, size_t, info->required_sub_group_count);
    case CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL:
        return INFO(&request, size_t, info->required_sub_group_size);
    default:
        return info_unknown(&request, param_name);
    }
}

cl_int clGetKernelSubGroupInfoKHR(cl_kernel in_kernel, cl_device_id in_device,
                                  cl_kernel_sub_group_info param_name, size_t input_value_size,
                                  const void *input_value, size_t param_value_size, void *param_value,
                                  size_t *param_value_size_ret)
{
    return clGetKernelSubGroupInfo(in_kernel, in_device, param_name, input_value_size, input_value,
                                   param_value_size, param_value, param_value_size_ret);
}

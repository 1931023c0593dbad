/* Queries about programs and their builds. */
#include "api/handles.h"
#include "api/info.h"
#include "runtime/program/program.h"
#include <stdlib.h>
#include <string.h>

static cl_int answer_binary_sizes(const struct info_request *request, cl_program program)
{
    size_t *sizes = calloc(program->device_count, sizeof *sizes);
    if (!sizes)
        return FAIL_NO_MEMORY(request->context);
    for (cl_uint i = 0; i < program->device_count; i++)
        sizes[i] = program->builds[i].binary.size;
    cl_int status = info_bytes(request, sizes, program->device_count * sizeof *sizes);
    free(sizes);
    return status;
}

/* The answer is the application's own array of pointers, through which the binaries are written. */
static cl_int answer_binaries(const struct info_request *request, cl_program program)
{
    void **targets = (void **)request->value;
    size_t size = program->device_count * sizeof *targets;
    if (targets && request->size < size)
        return FAIL(request->context, CL_INVALID_VALUE, "the array needs a pointer for each device");
    for (cl_uint i = 0; targets && i < program->device_count; i++)
        if (targets[i] && program->builds[i].binary.size)
            memcpy(targets[i], program->builds[i].binary.data, program->builds[i].binary.size);
    if (request->size_ret)
        *request->size_ret = size;
    return CL_SUCCESS;
}

static size_t count_kernels(const struct executable *executable)
{
    size_t count = 0;
    for (uint32_t i = 0; i < executable->info->kernel_count; i++)
        count += !(executable->kernels[i].info->flags & KERNEL_HIDDEN);
    return count;
}

static cl_int answer_kernel_names(const struct info_request *request, const struct executable *executable)
{
    size_t size = 1;
    for (uint32_t i = 0; i < executable->info->kernel_count; i++)
        size += strlen(executable->kernels[i].name) + 1;
    char *names = calloc(size, 1), *end = names;
    if (!names)
        return FAIL_NO_MEMORY(request->context);
    for (uint32_t i = 0; i < executable->info->kernel_count; i++)
        if (!(executable->kernels[i].info->flags & KERNEL_HIDDEN))
            end = stpcpy(stpcpy(end, end == names ? "" : ";"), executable->kernels[i].name);
    cl_int status = info_string(request, names);
    free(names);
    return status;
}

static cl_int answer_from_executable(const struct info_request *request, cl_program program,
                                     cl_program_info name)
{
    const struct executable *executable = program_any_executable(program);
    if (!executable)
        return FAIL(request->context, CL_INVALID_PROGRAM_EXECUTABLE, "the program has no executable");
    if (name == CL_PROGRAM_KERNEL_NAMES)
        return answer_kernel_names(request, executable);
    if (name == CL_PROGRAM_NUM_KERNELS)
        return INFO(request, size_t, count_kernels(executable));
    return INFO(request, cl_bool, CL_FALSE); /* see clSetProgramReleaseCallback */
}

static cl_int answer_program(const struct info_request *request, cl_program program, cl_program_info name)
{
    switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT:
        return INFO(request, cl_uint, object_references(&program->object));
    case CL_PROGRAM_CONTEXT:
        return INFO(request, cl_context, program->context);
    case CL_PROGRAM_NUM_DEVICES:
        return INFO(request, cl_uint, program->device_count);
    case CL_PROGRAM_DEVICES:
        return info_bytes(request, (const void *)program->devices,
                          program->device_count * sizeof(cl_device_id));
    case CL_PROGRAM_SOURCE:
        if (program->origin != ORIGIN_SOURCE)
            return info_string(request, "");
        return info_bytes(request, program->text.data, program->text.size + 1);
    case CL_PROGRAM_IL:
        return info_bytes(request, program->text.data, program->origin == ORIGIN_IL ? program->text.size : 0);
    case CL_PROGRAM_BINARY_SIZES:
        return answer_binary_sizes(request, program);
    case CL_PROGRAM_BINARIES:
        return answer_binaries(request, program);
    case CL_PROGRAM_NUM_KERNELS:
    case CL_PROGRAM_KERNEL_NAMES:
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
        return answer_from_executable(request, program, name);
    default:
        return info_unknown(request, name);
    }
}

static cl_int answer_build(const struct info_request *request, const struct build *build,
                           cl_program_build_info name)
{
    switch (name) {
    case CL_PROGRAM_BUILD_STATUS:
        return INFO(request, cl_build_status, build->status);
    case CL_PROGRAM_BUILD_OPTIONS:
        return info_string(request, build->options ? build->options : "");
    case CL_PROGRAM_BUILD_LOG:
        return info_string(request, build->log ? build->log : "");
    case CL_PROGRAM_BINARY_TYPE:
        return INFO(request, cl_program_binary_type, build->type);
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
        return INFO(request, size_t, build->executable ? build->executable->info->variable_bytes : 0);
    default:
        return info_unknown(request, name);
    }
}

/* Answers are written under the program's lock, with no context to tell. It hears of a failure here. */
static cl_int tell_context(cl_program program, cl_int status, cl_uint name)
{
    if (status == CL_INVALID_PROGRAM_EXECUTABLE)
        return FAIL(program->context, status, "query 0x%x needs a program that has been built", name);
    if (status == CL_INVALID_VALUE)
        return FAIL(program->context, status, "query 0x%x is unknown, or its answer does not fit", name);
    return status == CL_SUCCESS ? CL_SUCCESS : FAIL_NO_MEMORY(program->context);
}

cl_int clGetProgramInfo(cl_program program, cl_program_info param_name, size_t param_value_size,
                        void *param_value, size_t *param_value_size_ret)
{
    if (!object_is(program, OBJECT_PROGRAM))
        return invalid_handle(OBJECT_PROGRAM);
    const struct info_request request = {NULL, param_value_size, param_value, param_value_size_ret};
    short_lock_take(&program->lock);
    cl_int status = answer_program(&request, program, param_name);
    short_lock_release(&program->lock);
    return tell_context(program, status, param_name);
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info param_name,
                             size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    if (!object_is(program, OBJECT_PROGRAM))
        return invalid_handle(OBJECT_PROGRAM);
    if (!program_slot_for(program, device))
        return FAIL(program->context, CL_INVALID_DEVICE, "the device is not one of the program's");
    const struct info_request request = {NULL, param_value_size, param_value, param_value_size_ret};
    short_lock_take(&program->lock);
    cl_int status = answer_build(&request, program_build_for(program, device), param_name);
    short_lock_release(&program->lock);
    return tell_context(program, status, param_name);
}

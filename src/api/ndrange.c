/* Entry points that launch a kernel, and the changes that a mutable command allows. */
#include "api/builders.h"
#include "api/handles.h"
#include "api/kernel_argument.h"
#include "devices/cpu/machine.h"
#include "runtime/memory/memory.h"
#include "runtime/program/dispatch.h"
#include <stdlib.h>
#include <string.h>

/* A launch that is being checked. */
struct proposal {
    cl_command_queue queue;
    cl_kernel kernel;
    struct compiled_kernel *compiled;
    struct ndrange range;
    bool has_local_size;
};

static cl_int propose_kernel(struct proposal *proposal, cl_command_queue queue, cl_kernel kernel,
                             cl_uint work_dim)
{
    if (!object_is(kernel, OBJECT_KERNEL))
        return invalid_handle(OBJECT_KERNEL);
    if (kernel->program->context != queue->context)
        return FAIL(queue->context, CL_INVALID_CONTEXT, "the kernel and the queue are of different contexts");
    struct compiled_kernel *compiled = kernel_compiled_for(kernel, queue->device);
    if (!compiled)
        return FAIL(queue->context, CL_INVALID_PROGRAM_EXECUTABLE,
                    "the kernel was not built for the queue's device");
    if (work_dim < 1 || work_dim > 3)
        return FAIL(queue->context, CL_INVALID_WORK_DIMENSION, "a range has 1 to 3 dimensions, not %u",
                    work_dim);
    *proposal = (struct proposal){queue, kernel, compiled, {work_dim, .global_size = {1, 1, 1}}, false};
    memset(proposal->range.global_size, 0, work_dim * sizeof(size_t));
    return CL_SUCCESS;
}

/* Each array that is not NULL replaces what was proposed. */
static void propose_sizes(struct proposal *proposal, const size_t *offset, const size_t *global_size,
                          const size_t *local_size)
{
    struct ndrange *range = &proposal->range;
    proposal->has_local_size |= local_size != NULL;
    for (unsigned i = 0; i < 3; i++) {
        if (offset && i < range->work_dim)
            range->offset[i] = offset[i];
        if (global_size && i < range->work_dim)
            range->global_size[i] = global_size[i];
        if (local_size)
            range->local_size[i] = i < range->work_dim ? local_size[i] : 1;
    }
}

/* Checks the sizes, and chooses the local one if the application did not. */
static cl_int settle_range(struct proposal *proposal)
{
    const struct kernel_info *kernel = proposal->compiled->info;
    struct range_fault fault = ndrange_check_global(&proposal->range);
    if (!fault.code && !proposal->has_local_size)
        ndrange_choose_local_size(&proposal->range, kernel, proposal->queue->device->cpus.count);
    if (!fault.code)
        fault = ndrange_check_local(&proposal->range, kernel);
    if (!fault.code)
        return CL_SUCCESS;
    const size_t *global = proposal->range.global_size, *local = proposal->range.local_size;
    return FAIL(proposal->queue->context, fault.code, "%s (kernel %s, global %zux%zux%zu, local %zux%zux%zu)",
                fault.rule, proposal->compiled->name, global[0], global[1], global[2], local[0], local[1],
                local[2]);
}

static cl_int check_arguments(const struct proposal *proposal, const struct arguments *arguments,
                              bool may_be_unset)
{
    cl_context context = proposal->queue->context;
    const char *name = proposal->compiled->name;
    for (uint32_t i = 0; i < arguments->count; i++) {
        const struct binding *binding = &arguments->bindings[i];
        if (!binding->is_set && !may_be_unset)
            return FAIL(context, CL_INVALID_KERNEL_ARGS, "argument %u of kernel %s is not set", i, name);
        if (binding->object && binding->object->type == OBJECT_DESTROYED)
            return FAIL(context, CL_INVALID_KERNEL_ARGS, "argument %u of kernel %s has been released", i,
                        name);
    }
    uint64_t local_bytes = arguments_local_bytes(arguments, proposal->compiled->info);
    if (local_bytes > machine()->local_memory_bytes)
        return FAIL(context, CL_OUT_OF_RESOURCES,
                    "kernel %s needs %zu bytes of local memory, and there are %u", name, (size_t)local_bytes,
                    machine()->local_memory_bytes);
    return CL_SUCCESS;
}

static cl_int build_dispatch(struct proposal *proposal, const struct arguments *arguments, bool may_be_unset,
                             struct command **built)
{
    cl_int status = FIRST_ERROR(check_arguments(proposal, arguments, may_be_unset), settle_range(proposal));
    if (status != CL_SUCCESS)
        return status;
    struct dispatch *dispatch =
        dispatch_create(proposal->kernel, proposal->compiled, arguments, &proposal->range);
    if (!dispatch)
        return FAIL_NO_MEMORY(proposal->queue->context);
    dispatch->has_local_size = proposal->has_local_size;
    *built = &dispatch->command;
    return CL_SUCCESS;
}

static cl_int submit_kernel(const struct submission *to, cl_command_type type, cl_kernel kernel,
                            cl_uint work_dim, const size_t *offset, const size_t *global_size,
                            const size_t *local_size)
{
    struct proposal proposal;
    struct command *command = NULL;
    cl_int status = FIRST_ERROR(submission_check(to), propose_kernel(&proposal, to->queue, kernel, work_dim));
    if (status != CL_SUCCESS)
        return status;
    propose_sizes(&proposal, offset, global_size, local_size);
    status = build_dispatch(&proposal, &kernel->arguments, to->recording, &command);
    if (!command)
        return status;
    command->type = type;
    return submit(to, command);
}

cl_int submit_ndrange(const struct submission *to, cl_kernel kernel, cl_uint work_dim, const size_t *offset,
                      const size_t *global_size, const size_t *local_size)
{
    return submit_kernel(to, CL_COMMAND_NDRANGE_KERNEL, kernel, work_dim, offset, global_size, local_size);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    const struct submission to =
        submission(command_queue, false, num_events_in_wait_list, event_wait_list, event);
    return submit_ndrange(&to, kernel, work_dim, global_work_offset, global_work_size, local_work_size);
}

cl_int clEnqueueTask(cl_command_queue command_queue, cl_kernel kernel, cl_uint num_events_in_wait_list,
                     const cl_event *event_wait_list, cl_event *event)
{
    const struct submission to =
        submission(command_queue, false, num_events_in_wait_list, event_wait_list, event);
    const size_t one = 1;
    return submit_kernel(&to, CL_COMMAND_TASK, kernel, 1, NULL, &one, &one);
}

cl_int clGetKernelSuggestedLocalWorkSize(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                                         const size_t *global_work_offset, const size_t *global_work_size,
                                         size_t *suggested_local_work_size)
{
    struct proposal proposal;
    cl_int status = FIRST_ERROR(check_host_queue(command_queue),
                                propose_kernel(&proposal, command_queue, kernel, work_dim));
    if (status != CL_SUCCESS)
        return status;
    propose_sizes(&proposal, global_work_offset, global_work_size, NULL);
    const size_t *global = proposal.range.global_size;
    if (!global[0] || !global[1] || !global[2])
        return FAIL(command_queue->context, CL_INVALID_GLOBAL_WORK_SIZE, "the global size is missing or 0");
    if (!suggested_local_work_size)
        return FAIL(command_queue->context, CL_INVALID_VALUE, "there is nowhere to put the local size");
    status = check_arguments(&proposal, &kernel->arguments, false);
    if (status == CL_SUCCESS)
        status = settle_range(&proposal);
    if (status == CL_SUCCESS)
        memcpy(suggested_local_work_size, proposal.range.local_size, work_dim * sizeof(size_t));
    return status;
}

cl_int clGetKernelSuggestedLocalWorkSizeKHR(cl_command_queue command_queue, cl_kernel kernel,
                                            cl_uint work_dim, const size_t *global_work_offset,
                                            const size_t *global_work_size, size_t *suggested_local_work_size)
{
    return clGetKernelSuggestedLocalWorkSize(command_queue, kernel, work_dim, global_work_offset,
                                             global_work_size, suggested_local_work_size);
}

/* ---- Mutable dispatch ---- */

struct dispatch_shape dispatch_shape(const struct command *dispatch)
{
    const struct dispatch *self = (const struct dispatch *)dispatch;
    const struct launch *launch = self->arguments.record;
    struct dispatch_shape shape = {.kernel = self->kernel, .work_dim = launch->work_dim};
    for (unsigned i = 0; i < 3; i++) {
        shape.offset[i] = launch->global_offset[i];
        shape.global_size[i] = launch->global_size[i];
        shape.local_size[i] = self->has_local_size ? launch->local_size[i] : 0;
    }
    return shape;
}

bool dispatch_is_complete(const struct command *dispatch)
{
    const struct arguments *arguments = &((const struct dispatch *)dispatch)->arguments;
    for (uint32_t i = 0; i < arguments->count; i++)
        if (!arguments->bindings[i].is_set)
            return false;
    return true;
}

static cl_int apply_arguments(cl_kernel kernel, const struct arguments *arguments,
                              const struct weft_mutable_dispatch_config *config)
{
    cl_context context = kernel->program->context;
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; status == CL_SUCCESS && i < config->num_args; i++) {
        const cl_mutable_dispatch_arg_khr *change = &config->arg_list[i];
        status = argument_set(context, arguments, change->arg_index, change->arg_size, change->arg_value);
    }
    for (cl_uint i = 0; status == CL_SUCCESS && i < config->num_svm_args; i++) {
        const cl_mutable_dispatch_arg_khr *change = &config->arg_svm_list[i];
        status = argument_set_pointer(context, arguments, change->arg_index, change->arg_value);
    }
    for (cl_uint i = 0; status == CL_SUCCESS && i < config->num_exec_infos; i++) {
        const cl_mutable_dispatch_exec_info_khr *change = &config->exec_info_list[i];
        status = exec_info_set(kernel, change->param_name, change->param_value_size, change->param_value);
    }
    return status;
}

/* As far as the application has decided it. A local size of 0 is for settle_range to refuse. */
static bool is_uniform(const struct proposal *proposal)
{
    const struct ndrange *range = &proposal->range;
    for (unsigned i = 0; proposal->has_local_size && i < range->work_dim; i++)
        if (range->local_size[i] && range->global_size[i] % range->local_size[i])
            return false;
    return true;
}

cl_int dispatch_update(const struct command *dispatch, cl_command_queue queue,
                       const struct weft_mutable_dispatch_config *config, struct command **updated)
{
    const struct dispatch *old = (const struct dispatch *)dispatch;
    const struct dispatch_shape shape = dispatch_shape(dispatch);
    struct proposal proposal;
    cl_int status = propose_kernel(&proposal, queue, old->kernel, shape.work_dim);
    if (status != CL_SUCCESS)
        return status;
    propose_sizes(&proposal, shape.offset, shape.global_size, old->has_local_size ? shape.local_size : NULL);
    bool was_uniform = is_uniform(&proposal);
    propose_sizes(&proposal, config->global_work_offset, config->global_work_size, config->local_work_size);
    if (is_uniform(&proposal) != was_uniform)
        return FAIL(queue->context, CL_INVALID_OPERATION,
                    "an update cannot change whether the local size divides the global size");

    struct blob copy =
        blob_copy((struct blob){old->arguments.record, arguments_size(old->grid.kernel->info)});
    if (!copy.data)
        return FAIL_NO_MEMORY(queue->context);
    const struct arguments arguments = arguments_at(proposal.compiled, copy.data);
    status = apply_arguments(old->kernel, &arguments, config);
    if (status == CL_SUCCESS)
        status = build_dispatch(&proposal, &arguments, true, updated);
    free(copy.data);
    return status;
}

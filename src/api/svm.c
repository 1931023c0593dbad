/* Shared virtual memory. Every allocation is fine-grained, with atomics, whatever its flags say. */
#include "api/builders.h"
#include "api/memory_checks.h"
#include "api/pointers.h"
#include "runtime/core/watched_command.h"
#include "runtime/memory/transfer_commands.h"
#include "util/callee.h"
#include <string.h>

static cl_int check_request(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    if (flags & ~(cl_svm_mem_flags)(KERNEL_ACCESS_FLAGS | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS))
        return FAIL(context, CL_INVALID_VALUE, "some of the flags are not SVM flags");
    if ((flags & CL_MEM_SVM_ATOMICS) && !(flags & CL_MEM_SVM_FINE_GRAIN_BUFFER))
        return FAIL(context, CL_INVALID_VALUE, "CL_MEM_SVM_ATOMICS needs CL_MEM_SVM_FINE_GRAIN_BUFFER");
    return FIRST_ERROR(check_memory_flags(context, flags & KERNEL_ACCESS_FLAGS),
                       check_allocation_size(context, size),
                       check_alignment(context, alignment, STORAGE_MAX_ALIGNMENT));
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    void *pointer = NULL;
    const struct allocation_kind kind = {.type = CL_MEM_TYPE_UNKNOWN_INTEL, .svm_flags = flags};
    cl_int status = FIRST_ERROR(check_context(context), check_request(context, flags, size, alignment),
                                allocate_by_pointer(context, size, alignment, kind, &pointer));
    return result_or_null(pointer, status, NULL);
}

void clSVMFree(cl_context context, void *svm_pointer)
{
    if (check_context(context) == CL_SUCCESS)
        free_by_pointer(context, svm_pointer, NULL);
}

typedef void free_function(cl_command_queue queue, cl_uint count, void *pointers[], void *user_data);

struct free_command {
    struct command command;
    free_function *function;
    void *user_data;
    cl_uint count;
    void *pointers[];
};

static void free_each(cl_command_queue queue, cl_uint count, void *pointers[], void *user_data)
{
    (void)user_data;
    for (cl_uint i = 0; i < count; i++)
        free_by_pointer(queue->context, pointers[i], NULL);
}

static cl_int run_free(struct command *command, struct execution *execution)
{
    struct free_command *self = (struct free_command *)command;
    CALL_APPLICATION(self->function, execution->queue, self->count, self->count ? self->pointers : NULL,
                     self->user_data);
    return CL_SUCCESS;
}

static struct command *free_command_create(cl_uint count, void *pointers[], free_function *function,
                                           void *user_data)
{
    static const struct command_ops own_ops = {.run = run_free},
                                    application_ops = {.run = run_free, .calls_application = true};
    struct free_command *self = command_create(function == free_each ? &own_ops : &application_ops,
                                               CL_COMMAND_SVM_FREE, sizeof *self + count * sizeof *pointers);
    if (!self)
        return NULL;
    self->function = function;
    self->user_data = user_data;
    self->count = count;
    if (count)
        memcpy(self->pointers, pointers, count * sizeof *pointers);
    return &self->command;
}

cl_int clEnqueueSVMFree(cl_command_queue command_queue, cl_uint num_svm_pointers, void *svm_pointers[],
                        free_function *pfn_free_func, void *user_data, cl_uint num_events_in_wait_list,
                        const cl_event *event_wait_list, cl_event *event)
{
    const struct submission to =
        submission(command_queue, false, num_events_in_wait_list, event_wait_list, event);
    return FIRST_ERROR(
        submission_check(&to),
        check_list(command_queue->context, CL_INVALID_VALUE, "svm_pointers", num_svm_pointers, svm_pointers),
        submit(&to,
               free_command_create(num_svm_pointers, svm_pointers, pfn_free_func ?: free_each, user_data)));
}

cl_int submit_svm_copy(const struct submission *to, void *target, const void *source, size_t size)
{
    return submit_pointer_copy(to, CL_COMMAND_SVM_MEMCPY, target, source, size);
}

cl_int clEnqueueSVMMemcpy(cl_command_queue command_queue, cl_bool blocking_copy, void *dst_ptr,
                          const void *src_ptr, size_t size, cl_uint num_events_in_wait_list,
                          const cl_event *event_wait_list, cl_event *event)
{
    const struct submission to =
        submission(command_queue, blocking_copy, num_events_in_wait_list, event_wait_list, event);
    return submit_svm_copy(&to, dst_ptr, src_ptr, size);
}

cl_int submit_svm_fill(const struct submission *to, void *target, const void *pattern, size_t pattern_size,
                       size_t size)
{
    return submit_pointer_fill(to, CL_COMMAND_SVM_MEMFILL, target, pattern, pattern_size, size);
}

cl_int clEnqueueSVMMemFill(cl_command_queue command_queue, void *svm_ptr, const void *pattern,
                           size_t pattern_size, size_t size, cl_uint num_events_in_wait_list,
                           const cl_event *event_wait_list, cl_event *event)
{
    const struct submission to =
        submission(command_queue, false, num_events_in_wait_list, event_wait_list, event);
    return submit_svm_fill(&to, svm_ptr, pattern, pattern_size, size);
}

/* For the checks of the API. Only coarse-grained memory needs its maps. */
static bool find_coarse_region(cl_context context, const void *pointer, struct region *region)
{
    struct allocation allocation;
    if (!shared_memory_find(&context->shared_memory, pointer, &allocation))
        return false;
    *region = allocation_region(&allocation, pointer);
    return region->owner;
}

static struct command *create_map(cl_context context, const void *pointer, size_t size, cl_map_flags flags)
{
    const struct box bytes = box_of_bytes(pointer, size);
    struct command *command = map_command_create(CL_COMMAND_SVM_MAP, &bytes, flags & MAP_WRITE_FLAGS);
    struct region region;
    if (!IS_WATCHED(checks_api) || !find_coarse_region(context, pointer, &region))
        return command;
    region.box = bytes;
    return watch_map(command, NULL, region, flags);
}

static struct command *create_unmap(cl_context context, const void *pointer)
{
    struct command *command = command_create_empty(CL_COMMAND_SVM_UNMAP);
    struct region region;
    if (!IS_WATCHED(checks_api) || !find_coarse_region(context, pointer, &region))
        return command;
    return watch_unmap(command, NULL, region.owner, pointer);
}

cl_int clEnqueueSVMMap(cl_command_queue command_queue, cl_bool blocking_map, cl_map_flags flags,
                       void *svm_ptr, size_t size, cl_uint num_events_in_wait_list,
                       const cl_event *event_wait_list, cl_event *event)
{
    const struct submission to =
        submission(command_queue, blocking_map, num_events_in_wait_list, event_wait_list, event);
    return FIRST_ERROR(submission_check(&to), check_map(command_queue->context, flags, size),
                       check_pointer_range(command_queue->context, svm_ptr, size),
                       submit(&to, create_map(command_queue->context, svm_ptr, size, flags)));
}

cl_int clEnqueueSVMUnmap(cl_command_queue command_queue, void *svm_ptr, cl_uint num_events_in_wait_list,
                         const cl_event *event_wait_list, cl_event *event)
{
    const struct submission to =
        submission(command_queue, false, num_events_in_wait_list, event_wait_list, event);
    return FIRST_ERROR(submission_check(&to), check_pointer_range(command_queue->context, svm_ptr, 0),
                       submit(&to, create_unmap(command_queue->context, svm_ptr)));
}

static cl_int check_migrants(cl_context context, cl_uint count, const void **pointers, const size_t *sizes)
{
    if (!count || !pointers)
        return FAIL(context, CL_INVALID_VALUE, "the list of pointers is empty");
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; i < count && status == CL_SUCCESS; i++) {
        size_t size = sizes ? sizes[i] : 0;
        if (size && !shared_memory_find(&context->shared_memory, pointers[i], &(struct allocation){0}))
            return FAIL(context, CL_INVALID_VALUE, "range %u does not lie in an allocation of this context",
                        i);
        status = check_pointer_range(context, pointers[i], size);
    }
    return status;
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue command_queue, cl_uint num_svm_pointers,
                              const void **svm_pointers, const size_t *sizes, cl_mem_migration_flags flags,
                              cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                              cl_event *event)
{
    const struct submission to =
        submission(command_queue, false, num_events_in_wait_list, event_wait_list, event);
    return FIRST_ERROR(submission_check(&to),
                       check_migrants(command_queue->context, num_svm_pointers, svm_pointers, sizes),
                       check_migration_flags(command_queue->context, flags),
                       submit(&to, command_create_empty(CL_COMMAND_SVM_MIGRATE_MEM)));
}

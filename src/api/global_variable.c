/* cl_intel_global_variable_access: the host reads and writes a program's variables by name. */
#include "api/entry_points.h"
#include "api/handles.h"
#include "api/memory_checks.h"
#include "api/places.h"
#include "runtime/program/program.h"

struct variable_transfer {
    cl_program program;
    const char *name;
    size_t size, offset;
    const void *host;
    enum argument_access access;
};

/* Held, or NULL. */
static struct executable *hold_executable(cl_program program, cl_device_id device)
{
    short_lock_take(&program->lock);
    const struct build *build = program_build_for(program, device);
    struct executable *executable = build ? build->executable : NULL;
    if (executable)
        object_hold(&executable->object);
    short_lock_release(&program->lock);
    return executable;
}

static cl_int submit_transfer(const struct submission *to, const struct variable_transfer *transfer,
                              struct executable *executable)
{
    cl_context context = to->queue->context;
    const struct variable_info *variable = executable_find_variable(executable, transfer->name);
    bool reads = transfer->access == ACCESS_READ;
    if (!variable)
        return FAIL(context, CL_INVALID_ARG_VALUE, "the program exports no global variable '%s'",
                    transfer->name);
    if (transfer->offset > variable->size || transfer->size > variable->size - transfer->offset)
        return FAIL(context, CL_INVALID_VALUE, "%zu bytes at offset %zu reach past the %zu of '%s'",
                    transfer->size, transfer->offset, (size_t)variable->size, transfer->name);
    if (!(variable->host_access & transfer->access))
        return FAIL(context, CL_INVALID_OPERATION, "the host may not %s '%s'", reads ? "read" : "write",
                    transfer->name);

    const char *bytes = (char *)executable->data.data + variable->offset + transfer->offset;
    struct place host, inside = {box_of_bytes(bytes, transfer->size), .owner = &executable->object};
    return FIRST_ERROR(place_at_pointer(context, transfer->host, transfer->size, &host),
                       reads ? submit_copy(to, WEFT_COMMAND_READ_GLOBAL_VARIABLE_INTEL, &host, &inside)
                             : submit_copy(to, WEFT_COMMAND_WRITE_GLOBAL_VARIABLE_INTEL, &inside, &host));
}

static cl_int enqueue_transfer(struct submission to, struct variable_transfer transfer)
{
    cl_int status = submission_check(&to);
    if (status != CL_SUCCESS)
        return status;
    cl_context context = to.queue->context;
    if (!object_is(transfer.program, OBJECT_PROGRAM))
        return invalid_handle(OBJECT_PROGRAM);
    if (transfer.program->context != context)
        return FAIL(context, CL_INVALID_CONTEXT, "the program belongs to another context than the queue");
    status = FIRST_ERROR(check_not_null(context, transfer.name, "the name"),
                         check_not_null(context, transfer.host, "the pointer"));
    if (status != CL_SUCCESS)
        return status;
    struct executable *executable = hold_executable(transfer.program, to.queue->device);
    if (!executable)
        return FAIL(context, CL_INVALID_PROGRAM_EXECUTABLE,
                    "the program is not built for the queue's device");
    status = submit_transfer(&to, &transfer, executable);
    object_drop(&executable->object);
    return status;
}

cl_int clEnqueueReadGlobalVariableINTEL(cl_command_queue queue, cl_program program, const char *name,
                                        cl_bool blocking, size_t size, size_t offset, void *ptr,
                                        cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    return enqueue_transfer(submission(queue, blocking, wait_count, wait_list, event),
                            (struct variable_transfer){program, name, size, offset, ptr, ACCESS_READ});
}

cl_int clEnqueueWriteGlobalVariableINTEL(cl_command_queue queue, cl_program program, const char *name,
                                         cl_bool blocking, size_t size, size_t offset, const void *ptr,
                                         cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    return enqueue_transfer(submission(queue, blocking, wait_count, wait_list, event),
                            (struct variable_transfer){program, name, size, offset, ptr, ACCESS_WRITE});
}

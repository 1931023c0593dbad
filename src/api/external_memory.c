/* Acquires and releases imported memory. */
#include "api/memory_checks.h"
#include "api/submit.h"

struct handover {
    struct command command;
    cl_uint count;
    cl_mem objects[]; /* held */
};

static cl_int run(struct command *command, struct execution *execution)
{
    const struct handover *handover = (struct handover *)command;
    enum cpu_access access =
        command->type == CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR ? CPU_ACCESS_BEGINS : CPU_ACCESS_ENDS;
    for (cl_uint i = 0; i < handover->count; i++)
        if (!external_memory_synchronize(&handover->objects[i]->external, access))
            return FAIL(execution->queue->context, CL_OUT_OF_RESOURCES,
                        "the exporter of memory object %u refused to synchronize it", i);
    return CL_SUCCESS;
}

static void destroy(struct command *command)
{
    const struct handover *handover = (struct handover *)command;
    for (cl_uint i = 0; i < handover->count; i++)
        object_drop(&handover->objects[i]->object);
}

static struct command *create(cl_command_type type, cl_uint count, const cl_mem *objects)
{
    static const struct command_ops ops = {.run = run, .destroy = destroy};
    struct handover *handover = command_create(&ops, type, sizeof *handover + count * sizeof(cl_mem));
    if (!handover)
        return NULL;
    handover->count = count;
    for (cl_uint i = 0; i < count; i++) {
        handover->objects[i] = objects[i];
        object_hold(&objects[i]->object);
    }
    return &handover->command;
}

static bool is_imported_for(cl_mem memory, cl_device_id device)
{
    const cl_mem_properties *entry = memory->import_devices;
    while (entry && *entry && *entry != (uintptr_t)device)
        entry++;
    return entry ? *entry : context_has_device(memory->context, device);
}

static cl_int check_imports(cl_command_queue queue, cl_uint count, const cl_mem *objects)
{
    cl_int status = check_list(queue->context, CL_INVALID_VALUE, "mem_objects", count, (const void *)objects);
    for (cl_uint i = 0; i < count && status == CL_SUCCESS; i++) {
        if (!object_is(objects[i], OBJECT_MEMORY) || !objects[i]->external.data)
            return FAIL(queue->context, CL_INVALID_MEM_OBJECT,
                        "object %u was not made from an external handle", i);
        if (!is_imported_for(objects[i], queue->device))
            return FAIL(queue->context, CL_INVALID_COMMAND_QUEUE,
                        "object %u was not imported for the queue's device", i);
        status = check_memory(queue->context, objects[i]);
    }
    return status;
}

static cl_int enqueue(cl_command_type type, cl_uint count, const cl_mem *objects, struct submission to)
{
    return FIRST_ERROR(submission_check(&to), check_imports(to.queue, count, objects), check_none_failed(&to),
                       submit(&to, create(type, count, objects)));
}

cl_int clEnqueueAcquireExternalMemObjectsKHR(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                                             cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    return enqueue(CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR, count, objects,
                   submission(queue, false, wait_count, wait_list, event));
}

cl_int clEnqueueReleaseExternalMemObjectsKHR(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                                             cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    return enqueue(CL_COMMAND_RELEASE_EXTERNAL_MEM_OBJECTS_KHR, count, objects,
                   submission(queue, false, wait_count, wait_list, event));
}

/* The entry points of cl_khr_semaphore. */
#include "runtime/commands/semaphore.h"
#include "api/handles.h"
#include "api/info.h"
#include "api/submit.h"
#include <string.h>

struct description {
    bool has_type;
    cl_device_id device;
    size_t length; /* of the properties that have been read */
};

static cl_int read_property(cl_context context, const cl_properties *property,
                            struct description *description)
{
    if (property[0] == CL_SEMAPHORE_TYPE_KHR && !description->has_type) {
        if (property[1] != CL_SEMAPHORE_TYPE_BINARY_KHR)
            return FAIL(context, CL_INVALID_PROPERTY, "only binary semaphores exist");
        description->has_type = true;
        description->length += 2;
    } else if (property[0] == WEFT_SEMAPHORE_DEVICE_HANDLE_LIST_KHR && !description->device) {
        description->device = (cl_device_id)(uintptr_t)property[1];
        if (!context_has_device(context, description->device) || property[2])
            return FAIL(context, CL_INVALID_DEVICE, "the list must hold exactly one device of the context");
        description->length += 3;
    } else {
        return FAIL(context, CL_INVALID_PROPERTY, "a property is unknown or given twice");
    }
    return CL_SUCCESS;
}

static cl_int describe(cl_context context, const cl_properties *properties, struct description *description)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return invalid_handle(OBJECT_CONTEXT);
    while (properties && properties[description->length]) {
        cl_int status = read_property(context, properties + description->length, description);
        if (status != CL_SUCCESS)
            return status;
    }
    if (!description->has_type)
        return FAIL(context, CL_INVALID_VALUE, "the properties must give the semaphore's type");
    if (!description->device && context->device_count > 1)
        return FAIL(context, CL_INVALID_PROPERTY, "the properties must name one of the context's devices");
    return CL_SUCCESS;
}

cl_semaphore_khr clCreateSemaphoreWithPropertiesKHR(cl_context context, const cl_properties *properties,
                                                    cl_int *errcode_ret)
{
    struct description description = {0};
    cl_int status = describe(context, properties, &description);
    if (status != CL_SUCCESS)
        return result_or_null(NULL, status, errcode_ret);
    cl_semaphore_khr semaphore =
        semaphore_create(context, description.device ? description.device : context->devices[0]);
    if (!semaphore)
        return result_or_null(NULL, FAIL_NO_MEMORY(context), errcode_ret);
    semaphore->properties_size = (description.length + 1) * sizeof *properties;
    memcpy(semaphore->properties, properties, semaphore->properties_size);
    return result_or_null(semaphore, CL_SUCCESS, errcode_ret);
}

cl_int clRetainSemaphoreKHR(cl_semaphore_khr semaphore)
{
    return retain_handle(semaphore, OBJECT_SEMAPHORE);
}

cl_int clReleaseSemaphoreKHR(cl_semaphore_khr semaphore)
{
    return release_handle(semaphore, OBJECT_SEMAPHORE);
}

static cl_int check_semaphores(cl_command_queue queue, cl_uint count, const cl_semaphore_khr *semaphores)
{
    if (!count || !semaphores)
        return FAIL(queue->context, CL_INVALID_VALUE, "the list of semaphores is empty");
    for (cl_uint i = 0; i < count; i++) {
        if (!object_is(semaphores[i], OBJECT_SEMAPHORE))
            return invalid_handle(OBJECT_SEMAPHORE);
        if (semaphores[i]->device != queue->device)
            return FAIL(queue->context, CL_INVALID_COMMAND_QUEUE, "semaphore %u is for another device", i);
        if (semaphores[i]->context != queue->context)
            return FAIL(queue->context, CL_INVALID_CONTEXT, "semaphore %u belongs to another context", i);
    }
    return CL_SUCCESS;
}

static cl_int enqueue(enum semaphore_side side, cl_uint count, const cl_semaphore_khr *semaphores,
                      struct submission to)
{
    return FIRST_ERROR(
        submission_check(&to), check_semaphores(to.queue, count, semaphores), check_none_failed(&to),
        semaphores_enqueue(to.queue, side, count, semaphores, to.wait_count, to.wait_list, to.event));
}

cl_int clEnqueueSignalSemaphoresKHR(cl_command_queue queue, cl_uint count, const cl_semaphore_khr *semaphores,
                                    const cl_semaphore_payload_khr *payloads, cl_uint wait_count,
                                    const cl_event *wait_list, cl_event *event)
{
    (void)payloads; /* binary semaphores have none */
    return enqueue(SEMAPHORE_SIGNAL, count, semaphores,
                   submission(queue, false, wait_count, wait_list, event));
}

cl_int clEnqueueWaitSemaphoresKHR(cl_command_queue queue, cl_uint count, const cl_semaphore_khr *semaphores,
                                  const cl_semaphore_payload_khr *payloads, cl_uint wait_count,
                                  const cl_event *wait_list, cl_event *event)
{
    (void)payloads;
    return enqueue(SEMAPHORE_WAIT, count, semaphores, submission(queue, false, wait_count, wait_list, event));
}

cl_int clGetSemaphoreInfoKHR(cl_semaphore_khr semaphore, cl_semaphore_info_khr name, size_t size, void *value,
                             size_t *size_ret)
{
    if (!object_is(semaphore, OBJECT_SEMAPHORE))
        return invalid_handle(OBJECT_SEMAPHORE);
    const struct info_request *request = &(struct info_request){semaphore->context, size, value, size_ret};
    switch (name) {
    case CL_SEMAPHORE_CONTEXT_KHR:
        return INFO(request, cl_context, semaphore->context);
    case CL_SEMAPHORE_REFERENCE_COUNT_KHR:
        return INFO(request, cl_uint, object_references(&semaphore->object));
    case CL_SEMAPHORE_PROPERTIES_KHR:
        return info_bytes(request, semaphore->properties, semaphore->properties_size);
    case CL_SEMAPHORE_TYPE_KHR:
        return INFO(request, cl_semaphore_type_khr, CL_SEMAPHORE_TYPE_BINARY_KHR);
    case CL_SEMAPHORE_PAYLOAD_KHR:
        return INFO(request, cl_semaphore_payload_khr, semaphore->is_signalled);
    case WEFT_SEMAPHORE_DEVICE_HANDLE_LIST_KHR:
        return INFO(request, cl_device_id, semaphore->device);
    default:
        return info_unknown(request, name);
    }
}

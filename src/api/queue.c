/* The entry points of command-queues. */
#include "api/handles.h"
#include "api/info.h"
#include "api/properties.h"
#include "api/submit.h"
#include "runtime/core/wait.h"

enum { ON_DEVICE_FLAGS = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT };
enum { FLAGS, SIZE, PRIORITY, THROTTLE, PROPERTY_COUNT };

static cl_int check_device(cl_context context, cl_device_id device)
{
    if (!object_is(context, OBJECT_CONTEXT))
        return invalid_handle(OBJECT_CONTEXT);
    if (!context_has_device(context, device))
        return FAIL(context, CL_INVALID_DEVICE, "the device is not one of the context's");
    return CL_SUCCESS;
}

static cl_int check_flags(cl_context context, cl_command_queue_properties flags, cl_bitfield allowed)
{
    if (flags & ~allowed)
        return FAIL(context, CL_INVALID_VALUE, "the queue flags have bits that this call does not accept");
    return CL_SUCCESS;
}

static cl_int check_properties(cl_context context, const struct property known[PROPERTY_COUNT])
{
    cl_command_queue_properties flags = known[FLAGS].value;
    if (!(flags & CL_QUEUE_ON_DEVICE)) {
        if (known[SIZE].is_given)
            return FAIL(context, CL_INVALID_VALUE, "only a queue on the device has a size");
        return check_flags(context, flags, DEVICE_QUEUE_FLAGS);
    }
    if (!(flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
        return FAIL(context, CL_INVALID_VALUE, "a queue on the device must be out of order");
    if (known[SIZE].value > DEVICE_QUEUE_MAX_SIZE)
        return FAIL(context, CL_INVALID_VALUE, "a queue has at most %d bytes", DEVICE_QUEUE_MAX_SIZE);
    return check_flags(context, flags, DEVICE_QUEUE_FLAGS | ON_DEVICE_FLAGS);
}

static cl_int check_hint(cl_context context, const struct property *hint, cl_command_queue_properties flags)
{
    if (hint->value != HINT_HIGH && hint->value != HINT_MEDIUM && hint->value != HINT_LOW)
        return FAIL(context, CL_INVALID_VALUE, "a priority or throttle must be high, medium or low");
    if (hint->is_given && flags & CL_QUEUE_ON_DEVICE)
        return FAIL(context, CL_INVALID_QUEUE_PROPERTIES,
                    "a queue on the device has no priority or throttle");
    return CL_SUCCESS;
}

/* Asking for the default queue when there is one gives that one. */
static cl_command_queue become_default(cl_command_queue queue)
{
    cl_command_queue existing = queue_offer_default(queue);
    if (existing)
        object_release(&queue->object);
    return existing ? existing : queue;
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties,
                                                    cl_int *errcode_ret)
{
    struct property known[] = {[FLAGS] = {.name = CL_QUEUE_PROPERTIES},
                               [SIZE] = {.name = CL_QUEUE_SIZE},
                               [PRIORITY] = {.name = CL_QUEUE_PRIORITY_KHR, .value = HINT_MEDIUM},
                               [THROTTLE] = {.name = CL_QUEUE_THROTTLE_KHR, .value = HINT_MEDIUM}};
    struct given_properties given;
    cl_int status = FIRST_ERROR(
        check_device(context, device),
        keep_properties(context, CL_INVALID_VALUE, properties, known, PROPERTY_COUNT, &given),
        check_hint(context, &known[PRIORITY], known[FLAGS].value),
        check_hint(context, &known[THROTTLE], known[FLAGS].value), check_properties(context, known));
    if (status != CL_SUCCESS)
        return result_or_null(NULL, status, errcode_ret);

    cl_command_queue queue = queue_create(context, device, known[FLAGS].value);
    if (!queue)
        return result_or_null(NULL, FAIL_NO_MEMORY(context), errcode_ret);
    queue->size = known[SIZE].value ? known[SIZE].value : DEVICE_QUEUE_PREFERRED_SIZE;
    queue->priority = known[PRIORITY].value;
    queue->throttle = known[THROTTLE].value;
    queue->properties = given;
    if (queue->flags & CL_QUEUE_ON_DEVICE_DEFAULT)
        queue = become_default(queue);
    return result_or_null(queue, CL_SUCCESS, errcode_ret);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties flags, cl_int *errcode_ret)
{
    cl_int status =
        FIRST_ERROR(check_device(context, device), check_flags(context, flags, DEVICE_QUEUE_FLAGS));
    if (status != CL_SUCCESS)
        return result_or_null(NULL, status, errcode_ret);
    cl_command_queue queue = queue_create(context, device, flags);
    return result_or_null(queue, queue ? CL_SUCCESS : FAIL_NO_MEMORY(context), errcode_ret);
}

cl_int clRetainCommandQueue(cl_command_queue queue)
{
    return retain_handle(queue, OBJECT_QUEUE);
}

cl_int clReleaseCommandQueue(cl_command_queue queue)
{
    if (object_is(queue, OBJECT_QUEUE))
        schedule_flush(&queue->schedule);
    return release_handle(queue, OBJECT_QUEUE);
}

cl_int clFlush(cl_command_queue queue)
{
    cl_int status = check_host_queue(queue);
    if (status == CL_SUCCESS)
        schedule_flush(&queue->schedule);
    return status;
}

cl_int clFinish(cl_command_queue queue)
{
    cl_int status = check_host_queue(queue);
    if (status != CL_SUCCESS)
        return status;
    return report_fault(queue->context, wait_for_queue(queue, true));
}

cl_int clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties flags, cl_bool enable,
                                 cl_command_queue_properties *old_flags)
{
    cl_int status =
        FIRST_ERROR(check_host_queue(queue), check_flags(queue->context, flags, DEVICE_QUEUE_FLAGS));
    if (status != CL_SUCCESS)
        return status;
    if (flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        wait_for_queue(queue, false);
    cl_command_queue_properties old =
        enable ? atomic_fetch_or(&queue->flags, flags) : atomic_fetch_and(&queue->flags, ~flags);
    if (old_flags)
        *old_flags = old;
    return CL_SUCCESS;
}

cl_int clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id device, cl_command_queue queue)
{
    cl_int status = check_device(context, device);
    if (status != CL_SUCCESS)
        return status;
    if (!object_is(queue, OBJECT_QUEUE) || queue->context != context || queue->device != device ||
        !(queue->flags & CL_QUEUE_ON_DEVICE))
        return FAIL(context, CL_INVALID_COMMAND_QUEUE, "the queue is not on this device in this context");
    queue_set_default(queue);
    return CL_SUCCESS;
}

static cl_int answer_default(const struct info_request *request, cl_command_queue queue)
{
    cl_command_queue found = queue_hold_default(queue->context, queue->device);
    cl_int status = INFO(request, cl_command_queue, found);
    if (found)
        object_drop(&found->object);
    return status;
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t size, void *value,
                             size_t *size_ret)
{
    if (!object_is(queue, OBJECT_QUEUE))
        return invalid_handle(OBJECT_QUEUE);
    const struct info_request *request = &(struct info_request){queue->context, size, value, size_ret};
    switch (name) {
    case CL_QUEUE_CONTEXT:
        return INFO(request, cl_context, queue->context);
    case CL_QUEUE_DEVICE:
        return INFO(request, cl_device_id, queue->device);
    case CL_QUEUE_REFERENCE_COUNT:
        return INFO(request, cl_uint, object_references(&queue->object));
    case CL_QUEUE_PROPERTIES:
        return INFO(request, cl_command_queue_properties, queue->flags);
    case CL_QUEUE_PROPERTIES_ARRAY:
        return info_bytes(request, queue->properties.list, queue->properties.size);
    case CL_QUEUE_DEVICE_DEFAULT:
        return answer_default(request, queue);
    case CL_QUEUE_SIZE:
        if (!(queue->flags & CL_QUEUE_ON_DEVICE))
            return FAIL(queue->context, CL_INVALID_COMMAND_QUEUE, "only a queue on the device has a size");
        return INFO(request, cl_uint, queue->size);
    default:
        return info_unknown(request, name);
    }
}

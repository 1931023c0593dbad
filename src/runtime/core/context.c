/* Making and destroying contexts. */
#include "runtime/core/context.h"
#include "runtime/watch/leaks.h"
#include <stdlib.h>
#include <string.h>

static void destroy(struct object *object)
{
    cl_context context = (cl_context)object;
    if (!destructors_run(&context->destructors, object))
        return;
    for (cl_uint i = 0; i < context->device_count; i++)
        object_drop(&context->devices[i]->object);
    shared_memory_destroy(&context->shared_memory);
    storage_remove_owner(context->page_owner);
    schedule_destroy(&context->user_events);
    free(context);
}

cl_context context_create(const cl_device_id *devices, cl_uint device_count,
                          const cl_context_properties *properties, size_t properties_size)
{
    size_t per_device = sizeof(cl_device_id) + sizeof(cl_command_queue);
    cl_context context = calloc(1, sizeof *context + device_count * per_device + properties_size);
    if (!context)
        return NULL;
    object_init(&context->object, OBJECT_CONTEXT, destroy);
    watch_begin();
    leaks_watch(&context->object, "a context");
    list_init(&context->queues);
    schedule_init(&context->user_events, NULL);
    context->devices = (cl_device_id *)(context + 1);
    context->default_device_queues = (cl_command_queue *)(context->devices + device_count);
    context->properties = (cl_context_properties *)(context->default_device_queues + device_count);
    context->properties_size = properties_size;
    if (properties_size)
        memcpy(context->properties, properties, properties_size);

    for (cl_uint i = 0; i < device_count; i++)
        if (!context_has_device(context, devices[i])) {
            object_hold(&devices[i]->object);
            context->devices[context->device_count++] = devices[i];
        }
    context->page_owner = storage_add_owner(devices_share_nodes(context->devices, context->device_count));
    return context;
}

cl_uint context_device_index(cl_context context, cl_device_id device)
{
    cl_uint index = 0;
    while (index < context->device_count && context->devices[index] != device)
        index++;
    return index;
}

bool context_has_device(cl_context context, cl_device_id device)
{
    return context_device_index(context, device) < context->device_count;
}

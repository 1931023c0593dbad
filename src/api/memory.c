/* What all memory objects have: references, queries, destructor callbacks and migration. */
#include "api/info.h"
#include "api/memory_checks.h"
#include "api/submit.h"

cl_int clRetainMemObject(cl_mem memobj)
{
    return retain_handle(memobj, OBJECT_MEMORY);
}

cl_int clReleaseMemObject(cl_mem memobj)
{
    return release_handle(memobj, OBJECT_MEMORY);
}

cl_int clSetMemObjectDestructorCallback(cl_mem memobj, void (*pfn_notify)(cl_mem, void *), void *user_data)
{
    cl_int status =
        FIRST_ERROR(check_memory(NULL, memobj), check_not_null(memobj->context, pfn_notify, "the callback"));
    if (status == CL_SUCCESS &&
        !destructors_add(&memobj->destructors, (destructor_function *)pfn_notify, user_data))
        return FAIL_NO_MEMORY(memobj->context);
    return status;
}

static cl_int answer_device_addresses(const struct info_request *request, cl_mem memory)
{
    if (!memory->has_device_address)
        return FAIL(memory->context, CL_INVALID_OPERATION,
                    "the buffer lacks CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT");
    cl_ulong addresses[memory->context->device_count];
    for (size_t i = 0; i < COUNT_OF(addresses); i++)
        addresses[i] = (uintptr_t)memory->data;
    return info_bytes(request, addresses, sizeof addresses);
}

cl_int clGetMemObjectInfo(cl_mem memobj, cl_mem_info param_name, size_t param_value_size, void *param_value,
                          size_t *param_value_size_ret)
{
    if (!object_is(memobj, OBJECT_MEMORY))
        return invalid_handle(OBJECT_MEMORY);
    const struct info_request request = {memobj->context, param_value_size, param_value,
                                         param_value_size_ret};
    switch (param_name) {
    case CL_MEM_TYPE:
        return INFO(&request, cl_mem_object_type, memobj->type);
    case CL_MEM_FLAGS:
        return INFO(&request, cl_mem_flags, memobj->flags);
    case CL_MEM_SIZE:
        return INFO(&request, size_t, memobj->size);
    case CL_MEM_HOST_PTR:
        return INFO(&request, void *, memobj->flags &CL_MEM_USE_HOST_PTR ? memobj->data : NULL);
    case CL_MEM_MAP_COUNT:
        return INFO(&request, cl_uint, memobj->mappings.count);
    case CL_MEM_REFERENCE_COUNT:
        return INFO(&request, cl_uint, object_references(&memobj->object));
    case CL_MEM_CONTEXT:
        return INFO(&request, cl_context, memobj->context);
    case CL_MEM_ASSOCIATED_MEMOBJECT:
        return INFO(&request, cl_mem, memobj->parent);
    case CL_MEM_OFFSET:
        return INFO(&request, size_t, memobj->parent ? memobj->data - memobj->parent->data : 0);
    case CL_MEM_USES_SVM_POINTER:
        return INFO(&request, cl_bool, memobj->uses_svm);
    case CL_MEM_PROPERTIES:
        return info_bytes(&request, memobj->properties, memobj->properties_size);
    case WEFT_MEM_DEVICE_ADDRESS_EXT:
        return answer_device_addresses(&request, memobj);
    default:
        return info_unknown(&request, param_name);
    }
}

static cl_int check_migrants(cl_context context, cl_uint count, const cl_mem *objects)
{
    if (!count || !objects)
        return FAIL(context, CL_INVALID_VALUE, "the list of memory objects is empty");
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; i < count && status == CL_SUCCESS; i++)
        status = check_memory(context, objects[i]);
    return status;
}

/* There is one copy of the data, so nothing moves. */
cl_int clEnqueueMigrateMemObjects(cl_command_queue command_queue, cl_uint num_mem_objects,
                                  const cl_mem *mem_objects, cl_mem_migration_flags flags,
                                  cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                                  cl_event *event)
{
    const struct submission to =
        submission(command_queue, false, num_events_in_wait_list, event_wait_list, event);
    return FIRST_ERROR(submission_check(&to),
                       check_migrants(command_queue->context, num_mem_objects, mem_objects),
                       check_migration_flags(command_queue->context, flags),
                       submit(&to, command_create_empty(CL_COMMAND_MIGRATE_MEM_OBJECTS)));
}

/* Reads the properties of buffers and images, and imports the memory that they name. */
#include "api/memory_properties.h"
#include "api/memory_checks.h"
#include "api/properties.h"
#include "runtime/objects/unset.h"
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

enum { OPAQUE_FILE, DMA_BUF, DEVICES, DEVICE_ADDRESS, PROPERTY_COUNT }; /* the last is for buffers alone */

cl_int info_external_handle_types(const struct info_request *request)
{
    return INFO(request, cl_external_memory_handle_type_khr, CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR,
                CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR);
}

static cl_int read_handle(cl_context context, const struct property known[PROPERTY_COUNT],
                          struct memory_properties *properties)
{
    const struct property *handle = &known[known[DMA_BUF].is_given ? DMA_BUF : OPAQUE_FILE];
    if (known[DMA_BUF].is_given && known[OPAQUE_FILE].is_given)
        return FAIL(context, CL_INVALID_PROPERTY, "the properties name more than one external handle");
    if (known[DEVICES].is_given && !handle->is_given)
        return FAIL(context, CL_INVALID_PROPERTY, "a list of devices needs an external handle");
    if (handle->value > INT_MAX)
        return FAIL(context, CL_INVALID_PROPERTY, "the external handle is not a file descriptor");
    properties->handle_type = handle->is_given ? handle->name : 0;
    properties->file = (int)handle->value;
    return CL_SUCCESS;
}

static cl_int check_devices(cl_context context, const cl_mem_properties *devices)
{
    if (devices && !*devices)
        return FAIL(context, CL_INVALID_PROPERTY, "the list of devices is empty");
    for (; devices && *devices; devices++)
        if (!context_has_device(context, (cl_device_id)(uintptr_t)*devices))
            return FAIL(context, CL_INVALID_DEVICE, "a device of the list is not one of the context's");
    return CL_SUCCESS;
}

cl_int read_memory_properties(cl_context context, const cl_mem_properties *list, bool is_buffer,
                              struct memory_properties *properties)
{
    *properties = (struct memory_properties){.list = list};
    if (!list)
        return CL_SUCCESS;
    struct property known[] = {[OPAQUE_FILE] = {.name = CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR},
                               [DMA_BUF] = {.name = CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR},
                               [DEVICES] = {.name = WEFT_MEM_DEVICE_HANDLE_LIST_KHR, .is_list = true},
                               [DEVICE_ADDRESS] = {.name = WEFT_MEM_DEVICE_PRIVATE_ADDRESS_EXT}};
    cl_int status =
        FIRST_ERROR(read_properties(context, CL_INVALID_PROPERTY, list, known,
                                    is_buffer ? PROPERTY_COUNT : DEVICE_ADDRESS, &properties->size),
                    read_handle(context, known, properties), check_devices(context, known[DEVICES].entries));
    if (status == CL_SUCCESS && known[DEVICE_ADDRESS].value > CL_TRUE)
        return FAIL(context, CL_INVALID_PROPERTY, "CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT takes a cl_bool");
    properties->has_device_address = known[DEVICE_ADDRESS].value;
    properties->devices = known[DEVICES].entries;
    return status;
}

cl_int check_contents(cl_context context, const struct memory_properties *properties, cl_mem_flags flags,
                      const void *host_pointer)
{
    if (!properties->handle_type)
        return check_host_pointer(context, flags, host_pointer);
    if (flags & HOST_POINTER_FLAGS)
        return FAIL(context, CL_INVALID_VALUE, "imported memory takes no *_HOST_PTR flag");
    return check_host_pointer(context, 0, host_pointer);
}

static cl_int import(const struct memory_request *request, const struct memory_properties *properties,
                     struct external_memory *external)
{
    cl_context context = request->context;
    bool is_dma_buf = properties->handle_type == CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR;
    *external = (struct external_memory){.file = properties->file,
                                         .size = request->size,
                                         .is_writable = !(request->flags & WEFT_MEM_IMMUTABLE_EXT)};
    switch (external_memory_map(external, is_dma_buf)) {
    case 0:
        return CL_SUCCESS;
    case ENOMEM:
        return FAIL(context, CL_MEM_OBJECT_ALLOCATION_FAILURE, "%zu bytes could not be mapped",
                    request->size);
    case ERANGE:
        return FAIL(context,
                    request->type == CL_MEM_OBJECT_BUFFER ? CL_INVALID_BUFFER_SIZE : CL_INVALID_IMAGE_SIZE,
                    "file descriptor %d has fewer than %zu bytes", external->file, request->size);
    case EACCES:
    case EPERM:
        return FAIL(context, CL_INVALID_PROPERTY,
                    "file descriptor %d denies access; one that is read-only needs CL_MEM_IMMUTABLE_EXT",
                    external->file);
    default:
        return FAIL(context, CL_INVALID_PROPERTY, "file descriptor %d is not %s", external->file,
                    is_dma_buf ? "a dma_buf that the CPU can map" : "memory that can be mapped");
    }
}

cl_int create_with_properties(struct memory_request request, const struct memory_properties *properties,
                              cl_mem *created)
{
    cl_mem_properties *list = properties->list ? malloc(properties->size) : NULL;
    if (properties->list && !list)
        return FAIL_NO_MEMORY(request.context);
    struct external_memory external = {0};
    cl_int status = properties->handle_type ? import(&request, properties, &external) : CL_SUCCESS;
    request.data = request.data ?: external.data;
    status = FIRST_ERROR(status, memory_create(&request, created));
    if (status != CL_SUCCESS) {
        external_memory_unmap(&external);
        free(list);
        return status;
    }

    cl_mem memory = *created;
    memory->external = external;
    memory->properties = list ? memcpy(list, properties->list, properties->size) : NULL;
    memory->properties_size = properties->size;
    memory->import_devices = properties->devices ? list + (properties->devices - properties->list) : NULL;
    memory->has_device_address |= properties->has_device_address;
    if (properties->has_device_address) {
        memory_begin_use(memory);
        unset_forget(memory->data); /* kernels can write it without having it as an argument */
    }
    return CL_SUCCESS;
}

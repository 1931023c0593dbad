/* The life of a memory object. */
#include "runtime/memory/memory.h"
#include "runtime/core/error.h"
#include "runtime/objects/shadow.h"
#include "runtime/objects/unset.h"
#include "runtime/watch/leaks.h"
#include "runtime/watch/mapped.h"
#include "runtime/watch/order.h"
#include <stdlib.h>

static const char *noun_of(const struct _cl_mem *memory)
{
    if (memory->type == CL_MEM_OBJECT_BUFFER)
        return memory->parent ? "a sub-buffer" : "a buffer";
    return memory_is_image(memory) ? "an image" : "a pipe";
}

struct region memory_region(const struct _cl_mem *memory, struct box box)
{
    return (struct region){box, noun_of(memory), memory->size, memory->flags, memory_root(memory)};
}

struct region allocation_region(const struct allocation *allocation, const void *pointer)
{
    bool is_coarse = allocation->kind.type == CL_MEM_TYPE_UNKNOWN_INTEL &&
                     !(allocation->kind.svm_flags & CL_MEM_SVM_FINE_GRAIN_BUFFER);
    return (struct region){box_of_bytes(pointer, allocation_bytes_from(allocation, pointer)), "an allocation",
                           allocation->size, allocation->kind.svm_flags,
                           is_coarse ? allocation->storage.data : NULL};
}

/* The next object may get the same address, as soon as a destructor callback has been called. The host's
 * own memory stays what it was to those who used it by pointer, or through another object. */
static void forget_in_checks(cl_mem memory)
{
    const struct box bytes = box_of_bytes(memory->data, memory->size);
    mapped_forget(memory);
    if (!memory->parent)
        order_forget(&bytes, memory->storage.data ? NULL : memory);
}

static void memory_destroy(struct object *object)
{
    cl_mem memory = (cl_mem)object;
    if (IS_WATCHED(checks_api) &&
        !memory->destructors.owner) /* not when it comes again after the callbacks */
        forget_in_checks(memory);
    if (!destructors_run(&memory->destructors, object))
        return;
    mappings_destroy(&memory->mappings);
    if (memory->storage.data)
        unset_forget(memory->data);
    shadows_free(memory);
    storage_free(&memory->storage);
    external_memory_close(&memory->external);
    free(memory->properties);
    if (memory->parent)
        object_drop(&memory->parent->object);
    object_drop(&memory->context->object);
    object_drop_weakly(object);
}

cl_int memory_create(const struct memory_request *request, cl_mem *created)
{
    cl_mem memory = malloc(sizeof *memory), parent = request->parent;
    if (!memory)
        return FAIL_NO_MEMORY(request->context);
    *memory = (struct _cl_mem){.context = request->context,
                               .type = request->type,
                               .flags = request->flags,
                               .data = request->data,
                               .size = request->size,
                               .parent = parent};
    mappings_init(&memory->mappings, parent ? &parent->mappings : NULL);
    if (parent) {
        object_hold(&parent->object);
        memory_begin_use(parent);
        memory->data = parent->data + request->offset;
        memory->uses_svm = parent->uses_svm;
        memory->has_device_address = parent->has_device_address;
    } else if (!memory->data) {
        if (!storage_allocate(&memory->storage, request->context->page_owner, request->size, 0)) {
            free(memory);
            return FAIL(request->context, CL_MEM_OBJECT_ALLOCATION_FAILURE,
                        "%zu bytes could not be allocated", request->size);
        }
        memory->data = memory->storage.data;
        bool starts_with_contents =
            request->flags & CL_MEM_COPY_HOST_PTR || request->type == CL_MEM_OBJECT_PIPE;
        memory->awaits_first_use = memory->storage.is_fresh && !starts_with_contents;
    }
    if (memory_is_image(memory)) /* what kernels write to its pixels is not followed */
        unset_forget(memory->data);
    else if (memory->type == CL_MEM_OBJECT_BUFFER && memory->storage.data)
        unset_follow(memory, memory->data, memory->size, request->flags & CL_MEM_COPY_HOST_PTR);
    object_init(&memory->object, OBJECT_MEMORY, memory_destroy);
    if (IS_WATCHED(checks_api))
        leaks_add_object(&memory->object, noun_of(memory));
    object_hold(&request->context->object);
    *created = memory;
    return CL_SUCCESS;
}

void memory_begin_first_use(cl_mem memory)
{
    short_lock_take(&memory->first_use_lock);
    if (memory->awaits_first_use)
        storage_inherit_pages(&memory->storage);
    memory->awaits_first_use = false;
    short_lock_release(&memory->first_use_lock);
}

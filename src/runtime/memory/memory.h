/* A memory object: a buffer, an image or a pipe. Host and device share its one copy of the data. */
#pragma once
#include "abi/image.h"
#include "devices/cpu/storage.h"
#include "runtime/core/context.h"
#include "runtime/memory/external_memory.h"
#include "runtime/memory/mappings.h"
#include "runtime/watch/access.h"
#include "util/short_lock.h"

struct _cl_mem {
    struct object object;
    cl_context context; /* held */
    cl_mem_object_type type;
    cl_mem_flags flags; /* with those inherited from the parent */
    char *data;         /* what a kernel gets for a buffer or a pipe. It never moves */
    size_t size;
    struct storage storage; /* zeroed if the data are the parent's, the application's or imported */
    cl_mem parent;          /* held: what a sub-buffer or an image was made from, or NULL */
    bool uses_svm;
    bool has_device_address;
    atomic_bool awaits_first_use;
    struct short_lock first_use_lock;
    struct mappings mappings;
    struct destructors destructors;
    cl_mem_properties *properties; /* from malloc, or NULL */
    size_t properties_size;        /* in bytes */
    struct external_memory external;
    const cl_mem_properties *import_devices; /* in `properties`, ending in 0; NULL for all */

    struct image_descriptor image; /* what a kernel gets for an image */
    cl_uint requested_mip_levels;
};

/* The data are the parent's if there is one, else `data`, else newly allocated. */
struct memory_request {
    cl_context context;
    cl_mem_object_type type;
    cl_mem_flags flags;
    size_t size;
    void *data; /* not owned */
    cl_mem parent;
    size_t offset; /* into the parent */
};

/* Reports its failure. */
cl_int memory_create(const struct memory_request *request, cl_mem *created);

void memory_begin_first_use(cl_mem memory);

/* Must precede each access to the data, the later the better. An application that enqueues far ahead makes
 * its temporaries before any is freed. Each then takes the pages of an earlier one here, and faults in none.
 */
static inline void memory_begin_use(cl_mem memory)
{
    if (atomic_load_explicit(&memory->awaits_first_use, memory_order_acquire))
        memory_begin_first_use(memory);
}

/* The same for what a command holds, which may be NULL or of another type. */
static inline void memory_begin_use_if_any(struct object *object)
{
    if (object && object->type == OBJECT_MEMORY)
        memory_begin_use((cl_mem)object);
}

/* The object whose memory it uses, which may be itself. */
static inline const struct _cl_mem *memory_root(const struct _cl_mem *memory)
{
    while (memory->parent)
        memory = memory->parent;
    return memory;
}

/* If so, the same bytes may also lie at another address. */
static inline bool memory_is_imported(const struct _cl_mem *memory)
{
    return memory_root(memory)->external.data;
}

/* Some bytes of an object, and all of an allocation from `pointer` on, for the checks of the API. */
struct region memory_region(const struct _cl_mem *memory, struct box box);
struct region allocation_region(const struct allocation *allocation, const void *pointer);

static inline bool memory_is_image(const struct _cl_mem *memory)
{
    return memory->type != CL_MEM_OBJECT_BUFFER && memory->type != CL_MEM_OBJECT_PIPE;
}

/* Counting the layer of an array. 0 for a type that is no image. */
static inline unsigned image_coordinate_count(cl_mem_object_type type)
{
    switch (type) {
    case CL_MEM_OBJECT_IMAGE1D:
    case CL_MEM_OBJECT_IMAGE1D_BUFFER:
        return 1;
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
    case CL_MEM_OBJECT_IMAGE2D:
        return 2;
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
    case CL_MEM_OBJECT_IMAGE3D:
        return 3;
    default:
        return 0;
    }
}

static inline bool image_type_is_array(cl_mem_object_type type)
{
    return type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
}

static inline bool image_type_has_slices(cl_mem_object_type type)
{
    return image_type_is_array(type) || type == CL_MEM_OBJECT_IMAGE3D;
}

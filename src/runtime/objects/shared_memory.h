/* A context's allocations that go by pointer: shared virtual memory and unified shared memory. Kernels
 * can use any address of the process, so this is only bookkeeping for checks, queries and freeing. */
#pragma once
#include "devices/cpu/storage.h"
#include "runtime/objects/object.h"
#include "util/short_lock.h"

/* What an application may ask about an allocation. */
struct allocation_kind {
    cl_unified_shared_memory_type_intel type; /* CL_MEM_TYPE_UNKNOWN_INTEL for clSVMAlloc */
    cl_mem_alloc_flags_intel flags;
    cl_svm_mem_flags svm_flags;
    cl_device_id device; /* of the context, or NULL */
};

struct allocation {
    struct storage storage;
    size_t size;
    struct allocation_kind kind;
};

/* All zero is empty. */
struct shared_memory {
    struct short_lock lock;
    void *allocations; /* a tsearch tree, by address */
};

/* NULL if memory is short. `alignment` is as for storage_allocate. */
void *shared_memory_allocate(struct shared_memory *memory, storage_owner owner, size_t size, size_t alignment,
                             struct allocation_kind kind);

/* Takes out the allocation that starts there, or gives NULL. It is freed when the object is dropped. */
struct object *shared_memory_take(struct shared_memory *memory, const void *pointer);

/* Copies out the allocation that `pointer` lies in, if there is one. */
bool shared_memory_find(struct shared_memory *memory, const void *pointer, struct allocation *found);

/* Frees what the application has not. */
void shared_memory_destroy(struct shared_memory *memory);

/* From `pointer`, which lies in the allocation, to its end. */
static inline size_t allocation_bytes_from(const struct allocation *allocation, const void *pointer)
{
    return allocation->size - (size_t)((const char *)pointer - (const char *)allocation->storage.data);
}

/* Hears of each allocation whose bytes are given back, which may be long after it was taken. Or NULL. */
extern void (*before_allocation_ends)(const struct allocation *allocation);

/* A tree of address ranges. */
#include "runtime/objects/shared_memory.h"
#include "runtime/objects/shadow.h"
#include "runtime/objects/unset.h"
#include <search.h>
#include <stdlib.h>

struct record {
    struct allocation allocation;
    struct object object; /* which the tree holds */
};

void (*before_allocation_ends)(const struct allocation *allocation);

/* Ranges that overlap count as equal, so a range of one byte finds the allocation around it. */
static int compare_ranges(const void *left, const void *right)
{
    const struct allocation *first = left, *second = right;
    uintptr_t first_start = (uintptr_t)first->storage.data, second_start = (uintptr_t)second->storage.data;
    if (first_start < second_start)
        return second_start - first_start < first->size ? 0 : -1;
    return first_start - second_start < second->size ? 0 : 1;
}

static struct allocation *find_locked(struct shared_memory *memory, const void *pointer)
{
    struct allocation byte = {.storage.data = (void *)pointer, .size = 1};
    struct allocation **node = tfind(&byte, &memory->allocations, compare_ranges);
    return node ? *node : NULL;
}

static void destroy_record(struct object *object)
{
    struct record *record = CONTAINER_OF(object, struct record, object);
    if (before_allocation_ends && record->allocation.storage.data)
        before_allocation_ends(&record->allocation);
    unset_forget(record->allocation.storage.data);
    shadows_free(record->allocation.storage.data);
    storage_free(&record->allocation.storage);
    free(record);
}

static void drop_record(void *record)
{
    object_drop(&((struct record *)record)->object);
}

static bool insert(struct shared_memory *memory, struct allocation *allocation)
{
    short_lock_take(&memory->lock);
    bool inserted = tsearch(allocation, &memory->allocations, compare_ranges);
    short_lock_release(&memory->lock);
    return inserted;
}

/* Whether the host may write it without a command. */
static bool is_open_to_host(struct allocation_kind kind)
{
    return kind.type == CL_MEM_TYPE_UNKNOWN_INTEL ? kind.svm_flags & CL_MEM_SVM_FINE_GRAIN_BUFFER
                                                  : kind.type != CL_MEM_TYPE_DEVICE_INTEL;
}

void *shared_memory_allocate(struct shared_memory *memory, storage_owner owner, size_t size, size_t alignment,
                             struct allocation_kind kind)
{
    struct record *record = malloc(sizeof *record);
    if (!record)
        return NULL;
    *record = (struct record){{.size = size, .kind = kind},
                              {.type = OBJECT_ALLOCATION, .counts = 1, .destroy = destroy_record}};
    if (storage_allocate(&record->allocation.storage, owner, size, alignment) &&
        insert(memory, &record->allocation)) {
        void *data = record->allocation.storage.data;
        if (!is_open_to_host(kind))
            unset_follow(data, data, size, false);
        return data;
    }
    drop_record(record);
    return NULL;
}

struct object *shared_memory_take(struct shared_memory *memory, const void *pointer)
{
    short_lock_take(&memory->lock);
    struct allocation *allocation = find_locked(memory, pointer);
    bool is_start = allocation && allocation->storage.data == pointer;
    if (is_start)
        tdelete(allocation, &memory->allocations, compare_ranges);
    short_lock_release(&memory->lock);
    return is_start ? &((struct record *)allocation)->object : NULL;
}

bool shared_memory_find(struct shared_memory *memory, const void *pointer, struct allocation *found)
{
    short_lock_take(&memory->lock);
    const struct allocation *allocation = find_locked(memory, pointer);
    if (allocation)
        *found = *allocation;
    short_lock_release(&memory->lock);
    return allocation;
}

void shared_memory_destroy(struct shared_memory *memory)
{
    tdestroy(memory->allocations, drop_record);
}

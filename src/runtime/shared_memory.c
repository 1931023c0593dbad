/* A tree of address ranges. */
#include "runtime/shared_memory.h"
#include <search.h>
#include <stdlib.h>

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

static void free_allocation(void *data)
{
    struct allocation *allocation = data;
    storage_free(&allocation->storage);
    free(allocation);
}

static bool insert(struct shared_memory *memory, struct allocation *allocation)
{
    pthread_mutex_lock(&memory->lock);
    bool inserted = tsearch(allocation, &memory->allocations, compare_ranges);
    pthread_mutex_unlock(&memory->lock);
    return inserted;
}

void *shared_memory_allocate(struct shared_memory *memory, size_t size, size_t alignment,
                             struct allocation_kind kind)
{
    struct allocation *allocation = malloc(sizeof *allocation);
    if (!allocation)
        return NULL;
    *allocation = (struct allocation){.size = size, .kind = kind};
    if (storage_allocate(&allocation->storage, size, alignment) && insert(memory, allocation))
        return allocation->storage.data;
    free_allocation(allocation);
    return NULL;
}

bool shared_memory_free(struct shared_memory *memory, const void *pointer)
{
    pthread_mutex_lock(&memory->lock);
    struct allocation *allocation = find_locked(memory, pointer);
    bool is_start = allocation && allocation->storage.data == pointer;
    if (is_start)
        tdelete(allocation, &memory->allocations, compare_ranges);
    pthread_mutex_unlock(&memory->lock);
    if (is_start)
        free_allocation(allocation);
    return is_start;
}

bool shared_memory_find(struct shared_memory *memory, const void *pointer, struct allocation *found)
{
    pthread_mutex_lock(&memory->lock);
    const struct allocation *allocation = find_locked(memory, pointer);
    if (allocation)
        *found = *allocation;
    pthread_mutex_unlock(&memory->lock);
    return allocation;
}

void shared_memory_destroy(struct shared_memory *memory)
{
    tdestroy(memory->allocations, free_allocation);
    pthread_mutex_destroy(&memory->lock);
}

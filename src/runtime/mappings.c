/* A multiset of mapped pointers. */
#include "runtime/mappings.h"
#include <search.h>
#include <stdint.h>
#include <stdlib.h>

struct mapping {
    uintptr_t address;
    unsigned count;
};

static int compare_mappings(const void *left, const void *right)
{
    const struct mapping *first = left, *second = right;
    return (first->address > second->address) - (first->address < second->address);
}

static bool add_to_tree(void **tree, const void *pointer)
{
    struct mapping *fresh = malloc(sizeof *fresh);
    if (!fresh)
        return false;
    *fresh = (struct mapping){(uintptr_t)pointer, 0};
    struct mapping **node = tsearch(fresh, tree, compare_mappings);
    if (!node || *node != fresh)
        free(fresh);
    if (node)
        ++(*node)->count;
    return node;
}

static bool remove_from_tree(void **tree, const void *pointer)
{
    struct mapping **node = tfind(&(struct mapping){(uintptr_t)pointer, 0}, tree, compare_mappings);
    if (!node)
        return false;
    struct mapping *mapping = *node;
    if (!--mapping->count) {
        tdelete(mapping, tree, compare_mappings);
        free(mapping);
    }
    return true;
}

bool mappings_add(struct mappings *mappings, const void *pointer)
{
    const void *none = NULL;
    bool added = atomic_compare_exchange_strong(&mappings->first, &none, pointer);
    if (!added) {
        pthread_mutex_lock(&mappings->lock);
        added = add_to_tree(&mappings->others, pointer);
        pthread_mutex_unlock(&mappings->lock);
    }
    mappings->count += added;
    return added;
}

bool mappings_remove(struct mappings *mappings, const void *pointer)
{
    const void *expected = pointer;
    bool removed = pointer && atomic_compare_exchange_strong(&mappings->first, &expected, NULL);
    if (!removed) {
        pthread_mutex_lock(&mappings->lock);
        removed = remove_from_tree(&mappings->others, pointer);
        pthread_mutex_unlock(&mappings->lock);
    }
    mappings->count -= removed;
    return removed;
}

void mappings_destroy(struct mappings *mappings)
{
    tdestroy(mappings->others, free);
    pthread_mutex_destroy(&mappings->lock);
}

/* A tree of owners. */
#include "runtime/objects/shadow.h"
#include "util/settings.h"
#include "util/short_lock.h"
#include <search.h>
#include <stdlib.h>
#include <sys/mman.h>

struct shadows {
    const void *owner;
    void *data[SHADOW_KINDS];
    size_t bytes[SHADOW_KINDS];
};

static struct short_lock lock;
static void *owners;

static int compare_owners(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t)((const struct shadows *)left)->owner;
    uintptr_t b = (uintptr_t)((const struct shadows *)right)->owner;
    return (a > b) - (a < b);
}

static struct shadows *find(const void *owner)
{
    struct shadows **node = tfind(&(struct shadows){.owner = owner}, &owners, compare_owners);
    return node ? *node : NULL;
}

static struct shadows *add(const void *owner)
{
    struct shadows *shadows = malloc(sizeof *shadows);
    if (!shadows)
        return NULL;
    *shadows = (struct shadows){.owner = owner};
    if (tsearch(shadows, &owners, compare_owners))
        return shadows;
    free(shadows);
    return NULL;
}

void *shadow_of(const void *owner, enum shadow_kind kind, size_t bytes)
{
    short_lock_take(&lock);
    struct shadows *shadows = find(owner) ?: add(owner);
    if (shadows && !shadows->data[kind]) {
        void *data =
            mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        shadows->data[kind] = data == MAP_FAILED ? NULL : data;
        shadows->bytes[kind] = bytes;
    }
    void *data = shadows ? shadows->data[kind] : NULL;
    short_lock_release(&lock);
    return data;
}

void shadows_free(const void *owner)
{
    if (!kernel_checks())
        return;
    short_lock_take(&lock);
    struct shadows *shadows = find(owner);
    if (shadows)
        tdelete(shadows, &owners, compare_owners);
    short_lock_release(&lock);
    for (unsigned kind = 0; shadows && kind < SHADOW_KINDS; kind++)
        if (shadows->data[kind])
            munmap(shadows->data[kind], shadows->bytes[kind]);
    free(shadows);
}

/* A pointer that comes from memory is judged by the object that its address lies in. That would be wrong for
 * one that was outside its object when it was stored, and the driver knows no variable's address. So kernels
 * tell of both kinds as they store them. An address that two objects could claim may reach both. */
#include "runtime/check/pointers.h"
#include "runtime/check/objects.h"
#include "runtime/variants/executable.h"
#include "util/common.h"
#include <errno.h>
#include <limits.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { NULL_PAGE_BYTES = 1 << 16 };

static const struct check_object unmapped = {.space = IN_UNKNOWN,
                                             .name = "the address space, where nothing is mapped"};

static bool lies_in(uintptr_t address, const struct check_object *object)
{
    return object && object->space == IN_GLOBAL && address - object->start < object->size;
}

static int compare_words(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* An entry of a tree. Kernels hold on to its object, so one that is replaced stays behind its successor. */
struct known_address {
    uint64_t address;
    struct check_object object;
    struct known_address *replaced;
    bool is_disputed;
};

static void free_entry(void *data)
{
    for (struct known_address *entry = data, *next; entry; entry = next) {
        next = entry->replaced;
        free(entry);
    }
}

static const struct known_address *find_entry(void *const *tree, uint64_t address)
{
    struct known_address **node = (struct known_address **)tfind(&address, tree, compare_words);
    return node ? *node : NULL;
}

static const struct check_object *add_entry(void **tree, uint64_t address, const struct check_object *object,
                                            bool is_disputed)
{
    struct known_address *entry = malloc(sizeof *entry);
    if (!entry)
        return &unknown_object;
    *entry = (struct known_address){address, *object, NULL, is_disputed};
    struct known_address **node = (struct known_address **)tsearch(entry, tree, compare_words);
    if (!node) {
        free(entry);
        return &unknown_object;
    }
    entry->replaced = *node == entry ? NULL : *node;
    *node = entry;
    return &entry->object;
}

static const struct check_object *describe_allocation(struct checked_launch *launch, struct home home)
{
    struct check_object object = {home.size, home.start, .space = IN_GLOBAL, .name = "a shared allocation"};
    short_lock_take(&launch->lock);
    const struct known_address *known = find_entry(&launch->allocations, home.start);
    const struct check_object *found = known ? &known->object : NULL;
    if (!found)
        found = attach_shadows(launch, &object, home)
                    ? add_entry(&launch->allocations, home.start, &object, false)
                    : &unknown_object;
    short_lock_release(&launch->lock);
    return found;
}

/* Of two arguments that overlap, either could be meant, so the larger is taken. */
static const struct check_object *find_in_global_memory(struct checked_worker *worker, uintptr_t address)
{
    struct checked_launch *launch = worker->launch;
    const struct check_object *found = NULL;
    struct home home;
    for (uint32_t i = 0; i < launch->argument_count; i++)
        if (lies_in(address, &launch->arguments[i]) && (!found || launch->arguments[i].size > found->size))
            found = &launch->arguments[i];
    if (found)
        return found;
    if (lies_in(address, &launch->program_data))
        return &launch->program_data;
    if (lies_in(address, worker->last_found))
        return worker->last_found;
    if (find_allocation(launch, address, &home))
        return worker->last_found = describe_allocation(launch, home);
    return NULL;
}

static bool covers(const struct check_object *outer, const struct check_object *inner)
{
    return outer->start <= inner->start && inner->start + inner->size <= outer->start + outer->size;
}

/* Writes to it can no longer be followed. */
static void count_as_set(const struct check_object *object)
{
    if (object->shadows[SHADOW_UNSET])
        memset((char *)object->shadows[SHADOW_UNSET] + object->origin, UCHAR_MAX, object->size);
}

/* The least range that holds both. It has shadows only if they share theirs. */
static struct check_object join(const struct check_object *a, const struct check_object *b)
{
    struct check_object both = a->start <= b->start ? *a : *b;
    both.size = max_u64(a->start + a->size, b->start + b->size) - both.start;
    if (a->space != b->space || (a->space == IN_GLOBAL && a->start - a->origin != b->start - b->origin)) {
        both = (struct check_object){both.size, both.start, .space = IN_UNKNOWN};
        count_as_set(a);
        count_as_set(b);
    }
    (void)snprintf(both.name, sizeof both.name, "%.44s with %.44s", a->name, b->name);
    return both;
}

/* The ends that have been stored of objects in global memory, which other threads and later launches may
 * read. Only the sizes of their objects still hold. */
static struct {
    struct short_lock lock;
    void *tree;
    atomic_bool has_any;
} ends;

static void note_end(const struct check_object *object)
{
    uint64_t address = object->start + object->size;
    short_lock_take(&ends.lock);
    const struct known_address *old = find_entry(&ends.tree, address);
    if (!old || old->object.size < object->size)
        add_entry(&ends.tree, address, object, false);
    ends.has_any = true;
    short_lock_release(&ends.lock);
}

/* `object`, with the one before it if their border may have been stored as an end. */
static const struct check_object *dispute_start(struct checked_worker *checked,
                                                const struct check_object *object)
{
    short_lock_take(&ends.lock);
    const struct known_address *end = find_entry(&ends.tree, object->start);
    short_lock_release(&ends.lock);
    if (!end)
        return object;
    uint64_t size = end->object.size;
    struct check_object before = {size, object->start - size, .space = IN_UNKNOWN};
    if (size <= object->origin) {
        before = *object;
        before.start -= size;
        before.origin -= size;
        before.size = size;
    }
    memcpy(before.name, end->object.name, sizeof before.name);
    before = join(&before, object);
    return add_entry(&checked->pointers, object->start, &before, true);
}

/* A local argument's record has no start, as each thread has its own memory. */
void service_check_note_pointer(struct worker *worker, uint64_t address, const struct check_object *object,
                                uint64_t offset)
{
    struct checked_worker *checked = checked_worker_of(worker);
    const struct known_address *old = find_entry(&checked->pointers, address);
    struct check_object placed = *object;
    placed.start = address - offset;
    if (!object->size || object->size == UNKNOWN_OBJECT_SIZE ||
        (old && covers(&old->object, &placed) && (old->is_disputed || old->object.size == placed.size)))
        return;
    if (offset == object->size && (object->space == IN_GLOBAL || object->space == IN_CONSTANT))
        note_end(&placed);
    /* Of two variables that both hold the address, the older is gone. */
    const struct check_object *rival = NULL;
    if (old &&
        (old->is_disputed || offset >= object->size || address - old->object.start >= old->object.size))
        rival = &old->object;
    else if (offset >= object->size)
        rival = find_in_global_memory(checked, address);
    if (rival)
        placed = covers(rival, &placed) ? *rival : join(rival, &placed);
    add_entry(&checked->pointers, address, &placed, rival);
}

void service_check_note_initial_pointers(struct worker *worker, const struct initial_pointer *pointers,
                                         uint32_t count)
{
    struct checked_worker *checked = checked_worker_of(worker);
    if (checked->shared.knows_initial_pointers) /* each lane of a tile may call */
        return;
    checked->shared.knows_initial_pointers = true;
    for (const struct initial_pointer *pointer = pointers; pointer < pointers + count; pointer++) {
        uint64_t start = checked->launch->program_data.start + pointer->object.origin;
        service_check_note_pointer(worker, start + pointer->offset, &pointer->object, pointer->offset);
    }
}

static const struct check_object *find_in_local_memory(struct worker *worker, uintptr_t address)
{
    struct checked_worker *checked = checked_worker_of(worker);
    uint64_t start = (uintptr_t)worker->local_memory, size = checked->launch->local_bytes;
    if (!size || address - start > size)
        return NULL;
    checked->local_memory = (struct check_object){size, start, .space = IN_LOCAL, .name = "local memory"};
    return &checked->local_memory;
}

/* A block may have captured the end of a buffer, of which only its parent has told. Memory that starts unset
 * is the driver's, so nothing of the host's starts at its end. */
static const struct check_object *find_by_end(struct checked_worker *checked, uintptr_t address)
{
    const struct checked_launch *launch = checked->launch;
    for (uint32_t i = launch->kernel->info->argument_count; i < launch->argument_count; i++)
        if (lies_in(address - 1, &launch->arguments[i]))
            return &launch->arguments[i];
    const struct check_object *before = find_in_global_memory(checked, address - 1);
    return before && before->shadows[SHADOW_UNSET] ? before : NULL;
}

static bool is_mapped(struct checked_worker *checked, uintptr_t address)
{
    uintptr_t size = sysconf(_SC_PAGESIZE), page = address / size * size;
    uintptr_t *seen = &checked->mapped_pages[page / size % COUNT_OF(checked->mapped_pages)];
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    if (*seen != page && mincore((void *)page, 1, &(unsigned char){0}) != 0 && errno == ENOMEM)
        return false;
    *seen = page;
    return true;
}

const struct check_object *service_check_find_object(struct worker *worker, uint64_t address,
                                                     uint32_t is_computed)
{
    struct checked_worker *checked = checked_worker_of(worker);
    if (address < NULL_PAGE_BYTES)
        return &null_object;
    const struct known_address *known = find_entry(&checked->pointers, address);
    const struct check_object *found =
        known ? &known->object : find_in_local_memory(worker, address) ?: find_in_global_memory(checked, address);
    if (found)
        return found->start == address && ends.has_any ? dispute_start(checked, found) : found;
    if ((found = find_by_end(checked, address)))
        return found;
    /* A pointer from memory may have a tag or a bias, which comes off before its use. */
    return !is_computed || is_mapped(checked, address) || is_mapped(checked, address - 1) ? &unknown_object
                                                                                          : &unmapped;
}

void pointers_forget(struct checked_worker *worker)
{
    tdestroy(worker->pointers, free_entry);
}

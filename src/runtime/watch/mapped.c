#include "runtime/watch/mapped.h"
#include "util/common.h"
#include "util/short_lock.h"
#include <stdlib.h>

struct map {
    struct span source;  /* the address of the handle, or else of the owner */
    struct span pointer; /* its first byte */
    struct span bytes;
    unsigned holds; /* one is for being in the trees */
    bool has_ended;
    struct call_site site;
    struct access access;
};

static struct short_lock lock;
static struct span *by_source;
static struct span *unpaired[2], *begun[2]; /* for reading, and for writing */
static uint64_t last_number;

static struct span span_at(const void *address, uint64_t number)
{
    return (struct span){.start = (uintptr_t)address, .end = (uintptr_t)address + 1, .number = number};
}

static struct span *find_at(struct span *tree, const void *address, span_test *test, void *data)
{
    return spans_find(tree, (uintptr_t)address, (uintptr_t)address + 1, test, data);
}

struct map *mapped_add(const void *handle, const struct call_site *site, const struct access *access)
{
    const void *owner = access->region.owner;
    struct map *map = owner ? malloc(sizeof *map) : NULL;
    if (!map)
        return NULL;
    short_lock_take(&lock);
    last_number++;
    *map = (struct map){.source = span_at(handle ?: owner, last_number),
                        .pointer = span_at(access->region.box.data, last_number),
                        .bytes = access_span(access, last_number),
                        .holds = 2,
                        .site = *site,
                        .access = *access};
    spans_add(&by_source, &map->source);
    spans_add(&unpaired[access_writes(access)], &map->pointer);
    short_lock_release(&lock);
    return map;
}

static bool has_source(struct span *pointer, void *source)
{
    return CONTAINER_OF(pointer, struct map, pointer)->source.start == (uintptr_t)source;
}

/* Nothing says which of several maps at one pointer is meant. One for writing goes first, as in the runtime,
 * and then the oldest. */
struct map *mapped_pair(const void *handle, const void *owner, const void *pointer, struct access *access)
{
    void *source = (void *)(handle ?: owner);
    short_lock_take(&lock);
    struct span *found = find_at(unpaired[true], pointer, has_source, source)
                             ?: find_at(unpaired[false], pointer, has_source, source);
    struct map *map = found ? CONTAINER_OF(found, struct map, pointer) : NULL;
    if (map) {
        *access = map->access;
        spans_remove(&unpaired[access_writes(access)], found);
        map->holds++;
    }
    short_lock_release(&lock);
    return map;
}

static void drop(struct map *map, unsigned holds)
{
    if (!(map->holds -= holds))
        free(map);
}

void mapped_begin(struct map *map)
{
    if (!map)
        return;
    short_lock_take(&lock);
    if (!map->has_ended)
        spans_add(&begun[access_writes(&map->access)], &map->bytes);
    drop(map, 1);
    short_lock_release(&lock);
}

/* Drops the trees' hold, and that many more. */
static void end_and_drop(struct map *map, unsigned holds)
{
    if (!map->has_ended) {
        map->has_ended = true;
        spans_remove(&by_source, &map->source);
        spans_remove(&unpaired[access_writes(&map->access)], &map->pointer);
        spans_remove(&begun[access_writes(&map->access)], &map->bytes);
        holds++;
    }
    drop(map, holds);
}

void mapped_end(struct map *map)
{
    if (!map)
        return;
    short_lock_take(&lock);
    end_and_drop(map, 1);
    short_lock_release(&lock);
}

static bool is_any(struct span *span, void *data)
{
    (void)span, (void)data;
    return true;
}

void mapped_forget(const void *source)
{
    short_lock_take(&lock);
    for (struct span *found; (found = find_at(by_source, source, is_any, NULL));)
        end_and_drop(CONTAINER_OF(found, struct map, source), 0);
    short_lock_release(&lock);
}

static void report(const struct call_site *site, const struct access *access, const struct map *map)
{
    const struct party user = access_party("while mapped", site, access);
    const struct party mapper = access_party("earlier", &map->site, &map->access);
    bool is_in_doubt = !accesses_always_clash(access, &map->access);
    api_report(is_in_doubt, &user, &mapper, "%s %s %s while it is mapped for %s%s", call_site_name(site),
               access_verb(access), region_name(&access->region).text,
               access_writes(&map->access) ? "writing" : "reading", is_in_doubt ? UNLESS_LEFT_ALONE : "");
}

static bool is_in_the_way(struct span *bytes, void *data)
{
    const struct access *access = data, *mapped = &CONTAINER_OF(bytes, struct map, bytes)->access;
    return mapped->region.owner == access->region.owner && accesses_conflict(access, mapped) != CONFLICT_NONE;
}

bool mapped_check(const struct call_site *site, const struct access *access)
{
    if (!access->region.owner)
        return false;
    const struct span bytes = access_span(access, 0);
    short_lock_take(&lock);
    struct span *found = spans_find(begun[true], bytes.start, bytes.end, is_in_the_way, (void *)access);
    if (!found && access_writes(access))
        found = spans_find(begun[false], bytes.start, bytes.end, is_in_the_way, (void *)access);
    if (found)
        report(site, access, CONTAINER_OF(found, struct map, bytes));
    short_lock_release(&lock);
    return found;
}

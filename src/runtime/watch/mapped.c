#include "runtime/watch/mapped.h"
#include "util/short_lock.h"
#include <stdlib.h>

enum { BUCKET_COUNT = 1021 };

struct map {
    struct map *next;
    uint64_t id;
    const void *handle;
    struct call_site site;
    struct access access;
    bool has_begun, is_paired;
};

static struct short_lock lock;
static struct map *buckets[BUCKET_COUNT]; /* by owner, newest first */
static uint64_t last_id;

/* Takes the lock. */
static struct map **lock_bucket(const void *owner)
{
    short_lock_take(&lock);
    return &buckets[(uintptr_t)owner % BUCKET_COUNT];
}

struct map_ticket mapped_add(const void *handle, const struct call_site *site, const struct access *access)
{
    const void *owner = access->region.owner;
    struct map *map = owner ? malloc(sizeof *map) : NULL;
    if (!map)
        return (struct map_ticket){0};
    struct map **bucket = lock_bucket(owner);
    *map = (struct map){.next = *bucket, .id = ++last_id, .handle = handle, .site = *site, .access = *access};
    *bucket = map;
    struct map_ticket ticket = {owner, map->id};
    short_lock_release(&lock);
    return ticket;
}

/* Nothing says which of several maps at one pointer is meant. One for writing goes first, as in the runtime.
 */
struct map_ticket mapped_pair(const void *handle, const void *owner, const void *pointer,
                              struct access *access)
{
    struct map *found = NULL;
    for (struct map *map = *lock_bucket(owner); map; map = map->next)
        if (map->handle == handle && map->access.region.box.data == pointer && !map->is_paired &&
            !(found && found->access.uses & USE_WRITES))
            found = map;
    struct map_ticket ticket = {0};
    if (found) {
        found->is_paired = true;
        *access = found->access;
        ticket = (struct map_ticket){owner, found->id};
    }
    short_lock_release(&lock);
    return ticket;
}

void mapped_begin(struct map_ticket ticket)
{
    for (struct map *map = *lock_bucket(ticket.owner); map; map = map->next)
        map->has_begun |= map->id == ticket.id;
    short_lock_release(&lock);
}

/* The one with the ticket's id, or for an id of 0 all of the handle's. */
static void remove_maps(struct map_ticket ticket, const void *handle)
{
    for (struct map **link = lock_bucket(ticket.owner), *map; (map = *link);) {
        if (ticket.id ? map->id == ticket.id
                      : map->handle == handle && map->access.region.owner == ticket.owner) {
            *link = map->next;
            free(map);
        } else {
            link = &map->next;
        }
    }
    short_lock_release(&lock);
}

void mapped_end(struct map_ticket ticket)
{
    if (ticket.id)
        remove_maps(ticket, NULL);
}

void mapped_forget(const void *handle, const void *owner)
{
    remove_maps((struct map_ticket){owner, 0}, handle);
}

static void report(const struct call_site *site, const struct access *access, const struct map *map)
{
    const struct party user = access_party("while mapped", site, access);
    const struct party mapper = access_party("earlier", &map->site, &map->access);
    bool is_in_doubt = !accesses_always_clash(access, &map->access);
    api_report(is_in_doubt, &user, &mapper, "%s %s %s of %zu bytes while it is mapped for %s%s",
               call_site_name(site), access_verb(access), access->region.noun, access->region.size,
               map->access.uses & USE_WRITES ? "writing" : "reading", is_in_doubt ? UNLESS_LEFT_ALONE : "");
}

bool mapped_check(const struct call_site *site, const struct access *access)
{
    const struct map *map = *lock_bucket(access->region.owner);
    while (map && !(map->has_begun && map->access.region.owner == access->region.owner &&
                    accesses_conflict(access, &map->access) != CONFLICT_NONE))
        map = map->next;
    if (map)
        report(site, access, map);
    short_lock_release(&lock);
    return map;
}

#include "runtime/watch/access.h"
#include <stdlib.h>
#include <string.h>

static bool make_room(struct accesses *list)
{
    if (list->count < list->capacity)
        return true;
    size_t capacity = list->capacity ? 2 * list->capacity : 2;
    struct access *items = reallocarray(list->items, capacity, sizeof *items);
    if (items)
        *list = (struct accesses){items, list->count, capacity};
    return items;
}

void accesses_add(struct accesses *list, struct access access)
{
    if (access.uses && box_volume(&access.region.box) && make_room(list))
        list->items[list->count++] = access;
    else
        free(access.route);
}

void accesses_free(struct accesses *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].route);
    free(list->items);
    *list = (struct accesses){0};
}

struct region region_of_host(struct box box)
{
    return (struct region){.box = box, .noun = "a range", .size = box_volume(&box)};
}

struct region_name region_name(const struct region *region)
{
    struct region_name name;
    snprintf(name.text, sizeof name.text, region->size ? "%s of %zu bytes" : "%s", region->noun,
             region->size);
    return name;
}

struct span access_span(const struct access *access, uint64_t number)
{
    const struct box *box = &access->region.box;
    return (struct span){.start = (uintptr_t)box->data, .end = (uintptr_t)box_end(box), .number = number};
}

const char *access_verb(const struct access *access)
{
    return access->verb ? access->verb : access_writes(access) ? "writes" : "reads";
}

struct party access_party(const char *heading, const struct call_site *site, const struct access *access)
{
    struct party party = {.site = site};
    snprintf(party.line, sizeof party.line, "%s: %s %s %s%s%s", heading, call_site_name(site),
             access_verb(access), access->region.noun, access->route ? " through " : "", access->route ?: "");
    return party;
}

void access_check_flags(const struct call_site *site, const struct access *access)
{
    bool is_read_only = access->region.flags & CL_MEM_READ_ONLY;
    unsigned forbidden = is_read_only ? USE_WRITES : access->region.flags & CL_MEM_WRITE_ONLY ? USE_READS : 0;
    if (!access->route || !(access->uses & forbidden))
        return;
    struct access wrong = *access;
    wrong.uses = forbidden;
    const struct party party = access_party("against its flags", site, &wrong);
    bool is_in_doubt = access->optional_uses & forbidden;
    api_report(is_in_doubt, &party, NULL, "%s runs a kernel that %s %s that is %s%s", call_site_name(site),
               access_verb(&wrong), region_name(&wrong.region).text,
               is_read_only ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY",
               is_in_doubt ? ", unless its arguments switch that off" : "");
}

/* Whether `other` meets the access whichever part of its region that uses. */
static bool is_met_anyway(const struct access *access, const struct access *other)
{
    const struct box *own = &access->region.box, *others = &other->region.box;
    bool is_dense = box_volume(others) == (size_t)(box_end(others) - others->data);
    return !access->route || (is_dense && others->data <= own->data && box_end(own) <= box_end(others));
}

/* As launches do that each take a part of one buffer. */
static bool may_divide_region(const struct access *a, const struct access *b)
{
    return a->route && b->route &&
           (a->has_global_offset || b->has_global_offset ||
            (a->values != b->values && strcmp(a->route, b->route) == 0));
}

static bool uses_clash(unsigned a, unsigned b)
{
    return a && b && (a | b) & USE_WRITES && (a | b) & USE_NOT_ATOMIC;
}

bool accesses_always_clash(const struct access *a, const struct access *b)
{
    return uses_clash(a->uses & ~a->optional_uses, b->uses & ~b->optional_uses);
}

enum conflict accesses_conflict(const struct access *a, const struct access *b)
{
    if (!uses_clash(a->uses, b->uses) || !boxes_overlap(&a->region.box, &b->region.box))
        return CONFLICT_NONE;
    bool is_likely = accesses_always_clash(a, b) && a->region.size && b->region.size && is_met_anyway(a, b) &&
                     is_met_anyway(b, a) && !may_divide_region(a, b);
    return is_likely ? CONFLICT_LIKELY : CONFLICT_POSSIBLE;
}

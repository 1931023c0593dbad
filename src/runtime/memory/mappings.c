/* Counts the maps at each pointer, and finds those for writing that overlap. */
#include "runtime/memory/mappings.h"
#include "util/blocks.h"
#include <search.h>
#include <stdlib.h>

struct pending_map {
    struct mapping *mapping; /* NULL once it is unmapped */
    struct list link;
};

static int compare_addresses(const void *left, const void *right)
{
    const struct box *first = left, *second = right;
    return (first->data > second->data) - (first->data < second->data);
}

/* Spans that overlap count as equal. */
static int compare_spans(const void *left, const void *right)
{
    const struct box *first = left, *second = right;
    return (first->data >= box_end(second)) - (box_end(first) <= second->data);
}

/* ---- Writers ---- */

/* Whether the box overlaps one of the ordered writers that lie between two addresses. */
static bool meets_ordered(const struct mappings *root, const struct box *box, char *start, char *end)
{
    if (start >= end)
        return false;
    const struct box span = box_of_bytes(start, end - start);
    const struct box **node = tfind(&span, &root->ordered_writers, compare_spans);
    return node && (boxes_overlap(box, *node) || meets_ordered(root, box, start, (*node)->data) ||
                    meets_ordered(root, box, box_end(*node), end));
}

static bool meets_writer(const struct mappings *root, const struct box *box)
{
    for (const struct list *link = root->loose_writers.next; link != &root->loose_writers; link = link->next)
        if (boxes_overlap(box, &CONTAINER_OF(link, struct mapping, link)->box))
            return true;
    return meets_ordered(root, box, box->data, box_end(box));
}

/* A lone writer stays loose, as do tiles of an image whose rows lie between another's. */
static void add_writer(struct mappings *root, struct mapping *mapping, const struct box *box)
{
    mapping->box = *box;
    mapping->writes = true;
    list_init(&mapping->link);
    struct mapping **node =
        list_is_empty(&root->loose_writers) ? NULL : tsearch(mapping, &root->ordered_writers, compare_spans);
    if (!node || *node != mapping)
        list_append(&root->loose_writers, &mapping->link);
}

static void end_writing(struct mappings *root, struct mapping *mapping)
{
    if (mapping->writes && list_is_empty(&mapping->link))
        tdelete(mapping, &root->ordered_writers, compare_spans);
    else if (mapping->writes)
        list_remove(&mapping->link);
    mapping->writes = false;
    mapping->writer = NULL;
}

/* ---- Pointers ---- */

static struct mapping *find(struct mappings *mappings, const void *pointer)
{
    if (pointer && mappings->first.box.data == pointer)
        return &mappings->first;
    struct mapping **node =
        tfind(&(struct box){.data = (char *)pointer}, &mappings->others, compare_addresses);
    return node ? *node : NULL;
}

/* NULL if memory is short. */
static struct mapping *insert(struct mappings *mappings, char *pointer)
{
    struct mapping *mapping = mappings->first.box.data ? malloc(sizeof *mapping) : &mappings->first;
    if (!mapping)
        return NULL;
    *mapping = (struct mapping){.box.data = pointer};
    list_init(&mapping->pending);
    if (mapping == &mappings->first || tsearch(mapping, &mappings->others, compare_addresses))
        return mapping;
    free(mapping);
    return NULL;
}

static void forget_if_unused(struct mappings *mappings, struct mapping *mapping)
{
    if (mapping->done || mapping->failed || !list_is_empty(&mapping->pending))
        return;
    if (mapping == &mappings->first) {
        mapping->box.data = NULL;
        return;
    }
    tdelete(mapping, &mappings->others, compare_addresses);
    free(mapping);
}

void mappings_init(struct mappings *mappings, const struct mappings *parent)
{
    *mappings = (struct mappings){.root = parent ? parent->root : mappings};
    list_init(&mappings->loose_writers);
}

static enum map_outcome add_locked(struct mappings *mappings, const struct box *box, bool writes,
                                   struct pending_map *map)
{
    if (writes && meets_writer(mappings->root, box))
        return MAP_OVERLAPS;
    map->mapping = find(mappings, box->data) ?: insert(mappings, box->data);
    if (!map->mapping)
        return MAP_NO_MEMORY;
    if (writes) {
        add_writer(mappings->root, map->mapping, box);
        map->mapping->writer = map;
    }
    list_append(&map->mapping->pending, &map->link);
    mappings->count++;
    return MAP_ADDED;
}

enum map_outcome mappings_add(struct mappings *mappings, const struct box *box, bool writes,
                              struct pending_map **added)
{
    *added = block_allocate(sizeof **added);
    if (!*added)
        return MAP_NO_MEMORY;
    short_lock_take(&mappings->root->lock);
    enum map_outcome outcome = add_locked(mappings, box, writes, *added);
    short_lock_release(&mappings->root->lock);
    if (outcome != MAP_ADDED)
        block_free(*added, sizeof **added);
    return outcome;
}

void mappings_end(struct mappings *mappings, struct pending_map *map, enum map_end end)
{
    short_lock_take(&mappings->root->lock);
    struct mapping *mapping = map->mapping;
    if (mapping) {
        list_remove(&map->link);
        if (mapping->writer == map && end != MAP_DONE)
            end_writing(mappings->root, mapping);
        else if (mapping->writer == map)
            mapping->writer = NULL;
        mapping->done += end == MAP_DONE;
        mapping->failed += end == MAP_FAILED;
        mappings->count -= end != MAP_DONE;
        forget_if_unused(mappings, mapping);
    }
    short_lock_release(&mappings->root->lock);
    block_free(map, sizeof *map);
}

bool mappings_has(struct mappings *mappings, const void *pointer)
{
    short_lock_take(&mappings->root->lock);
    bool is_out = find(mappings, pointer);
    short_lock_release(&mappings->root->lock);
    return is_out;
}

static void retire_one(struct mappings *mappings, struct mapping *mapping)
{
    if (mapping->done) {
        mapping->done--;
        mappings->count--;
    } else if (!list_is_empty(&mapping->pending)) {
        CONTAINER_OF(mapping->pending.next, struct pending_map, link)->mapping = NULL;
        list_remove(mapping->pending.next);
        mappings->count--;
    } else {
        mapping->failed--;
    }
    end_writing(mappings->root, mapping);
    forget_if_unused(mappings, mapping);
}

void mappings_remove(struct mappings *mappings, const void *pointer)
{
    short_lock_take(&mappings->root->lock);
    struct mapping *mapping = find(mappings, pointer);
    if (mapping)
        retire_one(mappings, mapping);
    short_lock_release(&mappings->root->lock);
}

void mappings_destroy(struct mappings *mappings)
{
    /* An object may be released while it is mapped, and its root must not remember it. */
    while (mappings->first.box.data || mappings->others) {
        const struct mapping *any =
            mappings->others ? *(struct mapping **)mappings->others : &mappings->first;
        mappings_remove(mappings, any->box.data);
    }
}

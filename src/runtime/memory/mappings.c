/* Counts the maps at each pointer, and finds those for writing that overlap. */
#include "runtime/memory/mappings.h"
#include <search.h>
#include <stdlib.h>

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
}

/* ---- Pointers ---- */

static struct mapping *find(struct mappings *mappings, const void *pointer)
{
    if (mappings->first.count && mappings->first.box.data == pointer)
        return &mappings->first;
    struct mapping **node =
        tfind(&(struct box){.data = (char *)pointer}, &mappings->others, compare_addresses);
    return node ? *node : NULL;
}

/* NULL if memory is short. */
static struct mapping *insert(struct mappings *mappings, char *pointer)
{
    struct mapping *mapping = mappings->first.count ? malloc(sizeof *mapping) : &mappings->first;
    if (!mapping)
        return NULL;
    *mapping = (struct mapping){.box.data = pointer, .settled = mappings->root->last_ticket};
    if (mapping == &mappings->first || tsearch(mapping, &mappings->others, compare_addresses))
        return mapping;
    free(mapping);
    return NULL;
}

static void forget(struct mappings *mappings, struct mapping *mapping)
{
    if (mapping == &mappings->first)
        return;
    tdelete(mapping, &mappings->others, compare_addresses);
    free(mapping);
}

void mappings_init(struct mappings *mappings, const struct mappings *parent)
{
    *mappings =
        (struct mappings){.root = parent ? parent->root : mappings, .lock = PTHREAD_MUTEX_INITIALIZER};
    list_init(&mappings->loose_writers);
}

static enum map_outcome add_locked(struct mappings *mappings, const struct box *box, bool writes)
{
    if (writes && meets_writer(mappings->root, box))
        return MAP_OVERLAPS;
    struct mapping *mapping = find(mappings, box->data) ?: insert(mappings, box->data);
    if (!mapping)
        return MAP_NO_MEMORY;
    if (writes)
        add_writer(mappings->root, mapping, box);
    mapping->count++;
    mappings->count++;
    return MAP_ADDED;
}

enum map_outcome mappings_add(struct mappings *mappings, const struct box *box, bool writes, uint64_t *ticket)
{
    pthread_mutex_lock(&mappings->root->lock);
    enum map_outcome outcome = add_locked(mappings, box, writes);
    if (ticket)
        *ticket = ++mappings->root->last_ticket;
    pthread_mutex_unlock(&mappings->root->lock);
    return outcome;
}

void mappings_cancel(struct mappings *mappings, const void *pointer, bool writes, uint64_t ticket)
{
    pthread_mutex_lock(&mappings->root->lock);
    struct mapping *mapping = find(mappings, pointer);
    if (mapping && ticket > mapping->settled) {
        if (writes)
            end_writing(mappings->root, mapping);
        mapping->failed++;
        mappings->count--;
    }
    pthread_mutex_unlock(&mappings->root->lock);
}

bool mappings_remove(struct mappings *mappings, const void *pointer, bool prefers_writer,
                     struct mapping *before)
{
    pthread_mutex_lock(&mappings->root->lock);
    struct mapping *mapping = find(mappings, pointer);
    bool is_out = mapping;
    if (is_out) {
        if (before)
            *before = *mapping;
        if (prefers_writer || mapping->count == mapping->failed + 1)
            end_writing(mappings->root, mapping);
        if (mapping->count == mapping->failed)
            mapping->failed--;
        else
            mappings->count--;
        mapping->settled = mappings->root->last_ticket;
        if (!--mapping->count)
            forget(mappings, mapping);
    }
    pthread_mutex_unlock(&mappings->root->lock);
    return is_out;
}

void mappings_destroy(struct mappings *mappings)
{
    /* An object may be released while it is mapped, and its root must not remember it. */
    while (mappings->first.count || mappings->others) {
        const struct mapping *any =
            mappings->others ? *(struct mapping **)mappings->others : &mappings->first;
        mappings_remove(mappings, any->box.data, true, NULL);
    }
    pthread_mutex_destroy(&mappings->lock);
}

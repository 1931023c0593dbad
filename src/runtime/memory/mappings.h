/* The regions that map calls have given out for one memory object. One pointer may be out several times, but
 * no byte is out twice for writing, through any of the objects that share it. */
#pragma once
#include "devices/cpu/transfer.h"
#include "util/list.h"
#include <pthread.h>
#include <stdatomic.h>

/* The maps that start at one address. */
struct mapping {
    struct box box;         /* of the one that writes, if any */
    unsigned count, failed; /* the first includes the second */
    uint64_t settled;       /* a map with a ticket up to this may have been unmapped */
    bool writes;
    struct list link; /* among the root's loose writers, or in no list */
};

struct mappings {
    struct mappings *root; /* those of the object that owns the memory */
    atomic_uint count;     /* without those that failed */
    struct mapping first;  /* most objects are mapped once at a time, which needs no allocation */
    void *others;          /* a tsearch tree, by address */

    /* The root's alone. Its lock guards the fields above too. */
    pthread_mutex_t lock;
    uint64_t last_ticket;
    void *ordered_writers; /* a tsearch tree of those whose spans of addresses are apart */
    struct list loose_writers;
};

/* `parent` is NULL for an object that owns its memory, and must outlive this one otherwise. */
void mappings_init(struct mappings *mappings, const struct mappings *parent);

enum map_outcome { MAP_ADDED, MAP_OVERLAPS, MAP_NO_MEMORY };
/* `ticket` may be NULL. */
enum map_outcome mappings_add(struct mappings *mappings, const struct box *box, bool writes,
                              uint64_t *ticket);

/* The map's command failed. It no longer counts, but its pointer may still be unmapped. */
void mappings_cancel(struct mappings *mappings, const void *pointer, bool writes, uint64_t ticket);

/* False if the pointer is not out. Of several maps at one pointer, the one that writes goes first or last.
 * `before` may be NULL, and gets a copy of what was there. */
bool mappings_remove(struct mappings *mappings, const void *pointer, bool prefers_writer,
                     struct mapping *before);

void mappings_destroy(struct mappings *mappings);

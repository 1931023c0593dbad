/* The regions that map calls have given out for one memory object. One pointer may be out several times, but
 * no byte is out twice for writing, through any of the objects that share it. */
#pragma once
#include "devices/cpu/transfer.h"
#include "util/list.h"
#include "util/short_lock.h"
#include <stdatomic.h>

/* A map whose command has not ended. */
struct pending_map;

/* The maps that start at one address. */
struct mapping {
    struct box box; /* of the one that writes, if any */
    unsigned done, failed;
    struct list pending; /* oldest first */
    bool writes;
    const struct pending_map *writer; /* if that one is pending */
    struct list link;                 /* among the root's loose writers, or in no list */
};

struct mappings {
    struct mappings *root; /* those of the object that owns the memory */
    atomic_uint count;     /* without those that failed */
    struct mapping first;  /* most objects are mapped once at a time, which needs no tree; unused at NULL */
    void *others;          /* a tsearch tree, by address */

    /* The root's alone. Its lock guards the fields above too. */
    struct short_lock lock;
    void *ordered_writers; /* a tsearch tree of those whose spans of addresses are apart */
    struct list loose_writers;
};

/* `parent` is NULL for an object that owns its memory, and must outlive this one otherwise. */
void mappings_init(struct mappings *mappings, const struct mappings *parent);

enum map_outcome { MAP_ADDED, MAP_OVERLAPS, MAP_NO_MEMORY };
enum map_outcome mappings_add(struct mappings *mappings, const struct box *box, bool writes,
                              struct pending_map **added);

enum map_end {
    MAP_DONE,
    MAP_FAILED,    /* it no longer counts, but its pointer may still be unmapped */
    MAP_WITHDRAWN, /* its pointer was never given out */
};
/* Frees `map`. Called once for each, even if it was unmapped meanwhile. */
void mappings_end(struct mappings *mappings, struct pending_map *map, enum map_end end);

bool mappings_has(struct mappings *mappings, const void *pointer);

/* Retires one map at the pointer: a done one, else the oldest pending, else a failed one. Nothing says which
 * was meant, so any unmap ends the writing there. */
void mappings_remove(struct mappings *mappings, const void *pointer);

void mappings_destroy(struct mappings *mappings);

/* A tree of extents of memory. One that is wholly set needs no shadow, and kernels then pass over it. */
#include "runtime/objects/unset.h"
#include "runtime/objects/shadow.h"
#include "util/short_lock.h"
#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { ALL_SET = 0xff, SPARE_BYTES = 128 }; /* a kernel loads the shadow of a whole vector, to use a part */

struct extent {
    uintptr_t start;
    size_t size;
    const void *owner;
    bool is_set; /* whatever its shadow says */
};

static struct short_lock lock;
static void *extents;

/* Extents that overlap count as equal. */
static int compare_extents(const void *left, const void *right)
{
    const struct extent *a = left, *b = right;
    return (a->start >= b->start + b->size) - (a->start + a->size <= b->start);
}

/* The extent that holds all these bytes, or NULL. */
static struct extent *find(uintptr_t address, size_t size)
{
    struct extent **node = tfind(&(struct extent){.start = address, .size = 1}, &extents, compare_extents);
    return node && size <= (*node)->size - (address - (*node)->start) ? *node : NULL;
}

static struct extent *find_box(const struct box *box)
{
    return box_volume(box) ? find((uintptr_t)box->data, box_end(box) - box->data) : NULL;
}

/* If memory is short, the extent counts as set. */
static char *shadow_in(struct extent *extent, uintptr_t address)
{
    if (!extent || extent->is_set)
        return NULL;
    char *shadow = shadow_of(extent->owner, SHADOW_UNSET, extent->size + SPARE_BYTES);
    extent->is_set = !shadow;
    return shadow ? shadow + (address - extent->start) : NULL;
}

void unset_follow(const void *owner, void *data, size_t size, bool is_set)
{
    struct extent *extent = checks_unset_values() ? malloc(sizeof *extent) : NULL;
    if (!extent)
        return;
    *extent = (struct extent){(uintptr_t)data, size, owner, is_set};
    short_lock_take(&lock);
    struct extent **node = tsearch(extent, &extents, compare_extents);
    if (!node || *node != extent)
        free(extent);
    short_lock_release(&lock);
}

void unset_forget(const void *address)
{
    if (!checks_unset_values())
        return;
    short_lock_take(&lock);
    struct extent *extent = find((uintptr_t)address, 1);
    if (extent)
        tdelete(extent, &extents, compare_extents);
    short_lock_release(&lock);
    free(extent);
}

void *unset_shadow_at(uintptr_t address, size_t size)
{
    if (!checks_unset_values())
        return NULL;
    short_lock_take(&lock);
    char *shadow = shadow_in(find(address, size), address);
    short_lock_release(&lock);
    return shadow;
}

static size_t row_offset(const struct box *box, size_t row)
{
    return row / box->height * box->slice_pitch + row % box->height * box->row_pitch;
}

void unset_note_write(const struct box *target)
{
    if (!checks_unset_values())
        return;
    short_lock_take(&lock);
    struct extent *extent = find_box(target);
    if (extent && box_volume(target) == extent->size)
        extent->is_set = true;
    char *shadow = shadow_in(extent, (uintptr_t)target->data);
    short_lock_release(&lock);
    for (size_t row = 0; shadow && row < target->height * target->depth; row++)
        memset(shadow + row_offset(target, row), ALL_SET, target->width);
}

static bool is_all_set(const char *shadow, const struct box *box)
{
    for (size_t row = 0; row < box->height * box->depth; row++) {
        const char *start = shadow + row_offset(box, row);
        if ((unsigned char)*start != ALL_SET || memcmp(start, start + 1, box->width - 1) != 0)
            return false;
    }
    return true;
}

/* The same as shadow_in, for bytes that may become unset. */
static char *revive_shadow(struct extent *extent, uintptr_t address)
{
    if (extent && extent->is_set) {
        extent->is_set = false;
        char *shadow = shadow_in(extent, extent->start);
        if (shadow)
            memset(shadow, ALL_SET, extent->size);
    }
    return shadow_in(extent, address);
}

void unset_note_copy(const struct box *target, const struct box *source)
{
    if (!checks_unset_values() || !box_volume(source))
        return;
    const char *from = unset_shadow_at((uintptr_t)source->data, box_end(source) - source->data);
    if (!from || is_all_set(from, source)) {
        unset_note_write(target);
        return;
    }
    short_lock_take(&lock);
    char *to = revive_shadow(find_box(target), (uintptr_t)target->data);
    short_lock_release(&lock);
    for (size_t row = 0; to && row < target->height * target->depth; row++)
        memmove(to + row_offset(target, row), from + row_offset(source, row), target->width);
}

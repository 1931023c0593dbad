/* How the race check describes accesses. Each *granule* of shared memory has three *stamps*: its last plain
 * write, and two reads or atomics. Two readers are enough, as a later writer can be only one of them.
 *
 * A stamp has these fields, from the lowest bit. The widths from `releases` to `group` are chosen for each
 * launch.
 *
 *     kind, site   of the access
 *     releases     how often the work-item has released, with an atomic
 *     meetings     the sub-group barriers since the last barrier
 *     item         the local linear id
 *     epoch        the barriers whose flags cover this memory
 *     group        global memory only, like the next two
 *     launch       makes all older stamps void, so that a shadow need not be cleared
 *     fold         which part of a buffer it is about, if granules are so small that several share a place
 *
 * So the highest bit in which two stamps differ says whether a barrier or a launch orders them. The counts
 * stop at their largest value, after which all that they could tell apart is taken to be in order. */
#pragma once
#include "abi/types.h"

enum race_kind { RACE_READ, RACE_ATOMIC_READ, RACE_ATOMIC_WRITE, RACE_WRITE };
enum race_space { RACE_GLOBAL, RACE_LOCAL, RACE_SPACES };
enum race_plane { PLANE_WRITE, PLANE_READ, PLANE_SECOND_READ, RACE_PLANES };

enum {
    STAMP_KIND_MASK = 3,
    STAMP_SITE_SHIFT = 2,
    STAMP_LAST_SITE = (1 << 14) - 1, /* stands for all the rest */
    STAMP_RELEASE_SHIFT = 16,
    STAMP_FOLD_SHIFT = 61,
    WHOLE_GRANULE_SHIFT = 2, /* granules of at least this size each have their own place */
    LARGEST_GRANULE_SHIFT = 3,
};

/* What a kernel does, as far as the check must allow for it. */
enum {
    RACES_IN_GLOBAL = 1 << 0,
    RACES_IN_LOCAL = 1 << 1,
    RACES_WITH_ATOMICS = 1 << 2,
    RACES_WITH_RELEASES = 1 << 3,
    RACES_WITH_MEETINGS = 1 << 4,
    RACES_WITH_EPOCHS = 1 << 5,
    RACES_WITH_COPIES = 1 << 6, /* async ones: see runtime/check/copies.c */
    RACES_BY_COPY = 1 << 7,     /* of one access: such a copy makes it */
};

/* How a write tells its value, so that writes of one same value can be let off: by the bytes of its elements
 * and their digest, or as one of these. */
enum { VALUE_UNKNOWN = 0, VALUE_AT_ADDRESS = 0x100, VALUE_REPEATS_BYTE };
#define DIGEST_FACTOR 0x9e3779b97f4a7c15 /* digest = digest * DIGEST_FACTOR + element */

/* The lowest bit of each field. */
struct stamp_layout {
    uint64_t meeting, item, sub_group, epoch, group, launch;
    uint64_t first; /* the launch's own number, in its place */
    uint64_t zero;  /* which the compiler cannot know */
};

/* What each work-item keeps. It ends up in registers. */
struct race_clock {
    uint64_t stamps[RACE_SPACES]; /* with no kind, site or fold */
    struct stamp_layout layout;
};

/* The three planes of stamps. */
struct race_shadow {
    ABI_GLOBAL uint64_t *stamps; /* NULL if this memory is not watched */
    uint64_t plane_length;
    uint64_t fold_shift; /* for small granules: the logarithm of the places that they share */
};

/* Whether two work-items made these accesses with no barrier between. */
static inline int stamps_are_concurrent(struct stamp_layout layout, uint64_t a, uint64_t b, uint32_t space,
                                        uint32_t traits)
{
    uint64_t difference = a ^ b;
    int in_epoch = difference - layout.item < layout.epoch - layout.item;
    if (traits & RACES_WITH_MEETINGS)
        in_epoch &= (difference >= layout.sub_group) | !(difference & (layout.item - layout.meeting));
    return space == RACE_LOCAL ? in_epoch
                               : in_epoch | (difference - layout.group < layout.launch - layout.group);
}

/* Of an access, and a stamp from a plane of reads. */
static inline int race_kinds_conflict(uint32_t kind, uint64_t stamp)
{
    return kind == RACE_WRITE ||
           (kind != RACE_ATOMIC_READ && (stamp & STAMP_KIND_MASK) == (kind ^ RACE_ATOMIC_WRITE));
}

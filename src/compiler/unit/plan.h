/* What is known of the launches that a variant serves, and how their work-items are laid out.
 * The entry runs a box of work-items at a time: one group, or several: see groups/boxes.c. It
 * runs each region of the kernel over the whole box, a tile at a time. */
#pragma once
#include "compiler/support/emit.h"
#include "compiler/unit/tile.h"
#include "compiler/unit/unit.h"

struct launch_facts {
    uint64_t global_size[3], local_size[3]; /* 0 where not known */
    /* The rest is as in struct launch. */
    uint64_t distinct_arguments, unwatched_arguments, small_buffers;
    unsigned box_groups, box_stride;
    bool is_narrow, is_even, is_streaming, is_padded;
};

/* From analysis/synchronization.c. */
struct synchronization {
    bool has_barriers;
    bool crosses_lanes; /* it calls sub-group functions, so its loops are pinned */
    bool has_waits;     /* work-items take turns, at CALL_GIVE_TURN */
    /* One work-item may see another's plain writes with no barrier between, so two that read one place may
     * read different values. */
    bool hands_over;
    /* It orders its accesses for, or waits for, other groups or the host. So no write may come late. */
    bool reaches_beyond_group;
};

/* Optional ways within required passes. Each has a row in the pipeline, which may be skipped. */
enum technique {
    NO_TECHNIQUE,
    TECHNIQUE_SPANNING_BOXES = 1 << 0, /* groups/boxes.c */
    TECHNIQUE_INTERLEAVING = 1 << 1,   /* groups/private_arrays.c */
    TECHNIQUE_SHARED_CODE = 1 << 2,    /* groups/regions.c */
    TECHNIQUE_BUNDLES = 1 << 3,        /* analysis/bundles.h */
    TECHNIQUE_BLENDED_STORES = 1 << 4, /* vectorize/memory/accesses.c */
    TECHNIQUE_LOOK_UPS = 1 << 5,       /* vectorize/memory/tables.h */
    TECHNIQUE_WITHIN_ITEM = 1 << 6,    /* optimize/within_item.c */
    TECHNIQUE_JOINED_GROUPS = 1 << 7,  /* groups/boxes.c */
    TECHNIQUE_SHARED_INDICES = 1 << 8, /* vectorize/memory/accesses.c */
    TECHNIQUE_SIDE_BY_SIDE = 1 << 9,   /* cost/tiles.c: a tile of several vectors of one lane */
};

/* Memory that lasts from one region to the next. */
struct storage {
    unsigned index;
    LLVMTypeRef type;
    unsigned alignment;
    bool is_per_item; /* else shared: what a region stores there is seen from the next region on */
};

/* The code from the kernel's start, or from a barrier, up to the next barriers. */
struct region {
    unsigned index;
    LLVMValueRef function;
    struct list successors;
    bool returns, takes_turns;
    struct list shared_stores;

    struct tile tile, edge_tile;
    LLVMValueRef tile_function; /* runs a whole tile; may be NULL. Until `vectorize`, a copy of `function` */
    bool may_decline;           /* a tile for which its assumptions fail */
    LLVMValueRef edge_function; /* runs what lies in the box of one vector; NULL if never needed */
    LLVMBasicBlockRef first_block, last_block; /* in the entry: around the loops that run those */
};

struct plan {
    const char *name; /* of the entry function */
    struct launch_facts facts;
    struct synchronization synchronization;
    unsigned techniques;
    bool has_streaming_stores;
    bool is_flat;  /* positions run along dimension 0 alone, and are linear local ids */
    bool spans[3]; /* a box may span several groups in this dimension */
    /* If not 0, a box holds at most this many groups, in dimension 0. They pass their barriers together. */
    unsigned joined_groups;
    struct tile vector; /* how the lanes of one vector lie */
    struct list storages, regions;
    struct map versions; /* kept function -> its latest struct version */
    struct list unbuilt_versions;
    struct map call_estimates;    /* for cost/estimate.c alone */
    LLVMValueRef final_return;    /* of the entry */
    struct storage *next_region;  /* the index of the region to run next, or UINT32_MAX */
    struct storage *anyone_waits; /* whether a tile has given up its turn in this round */
};

static inline bool plan_allows(const struct plan *plan, enum technique technique)
{
    return plan->techniques & technique;
}

struct storage *plan_add_storage(struct unit *unit, LLVMTypeRef type, unsigned alignment, bool is_per_item);

/* The size of every box in a dimension, or 0 if it varies. */
uint64_t plan_extent(const struct plan *plan, unsigned dimension);

/* Whether tiles of this kind fill every box exactly. */
bool plan_is_filled_by(const struct plan *plan, const struct tile *tile);

/* These emit code for a work-item, at the builder. */
LLVMValueRef plan_build_call(struct unit *unit, const char *name, LLVMTypeRef type, unsigned argument);
LLVMValueRef plan_build_position(struct unit *unit, unsigned dimension);
LLVMValueRef plan_build_storage(struct unit *unit, const struct storage *storage);
LLVMValueRef plan_build_shared(struct unit *unit, const struct storage *storage);

/* Reads `bytes` of the launch record as an integer, or gives the constant if the variant knows them. */
LLVMValueRef plan_build_launch_field(struct unit *unit, size_t offset, unsigned bytes);

/* The i32 size of a whole group, and the size of a group of a given i64 id, which may be smaller. */
LLVMValueRef plan_build_enqueued_size(struct unit *unit, unsigned dimension);
LLVMValueRef plan_build_local_size(struct unit *unit, unsigned dimension, LLVMValueRef group);

/* A work-item's i32 index in per-item storage, consecutive within a vector, and the bound on it. */
LLVMValueRef plan_build_slot(struct unit *unit);
LLVMValueRef plan_build_slot_count(struct unit *unit);

/* The bytes of the launch record, or NULL unless the variant knows them all. */
const void *plan_known_bytes(const struct unit *unit, size_t offset, size_t size);

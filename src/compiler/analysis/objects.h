/* What a pointer is: the object that it leads into, and all that is known of that object. No other place
 * decides this. Where nothing is known, nothing may be assumed. */
#pragma once
#include "compiler/unit/plan.h"

enum object_kind {
    OBJECT_UNKNOWN, /* the pointer was loaded, or made from an integer, and may lead into any of the others */
    OBJECT_BUFFER,  /* what a pointer argument leads into */
    OBJECT_PIXELS,  /* of an image argument */
    OBJECT_PROGRAM_DATA,
    OBJECT_RECORD, /* the launch record, with the structs that were passed by value */
    OBJECT_TABLE,  /* a constant of the program, whose `bound` is its size */
    OBJECT_LOCAL,
    OBJECT_SCRATCH, /* of the work-group collectives */
    OBJECT_PRIVATE, /* a variable, or the part of a caller's that a kept function is passed */
};

struct object {
    enum object_kind kind;
    LLVMValueRef root; /* the pointer from which the others are offsets */
    unsigned id;       /* of a buffer or image, its argument; of local memory, as bind.c numbers it */
    uint64_t bound;    /* no byte of it lies this far from the root; UINT64_MAX if that is not known */
    bool is_padded;    /* it starts at the root, and READABLE_PADDING follows it */
    bool may_overlap;  /* with the other objects that say so */
    bool is_watched;   /* the host may use it while the kernel runs */
    bool is_read_only; /* through this root */
};

/* These need the plan. */

/* Each object that `pointer` may lead into. Sets `*has_offset`, if given, unless it is one of their roots. */
struct list objects_of(const struct unit *unit, LLVMValueRef pointer, bool *has_offset);

/* Unknown unless there is just one. `pointer` may be NULL. */
struct object object_of(const struct unit *unit, LLVMValueRef pointer);

/* Unknown unless `pointer` is a root. */
struct object object_at(const struct unit *unit, LLVMValueRef pointer);

/* Each object that an access or a call may touch, in its callee too. */
struct list objects_reached(const struct unit *unit, LLVMValueRef instruction);

bool objects_may_overlap(const struct object *a, const struct object *b);
bool overlaps_any(const struct object *object, const struct list *others);

/* Whether 32 bits hold every offset in it. */
static inline bool object_is_small(const struct object *object)
{
    return object->bound <= NARROW_LAUNCH_LIMIT;
}

/* Whether another work-item may change it. */
static inline bool object_is_shared(const struct object *object)
{
    return object->kind != OBJECT_PRIVATE && object->kind != OBJECT_RECORD && object->kind != OBJECT_TABLE;
}

/* Whether work-items of other groups can reach it. */
static inline bool object_is_global(const struct object *object)
{
    return object->kind <= OBJECT_PROGRAM_DATA;
}

static inline bool points_to_private(const struct unit *unit, LLVMValueRef pointer)
{
    return object_of(unit, pointer).kind == OBJECT_PRIVATE;
}

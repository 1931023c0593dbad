/* Looks elements up in registers: a few permutes and blends take the place of a gather. The registers hold
 * either a whole small table, or the stretch of a large one in which one vector's lanes turn out to lie.
 *
 * Precondition of `look-ups`: the load is not volatile, and its object is a constant table or is padded,
 * so that whole registers can be read from it. */
#pragma once
#include "compiler/analysis/bundles.h"
#include "compiler/analysis/objects.h"
#include "compiler/vectorize/wide/widener.h"

struct table_plan {
    unsigned pieces; /* of one permute each; 0 if the bundle is no look-up */
    bool is_stretch;
    int64_t start; /* of a whole table: its distance in bytes from the object's start */
};

/* The object that a bundle's pointer is an index into. */
struct object bundle_indexed_object(const struct unit *unit, const struct bundle *bundle);

struct table_plan table_plan(const struct shapes *shapes, const struct bundle *bundle);

/* The look-up of one vector's rows. */
struct look_up {
    const struct bundle *bundle;
    struct table_plan plan;
    LLVMValueRef start;     /* the address of what the registers hold */
    LLVMValueRef distances; /* from there to each lane's row, in elements */
    LLVMValueRef fits;      /* whether the rows of the active lanes lie within the stretch */
};

struct look_up table_locate(struct widener *widener, const struct bundle *bundle, struct table_plan plan,
                            unsigned vector);

/* Needs `fits` to be true. */
void table_read(struct widener *widener, const struct look_up *look_up, LLVMTypeRef element,
                LLVMValueRef *columns);

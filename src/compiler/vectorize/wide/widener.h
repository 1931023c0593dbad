/* The state of one vectorization, and what stands for each scalar value in the new function.
 * A value of type T widens to one <lanes x T> for each vector of the tile. A short vector or an
 * aggregate widens member by member, into an aggregate. */
#pragma once
#include "compiler/analysis/shapes.h"

struct vectors {
    LLVMValueRef at[MAX_VECTORS];
};

struct wide {
    LLVMValueRef base;      /* the first item's value, unless the shape is varying */
    LLVMValueRef holds;     /* for a guessed shape: whether it is right for all active items */
    struct vectors vectors; /* for a guessed or varying shape */
};

struct widener {
    struct unit *unit;
    LLVMBuilderRef builder;
    const struct shapes *shapes;
    unsigned lanes, vectors;
    struct map values;     /* instruction -> struct wide */
    struct map bundles;    /* load or store -> struct bundle */
    struct map transposes; /* first column -> how transpose.c made it */
    struct vectors mask;   /* the items that are active where the builder stands */
    LLVMValueRef assumed;  /* whether the assumptions made so far are right */
    LLVMValueRef scratch;
    unsigned choice_count;
};

struct wide *wide_define(struct widener *widener, LLVMValueRef instruction);
void wide_define_vectors(struct widener *widener, LLVMValueRef instruction, const struct vectors *vectors);

LLVMValueRef wide_base(struct widener *widener, LLVMValueRef value);
LLVMValueRef wide_holds(struct widener *widener, LLVMValueRef value);

/* The vectors of a value of any shape. */
struct vectors wide_vectors(struct widener *widener, LLVMValueRef value);

/* The vectors of a value that has `base` and the offsets of `shape`. */
struct vectors wide_spread(struct widener *widener, LLVMValueRef base, const struct shape *shape);

LLVMTypeRef wide_type(const struct widener *widener, LLVMTypeRef type);
LLVMValueRef wide_splat(struct widener *widener, LLVMValueRef scalar);
LLVMValueRef wide_select(struct widener *widener, LLVMValueRef mask, LLVMValueRef chosen,
                         LLVMValueRef otherwise);

/* Members of a short vector, an array or a struct. A scalar has none. */
unsigned member_count(LLVMTypeRef type);
LLVMTypeRef member_type(LLVMTypeRef type, unsigned index);
LLVMValueRef member_extract(LLVMBuilderRef builder, LLVMValueRef whole, unsigned index);
LLVMValueRef member_insert(LLVMBuilderRef builder, LLVMValueRef whole, LLVMValueRef member, unsigned index);

/* Code that chooses between two ways of computing the same values. */
struct choice {
    LLVMBasicBlockRef otherwise, join, first_end;
};

/* LLVM takes quadratic time over a long run of branches, so later accesses just take the general way. */
static inline bool widener_may_choose(const struct widener *widener)
{
    enum { MAX_CHOICES = 256 };
    return widener->choice_count < MAX_CHOICES;
}

/* The builder goes into the likely way, then into the other, then to where they meet. */
struct choice choice_begin(struct widener *widener, LLVMValueRef condition);
void choice_otherwise(struct widener *widener, struct choice *choice);
/* Replaces each of the second way's `count` results by a phi of both. */
void choice_end(struct widener *widener, const struct choice *choice, const LLVMValueRef *first,
                LLVMValueRef *second, unsigned count);

/* Gives a new load, store or masked access what is known of the one that it stands for. Returns it. */
LLVMValueRef access_like(LLVMValueRef original, LLVMValueRef access);

/* Stack memory for a vector of any scalar type, or for a row. Nothing stays there between instructions. */
LLVMValueRef widener_scratch(struct widener *widener);

#pragma once
#include "compiler/vectorize/shapes.h"

/* The shape of an instruction other than a phi, from those of its operands. */
struct shape shape_derive(const struct shapes *shapes, LLVMValueRef instruction);

/* The shape of a value that all items take from `a`, or all from `b`. */
struct shape shape_merge(const struct shapes *shapes, struct shape a, struct shape b);

/* The shape of a value that some items take from `a` and others from `b`. */
struct shape shape_blend(const struct shapes *shapes, struct shape a, struct shape b);

/* Like `shape_of`, with the low bits that LLVM knows of a uniform integer. */
struct shape shape_with_bits(const struct shapes *shapes, LLVMValueRef value);

bool shape_equal(const struct shapes *shapes, const struct shape *a, const struct shape *b);

/* Whether each item's value is known, which makes it a constant vector. */
bool shape_is_constant(const struct shape *shape, LLVMTypeRef type);

/* The distance between the items' least and greatest value. */
uint64_t shape_span(const struct shapes *shapes, const struct shape *shape);

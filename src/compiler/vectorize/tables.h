/* Looks up a small table in registers: a few permutes and blends take the place of a gather. */
#pragma once
#include "compiler/vectorize/bundles.h"
#include "compiler/vectorize/widener.h"

/* Whether READABLE_PADDING follows the object that a bundle reads. */
bool bundle_is_padded(const struct shapes *shapes, const struct bundle *bundle);

/* How many permutes each vector of a load's bundle would take, or 0 if it is no such look-up. */
unsigned table_permute_count(const struct shapes *shapes, const struct bundle *bundle);

struct vectors table_look_up(struct widener *widener, const struct bundle *bundle, LLVMTypeRef element);

/* How a tile fits a kernel and its usual box of work-items: what the choices of vectors and tiles share. */
#pragma once
#include "compiler/analysis/flow.h"
#include "compiler/unit/plan.h"

enum { GUESSED_EXTENT = 1024 }; /* of a launch whose size is not known */

struct tile fit_make_tile(const struct plan *plan, unsigned lanes, unsigned vectors, unsigned columns,
                          unsigned across);

/* Of one work-item's arrays. */
uint64_t fit_private_bytes(const struct unit *unit, LLVMValueRef function);

/* The size of a usual box. Threads share the rows of a launch, so each sees only some at a time. */
double fit_usual_extent(const struct plan *plan, unsigned dimension);

/* With `floor`, the share of a usual box that whole tiles cover. With `ceil`, the share of their lanes that
 * it would fill. */
double fit_coverage(const struct plan *plan, const struct tile *tile, double (*round_tiles)(double));

/* A copy of the function with what the tile version would take for granted. The caller deletes it. */
const struct flow *fit_sketch(struct unit *unit, LLVMValueRef function, const struct tile *vector,
                              bool *assumes);

/* For each work-item of the whole kernel, run one vector at a time. */
double fit_vector_cycles(struct unit *unit, const struct tile *vector);

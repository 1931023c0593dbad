/* What single operations cost, in cycles, on a typical core of each instruction set. */
#pragma once
#include "compiler/analysis/bundles.h"

/* No prefetcher follows a stride that is far, and a distant one soon leaves the caches behind. */
enum { FAR_STRIDE_BYTES = 2048, DISTANT_STRIDE_BYTES = 32 << 10 };

struct timing {
    double issue; /* for each vector: how long it keeps the execution units busy */
    double latency;
    double once; /* for each tile, whatever its size */
    double size; /* for each vector, in instructions */
};

struct timing timing_scalar(const struct shapes *shapes, LLVMValueRef instruction);
struct timing timing_vector(const struct shapes *shapes, LLVMValueRef instruction);
struct timing timing_bundle(const struct shapes *shapes, const struct bundle *bundle);

/* How many vector registers a vector of this type fills, and how many there are to spare. */
double timing_registers(const struct unit *unit, LLVMTypeRef type, unsigned lanes);
double timing_register_count(const struct unit *unit);

/* Whether neighbouring lanes of an address hardly share a cache line. */
bool has_distant_lanes(const struct shape *shape);

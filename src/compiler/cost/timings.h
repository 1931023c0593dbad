/* What single operations cost, in cycles, on the target. */
#pragma once
#include "compiler/analysis/bundles.h"

enum { FIRST_CACHE_BYTES = 32 << 10 };

/* No prefetcher follows a stride that is far, and a distant one soon leaves the caches behind. */
enum { FAR_STRIDE_BYTES = 2048, DISTANT_STRIDE_BYTES = 32 << 10 };

struct timing timing_scalar(const struct shapes *shapes, LLVMValueRef instruction);
struct timing timing_vector(const struct shapes *shapes, LLVMValueRef instruction);
struct timing timing_bundle(const struct shapes *shapes, const struct bundle *bundle);

/* How many vector registers a vector of this type fills, and how many there are to spare. */
double timing_registers(const struct unit *unit, LLVMTypeRef type, unsigned lanes);
double timing_register_count(const struct unit *unit);

/* Whether neighbouring lanes of an address hardly share a cache line. */
bool has_distant_lanes(const struct shape *shape);

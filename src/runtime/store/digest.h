/* 128-bit digests, for cache keys and checksums. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct digest {
    uint64_t low, high;
};

struct digest digest_of(const void *data, size_t size);

/* Folds one more item in. Items do not run together: "a", "bc" differs from "ab", "c". */
void digest_add(struct digest *digest, const void *data, size_t size);
void digest_add_text(struct digest *digest, const char *text); /* NULL counts as "" */

static inline bool digest_equals(struct digest a, struct digest b)
{
    return a.low == b.low && a.high == b.high;
}

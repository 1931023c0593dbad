/* Digests, from XXH3. */
#include "runtime/store/digest.h"
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

struct digest digest_of(const void *data, size_t size)
{
    XXH128_hash_t hash = XXH3_128bits(data, size);
    return (struct digest){hash.low64, hash.high64};
}

void digest_add(struct digest *digest, const void *data, size_t size)
{
    struct digest pair[] = {*digest, digest_of(data, size)};
    *digest = digest_of(pair, sizeof pair);
}

void digest_add_text(struct digest *digest, const char *text)
{
    digest_add(digest, text, text ? strlen(text) : 0);
}

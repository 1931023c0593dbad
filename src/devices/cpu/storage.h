/* The memory behind buffers, images, pipes and shared allocations. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    STORAGE_ALIGNMENT = 128, /* that of the widest OpenCL type */
    STORAGE_MAX_ALIGNMENT = 2 << 20,
};

/* Released pages are reused only by the same owner, which is a context. */
typedef uint32_t storage_owner;
enum { STORAGE_NO_REUSE = 0 };

storage_owner storage_add_owner(bool reuses_pages);

/* Gives back what is kept for it. It has no storage left. */
void storage_remove_owner(storage_owner owner);

struct storage {
    void *data;
    void *mapping; /* NULL if `data` is from the C library's heap */
    size_t mapping_size;
    struct slab *slab; /* if `mapping` is only a block of one */
    storage_owner owner;
    bool is_fresh; /* its mapping came with no pages, so the first touch of each will fault */
};

/* The contents are undefined. `alignment` is a power of two up to STORAGE_MAX_ALIGNMENT, or 0; the
 * result has at least STORAGE_ALIGNMENT, and READABLE_PADDING after it. A failure leaves `storage` zeroed. */
bool storage_allocate(struct storage *storage, storage_owner owner, size_t size, size_t alignment);

/* Gives fresh storage the pages of some that has been freed since, if there is any. Its contents are lost. */
void storage_inherit_pages(const struct storage *storage);

/* Does nothing to a zeroed struct. */
void storage_free(struct storage *storage);

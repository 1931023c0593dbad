/* The memory behind buffers, images, pipes and shared allocations. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

enum {
    STORAGE_ALIGNMENT = 128, /* that of the widest OpenCL type */
    STORAGE_MAX_ALIGNMENT = 2 << 20,
};

struct storage {
    void *data;
    void *mapping; /* NULL if `data` is from the C library's heap */
    size_t mapping_size;
    bool is_fresh; /* its mapping came with no pages, so the first touch of each will fault */
};

/* The contents are undefined. `alignment` is a power of two up to STORAGE_MAX_ALIGNMENT, or 0; the
 * result has at least STORAGE_ALIGNMENT, and READABLE_PADDING after it. A failure leaves `storage` zeroed. */
bool storage_allocate(struct storage *storage, size_t size, size_t alignment);

/* Gives fresh storage the pages of some that has been freed since, if there is any. Its contents are lost. */
void storage_inherit_pages(const struct storage *storage);

/* Does nothing to a zeroed struct. */
void storage_free(struct storage *storage);

/* Large blocks that share mappings, for programs that have more of them than Linux allows mappings. */
#pragma once
#include <stddef.h>

struct slab;

/* A page-aligned block of zeros, or NULL. Blocks of equal sizes share a slab, so use few sizes. */
void *slab_allocate(size_t size, struct slab **slab);

/* Gives the pages back to the system. */
void slab_free(struct slab *slab, void *block);

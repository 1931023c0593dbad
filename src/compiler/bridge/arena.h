/* The scratch memory of one compile, freed together. */
#pragma once
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct arena;

struct arena *arena_create(void);
void arena_destroy(struct arena *arena);

/* Zeroed. Exhaustion takes the same path as inside LLVM, so the result is never NULL. */
void *arena_allocate(struct arena *arena, size_t bytes);

#define ARENA_NEW(arena, type, count) ((type *)arena_allocate(arena, sizeof(type) * (count)))

#ifdef __cplusplus
}
#endif

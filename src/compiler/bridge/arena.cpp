#include "compiler/bridge/arena.h"
#include <cstring>
#include <llvm/Support/Allocator.h>

struct arena : llvm::BumpPtrAllocator {
};

arena *arena_create()
{
    return new arena;
}

void arena_destroy(arena *arena)
{
    delete arena;
}

void *arena_allocate(arena *arena, size_t bytes)
{
    return std::memset(arena->Allocate(bytes, alignof(std::max_align_t)), 0, bytes);
}

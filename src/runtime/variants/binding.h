/* What the driver knows of a kernel's argument besides its bytes. */
#pragma once
#include "compiler/compiler.h"
#include "runtime/objects/object.h"

/* The size of a binding that starts at 0 and may reach any memory. */
#define UNKNOWN_REACH UINT64_MAX

struct binding {
    struct object *object; /* a memory object or a queue, or NULL. Held by commands, weakly by kernels */
    uintptr_t start;       /* of the memory that it reaches */
    uint64_t size;         /* of that memory, or of the local memory that it asks for */
    bool is_set;
};

/* A launch record is followed by a binding for each argument. */
static inline size_t arguments_size(const struct kernel_info *kernel)
{
    return kernel->record_size + kernel->argument_count * sizeof(struct binding);
}

static inline struct binding *bindings_after(const struct launch *record, const struct kernel_info *kernel)
{
    return (struct binding *)((const char *)record + kernel->record_size);
}

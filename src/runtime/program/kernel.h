/* A kernel object: one kernel of a program, and the arguments that have been set for it. */
#pragma once
#include "runtime/program/program.h"
#include "runtime/variants/binding.h"

/* The arguments of a kernel object or of a command. */
struct arguments {
    const struct argument_info *infos;
    uint32_t count;
    bool are_of_kernel;
    struct launch *record;
    struct binding *bindings; /* they follow the record */
};

struct _cl_kernel {
    struct object object;
    cl_program program;               /* held */
    struct compiled_kernel *compiled; /* on the first device that has an executable */
    struct arguments arguments;
    atomic_bool has_indirect_access;     /* it has been declared to use more than its arguments */
    struct compiled_kernel *per_build[]; /* one for each of the program's builds, or NULL */
};

/* Lays a kernel's arguments over `arguments_size` bytes. */
static inline struct arguments arguments_at(const struct compiled_kernel *compiled, void *memory)
{
    return (struct arguments){
        .infos = info_at(compiled->executable->info, compiled->info->arguments),
        .count = compiled->info->argument_count,
        .record = memory,
        .bindings = bindings_after(memory, compiled->info),
    };
}

/* Needs the program's lock, and reports nothing. `compiled` is from program_any_executable. */
cl_int kernel_create(cl_program program, struct compiled_kernel *compiled, cl_kernel *created);

/* NULL if memory is short. */
cl_kernel kernel_clone(cl_kernel source);

/* NULL if the program has no executable for the device. */
struct compiled_kernel *kernel_compiled_for(cl_kernel kernel, cl_device_id device);

/* The kernel's own local memory and what its arguments ask for, without padding. */
uint64_t arguments_local_bytes(const struct arguments *arguments, const struct kernel_info *kernel);

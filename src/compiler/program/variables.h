/* Where variables lie. A program's description and each kernel's code work this out alike. */
#pragma once
#include "compiler/support/containers.h"
#include "compiler/support/job.h"
#include <llvm-c/Core.h>

/* Starts the name of a constant that the checks add, which must not change the layout. */
#define CHECK_RECORD_PREFIX "weft.record-of-"

struct placed_variable {
    LLVMValueRef variable;
    uint64_t offset;
    bool stays; /* a constant without identity: the image has a copy, and code uses its own */
};

struct variable_layout {
    struct list places; /* struct placed_variable, by rising offset */
    struct map place_of;
    uint64_t size, alignment;
    uint64_t initial_size; /* past this, all is zero */
};

/* The program's data image: the variables that can change or hold addresses, and what they point to. */
struct variable_layout lay_out_program_data(struct arena *arena, LLVMModuleRef module);

/* Writes the image's initial bytes, and lists the offsets of its addresses. False, with the variable in
 * `*culprit`, if an initializer cannot be evaluated. */
bool write_program_data(const struct variable_layout *layout, uint8_t *image, struct list *relocations,
                        LLVMValueRef *culprit);

/* The `local` variables that are keys of `used`, or all if it is NULL. Fewer never take more room. */
struct variable_layout lay_out_local_memory(struct arena *arena, LLVMModuleRef module,
                                            const struct map *used);

/* A new variable in constant memory. */
LLVMValueRef add_constant(LLVMModuleRef module, LLVMValueRef value, const char *name);

uint64_t variable_size(LLVMValueRef variable);

/* How the host may reach a variable. Without a name of its own, it has all access by the variable's. */
struct host_access {
    const char *name;
    enum argument_access access;
};

void variable_set_host_access(LLVMValueRef variable, struct host_access host);
struct host_access variable_host_access(struct job *job, LLVMValueRef variable);

/* Reading and editing debug information, where LLVM's C API can only build it. */
#pragma once
#include <llvm-c/DebugInfo.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

/* The scope around a lexical block, or NULL for a subprogram. */
LLVMMetadataRef bridge_enclosing_scope(LLVMMetadataRef scope);
/* The subprogram that a location's code has been inlined into in the end, or else its own. */
LLVMMetadataRef bridge_outermost_subprogram(LLVMMetadataRef location);

/* A distinct copy of a subprogram, or of a lexical block with `parent` around it. */
LLVMMetadataRef bridge_copy_scope(LLVMMetadataRef scope, LLVMMetadataRef parent);
/* A distinct copy of a location. As a place of inlining, it makes another instance of the callee. */
LLVMMetadataRef bridge_copy_location(LLVMMetadataRef location, LLVMMetadataRef scope,
                                     LLVMMetadataRef inlined_at);
/* A copy of a local variable in `scope`, or a local one that stands for a global variable's expression. */
LLVMMetadataRef bridge_copy_variable(LLVMMetadataRef variable, LLVMMetadataRef scope);
LLVMMetadataRef bridge_global_description(LLVMValueRef global); /* that expression, or NULL */

void bridge_rename_subprogram(LLVMMetadataRef subprogram, const char *name);
void bridge_forget_linkage_name(LLVMMetadataRef subprogram);
/* Functions' variables will be listed only where records describe them. */
void bridge_forget_variables(LLVMModuleRef module);
void bridge_strip_debug_info(LLVMValueRef function);

/* A debug record: from `before` on, a variable lies at `value`, or has it. */
struct variable_record {
    LLVMValueRef before, value; /* `value` is NULL if it has been lost, or takes computing */
    LLVMMetadataRef variable, location;
    bool is_address;
    uint64_t offset;            /* in the variable, of the part that is meant */
    const uint64_t *operations; /* DWARF's, which lead from an address to the variable */
    unsigned operation_count;
};

/* Removes a function's records, and passes each to `visit`, which may be NULL. */
void bridge_take_records(LLVMValueRef function, void (*visit)(void *data, const struct variable_record *),
                         void *data);
/* The records of spir64 say which address space they mean. Ours are all one. */
void bridge_drop_address_classes(LLVMValueRef function);
/* Unless it has -O0, Clang describes what a block captures as if the block's parameter lay in memory. */
void bridge_mend_captures(LLVMValueRef function);
uint64_t bridge_variable_bytes(LLVMMetadataRef variable); /* 0 if not known */

/* Passes `visit` the files of the module's scopes, some more than once. */
void bridge_visit_files(LLVMModuleRef module, void (*visit)(void *data, LLVMMetadataRef file), void *data);
void bridge_set_file_of_units(LLVMModuleRef module, const char *folder, const char *name);
void bridge_move_file(LLVMMetadataRef file, const char *folder, const char *name);

LLVM_C_EXTERN_C_END

/* What the passes of this folder share about a steppable kernel. */
#pragma once
#include "compiler/bridge/debug_info.h"
#include "compiler/unit/unit.h"

enum id_kind { GLOBAL_ID, LOCAL_ID, GROUP_ID, ID_KINDS };
enum { ID_WORDS = 3 * ID_KINDS }; /* which a directory starts with */

struct variable {
    LLVMMetadataRef description; /* of a local or a global variable */
    unsigned word;               /* of the directory, which holds its address */
    const uint64_t *operations;  /* DWARF's, to apply to that address */
    unsigned operation_count;
    LLVMValueRef copy; /* an alloca, for a variable that has been promoted */
};

struct directory {
    unsigned word_count;
    struct map variables;       /* description -> struct variable */
    struct map scope_variables; /* scope -> a list of them */
    struct map originals;       /* a region's copy of a scope -> that scope */
    bool is_late;               /* variables are entered only once the meaning is settled */
};

/* 0 for what the source did not write, even where the checks have lent it its function's line. */
static inline unsigned source_line(LLVMValueRef instruction)
{
    return LLVMGetDebugLocColumn(instruction) ? LLVMGetDebugLocLine(instruction) : 0;
}

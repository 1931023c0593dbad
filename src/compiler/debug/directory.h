/* What the passes of this folder share about a steppable kernel. */
#pragma once
#include "compiler/bridge/debug_info.h"
#include "compiler/unit/unit.h"

enum { ID_KINDS = 3, ID_WORDS = 3 * ID_KINDS }; /* a directory starts with the global, local and group ids */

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
    struct map originals;       /* a region's copy of a scope -> that scope; NULL for its outermost block */
    bool is_late;               /* variables are entered only once the meaning is settled */
};

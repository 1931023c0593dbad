/* What an estimate needs to know of a function beyond its shapes. */
#pragma once
#include "compiler/analysis/shapes.h"

struct origin {
    unsigned dimensions; /* bit d: the value depends on the position in dimension d */
    bool is_from_memory;
};

struct traits {
    struct map origins;
    double *share; /* for each node: of the tiles that come there */
};

struct traits traits_find(const struct shapes *shapes);

struct origin origin_of(const struct traits *traits, LLVMValueRef value);

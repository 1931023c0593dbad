/* Calls of kept functions. Each is vectorized once for each tile and pattern of its arguments' shapes: a
 * version. A version takes one scalar for an argument that is uniform or affine, the vectors of any other,
 * and then the mask, unless that is full. It returns vectors. */
#pragma once
#include "compiler/vectorize/wide/widener.h"

struct version {
    LLVMValueRef original, function; /* the second has no body until `vectorize_version` */
    struct tile tile;
    bool is_masked;
    struct shape *parameters; /* of the original, and then of the mask */
    struct version *next;     /* of the same original */
};

/* Adds the version that it calls to plan->unbuilt_versions, if that is new. */
void widen_kept_call(struct widener *widener, LLVMValueRef call);

/* In a version: gives the parameters of the scalar function their values, and returns what its `exit` does.
 */
void receive_arguments(struct widener *widener, LLVMValueRef version);
void return_result(struct widener *widener, LLVMValueRef exit);

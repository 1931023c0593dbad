/* What a function does, with everything that it calls. */
#pragma once
#include "compiler/support/containers.h"
#include "compiler/support/job.h"

struct call_graph {
    struct job *job;
    struct map summaries, libraries;
};

struct function_summary {
    uint32_t flags; /* KERNEL_PRINTS, KERNEL_ENQUEUES, KERNEL_USES_GROUPS and KERNEL_WATCHES */
    /* Private memory. Each call has its own copy of an array, while small variables end up in registers. */
    uint64_t array_bytes, small_bytes;
    uint64_t instructions; /* once its callees are inlined */
    struct list callees;   /* their summaries */
    struct list local_variables;
    bool is_complete;
};

/* NULL, with the cause in the log, if `kernel` cannot run. */
const struct function_summary *summarize_kernel(struct call_graph *graph, LLVMValueRef kernel);

/* The `local` variables of the function and its callees, as a set. */
struct map reached_local_variables(struct arena *arena, const struct function_summary *summary);

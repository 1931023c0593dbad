/* Getting a kernel's code ready for a launch. */
#pragma once
#include "runtime/variants/compiled_kernel.h"

/* False under WEFT_SPECIALIZE=off or -cl-opt-disable. */
bool variants_may_tune(const struct compiled_kernel *kernel);

/* Starts to compile the baseline variant if there is a CPU to spare. */
void variants_compile_ahead(struct compiled_kernel *kernel);

/* For the thread that enqueues a launch: opens any library that preparing it will need. A worker could wait
 * for ever to do that, if this thread is in a plug-in's constructor. */
void variants_open_libraries(struct compiled_kernel *kernel, const struct launch *launch);

/* Makes sure that a variant fits this launch, and learns from it. A failure may leave a log. */
bool variants_prepare(struct compiled_kernel *kernel, const struct launch *launch, char **log);

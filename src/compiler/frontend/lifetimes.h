/* C++ for OpenCL's global constructors and destructors. */
#pragma once
#include "compiler/support/job.h"

/* Leaves them as marked kernels without arguments, which the runtime launches. */
void make_lifetime_kernels(struct job *job, LLVMModuleRef module);

/* Constructors and destructors run in the module's order. This sorts them by their priorities. */
void order_lifetime_kernels(struct job *job, LLVMModuleRef module);

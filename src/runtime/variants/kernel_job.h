/* Work on a kernel that a background thread does. It keeps the kernel's executable alive. */
#pragma once
#include "runtime/variants/compiled_kernel.h"
#include "util/background.h"

struct kernel_job {
    void (*run)(const struct kernel_job *job);
    struct compiled_kernel *kernel;
    struct variant *hot;   /* the variant to better, if any */
    struct recipe *recipe; /* `run` takes it */
};

/* False if there is no memory or no thread for it. */
bool kernel_job_start(enum background_priority priority, struct kernel_job job);

/* Work on a routine that a background thread does. It keeps the routine's executable alive. */
#pragma once
#include "runtime/variants/routine.h"
#include "util/background.h"

struct routine_job {
    void (*run)(const struct routine_job *job);
    struct routine *routine;
    struct variant *hot;   /* the variant to better, if any */
    struct recipe *recipe; /* `run` takes it */
};

/* False if there is no memory or no thread for it. */
bool routine_job_start(enum background_priority priority, struct routine_job job);

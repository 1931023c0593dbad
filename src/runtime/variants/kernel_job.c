#include "runtime/variants/kernel_job.h"
#include "runtime/variants/executable.h"
#include <stdlib.h>

struct queued_job {
    struct background_task task;
    struct kernel_job job;
};

static void destroy(struct queued_job *queued)
{
    object_drop(&queued->job.kernel->executable->object);
    free(queued);
}

static void run(struct background_task *task)
{
    struct queued_job *queued = CONTAINER_OF(task, struct queued_job, task);
    queued->job.run(&queued->job);
    destroy(queued);
}

bool kernel_job_start(enum background_priority priority, struct kernel_job job)
{
    struct queued_job *queued = malloc(sizeof *queued);
    if (!queued)
        return false;
    *queued = (struct queued_job){{.run = run}, job};
    object_hold(&job.kernel->executable->object);
    if (background_submit(&queued->task, priority))
        return true;
    destroy(queued);
    return false;
}

#include "runtime/check/checked_launch.h"
#include "runtime/check/objects.h"
#include <stdlib.h>

struct checked_launch *checked_launch_create(struct bound_kernel own, struct bound_kernel root,
                                             struct check_needs needs, uint64_t local_bytes,
                                             cl_context context)
{
    struct checked_launch *launch = malloc(sizeof *launch);
    if (!launch)
        return NULL;
    *launch = (struct checked_launch){
        .kernel = own.kernel,
        .launch = own.launch,
        .needs = needs,
        .context = context,
        .local_bytes = local_bytes,
        .reported = calloc(needs.site_count + 1, sizeof *launch->reported),
    };
    if (launch->reported && objects_describe(launch, root))
        return launch;
    checked_launch_end(launch);
    return NULL;
}

bool checked_launch_end(struct checked_launch *launch)
{
    bool is_whole = !launch->is_short;
    objects_free(launch);
    free((void *)launch->reported);
    free(launch);
    return is_whole;
}

/* Resets what the checks keep for one group, such as the shadows of local memory. */
static void begin_group(struct checked_worker *checked)
{
    (void)checked;
}

void checked_launch_run(struct checked_launch *launch, kernel_entry *entry, struct worker *worker,
                        uint64_t first, uint64_t end)
{
    struct checked_worker checked = {
        .shared = {.arguments = launch->arguments, .program_data = &launch->program_data}, .launch = launch};
    worker->checks = &checked.shared;
    uint64_t step = launch->kernel->info->flags & KERNEL_USES_GROUPS ? 1 : end - first;
    for (uint64_t group = first; group < end; group += step) {
        begin_group(&checked);
        entry(launch->launch, worker, group, group + step);
    }
    worker->checks = NULL;
    objects_forget_pointers(&checked);
}

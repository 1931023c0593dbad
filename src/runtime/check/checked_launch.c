#include "runtime/check/checked_launch.h"
#include "runtime/check/objects.h"
#include "runtime/check/pointers.h"
#include "runtime/check/races.h"
#include "runtime/check/unset.h"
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
    if (launch->reported && races_begin_launch(launch) && objects_describe(launch, root))
        return launch;
    checked_launch_end(launch);
    return NULL;
}

bool checked_launch_end(struct checked_launch *launch)
{
    bool is_whole = !launch->is_short;
    objects_free(launch);
    races_end_launch(launch);
    free((void *)launch->reported);
    free(launch);
    return is_whole;
}

/* Resets what the checks keep for one group, such as the shadows of local memory. */
static void begin_group(struct checked_worker *checked)
{
    checked->shared.first_arrival = checked->shared.is_abandoned = checked->shared.has_diverged = 0;
    checked->shared.agreed_place = checked->shared.pending_count = 0;
    races_begin_group(checked);
    unset_begin_group(checked);
}

void checked_launch_run(struct checked_launch *launch, kernel_entry *entry, struct worker *worker,
                        uint64_t first, uint64_t end)
{
    struct checked_worker checked = {
        .shared = {.arguments = launch->arguments, .program_data = &launch->program_data}, .launch = launch};
    worker->checks = &checked.shared;
    bool runs_singly =
        launch->kernel->info->flags & KERNEL_USES_GROUPS || launch->needs.race_traits & RACES_WITH_RELEASES;
    uint64_t step = runs_singly ? 1 : end - first;
    if (!races_begin_worker(&checked) || !unset_begin_worker(&checked)) {
        launch->is_short = true;
        end = first;
    }
    for (uint64_t group = first; group < end; group += step) {
        checked.group = group;
        begin_group(&checked);
        entry(launch->launch, worker, group, group + step);
    }
    worker->checks = NULL;
    races_end_worker(&checked);
    unset_end_worker(&checked);
    pointers_forget(&checked);
}

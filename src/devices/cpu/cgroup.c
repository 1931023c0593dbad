/* Finds the tightest limits on the way from this process's control groups up to the root. */
#include "devices/cpu/cgroup.h"
#include "util/common.h"
#include "util/system_file.h"
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void limit_cpus(struct cgroup_limits *limits, const char *folder, const char *quota_file,
                       const char *period_file, int period_column)
{
    uint64_t quota = system_file_number(folder, quota_file, 0);
    uint64_t period = quota ? system_file_number(folder, period_file, period_column) : 0;
    if (period)
        limits->cpus = min_u64(limits->cpus, divide_up(quota, period));
}

static void limit_memory(struct cgroup_limits *limits, const char *folder, const char *file)
{
    uint64_t bytes = system_file_number(folder, file, 0);
    if (bytes)
        limits->memory_bytes = min_u64(limits->memory_bytes, bytes);
}

/* Version 2 has one hierarchy, which names no controller. */
static void apply_group(struct cgroup_limits *limits, const char *controller, const char *folder)
{
    if (!*controller) {
        limit_cpus(limits, folder, "cpu.max", "cpu.max", 1);
        limit_memory(limits, folder, "memory.max");
    } else if (!strcmp(controller, "cpu")) {
        limit_cpus(limits, folder, "cpu.cfs_quota_us", "cpu.cfs_period_us", 0);
    } else if (!strcmp(controller, "memory")) {
        limit_memory(limits, folder, "memory.limit_in_bytes");
    }
}

static void apply_ancestors(struct cgroup_limits *limits, const char *mount, const char *controller,
                            const char *group)
{
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s/%s%s", mount, controller, strcmp(group, "/") ? group : "") >=
        PATH_MAX)
        return;
    char *below_root = folder + strlen(mount) + 1 + strlen(controller);
    for (char *slash = strchr(below_root, '\0'); slash; slash = strrchr(below_root, '/')) {
        *slash = '\0';
        apply_group(limits, controller, folder);
    }
}

struct cgroup_limits cgroup_limits(const char *membership, const char *mount)
{
    struct cgroup_limits limits = {UINT64_MAX, UINT64_MAX};
    FILE *file = fopen(membership, "re");
    if (!file)
        return limits;
    /* Each line is "number:controller,controller:group". */
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        const char *group = strsep(&rest, "\n");
        while (group && controllers)
            apply_ancestors(&limits, mount, strsep(&controllers, ","), group);
    }
    fclose(file);
    return limits;
}

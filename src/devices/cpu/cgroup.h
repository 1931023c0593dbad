/* The limits that Linux control groups put on this process. */
#pragma once
#include <stdint.h>

/* UINT64_MAX where there is no limit. */
struct cgroup_limits {
    uint64_t cpus; /* the quota, rounded up */
    uint64_t memory_bytes;
};

/* `membership` is /proc/self/cgroup and `mount` is /sys/fs/cgroup. Both versions of cgroups are read. */
struct cgroup_limits cgroup_limits(const char *membership, const char *mount);

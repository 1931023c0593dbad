/* The process's limit on the size of a file. */
#pragma once
#include <stdint.h>
#include <sys/resource.h>

/* To write past it would end the application with SIGXFSZ. */
static inline uint64_t file_size_limit(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : 0;
}

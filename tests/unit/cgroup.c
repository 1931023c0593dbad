/* Reading limits from made-up control group hierarchies. */
#include "devices/cpu/cgroup.h"
#include "support/support.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void write_file(const char *path, const char *text)
{
    char *folder = strdup(path);
    for (char *slash = folder; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        mkdir(folder, 0700);
    }
    free(folder);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static void version_2_takes_the_tightest_ancestor(void **state)
{
    (void)state;
    write_file("membership", "0::/jobs/one\n");
    write_file("two/memory.max", "max\n");
    write_file("two/jobs/cpu.max", "250000 100000\n");
    write_file("two/jobs/one/cpu.max", "max 100000\n");
    write_file("two/jobs/one/memory.max", "1048576\n");
    struct cgroup_limits limits = cgroup_limits("membership", "two");
    assert_int_equal(limits.cpus, 3);
    assert_int_equal(limits.memory_bytes, 1048576);
}

/* A container sees its own group at the root, though it is listed under the host's name for it. */
static void version_1_inside_a_container(void **state)
{
    (void)state;
    write_file("membership", "5:memory:/host/name\n3:cpu,cpuacct:/host/name\nnonsense\n");
    write_file("one/cpu/cpu.cfs_quota_us", "50000\n");
    write_file("one/cpu/cpu.cfs_period_us", "100000\n");
    write_file("one/memory/memory.limit_in_bytes", "4096\n");
    struct cgroup_limits limits = cgroup_limits("membership", "one");
    assert_int_equal(limits.cpus, 1);
    assert_int_equal(limits.memory_bytes, 4096);

    write_file("one/cpu/cpu.cfs_quota_us", "-1\n");
    assert_true(cgroup_limits("membership", "one").cpus == UINT64_MAX);
    assert_true(cgroup_limits("missing", "one").memory_bytes == UINT64_MAX);
}

/* The test's private cache folder is removed afterwards. */
static int enter_private_folder(void **state)
{
    (void)state;
    const char *folder = getenv("XDG_CACHE_HOME");
    return folder ? chdir(folder) : -1;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_2_takes_the_tightest_ancestor),
        cmocka_unit_test(version_1_inside_a_container),
    };
    return cmocka_run_group_tests(tests, enter_private_folder, NULL);
}
